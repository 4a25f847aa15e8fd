"""A step size for each direction: from AdaGrad to Adam, and the valley that Adam cannot straighten."""

import numpy as np
from manim import Animation
from numpy.linalg import norm

from manim_momentum import Lesson, beat, deeper, loop
from manim_momentum.drawing.box import SAFE
from manim_momentum.scenes.pictures.adam.arrows import EvenSteps, SplitPush, Tiles
from manim_momentum.scenes.pictures.adam.dotted import Dotted, SetAside, trail_since
from manim_momentum.scenes.pictures.adam.gauges import BARS, Gauges
from manim_momentum.scenes.pictures.adam.ground import Ground
from manim_momentum.scenes.pictures.adam.rule import GrowingRule
from manim_momentum.scenes.pictures.adam.tripled import Tripled
from manim_momentum.scenes.pictures.adam.turn import Contest, Counts, FixedAxes
from manim_momentum.scenes.pictures.adam.warm_up import WarmUp
from manim_momentum.widgets import (
    Arena,
    Arrow,
    Box,
    Reading,
    Runner,
    Skater,
    Tag,
    after,
    pause,
    side_by_side,
    then,
    throughout,
    together,
)
from manim_momentum.widgets.world.acting import Hopping
from manim_momentum.widgets.world.camera import Shot
from manim_momentum.words.numbers import rounded
from optim.experiments.adam import HOPS, RIDE, STEEPER, AdamExperiment, first_near, turning
from optim.objective import Array
from optim.trajectory import Trajectory


