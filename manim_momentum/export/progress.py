"""The one progress bar."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

import rich.progress
from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TextColumn, TimeRemainingColumn

Progress = Callable[[int], AbstractContextManager[Callable[[int], None]]]
"""Given the number of frames, it gives a function to call with each further number that is done."""


@contextmanager
def progress_bar(name: str, total: int, shown: bool = True) -> Iterator[Callable[[int], None]]:
    """Gives a function that advances the bar. Without a terminal there is no bar."""
    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    hidden = not (shown and console.is_terminal)
    with rich.progress.Progress(
        *columns, console=console, transient=True, refresh_per_second=4, disable=hidden
    ) as progress:
        task = progress.add_task(name, total=total)
        yield lambda done: progress.advance(task, done)
