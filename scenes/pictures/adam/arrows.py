"""The first push in its two parts, and what dividing each by its own size makes of them."""

import math
from collections.abc import Callable, Iterable

import numpy as np
from manim import Animation

from manim_momentum.drawing import Dots, Mark, Stroke, arrow, line
from manim_momentum.drawing.box import FRAME
from manim_momentum.drawing.shapes import THIN
from manim_momentum.scenes.pictures.adam.ground import Ground
from manim_momentum.widgets import Arrow, Box, Dial, Overlay, Thing, together
from manim_momentum.widgets.dial import phase
from manim_momentum.widgets.widget import ARROWS, PATHS
from manim_momentum.widgets.world.badge import Badge
from manim_momentum.widgets.world.tag import plate
from optim.experiments.adam import AdamExperiment
from optim.objective import Array

DIRECTIONS = "along", "across"


class StepSizeSlider(Badge):
    def __init__(self, ground: Ground, share: Callable[[], float]) -> None:
        super().__init__(ground)
        self._share = share

    def draw(self) -> Iterable[Mark]:
        left, top = self.corner(0)
        name = self.letter(self.style.say("step_size") + " " + self.style.formula("η"), (left, top), (0, 1), 0.38)
        track = Box(left + 0.1, top - 0.75, left + 3, top - 0.75)
        yield from (plate(name.box.union(track.grown(0.12))), name, line(track[:2], track[2:], "muted", 0.03))
        yield Dots([track.at(self._share(), 0)], 0.12, "text")


class SplitPush:
    """Its step size has a slider, which goes from `small` to `large`."""

    def __init__(self, ground: Ground, runs: AdamExperiment) -> None:
        self._ground, self._runs = ground, runs
        self.small, self.large = min(1.65 * runs.lr / runs.slopes.max(), 0.5 / runs.steep), 2.5 / runs.steep
        self.lr, self._parted = Dial(1.5 / runs.steep), Dial(0)
        self.evened = Dial(0)
        """At 1, each part is as long as an adaptive method's step size."""
        self.slider = StepSizeSlider(ground, lambda: self.lr.value / self.large)
        self.whole = Arrow(ground, runs.start, lambda: runs.start + self._move(), "push")
        self.along = Arrow(ground, runs.start, lambda: self._tip(0), "along")
        self.across = Arrow(ground, runs.start, lambda: self._tip(1), "across")

    def _move(self) -> Array:
        """On stretched ground an arrow stands for a slope, so it is not stretched along with it."""
        runs, share = self._runs, self.evened.value
        lengths = (self.lr.value * runs.slopes) ** (1 - share) * runs.lr**share
        return -np.sign(runs.start) * lengths / self._ground.magnification

    def _tip(self, axis: int) -> Array:
        return self._runs.start + self._move() * np.where(np.arange(2) == axis, 1, 1 - self._parted.value)

    def reach(self, lr: float) -> Array:
        """Places that hold the arrows at a step size, and when they are evened."""
        runs = self._runs
        shares = np.vstack([np.linspace((0, 0), way, 7) for way in np.eye(2)])
        places = runs.start - np.sign(runs.start) * np.maximum(lr * runs.slopes, runs.lr) * shares
        return places.clip(self._ground.window[:2], self._ground.window[2:])

    def split(self, seconds: float) -> Animation:
        return together(self.along.appear(), self.across.appear(), self.whole.vanish(0.6), self._parted.to(1, seconds))


class Tiles(Overlay):
    """At the start, the ground drops by as much along a tile as across it. So equal slopes make them square."""

    depth_in_picture = PATHS - 0.5

    def __init__(self, ground: Ground, runs: AdamExperiment) -> None:
        super().__init__(ground)
        self._start, self._side = runs.start, runs.lr / 2 * np.sqrt(runs.slopes[::-1] / runs.slopes)

    def draw(self) -> Iterable[Mark]:
        corner, opposite = self.world.project([self._start, self._start + self._side])
        xs, ys = (corner + np.outer(np.arange(-70, 71), opposite - corner)).T
        upright = [[(x, FRAME.bottom), (x, FRAME.top)] for x in xs[np.abs(xs) < FRAME.right].tolist()]
        level = [[(FRAME.left, y), (FRAME.right, y)] for y in ys[np.abs(ys) < FRAME.top].tolist()]
        return [Stroke(upright, "along", THIN, 0.4), Stroke(level, "across", THIN, 0.4)]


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
