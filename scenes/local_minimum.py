"""Rolling past a local minimum: where the gradient vanishes, the velocity need not."""

from manim import Animation

from manim_momentum import Lesson, beat, deeper, loop
from manim_momentum.scenes.pictures.local_minimum.ramp import Arrows, Ramp
from manim_momentum.scenes.pictures.local_minimum.worked_step import worked_step
from manim_momentum.widgets import Arena, Ball, Box, Formula, Instrument, Reading, Runner, Span, Spot, StepClock, Tag, World, after, on, pause, then, together
from manim_momentum.widgets.derivation import derivation
from manim_momentum.widgets.looks import look_of
from manim_momentum.words.numbers import rounded
from optim.experiments.local_minimum import CREST, DIP, EDGE, PATIENCE, LocalMinimumExperiment, passing
from optim.functions import STYBLINSKI_TANG
from optim.trajectory import Trajectory

NEAR, FAR = -1, 1


class LocalMinimum(Lesson):
    name = "local_minimum"
    experiment: LocalMinimumExperiment

    def setup(self) -> None:
        super().setup()
        self.start = self.experiment.settings.start[0]
        self.ramp = ramp = Ramp(self.start)
        self.world, self.eye, self.clock = ramp.world, ramp.camera, ramp.clock
        self.whole, self.low = ramp.from_side(-4, self.start, top=0.3), ramp.from_side(CREST - 1.3, min(self.start, 1.3))
        self.note = Formula(self.world, self.style.say("compressed").colored("muted"), self.eye.room.at(1, 0), (1, 0), size=0.25)
        self.fill_the_frame(self.world, self.note.enter())

    def again_with(self, *balls: Runner) -> Animation:
        return self.tidy(self.ramp.clear(self.note, self.ramp.counter), self.ramp.restart(*balls, seconds=0.7))

    def named(self, ball: Runner, step: float, text: str | None = None, toward: float = 90) -> Animation:
        return Tag(ball, text or look_of(ball.run).title, at=ball.at(step)[3], toward=toward, avoid=[ball.at(step)]).appear()

    @beat
    def descent(self) -> None:
        runs, ramp, eye, run = self.experiment, self.ramp, self.eye, self.experiment.careful
        self.stuck = ball = ramp.ball(run, FAR, StepClock())
        self.add(ball.enter())
        eye.cut_to(ramp.from_side(-2.5, self.start, turn=70, top=0.9))
        self.say("descent", eye.to(self.whole, 3.5), after(0.3, ball.clock.race(run.steps, 3.6, first=3)), lr=run.rule.lr)
        self.say(f"plain_{runs.fate(run)}", eye.to(self.low, 2))

    @beat
    def surface(self) -> None:
        ramp, say = self.ramp, self.style.say
        lower = ramp.sign(CREST - 1.25, say("lower_ground"), -30)
        level = Span(self.world, *self.world.landscape.lift((DIP, 0.4)) + [(-0.9, 0, 0), (0.9, 0, 0)], "push")
        self.say("in_sight", lower, self.eye.to(ramp.from_side(CREST - 1.5, min(self.start, 1.3), turn=96), 3))
        self.say("surface", level.grow(1), after(1.6, ramp.sign(DIP, say("local_minimum"), -90)))
        self.say("cut", level.vanish(), ramp.sign(CREST, say("crest"), -70), self.eye.to(self.low, 2.5))

    @deeper(part_of="descent")
    def bolder(self) -> None:
        runs, run = self.experiment, self.experiment.plain
        ball = self.ramp.ball(run, NEAR, StepClock())
        self.say("descent_again", self.eye.to(self.whole, 1.5), ball.appear(), after(1.2, ball.clock.race(run.steps, 2.5, first=3)), lr=run.rule.lr)
        self.say(f"plain_{runs.fate(run)}", self.eye.to(self.low, 1.5), after(2, ball.vanish()))

    @beat
    def through(self) -> None:
        runs, ramp, eye, clock, run = self.experiment, self.ramp, self.eye, self.clock, self.experiment.ball
        [ball] = ramp.riders = [ramp.ball(run, NEAR)]
        arrows, at_dip, at_crest = Arrows(ball, run), passing(run, DIP), passing(run, CREST)
        cleared = self.tidy(ramp.clear(self.note, self.stuck))
        self.say("let_go", cleared, eye.to(self.whole, 1.5), ball.appear(), ramp.counter.appear(), after(1, self.named(ball, 0, toward=170)))
        if at_dip is not None and runs.settings.gamma:
            near, close = max(at_dip - 1.3, at_dip / 2), ramp.from_side(-1.3, 1.3, top=1.9)
            cleared = ramp.clear(self.note, self.stuck, ramp.counter)
            self.say("speeds_up", cleared, after(1.2, eye.to(close, 2.2)), after(0.3, clock.run(near, 3)))
            self.say("shrinks", self.stuck.light.to(0.45), arrows.appear(), after(0.8, clock.run(at_dip, 4.6)))
            self.say("in_the_dip", on("momentum", self.world.spotlight(ball, arrows.velocity, arrows.push)), eye.to(ramp.from_side(-1.2, 0.9, turn=98, top=1.9), 4), before=int(at_dip), after=int(at_dip) + 1)
            self.mark_poster()
            if runs.climb is not None:
                top = run.steps if at_crest is None else at_crest
                moving = eye.to(ramp.from_side(CREST - 0.7, 0.4, top=1.7), 2)
                self.say("uphill", self.world.spotlight(), moving, clock.run(min(at_dip + 0.85 * (top - at_dip), at_dip + 6), 5.5))
        leaving = then(clock.run(min(clock.value + 2, run.steps), 1.8), together(arrows.vanish(), clock.run(min(run.steps, ball.last_seen), 3)))
        self.say(f"ball_{runs.fate(run)}", self.world.spotlight(), after(1.2, eye.to(ramp.from_side(-EDGE, 1), 2.5)), leaving, step=int(at_crest or 0) + 1)

    @deeper
    def worked(self) -> None:
        run, room = self.experiment.opening, self.eye.room
        left, right = room.inset(top=1).columns(1.25, 1)
        back, lines = self.again_with(self.ramp.ball(run, NEAR)), derivation(left.grown(-0.1), [line for step in range(run.steps) for line in worked_step(run, step)])
        board, rule = Instrument(self.world, left, *lines), Formula(self.world, self.style.formula("ema"), (-1, room.top), size=0.42)
        for line in lines:
            line.opacity = 0
        first, second = (then(*(line.fade_to_opacity(1, 1.1) for line in part)) for part in (lines[:3], lines[3:]))
        moving = self.eye.to(self.eye.shot(self.ramp.riders[0].during(0, run.steps), turn=80, rise=12, room=right, fill=0.7), 1.2)
        self.say("averaging_form", moving, then(back, together(rule.appear(), board.appear()), first, self.clock.run(1, 1.2)), gamma=run.rule.gamma)
        self.say("second_step", then(second, self.clock.run(run.steps, 1.2)), same=run.rule.lr * (1 - run.rule.gamma))

    @loop
    def replay(self) -> None:
        runs, ramp = self.experiment, self.ramp
        balls = ramp.ball(runs.plain, FAR), ramp.ball(runs.ball, NEAR)
        self.between_sentences(self.again_with(*balls), self.tidy(self.eye.to(ramp.from_side(-4.4, self.start, top=0.2), 1.2)))
        fates = runs.fate(runs.plain), runs.fate(runs.ball)
        rolling = after(0.4, self.clock.run(max(ball.last_seen for ball in balls), 6.6))
        self.say("replay" if fates == ("settles", "escapes") else "replay_neutral", rolling)

    @beat
    def threshold(self) -> None:
        runs, ramp, eye, formula = self.experiment, self.ramp, self.eye, self.style.formula
        if not runs.near_threshold:
            self.say("threshold_none" if runs.threshold is None else "threshold_zero", then(self.clock.rewind(), self.clock.run(runs.ball.steps, 3)), steps=PATIENCE)
        else:
            weak, strong = runs.near_threshold
            balls = ramp.ball(weak, FAR, color="carried"), ramp.ball(strong, NEAR)
            back, highest = self.again_with(*balls), int(weak.positions[:, 0].argmin())
            legend = Reading(self.world, lambda: formula("[momentum|γ = above]  [carried|γ = below]", below=weak.rule.gamma, above=strong.rule.gamma))
            moving = after(1.8, eye.to(self.low, 3))
            self.say("threshold", moving, then(back, legend.appear(), self.clock.run(0.7 * highest, 4.2)), below=weak.rule.gamma, above=strong.rule.gamma)
            self.say("threshold_found", self.clock.run(min(2.6 * highest, PATIENCE), 7), threshold=rounded(runs.threshold or 0, 3), steps=PATIENCE)
        jumper = ramp.ball(runs.jumper, NEAR)
        back, reading = self.again_with(jumper), Reading(self.world, lambda: formula("[gd|η = lr]", lr=runs.jumper.rule.lr))
        flight = then(back, reading.appear(), pause(0.4), self.clock.run(1, 3), self.clock.run(min(jumper.last_seen, 12), 2.6))
        self.say("jump", eye.to(ramp.from_side(-4.2, self.start, jumper.during(0, 1), top=0.1), 1.2), flight, lr=runs.jumper.rule.lr)

    @beat
    def bottom(self) -> None:
        runs, say = self.experiment, self.style.say
        wells = World(STYBLINSKI_TANG, Box(-5.3, -5.3, 5.3, 5.3), (EDGE, EDGE), (0, 0), tall=0.85, rider_size=0.2)
        self.wells = arena = Arena(wells, [runs.global_minimum] * 2, Ball)
        eye, corners = wells.camera, [(EDGE, EDGE), (-EDGE, -EDGE), (-4, 4), (3.5, -3.5)]
        eye.cut_to(eye.wide(corners, turn=95, rise=42))
        self.diagonal = eye.shot(corners, turn=135, rise=31, room=eye.room.inset(top=0.45))
        changing = self.tidy(self.change_world(self.world, wells))
        shallow = Spot(wells, [runs.local_minimum] * 2)
        turning = eye.to(self.diagonal, 3.5)
        self.signs = arena.flag, shallow, Tag(arena.flag, say("global"), "flag", toward=-90), Tag(shallow, say("local"), toward=-90)
        self.say("bottom", changing, turning, after(2.2, *(sign.appear() for sign in self.signs)))
        self.settle(runs.lucky, "lucky")

    def settle(self, pair: list[Trajectory], caption: str) -> None:
        arena, runs = self.wells, self.experiment
        back = self.tidy(arena.clear(*self.signs, arena.counter), arena.restart(*arena.line_up(*pair), seconds=0.7), arena.counter.stay())
        rolling = then(back, pause(0.5), arena.clock.run(45, 5.2))
        self.say(caption, rolling, start=pair[0].start[0], lr=pair[1].rule.lr, gamma=pair[1].rule.gamma)
        plain, momentum = (self.style.say(runs.resting_place(run) + "_minimum") for run in pair)
        names = (after(2, self.named(ball, ball.run.steps, toward=way)) for ball, way in zip(arena.riders, (60, 110), strict=True))
        self.say("rests", arena.clock.race(pair[0].steps, 3, first=40), *names, plain=plain, momentum=momentum)

    @beat
    def no_promise(self) -> None:
        self.settle(self.experiment.unlucky, "unlucky")

    @beat
    def takeaway(self) -> None:
        runs, ramp, run = self.experiment, self.ramp, self.experiment.ball
        balls = ramp.ball(runs.plain, FAR), ramp.ball(run, NEAR)
        ramp.riders, arrows, at_dip = list(balls), Arrows(balls[1], run), passing(run, DIP) or 0
        self.eye.cut_to(ramp.from_side(CREST - 0.6, 1.5, top=1.7))
        self.clock.set_value(max(at_dip - 1.2, 0))
        changing = self.tidy(self.change_world(self.wells.world, self.world))
        shown = together(self.note.appear(), *(ball.appear() for ball in balls), arrows.appear())
        rolling = then(self.clock.run(at_dip + 0.3, 2.6), self.clock.run(min(at_dip + 6.5, run.steps), 4))
        self.conclude("takeaway", then(changing, shown, rolling))
