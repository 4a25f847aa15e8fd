"""Where each method is along the valley: in the steps after one error, and under an error at every step."""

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
    """`paths` are by method and step. A curve is drawn as its `drawn` turns to 1."""

    def __init__(self, world: World, region: Box, paths: Array, title: str, shows_error: bool) -> None:
        self._paths, self._title, self._shows_error, self.drawn = paths, title, shows_error, [Dial(0), Dial(0)]
        super().__init__(world, region, Sketch(self._plot))

    def _curves(self, xs: Array, ys: Array) -> Iterator[Mark]:
        for heights, drawn, color in zip(ys, self.drawn, _METHODS, strict=True):
            if count := round(drawn.value * len(xs)):
                points = np.column_stack([xs, heights])[:count].tolist()
                yield from (Stroke([points], color, BOLD), Dots(points[-1:], 0.09, color))

    def _plot(self) -> Iterable[Mark]:
        region, say, steps = self.region, self.style.say, self._paths.shape[1] - 1
        box, low, high = region.inset(1.1, 0.4, 1.1, 0.6), min(self._paths.min(), 0), max(self._paths.max(), 0)
        xs, scale = np.linspace(box.left, box.right, steps + 1), box.height / (high - low)
        ys, floor = box.bottom + scale * (self._paths - low), box.bottom - scale * low
        yield self.letter(say(self._title), region.at(0.5, 1), (0.5, 1), 0.95 * CAPTION, room=region.width)
        yield line((box.left, floor), (box.right, floor), "flag")
        yield self.letter(say("the_flag"), (box.right + 0.15, floor), (0, 0.5), LABEL, "flag", room=0.95)
        yield self.letter(say("so_many_steps", steps=steps), region.at(0.5, 0), (0.5, 0), LABEL, "muted")
        if self._shows_error:
            yield arrow((box.left, floor), (box.left, ys[0, 0]), ERROR, 1.7 * BOLD)
            middle = box.left - 0.15, (floor + ys[0, 0]) / 2
            yield self.letter(say("error_is"), middle, (1, 0.5), LABEL, ERROR, room=0.9)
        yield from self._curves(xs, ys)
