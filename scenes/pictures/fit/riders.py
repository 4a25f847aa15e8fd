"""A skater and a flag that keep their footing while the ground changes."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from manim import Animation

from manim_momentum.scenes.pictures.fit.scatter import ModelLine, Scatter
from manim_momentum.widgets import Arrow, Flag, LiveTrail, Skater, StepClock, World, then
from manim_momentum.widgets.tracking import Memo
from manim_momentum.widgets.world.acting import Moment
from optim.history import between
from optim.objective import Array
from optim.trajectory import Trajectory

_STRIDES = 12


class Fitter(Skater):
    """Its place is a setting, whose line it carries with it in the plot."""

    def __init__(self, plot: Scatter, run: Trajectory, clock: StepClock) -> None:
        super().__init__(plot.world, run, clock)
        self.line = ModelLine(plot, self.setting, self.tint)
        self.remove(self.trail)
        self.add(self.line, LiveTrail(plot.world, self._behind, self.tint))

    def setting(self) -> Array:
        return between(self.run.positions, self._progress())

    def hop_by_hop(self, steps: int, seconds_each: float) -> Animation:
        """Before each hop, its push is drawn."""
        pushes = [Arrow(self.world, *ends, "push") for ends in pairwise(self.run.positions[: steps + 1])]
        return then(
            *(
                then(push.grow(0.45 * seconds_each), self.clock.run(step + 1, 0.5 * seconds_each), push.vanish(0.1))
                for step, push in enumerate(pushes)
            )
        )

    def speed_along(self, way: Array) -> Arrow:
        """How far its present speed would take it in some steps, in one direction only."""
        speeds = self.run.velocities @ way

        def ahead() -> Array:
            return self.setting() + _STRIDES * between(speeds, self._progress()) * way

        return Arrow(self.world, self.setting, ahead, self.tint)

    def _behind(self) -> Array:
        return np.vstack([self.run.positions[: int(self._progress()) + 1], self.setting()])

    def _now(self) -> Moment:
        self.act.landscape = self.world.landscape
        return super()._now()


class MovingFlag(Flag):
    """It is gone while its place is off the ground."""

    def __init__(self, world: World, place: Callable[[], Array]) -> None:
        super().__init__(world, place())
        self._place, self._lifted = place, Memo[Array]()

    @property
    def foot(self) -> Array:
        return self._lifted.get(lambda: self.world.landscape.lift(self._place()))

    def foot_on_the_ground(self) -> Array:
        """Or the nearest place that is."""
        window = self.world.window
        return self.world.landscape.lift(window.nearest(self._place()))

    def _alpha(self) -> float:
        inside = 1 - np.abs(self.foot[:2] / (self.world.landscape.aspect, 1)).max()
        return super()._alpha() * float(np.clip(40 * inside, 0, 1))
