"""What each step of a trained run really used."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from optim.objective import Array
from optim.training.stepping import Trained, TrainedMemory


@dataclass(frozen=True, eq=False)
class Record:
    """Row t belongs to the step from position t."""

    factors: Array
    """What the schedule and the warm-up multiplied the step size by."""
    gammas: Array | None
    felt: Array
    carried: Array
    row_count: int = 0
    """Of the data that batches were drawn from."""
    retakes: Callable[[], Array] | None = None
    """Gives the same run under other luck, as rows × copies × axes. They are the same whatever the run's seed."""

    @classmethod
    def of(cls, steps: Sequence[TrainedMemory], trained: Trained, dimension: int) -> Self:
        factors, gammas = trained.training.factors, trained.training.gammas
        rows = np.array([step.taken - 1 for step in steps], dtype=int)
        felt, carried = np.zeros((2, len(steps), dimension))
        for row, step in enumerate(steps):
            felt[row], carried[row] = step.felt, step.carried
        count = trained.rows.count if trained.rows else 0
        return cls(factors[rows], None if gammas is None else gammas[rows], felt, carried, count)

    def projected(self, axes: Array) -> Self:
        return replace(self, felt=self.felt @ axes, carried=self.carried @ axes, retakes=None)
