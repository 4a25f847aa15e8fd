"""How much push does one gradient give? The series 1 + γ + γ² + … and its sum 1/(1−γ)."""

from itertools import pairwise
from math import isclose

from manim import Animation, linear

from manim_momentum import Lesson, beat, deeper, loop
from manim_momentum.scenes.pictures.geometric_series.best_momentum_chart import BestMomentumChart
from manim_momentum.scenes.pictures.geometric_series.fold import Fold
from manim_momentum.scenes.pictures.geometric_series.markers import Goal, Signpost
from manim_momentum.scenes.pictures.geometric_series.moves import ROWS, Moves
from manim_momentum.scenes.pictures.geometric_series.road import Road, pushing
from manim_momentum.scenes.pictures.geometric_series.slope_board import SlopeBoard
from manim_momentum.scenes.pictures.geometric_series.track import MOST_PIECES, Track
from manim_momentum.scenes.pictures.geometric_series.trials import Trials
from manim_momentum.widgets import (
    Arrow,
    Bracket,
    Dial,
    Formula,
    Instrument,
    Reading,
    Tag,
    after,
    pause,
    then,
    together,
)
from manim_momentum.widgets.world.formula import SIZE
from manim_momentum.words.numbers import rounded
from manim_momentum.words.phrase import Phrase
from optim.experiments.geometric_series import (
    LANDMARKS,
    GeometricSeriesExperiment,
    flipping_total,
    partial_total,
    total,
)

SOME_TERMS, FIRST_STEPS = 5, 12
FRACTION = 0.74
"""The size of a formula whose stacked fraction would otherwise be small."""
FAR_LANE = 2.5
"""Where plain descent rides, in pushes behind momentum."""


