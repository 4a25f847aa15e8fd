"""Which films a course holds, and what their files are called."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

from manim_momentum.course.settings import CourseSettings
from manim_momentum.publish.ledger import RECORDS
from manim_momentum.script.assets import read_toml
from manim_momentum.script.brief import Brief, load_brief
from manim_momentum.script.catalogue import Catalogue
from manim_momentum.script.presentation import Presentation
from manim_momentum.script.style import Style
from optim.errors import BadInput, quote

OUTLINE = "json"
"""The format of a film's chapters and captions, from which the page is made."""
LONGEST_NAME = 60


@dataclass(frozen=True)
class Entry:
    """One lesson or settings file, in one language."""

    source: str
    """As the course file spells it."""
    brief: Brief
    tag: str

    def path(self, kind: str) -> str:
        """Where its file of this format lies in the course folder."""
        path = f"{self.tag}/{self.brief.name}.{kind}"
        return f"{RECORDS}/{path}" if kind == OUTLINE else path

    @property
    def figure_path(self) -> str:
        return f"page/{self.brief.name}.js"


@dataclass(frozen=True)
class Edition:
    """The course in one language."""

    catalogue: Catalogue
    page: str
    entries: list[Entry]


@dataclass(frozen=True)
class Course:
    settings: CourseSettings
    editions: list[Edition]
    source: Path | None = None
    """The course file."""

    @property
    def entries(self) -> list[Entry]:
        return [entry for edition in self.editions for entry in edition.entries]

    @property
    def files_read(self) -> set[Path]:
        return {path for entry in self.entries for path in entry.brief.files_read} | {*filter(None, [self.source])}


def load_course(path: Path | None = None, changes: Mapping[str, Any] | None = None) -> Course:
    """A course file, or else the built-in lessons, with `changes` laid over it. No run is computed."""
    CourseSettings.check(changes or {})  # first alone, so that the file is not blamed for them
    values = read_toml(path) if path else {}
    try:
        if isinstance(values.get("lesson"), str):
            raise BadInput(f'this is the settings file of a lesson. A course file lists it: lessons = ["{path}"].')
        settings = CourseSettings.check({**values, **(changes or {})})
        return Course(settings, list(_editions(settings, path.parent if path else Path())), path)
    except BadInput as error:
        raise BadInput(f"{path.name}: {error}" if path else str(error)) from None


def _editions(settings: CourseSettings, folder: Path) -> Iterator[Edition]:
    shared = settings.model_dump(include={"theme", "captions", "narrate"}, exclude_none=True)
    tags: set[str] = set()
    for language in settings.languages:
        presentation = Presentation.check({"language": _portable(language)}, {"folder": folder})
        catalogue = Style(presentation).catalogue
        if catalogue.tag.lower() in tags:
            raise BadInput(f"languages has {quote(catalogue.tag)} twice. Each catalogue needs its own language.tag.")
        entries: list[Entry] = []
        for source in settings.lessons:
            brief = load_brief(_portable(source), shared | {"language": presentation.language}, folder)
            name = _free_name(brief.name, {entry.brief.name.casefold() for entry in entries})
            entries.append(Entry(source, replace(brief, name=name), catalogue.tag))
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
