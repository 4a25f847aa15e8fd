"""A function as a 3D surface, under a camera that can turn, and rise until the surface is a map."""

import math
from collections.abc import Iterable
from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike

from manim_momentum.drawing.baked import Scenery
from manim_momentum.drawing.box import Box
from manim_momentum.drawing.landscape import PLINTH, Landscape, Lines
from manim_momentum.drawing.lettering import CENTER, LABEL, SMALL
from manim_momentum.drawing.marks import Mark, Stroke
from manim_momentum.drawing.polyline import unit
from manim_momentum.drawing.relief import ground, in_view, rim
from manim_momentum.drawing.shapes import HAIR, THIN, arrow
from manim_momentum.drawing.terrain import terrain_of
from manim_momentum.drawing.view import View
from manim_momentum.widgets.dial import Dial, phase
from manim_momentum.widgets.tracking import Memo
from manim_momentum.widgets.widget import Widget
from optim.objective import Array, Objective

_MIDDLE = (0.0, 0.0, 0.0)


class Surface(Widget):
    """A function as a lit surface. Angles are in degrees. At azimuth 0, x runs to the right and y away from the viewer.

    It is fitted to `region` for every azimuth between the two of `turn`, and starts at the first.
    """

    def __init__(
        self,
        region: Box,
        objective: Objective,
        window: Box,
        turn: tuple[float, float] = (-35, -20),
        elevation: float = 30,
        tall: float = 0.9,
        knee: float | None = None,
        becomes: Box | None = None,
    ) -> None:
        """`becomes` is the area of a map of the same window, which the surface covers when `rise` is 1."""
        super().__init__(region)
        aspect = becomes.width / becomes.height if becomes else min(max(window.width / window.height, 0.6), 1.7)
        sun = math.radians(sum(turn) / 2 - 165)
        self.landscape = Landscape(terrain_of(objective, window, knee), aspect, tall, sun, self.style.theme)
        self.window, self._becomes, self._elevation = window, becomes or region, math.radians(elevation)
        self.azimuth, self.rise = Dial(turn[0]), Dial(0)
        self._corners_3d = self.landscape.outline
        views = [View(_MIDDLE, math.radians(angle), self._elevation, 1, (0, 0)) for angle in np.linspace(*turn, 7)]
        self._swept = Box.holding([view.project(self._corners_3d) for view in views])
        self._view: Memo[View] = Memo()

    @property
    def area(self) -> Box:
        return self.box

    def _aim(self) -> View:
        room, rise = self.box.inset(0.55, 0.25, 0.3, 0.05), self.rise.value
        scale = min(room.width / self._swept.width, room.height / self._swept.height)
        azimuth = math.radians(self.azimuth.value) * (1 - rise)
        elevation = self._elevation + (math.pi / 2 - self._elevation) * rise
        center = np.subtract(room.center, scale * np.array(self._swept.center))
        if rise:
            # On the way up the block is fitted afresh, or it would grow out of the picture.
            seen = Box.holding(View(_MIDDLE, azimuth, elevation, 1, (0, 0)).project(self._corners_3d))
            start = View(_MIDDLE, math.radians(self.azimuth.value), self._elevation, scale, tuple(center))
            fit = Box.holding(start.project(self._corners_3d)).toward(self._becomes, rise)
            scale = min(fit.width / seen.width, fit.height / seen.height)
            center = np.subtract(fit.center, scale * np.array(seen.center))
        return View(_MIDDLE, azimuth, elevation, scale, (float(center[0]), float(center[1])))

    @property
    def view(self) -> View:
        return self._view.get(self._aim)

    def project(self, points: ArrayLike) -> Array:
        """From (x, y) to the place in the frame of the surface's point above it."""
        return self.view.project(self.landscape.lift(np.asarray(points, dtype=float)))

    @cached_property
    def _contours(self) -> Lines:
        return self.landscape.contours(110, tolerance=0.0005)

    def _relief(self, view: View) -> Iterable[Mark]:
        yield ground(self.landscape, view)
        yield Stroke(in_view(self.landscape, view, self._contours), "contour", HAIR, 0.42, fine=True)
        yield from rim(self.landscape, view, THIN)

    def draw(self) -> Iterable[Mark]:
        extent = Box.holding(self.view.project(self._corners_3d)).grown(0.12)
        yield Scenery(partial(self._relief, self.view), extent)
        if alpha := 1 - phase(self.rise.value, 0, 0.25):
            yield from self._axes(alpha)

    def _axes(self, alpha: float) -> Iterable[Mark]:
        """An arrow along each of the two nearest bottom edges, and one up the leftmost corner."""
        camera, aspect = self.view, self.landscape.aspect
        near_y, near_x = -math.copysign(1, math.cos(camera.azimuth)), math.copysign(1, math.sin(camera.azimuth))
        for name, middle, along in (("x", (0, near_y), (1, 0)), ("y", (near_x * aspect, 0), (0, 1))):
            out = np.sign(middle)
            tail, tip = (
                camera.project(np.r_[middle + 0.13 * out + far * np.array(along), -PLINTH]) for far in (-0.28, 0.28)
            )
            # An edge that is seen end on has no room for an arrow.
            shown = alpha * phase(abs(tip[0] - tail[0]), 0.15, 0.35)
            normal = unit((tip - tail)[::-1] * (1, -1))
            x, y = (tail + tip) / 2 - math.copysign(0.24, normal[1]) * normal
            yield arrow(tail.tolist(), tip.tolist(), "muted", THIN, shown)
            yield self.letter(self.style.formula(name), (x, y), CENTER, 1.15 * LABEL, alpha=shown).kept_in(self.box)
        feet = camera.project(self._corners_3d[-4:])
        x, y = feet[feet[:, 0].argmin()] - (0.25, 0)
        top = y + camera.scale * math.cos(camera.elevation) * 0.62 * self.landscape.tall
        yield arrow((x, y), (x, top), "muted", THIN, alpha)
        yield from (
            self.letter(self.style.say("loss"), (x + 0.12, top + 0.08), (1, 0), alpha=alpha)
            .kept_in(self.box)
            .on_plate()
        )
        if self.landscape.terrain.is_compressed:
            yield self.letter(self.style.say("compressed"), self.box.at(0, 0), (0, 0), SMALL, "muted", alpha)
