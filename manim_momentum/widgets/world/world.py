"""A loss as a lit landscape that fills the frame."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial

import numpy as np
from manim import Animation
from numpy.typing import ArrayLike

from manim_momentum.drawing.baked import Backdrop, Baked
from manim_momentum.drawing.box import CAPTION_STRIP, FRAME, SAFE, WHOLE, Box
from manim_momentum.drawing.figures.solids import cross, normalized
from manim_momentum.drawing.landscape import Landscape, Lines
from manim_momentum.drawing.marks import Mark, Panel, Stroke
from manim_momentum.drawing.relief import ground, in_view, rim
from manim_momentum.drawing.shapes import HAIR, LINE
from manim_momentum.drawing.terrain import terrain_of
from manim_momentum.drawing.view import View
from manim_momentum.drawing.washes import Glow, Oval, fading, sky
from manim_momentum.widgets.axis import Axis
from manim_momentum.widgets.dial import Dial, phase
from manim_momentum.widgets.direction import together
from manim_momentum.widgets.widget import GROUND, MARKERS, PATHS, WORDS, Sketch, Widget
from manim_momentum.widgets.world.camera import Camera
from manim_momentum.widgets.world.framing import enlargement, leaning, overhead
from optim.objective import Array, Objective

DIM = 0.35
"""How much light is left to things outside the spotlight."""
SHADED = MARKERS + 0.75
"""The depth of the shade behind the captions."""


class World(Widget):
    """A loss as a landscape that fills the frame.

    `start` and `goal` say which way the valley runs, and so what the camera's shots mean.
    """

    contour_samples = 200
    """Along each axis. A camera that goes very close needs more, or the contours show corners."""

    def __init__(
        self,
        objective: Objective,
        window: Box,
        start: ArrayLike | None = None,
        goal: ArrayLike | None = None,
        tall: float = 0.8,
        aspect: float | None = None,
        rider_size: float = 0.22,
        knee: float | None = None,
    ) -> None:
        """Sizes are in half-widths of the window in y. `aspect` is its length over its width, if not the true one.

        With a `knee`, heights are true for losses smaller than it, and compressed beyond.
        """
        super().__init__(FRAME)
        self.window, self.rider_size = window, rider_size
        aspect = aspect or min(max(window.width / window.height, 0.4), 2.5)
        along, across = np.subtract(
            window.at(1, 1) if start is None else start, window.center if goal is None else goal
        )
        facing, hand = -math.copysign(math.pi / 2, along), math.copysign(1, along * across)
        sun = facing - math.pi / 2 - hand * math.radians(50)
        self.landscape = Landscape(terrain_of(objective, window, knee), aspect, tall, sun, self.style.theme)
        has_strip = self.style.presentation.has_strip
        room = SAFE._replace(bottom=CAPTION_STRIP.top + 0.3 if has_strip else SAFE.bottom, top=SAFE.top - 0.2)
        self.camera = Camera(self.landscape, room, facing, hand, rider_size)
        self.things: list[Thing] = []
        """All that has been asked into the world, and not yet out of it."""
        self.shade, self.night = Dial(0), Dial(0)
        self.bend = Dial(1)
        """At 0 the ground is pressed flat."""
        self.figures = Dial(1)
        """Riders and flags are drawn at this share of their usual size."""
        self._pool = np.zeros(3)
        self.add(
            Sketch(self._shade, FRAME).set_z_index(GROUND + 0.5), Sketch(self._night, FRAME).set_z_index(PATHS + 0.5)
        )
        if has_strip:
            strip = WHOLE._replace(top=CAPTION_STRIP.top + 0.75)
            scrim = Baked(lambda: [fading(strip, "background", 0.86, solid=0.42)], strip, is_level=True)
            behind_captions = Sketch(lambda: [scrim], FRAME)
            behind_captions.is_furniture = True
            self.add(behind_captions.set_z_index(SHADED))

    @property
    def view(self) -> View:
        view, bend = self.camera.view, self.bend.value
        return view if bend == 1 else replace(view, bend=bend)

    def project(self, places: ArrayLike) -> Array:
        """From (x, y) to the place in the frame of the ground there."""
        return self.view.project(self.landscape.lift(places))

    def sees(self, point: Array) -> bool:
        """Whether a point on the ground is in or near the frame, and not hidden."""
        in_frame = FRAME.grown(2).contains(self.view.project(point))
        return bool(in_frame and self.landscape.sightlines(self.view).sees(point[None])[0])

    def standing(self, up: Array) -> Array:
        return leaning(self.view, up)

    def facing(self, board: Array) -> Array:
        """On a map the board turns toward the left and right, or its rider would be seen edge on."""
        share, bend = overhead(self.view), self.bend.value
        if not share and bend == 1:
            return board
        normal = normalized(board[2] * (bend, bend, 1) + (0, 0, 2 * share))
        nose = board[0] - share * min(0.3 + self.view.stretch, 4) * abs(self.view.axes[0, 0]) * self.view.axes[0]
        nose = normalized(nose - (nose @ normal) * normal)
        return np.array([nose, cross(normal, nose), normal])

    @property
    def figure_scale(self) -> float:
        return enlargement(self.view, self.rider_size) * self.figures.value

    def disc(self, center: Array, radius: float, normal: Array | None = None) -> Oval:
        """A circle that lies on the ground, as the camera sees it. Give the ground's `normal` if it is at hand."""
        normal = self.landscape.normal(center) if normal is None else normal
        normal = normalized(normal * (self.bend.value, self.bend.value, 1))
        east = np.array([normal[2], 0, -normal[0]]) / math.hypot(normal[2], normal[0])
        middle, *ends = self.view.around(center).project(
            center + 0.01 * np.array([np.zeros(3), east, cross(normal, east)])
        )
        (xx, yx), (xy, yy) = ((np.array(ends) - middle) * radius / 0.01).tolist()
        return xx, yx, xy, yy, float(middle[0]), float(middle[1])

    def spotlight(self, *lit: "Thing", seconds: float = 0.5) -> Animation:
        """Dim all else. With nothing named, light everything again."""
        lights = [thing.light.to(1 if not lit or thing in lit else DIM, seconds) for thing in self.things]
        return together(self.shade.to(0.4 if lit else 0, seconds), *lights)

    def darken(self, around: "Thing", seconds: float = 1.5) -> Animation:
        """Put out every light but for the ground under one thing. `night.to(0)` brings them back."""
        self._pool = around.anchor()
        return self.night.to(1, seconds)

    def _shade(self) -> Iterator[Mark]:
        if self.shade.value:
            yield Panel(WHOLE, "background", self.shade.value, 0)

    def _night(self) -> Iterator[Mark]:
        if night := self.night.value:
            radius = self.rider_size * (0.95 + 3 * (1 - night) ** 2)
            yield Glow(self.disc(self._pool, self.rider_size), "glow", 0.5 * phase(night, 0.4, 1), core=0.3)
            yield Glow(self.disc(self._pool, radius), "background", min(1.4 * night, 1), core=0.6, outward=True)

    @cached_property
    def _lines(self) -> tuple[Lines, Lines]:
        """Ribs across the valley at round values of x, which show its shape; and the contours."""
        window = self.window
        xs = [x for x, _ in Axis(window.left, window.right).ticks(int(14 * self.landscape.aspect))]
        ribs = [np.linspace((x, window.bottom), (x, window.top), 90) for x in xs]
        contours = self.landscape.contours(self.contour_samples, 0.02 / self.contour_samples)
        return self.landscape.lines_along(ribs, 0.0002), contours

    def _scenery(self, view: View) -> Iterator[Mark]:
        ribs, contours = (in_view(self.landscape, view, lines) for lines in self._lines)
        looking_down = phase(view.elevation, 0.45, 1.0)
        yield from sky(view, 0.7 * looking_down)
        yield ground(self.landscape, view)
        yield Stroke(ribs, "shade", 1.3 * HAIR, 0.2, fine=True)
        yield Stroke(contours, "contour", 1.2 * HAIR, 0.38 + 0.14 * looking_down, fine=True)
        yield from rim(self.landscape, view, LINE)

    def draw(self) -> Iterable[Mark]:
        return [Backdrop(partial(self._scenery, self.view))]


class Thing(Widget):
    """Something in a world. It can be framed by a shot, lit or dimmed, and labelled."""

    def __init__(self, world: World) -> None:
        super().__init__(FRAME)
        self.world, self.light = world, Dial(1)

    def extent(self) -> Array:
        """Points, in the landscape's units, that trace all that it shows."""
        raise NotImplementedError

    def anchor(self) -> Array:
        """The point that a label names."""
        points = self.extent()
        return points[len(points) // 2]

    def enter(self) -> "Thing":
        """Tell the world of it, so that labels keep off it and spotlights dim it."""
        if self not in self.world.things:
            self.world.things.append(self)
        return self

    def appear(self, seconds: float = 0.4) -> Animation:
        self.enter()
        return super().appear(seconds)

    def stay(self) -> Animation:
        """Appear, unless it is there already."""
        return together() if self in self.world.things else self.appear()

    def vanish(self, seconds: float = 0.3) -> Animation:
        self.world.things = [thing for thing in self.world.things if thing is not self]
        return super().vanish(seconds)


class Overlay(Thing):
    """Something that lies over the world, and keeps its place in the frame."""

    depth_in_picture: float = WORDS

    def extent(self) -> Array:
        return np.zeros((0, 3))
