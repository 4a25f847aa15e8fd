"""What the page shows, shared between the thread that renders and those that serve."""

import hashlib
import secrets
import threading
from dataclasses import dataclass, replace
from typing import Any

from manim_momentum.preview.prompter import Prompter, PrompterLine


@dataclass(frozen=True)
class StoryboardFrame:
    picture: str
    """The name of one of the display's files."""
    start: float
    """Where its sentence begins in the film."""
    text: str


@dataclass(frozen=True)
class PageState:
    name: str = ""
    permit: str = ""
    """The page sends it back with a take. No other page can read it."""
    status: str = "Starting…"
    error: str | None = None
    storyboard: tuple[StoryboardFrame, ...] = ()
    redrawn: int = 0
    """How many of the storyboard's frames are up to date. The rest are from an earlier save."""
    problems: tuple[str, ...] | None = None
    """None until the layout has been checked."""
    film: str | None = None
    film_is_current: bool = False
    recordings: str = ""
    """The folder, if the voice is one."""
    lines: tuple[PrompterLine, ...] = ()

    @property
    def files(self) -> set[str | None]:
        return {self.film, *(frame.picture for frame in self.storyboard), *(line.picture for line in self.lines)}


class Display:
    """Files are held in memory, so no request can name anything on the disk."""

    def __init__(self, name: str) -> None:
        self.state = PageState(name, secrets.token_urlsafe())
        self.files: dict[str, bytes] = {}
        self.prompter = Prompter()
        self._news = threading.Condition()

    def add_file(self, content: bytes, suffix: str) -> str:
        """Its name changes with its content, so a browser never mixes parts of two films."""
        name = hashlib.sha256(content).hexdigest()[:16] + suffix
        self.files[name] = content
        return name

    def update(self, **changes: Any) -> None:
        with self._news:
            before, self.state = self.state, replace(self.state, **changes)
            for name in filter(None, before.files - self.state.files):
                del self.files[name]
            self._news.notify_all()

    def next_state(self, known: PageState | None, patience: float) -> PageState:
        """The state once it differs from `known`, or after `patience` seconds."""
        with self._news:
            self._news.wait_for(lambda: self.state != known, patience)
            return self.state
