"""The losses of several runs while they race."""

from collections.abc import Iterable, Sequence

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.lettering import LABEL, LEFT, RIGHT
from manim_momentum.drawing.marks import Mark
from manim_momentum.drawing.shapes import glyph
from manim_momentum.widgets.clock import StepClock
from manim_momentum.widgets.looks import looks_of
from manim_momentum.widgets.loss_plot import LossPlot
from manim_momentum.widgets.readouts import StepCounter, loss_at
from manim_momentum.widgets.route import Look
from manim_momentum.widgets.widget import WORDS, Widget
from optim.trajectory import Trajectory, step_range

ROW = 0.38


class Standings(Widget):
    """One row for each run, with its loss at the clock's step."""

    depth_in_picture = WORDS

    def __init__(self, region: Box, runs: Sequence[Trajectory], looks: Sequence[Look], clock: StepClock) -> None:
        super().__init__(region)
        self.runs, self.looks, self.clock = runs, looks, clock

    def draw(self) -> Iterable[Mark]:
        rows = self.box.rows(*[1] * len(self.runs), gap=0)
        size = min(LABEL, 0.85 * rows[0].height)
        for row, run, look in zip(rows, self.runs, self.looks, strict=True):
            assert look.name is not None
            y = row.center[1]
            yield glyph((row.left + 0.1, y), look.shape, 0.07, look.color)
            yield self.letter(
                self.shortened(look.name, row.width - 1.75),
                (row.left + 0.32, y),
                LEFT,
                size,
                look.color,
                room=row.width - 1.75,
            )
            yield self.letter(loss_at(run, self.clock.step), (row.right, y), RIGHT, size, look.color, room=1.35)


class Scores(Widget):
    """The loss curves and the step, above the standings."""

    def __init__(self, region: Box, runs: Sequence[Trajectory], clock: StepClock, label: str) -> None:
        super().__init__(region)
        table = region._replace(top=region.bottom + min(len(runs) * ROW, 0.64 * region.height))
        plot, looks = LossPlot(region._replace(bottom=table.top + 0.15), runs, label), looks_of(runs)
        counter = StepCounter(plot.readout_row, clock, step_range(runs)[1])
        self.add(plot, plot.curves(runs, clock, looks), counter, Standings(table.inset(left=0.1), runs, looks, clock))
