"""A function of one variable as a ramp, with a lane for each rider."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from manim import Animation

from manim_momentum.drawing.box import CAPTION_STRIP, Box
from manim_momentum.drawing.marks import Figure, Mark
from manim_momentum.drawing.terrain import terrain_of
from manim_momentum.widgets.clock import StepClock
from manim_momentum.widgets.dial import phase
from manim_momentum.widgets.direction import together
from manim_momentum.widgets.world.arena import Arena
from manim_momentum.widgets.world.ball import RADIUS, Ball
from manim_momentum.widgets.world.camera import Shot, Subject
from manim_momentum.widgets.world.lines import Spot
from manim_momentum.widgets.world.runner import Runner
from manim_momentum.widgets.world.tag import Tag
from manim_momentum.widgets.world.world import World
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.theme import Color
from optim.objective import Array, Objective
from optim.trajectory import Trajectory

LANE = 0.58
"""From the ramp's middle to its outermost lanes. Its edges are at −1, which is the near one, and 1."""
_LONG_LENS = 0.14


class FadingBall(Ball):
    """It fades where the ground drops behind the caption."""

    def draw(self) -> Iterable[Mark]:
        for mark in super().draw():
            if isinstance(mark, Figure) and mark.solid and self.style.presentation.has_strip:
                yield replace(mark, alpha=mark.alpha * phase(mark.solid.bottom - CAPTION_STRIP.top, -0.35, 0))
            else:
                yield mark


class Ramp(Arena):
    """A place in its world is (x, lane). Seen from the side, x runs to the right."""

    def __init__(
        self,
        curve: Objective,
        ends: tuple[float, float],
        goal: float,
        length: float = 10.0,
        tall: float = 3.2,
        rider_size: float = 0.85,
        knee: float | None = None,
        level: float = 0.0,
        rise: tuple[float, float] | None = None,
    ) -> None:
        """Sizes are in half-widths of the ramp, whatever the scale of x. The flag stands at `goal`.

        With a `knee`, heights are true for losses that near to `level`, and compressed beyond. With `rise`, `tall` is
        the height from the ground at its first x to the ground at its second, and not that of the whole ramp.
        """
        ground = Objective(lambda at: curve(at[..., :1]) - level, lambda at: curve.gradient(at[..., :1]) * (1, 0))
        window = Box(ends[0], -1, ends[1], 1)
        if rise:
            tall /= float(np.ptp(terrain_of(ground, window, knee).height(ground([(x, 0) for x in rise]))))
        world = World(ground, window, (ends[1], 1), (ends[0], 0), tall, length / 2, rider_size, knee)
        world.camera.lenses = (_LONG_LENS,)
        super().__init__(world, (goal, 0), FadingBall)

    def in_lane(self, run: Trajectory, side: float) -> Trajectory:
        """For any rider: the run in the nearest lane for `side` −1, in the farthest for 1, or between them."""
        return replace(run, positions=np.column_stack([run.positions[:, 0], np.full(run.steps + 1, side * LANE)]))

    def ball(self, run: Trajectory, side: float, clock: StepClock | None = None, color: Color | None = None) -> Runner:
        return FadingBall(self.world, self.in_lane(run, side), self.clock if clock is None else clock, color)

    def line_up(self, *runs: Trajectory) -> list[Runner]:
        """Balls in lanes of their own, the first in the farthest."""
        sides = np.linspace(1, -1, len(runs)).tolist() if len(runs) > 1 else [0.0]
        return [self.ball(run, side) for run, side in zip(runs, sides, strict=True)]

    def stretch(self, low: float, high: float) -> Array:
        """For a shot: the ground between two values of x, with room for a ball on it."""
        ground = self.world.landscape.lift([(x, y) for x in np.linspace(low, high, 12) for y in (-1, LANE)])
        return np.vstack([ground, ground + np.array([0, 0, 2.2 * RADIUS * self.world.rider_size])])

    def from_side(
        self, low: float, high: float, *others: Subject, turn: float = 86, top: float = 0.9, rise: float = 17
    ) -> Shot:
        """From low down, so that a dip looks like one. `top` is the room left free above."""
        room = self.camera.room.inset(top=top)
        return self.camera.shot(self.stretch(low, high), *others, turn=turn, rise=rise, room=room)

    def sign(self, x: float, text: Phrase, toward: float) -> Animation:
        """A name at the ramp's near edge."""
        spot = Spot(self.world, (x, -1))
        return together(spot.appear(), Tag(spot, text, toward=toward).appear())
