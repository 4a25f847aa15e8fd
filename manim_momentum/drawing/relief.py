"""The marks of a landscape, as a camera sees it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cairo
import numpy as np
from numpy.typing import NDArray

from manim_momentum.drawing.box import FRAME, Box
from manim_momentum.drawing.landscape import PLINTH, Landscape, Lines
from manim_momentum.drawing.marks import NOWHERE, Fill, Mark, Stroke
from manim_momentum.drawing.pen import Pen
from manim_momentum.drawing.polyline import Polyline, split, stretch_edges
from manim_momentum.drawing.shapes import HAIR
from manim_momentum.drawing.sightlines import LINES, Sightlines
from manim_momentum.drawing.view import View
from optim.objective import Array

_SAMPLES, _SAMPLES_IN_PRINT = 60_000, 240_000
_NEAR_FRAME = FRAME.grown(1.2)
_OUTWARD = np.array([(0, -1, 0), (1, 0, 0), (0, 1, 0), (-1, 0, 0)])


def ground(landscape: Landscape, view: View) -> Mark:
    return _Ground(landscape, landscape.sightlines(view))


def in_view(landscape: Landscape, view: View, lines: Lines) -> list[Polyline]:
    """The pieces of lines on the ground that the camera sees."""
    places = view.project(lines.points)
    shown = lines.drawn & _NEAR_FRAME.contains(places)
    shown[shown] = landscape.sightlines(view).sees(lines.points[shown])
    return split(places, shown, lines.needed)


def rim(landscape: Landscape, view: View, width: float) -> Iterator[Mark]:
    """The solid's walls, and a line wherever the ground ends or turns away."""
    sightlines, theme = landscape.sightlines(view), landscape.theme
    edges = []
    for side, outward in zip(landscape.sides, _OUTWARD, strict=True):
        if view.toward_eye(side[0]) @ outward > 1e-6:
            base = side * (1, 1, 0) - (0, 0, PLINTH)
            ahead = view.is_ahead(side) & view.is_ahead(base)
            if ahead.sum() > 1:
                top, bottom = view.project(side[ahead]).tolist(), view.project(base[ahead][[-1, 0]]).tolist()
                wall = theme.mix("shade", "surface_high", 0.42 + 0.16 * landscape.sun @ outward)
                yield Fill([top + bottom], wall)
                yield Stroke(_strata(landscape, view, side[ahead]), "contour", HAIR, 0.2, fine=True)
                edges.append(top)
        else:
            edges += split(view.project(side), sightlines.sees(side))
    edges += [piece for ridge, seen in sightlines.ridges() for piece in split(ridge, seen)]
    yield Stroke(edges, theme.mix("surface_low", "ramp", 0.85), width, fine=True)


def _strata(landscape: Landscape, view: View, edge: Array) -> list[Polyline]:
    """The contours go on across a wall as level lines."""
    heights, padded = landscape.contour_heights, np.append(edge[:, 2], -np.inf)
    ends = stretch_edges((padded > heights[:, None]).ravel()).reshape(-1, 2) - (0, 1)
    levels, places = np.divmod(ends[ends[:, 1] > ends[:, 0]], len(padded))
    points = edge[places]
    points[..., 2] = heights[levels]
    return view.project(points).tolist()


@dataclass(slots=True)
class _Ground:
    """The shading is smooth, so it is worked out on a coarse grid and stretched; the outline stays sharp."""

    landscape: Landscape
    sightlines: Sightlines

    def bounds(self) -> Box:
        outline = self.sightlines.outline
        return Box.holding(FRAME.nearest(outline)) if len(outline) else NOWHERE

    def _shading(self, box: Box, columns: int, rows: int) -> NDArray[np.uint32]:
        lines = self.sightlines
        xs = np.linspace(box.left, box.right, columns, dtype=np.float32)
        ys = np.linspace(box.bottom, box.top, rows, dtype=np.float32)
        seen = lines.depths_seen(ys).T.ravel()
        offsets = lines.offset_at(xs, ys[:, None])
        numbers = lines.line_numbers(offsets).clip(max=LINES - 1.001)
        whole = np.floor(numbers)
        index = whole.astype(np.intp) + LINES * np.arange(rows)[:, None]
        depths = seen.take(index)
        depths += (numbers - whole) * (seen[1:].take(index) - depths)
        grid = self.landscape.grid
        across, up = lines.cells(offsets, depths, grid - 0.01)
        return self.landscape.texture.take(up.astype(np.int32) * grid + across.astype(np.int32), mode="clip")

    def paint(self, pen: Pen, opacity: float) -> None:
        box = self.bounds()
        if min(box.width, box.height) < 1e-3:
            return
        samples = _SAMPLES_IN_PRINT if pen.is_vector else _SAMPLES
        density = min(math.sqrt(samples / (box.width * box.height)), 0.4 * pen.scale)
        columns, rows = int(box.width * density * 0.85) + 2, int(box.height * density * 1.15) + 2
        image = self._shading(box, columns, rows)
        pattern = cairo.SurfacePattern(
            cairo.ImageSurface.create_for_data(image.data, cairo.FORMAT_RGB24, columns, rows)
        )
        x_scale, y_scale = (columns - 1) / box.width, (rows - 1) / box.height
        pattern.set_matrix(cairo.Matrix(x_scale, 0, 0, y_scale, 0.5 - box.left * x_scale, 0.5 - box.bottom * y_scale))
        pattern.set_filter(cairo.FILTER_BILINEAR)
        pattern.set_extend(cairo.EXTEND_PAD)
        pen.context.set_source(pattern)
        pen.trace(self.sightlines.outline.tolist())
        pen.context.set_antialias(cairo.ANTIALIAS_NONE)  # the rim is drawn over this edge
        pen.context.fill()
        pen.context.set_antialias(cairo.ANTIALIAS_DEFAULT)
