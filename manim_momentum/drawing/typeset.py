"""Phrases set in type by Typst."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple

import typst

from manim_momentum.drawing.fonts import RIGHT_TO_LEFT_FONTS, TEXT_FONT, compiler
from manim_momentum.drawing.outlines import POINTS_PER_EM, Page, read_page
from manim_momentum.words.notation import literal, to_typst
from manim_momentum.words.phrase import Fragment, Phrase
from manim_momentum.words.style import Style
from optim.errors import BadInput, quote

LINE_PITCH = 1.3
_PAUSE = re.compile(r"[.?!:;,؟؛،] |[。？！：；，]")
_FIGURE = re.compile(r"\([−0-9][−0-9., ]*\)|−?[0-9](?:[.,]?[0-9])*(?:×10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?%?")
"""A number or a point, which reads from left to right in any script."""
_NO_SUCH_CHARACTER = "\U0010fffd"
Fills = Callable[[int], str]
"""For the number of a span, its colour in Typst's code."""


class Face(NamedTuple):
    own_font: str | None
    language_fonts: tuple[str, ...]
    language: str
    region: str

    @classmethod
    def of(cls, style: Style) -> "Face":
        words = style.catalogue
        fonts, language = tuple(words["language.fonts"]), words.tag.partition("-")[0]
        return cls(style.presentation.font, fonts, language, words["language.region"])

    def rules(self, bold: bool = False) -> str:
        fonts = ", ".join(literal(font) for font in (self.own_font, TEXT_FONT, *self.language_fonts) if font)
        region = literal(self.region) if len(self.region) == 2 else "none"
        return (
            f"#set text(font: ({fonts},), size: {POINTS_PER_EM}pt, weight: {600 if bold else 400}, "
            f'lang: {literal(self.language)}, region: {region}, number-width: "tabular", '
            "top-edge: 0.84em, bottom-edge: -0.16em, overhang: false)\n"
            f"#set par(leading: {LINE_PITCH - 1:.2f}em)\n"
            "#show math.equation: set text(size: 1.1em, weight: 450, top-edge: 0.76em, number-width: auto)\n"
        )


@dataclass(frozen=True, eq=False)
class Typeset:
    """Sizes are in ems."""

    phrase: Phrase
    page: Page
    missing: str
    """Characters that no font has."""
    source: Callable[[Fills], str]
    """In Typst's markup."""
    needs_installed_fonts: bool

    def block(self, fills: Fills) -> str:
        """Typst code that sets it again in another document. The slack keeps rounding from breaking a line."""
        return f"block(width: {self.page.width + 0.01}pt, height: {self.page.height + 0.01}pt)[{self.source(fills)}]"

    @property
    def width(self) -> float:
        return self.page.width / POINTS_PER_EM

    @property
    def height(self) -> float:
        return self.page.height / POINTS_PER_EM

    @property
    def full_height(self) -> float:
        """With room for tall brackets and fractions, which reach beyond the line on either side."""
        edges = [edge for outline in self.page.outlines.values() for edge in outline.extents[1::2]]
        return max([self.height, *(2 * abs(edge / POINTS_PER_EM - self.height / 2) for edge in edges)])

    @property
    def lines(self) -> int:
        return int((self.height + 0.75) / LINE_PITCH)


@lru_cache(maxsize=512)
def typeset(phrase: Phrase, face: Face, bold: bool = False, width: float | None = None, align: str = "left") -> Typeset:
    """On one line, or wrapped to `width` ems."""
    foreign = [char for char in dict.fromkeys(str(phrase)) if not _has_glyph(char, face, installed=False)]
    if (direction := _direction(phrase)) != "ltr":
        face = face._replace(language_fonts=(*face.language_fonts, *RIGHT_TO_LEFT_FONTS))
    settings = f"#set text(dir: {direction})\n#set align({'start' if align == 'left' else align})\n"
    installed = bool(foreign or face.own_font) or direction != "ltr"

    def source(fills: Fills) -> str:
        return face.rules(bold) + settings + _markup(phrase, fills, isolate_numbers=direction != "ltr")

    try:
        page = _compile(source(_numbering), installed, width)
    except typst.TypstError as error:
        raise BadInput(f"The formula in {quote(str(phrase))} cannot be typeset: {error.message}.") from None
    missing = "".join(char for char in foreign if not _has_glyph(char, face, installed=True))
    return Typeset(phrase, page, missing, source, installed)


