"""Where a camera stands, and where it sees a point of the landscape."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from manim_momentum.drawing.box import FRAME, Point
from optim.objective import Array, Mask

LENS = 0.36
"""The usual perspective: the tangent of half the vertical field of view, for a level camera."""
NEAREST = 0.04
"""Nothing closer than this share of the way to the target is drawn."""


@dataclass(frozen=True)
class View:
    """Angles are in radians. At azimuth 0, x runs to the right and y away from the viewer.

    The perspective weakens as the camera rises, so that the view from straight above is a true map.
    """

    target: tuple[float, float, float]
    azimuth: float
    elevation: float
    scale: float
    """Frame units for each unit of the landscape, at the target."""
    center: Point
    """Where the target is in the frame."""
    lens: float = 0.0
    """0 is no perspective."""
    stretch: float = 1.0
    """How much a map is magnified from left to right."""
    bend: float = 1.0
    """All heights are multiplied by this."""

    @cached_property
    def axes(self) -> Array:
        """Rows: the camera's right, up and forward."""
        cos, sin = math.cos(self.azimuth), math.sin(self.azimuth)
        level, rise = math.cos(self.elevation), math.sin(self.elevation)
        return np.array([[cos, sin, 0], [-sin * rise, cos * rise, level], [-sin * level, cos * level, -rise]])

    @cached_property
    def _target(self) -> Array:
        return np.array(self.target)

    @cached_property
    def spread(self) -> float:
        """One over the distance along the ground from the eye to the target."""
        return self.lens * self.scale / FRAME.top

    @cached_property
    def closeness(self) -> float:
        """One over the distance from the eye to the target."""
        return self.spread * math.cos(self.elevation)

    def locate(self, points: Array) -> tuple[Array, Array, Array]:
        """Each point's place in the frame, the scale there, and how far beyond the target it lies."""
        if self.bend != 1:  # what lies under the lowest ground stays where it is
            points = points - np.maximum(points, 0) * (0, 0, 1 - self.bend)
        seen = (points - self._target) @ self.axes.T
        depths, places = seen[..., 2], np.empty((*seen.shape[:-1], 2))
        scales = self.scale / np.maximum(1 + self.closeness * depths, NEAREST)
        # One axis at a time, since NumPy is slow along rows of two.
        places[..., 0] = seen[..., 0] * scales * self.stretch + self.center[0]
        places[..., 1] = seen[..., 1] * scales + self.center[1]
        return places, scales, depths

    def project(self, points: Array) -> Array:
        return self.locate(points)[0]

    def around(self, point: Array) -> "View":
        """The view for a figure that stands at `point`, which keeps its shape on stretched or bent ground."""
        if self.stretch == self.bend == 1:
            return self
        east, north, up = self.target
        plain = replace(self, target=(east, north, up + (1 - self.bend) * point[2]), stretch=1.0, bend=1.0)
        x, y = (self.center + self.project(point) - plain.project(point)).tolist()
        return replace(plain, center=(x, y))

    def is_ahead(self, points: Array) -> Mask:
        return 1 + self.closeness * ((points - self._target) @ self.axes[2]) > NEAREST

    def toward_eye(self, point: Array) -> Array:
        direction = self.closeness * (self._target - point) - self.axes[2]
        return direction / math.hypot(*direction)

    def toward(self, other: "View", share: float) -> "View":
        """Part of the way to another view, turning the shorter way round."""
        if share <= 0 or share >= 1:
            return self if share <= 0 else other

        def mix(first: float, second: float) -> float:
            return first + (second - first) * share

        x, y, z = map(mix, self.target, other.target)
        left, up = map(mix, self.center, other.center)
        azimuth = self.azimuth + share * math.remainder(other.azimuth - self.azimuth, math.tau)
        # The distance changes evenly, so a subject that both views hold stays in the frame between them.
        scale = 1 / mix(1 / self.scale, 1 / other.scale)
        stretch = 1 / mix(1 / (self.scale * self.stretch), 1 / (other.scale * other.stretch)) / scale
        elevation, lens = mix(self.elevation, other.elevation), mix(self.lens, other.lens)
        return View(
            (x, y, z),
            azimuth,
            elevation,
            scale,
            (left, up),
            lens,
            1.0 if self.stretch == other.stretch == 1 else stretch,
        )
