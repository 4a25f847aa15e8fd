"""What this machine brings to a film: our code, the libraries and the fonts."""

import hashlib
from collections.abc import Iterable
from importlib import metadata
from importlib.resources import files
from pathlib import Path

from manim_momentum.drawing.fonts import font_book
from manim_momentum.export.files.ledger import digest, file_digest
from manim_momentum.words.assets import ASSETS
from manim_momentum.words.lessons import LESSONS

LIBRARY, MATHEMATICS, SCENES = (Path(str(files(name))) for name in ("manim_momentum", "optim", "manim_momentum.scenes"))

_FONT_HEAD = 65536
"""A font begins with the checksums of all its tables, so its first bytes stand for the whole."""


class Installation:
    """Digests by what they affect, taken once for a build."""

    def __init__(self) -> None:
        experiments = {f"{MATHEMATICS.name}/experiments/{lesson}.py" for lesson in LESSONS}
        shared = {name: content for name, content in _sources(MATHEMATICS).items() if name not in experiments}
        self.numbers = digest(shared, _sources(LIBRARY / "export" / "trace.py"), _versions("numpy", "scipy", "sympy"))
        not_in_films = ("cli", "course", "preview", "assets", "scenes")
        counted_elsewhere = ("captions", "lessons", "themes", "page", "preview")
        self.films = digest(
            _sources(*(path for path in LIBRARY.iterdir() if path.name not in not_in_films)),
            _sources(*(path for path in ASSETS.iterdir() if path.name not in counted_elsewhere)),
            _sources(LIBRARY / "course" / "jobs.py", LIBRARY / "course" / "outline.py"),
            _versions("manim"),
        )
        self.pictures = digest(_versions("av", "contourpy", "fontpkg-fira-sans", "pillow", "pycairo", "typst"))
        self.typeface = digest(_versions("fontpkg-fira-sans"))
        self.slides = digest(_versions("python-pptx"))
        self.speech = digest(_versions("piper-tts", "onnxruntime"))
        self.figures = digest(_sources(LIBRARY / "course" / "figure.py", LIBRARY / "words" / "numbers.py"))
        self.pages = digest(_sources(LIBRARY / "course", ASSETS / "page"), _versions("jinja2"))

    def experiment(self, lesson: str) -> str:
        return digest(_sources(MATHEMATICS / "experiments" / f"{lesson}.py"))

    def scene(self, lesson: str) -> str:
        pictures = SCENES / "pictures" / lesson
        formulas = ASSETS / "lessons" / lesson / "formulas.toml"
        return digest(_sources(SCENES / f"{lesson}.py"), _sources(pictures, pictures.with_suffix(".py"), formulas))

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
