"""Rolling past a local minimum: where the gradient vanishes, the velocity need not."""

import numpy as np
from manim import Animation

from manim_momentum import Lesson, beat, deeper, loop
from manim_momentum.scenes.pictures.local_minimum.arc import Arc
from manim_momentum.scenes.pictures.local_minimum.arrows import Arrows
from manim_momentum.scenes.pictures.local_minimum.blend import Blend
from manim_momentum.scenes.pictures.local_minimum.shots import Shots
from manim_momentum.scenes.pictures.local_minimum.signs import footnote, function_line, names_in
from manim_momentum.scenes.pictures.local_minimum.tracks import Track, at_rest, our_wells, track_for
from manim_momentum.scenes.pictures.local_minimum.worked_step import worked_step
from manim_momentum.widgets import (
    Box,
    Formula,
    Instrument,
    Reading,
    Runner,
    Span,
    StepClock,
    StraightArrow,
    Tag,
    Thing,
    after,
    on,
    pause,
    then,
    together,
)
from manim_momentum.widgets.derivation import derivation
from manim_momentum.widgets.world.camera import Subject
from manim_momentum.widgets.world.notes import PlaceNotes
from manim_momentum.widgets.world.ramp import LANE
from manim_momentum.words.numbers import percent, rounded
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.theme import Color
from optim.dips.curve import CurveWay
from optim.dips.flats import Flat
from optim.dips.settings import EDGE
from optim.experiments.local_minimum import LocalMinimumExperiment, cut_of
from optim.functions import STYBLINSKI_TANG
from optim.objective import Array
from optim.trajectory import Trajectory

NEAR, FAR = -1, 1


