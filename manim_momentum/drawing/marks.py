"""The marks that a frame is made of. They compare by value, so the canvas can tell what changed."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

import cairo

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.pen import Pen
from manim_momentum.drawing.stamps import stamp_discs, suit_stamps
from manim_momentum.words.theme import Color

Points = Sequence[Sequence[float]]
NOWHERE = Box(-99, -99, -99, -99)


class Mark(Protocol):
    """The base class of all that is painted in a frame."""

    def bounds(self) -> Box:
        """A box that holds everything that `paint` touches."""

    def paint(self, pen: Pen, opacity: float) -> None: ...


def _holding(lines: Iterable[Points], margin: float = 0.0) -> Box:
    """One plain loop takes half the time of `min` and `max`."""
    left = bottom = math.inf
    right = top = -math.inf
    for line in lines:
        for x, y in line:
            left, right = x if x < left else left, x if x > right else right
            bottom, top = y if y < bottom else bottom, y if y > top else top
    return Box(left - margin, bottom - margin, right + margin, top + margin) if left <= right else NOWHERE


@dataclass(slots=True)
class Stroke:
    """Lines through lists of points."""

    lines: Sequence[Points]
    color: Color
    width: float
    alpha: float = 1.0
    dash: tuple[float, ...] = ()
    fine: bool = False
    """For thin, smooth curves of many points, whose corners and ends need not be rounded."""

    def bounds(self) -> Box:
        return _holding(self.lines, self.width / 2)

    def paint(self, pen: Pen, opacity: float) -> None:
        pen.color(self.color, self.alpha * opacity)
        pen.context.set_line_width(self.width)
        pen.context.set_dash(self.dash)
        pen.context.set_line_cap(cairo.LINE_CAP_BUTT if self.fine else cairo.LINE_CAP_ROUND)
        pen.context.set_line_join(cairo.LINE_JOIN_BEVEL if self.fine else cairo.LINE_JOIN_ROUND)
        for line in self.lines:
            pen.trace(line)
        # On a fine line of two pixels' width, four samples a row look the same as fifteen, in half the time.
        is_quick = self.fine and self.width * pen.scale > 1.5
        pen.context.set_antialias(cairo.ANTIALIAS_FAST if is_quick else cairo.ANTIALIAS_DEFAULT)
        pen.context.stroke()
        pen.context.set_antialias(cairo.ANTIALIAS_DEFAULT)


@dataclass(slots=True)
class Fill:
    """A filled shape, given by its outlines. A ring inside another ring is a hole."""

    rings: Sequence[Points]
    color: Color
    alpha: float = 1.0

    def bounds(self) -> Box:
        return _holding(self.rings)

    def paint(self, pen: Pen, opacity: float) -> None:
        pen.color(self.color, self.alpha * opacity)
        for ring in self.rings:
            pen.trace(ring)
        pen.context.set_fill_rule(cairo.FILL_RULE_EVEN_ODD)
        pen.context.fill()
        pen.context.set_fill_rule(cairo.FILL_RULE_WINDING)


@dataclass(slots=True)
class Dots:
    """Filled circles of one size."""

    centers: Points
    radius: float
    color: Color
    alpha: float = 1.0

    def bounds(self) -> Box:
        return _holding([self.centers], self.radius)

    def paint(self, pen: Pen, opacity: float) -> None:
        pen.color(self.color, self.alpha * opacity)
        if suit_stamps(pen, len(self.centers), self.radius):
            stamp_discs(pen, self.centers, self.radius)
            return
        for x, y in self.centers:
            pen.context.arc(x, y, self.radius, 0, math.tau)
            pen.context.fill()


@dataclass(slots=True)
class Panel:
    """A filled rectangle with round corners."""

    box: Box
    color: Color
    alpha: float = 1.0
    radius: float = 0.1

    def bounds(self) -> Box:
        return self.box

    def paint(self, pen: Pen, opacity: float) -> None:
        pen.color(self.color, self.alpha * opacity)
        pen.trace_box(self.box, self.radius)
        pen.context.fill()


@dataclass(slots=True)
class Figure:
    """Marks that fade as one object. Text must keep clear of its `solid` part, which the layout check enforces."""

    marks: Sequence[Mark]
    alpha: float = 1.0
    solid: Box | None = None
    within: Points | None = None
    """A polygon outside which nothing shows."""
    reach: Box | None = None
    """A box that is known to hold the marks, which then need not be measured."""

    def bounds(self) -> Box:
        if self.reach:
            return self.reach
        boxes = [box for mark in self.marks if (box := mark.bounds()).left > NOWHERE.left]
        return _holding((box[:2], box[2:]) for box in boxes)

    def paint(self, pen: Pen, opacity: float) -> None:
        context, alpha = pen.context, self.alpha * opacity
        context.save()
        if alpha < 1:
            pen.clip_to(pen.pixels(self.bounds()))
            context.push_group()
        if self.within is not None:
            pen.trace(self.within)
            context.clip()
        for mark in self.marks:
            mark.paint(pen, 1.0)
        if alpha < 1:
            context.pop_group_to_source()
            context.paint_with_alpha(alpha)
        context.restore()
