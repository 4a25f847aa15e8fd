"""What can be said of a race as a whole."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from optim.downhill import Low
from optim.geometry import length
from optim.judge import saddle_near
from optim.objective import Array, Mask
from optim.outcome import Outcome, Verdict, first_for_good
from optim.survey import Survey
from optim.trajectory import Trajectory

PASSING = 0.05
"""A run meets a saddle if it comes within this share of its starting distance from it."""


class Finish:
    """Runs are named by their places in `runs`."""

    def __init__(self, runs: Sequence[Trajectory]) -> None:
        self._survey = Survey(runs)
        self.runs = [replace(run, shared_survey=self._survey) for run in runs]
        """The same runs, judged together: none is at the lowest minimum if another has found a lower."""

    @property
    def helped_by_momentum(self) -> list[int]:
        """The winner and a run of plain descent, if only momentum differs, and that one is still on its way."""
        winner = self.runs[self.order[0]]
        if winner.verdict is not Verdict.ARRIVED or winner.method not in ("momentum", "nesterov") or winner.record:
            return []
        alike = (
            place
            for place, run in enumerate(self.runs)
            if run.method == "gd"
            and not run.record
            and run.outcome is Outcome.MOVING
            and run.rule.lr == winner.rule.lr
            and (run.start == winner.start).all()
        )
        return next(([self.order[0], place] for place in alike), [])

    def who(self, verdict: Verdict) -> list[int]:
        return [place for place, run in enumerate(self.runs) if run.verdict is verdict]

    @property
    def has_no_bottom(self) -> bool:
        return self.runs[0].objective is not None and not self.who(Verdict.ARRIVED) and self.lowest.value == -np.inf

    @property
    def missed_minimum(self) -> float | None:
        """The loss at the lowest minimum found, if some run has come to rest above it and none at it."""
        rests_above = any(map(self.who, (Verdict.CAUGHT, Verdict.SADDLE, Verdict.PLATEAU)))
        if self.who(Verdict.ARRIVED) or not (rests_above and self.lowest.is_minimum):
            return None
        return self.lowest.value if abs(self.lowest.value) > self._survey.error_at(0) else 0.0

    @property
    def lowest(self) -> Low:
        return self._survey.lowest

    @property
    def arrived(self) -> int:
        return sum(run.outcome is Outcome.ARRIVED for run in self.runs)

    @property
    def arrivals(self) -> str:
        """How many runs arrive at a minimum: "all", "some" or "none"; "unknown" without the function."""
        if self.runs[0].objective is None:
            return "unknown"
        return "none" if not self.arrived else "all" if self.arrived == len(self.runs) else "some"

    @cached_property
    def saddle(self) -> Array | None:
        """The saddle that the race is about: a quadratic's own, or one that a run rests on or that most runs meet."""
        for run in self.runs if self.runs[0].objective else ():
            if run.verdict is Verdict.SADDLE:
                return saddle_near(run, run.end)
            saddle = saddle_near(run, _slowest_on_its_way(run))
            if saddle is not None and (run.form or np.mean([_meets(each, saddle) for each in self.runs]) > 0.5):
                return saddle
        return None

    @cached_property
    def off_saddle(self) -> dict[int, int]:
        """The step at which each run gets clear of the saddle, of those that meet it and do."""
        if (saddle := self.saddle) is None:
            return {}
        near = {place: run for place, run in enumerate(self.runs) if run.form or _meets(run, saddle)}
        ways = [float(length(run.minimum - saddle)) / 2 for run in near.values() if run.minimum is not None]
        clear = min([*ways, max(1.0, *(float(length(run.start - saddle)) for run in near.values()))])
        return {place: step for place, run in near.items() if (step := _clear_from(run, saddle, clear)) is not None}

    @property
    def first_off_saddle(self) -> list[int]:
        """The run that gets clear of the saddle first, or all that do so in the same step."""
        return [place for place, step in self.off_saddle.items() if step == min(self.off_saddle.values())]

    @cached_property
    def ranks(self) -> list[int]:
        """Each run's place in the finishing order, from 1. Runs that nothing separates share a place."""
        merits = [self._merit(run) for run in self.runs]
        return [1 + sum(other < merit for other in merits) for merit in merits]

    @property
    def order(self) -> list[int]:
        return sorted(range(len(self.runs)), key=self.ranks.__getitem__)

    def _merit(self, run: Trajectory) -> tuple[float, ...]:
        """Arrivals by their step; then those still on the ground, by their loss; then those that broke down."""
        if run.verdict is Verdict.ARRIVED:
            return 0, run.arrival or 0
        if run.verdict in (Verdict.LEFT_DOMAIN, Verdict.DIVERGED):
            return (2 + (run.verdict is Verdict.DIVERGED),)
        if run.verdict is Verdict.CAUGHT:  # in one minimum, the last digits of the loss are luck
            return 1, float(f"{run.below.value:.6g}"), run.arrival or 0
        if run.verdict is Verdict.FALLING and run.broke_off:
            return 1, -np.inf, run.steps
        if run.training.is_noisy:  # its last loss is luck
            return 1, run.typical_loss
        return 1, float(np.r_[np.inf, run.losses[np.isfinite(run.losses)]][-1])

    def is_lowest(self, value: float) -> bool:
        return not self._survey.finds_lower_than(value)


def _slowest_on_its_way(run: Trajectory) -> Array:
    """The first point at which the slope all but vanishes and then grows again; or else the flattest."""
    slopes = np.nan_to_num(length(run.gradients.clip(-1e100, 1e100)), nan=np.inf)
    regrown = np.flatnonzero(slopes > 5 * np.minimum.accumulate(slopes))
    return run.positions[slopes[: regrown[0] if len(regrown) else None].argmin()]


def is_at_saddle(run: Trajectory, saddle: Array) -> Mask:
    distances = length(run.positions - saddle)
    return distances <= PASSING * max(distances[0], 0.1)


def _meets(run: Trajectory, saddle: Array) -> bool:
    return bool(is_at_saddle(run, saddle).any())


def _clear_from(run: Trajectory, saddle: Array, distance: float) -> int | None:
    """The step from which a run stays below the saddle, and at least `distance` from it."""
    assert run.objective is not None
    row = first_for_good((run.losses < run.objective(saddle)) & (length(run.positions - saddle) >= distance))
    return None if row is None else int(run.step_numbers[row])
