"""The loss of a setting, stood on the floor as a post."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from manim import Animation

from manim_momentum.drawing.marks import Dots, Mark, Stroke
from manim_momentum.drawing.shapes import BOLD, DASHED, LINE, THIN
from manim_momentum.scenes.pictures.fit.dials import Dials
from manim_momentum.scenes.pictures.fit.ground import Ground
from manim_momentum.scenes.pictures.fit.knobs import COLORS
from manim_momentum.scenes.pictures.fit.scatter import MISS
from manim_momentum.widgets import Dial, Overlay
from manim_momentum.widgets.dial import Tween, phase
from manim_momentum.widgets.widget import ARROWS
from optim.experiments.fit import FitExperiment
from optim.geometry import grid_of
from optim.history import between
from optim.objective import Array

COLUMNS, ROWS = 13, 11


def post_at(world: Ground, settings: Array) -> Array:
    """The foot, on the ground as far as it has risen, and the tip, in the frame."""
    points = world.landscape.lift(settings)
    return np.stack([world.view.project(points), replace(world.view, bend=1.0).project(points)], axis=-2)


class Posts(Overlay):
    """They stand on a grid, and are planted in order: two alone, then the second one's row, then row after row."""

    depth_in_picture = ARROWS
    world: Ground

    def __init__(self, world: Ground, runs: FitExperiment, setting: Dials) -> None:
        super().__init__(world)
        self.axis = int(np.argmax(np.ptp(runs.window, axis=1) / runs.basin.reach(runs.drop)))
        """The parameter that changes along a row: the one on which the ground bends more."""
        shares = grid_of(np.linspace(0, 1, COLUMNS), np.linspace(0, 1, ROWS))
        grid = runs.window[:, 0] + np.ptp(runs.window, axis=1) * (0.02 + 0.96 * np.roll(shares, self.axis, axis=-1))
        self.row, self._setting = grid[ROWS // 2], setting
        self.first = _nearest(
            grid[1:-1, 1:-1].reshape(-1, 2), runs.basin.best + 0.82 * (runs.start - runs.basin.best), runs
        )
        inner = self.row[1:-1]
        misfits = np.nan_to_num(np.abs(runs.fit.objective(inner) / runs.fit.objective(self.first) - 0.55), nan=9)
        apart = np.abs(inner - self.first)[:, self.axis] / np.ptp(runs.window[self.axis])
        self.second = inner[np.argmin(misfits - apart)]
        others = [*range(ROWS // 2 + 1, ROWS), *range(ROWS // 2 - 1, -1, -1)]
        self._route = np.vstack([self.row, *(grid[row, :: 1 if turn % 2 else -1] for turn, row in enumerate(others))])
        self.alone, self.planted, self.joined = (Dial(0), Dial(0)), Dial(0), Dial(0)

    def plant(self, count: int, seconds: float, haste: float = 1) -> Animation:
        """Up to so many posts, while the setting visits each. A `haste` above 1 makes it go ever faster."""
        before = 0.0

        def prepare() -> None:
            nonlocal before
            before = self.planted.value

        def visit(share: float) -> None:
            self.planted.set_value(planted := before + (count - before) * share)
            self._setting.set(between(self._route, planted - 1))

        return Tween(self.planted, visit, seconds, prepare, rate_func=lambda share: (share + share**haste) / 2)

    def draw(self) -> Iterable[Mark]:
        world, count = self.world, int(self.planted.value + 1e-9)
        settings = np.vstack([self.first, self.second, self._route[:count]])
        grown = np.r_[[dial.value for dial in self.alone], np.ones(count)]
        posts = post_at(world, settings[grown > 0])
        posts[:, 1] = posts[:, 0] + grown[grown > 0, None] * (posts[:, 1] - posts[:, 0])
        if bend := world.bend.value:
            posts = posts[world.landscape.sightlines(world.view).sees(world.landscape.lift(settings[grown > 0]))]
        crowd = phase(self.planted.value, COLUMNS, 4 * COLUMNS)
        yield Stroke(posts.tolist(), MISS, BOLD + (THIN - BOLD) * crowd, (1 - 0.55 * crowd) * (1 - 0.3 * bend))
        if joined := self.joined.value:
            curve = np.linspace(self.row[0], self.row[0] + joined * (self.row[-1] - self.row[0]), 60)
            yield Stroke([post_at(world, curve)[:, 1].tolist()], COLORS[self.axis], LINE, 1 - phase(bend, 0, 0.6))
        yield Dots(posts[:, 1].tolist(), 0.07 - 0.025 * crowd, MISS)


def _nearest(places: Array, to: Array, runs: FitExperiment) -> Array:
    return places[np.linalg.norm((places - to) / np.ptp(runs.window, axis=1), axis=1).argmin()]


class Pin(Overlay):
    """The present setting, as a dot with a line to each axis."""

    depth_in_picture = ARROWS + 0.1
    world: Ground

    def __init__(self, world: Ground, setting: Dials) -> None:
        super().__init__(world)
        self._setting, self.reached = setting, Dial(0)
        """How far the lines have come from the axes."""

    def draw(self) -> Iterable[Mark]:
        world, place, reached = self.world, self._setting.value, phase(self.reached.value, 0, 0.8)
        side = world.window.left if world.view.azimuth < 0 else world.window.right
        for color, edge in zip(COLORS, np.array([(place[0], world.window.bottom), (side, place[1])]), strict=True):
            if alpha := min(4 * reached, 1 - phase(world.bend.value, 0, 0.3)):
                way = world.project([edge, edge + reached * (place - edge)])
                yield Stroke([way.tolist()], color, 1.4 * THIN, alpha, DASHED)
        dot, size = [world.project(place).tolist()], phase(self.reached.value, 0.7, 1)
        yield from (Dots(dot, 0.145 * size, "background", 0.8), Dots(dot, 0.11 * size, "text"))
