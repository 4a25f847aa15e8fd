"""A function sampled over a window: its contour levels, its colours and its height in 3D."""

from functools import cached_property, lru_cache

import contourpy
import numpy as np

from manim_momentum.drawing.box import Box
from optim.geometry import grid_of
from optim.objective import Array, Objective

LEVELS = 15
SAMPLES = 320


class Terrain:
    def __init__(self, objective: Objective, window: Box, knee: float | None = None) -> None:
        """With a `knee`, heights are true for losses smaller than it and compressed beyond."""
        self.objective, self.window, self._knee = objective, window, knee

    def grid(self, samples: int) -> tuple[Array, Array, Array]:
        """x, y and the values by row of y. Values outside the domain are nan."""
        xs = np.linspace(self.window.left, self.window.right, samples)
        ys = np.linspace(self.window.bottom, self.window.top, samples)
        values = self.objective(grid_of(xs, ys))
        return xs, ys, np.where(np.abs(values) < 1e150, values, np.nan)

    @cached_property
    def _sorted(self) -> Array:
        values = self.grid(128)[2]
        finite = np.sort(values[np.isfinite(values)])
        return finite if finite.size else np.zeros(1)

    def _quantile(self, share: Array) -> Array:
        return np.interp(share, np.linspace(0, 1, len(self._sorted)), self._sorted)

    @cached_property
    def levels(self) -> Array:
        """Spaced by area, and closer near the bottom, so that poles and steep walls cannot use them all up."""
        levels = np.unique(self._quantile((np.arange(1, LEVELS + 1) / (LEVELS + 0.6)) ** 1.75))
        return levels[levels < self._sorted[-1]]

    def tone(self, values: Array) -> Array:
        """0 at the bottom and 1 at the top, rising evenly from one contour to the next."""
        stops = np.r_[self._sorted[0], self.levels, self._sorted[-1]]
        return np.interp(values, stops, np.linspace(0, 1, len(stops)))

    @cached_property
    def _range(self) -> tuple[float, float]:
        """The lowest and highest values, leaving out the spikes of poles."""
        least, low, high, most = self._quantile(np.array([0, 0.02, 0.98, 1])).tolist()
        return max(least, low - 1.5 * (high - low)), min(most, high + 2.5 * (high - low))

    @cached_property
    def _compression(self) -> tuple[float, float] | None:
        """The centre and the knee of an inverse hyperbolic sine, if true heights would leave most of it flat."""
        if self._knee is not None:
            return 0.0, self._knee
        (low, high), (first, middle, third) = self._range, self._quantile(np.array([0.25, 0.5, 0.75])).tolist()
        if not 0 < 7 * (third - first) < high - low:
            return None
        return (low, middle - low) if 0 < middle - low < 2 * (third - first) else (middle, third - first)

    @property
    def is_compressed(self) -> bool:
        return self._compression is not None

    def height(self, values: Array) -> Array:
        """From 0 to 1. Outside the domain it is 0."""
        low, high = self._range
        values = np.minimum(np.fmax(values, low), high)  # fmax takes nan to `low`
        bottom, top = self._compressed_range
        return (self._compressed(values) - bottom) / ((top - bottom) or 1.0)

    @cached_property
    def _compressed_range(self) -> list[float]:
        return self._compressed(np.array(self._range)).tolist()

    def _compressed(self, values: Array) -> Array:
        return np.arcsinh((values - self._compression[0]) / self._compression[1]) if self._compression else values

    def contours(self, samples: int) -> contourpy.ContourGenerator:
        xs, ys, values = self.grid(samples)
        # A jump through infinity, as in 1/x, is no slope: no contours are drawn across it.
        for axis in () if self.objective.is_convex else (0, 1):
            low, high = self._range
            jump = np.abs(np.diff(values.clip(low, high), axis=axis, append=np.nan)) > 0.9 * (high - low)
            values = np.where(jump, np.nan, values)
        return contourpy.contour_generator(xs, ys, values, line_type="Separate", fill_type="OuterOffset")


@lru_cache(maxsize=16)
def terrain_of(objective: Objective, window: Box, knee: float | None = None) -> Terrain:
    return Terrain(objective, window, knee)
