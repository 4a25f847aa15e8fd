"""Rectangles, and the frame's fixed regions."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Point = tuple[float, float]


class Box(NamedTuple):
    """A rectangle, given by its four edges."""

    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def around(cls, center: Point, width: float, height: float) -> "Box":
        x, y = center
        return cls(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @classmethod
    def holding(cls, points: ArrayLike) -> "Box":
        """The smallest box that holds the points."""
        points = np.asarray(points).reshape(-1, 2)
        xs, ys = points.T  # one axis at a time is several times quicker
        return cls(float(xs.min()), float(ys.min()), float(xs.max()), float(ys.max()))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def center(self) -> Point:
        return self.at(0.5, 0.5)

    def at(self, across: float, up: float) -> Point:
        """(0, 0) is the bottom left corner and (1, 1) the top right."""
        return self.left + across * self.width, self.bottom + up * self.height

    @property
    def ring(self) -> list[Point]:
        """Its corners, anticlockwise from the bottom left and back to it."""
        left, bottom, right, top = self
        return [(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)]

    def nearest(self, points: ArrayLike) -> NDArray[np.float64]:
        """For each point, the nearest one in the box."""
        return np.minimum(np.maximum(points, self[:2]), self[2:])

    def inset(self, left: float = 0, bottom: float = 0, right: float = 0, top: float = 0) -> "Box":
        return Box(self.left + left, self.bottom + bottom, self.right - right, self.top - top)

    def grown(self, margin: float, vertical: float | None = None) -> "Box":
        vertical = margin if vertical is None else vertical
        return Box(self.left - margin, self.bottom - vertical, self.right + margin, self.top + vertical)

    def toward(self, other: "Box", share: float) -> "Box":
        """The box that is `share` of the way from this one to the other."""
        return Box(*(a + (b - a) * share for a, b in zip(self, other, strict=True)))

    def carried(self, points: ArrayLike, to: "Box") -> NDArray[np.float64]:
        """Where points that lie on this box come to lie, when it is moved and resized to another."""
        if to == self:
            return np.asarray(points, dtype=float)
        return np.subtract(points, self[:2]) * (to.width / self.width, to.height / self.height) + to[:2]

    def union(self, other: "Box") -> "Box":
        return Box(min(self[0], other[0]), min(self[1], other[1]), max(self[2], other[2]), max(self[3], other[3]))

    def gap_to(self, other: "Box") -> float:
        """Negative when the two overlap."""
        return max(other[0] - self[2], self[0] - other[2], other[1] - self[3], self[1] - other[3])

    def covers(self, other: "Box") -> bool:
        return self.union(other) == self

    def contains(self, points: ArrayLike) -> NDArray[np.bool_]:
        points = np.asarray(points)
        x, y = points[..., 0], points[..., 1]
        return (x >= self.left) & (x <= self.right) & (y >= self.bottom) & (y <= self.top)

    def columns(self, *weights: float, gap: float = 0.45) -> list["Box"]:
        """Split from left to right."""
        return [Box(a, self.bottom, b, self.top) for a, b in _split(self.left, self.width, weights, gap)]

    def rows(self, *weights: float, gap: float = 0.25) -> list["Box"]:
        """Split from top to bottom."""
        return [Box(self.left, -b, self.right, -a) for a, b in _split(-self.top, self.height, weights, gap)]


def _split(start: float, length: float, weights: tuple[float, ...], gap: float) -> list[Point]:
    unit = (length - gap * (len(weights) - 1)) / sum(weights)
    starts = [start + unit * sum(weights[:index]) + gap * index for index in range(len(weights))]
    return [(at, at + unit * weight) for at, weight in zip(starts, weights, strict=True)]


FRAME = Box.around((0, 0), 8 * 16 / 9, 8)
WHOLE = FRAME.grown(0.02)
"""What covers this leaves no soft edge in the frame."""
SAFE = FRAME.grown(-0.05 * FRAME.width, -0.05 * FRAME.height)
"""The frame less its margins."""
HEADER = SAFE._replace(bottom=SAFE.top - 0.56)
WIDEST_TITLE = 6.0
CAPTION_STRIP = SAFE._replace(top=SAFE.bottom + 0.86)
