"""Marks with soft edges: the sky, the shade behind captions, glows, and the dark around a pool of light."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cairo
import numpy as np

from manim_momentum.drawing.baked import Baked
from manim_momentum.drawing.box import FRAME, WHOLE, Box
from manim_momentum.drawing.marks import Dots, Mark, Panel
from manim_momentum.drawing.pen import Pen
from manim_momentum.drawing.view import View
from manim_momentum.words.theme import Color

Oval = tuple[float, float, float, float, float, float]
"""The matrix that takes the unit circle to an ellipse, in Cairo's order."""
_STARS = np.random.default_rng(1).random((3, 260, 2))
_SOFT = [(step / 8, (1 + math.cos(math.pi * step / 8)) / 2) for step in range(9)]


@dataclass(slots=True)
class Wash:
    """A box whose colour changes smoothly from its bottom to its top."""

    box: Box
    stops: Sequence[tuple[float, Color, float]]
    """How far up, the colour there, and its alpha."""

    def bounds(self) -> Box:
        return self.box

    def paint(self, pen: Pen, opacity: float) -> None:
        wash = cairo.LinearGradient(0, self.box.bottom, 0, self.box.top)
        for share, color, alpha in self.stops:
            wash.add_color_stop_rgba(share, *pen.channels(color), alpha * opacity)
        pen.context.set_source(wash)
        pen.trace_box(self.box)
        pen.context.fill()


def sky(view: View, dusk: float) -> Iterator[Mark]:
    """The stars pass as the camera turns, which is what makes the gap between two walls read as sky."""
    shades = Wash(WHOLE, [(0.1, "background", 1), (0.62, "horizon", 1), (1, "sky", 1)])
    yield Baked(lambda: [shades, Panel(WHOLE, "background", dusk, 0)], WHOLE, is_level=True)
    turned = (_STARS[..., 0] * math.tau + view.azimuth) % math.tau - math.pi
    places = np.stack([9 * turned, 11 * _STARS[..., 1] - 5 * view.elevation + 2], axis=-1)
    for rank, some in enumerate(places):
        yield Dots(some[FRAME.contains(some)].tolist(), 0.011 + 0.005 * rank, "star", (0.4 + 0.2 * rank) * (1 - dusk))


def fading(box: Box, color: Color, alpha: float, solid: float) -> Wash:
    """Even up to the share `solid` of the box's height, and gone at its top."""
    return Wash(box, [(solid + (1 - solid) * share, color, alpha * left) for share, left in _SOFT])


@dataclass(slots=True)
class Glow:
    """A light that is strongest in the middle of an ellipse.

    An `outward` glow is clear there, and covers all that lies outside.
    """

    oval: Oval
    color: Color
    alpha: float
    core: float = 0.0
    """The share of the radius within which nothing changes."""
    outward: bool = False

    def bounds(self) -> Box:
        xx, yx, xy, yy, x, y = self.oval
        return FRAME if self.outward else Box.around((x, y), 2 * math.hypot(xx, xy), 2 * math.hypot(yx, yy))

    def paint(self, pen: Pen, opacity: float) -> None:
        context, (xx, yx, xy, yy, _, _), alpha = pen.context, self.oval, self.alpha * opacity
        if abs(xx * yy - xy * yx) < 1e-6:
            return
        glow = cairo.RadialGradient(0, 0, self.core, 0, 0, 1)
        for share, left in _SOFT:
            glow.add_color_stop_rgba(share, *pen.channels(self.color), alpha * (1 - left if self.outward else left))
        context.save()
        context.set_antialias(cairo.ANTIALIAS_NONE)
        if self.outward:
            pen.trace_box(FRAME.grown(0.1))
        context.transform(cairo.Matrix(*self.oval))
        if self.outward and not pen.is_vector:  # quicker than a gradient, but a viewer would show the seam
            context.new_sub_path()
            context.arc(0, 0, 1, 0, math.tau)
            context.set_fill_rule(cairo.FILL_RULE_EVEN_ODD)
            pen.color(self.color, alpha)
            context.fill()
        context.set_source(glow)
        if not context.has_current_point():
            context.arc(0, 0, 1, 0, math.tau)
        context.fill()
        context.restore()
