"""Where the balls roll: a ramp for a function of one variable, and the landscape itself for two."""

import math
from collections.abc import Sequence

import numpy as np
from manim import Animation

from manim_momentum.drawing.terrain import terrain_of
from manim_momentum.widgets import Arena, Box, Runner, Span, Spot, StepClock, Tag, World, together
from manim_momentum.widgets.world.ball import RADIUS
from manim_momentum.widgets.world.camera import Shot, Subject
from manim_momentum.widgets.world.ramp import LANE, FadingBall, Ramp
from manim_momentum.widgets.world.runner import side_by_side
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.theme import Color
from optim import Objective, Trajectory
from optim.dips.framing import compression, landmarks
from optim.dips.way import Way
from optim.experiments.local_minimum import LocalMinimumExperiment
from optim.geometry import directions, length
from optim.objective import Array


class Slope(Ramp):
    def showing(self, places: Sequence[Array], *others: Subject, turn: float = 86, top: float = 0.9) -> Shot:
        """The ground between some places, as far as it is on the ramp."""
        xs = np.clip([place[0] for place in places], self.world.window.left, self.world.window.right)
        return self.from_side(xs.min(), xs.max(), *others, turn=turn, top=top)

    def label(self, place: Array, text: Phrase, toward: float) -> Animation:
        return self.sign(float(np.clip(place[0], self.world.window.left, self.world.window.right)), text, toward)

    def level_at(self, place: Array) -> Span:
        left, right = self.world.landscape.lift((place[0], LANE)) + np.outer((-0.9, 0.9), (1, 0, 0))
        return Span(self.world, left, right, "push")

    def pair(self, *balls: Runner) -> None:
        """Each has its lane already."""


class Field(Arena):
    """It is seen from the side of the way, so that the dip and its crest stand side by side."""

    def __init__(self, way: Way, window: Array) -> None:
        (level, knee), surface = compression(way, window), way.objective
        ground = Objective(lambda at: surface(at) - level, surface.gradient)
        self._window, box = window, Box(*window.T.ravel().tolist())
        terrain = terrain_of(ground, box, knee)
        if knee:  # contours at even heights as drawn, so that a shallow dip has rings of its own
            low, high = np.arcsinh(np.nanquantile(terrain.grid(64)[2], (0, 1)) / knee)
            terrain.levels = knee * np.sinh(np.linspace(low, high, 28)[1:-1])
        size = min(0.6 * float(length(way.onward)) / (box.height / 2), 0.2 * (box.width / box.height) ** 0.5)
        world = World(ground, box, way.start, way.focus, 1.05, rider_size=max(size, 0.12), knee=knee)
        super().__init__(world, way.focus, FadingBall)
        east, north = -way.onward / world.landscape.unit
        self._across = np.array([east, north, 0]) / math.hypot(east, north)
        sideways = np.outer(np.linspace(0.2, 0.8, 4), (self._across[1], -self._across[0], 0))
        here, beyond = (
            world.landscape.level_under(world.landscape.lift(way.place(0.5)) + side * sideways).sum()
            for side in (1, -1)
        )
        azimuth = math.atan2(north, east) + math.pi * (here > beyond + 0.1)  # look over the lower side
        self._turn = math.degrees(azimuth - self.camera.facing) * self.camera.hand
        self._turn = (self._turn + 180) % 360 - 180

    def ball(self, run: Trajectory, side: float, clock: StepClock | None = None, color: Color | None = None) -> Runner:
        return FadingBall(self.world, run, self.clock if clock is None else clock, color)

    def showing(self, places: Sequence[Array], *others: Subject, turn: float = 86, top: float = 0.9) -> Shot:
        landscape = self.world.landscape
        ground = landscape.lift(np.clip(places, *self._window.T))
        above = ground + np.array([0, 0, 2.2 * RADIUS * self.world.rider_size])
        front = (np.array(places)[:, None] + 0.14 * landscape.unit * directions(2, 4)).reshape(-1, 2)
        around = landscape.lift(front.clip(*self._window.T)) + np.array([0, 0, 0.02])
        room = self.camera.room.inset(top=top)
        return self.camera.shot(
            ground, above, around, *others, turn=self._turn + turn - 86, rise=24, room=room, fill=0.85
        )

    def label(self, place: Array, text: Phrase, toward: float) -> Animation:
        spot = Spot(self.world, place.clip(*self._window.T))
        return together(spot.appear(), Tag(spot, text, toward=toward).appear())

    def level_at(self, place: Array) -> Span:
        left, right = self.world.landscape.lift(place) + np.outer((-1, 1), self.world.rider_size * self._across)
        return Span(self.world, left, right, "push")

    def pair(self, *balls: Runner) -> None:
        side_by_side(*balls)


Track = Slope | Field


def track_for(runs: LocalMinimumExperiment) -> Track:
    way, (low, high) = runs.way, runs.window[0].tolist()
    if len(runs.window) == 2:
        return Field(way, runs.window)
    focus, crest = float(way.focus[0]), float(way.place(1)[0])
    if runs.is_ours:
        return Slope(way.objective, (low, high), focus, high - low, 0.62, 0.85, 2.5, rise=(focus, crest))
    (level, knee), marks = compression(way, runs.window), landmarks(way)
    heights, span = way.objective(marks), max(float(np.ptp(marks)), 0.45 * (high - low))
    seen = float(np.clip(5 + 1.8 * len(way.flats) + 0.65 * span / abs(crest - focus), 6.5, 13))
    rise = marks[[np.nanargmin(heights), np.nanargmax(heights)], 0].clip(low, high)
    whole = seen * (high - low) / span
    return Slope(way.objective, (low, high), focus, whole, 0.4 * seen, 0.85, knee, level, (rise[0], rise[1]))


def at_rest(*balls: Runner) -> list[Array]:
    """For a shot: where their runs end, of those balls that are still in the world by then."""
    return [ball.at(ball.run.steps) for ball in balls if ball.act.exit_step >= ball.run.steps]
