"""Rounding dust: what floating point leaves where the true value is zero."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from optim.objective import Array

if TYPE_CHECKING:
    from optim.trajectory import Trajectory

ROUNDING = 4e-15
"""What a few operations may leave, as a share of their largest term."""


def without_dust(values: ArrayLike, terms: ArrayLike) -> Array:
    """Exactly zero where a value is no more than the rounding of terms of the size given."""
    return np.where(np.abs(values) <= ROUNDING * np.abs(terms), 0.0, values)


def clean_loss(run: "Trajectory", row: int | None = None) -> float:
    """The loss of a row, by default the last, or zero if rounding alone could have made it."""
    row = run.steps if row is None else row
    loss, first = float(run.losses[row]), abs(float(run.losses[0]))
    if run.objective is None or not 0 < abs(loss) < 1e-10 * max(first, 1):
        return loss
    errors = ROUNDING * np.abs(run.positions[: row + 1]).max(axis=0)
    nearby = run.positions[row] + errors * np.random.default_rng(0).uniform(-1, 1, (16, len(errors)))
    is_blurred = abs(loss) <= 4 * np.ptp(run.objective(nearby))
    # Where large terms cancel, what is left has only a few binary digits.
    is_remainder = abs(loss) < 1e-13 * first and (np.frexp(loss)[0] * 2**8).is_integer()
    return 0.0 if is_blurred or is_remainder else loss
