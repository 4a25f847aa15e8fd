"""A world with a flag, one clock, and the riders who are in it now."""

from collections.abc import Callable

import numpy as np
from manim import Animation
from numpy.typing import ArrayLike

from manim_momentum.widgets.clock import FIRST_GEAR, StepClock
from manim_momentum.widgets.direction import then, together
from manim_momentum.widgets.looks import look_of
from manim_momentum.widgets.world.acting import Rolling
from manim_momentum.widgets.world.badge import StepBadge
from manim_momentum.widgets.world.camera import Shot
from manim_momentum.widgets.world.flag import Flag
from manim_momentum.widgets.world.runner import Runner, side_by_side
from manim_momentum.widgets.world.skater import Skater
from manim_momentum.widgets.world.tag import Tag
from manim_momentum.widgets.world.world import Thing, World
from optim.history import between
from optim.outcome import Outcome
from optim.trajectory import Trajectory

_AT_ONCE = 0.01


class Arena:
    """Gives a world a flag at `goal`, a clock and a step counter, and keeps track of its riders."""

    def __init__(
        self, world: World, goal: ArrayLike, kind: Callable[[World, Trajectory, StepClock], Runner] = Skater
    ) -> None:
        self.world, self.camera, self._kind = world, world.camera, kind
        self.flag, self.clock = Flag(world, goal), StepClock()
        self.counter = StepBadge(world, self.clock)
        self.riders: list[Runner] = []
        self.ghosts: list[Thing] = []

    def line_up(self, *runs: Trajectory) -> list[Runner]:
        """Riders for some runs, who will keep clear of each other. `restart` brings them in."""
        riders = [self._kind(self.world, run, self.clock) for run in runs]
        side_by_side(*riders)
        return riders

    def race(self, to: int, seconds: float, first: int = FIRST_GEAR) -> Animation:
        """Run the clock as `StepClock.race` does, but no further than there is a rider to watch."""
        return self.clock.race(min(to, max(rider.last_seen for rider in self.riders)), seconds, first=first)

    def finish_shot(self, step: int) -> Shot:
        """A shot of the flag, and of the riders at a step. If one flies out or swings wide, it shows their paths."""
        if any(self._is_wild(rider, step) for rider in self.riders):
            return self.camera.wide(*(rider.during(0, step) for rider in self.riders), self.flag, turn=14, rise=20)
        ends = [
            rider.during(0.3 * step, step) if isinstance(rider.act, Rolling) else rider.at(step)
            for rider in self.riders
        ]
        return self.camera.wide(*ends, self.flag, turn=60, rise=18, room=self.camera.room.inset(top=0.4))

    def _is_wild(self, rider: Runner, step: int) -> bool:
        last_moves = rider.act.moves[max(step - 3, 0) : step]
        return rider.act.exit_step < step or bool((np.abs(last_moves[:, 1]) > 2 * self.world.rider_size).any())

    def restart(self, *riders: Runner, ghosts: bool = False, seconds: float = 1.1) -> Animation:
        """Wind the clock back, and put `riders` in the place of those who were riding.

        With `ghosts`, the old trails stay, beside any earlier ghosts. Without, all ghosts go.
        """
        before, self.riders = self.riders, list(riders)
        if ghosts:
            left = [rider.ghost(self.clock.value) for rider in before]
            self.ghosts, traces = self.ghosts + left, [ghost.appear(_AT_ONCE) for ghost in left]
        else:
            self.ghosts, traces = [], [ghost.vanish() for ghost in self.ghosts]
        # Like stands exactly in the place of like, so that change need not be seen.
        swap = _AT_ONCE if [rider.tint for rider in before] == [rider.tint for rider in riders] else 0.3
        back = together(*traces, *(rider.feel(None, 0.3) for rider in before), self.clock.rewind(seconds))
        return then(
            back, together(*(rider.vanish(swap) for rider in before), *(rider.appear(swap) for rider in riders))
        )

    def clear(self, *kept: Thing) -> Animation:
        """Take away all but the flag, the riders, their ghosts and `kept`, and light everything."""
        staying = (self.flag, *self.riders, *self.ghosts, *kept)
        going = [thing.vanish() for thing in self.world.things if thing not in staying]
        return together(*going, self.world.spotlight(), self.world.night.to(0, 0.5))

    def react(self, rider: Runner, outcome: Outcome) -> Animation:
        """What a rider does when its run is over."""
        return together(rider.celebrate(), self.flag.wave(1.6)) if outcome is Outcome.ARRIVED else rider.feel("shrug")

    def greet(self, rider: Runner, outcome: Outcome) -> Animation:
        """Like `react`, but brief and on the spot."""
        return rider.feel("cheer" if outcome is Outcome.ARRIVED else "shrug")

    def name(self, rider: Runner, step: float) -> Tag:
        """A label with the rider's method, over its head at a step, or by its trail if it has flown out."""
        if rider.act.exit_step < step:
            on_trail = between(rider.run.positions, 0.85 * rider.act.progress(rider.act.exit_step))
            return Tag(rider.trail, look_of(rider.run).title, at=self.world.landscape.lift(on_trail))
        hull = rider.at(step) + rider.is_celebrating * np.r_[rider.beside_flag, 0.12 * self.world.rider_size]
        return Tag(rider, look_of(rider.run).title, toward=70, at=hull[-1], avoid=[hull])
