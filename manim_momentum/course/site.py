"""The files of the web page."""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from pathlib import Path

from manim_momentum.course.figure import figure_script
from manim_momentum.course.fingerprints import PAGE_FONTS
from manim_momentum.course.page import page_html
from manim_momentum.course.syllabus import Course
from manim_momentum.drawing.fonts import OUR_FONTS
from manim_momentum.script.remarks import remarks_on_catalogue


def write_site(course: Course, wanted: Collection[str], folder: Path, scratch: Path) -> dict[str, Path]:
    """Write those that are `wanted` into `scratch`. The films must be in `folder` already."""
    texts: dict[str, Callable[[], str]] = {
        **{entry.figure_path: partial(figure_script, entry.brief) for entry in course.editions[0].entries},
        **{edition.page: partial(page_html, course, edition, folder) for edition in course.editions},
    }
    contents = {name: make().encode() for name, make in texts.items() if name in wanted}
    contents |= {name: _font_file(name).read_bytes() for name in PAGE_FONTS if name in wanted}
    (scratch / "page").mkdir()
    for name, content in contents.items():
        (scratch / name).write_bytes(content)
    return {name: scratch / name for name in contents}


def remarks_on_pages(course: Course, written: Collection[str]) -> Iterator[str]:
    for edition in course.editions:
        if edition.page in written:
            shown = {f"page.{key}" for key in edition.catalogue.section("page")}
            for style in (entry.brief.style for entry in edition.entries):
                shown |= {f"{style.lesson}.summary", *map(style.full_key, style.said - {*style.presentation.wording})}
            yield from remarks_on_catalogue(edition.catalogue, shown, ("page.", "slides."))


def _font_file(name: str) -> Path:
    return Path(OUR_FONTS, Path(name).name) if name.endswith(".ttf") else Path(OUR_FONTS).parent / "LICENSE"
