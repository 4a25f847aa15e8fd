"""The share of the old velocity that each method keeps, against the curvature."""

from collections.abc import Callable

from manim_momentum.drawing.box import Box
from manim_momentum.scenes.pictures.nesterov.amounts import Amount, Amounts
from manim_momentum.widgets.annotations import ABOVE_LEFT, ABOVE_RIGHT, BELOW_LEFT, Curve, notes
from manim_momentum.widgets.axis import Axis
from manim_momentum.widgets.plot import Plot
from manim_momentum.widgets.widget import Widget


class BrakeChart(Widget):
    """A plot of both shares, and for each direction of the valley a card with the old velocity and what is kept."""

    def __init__(
        self, region: Box, gamma: float, curvatures: tuple[float, float], kept: Callable[[float], float]
    ) -> None:
        super().__init__(region)
        say, formula, (gentle, steep) = self.style.say, self.style.formula, curvatures
        left, right = region.columns(1, 1.1)
        x = Axis(-0.04 * steep, 1.1 * steep, say("curvature"))
        plot = Plot(left, x, Axis.holding([0, max(gamma, 0.1), kept(1.1 * steep)], margin=0.22), say("share_kept"))
        self.add(
            plot,
            Curve(plot, [(0, gamma), (x.high, gamma)], "momentum"),
            Curve(plot, [(0, gamma), (x.high, kept(x.high))], "nesterov"),
        )
        dots = [
            ((gentle, kept(gentle)), say("along"), "along", ABOVE_RIGHT),
            ((steep, kept(steep)), say("across"), "across", BELOW_LEFT),
        ]
        directions = notes(plot, dots, dot=True)
        names = [
            ((x.high, gamma), say("momentum") + ": " + formula("γ"), "momentum", ABOVE_LEFT),
            ((0.5 * steep, kept(0.5 * steep)), say("nesterov") + ": " + formula("γ(1 − ηλ)"), "nesterov", (1, 1.3)),
        ]
        self.add(directions, notes(plot, names, directions.occupied()))
        self.along, self.across = (
            Amounts(
                place,
                (say(name) + ": " + formula("λ = curvature", curvature=curvature)).colored(name),
                [
                    Amount(say("old_velocity"), 1, "muted"),
                    Amount(say("momentum"), gamma, "momentum"),
                    Amount(say("nesterov"), kept(curvature), "nesterov"),
                ],
                span=[kept(steep)],
            )
            for place, name, curvature in zip(right.rows(1, 1), ("along", "across"), curvatures, strict=True)
        )
        self.add(self.along, self.across)
