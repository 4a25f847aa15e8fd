"""A PPTX with one slide per beat, and a question for the class before the lesson's reveal."""

import math
from pathlib import Path
from typing import Any

from pptx.dml.color import RGBColor
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.oxml.ns import qn
from pptx.presentation import Presentation
from pptx.slide import Slide
from pptx.util import Emu, Inches, Length, Pt

from manim_momentum.drawing.box import CAPTION_STRIP, FRAME
from manim_momentum.export.slides.autoplay import start_with_slide
from manim_momentum.export.slides.deck import HEIGHT, TITLE_AND_CONTENT, TITLE_ONLY, WIDTH, hex_color, new_deck
from manim_momentum.export.stills import Recording
from manim_momentum.export.video.joining import copy_clip
from manim_momentum.playback.timeline import Beat
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.style import Style
from manim_momentum.words.widths import is_wide

MARGIN, TOP, GAP = Emu(WIDTH // 20), Emu(HEIGHT // 20), Inches(0.15)
"""The film's own margins, so that the heading stands where the film's title does."""
HEADING_HEIGHT = Inches(0.55)
QUESTION_SIZES = (Pt(26), Pt(24), Pt(20))
_MOST_LINES = 3


def write_slides(path: Path, recording: Recording) -> None:
    style, beats = recording.film.style, recording.cut.beats
    deck = new_deck(style)
    reveal = style.catalogue.entries.get(f"{style.lesson}.reveal")
    for before, beat in zip([None, *beats], beats, strict=False):
        if beat.name == reveal:
            _add_question(deck, before, recording)
        _add_clip(deck, beat, recording)
    _mark_language(deck, style.catalogue.tag)
    deck.save(str(path))


def _add_clip(deck: Presentation, beat: Beat, recording: Recording) -> None:
    """The clip covers the title, which is there for the outline, the slide list and screen readers."""
    cut, clip = recording.cut, recording.folder / "clip.mp4"
    start, end = cut.seconds(beat.start), cut.seconds(beat.end)
    copy_clip(recording.movie, clip, start, end)
    slide = deck.slides.add_slide(deck.slide_layouts[TITLE_ONLY])
    slide.shapes.title.text = beat.title
    poster = recording.still(cut.last_frame(beat))
    movie = slide.shapes.add_movie(str(clip), Emu(0), Emu(0), WIDTH, HEIGHT, str(poster), "video/mp4")
    script = _script(beat, recording)
    _label(movie, beat.title, " ".join(script))
    start_with_slide(slide, movie.shape_id, end - start)
    _set_notes(slide, script)


def _add_question(deck: Presentation, before: Beat | None, recording: Recording) -> None:
    style = recording.film.style
    question = style.compose(style.catalogue[f"{style.lesson}.question"])
    slide = deck.slides.add_slide(deck.slide_layouts[TITLE_AND_CONTENT])
    heading, body = slide.placeholders
    predict = style.compose(style.catalogue["slides.predict"]).colored("momentum")
    _write(heading, predict, style, Pt(28), TOP, HEADING_HEIGHT, bold=True)
    top, size = TOP + HEADING_HEIGHT, _fitting_size(question)
    if before is None:
        _write(body, question, style, Pt(size.pt + 10), top, HEIGHT - 2 * top)
    else:
        height = round(1.25 * size * _lines(question, size)) + GAP
        _write(body, question, style, size, top, height)
        _add_still(slide, before, recording, top + height + GAP)
    _set_notes(slide, [str(question)])


def _lines(text: Phrase, size: Length) -> int:
    """A generous guess: the font is whichever the presenting machine has."""
    ems = sum(1.0 if is_wide(char) else 0.5 for char in str(text))
    return math.ceil(ems * size / (WIDTH - 2 * MARGIN))


def _fitting_size(text: Phrase) -> Length:
    return next((size for size in QUESTION_SIZES if _lines(text, size) <= _MOST_LINES), QUESTION_SIZES[-1])


def _write(shape: Any, text: Phrase, style: Style, size: Length, top: int, height: int, bold: bool = False) -> None:
    shape.left, shape.top, shape.width, shape.height = MARGIN, top, WIDTH - 2 * MARGIN, height
    frame = shape.text_frame
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    frame.vertical_anchor = MSO_ANCHOR.MIDDLE
    paragraph = frame.paragraphs[0]
    paragraph.alignment = PP_ALIGN.LEFT
    properties = paragraph._p.get_or_add_pPr()
    properties.attrib.update({"marL": "0", "indent": "0"})
    properties.append(properties.makeelement(qn("a:buNone")))
    for span in text.spans:
        run = paragraph.add_run()
        run.text, run.font.size, run.font.bold = str(Phrase((span,))), size, bold
        if span.role in style.theme:
            run.font.color.rgb = RGBColor.from_string(hex_color(style.theme, str(span.role)))


def _add_still(slide: Slide, beat: Beat, recording: Recording, top: int) -> None:
    """Without its caption, which would compete with the question."""
    style = recording.film.style
    cropped = (CAPTION_STRIP.top - FRAME.bottom) / FRAME.height if style.presentation.captions == "on" else 0.0
    height = max(HEIGHT - TOP - top, Inches(1))
    width = round(height * WIDTH / HEIGHT / (1 - cropped))
    still = recording.still(recording.cut.last_frame(beat))
    picture = slide.shapes.add_picture(str(still), Emu((WIDTH - width) // 2), Emu(top), Emu(width), Emu(height))
    picture.crop_bottom = cropped
    picture.line.color.rgb = RGBColor.from_string(hex_color(style.theme, "axis"))
    picture.line.width = Pt(0.75)
    _label(picture, beat.title, " ".join(_script(beat, recording)))


def _script(beat: Beat, recording: Recording) -> list[str]:
    return [str(cue.text) for cue in recording.cut.timeline.cues_of(beat)]


def _label(shape: Any, name: str, alt_text: str) -> None:
    shape.name = name
    shape.element.nvPicPr.cNvPr.set("descr", alt_text or name)


def _set_notes(slide: Slide, lines: list[str]) -> None:
    frame = slide.notes_slide.notes_text_frame
    assert frame is not None
    frame.text = "\n".join(lines)


def _mark_language(deck: Presentation, tag: str) -> None:
    """It picks the screen reader's voice, and the Simplified or Traditional form of a character."""
    # PowerPoint knows Chinese by region, not by script.
    tag = {"en": "en-US", "zh-Hans": "zh-CN", "zh-Hant": "zh-TW"}.get(tag, tag)
    for slide in deck.slides:
        for page in (slide, slide.notes_slide):
            for run in page.element.xpath(".//a:r"):
                run.get_or_add_rPr().set("lang", tag)
