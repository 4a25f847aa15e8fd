"""What a run did, and what lies ahead of it. `Trajectory` adds the verdict."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from optim import prospects
from optim.downhill import Low, downhill, size_of
from optim.dust import without_dust
from optim.geometry import is_inside, length
from optim.ground import slope
from optim.objective import Array, Indices, Objective
from optim.outcome import Verdict, first_for_good, steps_to_settle
from optim.quadratics import QuadraticForm
from optim.rules import AdamW, LinearRule
from optim.training import Record, Training
from optim.training.chance import batch_at


class Stop(StrEnum):
    """Why a run has no further rows."""

    STEPS = "steps"
    TOLERANCE = "tolerance"
    OVERFLOW = "overflow"
    DOMAIN = "domain"


_PLAIN = Training()


def _read_only(values: Array) -> Array:
    values.setflags(write=False)
    return values


@dataclass(frozen=True, eq=False)
class History:
    """Row 0 of every array is the start. Positions are finite, and no array can be written to."""

    positions: Array
    losses: Array
    """nan where a logged run has no loss."""
    method: str
    objective: Objective | None = None
    rule: Any = None
    stop: Stop = Stop.STEPS
    probes: Array | None = None
    """Where each step took its gradient, if a rule made the run; one row fewer than `positions`."""
    window: Array | None = None
    """Rows of (low, high) per axis. It decides `exit_step`, and no verdict."""
    logged_steps: NDArray[np.int64] | None = None
    """The step of each row, where a log did not record every step from 0."""
    go_on: Callable[..., "History"] | None = None
    """Gives the run's next so many steps, from its end, if one of our rules made it. It may be given an `objective`."""
    training: Training = _PLAIN
    record: Record | None = None
    """Set if the training changed anything. `step_sizes`, `gammas`, `felt` and `batch` read it."""

    def __post_init__(self) -> None:
        for values in (self.positions, self.losses, self.probes):
            if values is not None:
                _read_only(values)

    @property
    def steps(self) -> int:
        return len(self.positions) - 1

    @property
    def step_numbers(self) -> NDArray[np.int64]:
        return np.arange(len(self.positions)) if self.logged_steps is None else self.logged_steps

    @property
    def start(self) -> Array:
        return self.positions[0]

    @property
    def end(self) -> Array:
        return self.positions[-1]

    @property
    def lookaheads(self) -> Array:
        """Row t is where the step from t took its gradient: θ + γv for Nesterov, θ for the others."""
        return self.positions[:-1] if self.probes is None else self.probes

    @cached_property
    def velocities(self) -> Array:
        """Row t is the move that led to position t."""
        return _read_only(without_dust(np.diff(self.positions, axis=0, prepend=self.positions[:1]), self.largest))

    @cached_property
    def clean_positions(self) -> Array:
        """For printing: exactly zero where a step has landed on zero but for rounding."""
        return _read_only(without_dust(self.positions, self.largest))

    @cached_property
    def largest(self) -> Array:
        """Row t is the largest size of each coordinate so far, whose rounding error is still in it."""
        return np.maximum.accumulate(np.abs(self.positions))

    @cached_property
    def gradients(self) -> Array:
        return self._gradients_at(self.positions)

    def _gradients_at(self, points: Array) -> Array:
        if self.objective is None:
            raise ValueError("A run without a function has no gradients.")
        return _read_only(slope(self.objective, points))

    @cached_property
    def step_sizes(self) -> Array:
        """Row t is the η of the step from t; nan for a run that has none, such as a log."""
        factors = self.record.factors if self.record else np.ones(self.steps)
        return _read_only(getattr(self.rule, "lr", np.nan) * factors)

    @property
    def is_scheduled(self) -> bool:
        """Whether its step size changes."""
        return bool(self.record and (self.record.factors != self.record.factors[:1]).any())

    @cached_property
    def gammas(self) -> Array:
        """Row t is the γ of the step from t; nan for a rule that has none."""
        changing = self.record.gammas if self.record else None
        return _read_only(np.full(self.steps, getattr(self.rule, "gamma", np.nan)) if changing is None else changing)

    @cached_property
    def felt(self) -> Array:
        """Row t is the gradient that the step from t was given: of its batch, with noise, clipping and decay."""
        return _read_only(self.record.felt) if self.record else self._gradients_at(self.lookaheads)

    def batch(self, step: int) -> Indices | None:
        """The rows of data that the step from `step` used, or None if it used them all."""
        if not (self.training.batch and self.record):
            return None
        return batch_at(step, self.training.seed, self.training.batch, self.record.row_count)

    @property
    def decay(self) -> float:
        """Its weight decay, of either kind."""
        return self.training.weight_decay or (self.rule.weight_decay if isinstance(self.rule, AdamW) else 0.0)

    @cached_property
    def carried(self) -> Array:
        """Row t is γv, the part of the step from t that is kept from before."""
        if self.record:
            return _read_only(self.record.carried)
        return _read_only(getattr(self.rule, "gamma", 0.0) * self.velocities[:-1])

    @cached_property
    def pushes(self) -> Array:
        """Row t is the part of the step from t that the gradient adds."""
        return _read_only(without_dust(self.velocities[1:] - self.carried, self.largest[1:]))

    @cached_property
    def travel(self) -> Array:
        """The distance covered along each axis."""
        return _read_only(np.abs(self.velocities).sum(axis=0))

    @property
    def broke_off(self) -> bool:
        return self.stop in (Stop.OVERFLOW, Stop.DOMAIN)

    @cached_property
    def form(self) -> QuadraticForm | None:
        """Its function, if that is a quadratic."""
        return None if self.objective is None else prospects.form_along(self.objective, self.positions, self.losses)

    @cached_property
    def outlook(self) -> Verdict | None:
        """What theory says it does in the end, where theory applies."""
        return None if self.training.is_noisy else self.mean_outlook

    @property
    def mean_outlook(self) -> Verdict | None:
        """The same without its noise."""
        if isinstance(self.rule, LinearRule) and self.training.is_steady and self.form:
            return prospects.by_theory(self.rule, self.form, self.start)
        return None

    @property
    def late_place(self) -> Array:
        """Its end or, under noise, the middle of its last tenth."""
        return self.positions[-max(self.steps // 10, 3) :].mean(axis=0) if self.training.is_noisy else self.end

    @property
    def typical_loss(self) -> float:
        """The median of its last tenth."""
        return float(np.median(self.losses[-max(self.steps // 10, 3) :]))

    @property
    def scale(self) -> float:
        """The length by which to search around a run: how far it came, unless it hardly moved."""
        return max(float(length(self.end - self.start)), 0.1 * size_of(self.end))

    @cached_property
    def below(self) -> Low:
        """What lies downhill from its end."""
        assert self.objective is not None
        if self.form is None:
            return downhill(self.objective, self.late_place, self.scale, self.start)
        if not self.form.has_bottom():
            return Low(self.end, -np.inf)
        point = self.form.level_point(self.end if self.outlook is None else self.start)
        return Low(point, float(self.objective(point)), is_minimum=True)

    @property
    def minimum(self) -> Array | None:
        """The minimum downhill from its end, whether or not it has got there."""
        return self.below.point if self.objective is not None and self.below.is_minimum else None

    @cached_property
    def exit_step(self) -> int | None:
        """The step from which the run stays outside its window, if it does."""
        return None if self.window is None else first_for_good(~is_inside(self.window, self.positions)) or None

    def settles_at(self, share: float) -> int | None:
        """The step from which the run stays within `share` of its starting distance from the origin."""
        return steps_to_settle(length(self.positions), share)

    def at(self, step: float) -> Array:
        """The point on the straight segment between two iterates. Past the end, the end."""
        return between(self.positions, step)


def between(rows: Array, step: float) -> Array:
    """Linear interpolation at a fractional row number, held at both ends."""
    step = min(max(step, 0), len(rows) - 1)
    row = int(step)
    return rows[row] if row == step else rows[row] + (step - row) * (rows[row + 1] - rows[row])
