"""A world whose ground follows the data: it rises from a floor, and changes with the batch and with the centring."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from manim_momentum.drawing.baked import Backdrop
from manim_momentum.drawing.landscape import GRID, Landscape, Lines
from manim_momentum.drawing.marks import Figure, Mark
from manim_momentum.drawing.terrain import Terrain
from manim_momentum.drawing.view import View
from manim_momentum.drawing.washes import sky
from manim_momentum.widgets import Axis, Box, Dial, StepClock, World
from manim_momentum.widgets.dial import phase
from manim_momentum.widgets.tracking import Memo
from optim.experiments.fit import FitExperiment
from optim.fitting.basin import aspect_of
from optim.fitting.handfuls import SLOW
from optim.objective import Array, Objective

TALL, RIDER = 1.3, 0.18
_SUN = math.radians(-150)
_SMOOTH = 224
"""A bowl has no detail to lose on a coarser grid, and this one is made anew in many frames."""
_CEILING = 1.5
"""As a share of the top. Higher ground is cut off."""


class _TrueHeights(Terrain):
    """Heights are in proportion to the loss, whatever the lowest and the highest are."""

    def __init__(self, objective: Objective, window: Box, top: float) -> None:
        super().__init__(objective, window)
        self.top = top

    def height(self, values: Array) -> Array:
        return np.fmin(values / self.top, _CEILING)


class Ground(World):
    """A shot's `turn` is from the front edge, along which the first parameter runs."""

    def __init__(self, runs: FitExperiment) -> None:
        objective, window = runs.fit.ground(runs.window), _box(runs.window)
        self._runs, self._shaped, self._lined = runs, Memo[Landscape](), Memo[tuple[Lines, Lines]]()
        self.centring, self.widened, self.batch_clock = Dial(0), Dial(0), StepClock()
        self.dealt, self.sampled = Dial(0), Dial(1)
        """How many handfuls have been shown slowly; and at 0 the ground is that of all the rows again."""
        super().__init__(objective, window, aspect=aspect_of(runs.window), rider_size=RIDER)
        self.highest = self._top_of(objective, window)
        self._whole = self._built(objective, window, self.highest)
        self.camera.landscape, self.camera.facing, self.camera.hand = self._whole, 0.0, 1.0
        self.camera.lenses = (0.2,)  # a wide one would make the posts lean

    @property
    def landscape(self) -> Landscape:
        return self._shaped.get(self._shape) if hasattr(self, "_whole") else self._first

    @landscape.setter
    def landscape(self, first: Landscape) -> None:
        self._first = first

    @property
    def window(self) -> Box:
        """It is widened before the data is centred, since the best setting then moves far."""
        share = self.widened.value
        return self._window.toward(_box(self._runs.centred_window), share) if share else self._window

    @window.setter
    def window(self, window: Box) -> None:
        self._window = window

    @property
    def handfuls(self) -> dict[int, float]:
        """The share that each handful has in the ground, by its number. Number 0 is all the rows."""
        sampled, (number, part) = self.sampled.value, divmod(self.dealt.value + self.batch_clock.value, 1)
        part = phase(part, 0, 1) if number >= SLOW else part
        shares = {int(number): sampled * (1 - part), int(number) + 1: sampled * part}
        shares[0] = shares.get(0, 0) + 1 - sampled
        return {number: share for number, share in shares.items() if share > 0}

    def lowest(self) -> Array:
        """Where the flag belongs."""
        runs = self._runs
        whole = runs.centred(share).best if (share := self.centring.value) else runs.basin.best
        return np.sum([share * (runs.handfuls.best(n) if n else whole) for n, share in self.handfuls.items()], axis=0)

    def _top_of(self, objective: Objective, window: Box) -> float:
        highest = float(np.nanmax(Terrain(objective, window).grid(32)[2]))
        return highest if objective.is_convex else min(highest, 2 * max(run.losses.max() for run in self._runs.pair))

    def _built(self, objective: Objective, window: Box, top: float) -> Landscape:
        objective, grid = (_multiplied_out(objective, window), _SMOOTH) if objective.is_convex else (objective, GRID)
        return Landscape(_TrueHeights(objective, window, top), self._first.aspect, TALL, _SUN, self.style.theme, grid)

    def _shape(self) -> Landscape:
        if (share := self.centring.value) or self.widened.value:
            objective = self._runs.centred(share).objective
            return self._built(objective, self.window, (1 + 1.5 * share) * self._top_of(objective, self.window))
        if (handfuls := self.handfuls).keys() == {0}:
            return self._whole
        whole = self._whole.terrain.objective
        parts = [(share, self._runs.handfuls.loss(number) if number else whole) for number, share in handfuls.items()]
        blend = Objective(
            lambda places: np.sum([share * loss(places) for share, loss in parts], axis=0),
            lambda places: np.sum([share * loss.gradient(places) for share, loss in parts], axis=0),
            is_convex=whole.is_convex,
        )
        return self._built(blend, self.window, self.highest)

    @property
    def _lines(self) -> tuple[Lines, Lines]:
        return self._lined.get(self._ribs_and_contours)

    def _ribs_and_contours(self) -> tuple[Lines, Lines]:
        """A rib is what a row of posts traces."""
        window, landscape = self.window, self.landscape
        ribs = [
            np.linspace((window.left, y), (window.right, y), 60) for y, _ in Axis(window.bottom, window.top).ticks(14)
        ]
        return landscape.lines_along(ribs, 0.0002), landscape.contours(160, 0.0001)

    def draw(self) -> Iterable[Mark]:
        view, _ = self.view, self.landscape  # read, so that a new one is drawn
        solid = phase(self.bend.value, 0, 0.3)
        make = partial(self._scenery, view) if solid == 1 else partial(self._fading_in, view, solid)
        return [Backdrop(make)]

    def _fading_in(self, view: View, solid: float) -> list[Mark]:
        return [*sky(view, 0), *([Figure(list(self._scenery(view)), solid)] if solid else [])]


def _multiplied_out(loss: Objective, window: Box) -> Objective:
    """A linear model's loss is a quadratic, whose six terms are far quicker to draw than a sum over rows."""
    middle, sides = np.array(window.center), np.array([window.width, window.height])
    height, slopes = float(loss(middle)), loss.gradient(middle)
    (xx, xy), (_, yy) = ((loss.gradient(middle + np.diag(sides)) - slopes) / sides[:, None]).tolist()

    def value(places: Array) -> Array:
        x, y = places[..., 0] - middle[0], places[..., 1] - middle[1]
        return height + x * (slopes[0] + xx / 2 * x + xy * y) + y * (slopes[1] + yy / 2 * y)

    return replace(loss, value=value)


def _box(window: Array) -> Box:
    return Box(*window.T.ravel().tolist())
