"""Look before you leap: Nesterov takes the gradient where momentum is about to carry it."""

from functools import partial

import numpy as np
from manim import Animation

from manim_momentum import Lesson, beat, deeper, loop
from manim_momentum.drawing.box import FRAME, Box
from manim_momentum.scenes.pictures.nesterov.envelope import Envelope
from manim_momentum.scenes.pictures.nesterov.ghost import Ghost, looking_ahead, reach_of
from manim_momentum.widgets import (
    Arena,
    Formula,
    Gauge,
    LevelSum,
    LossPlot,
    Reading,
    Runner,
    Skater,
    Spot,
    StepClock,
    Tag,
    TimePlot,
    after,
    on,
    pause,
    then,
    together,
)
from manim_momentum.widgets.looks import look_of, outcome_of
from manim_momentum.widgets.standings import Scores
from manim_momentum.widgets.world.camera import Shot, Subject
from manim_momentum.widgets.world.instrument import Instrument
from manim_momentum.widgets.world.valley import valley_world
from manim_momentum.words.numbers import rounded
from manim_momentum.words.phrase import Phrase
from optim.experiments.nesterov import CALM_SHARE, NesterovExperiment
from optim.outcome import Outcome
from optim.trajectory import Trajectory

_ROOMY_FIGURE = 3.0
"""In a shot whose figures are this tall, the rows of arrows under them are well apart."""


