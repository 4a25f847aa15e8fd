"""Text as a mark in the frame."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from manim_momentum.drawing.box import Box, Point
from manim_momentum.drawing.marks import NOWHERE, Mark, Panel
from manim_momentum.drawing.outlines import POINTS_PER_EM
from manim_momentum.drawing.pen import Pen
from manim_momentum.drawing.stamps import stamp_outline
from manim_momentum.drawing.typeset import Typeset
from manim_momentum.words.theme import Color

SMALLEST, SMALL, LABEL, CAPTION, FORMULA, TITLE = 0.21, 0.235, 0.27, 0.34, 0.35, 0.43
"""Text sizes, as the height of an em. The smallest is 12.6 pixels at 480p."""
_LARGEST_STAMP = 0.5
"""Larger text is seldom seen, and its pictures would take much memory."""

CENTER, LEFT, RIGHT = (0.5, 0.5), (0.0, 0.5), (1.0, 0.5)
"""Anchors: the point of a text's box that is put at the given place."""


@dataclass(slots=True)
class Lettering:
    """Text at a place in the frame."""

    text: Typeset
    left: float
    top: float
    size: float
    color: Color = "text"
    alpha: float = 1.0
    span_alphas: tuple[float, ...] = ()
    """For spans that are shown one by one."""

    @classmethod
    def at(cls, text: Typeset, place: Point, anchor: Point, size: float, color: Color, alpha: float) -> "Lettering":
        left, top = place[0] - anchor[0] * text.width * size, place[1] + (1 - anchor[1]) * text.height * size
        return cls(text, left, top, size, color, alpha)

    @property
    def box(self) -> Box:
        """The room that its lines take, whatever the letters."""
        return Box(
            self.left, self.top - self.text.height * self.size, self.left + self.text.width * self.size, self.top
        )

    def span_bounds(self, index: int) -> Box:
        left, top, right, bottom = (edge * self.size / POINTS_PER_EM for edge in self.text.page.outlines[index].extents)
        return Box(self.left + left, self.top - bottom, self.left + right, self.top - top)

    def _alpha_of(self, span: int) -> float:
        return self.span_alphas[span] if self.span_alphas else 1

    def bounds(self) -> Box:
        boxes = [self.span_bounds(index) for index in self.text.page.outlines if self._alpha_of(index)] or [NOWHERE]
        left, bottom, right, top = zip(*boxes, strict=True)
        return Box(min(left), min(bottom), max(right), max(top))

    def kept_in(self, room: Box) -> "Lettering":
        """Moved just enough to lie inside `room`."""
        box = self.box
        right = max(room.left - box.left, 0) + min(room.right - box.right, 0)
        up = max(room.bottom - box.bottom, 0) + min(room.top - box.top, 0)
        return self.moved(right, up)

    def moved(self, right: float, up: float) -> "Lettering":
        return replace(self, left=self.left + float(right), top=self.top + float(up))

    def clearest(self, places: Iterable[Point], room: Box, avoid: Sequence[Box]) -> "Lettering":
        """Centred on the first of `places` at which it is clear of `avoid`, or else on the clearest."""
        tries = (self.at(self.text, place, CENTER, self.size, self.color, self.alpha).kept_in(room) for place in places)
        return max(tries, key=lambda each: min([0.09, *(each.box.gap_to(box) for box in avoid)]))

    def on_plate(self) -> list[Mark]:
        """With a backing, so that no contour or path runs through it."""
        return [Panel(self.box.grown(0.08, 0.05), "background", 0.9 * self.alpha, 0.07), self]

    def paint(self, pen: Pen, opacity: float) -> None:
        spans, alpha = self.text.phrase.spans, self.alpha * opacity
        inks = {at: (spans[at].role or self.color, alpha * self._alpha_of(at)) for at in self.text.page.outlines}
        if pen.is_vector or self.size > _LARGEST_STAMP:
            pen.text(self.text, (self.left, self.top), self.size, inks)
            return
        for index, ink in inks.items():
            pen.color(*ink)
            stamp_outline(pen, self.text.page.outlines[index], (self.left, self.top), self.size)
