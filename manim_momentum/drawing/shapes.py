"""Small compound marks."""

import math
from collections.abc import Sequence

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.marks import Dots, Figure, Fill, Mark, Stroke
from manim_momentum.words.theme import Color
from optim.objective import Array

XY = Sequence[float] | Array

HAIR, THIN, LINE, BOLD = 0.012, 0.02, 0.034, 0.055
"""Stroke widths."""
DASHED = (0.07, 0.09)
MARKER_RADIUS = 0.105

# Corners, turn and how far every second corner is pulled in. No corners is a circle.
_MARKERS = [(0, 0, 1), (4, 45, 1), (4, 0, 1), (3, 90, 1), (10, 90, 0.5), (3, 270, 1), (5, 90, 1), (8, 45, 0.45)]


def line(start: XY, end: XY, color: Color, width: float = THIN, alpha: float = 1.0) -> Stroke:
    """A straight line between two points."""
    return Stroke([[tuple(start), tuple(end)]], color, width, alpha)


def dashed(start: XY, end: XY, color: Color, alpha: float = 1.0) -> Stroke:
    """A dashed line between two points."""
    return Stroke([[tuple(start), tuple(end)]], color, THIN, alpha, DASHED)


def arrow(tail: XY, tip: XY, color: Color, width: float = BOLD, alpha: float = 1.0) -> Mark:
    """An arrow that ends exactly at `tip`. The head shrinks on a short arrow, and one of no length is not drawn."""
    (x0, y0), (x1, y1) = tail, tip
    length = math.hypot(x1 - x0, y1 - y0)
    if length < 0.004:
        return Fill([], color)
    ux, uy = (x1 - x0) / length, (y1 - y0) / length
    head = min(0.06 + 2.8 * width, 0.7 * length)
    barb = 0.42 * head
    side = [(0, min(width / 2, barb)), (length - 0.82 * head, min(width / 2, barb)), (length - head, barb)]
    outline = [*side, (length, 0), *((along, -out) for along, out in reversed(side))]
    return Fill([[(x0 + ux * along - uy * out, y0 + uy * along + ux * out) for along, out in outline]], color, alpha)


def glyph(center: Sequence[float], shape: int, radius: float, color: Color, alpha: float = 1.0) -> Mark:
    """One of the shapes that tell runs apart without colour."""
    x, y = center
    corners, turn, pull = _MARKERS[shape % len(_MARKERS)]
    if not corners:
        return Dots([(x, y)], radius, color, alpha)
    reach = radius * (1.4 if corners == 3 or pull < 1 else 1.25)
    spokes = [(math.radians(turn) + math.tau * k / corners, reach * (pull if k % 2 else 1)) for k in range(corners)]
    return Fill([[(x + far * math.cos(angle), y + far * math.sin(angle)) for angle, far in spokes]], color, alpha)


def marker(center: Sequence[float], shape: int, color: Color, radius: float = MARKER_RADIUS) -> Figure:
    """A small shape that shows where a run is now."""
    x, y = center
    marks = [
        Dots([(x, y)], 1.9 * radius, color, 0.22),
        glyph(center, shape, radius, "#FFFFFF"),
        glyph(center, shape, radius - 0.022, color),
    ]
    return Figure(marks, solid=Box.around((x, y), 2 * radius, 2 * radius))


def exit_mark(center: Sequence[float], heading: Sequence[float], color: Color) -> Figure:
    """Two chevrons where a run left the window, pointing the way it went."""
    (x, y), (ux, uy) = center, heading
    chevrons = [
        [(x - ux * (back + depth) - uy * side, y - uy * (back + depth) + ux * side) for depth, side in _CHEVRON]
        for back in (0.03, 0.17)
    ]
    marks = [Stroke(chevrons, "background", 0.11), Stroke(chevrons, color, 0.05)]
    return Figure(marks, solid=Box.around((x - 0.14 * ux, y - 0.14 * uy), 0.22, 0.22))


_CHEVRON = [(0.11, -0.12), (0, 0), (0.11, 0.12)]


def cross(center: Sequence[float], color: Color = "text", arm: float = 0.09) -> Stroke:
    """A small cross, such as marks a minimum on a map."""
    x, y = center
    return Stroke([[(x - arm, y), (x + arm, y)], [(x, y - arm), (x, y + arm)]], color, 0.026)
