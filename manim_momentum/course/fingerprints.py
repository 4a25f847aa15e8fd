"""For every output, a digest of all that affects it. An output is remade when its fingerprint changes."""

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from manim_momentum.course.figure import METHODS, figure_inputs
from manim_momentum.course.installation import Installation
from manim_momentum.course.recipe import plain
from manim_momentum.course.syllabus import OUTLINE, Course
from manim_momentum.publish.digests import digest, file_digest
from manim_momentum.script.brief import Brief
from manim_momentum.script.catalogue import built_in
from manim_momentum.script.theme import palette
from optim.experiments import experiment_type
from optim.settings import is_wide

PAGE_FONTS = ("page/FiraSans-Regular.ttf", "page/FiraSans-SemiBold.ttf", "page/FiraSans-LICENSE.txt")

_PICTURE = ("runs", "script", "title", "look")
INGREDIENTS = {
    "csv": ("runs",),
    "srt": ("runs", "script"),
    "vtt": ("runs", "script"),
    "txt": ("runs", "script", "title"),
    OUTLINE: ("runs", "script"),
    "gif": _PICTURE,
    "pptx": (*_PICTURE, "quality", "slides"),
} | dict.fromkeys(("mp4", "webm", "png", "pdf"), (*_PICTURE, "quality"))
"""What each format is made of."""

_LOOK = ("theme", "colors", "font", "captions")
_FOR_SLIDES = ("question", "reveal")
_IN_OUR_FONTS = (range(0x180), range(0x391, 0x3CA), range(0x2010, 0x2027))
"""Latin, Greek and punctuation."""


def fingerprints(course: Course) -> dict[str, str]:
    """By each output's path in the course folder."""
    installation, prints = Installation(), dict[str, str]()
    ingredients = _Ingredients(course, installation)
    for entry in course.entries:
        parts = ingredients.of(entry.brief)
        for kind in (*course.settings.formats, OUTLINE):
            prints[entry.path(kind)] = digest([parts[name] for name in INGREDIENTS[kind]])
        if entry.brief.lesson in METHODS:
            prints[entry.figure_path] = digest(figure_inputs(entry.brief), installation.numbers, installation.figures)
    # A page shows the sizes of its films' files, and takes subtitles from the other languages.
    shown: list[Any] = [list(prints.items()), course.settings.title, installation.pages]
    shown += [[_look(entry.brief), plain(entry.brief.presentation)] for entry in course.entries]
    for edition in course.editions:
        words = edition.catalogue
        headings = [words[f"{entry.brief.lesson}.{key}"] for entry in edition.entries for key in ("title", "summary")]
        prints[edition.page] = digest(shown, words.section("page"), headings)
    return prints | dict.fromkeys(PAGE_FONTS, installation.typeface)


class _Ingredients:
    def __init__(self, course: Course, installation: Installation) -> None:
        self._course, self._installation = course.settings, installation
        # Films share logged runs, voices and fonts, which may be large.
        self._content, self._fonts = cache(_content), cache(installation.fonts)

    def of(self, brief: Brief) -> dict[str, Any]:
        installation, words, lesson = self._installation, brief.style.catalogue, brief.lesson
        logs = list(map(self._content, experiment_type(lesson).files_read(brief.settings)))
        settings = plain(brief.settings)
        shown = plain(brief.presentation)
        said = {key: value for key, value in shown.items() if key not in (*_LOOK, "title", "language", "voice")}
        script = [said, _words(brief)]
        title = brief.presentation.title or words[f"{lesson}.title"]
        # The names in a logged run may be in any script, and are not read here.
        fonts = self._installed_fonts(
            brief, None if logs else json.dumps([settings, script, title], ensure_ascii=False)
        )
        return {
            "runs": [lesson, settings, logs, installation.numbers],
            "script": [script, self._voice(brief), self._course.fps, installation.films, installation.scene(lesson)],
            "title": title,
            "look": [_look(brief), fonts, words["language.fonts"], installation.pictures],
            "quality": self._course.quality,
            "slides": [words.section("slides"), _entries(brief, _FOR_SLIDES), installation.slides],
        }

    def _voice(self, brief: Brief) -> list[Any]:
        if not brief.presentation.narrate:
            return []
        words = brief.style.catalogue
        voice = brief.presentation.voice or words["language.voice"]
        is_file = voice.lower().endswith(".onnx")
        model = [self._content(Path(voice + end)) for end in ("", ".json")] if is_file else voice
        return [model, words.section("speech"), self._installation.speech]

    def _installed_fonts(self, brief: Brief, text: str | None) -> list[str]:
        """Those that the film names; or all, if Typst may have to search them for a character."""
        of_language = self._fonts(tuple(brief.style.catalogue["language.fonts"]))
        if text is None or not all(_is_ours(char) or (of_language and is_wide(char)) for char in set(text)):
            return self._fonts(None)
        return of_language + self._fonts(tuple(filter(None, [brief.presentation.font])))


def _content(path: Path) -> str | None:
    """None for a file that cannot be read; whatever needs it says why."""
    try:
        return file_digest(path) if path.is_file() else None
    except OSError:
        return None


def _look(brief: Brief) -> list[Any]:
    shown = brief.presentation
    return [palette(shown.theme) | shown.colors, shown.font, shown.captions]


def _entries(brief: Brief, keys: Iterable[str]) -> list[Any]:
    return [brief.style.catalogue.entries.get(f"{brief.lesson}.{key}") for key in keys]


def _words(brief: Brief) -> list[Any]:
    """The part of the catalogue that is shown or spoken in the film, apart from its title."""
    words, elsewhere = brief.style.catalogue, ("title", "summary", *_FOR_SLIDES)
    language = {key: value for key, value in words.section("language").items() if key not in ("voice", "fonts")}
    own = {key: value for key, value in words.section(brief.lesson).items() if key not in elsewhere}
    return [language, words.section("labels"), own]


def _is_ours(char: str) -> bool:
    return any(ord(char) in block for block in _IN_OUR_FONTS) or char in _english_characters()


@cache
def _english_characters() -> frozenset[str]:
    return frozenset(json.dumps(built_in().entries, ensure_ascii=False))
