"""Rolling past a local minimum: where the gradient vanishes, the velocity need not."""

from dataclasses import replace

import numpy as np
from manim import Animation

from manim_momentum import Lesson, beat, deeper, loop
from manim_momentum.scenes.pictures.local_minimum.ramp import Arrows, Cut, at_rest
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
from manim_momentum.widgets.world.camera import Shot, Subject
from manim_momentum.widgets.world.ramp import LANE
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
        self.ramp = ramp = Cut(CUBIC, (-EDGE - 0.3, max(self.start, 2) + 0.7), DIP, CREST, 0.62, 5, 0.85)
        self.world, self.eye, self.clock = ramp.world, ramp.camera, ramp.clock
        self.note = ramp.note
        self.fill_the_frame(self.world, self.note.enter())

    def whole(self, *others: Subject) -> Shot:
        return self.ramp.from_side(-3.3, self.start, *others, top=0.3)

    def low(self, *others: Subject) -> Shot:
        """The dip and the crest."""
        return self.ramp.from_side(CREST - 1.3, min(self.start, 1.3), *others)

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
        self.say(
            "descent",
            eye.to(self.whole(*at_rest(ball)), 5),
            after(0.9, ball.clock.race(run.steps, 5, first=4)),
            lr=run.rule.lr,
        )
        self.say(f"plain_{runs.fate(run)}", eye.to(self.low(*at_rest(ball)), 2))

    @beat
    def surface(self) -> None:
        ramp, say, stuck = self.ramp, self.style.say, at_rest(self.stuck)
        lower = ramp.sign(CREST - 1.25, say("lower_ground"), -30)
        bottom, reach = self.world.landscape.lift((DIP, LANE)), np.array([0.9, 0, 0])
        level = Span(self.world, bottom - reach, bottom + reach, "push")
        self.say("in_sight", lower, self.eye.to(ramp.from_side(CREST - 1.5, min(self.start, 1.3), *stuck, turn=90), 3))
        self.say("surface", level.grow(1), after(1.6, ramp.sign(DIP, say("local_minimum"), -90)))
        self.say("cut", level.vanish(), ramp.sign(CREST, say("crest"), -70), self.eye.to(self.low(*stuck), 2.5))

    @deeper(part_of="descent")
    def bolder(self) -> None:
        runs, run = self.experiment, self.experiment.plain
        ball = self.ramp.ball(run, NEAR, StepClock())
        both = at_rest(ball, self.stuck)
        self.say(
            "descent_again",
            self.tidy(self.ramp.clear(self.note, self.stuck)),
            self.eye.to(self.whole(*both), 1.5),
            ball.appear(),
            after(1.2, ball.clock.race(run.steps, 2.5, first=3)),
            lr=run.rule.lr,
        )
        self.say(f"plain_{runs.fate(run)}", self.eye.to(self.low(*both), 1.5))

    @beat
    def through(self) -> None:
        runs, ramp, eye, clock, run = self.experiment, self.ramp, self.eye, self.clock, self.experiment.ball
        [ball] = ramp.riders = [ramp.ball(run, NEAR)]
        arrows, at_dip, at_crest = Arrows(ball, run, DIP, CREST), passing(run, DIP), passing(run, CREST)
        cleared = self.tidy(ramp.clear(self.note, self.stuck))
        self.say(
            "let_go",
            cleared,
            eye.to(self.whole(*at_rest(self.stuck)), 1.5),
            ball.appear(),
            ramp.counter.appear(),
            after(1, self.named(ball, 0, toward=170)),
        )
        rule = self.tell_rule()
        cleared = together(ramp.clear(self.note, self.stuck, ramp.counter, rule), after(1.6, rule.vanish()))
        if at_dip is not None and runs.settings.gamma:
            self.into_the_dip(cleared, arrows, at_dip)
            if runs.climb is not None:
                self.climb(at_dip, run.steps if at_crest is None else at_crest)
            cleared = self.world.spotlight()
        escapes = runs.fate(run) == "escapes"
        way = ball.during(clock.value, max(at_crest or 0, clock.value) if escapes else run.steps)
        staying = at_rest(*(each for each in (ball, self.stuck) if each in self.world.things))
        leaving = then(
            clock.run(min(clock.value + 2, run.steps), 1.8),
            together(arrows.vanish(), clock.run(min(run.steps, ball.last_seen), 3)),
        )
        self.say(
            f"ball_{runs.fate(run)}",
            cleared,
            after(1.2, eye.to(ramp.from_side(-4.2, 1, way, *staying), 2.5)),
            leaving,
            step=int(at_crest or 0) + 1,
        )

    def tell_rule(self) -> Formula:
        say, text, is_small = self.style.say, self.style.formula("averaged"), self.experiment.starts_small
        rule = Formula(self.world, text, self.eye.room.inset(left=0.45).at(0, 1), (0, 1), 6.4, 0.44)
        notes = {
            "v": say("velocity_word"),
            "γv": say("what_it_keeps"),
            text.spans[-1].text: say("small_push" if is_small else "a_push"),
        }
        self.say(
            "its_rule" if is_small else "its_rule_neutral",
            then(rule.appear(), rule.explain(notes), pause(2)),
            gamma=self.experiment.settings.gamma,
        )
        return rule

    def into_the_dip(self, cleared: Animation, arrows: Arrows, at_dip: float) -> None:
        ramp, eye, clock, [ball] = self.ramp, self.eye, self.clock, self.ramp.riders
        near = max(at_dip - 1.3, at_dip / 2)
        close = ramp.from_side(-1.3, 1.3, ball.at(near), *at_rest(self.stuck), top=2.1)
        self.say(
            "speeds_up" if self.experiment.gathers_speed(near) else "heads_down",
            cleared,
            after(1.2, eye.to(close, 2.2)),
            after(0.3, clock.run(near, 3)),
        )
        self.say("shrinks", self.stuck.vanish(0.8), arrows.appear(), after(0.8, clock.run(at_dip, 4.6)))
        self.say(
            "in_the_dip",
            on("momentum", self.world.spotlight(ball, arrows)),
            eye.to(ramp.from_side(-1.2, 0.9, turn=92, top=2.1), 4),
            before=int(at_dip),
            after=int(at_dip) + 1,
        )
        self.mark_poster()

    def climb(self, at_dip: float, top: float) -> None:
        last = min(at_dip + 0.85 * (top - at_dip), at_dip + 6)
        way = self.ramp.riders[0].during(at_dip, last)
        moving = self.eye.to(self.ramp.from_side(CREST - 0.7, 0.4, way, *at_rest(self.stuck), top=2.1), 2)
        self.say("uphill", self.world.spotlight(), self.stuck.appear(1), moving, self.clock.run(last, 5.5))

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
            self.again_with(*balls),
            self.tidy(self.eye.to(ramp.from_side(-3.6, self.start, *at_rest(*balls), top=0.2), 1.2)),
        )
        fates = runs.fate(runs.careful), runs.fate(runs.ball)
        rolling = after(0.4, self.clock.race(max(ball.last_seen for ball in balls), 6.6, first=20))
        self.say("replay" if fates == ("settles", "escapes") else "replay_neutral", rolling)

    @beat
    def threshold(self) -> None:
        runs = self.experiment
        if runs.near_threshold:
            self.compare(*runs.near_threshold)
        else:
            self.say(
                "threshold_none" if runs.threshold is None else "threshold_zero",
                then(self.clock.rewind(), self.clock.race(runs.ball.steps, 3, first=20)),
                steps=PATIENCE,
            )
        self.jump()

    def compare(self, weak: Trajectory, strong: Trajectory) -> None:
        runs, ramp, clock = self.experiment, self.ramp, self.clock
        balls = ramp.ball(weak, FAR, color="carried"), ramp.ball(strong, NEAR)
        gammas = {"below": weak.rule.gamma, "above": strong.rule.gamma}
        legend = Reading(self.world, lambda: self.style.formula("[momentum|γ = above]  [carried|γ = below]", **gammas))
        crossing = passing(strong, CREST) or 0
        highest = min(int(weak.positions[:, 0].argmin()), 1.4 * crossing)
        before, beyond = 0.7 * highest, min(max(2 * highest, crossing + 1), PATIENCE)
        seen = balls[0].during(before, PATIENCE), balls[1].at(before), *at_rest(*balls)
        back, moving = self.again_with(*balls), after(1.8, self.eye.to(self.low(*seen), 3))
        self.say("threshold", moving, then(back, legend.appear(), clock.run(before, 4.2)), **gammas)
        self.say("only_one" if runs.is_close_call else "one_in_time", clock.run(beyond, 5))
        ending = [clock.run(PATIENCE, 4)]
        if beyond == PATIENCE or (passing(strong, CREST - 1.3) or PATIENCE) > beyond:  # it has yet to leave the shot
            ending.append(self.eye.to(self.whole(*seen, balls[1].during(beyond, PATIENCE)), 2))
        self.say("threshold_found", *ending, threshold=rounded(runs.threshold or 0, 3), steps=PATIENCE)

    def jump(self) -> None:
        run, clock = self.experiment.jumper, self.clock
        ball, leap = self.ramp.ball(run, NEAR), int(passing(run, CREST) or 0) + 1
        ball.remove(ball.trail)  # a trail through the dip would say that it rolled
        back = self.again_with(ball)
        reading = Reading(self.world, lambda: self.style.formula("[gd|η = lr]", lr=run.rule.lr))
        flight = then(
            back, reading.appear(), pause(0.4), clock.run(leap, 3), clock.run(min(ball.last_seen, leap + 11), 2.6)
        )
        moving = self.eye.to(self.ramp.from_side(-3.5, self.start, ball.during(0, leap), top=0.1), 1.2)
        self.say("jump", moving, flight, lr=run.rule.lr)

    @beat
    def bottom(self) -> None:
        runs, say = self.experiment, self.style.say
        self.wells = wells = Cut(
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
            after(1.4, balls[0].vanish(0.4)),  # it would pass behind the arrows
            after(1.8, arrows.appear()),
        )
        self.hold(1)
        swapping = then(arrows.vanish(0.8), balls[0].appear())
        self.say("rolls_out", swapping, wells.flag.light.to(1), eye.to(whole, 2), wells.clock.run(22, 4))
        self.settle(pair)

    @beat
    def takeaway(self) -> None:
        runs, wells = self.experiment, self.wells
        back = self.start_again(*self.line_up([runs.lucky[1], runs.unlucky[1]]))
        self.conclude("takeaway", then(back, pause(0.4), wells.clock.run(22, 4.2), wells.clock.run(90, 3)))
