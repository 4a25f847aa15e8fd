"""The manual's stills. A page that shows `pictures/NAME.webp` gets it from the example just above that picture.

It is the film's poster, or for a settings file with `pictures/NAME.webp#BEAT` the end of that beat.
"""

import contextlib
import re
import runpy
import shlex
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from unittest import mock

from PIL import Image

from manim_momentum import Lesson, api
from manim_momentum.cli.main import main as momentum
from manim_momentum.words.logo import read_logo

DOCS = Path(__file__).parent
WIDTH = 640
EXAMPLE = re.compile(r"^```(\w+)\n((?:(?!```).*\n)*)```\n\n!\[.*\]\((pictures/[^#)]+)#?(\w*)\)", re.MULTILINE)
poster = partial(api.render, format="png", quality="720p")


def examples() -> Iterator[tuple[str, str, Path, str | None]]:
    """The language and the text of every example that has a picture, the picture's path, and its beat."""
    for page in sorted(DOCS.glob("*.md")):
        for language, text, picture, beat in EXAMPLE.findall(page.read_text(encoding="utf-8")):
            yield language, text, DOCS / picture, beat or None


def draw(language: str, text: str, picture: Path, beat: str | None) -> None:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("examples").symlink_to(DOCS.parent / "examples")
        log = (DOCS / "logged-runs.md").read_text(encoding="utf-8").split("```csv\n")[1].partition("```")[0]
        Path("my_run.csv").write_text(log, encoding="utf-8")
        toml = _build_course if text.startswith("title") else partial(_render_settings, beat=beat)
        {"sh": _run_last_command, "toml": toml, "python": _run_script}[language](text)
        with _result() as still:
            top = still.convert("RGB").crop((0, 0, still.width, min(still.height, still.width * 9 // 16)))
        top.thumbnail((WIDTH, WIDTH), Image.Resampling.LANCZOS)
        top.save(picture, quality=85, method=6)


def _result() -> Image.Image:
    """The last figure, whose name is the shortest, if figures were asked for; or else the PNG."""
    if figures := [str(path) for path in Path("media").glob("*.svg")]:
        return read_logo(min(figures, key=len))
    return Image.open(next(Path("media").glob("*.png")))


def _build_course(text: str) -> None:
    Path("course.toml").write_text(text, encoding="utf-8")
    momentum(["build", "course.toml", "--out", "media", "--quality", "480p", "--fps", "1"], standalone_mode=False)
    options = [
        "--headless",
        "--no-sandbox",
        "--hide-scrollbars",
        "--window-size=1280,720",
        "--screenshot=media/page.png",
    ]
    subprocess.run(["chromium", *options, Path("media/index.html").resolve().as_uri()], check=True, capture_output=True)


def _run_last_command(text: str) -> None:
    words = shlex.split(text.splitlines()[-1].removeprefix("./run "), comments=True)[1:]
    momentum(words + ["--format", "png", "--quality", "720p"] * (words[0] == "render"), standalone_mode=False)


def _render_settings(text: str, beat: str | None) -> None:
    Path("mine.toml").write_text(text if "lesson =" in text else f'lesson = "race"\n{text}', encoding="utf-8")
    poster("mine.toml", beat=beat)


def _run_script(text: str) -> None:
    """A script either defines a scene, or calls `mm.race`, which then makes its poster in place of its film."""
    Path("mine.py").write_text(text, encoding="utf-8")
    with mock.patch.object(api, "render", poster):
        defined = runpy.run_path("mine.py").values()
    if any(isinstance(each, type) and issubclass(each, Lesson) for each in defined):
        poster("mine.py")
