"""Where things stand in the frame, and from where the camera looks."""

from typing import NamedTuple, Self

import numpy as np

from manim_momentum.drawing.box import SAFE
from manim_momentum.drawing.landscape import PLINTH
from manim_momentum.scenes.pictures.fit.ground import TALL, Ground
from manim_momentum.widgets import Box
from manim_momentum.widgets.world.camera import Shot
from optim.experiments.fit import FitExperiment
from optim.geometry import along_each_axis
from optim.objective import Array


class Layout(NamedTuple):
    whole: Box
    """The plot alone."""
    beside_knobs: Box
    beside_ground: Box
    formula: Box
    knobs: Box
    definition: Box
    mean_square: Box
    ground: Box
    panels: list[Box]

    @property
    def rule(self) -> Box:
        """Over the ground, to the left of the step counter."""
        return self.ground.inset(0.2, self.ground.height - 0.55, 2.9)

    @classmethod
    def of(cls, room: Box) -> Self:
        whole = room._replace(bottom=max(room.bottom - 0.2, SAFE.bottom), top=SAFE.top)
        (plot, column), (beside, ground) = whole.columns(2.5, 1, gap=0.2), whole.columns(1, 1.28, gap=0.1)
        formula, knobs, square, definition = column.rows(0.6, 1.3, 3.6, 0.5, gap=0)
        panels = whole.columns(1, 0.78, 1, gap=0.12)
        return cls(whole, plot, beside, formula, knobs, definition, square.inset(bottom=0.05), ground, panels)


class Shots:
    """The camera stands before the floor's front edge, or to the side from which the valley is seen end on."""

    def __init__(self, world: Ground, runs: FitExperiment, room: Box) -> None:
        landscape = world.camera.landscape
        across, away = runs.basin.directions[0] / landscape.unit
        along = float(np.degrees(np.arctan(-across / (away or 1e-9))))
        self._side, self._along = np.copysign(1, along), abs(along)
        self._eye, self._room = world.camera, room.inset(0.45 if along > 0 else 0.9, 0.55, 0.45, 0.1)
        self._rim = np.vstack(landscape.sides) * (1.001, 1.001, 1)  # just outside, or a shot would rise to see it all
        self._ways = np.vstack([run.positions for run in runs.pair])

    def _shot(self, turn: float, rise: float, height: float, room: Box | None = None, *seen: Array) -> Shot:
        """The block, up to a share of its height."""
        rim, base = np.minimum(self._rim, (np.inf, np.inf, height * TALL)), self._rim * (1, 1, 0) - (0, 0, PLINTH)
        return self._eye.shot(rim, base, *seen, turn=self._side * turn, rise=rise, room=room or self._room)

    def _end_on(self, rise: float, height: float, room: Box | None = None, *seen: Array) -> Shot:
        return self._shot(min(self._along + 8, 60), rise, height, room, *seen)

    def under_the_title(self) -> Shot:
        return self._end_on(25, 0.62, self._room.inset(top=0.7), self._ways)

    def floor(self) -> Shot:
        return self._end_on(24, 0.5)

    def valley(self) -> Shot:
        return self._end_on(25, 0.92, None, self._ways)

    def ride(self) -> Shot:
        """The way along the bottom runs across the picture, so that a lead shows."""
        return self._shot(62, 60, 0.35, None, self._ways)

    def close_to(self, places: Array, reach: float) -> Shot:
        """With some ground around them, since each handful has its own lowest point."""
        points = self._eye.landscape.lift(places)
        around = points.mean(axis=0) + reach * along_each_axis(2) @ np.eye(2, 3)
        return self._eye.shot(points, around, turn=self._side * 62, rise=60, room=self._room)