def balanced(phrase: Phrase, face: Face, width: float, bold: bool = False, align: str = "center") -> Typeset:
    """In as few lines as fit `width` ems, and those about equally long."""
    natural = typeset(phrase, face, bold)
    if natural.width <= width:
        return natural
    if natural.width < 2 * width and (broken := _between_sentences(phrase, face, width, bold, align)):
        return broken
    widest = typeset(phrase, face, bold, width, align)
    trial = natural.width / widest.lines + 0.5
    while trial < width:
        if (narrower := typeset(phrase, face, bold, trial, align)).lines <= widest.lines:
            return narrower
        trial += 1
    return widest


def _between_sentences(phrase: Phrase, face: Face, width: float, bold: bool, align: str) -> Typeset | None:
    """In two lines that part where a sentence or clause ends, if both then fit."""
    tries = []
    for index, span in enumerate(phrase.spans):
        for pause in () if span.is_formula else _PAUSE.finditer(span.text):
            parted = span._replace(text=span.text[: pause.end()].rstrip() + "\n" + span.text[pause.end() :])
            spans = (*phrase.spans[:index], parted, *phrase.spans[index + 1 :])
            text = typeset(Phrase(spans), face, bold, None, align)
            if text.lines == 2 and text.width <= width:
                tries.append((text.width * (1.35 if pause[0][0] in ",，،" else 1), text))
    _, best = min(tries, key=lambda pair: pair[0], default=(0, None))
    return best if best and best.width < 0.8 * typeset(phrase, face, bold).width else None


def _direction(phrase: Phrase) -> str:
    """That of most of its words, since a caption need not be in the catalogue's language, which settles the rest."""
    words = re.findall(r"[^\W\d_]+", " ".join(span.text for span in phrase.spans if not span.is_formula))
    leftward = sum(unicodedata.bidirectional(word[0]) in ("R", "AL") for word in words)
    return "ltr" if not leftward else "rtl" if 2 * leftward >= len(words) else "auto"


def _numbering(span: int) -> str:
    """Each span is filled with its own number as a colour, by which its outline is found again."""
    return f"rgb(0, {span // 256}, {span % 256})"


def _markup(phrase: Phrase, fills: Fills, isolate_numbers: bool) -> str:
    def painted(index: int, span: Fragment) -> str:
        words = _FIGURE.sub("\u2066\\g<0>\u2069", span.text) if isolate_numbers else span.text
        body = f"${to_typst(span.text)}$" if span.is_formula else literal(words)
        return f"#text(fill: {fills(index)}, {body})"

    markup = ""
    for is_formula, group in groupby(enumerate(phrase.spans), key=lambda pair: pair[1].is_formula):
        spans = "".join(painted(index, span) for index, span in group)
        markup += f"#box(${spans}$)" if is_formula else spans
    return markup


def _compile(source: str, installed: bool, width: float | None = None) -> Page:
    page_width = "auto" if width is None else f"{width * POINTS_PER_EM:.2f}pt"
    page = f"#set page(width: {page_width}, height: auto, margin: 0pt, fill: none)\n"
    svg = compiler(installed).compile((page + source).encode(), format="svg")
    assert isinstance(svg, bytes)
    return read_page(svg)


@cache
def _has_glyph(char: str, face: Face, installed: bool) -> bool:
    if char.isascii():
        return True
    page = _alone(char, face, installed)
    return not page.has_pictures and not page.glyph_ids & _empty_box(face, installed)


@cache
def _empty_box(face: Face, installed: bool) -> frozenset[str]:
    """Typst draws this in place of a missing glyph, without a warning."""
    return _alone(_NO_SUCH_CHARACTER, face, installed).glyph_ids


def _alone(char: str, face: Face, installed: bool) -> Page:
    return _compile(f"{face.rules()}#{literal(char)}", installed)
