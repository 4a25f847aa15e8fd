"""What lies ahead of a start: the minimum downhill from it or, where there is none, a saddle."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from optim.downhill import nearest_minimum
from optim.objective import Array, Objective

NEAR = 0.01
"""A trial has arrived within this share of its starting distance. A verdict asks less, so that the two agree."""
FARTHEST_SADDLE = 4
"""A saddle more than this many times the start's size away has nothing to do with the race."""


def directions(dimension: int, count: int = 16) -> Array:
    """Unit vectors that point every way."""
    if dimension == 1:
        return np.array([[1.0], [-1.0]])
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def size_of(point: Array) -> float:
    """A length to go by where the function offers none."""
    return max(float(np.abs(point).max()), 1.0)


@dataclass(frozen=True, eq=False)
class Course:
    objective: Objective
    start: Array

    @cached_property
    def minimum(self) -> Array | None:
        return nearest_minimum(self.objective, self.start, size_of(self.start))

    @cached_property
    def saddle(self) -> Array | None:
        """On a course with no minimum, a point nearby where the gradient vanishes. It may also be a summit."""
        if self.minimum is not None:
            return None
        from scipy.optimize import root  # slow to import

        size = size_of(self.start)
        with np.errstate(all="ignore"):
            found = root(self.objective.gradient, self.start, options={"maxfev": 200}).x
        around = self.slopes(found + NEAR * size * directions(len(found)))
        is_level = self.slopes(found) < 1e-4 * around.min()
        return found if is_level and np.linalg.norm(found - self.start) <= FARTHEST_SADDLE * size else None

    @property
    def centre(self) -> Array:
        """What the race is about: the minimum, the saddle, or else the start."""
        return next(point for point in (self.minimum, self.saddle, self.start) if point is not None)

    @cached_property
    def length(self) -> float:
        """How far the runs have to go."""
        distance = float(np.linalg.norm(self.centre - self.start))
        return distance if self.minimum is not None else max(distance, size_of(self.start - self.centre))

    @cached_property
    def height(self) -> float:
        return float(self.objective(self.start))

    @cached_property
    def fall(self) -> float:
        """How much loss there is to lose. With no minimum, an estimate from the slope."""
        if self.minimum is None:
            return float(self.slopes(self.start)) * self.length
        return self.height - float(self.objective(self.minimum))

    @property
    def is_level(self) -> bool:
        """Whether no step size would move a run."""
        return not (self.slopes(self.start) > 0 and self.length > 1e-9 * np.abs(self.start).max() and self.fall > 0)

    @cached_property
    def boldest_lr(self) -> float:
        """Above this, a plain step flies over the whole course, or cannot come to rest at its minimum."""
        around = directions(len(self.start))
        if self.minimum is None:
            slopes = self.slopes(np.vstack([self.start, self.centre + self.length * around]))
            return self.length / float(np.median(slopes[slopes > 0]))
        steepest = self.slopes(np.linspace(self.start, self.minimum, 32)).max()
        curvature = self.slopes(self.minimum + NEAR * self.length * around).max() / (NEAR * self.length)
        return float(1 / max(steepest / (2 * self.length), curvature / 4))

    def slopes(self, points: Array) -> Array:
        """The gradient's norm, and 0 where it has none."""
        with np.errstate(all="ignore"):
            return np.nan_to_num(np.linalg.norm(self.objective.gradient(points), axis=-1), posinf=0)
