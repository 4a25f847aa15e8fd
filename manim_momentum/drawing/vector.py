"""A pen that writes SVG. Marks paint with it just as they paint pixels.

Cairo's own SVG and PDF differ between its versions, turn some gradients into bitmaps, and know nothing of our text.
"""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple
from xml.sax.saxutils import quoteattr

import cairo

from manim_momentum.drawing.box import FRAME, Box, Point
from manim_momentum.drawing.pen import Ink, Pen
from manim_momentum.drawing.svg_syntax import defined, gradient, hex_of, path_data, picture, short
from manim_momentum.drawing.typeset import Typeset
from manim_momentum.words.theme import Theme

UNITS = 1350
"""To one unit of the frame. Places are rounded to these, which is a tenth of a pixel at 1080p."""
PAGE = Box(0, 0, FRAME.width * UNITS, FRAME.height * UNITS)
PRINTED_WIDTH = 160
"""Of the whole frame, in millimetres: that of a Beamer frame with aspectratio=169."""
_CAPS = {cairo.LINE_CAP_ROUND: "round", cairo.LINE_CAP_SQUARE: "square"}
_JOINS = {cairo.LINE_JOIN_ROUND: "round", cairo.LINE_JOIN_BEVEL: "bevel"}


class KeptText(NamedTuple):
    """Text that is left for a PDF to set with its fonts."""

    text: Typeset
    corner: Point
    size: float
    inks: Mapping[int, Ink]


Piece = str | KeptText


class _Group(NamedTuple):
    opening: str
    """Empty for one that only saves the state."""
    pieces: list[Piece]


class _Recorder(cairo.Context):  # type: ignore[type-arg]
    """Cairo builds the paths and keeps the state, and whatever would touch pixels is written down instead."""

    def begin(self) -> None:
        self.groups = [_Group("", [])]
        self._saved: list[int] = []
        self._source_matrix = cairo.Matrix()
        self._popped: list[Piece] | None = None

    def save(self) -> None:
        super().save()
        self._saved.append(len(self.groups))

    def restore(self) -> None:
        depth = self._saved.pop()
        while len(self.groups) > depth:
            self.write(*self.groups.pop())
        super().restore()

    def write(self, opening: str, pieces: list[Piece]) -> None:
        """Kept text follows the group that it was in, which cannot be cut in two around it."""
        if opening:
            shapes = "".join(piece for piece in pieces if isinstance(piece, str))
            pieces = [*[f"{opening}{shapes}</g>"] * bool(shapes), *(p for p in pieces if isinstance(p, KeptText))]
        self.groups[-1].pieces.extend(pieces)

    def clip(self) -> None:
        self.groups.append(_Group(self._clipping(), []))
        self.new_path()

    def _clipping(self) -> str:
        element, reference = defined("clipPath", "", f'<path d="{self._path()}"/>')
        return f'{element}<g clip-path="{reference}">'

    def push_group(self) -> None:
        self.save()
        self.groups.append(_Group("", []))

    def pop_group_to_source(self) -> None:
        while len(self.groups) > self._saved[-1] + 1:
            self.write(*self.groups.pop())
        self._popped = self.groups.pop().pieces
        self.restore()

    def paint_with_alpha(self, alpha: float) -> None:
        pieces, self._popped = [self._picture()] if self._popped is None else self._popped, None
        faded = [piece if isinstance(piece, str) else _faded(piece, alpha) for piece in pieces]
        self.write(f'<g opacity="{alpha:.3g}">' * (alpha < 1), faded)

    def set_source(self, source: cairo.Pattern) -> None:
        super().set_source(source)
        self._source_matrix = self.get_matrix()

    def set_source_surface(self, surface: cairo.Surface, x: float = 0, y: float = 0) -> None:
        super().set_source_surface(surface, x, y)
        self._source_matrix = self.get_matrix()

    def fill_preserve(self) -> None:
        if isinstance(self.get_source(), cairo.SurfacePattern):
            self.write(self._clipping(), [self._picture()])
        else:
            self._shape("fill", ' fill-rule="evenodd"' * (self.get_fill_rule() == cairo.FILL_RULE_EVEN_ODD))

    def stroke_preserve(self) -> None:
        matrix = self.get_matrix()
        scale = math.sqrt(abs(matrix.xx * matrix.yy - matrix.xy * matrix.yx))
        style = {
            "width": f"{(width := scale * self.get_line_width()):.3g}",
            "linecap": _CAPS.get(self.get_line_cap()),
            "linejoin": _JOINS.get(self.get_line_join()),
            "dasharray": " ".join(short(scale * length) for length in self.get_dash()[0]),
        }
        attributes = "".join(f' stroke-{name}="{value}"' for name, value in style.items() if value)
        self._shape("stroke", f' fill="none"{attributes}', reach=width)

    def fill(self) -> None:
        self.fill_preserve()
        self.new_path()

    def stroke(self) -> None:
        self.stroke_preserve()
        self.new_path()

    def _shape(self, paint: str, attributes: str, reach: float = 0) -> None:
        source, element, alpha = self.get_source(), "", 1.0
        if isinstance(source, cairo.Gradient):
            element, color = gradient(source, self._source_to_page())
        else:
            assert isinstance(source, cairo.SolidPattern)
            *channels, alpha = source.get_rgba()
            color = hex_of(*channels)
        if alpha > 0.002 and (data := self._path(reach)):
            opacity = f' {paint}-opacity="{alpha:.3g}"' * (alpha < 1)
            self.write("", [f'{element}<path d="{data}" {paint}="{color}"{opacity}{attributes}/>'])

    def _path(self, reach: float = 0) -> str:
        matrix = self.get_matrix()
        self.identity_matrix()
        path: Any = self.copy_path()
        self.set_matrix(matrix)
        return path_data(path, PAGE.grown(reach))

    def _source_to_page(self) -> cairo.Matrix:
        matrix = self.get_source().get_matrix()
        matrix.invert()
        return matrix.multiply(self._source_matrix)

    def _picture(self) -> str:
        source: Any = self.get_source()
        return picture(source.get_surface(), self._source_to_page())


