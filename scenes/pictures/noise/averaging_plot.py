"""Pure noise, its moving average, and the bands that should hold each."""

import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.widgets.annotations import Curve
from manim_momentum.widgets.axis import Axis, step_axis
from manim_momentum.widgets.clock import StepClock
from manim_momentum.widgets.plot import Plot
from manim_momentum.widgets.route import Look, Route
from manim_momentum.widgets.tracks import SMALL_MARKER, Tracks
from manim_momentum.widgets.widget import Widget
from optim.experiments.noise import SIGMAS
from optim.objective import Array


class AveragingPlot(Widget):
    """Two plots on one scale. `bands` has no opacity until it is given some."""

    def __init__(self, region: Box, raw: Array, average: Array, variance_kept: float) -> None:
        super().__init__(region)
        self.steps, self.raw_clock, self.average_clock = len(raw) - 1, StepClock(), StepClock()
        y = Axis.holding([*raw, *-raw])
        self.bands = Widget()
        self.bands.opacity = 0
        rows = zip(
            region.rows(1, 1, gap=0.1),
            (raw, average),
            (1, variance_kept),
            ("push", "momentum"),
            (self.raw_clock, self.average_clock),
            strict=True,
        )
        for place, values, variance, color, clock in rows:
            plot = Plot(place, step_axis(self.steps), y, self.style.say(f"noise_in_{color}").colored(color))
            route = Route(np.column_stack([np.arange(len(values)), values]), Look(color))
            self.add(plot, Tracks(plot, [route], clock, dots=False, head=SMALL_MARKER))
            self.bands.add(*(Curve.level(plot, side * SIGMAS * variance**0.5) for side in (-1, 1)))
        self.add(self.bands)
