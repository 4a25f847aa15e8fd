"""The settings of a training, and the step size and momentum that they give each step."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from optim.errors import BadInput, quote
from optim.limits import LARGEST_NUMBER
from optim.objective import Array, Mask, Objective

BEYOND = 2000
"""For how many steps after a run's end its schedule is known, so that the run can be continued."""
SPENT = 0.05
"""A schedule has run out if all that is left of it is less than this share of what was used."""


@dataclass(frozen=True)
class PerStep:
    """A number for each step t, in a run of so many steps."""

    text: str
    """As it was typed."""
    notation: str = field(compare=False)
    at: Callable[[Array, int], Array] = field(compare=False)

    @property
    def is_named(self) -> bool:
        return self in (COSINE, LINEAR)


COSINE = PerStep("cosine", '(1 + "cos"(πt/`steps`))/2', lambda t, steps: (1 + np.cos(np.pi * t / steps)) / 2)
LINEAR = PerStep("linear", "1 − t/`steps`", lambda t, steps: 1 - t / steps)


@dataclass(frozen=True)
class Training:
    """A step feels the gradient of its batch, plus noise, clipped, plus the decay: PyTorch's order."""

    batch: int | None = None
    noise: float = 0.0
    seed: int = 0
    schedule: PerStep | None = None
    warmup: int = 0
    weight_decay: float = 0.0
    clip: float | None = None
    gamma: PerStep | None = None
    """In place of the rule's constant."""
    steps: int = 1
    """The length of the run, which a schedule is stretched over. `descend` fills it in."""

    @property
    def is_noisy(self) -> bool:
        return bool(self.batch or self.noise)

    @property
    def is_steady(self) -> bool:
        """Whether each step treats its gradient as the bare rule would, so that theory holds for the mean run."""
        return not (self.schedule or self.warmup > 1 or self.weight_decay or self.clip or self.gamma)

    @property
    def is_plain(self) -> bool:
        return self.is_steady and not self.is_noisy

    @cached_property
    def factors(self) -> Array:
        """Row t multiplies the step size. Past the run's end, a schedule that has reached zero stays there."""
        t = np.arange(self.steps + BEYOND, dtype=float)
        factors = np.ones_like(t)
        if self.schedule:
            factors = self._values(self.schedule, t)
            factors[np.abs(factors) < 1e-15] = 0
            is_usable = (factors >= 0) & (factors <= LARGEST_NUMBER)
            self._check("schedule", self.schedule, factors, is_usable, "It multiplies lr, so it must be 0 or more")
            factors[self.steps :][~np.logical_and.accumulate((is_usable & (factors > 0))[self.steps :])] = 0
        return factors * np.minimum(1, (t + 1) / max(self.warmup, 1))

    @cached_property
    def gammas(self) -> Array | None:
        if self.gamma is None:
            return None
        gammas = self._values(self.gamma, np.arange(self.steps + BEYOND, dtype=float))
        is_usable = (gammas >= 0) & (gammas < 1)
        if not is_usable[0]:  # there is no velocity yet, and books write (t − 1)/(t + 2)
            gammas[0], is_usable[0] = 0, True
        self._check("gamma", self.gamma, gammas, is_usable, "It must be at least 0 and below 1")
        return np.where(is_usable, gammas, gammas[self.steps - 1])

    @property
    def runs_out(self) -> bool:
        """Whether the step size ends at zero, or as good as."""
        if self.schedule is None:
            return False
        return bool(self.factors[self.steps :].sum() <= SPENT * self.factors[: min(self.steps, BEYOND)].sum())

    def check(self, objective: Objective, steps: int) -> None:
        """Raises BadInput if it cannot be used for so many steps on this function."""
        if self.batch and objective.rows is None:
            raise BadInput(f"batch = {self.batch} needs a loss from data. On a function, try noise = 0.5 instead.")
        _ = (whole := replace(self, steps=steps)).factors, whole.gammas

    def _values(self, curve: PerStep, t: Array) -> Array:
        with np.errstate(all="ignore"):
            return np.full(t.shape, curve.at(t, self.steps))

    def _check(self, name: str, curve: PerStep, values: Array, is_usable: Mask, reason: str) -> None:
        if not is_usable[: self.steps].all():
            t = int(is_usable.argmin())
            raise BadInput(
                f"{name} = {quote(curve.text)} gives {values[t]:g} at t = {t}. "
                f"{reason} at every step. Change the formula, or bound it with max or min."
            )


def with_decay(objective: Objective, decay: float) -> Objective:
    """f + ½λ|θ|², which is what a run with weight decay λ goes down."""
    if not decay:
        return objective
    return replace(
        objective,
        value=lambda points: objective.value(points) + decay / 2 * (points**2).sum(axis=-1),
        gradient=lambda points: objective.gradient(points) + decay * points,
        curvatures=objective.curvatures and tuple(each + decay for each in objective.curvatures),
        sample=objective.sample and with_decay(objective.sample, decay),
    )
