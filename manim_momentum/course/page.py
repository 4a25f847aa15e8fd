"""The course page of each language, and the files that it loads."""

import base64
from collections.abc import Callable, Collection, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from manim_momentum.course.embed import Track, snippets
from manim_momentum.course.figure import figure_script, figure_view
from manim_momentum.course.fingerprints import PAGE_FONTS
from manim_momentum.course.outline import read_outline, read_quiz, reworded
from manim_momentum.course.syllabus import OUTLINE, Course, CourseEntry, Edition
from manim_momentum.drawing.fonts import OUR_FONTS
from manim_momentum.export import subtitles
from manim_momentum.export.remarks import remarks_on_catalogue
from manim_momentum.playback.timeline import Timeline
from manim_momentum.settings.as_text import settings_text
from manim_momentum.settings.output import FORMATS, OutputSettings
from manim_momentum.words.assets import ASSETS
from manim_momentum.words.theme import Theme, hex_digits


def page_html(course: Course, edition: Edition, folder: Path) -> str:
    templates = Environment(
        loader=FileSystemLoader(ASSETS / "page"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["clock"] = lambda seconds: f"{int(seconds) // 60}:{int(seconds) % 60:02}"
    theme, words = _theme(course), edition.catalogue.section("page")
    return templates.get_template("course.html").render(
        title=course.settings.title or words["title"],
        words=words,
        edition=edition,
        editions=course.editions,
        colors={role: "#" + hex_digits(theme[role]) for role in theme},
        scheme="dark" if sum(theme["background"]) < sum(theme["text"]) else "light",
        lessons=[_lesson_view(course, entry, folder) for entry in edition.entries],
    )


def _theme(course: Course) -> Theme:
    """The first lesson's, with those colours of the user's that all the lessons share."""
    first, *others = (entry.spec.presentation for entry in course.editions[0].entries)
    return Theme(first.theme, first.colors if all(other.colors == first.colors for other in others) else None)


def _lesson_view(course: Course, entry: CourseEntry, folder: Path) -> dict[str, Any]:
    spec, style = entry.spec, entry.spec.style
    files = {kind: entry.path(kind) for kind in FORMATS if kind in course.settings.formats}
    timeline = read_outline(folder / entry.path(OUTLINE))
    title = str(style.title) or spec.name
    subtitled = spec.presentation.captions == "off"
    tracks = {track.tag: track for track in _tracks(course, entry, timeline, folder)}
    return {
        "name": spec.name,
        "title": title,
        "summary": spec.summary,
        "quiz": read_quiz(folder / entry.path(OUTLINE)),
        "files": files,
        "sizes": {kind: (folder / path).stat().st_size for kind, path in files.items()},
        "timeline": timeline,
        "tracks": tracks.values(),
        "subtitled": subtitled,
        "settings": settings_text(spec),
        "snippets": snippets(title, files, tracks.get(entry.tag), subtitled),
        "figure": figure_view(entry),
    }


def _tracks(course: Course, entry: CourseEntry, timeline: Timeline, folder: Path) -> Iterator[Track]:
    """Subtitles in every language, timed to this film. They are inline, as Chromium loads none from file://."""
    fps = OutputSettings(fps=course.settings.fps).rate
    for other in course.entries:
        if other.spec.name != entry.spec.name:
            continue
        if cut := reworded(timeline, read_outline(folder / other.path(OUTLINE)), fps):
            source = "data:text/vtt;base64," + base64.b64encode(subtitles.vtt(cut).encode()).decode()
            yield Track(other.tag, other.spec.style.catalogue["language.name"], source)


def write_site(course: Course, wanted: Collection[str], folder: Path, scratch: Path) -> dict[str, Path]:
    """Write those that are `wanted` into `scratch`. The films must be in `folder` already."""
    texts: dict[str, Callable[[], str]] = {
        **{entry.figure_path: partial(figure_script, entry.spec) for entry in course.editions[0].entries},
        **{edition.page: partial(page_html, course, edition, folder) for edition in course.editions},
    }
    contents = {name: make().encode() for name, make in texts.items() if name in wanted}
    contents |= {name: _font_file(name).read_bytes() for name in PAGE_FONTS if name in wanted}
    (scratch / "page").mkdir()
    for name, content in contents.items():
        (scratch / name).write_bytes(content)
    return {name: scratch / name for name in contents}


def remarks_on_pages(course: Course, written: Collection[str], folder: Path) -> Iterator[str]:
    for edition in course.editions:
        if edition.page in written:
            shown = {f"page.{key}" for key in edition.catalogue.section("page")}
            for style in (entry.spec.style for entry in edition.entries):
                shown |= {f"{style.lesson}.summary", *map(style.full_key, style.said - {*style.presentation.wording})}
            for quiz in (read_quiz(folder / entry.path(OUTLINE)) for entry in edition.entries):
                shown.update(quiz["keys"] if quiz else ())
            yield from remarks_on_catalogue(edition.catalogue, shown, ("page.", "slides."))


def _font_file(name: str) -> Path:
    return Path(OUR_FONTS, Path(name).name) if name.endswith(".ttf") else Path(OUR_FONTS).parent / "LICENSE"
