"""Marks whose pixels are kept from one frame to the next."""

from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field

import cairo

from manim_momentum.drawing.box import WHOLE, Box
from manim_momentum.drawing.marks import Figure, Mark
from manim_momentum.drawing.pen import Pen, Rect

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

    def _area(self, pen: Pen) -> Rect:
        return pen.pixels(self.box)

    def _bake(self, pen: Pen) -> cairo.ImageSurface:
        left, top, right, bottom = self._area(pen)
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
        left, top, right, bottom = self._area(pen)
        pen.context.set_source_surface(self._pixels[1], left, top)
        if self.is_level:
            pen.context.get_source().set_extend(cairo.EXTEND_REPEAT)
            left, right = (round(pen.origin[0] + pen.scale * x) for x in self.box[::2])  # with no margin
            pen.context.rectangle(left, top, right - left, bottom - top)
            pen.context.clip()
        pen.context.paint_with_alpha(opacity)
        pen.context.restore()

    def release(self) -> None:
        """Called when it leaves the picture, so that memory does not grow with the film."""
        if self._pixels:
            _spare.append(self._pixels[1])
        self._pixels = None


class Scenery(Baked):
    """What a camera sees. A moving camera needs each only once, so at first it is painted in place."""

    _is_new = True

    def _suits(self, pen: Pen) -> bool:
        """Whether it can be painted in place."""
        return not pen.is_vector

    def paint(self, pen: Pen, opacity: float) -> None:
        is_new, self._is_new = self._is_new, False
        if is_new and opacity == 1 and self._suits(pen):
            for mark in self.make():
                mark.paint(pen, 1.0)
        else:
            super().paint(pen, opacity)


class Backdrop(Scenery):
    """Scenery that hides all behind it."""

    def __init__(self, make: Callable[[], Iterable[Mark]]) -> None:
        super().__init__(make, WHOLE)

    def fills(self, pen: Pen) -> bool:
        """A picture of another shape than the frame's has bars beside it."""
        if pen.is_vector:
            return False
        (_, _, width, height), (x, y) = pen.surface, pen.origin
        return WHOLE.covers(Box(*(edge / pen.scale for edge in (-x, y - height, width - x, y))))

    _suits = fills

    def _area(self, pen: Pen) -> Rect:
        """On a surface just like the pen's, the kept pixels are the very ones that were painted in place."""
        return pen.surface if self.fills(pen) else super()._area(pen)
