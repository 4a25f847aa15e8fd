"""A function of one variable, as ground with balls on it."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.draped import MOST_DOTS
from manim_momentum.drawing.figures.ball import ball, rolled_right
from manim_momentum.drawing.marks import Dots, Fill, Mark, Stroke
from manim_momentum.drawing.polyline import clip, left_of, split, thin, unit
from manim_momentum.drawing.shapes import exit_mark
from manim_momentum.widgets.axis import Axis
from manim_momentum.widgets.dial import Dial
from manim_momentum.widgets.plot import Plot
from manim_momentum.widgets.route import Route
from manim_momentum.widgets.tags import Tags, solids_of
from manim_momentum.widgets.widget import MARKERS, Widget
from manim_momentum.words.phrase import Phrase
from optim.objective import Array

BALL_RADIUS = 0.2
BALL_PADDING = 0.06
_SAMPLES = 500


def nested_radius(index: int, count: int) -> float:
    """Later balls are a little smaller, so that balls in one place can all be seen."""
    return BALL_RADIUS * (1 - min(0.27, 0.55 / count) * index)


class Hill(Plot):
    """`height` maps an array of x to an array of heights. They are fitted to the heights at `visited`."""

    def __init__(
        self, region: Box, height: Callable[[Array], Array], x: Axis, visited: Array, title: Phrase | None = None
    ) -> None:
        self.height_at = height
        self.xs = np.linspace(x.low, x.high, _SAMPLES)
        heights = height(self.xs)
        finite = heights[np.isfinite(heights)]
        seen = height(visited[(visited >= x.low) & (visited <= x.high)])
        # The few highest and lowest values may be a pole's, which would flatten all the rest.
        usual = np.quantile(finite, [0.03, 0.8]) if finite.size else finite
        y = Axis.holding(np.r_[seen, usual], margin=0.13)
        super().__init__(region, x, Axis(y.low, y.high + 0.1 * (y.high - y.low)), title)

    def ground(self, xs: Array) -> Array:
        """The frame's points on the ground above `xs`."""
        return self.project(np.stack([xs, self.height_at(xs)], axis=-1))

    def draw_ground(self) -> Iterable[Mark]:
        yield from super().draw_ground()
        area, points = self.area, self.ground(self.xs)
        heights = np.nan_to_num(points[:, 1], nan=0).clip(area.bottom, area.top)
        is_whole = np.isfinite(points[:, 1]) & (np.abs(np.diff(heights, append=heights[-1])) < 0.9 * area.height)
        for piece in split(np.column_stack([points[:, 0], heights]), is_whole):
            yield Fill(
                [[(piece[0][0], area.bottom), *piece, (piece[-1][0], area.bottom)]],
                self.style.theme.mix("high", "low", 0.55),
            )
        yield Stroke(
            [line for piece in split(points, is_whole) for line in clip(np.array(piece), area.grown(1e-9))],
            "ramp",
            0.036,
        )

    def above(self, rows: Array) -> Array:
        return self.ground(rows[..., 0]) + np.array([0, BALL_RADIUS])


class HillRuns(Widget):
    """A ball for each route, by its first column, with a dot on the ground at each step."""

    def __init__(self, hill: Hill, routes: Sequence[Route], clock: Dial) -> None:
        super().__init__(hill.box)
        self.balls = [
            RollingBall(hill, route, clock, nested_radius(index, len(routes))) for index, route in enumerate(routes)
        ]
        self.add(*self.balls)
        ground, shown = hill.ground(hill.xs[::4]), [each.route for each in self.balls]
        obstacles, taken = [ground[hill.area.contains(ground)]], partial(solids_of, self.balls)
        self.add(Tags(lambda: hill.area, hill.above, shown, clock, None, taken, obstacles, padding=BALL_PADDING))


class RollingBall(Widget):
    depth_in_picture = MARKERS

    def __init__(self, hill: Hill, route: Route, clock: Dial, radius: float = BALL_RADIUS) -> None:
        super().__init__(hill.box)
        self.route = route.until_gone(hill.area.contains(hill.ground(route.rows[:, 0])))
        self.hill, self.look, self.clock, self.radius = hill, route.look, clock, radius
        rows = thin(self.route.rows, MOST_DOTS)
        points = hill.ground(self.route.rows[rows, 0])
        inside = hill.area.contains(points)
        self._step_points = list(zip(rows[inside].tolist(), points[inside].tolist(), strict=True))

    def place(self) -> Array | None:
        """None while it is out of the picture."""
        hill = self.hill
        x = float(self.route.at(self.clock.value)[0])
        nudge = 0.004 * (hill.x.high - hill.x.low)
        before, contact, after = hill.ground(np.array([x - nudge, x, x + nudge]))
        if not hill.area.contains(contact):
            return None
        center = contact + self.radius * left_of(
            unit(after - before) if np.isfinite(after - before).all() else np.array([1.0, 0])
        )

        return np.clip(center, np.add(hill.area[:2], 0.7 * self.radius), np.subtract(hill.area[2:], 0.7 * self.radius))

    def draw(self) -> Iterable[Mark]:
        step = self.clock.value
        passed = [point for row, point in self._step_points if row <= self.route.row_at(step)]
        yield from (Dots([point], 0.048, self.look.color) for point in passed)
        if (center := self.place()) is not None:
            yield ball((center[0], center[1]), self.radius, self.look.color, rolled_right(center[0], self.radius))
        elif passed:
            now, area = np.nan_to_num(self.hill.ground(self.route.at(step))[0]), self.hill.area
            edge = area.nearest(now)
            yield exit_mark(edge.tolist(), unit(now - edge).tolist(), self.look.color)
