"""Two balls on a constant slope, with their speeds."""

import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.widgets.annotations import ABOVE_LEFT, BELOW_LEFT, Curve, Note
from manim_momentum.widgets.axis import Axis, step_axis
from manim_momentum.widgets.clock import StepClock
from manim_momentum.widgets.hill import Hill, HillRuns
from manim_momentum.widgets.looks import method_look
from manim_momentum.widgets.plot import Plot
from manim_momentum.widgets.readouts import StepCounter
from manim_momentum.widgets.route import Look, Route
from manim_momentum.widgets.tracks import Tracks
from manim_momentum.widgets.widget import Widget
from optim.experiments.geometric_series import (
    GeometricSeriesExperiment,
    flipping_total,
    total,
)
from optim.trajectory import Trajectory


def _speeds(run: Trajectory, look: Look) -> Route:
    return Route(np.column_stack([np.arange(run.steps + 1), np.abs(run.velocities[:, 0])]), look)


class SlopeBoard(Widget):
    """`flipping` is shown later, on a clock of its own."""

    def __init__(self, region: Box, runs: GeometricSeriesExperiment) -> None:
        super().__init__(region)
        say, formula, gamma, steps = self.style.say, self.style.formula, runs.gamma, runs.settling_steps
        self.clock, self.flipping_clock = StepClock(), StepClock()
        left, right = region.columns(1, 1)
        looks, far = [method_look("gd"), method_look("momentum")], float(runs.on_slope[1].positions[-1, 0])
        hill = Hill(
            left,
            lambda xs: far - xs,
            Axis(-0.08 * far, 1.1 * far),
            np.array([-0.08, 1.05]) * far,
            say("constant_slope"),
        )
        balls = HillRuns(
            hill, [Route(run.positions, look) for run, look in zip(runs.on_slope, looks, strict=True)], self.clock
        )
        limit, flipped = total(gamma), flipping_total(gamma)
        plot = Plot(right, step_axis(steps), Axis(-0.2 * limit, 1.25 * limit), say("speed"))
        speeds = Tracks.curves(
            plot, [_speeds(run, look) for run, look in zip(runs.on_slope, looks, strict=True)], self.clock
        )
        self.add(
            hill,
            balls,
            plot,
            speeds,
            StepCounter(plot.readout_row, self.clock, steps),
            Curve.level(plot, limit, "momentum"),
        )
        self.add(Note(plot, (steps, limit), formula("1/(1−γ) = limit", limit=limit), "momentum", ABOVE_LEFT, dot=False))
        note = say("flipping_push") + ": " + formula("1/(1+γ) = limit", limit=flipped)
        self.flipping = Widget().add(
            Curve.level(plot, flipped, "across"),
            Tracks.curves(plot, [_speeds(runs.flipped, Look("across", 3))], self.flipping_clock),
            Note(plot, (steps, 0), note, "across", BELOW_LEFT, dot=False),
        )
