"""A step size for each direction: from AdaGrad to Adam, and the valley that Adam cannot straighten."""

import math

import numpy as np
from manim import Animation, linear
from numpy.linalg import norm
from numpy.typing import ArrayLike

from manim_momentum import Lesson, beat, deeper, loop
from manim_momentum.drawing.box import SAFE
from manim_momentum.scenes.pictures.adam.arrows import DIRECTIONS, Outline, SplitPush, Tiles, TurnedPush, relabelled
from manim_momentum.scenes.pictures.adam.dotted import CLOSE_UP, Dotted, trail_since
from manim_momentum.scenes.pictures.adam.gauges import BARS, Gauges
from manim_momentum.scenes.pictures.adam.ground import Ground, magnification
from manim_momentum.scenes.pictures.adam.rule import GrowingRule
from manim_momentum.scenes.pictures.adam.tripled import Tripled
from manim_momentum.scenes.pictures.adam.turn import Contest, Counts, FixedAxes
from manim_momentum.scenes.pictures.adam.warm_up import WarmUp
from manim_momentum.widgets import (
    Arena,
    Axes,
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
from optim.experiments.adam import BOUNCES, HOPS, RIDE, STEEPER, AdamExperiment, first_near, turning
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
        instrument = self.right.inset(top=0.6)
        over_gauge, alone = instrument.rows(1.6, 3.4, gap=0.12)
        self.gauges = Gauges(self.world, instrument, alone, instrument.union(self.left.inset(top=0.6)), self.clock)
        self.rule = GrowingRule(self.world, over_gauge, alone, self.gauges, self.experiment.settings)
        self.fill_the_frame(self.world, self.flag.enter())

    def skater(self, run: Trajectory, color: str | None = None) -> Runner:
        """Without an average of its pushes, it hops."""
        skater = Skater(self.world, run, self.clock, color)
        if not getattr(run.rule, "beta1", 0):
            toward_viewer = self.eye.toward_viewer(self.eye.usual_turn)
            skater.act = Hopping(self.world.landscape, run.positions, self.world.rider_size, toward_viewer)
        return skater

    def hand_over(self, skater: Runner, *others: Runner, ghosts: bool = False, seconds: float = 0.8) -> Animation:
        """Rewind, and let the gauges watch another skater."""
        restarting = self.arena.restart(skater, *others, ghosts=ghosts, seconds=seconds)
        watching = self.gauges.watch(skater, self.experiment.pushes(skater.run))
        return then(together(restarting, self.gauges.rewind(seconds)), watching, self.gauges.fit(0, RIDE))

    def map_of(self, room: Box, *places: Array) -> Shot:
        """The flag and some places, with headroom for a skater."""
        return self.eye.from_above(self.in_reach((0, 0), *places), room=room.inset(0.6, 0, 0.3, 1.4))

    def in_reach(self, *places: ArrayLike) -> Array:
        """Without those of a run that flies far off."""
        rows = np.vstack(places)
        return rows[norm(rows, axis=1) < 4 * norm(self.experiment.start)]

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
        axes = Axes(
            self.world,
            names=[self.style.formula(f"[{color}|{name}]") for name, color in zip("xy", DIRECTIONS, strict=True)],
        )
        overview = eye.to(eye.wide(skater.at(0), self.flag, -0.6 * runs.start, turn=38, rise=27), 1.3)
        self.say(
            "two_weights", self.tidy(self.arena.restart(skater, seconds=1), overview), after(0.9, axes.appear(0.6))
        )
        shot = eye.shot(skater.at(0), push.reach(push.large), turn=42, rise=27, room=eye.room.inset(1, 0.1, 1, 0.2))
        closer = self.tidy(axes.vanish(), eye.to(shot, 1.2), self.flag.vanish(0.8))
        self.names = Tag(push.across, say("across_word"), toward=20), Tag(push.along, say("along_word"), toward=-160)
        parting = together(push.split(1.2), after(0.6, *(name.appear() for name in self.names)))
        self.say("lopsided" if runs.is_lopsided else "two_parts", then(closer, push.whole.grow(0.9), parting))
        self.say("turn_up", push.slider.appear(), after(0.6, push.lr.to(push.large, 3), skater.feel("peer")))
        closer = eye.to(eye.shot(skater.at(0), push.reach(push.small), turn=52, rise=30, fill=0.7), 2.6)
        self.say("turn_down", after(1.2, closer), then(push.lr.to(push.small, 3), skater.feel("shrug", 0.8)))

    @beat
    def divide(self) -> None:
        runs, eye, push, world, [skater] = self.experiment, self.eye, self.push, self.world, self.arena.riders
        stretched = math.log(runs.stretch)
        outline = Outline(world, runs)
        held = outline, runs.start, runs.start * magnification(stretched)
        shot = eye.from_above(*held, room=eye.room.inset(0, 0.5, 2.6, 0.8))
        rising = together(eye.to(shot, 1.5), push.lr.to(push.on_map, 1.5), world.figures.to(0.7, 1.5))
        rising = self.tidy(self.arena.clear(push.along, push.across), skater.feel(None), rising, self.flag.appear())
        sizes, ones = push.sizes(is_divided=False), push.sizes(is_divided=True)
        measured = together(*(tag.appear() for tag in sizes), pause(1.3))
        divided = relabelled(sizes, ones)
        self.say("divide", then(rising, measured, together(divided, push.evened.to(1, 1.4)), pause(1.2)))
        tiles, joined = Tiles(world), together(push.whole.grow(0.7), after(0.6, self.arena.clear(push.whole)))
        stretching = then(joined, together(tiles.appear(), outline.appear()), world.stretched.to(stretched, 3.2))
        self.say("to_a_bowl" if runs.stretches_to_a_bowl else "like_a_stretch", stretching)
        self.say(
            "is_downhill", then(together(outline.size.to(outline.through_the_start, 1.8), tiles.vanish()), pause(1))
        )
        hopper, last = self.skater(runs.evened, "gd"), runs.evened.steps
        setting_out = together(world.stretched.to(0, 0.7), self.arena.clear(), self.arena.restart(hopper, seconds=0.01))
        closer = eye.to(self.map_of(eye.room, runs.evened.positions[last - BOUNCES - 3 :]), 1.6)
        riding = then(together(self.clock.run(last - BOUNCES, 1.6), closer), self.clock.run(last, 2.6))
        self.say("never_shrinks", then(setting_out, riding))

    @beat
    def record(self) -> None:
        runs, gauges, skater = self.experiment, self.gauges, self.skater(self.experiment.adagrad)
        way = self.in_reach(*(run.positions[: runs.ride(run) + 1] for run in (runs.rmsprop, runs.adam)))
        seen = way, skater.at(0), self.flag
        self.whole_way = self.eye.shot(*seen, turn=80, rise=30, room=self.left.inset(0.3, 0.5, 0.3))
        aside = self.tidy(self.arena.clear(), self.eye.to(self.whole_way, 1.1), self.hand_over(skater, seconds=0.1))
        aside = together(aside, self.world.figures.to(1, 1.1))
        opening = together(gauges.fit(0, 9, is_shared=True), gauges.appear(), self.arena.counter.appear())
        self.say("record", then(aside, opening, gauges.feel(range(1), 1.2), gauges.feel(range(1, 4), 0.55)))
        covered = skater, self.flag
        closer = together(gauges.enlarge(0.7), *(thing.vanish() for thing in covered))
        self.say("band", then(closer, gauges.summed.to(1, 4.9, rate_func=linear), gauges.banded.to(1, 0.7)))
        back = together(gauges.shrink(0.9), after(0.4, *(thing.appear() for thing in covered)))
        self.say("rescale", then(pause(0.3), back, gauges.fit(0, 9, 1.4), gauges.stepped.to(1, 0.6), pause(0.6)))

    @beat
    def adagrad(self) -> None:
        runs, [skater] = self.experiment, self.arena.riders
        forming = then(self.gauges.only(0, 0.6), self.rule.in_words(1.4, "root_total"))
        self.say("adagrad_sums", then(forming, together(self.gauges.fit(0, RIDE, 1.2), self.clock.run(16, 3))))
        tired = [after(1.5, skater.feel("weary"))] if runs.adagrad_crawls else []
        self.say("adagrad_crawls" if tired else "adagrad_goes_on", throughout(self.clock.run(RIDE, 3)), *tired)

    @beat
    def rmsprop(self) -> None:
        runs, clock, skater = self.experiment, self.clock, self.skater(self.experiment.rmsprop)
        last, back = runs.ride(runs.rmsprop), self.tidy(self.hand_over(skater, ghosts=True))
        naming = self.rule.in_words(1.2)
        self.say("rmsprop_fades", then(together(back, naming), clock.run(last // 4, 3.2)))
        self.say("usual", throughout(clock.run(last // 2, 3)))
        key, mood = ("rmsprop_arrives", "cheer") if first_near(runs.rmsprop) else ("rmsprop_short", "shrug")
        self.say(key, then(clock.run(last, 2.4), skater.feel(mood)))
        if breakout := runs.breakout:
            self.break_out(skater, last, breakout)

    def break_out(self, skater: Runner, arrival: int, breakout: int) -> None:
        clock, places = self.clock, skater.run.positions
        calm, last = max(breakout - 3, arrival), min(breakout + HOPS, skater.run.steps)
        hops = trail_since(skater, lambda: max(clock.step - 6, calm), self.left)
        closer = self.eye.to(self.map_of(self.left, places[arrival : last + 1]), 1.8)
        axis = self.experiment.breakout_axis
        turning, way = self.gauges.only(axis, 0.6), self.style.say(f"{DIRECTIONS[axis]}_word").colored(DIRECTIONS[axis])
        magnifying = after(0.4, self.gauges.fit(calm - 2 * BARS, breakout + 1, 1.4))
        trails = skater.trail, *self.arena.ghosts
        resting = together(*(trail.fade_to_opacity(0, 1) for trail in trails), skater.feel(None))
        self.say("look_closer", closer, resting, turning, magnifying, throughout(clock.run(calm, 4)), direction=way)
        bursting = together(clock.run(breakout + 4, 1.2), self.gauges.fit(breakout - BARS, last, 1))
        nearer = self.gauges.fit(max(breakout - 6, 0), breakout + 1, 0.9)
        slowly = then(together(clock.run(breakout, 1), nearer), clock.run(breakout + 1, 1.5))
        hopping = then(slowly, bursting, clock.run(last, 2.2))
        self.say("breaks_out", hops.appear(), hopping)

    @beat
    def noise(self) -> None:
        runs, clock, arena, gauges = self.experiment, self.clock, self.arena, self.gauges
        last = runs.noisy_ride
        shot = self.map_of(self.left, *(run.positions[: last + 1] for run in (runs.jittery, runs.smooth)))
        cleared = together(arena.clear(gauges, arena.counter, self.rule), self.world.figures.to(0.8))
        hopping, jagged = self.start_in_noise(self.skater(runs.jittery, "rmsprop"))
        starting = self.tidy(cleared, self.eye.to(shot, 1.2), after(0.6, hopping, gauges.only(0)))
        self.say("jolts", then(starting, clock.run(last, 4)))
        averaging = then(gauges.stepped.to(0, 0.3), gauges.averaged.to(1, 2.4))
        self.say("average", then(averaging, self.rule.in_words(1.6, is_averaged=True)))
        kept = Dotted(self.world, lambda: runs.jittery.positions[: last + 1], "rmsprop", self.left, CLOSE_UP)
        gliding, _ = self.start_in_noise(self.skater(runs.smooth))
        swap = together(kept.appear(0.01), jagged.vanish(0.01), kept.light.to(0.65, 0.4), gliding)
        key = "jolts_cancel" if runs.is_smoother else "same_jolts"
        self.say(key, then(swap, together(gauges.stepped.to(1), clock.run(last // 2, 2.8))))
        self.say("smoother" if runs.is_smoother else "no_smoother", throughout(clock.run(last, 2.8)))

    def start_in_noise(self, skater: Runner) -> tuple[Animation, Dotted]:
        """Put a skater at the start, with a trail that shows every step."""
        trail, gauges = trail_since(skater, lambda: 0, self.left), self.gauges
        leaving, self.arena.riders = [rider.vanish(0.4) for rider in self.arena.riders], [skater]
        skater.remove(skater.trail)
        watching = gauges.watch(skater, self.experiment.pushes(skater.run))
        jump = together(watching, gauges.fit(0, self.experiment.noisy_ride), self.clock.run(0, 0.001))
        coming = together(skater.appear(), trail.appear())
        return then(together(*leaving), jump, coming), trail

    @beat
    def adam(self) -> None:
        runs, rule, gauges, first = self.experiment, self.rule, self.gauges, self.experiment.noisy_ride
        steps = np.linspace(first, min(first + 48, runs.settings.steps), 4)[1:].round().astype(int).tolist()
        going_on = (throughout(self.clock.run(step, 4)) for step in steps)
        self.say("is_adam", rule.in_symbols(0, 1.6), next(going_on))
        traced = then(gauges.averaged.to(0.4, 0.2), gauges.averaged.to(1, 1.1))  # below 0.4 its name fades
        self.say(
            "m_is", then(traced, together(gauges.vanish(0.4), rule.in_symbols(1, 1.6)), pause(1.5)), next(going_on)
        )
        self.say("s_is", then(rule.in_symbols(2, 1.4), pause(2.6)), next(going_on))
        self.mark_poster()

    @deeper(part_of="adam")
    def clean(self) -> None:
        runs, arena = self.experiment, self.arena
        adam, rival, last = self.skater(runs.adam), self.skater(runs.rmsprop), runs.ride(runs.adam)
        side_by_side(adam, rival)
        cleared = arena.clear(arena.counter), self.eye.to(self.whole_way, 1)
        back = self.tidy(*cleared, self.hand_over(adam, rival, seconds=0.1))
        self.say(f"clean_{runs.clean_verdict}", then(back, together(self.gauges.appear(), self.clock.run(last, 3.4))))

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
    def counts(self) -> None:
        runs, world, arena = self.experiment, self.world, self.arena
        self.contest = contest = Contest(world, runs, self.left)
        self.bars = Counts(world, self.right.inset(0, 0.1, 0, 1.4), contest, runs)
        self.axes = FixedAxes(world, self.left, runs.start)
        self.whole_turn = self.eye.from_above(contest.places(), room=self.left.inset(top=0.65))
        near = self.eye.from_above(contest.places(turns=1), room=self.left.inset(top=1))
        moving = together(self.eye.to(near, 1.3), world.terraced.to(1, 1.3))
        leaving = arena.clear(), *(rider.vanish(0.3) for rider in arena.riders)
        cleared = self.tidy(*leaving, after(0.3, arena.restart(seconds=0.01), self.flag.stay()), moving)
        shown = together(self.bars.appear(), *(trail.appear() for trail in contest.trails.values()))
        racing = {key: runs.runs[key] for key in contest.trails}
        first, *_, last = sorted(map(contest.length, racing.values()))
        setting_off = together(shown, contest.line_up(racing))
        riding = contest.ride(first if runs.only_adam_survives else last, 3.2)
        self.say("count", cleared, after(0.5, then(setting_off, riding)))
        easing = []
        if runs.only_adam_survives:
            cheering = [contest.riders["momentum"].celebrate()] if runs.momentum_wins else []
            self.say("momentum_wins" if cheering else "tuned_by_hand", *cheering, contest.ride_steadily(last, 3.6))
            factor = Reading(world, lambda: self.style.say("loss_times", times=round(world.steepness, 1)))
            steepening = then(together(factor.appear(), contest.dismiss()), world.steeper.to(1, 3.8))
            self.say("steeper", steepening, times=STEEPER)
            reason = Tripled(world, self.right._replace(bottom=self.right.top - 1.15).inset(0.25, 0, 0.25))
            flown = [contest.trails[method] for method in ("gd", "momentum")]
            self.say(
                "scale_free",
                *(trail.light.to(0.2, 0.4) for trail in flown),
                reason.appear(),
                after(1.6, reason.struck.to(1, 1)),
                contest.race({"adam": runs.adam}, 3.5),
            )
            # They would lash about while the valley eases back, so they wait out of sight.
            gone, again = (together(*(trail.fade_to_opacity(to, 0.3) for trail in flown)) for to in (0, 1))
            easing = [then(gone, world.steeper.to(0, 0.6), again)]
        back = contest.dismiss(), arena.clear(self.bars, *contest.trails.values()), *easing
        axes = together(self.axes.appear(), self.axes.grown.to(1, 1.8))
        self.say("lined_up", then(together(*back, self.eye.to(self.whole_turn, 1.2)), axes))

    @loop
    def turn(self) -> None:
        self.say("turn", then(pause(0.4), self.world.turned.to(self.experiment.angle, 4.6), pause(0.6)))
        self.mark_poster()

    @beat
    def verdict(self) -> None:
        runs, contest, trails = self.experiment, self.contest, self.contest.trails
        lit = trails["adam"].light.to(0.2, 0.4)
        self.say("unmoved", lit, contest.race({"gd": runs.plain, "momentum": runs.momentum}, 3.2))
        lit = together(*(trail.light.to(1 if key == "adam" else 0.3, 0.4) for key, trail in trails.items()))
        counts = {"before": runs.count(runs.adam) or 0, "after": runs.count(runs.turned) or 0}
        again = then(contest.line_up({"adam": runs.turned}), contest.ride_steadily(contest.length(runs.turned), 4.2))
        self.say(f"turned_{runs.turn_verdict}", lit, again, steps=runs.settings.steps, **counts)

    @beat
    def why(self) -> None:
        runs, world, arena, skater = self.experiment, self.world, self.arena, self.skater(self.experiment.turned)
        push, tiles = TurnedPush(world, runs), Tiles(world)
        held = np.outer((1, -0.5), runs.start) @ turning(runs.angle)
        shot = self.eye.from_above(held, held * (-1, 1), room=self.eye.room.inset(2, 0, 2, 1))
        moving = (
            self.eye.to(shot, 1.2),
            self.axes.alone.to(1, 1.2),
            world.terraced.to(0, 1.2),
            world.figures.to(0.7, 0.01),
        )
        gone = self.contest.dismiss(), arena.clear(self.axes)
        cleared = self.tidy(*gone, arena.restart(skater, seconds=0.1), *moving)
        sizes = push.sizes(is_divided=False)
        parts = together(*(part.grow(0.8) for part in push.parts), after(0.6, *(tag.appear() for tag in sizes)))
        divided = together(relabelled(sizes, push.sizes(is_divided=True)), push.evened.to(1, 0.8))
        self.say(
            "same_wall" if runs.both_feel_the_wall else "only_axes",
            then(cleared, push.whole.grow(0.6), parts, pause(0.7), divided, pause(1.5)),
        )
        bare = together(arena.clear(self.axes), arena.restart(seconds=0.01), tiles.appear())
        bare = together(bare, Outline(world, runs).appear())
        pulls = (
            world.stretched.to(math.log(ratio), seconds)
            for ratio, seconds in ((3, 1.8), (1, 0.9), (1 / 3, 1.8), (1, 0.9))
        )
        self.say("stays_narrow", then(bare, *pulls))

    @beat
    def takeaway(self) -> None:
        arena, turned, trails = self.arena, self.world.turned, self.contest.trails.values()
        cleared = self.tidy(arena.clear(self.axes), *(rider.vanish() for rider in arena.riders))
        shown = together(self.bars.appear(), *(together(trail.appear(), trail.light.to(1, 0.01)) for trail in trails))
        back = together(
            shown,
            self.eye.to(self.whole_turn, 1.5),
            self.axes.alone.to(0, 1.2),
            self.world.terraced.to(1, 1.5),
            turned.to(0, 2.6),
        )
        self.conclude("takeaway", then(cleared, back, pause(0.6), turned.to(self.experiment.angle, 2.6), pause(0.6)))
