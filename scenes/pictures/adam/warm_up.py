"""Adam's first steps under a steady push, without the correction and with it."""

from collections.abc import Iterable, Iterator

import numpy as np

from manim_momentum.drawing import Fill, Mark, Panel, Stroke, dashed, line
from manim_momentum.drawing.box import Box
from manim_momentum.drawing.shapes import BOLD, LINE
from manim_momentum.scenes.pictures.adam.gauges import AVERAGE, USUAL
from manim_momentum.widgets import Dial, Overlay, World
from manim_momentum.widgets.dial import phase
from manim_momentum.widgets.widget import WORDS
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.theme import Color
from optim.experiments.adam import RIDE, AdamExperiment
from optim.objective import Array

_MARGIN = 2.7


class WarmUp(Overlay):
    """Above, the gauge. Below, the steps that it gives."""

    depth_in_picture = WORDS - 0.1

    def __init__(self, world: World, region: Box, runs: AdamExperiment) -> None:
        super().__init__(world)
        self._region, self._runs = region, runs
        self.felt, self.stepped, self.corrected = Dial(0), Dial(0), Dial(0)
        self._gauge, self._steps = region.inset(0.3, 0.3, _MARGIN, 0.3).rows(1, 1.1, gap=0.45)

    def _bars(self, plot: Box, heights: Array, color: Color, alpha: float, drawn: float) -> Iterator[Mark]:
        pitch = plot.width / RIDE
        for row, height in enumerate(heights.tolist()):
            left, top = plot.left + row * pitch, plot.bottom + plot.height * height * phase(drawn * RIDE, row, row + 1)
            yield Panel(Box(left, plot.bottom, left + 0.7 * pitch, top), color, alpha, 0)
        yield line(plot.at(0, 0), plot.at(1, 0), "axis")

    def _note(self, text: Phrase, y: float, color: Color, alpha: float) -> Mark:
        return self.letter(text, (self._gauge.right + 0.2, y), (0, 0.5), 0.34, color, alpha, _MARGIN - 0.35)

    def draw(self) -> Iterable[Mark]:
        gauge, steps, style, felt, corrected = (
            self._gauge,
            self._steps,
            self.style,
            self.felt.value,
            self.corrected.value,
        )
        average, usual = (sizes ** (1 - corrected) for sizes in self._runs.warming_up(RIDE))
        yield Panel(self._region, "background", 0.96, 0.14)
        yield from self._bars(gauge, np.ones(RIDE), "push", 0.3, felt)
        xs, count = np.linspace(gauge.left, gauge.right, RIDE), max(round(felt * RIDE), 1)
        band, top = (np.c_[xs, gauge.bottom + gauge.height * sizes][:count].tolist() for sizes in (usual, average))
        yield Fill([[gauge.at(0, 0), *band, (band[-1][0], gauge.bottom)]], USUAL, 0.25)
        yield from (Stroke([top], AVERAGE, 1.6 * BOLD), Stroke([band], USUAL, LINE))
        names = (("average_push", "unbiased_mean", AVERAGE, 0.85), ("usual_size", "unbiased_squares", USUAL, 0.3))
        for key, formula, color, up in names:
            y = gauge.at(0, up)[1]
            yield self._note(style.say(key), y + 0.22, color, 1)
            yield self._note(style.formula(formula), y - 0.24, color, phase(corrected, 0, 0.3))
        tallest, stepped = max(float(self._runs.excess.max()), 1.0), self.stepped.value
        yield from self._bars(steps, average / usual / tallest, "adam", 1, stepped)
        if stepped:
            yield dashed(steps.at(0, 1 / tallest), steps.at(1, 1 / tallest), "text")
            yield self._note(style.say("step_of_lr"), steps.at(0, 1 / tallest)[1], "text", phase(stepped, 0, 0.1))
