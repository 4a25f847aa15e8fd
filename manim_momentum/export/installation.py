"""What this machine brings to a film: our code, the libraries and the fonts."""

import hashlib
import platform
import sys
from collections.abc import Iterable
from contextlib import suppress
from importlib import metadata
from importlib.resources import files
from pathlib import Path

import cairo

from manim_momentum.drawing.fonts import font_book
from manim_momentum.export.files.ledger import digest, file_digest
from manim_momentum.export.imports import Imports
from manim_momentum.words.assets import ASSETS
from manim_momentum.words.lessons import LESSONS
from optim import LOADED_AT

LIBRARY, MATHEMATICS, SCENES = (Path(str(files(name))) for name in ("manim_momentum", "optim", "manim_momentum.scenes"))

_LOADING = 2.0
"""Seconds before `LOADED_AT` at which the first of our files may have been read."""
_FONT_HEAD = 65536
"""A font begins with the checksums of all its tables, so its first bytes stand for the whole."""


class Installation:
    """Digests by what they affect, taken once for a build."""

    def __init__(self) -> None:
        self._imports = Imports({"optim": MATHEMATICS, "manim_momentum": LIBRARY, "manim_momentum.scenes": SCENES})
        self.files: dict[Path, str] = {}
        """The content of each file of ours that has gone into a digest."""
        counted_elsewhere = ("captions", "lessons", "themes", "page", "preview")
        assets = self._sources(*(path for path in ASSETS.iterdir() if path.name not in counted_elsewhere))
        data = {name: content for name, content in assets.items() if not name.endswith(".toml")}
        shared = (
            self._code("manim_momentum.course.jobs", within="optim"),
            self._sources(LIBRARY / "export" / "trace.py"),
        )
        self.numbers = digest(shared, data, _versions("numpy", "scipy", "sympy"))
        self.films = digest(self._code("manim_momentum.course.jobs"), assets, _versions("manim"))
        self.pictures = digest(_versions("av", "contourpy", "fontpkg-fira-sans", "pillow", "pycairo", "typst"))
        self.typeface = digest(_versions("fontpkg-fira-sans"))
        self.slides = digest(_versions("python-pptx"))
        self.speech = digest(_versions("piper-tts", "onnxruntime"))
        self.figures = digest(
            self._sources(LIBRARY / "course" / "figure.py", LIBRARY / "words" / "numbers.py"),
            self._code("manim_momentum.course.figure", within="optim"),
        )
        self.pages = digest(self._sources(LIBRARY / "course", ASSETS / "page"), _versions("jinja2"))

    def experiment(self, lesson: str) -> str:
        """With any data that the lesson keeps beside its words."""
        data = (path for path in (ASSETS / "lessons" / lesson).iterdir() if path.suffix != ".toml")
        return digest(self._code(f"optim.experiments.{lesson}"), self._sources(*data))

    def scene(self, lesson: str) -> str:
        formulas = ASSETS / "lessons" / lesson / "formulas.toml"
        return digest(self._code(f"manim_momentum.scenes.{lesson}"), self._sources(formulas))

    def answer(self, lesson: str) -> str:
        module = f"manim_momentum.scenes.answers.{lesson}"
        return digest(self._code(module) if module in self._imports.files else {})

    def for_any_scene(self) -> str:
        """A user's scene may import any of our modules."""
        own = [[self.experiment(lesson), self.scene(lesson)] for lesson in LESSONS]
        return digest(self._code(*self._imports.files), own, self.films)

    def everything(self) -> str:
        """With every library and font, and the machine itself, since a home folder may serve several."""
        libraries = sorted(path.name for folder in _library_folders() for path in folder.glob("*.*-info"))
        machine = [*platform.uname()[:3], platform.machine(), sys.version, cairo.cairo_version()]
        return digest(self.for_any_scene(), libraries, self.fonts(None), machine)

    def is_as_loaded(self) -> bool:
        """Whether the digests are of the code that is running. In a notebook, that may be older than the files."""
        changes = last_changes([*self.files, *_library_folders()]).values()
        return all(changed is not None and changed < LOADED_AT - _LOADING for changed in changes)

    def _content(self, path: Path) -> str:
        if path not in self.files:
            self.files[path] = file_digest(path)
        return self.files[path]

    def _sources(self, *roots: Path) -> dict[str, str]:
        return {
            path.relative_to(root.parent).as_posix(): self._content(path)
            for root in roots
            for path in (root, *root.rglob("*"))
            if path.parent.name != "__pycache__" and not path.name.startswith(".") and path.is_file()
        }

    def _code(self, *modules: str, within: str = "") -> dict[str, str]:
        """The sources of these modules, and of all that they import."""
        reached = (name for name in self._imports.reached_from(*modules) if name.startswith(within))
        return {name: self._content(self._imports.files[name]) for name in reached}

    def fonts(self, families: Iterable[str] | None) -> list[str]:
        """The installed fonts of these families, or of all families."""
        wanted = None if families is None else {family.lower() for family in families}
        if wanted == set():  # listing the installed fonts takes a tenth of a second
            return []
        found = (font for font in font_book(installed=True).fonts() if wanted is None or font.family.lower() in wanted)
        return sorted(map(_font_digest, {Path(font.path) for font in found if font.path}))


def last_changes(paths: Iterable[Path]) -> dict[Path, float | None]:
    """None for a file that is gone. One that is moved into place keeps its time, but not that of its status."""
    changes: dict[Path, float | None] = dict.fromkeys(paths)
    for path in changes:
        with suppress(OSError):
            status = path.stat()
            changes[path] = max(status.st_mtime, status.st_ctime)
    return changes


def _library_folders() -> list[Path]:
    return [folder for folder in map(Path, sys.path) if folder.name.endswith("-packages") and folder.is_dir()]


def _font_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return f"{path.stat().st_size} {hashlib.sha256(stream.read(_FONT_HEAD)).hexdigest()}"


def _versions(*names: str) -> dict[str, str | None]:
    return {name: next((found.version for found in metadata.distributions(name=name)), None) for name in names}
