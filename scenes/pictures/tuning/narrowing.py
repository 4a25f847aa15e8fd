"""A valley that narrows, under bars for the steps that each method then needs."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from manim import Animation

from manim_momentum.drawing.marks import Mark, Panel
from manim_momentum.drawing.shapes import THIN, line
from manim_momentum.widgets import Box, Dial, Instrument, World
from manim_momentum.widgets.looks import method_label
from manim_momentum.widgets.widget import Sketch
from manim_momentum.widgets.world.camera import Shot
from manim_momentum.words.numbers import rounded
from optim.experiments.tuning import NARROWING, TuningExperiment

_METHODS = "gd", "momentum"
_BAR = 0.24


class Narrowing(Instrument):
    """Squeezing the ground across by some factor multiplies κ by its square, so the camera's stretch does it exactly.

    `stiffer` is how many times κ has grown.
    """

    def __init__(self, world: World, region: Box, runs: TuningExperiment, stiffer: Dial) -> None:
        self._stiffer, self._times = stiffer, np.linspace(1, NARROWING, 33)
        self._steps = np.array([runs.steps_when_narrowed(times) for times in self._times.tolist()]).T
        self.factors = {method: Dial(0) for method in _METHODS}
        super().__init__(world, region, Sketch(self._bars))

    def squeezing(self, shot: Shot) -> Shot:
        """For a shot that looks along the valley."""
        view = shot()
        return lambda: replace(view, stretch=self._stiffer.value**-0.5)

    def narrow(self, times: float, seconds: float) -> Animation:
        return self._stiffer.to(times, seconds)

    def _bars(self) -> Iterable[Mark]:
        length, (heading, *rows) = self.region.width / self._steps.max(), self.region.rows(0.4, 1, 1, gap=0.1)
        yield self.letter(self.style.say("steps_needed"), heading.at(0, 1), (0, 1), color="muted")
        for method, counts, row in zip(_METHODS, self._steps, rows, strict=True):
            now, first = round(float(np.interp(self._stiffer.value, self._times, counts))), int(counts[0])
            bar = Box(row.left, row.bottom, row.left + length * now, row.bottom + _BAR)
            words = method_label(method) + ": " + rounded(now, 9, trim=True)
            yield Panel(bar, method, radius=0.02)
            yield self.letter(words, row.at(0, 1), (0, 1), 0.32, method, room=0.8 * row.width)
            if shown := self.factors[method].value:
                for copy in range(1, round(shown * now / first)):
                    x = row.left + length * first * copy
                    yield line((x, bar.bottom), (x, bar.top), "background", 1.5 * THIN)
                yield self.letter(f"×{rounded(now / first, 2, trim=True)}", row.at(1, 1), (1, 1), 0.36, method, shown)


class BestGamma(Instrument):
    """The formula, with its value in the valley as it now is."""

    def __init__(self, world: World, region: Box, runs: TuningExperiment, stiffer: Dial) -> None:
        self._runs, self._stiffer = runs, stiffer
        super().__init__(world, region, Sketch(self._formula))

    def _formula(self) -> Iterable[Mark]:
        gamma, style = self._runs.bests(self._stiffer.value)["momentum"].gamma, self.style
        law = self.letter(
            style.say("gamma_law"), self.region.at(0.04, 0.5), (0, 0.5), 0.5, room=0.68 * self.region.width
        )
        value = style.formula("= gamma", gamma=rounded(gamma, 2 if gamma < 0.99 else 3))
        return law, self.letter(value, (law.box.right + 0.15, law.box.center[1] - 0.06), (0, 0.5), law.size, "momentum")
