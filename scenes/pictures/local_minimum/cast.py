"""The balls on a track, and what stays in the picture from one ride to the next."""

from dataclasses import dataclass

from manim import Animation

from manim_momentum.scenes.pictures.local_minimum.tracks import Track
from manim_momentum.widgets import Runner, StepClock, Tag, Thing, together
from manim_momentum.widgets.world.camera import Subject
from manim_momentum.words.numbers import rounded
from optim.dips.chase import all_but_over
from optim.trajectory import Trajectory

NEAR, FAR = -1, 1
"""The lanes of a ramp."""


@dataclass(frozen=True)
class Cast:
    track: Track
    fixtures: list[Thing]

    def clear(self, *kept: Thing) -> Animation:
        return self.track.clear(*self.fixtures, *kept)

    def line_up(self, far: Trajectory, near: Trajectory) -> list[Runner]:
        return [self.track.ball(far, FAR), self.track.ball(near, NEAR)]

    def start(self, *balls: Runner, seconds: float = 0.7) -> Animation:
        """Wind the clock back, and put these in the place of all else."""
        track = self.track
        track.pair(*balls)
        return together(self.clear(track.counter), track.restart(*balls, seconds=seconds), track.counter.stay())

    def join(self, run: Trajectory) -> tuple[Runner, Runner]:
        """Momentum's ball stays where it is, and one with a clock of its own takes the place of plain descent's."""
        balls = self.track.riders[1], self.track.ball(run, FAR, StepClock())
        self.track.riders = list(balls)
        self.track.pair(*balls)
        return balls


def name_of(ball: Runner, toward: float) -> Animation:
    return Tag(ball, ball.style.say(str(ball.tint)), at=ball.at(0)[3], toward=toward, avoid=[ball.at(0)]).appear()


def origin_of(ball: Runner, step: float, *passing: Subject) -> Animation:
    """On a ramp, a label that says where it started. It stands where the ball is at `step`."""
    words = ball.style.say("started_at", place=rounded(ball.run.start[0], 6, trim=True))
    return Tag(ball, words, at=ball.at(step)[3], avoid=[ball.at(step), *passing]).appear()


def nearly_to_the_end(*balls: Runner) -> float:
    """The step from which their verdicts can be seen to be true. A little of the ride is left to go with the words."""
    last = max(ball.last_seen for ball in balls)
    return min(max(all_but_over(ball.run.positions[: int(ball.last_seen) + 1]) for ball in balls), 0.9 * last)


def leaving(thing: Thing, seconds: float = 0.8) -> Animation:
    """Vanish, unless it is gone already."""
    return thing.vanish(seconds) if thing in thing.world.things else together()
