"""What lies ahead of a start: a minimum to arrive at or, where there is none, a saddle to leave."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from optim.downhill import nearest_minimum, size_of
from optim.geometry import directions, length
from optim.ground import level_point, steepness
from optim.objective import Array, Objective

ARRIVED_WITHIN = 0.01
"""A trial has arrived within this share of its starting distance. A verdict asks less, so that the two agree."""


@dataclass(frozen=True, eq=False)
class Racecourse:
    objective: Objective
    start: Array
    minimum: Array | None
    without_decay: Objective | None = None
    """What runs take their gradient from, where `objective` also holds their weight decay."""

    @cached_property
    def saddle(self) -> Array | None:
        """On a course with no minimum, a point nearby where the gradient vanishes. It may also be a summit."""
        return level_point(self.objective, self.start, size_of(self.start)) if self.minimum is None else None

    @property
    def centre(self) -> Array:
        """What the race is about: the minimum, the saddle, or else the start."""
        return next(point for point in (self.minimum, self.saddle, self.start) if point is not None)

    @cached_property
    def distance(self) -> float:
        """How far the runs have to go."""
        way = float(length(self.centre - self.start))
        if self.minimum is not None:
            return way
        return size_of(self.start) if self.saddle is None else max(way, 1.0)

    @cached_property
    def height(self) -> float:
        return float(self.objective(self.start))

    @cached_property
    def first_slope(self) -> float:
        return float(steepness(self.objective, self.start))

    @cached_property
    def fall(self) -> float:
        """How much loss there is to lose. With no minimum, an estimate from the slope."""
        if self.minimum is None:
            return self.first_slope * self.distance
        return self.height - float(self.objective(self.minimum))

    @property
    def goes_down(self) -> bool:
        """Whether some step size would take a run anywhere."""
        return bool(self.first_slope > 0 and self.distance > 1e-9 * np.abs(self.start).max() and self.fall > 0)

    @cached_property
    def boldest_lr(self) -> float:
        """Above this, a plain step flies over the whole course."""
        if self.minimum is None:
            slopes = steepness(self.objective, np.vstack([self.start, self._ring(self.distance)]))
            return self.distance / float(np.median(slopes[slopes > 0]))
        way = np.linspace(self.start, self.minimum, 32, endpoint=False)
        return 2 * self.distance / float(steepness(self.objective, way).max())

    @cached_property
    def steady_lr(self) -> float:
        """Above this, not even momentum comes to rest at the minimum. It is at most the boldest."""
        radius = ARRIVED_WITHIN * self.distance
        curvature = 0 if self.minimum is None else steepness(self.objective, self._ring(radius)).max() / radius
        return float(1 / max(1 / self.boldest_lr, curvature / 4))

    def _ring(self, radius: float) -> Array:
        return self.centre + radius * directions(len(self.start))


def downhill_from(objective: Objective, start: Array) -> Racecourse:
    return Racecourse(objective, start, nearest_minimum(objective, start, size_of(start)))