class Adam(Lesson):
    name = "adam"
    experiment: AdamExperiment

    def setup(self) -> None:
        super().setup()
        self.world = Ground(self.experiment)
        self.arena = Arena(self.world, goal=(0, 0))
        self.eye, self.clock, self.flag = self.world.camera, self.arena.clock, self.arena.flag
        self.left, self.right = self.eye.room.inset(bottom=-0.1)._replace(top=SAFE.top).columns(7.1, 5.4, gap=0.3)
        self.gauges = Gauges(self.world, self.right.inset(top=0.6), self.clock)
        self.rule = GrowingRule(
            self.world, self.left._replace(bottom=self.left.top - 1.6), self.gauges, self.experiment.settings
        )
        self.under_rule = self.left.inset(bottom=0.1, top=1.6)
        self.fill_the_frame(self.world, self.flag.enter())

    def skater(self, run: Trajectory, color: str | None = None) -> Runner:
        """Without an average of its pushes, it hops."""
        skater = Skater(self.world, run, self.clock, color)
        if not getattr(run.rule, "beta1", 0):
            toward_viewer = self.eye.toward_viewer(self.eye.usual_turn)
            skater.act = Hopping(self.world.landscape, run.positions, self.world.rider_size, toward_viewer)
        return skater

    def hand_over(self, skater: Runner, *others: Runner, seconds: float = 0.8) -> Animation:
        """Rewind, and let the gauges watch another skater."""
        back = together(self.arena.restart(skater, *others, seconds=seconds), self.gauges.rewind(seconds))
        watching = self.gauges.watch(skater, self.experiment.pushes(skater.run), is_turned=bool(skater.run.whole))
        return then(back, watching, self.gauges.fit(0, RIDE))

    def map_of(self, room: Box, *places: Array) -> Shot:
        """The flag and some places, with headroom for a skater."""
        held = np.vstack([(0, 0), *places])
        held = held[norm(held, axis=1) < 4 * norm(self.experiment.start)]
        return self.eye.from_above(held, room=room.inset(0.6, 0, 0.3, 1.4))

    @beat
    def opening(self) -> None:
        runs, eye, arena, finish = self.experiment, self.eye, self.arena, self.experiment.ride(self.experiment.adam)
        plain, adam = arena.riders = arena.line_up(runs.plain, runs.adam)
        self.add(plain.enter(), adam.enter())
        rides = plain.during(0, finish), adam.during(0, finish), self.flag
        eye.cut_to(eye.shot(*rides, turn=52, rise=26, room=eye.room.inset(top=1.05)))
        self.say("glides" if runs.adam_leads else "set_out", then(pause(0.2), arena.race(finish, 4.8, first=4)))
        closer = eye.to(eye.wide(adam.at(finish), plain.at(finish), self.flag, runs.start, turn=72, rise=22), 3)
        moods = (adam.celebrate(), plain.feel("weary")) if runs.adam_leads else ()
        self.say("what_it_knows", closer, *moods, self.flag.wave(1.6))

    @beat
    def one_size(self) -> None:
        runs, eye, say, push = self.experiment, self.eye, self.style.say, SplitPush(self.world, self.experiment)
        self.push, skater = push, self.skater(runs.plain)
        shot = eye.shot(skater.at(0), push.reach(push.large), turn=42, rise=27, room=eye.room.inset(1, 0.1, 1, 0.2))
        back = self.tidy(self.arena.restart(skater, seconds=0.9), eye.to(shot, 1.4), self.flag.vanish(0.8))
        self.names = Tag(push.across, say("across_word"), toward=20), Tag(push.along, say("along_word"), toward=-160)
        parting = together(push.split(1.2), after(0.6, *(name.appear() for name in self.names)))
        self.say("lopsided" if runs.is_lopsided else "two_parts", then(back, push.whole.grow(0.9), parting))
        self.say("turn_up", push.slider.appear(), after(0.6, push.lr.to(push.large, 3), skater.feel("peer")))
        closer = eye.to(eye.shot(skater.at(0), push.reach(push.small), turn=52, rise=30, fill=0.7), 2.6)
        self.say("turn_down", after(1.2, closer), then(push.lr.to(push.small, 3), skater.feel("shrug", 0.8)))

    @beat
    def divide(self) -> None:
        runs, eye, push, world, [skater] = self.experiment, self.eye, self.push, self.world, self.arena.riders
        shot = eye.from_above(push.reach(push.small), room=eye.room.inset(2, 0, 2, 1.2))
        rising = self.tidy(self.arena.clear(push.along, push.across, *self.names), skater.feel(None), eye.to(shot, 1.5))
        lengths = [Tag(part, self.style.formula("η"), toward=way) for part, way in ((push.along, 90), (push.across, 0))]
        naming = then(together(*(name.vanish() for name in self.names)), together(*(tag.appear() for tag in lengths)))
        stretching = together(push.evened.to(1, 2.8), world.stretched.to(1, 2.8))
        tiled = together(rising, after(0.9, Tiles(world, runs).appear(0.6)))
        self.say("divide", then(tiled, stretching, together(naming, push.whole.grow(0.8))))
        field = EvenSteps(world, runs)
        moving = after(0.6, self.arena.clear(push.whole), eye.to(eye.from_above(field, skater.at(0), self.flag), 1.5))
        spreading = after(1.4, self.flag.appear(), field.appear(), field.spread.to(1, 3))
        self.say("never_shrinks", world.stretched.to(0, 0.9), moving, spreading, after(2.3, push.whole.vanish()))

    @beat
    def usual_size(self) -> None:
        runs, gauges, skater = self.experiment, self.gauges, self.skater(self.experiment.unaveraged, "spare2")
        ways = (run.positions[: runs.ride(run) + 1] for run in (runs.rmsprop, runs.adam))
        self.whole_way = self.map_of(self.under_rule, *ways)
        aside = self.tidy(self.arena.clear(), self.eye.to(self.whole_way, 1.1), self.hand_over(skater, seconds=0.1))
        aside = together(aside, self.world.figures.to(0.8, 1.1))
        opening = together(gauges.fit(0, 6, is_shared=True), gauges.appear(), self.arena.counter.appear())
        self.say("record", then(aside, opening, gauges.feel(range(1), 1.6), gauges.feel(range(1, 3), 0.8)))
        self.say("band", then(gauges.feel(range(3, 4), 0.7), gauges.banded.to(1, 1), self.clock.run(12, 2.4)))
        self.say("rescale", gauges.fit(0, 6, 2.6))
        self.say("fraction", then(gauges.stepped.to(1, 0.7), self.rule.in_words(2), self.clock.run(15, 1.2)))

    @beat
    def adagrad(self) -> None:
        runs, skater = self.experiment, self.skater(self.experiment.adagrad)
        back = self.tidy(self.hand_over(skater, seconds=0.6))
        self.say("adagrad_sums", then(back, self.clock.run(18, 4)))
        tired = [after(2.5, skater.feel("weary"))] if runs.adagrad_crawls else []
        self.say("adagrad_crawls" if tired else "adagrad_goes_on", throughout(self.clock.run(RIDE, 4)), *tired)

    @beat
    def rmsprop(self) -> None:
        runs, clock, skater = self.experiment, self.clock, self.skater(self.experiment.rmsprop)
        last, back = runs.ride(runs.rmsprop), self.tidy(self.hand_over(skater))
        self.say("rmsprop_fades", then(back, clock.run(last // 3, 3.6)))
        key, mood = ("rmsprop_arrives", "cheer") if first_near(runs.rmsprop) else ("rmsprop_short", "shrug")
        self.say(key, then(clock.run(last, 3), skater.feel(mood)))
        if breakout := runs.breakout:
            self.break_out(skater, last, breakout)

    def break_out(self, skater: Runner, arrival: int, breakout: int) -> None:
        clock, places = self.clock, skater.run.positions
        calm, last = max(breakout - 3, arrival), min(breakout + HOPS, skater.run.steps)
        hops = trail_since(skater, lambda: max(clock.step - 6, calm), self.left)
        closer = self.eye.to(self.map_of(self.under_rule, places[arrival : last + 1]), 1.8)
        magnifying = after(1.5, self.gauges.fit(calm - BARS, breakout + 1, 2))
        resting = together(skater.trail.fade_to_opacity(0, 1), skater.feel(None))
        self.say("look_closer", closer, resting, magnifying, throughout(clock.run(calm, 4)))
        bursting = together(clock.run(breakout + 4, 1.2), self.gauges.fit(breakout - BARS, last, 1))
        slowly = then(clock.run(breakout, 1), clock.run(breakout + 1, 1.5))
        hopping = then(slowly, bursting, clock.run(max(last - 14, breakout + 4), 3.2))
        self.say("breaks_out", hops.appear(), hopping)

    @beat
    def adam(self) -> None:
        runs, clock, arena, gauges = self.experiment, self.clock, self.arena, self.gauges
        going_on = throughout(clock.run(min(clock.step + 14, runs.rmsprop.steps), 4))
        self.say("average", going_on, gauges.averaged.to(1, 2.4))
        room, rule = self.eye.room, self.rule
        alone = arena.clear(rule), self.flag.vanish(), *(rider.vanish() for rider in arena.riders)
        arena.riders = []
        self.say("is_adam", *alone, self.world.shade.to(0.7), rule.averaged(room, 2))
        self.say("m_is", rule.in_symbols(room, 1, 3))
        self.say("s_is", then(rule.in_symbols(room, 2, 2.8), pause(3)))
        self.mark_poster()

    @beat(part_of="adam")
    def clean(self) -> None:
        runs, arena, gauges = self.experiment, self.arena, self.gauges
        adam, rival, last = self.skater(runs.adam), self.skater(runs.rmsprop), runs.ride(runs.adam)
        side_by_side(adam, rival)
        self.eye.cut_to(self.whole_way)
        back = self.tidy(arena.clear(), self.hand_over(adam, rival, seconds=0.1))
        shown = together(self.flag.appear(), gauges.appear(), arena.counter.appear())
        self.say(f"clean_{runs.clean_verdict}", then(back, shown, self.clock.run(last, 3.4)))

    @deeper(part_of="adam")
    def correction(self) -> None:
        runs, chart = self.experiment, WarmUp(self.world, self.left.union(self.right), self.experiment)
        leaving = (thing.vanish() for thing in (*self.arena.riders, self.flag))
        self.say("from_zero", self.tidy(self.arena.clear(), *leaving), chart.appear(), chart.felt.to(1, 5))
        key = "too_long" if runs.excess.max() > 1.1 else "not_too_long"
        self.say(key, chart.stepped.to(1, 4), excess=rounded(runs.excess.max(), 2))
        self.say("corrected", after(1, chart.corrected.to(1, 3.5)))
        self.hold(1.5)

    @beat
    def noise(self) -> None:
        runs, clock, arena, gauges = self.experiment, self.clock, self.arena, self.gauges
        first, last = runs.noisy_stretch
        stretches = (run.positions[first : last + 1] for run in (runs.jittery, runs.smooth))
        shot = self.map_of(self.left.inset(top=1.7), *stretches)
        shown = (thing.stay() for thing in (gauges, self.flag, arena.counter))
        cleared = together(arena.clear(gauges, arena.counter), *shown)
        hopping, jagged = self.late_ride(self.skater(runs.jittery, "rmsprop"), averaged=False)
        self.say("jolts", then(self.tidy(cleared, self.eye.to(shot, 1.2), hopping), clock.run(last, 4.2)))
        kept = SetAside(self.world, runs.jittery.positions[first : last + 1], "rmsprop", self.left)
        naming = after(1, Tag(kept, self.style.say("no_average")).appear())
        gliding, _ = self.late_ride(adam := self.skater(runs.smooth), averaged=True)
        swap = together(kept.appear(0.01), jagged.vanish(0.01), kept.lifted.to(2.7, 1.2), naming, gliding)
        key = "same_jolts" if runs.noise_verdict == "alike" else "jolts_cancel"
        self.say(key, then(swap, clock.run((first + 2 * last) // 3, 3.2)))
        comparing = adam.fade_to_opacity(0, 0.6)
        self.say(f"noisy_{runs.noise_verdict}", comparing, throughout(clock.run(last, 3)))

    def late_ride(self, skater: Runner, averaged: bool) -> tuple[Animation, Dotted]:
        """Put a skater in the middle of its noisy run, with a trail that begins there."""
        (first, last), clock, gauges = self.experiment.noisy_stretch, self.clock, self.gauges
        trail = trail_since(skater, lambda: first, self.left)
        leaving, self.arena.riders = [rider.vanish(0.4) for rider in self.arena.riders], [skater]
        skater.remove(skater.trail)
        watching = gauges.watch(skater, self.experiment.pushes(skater.run))
        jump = together(watching, gauges.fit(first - BARS, last), clock.run(first, 0.001))
        coming = together(skater.appear(), trail.appear(), gauges.averaged.to(averaged, 0.6))
        return then(together(*leaving, gauges.averaged.to(0, 0.4)), jump, coming), trail

    @beat
    def counts(self) -> None:
        runs, world, arena = self.experiment, self.world, self.arena
        self.contest = contest = Contest(world, runs, self.left)
        self.bars = Counts(world, self.right.inset(0, 0.1, 0, 1.4), contest, runs)
        self.axes = FixedAxes(world, self.left, runs.start)
        self.whole_turn = self.eye.from_above(contest.places(), room=self.left)
        moving = together(self.eye.to(self.whole_turn, 1.3), world.terraced.to(1, 1.3))
        cleared = self.tidy(arena.clear(), arena.restart(seconds=0.01), moving)
        shown = together(self.bars.appear(), *(trail.appear() for trail in contest.trails.values()))
        self.say("count", then(cleared, shown, contest.draw_out({key: runs.runs[key] for key in contest.trails}, 2.6)))
        if runs.only_adam_survives:
            self.say(
                "momentum_wins" if runs.momentum_wins else "tuned_by_hand",
                contest.trails["adam"].light.to(0.3),
                after(0.5, contest.draw_out({"gd": runs.plain, "momentum": runs.momentum}, 3)),
            )
            factor = Reading(world, lambda: self.style.say("loss_times", times=round(world.steepness, 1)))
            steepening = then(
                together(factor.appear(), contest.trails["adam"].light.to(1, 0.4)), world.steeper.to(1, 3.8)
            )
            self.say("steeper", steepening, times=STEEPER)
            reason = Tripled(world, self.right._replace(bottom=self.right.top - 1.15).inset(0.25, 0, 0.25))
            others = [contest.trails[method].light for method in ("gd", "momentum")]
            self.say(
                "scale_free",
                *(light.to(0.2, 0.4) for light in others),
                reason.appear(),
                after(1.6, reason.struck.to(1, 1)),
                contest.draw_out({"adam": runs.adam}, 3.5),
            )
            self.say(
                "popular",
                after(1.4, world.steeper.to(0, 1.4), *(light.to(1) for light in others)),
                after(2.4, factor.vanish(), reason.vanish()),
            )
        self.say("lined_up", self.axes.appear(), self.axes.grown.to(1, 2.2))

    @loop
    def turn(self) -> None:
        self.say("turn", then(pause(0.4), self.world.turned.to(self.experiment.angle, 5.4), pause(0.6)))
        self.mark_poster()

    @beat
    def verdict(self) -> None:
        runs, contest, trails = self.experiment, self.contest, self.contest.trails
        lit = trails["adam"].light.to(0.2, 0.4)
        self.say("unmoved", lit, contest.draw_out({"gd": runs.plain, "momentum": runs.momentum}, 3.5))
        lit = together(*(trail.light.to(1 if key == "adam" else 0.3, 0.4) for key, trail in trails.items()))
        counts = {"before": runs.count(runs.adam) or 0, "after": runs.count(runs.turned) or 0}
        again = contest.draw_out({"adam": runs.turned}, 4)
        self.say(f"turned_{runs.turn_verdict}", lit, again, steps=runs.settings.steps, **counts)

    @beat
    def why(self) -> None:
        runs, gauges, arena, skater = self.experiment, self.gauges, self.arena, self.skater(self.experiment.turned)
        shot = self.map_of(self.left.inset(0.9, 0.9, 0.9), runs.turned.positions[: RIDE + 1] @ turning(runs.angle))
        cleared = self.tidy(arena.clear(self.axes), self.hand_over(skater, seconds=0.1), self.eye.to(shot, 0.9))
        downhill = -runs.valley.gradient(runs.start)
        push = Arrow(self.world, runs.start, runs.start + 0.35 * downhill * norm(runs.start) / norm(downhill), "push")
        shown = together(gauges.appear(), arena.counter.appear(), push.grow(0.8), self.axes.measured.to(0, 0.8))
        feeling = then(gauges.feel(range(1), 2), push.vanish(), gauges.feel(range(1, 3), 0.8))
        self.say("same_wall" if runs.bands_are_alike else "only_axes", then(cleared, shown, feeling))
        riding = then(self.clock.run(BARS, 2.6), self.clock.run(RIDE, 3.4))
        self.say("same_band" if runs.bands_are_alike else "own_bands", gauges.compared.to(1, 0.6), riding)

    @beat
    def takeaway(self) -> None:
        arena, turned, trails = self.arena, self.world.turned, self.contest.trails.values()
        cleared = self.tidy(arena.clear(self.axes), *(rider.vanish() for rider in arena.riders))
        shown = together(self.bars.appear(), *(together(trail.appear(), trail.light.to(1, 0.01)) for trail in trails))
        back = together(shown, self.eye.to(self.whole_turn, 1.5), self.axes.measured.to(1), turned.to(0, 2.6))
        self.conclude("takeaway", then(cleared, back, pause(0.6), turned.to(self.experiment.angle, 3), pause(0.8)))
