"""Manim's ValueTracker, where a dial or a clock is wanted."""

import inspect
from collections.abc import Callable
from functools import wraps
from types import MethodType
from typing import Any, Self

from manim import ValueTracker

from manim_momentum.widgets.clock import StepClock
from manim_momentum.widgets.dial import Dial
from manim_momentum.widgets.tracking import tracked

_untracked = ValueTracker.get_value


@wraps(_untracked)
def _get_value(tracker: ValueTracker) -> float:
    return tracked(MethodType(_untracked, tracker))


# So that a widget which reads any tracker is drawn again when it changes, as with a dial.
ValueTracker.get_value = _get_value  # type: ignore[method-assign,assignment]


class _TrackerClock(StepClock):
    def __init__(self, tracker: ValueTracker) -> None:
        self._tracker = tracker
        super().__init__(_untracked(tracker))

    def _read(self) -> float:
        return max(float(_untracked(self._tracker)), 0.0)  # an easing may overshoot, and no step comes before 0

    def set_value(self, value: float) -> Self:
        self._tracker.set_value(value)
        return self


def taking_trackers(make: Callable[..., None]) -> Callable[..., None]:
    """The constructor, which now takes a ValueTracker for its parameter `clock`, if it has one."""
    signature = inspect.signature(make)

    @wraps(make)
    def with_clock(*arguments: Any, **options: Any) -> None:
        given = signature.bind(*arguments, **options)
        if isinstance(clock := given.arguments.get("clock"), ValueTracker) and not isinstance(clock, Dial):
            given.arguments["clock"] = _TrackerClock(clock)
        make(*given.args, **given.kwargs)

    return with_clock if "clock" in signature.parameters else make
