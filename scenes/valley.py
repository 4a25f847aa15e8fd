"""A skateboard in a valley: why plain descent zigzags, and what momentum changes."""

import numpy as np
from manim import Animation

from manim_momentum import Lesson, beat, deeper, loop
from manim_momentum.scenes.pictures.valley.contour import Contour
from manim_momentum.scenes.pictures.valley.diagram import StepDiagram
from manim_momentum.scenes.pictures.valley.factor_plot import FactorChart
from manim_momentum.scenes.pictures.valley.hops import Gap, Mirror, Slopes, tangent
from manim_momentum.scenes.pictures.valley.lanes import lanes_of
from manim_momentum.scenes.pictures.valley.loss import own_loss, stays_in_its_corner, typed_loss
from manim_momentum.scenes.pictures.valley.probe import Probe
from manim_momentum.widgets import (
    Arena,
    Arrow,
    Axes,
    Formula,
    Gauge,
    LevelArrow,
    LevelSum,
    Line,
    Runner,
    Span,
    Spot,
    Tag,
    after,
    on,
    pause,
    then,
    together,
)
from manim_momentum.widgets.world.valley import valley_world
from manim_momentum.words.numbers import percent, rounded
from optim.experiments.valley import ValleyExperiment
from optim.outcome import Outcome
from optim.trajectory import Trajectory


