"""Numbers that change over time, and the animation that changes them."""

import math
from collections.abc import Callable
from typing import Any

from manim import Animation, Mobject, Scene, ValueTracker, rate_functions

from manim_momentum.widgets.tracking import tracked

ease = rate_functions.ease_in_out_sine


class Tween(Animation):
    """Calls `apply` with the share of its time that has passed. Unlike Manim's animations, it copies nothing."""

    def __init__(
        self,
        mobject: Mobject,
        apply: Callable[[float], object],
        seconds: float,
        prepare: Callable[[], None] = lambda: None,
        **options: Any,
    ) -> None:
        """`prepare` is called as it begins, which in a sequence is well after it was made."""
        options.setdefault("rate_func", ease)
        super().__init__(mobject, run_time=seconds, introducer=True, **options)
        self._apply, self._prepare = apply, prepare
        self._is_over = False

    def _setup_scene(self, scene: Scene) -> None:
        pass

    def begin(self) -> None:
        self._prepare()
        self._is_over = False
        self.interpolate(0)

    def undo(self) -> None:
        """Go back to how things stood when it began."""
        self._apply(0.0)

    def update_mobjects(self, dt: float) -> None:
        pass

    def interpolate(self, alpha: float) -> None:
        if not self._is_over:  # Manim goes on calling until the longest animation ends, which would undo later ones
            self._is_over = alpha >= 1
            self._apply(1.0 if self._is_over else self.rate_func(alpha))


class Dial(ValueTracker):
    """A number that can be animated. A widget that reads `value` while it draws is redrawn whenever it changes."""

    def _read(self) -> float:
        return self.points.item(0)

    def get_value(self) -> float:
        return tracked(self._read)

    @property
    def value(self) -> float:
        return self.get_value()

    def to(self, target: float, seconds: float = 1.0, **options: Any) -> Animation:
        """Turn smoothly from the value that it has when the animation begins."""
        start = 0.0

        def prepare() -> None:
            nonlocal start
            start = self.value

        def turn(share: float) -> None:
            self.set_value(target if share == 1 else start + (target - start) * share)

        return Tween(self, turn, seconds, prepare, **options)


def phase(value: float, start: float, end: float) -> float:
    """0 up to `start`, 1 from `end` on, and smooth between."""
    return (1 - math.cos(math.pi * min(max((value - start) / (end - start), 0.0), 1.0))) / 2
