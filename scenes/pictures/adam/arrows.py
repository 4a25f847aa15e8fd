"""The first push in its two parts, and what dividing each by its own size makes of them."""

import math
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
from manim import Animation

from manim_momentum.drawing import Dots, Fill, Mark, Stroke, line
from manim_momentum.drawing.box import FRAME
from manim_momentum.drawing.shapes import LINE, THIN
from manim_momentum.scenes.pictures.adam.ground import Ground
from manim_momentum.widgets import Arrow, Box, Dial, Overlay, Tag, Thing, then, together
from manim_momentum.widgets.widget import PATHS
from manim_momentum.widgets.world.badge import Badge
from manim_momentum.widgets.world.tag import plate
from manim_momentum.words.numbers import power_of_ten, rounded
from optim.experiments.adam import AdamExperiment, turning
from optim.geometry import circle
from optim.objective import Array

DIRECTIONS = "along", "across"


def in_brief(size: float) -> str:
    """To two digits, or as the nearest power of ten where those would not fit."""
    if not size or 1e-3 <= size < 1e6:
        return rounded(float(f"{size:.2g}"), 2)
    return "≈" + power_of_ten(round(math.log10(size)))


def _size(slope: float, is_divided: bool) -> str:
    figure = in_brief(abs(slope))
    return f"{figure} ÷ {figure} = 1" if is_divided else figure


def _evened(push: Array, share: float) -> Array:
    """At a `share` of 1, its shorter part has become as long as the longer."""
    return push + share * (np.sign(push) * np.abs(push).max() - push)


def relabelled(before: list[Tag], after: list[Tag]) -> Animation:
    return then(together(*(tag.vanish() for tag in before)), together(*(tag.appear() for tag in after)))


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
        self.on_map = 0.25 * math.hypot(*runs.start) / runs.slopes.max()
        """The step size at which the arrows suit a map of the whole valley."""
        self.evened = Dial(0)
        """At 1, the shorter part has become as long as the longer."""
        self.slider = StepSizeSlider(ground, lambda: self.lr.value / self.large)
        self.whole = Arrow(ground, runs.start, lambda: runs.start + self._move(), "push")
        self.along = Arrow(ground, runs.start, lambda: self._tip(0), "along")
        self.across = Arrow(ground, runs.start, lambda: self._tip(1), "across")

    def _move(self) -> Array:
        return -np.sign(self._runs.start) * self.lr.value * _evened(self._runs.slopes, self.evened.value)

    def _tip(self, axis: int) -> Array:
        return self._runs.start + self._move() * np.where(np.arange(2) == axis, 1, 1 - self._parted.value)

    def reach(self, lr: float) -> Array:
        """Places that hold the arrows at a step size."""
        runs = self._runs
        shares = np.vstack([np.linspace((0, 0), way, 7) for way in np.eye(2)])
        places = runs.start - np.sign(runs.start) * np.maximum(lr * runs.slopes, runs.lr) * shares
        return self._ground.window.nearest(places)

    def split(self, seconds: float) -> Animation:
        return together(self.along.appear(), self.across.appear(), self.whole.vanish(0.6), self._parted.to(1, seconds))

    def sizes(self, is_divided: bool) -> list[Tag]:
        """The slope in each part, or that slope divided by itself."""
        texts = [_size(slope, is_divided) for slope in self._runs.slopes]
        along = math.copysign(1, self._runs.start[0])
        return [
            Tag(self.along, texts[0], toward=90 + 60 * along),
            Tag(self.across, texts[1], toward=90 - 90 * along, at=0.75),
        ]


class TurnedPush:
    """The first push in the turned valley, and its parts along the fixed axes."""

    def __init__(self, ground: Ground, runs: AdamExperiment) -> None:
        turn = turning(runs.angle)
        self._push = push = -runs.valley.gradient(runs.start) @ turn
        self.evened = Dial(0)
        """At 1, the shorter part has become as long as the longer."""

        def tip(*shares: float) -> Array:
            evened = _evened(push, self.evened.value)
            return runs.start + 0.5 * math.hypot(*runs.start) / math.hypot(*push) * (evened * shares) @ turn.T

        self.whole = Arrow(ground, runs.start, partial(tip, 1, 1), "push")
        self.parts = [Arrow(ground, runs.start, partial(tip, 1 - axis, axis), DIRECTIONS[axis]) for axis in (0, 1)]

    def sizes(self, is_divided: bool) -> list[Tag]:
        named = zip(self.parts, self._push, (60, 180), strict=True)
        return [Tag(part, _size(size, is_divided), toward=way, at=0.8) for part, size, way in named]


class Tiles(Overlay):
    """Squares about the flag, which show how the map is stretched."""

    depth_in_picture = PATHS - 0.5

    def __init__(self, ground: Ground) -> None:
        super().__init__(ground)
        self._ground = ground

    def draw(self) -> Iterable[Mark]:
        sides = 1.3 * self._ground.magnification
        xs, ys = (self.world.project((0, 0)) + np.outer(np.arange(-70, 71), sides)).T
        upright = [[(x, FRAME.bottom), (x, FRAME.top)] for x in xs[np.abs(xs) < FRAME.right].tolist()]
        level = [[(FRAME.left, y), (FRAME.right, y)] for y in ys[np.abs(ys) < FRAME.top].tolist()]
        return [Stroke(upright + level, "text", THIN, 0.16)]


class Outline(Thing):
    """One contour, picked out so that the eye can follow the valley's shape."""

    depth_in_picture = PATHS - 0.3

    def __init__(self, ground: Ground, runs: AdamExperiment) -> None:
        super().__init__(ground)
        shape = np.array([1, math.sqrt(runs.gentle / runs.steep)])
        self._ring = shape * circle(120)
        self.size, self.through_the_start = Dial(0.72 * math.hypot(*runs.start)), math.hypot(*runs.start / shape)
        """Half its length."""

    def extent(self) -> Array:
        return self.world.landscape.lift(self.size.value * self._ring)

    def draw(self) -> Iterable[Mark]:
        ring = [self.world.view.project(self.extent()).tolist()]
        return [Fill(ring, "contour", 0.16), Stroke(ring, "contour", LINE)]