class Valley(Lesson):
    name = "valley"
    experiment: ValleyExperiment

    def setup(self) -> None:
        super().setup()
        runs = self.experiment
        self.world = valley_world([runs.careful, runs.plain, runs.momentum, runs.reckless_momentum], runs.coasting)
        self.arena = Arena(self.world, goal=(0, 0))
        self.eye, self.clock, self.flag = self.world.camera, self.arena.clock, self.arena.flag
        self.gauge = Gauge(self.world, "η", runs.careful.rule.lr, 1.08 * runs.momentum_limit)
        names = [] if runs.bowl.own_variables else [self.style.say("along"), self.style.say("across")]
        self.axes, self.start = Axes(self.world, names=names), runs.careful.start
        self.fill_the_frame(self.world, self.flag.enter())

    def react(self, rider: Runner, step: int) -> Animation:
        return self.arena.react(rider, self.experiment.outcome_at(rider.run, step))

    def try_again(self, *runs: Trajectory, ghosts: bool = False, seconds: float = 1.1) -> Animation:
        """Rewind, and only then turn the step size."""
        arena = self.arena
        cleared = arena.clear(arena.counter, self.gauge)
        back = arena.restart(*arena.line_up(*runs), ghosts=ghosts and not self.follows_a_gap, seconds=seconds)
        return self.tidy(then(together(cleared, back), self.gauge.to(runs[0].rule.lr, 0.3)))

    def turn_for(self, usual: float) -> float:
        """From further round, the camera would see a race that all fly out of only over the wall."""
        return 14 if all(rider.act.exit_step < rider.run.steps for rider in self.arena.riders) else usual

    @beat
    def opening(self) -> None:
        runs, eye, arena, finish = self.experiment, self.eye, self.arena, self.experiment.race_finish
        plain, rolling = arena.riders = arena.line_up(runs.plain, runs.momentum)
        self.add(plain.enter(), rolling.enter())
        eye.cut_to(eye.shot(plain.at(0), turn=10, rise=12, fill=0.55))
        swings = eye.wide(plain.during(0, 3), rolling.during(0, 5), self.flag, turn=27, rise=17)
        moving = then(eye.to(swings, 1.5), pause(0.6), eye.to(arena.finish_shot(finish), 3.2))
        self.say("drop_in", moving, after(0.4, arena.race(finish, 5, first=3)))
        wait = 1.4 * (runs.lead in ("even", "neither"))  # these sentences name neither rider
        reactions = (
            on(rider.tint, after(delay, self.react(rider, finish), arena.name(rider, finish).appear()))
            for rider, delay in ((rolling, 0), (plain, wait))
        )
        self.say(f"lead_{runs.lead}", *reactions)

    @beat
    def surface(self) -> None:
        bowl, world, eye, start, say = self.experiment.bowl, self.world, self.eye, self.start, self.style.say
        probe, [skater] = Probe(world, start), self.arena.line_up(self.experiment.careful)
        back = self.tidy(self.arena.clear(), self.arena.restart(skater))
        moving = eye.to(eye.wide(skater.at(0), start * (1, -1.3), self.flag, turn=21, rise=15), 1.6)
        reading = probe.measure(1.2) if bowl.own_variables else probe.read_off(bowl, 1.2)
        roaming = then(back, reading, pause(0.6), probe.to((0.7, -0.7), 1.2))
        first, second = map(self.style.typed, bowl.objective.variables)
        self.say("place" if bowl.own_variables else "your_place", moving, roaming, first=first, second=second)
        climbing = together(probe.unmeasure(), probe.to((1, -1.25), 0.9))
        self.say("height", then(climbing, probe.raise_loss(1.1), pause(0.4), probe.to((1, -0.9), 1)))
        loss = typed_loss(world, bowl)
        self.say("goal", loss.gather(probe.loss_tag), then(probe.to((0, 0), 2.2), self.flag.wave(0.9)))
        across, along = (
            Line(world, start * (1, 1.3), start * (1, -1.3), "across"),
            Line(world, start * (1, 0), (0, 0), "along"),
        )
        kept = [loss] if stays_in_its_corner(loss) else []
        steep = together(self.arena.clear(*kept), Tag(across, say("steep"), at=0.3, toward=0).with_subject())
        moving = eye.to(
            eye.shot(along, skater, self.flag, turn=84, rise=38, room=eye.room.inset(bottom=0.5, right=4.4), fill=0.95),
            1.8,
        )
        self.say("shape", steep, on("along", moving, after(0.5, Tag(along, say("gentle"), at=0.6).with_subject())))
        if not bowl.own_variables:
            probe, own = Probe(world, start), own_loss(world, bowl)
            self.say("own_axes", then(self.arena.clear(*kept), probe.measure(2.4), own.gather(*kept), pause(1.6)))
            self.hold(1)

    @beat
    def from_above(self) -> None:
        ring = Contour(self.world, self.start, self.experiment.settings.curvatures)
        rising = self.eye.to(self.eye.from_above(self.start * (1.2, 1.45), self.start * (-0.7, -0.75)), 1.8)
        self.say(
            "map",
            self.tidy(self.arena.clear()),
            rising,
            after(1.4, self.axes.appear(), ring.appear(), ring.reach.to(0.35, 2.2)),
        )

    @beat
    def slope(self) -> None:
        world, eye, [skater] = self.world, self.eye, self.arena.riders
        closing = eye.to(eye.shot(skater, turn=12, rise=14, fill=0.66), 2.3)
        self.say(
            "blind", self.tidy(self.arena.clear()), closing, after(1, world.darken(skater, 1.8), skater.feel("shrug"))
        )
        slope = Tag(tangent(skater), self.style.say("the_slope"), at=1, toward=0)
        self.say("feels", skater.feel("peer", 0.8), on("push", slope.with_subject()))

    @beat
    def descent(self) -> None:
        runs, world, eye, clock, say = self.experiment, self.world, self.eye, self.clock, self.style.say
        arena, [skater], run = self.arena, self.arena.riders, runs.careful
        push = LevelArrow(world, run.start, run.positions[1], "push")
        name, rule = Tag(push, say("the_push"), toward=-90), Formula(world, self.style.formula("gd"))
        cleared = self.tidy(arena.clear())
        moving = eye.to(eye.shot(skater.during(0, 1), push, turn=8, rise=13, room=eye.room.inset(0, 0.4, 0, 0.9)), 1.4)
        hop = together(skater.feel(None), clock.run(1, 2.6))
        self.say("kicks", cleared, moving, then(pause(0.4), name.with_subject(1.3), hop))
        notes = {"θ": say("position"), "η": say("step_size"), "∇f(θ)": say("slope_of_loss")}
        self.say("rule", then(rule.gather(name), rule.explain(notes), pause(0.6)))
        self.hold(0.8)
        self.aim(skater, push, rule)
        calm, slow = min(8, run.steps), min(14, run.steps)
        shown = together(arena.clear(self.axes), skater.appear(0.3), arena.counter.appear(), self.gauge.appear())
        self.say("settles" if runs.shows_the_swing else "settles_unseen", shown, clock.run(calm, 3.8), lr=run.rule.lr)
        if runs.creeps:
            moving = eye.to(eye.from_side(skater.during(calm, slow), self.flag), 2.2)
            self.say("creeps", self.axes.vanish(), moving, clock.run(slow, 3.4))
        outcome = runs.careful_outcome
        gaps = [] if outcome is Outcome.ARRIVED else [Gap(world, run, "text")]
        beside = gaps or [skater.at(run.steps) + np.r_[skater.beside_flag, 0]]
        moving = eye.to(eye.from_side(skater.during(0.3 * run.steps, run.steps), self.flag, *beside), 2.4)
        ending = then(clock.run(run.steps, 2), together(arena.react(skater, outcome), *map(Gap.measure, gaps)))
        self.say(
            f"careful_{outcome}",
            self.axes.vanish(),
            moving,
            ending,
            steps=run.steps,
            left=run.clean_positions[-1, 0],
        )
        self.hold(0.4)

    def aim(self, skater: Runner, push: LevelArrow, rule: Formula) -> None:
        """On the map: the two parts of the slope, and where they aim the first push."""
        runs, eye = self.experiment, self.eye
        slopes, home = (
            Slopes(self.world, runs.careful, runs.bowl),
            Line(self.world, self.start, (0, 0), "flag", is_dashed=True),
        )
        shot = eye.from_above(push, home, self.start * [(-0.72, 0), (1.15, 0)], room=eye.room.inset(top=0.25))
        rising = together(
            rule.vanish(), skater.vanish(0.8), eye.to(shot, 1.5), after(1.1, self.axes.appear(), slopes.show())
        )
        parts = then(together(push.light.to(0.35), slopes.reveal(1)), pause(0.3), slopes.reveal(0), pause(0.6))
        self.say("slopes" if runs.slope_is_lopsided else "slopes_mixed", rising, after(1.5, parts))
        whole = together(*(arrow.vanish() for arrow in slopes.arrows), push.light.to(1, 0.4))
        self.say(
            "push_misses" if runs.push_misses else "push_aims", whole, after(0.9, home.grow(1.2), self.flag.wave(1))
        )

    @beat
    def bolder(self) -> None:
        runs, eye, clock, arena = self.experiment, self.eye, self.clock, self.arena
        back, [skater], run = self.try_again(runs.edge), arena.riders, runs.edge
        mirror, bounces = Mirror(self.world, run, runs.settings.curvatures), min(3, run.steps)
        hops, room = skater.during(0, bounces), eye.room.inset(top=0.5)
        if runs.crawls:
            moving = eye.to(eye.from_end(hops, run.start * (0.8, 0), room=room), 1.8)
        else:  # from the end, a hop that also goes far along would not seem to land at the mirror image
            above = eye.from_above(hops, run.start * (1, -1), self.flag, room=room.inset(top=0.4))
            moving = together(eye.to(above, 1.8), after(1.4, self.axes.appear()))
        self.say("why_not_bolder", self.gauge.opened.to(1, 0.4), moving, back)
        bouncing = then(mirror.measure(), clock.run(1, 1.6), pause(0.4), clock.run(bounces, 1.9))
        self.say("edge", bouncing, lr=run.rule.lr)
        if runs.crawls:
            cleared = arena.clear(arena.counter, self.gauge, mirror.across_hop)
            # The skater goes back to the tail of the first hop, and so leaves its tip free.
            turning = eye.to(eye.shot(*mirror.arrows, skater.at(0), turn=-38, rise=34, room=room.inset(top=1)), 1.4)
            splitting = then(clock.rewind(0.8), together(mirror.along_hop.appear(), mirror.split()))
            self.say("edge_crawls", cleared, turning, splitting)
            self.hold(0.8)
        self.fly_out(mirror)

    def fly_out(self, mirror: Mirror) -> None:
        runs, eye, clock = self.experiment, self.eye, self.clock
        back, [skater], run = self.try_again(runs.reckless, ghosts=not runs.crawls), self.arena.riders, runs.reckless
        hops = int(min(skater.act.exit_step, run.steps, 9))
        floor = run.start * (min(0.8, run.at(skater.last_seen)[0] / run.start[0] + 0.15), 0)
        near, far = (
            eye.from_end(skater.during(0, 2), run.start * (0.8, 0)),
            eye.from_end(skater.during(0, skater.last_seen), floor),
        )
        growing = together(mirror.level.grow(0.6) if runs.crawls else pause(0), clock.run(hops, 3.2))
        self.say("reckless", then(eye.to(near, 1.3), eye.to(far, 3)), then(back, growing), lr=run.rule.lr)
        capped = after(1.4, self.gauge.safe_up_to(runs.limit, "gd"))
        if skater.act.exit_step < run.steps:
            self.say("reckless_flies", clock.run(skater.last_seen, 2.6), capped)
        else:
            self.say("reckless_grows", skater.feel("shrug"), capped)
        self.hold(0.4)

    @deeper(part_of="bolder")
    def gain(self) -> None:
        runs, eye, run = self.experiment, self.eye, self.experiment.bold
        back, [skater] = self.try_again(run), self.arena.riders
        moving = eye.to(eye.wide(skater.during(0, 20), self.flag, turn=33, rise=24), 1.2)
        hops = then(back, self.clock.run(min(3, run.steps), 1.5), self.clock.run(min(20, run.steps), 2.2))
        self.say("bold", moving, hops, lr=run.rule.lr)
        gaps = Gap(self.world, run, "gd"), Gap(self.world, runs.careful, "text", row=2.6)
        moving = eye.to(eye.from_side(skater.during(0.25 * run.steps, run.steps), self.flag, *gaps), 3)
        ending = together(skater.feel("weary"), *(gap.measure(1, 90 + 90 * eye.hand) for gap in gaps))
        left, before = (each.clean_positions[-1, 0] for each in (run, runs.careful))
        key = "bold_result" if runs.gains_little else "bold_result_unseen"
        riding = then(self.clock.run(run.steps, 3), ending)
        self.say(key, moving, self.gauge.opened.to(0, 0.4), riding, left=left, before=before)
        self.hold(1.8)

    @deeper
    def why(self) -> None:
        runs, eye = self.experiment, self.eye
        left, right = eye.room.columns(1, 1.1)
        chart = FactorChart(self.world, right, runs)
        cleared = self.tidy(self.arena.clear(), self.arena.restart(seconds=0.5))
        rising = eye.to(eye.from_above(self.start * (1, 1.2), self.start * (0, -1.2), room=left), 1.5)
        self.say("factor_rule", cleared, rising, after(1.2, chart.appear(), chart.slide_to(runs.careful.rule.lr, 4.5)))
        past = then(chart.slide_to(1.1 * runs.limit, 3.2), chart.slide_to(runs.limit, 1.3))
        self.say("steep_caps", past, curvature=runs.steep, limit=runs.limit)
        back = then(chart.slide_to(0.5 * runs.limit, 1.8), chart.slide_to(runs.limit, 1.8))
        self.say(
            "gentle_crawls" if runs.crawls else "gentle_keeps_up",
            back,
            curvature=runs.gentle,
            share=percent(runs.crawl),
        )

    @beat
    def momentum(self) -> None:
        runs, eye, clock, run, say = self.experiment, self.eye, self.clock, self.experiment.worked, self.style.say
        back, [skater] = self.try_again(run), self.arena.riders
        self.diagram = diagram = StepDiagram(skater, self.axes)
        close, whole = (
            eye.shot(skater.at(0), turn=14, rise=14, fill=0.62),
            eye.shot(skater.during(0, 1), diagram.first, turn=8, rise=14, fill=0.85),
        )
        moving = then(eye.to(close, 1.7), pause(0.4), eye.to(whole, 1))
        rolling = together(skater.feel(None, 0.3), clock.run(1, 1.6))
        shown = together(self.tidy(self.gauge.opened.to(0, 0.4)), self.arena.counter.stay(), self.gauge.stay())
        back = together(back, pause(1.2))  # the skater waits for the camera, even with nothing to clear away
        self.say(
            "what_if",
            shown,
            moving,
            then(back, skater.feel("ready"), pause(0.7), diagram.first.grow(0.7), rolling),
            lr=run.rule.lr,
        )
        self.say("stretch_map" if diagram.factor > 1 else "look_down", self.gauge.vanish(), diagram.open())
        self.say("keeps" if run.rule.gamma else "keeps_nothing", diagram.keep())
        self.say("adds", skater.feel("peer"), diagram.add_push())
        if runs.second_step_fights:
            self.say("fight", skater.feel(None), diagram.cancel_across())
            self.hold(0.8)
        self.say("agree" if runs.second_step_agrees else "along_parts", skater.feel(None), diagram.add_along())
        self.say("again" if runs.gathers_speed else "goes_on", diagram.third_step())
        rule = Formula(self.world, self.style.formula("momentum"))
        notes = {"v": say("next_move"), "γv": say("what_it_keeps"), "∇f(θ)": say("the_push")}
        if self.style.presentation.form == "outside":  # there v is no move, and the slope is no push
            notes = {"γv": say("what_it_keeps"), "∇f(θ)": say("the_slope")}
        cleared = diagram.make_room()
        writing = then(rule.gather(*diagram.names, seconds=1.6), rule.explain(notes), pause(2))
        self.say(
            "momentum_rule",
            cleared,
            writing,
            after(3.6, diagram.third.move.grow(0.8)),
            gamma=run.rule.gamma,
        )
        self.mark_poster()  # in case both fly out of the race

    @loop
    def race(self) -> None:
        runs, eye, arena, finish = self.experiment, self.eye, self.arena, self.experiment.race_finish
        back, (plain, rolling) = self.try_again(runs.plain, runs.momentum, seconds=1.3), arena.riders
        floor = rolling.places_up_to(finish) * (1, 0)  # where its swings dip
        rides = plain.during(0, finish), rolling.during(0, finish), floor
        shot = eye.shot(*rides, self.flag, turn=self.turn_for(31), rise=25)
        self.between_sentences(
            back, self.tidy(then(eye.to(self.diagram.map, 0.7), eye.to(shot, 1.2)), self.gauge.appear())
        )
        ending = together(*(arena.greet(rider, runs.outcome_at(rider.run, finish)) for rider in arena.riders))
        key = "race" if runs.settings.gamma else "race_alike"
        self.say(key, then(pause(0.3), arena.race(finish, 4.1, first=4), ending), lr=runs.plain.rule.lr)
        if any(rider.act.exit_step > finish for rider in arena.riders):
            self.mark_poster()

    @beat
    def verdict(self) -> None:
        runs, eye, arena, finish = self.experiment, self.eye, self.arena, self.experiment.race_finish
        plain, rolling = arena.riders
        said = {
            key: self.style.say(f"is_{runs.outcome_at(run, finish)}")
            for key, run in (("plain", plain.run), ("momentum", rolling.run))
        }
        reactions = (on(rider.tint, self.react(rider, finish)) for rider in arena.riders)
        late = [rider.during(0.1 * finish, finish) for rider in arena.riders if rider.act.exit_step > finish]
        room = eye.room.inset(4, 0, 1.6) if self.start[0] > 0 else eye.room.inset(1.6, 0, 4)
        paths = eye.from_above(*(rider.trail for rider in arena.riders), *late, self.flag, room=room)
        self.say("race_result", after(1.8, eye.to(paths, 2.2)), *reactions, **said)
        if runs.swing:
            calm = together(*(rider.feel(None, 0.3) for rider in arena.riders), self.clock.rewind(0.6))
            self.say(f"swing_{runs.swing}", self.axes.appear(), then(calm, arena.race(finish, 3.2, first=5)))
        if runs.top_speeds:
            self.compare_moves(plain, rolling)
        self.rematch()

    def rematch(self) -> None:
        runs, eye, arena, clock = self.experiment, self.eye, self.arena, self.clock
        run = runs.reckless_momentum
        back, [skater], finish = self.try_again(run, seconds=0.5), arena.riders, runs.finish(run)
        if runs.cuts_push_short:
            parts, rival = LevelSum.of_step(skater, 1), Spot(self.world, runs.reckless.positions[2], "gd")
            room = eye.room.inset(0.8, 0.3, 0.8, 0.6)
            shot = eye.shot(skater.during(0, 2), rival, parts.extent(), turn=0, rise=6, room=room)
            level = Span(self.world, run.positions[1], run.positions[1] * (1, -1), "text", 0.03, is_dashed=True)
            warning = together(
                level.appear(), rival.appear(), Tag(rival, self.style.say("push_alone"), toward=60).appear()
            )
            self.say("rematch", eye.to(shot, 1.8), then(back, pause(0.9), clock.run(1, 1.3)), lr=run.rule.lr)
            self.say("too_far", on("push", parts.feel(1.2)), after(1.8, warning))
            kept = Tag(parts.kept, self.style.say("what_it_keeps"), at=1, toward=0)
            left = Tag(parts.move, self.style.say("next_move"), at=1, toward=180)
            cutting = then(parts.coast(1), kept.appear(), parts.join(1.8), together(left.appear(), clock.run(2, 1.4)))
            self.say("cut_short", cutting)
        else:
            shot = eye.wide(skater.during(0, 2), turn=8, rise=16)
            self.say("rematch", eye.to(shot, 1.8), then(back, pause(0.9), clock.run(min(2, finish), 2)), lr=run.rule.lr)
        moving = eye.to(
            eye.wide(
                skater.during(0, finish),
                self.flag,
                turn=self.turn_for(31),
                rise=22,
                room=eye.room.inset(top=0.4),
            ),
            1.6,
        )
        ending = then(arena.race(finish, 2.2, first=finish), self.react(skater, finish))
        cleared = arena.clear(arena.counter, self.gauge)
        self.say("survives" if runs.survives else f"rematch_{run.outcome}", cleared, moving, ending)

    def compare_moves(self, plain: Runner, rolling: Runner) -> None:
        runs, eye = self.experiment, self.eye
        shot, lanes = lanes_of((plain, rolling), runs.steps_compared, runs.top_speeds)
        moving = after(0.6, eye.to(shot, 2))
        leaving = together(plain.vanish(0.6), rolling.vanish(0.6), self.axes.vanish(), self.world.shade.to(0.5))
        self.say("along_only", leaving, moving, *(lane.flatten(2.2) for lane in lanes))
        side = float(self.start[0] < 0)
        key = Formula(self.world, self.style.say("bar_key"), eye.room.at(side, 0.05), (side, 0), 5, 0.38)
        self.say("only_pushes", key.appear(), lanes[0].stand_up(2.4))
        self.say("builds", lanes[1].stand_up(3.4))
        slow, quick = (rounded(speed, trim=True) for speed in runs.top_speeds)
        self.say("top_speed", lanes[1].measure(), after(0.9, lanes[0].measure()), plain=slow, momentum=quick)
        self.hold(0.4)

    @deeper(part_of="verdict")
    def limit(self) -> None:
        runs, eye, run = self.experiment, self.eye, self.experiment.stable_momentum
        back, [rider] = self.try_again(run), self.arena.riders
        moving = eye.to(
            eye.wide(rider.during(0, run.steps), self.flag, turn=31, rise=22, room=eye.room.inset(left=3)), 1.4
        )
        ranges = together(self.gauge.opened.to(1), after(0.6, self.gauge.safe_up_to(runs.momentum_limit, "momentum")))
        riding = then(back, self.arena.race(runs.finish(run), 4.5), self.react(rider, run.steps))
        self.say("rematch_arrived", moving, ranges, riding, limit=runs.momentum_limit)

    @beat
    def takeaway(self) -> None:
        runs, eye, arena, start = self.experiment, self.eye, self.arena, self.start
        cleared = self.tidy(arena.clear(), *(rider.trail.fade_to_opacity(0.3, 0.8) for rider in arena.riders))
        across, along = (
            Line(self.world, start * (1, 1.3), start * (1, -1.3), "across"),
            Arrow(self.world, start * (1, 0), start * (0.25, 0), "along"),
        )
        rule = Formula(self.world, self.style.formula("momentum"), eye.room.at(0.5, 1), (0.5, 1), size=0.48)
        staying = [rider for rider in arena.riders if rider.act.exit_step > self.clock.value]
        shot = eye.wide(across, *staying, self.flag, turn=31, rise=22, room=eye.room.inset(top=1))
        steep, gentle = (
            Tag(line, self.style.say(key), at=share, toward=-20)
            for line, key, share in ((across, "limits_step", 0.92), (along, "gathers", 0.7))
        )
        lit = on("across", steep.with_subject(1.2)), on("momentum", rule.appear())
        is_helped = runs.momentum_helps
        gaining = [on("along", gentle.with_subject(1.5), self.flag.wave(2))] if is_helped else []
        self.conclude("takeaway" if is_helped else "takeaway_limits", cleared, eye.to(shot, 2.5), *lit, *gaining)
        self.hold(0.8)
