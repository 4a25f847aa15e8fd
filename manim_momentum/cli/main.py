"""The commands."""

import gc
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import click

from manim_momentum.cli import options
from manim_momentum.cli.build import build
from manim_momentum.cli.preview import preview
from manim_momentum.export.failures import exiting_on_failure
from manim_momentum.export.files.pending import all_or_none, write_new
from manim_momentum.export.files.safeguards import protect_inputs
from manim_momentum.export.files.signals import undisturbed
from manim_momentum.export.trace import write_trace
from manim_momentum.lesson.early_start import ready_to_share
from manim_momentum.settings.beats import listed_beats
from manim_momentum.settings.output import FORMATS, SIZES, OutputSettings
from manim_momentum.settings.spec import lesson_named
from manim_momentum.settings.template import settings_template
from manim_momentum.settings.users_code import at_the_users_line
from manim_momentum.words.catalogue import catalogue_template
from manim_momentum.words.lessons import LESSONS
from manim_momentum.words.style import Style


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="manim-momentum")
@click.pass_context
def main(context: click.Context) -> None:
    """Explanatory videos of gradient descent with momentum.

    TARGET is the name of a lesson or the path of a settings file or of a scene file such as mine.py.
    """
    gc.set_threshold(200_000)  # importing Manim makes many objects and no garbage
    context.with_resource(exiting_on_failure())
    context.with_resource(at_the_users_line())


@main.command("list")
def list_lessons() -> None:
    """List the lessons and their beats. A deeper beat plays only if you ask for it."""
    for lesson in LESSONS:
        usual, deeper = listed_beats(lesson)
        print(f"{lesson:<18}{Style(lesson=lesson).title}\n{'':<18}beats: {usual}")
        if deeper:
            print(f"{'':<18}deeper: {deeper}")


@main.command()
@options.target
@options.changes
@click.option("--format", "formats", multiple=True, metavar="LIST", help=f"Of {', '.join(FORMATS)}.  [default: mp4]")
@options.out("media")
@options.beat
@click.option("--quality", metavar="|".join(SIZES), help="[default: 1080p; 480p for a GIF]")
@click.option("--fps", metavar="N", help="[default: 30; at most 25 for a GIF]")
@options.presentation
def render(formats: tuple[str, ...], out: Path, quality: str | None, fps: str | None, **chosen: Any) -> None:
    """Make a film. An MP4 or WebM comes with its subtitles; a GIF is the lesson's loop."""
    output = OutputSettings.check(
        options.given(format=",".join(formats) or None, quality=quality, fps=fps, beat=chosen["beat"])
    )
    with ready_to_share(chosen["target"], output):
        spec = options.spec_from(**chosen)
        with undisturbed():  # a library that is being imported may swallow a Ctrl-C
            from manim_momentum.export.outputs import deliver

        with redirect_stdout(sys.stderr):  # stdout is for paths, and Manim logs there
            paths = deliver(spec, output, out)
    print(*paths, sep="\n")


@main.command()
@options.target
@options.changes
@options.out("media")
@options.beat
@options.presentation
def storyboard(out: Path, **chosen: Any) -> None:
    """Make a contact sheet of a lesson, and list its layout problems."""
    spec = options.spec_from(**chosen)
    name = f"{spec.name}-storyboard.png"
    protect_inputs([out / name], spec.files_read)
    from manim_momentum.export.storyboard import write_storyboard
    from manim_momentum.playback.film import make_film
    from manim_momentum.playback.layout_check import check_layout

    with redirect_stdout(sys.stderr):
        film = make_film(spec, allow_missing_glyphs=True, beat=chosen["beat"])
        problems = "\n".join(map(str, check_layout(film)))
        with all_or_none(out) as pending:
            write_storyboard(film, pending.path(name))
    print(problems or "No layout problems.", *pending.written, sep="\n")


@main.command()
@options.target
@options.changes
def trace(**chosen: Any) -> None:
    """Print the runs as CSV: run,step,x,y,loss."""
    runs = options.spec_from(**chosen).runs
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    write_trace(runs, sys.stdout)


@main.command()
@click.argument("lesson", metavar="LESSON|language")
@click.option("--out", type=Path, metavar="FILE", help="Write this file, which must not exist yet.")
def init(lesson: str, out: Path | None) -> None:
    """Print a commented settings file to start from, or a catalogue to translate.

    For example: momentum init valley --out mine.toml
    """
    is_catalogue = lesson.lower() == "language"
    text = catalogue_template() if is_catalogue else settings_template(lesson_named(lesson, "language"))
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    if out:
        write_new(out, text)
    print(out or text.rstrip("\n"))


main.add_command(build)
main.add_command(preview)
