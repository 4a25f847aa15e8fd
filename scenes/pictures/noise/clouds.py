"""Clouds of runs on the ground, the ellipses that hold them, and brackets for their widths."""

from collections.abc import Iterable, Sequence

import numpy as np
from manim import Animation

from manim_momentum.drawing.marks import Dots, Mark, Stroke
from manim_momentum.drawing.shapes import BOLD, HAIR, LINE, THIN
from manim_momentum.widgets import Bracket, Dial, Line, Spot, Tag, Thing, World, after, together
from manim_momentum.widgets.looks import method_look
from manim_momentum.widgets.widget import PATHS
from manim_momentum.widgets.world.runner import Shading
from manim_momentum.widgets.world.valley import valley_world
from manim_momentum.widgets.world.world import Overlay
from manim_momentum.words.numbers import rounded
from manim_momentum.words.theme import Color
from optim.experiments.noise import SIGMAS, Cloud, NoiseExperiment
from optim.geometry import circle
from optim.history import between
from optim.objective import Array
from optim.rules import method_name
from optim.trajectory import Trajectory

CORNERS = np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)])


def noisy_world(runs: NoiseExperiment) -> World:
    """The weaker the noise, the smaller the skaters, so that one jolt is always a good part of a skater's height."""
    jolt = runs.lone.rule.lr * runs.noise / abs(runs.settings.start[1])
    reach = 4 * runs.stable.widest * CORNERS, 2 * runs.lone.positions, runs.noiseless[0].start * [(2.6, 2.6), (-2, 0)]
    return valley_world([*runs.noiseless, *runs.stable.noiseless], *reach, riders=float(np.clip(11 * jolt, 0.1, 1)))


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
        super().__init__(world, lambda: run.at(clock.value).clip(world.window[:2], world.window[2:]), run.method)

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
        return self.world.landscape.lift(places.clip(window[:2], window[2:]))


class FineContours(Overlay):
    """The ground's own are too far apart for a close-up on the minimum."""

    def __init__(self, world: World, runs: NoiseExperiment, reach: float) -> None:
        super().__init__(world)
        ring = reach * (circle(121) / (1, runs.kappa**0.5))
        self._rings = [world.landscape.lift(ring * size) for size in (0.15, 0.35, 0.6, 0.9, 1.25, 1.65, 2.1)]
        self.add(Shading(self._lines))

    def _lines(self) -> Iterable[Mark]:
        return [Stroke([self.world.view.project(ring).tolist() for ring in self._rings], "contour", HAIR, 0.5)]


def in_figures(ratio: float) -> str:
    """With enough of them to tell it from 1."""
    return rounded(ratio, 2 if abs(ratio - 1) > 0.2 else 3)


def measure(world: World, swarms: Sequence[Swarm], axis: int) -> Animation:
    """On a map: a bracket for each ellipse's width on one axis, beside the widest, and their ratio."""
    radii = [SIGMAS * swarm.cloud.spread for swarm in swarms]
    view = world.camera.planned()
    right, up = view.axes[:2, :2].round()
    mask, side = ((right, -up), (up, right))[axis]
    frame_unit = world.landscape.unit / view.scale
    events = []
    for rank, (swarm, radius) in enumerate(zip(swarms, radii, strict=True)):
        middle = side * (np.max(radii, axis=0) + (0.32 + 0.33 * rank) * frame_unit)
        ends = -radius * mask, radius * mask
        bracket = Bracket(world, middle + ends[0], middle + ends[1], swarm.tint)
        guides = (Line(world, end, middle + end, swarm.tint, 0.8 * THIN) for end in ends)
        events.append(after(0.9 * rank, bracket.grow(0.9), *(guide.grow(0.6) for guide in guides)))
    ratio = Tag(bracket, "×" + in_figures(radii[1][axis] / radii[0][axis]), toward=0, at=1.0 - 0.5 * axis)
    return together(*events, after(1.7, ratio.appear()))
