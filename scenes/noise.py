"""Momentum under noisy gradients: it arrives sooner, and then rattles in a cloud that theory can draw beforehand."""

from manim_momentum import Lesson, beat, loop
from manim_momentum.scenes.pictures.noise.averaging_plot import AveragingPlot
from manim_momentum.scenes.pictures.noise.cloud_board import CloudBoard
from manim_momentum.widgets import StepClock, TimePlot, Tracks
from manim_momentum.widgets.looks import outcome_of
from manim_momentum.widgets.readouts import StepCounter
from manim_momentum.widgets.valley_board import valley_map
from manim_momentum.words.numbers import percent
from optim.experiments.base import compare
from optim.experiments.noise import INSIDE, Cloud, NoiseExperiment
from optim.outcome import Outcome

WITHOUT_REST = {Outcome.DIVERGED: "plain_diverges", Outcome.OSCILLATING: "plain_swings"}


class Noise(Lesson):
    name = "noise"
    experiment: NoiseExperiment

    @beat
    def noisy(self) -> None:
        runs, clock = self.experiment, StepClock()
        run = runs.runs["gd"]
        left, right = self.picture.columns(1, 1)
        valley = valley_map(left, [run])
        plots = [
            TimePlot(place, [run], axis, self.style.say(name).colored(name))
            for axis, (place, name) in enumerate(zip(right.rows(1, 1, gap=0.12), ("along", "across"), strict=True))
        ]
        curves = [plot.curves([run], clock) for plot in plots]
        counter = StepCounter(plots[0].readout_row, clock, run.steps)
        self.stage(
            valley, Tracks.on_map(valley, [run], clock), *plots, *curves, counter, formula=self.style.formula("noisy")
        )
        self.say("noisy")
        self.play(clock.race(run.steps, 8))
        self.say(WITHOUT_REST.get(runs.noiseless[0].outcome, "rattles"), lr=runs.settings.lr)
        self.hold()

    @beat
    def averaging(self) -> None:
        runs = self.experiment
        plot = AveragingPlot(self.picture, *runs.averaging, runs.variance_kept)
        self.stage(plot, formula=self.style.formula("ema"))
        self.say("raw")
        self.play(plot.raw_clock.run(plot.steps, 3))
        self.say("average", gamma=runs.settings.gamma)
        self.show(plot.average, seconds=0.4)
        self.play(plot.average_clock.run(plot.steps, 4))
        self.say("variance", share=percent(runs.variance_kept))
        self.show(plot.bands)
        self.hold()

    @beat
    def predict(self) -> None:
        runs = self.experiment
        self.clock, self.board = StepClock(), CloudBoard.whole(self.picture, runs.valley, runs.clouds)
        ellipses = self.board.ellipses(runs.clouds, drawn=0)
        self.stage(
            self.board, self.board.swarms(runs.clouds, self.clock), *ellipses, formula=self.style.formula("momentum")
        )
        self.say("clouds", runs=runs.settings.cloud, lr=runs.settings.lr, gamma=runs.settings.gamma)
        self.say(f"predict_{runs.stability}", share=percent(INSIDE))
        self.play(*(ellipse.drawn.to(1, 2) for ellipse in ellipses))
        self.hold()

    @loop
    def pour(self) -> None:
        self.say("pour")
        self.play(self.clock.race(self.experiment.settings.steps, 7.4))
        self.hold(1.6)
        self.mark_poster()

    @beat
    def spread(self) -> None:
        runs = self.experiment
        if runs.stability != "both":
            plain, momentum = map(outcome_of, runs.noiseless)
            self.say(
                "on_the_edge" if runs.is_on_the_edge else f"unstable_{runs.stability}", plain=plain, momentum=momentum
            )
            return
        self.say(f"arrival_{runs.arrival}", plain=runs.arrivals[0] or 0, momentum=runs.arrivals[1] or 0)
        board = self.close_up(runs.clouds, "momentum")
        shares = {"plain": percent(runs.plain.inside), "momentum": percent(runs.momentum.inside)}
        self.say("inside" if all(map(runs.has_settled, runs.clouds)) else "unsettled", **shares)
        self.show(*board.ellipses([runs.plain] * 2, is_past=True)[1:])
        for name, ratio in zip(("along", "across"), runs.widening, strict=True):
            self.say(f"{name}_{compare(ratio, 1, 0.005)}", ratio=ratio)
        if runs.is_wider:
            self.say("why_wider")
        self.close_up([runs.plain, runs.averaged], "ema")
        self.say("averaging_form", along=runs.ema_widening[0], across=runs.ema_widening[1])

    def close_up(self, clouds: list[Cloud], rule: str) -> CloudBoard:
        runs = self.experiment
        board = CloudBoard.close_up(self.picture, runs.valley, clouds, runs.widest)
        self.stage(board, board.swarms(clouds, self.clock), *board.ellipses(clouds), formula=self.style.formula(rule))
        return board

    @beat
    def cool(self) -> None:
        runs, clock = self.experiment, StepClock()
        if runs.stability == "both":
            board = CloudBoard.close_up(self.picture, runs.valley, runs.clouds, runs.widest)
            before, after = board.ellipses(runs.clouds, is_past=True), board.ellipses(runs.calmer, drawn=0)
            swarms = board.swarms(runs.calmer, clock, first=runs.settings.steps)
            self.stage(board, swarms, *before, *after, formula=self.style.formula("momentum"))
            self.say("cool", lr=runs.calmer[0].rule.lr)
            self.play(*(ellipse.drawn.to(1, 1.2) for ellipse in after))
            self.play(clock.run(runs.settings.steps, 6))
        self.say("only_quadratics")

    @beat
    def takeaway(self) -> None:
        self.conclude("takeaway" if self.experiment.is_sooner_but_wider else "takeaway_limits")
