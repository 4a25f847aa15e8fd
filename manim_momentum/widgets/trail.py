"""A run's path on a plot, up to the clock's step, and its marker."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.draped import MOST_DOTS, MOST_SEGMENTS
from manim_momentum.drawing.marks import Dots, Mark, Stroke
from manim_momentum.drawing.polyline import clip_segments, thin, unit
from manim_momentum.drawing.shapes import LINE, exit_mark, marker
from manim_momentum.widgets.dial import Dial
from manim_momentum.widgets.plot import Plot
from manim_momentum.widgets.route import Route
from manim_momentum.widgets.tracking import Memo
from manim_momentum.widgets.widget import MARKERS, PATHS, Widget
from manim_momentum.words.theme import Color
from optim.history import between
from optim.objective import Array


class _Laid(NamedTuple):
    screen: Array
    marks: list[Mark]
    counts: list[int]
    """How many of the marks belong to the path up to each drawn row."""


class FlatTrail(Widget):
    """Straight segments between the rows, with a dot on each.

    A long path is thinned to its extremes. One that leaves the plot for good ends there.
    """

    depth_in_picture = PATHS

    def __init__(self, plot: Plot, route: Route, clock: Dial, dots: bool = True) -> None:
        super().__init__(plot.box)
        self.route = route.until_gone(plot.area.grown(1e-9).contains(plot.project(route.rows)))
        self.plot, self.clock, self.rows, self.look = plot, clock, self.route.rows, route.look
        self._dots = dots and len(self.rows) <= MOST_DOTS
        self._width = LINE if len(self.rows) <= MOST_SEGMENTS else 0.8 * LINE
        self._laid: Memo[_Laid] = Memo()

    @property
    def row(self) -> float:
        return self.route.row_at(self.clock.value)

    @cached_property
    def _drawn_rows(self) -> Array:
        return thin(self.rows, MOST_SEGMENTS).astype(float)

    def _lay(self) -> _Laid:
        screen, area = self.plot.project(self.rows[self._drawn_rows.astype(int)]), self.plot.area
        starts, ends, visible = (part.tolist() for part in clip_segments(screen[:-1], screen[1:], area))
        marks: list[Mark] = []
        counts = []
        for index, (point, inside) in enumerate(zip(screen.tolist(), area.contains(screen), strict=True)):
            if index and visible[index - 1]:
                marks.append(self._segment(starts[index - 1], ends[index - 1]))
            if inside and self._dots:
                marks.append(Dots([point], 0.042, self.look.color))
            counts.append(len(marks))
        return _Laid(screen, marks, counts)

    def _segment(self, start: list[float], end: list[float]) -> Mark:
        return Stroke([[start, end]], self.look.color, self._width, 0.72 if self._dots else 1.0)

    def position(self) -> Array:
        """Where the run is in the frame, even if that is outside the plot."""
        row = self.row
        return between(self.plot.project(self.rows[int(row) : int(row) + 2]), row % 1)

    def leg(self) -> tuple[Array, Array, int]:
        """The last drawn point that was passed, the present point, and the number of marks before them."""
        laid = self._laid.get(self._lay)
        index = int(np.searchsorted(self._drawn_rows, self.row, side="right")) - 1
        return laid.screen[index], self.position(), laid.counts[index]

    def draw(self) -> Iterable[Mark]:
        start, end, count = self.leg()
        yield from self._laid.get(self._lay).marks[:count]
        if not self.plot.area.covers(Box.holding([start, end])):
            start, end, visible = clip_segments(start, end, self.plot.area)
            if not visible:
                return
        yield self._segment(start.tolist(), end.tolist())

    def so_far(self) -> Array:
        """The drawn points that were passed, and the present one."""
        return np.vstack([self._laid.get(self._lay).screen[self._drawn_rows < self.row], self.position()])


def leaving(path: Array, area: Box, color: Color) -> Mark:
    """The mark where a path that ends outside the area last crossed its edge."""
    _, ends, visible = clip_segments(path[:-1], path[1:], area)
    if not visible.any():
        nearest = area.nearest(np.nan_to_num(path[-1]))
        return exit_mark(nearest.tolist(), unit(np.nan_to_num(path[-1]) - nearest).tolist(), color)
    last = np.flatnonzero(visible)[-1]
    return exit_mark(ends[last].tolist(), unit(path[last + 1] - path[last]).tolist(), color)


class Marker(Widget):
    """The head of a trail, or the mark of where it left the plot."""

    depth_in_picture = MARKERS

    def __init__(self, trail: FlatTrail, radius: float) -> None:
        super().__init__(trail.box)
        self.trail, self.radius = trail, radius

    def draw(self) -> Iterable[Mark]:
        look, area, now = self.trail.look, self.trail.plot.area, self.trail.position().tolist()
        if area.grown(1e-9).covers(Box(*now, *now)):
            return [marker(now, look.shape, look.color, self.radius)]
        return [leaving(self.trail.so_far(), area, look.color)]
