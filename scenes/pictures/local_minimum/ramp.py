"""The cubic along x = y, as a ramp with a lane for each ball."""

from dataclasses import replace

import numpy as np
from manim import Animation

from manim_momentum.drawing.terrain import terrain_of
from manim_momentum.widgets import Arena, Ball, Box, Runner, Spot, StepClock, StraightArrow, Tag, World, together
from manim_momentum.widgets.world.camera import Shot, Subject
from manim_momentum.widgets.world.ball import RADIUS
from manim_momentum.words.numbers import rounded
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.theme import Color
from optim import Objective, Trajectory
from optim.experiments.local_minimum import CREST, DIP, EDGE
from optim.functions import CUBIC
from optim.objective import Array
from optim.history import between

KNEE, DIP_DEPTH, LANE = 3.0, 0.72, 0.4
"""Heights are true for losses below the knee. The depth and the lanes' distance from the middle are in units of x."""
_CUT = Objective(lambda at: CUBIC(at[..., [0, 0]]), lambda at: 2 * CUBIC.gradient(at[..., [0, 0]]) * (1, 0))


class Ramp(Arena):
    def __init__(self, start: float) -> None:
        window = Box(-EDGE - 0.6, -1, max(start, 2) + 1.2, 1)
        floor, top = terrain_of(_CUT, window, KNEE).height(_CUT(np.array([(DIP, 0), (CREST, 0)])))
        world = World(_CUT, window, (start, 1), (DIP, 0), DIP_DEPTH / float(top - floor), window.width / 2, 0.85, KNEE)
        super().__init__(world, (DIP, 0), Ball)

    def ball(self, run: Trajectory, side: int, clock: StepClock | None = None, color: Color | None = None) -> Runner:
        """In the near lane for `side` −1, and the far one for 1."""
        places = np.column_stack([run.positions[:, 0], np.full(run.steps + 1, side * LANE)])
        return Ball(self.world, replace(run, positions=places), clock or self.clock, color)

    def from_side(self, low: float, high: float, *others: Subject, turn: float = 88, top: float = 0.9) -> Shot:
        """From low down, so that a dip looks like one."""
        ground = self.world.landscape.lift([(x, y) for x in np.linspace(low, high, 12) for y in (-1, LANE)])
        above = ground + np.array([0, 0, 2.2 * RADIUS * self.world.rider_size])
        return self.camera.shot(ground, above, *others, turn=turn, rise=12, room=self.camera.room.inset(top=top))

    def sign(self, x: float, text: Phrase, toward: float) -> Animation:
        """A name at the ramp's near edge."""
        spot = Spot(self.world, (x, -1))
        return together(spot.appear(), Tag(spot, text, toward=toward).appear())


class Arrows:
    """Over a ball: its velocity, and the push that the slope gives at the very place where it is."""

    def __init__(self, ball: Runner, run: Trajectory) -> None:
        self._ball, self._run, say = ball, run, ball.style.say
        steepest_uphill = abs(self._push_at(CREST / 2))
        self.factor = float(rounded(0.6 / max(steepest_uphill, 1e-9), 1).replace(",", "")) if 1e-3 < steepest_uphill < 0.3 else 1.0
        world = ball.world
        self.velocity = StraightArrow(world, lambda: self._over(1), lambda: self._over(1, 1.5 * self._speed()), "momentum")
        self.push = StraightArrow(world, lambda: self._over(2), lambda: self._over(2, 1.5 * self._push()), "push")
        self.names = [
            Tag(self.velocity, say("velocity_word"), at=lambda: self._over(1), toward=0),
            Tag(self.push, self._push_name, at=lambda: self._over(2, max(1.5 * self._push(), 0)), toward=0),
        ]

    def _x(self) -> float:
        return float(between(self._run.positions, self._ball.clock.value)[0])

    def _push_at(self, x: float) -> float:
        return float(-self._run.rule.lr * (1 - self._run.rule.gamma) * CUBIC.gradient(np.array([x, x]))[0])

    def _push(self) -> float:
        return float(np.clip(self.factor * self._push_at(self._x()), -3, 3))

    def _push_name(self) -> Phrase:
        say = self._ball.style.say
        return say("push_is_zero") if abs(self._x() - DIP) < 1e-6 else say("push_word", factor=self.factor)

    def _speed(self) -> float:
        return float(between(self._run.velocities, self._ball.clock.value + 0.5)[0])

    def _over(self, row: int, along: float = 0) -> Array:
        return self._ball.extent()[0] + np.array([along, 0, 0.2 + 0.27 * row])

    def appear(self) -> Animation:
        return together(*(thing.appear() for thing in (self.velocity, self.push, *self.names)))

    def vanish(self) -> Animation:
        return together(*(thing.vanish() for thing in (self.velocity, self.push, *self.names)))