class Nesterov(Lesson):
    name = "nesterov"
    experiment: NesterovExperiment

    def setup(self) -> None:
        super().setup()
        runs = self.experiment
        behind_chart = runs.plain.start * (3, 0)
        self.world = valley_world([*runs.pair, *runs.heavy_pair, *runs.bold_pair], runs.ghost_places, behind_chart)
        self.arena = Arena(self.world, goal=(0, 0))
        self.eye, self.clock, self.flag = self.world.camera, self.arena.clock, self.arena.flag
        self.gauge = Gauge(self.world, "η", runs.settings.lr, 1.08 * max(runs.momentum_limit, runs.settings.lr))
        self.fill_the_frame(self.world)

    def try_again(self, *runs: Trajectory, seconds: float = 1.0) -> Animation:
        arena = self.arena
        back = together(arena.clear(arena.counter, self.gauge), arena.restart(*arena.line_up(*runs), seconds=seconds))
        return self.tidy(then(back, self.gauge.to(runs[0].rule.lr, 0.2)))

    def half_pipe(self, *subjects: Subject, top: float = 0.7) -> Shot:
        return self.eye.shot(*subjects, turn=0, rise=6, room=self.eye.room.inset(0.6, 0.3, 0.6, top))

    @beat
    def overshoot(self) -> None:
        runs, eye, arena, run = self.experiment, self.eye, self.arena, self.experiment.openings[0]
        [skater] = arena.riders = arena.line_up(run)
        self.add(skater.enter())
        eye.cut_to(eye.shot(skater.during(0, 0.5), turn=8, rise=9, fill=0.75))
        moving = eye.to(eye.shot(skater.during(0, 2), turn=0, rise=8, fill=0.9), 1.8)
        self.say("sails" if runs.climbs else "sets_out", moving, after(0.3, self.clock.run(2, 3)))
        closer = eye.to(eye.shot(skater.at(2), run.positions[1], turn=-8, rise=8, fill=0.75), 2)
        self.say("could_know" if runs.climbs else "could_look", closer, skater.feel("shrug"))
        [looker] = arena.line_up(runs.openings[1])
        self.sums = [LevelSum.of_step(rider, 1) for rider in (skater, looker)]
        self.phantom = Ghost(self.world, run.positions[1], runs.openings[1].lookaheads[1])
        self.second_step = skater.during(1, 2), looker.at(2), self.phantom.at(1), *(each.extent() for each in self.sums)
        self.close = self.half_pipe(*self.second_step, top=0.45)
        if not FRAME.grown(-0.2).contains(self.close().project(self.world.landscape.lift(run.start))):
            self.close = self.half_pipe(*self.second_step, run.start, top=0.45)
        shown = together(skater.feel(None), self.gauge.appear(), arena.counter.appear())
        self.say(
            "drop_in",
            shown,
            eye.to(self.close, 2),
            after(0.4, self.clock.run(1, 1.6)),
            lr=run.rule.lr,
            gamma=run.rule.gamma,
        )
        self.own_step(skater)

    def own_step(self, skater: Runner) -> None:
        runs, own, say = self.experiment, self.sums[0], self.style.say
        way = [skater.during(1, 2)]
        if runs.settings.gamma:
            self.say(
                "carried",
                own.coast(1.6),
                after(
                    1, own.plumbs[1].grow(0.6), Tag(own.kept, say("what_it_keeps"), at=1, toward=0, avoid=way).appear()
                ),
            )
        self.say(
            "feels_little" if runs.feels_little else "feels_here",
            skater.feel("peer"),
            after(0.8, then(own.feel(0.9), pause(0.7), own.join(1.8))),
        )
        heights = dict(
            zip(
                ("first", "second", "third"),
                (rounded(y, trim=True) for y in skater.run.clean_positions[:3, 1]),
                strict=True,
            )
        )
        name, spots = (
            Tag(own.move, look_of(skater.run).title, at=1, toward=0, avoid=way),
            [Spot(self.world, place, "momentum") for place in skater.run.positions[:3]],
        )
        self.left_behind = own.move, name, spots[2]
        marks = [
            together(spot.appear(), Tag(spot, height, toward=side).appear())
            for spot, height, side in zip(spots, heights.values(), (60, -150, -30), strict=True)
        ]
        self.say(
            "overshoots" if runs.overshoots else "no_overshoot",
            skater.feel(None),
            name.appear(),
            then(together(*marks[:2]), self.clock.run(2, 2.2), marks[2], pause(1.6)),
            **heights,
        )

    @beat
    def look_ahead(self) -> None:
        runs, arena, own, ghost, say = self.experiment, self.arena, self.sums[1], self.phantom, self.style.say
        [before], [skater] = arena.riders, arena.line_up(runs.openings[1])
        cleared, arena.riders = arena.clear(self.gauge, arena.counter, *self.left_behind), [skater]
        back = self.tidy(cleared, then(self.clock.run(1, 0.9), together(before.vanish(0.4), skater.appear(0.4))))
        place = Tag(ghost, self.style.formula("ghost"), "ghost", at=ghost.at(1)[-1], toward=10, avoid=[ghost.at(1)])
        coasting = then(
            back,
            pause(0.4),
            together(ghost.coast(2.2), own.coast(2.2)),
            together(own.plumbs[1].grow(0.5), place.appear()),
        )
        self.say("coast" if runs.settings.gamma else "no_coast", coasting)
        self.say("feel", on("nesterov", ghost.feel("peer"), after(0.4, own.feel(1.5))))
        self.mark_poster()
        name = Tag(own.move, look_of(skater.run).title, at=1, toward=180)
        self.say(f"push_{runs.ghost_effect}", then(pause(0.4), own.join(2.6), name.appear(), self.clock.run(2, 1.6)))
        old, new = (
            Formula(self.world, self.style.formula(method), self.eye.room.at(0, 1), (0, 1), room=7.2, size=0.46)
            for method in ("before_looking", "nesterov")
        )
        corner = Box(FRAME.left, new.words.box.bottom - 0.8, new.words.box.right + 0.2, FRAME.top)
        has_room = self.eye.clears(self.close, [corner], skater.at(2), ghost.at(1))
        self.say(
            "rule",
            self.gauge.vanish(),
            together() if has_room else self.eye.to(self.half_pipe(*self.second_step, top=1.6), 0.8),
            then(
                pause(0.3),
                old.appear(),
                pause(1.4),
                new.gather(old, place, seconds=2.2),
                new.explain({"ghost": say("ghosts_place")}),
                pause(2.5),
            ),
        )

    @loop
    def ghost(self) -> None:
        runs, arena = self.experiment, self.arena
        back, [skater] = self.try_again(runs.openings[1], seconds=0.8), arena.riders
        shot = self.half_pipe(skater.during(0, 4), *reach_of(skater, (1, 2)))
        self.between_sentences(back, self.tidy(self.eye.to(shot, 1), self.gauge.stay()))
        steps = (looking_ahead(skater, step, seconds) for step, seconds in ((1, 3.2), (2, 2.8)))
        self.say("ghost" if runs.settings.gamma else "no_coast", then(self.clock.run(1, 1), *steps))

    @beat
    def damping(self) -> None:
        runs, eye, arena, steps = self.experiment, self.eye, self.arena, self.experiment.swing_steps
        back, riders = self.try_again(*runs.pair), arena.riders
        self.envelopes = {
            rider: Envelope(rider, bounds) for rider in riders if len(bounds := runs.envelope(rider.run, steps))
        }
        moving = eye.to(eye.wide(*(rider.during(0, steps) for rider in riders), self.flag, turn=24, rise=24), 2)
        self.say("both", self.flag.stay(), moving, then(back, pause(0.7), arena.race(steps, 5, first=4)))
        ways = (part for rider in riders for part in (rider.trail, rider.at(steps)))
        moving = eye.to(eye.from_above(*ways, *self.envelopes.values(), self.flag), 2.4)
        self.names = {
            rider: self.on_outline(rider, self.style.say("swing_of", method=look_of(rider.run).title))
            for rider in self.envelopes
        }
        outlines = (
            on(rider.tint, outline.grow(1.5), after(1, self.names[rider].appear()))
            for rider, outline in self.envelopes.items()
        )
        self.say("outlines", moving, self.world.shade.to(0.3), *outlines)
        self.say(f"closes_{runs.damping}", *(rider.light.to(0.4) for rider in riders))

    def on_outline(self, rider: Runner, text: Phrase) -> Tag:
        return Tag(
            self.envelopes[rider],
            text,
            at=0.09 if rider.tint == "momentum" else 0.53,
            toward=135 if rider.tint == "momentum" else -20,
        )

    @deeper(part_of="damping")
    def rates(self) -> None:
        runs, arena = self.experiment, self.arena
        rates = {run.method: rounded(runs.rate_across(run)) for run in runs.pair}
        lit = self.world.spotlight()
        tags = {
            rider: self.on_outline(rider, self.style.say("per_step", rate=rates[rider.run.method]))
            for rider in self.names
        }
        renamed = (on(rider.tint, then(self.names[rider].vanish(), tag.appear())) for rider, tag in tags.items())
        self.say(f"damping_{runs.damping}", lit, *renamed, **rates)
        if runs.plain_damps_faster_but_crawls:
            [plain] = arena.line_up(runs.plain)
            back = together(self.clock.rewind(0.7), *(tag.vanish() for tag in tags.values()))
            again = then(back, plain.appear(), arena.race(runs.swing_steps, 3))
            self.say("plain_damps", again, rate=rounded(runs.rate_across(runs.plain), trim=True))

    @deeper
    def not_faster(self) -> None:
        runs, clock, room = self.experiment, StepClock(), self.eye.room.inset(bottom=0.2, top=0.6)
        three, (left, right) = [runs.plain, *runs.pair], room.columns(1, 1)
        along = TimePlot(left, three, 0, self.style.say("along").colored("along"))
        charts = Instrument(self.world, room, along, along.curves(three, clock), Scores(right, three, clock))
        leaving = (thing.vanish() for thing in (*self.arena.riders, self.flag))
        cleared = self.tidy(self.arena.clear(self.gauge), *leaving)
        self.say(
            "not_faster" if runs.is_calmer_but_behind else "whole_run",
            cleared,
            charts.appear(),
            after(0.5, clock.run(runs.settings.steps, 5)),
        )
        if runs.plain_damps_faster_but_crawls:
            self.say("plain_crawls", then(clock.rewind(0.5), clock.run(runs.settings.steps, 3)))

    @beat
    def brake(self) -> None:
        runs, world, arena, say = self.experiment, self.world, self.arena, self.style.say
        (gentle, steep), lr = runs.settings.curvatures, runs.settings.lr
        floor, velocity = runs.momentum.start * (1, 0), -1.15 * runs.momentum.start[1]
        kept, bend = runs.settings.gamma * velocity, world.bend
        skater = Skater(
            world, Trajectory(np.array([floor - (0, velocity), floor]), np.zeros(2), "nesterov"), StepClock(1)
        )
        skater.remove(skater.trail)
        ghost, parts = (
            Ghost(world, floor, floor + np.array([0, kept])),
            LevelSum(world, floor, kept, lambda: -lr * steep * bend.value * kept, kept, "nesterov"),
        )
        shot = self.half_pipe(skater, ghost.at(1), parts.extent(), floor - (0, 0.45 * velocity), top=1.3)
        left = Tag(
            parts.move,
            lambda: self.style.formula(
                "share v", share=rounded(runs.effective_gamma(steep * bend.value), 2, trim=True)
            ),
            at=1,
            toward=180,
        )
        curvature = Reading(world, lambda: say("curvature_is", curvature=rounded(steep * bend.value, 2, trim=True)))
        cleared = self.tidy(arena.clear(), arena.restart(seconds=0.4), self.flag.vanish())
        flat = then(
            together(cleared, self.eye.to(shot, 2.2)),
            bend.to(gentle / steep, 1.5),
            skater.appear(),
            together(ghost.coast(1.2), parts.coast(1.2)),
        )
        self.say("why", flat)
        reading = Tag(parts.push, say("brake_word"), at=parts.push.extent()[0], toward=0)
        self.say(
            "flat" if runs.hardly_brakes_along else "flat_brakes",
            then(
                together(parts.plumbs[1].grow(0.4), parts.push.grow(0.4), reading.appear()),
                parts.move.grow(1),
                left.appear(),
                curvature.appear(),
            ),
        )
        self.say("bend" if runs.settings.gamma else "bend_in_vain", bend.to(1, 4.2))
        coasted = Tag(parts.kept, self.style.formula("γv"), at=1, toward=20)
        self.explain_brake(parts, ghost, coasted, reading)
        along, across = (rounded(runs.effective_gamma(curvature), 2, trim=True) for curvature in (gentle, steep))
        on_wall = ghost.at(1)
        on_flat = on_wall - (0, 0, on_wall[:, 2].min())
        keeps = say("momentum_keeps", gamma=runs.settings.gamma)
        unbraked = Tag(parts.kept, keeps, "momentum", at=1, toward=20, avoid=[on_wall, on_flat])
        self.say(
            "no_brake", coasted.vanish(), after(0.4, parts.kept.grow(1.2), unbraked.appear()), gamma=runs.settings.gamma
        )
        self.say("brake_along", on("along", bend.to(gentle / steep, 1.1)), kept=along)
        self.hold(0.6)
        self.say(
            "brake_reverses" if runs.effective_gamma(steep) < 0 else "brake_across",
            on("across", bend.to(1, 1.1)),
            kept=across,
        )
        self.hold(1.2)

    def explain_brake(self, parts: LevelSum, ghost: Ghost, coasted: Tag, reading: Tag) -> None:
        """Each arrow gets its length in symbols, and those make the formula."""
        formula = self.style.formula
        slope = Tag(ghost, self.style.say("slope_there"), "text", toward=0, avoid=[ghost.at(1)])
        pushed = Tag(parts.push, formula("ηλγv"), at=0, toward=-20)
        self.say("slope_is", coasted.appear(), on("text", slope.appear()))
        self.say("push_is", reading.vanish(), after(0.5, pushed.appear()), parts.push.grow(1.5))
        rule = Formula(self.world, formula("kept_share"), (0.6, self.eye.room.top + 0.1), room=6.4, size=0.48)
        self.say(
            "brake",
            after(0.3, rule.gather(coasted, pushed, seconds=2)),
            slope.vanish(),
            after(2.4, parts.move.grow(1.2)),
        )
        self.hold(0.6)

    @beat
    def payoff(self) -> None:
        runs, eye, arena, pair = self.experiment, self.eye, self.arena, self.experiment.heavy_pair
        back, (left, right) = self.try_again(*pair, seconds=0.3), eye.room.inset(top=0.5).columns(1.75, 1)
        steps, plot = runs.settings.steps, LossPlot(right.inset(bottom=1.2), pair)
        chart = Instrument(self.world, right.inset(bottom=1.2), plot, plot.curves(pair, self.clock))
        moving = eye.to(
            eye.from_above(*(rider.during(0, steps) for rider in arena.riders), room=left.inset(top=0.4)), 2.2
        )
        half, shown = steps // 2 + 1, together(self.flag.stay(), arena.counter.stay())
        setting = Reading(self.world, lambda: self.style.formula("[carried|γ = gamma]", gamma=pair[0].rule.gamma))
        self.say(
            "heavy",
            shown,
            moving,
            then(back, pause(1.6), together(chart.appear(), setting.appear()), arena.race(half, 5)),
            gamma=pair[0].rule.gamma,
        )
        if runs.only_nesterov_calms:
            self.say("heavy_calm" if runs.dips_at_flag else "heavy_still", self.clock.run(CALM_SHARE * steps, 5))
        again = [self.clock.rewind(0.6)] if half >= steps else []
        self.say(f"heavy_{runs.heavy_verdict}", then(*again, self.clock.run(steps, 3)))

    @beat
    def price(self) -> None:
        runs, eye, arena, (rolling, looking) = self.experiment, self.eye, self.arena, self.experiment.bold_pair
        back, [skater] = self.try_again(runs.bold_opening), arena.riders
        steps = range(1, int(min(skater.act.exit_step + 1, skater.run.steps)))
        # The ghosts climb so high that a level view of them would make all else tiny.
        framed = partial(
            eye.shot, skater.during(0, steps.stop), turn=0, rise=42, room=eye.room.inset(0.6, 0.15, 0.6, 0.2)
        )
        spread = max(_ROOMY_FIGURE / (self.world.rider_size * framed(*reach_of(skater, steps))().scale), 1)
        shot = framed(*reach_of(skater, steps, spread))
        self.say(
            "bold",
            self.flag.vanish(),
            self.gauge.stay(),
            eye.to(shot, 2.4),
            then(back, pause(0.9), self.clock.run(1, 1.5)),
            lr=looking.rule.lr,
            gamma=looking.rule.gamma,
        )
        overshooting = then(pause(0.1), *(looking_ahead(skater, step, 3.6, spread) for step in steps))
        self.say("price" if runs.settings.gamma else "no_price", overshooting)
        back, riders = self.try_again(rolling, looking, seconds=0.7), arena.riders
        last = runs.rematch_steps
        ways = riders[0].during(0, last), riders[1].during(0, last if rolling.outcome is Outcome.DIVERGED else 3)
        moving = eye.to(eye.wide(*ways, self.flag, turn=22, rise=19, room=eye.room.inset(left=1.5)), 1.3)
        limits = (
            self.gauge.safe_up_to(limit, run.method, 0.6)
            for limit, run in ((runs.nesterov_limit, looking), (runs.momentum_limit, rolling))
        )
        ending = together(*(arena.react(rider, rider.run.outcome) for rider in riders))
        self.say("rematch", self.flag.appear(), moving, then(back, arena.race(last, 4, first=4)))
        self.say("bold_result", ending, momentum=outcome_of(rolling), nesterov=outcome_of(looking))
        if runs.settings.gamma:
            self.say(
                "smaller_step",
                self.gauge.opened.to(1, 0.4),
                after(0.5, then(*limits)),
                limit=rounded(runs.nesterov_limit),
                other=rounded(runs.momentum_limit, trim=True),
            )
            self.hold(0.8)

    @beat
    def takeaway(self) -> None:
        runs, arena = self.experiment, self.arena
        back, [skater] = self.try_again(runs.openings[1], seconds=0.6), arena.riders
        shot = self.half_pipe(skater.during(1, 2), self.phantom.at(1), LevelSum.of_step(skater, 1).extent(), top=1.1)
        rule = Formula(self.world, self.style.formula("nesterov"), (0, self.eye.room.top + 0.1), room=8, size=0.46)
        ghost, parts = Ghost(self.world, *self.phantom.run.positions), LevelSum.of_step(skater, 1)
        leaving = self.tidy(self.flag.vanish(), self.gauge.vanish(), arena.counter.vanish())
        coasting = together(ghost.coast(1.3), parts.coast(1.3), rule.appear())
        self.conclude(
            "takeaway",
            leaving,
            self.eye.to(shot, 1.4),
            then(back, self.clock.run(1, 1), coasting, parts.feel(1), parts.join(1.4), self.clock.run(2, 1.2)),
        )
        self.hold(1)
