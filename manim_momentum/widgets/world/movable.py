"""Words in a world that can stand in more than one place."""

from collections.abc import Callable
from functools import reduce
from itertools import count

import numpy as np
from manim import Animation

from manim_momentum.drawing.box import SAFE, Box, Point
from manim_momentum.drawing.marks import Panel
from manim_momentum.widgets.dial import Dial
from manim_momentum.widgets.direction import together
from manim_momentum.widgets.world.world import Overlay, Thing, World
from optim.geometry import grid_of
from optim.objective import Array

Footprints = Callable[[Array], Array]
"""From spots to the boxes that the words would fill there."""

_SHIFTS = grid_of(np.arange(-30, 31) * 0.4, np.arange(-20, 21) * 0.3).reshape(-1, 2)

_SERIALS = count()


class Movable(Thing):
    """A lesson moves it to a clear place before each animation. A spot is two numbers that stand for a place."""

    precedence = 0
    """Of two that want one place, the higher has it."""
    is_at_the_edge = False
    """If so, a path that runs out of the picture may pass behind it, and it goes home whenever it can."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.spot = Dial(0), Dial(0)
        self._glided = Dial(1)
        self.serial = next(_SERIALS)
        """The order in which they join a scene can depend on the frame rate. The order of their making cannot."""

    @property
    def is_in_flight(self) -> bool:
        return 0 < self._glided.value < 1

    def glide(self, spot: list[float], seconds: float) -> Animation:
        self._glided.set_value(0)
        turns = (dial.to(value, seconds) for dial, value in zip(self.spot, spot, strict=True))
        return together(self._glided.to(1, seconds), *turns)

    def spots(self, footprints: Footprints) -> tuple[Array, Array]:
        """Where it may stand, and how much worse each spot is than the best, as a length in the frame."""
        raise NotImplementedError

    def footprints(self) -> Footprints:
        """In the picture as it stands, and still so when that has changed."""
        raise NotImplementedError


class Floating(Movable, Overlay):
    """An overlay on a plate. If something is in its way, it slides off, and along the picture's edge if it can."""

    def shifted(self, home: Point) -> Point:
        return home[0] + self.spot[0].value, home[1] + self.spot[1].value

    def footprints(self) -> Footprints:
        plates = reduce(Box.union, (mark.box for mark in self.marks() if isinstance(mark, Panel)))
        home = np.subtract(plates, 2 * self.shifted((0, 0)))
        return lambda shifts: home + np.tile(shifts, 2)

    def spots(self, footprints: Footprints) -> tuple[Array, Array]:
        room, boxes = self.world.camera.room._replace(top=SAFE.top), footprints(_SHIFTS)
        room = room.union(Box(*footprints(np.zeros((1, 2)))[0]))
        margins = np.c_[boxes[:, :2] - room[:2], room[2:] - boxes[:, 2:]].min(axis=1)
        fits, far = margins > -1e-9, np.abs(_SHIFTS) @ (0.5, 0.8)
        return _SHIFTS[fits], (far + np.minimum(margins, far))[fits]
