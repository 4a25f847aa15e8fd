"""A shaded ball with a pattern that shows it rolling."""

import math
from dataclasses import dataclass

import cairo
import numpy as np

from manim_momentum.drawing.box import Box, Point
from manim_momentum.drawing.figures.solids import DARK, cap, turned
from manim_momentum.drawing.marks import Dots, Figure, Fill, Mark, Points
from manim_momentum.drawing.pen import Pen
from manim_momentum.words.theme import Color
from optim.objective import Array

_SPOTS = turned(np.vstack([np.eye(3), -np.eye(3)]), np.array([0.6, 0.8, 0]), 0.75)


@dataclass(slots=True)
class _Light:
    """The shine and the shade of a sphere that is lit from the upper left."""

    center: Point
    radius: float

    def bounds(self) -> Box:
        return Box.around(self.center, 2 * self.radius, 2 * self.radius)

    def paint(self, pen: Pen, opacity: float) -> None:
        (x, y), radius = self.center, self.radius
        light = cairo.RadialGradient(
            x - 0.35 * radius, y + 0.4 * radius, 0, x - 0.1 * radius, y + 0.1 * radius, 1.15 * radius
        )
        for at, color, alpha in [(0, "#FFFFFF", 0.75), (0.3, "#FFFFFF", 0.1), (0.55, DARK, 0), (1, DARK, 0.55)]:
            light.add_color_stop_rgba(at, *pen.channels(color), alpha * opacity)
        pen.context.set_source(light)
        pen.context.arc(x, y, radius, 0, math.tau)
        pen.context.fill()


def ball(center: Point, radius: float, color: Color, spin: Array, within: Points | None = None) -> Figure:
    """The rows of `spin` are the ball's own axes, each as (right, up, toward the viewer)."""
    spots = [cap(axis, 0.36, center, radius) for axis in (_SPOTS @ spin).tolist()]
    marks: list[Mark] = [Dots([center], 1.03 * radius + 0.008, DARK, 0.85), Dots([center], radius, color)]
    marks += [Fill(spots, "#FFFFFF", 0.8), _Light(center, radius)]
    return Figure(marks, solid=Box.around(center, 1.7 * radius, 1.7 * radius), within=within)


def rolled_right(distance: float, radius: float) -> Array:
    """The spin of a ball that is seen from the side."""
    return turned(np.eye(3), np.array([0, 0, 1.0]), -distance / radius)


def rolled_to(place: Array, radius: float, camera: Array) -> Array:
    """The spin of a ball that has rolled over the ground to `place`. `camera` has a view's axes."""
    east, north = np.eye(3)[:2]
    return turned(turned(np.eye(3), north, place[0] / radius), east, -place[1] / radius) @ camera.T * (1, 1, -1)
