"""The step clock. Every moving thing looks its value up at the clock's step."""

import math
from collections.abc import Callable

import numpy as np
from manim import Animation, linear

from manim_momentum.widgets.dial import Dial, Tween
from manim_momentum.widgets.tracking import tracked
from optim.objective import Array

FIRST_GEAR, GEAR_RATIO = 5, 3
"""The first gear covers this many steps, and each later one reaches this many times as far."""
MOST_GEARS = 6


def gears(steps: float, first: int = FIRST_GEAR) -> int:
    return min(1 + round(math.log(max(steps / first, 1), GEAR_RATIO)), MOST_GEARS)


class StepClock(Dial):
    """The step that the widgets show. It is never eased, because easing would look like momentum."""

    def __init__(self, step: float = 0) -> None:
        super().__init__(step)
        self.gear = Dial(0)
        """How many times the pace has been raised; the step counter shows it."""
        self.pace = Dial(0)
        """Steps a second, below zero in a rewind. Riders make smaller gestures when steps follow quickly."""

    def _read_step(self) -> int:
        return int(self._read() + 1e-9)

    @property
    def step(self) -> int:
        """The last whole step reached. What reads only this is not redrawn between steps."""
        return tracked(self._read_step)

    def run(self, to: float, seconds: float) -> Animation:
        """Go to step `to` at a steady pace."""
        return self._follow(lambda: np.array([self.value, to]), seconds)

    def rewind(self, seconds: float = 1.2) -> Animation:
        """Back to step 0, quickly through the late steps and more slowly through the first."""
        return self._follow(lambda: self.value * np.linspace(1, 0, 13) ** 1.5, seconds)

    def tick(self, to: int, seconds_each: float = 1.2) -> Animation:
        """One step at a time, with a pause on each."""
        steps = np.arange(self.step, to + 1)
        arrivals = (steps - steps[0]) * seconds_each
        times = np.column_stack([arrivals, arrivals + 0.35 * seconds_each]).ravel()
        return self._follow(lambda: np.repeat(steps, 2), float(times[-1]), times / times[-1])

    def race(self, to: float, seconds: float, stride: int = 1, first: int = FIRST_GEAR) -> Animation:
        """Play the `first` steps slowly, and then speed up in stages (gears) that each take the same time.

        Where only every `stride`-th step is known, those count as the steps.
        """

        def plan() -> Array:
            steps = to - self.value
            count = gears(steps / stride, first)
            ends = np.geomspace(first * stride, steps, count).round() if count > 1 else [steps]
            return self.value + np.r_[0, ends]

        return self._follow(plan, seconds, geared=True)

    def _follow(
        self, plan: Callable[[], Array], seconds: float, reached: Array | None = None, geared: bool = False
    ) -> Animation:
        """Through the steps that `plan` gives as it begins, each `reached` at a share of the time, or evenly."""
        steps = shares = np.zeros(0)

        def prepare() -> None:
            nonlocal steps, shares
            steps = plan()
            shares = np.linspace(0, 1, len(steps)) if reached is None else reached

        def move(share: float) -> None:
            leg = min(int(np.searchsorted(shares, share, side="right")), len(shares) - 1)
            self.set_value(float(np.interp(share, shares, steps)))
            self.gear.set_value(leg - 1 if geared and share < 1 else 0)
            pace = (steps[leg] - steps[leg - 1]) / (shares[leg] - shares[leg - 1]) / seconds
            self.pace.set_value(pace if 0 < share < 1 else 0)

        return Tween(self, move, seconds, prepare, rate_func=linear)
