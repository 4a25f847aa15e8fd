"""Sideways pushes cancel: momentum's velocity is a sum of past pushes, which add up in x and fold back in y."""

from manim_momentum import Lesson, beat, loop
from manim_momentum.scenes.pictures.cancellation import PushStacks
from manim_momentum.widgets import LossPlot, Readouts, StepClock, TimePlot, Tracks
from manim_momentum.widgets.pointer import components
from manim_momentum.widgets.readouts import StepCounter, Travelled
from manim_momentum.widgets.step_close_up import StepCloseUp, clearest_step
from manim_momentum.widgets.valley_board import valley_map
from manim_momentum.words.numbers import percent, rounded
from optim.experiments.cancellation import CancellationExperiment
from optim.trajectory import clean_loss


class Cancellation(Lesson):
    name = "cancellation"
    experiment: CancellationExperiment

    @beat
    def split(self) -> None:
        runs, clock = self.experiment, StepClock()
        left, self.right = self.picture.columns(1, 1.6, gap=0.35)
        self.map = valley_map(left, [runs.plain, runs.momentum], counted=True)
        path = Tracks.on_map(self.map, [runs.plain], clock, until=runs.plain_stop)
        pushes = PushStacks(self.right, runs.plain, clock, runs.plain_stop)
        self.stage(self.map, path, pushes, self.counter(clock), formula=self.style.formula("gd"))
        self.say("split", lr=runs.settings.lr)
        parts = components(self.map, *runs.plain.positions[:2])
        self.show(*parts, seconds=0.1)
        for part in parts:
            self.play(part.grown.to(1, 0.9))
        self.hide(*parts, seconds=0.8)
        self.play(clock.tick(runs.plain_stop, 1.15))
        self.say(f"signs_{runs.plain_signs}")
        self.hold()

    def counter(self, clock: StepClock) -> StepCounter:
        return StepCounter(self.map.readout_row, clock, self.experiment.settings.steps)

    @beat
    def one_step(self) -> None:
        run = self.experiment.momentum
        step = clearest_step(run)
        close_up = StepCloseUp(self.right, run, step)
        self.stage(self.map, close_up.overview(self.map), close_up, formula=self.style.formula("momentum"))
        self.say("shrink", gamma=run.rule.gamma)
        self.play(close_up.last.grown.to(1))
        self.wait(0.6)
        self.play(close_up.carried.grown.to(1, 1.2))
        self.say("add")
        self.play(close_up.push.grown.to(1, 1.2))
        self.say("move")
        self.play(close_up.move.grown.to(1, 1.2))
        self.play(close_up.clock.run(step + 1, 1))
        self.hold(1)

    @beat
    def unroll(self) -> None:
        runs = self.experiment
        self.clock = clock = StepClock(runs.first_stop)
        self.stacks = PushStacks(self.right, runs.momentum, clock, runs.second_stop, rival=runs.plain)
        self.path = Tracks.on_map(self.map, [runs.momentum], clock, until=runs.second_stop)
        self.views = self.map, self.path, self.stacks, self.counter(clock)
        self.stage(*self.views)
        self.say("all_pushes" if runs.settings.gamma else "no_past_pushes", signs=runs.signs_across)
        self.hold()
        self.say("fade")
        self.show(formula=self.style.formula("unrolled"))
        self.play(self.stacks.faded.to(1, 2))
        self.say("link")
        self.play(self.stacks.linked.to(1, 2))
        self.hold()

    @loop
    def stack(self) -> None:
        self.hide(self.path, self.stacks, self.views[-1])
        self.clock.set_value(0)
        self.stage(*self.views, seconds=0.35)
        self.say("stack" if self.experiment.cancels else "stack_no_fold")
        self.play(self.clock.tick(self.experiment.first_stop, 1.03))
        self.hold()
        self.mark_poster()

    @beat
    def kept(self) -> None:
        runs, step = self.experiment, self.experiment.first_stop
        along, across = map(percent, runs.kept(step))
        self.say("kept_cancels" if runs.cancels else "kept_most", along=along, across=across)
        self.hold()
        if (gains := runs.gains) is not None:
            self.say("against_plain", step=step, along=rounded(gains[0], 2), across=rounded(gains[1], 2))
            self.play(self.stacks.rivalled.to(1))
            self.hold()
        least, most = map(percent, runs.kept_across_range)
        if least != most:
            self.say("varies", least=least, most=most)
            self.play(self.stacks.rivalled.to(0, 0.5))
            self.play(self.clock.tick(runs.second_stop, 1.0))
            self.hold(1)

    @beat
    def whole_run(self) -> None:
        runs, clock = self.experiment, StepClock()
        both = [runs.plain, runs.momentum]
        upper, lower = self.right.rows(1, 1, gap=0.12)
        along = TimePlot(upper, both, 0, self.style.say("along").colored("along"))
        across = TimePlot(lower, both, 1, self.style.say("across").colored("across"))
        curves = [plot.curves(both, clock) for plot in (along, across)]
        paths = Tracks.on_map(self.map, both, clock)
        kept = self.map, paths, across, curves[1], Travelled(across.readout_row, both, clock, 1)
        self.stage(*kept, along, curves[0], self.counter(clock), formula=self.style.formula("momentum"))
        self.say("both", lr=runs.settings.lr)
        self.play(clock.race(runs.settings.steps, 7))
        self.say(f"travel_{runs.calming}", momentum=runs.momentum.travel[1], plain=runs.plain.travel[1])
        if runs.calming == "less_but_wider":
            self.say("further_out", further=runs.steps_further_out, steps=runs.settings.steps)
        self.hold()
        if runs.calming not in ("diverged", "rescued"):
            loss = LossPlot(upper, both)
            self.stage(*kept, loss, loss.curves(both, clock), Readouts(loss.readout_row, both, clock))
            self.say("losses", momentum=clean_loss(runs.momentum), plain=clean_loss(runs.plain))
            self.hold()

    @beat
    def takeaway(self) -> None:
        self.conclude("takeaway" if self.experiment.calming in ("less", "rescued") else "takeaway_limits")
