"""How much push does one gradient give? The series 1 + γ + γ² + … and its sum 1/(1−γ)."""

from manim import linear

from manim_momentum import Lesson, beat, loop
from manim_momentum.scenes.pictures.geometric_series.best_momentum_chart import BestMomentumChart
from manim_momentum.scenes.pictures.geometric_series.lanes import Lanes
from manim_momentum.scenes.pictures.geometric_series.series_bars import STANDING, SeriesBars
from manim_momentum.scenes.pictures.geometric_series.series_proof import SeriesProof
from manim_momentum.scenes.pictures.geometric_series.slope_board import SlopeBoard
from manim_momentum.widgets import LossPlot, StepClock
from manim_momentum.widgets.derivation import derivation
from manim_momentum.widgets.looks import by_momentum
from manim_momentum.widgets.readouts import StepCounter
from manim_momentum.words.numbers import rounded
from optim.experiments.geometric_series import (
    LANDMARKS,
    GeometricSeriesExperiment,
    flipping_total,
    partial_total,
    total,
)

SOME_TERMS = 5


class GeometricSeries(Lesson):
    name = "geometric_series"
    experiment: GeometricSeriesExperiment

    @beat
    def one_push(self) -> None:
        runs, clock = self.experiment, StepClock()
        counter = StepCounter(self.picture, clock, runs.settling_steps)
        self.stage(Lanes(self.picture, runs.kicked, clock), counter)
        self.say("one_push")
        self.wait(1.5)
        self.play(clock.race(runs.settling_steps, 5))
        self.say("coasts" if runs.gamma else "no_coasting", gamma=runs.gamma)
        self.show(formula=self.style.formula("momentum"))
        self.hold()

    @beat
    def unroll(self) -> None:
        upper, lower = self.picture.rows(1.15, 1, gap=0.15)
        lines = derivation(upper.inset(left=2.6), [self.style.formula(f"unroll_{line}") for line in range(4)], 0.44)
        weights = SeriesBars(lower, self.experiment.gamma, has_lane=False)
        self.stage(lines[0], weights, formula=self.style.formula("one_push"))
        self.say("name_push")
        self.play(weights.raised.to(1))
        self.say("unroll")
        for count, line in enumerate(lines[1:3], start=2):
            self.show(line)
            self.play(weights.raised.to(count))
            self.wait(0.6)
        self.say("weights")
        self.show(lines[3])
        self.play(weights.raised.to(STANDING, 1.5))
        self.hold()

    @loop
    def bars(self) -> None:
        self.series = bars = SeriesBars(self.picture, self.experiment.gamma)
        self.stage(bars, formula=self.style.formula("series"))
        self.say("bars")
        self.play(bars.raised.to(STANDING, 1.8, rate_func=linear), bars.limit_shown.to(1, 1.8))
        self.play(bars.laid.to(4, 2.4, rate_func=linear))
        self.play(bars.laid.to(STANDING + 1, 1.9, rate_func=linear))
        self.hold()
        self.mark_poster()

    @beat
    def proof(self) -> None:
        gamma = self.experiment.gamma
        rows, sums = self.picture.rows(2.6, 1)
        proof = SeriesProof(rows, gamma, SOME_TERMS)
        whole, part = derivation(
            sums.inset(left=1.7), [self.style.formula(name) for name in ("series_sum", "partial_sum")]
        )
        self.stage(proof)
        self.say("shrink")
        self.play(proof.copied.to(1))
        self.play(proof.shrunk.to(1, 1.3))
        self.say("same_bars")
        self.play(proof.slid.to(1, 1.2))
        self.play(proof.cancelled.to(1, 1.3))
        self.show(whole)
        self.hold()
        self.say("partial", terms=SOME_TERMS, part=rounded(partial_total(gamma, SOME_TERMS)), whole=total(gamma))
        self.show(part)
        self.play(proof.marked.to(1))
        self.hold()

    @beat
    def turn(self) -> None:
        bars = self.series
        self.stage(bars)
        self.say("multiple", gamma=self.experiment.gamma, total=total(self.experiment.gamma))
        self.say("averaging_form")
        self.show(formula=self.style.formula("ema"))
        self.play(bars.averaged.to(1, 1.5))
        self.hold()
        self.stage(bars, formula=self.style.formula("series"))
        self.play(bars.averaged.to(0, 0.8))
        higher = [gamma for gamma in LANDMARKS if gamma > self.experiment.gamma]
        for gamma, caption in zip(higher, ("turn", "turn_again"), strict=False):
            self.say(caption, gamma=gamma, total=total(gamma))
            self.play(bars.gamma.to(gamma, 1.8))
            self.play(bars.span.to(bars.span_for(gamma), 1.4))
            self.hold(1.2)

    @beat
    def slope(self) -> None:
        runs = self.experiment
        board = SlopeBoard(self.picture, runs)
        self.stage(board, formula=self.style.formula("momentum"))
        self.say("slope", gamma=runs.gamma, total=total(runs.gamma))
        self.play(board.clock.run(runs.settling_steps, 5))
        self.say("flipping", total=flipping_total(runs.gamma))
        self.show(board.flipping, seconds=0.4)
        self.play(board.flipping_clock.run(runs.settling_steps, 3))
        self.hold()

    @beat
    def how_much(self) -> None:
        runs, clock = self.experiment, StepClock()
        plot = LossPlot(self.picture, runs.sweep)
        curves = plot.curves(runs.sweep, clock, by_momentum(runs.sweep), named=True)
        self.stage(
            plot,
            curves,
            StepCounter(plot.readout_row, clock, runs.settings.steps),
            formula=self.style.function(runs.valley),
        )
        self.say("try_them", lr=runs.settings.lr)
        self.play(clock.run(runs.settings.steps, 4))
        self.say(f"best_{runs.ranking}", gamma=runs.best.rule.gamma if runs.best else 0)
        self.hold()
        self.stage(BestMomentumChart(self.picture, runs.stretch))
        self.say("narrower")
        self.hold()

    @beat
    def takeaway(self) -> None:
        self.stage(SeriesBars(self.picture, self.experiment.gamma).complete(), formula=self.style.formula("series"))
        self.conclude("takeaway")