class LocalMinimum(Lesson):
    name = "local_minimum"
    experiment: LocalMinimumExperiment

    def setup(self) -> None:
        super().setup()
        runs = self.experiment
        self.way, self.chase, self.track = runs.way, runs.chase, track_for(runs)
        self.world, self.eye, self.clock = self.track.world, self.track.camera, self.track.clock
        self.note = footnote(
            self.world, "ramp_axes" if len(runs.window) == 1 else "compressed", side=int(runs.way.onward[0] < 0)
        )
        self.places = PlaceNotes(self.world, runs.notes)
        self.shots = Shots(self.track, self.way, self.places, runs.is_ours)
        self.fixtures: list[Thing] = [self.note, *self.places.things]
        self.fill_the_frame(self.world, self.note.enter())

    def again_with(self, *balls: Runner) -> Animation:
        self.track.pair(*balls)
        clearing = self.track.clear(*self.fixtures, self.track.counter)
        return self.tidy(clearing, self.track.restart(*balls, seconds=0.7))

    def named(self, ball: Runner, step: float, toward: float = 90) -> Animation:
        return Tag(
            ball, self.style.say(str(ball.tint)), at=ball.at(step)[3], toward=toward, avoid=[ball.at(step)]
        ).appear()

    def ending(self, run: Trajectory) -> Phrase:
        return self.style.say(f"ends_{run.verdict}")

    def tell_fate(self, ball: Runner, run: Trajectory, *others: Subject, seconds: float) -> None:
        """Of plain descent."""
        fate, flat = self.chase.fate(run), self.chase.flat_under(run)
        if fate == "crawls" and flat:
            self.say(
                f"plain_on_{flat.kind}", self.shots.move(self.shots.around(flat, *at_rest(ball), *others), seconds)
            )
        elif fate in ("ends", "returns") or (fate == "escapes" and not self.experiment.is_ours):
            shot = self.shots.whole(ball.during(0, run.steps), *others, turn=94, top=0.9)
            self.say("plain_ends", self.shots.move(shot, seconds), ending=self.ending(run))
        else:
            self.say(f"plain_{fate}", self.shots.move(self.shots.low(*at_rest(ball), *others), seconds))

    @beat
    def descent(self) -> None:
        eye, run = self.eye, self.experiment.careful
        self.stuck = ball = self.track.ball(run, FAR, StepClock())
        self.add(ball.enter())
        eye.cut_to(self.shots.whole(beyond=1.125, turn=74, top=0.9))
        self.say(
            "descent",
            self.shots.move(self.shots.whole(*at_rest(ball)), 5),
            after(0.9, ball.clock.race(min(run.steps, ball.last_seen), 5, first=4)),
            *([] if self.experiment.is_ours else function_line(self.world, self.way.objective)),
            lr=run.rule.lr,
        )
        self.tell_fate(ball, run, seconds=2)

    @beat
    def surface(self) -> None:
        way, track, say, stuck = self.way, self.track, self.style.say, at_rest(self.stuck)
        if self.experiment.is_ours:
            lower = track.label(way.place(1.5625), say("lower_ground"), -30)
            self.say("in_sight", lower, self.shots.move(self.shots.between(-0.585, 1.675, *stuck, turn=90, top=1.3), 3))
        else:
            self.look_around()
        for flat in way.flats:
            level = self.level_at(flat.point)
            moving = self.shots.move(self.shots.around(flat, *stuck), 1.5)
            self.say(
                flat.kind,
                moving,
                after(
                    1,
                    then(
                        level.grow(1),
                        track.label(flat.point, say(f"{flat.kind}_word"), -90),
                        pause(1.2),
                        level.vanish(),
                    ),
                ),
            )
        if way.dip is None:
            return
        level = self.level_at(way.dip)
        name = track.label(way.dip, say("local_minimum" if way.lower is not None else "the_minimum"), -90)
        closer = [] if self.experiment.is_ours else [self.shots.move(self.shots.low(*stuck), 1.5)]
        rule = self.in_corner(self.style.formula("gd"))
        writing = then(
            rule.appear(), rule.explain({"θ": say("parameter"), "η": say("step_size"), "∇f(θ)": say("the_slope")})
        )
        self.say("surface" if way.is_smooth else "surface_sharp", *closer, writing, level.grow(1), after(2.6, name))
        if way.crest is None:
            self.between_sentences(level.vanish())
        else:
            key = "cut" if self.experiment.is_ours or way.is_lower(way.crest, way.start) else "crest_high"
            shot = self.shots.low(*stuck) if key == "cut" else self.shots.whole(*stuck)
            self.say(key, level.vanish(), track.label(way.crest, say("crest"), -70), self.shots.move(shot, 2.5))

    def in_corner(self, text: Phrase) -> Formula:
        """Over the low end of the ground."""
        side = float(self.way.onward[0] > 0)
        return Formula(self.world, text, self.eye.room.inset(0.75, 0, 1.9).at(side, 1), (side, 1), 7, 0.46)

    def level_at(self, place: Array) -> Span:
        left, right = self.track.level_line(place, LANE)
        return Span(self.world, left, right, "push")

    def look_around(self) -> None:
        """What a ball could gain, on a function that need not have a dip."""
        way, lower = self.way, self.chase.lower_than(self.experiment.careful)
        if lower is not None:
            moving = self.shots.move(self.shots.whole(*at_rest(self.stuck), turn=92), 3)
            self.say("in_sight", moving, after(1, self.track.label(lower, self.style.say("lower_ground"), 90)))
        if way.dip is None or lower is None:
            key = "no_dip" if way.dip is None else "one_well" if way.crest is None else "best_well"
            self.say(key, self.shots.move(self.shots.whole(*at_rest(self.stuck), turn=76), 4))

    @beat(part_of="descent")
    def bolder(self) -> None:
        runs, run, first = self.experiment, self.experiment.plain, self.stuck
        ball = self.track.ball(run, FAR if runs.is_ours else NEAR, StepClock())
        if runs.is_ours:  # this is the step size that momentum gets
            self.stuck = ball
        else:
            self.track.pair(ball, first)
        self.say(
            "descent_again",
            self.tidy(self.track.clear(*self.fixtures, self.stuck)),
            self.shots.move(self.shots.whole(*at_rest(ball, first)), 1.3),
            ball.appear(),
            after(2, ball.clock.race(run.steps, 2.4, first=2)),
            lr=run.rule.lr,
        )
        if self.chase.fate(run) == self.chase.fate(self.experiment.careful) == "settles":
            self.say("stuck_too", ball.clock.run(run.steps, 0.5), self.level_at(self.way.focus).grow(1))
        else:
            self.tell_fate(ball, run, *at_rest(self.stuck), seconds=1.5)

    @beat
    def through(self) -> None:
        runs, chase, track, run = self.experiment, self.chase, self.track, self.experiment.ball
        [ball] = track.riders = [track.ball(run, NEAR)]
        self.fixtures.remove(self.note)  # it has been read, and the close shots need its corner
        moments = [*(step for _, step in chase.coasting), chase.at_dip]
        arrows = Arrows(ball, run, self.way.objective, self.way.place(0.5), None if runs.is_ours else moments[0] or 1)
        cleared = self.tidy(track.clear(*self.fixtures, self.stuck))
        self.say(
            "let_go",
            cleared,
            self.shots.move(self.shots.whole(*at_rest(self.stuck)), 1.5),
            ball.appear(),
            track.counter.appear(),
            after(1, self.named(ball, 0, toward=170 if self.way.onward[0] < 0 else 10)),
        )
        rule = self.tell_rule(arrows, moments)
        cleared = track.clear(*self.fixtures, self.stuck, track.counter, rule)
        for flat, step in chase.coasting:
            self.coast(cleared, arrows, flat, step)
            cleared = together()
        if chase.at_dip is not None:
            self.into_the_dip(cleared, arrows, chase.at_dip)
            if chase.climb is not None:
                self.climb(chase.at_dip, self.way.passing(run.positions, 1) or run.steps)
            cleared = self.world.spotlight()
        self.roll_on(together(cleared, rule.vanish()), arrows)

    def roll_on(self, cleared: Animation, arrows: Arrows) -> None:
        run, clock, [ball], fate = (
            self.experiment.ball,
            self.clock,
            self.track.riders,
            self.chase.fate(self.experiment.ball),
        )
        back = after(1.5 if self.experiment.is_ours else 3, self.stuck.stay())
        staying = at_rest(*(each for each in (ball, self.stuck) if each in self.world.things))
        if self.experiment.is_ours:
            last = max(self.way.passing(run.positions, 1) or 0, clock.value) if fate == "escapes" else run.steps
            shot = self.shots.between(-0.45, 1.89, ball.during(clock.value, last), *staying)
        else:
            shot = self.shots.whole(ball.during(clock.value, min(run.steps, ball.act.exit_step)), *staying)
        # The crest is passed at a pace that can be followed, however long the run goes on.
        soon = min(max(clock.value + 2, 0 if self.experiment.is_ours else self.chase.exit or 0), run.steps)
        rest = clock.race(min(run.steps, ball.last_seen), 3 + (run.steps > 60), first=15)
        self.say(
            f"ball_{fate}",
            cleared,
            after(1.2, self.shots.move(shot, 2.5)),
            back,
            then(clock.run(soon, 1.8), together(arrows.vanish(), rest)),
            step=self.chase.exit or 0,
            ending=self.ending(run) if fate == "ends" else "",
        )

    def tell_rule(self, arrows: Arrows, moments: list[float | None]) -> Formula:
        """One early step is taken apart, before any of the `moments` that are shown later."""
        run, room, clock = self.experiment.ball, self.eye.room, self.clock
        step = int(min(2, run.steps - 1, *(0.5 * moment for moment in moments if moment is not None)))
        side = float(self.way.onward[0] > 0)
        rule = self.in_corner(self.style.formula("averaged"))
        say, push = self.style.say, self.style.formula("averaged").spans[4].text
        notes = {"v": say("velocity_word"), "γv": say("what_it_keeps"), push: say("the_push")}
        region = Box.around(room.inset(3.65, 0, 3.65).at(side, 0.63), 6.7, 1.5)
        blend = Blend(self.world, region, *arrows.along_the_path(step, 0), run.rule.gamma)
        unnamed = self.track.clear(*self.fixtures, self.stuck, self.track.counter)
        self.say("has_velocity", unnamed, then(clock.run(step, 1.8), blend.appear()), lr=run.rule.lr)
        blending = on("carried", blend.kept.to(1, 1)), on("push", blend.taken.to(1, 1.2))
        self.say("its_rule", *blending, gamma=run.rule.gamma)
        self.say("average", then(blend.add_up(1.8), rule.appear(), rule.explain(notes, 0.4), pause(2.6)))
        return rule

    def coast(self, cleared: Animation, arrows: Arrows, flat: Flat, step: float) -> None:
        clock, [ball] = self.clock, self.track.riders
        near = max(step - 1.5, clock.value)
        close = self.shots.around(flat, ball.during(near, step), top=2.1)
        approach = together(clock.run(near, 2.4), after(0.4, self.shots.move(close, 2)))
        self.say(
            f"coasts_{flat.kind}",
            cleared,
            self.without_stuck(),
            then(approach, together(arrows.stay(), clock.run(step, 3)), pause(1)),
        )

    def into_the_dip(self, cleared: Animation, arrows: Arrows, at_dip: float) -> None:
        clock, [ball] = self.clock, self.track.riders
        has_lanes = len(self.way.start) == 1
        near = max(at_dip - 1.3, (clock.value + at_dip) / 2)
        close = self.shots.between(-0.585, 0.585, ball.at(near), *self.stuck_nearby(), top=2.1)
        self.say(
            "speeds_up" if not self.chase.coasting and self.chase.gathers_speed(near) else "heads_down",
            cleared,
            *([arrows.vanish()] if self.chase.coasting else []),
            after(1, self.without_stuck()),
            after(1.2, self.shots.move(close, 2.2)),
            after(0.3, clock.run(near, 3)),
            after(2.2, arrows.appear()),
        )
        self.say(
            "shrinks",
            self.without_stuck(),
            after(0.8, clock.run(at_dip, 4.6)),
        )
        self.say(
            "in_the_dip" if has_lanes else "at_its_lowest",
            on("momentum", self.world.spotlight(ball, arrows)),
            self.shots.move(
                self.shots.between(
                    -0.405, 0.54, *([] if self.experiment.is_ours else [ball.at(at_dip)]), turn=92, top=2.1
                ),
                4,
            ),
            before=int(at_dip),
            after=int(at_dip) + 1,
        )
        self.mark_poster()

    def without_stuck(self) -> Animation:
        return self.stuck.vanish(0.8) if self.stuck in self.world.things else together()

    def stuck_nearby(self) -> list[Subject]:
        return [*at_rest(self.stuck)] if self.chase.fate(self.experiment.careful) != "crawls" else []

    def climb(self, at_dip: float, top: float) -> None:
        last = min(at_dip + 0.85 * (top - at_dip), at_dip + 6)
        way = self.track.riders[0].during(at_dip, last)
        moving = self.shots.move(self.shots.between(-0.18, 1.315, way, *self.stuck_nearby(), top=2.1), 2)
        self.say("uphill", self.world.spotlight(), moving, self.clock.run(last, 5.5))

    @deeper
    def worked(self) -> None:
        run, room = self.experiment.opening, self.eye.room
        left, right = room.inset(top=1).columns(1.25, 1)
        back, lines = (
            self.again_with(self.track.ball(run, NEAR)),
            derivation(left.grown(-0.1), [line for step in range(run.steps) for line in worked_step(run, step)]),
        )
        board, rule = (
            Instrument(self.world, left, *lines),
            Formula(self.world, self.style.formula("ema"), (-1, room.top), size=0.42),
        )
        is_cut = self.experiment.is_ours
        cut = Formula(self.world, self.style.say("diagonal").colored("muted"), right.at(1, 0.12), (1, 0), size=0.25)
        shown = [rule, board, cut] if is_cut else [rule, board]
        for line in lines:
            line.opacity = 0
        first, second = (then(*(line.fade_to_opacity(1, 1.1) for line in part)) for part in (lines[:3], lines[3:]))
        moving = self.shots.move(
            self.eye.shot(self.track.riders[0].during(0, run.steps), turn=80, rise=12, room=right, fill=0.7), 1.2
        )
        self.say(
            "averaging_form",
            moving,
            then(back, together(*(each.appear() for each in shown)), first, self.clock.run(1, 1.2)),
            gamma=run.rule.gamma,
        )
        self.say(
            "second_step" if is_cut else "same_rule",
            then(second, self.clock.run(run.steps, 1.2)),
            same=run.rule.lr * (1 - run.rule.gamma),
        )

    @loop
    def replay(self) -> None:
        runs, track = self.experiment, self.track
        plain = runs.plain if runs.is_ours else runs.careful
        balls = track.ball(plain, FAR), track.ball(runs.ball, NEAR)
        shot = self.shots.whole(*at_rest(*balls), *self.shots.ways_of(*balls), beyond=1.62, top=0.2)
        self.between_sentences(self.again_with(*balls), self.tidy(self.shots.move(shot, 1.2)))
        fates = self.chase.fate(plain), self.chase.fate(runs.ball)
        rolling = after(0.4, self.clock.race(max(ball.last_seen for ball in balls), 6, first=20))
        self.say("replay" if fates == ("settles", "escapes") else "replay_neutral", rolling)

    @beat
    def threshold(self) -> None:
        runs, chase, clock = self.experiment, self.chase, self.clock
        if chase.near_threshold:
            self.compare(*chase.near_threshold)
        elif self.way.crest is None:
            back, legend = self.two_momenta(runs.weaker, runs.ball)
            rolling = then(back, legend, clock.race(runs.ball.steps, 5, first=15))
            self.say("less_momentum", rolling, gamma=runs.weaker.rule.gamma, ending=self.ending(runs.weaker))
        else:
            self.say(
                "threshold_none" if chase.threshold is None else "threshold_zero",
                then(clock.rewind(), clock.race(runs.ball.steps, 3, first=20)),
                steps=chase.patience,
            )

    @deeper(part_of="threshold")
    def least_momentum(self) -> None:
        chase, clock = self.chase, self.clock
        if chase.near_threshold:
            shot = self.shots.whole(*(ball.during(0, chase.patience) for ball in self.track.riders))
            again = then(clock.rewind(0.8), clock.race(chase.patience, 4.5, first=15))
            self.say(
                "threshold_found",
                self.shots.move(shot, 1.5),
                again,
                threshold=rounded(chase.threshold or 0, 3),
                steps=chase.patience,
            )

    @beat(part_of="threshold")
    def long_hop(self) -> None:
        if self.chase.jumper:
            self.jump(self.chase.jumper)

    def two_momenta(self, weak: Trajectory, strong: Trajectory) -> tuple[Animation, Animation]:
        """Events that line them up, and that name them."""
        gammas = {"below": weak.rule.gamma, "above": strong.rule.gamma}
        legend = Reading(self.world, lambda: self.style.formula("[spare2|γ = below]  [momentum|γ = above]", **gammas))
        back = self.again_with(self.track.ball(weak, FAR, color="spare2"), self.track.ball(strong, NEAR))
        return back, legend.appear()

    def compare(self, weak: Trajectory, strong: Trajectory) -> None:
        chase, way, clock, patience = self.chase, self.way, self.clock, self.chase.patience
        (back, legend), balls = self.two_momenta(weak, strong), self.track.riders
        crossing = way.passing(strong.positions, 1) or way.exit(strong.positions) or 0
        highest = min(int(way.share(weak.positions).argmax()), 1.4 * crossing)
        before, beyond = 0.7 * highest, min(max(2 * highest, crossing + 1), patience)
        seen = balls[0].during(before, patience), balls[1].at(before), *at_rest(*balls)
        moving, rolling = (
            after(1.8, self.shots.move(self.shots.low(*seen), 3)),
            then(back, legend, clock.run(before, 4.2)),
        )
        self.say("threshold", moving, rolling, below=weak.rule.gamma, above=strong.rule.gamma)
        crest = self.track.label(way.place(1), self.style.say("crest"), -70)
        rolling = then(clock.run(beyond, 4.4), clock.run(min(2 * beyond, patience), 2))
        self.say("only_one" if chase.is_close_call else "one_in_time", crest, rolling)

    def jump(self, run: Trajectory) -> None:
        clock, ball, leap = self.clock, self.track.ball(run, NEAR), self.way.exit(run.positions) or 1
        ball.remove(ball.trail)  # a trail through the dip would say that it rolled
        back = self.again_with(ball)
        reading = Reading(self.world, lambda: self.style.formula("[gd|η = lr]", lr=run.rule.lr))
        last = min(ball.last_seen, leap + 4)
        shown = together(reading.appear(), Arc(ball, leap).appear())
        flight = then(back, shown, pause(0.4), clock.run(leap, 2.6), pause(0.6), clock.run(last, 1.8))
        moving = self.shots.move(
            self.shots.whole(ball.during(0, leap), *self.shots.ways_of(ball)[: leap + 5], beyond=1.575, top=0.1), 1.2
        )
        self.say("jump", moving, flight, lr=run.rule.lr)

    @beat
    def bottom(self) -> None:
        runs, say = self.experiment, self.style.say
        self.wells: Track = self.track
        if runs.tells_its_own_end:
            self.signs = self.fixtures
            self.run_out("to_the_end", runs.lucky)
            return
        self.wells = wells = our_wells(runs)
        wells.camera.cut_to(wells.from_side(-EDGE, EDGE, turn=62))
        changing = self.tidy(self.change_world(self.world, wells.world))
        self.both_walls, self.both_wells = (
            wells.from_side(-x, x, turn=90, top=top, rise=7) for x, top in ((EDGE, 0.1), (4.1, 0.9))
        )
        turning = wells.camera.to(self.both_walls, 3)
        higher = wells.world.landscape.lift((runs.local_minimum, -1))
        above_deepest = np.r_[wells.world.landscape.lift((runs.global_minimum - 1, -1))[:2], higher[2]]
        level = Span(wells.world, higher, above_deepest, "muted", 0.025, is_dashed=True)
        deepest = together(wells.flag.appear(), wells.sign(runs.global_minimum, say("global"), -90))
        self.say(
            "bottom" if runs.is_ours else "two_wells",
            changing,
            turning,
            after(
                2.2,
                wells.sign(runs.local_minimum, say("local"), -90),
                level.grow(1.2),
                footnote(wells.world, "well_axes").appear(),
            ),
            on("flag", deepest),
        )
        self.signs = list(wells.world.things)
        if (run := runs.long_hop_in_wells) is not None:
            ball, reading = (
                wells.ball(run, FAR),
                Reading(wells.world, lambda: self.style.formula("[gd|η = lr]", lr=run.rule.lr)),
            )
            entering = together(self.start_again(ball), reading.appear())
            ball.remove(ball.trail)
            far = self.level_step(EDGE, -1.45 * EDGE, "gd", 0)
            far_off = Tag(far, self.style.say("lands_at", place=rounded(run.positions[1, 0], 2)), at=0.6)
            self.say(
                "hop_costs",
                then(
                    entering, far_off.with_subject(1.6), wells.clock.run(ball.last_seen, 1.6), ball.vanish(), pause(0.5)
                ),
            )
        rule = runs.lucky[1].rule
        setting = Reading(wells.world, lambda: self.style.formula("η = lr,  γ = gamma", lr=rule.lr, gamma=rule.gamma))
        wells.riders = []
        balls = self.line_up(runs.lucky)
        self.say(
            "lucky",
            then(self.start_again(*balls), together(self.mark_start(EDGE), setting.appear()), self.show_hops(balls[0])),
            start=EDGE,
            lr=runs.lucky[1].rule.lr,
            gamma=runs.lucky[1].rule.gamma,
        )
        whole, part = (
            self.level_step(EDGE, run.positions[1, 0], "push", 2 * row) for row, run in enumerate(runs.lucky)
        )
        names = (
            Tag(whole, say("whole_push"), at=0.7),
            Tag(part, say("share_of_push", share=percent(1 - runs.lucky[1].rule.gamma)), at=1, toward=180),
        )
        landing = Span(
            wells.world,
            whole.ends()[1],
            wells.world.landscape.lift((runs.lucky[0].positions[1, 0], 0)),
            "gd",
            0.03,
            is_dashed=True,
        )
        self.say("leaps", after(1, then(names[0].with_subject(1.2), landing.grow(1))))
        self.say(
            "gentler",
            then(names[1].with_subject(0.8), pause(0.8), together(names[1].vanish(), wells.clock.run(1, 1.8))),
        )
        leaving = together(*(thing.vanish() for thing in (whole, part, landing, names[0])))
        self.say("rolls_on", leaving, self.to_the_wells(), after(1.2, wells.clock.run(22, 5.4)))
        self.signs.append(setting)
        self.settle(runs.lucky)

    def level_step(self, first: float, last: float, color: Color, row: int) -> StraightArrow:
        """A step changes θ alone, so it is drawn level, at the height where it begins."""
        landscape = self.wells.world.landscape
        tail = landscape.lift((first, 0)) - (0, 0, 0.7 * row)
        return StraightArrow(self.wells.world, tail, tail + np.array([(last - first) / landscape.unit[0], 0, 0]), color)

    def to_the_wells(self) -> Animation:
        world = self.wells.world
        return together(world.camera.to(self.both_wells, 2), names_in(world, self.both_wells, PlaceNotes(world, [])))

    def show_hops(self, ball: Runner) -> Animation:
        """A trail on the ground would say that it rolled."""
        ball.remove(ball.trail)
        return Arc(ball, 3).appear()

    def mark_start(self, x: float) -> Animation:
        return self.wells.label(np.array([x]), self.style.formula("θ = start", start=x), 0 if x > 0 else 180)

    def run_out(self, key: str, pair: list[Trajectory]) -> None:
        """In the user's own landscape: both balls to their last step, and the verdict on each."""
        balls, steps = self.line_up(pair), max(run.steps for run in pair)
        moving = self.shots.move(self.shots.whole(*self.shots.ways_of(*balls), *at_rest(*balls), top=0.7), 2)
        self.say(key, moving, then(self.start_again(*balls), pause(0.8), self.clock.run(min(steps / 2, 40), 5)))
        rolling = self.clock.race(steps, 4.5, first=30)
        if pair[0].verdict is pair[1].verdict:
            self.say("same_verdict", rolling, ending=self.ending(pair[0]))
        else:
            self.say("verdicts", rolling, plain=self.ending(pair[0]), momentum=self.ending(pair[1]))

    def line_up(self, pair: list[Trajectory]) -> list[Runner]:
        balls = [self.wells.ball(run, side) for run, side in zip(pair, (FAR, NEAR), strict=True)]
        self.wells.pair(*balls)
        return balls

    def start_again(self, *balls: Runner) -> Animation:
        wells = self.wells
        return self.tidy(
            wells.clear(*self.signs, wells.counter), wells.restart(*balls, seconds=0.9), wells.counter.stay()
        )

    def settle(self, pair: list[Trajectory]) -> None:
        wells, runs = self.wells, self.experiment
        plain, momentum = (self.style.say(runs.resting_place(run) + "_minimum") for run in pair)
        self.say(
            "rests", then(wells.clock.run(70, 2.4), wells.clock.run(pair[0].steps, 1.6)), plain=plain, momentum=momentum
        )

    @beat
    def no_promise(self) -> None:
        runs, wells, eye, pair = self.experiment, self.wells, self.wells.camera, self.experiment.unlucky
        if runs.tells_its_own_end:
            self.run_out("elsewhere", pair)
            return
        way = CurveWay(cut_of(STYBLINSKI_TANG), pair[1].start[:1])
        balls = self.line_up(pair)
        self.say(
            "unlucky",
            eye.to(self.both_walls, 1.5),
            then(self.start_again(*balls), self.mark_start(-EDGE), self.show_hops(balls[0])),
            after(2.5, wells.flag.wave(2)),
            start=-EDGE,
        )
        arrows = Arrows(balls[1], pair[1], way.objective, way.place(0.5))
        there = way.at_dip(pair[1].positions) or 0
        self.say(
            "falls_short",
            after(0.8, self.to_the_wells()),
            then(wells.clock.run(there, 3), together(arrows.appear(), wells.flag.vanish(), balls[0].vanish())),
        )
        self.say("at_best", on("push", wells.world.spotlight(balls[1], arrows)))
        self.say(
            "rolls_out",
            wells.world.spotlight(),
            after(2.4, wells.flag.appear(), balls[0].appear()),
            wells.clock.run(22, 5),
        )
        self.say("spent", then(wells.clock.run(45, 3), arrows.vanish()))
        self.settle(pair)

    @beat
    def takeaway(self) -> None:
        runs, wells = self.experiment, self.wells
        # Momentum's ball from the second start stays where it ended, and the one from the first rolls again.
        stayed = wells.riders[1]
        again = wells.ball(runs.lucky[1], FAR, StepClock())
        wells.riders = [stayed, again]
        wells.pair(stayed, again)
        changing = self.tidy(wells.clear(*self.signs), wells.clock.run(stayed.run.steps, 0.3))
        shots = [self.shots.whole(*self.shots.ways_of(stayed, again), top=0.7)] if runs.tells_its_own_end else []
        first, last = min(22, again.run.steps / 2), min(90, again.run.steps)
        words = (
            self.style.say("started_at", place=rounded(ball.run.start[0], 2, trim=True)) for ball in (stayed, again)
        )
        origins = [
            Tag(ball, text, at=ball.at(last)[3], avoid=[ball.at(last)])
            for ball, text in zip((stayed, again), words, strict=True)
        ]
        shown = [origin.appear() if len(self.way.start) == 1 else pause(0) for origin in origins]
        rolling = then(
            changing,
            shown[0],
            again.appear(),
            again.clock.run(first, 3),
            again.clock.run(last, 1.4),
            shown[1],
            pause(1.2),
        )
        self.conclude("takeaway", *(self.shots.move(shot, 1.2) for shot in shots), rolling)
