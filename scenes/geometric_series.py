"""How much push does one gradient give? The series 1 + γ + γ² + … and its sum 1/(1−γ)."""

from itertools import pairwise
from math import isclose

import numpy as np
from manim import Animation, linear

from manim_momentum import Lesson, beat, deeper, loop
from manim_momentum.scenes.pictures.geometric_series.best_momentum_chart import BestMomentumChart
from manim_momentum.scenes.pictures.geometric_series.road import LANE, MOST_PIECES, Goal, Road, Track
from manim_momentum.scenes.pictures.geometric_series.slope_board import SlopeBoard
from manim_momentum.widgets import (
    Arrow,
    Bracket,
    Dial,
    Flag,
    Formula,
    Instrument,
    LossPlot,
    Reading,
    Runner,
    Skater,
    Spot,
    StepClock,
    Tag,
    after,
    pause,
    then,
    together,
)
from manim_momentum.widgets.looks import by_momentum, look_of
from manim_momentum.widgets.route import Look
from manim_momentum.widgets.world.valley import valley_world
from manim_momentum.words.numbers import number, rounded
from manim_momentum.words.phrase import Phrase
from optim.experiments.geometric_series import (
    LANDMARKS,
    GeometricSeriesExperiment,
    flipping_total,
    partial_total,
    total,
)

SOME_TERMS, FIRST_STEPS = 5, 12


