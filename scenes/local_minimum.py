"""Rolling past a local minimum: where the gradient vanishes, the velocity need not."""

from dataclasses import replace

import numpy as np
from manim import Animation

from manim_momentum import Lesson, beat, deeper, loop
from manim_momentum.scenes.pictures.local_minimum.ramp import LANE, Arrows, Ramp
from manim_momentum.scenes.pictures.local_minimum.worked_step import worked_step
from manim_momentum.widgets import (
    Formula,
    Instrument,
    Reading,
    Runner,
    Span,
    StepClock,
    Tag,
    after,
    on,
    pause,
    then,
    together,
)
from manim_momentum.widgets.derivation import derivation
from manim_momentum.words.numbers import rounded
from optim.experiments.local_minimum import CREST, DIP, EDGE, PATIENCE, LocalMinimumExperiment, passing
from optim.functions import CUBIC, STYBLINSKI_TANG
from optim.trajectory import Trajectory

NEAR, FAR = -1, 1


class LocalMinimum(Lesson):
    name = "local_minimum"
    experiment: LocalMinimumExperiment

    def setup(self) -> None:
        super().setup()
        self.start = self.experiment.settings.start[0]
        self.ramp = ramp = Ramp(CUBIC, (-EDGE - 0.3, max(self.start, 2) + 0.7), DIP, CREST, 0.62, 5, 0.85)
        self.world, self.eye, self.clock = ramp.world, ramp.camera, ramp.clock
        self.whole, self.low = (
            ramp.from_side(-3.3, self.start, top=0.3),
            ramp.from_side(CREST - 1.3, min(self.start, 1.3)),
        )
        self.note = ramp.note
        self.fill_the_frame(self.world, self.note.enter())

    def again_with(self, *balls: Runner) -> Animation:
        return self.tidy(self.ramp.clear(self.note, self.ramp.counter), self.ramp.restart(*balls, seconds=0.7))

    def named(self, ball: Runner, step: float, toward: float = 90) -> Animation:
        return Tag(
            ball, self.style.say(str(ball.tint)), at=ball.at(step)[3], toward=toward, avoid=[ball.at(step)]
        ).appear()

    @beat
    def descent(self) -> None:
        runs, ramp, eye, run = self.experiment, self.ramp, self.eye, self.experiment.careful
        self.stuck = ball = ramp.ball(run, FAR, StepClock())
        self.add(ball.enter())
        eye.cut_to(ramp.from_side(-2.5, self.start, turn=74, top=0.9))
        self.say("descent", eye.to(self.whole, 5), after(0.9, ball.clock.race(run.steps, 5, first=4)), lr=run.rule.lr)
        self.say(f"plain_{runs.fate(run)}", eye.to(self.low, 2))

    @beat
    def surface(self) -> None:
        ramp, say = self.ramp, self.style.say
        lower = ramp.sign(CREST - 1.25, say("lower_ground"), -30)
        bottom, reach = self.world.landscape.lift((DIP, LANE)), np.array([0.9, 0, 0])
        level = Span(self.world, bottom - reach, bottom + reach, "push")
        self.say("in_sight", lower, self.eye.to(ramp.from_side(CREST - 1.5, min(self.start, 1.3), turn=90), 3))
        self.say("surface", level.grow(1), after(1.6, ramp.sign(DIP, say("local_minimum"), -90)))
        self.say("cut", level.vanish(), ramp.sign(CREST, say("crest"), -70), self.eye.to(self.low, 2.5))

    @deeper(part_of="descent")
    def bolder(self) -> None:
        runs, run = self.experiment, self.experiment.plain
        ball = self.ramp.ball(run, NEAR, StepClock())
        self.say(
            "descent_again",
            self.eye.to(self.whole, 1.5),
            ball.appear(),
            after(1.2, ball.clock.race(run.steps, 2.5, first=3)),
            lr=run.rule.lr,
        )
        self.say(f"plain_{runs.fate(run)}", self.eye.to(self.low, 1.5), after(2, ball.vanish()))

    @beat
    def through(self) -> None:
        runs, ramp, eye, clock, run = self.experiment, self.ramp, self.eye, self.clock, self.experiment.ball
        [ball] = ramp.riders = [ramp.ball(run, NEAR)]
        arrows, at_dip, at_crest = Arrows(ball, run, DIP, CREST), passing(run, DIP), passing(run, CREST)
        cleared = self.tidy(ramp.clear(self.note, self.stuck))
        self.say(
            "let_go",
            cleared,
            eye.to(self.whole, 1.5),
            ball.appear(),
            ramp.counter.appear(),
            after(1, self.named(ball, 0, toward=170)),
        )
        self.rule = rule = Formula(self.world, self.style.formula("averaged"), eye.room.at(0, 1), (0, 1), 6.4, 0.44)
        notes = {
            "v": self.style.say("velocity_word"),
            "γv": self.style.say("what_it_keeps"),
            self.style.formula("averaged").spans[-1].text: self.style.say("small_push"),
        }
        self.say("its_rule", then(rule.appear(), rule.explain(notes), pause(2)), gamma=run.rule.gamma)
        if at_dip is not None and runs.settings.gamma:
            near, close = max(at_dip - 1.3, at_dip / 2), ramp.from_side(-1.3, 1.3, top=2.1)
            cleared = together(ramp.clear(self.note, self.stuck, ramp.counter, rule), after(1.6, rule.vanish()))
            self.say("speeds_up", cleared, after(1.2, eye.to(close, 2.2)), after(0.3, clock.run(near, 3)))
            self.say("shrinks", self.stuck.vanish(0.8), arrows.appear(), after(0.8, clock.run(at_dip, 4.6)))
            self.say(
                "in_the_dip",
                on("momentum", self.world.spotlight(ball, arrows)),
                eye.to(ramp.from_side(-1.2, 0.9, turn=92, top=2.1), 4),
                before=int(at_dip),
                after=int(at_dip) + 1,
            )
            self.mark_poster()
            if runs.climb is not None:
                top = run.steps if at_crest is None else at_crest
                moving = eye.to(ramp.from_side(CREST - 0.7, 0.4, top=2.1), 2)
                self.say(
                    "uphill",
                    self.world.spotlight(),
                    self.stuck.appear(1),
                    moving,
                    clock.run(min(at_dip + 0.85 * (top - at_dip), at_dip + 6), 5.5),
                )
        leaving = then(
            clock.run(min(clock.value + 2, run.steps), 1.8),
            together(arrows.vanish(), clock.run(min(run.steps, ball.last_seen), 3)),
        )
        self.say(
            f"ball_{runs.fate(run)}",
            self.world.spotlight(),
            after(1.2, eye.to(ramp.from_side(-4.2, 1), 2.5)),
            leaving,
            step=int(at_crest or 0) + 1,
        )

    @deeper
    def worked(self) -> None:
        run, room = self.experiment.opening, self.eye.room
        left, right = room.inset(top=1).columns(1.25, 1)
        back, lines = (
            self.again_with(self.ramp.ball(run, NEAR)),
            derivation(left.grown(-0.1), [line for step in range(run.steps) for line in worked_step(run, step)]),
        )
        board, rule = (
            Instrument(self.world, left, *lines),
            Formula(self.world, self.style.formula("ema"), (-1, room.top), size=0.42),
        )
        cut = Formula(self.world, self.style.say("diagonal").colored("muted"), right.at(1, 0.12), (1, 0), size=0.25)
        for line in lines:
            line.opacity = 0
        first, second = (then(*(line.fade_to_opacity(1, 1.1) for line in part)) for part in (lines[:3], lines[3:]))
        moving = self.eye.to(
            self.eye.shot(self.ramp.riders[0].during(0, run.steps), turn=80, rise=12, room=right, fill=0.7), 1.2
        )
        self.say(
            "averaging_form",
            moving,
            then(back, together(rule.appear(), board.appear(), cut.appear()), first, self.clock.run(1, 1.2)),
            gamma=run.rule.gamma,
        )
        self.say("second_step", then(second, self.clock.run(run.steps, 1.2)), same=run.rule.lr * (1 - run.rule.gamma))

    @loop
    def replay(self) -> None:
        runs, ramp = self.experiment, self.ramp
        balls = ramp.ball(runs.careful, FAR), ramp.ball(runs.ball, NEAR)
        self.between_sentences(
            self.again_with(*balls), self.tidy(self.eye.to(ramp.from_side(-3.6, self.start, top=0.2), 1.2))
        )
        fates = runs.fate(runs.careful), runs.fate(runs.ball)
        rolling = after(0.4, self.clock.run(max(ball.last_seen for ball in balls), 6.6))
        self.say("replay" if fates == ("settles", "escapes") else "replay_neutral", rolling)

    @beat
    def threshold(self) -> None:
        runs, ramp, eye, formula = self.experiment, self.ramp, self.eye, self.style.formula
        if not runs.near_threshold:
            self.say(
                "threshold_none" if runs.threshold is None else "threshold_zero",
                then(self.clock.rewind(), self.clock.run(runs.ball.steps, 3)),
                steps=PATIENCE,
            )
        else:
            weak, strong = runs.near_threshold
            balls = ramp.ball(weak, FAR, color="carried"), ramp.ball(strong, NEAR)
            back, highest = self.again_with(*balls), int(weak.positions[:, 0].argmin())
            legend = Reading(
                self.world,
                lambda: formula(
                    "[momentum|γ = above]  [carried|γ = below]", below=weak.rule.gamma, above=strong.rule.gamma
                ),
            )
            moving = after(1.8, eye.to(self.low, 3))
            self.say(
                "threshold",
                moving,
                then(back, legend.appear(), self.clock.run(0.7 * highest, 4.2)),
                below=weak.rule.gamma,
                above=strong.rule.gamma,
            )
            self.say("only_one", self.clock.run(min(2 * highest, PATIENCE), 5))
            self.say(
                "threshold_found",
                self.clock.run(PATIENCE, 4),
                threshold=rounded(runs.threshold or 0, 3),
                steps=PATIENCE,
            )
        jumper = ramp.ball(runs.jumper, NEAR)
        jumper.remove(jumper.trail)  # a trail through the dip would say that it rolled
        back, reading = (
            self.again_with(jumper),
            Reading(self.world, lambda: formula("[gd|η = lr]", lr=runs.jumper.rule.lr)),
        )
        flight = then(
            back, reading.appear(), pause(0.4), self.clock.run(1, 3), self.clock.run(min(jumper.last_seen, 12), 2.6)
        )
        self.say(
            "jump",
            eye.to(ramp.from_side(-3.5, self.start, jumper.during(0, 1), top=0.1), 1.2),
            flight,
            lr=runs.jumper.rule.lr,
        )

    @beat
    def bottom(self) -> None:
        runs, say = self.experiment, self.style.say
        self.wells = wells = Ramp(
            STYBLINSKI_TANG, (-EDGE - 0.25, EDGE + 0.25), runs.global_minimum, runs.ridge, 1.6, 45, 0.9
        )
        wells.camera.cut_to(wells.from_side(-EDGE, EDGE, turn=62))
        changing = self.tidy(self.change_world(self.world, wells.world))
        turning = wells.camera.to(wells.from_side(-EDGE, EDGE, top=0.1), 3)
        deepest = together(wells.flag.appear(), wells.sign(runs.global_minimum, say("global"), -90))
        self.say(
            "bottom",
            changing,
            turning,
            after(0.8, wells.note.appear()),
            after(2.2, wells.sign(runs.local_minimum, say("local"), -90)),
            on("flag", deepest),
        )
        self.signs = list(wells.world.things)
        balls = self.line_up(runs.lucky)
        self.say(
            "lucky", self.start_again(*balls), start=EDGE, lr=runs.lucky[1].rule.lr, gamma=runs.lucky[1].rule.gamma
        )
        self.say("gentler", wells.clock.run(3, 4.5))
        self.say("rolls_on", wells.clock.run(22, 4.5))
        self.settle(runs.lucky)

    def line_up(self, pair: list[Trajectory]) -> list[Runner]:
        return [self.wells.ball(run, side) for run, side in zip(pair, (FAR, NEAR), strict=True)]

    def start_again(self, *balls: Runner) -> Animation:
        wells = self.wells
        return self.tidy(
            wells.clear(*self.signs, wells.counter), wells.restart(*balls, seconds=1.2), wells.counter.stay()
        )

    def settle(self, pair: list[Trajectory]) -> None:
        wells, runs = self.wells, self.experiment
        plain, momentum = (self.style.say(runs.resting_place(run) + "_minimum") for run in pair)
        self.say(
            "rests", then(wells.clock.run(70, 2.8), wells.clock.run(pair[0].steps, 1.6)), plain=plain, momentum=momentum
        )

    @beat
    def no_promise(self) -> None:
        runs, wells, eye, pair = self.experiment, self.wells, self.wells.camera, self.experiment.unlucky
        balls, deepest, whole = self.line_up(pair), runs.global_minimum, eye.planned
        self.say("unlucky", self.start_again(*balls), after(2.5, wells.flag.wave(2)), start=-EDGE)
        arrows = Arrows(balls[1], pair[1], deepest, runs.ridge)
        there = passing(replace(pair[1], positions=-pair[1].positions), -deepest) or 0
        closer = eye.to(wells.from_side(deepest - 1.6, deepest + 2.4, top=2), 2)
        self.say(
            "at_best",
            closer,
            wells.flag.light.to(0.3),
            after(0.6, wells.clock.run(there, 3.2)),
            after(1.8, arrows.appear()),
        )
        self.hold(1)
        self.say("rolls_out", arrows.vanish(0.8), wells.flag.light.to(1), eye.to(whole, 2), wells.clock.run(22, 4))
        self.settle(pair)

    @beat
    def takeaway(self) -> None:
        runs, wells = self.experiment, self.wells
        back = self.start_again(*self.line_up([runs.lucky[1], runs.unlucky[1]]))
        self.conclude("takeaway", then(back, pause(0.4), wells.clock.run(22, 4.2), wells.clock.run(90, 3)))
