"""Faults that show only in computing runs, setting text or finding a voice, caught before any film is begun."""

from manim_momentum.course.syllabus import CourseEntry
from manim_momentum.drawing.fonts import check_font, missing_font
from manim_momentum.drawing.typeset import Face, typeset
from manim_momentum.export.speech.voice import find_voice
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.style import Style
from optim.errors import BadInput


def check_entry(entry: CourseEntry) -> None:
    try:
        entry.spec.runs  # noqa: B018
        _check_fonts(entry.spec.style)
        _check_voice(entry.spec.style)
    except BadInput as error:
        raise BadInput(f"{entry.source}: {error}") from None


def _check_fonts(style: Style) -> None:
    if style.presentation.font:
        check_font(style.presentation.font)
    sample = " ".join([str(style.title), style.catalogue["language.name"], *style.presentation.wording.values()])
    if missing := typeset(Phrase.words(sample), Face.of(style)).missing:
        raise missing_font(missing)


def _check_voice(style: Style) -> None:
    """This also fetches it, once, before the workers need it."""
    if style.presentation.narrate:
        find_voice(style.presentation.voice or style.catalogue["language.voice"], style.catalogue.tag)
