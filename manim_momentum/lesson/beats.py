"""Marking the methods of a lesson as its beats."""

from collections.abc import Callable
from typing import Any, TypeVar, overload

Method = TypeVar("Method", bound=Callable[[Any], None])


def beat(method: Method) -> Method:
    """Beats play in the order in which they are written. Each is a chapter and a slide, and can be rendered alone."""
    method.__dict__["is_loop"] = False
    return method


@overload
def deeper(method: Method, /) -> Method: ...
@overload
def deeper(*, part_of: str) -> Callable[[Method], Method]: ...
def deeper(method: Method | None = None, /, *, part_of: str = "") -> Method | Callable[[Method], Method]:
    """A beat with a side result. It plays only where `beats` names it or the beat that it is `part_of`, or is "all"."""

    def mark(method: Method) -> Method:
        method.__dict__["deeper"] = {method.__name__, part_of}
        return beat(method)

    return mark(method) if method else mark


def loop(method: Method) -> Method:
    """The one beat that makes the lesson's GIF: at most ten seconds, with a still camera."""
    method.__dict__["is_loop"] = True
    return method


def beats_of(lesson: type) -> dict[str, bool]:
    """Each beat's name, and whether it is the loop. A subclass may replace a beat, and its new beats come last."""
    members = (member for owner in reversed(lesson.__mro__) for member in vars(owner).items())
    return {name: value.is_loop for name, value in members if "is_loop" in getattr(value, "__dict__", ())}
