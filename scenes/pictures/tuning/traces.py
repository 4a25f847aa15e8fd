"""How far springs are from rest, step by step."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.lettering import CAPTION
from manim_momentum.drawing.marks import Mark, Stroke
from manim_momentum.drawing.polyline import clip
from manim_momentum.drawing.shapes import BOLD, line
from manim_momentum.widgets import Dial, Instrument, Runner, World
from manim_momentum.widgets.widget import Sketch
from manim_momentum.words.numbers import rounded
from optim import theory
from optim.experiments.tuning import TuningExperiment
from optim.objective import Array
from optim.rules import Momentum


def _curve(values: Array, steps: float, box: Box, reach: float) -> list[list[list[float]]]:
    """Zero is in the middle of `box`, and ±`reach` at its edges."""
    xs = box.left + box.width * np.arange(len(values)) / steps
    return clip(np.column_stack([xs, box.center[1] + box.height / 2 * values.clip(-99, 99) / reach]), box)


class Record(Instrument):
    """Each rider's distance from the flag, as far as it has ever ridden."""

    def __init__(self, riders: Sequence[Runner], region: Box, reached: Sequence[Dial]) -> None:
        self._riders, self._reached = riders, reached
        super().__init__(riders[0].world, region, Sketch(self._curves))

    def _curves(self) -> Iterable[Mark]:
        box = self.region.inset(right=0.9)
        yield line(box.at(0, 0.5), box.at(1, 0.5), "flag")
        yield self.letter(self.style.say("step") + " →", (box.right + 0.05, box.center[1]), (0, 0.5), room=0.85)
        for rider, reached in zip(self._riders, self._reached, strict=True):
            places = rider.run.positions[: int(reached.value) + 1, 0] / rider.run.start[0]
            yield Stroke(_curve(places, rider.run.steps, box, 1.05), rider.tint, BOLD)


class Traces(Instrument):
    """The valley's two springs at the cursor's setting."""

    def __init__(self, world: World, region: Box, runs: TuningExperiment, rule: Callable[[], Momentum]) -> None:
        self._runs, self._rule = runs, rule
        super().__init__(world, region, Sketch(self._traces))

    def _trace(self, axis: int, region: Box, path: Array) -> Iterator[Mark]:
        name, color = (("soft_trace", "along"), ("stiff_trace", "across"))[axis]
        box, rule, steps = region.inset(top=0.45), self._rule(), len(path) - 1
        reach = max(1.15, 1.05 * (self._runs.widest_swing or 0) / abs(path[0, 1])) if axis else 1.15
        yield self.letter(self.style.say(name), region.at(0, 1), (0, 1), 0.9 * CAPTION, color, room=0.48 * region.width)
        yield line(box.at(0, 0.5), box.at(1, 0.5), "flag")
        rate = float(theory.rate(rule, self._runs.settings.curvatures[axis]))
        yield Stroke(_curve(path[:, axis] / path[0, axis], steps, box, reach), color, BOLD)
        yield self.letter(
            self.style.say("pace", rate=rounded(rate, 2)),
            region.at(1, 1),
            (1, 1),
            0.9 * CAPTION,
            color,
            room=0.48 * region.width,
        )

    def _traces(self) -> Iterable[Mark]:
        rule = self._rule()
        path = self._runs.path(rule.lr, rule.gamma)
        for axis, region in enumerate(self.region.inset(bottom=0.35).rows(1, 1.25, gap=0.25)):
            yield from self._trace(axis, region, path)
        yield self.letter(self.style.say("step") + f" 0 → {len(path) - 1}", self.region.at(1, 0), (1, 0), color="muted")
