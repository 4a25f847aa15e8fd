"""What gives the ground its scale: an upright axis for the loss, and the outline of the first floor."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from manim_momentum.drawing.box import SAFE
from manim_momentum.drawing.lettering import CAPTION, RIGHT, SMALL
from manim_momentum.drawing.marks import Mark, Stroke
from manim_momentum.drawing.shapes import LINE, THIN, line
from manim_momentum.scenes.pictures.fit.ground import TALL, Ground
from manim_momentum.scenes.pictures.fit.scatter import MISS
from manim_momentum.widgets import Axis, Dial, Overlay, Thing
from manim_momentum.widgets.dial import phase
from manim_momentum.widgets.widget import PATHS
from optim.objective import Array

_REACH = 0.5
"""As a share of the highest ground."""


class Ruler(Overlay):
    """It stands on the floor's far corner, and rises as `grown` turns."""

    depth_in_picture = PATHS
    world: Ground

    def __init__(self, world: Ground, planted: Dial) -> None:
        """Its numbers give way to the posts that are `planted`."""
        super().__init__(world)
        self.grown, self._planted = Dial(0), planted

    def _at(self, share: float) -> tuple[float, float]:
        world = self.world
        corner = np.array([-np.copysign(world.landscape.aspect, world.view.azimuth), 1, share * TALL])
        x, y = replace(world.view, bend=1.0).project(corner).tolist()
        return x, y

    def draw(self) -> Iterable[Mark]:
        foot, tip = self._at(0)[1], self._at(1)[1]
        reach = min(_REACH, (SAFE.top - 0.6 - foot) / (tip - foot))
        reached, top, numbered = self.grown.value * reach, self.world.highest, 1 - phase(self._planted.value, 0, 1)
        x, y = self._at(reached)
        yield line(self._at(0), (x, y), MISS, LINE, 0.7)
        name = self.letter(self.style.say("loss"), (x, y + 0.3), size=CAPTION, color=MISS, alpha=self.grown.value)
        yield from name.on_plate()
        for loss, text in Axis(0, reach * top).ticks(3):
            if loss and (alpha := numbered * phase(reached, loss / top - 0.05, loss / top)):
                x, y = self._at(loss / top)
                yield line((x - 0.08, y), (x, y), MISS, THIN, alpha)
                yield from self.letter(text, (x - 0.2, y), RIGHT, SMALL, MISS, alpha, 1).on_plate()


class Patch(Thing):
    """The floor that was shown so far, marked on the wider ground."""

    depth_in_picture = PATHS

    def __init__(self, world: Ground) -> None:
        super().__init__(world)
        corners = world.window.ring
        self._edge = np.vstack([np.linspace(*ends, 20) for ends in pairwise(corners)])

    def extent(self) -> Array:
        return self.world.landscape.lift(self.world.window.nearest(self._edge))

    def draw(self) -> Iterable[Mark]:
        return [Stroke([self.world.view.project(self.extent()).tolist()], "text", LINE, 0.8)]
