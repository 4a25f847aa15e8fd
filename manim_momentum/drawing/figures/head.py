"""The skater's head: helmet, hair and a face that shows how the run is going."""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from manim_momentum.drawing.figures.poses import Pose
from manim_momentum.drawing.figures.solids import DARK, Solid, cap
from manim_momentum.drawing.marks import Fill, Mark, Stroke
from manim_momentum.drawing.polyline import split
from manim_momentum.words.theme import Color
from optim.objective import Array

_ACROSS = np.linspace(-1, 1, 7)
_HAIR, _MOUTH = "#4A2C20", "#5B1F2A"


def head(
    center: Sequence[float], radius: float, face: Array, pose: Pose, color: Color, tint: Callable[[Color], Color]
) -> Iterator[Mark]:
    """The rows of `face` are its side, its front and its top, each as (right, up, toward the viewer)."""
    edge = 0.075 * radius

    def on_head(sideways: Array | float, upward: Array | float) -> Array:
        """By longitude and latitude, from the middle of the face."""
        level = np.cos(upward)
        return np.array([np.sin(sideways) * level, np.cos(sideways) * level, np.sin(upward)]).T @ face

    def patch(sideways: float, upward: float, angle: float, size: float = 1.0) -> list[list[float]]:
        return (center + size * radius * cap(on_head(sideways, upward).tolist(), angle)).tolist()

    def line(sideways: Array, upward: Array, size: float = 1.0) -> list[list[list[float]]]:
        points = on_head(sideways, upward)
        return split(center + size * radius * points[:, :2], points[:, 2] > 0.05)

    yield Solid([[(*center, radius)]], tint("skin"), edge)
    yield Fill([patch(math.pi, 0.62, 1.42)], tint(_HAIR))
    for side in (-1, 1):
        yield Fill([patch(0.66 * side, -0.36, 0.15)], tint("#E8857A"), 0.45)
        if pose.squint > 0.55:
            yield Stroke(line(0.36 * side + 0.15 * _ACROSS, -0.02 - 0.1 * _ACROSS**2), DARK, 1.1 * edge)
        else:
            yield Fill([patch(0.36 * side, -0.06, 0.2)], tint("#FFFFFF"))
            yield Fill([patch(0.35 * side + 0.05 * pose.gaze * face[0, 0], -0.07 - 0.1 * pose.nod, 0.125)], DARK)
        brow = 0.235 + 0.03 * pose.worry - 0.065 * pose.worry * side * _ACROSS - 0.025 * _ACROSS**2
        yield Stroke(line(0.37 * side + 0.15 * _ACROSS, brow), tint(_HAIR), edge)
    lip = -0.47 + 0.1 * pose.smile * (_ACROSS**2 - 0.5)
    wide = (0.22 + 0.09 * max(pose.smile, 0)) * _ACROSS
    mouth = line(np.append(wide, wide[::-1]), np.append(lip, lip - 0.27 * pose.gape * np.sqrt(1 - _ACROSS**2)))
    yield Fill(mouth, tint(_MOUTH))
    yield Stroke(mouth, tint(_MOUTH), edge)
    helmet = patch(math.pi, 1.2, 1.5, 1.11)
    yield Stroke([helmet + helmet[:1]], DARK, 1.7 * edge, 0.85)
    yield Fill([helmet], tint(color))
    shine = np.array([-0.5, 0.72, 0.48])
    if shine @ on_head(math.pi, 1.2) > 0.3:
        yield Fill([(center + 1.05 * radius * cap(shine.tolist(), 0.2)).tolist()], tint("#FFFFFF"), 0.3)
    yield Stroke(line(np.zeros(13), np.linspace(0.56, 3.0, 13), 1.08), tint("#FFFFFF"), 0.2 * radius, 0.85)
