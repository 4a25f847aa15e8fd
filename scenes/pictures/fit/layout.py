"""Where things stand in the frame, and from where the camera looks."""

from typing import NamedTuple, Self

import numpy as np

from manim_momentum.drawing.landscape import PLINTH
from manim_momentum.scenes.pictures.fit.ground import Ground
from manim_momentum.widgets import Box
from manim_momentum.widgets.world.camera import Shot
from optim.experiments.fit import FitExperiment


class Layout(NamedTuple):
    whole: Box
    """The plot alone."""
    beside_knobs: Box
    beside_ground: Box
    formula: Box
    knobs: Box
    mean_square: Box
    ground: Box
    panels: list[Box]

    @classmethod
    def of(cls, room: Box) -> Self:
        whole = room.grown(0.05, 0.2)
        (plot, column), (beside, ground) = whole.columns(2.5, 1, gap=0.2), whole.columns(1, 1.28, gap=0.1)
        formula, knobs, square = column.rows(0.6, 1.3, 4.1, gap=0)
        panels = whole.grown(-0.6, 0).columns(1, 1, gap=0.4)
        return cls(whole, plot, beside, formula, knobs, square.inset(bottom=0.25), ground, panels)


def block_shot(world: Ground, runs: FitExperiment, room: Box, rise: float = 30, off: float = 0) -> Shot:
    """The whole block, from the front and `off` degrees from straight along the valley's floor."""
    landscape = world.camera.landscape
    across, away = runs.basin.directions[0] / landscape.unit
    along = float(np.degrees(np.arctan(-across / (away or 1e-9))))
    turn = float(np.copysign(np.clip(abs(along) + 12 + off, 18, 62), along))
    rim = np.vstack(landscape.sides) * (1.001, 1.001, 1)  # just outside, so that the camera need not rise to see it all
    ways = [run.positions for run in runs.pair]
    return world.camera.shot(rim, rim * (1, 1, 0) - (0, 0, PLINTH), *ways, turn=turn, rise=rise, room=room.inset(0.15, 0.75, 0.6, 0.2))
