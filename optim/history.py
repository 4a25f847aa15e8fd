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
from optim.ground import length
from optim.objective import Array, Objective
from optim.outcome import Verdict, steps_to_settle
from optim.quadratics import QuadraticForm
from optim.rules import LinearRule


class Stop(StrEnum):
    """Why a run has no further rows."""

    STEPS = "steps"
    TOLERANCE = "tolerance"
    OVERFLOW = "overflow"
    DOMAIN = "domain"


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
    go_on: Callable[[int], "History"] | None = None
    """Gives the run's next so many steps, from its end, if one of our rules made it."""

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
        return _read_only(without_dust(np.diff(self.positions, axis=0, prepend=self.positions[:1]), self._largest))

    @cached_property
    def clean_positions(self) -> Array:
        """For printing: exactly zero where a step has landed on zero but for rounding."""
        return _read_only(without_dust(self.positions, self._largest))

    @cached_property
    def _largest(self) -> Array:
        """Row t is the largest size of each coordinate so far, whose rounding error is still in it."""
        return np.maximum.accumulate(np.abs(self.positions))

    @cached_property
    def gradients(self) -> Array:
        if self.objective is None:
            raise ValueError("A run without a function has no gradients.")
        with np.errstate(all="ignore"):
            return _read_only(self.objective.gradient(self.positions))

    @cached_property
    def carried(self) -> Array:
        """Row t is γv, the part of the step from t that is kept from before."""
        return _read_only(getattr(self.rule, "gamma", 0.0) * self.velocities[:-1])

    @cached_property
    def pushes(self) -> Array:
        """Row t is the part of the step from t that the gradient adds."""
        return _read_only(without_dust(self.velocities[1:] - self.carried, self._largest[1:]))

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
        return (
            prospects.by_theory(self.rule, self.form, self.start)
            if isinstance(self.rule, LinearRule) and self.form
            else None
        )

    @property
    def scale(self) -> float:
        """The length by which to search around a run: how far it came, unless it hardly moved."""
        return max(float(length(self.end - self.start)), 0.1 * size_of(self.end))

    @cached_property
    def below(self) -> Low:
        """What lies downhill from its end."""
        assert self.objective is not None
        if self.form is None:
            return downhill(self.objective, self.end, self.scale, self.start)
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
        if self.window is None:
            return None
        low, high = self.window.T
        inside = np.flatnonzero(((self.positions >= low) & (self.positions <= high)).all(axis=1))
        return int(inside[-1]) + 1 if len(inside) and inside[-1] < self.steps else None

    def settles_at(self, share: float) -> int | None:
        """The step from which the run stays within `share` of its starting distance from the origin."""
        return steps_to_settle(np.linalg.norm(self.positions, axis=-1), share)

    def at(self, step: float) -> Array:
        """The point on the straight segment between two iterates. Past the end, the end."""
        return between(self.positions, step)


def between(rows: Array, step: float) -> Array:
    """Linear interpolation at a fractional row number, held at both ends."""
    step = min(max(step, 0), len(rows) - 1)
    row = int(step)
    return rows[row] if row == step else rows[row] + (step - row) * (rows[row + 1] - rows[row])