class GeometricSeries(Lesson):
    name = "geometric_series"
    experiment: GeometricSeriesExperiment

    def setup(self) -> None:
        super().setup()
        self.gamma = gamma = self.experiment.gamma
        self.road = road = Road(total(max(gamma, *LANDMARKS)), total(gamma))
        self.world, self.eye, self.clock = road.world, road.camera, road.clock
        self.total, self.laid = Dial(total(gamma)), Dial(0)
        road.flag = Goal(self.world, self.total)
        self.track = Track(self.world, self.turned_gamma, lambda: max(self.clock.value, self.laid.value))
        self.reading = Reading(self.world, self.gamma_in_words)
        self.signs: list[tuple[Spot, Tag]] = []
        self.fill_the_frame(self.world)

    def turned_gamma(self) -> float:
        return 1 - 1 / self.total.value

    def gamma_in_words(self) -> Phrase:
        """The user's own γ is given in full, and those that it is turned through in hundredths."""
        turned = self.turned_gamma()
        shown = self.gamma if isclose(turned, self.gamma) else rounded(turned, 2, trim=True)
        return self.style.formula("[carried|γ = gamma]", gamma=shown)

    def formula(self, name: str) -> Formula:
        return Formula(self.world, self.style.formula(name), (0.4, self.eye.room.top + 0.1), room=7.6)

    def measured(
        self, start: float, end: float, lane: float, text: str, color: str = "text", toward: float = 90
    ) -> Animation:
        y = -self.road.lane(lane) * LANE
        bracket = Bracket(self.world, (start, y), (end, y), color)
        return Tag(bracket, self.style.formula(text), at=0.5, toward=toward).with_subject(0.8)

    @beat
    def one_push(self) -> None:
        runs, road, eye = self.experiment, self.road, self.eye
        plain, rolling = road.riders = [road.skater(runs.kicked(0), 1.7), road.skater(runs.kicked(self.gamma))]
        self.add(plain.enter(), rolling.enter())
        eye.cut_to(
            eye.shot(plain.during(0, 1), rolling.during(0, 1), turn=90, rise=22, room=eye.room.inset(top=0.9), fill=0.9)
        )
        moving = eye.to(road.shot(3.6, lanes=0, top=1.6, rise=22), 4)
        pushes = [Arrow(self.world, (0, y - 0.3), (1, y - 0.3), "push") for y in (1.7, 0)]
        self.say("one_push", moving, *(push.grow(0.8) for push in pushes), after(1.2, self.clock.run(1, 2.4)))
        names = [self.name_behind(rider) for rider in road.riders]
        going = together(
            plain.feel("shrug"), self.reading.appear(), *(name.appear() for name in names), self.clock.run(2, 4)
        )
        self.say("coasts" if self.gamma else "no_coasting", going, gamma=self.gamma)
        if self.gamma:
            self.say("how_far", self.clock.run(3, 7))

    def name_behind(self, rider: Runner) -> Tag:
        behind = self.world.rider_size * np.array([-0.3, 0, 0.45])
        return Tag(rider, look_of(rider.run).title, at=lambda: rider.anchor() + behind, toward=180)

    @beat
    def unroll(self) -> None:
        road, track, rolling = self.road, self.track, self.road.riders[-1]
        road.riders = [rolling]
        near = road.shot(min(total(self.gamma), FIRST_STEPS))
        back = self.tidy(road.clear(self.reading), self.clock.rewind(1), self.eye.to(near, 1.2))
        self.say("first_piece", then(back, road.counter.appear(), track.appear(0.01), self.clock.run(1, 2)))
        self.say("each_piece", then(self.clock.run(4, 4.2), self.clock.run(FIRST_STEPS, 1.6)))
        self.laid.set_value(FIRST_STEPS)
        rising = together(rolling.vanish(), self.eye.to(road.shot(3.6, rise=9, tall=1.6), 1.2), track.stand_up(2.6))
        self.say("stand_up", rising)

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
        self.above = road.shot(total(self.gamma), rise=90, lanes=road.lane(3.1), top=0.85, tall=0)
        self.between_sentences(
            self.tidy(
                road.clear(track, self.reading), self.eye.to(road.shot(total(self.gamma), rise=24, tall=1.5), 0.9)
            )
        )
        self.series = self.formula("series")
        laying = then(
            track.stood.to(0, 3, rate_func=lambda share: share),
            self.laid.to(MOST_PIECES, 0.4),
            self.measured(0, total(self.gamma), 0.3, "S"),
        )
        self.say("bars", laying, after(3.6, self.series.appear()))
        self.hold(1.6)

    @beat
    def proof(self) -> None:
        road, track, gamma, whole = self.road, self.track, self.gamma, total(self.gamma)
        copy = Track(self.world, self.turned_gamma, lambda: MOST_PIECES, first_power=1)
        copy.named.set_value(0)
        shrinking = then(
            copy.appear(0.1), copy.lane.to(road.lane(2.1), 1.1), copy.named.to(1, 0.3), copy.scale_by.to(gamma, 2)
        )
        self.say("shrink", self.eye.to(self.above, 1.4), after(1.1, shrinking))
        shorter = self.measured(1, whole, 3.05, "[carried|γS]", "carried", -90)
        self.say("same_bars", then(copy.slid.to(1, 1.8), shorter))
        difference, result = self.formula("difference"), self.formula("total")
        matching = together(track.matched.to(1, 1.2), copy.matched.to(1, 1.2))
        self.say("differ", then(matching, self.series.vanish(), difference.appear(), pause(1.2)))
        factored = self.formula("factored")
        self.say(
            "solve", then(factored.gather(difference, seconds=1.2), pause(1.3), result.gather(factored, seconds=1.4))
        )
        self.hold(2.2)
        self.result, [skater] = result, road.riders
        cleared = road.clear(track, self.reading, result)
        arriving = then(skater.appear(0.3), self.ride(skater.run.steps, 4), skater.feel("cheer"))
        self.clock.set_value(0)
        moving = self.eye.to(road.shot(whole, tall=1.6, top=1), 1.4)
        self.say(
            "mark",
            cleared,
            track.matched.to(0),
            moving,
            road.flag.appear(),
            after(0.9, self.signpost(gamma)),
            after(1, arriving),
            gamma=gamma,
            total=whole,
        )
        self.mark_poster()

    def ride(self, steps: int, seconds: float) -> Animation:
        """Through each tenth of the way in about the time that it would take at the default momentum."""
        return self.clock.race(steps, seconds, first=max(round(0.9 * self.total.value), 2))

    def signpost(self, gamma: float) -> Animation:
        """It stays behind when the flag moves on."""
        spot = Spot(self.world, (total(gamma), 0.12), "flag")
        self.signs.append((spot, Tag(spot, number(total(gamma)), "flag", toward=60)))
        return together(*(thing.appear() for thing in self.signs[-1]))

    @deeper(part_of="proof")
    def partial(self) -> None:
        gamma, part = self.gamma, partial_total(self.gamma, SOME_TERMS)
        sums, before = self.formula("partial_sum"), list(self.world.things)
        showing = then(self.result.vanish(), sums.appear(), self.measured(0, part, 0.3, rounded(part)), pause(3))
        self.say("partial", showing, terms=SOME_TERMS, part=rounded(part), whole=total(gamma))
        self.between_sentences(then(self.road.clear(*before), self.result.appear()))

    @beat
    def turn(self) -> None:
        runs, road, eye = self.experiment, self.road, self.eye
        span = self.measured(0, total(self.gamma), -0.9, "S", "flag")
        self.say("multiple", after(0.6, span), road.flag.wave(), total=total(self.gamma))
        higher = [gamma for gamma in LANDMARKS if gamma > self.gamma]
        for gamma, caption in zip(higher, ("turn", "turn_again"), strict=False):
            skater = road.skater(runs.kicked(gamma))
            cleared = road.clear(
                self.track, self.reading, self.result, *self.signs[-1], *(spot for spot, _ in self.signs)
            )
            pulling = together(
                self.total.to(total(gamma), 3), after(1.1, eye.to(road.shot(total(gamma), top=1, tall=1.6), 3))
            )
            back, posted = road.restart(skater, seconds=0.5), self.signpost(gamma)
            riding = then(self.clock.race(skater.run.steps, 3.2, first=round(0.9 * total(gamma))), skater.feel("cheer"))
            self.say(caption, cleared, then(back, pulling, together(posted, riding)), gamma=gamma, total=total(gamma))

    @deeper(part_of="turn")
    def averaging(self) -> None:
        road, rule = self.road, self.formula("ema")
        cleared = self.tidy(road.clear(self.track, self.reading), road.flag.vanish(), road.restart(seconds=0.01))
        scaling = self.track.named.to(0), self.track.scale_by.to(1 / self.total.value, 3)
        shrinking = together(*scaling, self.eye.to(road.shot(1.6), 3))
        one = Tag(Bracket(self.world, (0, 0), (1, 0)), self.style.formula("1"), at=0.5).with_subject(0.8)
        self.say("averaging_form", cleared, rule.appear(), after(1, then(shrinking, one)))
        self.between_sentences(road.clear(self.reading))
        self.track.scale_by.set_value(1)
        self.track.named.set_value(1)

    @beat
    def steady(self) -> None:
        road, track, gamma, say = self.road, self.track, self.gamma, self.style.say
        cleared = self.tidy(
            road.clear(track, self.reading), track.stay(), road.flag.vanish(), road.restart(seconds=0.01)
        )
        back = together(self.total.to(total(gamma), 2), self.eye.to(road.shot(3.6, rise=9, tall=1.6, top=1.3), 2))
        self.say("many", cleared, then(back, track.stand_up(2.6)))
        rule = self.formula("weighted")
        notes = {"v_t": say("the_move"), "g_t": say("newest"), "γ^2 g_(t−2)": say("two_old")}
        self.say("all_ages", then(rule.appear(), rule.explain(notes, 1), pause(1.5)))
        whole = self.measured(0, total(gamma), 0.3, "1/(1−γ)", "momentum")
        laying = together(
            track.stood.to(0, 2.4, rate_func=linear),
            self.eye.to(road.shot(total(gamma), rise=24, tall=1.5, top=1.3), 2),
        )
        self.say("speed_up", then(laying, whole), total=total(gamma))
        self.hold(1.5)

    @deeper
    def slope(self) -> None:
        runs, region = self.experiment, self.eye.room
        board = SlopeBoard(region, runs)
        chart = Instrument(self.world, region, board, board.flipping)
        board.flipping.opacity = 0
        cleared = self.tidy(self.road.clear(), self.road.flag.vanish(), self.road.restart(seconds=0.01))
        self.say(
            "slope",
            cleared,
            chart.appear(),
            after(0.6, board.clock.run(runs.settling_steps, 5)),
            gamma=runs.gamma,
            total=total(runs.gamma),
        )
        self.say(
            "flipping",
            board.flipping.fade_to_opacity(1, 0.4),
            board.flipping_clock.run(runs.settling_steps, 4),
            total=flipping_total(runs.gamma),
        )

    @beat
    def how_much(self) -> None:
        runs, steps, looks = self.experiment, self.experiment.settings.steps, by_momentum(self.experiment.sweep)
        self.valley = valley = valley_world(runs.sweep)
        eye, flag, clocks = valley.camera, Flag(valley, (0, 0)), [StepClock() for _ in looks]
        riders = [
            Skater(valley, run, clock, look.color) for run, clock, look in zip(runs.sweep, clocks, looks, strict=True)
        ]
        left, right = eye.room.inset(top=0.3).columns(1.6, 1)
        plot = LossPlot(right, runs.sweep)
        curves = [plot.curves([run], clock, [look]) for run, clock, look in zip(runs.sweep, clocks, looks, strict=True)]
        chart = Instrument(valley, right, plot, *curves)
        eye.cut_to(eye.shot(riders[0].at(0), turn=12, rise=13, fill=0.5))
        moving = after(
            1.2,
            eye.to(
                eye.wide(
                    *(rider.during(0, steps) for rider in riders), flag, turn=16, rise=34, room=left.inset(left=1)
                ),
                2,
            ),
        )
        self.say(
            "more_better",
            then(self.tidy(self.change_world(self.world, valley)), together(flag.appear(), riders[0].appear())),
            moving,
        )
        rides = [self.ride_valley(riders, index, looks[index]) for index in range(len(riders))]
        self.say("try_them", chart.appear(), then(*rides[:-2]) if len(rides) > 2 else pause(0), lr=runs.settings.lr)
        self.say("too_far" if runs.overshoots else "more_still", then(*rides[-2:]))
        best = [together(rider.appear(), riders[-1].vanish()) for rider in riders[:-1] if rider.run is runs.best]
        self.say(f"best_{runs.ranking}", *best, flag.wave(), gamma=runs.best.rule.gamma if runs.best else 0)
        self.hold(1)

    def ride_valley(self, riders: list[Skater], index: int, look: Look) -> Animation:
        """One rider takes over from the last, and its γ joins the list."""
        rider, room = riders[index], riders[index].world.camera.room
        name = Formula(
            rider.world, look.title.colored(str(look.color)), room.inset(top=0.62 * index).at(0, 1), (0, 1), size=0.34
        )
        changing = together(name.appear(), *(other.vanish() for other in riders[:index][-1:]), rider.stay())
        seconds = 2.2 if rider.act.exit_step < 6 else 4.6  # once it has flown out, there is little to watch
        return then(changing, rider.clock.race(rider.run.steps, seconds, first=6), pause(0.4))

    @deeper(part_of="how_much")
    def narrowness(self) -> None:
        region = self.valley.camera.room
        cleared = together(*(thing.vanish() for thing in self.valley.things))
        self.say(
            "narrower",
            cleared,
            Instrument(self.valley, region, BestMomentumChart(region, self.experiment.stretch)).appear(),
        )

    @beat
    def takeaway(self) -> None:
        road, gamma = self.road, self.gamma
        [skater] = road.riders = [road.skater(self.experiment.kicked(gamma))]
        changing = self.tidy(self.change_world(self.valley, self.world))
        for dial, value in ((self.total, total(gamma)), (self.laid, 0), (self.clock, 0)):
            dial.set_value(value)
        self.eye.cut_to(road.shot(total(gamma), tall=1.6, top=1))
        plain = road.skater(self.experiment.kicked(0), 1.4)
        shown = together(
            *(thing.appear() for thing in (plain, skater, self.track, self.reading, self.result, road.flag)),
            self.signpost(gamma),
        )
        self.conclude(
            "takeaway",
            then(changing, shown, self.ride(skater.run.steps, 4.2), together(skater.feel("cheer"), road.flag.wave())),
        )
        self.hold(0.6)
