"""A path laid over a surface, hidden where the surface hides it."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from manim_momentum.drawing.marks import Dots, Mark, Stroke
from manim_momentum.drawing.polyline import split, subdivide, thin
from manim_momentum.drawing.shapes import LINE
from manim_momentum.widgets.dial import Dial
from manim_momentum.widgets.route import Route
from manim_momentum.widgets.surface import Surface
from manim_momentum.widgets.trail import MOST_DOTS, MOST_SEGMENTS
from manim_momentum.widgets.widget import PATHS, Widget
from optim.objective import Array


class DrapedTrail(Widget):
    """Straight in (x, y) between the rows, up to the clock's step."""

    depth_in_picture = PATHS

    def __init__(
        self, surface: Surface, route: Route, clock: Dial, dots: bool = True, width: float = 1.15 * LINE
    ) -> None:
        super().__init__(surface.box)
        self.route = route.until_gone(surface.window.contains(route.rows))
        self.surface, self.rows, self.tint, self.clock = surface, self.route.rows, route.look.color, clock
        self._width = width
        self._dots = dots and len(self.rows) <= MOST_DOTS

    @cached_property
    def _draped(self) -> tuple[Array, Array, Array]:
        """Closely spaced points in the function's terms and on the model, and their steps."""
        kept, window = thin(self.rows, MOST_SEGMENTS), self.surface.window
        size = np.array([window.width, window.height])
        length = np.linalg.norm(np.diff(self.rows[kept] / size, axis=0), axis=-1).clip(max=2).sum()
        points, rows = subdivide(self.rows[kept] / size, max(0.012, length / 1500))
        return points * size, self.surface.model.lift(points * size), np.interp(rows, np.arange(len(kept)), kept)

    def draw(self) -> Iterable[Mark]:
        if not self.clock.value and not self._dots:
            return
        surface, (flat, lifted, steps) = self.surface, self._draped
        count = int(np.searchsorted(steps, self.route.row_at(self.clock.value), side="right"))
        now = self.route.at(self.clock.value)[None]
        points = np.vstack([lifted[:count], surface.model.lift(now)])
        seen = surface.window.grown(1e-9).contains(np.vstack([flat[:count], now])) & surface.sightlines.sees(points)
        screen = surface.camera.project(points)
        yield Stroke(split(screen, seen), self.tint, self._width)
        if self._dots:
            yield Dots(screen[:-1][seen[:-1] & (steps[:count] % 1 == 0)].tolist(), 0.02 + 0.75 * self._width, self.tint)