def _faded(kept: KeptText, opacity: float) -> KeptText:
    return kept._replace(inks={index: (color, alpha * opacity) for index, (color, alpha) in kept.inks.items()})


class VectorPen(Pen):
    is_vector = True

    def __init__(self, theme: Theme, keeps_text: bool = False) -> None:
        """Unless it `keeps_text`, letters are outlines, which need no font wherever the figure goes."""
        self._recorder, self._keeps_text = _Recorder(cairo.ImageSurface(cairo.FORMAT_A8, 1, 1)), keeps_text
        self._recorder.begin()
        super().__init__(self._recorder, theme, UNITS, PAGE.center)

    @property
    def pieces(self) -> list[Piece]:
        """From back to front."""
        return self._recorder.groups[0].pieces

    def text(self, text: Typeset, corner: Point, size: float, inks: Mapping[int, Ink]) -> None:
        if self._keeps_text:
            self._recorder.write("", [KeptText(text, corner, size, inks)])
        else:
            self.context.save()
            self._recorder.groups.append(_Group(f"<g aria-label={quoteattr(str(text.phrase))}>", []))
            super().text(text, corner, size, inks)
            self.context.restore()


def svg_document(content: str, box: Box = FRAME) -> str:
    """The part of the frame inside `box`."""
    view = ((box.left - FRAME.left), (FRAME.top - box.top), box.width, box.height)
    width, height = (short(length * PRINTED_WIDTH / FRAME.width) for length in view[2:])
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{width}mm" height="{height}mm" viewBox="{" ".join(str(round(each * UNITS)) for each in view)}">\n'
        f"{content}\n</svg>\n"
    )
