"""Rolling past a local minimum: where the gradient vanishes, the velocity need not."""

from manim_momentum import Lesson, beat, loop
from manim_momentum.scenes.pictures.local_minimum.dip_board import TURN, DipBoard, Roll
from manim_momentum.scenes.pictures.local_minimum.worked_step import worked_step
from manim_momentum.widgets.derivation import derivation
from manim_momentum.widgets.looks import by_momentum, with_step_size
from manim_momentum.widgets.surface_notes import Flag
from manim_momentum.words.numbers import rounded
from optim.experiments.local_minimum import CREST, DIP, PATIENCE, LocalMinimumExperiment, passing
from optim.functions import CUBIC, STYBLINSKI_TANG
from optim.trajectory import Trajectory

STEPS_PER_SECOND = 2.0


class LocalMinimum(Lesson):
    name = "local_minimum"
    experiment: LocalMinimumExperiment

    @beat
    def surface(self) -> None:
        self.board = board = DipBoard.of_cubic(self.picture, self.experiment.settings.start[0])
        self.notes = board.note(DIP, "dip"), board.note(CREST, "crest")
        self.views = board.surface, board.cut, *self.notes
        flag = Flag(board.surface, (DIP, DIP), self.style.say("dip"), pole=0.9)
        self.stage(board.surface, board.diagonal, flag, board.cut, formula=self.style.function(CUBIC))
        self.say("surface")
        self.play(board.surface.azimuth.to(TURN[1], 4.5))
        self.say("cut")
        self.play(board.diagonal.grown.to(1, 1.6))
        self.show(*self.notes)
        self.hold()

    @beat
    def descent(self) -> None:
        runs = self.experiment
        for run, caption in ((runs.careful, "descent"), (runs.plain, "descent_again")):
            roll = self.board.roll([run], [with_step_size(run)])
            self.stage(*self.views, roll, formula=self.style.formula("gd"))
            self.say(caption, lr=run.rule.lr)
            self.play(roll.clock.race(roll.steps, 2.4))
            self.say(f"plain_{runs.fate(run)}")
            self.hold(1.5)

    @beat
    def worked(self) -> None:
        run = self.experiment.opening
        roll = self.board.roll([run])
        lines = derivation(self.board.left, [line for step in range(run.steps) for line in worked_step(run, step)])
        self.stage(self.board.cut, *self.notes, roll.on_cut, *lines[:3], formula=self.style.formula("ema"))
        self.say("averaging_form", gamma=run.rule.gamma)
        self.play(roll.clock.run(1, 1))
        self.say("second_step", same=run.rule.lr * (1 - run.rule.gamma))
        self.show(*lines[3:])
        self.play(roll.clock.run(run.steps, 1))
        self.hold(3)

    def two_balls(self) -> Roll:
        roll = self.board.roll([self.experiment.plain, self.experiment.ball], arrows=True)
        self.stage(*self.views, roll)
        return roll

    def roll_to(self, roll: Roll, step: float) -> None:
        """Always at one pace, so that a change of speed is the ball's own."""
        if (steps := min(step, roll.steps) - roll.clock.value) > 0.02:
            pace = max(STEPS_PER_SECOND, roll.steps / 12)
            self.play(roll.clock.run(roll.clock.value + steps, seconds=max(steps / pace, 0.2)))

    @beat
    def through(self) -> None:
        runs, roll = self.experiment, self.two_balls()
        ball, at_dip, at_crest = runs.ball, passing(runs.ball, DIP), passing(runs.ball, CREST)
        self.say("let_go")
        if at_dip is not None and runs.settings.gamma:
            self.roll_to(roll, at_dip)
            self.say("in_the_dip", before=int(at_dip), after=int(at_dip) + 1)
            self.hold()
            self.mark_poster()
            if (climbing := runs.climb) is not None:
                self.say("uphill")
                self.roll_to(roll, climbing)
                self.wait(2)
        self.roll_to(roll, roll.steps if at_crest is None else int(at_crest) + 1)
        self.say(f"ball_{runs.fate(ball)}", step=int(at_crest or 0) + 1)
        self.roll_to(roll, roll.steps)
        self.hold(1)

    @loop
    def replay(self) -> None:
        runs, roll = self.experiment, self.two_balls()
        fates = runs.fate(runs.plain), runs.fate(runs.ball)
        self.say("replay" if fates == ("settles", "escapes") else "replay_neutral")
        self.play(roll.clock.run(roll.steps, 6.2))
        self.hold()

    @beat
    def threshold(self) -> None:
        runs = self.experiment
        if not runs.near_threshold:
            self.say("threshold_none" if runs.threshold is None else "threshold_zero", steps=PATIENCE)
        else:
            below, above = runs.near_threshold
            roll = self.board.roll(runs.near_threshold, by_momentum(runs.near_threshold))
            self.stage(*self.views, roll)
            self.say("threshold", below=below.rule.gamma, above=above.rule.gamma)
            self.play(roll.clock.run(roll.steps, 7))
            self.say("threshold_found", threshold=rounded(runs.threshold or 0, 4), steps=PATIENCE)
        roll = self.board.roll([runs.jumper], [with_step_size(runs.jumper)])
        self.stage(*self.views, roll, formula=self.style.formula("gd"))
        self.say("jump", lr=runs.jumper.rule.lr)
        self.play(roll.clock.tick(1, 1.3))
        if (last := min(roll.steps, runs.jumper.exit_step or roll.steps)) > 1:
            self.play(roll.clock.run(last, 2.5))

    @beat
    def bottom(self) -> None:
        runs = self.experiment
        self.board = board = DipBoard.of_four_wells(self.picture)
        notes = board.note(runs.global_minimum, "global"), board.note(runs.local_minimum, "local")
        self.views = board.surface, board.cut, *notes
        self.stage(*self.views, formula=self.style.function(STYBLINSKI_TANG))
        self.say("bottom")
        self.play(board.surface.azimuth.to(TURN[1], 3))
        self.settle(runs.lucky, "lucky")

    def settle(self, pair: list[Trajectory], caption: str) -> None:
        roll = self.board.roll(pair)
        self.stage(*self.views, roll, formula=self.style.formula("ema"))
        self.say(caption, start=pair[0].start[0], lr=pair[1].rule.lr, gamma=pair[1].rule.gamma)
        self.play(roll.clock.race(roll.steps, 5.5))
        plain, momentum = (self.style.say(self.experiment.resting_place(run) + "_minimum") for run in pair)
        self.say("rests", plain=plain, momentum=momentum)
        self.hold()

    @beat
    def no_promise(self) -> None:
        self.settle(self.experiment.unlucky, "unlucky")

    @beat
    def takeaway(self) -> None:
        self.conclude("takeaway")
