"""A PPTX with one slide per beat, and a question for the class with its answer before the lesson's reveal."""

import io
from pathlib import Path
from typing import Any

from PIL import Image
from pptx.presentation import Presentation
from pptx.slide import Slide
from pptx.util import Emu, Inches, Pt

from manim_momentum.drawing.box import CAPTION_STRIP, FRAME
from manim_momentum.drawing.canvas import Canvas, Sheet
from manim_momentum.export.quiz import Quiz
from manim_momentum.export.slides.autoplay import start_with_slide
from manim_momentum.export.slides.deck import HEIGHT, TITLE_AND_CONTENT, TITLE_ONLY, WIDTH, new_deck, slide_color
from manim_momentum.export.slides.text import fitting_size, height_of, write
from manim_momentum.export.stills import Recording
from manim_momentum.export.video.joining import copy_clip
from manim_momentum.playback.timeline import Beat
from manim_momentum.settings.output import SIZES
from manim_momentum.widgets.furniture import Logo
from manim_momentum.words.style import Style, styled

TOP, GAP = Emu(HEIGHT // 20), Inches(0.15)
"""The film's own margin, so that the heading stands where the film's title does."""
HEADING_HEIGHT = Inches(0.55)
BELOW_HEADING = TOP + HEADING_HEIGHT
QUESTION_SIZES, ANSWER_SIZES = (Pt(26), Pt(24), Pt(20)), (Pt(32), Pt(28), Pt(24), Pt(20), Pt(16))
_MOST_FOR_QUESTION = Pt(100)


def write_slides(path: Path, recording: Recording) -> None:
    style, beats, quiz = recording.film.style, recording.cut.beats, recording.quiz
    deck = new_deck(style)
    for before, beat in zip([None, *beats], beats, strict=False):
        if quiz and beat.name == quiz.reveal:
            _add_question(deck, quiz, before, recording)
            if quiz.answer:
                _add_answer(deck, quiz, style)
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


def _add_question(deck: Presentation, quiz: Quiz, before: Beat | None, recording: Recording) -> None:
    style, question = recording.film.style, quiz.question
    slide, body, bottom = _text_slide(deck, "predict", style)
    size = fitting_size([question], QUESTION_SIZES, _MOST_FOR_QUESTION)
    if before is None:
        write(body, [question], style, Pt(size.pt + 10), BELOW_HEADING, HEIGHT - 2 * BELOW_HEADING)
    else:
        height = height_of([question], size) + GAP
        write(body, [question], style, size, BELOW_HEADING, height)
        _add_still(slide, before, recording, BELOW_HEADING + height + GAP, bottom)
    _set_notes(slide, [str(question), *map(str, quiz.answer)])


def _add_answer(deck: Presentation, quiz: Quiz, style: Style) -> None:
    """The question stays where it was, so that the answer seems to appear below it."""
    slide, body, _ = _text_slide(deck, "answer", style)
    size = fitting_size([quiz.question], QUESTION_SIZES, _MOST_FOR_QUESTION)
    height = height_of([quiz.question], size) + GAP
    repeated = slide.shapes.add_textbox(Emu(0), Emu(0), WIDTH, HEIGHT)
    write(repeated, [quiz.question.colored("muted")], style, size, BELOW_HEADING, height)
    top = BELOW_HEADING + height + GAP
    room = HEIGHT - BELOW_HEADING - top
    write(body, quiz.answer, style, fitting_size(quiz.answer, ANSWER_SIZES, room), top, room)
    _set_notes(slide, list(map(str, quiz.answer)))


def _text_slide(deck: Presentation, key: str, style: Style) -> tuple[Slide, Any, int]:
    """With its heading and any logo. Also gives the place for its text, and how far down there is room."""
    slide = deck.slides.add_slide(deck.slide_layouts[TITLE_AND_CONTENT])
    heading, body = slide.placeholders
    words = style.compose(style.catalogue[f"slides.{key}"]).colored("momentum")
    write(heading, [words], style, Pt(28), TOP, HEADING_HEIGHT, bold=True)
    return slide, body, _add_logo(slide, style) - GAP if style.presentation.logo else HEIGHT - TOP


def _add_logo(slide: Slide, style: Style) -> int:
    """As it is in the clips. Gives its top."""
    with styled(style):
        logo, canvas = Logo(str(style.presentation.logo)), Canvas(*SIZES["2160p"], style.theme)
    canvas.show([Sheet(0, logo.marks(), 1)])
    left, top, right, bottom = rect = canvas.pen.pixels(logo.place)
    Image.fromarray(canvas.pixels).crop(rect).save(png := io.BytesIO(), "PNG")
    lengths = [Emu(length * WIDTH // canvas.whole[2]) for length in (left, top, right - left, bottom - top)]
    _label(slide.shapes.add_picture(png, *lengths), "logo", "")
    return lengths[1]


def _add_still(slide: Slide, beat: Beat, recording: Recording, top: int, bottom: int) -> None:
    """Without its caption, which would compete with the question."""
    style = recording.film.style
    cropped = (CAPTION_STRIP.top - FRAME.bottom) / FRAME.height if style.presentation.has_strip else 0.0
    height = max(bottom - top, Inches(1))
    width = round(height * WIDTH / HEIGHT / (1 - cropped))
    still = recording.still(recording.cut.last_frame(beat))
    picture = slide.shapes.add_picture(str(still), Emu((WIDTH - width) // 2), Emu(top), Emu(width), Emu(height))
    picture.crop_bottom = cropped
    picture.line.color.rgb = slide_color(style.theme, "axis")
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
