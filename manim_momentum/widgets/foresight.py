"""Trying animations out before they are played, to learn what the picture will be."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from manim import Animation, AnimationGroup, Mobject

from manim_momentum.widgets.dial import Tween
from manim_momentum.widgets.widget import Entrance, Widget


class _Timed(NamedTuple):
    tween: Tween
    start: float
    seconds: float


def _timed(animation: Animation, start: float, seconds: float) -> Iterator[_Timed]:
    if isinstance(animation, Tween):
        yield _Timed(animation, start, seconds)
    elif isinstance(animation, AnimationGroup) and animation.max_end_time:
        pace = seconds / animation.max_end_time
        for part, first, last in animation.anims_with_timings.tolist():
            yield from _timed(part, start + pace * first, pace * (last - first))


class Foresight:
    """Only tweens are tried, since they can be undone."""

    def __init__(self, animations: Sequence[Animation], shown: Sequence[Mobject]) -> None:
        tweens = (timed for animation in animations for timed in _timed(animation, 0, animation.run_time))
        self._tweens = sorted(tweens, key=lambda timed: timed.start)
        self.seconds = max((start + seconds for _, start, seconds in self._tweens), default=0)
        there: set[object] = {part for mobject in shown for part in mobject.get_family()}
        entering = (tween.widget for tween, _, _ in self._tweens if isinstance(tween, Entrance))
        coming = [widget for widget in entering if widget not in there]
        for widget in coming:
            widget.opacity = 0
        self.widgets = [widget for widget in dict.fromkeys([*shown, *coming]) if isinstance(widget, Widget)]
        """Those that are there or will come. Until one comes, it has no opacity."""

    def moments(self, apart: float) -> Iterator[float]:
        """While the caller has a time in hand, all is as it will be then. Afterwards, all is as it was."""
        opacities = {widget: widget.opacity for widget in self.widgets}
        waiting, begun = self._tweens[::-1], list[_Timed]()
        try:
            for time in np.linspace(0, self.seconds + 1e-6, int(self.seconds / apart) + 2)[1:].tolist():
                for timed in begun:
                    _advance(timed, time)
                while waiting and waiting[-1].start < time:
                    begun.append(waiting.pop())
                    begun[-1].tween.begin()
                    _advance(begun[-1], time)
                yield time
        finally:
            for timed in reversed(begun):
                timed.tween.undo()
            for widget, opacity in opacities.items():
                widget.opacity = opacity


def _advance(timed: _Timed, time: float) -> None:
    timed.tween.interpolate(min((time - timed.start) / max(timed.seconds, 1e-9), 1))
