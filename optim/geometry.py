"""Lengths, directions, circles and windows. A point is a row, and a window has a row of (low, high) for each axis."""

import numpy as np
from numpy.typing import ArrayLike

from optim.objective import Array, Mask


def length(vectors: Array) -> Array:
    return np.linalg.norm(vectors, axis=-1)


def distances_along(path: Array) -> Array:
    """How far each point of a path is from its first, measured along the path."""
    return np.r_[0, length(np.diff(path, axis=0)).cumsum()]


def heading_at(angles: Array) -> Array:
    """The unit vector at each angle, in radians from the x axis."""
    return np.column_stack([np.cos(angles), np.sin(angles)])


def circle(count: int, share: float = 1.0) -> Array:
    """So many points on the unit circle, or on a share of it. On the whole circle, the last is the first again."""
    return heading_at(np.linspace(0, 2 * np.pi * share, count))


def along_each_axis(dimension: int) -> Array:
    """The unit vectors along each axis, first forward and then backward."""
    return np.vstack([np.eye(dimension), -np.eye(dimension)])


def directions(dimension: int, count: int = 16) -> Array:
    """Unit vectors that point every way. Only in the plane are there `count` of them."""
    if dimension != 2:
        return along_each_axis(dimension)
    return heading_at(np.linspace(0, 2 * np.pi, count, endpoint=False))


def grid_of(*ticks: ArrayLike) -> Array:
    """Every point whose coordinates are among the ticks of each axis. In the plane, each row has one y."""
    # Each coordinate lies together in memory, so that a formula runs through it quickly.
    return np.moveaxis(np.array(np.meshgrid(*ticks, copy=False)), 0, -1)


def is_inside(window: Array, points: Array) -> Mask:
    return np.asarray(((points >= window[:, 0]) & (points <= window[:, 1])).all(axis=-1))


def holds(window: Array, points: Array) -> bool:
    return bool(is_inside(window, points).all())
