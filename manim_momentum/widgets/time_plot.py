"""One coordinate of some runs, against the step."""

from collections.abc import Sequence

import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.widgets.axis import Axis, step_axis
from manim_momentum.widgets.dial import Dial
from manim_momentum.widgets.looks import curves_of
from manim_momentum.widgets.plot import Plot
from manim_momentum.widgets.route import Look
from manim_momentum.widgets.tracks import Tracks
from manim_momentum.words.phrase import Phrase
from optim.outcome import Outcome
from optim.trajectory import Trajectory


class TimePlot(Plot):
    """A plot of one coordinate against the step.

    `axis` is 0 for x and 1 for y. The range holds zero, and is symmetric for y.
    """

    def __init__(
        self,
        region: Box,
        runs: Sequence[Trajectory],
        axis: int,
        title: Phrase | None,
        steps: int | None = None,
        headroom: float = 0.12,
    ) -> None:
        self.axis, self.steps = axis, steps or max(run.steps for run in runs)
        shown = [run.positions[: 1 if run.outcome is Outcome.DIVERGED else self.steps + 1, axis] for run in runs]
        values = np.concatenate([[0], *shown])
        y = Axis.holding(np.r_[values, -values] if axis else values, margin=headroom)
        super().__init__(region, step_axis(self.steps), y, title, gutter=0.62)

    def curves(
        self, runs: Sequence[Trajectory], clock: Dial, looks: Sequence[Look] | None = None, named: bool = False
    ) -> Tracks:
        """The runs' coordinates, drawn as far as the clock has gone."""
        routes = curves_of(runs, lambda run: run.positions[:, self.axis], looks)
        return Tracks.curves(
            self, [route._replace(rows=route.rows[: self.steps + 1]) for route in routes], clock, named
        )
