"""The `build` command."""

import sys
from pathlib import Path
from typing import Any

import click

from manim_momentum.cli import options
from manim_momentum.settings.output import FORMATS, SIZES


@click.command()
@click.argument("course_file", metavar="[COURSE.toml]", required=False, type=Path)
@options.out("course")
@click.option("--format", "formats", multiple=True, metavar="LIST", help=f"Of {', '.join(FORMATS)}.")
@click.option("--language", "languages", multiple=True, metavar="LIST", help="Of en, zh-Hans, zh-Hant, or files.")
@click.option("--quality", metavar="|".join(SIZES))
@click.option("--fps", metavar="N")
@options.theme
@options.captions
@click.option("--narrate/--no-narrate", default=None, help="Speak the captions.")
def build(
    course_file: Path | None, out: Path, formats: tuple[str, ...], languages: tuple[str, ...], **flags: Any
) -> None:
    """Make a course's films and web page, ready to upload.

    With no file, the course is every built-in lesson in English. Options override the file. Only what has changed is
    made again.
    """
    from manim_momentum.course.building import build_course
    from manim_momentum.course.syllabus import load_course

    names = [options.from_here("language", name.strip()) for listed in languages for name in listed.split(",")]
    changes = options.given(formats=",".join(formats) or None, languages=names or None, **flags)
    course = load_course(course_file, changes)
    report = build_course(course, out)
    notes = [f"Removed {path}" for path in report.removed] + [f"Kept your edited {path}" for path in report.edited]
    for note in notes if report.written or report.removed else [*notes, "Everything is up to date."]:
        print(note, file=sys.stderr)
    page = out / course.editions[0].page
    print(*(path for path in report.written if path != page), page, sep="\n")
