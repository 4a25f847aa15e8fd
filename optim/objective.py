"""What is minimised: a function and its gradient, both over any batch of points."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, reduce
from operator import add
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indices = NDArray[np.int32]
Gradient = Callable[[Array], Array]


class Rows(Protocol):
    """The rows of data that a loss is the mean over."""

    @property
    def count(self) -> int: ...

    def gradient(self, points: Array, batch: Indices) -> Array:
        """Of the mean over a batch, which may also be one batch for each point."""


@dataclass(frozen=True, eq=False)
class Objective:
    """`value` maps points of shape (..., dimension) to (...), and `gradient` to (..., dimension).

    Both give nan or inf outside the domain; they do not raise.
    """

    value: Callable[[Array], Array]
    gradient: Gradient
    dimension: int = 2
    notation: str = ""
    """The right-hand side for display, such as `x^2 + 50y^2`, in the notation of docs/writing-a-lesson.md."""
    curvatures: tuple[float, ...] | None = None
    """Set by `quadratic`, so that its ½ Σ λᵢθᵢ² need not be recognised from its values."""
    variables: tuple[str, ...] = ("x", "y")
    """What `notation` calls each coordinate, in that same notation, such as `w_1`. For the axes."""
    rows: Rows | None = None
    """Set for a loss from data."""
    sample: "Objective | None" = None
    """The same loss on a sample of the rows, where all of them would be too slow to draw or to search."""
    is_convex: bool = False
    """Set where that is known, so that nobody searches for a second minimum."""

    @property
    def rough(self) -> "Objective":
        return self.sample or self

    def __call__(self, points: ArrayLike) -> Array:
        with np.errstate(all="ignore"):
            return self.value(np.asarray(points, dtype=float))


@lru_cache(maxsize=16, typed=True)  # films on one objective share its terrain and its views
def quadratic(*curvatures: float) -> Objective:
    """½ Σ λᵢθᵢ², with its minimum at the origin."""
    scale = np.array(curvatures, dtype=float)
    terms = [
        f"{'' if curvature == 2 else np.format_float_positional(curvature / 2, 6, fractional=False, trim='-')}{axis}^2"
        for curvature, axis in zip(curvatures, "xy", strict=False)
    ]

    def value(points: Array) -> Array:
        """One axis at a time, since NumPy is slow along rows of two."""
        return reduce(add, (curvature / 2 * np.square(points[..., axis]) for axis, curvature in enumerate(curvatures)))

    return Objective(
        value=value,
        gradient=lambda points: scale * points,
        dimension=len(curvatures),
        notation=" + ".join(terms) if len(curvatures) <= 2 else "",
        curvatures=tuple(curvatures),
    )


def separable(value: Gradient, slope: Gradient, notation: str) -> Objective:
    """The sum of one function of one variable over x and y."""
    return Objective(lambda points: value(points).sum(axis=-1), slope, 2, notation)
