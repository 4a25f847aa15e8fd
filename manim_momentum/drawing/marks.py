"""The marks that a frame is made of. They compare by value, so the canvas can tell what changed."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Protocol

import cairo

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.pen import Pen
from manim_momentum.drawing.stamps import stamp_discs, suit_stamps
from manim_momentum.words.theme import Color

Points = Sequence[Sequence[float]]
NOWHERE = Box(-99, -99, -99, -99)
_FAINT = 0.6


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
        # On a fine or faint line of two pixels' width, four samples a row look the same as fifteen, in half the time.
        is_quick = (self.fine or self.alpha <= _FAINT) and self.width * pen.scale > 1.5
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


_spare: deque[cairo.ImageSurface] = deque(maxlen=1)
"""The picture that was last released. A moving camera would otherwise leave gaps of a frame's size in memory."""


def _blank(width: int, height: int) -> cairo.ImageSurface:
    with suppress(IndexError):
        if (surface := _spare.pop()).get_width() == width and surface.get_height() == height:
            context = cairo.Context(surface)
            context.set_operator(cairo.OPERATOR_CLEAR)
            context.paint()
            return surface
    return cairo.ImageSurface(cairo.FORMAT_ARGB32, width, height)


@dataclass(eq=False)
class Baked:
    """Costly marks that may stay for many frames: made when first painted, painted once, and then copied."""

    make: Callable[[], Iterable[Mark]]
    box: Box
    radius: float | None = None
    """With a radius, the marks are cut to the box, with corners so rounded."""
    is_level: bool = False
    """Whether it is the same from left to right, as a sky is. Then only a strip of it is kept."""
    _pixels: tuple[object, cairo.ImageSurface] | None = field(default=None, repr=False)

    def bounds(self) -> Box:
        return self.box

    def _bake(self, pen: Pen) -> cairo.ImageSurface:
        left, top, right, bottom = pen.pixels(self.box)
        if self.is_level:
            left, right = (middle := (left + right) // 2), middle + max((right - left) // 8, 1)
        surface = _blank(right - left, bottom - top)
        own = Pen(surface, pen.theme, pen.scale, (pen.origin[0] - left, pen.origin[1] - top))
        for mark in self.make():
            mark.paint(own, 1.0)
        if self.radius is not None:
            own.context.set_operator(cairo.OPERATOR_DEST_IN)
            own.color("text", 1)
            own.trace_box(self.box, self.radius)
            own.context.fill()
        return surface

    def _paint_afresh(self, pen: Pen, opacity: float) -> None:
        pen.context.save()
        pen.trace_box(self.box, self.radius or 0)
        pen.context.clip()
        Figure(list(self.make())).paint(pen, opacity)
        pen.context.restore()

    def paint(self, pen: Pen, opacity: float) -> None:
        if pen.is_vector:
            self._paint_afresh(pen, opacity)
            return
        setting = pen.theme, pen.scale, pen.origin  # not the pen itself, which inside another Baked is new each time
        if self._pixels is None or self._pixels[0] != setting:
            self._pixels = setting, self._bake(pen)
        pen.context.save()
        pen.context.identity_matrix()
        left, top, right, bottom = pen.pixels(self.box)
        pen.context.set_source_surface(self._pixels[1], left, top)
        if self.is_level:
            pen.context.get_source().set_extend(cairo.EXTEND_REPEAT)
            pen.context.rectangle(left + 2, top, right - left - 4, bottom - top)  # without the margin of `pixels`
            pen.context.clip()
        pen.context.paint_with_alpha(opacity)
        pen.context.restore()

    def release(self) -> None:
        """Called when it leaves the picture, so that memory does not grow with the film."""
        if self._pixels:
            _spare.append(self._pixels[1])
        self._pixels = None
