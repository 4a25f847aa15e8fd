"""Marking the methods of a lesson as its beats, and choosing among them."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar, overload

from manim_momentum.words.presentation import ALL_BEATS

Method = TypeVar("Method", bound=Callable[[Any], None])


@dataclass(frozen=True)
class BeatKind:
    """A decorator. With `part_of`, the setting `beats` keeps this beat whenever it names that one."""

    is_loop: bool = False
    is_deeper: bool = False
    part_of: str | None = None

    @overload
    def __call__(self, method: Method, /) -> Method: ...
    @overload
    def __call__(self, /, *, part_of: str) -> "BeatKind": ...
    def __call__(self, method: Method | None = None, /, *, part_of: str | None = None) -> "Method | BeatKind":
        if method is None:
            return replace(self, part_of=part_of)
        vars(method)["beat_kind"] = self
        return method


beat = BeatKind()
"""Beats play in the order in which they are written. Each is a chapter and a slide, and can be rendered alone."""
deeper = BeatKind(is_deeper=True)
"""A beat with a side result, which plays only when it is asked for. Later beats must not need it."""
loop = BeatKind(is_loop=True)
"""The one beat that makes the lesson's GIF: about ten seconds, with a still camera."""


def beats_of(lesson: type) -> dict[str, BeatKind]:
    """A subclass may replace a beat, and its new beats come last. A replacement is deeper only if it is marked so."""
    kinds: dict[str, BeatKind] = {}
    for owner in reversed(lesson.__mro__):
        for name, member in vars(owner).items():
            if kind := getattr(member, "__dict__", {}).get("beat_kind"):
                kinds[name] = kind
            elif name in kinds:
                kinds[name] = replace(kinds[name], is_deeper=False)
    return kinds


def kept_by(names: Collection[str], kinds: Mapping[str, BeatKind]) -> list[str]:
    """The beats that these names in the setting `beats` stand for."""
    return [name for name, kind in kinds.items() if ALL_BEATS in names or name in names or kind.part_of in names]
