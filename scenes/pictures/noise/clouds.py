"""Clouds of runs on the ground, their centres, and the ellipses that hold them."""

from collections.abc import Iterable

import numpy as np
from manim import Animation

from manim_momentum.drawing.marks import Dots, Mark
from manim_momentum.drawing.shapes import BOLD, LINE
from manim_momentum.widgets import Dial, Line, Spot, Thing, World, together
from manim_momentum.widgets.looks import method_look
from manim_momentum.widgets.widget import PATHS
from manim_momentum.words.theme import Color
from optim.experiments.noise import SIGMAS, Cloud
from optim.geometry import circle
from optim.history import between
from optim.objective import Array
from optim.rules import method_name
from optim.trajectory import Trajectory


class Swarm(Thing):
    """A dot for each run. The cloud's first row is at step `first` of the clock."""

    depth_in_picture = PATHS

    def __init__(self, world: World, cloud: Cloud, clock: Dial, first: int = 0) -> None:
        super().__init__(world)
        self.cloud, self._clock, self._first = cloud, clock, first
        self.tint = method_look(method_name(cloud.rule)).color
        self.z_index += 0.1 * (self.tint == "gd")  # it is mostly the tighter one, which the other would hide

    def extent(self) -> Array:
        places = between(self.cloud.positions, self._clock.value - self._first)
        return self.world.landscape.lift(places[self.world.window.contains(places)])

    def draw(self) -> Iterable[Mark]:
        points, view, alpha = self.extent(), self.world.view, self.light.value
        if len(points):
            places = view.project(points[self.world.landscape.sightlines(view).sees(points)]).tolist()
            yield from (Dots(places, 0.062, "background", 0.55 * alpha), Dots(places, 0.047, self.tint, alpha))


class Centre(Spot):
    """Of a cloud. It moves as the run without noise does."""

    def __init__(self, world: World, run: Trajectory, clock: Dial) -> None:
        super().__init__(world, lambda: world.window.nearest(run.at(clock.value)), run.method)

    def draw(self) -> Iterable[Mark]:
        place = self.world.view.project(self.extent()).tolist()
        return [
            Dots(place, radius, color) for radius, color in ((0.24, "background"), (0.2, "text"), (0.15, self.tint))
        ]


class Ellipse(Line):
    """At two standard deviations around the minimum."""

    def __init__(self, world: World, spread: Array, color: Color, is_dashed: bool = False) -> None:
        super().__init__(world, (0, 0), (0, 0), color, LINE if is_dashed else BOLD, is_dashed)
        self._spread = [Dial(each) for each in spread.tolist()]

    def to(self, spread: Array, seconds: float) -> Animation:
        return together(*(dial.to(each, seconds) for dial, each in zip(self._spread, spread.tolist(), strict=True)))

    def _points(self, share: float) -> Array:
        window = self.world.window
        places = SIGMAS * np.array([dial.value for dial in self._spread]) * circle(121, share)
        return self.world.landscape.lift(window.nearest(places))
