"""The manual's stills. A page that shows `pictures/NAME.webp` gets it from the example just above that picture,
or from the settings file that is linked in the same row of a table.

It is the film's poster, unless `pictures/NAME.webp#PART` asks for another part of the result: a beat of a settings
file, a command's `svg`, `pdf` or `pptx`, the preview's `prompter`, or a course's `sliders`.
"""

import contextlib
import re
import runpy
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from PIL import Image, ImageOps
from playwright.sync_api import Page, sync_playwright

from manim_momentum import Lesson, api
from manim_momentum.cli.main import main as momentum
from manim_momentum.words.logo import read_logo

DOCS = Path(__file__).parent
WIDTH = 640
PICTURE = r"!\[[^\]]*\]\((?:\.\./)?(pictures/[^#)]+)#?(\w*)\)"
BLOCK = re.compile(rf"^```(\w+)\n((?:(?!```).*\n)*)```\n\n{PICTURE}", re.MULTILINE)
ROW = re.compile(rf"^\|.*\(\.\./(examples/\w+\.toml)\).*{PICTURE}", re.MULTILINE)
DRAFT = "--quality", "480p", "--fps", "1"
poster = partial(api.render, format="png", quality="720p")
quietly = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL)


class Example(NamedTuple):
    language: str
    """That of its code block, or `file` for a linked one. Python that needs PyTorch is marked `py`."""
    text: str
    picture: Path
    part: str


def examples() -> Iterator[Example]:
    for page in sorted(DOCS.rglob("*.md")):
        text = page.read_text(encoding="utf-8")
        rows = [("file", *row) for row in ROW.findall(text)]
        for language, code, picture, part in BLOCK.findall(text) + rows:
            yield Example(language, code, DOCS / picture, part)


def lay_out_files(folder: Path) -> None:
    """Those that the examples expect the reader to have."""
    for name in ("scenes", "examples"):
        shutil.copytree(DOCS.parent / name, folder / name)
    shutil.copy(DOCS / "crest.svg", folder)
    (folder / "my_run.csv").write_text(_first_block("logged-runs.md", "csv"), encoding="utf-8")


def _first_block(page: str, language: str) -> str:
    return (DOCS / page).read_text(encoding="utf-8").split(f"```{language}\n")[1].partition("```")[0]


def draw(example: Example) -> None:
    if not {"py": find_spec("torch"), "latex": shutil.which("pdflatex")}.get(example.language, True):
        print(f"{example.picture} is left as it is, because the program that it shows is not installed.")
        return
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        lay_out_files(Path())
        Path("week4.toml").write_text(_first_block("first-film.md", "toml"), encoding="utf-8")
        toml = _course if example.text.startswith("title") else _settings
        makers = {"sh": _last_command, "toml": toml, "file": _file, "python": _script, "py": _script, "latex": _beamer}
        still = makers[example.language](example.text, example.part).convert("RGB")
    top = still.crop((0, 0, still.width, min(still.height, still.width * 9 // 16)))
    top.thumbnail((WIDTH, WIDTH), Image.Resampling.LANCZOS)
    top.save(example.picture, quality=85, method=6)
    print(example.picture)


def _written_png() -> Image.Image:
    return Image.open(next(Path("media").rglob("*.png")))


def _last_command(text: str, part: str) -> Image.Image:
    command = re.sub(r" --format \S+", "", text.splitlines()[-1].removeprefix("./run "))
    words = shlex.split(command, comments=True)
    if words[:2] == ["momentum", "preview"]:
        return _preview(words, part)
    if words[:2] == ["momentum", "render"]:
        words += ["--format", part or "png", *(DRAFT if part else ("--quality", "720p"))]
    quietly(words)
    if part == "svg":  # the last figure has the shortest name
        return read_logo(min(map(str, Path("media").glob("*.svg")), key=len))
    return _four_pages(next(Path("media").glob(f"*.{part}"))) if part else _written_png()


def _beamer(text: str, _: str) -> Image.Image:
    quietly(["momentum", "render", "valley", "--format", "pdf,png", "--theme", "light", "--out", "."])
    Path("talk.tex").write_text(text, encoding="utf-8")
    quietly(["pdflatex", "-halt-on-error", "talk.tex"])
    return _four_pages(Path("talk.pdf"))


def _four_pages(document: Path) -> Image.Image:
    """Or one row, if there are only two."""
    if document.suffix == ".pptx":
        quietly(["soffice", "--headless", "--convert-to", "pdf", "--outdir", document.parent, document])
    quietly(["pdftoppm", "-png", "-l", "4", "-scale-to", "640", document.with_suffix(".pdf"), "page"])
    pages = sorted(Path().glob("page-*.png"))
    sheet = Image.new("RGB", (1280, 720 if len(pages) > 2 else 360))
    for index, path in enumerate(pages):
        framed = ImageOps.expand(Image.open(path).resize((632, 352)), 4, "grey")
        sheet.paste(framed, (index % 2 * 640, index // 2 * 360))
    return sheet


@contextlib.contextmanager
def _browsing(address: str) -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(300_000)
        page.goto(address)
        yield page


def _preview(words: list[str], part: str) -> Image.Image:
    with subprocess.Popen([*words, "--no-browser"], stdout=subprocess.PIPE, text=True) as server:
        try:
            with _browsing(f"{server.stdout.readline().strip()}#{part}") as page:
                # The prompter does not have to wait for the film.
                page.wait_for_function(
                    "id => (({ naturalWidth, readyState }) => naturalWidth || readyState == 4)(window[id])",
                    arg="line-picture" if part else "film",
                )
                page.wait_for_timeout(2000)  # for the player's spinner to fade
                # The folder for takes is a temporary one here.
                return Image.open(BytesIO(page.screenshot(mask=[page.locator("#folder")], mask_color="#2A3140")))
        finally:
            server.terminate()


def _course(text: str, part: str) -> Image.Image:
    Path("course.toml").write_text(text, encoding="utf-8")
    # The page shows each film's length, which a very low frame rate would round up.
    momentum(["build", "course.toml", "--format", "mp4,png", "--quality", "480p", "--fps", "15"], standalone_mode=False)
    with _browsing(Path("course/index.html").resolve().as_uri()) as page:
        return Image.open(BytesIO((page.locator(".explorer") if part else page).screenshot()))


def _settings(text: str, beat: str) -> Image.Image:
    Path("mine.toml").write_text(text if "lesson =" in text else f'lesson = "race"\n{text}', encoding="utf-8")
    return _file("mine.toml", beat)


def _file(name: str, beat: str) -> Image.Image:
    poster(name, beat=beat or None)
    return _written_png()


def _script(text: str, _: str) -> Image.Image:
    """A script either defines a scene, or makes a film, in which case it makes the poster instead."""

    def as_poster(*target: str, **settings: object) -> api.Video:
        return poster(*target, **settings | {"format": "png"})

    Path("mine.py").write_text(text, encoding="utf-8")
    with mock.patch.object(api, "render", as_poster), mock.patch("manim_momentum.render", as_poster):
        defined = runpy.run_path("mine.py").values()
    if any(isinstance(each, type) and issubclass(each, Lesson) for each in defined):
        poster("mine.py")
    return _written_png()
