"""Arrows, lines and brackets in the world."""

from collections.abc import Callable, Iterable

import numpy as np
from manim import Animation
from numpy.typing import ArrayLike

from manim_momentum.drawing.marks import Dots, Fill, Mark, Stroke
from manim_momentum.drawing.polyline import left_of, split, unit
from manim_momentum.drawing.shapes import BOLD, DASHED, LINE, THIN
from manim_momentum.widgets.dial import Dial, Tween
from manim_momentum.widgets.direction import together
from manim_momentum.widgets.widget import ARROWS, MARKERS
from manim_momentum.widgets.world.world import Thing, World
from manim_momentum.words.theme import Color
from optim.objective import Array, Mask

Place = ArrayLike | Callable[[], ArrayLike]
"""An (x, y), or a function that gives one and may read dials."""
_DASH = (0.1, 0.14)


class Line(Thing):
    """A line that is straight in (x, y), and lies on the ground. It is drawn as `grown` turns from 0 to 1."""

    depth_in_picture: float = ARROWS

    def __init__(
        self, world: World, start: Place, end: Place, color: Color, width: float = BOLD, is_dashed: bool = False
    ) -> None:
        super().__init__(world)
        self._ends, self.tint, self.thickness = (start, end), color, width
        self.dash, self.grown = _DASH if is_dashed else (), Dial(1)

    def grow(self, seconds: float = 0.9) -> Animation:
        """Appear, from its start to its end."""
        return together(self.appear(0.05), Tween(self.grown, self.grown.set_value, seconds))

    def ends(self) -> Array:
        return np.array([end() if callable(end) else end for end in self._ends], dtype=float)

    def _points(self, share: float) -> Array:
        start, end = self.ends()
        places = np.linspace(start, start + share * (end - start), 41)
        return self.world.landscape.lift(self.world.window.nearest(places))

    def extent(self) -> Array:
        return self._points(1)

    def _seen(self, points: Array) -> Mask:
        return self.world.landscape.sightlines(self.world.view).sees(points)

    def _stroked(self, lines: list[list[list[float]]]) -> list[Stroke]:
        """A dark edge keeps it clear of whatever it crosses."""
        edge = Stroke(lines, "background", self.thickness + 0.035, 0.6 * self.light.value, self.dash)
        return [edge, Stroke(lines, self.tint, self.thickness, self.light.value, self.dash)]

    def draw(self) -> Iterable[Mark]:
        points, view = self._points(self.grown.value), self.world.view
        return self._stroked(split(view.project(points), self._seen(points)))


class Arrow(Line):
    """An arrow on the ground. Its tip is exactly at `end`, so it is as long as the move that it stands for."""

    depth_in_picture = MARKERS + 0.5  # an arrow that ends at a rider must not be lost under the board

    def __init__(self, world: World, start: Place, end: Place, color: Color, width: float = 1.7 * BOLD) -> None:
        super().__init__(world, start, end, color, width)

    def draw(self) -> Iterable[Mark]:
        points, view = self._points(self.grown.value), self.world.view
        places, seen = view.project(points), self._seen(points)
        run = np.r_[0, np.linalg.norm(np.diff(places, axis=0), axis=-1).cumsum()]
        if run[-1] < 0.01:
            return
        length = min(3.6 * self.thickness, 0.65 * run[-1])
        neck = np.array([np.interp(run[-1] - length, run, axis) for axis in places.T])
        shaft = run < run[-1] - length
        barb = 0.48 * left_of(places[-1] - neck)
        head = np.array([neck + barb, places[-1], neck - barb, neck + barb]).tolist() if seen[-1] else []
        edge, line = self._stroked(split(np.vstack([places[shaft], neck]), np.r_[seen[shaft], seen[-1]]))
        yield from (edge, Stroke([head], "background", 0.035, 0.6 * self.light.value), line)
        yield Fill([head], self.tint, self.light.value)


class LevelArrow(Arrow):
    """A straight arrow in the plane of x and y, below the ground. Dotted lines rise from its ends to the ground."""

    def _points(self, share: float) -> Array:
        return super()._points(share) * (1, 1, 0)

    def _seen(self, points: Array) -> Mask:
        return self.world.view.is_ahead(points)

    def draw(self) -> Iterable[Mark]:
        ends, view = self._points(self.grown.value)[[0, -1]], self.world.view
        risers = np.stack([view.project(ends), view.project(self.world.landscape.under(ends))], axis=1).tolist()
        return [Stroke(risers, self.tint, 1.4 * THIN, self.light.value, DASHED), *super().draw()]


class Span(Line):
    """A straight line through the air, between two points of the landscape or two places on the ground."""

    def _points(self, share: float) -> Array:
        ends = self.ends()
        start, end = ends if ends.shape[1] == 3 else self.world.landscape.lift(ends)
        return np.linspace(start, start + share * (end - start), 21)

    def draw(self) -> Iterable[Mark]:
        return self._stroked([self.world.view.project(self._points(self.grown.value)[[0, -1]]).tolist()])


class StraightArrow(Arrow):
    """An arrow through the air, between two points of the landscape."""

    def _points(self, share: float) -> Array:
        start, end = self.ends()
        return np.linspace(start, start + share * (end - start), 21)

    def _seen(self, points: Array) -> Mask:
        return self.world.view.is_ahead(points)


class Bracket(Span):
    """A bracket that measures the length between its ends."""

    def __init__(self, world: World, start: Place, end: Place, color: Color = "text") -> None:
        super().__init__(world, start, end, color, 1.15 * LINE)

    def draw(self) -> Iterable[Mark]:
        ends = self.world.view.project(self._points(self.grown.value)[[0, -1]])
        tick = 0.11 * left_of(unit(ends[1] - ends[0]))
        return self._stroked([ends.tolist(), *([(end - tick).tolist(), (end + tick).tolist()] for end in ends)])


class Spot(Thing):
    """A dot on the ground."""

    depth_in_picture = ARROWS

    def __init__(self, world: World, place: Place, color: Color = "text") -> None:
        super().__init__(world)
        self._place, self.tint = place, color

    def extent(self) -> Array:
        return self.world.landscape.lift(self._place() if callable(self._place) else self._place)[None]

    def draw(self) -> Iterable[Mark]:
        place, alpha = self.world.view.project(self.extent()).tolist(), self.light.value
        return [Dots(place, 0.115, "background", 0.7 * alpha), Dots(place, 0.09, self.tint, alpha)]