class GeometricSeries(Lesson):
    name = "geometric_series"
    experiment: GeometricSeriesExperiment

    def setup(self) -> None:
        super().setup()
        self.gamma = gamma = self.experiment.gamma
        self.road = road = Road(total(max(gamma, *LANDMARKS)), total(gamma))
        self.world, self.eye, self.clock = road.world, road.camera, road.clock
        self.total, self.laid = Dial(total(gamma)), Dial(0)
        road.flag = self.goal = Goal(self.world, self.total)
        self.track = Track(self.world, self.turned_gamma, lambda: max(self.clock.value, self.laid.value))
        self.reading = Reading(self.world, self.gamma_in_words)
        self.signs: list[Signpost] = []
        self.fill_the_frame(self.world)

    def turned_gamma(self) -> float:
        return 1 - 1 / self.total.value

    def gamma_in_words(self) -> Phrase:
        """The user's own γ is given in full, and those that it is turned through in hundredths."""
        turned = self.turned_gamma()
        shown = self.gamma if isclose(turned, self.gamma) else rounded(turned, 2, trim=True)
        return self.style.formula("[carried|γ = gamma]", gamma=shown)

    def formula(self, name: str, size: float = SIZE, **values: float) -> Formula:
        return Formula(
            self.world, self.style.formula(name, **values), (0.4, self.eye.room.top + 0.1), room=7.6, size=size
        )

    def worked_out(self, gamma: float) -> Formula:
        return self.formula("total_for", FRACTION, gamma=gamma, whole=total(gamma))

    @beat
    def one_push(self) -> None:
        runs, road, eye = self.experiment, self.road, self.eye
        lanes = (0.0, FAR_LANE), (self.gamma, 0.0)
        plain, rolling = road.riders = [road.skater(runs.kicked(gamma), y, has_trail=True) for gamma, y in lanes]
        self.add(plain.enter(), rolling.enter())
        room = eye.room.inset(bottom=0.3, top=0.8)
        eye.cut_to(eye.shot(plain.during(0, 1), rolling.during(0, 1), turn=90, rise=30, room=room))
        moving = eye.to(eye.shot(plain.at(0), rolling.during(0, 6), (-1.3, -0.4), turn=90, rise=30, room=room), 4)
        pushes = [Arrow(self.world, (0, y - 0.35), (1, y - 0.35), "push") for y in (FAR_LANE, 0)]
        self.say("one_push", moving, *(push.grow(0.8) for push in pushes), after(1.2, self.clock.run(1, 2)))
        names = [road.name_behind(rider) for rider in road.riders]
        going = together(
            plain.feel("shrug"), self.reading.appear(), *(name.appear() for name in names), self.clock.run(3, 4)
        )
        self.say("coasts" if self.gamma else "no_coasting", going, gamma=self.gamma)
        if self.gamma:
            self.say("how_far", self.clock.run(7, 7))

    @beat
    def unroll(self) -> None:
        road, track, rolling = self.road, self.track, self.road.riders[-1]
        road.riders = [rolling]
        near = road.shot(min(total(self.gamma), FIRST_STEPS))
        back = self.tidy(
            road.clear(self.reading), self.clock.rewind(1), self.eye.to(near, 1.2), rolling.trail.fade_to_opacity(0, 1)
        )
        self.say("first_piece", then(back, road.counter.appear(), track.appear(0.01), self.clock.run(1, 2)))
        self.say("each_piece", then(self.clock.run(4, 4.2), self.clock.run(FIRST_STEPS, 1.6)))
        self.laid.set_value(FIRST_STEPS)
        rising = together(rolling.vanish(), self.eye.to(road.shot(3.6, rise=9, tall=1.6), 1.2), track.stand_up(2.6))
        self.say("stand_up", rising)
        self.hold(1.2)

    @deeper(part_of="unroll")
    def derivation(self) -> None:
        lines = [self.formula(f"unroll_{line}") for line in range(4)]
        cleared = self.tidy(self.road.clear(self.track, self.reading))
        self.say("name_push", cleared, after(0.4, lines[0].appear()))
        steps = (then(new.gather(old, seconds=1.2), pause(1)) for old, new in pairwise(lines))
        self.say("unroll", then(*steps))
        self.say("weights", self.formula("weighted").gather(lines[-1], seconds=2))

    @loop
    def bars(self) -> None:
        road, track = self.road, self.track
        self.above = road.shot(total(self.gamma), rise=90, lanes=road.lane(3.1), top=0.85, tall=0, right=3.6)
        self.between_sentences(
            self.tidy(
                road.clear(track, self.reading), self.eye.to(road.shot(total(self.gamma), rise=24, tall=1.5), 0.9)
            )
        )
        self.series = self.formula("series")
        laying = then(
            track.stood.to(0, 3, rate_func=linear),
            self.laid.to(MOST_PIECES, 0.4),
            road.measure(0, total(self.gamma), 0.3, "S"),
        )
        self.say("bars", laying, after(3.6, self.series.appear()))
        self.hold(1)

    @beat
    def proof(self) -> None:
        road, track, gamma, whole = self.road, self.track, self.gamma, total(self.gamma)
        copy = Track(self.world, self.turned_gamma, lambda: MOST_PIECES, first_power=1)
        copy.named.set_value(0)
        shrinking = then(
            copy.appear(0.1),
            copy.lane.to(road.lane(2.1), 1.1),
            copy.scale_by.to(gamma, 1.8),
            copy.named.to(1, 0.3),
            pause(0.8),
        )
        self.say("shrink", self.eye.to(self.above, 1.4), after(1.1, shrinking))
        shorter = road.measure(1, whole, 3.05, "[carried|γS]", "carried", -90)
        self.say("same_bars", then(copy.slid.to(1, 1.8), shorter))
        difference, factored, result = (
            Formula(self.world, self.style.formula(name), self.eye.room.at(1, height), (1, 0.5), 3.5, size)
            for name, height, size in (("difference", 0.68, SIZE), ("factored", 0.5, SIZE), ("total", 0.2, 0.9))
        )
        matching = together(track.matched.to(1, 1.2), copy.matched.to(1, 1.2))
        self.say("differ", then(matching, difference.appear(0.6), pause(1.2)))
        self.say("solve", then(factored.appear(0.6), pause(1.6), result.appear(0.6)))
        self.hold(2)
        self.result, [skater] = self.worked_out(gamma), road.riders
        cleared = road.clear(track, self.reading)
        arriving = then(skater.appear(0.3), self.ride(skater.run.steps, 4), skater.feel("cheer"))
        self.clock.set_value(0)
        moving = self.eye.to(road.shot(whole, tall=1.6, top=1.5), 1.4)
        marking = after(1.2, self.result.appear(), self.goal.appear(), self.signpost(gamma), arriving)
        self.say("mark", cleared, track.matched.to(0), track.named.to(0), moving, marking, gamma=gamma, total=whole)
        self.mark_poster()

    def ride(self, steps: int, seconds: float) -> Animation:
        """Through each tenth of the way in about the time that it would take at the default momentum."""
        return self.clock.race(steps, seconds, first=max(round(0.9 * self.total.value), 2))

    def signpost(self, gamma: float) -> Animation:
        """It stays behind when the flag moves on."""
        self.signs.append(Signpost(self.world, total(gamma), is_lower=len(self.signs) == 1 and gamma != self.gamma))
        return self.signs[-1].appear()

    @deeper(part_of="proof")
    def partial(self) -> None:
        gamma, part = self.gamma, partial_total(self.gamma, SOME_TERMS)
        sums, before = self.formula("partial_sum"), list(self.world.things)
        showing = then(self.result.vanish(), sums.appear(), self.road.measure(0, part, 0.3, rounded(part)), pause(3))
        self.say("partial", showing, terms=SOME_TERMS, part=rounded(part), whole=total(gamma))
        self.between_sentences(then(self.road.clear(*before), self.result.appear()))

    @beat
    def turn(self) -> None:
        runs, road, eye = self.experiment, self.road, self.eye
        whole = total(self.gamma)
        hops = road.plain_steps(whole, FIRST_STEPS)
        span = then(*(hop.grow(2.4 / len(hops)) for hop in hops))
        naming = after(1, Tag(hops[0], self.style.say("plain_step"), toward=90).appear())
        self.say("multiple" if self.gamma else "just_one", after(0.6, span), naming, self.goal.wave(), total=whole)
        higher = [gamma for gamma in LANDMARKS if gamma > self.gamma]
        for gamma, caption in zip(higher, ("turn", "turn_again"), strict=False):
            skater, whole = road.skater(runs.kicked(gamma)), total(gamma)
            cleared = road.clear(self.track, self.reading, *self.signs)
            pulling = together(self.goal.run_out(whole, 3.4), eye.to(road.shot(whole, top=1.5, tall=1.6), 3.4))
            back, self.result = road.restart(skater, seconds=0.5), self.worked_out(gamma)
            riding = then(self.clock.race(skater.run.steps, 2.4, first=round(0.9 * whole)), skater.feel("cheer"))
            arriving = together(self.signpost(gamma), self.result.appear(), riding)
            self.say(caption, cleared, then(back, pulling, arriving), gamma=gamma, total=whole)

    @deeper(part_of="turn")
    def averaging(self) -> None:
        road, rule = self.road, self.formula("ema")
        cleared = self.tidy(road.clear(self.track, self.reading), self.goal.vanish(), road.restart(seconds=0.01))
        shrinking = together(self.track.scale_by.to(1 / self.total.value, 3), self.eye.to(road.shot(1.6), 3))
        one = Tag(Bracket(self.world, (0, 0), (1, 0)), self.style.formula("1"), at=0.5).with_subject(0.8)
        self.say("averaging_form", cleared, rule.appear(), after(1, then(shrinking, one)))
        self.between_sentences(road.clear(self.reading))
        self.track.scale_by.set_value(1)

    @beat
    def steady(self) -> None:
        self.hill = hill = Road(2 * ROWS * ROWS, 1, slope=0.14)
        eye, gamma, lanes = hill.camera, self.gamma, zip(self.experiment.on_slope, (FAR_LANE, 0), strict=True)
        plain, rolling = hill.riders = [hill.skater(run, y, has_trail=True) for run, y in lanes]
        pushes, room = [pushing(rider) for rider in hill.riders], eye.room.inset(bottom=0.4, top=0.9)
        near, far = (
            eye.shot(plain.during(0, step), rolling.during(0, step), turn=90, rise=26, room=room, fill=0.85)
            for step in (2, ROWS)
        )
        eye.cut_to(near)
        key = "push_is_gradient" if self.style.presentation.form == "outside" else "push_is_slope"
        meaning = Formula(hill.world, self.style.say(key), (0, eye.room.top + 0.1), size=0.42)
        self.setting = Reading(hill.world, lambda: self.style.formula("[carried|γ = gamma]", gamma=gamma))
        shown = together(*(thing.appear() for thing in (plain, rolling, hill.counter, meaning, self.setting)))
        changing = then(self.tidy(self.change_world(self.world, hill.world)), shown)
        self.say("many", then(changing, together(*(push.grow() for push in pushes)), hill.clock.run(1, 1.6)))
        self.say("gains" if gamma else "no_gain", after(0.6, eye.to(far, 4)), hill.clock.run(ROWS, 4.6))

    @beat(part_of="steady")
    def speed(self) -> None:
        hill, say, room = self.hill, self.style.say, self.hill.camera.room
        moves = Moves(hill.world, room.inset(0.3, 0.1, 0.3, 1.35), self.gamma)
        rule = Formula(hill.world, self.style.formula("steady_rule"), (0, room.top + 0.15))
        notes = {"v": say("the_move"), "γv": say("what_it_keeps"), "g": say("the_push"), "θ": say("place_word")}
        if self.style.presentation.form == "outside":  # there v is no move
            del notes["v"]
        leaving = self.tidy(hill.clear(self.setting), *(rider.vanish() for rider in hill.riders))
        showing = together(hill.world.shade.to(0.72, 0.4), moves.appear(), pause(1), moves.build(1, 0.6), rule.appear())
        building = after(0.6, then(moves.build(3, 4.8), moves.build(ROWS, 1.6)))
        self.say("rule", then(leaving, showing, together(rule.explain(notes, 0.4), building)))
        self.say("all_ages", moves.trace(2.6))
        self.say("each_row", then(moves.read_row(1.5), pause(2.5)))
        settling = then(moves.settled.to(1, 2), moves.compared.to(1, 0.6), pause(2.6))
        self.say("speed_up", settling, total=total(self.gamma))

    @deeper(part_of="slope")
    def flipping(self) -> None:
        world, room, gamma = self.hill.world, self.hill.camera.room, self.gamma
        fold = Fold(world, room.inset(0.3, 0.1, 0.3, 0.75), gamma)
        cleared = self.tidy(*(thing.vanish() for thing in world.things if thing is not self.setting))
        self.say("just_bigger", then(cleared, fold.appear(), pause(1.6), fold.folded.to(1, 4.2, rate_func=linear)))
        series = Formula(world, self.style.formula("alternating"), room.at(1, 0.42), (1, 0.5), 6.6, 0.6)
        summing = together(series.appear(), after(0.8, fold.summed.to(1, 1.2)))
        flipped = rounded(flipping_total(gamma), 2, trim=True)
        self.say("folds" if gamma else "no_fold", summing, steady=total(gamma), flipping=flipped)
        self.hold(1)

    @deeper
    def slope(self) -> None:
        runs, region, gamma = self.experiment, self.eye.room, self.gamma
        board = SlopeBoard(region, runs)
        chart = Instrument(self.hill.world, region, board, board.flipping)
        board.flipping.opacity = 0
        cleared = self.tidy(self.hill.clear(), self.hill.restart(seconds=0.01))
        rolling = after(0.6, board.clock.run(runs.settling_steps, 5))
        self.say("slope", cleared, chart.appear(), rolling, gamma=gamma, total=total(gamma))
        rocking = board.flipping_clock.run(runs.settling_steps, 4)
        self.say("flipping", board.flipping.fade_to_opacity(1, 0.4), rocking, total=flipping_total(gamma))

    @beat
    def how_much(self) -> None:
        runs, trials = self.experiment, Trials(self.experiment)
        self.valley, gammas = trials.world, [run.rule.gamma for run in runs.sweep]
        self.say("more_better", then(self.tidy(self.change_world(self.hill.world, self.valley)), trials.introduce()))
        riding = then(trials.bring_in(0), trials.ride(0, 3.4), trials.outcome(0), pause(1.1))
        self.say("try_them", trials.eye.to(trials.all_ways(), 2), after(1.6, riding), lr=runs.settings.lr)
        riding = then(trials.bring_in(1), trials.ride(1, 4.4), trials.outcome(1), pause(0.8))
        self.say("helps" if runs.some_helps else "with_some", riding, gamma=gammas[1], total=total(gammas[1]))
        if runs.overshoots:
            riding = then(trials.bring_in(2), trials.stop_at(2, runs.step_past_flag), trials.ride(2, 2))
            self.say("too_far", riding, gamma=gammas[2])
        else:
            self.say("more_still", then(trials.bring_in(2), trials.ride(2, 3.4)), gamma=gammas[2])
        if len(gammas) > 3:
            self.say("lingers", then(trials.bring_in(3), trials.ride(3, 3.6), pause(0.6)), gamma=gammas[3])
        self.say(f"best_{runs.ranking}", trials.compare_losses(), gamma=runs.best.rule.gamma if runs.best else 0)

    @deeper(part_of="how_much")
    def narrowness(self) -> None:
        region = self.valley.camera.room
        cleared = together(*(thing.vanish() for thing in self.valley.things))
        chart = Instrument(self.valley, region, BestMomentumChart(region, self.experiment.kappa))
        self.say("narrower", cleared, chart.appear())

    @beat
    def takeaway(self) -> None:
        road, gamma = self.road, self.gamma
        [skater] = road.riders = [road.skater(self.experiment.kicked(gamma))]
        changing = self.tidy(self.change_world(self.valley, self.world))
        for dial, value in ((self.total, total(gamma)), (self.laid, 0), (self.clock, 0)):
            dial.set_value(value)
        self.eye.cut_to(road.shot(total(gamma), tall=1.6, top=1.5))
        self.track.named.set_value(1)
        self.track.kept_clear.set_value(0.7)
        plain, result = road.skater(self.experiment.kicked(0), FAR_LANE), self.formula("total", FRACTION)
        things = plain, skater, self.track, self.reading, result, self.goal
        shown = together(*(thing.appear() for thing in things), self.signpost(gamma))
        ending = together(skater.feel("cheer"), self.goal.wave())
        self.conclude("takeaway", then(changing, shown, self.ride(skater.run.steps, 4.2), ending))
        self.hold(0.6)
