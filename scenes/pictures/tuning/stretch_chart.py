"""The steps that each method needs, as the valley narrows."""

from functools import partial

import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.widgets.annotations import notes, plot_subtitle
from manim_momentum.widgets.axis import Axis
from manim_momentum.widgets.dial import Dial
from manim_momentum.widgets.looks import method_label, method_look
from manim_momentum.widgets.plot import Plot
from manim_momentum.widgets.route import Route
from manim_momentum.widgets.tracks import Tracks
from manim_momentum.widgets.widget import Widget
from optim import theory
from optim.experiments.tuning import TuningExperiment


class StretchChart(Widget):
    """Steps needed against the ratio of the curvatures, on logarithmic axes."""

    def __init__(self, region: Box, runs: TuningExperiment) -> None:
        super().__init__(region)
        stretches, counts = runs.stretched
        self.progress, self.last = Dial(0), len(stretches) - 1
        x = Axis(stretches[0] / 1.2, 1.25 * stretches[-1], self.style.formula("κ"), log=True)
        plot = Plot(
            region, x, Axis(max(counts.min(), 1) / 3, 3 * counts.max(), log=True), self.style.say("steps_needed")
        )
        looks = [
            method_look(method)._replace(name=method_label(method) + ": " + self.style.formula(growth))
            for method, growth in (("gd", "κ"), ("momentum", "√(κ)"))
        ]
        routes = [Route(np.column_stack([stretches, row]), look) for row, look in zip(counts, looks, strict=True)]
        self.add(plot, Tracks(plot, routes, self.progress), plot_subtitle(plot, self.style.say("stretch")))
        ends = zip(stretches[::3].tolist(), counts[1, ::3].tolist(), strict=True)
        best = [
            (
                (k, count),
                self.style.formula("γ = gamma", gamma=theory.best_momentum(1, k).gamma),
                "momentum",
                (0.5, 1.2),
            )
            for k, count in ends
        ]
        self._best = partial(notes, plot, best)

    def best_gammas(self) -> Widget:
        """Call it once the lines are drawn."""
        return self._best(self.occupied())
