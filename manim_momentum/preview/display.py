"""What the page shows, shared between the thread that renders and those that serve."""

import hashlib
import threading
from dataclasses import dataclass, replace
from typing import Any


@dataclass(frozen=True)
class PageState:
    name: str = ""
    status: str = "Starting…"
    error: str | None = None
    storyboard: str | None = None
    """The name of one of the display's files, as is `film`."""
    problems: tuple[str, ...] | None = None
    """None until the layout has been checked."""
    film: str | None = None
    film_is_current: bool = False


class Display:
    """Files are held in memory, so no request can name anything on the disk."""

    def __init__(self, name: str) -> None:
        self.state = PageState(name)
        self.files: dict[str, bytes] = {}
        self._news = threading.Condition()

    def add_file(self, content: bytes, suffix: str) -> str:
        """Its name changes with its content, so a browser never mixes parts of two films."""
        name = hashlib.sha256(content).hexdigest()[:16] + suffix
        self.files[name] = content
        return name

    def update(self, **changes: Any) -> None:
        with self._news:
            self.state = state = replace(self.state, **changes)
            self.files = {name: self.files[name] for name in (state.storyboard, state.film) if name}
            self._news.notify_all()

    def next_state(self, known: PageState | None, patience: float) -> PageState:
        """The state once it differs from `known`, or after `patience` seconds."""
        with self._news:
            self._news.wait_for(lambda: self.state != known, patience)
            return self.state
