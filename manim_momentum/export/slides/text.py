"""Sentences on a slide, in the film's colours."""

import math
from collections.abc import Sequence
from typing import Any

from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.oxml.ns import qn
from pptx.util import Emu, Length

from manim_momentum.export.slides.deck import WIDTH, slide_color
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.style import Style
from manim_momentum.words.widths import is_wide

MARGIN = Emu(WIDTH // 20)
"""The film's own."""
_LINE_PITCH, _BETWEEN_SENTENCES = 1.25, 0.7
"""In ems."""


def height_of(sentences: Sequence[Phrase], size: Length) -> int:
    """A generous guess: the font is whichever the presenting machine has."""
    widths = (sum(1.0 if is_wide(char) else 0.5 for char in str(sentence)) for sentence in sentences)
    lines = sum(math.ceil(ems * size / (WIDTH - 2 * MARGIN)) for ems in widths)
    return round(size * (_LINE_PITCH * lines + _BETWEEN_SENTENCES * (len(sentences) - 1)))


def fitting_size(sentences: Sequence[Phrase], sizes: Sequence[Length], height: int) -> Length:
    return next((size for size in sizes if height_of(sentences, size) <= height), sizes[-1])


def write(
    shape: Any, sentences: Sequence[Phrase], style: Style, size: Length, top: int, height: int, bold: bool = False
) -> None:
    """Each sentence is a paragraph."""
    shape.left, shape.top, shape.width, shape.height = MARGIN, top, WIDTH - 2 * MARGIN, height
    frame = shape.text_frame
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    frame.vertical_anchor, frame.word_wrap = MSO_ANCHOR.MIDDLE, True
    for index, sentence in enumerate(sentences):
        paragraph = frame.add_paragraph() if index else frame.paragraphs[0]
        paragraph.alignment = PP_ALIGN.LEFT
        paragraph.space_before = Emu(round(_BETWEEN_SENTENCES * size) if index else 0)
        properties = paragraph._p.get_or_add_pPr()
        properties.attrib.update({"marL": "0", "indent": "0"})
        properties.append(properties.makeelement(qn("a:buNone")))
        for span in sentence.spans:
            run = paragraph.add_run()
            run.text, run.font.size, run.font.bold = str(Phrase((span,))), size, bold
            if span.role in style.theme:
                run.font.color.rgb = slide_color(style.theme, str(span.role))
