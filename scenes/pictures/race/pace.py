"""The clock of a race, which gives its time to the steps in which things happen."""

from collections.abc import Sequence

import numpy as np
from manim import Animation

from manim_momentum.widgets.clock import StepClock, gears
from optim.geometry import distances_along
from optim.objective import Array
from optim.trajectory import Trajectory, step_range

LONGEST = 8.0
_FIRST_GEAR, _WITH_BATCHES = 4, 6
_IDLE = 0.07
"""The time for a gear in which nothing moves, beside that for the busiest."""


def _covered(run: Trajectory, window: Array, steps: Array) -> Array:
    """How far it has visibly gone by each of some steps, in windows. A log of losses goes down its plot."""
    if len(window):
        places = ((run.positions - window[:, 0]) / np.ptp(window, axis=1)).clip(0, 1)
    else:
        best = np.fmin.accumulate(run.losses)
        places = np.nan_to_num((best - best[-1]) / (np.nanmax(best) - best[-1] or 1))[:, None]
    return np.interp(steps, run.step_numbers, distances_along(places))


class RaceClock(StepClock):
    """Each gear reaches twice as far as the one before, and lasts the longer the more the runs move in it."""

    def __init__(self, runs: Sequence[Trajectory], window: Array) -> None:
        self.first, self.last = step_range(runs)
        super().__init__(self.first)
        self.stride = max((self.last - self.first) // max(*(run.steps for run in runs), 1), 1)
        """How many steps lie between two rows, where logs skip some."""
        rows = (self.last - self.first) / self.stride
        self.slow_until = min(_WITH_BATCHES, self.last) if any(run.training.batch for run in runs) else self.first
        """Up to this step, there is time to see each batch."""
        self.is_geared = gears(rows) > 1
        self.seconds = float(np.clip(1.2 * rows, 5.5, LONGEST))
        """For the whole race, if no sentence holds it up."""
        count = max(round(np.log2(rows / _FIRST_GEAR)), 1) if self.is_geared else 0
        self._steps = np.r_[self.first, self.first + self.stride * _FIRST_GEAR * 2.0 ** np.arange(count), self.last]
        moved = np.max([np.diff(_covered(run, window, self._steps)) for run in runs], axis=0).clip(max=1) ** 0.6
        weights = np.maximum(moved, _IDLE * moved.max() or 1)
        self._shares = np.r_[0, weights.cumsum()] / weights.sum()

    def share_at(self, step: float) -> float:
        return float(np.interp(step, self._steps, self._shares))

    def step_at(self, share: float) -> float:
        return float(np.interp(share, self._shares, self._steps))

    def through(self, first: float, last: float, seconds: float) -> Animation:
        """In its gears, forward or back."""
        between = self._steps[(self._steps > min(first, last)) & (self._steps < max(first, last))]
        steps = np.r_[first, between[:: 1 if first < last else -1], last]
        shares = np.interp(steps, self._steps, self._shares) - self.share_at(first)
        return self._follow(lambda: steps, seconds, shares / shares[-1], geared=True)
