"""A view that travels with riders. It glides, so that it does not shake with their swings."""

import math
from collections.abc import Callable, Sequence
from typing import Protocol, runtime_checkable

from manim_momentum.drawing.view import View
from manim_momentum.widgets.dial import Dial
from optim.objective import Array

_HEAD_START, _GROWTH = 3, 1.3
"""A run is cut into stretches that grow as its clock's pace does: the first is about one step long."""


@runtime_checkable
class Moving(Protocol):
    clock: Dial

    @property
    def last_seen(self) -> float: ...

    def during(self, first: float, last: float) -> Array: ...


def _stretch_at(step: float) -> float:
    return math.log(1 + step / _HEAD_START, _GROWTH)


def _step_at(stretch: float) -> float:
    return _HEAD_START * (_GROWTH**stretch - 1)


def gliding(riders: Sequence[Moving], last: float, view_of: Callable[[list[Array]], View]) -> Callable[[], View]:
    """A quadratic B-spline through views. Each holds the riders for as long as it has any weight."""
    clock, last = riders[0].clock, min(last, max(rider.last_seen for rider in riders))
    views = []
    for stretch in range(round(_stretch_at(last)) + 1):
        begins, ends = (min(_step_at(stretch + reach), last) for reach in (-1.5, 1.5))
        views.append(view_of([rider.during(begins, ends) for rider in riders if rider.last_seen >= begins]))

    def view() -> View:
        stretch = _stretch_at(max(clock.value, 0))
        index = round(stretch)
        share = stretch - index + 0.5
        before, now, after = (views[min(max(at, 0), len(views) - 1)] for at in (index - 1, index, index + 1))
        return before.toward(now, 0.5 + share / 2).toward(now.toward(after, share / 2), share)

    return view
