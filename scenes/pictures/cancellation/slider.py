"""Both whole runs and their bars, drawn again as the step size slides."""

from functools import partial

import numpy as np
from manim import Animation

from manim_momentum.drawing.box import Box
from manim_momentum.scenes.pictures.cancellation.travel_bars import METHODS, TravelBars
from manim_momentum.widgets import Dial, Spot, World, together
from manim_momentum.widgets.world.instrument import LiveTrail
from optim.experiments.cancellation import Sweep
from optim.objective import Array


class Slider:
    def __init__(self, world: World, region: Box, sweep: Sweep, lr: float, longest: Array) -> None:
        self._sweep, self._index = sweep, Dial(sweep.nearest(lr))
        self._widest = max(1.5 * abs(sweep.paths[0, 0, 0, 1]), np.abs(sweep.paths[1, :, :8, 1]).max())
        self.trails = [LiveTrail(world, partial(self._in_view, row), color) for row, color in enumerate(METHODS)]
        self.ends = [Spot(world, path[0, -1], color) for path, color in zip(sweep.paths, METHODS, strict=True)]
        """Of the two runs at the smallest step size."""
        longest = np.maximum(longest, (sweep.travel[:, 0].max(), 0))
        self._bars = TravelBars(world, region, lambda: list(self._paths()), self._lr, longest)

    def _paths(self) -> Array:
        return self._sweep.paths[:, round(self._index.value)]

    def _lr(self) -> float:
        return float(f"{self._sweep.lrs[round(self._index.value)]:.3g}")

    def _until_too_wide(self, path: Array) -> Array:
        return path[: next(iter(np.flatnonzero(np.abs(path[:, 1]) > self._widest)), len(path))]

    def _in_view(self, method: int) -> Array:
        return self._until_too_wide(self._paths()[method])

    def places(self) -> Array:
        """Where the paths go, over the whole slide."""
        return np.vstack([self._until_too_wide(path) for method in self._sweep.paths for path in method[::17]])

    def appear(self) -> Animation:
        return together(*(thing.appear(0.6) for thing in (self._bars, *self.trails[::-1])))

    def to(self, lr: float, seconds: float) -> Animation:
        return self._index.to(self._sweep.nearest(lr), seconds)
