"""A path laid over a landscape, hidden where the ground hides it."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from manim_momentum.drawing.landscape import Landscape
from manim_momentum.drawing.marks import Dots, Mark, Stroke
from manim_momentum.drawing.polyline import split, subdivide, thin
from manim_momentum.drawing.view import View
from manim_momentum.words.theme import Color
from optim.history import between
from optim.objective import Array

MOST_SEGMENTS, MOST_DOTS = 400, 120


class Draped:
    """Straight in (x, y) between its rows. The first are exact and dotted, and the rest of a long path thinned."""

    def __init__(self, landscape: Landscape, rows: Array, has_dots: bool = True) -> None:
        self.landscape, self.rows, self._has_dots = landscape, rows, has_dots

    @cached_property
    def _close_points(self) -> tuple[Array, Array]:
        kept = np.union1d(np.arange(min(len(self.rows), MOST_DOTS)), thin(self.rows, MOST_SEGMENTS))
        unit = self.landscape.unit
        length = np.linalg.norm(np.diff(self.rows[kept] / unit, axis=0), axis=-1).clip(max=4).sum()
        points, rows = subdivide(self.rows[kept] / unit, max(0.025, length / 1500))
        return self.landscape.lift(points * unit), np.interp(rows, np.arange(len(kept)), kept)

    def up_to(self, row: float) -> tuple[Array, Array]:
        """Closely spaced points on the ground, and the row of each but the last."""
        points, rows = self._close_points
        count = int(np.searchsorted(rows, row, side="right"))
        return np.vstack([points[:count], self.landscape.lift(between(self.rows, row))]), rows[:count]

    def marks(self, view: View, row: float, color: Color, width: float, alpha: float = 1.0) -> Iterator[Mark]:
        points, rows = self.up_to(row)
        seen = self.landscape.holds(points) & self.landscape.sightlines(view).sees(points)
        places = view.project(points)
        yield Stroke(split(places, seen), color, width, alpha, fine=True)
        if self._has_dots:
            dotted = seen[:-1] & (rows % 1 == 0) & (rows < MOST_DOTS)
            yield Dots(places[:-1][dotted].tolist(), 0.025 + 0.75 * width, color, alpha)
