"""What this machine brings to a film: our code, the libraries and the fonts."""

import hashlib
from collections.abc import Iterable
from functools import cache
from importlib import metadata
from importlib.resources import files
from pathlib import Path

from manim_momentum.drawing.fonts import font_book
from manim_momentum.export.files.ledger import digest, file_digest
from manim_momentum.export.imports import Imports
from manim_momentum.words.assets import ASSETS
from manim_momentum.words.lessons import LESSONS

LIBRARY, MATHEMATICS, SCENES = (Path(str(files(name))) for name in ("manim_momentum", "optim", "manim_momentum.scenes"))

_FONT_HEAD = 65536
"""A font begins with the checksums of all its tables, so its first bytes stand for the whole."""


class Installation:
    """Digests by what they affect, taken once for a build."""

    def __init__(self) -> None:
        self._imports = Imports({"optim": MATHEMATICS, "manim_momentum": LIBRARY, "manim_momentum.scenes": SCENES})
        self._content = cache(file_digest)
        counted_elsewhere = ("captions", "lessons", "themes", "page", "preview")
        assets = _sources(*(path for path in ASSETS.iterdir() if path.name not in counted_elsewhere))
        data = {name: content for name, content in assets.items() if not name.endswith(".toml")}
        shared = self._code("manim_momentum.course.jobs", within="optim"), _sources(LIBRARY / "export" / "trace.py")
        self.numbers = digest(shared, data, _versions("numpy", "scipy", "sympy"))
        self.films = digest(self._code("manim_momentum.course.jobs"), assets, _versions("manim"))
        self.pictures = digest(_versions("av", "contourpy", "fontpkg-fira-sans", "pillow", "pycairo", "typst"))
        self.typeface = digest(_versions("fontpkg-fira-sans"))
        self.slides = digest(_versions("python-pptx"))
        self.speech = digest(_versions("piper-tts", "onnxruntime"))
        self.figures = digest(
            _sources(LIBRARY / "course" / "figure.py", LIBRARY / "words" / "numbers.py"),
            self._code("manim_momentum.course.figure", within="optim"),
        )
        self.pages = digest(_sources(LIBRARY / "course", ASSETS / "page"), _versions("jinja2"))

    def experiment(self, lesson: str) -> str:
        """With any data that the lesson keeps beside its words."""
        data = (path for path in (ASSETS / "lessons" / lesson).iterdir() if path.suffix != ".toml")
        return digest(self._code(f"optim.experiments.{lesson}"), _sources(*data))

    def scene(self, lesson: str) -> str:
        formulas = ASSETS / "lessons" / lesson / "formulas.toml"
        return digest(self._code(f"manim_momentum.scenes.{lesson}"), _sources(formulas))

    def answer(self, lesson: str) -> str:
        module = f"manim_momentum.scenes.answers.{lesson}"
        return digest(self._code(module) if module in self._imports.files else {})

    def for_any_scene(self) -> str:
        """A user's scene may import any of our modules."""
        own = [[self.experiment(lesson), self.scene(lesson)] for lesson in LESSONS]
        return digest(self._code(*self._imports.files), own, self.films)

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


def _font_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return f"{path.stat().st_size} {hashlib.sha256(stream.read(_FONT_HEAD)).hexdigest()}"


def _sources(*roots: Path) -> dict[str, str]:
    return {
        path.relative_to(root.parent).as_posix(): file_digest(path)
        for root in roots
        for path in (root, *root.rglob("*"))
        if path.parent.name != "__pycache__" and not path.name.startswith(".") and path.is_file()
    }


def _versions(*names: str) -> dict[str, str | None]:
    return {name: next((found.version for found in metadata.distributions(name=name)), None) for name in names}
