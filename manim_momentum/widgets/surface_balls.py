"""Runs as balls on a surface, with their trails and labels."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.figures.ball import ball, rolled_to
from manim_momentum.drawing.figures.solids import Shadow
from manim_momentum.drawing.marks import Dots, Figure, Mark
from manim_momentum.drawing.polyline import clip_segments, unit
from manim_momentum.drawing.shapes import LINE, exit_mark
from manim_momentum.widgets.dial import Dial
from manim_momentum.widgets.draped import DrapedTrail
from manim_momentum.widgets.hill import BALL_PADDING, BALL_RADIUS, nested_radius
from manim_momentum.widgets.route import Route
from manim_momentum.widgets.surface import Surface
from manim_momentum.widgets.tags import Tags, solids_of
from manim_momentum.widgets.widget import MARKERS, Widget
from optim.objective import Array


class SurfaceBall(Widget):
    """It rests on the surface, and only a faint disc shows of what the surface hides."""

    depth_in_picture = MARKERS

    def __init__(self, surface: Surface, route: Route, clock: Dial, radius: float = BALL_RADIUS) -> None:
        super().__init__(surface.box)
        self.surface, self.route, self.clock, self.radius = surface, route, clock, radius
        self.rows, self.look = route.rows, route.look

    def _resting(self) -> tuple[Array, Array] | None:
        """Its point of contact and its centre, on the model."""
        surface, now = self.surface, self.route.at(self.clock.value)
        if not surface.window.contains(now):
            return None
        contact = surface.landscape.lift(now)
        return contact, contact + surface.landscape.normal(contact) * self.radius / surface.view.scale

    def place(self) -> Array | None:
        return None if (resting := self._resting()) is None else self.surface.view.project(resting[1])

    def draw(self) -> Iterable[Mark]:
        surface, view, color = self.surface, self.surface.view, self.look.color
        if (resting := self._resting()) is None:
            yield self._exit()
            return
        (foot_x, foot_y), (x, y) = view.project(np.array(resting)).tolist()
        above = surface.landscape.sightlines(view).window_onto(resting[0], self.radius / view.scale)
        plane = (self.radius, 0, 0, self.radius * math.sin(view.elevation), foot_x, foot_y)
        yield Dots([(x, y)], self.radius, color, 0.3)
        yield Figure([Shadow([[(0.25, 0, 1)]], plane, self.style.theme.shadow)], within=above)
        yield ball((x, y), self.radius, color, rolled_to(resting[0], self.radius / view.scale, view.axes), above)

    def _exit(self) -> Mark:
        step, window = self.route.row_at(self.clock.value), self.surface.window
        last = int(np.flatnonzero(window.contains(self.rows[: math.ceil(step)]))[-1:].sum())
        inside, edge, _ = clip_segments(self.rows[last], self.rows[min(last + 1, len(self.rows) - 1)], window)
        before, at = self.surface.project([edge + 0.02 * unit(inside - edge) * window.width, edge])
        return exit_mark(at.tolist(), unit(at - before).tolist(), self.look.color)


class SurfaceRuns(Widget):
    """Runs as balls on a `Surface`. `paths_of` makes the routes from the runs."""

    def __init__(self, surface: Surface, routes: Sequence[Route], clock: Dial) -> None:
        super().__init__(surface.box)
        # Earlier trails are wider, so that one does not hide another that takes the same way.
        widths, window = np.linspace(1.0, 1.8, len(routes))[::-1] * LINE, surface.window
        trails = [DrapedTrail(surface, route, clock, width=width) for route, width in zip(routes, widths, strict=True)]
        self.balls = [
            SurfaceBall(surface, trail.route, clock, nested_radius(index, len(trails)))
            for index, trail in enumerate(trails)
        ]
        self.add(*trails, *self.balls)

        def above(points: Array) -> Array:
            return surface.project(window.nearest(points)) + np.array([0, BALL_RADIUS])

        def taken() -> list[Box]:
            return solids_of(self.balls) + surface.occupied()

        shown = [trail.route for trail in trails]
        if any(route.look.name for route in shown):
            self.add(Tags(lambda: surface.box, above, shown, clock, None, taken, (), surface.occupied(), BALL_PADDING))
