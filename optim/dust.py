"""Rounding dust: what floating point leaves where the true value is zero."""

import numpy as np
from numpy.typing import ArrayLike

from optim.objective import Array

ROUNDING = 4e-15
"""What a few operations may leave, as a share of their largest term."""


def without_dust(values: ArrayLike, terms: ArrayLike) -> Array:
    """Exactly zero where a value is no more than the rounding of terms of the size given."""
    return np.where(np.abs(values) <= ROUNDING * np.abs(terms), 0.0, values)
