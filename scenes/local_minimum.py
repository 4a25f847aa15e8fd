"""Rolling past a local minimum: where the gradient vanishes, the velocity need not."""

from manim import Animation, linear

from manim_momentum import Lesson, beat, deeper, loop
from manim_momentum.scenes.pictures.local_minimum import signs
from manim_momentum.scenes.pictures.local_minimum.arc import Arc
from manim_momentum.scenes.pictures.local_minimum.arrows import Arrows
from manim_momentum.scenes.pictures.local_minimum.blend import Blend, over_the_low_end
from manim_momentum.scenes.pictures.local_minimum.cast import (
    FAR,
    NEAR,
    Cast,
    leaving,
    name_of,
    nearly_to_the_end,
    origin_of,
)
from manim_momentum.scenes.pictures.local_minimum.shots import Shots
from manim_momentum.scenes.pictures.local_minimum.tracks import at_rest, track_for
from manim_momentum.scenes.pictures.local_minimum.wells import Wells
from manim_momentum.scenes.pictures.local_minimum.worked_steps import WorkedSteps
from manim_momentum.widgets import Formula, Runner, StepClock, after, on, pause, then, together
from manim_momentum.widgets.world.camera import Subject
from manim_momentum.widgets.world.notes import PlaceNotes
from manim_momentum.words.numbers import rounded
from manim_momentum.words.phrase import Phrase
from optim.dips.flats import Flat
from optim.dips.settings import EDGE
from optim.experiments.local_minimum import LocalMinimumExperiment
from optim.trajectory import Trajectory


