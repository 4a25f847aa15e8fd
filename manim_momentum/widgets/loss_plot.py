"""Loss curves."""

import math
from collections.abc import Sequence

import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.widgets.axis import Axis, step_axis
from manim_momentum.widgets.dial import Dial
from manim_momentum.widgets.looks import curves_of
from manim_momentum.widgets.plot import Plot
from manim_momentum.widgets.route import Look
from manim_momentum.widgets.tracks import Tracks
from manim_momentum.words.style import current_style
from optim.outcome import Outcome
from optim.trajectory import Trajectory, step_range

MOST_DECADES = 16


def loss_axis(runs: Sequence[Trajectory]) -> Axis:
    """Logarithmic where every loss is positive and they differ enough. A run that blows up leaves by the edge."""
    kept = [run.losses[: 1 if run.outcome is Outcome.DIVERGED else run.exit_step] for run in runs]
    losses = np.concatenate(kept)
    losses = losses[np.isfinite(losses)]
    rising = any(run.outcome is Outcome.DIVERGED for run in runs)
    positive = losses[losses > 0]
    if not positive.size or losses.min() < 0 or (positive.max() < 20 * positive.min() and not rising):
        return Axis.holding(losses, margin=0.3 if rising else 0.1)
    top = math.log10(positive.max())
    bottom = max(math.log10(positive.min()), top - MOST_DECADES)
    margin = max(0.08 * (top - bottom), 0.4)
    return Axis(10 ** (bottom - margin - rising), 10 ** (top + margin + rising), log=True)


class LossPlot(Plot):
    """A plot of the loss against the step."""

    def __init__(self, region: Box, runs: Sequence[Trajectory], label: str = "loss") -> None:
        """Axes that fit all of `runs`. `label` is the key of its title."""
        x = step_axis(*reversed(step_range(runs)))
        super().__init__(region, x, loss_axis(runs), current_style().say(label))

    def curves(
        self, runs: Sequence[Trajectory], clock: Dial, looks: Sequence[Look] | None = None, named: bool = False
    ) -> Tracks:
        """The runs' losses, drawn as far as the clock has gone."""
        return Tracks.curves(self, curves_of(runs, lambda run: run.losses, looks), clock, named)
