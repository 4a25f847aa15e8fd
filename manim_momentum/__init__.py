"""Explanatory videos of gradient descent with momentum."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from manim_momentum.api import Video, race, render, trace
    from manim_momentum.lesson.base import Lesson
    from manim_momentum.lesson.beats import beat, deeper, loop

__all__ = ["Lesson", "Video", "beat", "deeper", "loop", "race", "render", "trace"]

_HOMES = {"Lesson": "lesson.base", **dict.fromkeys(("beat", "deeper", "loop"), "lesson.beats")}


def __getattr__(name: str) -> Any:
    """Names are loaded on first use, so that commands which draw nothing do not wait for Manim."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'api')}"), name)
