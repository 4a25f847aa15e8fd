"""Rounded solids in a cartoon's style, their shadows, and patches on a sphere."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import cairo
import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.pen import Pen
from manim_momentum.drawing.polyline import Polyline
from manim_momentum.drawing.washes import Oval
from manim_momentum.words.theme import Color
from optim.objective import Array

Chain = Sequence[Sequence[float]]
"""Circles as (x, y, radius). The shape is all that a circle sweeps on its way from each to the next."""
DARK = "#0B1020"
_LIGHT = (-0.62, 0.78)
_SOFT_EDGE = cairo.ANTIALIAS_FAST
"""Between two shades of one colour, fewer samples look the same and take half the time."""


_Link = tuple[Sequence[float], Sequence[float], float, float]
"""Two circles, and the angles at which their common tangents touch both."""


def _links(chains: Sequence[Chain]) -> list[_Link]:
    links = []
    for chain in chains:
        for first, second in pairwise(chain if len(chain) > 1 else [*chain, *chain]):
            (x0, y0, r0), (x1, y1, r1) = first, second
            length, heading = math.hypot(x1 - x0, y1 - y0), math.atan2(y1 - y0, x1 - x0)
            half = math.acos(min(max((r0 - r1) / (length + 1e-12), -1), 1))
            links.append((first, second, heading + half, heading - half))
    return links


def _trace(context: "cairo.Context[cairo.ImageSurface]", links: list[_Link], grown: float = 0.0) -> None:
    for (x0, y0, r0), (x1, y1, r1), left, right in links:
        context.new_sub_path()
        context.arc(x0, y0, max(r0 + grown, 0), left, right + math.tau)
        context.arc(x1, y1, max(r1 + grown, 0), right, left)


def _holding(chains: Sequence[Chain]) -> Box:
    left, bottom, right, top = zip(
        *[(x - r, y - r, x + r, y + r) for chain in chains for x, y, r in chain], strict=True
    )
    return Box(min(left), min(bottom), max(right), max(top))


@dataclass(slots=True)
class Solid:
    """One piece with one outline, lit from the upper left."""

    chains: Sequence[Chain]
    color: Color
    edge: float
    """The outline's width."""

    def bounds(self) -> Box:
        return _holding(self.chains).grown(self.edge)

    def paint(self, pen: Pen, opacity: float) -> None:
        context, links, inset = pen.context, _links(self.chains), 0.2 * self.chains[0][0][2]
        red, green, blue = pen.theme[self.color]
        outline, shaded = pen.theme.mix(self.color, DARK, 0.85), (0.84 * red, 0.75 * green, 0.8 * blue)
        for grown, color in ((self.edge, outline), (0.0, shaded)):
            pen.color(color, opacity)
            _trace(context, links, grown)
            context.fill()
        context.save()
        context.set_antialias(_SOFT_EDGE)
        context.translate(_LIGHT[0] * inset, _LIGHT[1] * inset)
        pen.color(self.color, opacity)
        _trace(context, links, -inset)
        context.fill()
        context.restore()


@dataclass(slots=True)
class Shadow:
    """Chains in a plane, filled as one shape, so that where they overlap is no darker."""

    chains: Sequence[Chain]
    plane: Oval
    alpha: float

    def bounds(self) -> Box:
        box, matrix = _holding(self.chains), cairo.Matrix(*self.plane)
        return Box.holding([matrix.transform_point(*corner) for corner in box.ring])

    def paint(self, pen: Pen, opacity: float) -> None:
        xx, yx, xy, yy, _, _ = self.plane
        if abs(xx * yy - xy * yx) > 1e-6:
            pen.context.save()
            pen.context.transform(cairo.Matrix(*self.plane))
            _trace(pen.context, _links(self.chains))
            pen.context.set_antialias(_SOFT_EDGE)
            pen.color(DARK, self.alpha * opacity)
            pen.context.fill()
            pen.context.restore()


_ARC = np.linspace(0, 1, 15).tolist()


def cap(axis: Sequence[float], angle: float, center: Sequence[float], size: float) -> Polyline:
    """What shows of the part of a sphere within `angle` of `axis`, which is (right, up, toward the viewer).

    The sphere's radius is `size`. For so few points, plain numbers are quicker than arrays.
    """
    right, up, facing = axis
    aside, height, radius = max(math.hypot(right, up), 1e-9), math.cos(angle), math.sin(angle)
    hidden_below = -height * facing / (radius * aside)
    if hidden_below >= 1:
        return []
    first = math.asin(max(hidden_below, -1))
    sweep, middle, depth = math.pi - 2 * first, height * aside, radius * facing
    points = [(radius * math.cos(turn := first + sweep * at), middle - depth * math.sin(turn)) for at in _ARC]
    if hidden_below > -1:  # the rest of the way round is the sphere's own edge
        reach = math.atan2(*points[0])
        points += [(math.sin(turn := reach * (2 * at - 1)), math.cos(turn)) for at in _ARC]
    (x, y), (sin, cos) = center, (size * right / aside, size * up / aside) if aside > 1e-9 else (0, size)
    return [[x + cos * across + sin * along, y + cos * along - sin * across] for across, along in points]


def normalized(vector: Array) -> Array:
    return vector / max(math.hypot(*vector.tolist()), 1e-12)


def cross(first: Array, second: Array) -> Array:
    """NumPy's own is ten times slower on single vectors."""
    (a, b, c), (x, y, z) = first.tolist(), second.tolist()
    return np.array([b * z - c * y, c * x - a * z, a * y - b * x])


def turned(vectors: Array, axis: Array, angle: float) -> Array:
    """About a unit axis, by Rodrigues' formula."""
    x, y, z = axis.tolist()
    skew = np.array([[0, z, -y], [-z, 0, x], [y, -x, 0]])
    return vectors @ (np.eye(3) + math.sin(angle) * skew + (1 - math.cos(angle)) * skew @ skew)
