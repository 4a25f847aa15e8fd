"""The best momentum for ever narrower valleys."""

import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.widgets.annotations import Curve, notes, plot_subtitle
from manim_momentum.widgets.axis import Axis
from manim_momentum.widgets.plot import Plot
from manim_momentum.widgets.widget import Widget
from manim_momentum.words.phrase import Phrase
from optim.experiments.geometric_series import (
    LANDMARKS,
    NARROWER,
    best_gamma,
)


class BestMomentumChart(Widget):
    def __init__(self, region: Box, stretch: float) -> None:
        super().__init__(region)
        say = self.style.say
        x = Axis(1, 30 * NARROWER * stretch, self.style.formula("κ"), log=True)
        plot = Plot(region, x, Axis(-0.19, 1.1), say("best_gamma"))  # a note fits under the curve's lowest point
        self.add(plot, Curve(plot, [(each, best_gamma(each)) for each in np.geomspace(1, x.high, 120)], "momentum"))
        self.add(plot_subtitle(plot, say("stretch")))
        wanted = []
        for each, name in ((stretch, say("this_valley") + ", "), (NARROWER * stretch, Phrase.words(""))):
            values = self.style.formula("κ = stretch,  γ = gamma", stretch=each, gamma=best_gamma(each))
            wanted.append(((each, best_gamma(each)), name + values, "text", (0, 1.4)))
        self.add(Curve.level(plot, LANDMARKS[0], "muted"), notes(plot, wanted, dot=True))