class LocalMinimum(Lesson):
    name = "local_minimum"
    experiment: LocalMinimumExperiment

    def setup(self) -> None:
        super().setup()
        runs = self.experiment
        self.way, self.chase, self.track = runs.way, runs.chase, track_for(runs)
        self.world, self.clock = self.track.world, self.track.clock
        self.note, places = signs.axes_note(self.world, self.way), PlaceNotes(self.world, runs.notes)
        self.shots = Shots(self.track, self.way, places, runs.is_ours)
        self.cast = Cast(self.track, [self.note, *places.things])
        self.fill_the_frame(self.world, self.note.enter())

    def ending(self, run: Trajectory) -> Phrase:
        return self.style.say(f"ends_{run.verdict}")

    @beat
    def descent(self) -> None:
        shots, run = self.shots, self.experiment.careful
        self.stuck = ball = self.track.ball(run, FAR, StepClock())
        self.add(ball.enter())
        self.track.camera.cut_to(shots.whole(beyond=1.125, turn=74, top=0.9))
        moving = shots.move(shots.whole(*at_rest(ball)), 5)
        hopping = after(0.9, ball.clock.race(min(run.steps, ball.last_seen), 5, first=4))
        formula = None if self.experiment.is_ours else signs.function_line(self.world, self.way.objective)
        written = [] if formula is None else [signs.after_the_title(formula)]
        self.say("descent", moving, hopping, *written, lr=run.rule.lr)
        self.tell_fate(ball, run, seconds=2)
        if formula is not None:
            self.between_sentences(formula.vanish())

    def tell_fate(self, ball: Runner, run: Trajectory, *others: Subject, seconds: float) -> None:
        """Of plain descent."""
        shots, fate, flat = self.shots, self.chase.fate(run), self.chase.flat_under(run)
        if fate == "crawls" and flat:
            self.say(f"plain_on_{flat.kind}", shots.move(shots.around(flat, *at_rest(ball), *others), seconds))
        elif fate in ("ends", "returns") or (fate == "escapes" and not self.experiment.is_ours):
            shot = shots.whole(ball.during(0, run.steps), *others, turn=94, top=0.9)
            self.say("plain_ends", shots.move(shot, seconds), ending=self.ending(run))
        else:
            self.say(f"plain_{fate}", shots.move(shots.low(*at_rest(ball), *others), seconds))

    @beat
    def surface(self) -> None:
        way, track, shots, say, stuck = self.way, self.track, self.shots, self.style.say, at_rest(self.stuck)
        self.look_around()
        for flat in way.first_flats:
            level, name = track.level_at(flat.point), say(f"{flat.kind}_word")
            moving = shots.move(shots.around(flat, *stuck), 1.5)
            naming = then(level.grow(1), track.label(flat.point, name, -90), pause(1.2), level.vanish())
            self.say(flat.kind, moving, after(1, naming))
        if way.dip is None:
            return
        level = track.level_at(way.dip)
        naming = track.label(way.dip, say("local_minimum" if way.lower is not None else "the_minimum"), -90)
        closer = [] if self.experiment.is_ours else [shots.move(shots.low(*stuck), 1.5)]
        writing = signs.plain_rule(self.world, way)
        self.say("surface" if way.is_smooth else "surface_sharp", *closer, writing, level.grow(1), after(2.6, naming))
        if way.crest is None:
            self.between_sentences(level.vanish())
        else:
            key = "cut" if self.experiment.is_ours or way.is_lower(way.crest, way.start) else "crest_high"
            shot = shots.low(*stuck) if key == "cut" else shots.whole(*stuck)
            self.say(key, level.vanish(), track.label(way.crest, say("crest"), -70), shots.move(shot, 2.5))

    def look_around(self) -> None:
        """What a ball could gain. A user's function need not have a dip."""
        way, shots, name, stuck = self.way, self.shots, self.style.say("lower_ground"), at_rest(self.stuck)
        if self.experiment.is_ours:
            naming = self.track.label(way.place(1.5625), name, -30)
            self.say("in_sight", naming, shots.move(shots.between(-0.585, 1.675, *stuck, turn=90, top=1.3), 3))
            return
        if (lower := self.chase.lower_than(self.experiment.careful)) is not None:
            moving = shots.move(shots.whole(*stuck, turn=92), 3)
            self.say("in_sight", moving, after(1, self.track.label(lower, name, 90)))
        if way.dip is None or lower is None:
            key = "no_dip" if way.dip is None else "one_well" if way.crest is None else "best_well"
            self.say(key, shots.move(shots.whole(*stuck, turn=76), 4))

    @beat(part_of="descent")
    def bolder(self) -> None:
        runs, run, first, shots = self.experiment, self.experiment.plain, self.stuck, self.shots
        ball = self.track.ball(run, FAR if runs.is_ours else NEAR, StepClock())
        if runs.is_ours:  # this is the step size that momentum gets
            self.stuck = ball
        else:
            self.track.pair(ball, first)
        cleared, moving = self.tidy(self.cast.clear(self.stuck)), shots.move(shots.whole(*at_rest(ball, first)), 1.3)
        hopping = after(2, then(ball.clock.run(1, 1.3), ball.clock.race(run.steps, 2, first=2)))
        self.say("descent_again", cleared, moving, ball.appear(), hopping, lr=run.rule.lr)
        if runs.is_stuck_twice:
            self.say("stuck_too", self.track.level_at(self.way.focus).grow(1))
        else:
            self.tell_fate(ball, run, *at_rest(self.stuck), seconds=1.5)

    @beat
    def through(self) -> None:
        runs, chase, track, run = self.experiment, self.chase, self.track, self.experiment.ball
        [ball] = track.riders = [track.ball(run, NEAR)]
        self.cast.fixtures.remove(self.note)  # it has been read, and the close shots need its corner
        scaled_at = None if runs.is_ours else chase.first_sight or 1
        arrows = Arrows(ball, run, self.way.objective, self.way.place(0.5), scaled_at)
        cleared = self.tidy(self.cast.clear(self.stuck))
        moving = self.shots.move(self.shots.whole(*at_rest(self.stuck)), 1.5)
        entering = ball.appear(), track.counter.appear(), after(1, name_of(ball, 170 if self.way.onward[0] < 0 else 10))
        self.say("let_go", cleared, moving, *entering)
        rule, blend = self.tell_rule(arrows)
        kept = [rule] if len(self.way.start) == 1 else []  # close up, a landscape has no free corner for it
        cleared = self.cast.clear(self.stuck, track.counter, *kept)
        for flat, step in chase.coasting:
            self.coast(cleared, arrows, flat, step)
            cleared = arrows.vanish()
        if chase.at_dip is not None:
            coming = after(2.2, arrows.appear()) if chase.coasting else arrows.come_from(blend.last_arrows, 2.8)
            self.into_the_dip(together(cleared, coming), arrows, chase.at_dip)
            if chase.climb is not None:
                self.climb(leaving(rule, 0.3), chase.at_dip, self.way.passing(run.positions, 1) or run.steps)
            cleared = self.world.spotlight()
        self.roll_on(together(cleared, leaving(rule, 0.3)), arrows)

    def tell_rule(self, arrows: Arrows) -> tuple[Formula, Blend]:
        rule, step = self.experiment.ball.rule, self.chase.early_step
        blend = Blend(self.world, over_the_low_end(self.world, self.way), *arrows.blended_at(step), rule.gamma)
        unnamed, rolling = self.cast.clear(self.stuck, self.track.counter), self.clock.run(step, 1.8 if step else 0.5)
        shown = then(rolling, blend.appear()), on("momentum", blend.moving.to(1, 0.8))
        self.say("has_velocity" if step else "from_rest", unnamed, *shown, lr=rule.usual_lr)
        formula, writing = signs.momentum_rule(self.world, self.way)
        adding = then(blend.kept.to(1, 1), blend.add_up(1.8), writing, pause(0.6))
        self.say("its_rule", adding, gamma=rule.gamma)
        self.say("top_speed", then(pause(0.5), blend.built_up.to(1, 4, rate_func=linear), pause(1)), lr=rule.lr)
        self.between_sentences(blend.built_up.to(0, 0.8))  # back to the velocity that it really has
        return formula, blend

    def coast(self, cleared: Animation, arrows: Arrows, flat: Flat, step: float) -> None:
        clock, [ball] = self.clock, self.track.riders
        near = max(step - 1.5, clock.value)
        close = self.shots.around(flat, ball.during(near, step), top=2.1)
        approach = together(clock.run(near, 2.4), after(0.4, self.shots.move(close, 2)))
        crossing = then(approach, together(arrows.appear(), clock.run(step, 3)), pause(1))
        self.say(f"coasts_{flat.kind}", cleared, leaving(self.stuck), crossing)

    def into_the_dip(self, cleared: Animation, arrows: Arrows, step: float) -> None:
        chase, shots, clock, [ball] = self.chase, self.shots, self.clock, self.track.riders
        near = max(step - 1.3, (clock.value + step) / 2)
        self.say(
            "speeds_up" if not chase.coasting and chase.gathers_speed(near) else "heads_down",
            cleared,
            after(1, leaving(self.stuck)),
            after(1.2, shots.move(shots.into_the_dip(ball.at(near), *self.stuck_nearby()), 2.2)),
            after(0.3, clock.run(near, 3)),
        )
        self.say("shrinks", after(0.8, clock.run(step, 4.6)))
        lit = on("momentum", self.world.spotlight(ball, arrows))
        closer = shots.move(shots.in_the_dip(ball.at(step)), 4)
        key = "in_the_dip" if len(self.way.start) == 1 else "at_its_lowest"
        self.say(key, lit, closer, before=int(step), after=int(step) + 1)
        self.mark_poster()

    def stuck_nearby(self) -> list[Subject]:
        return [*at_rest(self.stuck)] if self.chase.fate(self.experiment.careful) != "crawls" else []

    def climb(self, cleared: Animation, at_dip: float, top: float) -> None:
        last = min(at_dip + 0.85 * (top - at_dip), at_dip + 6)
        shot = self.shots.uphill(self.track.riders[0].during(at_dip, last), *self.stuck_nearby())
        self.say("uphill", cleared, self.world.spotlight(), self.shots.move(shot, 2), self.clock.run(last, 5.5))

    def roll_on(self, cleared: Animation, arrows: Arrows) -> None:
        run, is_ours, clock, [ball] = self.experiment.ball, self.experiment.is_ours, self.clock, self.track.riders
        fate, end = self.chase.fate(run), min(run.steps, ball.last_seen)
        back = after(1.5 if is_ours else 3, self.stuck.stay())
        last = max(self.way.passing(run.positions, 1) or 0, clock.value) if fate == "escapes" else run.steps
        shot = self.shots.onward(ball, last, *at_rest(ball, self.stuck))
        moving = after(1.2 if is_ours else 0.4, self.shots.move(shot, 2.5))
        if is_ours or fate == "escapes":
            # The crest is passed at a pace that can be followed, however long the run goes on.
            soon = min(max(clock.value + 2, 0 if is_ours else self.chase.exit or 0), run.steps)
            rest = together(leaving(arrows, 0.3), clock.race(end, 3 + (run.steps > 60), first=15))
            events = [cleared, moving, back, then(clock.run(soon, 1.8), rest)]
        else:
            rolling = clock.race(max(nearly_to_the_end(ball), clock.value), 3.7, first=8)
            self.between_sentences(cleared, leaving(arrows, 0.3), moving, back, rolling)
            events = [clock.run(end, 2)]
        self.say(f"ball_{fate}", *events, step=self.chase.exit or 0, ending=self.ending(run) if fate == "ends" else "")

    @deeper
    def worked(self) -> None:
        run, is_cut, clock = self.experiment.opening, self.experiment.is_ours, self.clock
        ball, board = self.track.ball(run, NEAR), WorkedSteps(self.world, run, is_cut)
        back = self.tidy(self.cast.start(ball))
        moving = self.shots.move(self.shots.beside_a_board(ball, board.beside), 1.2)
        first = then(back, board.appear(), board.write(0), clock.run(1, 1.2))
        self.say("averaging_form", moving, first, signs.after_the_title(board.rule), gamma=run.rule.gamma)
        second = then(board.write(1), clock.run(run.steps, 1.2))
        self.say("second_step" if is_cut else "same_rule", second, same=run.rule.usual_lr)

    @loop
    def replay(self) -> None:
        runs, shots = self.experiment, self.shots
        plain = runs.plain if runs.is_ours else runs.careful
        balls = self.cast.line_up(plain, runs.ball)
        shot = shots.rides(*balls, beyond=1.62, top=0.2)
        self.between_sentences(self.tidy(self.cast.start(*balls)), self.tidy(shots.move(shot, 1.2)))
        fates = self.chase.fate(plain), self.chase.fate(runs.ball)
        rolling = after(0.4, self.clock.race(max(ball.last_seen for ball in balls), 6, first=20))
        self.say("replay" if fates == ("settles", "escapes") else "replay_neutral", rolling)

    @beat
    def threshold(self) -> None:
        runs, chase, clock = self.experiment, self.chase, self.clock
        if chase.near_threshold:
            self.compare(*chase.compared)
        elif self.way.crest is None:
            back = self.two_momenta(runs.weaker, runs.ball)
            self.between_sentences(then(back, clock.race(nearly_to_the_end(self.track.riders[0]), 3, first=15)))
            rolling = clock.run(runs.ball.steps, 2.5)
            self.say("less_momentum", rolling, gamma=runs.weaker.rule.gamma, ending=self.ending(runs.weaker))
        else:
            again = then(clock.rewind(), clock.race(runs.ball.steps, 3, first=20))
            self.say("threshold_none" if chase.threshold is None else "threshold_zero", again, steps=chase.patience)

    def two_momenta(self, weak: Trajectory, strong: Trajectory) -> Animation:
        """Line them up, and name them."""
        back = self.cast.start(self.track.ball(weak, FAR, color="spare2"), self.track.ball(strong, NEAR))
        return then(self.tidy(back), signs.legend(self.world, spare2=weak, momentum=strong))

    def compare(self, weak: Trajectory, strong: Trajectory) -> None:
        chase, clock = self.chase, self.clock
        back, balls, (before, beyond, apart) = self.two_momenta(weak, strong), self.track.riders, chase.parting
        if self.follows_a_gap:  # or the film would cut straight to the close shot, which leaves out the start
            self.between_sentences(back)
            back = pause(1)
        shot = self.shots.low(balls[0].during(before, weak.steps), balls[1].at(before), *at_rest(*balls))
        moving, rolling = after(1.8, self.shots.move(shot, 3)), then(back, clock.run(before, 4.2))
        self.say("threshold", moving, rolling, below=weak.rule.gamma, above=strong.rule.gamma)
        crest = self.track.label(self.way.place(1), self.style.say("crest"), -70)
        rolling = then(clock.run(beyond, 4.4), clock.run(apart, 2))
        self.say("only_one" if chase.is_close_call else "one_in_time", crest, rolling)

    @deeper(part_of="threshold")
    def least_momentum(self) -> None:
        chase, shots, clock, steps = self.chase, self.shots, self.clock, self.chase.patience
        if chase.near_threshold:
            moving = shots.move(shots.whole(*(ball.during(0, steps) for ball in self.track.riders)), 1.5)
            again = then(clock.rewind(0.8), clock.race(steps, 4.5, first=15))
            self.say("threshold_found", moving, again, threshold=rounded(chase.threshold or 0, 3), steps=steps)

    @beat(part_of="threshold")
    def long_hop(self) -> None:
        if (run := self.chase.jumper) is None:
            return
        clock, ball, leap = self.clock, self.track.ball(run, NEAR), self.way.exit(run.positions) or 1
        arc, back = Arc(ball, leap), self.tidy(self.cast.start(ball))
        shown = together(signs.legend(self.world, gd=run), arc.appear())
        landing = clock.run(min(ball.last_seen, leap + 4), 1.8)
        flight = then(back, shown, pause(0.4), clock.run(leap, 2.6), pause(0.6), landing)
        self.say("jump", self.shots.move(self.shots.leap(ball, leap), 1.2), flight, lr=run.rule.lr)

    @beat
    def bottom(self) -> None:
        runs = self.experiment
        if runs.tells_its_own_end:
            self.run_out("to_the_end", runs.lucky)
            return
        self.wells = wells = Wells(runs)
        changing = self.tidy(self.change_world(self.world, wells.world))
        naming = after(2.2, wells.name_the_shallow()), on("flag", wells.name_the_deep())
        self.say("bottom" if runs.is_ours else "two_wells", changing, wells.to_the_walls(3), *naming)
        self.cast = Cast(wells, list(wells.world.things))
        if runs.long_hop_in_wells is not None:
            self.hop_too_far(runs.long_hop_in_wells)
        self.over_the_crest(*runs.lucky)
        self.settle(runs.lucky)

    def start_again(self, *balls: Runner) -> Animation:
        return self.tidy(self.cast.start(*balls, seconds=0.9))

    def run_out(self, key: str, pair: list[Trajectory]) -> None:
        """In the user's own landscape: both balls to their last step, and the verdict on each."""
        shots, clock, balls = self.shots, self.clock, self.cast.line_up(*pair)
        back, moving = self.start_again(*balls), shots.move(shots.rides(*balls), 2)
        self.say(key, moving, then(back, pause(0.8), clock.race(nearly_to_the_end(*balls), 6.5, first=20)))
        rolling = clock.race(max(run.steps for run in pair), 4, first=30)
        if pair[0].verdict is pair[1].verdict:
            self.say("same_verdict", rolling, ending=self.ending(pair[0]))
        else:
            self.say("verdicts", rolling, plain=self.ending(pair[0]), momentum=self.ending(pair[1]))

    def hop_too_far(self, run: Trajectory) -> None:
        wells, ball = self.wells, self.wells.ball(run, FAR)
        ball.remove(ball.trail)
        entering, flight = self.start_again(ball), wells.clock.run(ball.last_seen, 2.2)
        self.say("hop_costs", then(entering, wells.out_of_the_picture(run), flight, ball.vanish(), pause(0.5)))
        wells.riders = []

    def over_the_crest(self, plain: Trajectory, rolling: Trajectory) -> None:
        wells, clock, balls = self.wells, self.wells.clock, self.cast.line_up(plain, rolling)
        entering = then(self.start_again(*balls), wells.mark_start(EDGE))
        settings = signs.settings_in_the_sky(wells.world, gd=plain, momentum=rolling)
        named = then(*(line.appear(0.6) for line in settings))
        leaving_the_start = then(entering, named, pause(0.6), clock.run(1, 1.4))
        self.say("lucky", leaving_the_start, start=EDGE, lr=plain.rule.lr, gamma=rolling.rule.gamma)
        gone = after(1.2, *(line.vanish() for line in settings))
        self.say("rolls_on", gone, after(1.4, wells.to_the_floor()), then(clock.run(4, 2.6), clock.run(22, 4.6)))

    def settle(self, pair: list[Trajectory]) -> None:
        clock = self.wells.clock
        plain, momentum = (self.style.say(self.experiment.resting_place(run) + "_minimum") for run in pair)
        self.say("rests", then(clock.run(70, 2.4), clock.run(pair[0].steps, 1.6)), plain=plain, momentum=momentum)

    @beat
    def no_promise(self) -> None:
        runs, pair = self.experiment, self.experiment.unlucky
        if runs.tells_its_own_end:
            self.run_out("elsewhere", pair)
            return
        wells, clock, (plain, ball) = self.wells, self.wells.clock, self.cast.line_up(*pair)
        entering = then(self.start_again(plain, ball), wells.mark_start(-EDGE))
        self.say("unlucky", wells.to_the_walls(1.5), entering, after(2.5, wells.flag.wave(2)), start=-EDGE)
        if runs.ends_briefly:
            self.between_sentences(after(0.8, wells.to_the_floor()), then(clock.run(3, 1.5), clock.run(30, 3)))
        else:
            self.past_the_best(ball, pair[1], plain)
        self.settle(pair)

    def past_the_best(self, ball: Runner, run: Trajectory, behind: Runner) -> None:
        wells, clock, spotlight = self.wells, self.wells.clock, self.wells.world.spotlight
        arrows, there = wells.arrows_over(ball, run)
        shown = together(arrows.appear(), wells.flag.vanish())
        self.say("both_drop", after(0.8, wells.to_the_floor()), then(clock.run(there, 3), shown))
        self.say("at_best", on("push", spotlight(ball, arrows), behind.fade_to_opacity(0.4, 0.5)))
        clear_of_the_words = after(0.8, behind.fade_to_opacity(1, 0.5))
        self.say("rolls_out", spotlight(), clear_of_the_words, after(2.4, wells.flag.appear()), clock.run(22, 5))
        self.say("spent", then(clock.run(45, 3), arrows.vanish()))

    @beat
    def takeaway(self) -> None:
        runs, shots = self.experiment, self.shots
        stayed, again = self.cast.join(runs.lucky[1])
        cleared = self.tidy(self.cast.clear(), stayed.clock.run(stayed.run.steps, 0.3))
        if runs.tells_its_own_end:
            moving, first, last = (
                [shots.move(shots.rides(stayed, again), 1.2)],
                nearly_to_the_end(again),
                again.run.steps,
            )
        else:
            moving, first, last = [], 22, 90
        on_a_ramp = len(self.way.start) == 1 or not runs.tells_its_own_end
        names = [pause(0), pause(0)]
        if on_a_ramp:
            names = [origin_of(stayed, stayed.run.steps, again.at(0)), origin_of(again, last)]
        rolling = then(again.appear(), again.clock.run(first, 3), again.clock.run(last, 1.4))
        self.conclude("takeaway", *moving, then(cleared, names[0], rolling, names[1], pause(2.2)))
