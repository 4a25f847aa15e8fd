"""For every output, a digest of all that affects it. An output is remade when its fingerprint changes."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from manim_momentum.course.figure import figure_inputs, figure_methods
from manim_momentum.course.syllabus import OUTLINE, Course
from manim_momentum.export.files.ledger import digest, file_digest
from manim_momentum.export.installation import Installation
from manim_momentum.settings.as_text import plain
from manim_momentum.settings.spec import FilmSpec
from manim_momentum.words.catalogue import Catalogue, built_in, labels_of_others
from manim_momentum.words.theme import palette
from manim_momentum.words.widths import is_wide

PAGE_FONTS = ("page/FiraSans-Regular.ttf", "page/FiraSans-SemiBold.ttf", "page/FiraSans-LICENSE.txt")

_PICTURE = ("runs", "script", "title", "look")
INGREDIENTS = {
    "csv": ("runs",),
    "srt": ("runs", "script"),
    "vtt": ("runs", "script"),
    "txt": ("runs", "script", "title"),
    OUTLINE: ("runs", "script", "quiz"),
    "gif": _PICTURE,
    "svg": _PICTURE,
    "pdf": _PICTURE,
    "pptx": (*_PICTURE, "quality", "slides", "quiz"),
} | dict.fromkeys(("mp4", "webm", "png"), (*_PICTURE, "quality"))
"""What each format is made of."""

_LOOK = ("theme", "colors", "font", "captions", "logo")
_QUIZ = ("question", "reveal", "answers")
"""How the keys of a lesson's question and answer begin."""
_IN_OUR_FONTS = (range(0x180), range(0x391, 0x3CA), range(0x2010, 0x2027))
"""Latin, Greek and punctuation."""


def fingerprints(course: Course) -> dict[str, str]:
    """By each output's path in the course folder."""
    installation, prints = Installation(), dict[str, str]()
    ingredients = _Ingredients(course, installation)
    for entry in course.entries:
        parts = ingredients.of(entry.spec)
        for kind in (*course.settings.formats, OUTLINE):
            prints[entry.path(kind)] = digest([parts[name] for name in INGREDIENTS[kind]])
        if figure_methods(entry.spec):
            prints[entry.figure_path] = digest(figure_inputs(entry.spec), installation.numbers, installation.figures)
    # A page shows the sizes of its films' files, and takes subtitles from the other languages.
    shown: list[Any] = [list(prints.items()), course.settings.title, installation.pages]
    shown += [[_look(entry.spec), plain(entry.spec.presentation)] for entry in course.entries]
    for edition in course.editions:
        words = edition.catalogue
        headings = [[words.entries.get(f"{entry.spec.lesson}.title"), entry.spec.summary] for entry in edition.entries]
        prints[edition.page] = digest(shown, words.section("page"), headings)
    return prints | dict.fromkeys(PAGE_FONTS, installation.typeface)


class _Ingredients:
    def __init__(self, course: Course, installation: Installation) -> None:
        self._course, self._installation = course.settings, installation
        # Films share logged runs, voices and fonts, which may be large.
        self._content, self._fonts = cache(_content), cache(installation.fonts)

    def of(self, spec: FilmSpec) -> dict[str, Any]:
        installation, words, lesson = self._installation, spec.style.catalogue, spec.lesson
        logs = list(map(self._content, spec.run_files))
        settings = plain(spec.settings)
        shown = plain(spec.presentation)
        said = {key: value for key, value in shown.items() if key not in (*_LOOK, "title", "language", "voice")}
        script = [said, _words(words, lesson)]
        logo = spec.presentation.logo and self._content(Path(spec.presentation.logo))
        title = spec.presentation.title or words.entries.get(f"{lesson}.title")
        # The text in a logged run or a scene file may be in any script, and is not read here.
        fonts = self._installed_fonts(spec, None if logs else json.dumps([settings, script, title], ensure_ascii=False))
        if spec.scene:  # its runs are found by playing it
            experiment = scene = digest(spec.scene.lesson_class.__name__, installation.for_any_scene())
        else:
            experiment, scene = installation.experiment(lesson), installation.scene(lesson)
        return {
            "runs": [lesson, settings, logs, installation.numbers, experiment],
            "script": [script, self._voice(spec), self._course.fps, installation.films, scene],
            "title": title,
            "look": [_look(spec), logo, fonts, words["language.fonts"], installation.pictures],
            "quality": self._course.quality,
            "slides": [words.section("slides"), installation.slides],
            "quiz": [_quiz(words, lesson), installation.answer(lesson)],
        }

    def _voice(self, spec: FilmSpec) -> list[Any]:
        if not spec.presentation.narrate:
            return []
        words = spec.style.catalogue
        contents = list(map(self._content, spec.voice_files))
        if spec.presentation.recordings:  # a take's name says which words it is for
            return [[path.name for path in spec.voice_files], contents, words.section("speech")]
        voice = contents or spec.presentation.voice or words["language.voice"]
        return [voice, words.section("speech"), self._installation.speech]

    def _installed_fonts(self, spec: FilmSpec, text: str | None) -> list[str]:
        """Those that the film names; or all, if Typst may have to search them for a character."""
        of_language = self._fonts(tuple(spec.style.catalogue["language.fonts"]))
        if text is None or not all(
            _is_ours(char, spec.lesson) or (of_language and is_wide(char)) for char in set(text)
        ):
            return self._fonts(None)
        return of_language + self._fonts(tuple(filter(None, [spec.presentation.font])))


def _content(path: Path) -> str | None:
    """None for a file that cannot be read; whatever needs it says why."""
    try:
        return file_digest(path) if path.is_file() else None
    except OSError:
        return None


def _look(spec: FilmSpec) -> list[Any]:
    shown = spec.presentation
    return [palette(shown.theme) | shown.colors, shown.font, shown.captions]


def _quiz(words: Catalogue, lesson: str) -> dict[str, Any]:
    return {key: text for key, text in words.section(lesson).items() if key.startswith(_QUIZ)}


def _words(words: Catalogue, lesson: str) -> list[Any]:
    """The part of the catalogue that is shown or spoken in the film, apart from its title."""
    elsewhere = ("title", "summary", *_quiz(words, lesson))
    language = {key: value for key, value in words.section("language").items() if key not in ("voice", "fonts")}
    own = {key: value for key, value in words.section(lesson).items() if key not in elsewhere}
    others = labels_of_others(lesson) if lesson else ()
    labels = {key: text for key, text in words.section("labels").items() if key not in others}
    return [language, labels, own]


def _is_ours(char: str, lesson: str) -> bool:
    return any(ord(char) in block for block in _IN_OUR_FONTS) or char in _english_characters(lesson)


@cache
def _english_characters(lesson: str) -> frozenset[str]:
    return frozenset(json.dumps(_words(built_in(), lesson), ensure_ascii=False))
