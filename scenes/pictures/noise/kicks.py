"""What becomes of one error: how far each method is from the minimum in the steps after it."""

from collections.abc import Iterable, Iterator

import numpy as np

from manim_momentum.drawing.lettering import CAPTION, LABEL
from manim_momentum.drawing.marks import Dots, Mark, Stroke
from manim_momentum.drawing.shapes import BOLD, arrow, line
from manim_momentum.scenes.pictures.noise.jolt import ERROR
from manim_momentum.widgets import Box, Dial, Instrument, World
from manim_momentum.widgets.widget import Sketch
from optim.objective import Array

_METHODS = "gd", "momentum"


class Kicks(Instrument):
    """`paths` are by method, step and axis, in lengths of the error. A curve is drawn as its `drawn` turns to 1."""

    def __init__(self, world: World, region: Box, paths: Array) -> None:
        self._paths, self.drawn = paths, [Dial(0), Dial(0)]
        super().__init__(world, region, Sketch(self._plots))

    def _plot(self, axis: int, region: Box, steps: int) -> Iterator[Mark]:
        way, box, paths = (
            ("along", "across")[axis],
            region.inset(0.85, 0.45, 0.1, 0.6),
            self._paths[:, : steps + 1, axis],
        )
        low, high = min(self._paths.min(), -0.2), self._paths.max()
        xs, ys = np.linspace(box.left, box.right, steps + 1), box.bottom + box.height * (paths - low) / (high - low)
        floor = box.bottom - box.height * low / (high - low)
        yield self.letter(
            self.style.say(f"off_{way}"), region.at(0.5, 1), (0.5, 1), 0.9 * CAPTION, way, room=region.width
        )
        yield line((box.left, floor), (box.right, floor), "flag")
        yield self.letter(self.style.say("step") + f" 0 → {steps}", region.at(1, 0), (1, 0), LABEL, "muted")
        yield arrow((box.left, floor), (box.left, ys[0, 0]), ERROR, 1.7 * BOLD)
        yield self.letter(
            self.style.say("error_is"), (box.left - 0.15, (floor + ys[0, 0]) / 2), (1, 0.5), LABEL, ERROR, room=0.7
        )
        for heights, drawn, color in zip(ys, self.drawn, _METHODS, strict=True):
            if count := round(drawn.value * len(xs)):
                points = np.column_stack([xs, heights])[:count].tolist()
                yield from (Stroke([points], color, 1.2 * BOLD), Dots(points[-1:], 0.09, color))

    def _plots(self) -> Iterable[Mark]:
        steps = self._paths.shape[1] - 1
        for axis, region in enumerate(self.region.columns(1.5, 1, gap=0.4)):
            yield from self._plot(axis, region, min(steps, 16) if axis else steps)
