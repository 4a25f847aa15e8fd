"""Look before you leap: Nesterov takes the gradient where momentum is about to carry it."""

from manim_momentum import Lesson, beat, loop
from manim_momentum.scenes.pictures.nesterov.amounts import Amount, Amounts
from manim_momentum.scenes.pictures.nesterov.brake_chart import BrakeChart
from manim_momentum.scenes.pictures.nesterov.slow_motion import SlowMotion
from manim_momentum.scenes.pictures.nesterov.swing_board import SwingBoard
from manim_momentum.widgets import HalfPipe, Rider, StepClock, TimePlot
from manim_momentum.widgets.looks import method_label, outcome_of
from manim_momentum.widgets.readouts import StepCounter
from manim_momentum.widgets.standings import Scores
from manim_momentum.widgets.valley_board import ValleyBoard, rim_holding
from manim_momentum.words.numbers import rounded
from optim.experiments.nesterov import NesterovExperiment
from optim.trajectory import Trajectory


class Nesterov(Lesson):
    name = "nesterov"
    experiment: NesterovExperiment

    @beat
    def overshoot(self) -> None:
        runs, clock = self.experiment, StepClock()
        run = runs.openings[0]
        left, right = self.picture.columns(1.3, 1)
        pipe = HalfPipe(left, rim_holding([run.positions[:3, 1]]), self.style.say("cross_section"))
        plot = TimePlot(right, [run], 1, self.style.say("across"), steps=3)
        curve = plot.curves([run], clock)
        rider, counter = Rider(pipe, run, clock), StepCounter(plot.readout_row, clock, run.steps)
        self.stage(pipe, rider, plot, curve, counter, formula=self.style.formula("momentum"))
        self.say("drop_in", lr=run.rule.lr, gamma=run.rule.gamma)
        self.play(clock.run(2, 3.5))
        first, second, third = (rounded(y, trim=True) for y in run.clean_positions[:3, 1])
        self.say("overshoots" if runs.overshoots else "no_overshoot", first=first, second=second, third=third)
        self.show(plot.values_of(run, steps=2, avoid=curve.occupied()))
        self.hold()

    @beat
    def look_ahead(self) -> None:
        self.motion = motion = SlowMotion(self.picture, self.experiment.openings, step=1, until=2)
        self.stage(motion, formula=self.style.formula("nesterov"))
        self.say("coast" if self.experiment.settings.gamma else "no_coast")
        self.play(motion.coasted.to(1, 2))
        self.say("feel")
        self.play(motion.felt.to(1))
        self.say(f"push_{self.experiment.ghost_effect}")
        self.play(motion.pushed.to(1, 1.6))
        self.wait(1)
        self.mark_poster()
        self.play(motion.clock.run(2, 1.4))
        self.hold()

    @loop
    def ghost(self) -> None:
        motion = SlowMotion(self.picture, self.experiment.openings, step=0, until=4)
        self.stage(motion)
        self.say("ghost" if self.experiment.settings.gamma else "no_coast")
        self.play(motion.clock.run(1, 0.9))
        for step, seconds in ((1, 3.0), (2, 2.0), (3, 1.5)):
            motion.begin(step)
            self.play(motion.whole_step(seconds))
        self.hold(0.8)

    @beat
    def damping(self) -> None:
        runs = self.experiment
        board = SwingBoard(self.picture, runs)
        self.stage(board)
        self.say("both")
        self.play(board.clock.race(board.steps, 5))
        self.say(f"damping_{runs.damping}", **{run.method: rounded(runs.rate_across(run)) for run in runs.pair})
        self.show(board.envelopes())
        self.hold()
        if runs.plain_damps_faster_but_crawls:
            self.say("plain_damps", rate=rounded(runs.rate_across(runs.plain), trim=True))
            self.show(board.plain_descent())

    @beat
    def not_faster(self) -> None:
        runs, three = self.experiment, [self.experiment.plain, *self.experiment.pair]
        clock = StepClock()
        left, right = self.picture.columns(1, 1)
        along = TimePlot(left, three, 0, self.style.say("along").colored("along"))
        self.stage(along, along.curves(three, clock), Scores(right, three, clock))
        self.say("not_faster" if runs.is_calmer_but_behind else "whole_run")
        self.play(clock.run(runs.settings.steps, 4))
        if runs.plain_damps_faster_but_crawls:
            self.say("plain_crawls")
        self.hold()

    @beat
    def brake(self) -> None:
        runs = self.experiment
        chart = BrakeChart(self.picture, runs.settings.gamma, runs.settings.curvatures, runs.effective_gamma)
        self.stage(chart, formula=self.style.formula("brake"))
        self.say("brake")
        self.hold()
        along, across = (runs.effective_gamma(curvature) for curvature in runs.settings.curvatures)
        self.say("brake_along", kept=rounded(along, trim=True))
        self.play(chart.along.turned.to(1))
        self.say("brake_reverses" if across < 0 else "brake_across", kept=rounded(across, trim=True))
        self.play(chart.across.turned.to(1, 1.6))
        self.hold()

    @beat
    def payoff(self) -> None:
        runs = self.experiment
        self.race(runs.heavy_pair, "heavy")
        self.say(f"heavy_{runs.heavy_verdict}")
        self.hold()

    def race(self, pair: tuple[Trajectory, Trajectory], caption: str) -> None:
        board = ValleyBoard(self.picture, pair, lanes=2)
        ride = board.ride(*pair)
        self.stage(*board.views, ride, formula=self.style.formula("nesterov"))
        self.say(caption, lr=pair[0].rule.lr, gamma=pair[0].rule.gamma)
        self.play(ride.clock.race(ride.steps, 5.5))

    @beat
    def price(self) -> None:
        runs = self.experiment
        limits = runs.momentum_limit, runs.nesterov_limit
        amounts = [
            Amount(method_label(run.method), limit, run.method) for run, limit in zip(runs.pair, limits, strict=True)
        ]
        amounts.insert(0, Amount(self.style.say("step_so_far"), runs.settings.lr, "muted"))
        chart = Amounts(
            self.picture.grown(-0.6, -0.35), self.style.say("largest_step", gamma=runs.settings.gamma), amounts
        )
        self.stage(chart)
        self.say("price" if runs.settings.gamma else "no_price")
        self.play(chart.turned.to(1, 1.5))
        self.race(runs.bold_pair, "bold")
        self.say("bold_result", momentum=outcome_of(runs.bold_pair[0]), nesterov=outcome_of(runs.bold_pair[1]))
        self.hold()

    @beat
    def takeaway(self) -> None:
        self.motion.freeze_at(1)
        self.stage(self.motion)
        self.conclude("takeaway")
