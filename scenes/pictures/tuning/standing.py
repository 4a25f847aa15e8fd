"""A skater who stands at the end of a path that is being redrawn."""

from collections.abc import Callable

import numpy as np

from manim_momentum.drawing.figures import poses
from manim_momentum.drawing.figures.skeleton import Stance
from manim_momentum.drawing.figures.solids import normalized
from manim_momentum.widgets import Skater, StepClock, World
from manim_momentum.widgets.world.acting import UP, Act, Moment
from optim.objective import Array
from optim.trajectory import Trajectory


class _Standing(Act):
    def __init__(self, world: World, place: Callable[[], Array]) -> None:
        super().__init__(world.landscape, np.zeros((1, 2)), world.rider_size, world.camera.toward_viewer(32))
        self._place, self._window = place, world.window

    def _riding(self, step: float, calm: float, aside: Array) -> Moment:
        place = self._window.nearest(self._place())
        contact, normal = self.landscape.footing(self.landscape.scaled(place) + aside)
        stance = Stance(contact, self._board(0, 0, normal), normalized(UP + 0.3 * normal), self.size)
        return Moment(stance, poses.AT_REST)


def standing(world: World, like: Trajectory, place: Callable[[], Array]) -> Skater:
    """It is dressed `like` the rider of a run, and follows the dials that `place` reads."""
    skater = Skater(world, like, StepClock())
    skater.act = _Standing(world, place)
    return skater
