"""The skater's head: helmet, hair and a face that shows how the run is going."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, starmap
from operator import mul

import numpy as np

from manim_momentum.drawing.figures.poses import Pose
from manim_momentum.drawing.figures.solids import DARK, Solid, cap
from manim_momentum.drawing.marks import Fill, Mark, Points, Stroke
from manim_momentum.drawing.polyline import Polyline
from manim_momentum.words.theme import Color

HELMET_WIDTH = 2.4
"""With its outline, in radii of the head."""
_ACROSS = np.linspace(-1, 1, 7).tolist()
_STRIPE = [(0.0, upward) for upward in np.linspace(0.56, 3.0, 13).tolist()]
_SHINE = -0.5, 0.72, 0.48
_HAIR, _MOUTH = "#4A2C20", "#5B1F2A"


def head(
    center: Sequence[float], radius: float, face: Points, pose: Pose, color: Color, tint: Callable[[Color], Color]
) -> Iterator[Mark]:
    """The rows of `face` are its side, its front and its top, each as (right, up, toward the viewer)."""
    edge, (x, y) = 0.075 * radius, center
    (side_x, side_y, side_z), (front_x, front_y, front_z), (top_x, top_y, top_z) = face

    def on_head(sideways: float, upward: float) -> tuple[float, float, float]:
        """By longitude and latitude, from the middle of the face."""
        level, top = math.cos(upward), math.sin(upward)
        side, front = math.sin(sideways) * level, math.cos(sideways) * level
        return (
            side * side_x + front * front_x + top * top_x,
            side * side_y + front * front_y + top * top_y,
            side * side_z + front * front_z + top * top_z,
        )

    def patch(sideways: float, upward: float, angle: float, size: float = 1.0) -> Polyline:
        return cap(on_head(sideways, upward), angle, center, size * radius)

    def line(places: Iterable[tuple[float, float]], size: float = 1.0) -> list[Polyline]:
        stretches, reach = groupby(starmap(on_head, places), key=lambda point: point[2] > 0.05), size * radius
        seen = ([[x + reach * right, y + reach * up] for right, up, _ in part] for shows, part in stretches if shows)
        return [points for points in seen if len(points) > 1]

    yield Solid([[(*center, radius)]], tint("skin"), edge)
    yield Fill([patch(math.pi, 0.62, 1.42)], tint(_HAIR))
    for side in (-1, 1):
        yield Fill([patch(0.66 * side, -0.36, 0.15)], tint("#E8857A"), 0.45)
        if pose.squint > 0.55:
            yield Stroke(line((0.36 * side + 0.15 * at, -0.02 - 0.1 * at**2) for at in _ACROSS), DARK, 1.1 * edge)
        else:
            yield Fill([patch(0.36 * side, -0.06, 0.2)], tint("#FFFFFF"))
            yield Fill([patch(0.35 * side + 0.05 * pose.gaze * side_x, -0.07 - 0.1 * pose.nod, 0.125)], DARK)
        height, slant = 0.235 + 0.03 * pose.worry, 0.065 * pose.worry * side
        brow = line((0.37 * side + 0.15 * at, height - slant * at - 0.025 * at**2) for at in _ACROSS)
        yield Stroke(brow, tint(_HAIR), edge)
    wide = 0.22 + 0.09 * max(pose.smile, 0)
    lips = [(at, 0.0) for at in _ACROSS] + [(-at, 0.27 * pose.gape * math.sqrt(1 - at**2)) for at in _ACROSS]
    mouth = line((wide * at, -0.47 + 0.1 * pose.smile * (at**2 - 0.5) - drop) for at, drop in lips)
    yield Fill(mouth, tint(_MOUTH))
    yield Stroke(mouth, tint(_MOUTH), edge)
    helmet = patch(math.pi, 1.2, 1.5, 1.11)
    yield Stroke([helmet + helmet[:1]], DARK, 1.7 * edge, 0.85)
    yield Fill([helmet], tint(color))
    if sum(map(mul, _SHINE, on_head(math.pi, 1.2))) > 0.3:
        yield Fill([cap(_SHINE, 0.2, center, 1.05 * radius)], tint("#FFFFFF"), 0.3)
    yield Stroke(line(_STRIPE, 1.08), tint("#FFFFFF"), 0.2 * radius, 0.85)
