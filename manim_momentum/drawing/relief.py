"""A terrain as a solid, lit block."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import cairo
import numpy as np
from numpy.typing import NDArray

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.marks import Fill, Mark, Stroke
from manim_momentum.drawing.pen import Pen
from manim_momentum.drawing.polyline import corners_of, split
from manim_momentum.drawing.shapes import HAIR, THIN
from manim_momentum.drawing.sightlines import COLUMNS, DEPTHS, Camera, Floats, Sightlines
from manim_momentum.drawing.terrain import Terrain
from manim_momentum.words.theme import Theme
from optim.objective import Array

GRID = 384
PLINTH = 0.07
"""The block's thickness under the lowest point."""
_ROWS_PER_UNIT = 52


class Model:
    """The terrain in its own units: x from −aspect to aspect, y from −1 to 1, and z from 0 to `tall`."""

    def __init__(self, terrain: Terrain, aspect: float, tall: float, sun: float, theme: Theme) -> None:
        self.terrain, self.aspect, self.tall, self.sun, self.theme = terrain, aspect, tall, sun, theme
        self.sightlines = lru_cache(maxsize=1)(lambda camera: Sightlines(self.heights, aspect, camera))

    def lift(self, points: Array) -> Array:
        """From (x, y) in the function's terms to the point on the model."""
        window = self.terrain.window
        flat = (points - window.center) / (window.width / 2 / self.aspect, window.height / 2)
        return np.concatenate(
            [flat, self.tall * self.terrain.height(self.terrain.objective(points))[..., None]], axis=-1
        )

    @cached_property
    def _values(self) -> Array:
        return self.terrain.grid(GRID)[2]

    @cached_property
    def heights(self) -> Floats:
        return (self.tall * self.terrain.height(self._values)).astype(np.float32)

    @cached_property
    def texture(self) -> NDArray[np.uint32]:
        """The ground's colour under a sun that is fixed to the model."""
        north, east = np.gradient(self.heights, 2 / GRID, 2 * self.aspect / GRID)
        sun = np.array([0.77 * math.cos(self.sun), 0.77 * math.sin(self.sun), 0.64], np.float32)
        light = (sun[2] - sun[0] * east - sun[1] * north) / np.sqrt(east**2 + north**2 + 1)
        # Hollows get less of the sky than crests do, which is what makes a shallow dip look like one.
        hollow = np.gradient(east, 2 * self.aspect / GRID, axis=1) + np.gradient(north, 2 / GRID, axis=0)
        light = (light - 0.2 * np.tanh(hollow / 5))[..., None]
        low, high, glow, dark = (
            np.array(self.theme[role], np.float32) for role in ("surface_low", "surface_high", "glow", "shade")
        )
        color = low + (high - low) * self.terrain.tone(np.nan_to_num(self._values)).astype(np.float32)[..., None]
        color += (dark - color) * (0.72 - light).clip(0, 0.8) * 0.95
        color += (glow - color) * (light - 0.6).clip(0, 0.6) ** 2 * 1.25
        color[np.isnan(self._values)] = self.theme["panel"]
        pixels = np.full((GRID, GRID, 4), 255, np.uint8)
        pixels[..., :3] = color * 255 + 0.5
        return pixels.view(np.uint32).ravel()

    @cached_property
    def sides(self) -> list[Array]:
        """The top edges of the four walls, anticlockwise from the one at the least y."""
        window = self.terrain.window
        corners = np.array([window.at(*corner) for corner in [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]])
        return [self.lift(np.linspace(corners[index], corners[index + 1], 80)) for index in range(4)]

    @cached_property
    def contours(self) -> tuple[Array, NDArray[np.bool_], NDArray[np.bool_]]:
        """All contours end to end; which points are on a contour, not between two; and which give them their shape."""
        generator = self.terrain.contours(110)
        lines = [np.asarray(line) for level in self.terrain.levels for line in generator.lines(level)]
        points = self.lift(np.concatenate([np.zeros((0, 2)), *(np.vstack([line, line[-1:]]) for line in lines)]))
        drawn = np.concatenate([np.zeros(0, bool), *(np.arange(len(line) + 1) < len(line) for line in lines)])
        return points, drawn, corners_of(points[:, :2], tolerance=0.0005)

    @cached_property
    def outline(self) -> Array:
        """Points whose pictures hold the whole block's: its rim, wherever it bulges, and last its four feet."""
        xs, ys, values = self.terrain.grid(64)
        heights = self.terrain.height(values)
        places = np.stack(np.meshgrid(xs, ys), axis=-1)
        inner = self.lift(
            places[1:-1, 1:-1][np.minimum(np.diff(heights, 2, axis=0)[:, 1:-1], np.diff(heights, 2, axis=1)[1:-1]) < 0]
        )
        feet = [(x * self.aspect, y, -PLINTH) for x in (-1, 1) for y in (-1, 1)]
        return np.vstack([*self.sides, inner, feet])


