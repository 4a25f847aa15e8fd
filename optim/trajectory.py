"""A finished run."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np

from optim import judge, judge_noise, stand_ins
from optim.dust import ROUNDING
from optim.history import History
from optim.outcome import Outcome, Verdict
from optim.survey import Survey


@dataclass(frozen=True, eq=False)
class Trajectory(History):
    """A history, and how it ended."""

    shared_survey: Survey | None = None
    """Set for runs that are judged together."""
    whole: "Trajectory | None" = None
    """The run that this is a view of, as a shadow on a plane or in other axes. The verdict is that run's."""
    color: str | None = None
    """The colour that the user gave it."""

    @cached_property
    def arrival(self) -> int | None:
        """The step from which it stays at a minimum, if it does."""
        if self.whole:
            return self.whole.arrival
        row = self._in_noise.arrival if self.training.is_noisy else judge.arrival(self._judged, self.survey)
        return None if row is None else int(self.step_numbers[row])

    @cached_property
    def survey(self) -> Survey:
        return self.shared_survey or Survey([self])

    @cached_property
    def _judged(self) -> History:
        return stand_ins.quick(self)

    @cached_property
    def _in_noise(self) -> judge_noise.Ending:
        return judge_noise.ending(self._judged)

    @cached_property
    def _ending(self) -> Verdict:
        if self.whole:
            return self.whole._ending
        if self.training.is_noisy:
            return self._in_noise.verdict
        return judge.judge(self._judged, self.survey, has_arrived=self.arrival is not None)

    @property
    def outcome(self) -> Outcome:
        return self._ending.outcome

    @property
    def verdict(self) -> Verdict:
        if self.whole:
            return self.whole.verdict
        is_caught = self._ending is Verdict.ARRIVED and self.survey.finds_lower_than(self.below.value)
        return Verdict.CAUGHT if is_caught else self._ending


def step_range(runs: Sequence[Trajectory]) -> tuple[int, int]:
    """The first and last step of any of the runs, at least one apart."""
    first = min(int(run.step_numbers[0]) for run in runs)
    return first, max(first + 1, *(int(run.step_numbers[-1]) for run in runs))


def clean_loss(run: Trajectory, row: int | None = None) -> float:
    """The loss of a row, by default the last, or zero if rounding alone could have made it."""
    row = run.steps if row is None else row
    loss, first = float(run.losses[row]), abs(float(run.losses[0]))
    if run.objective is None or not 0 < abs(loss) < 1e-10 * max(first, 1):
        return loss
    errors = ROUNDING * run.largest[row]
    nearby = run.positions[row] + errors * np.random.default_rng(0).uniform(-1, 1, (16, len(errors)))
    is_blurred = abs(loss) <= 4 * np.ptp(run.objective(nearby))
    # Where large terms cancel, what is left has only a few binary digits.
    is_remainder = abs(loss) < 1e-13 * first and (np.frexp(loss)[0] * 2**8).is_integer()
    return 0.0 if is_blurred or is_remainder else loss


def by_name(runs: Sequence[Trajectory], labels: Sequence[str | None] | None = None) -> dict[str, Trajectory]:
    """By label, or else by method. A name that comes again gets a number."""
    named: dict[str, Trajectory] = {}
    for run, label in zip(runs, labels or [None] * len(runs), strict=True):
        names = ((label or run.method) + f" {number}" * (number > 1) for number in count(1))
        named[next(name for name in names if name not in named)] = run
    return named
