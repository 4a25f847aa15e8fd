"""The `preview` command."""

import os
import threading
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import click

from manim_momentum.cli import options
from manim_momentum.lesson.target import scene_named
from manim_momentum.words.lessons import lesson_called


@click.command()
@options.target
@options.changes
@options.beat
@options.presentation
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="[default: any free port]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def preview(
    target: str, assignments: tuple[str, ...], beat: str | None, port: int, no_browser: bool, **flags: Any
) -> None:
    """Show a lesson in the browser, and again each time its settings or scene file is saved."""
    import webbrowser

    from manim_momentum.preview.display import Display
    from manim_momentum.preview.server import serving
    from manim_momentum.preview.watch import files_named

    changes = options.settings_from(assignments, **flags)
    load = partial(options.spec_from, target, assignments, beat, **flags)
    scene = scene_named(target)
    name = scene[0] if scene else target
    saved = Path(name) if not lesson_called(target) and os.path.isfile(name) else None  # noqa: PTH113 (never raises)
    if saved is None:
        load()  # no save could mend a mistake on the command line

    def sources() -> Iterator[Path]:
        yield from [saved] if saved else []
        yield from files_named(None if scene else saved, changes)

    display = Display(Path(target).name)
    with serving(display, port) as address:
        print(address, flush=True)
        advice = f"Save {name} to see it again." if saved else "Give a settings or scene file to see each save."
        click.echo(f"{advice} Ctrl-C stops.", err=True)
        if not no_browser:  # on a thread, because some browsers do not return until they are closed
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        from manim_momentum.preview.follower import Follower

        Follower(display, load, sources, beat).follow()