def relief(model: Model, camera: Camera, extent: Box) -> Iterator[Mark]:
    """The block as the camera sees it."""
    lines = model.sightlines(camera)
    yield _Ground(model, lines, extent)
    edges = []
    for index, side in enumerate(model.sides):
        top, facing = camera.project(side), math.cos(camera.azimuth - index * math.pi / 2)
        if facing > 1e-6:
            base = camera.project(side[[-1, 0]] * (1, 1, 0) - (0, 0, PLINTH)).tolist()
            wall = model.theme.mix(
                "shade", "surface_low", 0.38 + 0.14 * math.cos(model.sun - (index - 1) * math.pi / 2)
            )
            yield Fill([top.tolist() + base], wall)
            edges.append(top.tolist())
        else:
            edges += split(top, lines.sees(side))
    points, drawn, needed = model.contours
    yield Stroke(split(camera.project(points), drawn & lines.sees(points), needed), "contour", HAIR, 0.42, fine=True)
    edges += [piece for ridge, seen in lines.ridges() for piece in split(ridge, seen)]
    yield Stroke(edges, model.theme.mix("surface_low", "contour", 0.75), THIN, fine=True)


@dataclass(slots=True)
class _Ground:
    """The shading is smooth, so it is worked out on a coarse grid and stretched; the outline stays sharp."""

    model: Model
    lines: Sightlines
    extent: Box

    def bounds(self) -> Box:
        return self.extent

    def paint(self, pen: Pen, opacity: float) -> None:
        lines = self.lines
        near, far = lines.horizon[:, 0], lines.horizon[:, -1]
        bottom, height = float(near.min()), float(far.max() - near.min())
        rows = int(height * min(_ROWS_PER_UNIT, 0.6 * pen.scale)) + 2
        wanted = np.linspace(bottom, bottom + height, rows, dtype=np.float32).clip(near[:, None], far[:, None] - 1e-5)
        # One call inverts every column, once each has been raised clear of the one before.
        raised = np.arange(COLUMNS)[:, None] * (height + 1)
        shares = np.tile(np.linspace(0, 1, DEPTHS), COLUMNS)
        found = np.interp(np.maximum(wanted, near[:, None]) + raised, (lines.horizon + raised).ravel(), shares)
        across, up = lines.along(found.astype(np.float32), GRID - 0.51)
        image = np.ascontiguousarray(
            self.model.texture.take(up.astype(np.int32) * GRID + across.astype(np.int32), mode="clip").T
        )
        pattern = cairo.SurfacePattern(
            cairo.ImageSurface.create_for_data(image.data, cairo.FORMAT_RGB24, COLUMNS, rows)
        )
        x_scale, y_scale = (COLUMNS - 1) / (lines.xs[-1] - lines.xs[0]), (rows - 1) / height
        pattern.set_matrix(cairo.Matrix(x_scale, 0, 0, y_scale, 0.5 - lines.xs[0] * x_scale, 0.5 - bottom * y_scale))
        pattern.set_filter(cairo.FILTER_BILINEAR)
        pattern.set_extend(cairo.EXTEND_PAD)
        pen.context.set_source(pattern)
        pen.trace(np.column_stack([lines.xs, far]).tolist() + np.column_stack([lines.xs, near - 0.01])[::-1].tolist())
        pen.context.set_antialias(cairo.ANTIALIAS_FAST)  # the rim is drawn over this edge
        pen.context.fill()
        pen.context.set_antialias(cairo.ANTIALIAS_DEFAULT)
