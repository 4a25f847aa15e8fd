"""How much push does one gradient give? The series 1 + γ + γ² + … and its sum 1/(1−γ)."""

from manim import Animation

from manim_momentum import Lesson, beat, deeper, loop
from manim_momentum.scenes.pictures.geometric_series.best_momentum_chart import BestMomentumChart
from manim_momentum.scenes.pictures.geometric_series.road import LANE, MOST_PIECES, Goal, Road, Track
from manim_momentum.scenes.pictures.geometric_series.slope_board import SlopeBoard
from manim_momentum.widgets import Arena, Bracket, Dial, Formula, Instrument, LossPlot, Reading, Skater, Spot, StepClock, Tag, after, on, pause, side_by_side, then, together
from manim_momentum.widgets.looks import by_momentum
from manim_momentum.widgets.world.valley import valley_world
from manim_momentum.words.numbers import number, rounded
from optim.experiments.geometric_series import LANDMARKS, GeometricSeriesExperiment, flipping_total, partial_total, total
from optim.outcome import Outcome

SOME_TERMS = 5


class GeometricSeries(Lesson):
    name = "geometric_series"
    experiment: GeometricSeriesExperiment

    def setup(self) -> None:
        super().setup()
        self.gamma = gamma = self.experiment.gamma
        self.road = road = Road(total(max(gamma, *LANDMARKS)))
        self.world, self.eye, self.clock = road.world, road.camera, road.clock
        self.total, self.laid = Dial(total(gamma)), Dial(0)
        road.flag = Goal(self.world, self.total)
        self.track = Track(self.world, self.turned_gamma, lambda: max(self.clock.value, self.laid.value))
        self.reading = Reading(self.world, lambda: self.style.formula("[carried|γ = gamma]", gamma=rounded(self.turned_gamma(), 2, trim=True)))
        self.fill_the_frame(self.world)

    def turned_gamma(self) -> float:
        return 1 - 1 / self.total.value

    def formula(self, name: str) -> Formula:
        return Formula(self.world, self.style.formula(name), (0.4, self.eye.room.top + 0.1), room=7.6)

    def measured(self, start: float, end: float, lane: float, text: str, color: str = "text") -> Animation:
        bracket = Bracket(self.world, (start, -lane * LANE), (end, -lane * LANE), color)
        return Tag(bracket, self.style.formula(text), at=0.5, toward=90).with_subject(0.8)

    @beat
    def one_push(self) -> None:
        runs, road, eye = self.experiment, self.road, self.eye
        plain, rolling = road.riders = [road.skater(runs.kicked(0), 0.75), road.skater(runs.kicked(self.gamma))]
        self.add(plain.enter(), rolling.enter())
        eye.cut_to(eye.shot(plain.during(0, 1), rolling.during(0, 1), turn=62, rise=11, fill=0.7))
        self.far = far = min(total(self.gamma), 3.4)
        moving = eye.to(road.shot(0.9 * far, lanes=0, top=0.4), 4)
        self.say("one_push", moving, after(0.7, self.clock.run(2, 3.6)), after(2.6, plain.feel("shrug")))
        self.say("coasts" if self.gamma else "no_coasting", self.reading.appear(), self.clock.run(5, 4.5), gamma=self.gamma)
        if self.gamma:
            self.say("how_far", self.clock.run(9, 6.5))

    @beat
    def unroll(self) -> None:
        road, track, (plain, rolling) = self.road, self.track, self.road.riders
        road.riders = [rolling]
        back = self.tidy(plain.vanish(), self.clock.rewind(1), self.eye.to(road.shot(total(self.gamma)), 1.2))
        self.say("first_piece", then(back, road.counter.appear(), track.appear(0.01), self.clock.run(1, 2)))
        self.say("each_piece", then(self.clock.run(4, 4.2), self.clock.run(12, 1.6)))
        self.laid.set_value(12)
        rule = self.formula("weighted")
        rising = together(rolling.vanish(), self.eye.to(road.shot(3.6, rise=9, tall=1.6), 1.2), track.stand_up(2.6))
        self.say("stand_up", rising)
        self.say("weights", then(rule.appear(), rule.explain({"v_t": self.style.say("the_move"), "g_t": self.style.say("newest"), "γ^2 g_(t−2)": self.style.say("two_old")}), pause(1.5)))

    @deeper(part_of="unroll")
    def derivation(self) -> None:
        lines = [self.formula(f"unroll_{line}") for line in range(4)]
        cleared = self.tidy(self.road.clear(self.track, self.reading))
        self.say("name_push", cleared, after(0.4, lines[0].appear()), self.track.stood.to(0, 0.6), after(1, self.track.stood.to(0.28, 1)))
        steps = (then(new.gather(old, seconds=1.2), pause(1)) for old, new in zip(lines, lines[1:], strict=False))
        self.say("unroll", then(*steps), self.track.stood.to(1, 5))

    @loop
    def bars(self) -> None:
        road, track = self.road, self.track
        self.above = road.shot(total(self.gamma), rise=90, lanes=2.3, top=1.1, tall=0)
        self.between_sentences(self.tidy(road.clear(track, self.reading), self.eye.to(road.shot(total(self.gamma), rise=24, tall=1.5), 0.9)))
        self.series = self.formula("series")
        laying = then(track.stood.to(0, 3, rate_func=lambda share: share), self.laid.to(MOST_PIECES, 0.4), self.measured(0, total(self.gamma), -0.1, "S"))
        self.say("bars", laying, after(3.6, self.series.appear()))
        self.hold(1.6)

    @beat
    def proof(self) -> None:
        road, track, gamma, whole = self.road, self.track, self.gamma, total(self.gamma)
        copy = Track(self.world, self.turned_gamma, lambda: MOST_PIECES, first_power=1)
        shrinking = then(copy.appear(0.1), copy.lane.to(2.3, 1.1), pause(0.3), copy.scale_by.to(gamma, 1.5))
        self.say("shrink", self.eye.to(self.above, 1.4), after(1.1, shrinking))
        shorter = self.measured(1, whole, 3.5, "[carried|γS]", "carried")
        self.say("same_bars", then(copy.slid.to(1, 1.8), shorter))
        difference, result = self.formula("difference"), self.formula("total")
        matching = together(track.matched.to(1, 1.2), copy.matched.to(1, 1.2))
        self.say("differ", then(matching, self.series.vanish(), difference.appear(), pause(1.2)))
        factored = self.formula("factored")
        self.say("solve", then(factored.gather(difference, seconds=1.2), pause(1.3), result.gather(factored, seconds=1.4)))
        self.hold(2.2)
        self.result, [skater] = result, road.riders
        cleared = road.clear(track, self.reading, result)
        arriving = then(skater.appear(0.3), self.ride(skater.run.steps, 4), skater.celebrate())
        self.clock.set_value(0)
        moving = self.eye.to(road.shot(whole, tall=1.6, top=1), 1.4)
        self.say("mark", cleared, track.matched.to(0), moving, road.flag.appear(), after(0.9, self.signpost(gamma)), after(1, arriving), gamma=gamma, total=whole)
        self.mark_poster()

    def ride(self, steps: int, seconds: float) -> Animation:
        """Through each tenth of the way in about the time that it would take at the default momentum."""
        return self.clock.race(steps, seconds, first=max(round(0.9 * self.total.value), 2))

    def signpost(self, gamma: float) -> Animation:
        spot = Spot(self.world, (total(gamma), 0.12), "flag")
        return together(spot.appear(), Tag(spot, number(total(gamma)), "flag", toward=-50).appear())

    @deeper(part_of="proof")
    def partial(self) -> None:
        gamma, part = self.gamma, partial_total(self.gamma, SOME_TERMS)
        sums = self.formula("partial_sum")
        showing = then(self.result.vanish(), sums.appear(), self.measured(0, part, 2.3, rounded(part)), pause(3), sums.vanish(), self.result.appear())
        self.say("partial", showing, terms=SOME_TERMS, part=rounded(part), whole=total(gamma))

    @beat
    def turn(self) -> None:
        runs, road, eye = self.experiment, self.road, self.eye
        span = self.measured(0, total(self.gamma), 2.2, "S", "flag")
        self.say("multiple", after(0.6, span), road.flag.wave(), total=total(self.gamma))
        marks = [thing for thing in self.world.things if isinstance(thing, Spot) or (isinstance(thing, Tag) and isinstance(thing.subject, Spot))]
        higher = [gamma for gamma in LANDMARKS if gamma > self.gamma]
        for gamma, caption in zip(higher, ("turn", "turn_again"), strict=False):
            skater = road.skater(runs.kicked(gamma))
            cleared = road.clear(self.track, self.reading, self.result, *marks)
            pulling = together(self.total.to(total(gamma), 3.2), eye.to(road.shot(total(gamma), top=1, tall=1.6), 3.2))
            back, before = road.restart(skater, seconds=0.5), list(self.world.things)
            posted = self.signpost(gamma)
            marks += [thing for thing in self.world.things if thing not in before]
            riding = then(self.clock.race(skater.run.steps, 3.2, first=round(0.9 * total(gamma))), skater.celebrate(1.2))
            self.say(caption, cleared, then(back, pulling, together(posted, riding)), gamma=gamma, total=total(gamma))

    @deeper(part_of="turn")
    def averaging(self) -> None:
        road, rule = self.road, self.formula("ema")
        cleared = self.tidy(road.clear(self.track, self.reading), road.flag.vanish(), road.restart(seconds=0.01))
        shrinking = together(self.track.scale_by.to(1 / self.total.value, 3), self.eye.to(road.shot(1.6), 3))
        self.say("averaging_form", cleared, rule.appear(), after(1, then(shrinking, self.measured(0, 1, -0.1, "1"))))
        self.between_sentences(road.clear(self.reading))
        self.track.scale_by.set_value(1)

    @deeper
    def slope(self) -> None:
        runs, region = self.experiment, self.eye.room
        board = SlopeBoard(region, runs)
        chart = Instrument(self.world, region, board, board.flipping)
        board.flipping.opacity = 0
        cleared = self.tidy(self.road.clear(), self.road.flag.vanish(), self.road.restart(seconds=0.01))
        self.say("slope", cleared, chart.appear(), after(0.6, board.clock.run(runs.settling_steps, 5)), gamma=runs.gamma, total=total(runs.gamma))
        self.say("flipping", board.flipping.fade_to_opacity(1, 0.4), board.flipping_clock.run(runs.settling_steps, 4), total=flipping_total(runs.gamma))

    @beat
    def how_much(self) -> None:
        runs, steps, looks = self.experiment, self.experiment.settings.steps, by_momentum(self.experiment.sweep)
        self.valley = valley = valley_world(runs.sweep[:-1] if len(runs.sweep) > 2 else runs.sweep)
        arena, eye = Arena(valley, (0, 0)), valley.camera
        arena.riders = riders = [Skater(valley, run, arena.clock, look.color) for run, look in zip(runs.sweep, looks, strict=True)]
        side_by_side(*riders)
        eye.cut_to(eye.shot(riders[0].at(0), turn=12, rise=13, fill=0.5))
        legend = [Formula(valley, look.title.colored(str(look.color)), eye.room.inset(top=0.62 * row).at(0, 1), (0, 1), size=0.34) for row, look in enumerate(looks)]
        shown = together(arena.flag.appear(), *(thing.appear() for thing in (*riders, *legend)))
        self.say("more_better", then(self.tidy(self.change_world(self.world, valley)), shown, together(*(rider.feel("ready") for rider in riders))))
        moving = eye.to(eye.wide(*(rider.during(0, steps) for rider in riders[:2]), arena.flag, -0.5 * runs.sweep[0].start * (1, 0), turn=24, rise=27), 1.4)
        self.say("try_them", moving, arena.counter.appear(), *(rider.feel(None) for rider in riders), after(0.8, arena.race(steps, 8, first=5)), lr=runs.settings.lr)
        left, right = eye.room.inset(top=0.6).columns(1.15, 1)
        plot, clock = LossPlot(right, runs.sweep), StepClock()
        chart = Instrument(valley, right, plot, plot.curves(runs.sweep, clock, looks))
        best = [rider for rider in riders if rider.run is runs.best]
        moving = eye.to(eye.wide(riders[0].during(0, steps), arena.flag, turn=12, rise=30, room=left.inset(left=1.2)), 1.3)
        self.say(f"best_{runs.ranking}", moving, chart.appear(), after(0.5, clock.run(steps, 3)), after(3.2, valley.spotlight(*best)), gamma=runs.best.rule.gamma if runs.best else 0)
        if runs.overshoots:
            again = then(arena.clock.rewind(0.7), arena.clock.run(min(steps, 30), 4.5))
            self.say("too_far", valley.spotlight(riders[-1], arena.flag), again)

    @deeper(part_of="how_much")
    def narrowness(self) -> None:
        region = self.valley.camera.room
        cleared = together(*(thing.vanish() for thing in self.valley.things))
        self.say("narrower", cleared, Instrument(self.valley, region, BestMomentumChart(region, self.experiment.stretch)).appear())

    @beat
    def takeaway(self) -> None:
        road, gamma = self.road, self.gamma
        [skater] = road.riders = [road.skater(self.experiment.kicked(gamma))]
        changing = self.tidy(self.change_world(self.valley, self.world))
        for dial, value in ((self.total, total(gamma)), (self.laid, 0), (self.clock, 0)):
            dial.set_value(value)
        self.eye.cut_to(road.shot(total(gamma), tall=1.6, top=1))
        shown = together(*(thing.appear() for thing in (skater, self.track, self.reading, self.result, road.flag)), self.signpost(gamma))
        self.conclude("takeaway", then(changing, shown, self.ride(skater.run.steps, 4.2), road.react(skater, Outcome.ARRIVED)))
        self.hold(0.6)
