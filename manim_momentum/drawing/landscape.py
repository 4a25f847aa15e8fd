"""A terrain as a solid under a fixed sun: its heights, its colours and the lines on it."""

import math
import weakref
from functools import cached_property, lru_cache, reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from manim_momentum.drawing.polyline import corners_of
from manim_momentum.drawing.sightlines import Floats, Sightlines
from manim_momentum.drawing.terrain import Terrain
from manim_momentum.words.theme import Theme
from optim.geometry import grid_of
from optim.objective import Array, Mask

GRID = 384
PLINTH = 0.07
"""The solid's thickness under the lowest point."""
_NUDGES = np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)])


def _softened(light: Floats) -> Floats:
    """Along a steep wall, the grid would otherwise show as stairs."""
    for _ in range(4):  # twice along each axis
        padded = np.pad(light, ((2, 2), (0, 0)), mode="edge")
        light = (reduce(np.add, (padded[shift : shift + len(light)] for shift in range(5))) / np.float32(5)).T
    return light


class Lines(NamedTuple):
    """Lines on the ground, end to end."""

    points: Array
    drawn: Mask
    """False for the points between two lines."""
    needed: Mask
    """The points that give the lines their shape."""


class Landscape:
    """In its own units, x runs from −aspect to aspect, y from −1 to 1, and z from 0 to `tall`."""

    def __init__(
        self, terrain: Terrain, aspect: float, tall: float, sun: float, theme: Theme, grid: int = GRID
    ) -> None:
        self.terrain, self.aspect, self.tall, self.theme = terrain, aspect, tall, theme
        self.grid = grid
        self.sun = np.array([0.7 * math.cos(sun), 0.7 * math.sin(sun), 0.71])
        self.unit = np.array([terrain.window.width / 2 / aspect, terrain.window.height / 2])
        """How much of the function's x and y one unit stands for."""
        self.ramp = "surface_low", "surface_high"
        """The colours of the lowest and the highest ground."""
        self._middle = np.array(terrain.window.center)
        same = weakref.proxy(self)  # without a cycle, ground that is made anew for each frame is freed at once
        self.sightlines = lru_cache(maxsize=1)(lambda view: Sightlines(same.heights, aspect, view))

    def scaled(self, places: Array) -> Array:
        """From (x, y) in the function's terms to the landscape's own units."""
        return (places - self._middle) / self.unit

    def lift(self, places: ArrayLike) -> Array:
        """From (x, y) in the function's terms to the point on the ground."""
        places = np.asarray(places, dtype=float)
        return np.concatenate([self.scaled(places), self._heights_at(places)[..., None]], axis=-1)

    def _heights_at(self, places: Array) -> Array:
        return self.tall * self.terrain.height(self.terrain.objective(places))

    def level_under(self, points: Array) -> Array:
        """The height of the ground below points that are given in the landscape's own units."""
        return self._heights_at(points[..., :2] * self.unit + self._middle)

    def under(self, points: Array) -> Array:
        """The points on the ground below them."""
        return np.concatenate([points[..., :2], self.level_under(points)[..., None]], axis=-1)

    def holds(self, points: Array) -> Mask:
        return (np.abs(points[..., 0]) <= self.aspect + 1e-9) & (np.abs(points[..., 1]) <= 1 + 1e-9)

    def footing(self, point: Array, reach: float = 0.004) -> tuple[Array, Array]:
        """The ground under a point, and its normal as felt by something that spans `reach` to either side."""
        around = self.under(point[:2] + reach * _NUDGES)
        _, east, west, north, south = around[:, 2].tolist()
        normal = west - east, south - north, 2 * reach
        return around[0], np.array(normal) / math.hypot(*normal)

    def normal(self, point: Array) -> Array:
        return self.footing(point)[1]

    @cached_property
    def _values(self) -> Array:
        return self.terrain.grid(self.grid)[2]

    @cached_property
    def heights(self) -> Floats:
        return (self.tall * self.terrain.height(self._values)).astype(np.float32)

    @cached_property
    def contour_heights(self) -> Array:
        return self.tall * self.terrain.height(self.terrain.levels)

    @cached_property
    def texture(self) -> NDArray[np.uint32]:
        north, east = np.gradient(self.heights, 2 / self.grid, 2 * self.aspect / self.grid)
        sun = self.sun.astype(np.float32)
        light = (sun[2] - sun[0] * east - sun[1] * north) / np.sqrt(east**2 + north**2 + 1)
        # Hollows get less of the sky than crests do, which is what makes a shallow dip look like one.
        hollow = np.gradient(east, 2 * self.aspect / self.grid, axis=1) + np.gradient(north, 2 / self.grid, axis=0)
        light = _softened(light - 0.2 * np.tanh(hollow / 5))
        tone, undefined = self.terrain.tone(np.nan_to_num(self._values)).astype(np.float32), np.isnan(self._values)
        shaded, lit = (0.75 - light).clip(0, 1.1) * 0.62, (light - 0.45).clip(0, 0.6) ** 2 * 0.9
        pixels = np.full((self.grid, self.grid, 4), 255, np.uint8)
        channels = zip(*(self.theme[role] for role in (*self.ramp, "glow", "shade", "panel")), strict=True)
        for channel, (low, high, glow, dark, panel) in enumerate(channels):  # NumPy is slow along rows of three
            color = low + (high - low) * tone
            color += (dark - color) * shaded
            color += (glow - color) * lit
            color[undefined] = panel
            pixels[..., channel] = color * 255 + 0.5
        return pixels.view(np.uint32).ravel()

    @cached_property
    def sides(self) -> list[Array]:
        """The top edges of the four walls, anticlockwise from the one at the least y."""
        return [self.lift(np.linspace(*ends, 80)) for ends in pairwise(self.terrain.window.ring)]

    def lines_along(self, paths: list[Array], tolerance: float) -> Lines:
        points = self.lift(np.concatenate([np.zeros((0, 2)), *(np.vstack([path, path[-1:]]) for path in paths)]))
        drawn = np.concatenate([np.zeros(0, bool), *(np.arange(len(path) + 1) < len(path) for path in paths)])
        bends = corners_of(points[:, :2], tolerance) | corners_of(points[:, 1:], tolerance)
        return Lines(points, drawn, bends)

    def contours(self, samples: int, tolerance: float) -> Lines:
        generator = self.terrain.contours(samples)
        paths = [np.asarray(line) for level in self.terrain.levels for line in generator.lines(level)]
        return self.lines_along(paths, tolerance)

    @cached_property
    def outline(self) -> Array:
        """Points whose pictures hold the whole solid's: its rim, wherever it bulges, and last its four feet."""
        xs, ys, values = self.terrain.grid(64)
        heights = self.terrain.height(values)
        places = grid_of(xs, ys)
        inner = self.lift(
            places[1:-1, 1:-1][np.minimum(np.diff(heights, 2, axis=0)[:, 1:-1], np.diff(heights, 2, axis=1)[1:-1]) < 0]
        )
        feet = [(x * self.aspect, y, -PLINTH) for x in (-1, 1) for y in (-1, 1)]
        return np.vstack([*self.sides, inner, feet])
