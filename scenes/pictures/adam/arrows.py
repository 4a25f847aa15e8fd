"""The first push in its two parts, and what dividing each by its own size makes of them."""

import math
from collections.abc import Iterable

import numpy as np
from manim import Animation

from manim_momentum.drawing import Mark, arrow
from manim_momentum.scenes.pictures.adam.ground import Ground
from manim_momentum.widgets import Arrow, Dial, Gauge, Thing, together
from manim_momentum.widgets.dial import phase
from manim_momentum.widgets.widget import ARROWS
from optim.experiments.adam import AdamExperiment
from optim.objective import Array

DIRECTIONS = "along", "across"


class SplitPush:
    """Its step size has a slider, which goes from `small` to `large`."""

    def __init__(self, ground: Ground, runs: AdamExperiment) -> None:
        self._ground, self._runs, usual = ground, runs, float(f"{1.6 / runs.steep:.2g}")
        self.large = float(f"{2.5 / runs.steep:.2g}")
        self.small = float(f"{min(2.3 * runs.lr / runs.slopes.max(), 0.5 / runs.steep):.2g}")
        self._lr, self._parted = Dial(usual), Dial(0)
        self.evened = Dial(0)
        """At 1, each part is as long as an adaptive method's step size."""
        self.slider = Gauge(ground, "η", usual, 1.1 * self.large)
        self.slider.opened.set_value(1)
        self.whole = Arrow(ground, runs.start, lambda: runs.start + self._move(), "push")
        self.along = Arrow(ground, runs.start, lambda: self._tip(0), "along")
        self.across = Arrow(ground, runs.start, lambda: self._tip(1), "across")

    def _move(self) -> Array:
        """On stretched ground an arrow stands for a slope, so it is not stretched along with it."""
        runs, share = self._runs, self.evened.value
        lengths = (self._lr.value * runs.slopes) ** (1 - share) * runs.lr**share
        return -np.sign(runs.start) * lengths / self._ground.magnification

    def _tip(self, axis: int) -> Array:
        return self._runs.start + self._move() * np.where(np.arange(2) == axis, 1, 1 - self._parted.value)

    def reach(self, lr: float) -> Array:
        """Places that hold the arrows at a step size, and when they are evened."""
        runs = self._runs
        return runs.start - np.sign(runs.start) * np.maximum(lr * runs.slopes, runs.lr) * [(0, 0), (1, 0), (0, 1)]

    def split(self, seconds: float) -> Animation:
        return together(self.along.appear(), self.across.appear(), self.whole.vanish(0.6), self._parted.to(1, seconds))

    def turn_to(self, lr: float, seconds: float) -> Animation:
        return together(self._lr.to(lr, seconds), self.slider.to(lr, seconds))


class EvenSteps(Thing):
    """The evened step from places all over the map. They spread from the start to the flag as `spread` turns."""

    depth_in_picture = ARROWS

    def __init__(self, ground: Ground, runs: AdamExperiment) -> None:
        super().__init__(ground)
        apart, self.spread = max(2.6 * runs.lr, math.hypot(*runs.start) / 14), Dial(0)
        along, across = (np.sign(far) * apart * (np.arange(-2, abs(far) / apart) + 0.5) for far in runs.start.tolist())
        self._tails = np.stack(np.meshgrid(along, across), axis=-1).reshape(-1, 2)
        self._moves = -runs.lr * np.sign(self._tails)
        away = np.hypot(*(self._tails - runs.start).T)
        self._delays = 0.8 * away / away.max()

    def extent(self) -> Array:
        return self.world.landscape.lift(self._tails)

    def draw(self) -> Iterable[Mark]:
        grown = np.array([phase(self.spread.value, delay, delay + 0.2) for delay in self._delays.tolist()])
        tails, tips = (self.world.project(self._tails + share * self._moves) for share in (0, grown[:, None]))
        shown = self.world.camera.room.contains(tails)
        return [arrow(tail, tip, "push", 0.045) for tail, tip in zip(tails[shown], tips[shown], strict=True)]
