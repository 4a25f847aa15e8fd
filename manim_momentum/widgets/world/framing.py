"""Finding the view that holds some points in a part of the frame."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.figures.solids import normalized
from manim_momentum.drawing.landscape import Landscape
from manim_momentum.drawing.view import View
from manim_momentum.widgets.dial import phase
from optim.objective import Array

CLEARANCE = 0.05
"""The eye stays this far above the ground, unless it is so near its subject that it would then look down on it."""
SMALLEST_FIGURE = 1.2
_UP = np.array([0.0, 0.0, 1.0])
_ALONG_THE_WAY = np.linspace(0.04, 1, 24)[:, None, None]


def fitted(
    points: Array, azimuth: float, elevation: float, room: Box, lens: float, closest: float, stretch: float
) -> View:
    """`closest` is the largest scale allowed."""
    return _fitted(points.astype(float).tobytes(), azimuth, elevation, room, lens, closest, stretch)


@lru_cache(maxsize=1024)  # each playing of a film asks for the same views
def _fitted(
    packed: bytes, azimuth: float, elevation: float, room: Box, lens: float, closest: float, stretch: float
) -> View:
    points = np.frombuffer(packed).reshape(-1, 3)
    target = (points.min(axis=0) + points.max(axis=0)) / 2
    view = View(tuple(target), azimuth, elevation, 0.2, room.center, lens, stretch)
    for _ in range(14):  # the perspective depends on the scale, so each try only comes closer
        seen = Box.holding(view.project(points))
        growth = min(room.width / max(seen.width, 1e-9), room.height / max(seen.height, 1e-9))
        target = target + 0.8 * np.subtract(seen.center, room.center) / (stretch, 1) / view.scale @ view.axes[:2]
        view = replace(view, target=tuple(target.tolist()), scale=min(view.scale * growth**0.7, closest))
    return view


def overhead(view: View) -> float:
    return phase(view.elevation, 0.6, math.pi / 2)


def leaning(view: View, up: Array) -> Array:
    """From above, a figure that stood upright would be only a helmet, so it leans back from the camera."""
    return normalized(up + 2.2 * overhead(view) * view.axes[1])


def enlargement(view: View, rider_size: float) -> float:
    """Figures are drawn larger than life from far away, and on a map never so large as to hide the paths."""
    height = rider_size * view.scale
    shown = (height**4 + SMALLEST_FIGURE**4) ** 0.25
    return float(shown + (min(shown, 1.55) - shown) * overhead(view)) / height


def as_drawn(landscape: Landscape, view: View, points: Array, rider_size: float) -> Array:
    """About where points come in the frame, if those that are off the ground belong to figures."""
    heights = (points[:, 2] - landscape.level_under(points)).clip(0, 1.1 * rider_size)[:, None]
    growth = enlargement(view, rider_size)
    places = view.project(points + heights * (growth * leaning(view, _UP) - _UP))
    wider = 0.3 * max(growth - 1, 0) * view.scale * heights * (1, 0)
    return np.vstack([places - wider, places + wider])


def hidden_share(landscape: Landscape, view: View, points: Array) -> float:
    """How many of the points the ground hides."""
    points = np.maximum(points, landscape.under(points))
    toward = view.closeness * (view.target - points) - view.axes[2]
    lengths = np.linalg.norm(toward, axis=-1, keepdims=True)
    reach = np.minimum(lengths / max(view.closeness, 1e-9), 2 + landscape.aspect)
    way = points + _ALONG_THE_WAY**2 * reach * toward / lengths
    is_low = landscape.holds(way) & (way[..., 2] < landscape.tall)  # most of the way is above all ground
    low, whose = way[is_low], is_low.nonzero()[1]
    hidden = whose[landscape.level_under(low) > low[:, 2] + 0.004].tolist() if len(low) else []
    return len(set(hidden)) / len(points)


def eye_of(view: View) -> Array:
    return view.target - view.axes[2] / max(view.closeness, 1e-9)


def lift_needed(landscape: Landscape, view: View) -> float:
    """By how many radians the camera must rise to see the lower part of its picture over whatever is in the way."""
    low = landscape.under(view.target - 1.2 / view.scale * view.axes[1] * (1, 1, 0))[None]
    for lift in np.radians(np.arange(0, 60, 2)):
        if not hidden_share(landscape, replace(view, elevation=min(view.elevation + lift, math.pi / 2)), low):
            break
    return float(lift)


def above_ground(landscape: Landscape, view: View) -> View:
    """The same view, raised just enough for the eye to clear the ground."""

    def depth_in_ground(tried: View) -> float:
        if tried.closeness < 1e-6:
            return -1.0
        eye = eye_of(tried)
        nearest = eye.clip((-landscape.aspect, -1, -np.inf), (landscape.aspect, 1, np.inf))
        # Beyond the rim the limit falls away gradually, so that a passing camera is not jolted.
        clearance = CLEARANCE * min(1, 2 / tried.closeness)
        return float(landscape.level_under(nearest) + clearance - 2 * math.dist(eye, nearest) - eye[2])

    if depth_in_ground(view) <= 0:
        return view
    low, high = view.elevation, math.pi / 2
    for _ in range(16):
        middle = (low + high) / 2
        low, high = (middle, high) if depth_in_ground(replace(view, elevation=middle)) > 0 else (low, middle)
    return replace(view, elevation=high)
