"""Changing what a signal does, for the length of a block."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType


@contextmanager
def handling(number: signal.Signals, handler: Callable[[int, FrameType | None], object] | int) -> Iterator[None]:
    """Does nothing outside the main thread, where Python allows no handler to be set."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, previous)


@contextmanager
def undisturbed() -> Iterator[None]:
    """A Ctrl-C or SIGTERM waits until the block is over. A process or thread that is half started cannot be ended."""
    waiting: list[int] = []

    def note(number: int, _: FrameType | None) -> None:
        waiting.append(number)

    with handling(signal.SIGINT, note), handling(signal.SIGTERM, note):
        yield
    if waiting:
        signal.raise_signal(waiting[0])
