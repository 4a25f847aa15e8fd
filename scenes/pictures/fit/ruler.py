"""The upright axis of the floor, on which a post's height is read as a loss."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from manim_momentum.drawing.lettering import CAPTION, RIGHT, SMALL
from manim_momentum.drawing.marks import Mark
from manim_momentum.drawing.shapes import LINE, THIN, line
from manim_momentum.scenes.pictures.fit.ground import TALL, Ground
from manim_momentum.scenes.pictures.fit.scatter import MISS
from manim_momentum.widgets import Axis, Dial, Overlay
from manim_momentum.widgets.dial import phase
from manim_momentum.widgets.widget import PATHS

_REACH = 0.5
"""As a share of the highest ground."""


class Ruler(Overlay):
    """It stands on the floor's far corner, and rises as `grown` turns."""

    depth_in_picture = PATHS
    world: Ground

    def __init__(self, world: Ground) -> None:
        super().__init__(world)
        self.grown = Dial(0)

    def _at(self, share: float) -> tuple[float, float]:
        world = self.world
        corner = np.array([-np.copysign(world.landscape.aspect, world.view.azimuth), 1, share * TALL])
        x, y = replace(world.view, bend=1.0).project(corner).tolist()
        return x, y

    def draw(self) -> Iterable[Mark]:
        reached, top = self.grown.value * _REACH, self.world.highest
        x, y = self._at(reached)
        yield line(self._at(0), (x, y), MISS, LINE, 0.7)
        yield self.letter(self.style.say("loss"), (x, y + 0.25), size=CAPTION, color=MISS, alpha=self.grown.value)
        for loss, text in Axis(0, _REACH * top).ticks(3):
            if loss and (alpha := phase(reached, loss / top - 0.05, loss / top)):
                x, y = self._at(loss / top)
                yield line((x - 0.08, y), (x, y), MISS, THIN, alpha)
                yield self.letter(text, (x - 0.14, y), RIGHT, SMALL, MISS, alpha, 1)
