"""A Cairo context that speaks in frame units and theme colours."""

import math
from collections import deque
from collections.abc import Mapping, Sequence
from itertools import starmap

import cairo

from manim_momentum.drawing.box import Box, Point
from manim_momentum.drawing.outlines import POINTS_PER_EM
from manim_momentum.drawing.typeset import Typeset
from manim_momentum.words.theme import Color, Theme

Rect = tuple[int, int, int, int]
"""Left, top, right and bottom in pixels."""
Ink = tuple[Color, float]
"""With its alpha."""


class Pen:
    """Pixels are R, G, B, A in memory, as Manim's camera has them, so red and blue are swapped for Cairo."""

    is_vector = False
    """Then there are no pixels to keep or to save time on."""

    def __init__(
        self,
        target: "cairo.ImageSurface | cairo.Context[cairo.ImageSurface]",
        theme: Theme,
        scale: float,
        origin: tuple[float, float],
    ) -> None:
        self.theme, self.scale, self.origin = theme, scale, origin
        self.context = target if isinstance(target, cairo.Context) else cairo.Context(target)
        self.context.set_matrix(cairo.Matrix(scale, 0, 0, -scale, *origin))

    @property
    def surface(self) -> Rect:
        """All the pixels that there are to paint."""
        target = self.context.get_target()
        return 0, 0, target.get_width(), target.get_height()

    def channels(self, color: Color) -> tuple[float, float, float]:
        return self.theme[color][::-1]

    def color(self, color: Color, alpha: float) -> None:
        self.context.set_source_rgba(*self.channels(color), alpha)

    def trace(self, points: Sequence[Sequence[float]]) -> None:
        self.context.new_sub_path()
        deque(starmap(self.context.line_to, points), maxlen=0)  # loops in C

    def trace_box(self, box: Box, radius: float = 0.0) -> None:
        inner = box.grown(-min(radius, box.width / 2, box.height / 2))
        self.context.new_sub_path()
        for quarter, corner in enumerate([(1, 1), (0, 1), (0, 0), (1, 0)]):
            self.context.arc(
                *inner.at(*corner), box.top - inner.top, quarter * math.pi / 2, (quarter + 1) * math.pi / 2
            )
        self.context.close_path()

    def clip_to(self, rect: Rect) -> None:
        (left, top, right, bottom), matrix = rect, self.context.get_matrix()
        self.context.identity_matrix()
        self.context.rectangle(left, top, right - left, bottom - top)
        self.context.clip()
        self.context.set_matrix(matrix)

    def text(self, text: Typeset, corner: Point, size: float, inks: Mapping[int, Ink]) -> None:
        """From its top left `corner`, with an ink for each of its outlines."""
        context = self.context
        context.save()
        context.translate(*corner)
        context.scale(size / POINTS_PER_EM, -size / POINTS_PER_EM)
        for index, ink in inks.items():
            self.color(*ink)
            context.append_path(text.page.outlines[index].path)
            context.fill()
        context.restore()

    def pixels(self, box: Box) -> Rect:
        """The pixels that something inside the box can touch."""
        (x, y), scale = self.origin, self.scale
        left, bottom, right, top = box
        return (
            int(x + left * scale) - 2,
            int(y - top * scale) - 2,
            int(x + right * scale) + 3,
            int(y - bottom * scale) + 3,
        )
