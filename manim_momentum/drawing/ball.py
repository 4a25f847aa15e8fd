"""A shaded ball with a pattern that shows it rolling."""

import math
from dataclasses import dataclass

import cairo

from manim_momentum.drawing.box import Box, Point
from manim_momentum.drawing.marks import Dots, Figure, Fill, Mark, Points
from manim_momentum.drawing.pen import Pen
from manim_momentum.words.theme import Color

_SPOTS = 3


@dataclass(slots=True)
class Sphere:
    """A disc lit from the upper left."""

    center: Point
    radius: float
    color: Color

    def bounds(self) -> Box:
        return Box.around(self.center, 2 * self.radius, 2 * self.radius)

    def paint(self, pen: Pen, opacity: float) -> None:
        (x, y), radius = self.center, self.radius
        light = cairo.RadialGradient(
            x - 0.35 * radius, y + 0.4 * radius, 0, x - 0.1 * radius, y + 0.1 * radius, 1.15 * radius
        )
        for at, toward, share in [
            (0, "#FFFFFF", 0.8),
            (0.3, "#FFFFFF", 0.15),
            (0.6, "#000000", 0),
            (1, "#000000", 0.5),
        ]:
            light.add_color_stop_rgba(at, *pen.channels(pen.theme.mix(self.color, toward, share)), opacity)
        pen.context.set_source(light)
        pen.context.arc(x, y, radius, 0, math.tau)
        pen.context.fill()


def ball(center: Point, radius: float, color: Color, rolled: float, within: Points | None = None) -> Figure:
    """`rolled` is how far it has travelled to the right."""
    x, y = center
    turns = [-rolled / radius + math.tau * spot / _SPOTS for spot in range(_SPOTS)]
    spots = [(x + 0.58 * radius * math.cos(turn), y + 0.58 * radius * math.sin(turn)) for turn in turns]
    marks: list[Mark] = [Dots([center], radius + 0.018, "background", 0.7), Sphere(center, radius, color)]
    marks.append(Dots(spots, 0.15 * radius, "#000000", 0.3))
    return Figure(marks, solid=Box.around(center, 1.7 * radius, 1.7 * radius), within=within)


def shadow(contact: Point, radius: float, squash: float) -> Mark:
    x, y = contact
    turns = [math.tau * corner / 20 for corner in range(20)]
    return Fill(
        [[(x + radius * (0.25 + 1.05 * math.cos(t)), y + radius * squash * math.sin(t)) for t in turns]],
        "#000000",
        0.28,
    )
