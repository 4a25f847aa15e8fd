"""The course file: which films a course holds, and what their files are called."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Annotated, Any

from manim_momentum.export.files.ledger import RECORDS
from manim_momentum.lesson.target import load_target
from manim_momentum.settings.output import FORMATS, Formats, FrameRate, Quality
from manim_momentum.settings.spec import FilmSpec
from manim_momentum.words.assets import read_toml
from manim_momentum.words.catalogue import Catalogue
from manim_momentum.words.lessons import LESSONS
from manim_momentum.words.presentation import LONGEST_TITLE, OnOrOff, Pace, Presentation, ThemeName, VoiceSource
from manim_momentum.words.style import Style
from manim_momentum.words.widths import text_up_to
from optim.errors import BadInput, quote
from optim.settings import Settings, listed, must

MOST_ENTRIES = 200

Entries = Annotated[
    tuple[Annotated[str, must(lambda name: bool(name.strip()) and "\0" not in name, "must be a name or a path.")], ...],
    listed,
    must(lambda names: 1 <= len(names) <= MOST_ENTRIES, f"must have from 1 to {MOST_ENTRIES} entries."),
]


class CourseSettings(Settings):
    title: Annotated[str, text_up_to(LONGEST_TITLE)] | None = None
    """The heading of the course page."""
    lessons: Entries = LESSONS
    """Lesson names, settings files and scene files, in the order of the page. Paths start from the course file."""
    languages: Entries = ("en",)
    """en, zh-Hans, zh-Hant, or paths of your own catalogue files. The page of the first is index.html."""
    formats: Formats = tuple(kind for kind in FORMATS if kind not in ("webm", "svg"))
    """The files to make of every film."""
    quality: Quality = "1080p"
    """480p, 720p, 1080p or 2160p. A GIF is always 480p."""
    fps: FrameRate = 30
    """Frames a second. A GIF has at most 25."""
    theme: ThemeName | None = None
    """dark or light, for every lesson. If left out, each lesson keeps its own."""
    captions: OnOrOff | None = None
    """on or off, for every lesson. If left out, each lesson keeps its own."""
    narrate: bool | None = None
    """Speak the captions of every lesson. If left out, each lesson keeps its own choice."""
    voice: VoiceSource | None = None
    """A folder of your recordings, or a Piper voice, for every lesson. If left out, each lesson keeps its own."""
    pace: Pace | None = None
    """From 0.5 to 3, for every lesson. If left out, each lesson keeps its own."""
    logo: str | None = None
    """A PNG or SVG file, for every lesson. If left out, each lesson keeps its own."""


OUTLINE = "json"
"""The format of a film's chapters and captions, from which the page is made."""
LONGEST_NAME = 60


@dataclass(frozen=True)
class CourseEntry:
    """One lesson, settings file or scene file, in one language."""

    source: str
    """As the course file spells it."""
    spec: FilmSpec
    tag: str
    load: Callable[[], FilmSpec]
    """Reads it anew."""

    def for_a_worker(self) -> Callable[[], FilmSpec]:
        """Neither a scene file's class nor the runs that a spec has cached can be pickled, so they stay behind."""
        return self.load if self.spec.scene else partial(replace, replace(self.spec))

    def path(self, kind: str) -> str:
        """Where its file of this format lies in the course folder."""
        path = f"{self.tag}/{self.spec.name}.{kind}"
        return f"{RECORDS}/{path}" if kind == OUTLINE else path

    @property
    def figure_path(self) -> str:
        return f"page/{self.spec.name}.js"


@dataclass(frozen=True)
class Edition:
    """The course in one language."""

    catalogue: Catalogue
    page: str
    entries: list[CourseEntry]


@dataclass(frozen=True)
class Course:
    settings: CourseSettings
    editions: list[Edition]
    source: Path | None = None
    """The course file."""

    @property
    def entries(self) -> list[CourseEntry]:
        return [entry for edition in self.editions for entry in edition.entries]

    @property
    def files_read(self) -> set[Path]:
        return {path for entry in self.entries for path in entry.spec.files_read} | {*filter(None, [self.source])}


def load_course(path: Path | None = None, changes: Mapping[str, Any] | None = None) -> Course:
    """A course file, or else the built-in lessons, with `changes` laid over it. Only scene files compute their runs."""
    CourseSettings.check(changes or {})  # first alone, so that the file is not blamed for them
    values = read_toml(path) if path else {}
    try:
        if isinstance(values.get("lesson"), str):
            raise BadInput(f'this is the settings file of a lesson. A course file lists it: lessons = ["{path}"].')
        folder = path.parent if path else Path()
        settings = CourseSettings.check({**values, **(changes or {})}, {"folder": folder})
        return Course(settings, list(_editions(settings, folder)), path)
    except BadInput as error:
        raise BadInput(f"{path.name}: {error}" if path else str(error)) from None


def _editions(settings: CourseSettings, folder: Path) -> Iterator[Edition]:
    shared = settings.model_dump(include={"theme", "captions", "narrate", "voice", "pace"}, exclude_none=True)
    if settings.logo is not None:
        shared["logo"] = Presentation.check({"logo": settings.logo}, {"folder": folder}).logo
    tags: set[str] = set()
    for language in settings.languages:
        presentation = Presentation.check({"language": _portable(language)}, {"folder": folder})
        catalogue = Style(presentation).catalogue
        if catalogue.tag.lower() in tags:
            raise BadInput(f"languages has {quote(catalogue.tag)} twice. Each catalogue needs its own language.tag.")
        entries: list[CourseEntry] = []
        for source in settings.lessons:
            load = partial(load_target, _portable(source), shared | {"language": presentation.language}, folder)
            spec = load()
            name = _free_name(spec.name, {entry.spec.name.casefold() for entry in entries})
            entries.append(CourseEntry(source, replace(spec, name=name), catalogue.tag, load))
        yield Edition(catalogue, f"{catalogue.tag}.html" if tags else "index.html", entries)
        tags.add(catalogue.tag.lower())


def _portable(path: str) -> str:
    """A course file that was written on Windows works elsewhere too."""
    return path.strip().replace("\\", "/")


def _free_name(stem: str, taken: set[str]) -> str:
    """Safe in a link and in LaTeX, and distinct even on a disk that ignores letter case."""
    base = re.sub(r"[^\w-]+", "-", stem)[:LONGEST_NAME].strip("-") or "lesson"
    names = (base if number == 1 else f"{base}-{number}" for number in count(1))
    return next(name for name in names if name.casefold() not in taken)
