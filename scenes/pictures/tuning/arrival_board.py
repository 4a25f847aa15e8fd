"""The best plain descent against the best momentum."""

import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.widgets.annotations import ABOVE_RIGHT, Curve, Note
from manim_momentum.widgets.axis import Axis, step_axis
from manim_momentum.widgets.clock import StepClock
from manim_momentum.widgets.looks import curves_of
from manim_momentum.widgets.plot import Plot
from manim_momentum.widgets.readouts import StepCounter
from manim_momentum.widgets.tracks import Tracks
from manim_momentum.widgets.valley_board import valley_map
from manim_momentum.widgets.widget import Widget
from manim_momentum.words.phrase import Phrase
from optim.experiments.tuning import CLOSE, TuningExperiment


class ArrivalBoard(Widget):
    """The best plain descent against the best momentum: their paths, and their distances from the minimum."""

    def __init__(self, region: Box, runs: TuningExperiment) -> None:
        super().__init__(region)
        self.clock, self.steps, pair = StepClock(), runs.best_runs[0].steps, runs.best_runs
        left, right = region.columns(1, 1.15)
        valley = valley_map(left, pair)
        routes = curves_of(pair, lambda run: np.linalg.norm(run.positions, axis=-1) / np.linalg.norm(run.start))
        y = Axis(CLOSE / 30, 3 * max(float(route.rows[:, 1].max()) for route in routes), log=True)
        plot = Plot(right, step_axis(self.steps), y, self.style.say("distance"))
        self.add(valley, Tracks.on_map(valley, pair, self.clock), plot, Curve.level(plot, CLOSE))
        self.add(Tracks.curves(plot, routes, self.clock), StepCounter(plot.readout_row, self.clock, self.steps))
        self.arrivals = [
            Note(plot, (step, CLOSE), Phrase.words(f"{step:,}"), run.method, side)
            for step, run, side in zip(runs.arrivals, pair, (ABOVE_RIGHT, (1, 1)), strict=True)
        ]
