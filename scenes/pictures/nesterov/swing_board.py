"""Two skaters beside their swings across the valley."""

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.marks import Panel
from manim_momentum.drawing.shapes import HAIR
from manim_momentum.widgets.annotations import ABOVE_RIGHT, Curve, notes
from manim_momentum.widgets.clock import StepClock
from manim_momentum.widgets.half_pipe import HalfPipe
from manim_momentum.widgets.looks import method_label
from manim_momentum.widgets.readouts import StepCounter
from manim_momentum.widgets.rider import Rider
from manim_momentum.widgets.time_plot import TimePlot
from manim_momentum.widgets.valley_board import rim_for
from manim_momentum.widgets.widget import GROUND, Sketch, Widget
from manim_momentum.words.numbers import rounded
from optim.experiments.nesterov import NesterovExperiment

MOST_STEPS = 20


class SwingBoard(Widget):
    def __init__(self, region: Box, runs: NesterovExperiment) -> None:
        super().__init__(region)
        self.runs, self.clock, self.steps = runs, StepClock(), min(MOST_STEPS, runs.settings.steps)
        left, right = region.columns(1, 1.9)
        self.plot = plot = TimePlot(right, runs.pair, 1, self.style.say("across").colored("across"), self.steps)
        self._curves = plot.curves(runs.pair, self.clock, named=True)
        cards = left.rows(1, 1, gap=0.14)
        self.add(Sketch(lambda: [Panel(card, "panel") for card in cards]).set_z_index(GROUND - 1))
        self.add(plot, self._curves, StepCounter(plot.readout_row, self.clock, self.steps))
        for card, run in zip(cards, runs.pair, strict=True):
            pipe = HalfPipe(card.grown(-0.14, -0.08), rim_for(runs.pair), method_label(run.method).colored(run.method))
            self.add(pipe, Rider(pipe, run, self.clock))

    def envelopes(self) -> Widget:
        """The bounds on each swing, with the factor by which they shrink. Call it once the clock has stopped."""
        group, wanted = Widget(), []
        for run, side, share in zip(self.runs.pair, (1, -1), (0.25, 0.07), strict=True):
            if len(bound := self.runs.envelope(run, self.steps)):
                group.add(*(Curve(self.plot, bound * (1, way), run.method, is_dashed=True) for way in (-1, 1)))
                rate = self.style.say("per_step", rate=rounded(self.runs.rate_across(run)))
                anchor = bound[int(share * len(bound))] * (1, side)
                place = (0.33 * self.steps, 0.75 * side * self.plot.y.high)
                group.add(Curve(self.plot, [anchor, place], run.method, width=HAIR))
                wanted.append((place, rate, run.method, (0.08, 0.5)))
        self._notes = notes(self.plot, wanted, self._curves.occupied())
        return group.add(self._notes)

    def plain_descent(self) -> Widget:
        """Its swing, for comparison, once the envelopes are shown."""
        name = [((0.62 * self.steps, 0.3 * self.plot.y.high), method_label("gd"), "gd", ABOVE_RIGHT)]
        avoid = self._curves.occupied() + self._notes.occupied()
        leader = Curve(self.plot, [(0.55 * self.steps, 0), name[0][0]], "gd", width=HAIR)
        return Widget().add(
            Curve(self.plot, list(enumerate(self.runs.plain.positions[: self.steps + 1, 1])), "gd"),
            leader,
            notes(self.plot, name, avoid),
        )
