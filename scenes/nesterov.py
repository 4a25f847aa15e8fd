"""Look before you leap: Nesterov takes the gradient where momentum is about to carry it."""

from functools import partial

import numpy as np
from manim import Animation

from manim_momentum import Lesson, beat, deeper, loop
from manim_momentum.drawing.box import FRAME, Box
from manim_momentum.drawing.shapes import LINE
from manim_momentum.scenes.pictures.nesterov.envelope import Envelope
from manim_momentum.scenes.pictures.nesterov.ghost import Ghost, looking_ahead, reach_of
from manim_momentum.scenes.pictures.nesterov.slope import section, tangent
from manim_momentum.widgets import (
    Arena,
    Arrow,
    Formula,
    Gauge,
    LevelSum,
    Line,
    LossPlot,
    Reading,
    Runner,
    Skater,
    Span,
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
from manim_momentum.widgets.widget import Sketch
from manim_momentum.widgets.world.camera import Shot, Subject
from manim_momentum.widgets.world.instrument import Instrument
from manim_momentum.widgets.world.valley import valley_world
from manim_momentum.words.numbers import rounded
from manim_momentum.words.phrase import Phrase
from optim.experiments.nesterov import NesterovExperiment
from optim.outcome import Outcome
from optim.trajectory import Trajectory

_ROOMY_FIGURE = 3.0
"""In a shot whose figures are this tall, the rows of arrows under them are well apart."""


def dip_note(plot: LossPlot, run: Trajectory, clock: StepClock) -> Sketch:
    """The loss dips where the run first passes the minimum."""
    passed = int((run.positions[:, 0] / run.start[0] < 0).argmax())
    step = passed - int(run.losses[passed - 1] < run.losses[passed])
    x, y = plot.at(step, run.losses[step])
    place, words = (x + 0.15, max(y, plot.area.bottom + 0.2)), plot.style.say("passes_flag")
    return Sketch(
        lambda: (
            [plot.letter(words, place, (0, 0.5), color="nesterov", room=max(plot.area.right - x - 0.2, 1))]
            * (clock.step > step)
        )
    )


class Nesterov(Lesson):
    name = "nesterov"
    experiment: NesterovExperiment

    def setup(self) -> None:
        super().setup()
        runs = self.experiment
        behind_chart = runs.plain.start * [(3, 0), (-3, 0)]
        self.world = valley_world([*runs.pair, *runs.heavy_pair, *runs.bold_pair], runs.ghost_places, behind_chart)
        self.world.camera.usual_turn = -32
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
        self.cut = section(self.world, run.positions[1])
        self.add(skater.enter(), self.cut.enter())
        self.add(self.flag.enter())
        eye.cut_to(eye.wide(skater.during(0, 2), self.flag, turn=-20, rise=13, room=eye.room.inset(top=0.5)))
        self.say("sails" if runs.climbs else "sets_out", self.flag.wave(), after(0.5, self.clock.run(2, 3)))
        closer = eye.to(eye.shot(skater.during(0, 2), turn=0, rise=8, fill=0.9), 2.4)
        self.say("could_know" if runs.climbs else "could_look", closer, self.flag.vanish(0.8), skater.feel("shrug"))
        [looker] = arena.line_up(runs.openings[1])
        self.sums = [LevelSum.of_step(skater, 1, move_row=1.7), LevelSum.of_step(looker, 1)]
        self.phantom = Ghost(self.world, run.positions[1], runs.openings[1].lookaheads[1])
        self.second_step = skater.during(1, 2), looker.at(2), self.phantom.at(1), *(each.extent() for each in self.sums)
        self.close = self.half_pipe(*self.second_step, top=0.45)
        if not FRAME.grown(-0.2).contains(self.close().project(self.world.landscape.lift(run.start))):
            self.close = self.half_pipe(*self.second_step, run.start, top=0.45)
        last = self.sums[0].last_move(run.velocities[1, 1], "momentum")
        name = Tag(last, self.style.say("last_move"), at=0.5, toward=-90)
        shown = together(skater.feel(None), arena.counter.appear(), after(2.2, name.with_subject(1.2)))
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
        runs, own, say, way = self.experiment, self.sums[0], self.style.say, [skater.during(1, 2)]
        names = (
            Tag(own.kept, say("kept_part"), at=1, toward=15, avoid=way),
            Tag(own.push, say("push_part"), at=own.push.extent()[0], toward=-5, avoid=way),
        )
        if runs.settings.gamma:
            self.say("carried", own.coast(1.6), after(1, own.plumbs[1].grow(0.6), names[0].appear()))
        slope = tangent(self.world, skater.run.positions[1])
        feeling = then(
            slope.grow(0.7), pause(0.4), own.feel(0.9), pause(0.5), together(own.join(1.8), after(1, names[1].appear()))
        )
        self.say("feels_little" if runs.feels_little else "feels_here", skater.feel("peer"), after(0.5, feeling))
        name = Tag(own.move, say("move_of", method=look_of(skater.run).title), at=1, toward=0, avoid=way)
        landing = Spot(self.world, skater.run.positions[2], "momentum")
        going = then(self.clock.run(2, 1.8), landing.appear())
        self.say("shoots_up" if runs.climbs else "moves_on", skater.feel(None), name.appear(), going)
        self.old_rule = rule = self.in_corner("before_looking")
        notes = {
            "v": say("the_move"),
            "γv": say("what_it_keeps"),
            "∇f(": say("slope_of_loss"),
            "← θ": say("place_word"),
        }
        self.left_behind = own.move, name, landing, rule
        self.say("old_rule", then(rule.gather(*names[not runs.settings.gamma :]), rule.explain(notes, 0.4), pause(1.4)))

    def in_corner(self, name: str, row: int = 0) -> Formula:
        place = self.eye.room.inset(left=0.3, top=0.8 * row).at(0, 1)
        return Formula(self.world, self.style.formula(name), place, (0, 1), room=7.6, size=0.46)

    @deeper(part_of="overshoot")
    def figures(self) -> None:
        runs, [skater] = self.experiment, self.arena.riders
        heights = [rounded(y, trim=True) for y in skater.run.clean_positions[:3, 1]]
        spots = [Spot(self.world, place, "momentum") for place in skater.run.positions[:3]]
        marks = [
            together(spot.appear(), Tag(spot, height, toward=side).appear())
            for spot, height, side in zip(spots, heights, (60, -150, -30), strict=True)
        ]
        again = then(self.clock.rewind(0.7), marks[0], self.clock.run(1, 1), marks[1], self.clock.run(2, 1), marks[2])
        values = dict(zip(("first", "second", "third"), heights, strict=True))
        self.say("overshoots" if runs.overshoots else "no_overshoot", again, **values)

    @beat
    def look_ahead(self) -> None:
        runs, arena, own, ghost, say = self.experiment, self.arena, self.sums[1], self.phantom, self.style.say
        [before], [skater] = arena.riders, arena.line_up(runs.openings[1])
        cleared, arena.riders = arena.clear(self.gauge, arena.counter, self.cut, *self.left_behind), [skater]
        back = self.tidy(cleared, then(self.clock.run(1, 0.9), together(before.vanish(0.4), skater.appear(0.4))))
        place = Tag(ghost, self.style.formula("ghost"), "ghost", at=ghost.at(1)[-1], toward=10, avoid=[ghost.at(1)])
        coasting = then(
            back,
            pause(0.4),
            together(ghost.coast(2.2), own.coast(2.2)),
            together(own.plumbs[1].grow(0.5), place.appear()),
        )
        self.say("coast" if runs.settings.gamma else "no_coast", coasting)
        slope = tangent(self.world, ghost.run.positions[1])
        self.say("feel", on("nesterov", ghost.feel("peer"), then(slope.grow(0.7), pause(0.3), own.feel(1.5))))
        self.mark_poster()
        name = Tag(own.move, say("move_of", method=look_of(skater.run).title), at=1, toward=180)
        self.say(f"push_{runs.ghost_effect}", then(pause(0.4), own.join(2.6), name.appear(), self.clock.run(2, 1.6)))
        old, new = self.in_corner("before_looking"), self.in_corner("nesterov", 1)
        corner = Box(FRAME.left, new.words.box.bottom - 0.8, new.words.box.right + 0.2, FRAME.top)
        has_room = self.eye.clears(self.close, [corner], skater.at(2), ghost.at(1))
        self.say(
            "rule",
            together() if has_room else self.eye.to(self.half_pipe(*self.second_step, top=2.2), 0.8),
            then(
                together(self.old_rule.vanish(), old.appear(0.3)),
                pause(0.8),
                new.gather(place, seconds=1.8),
                new.explain({"ghost": say("ghosts_place")}),
                pause(3.6),
            ),
        )

    @loop
    def ghost(self) -> None:
        runs, arena = self.experiment, self.arena
        back, [skater] = self.try_again(runs.openings[1], seconds=0.8), arena.riders
        shot = self.half_pipe(skater.during(0, 4), *reach_of(skater, (1, 2)))
        self.between_sentences(
            back,
            self.tidy(self.eye.to(shot, 1), self.gauge.stay()),
            after(0.4, section(self.world, skater.run.positions[2]).appear()),
        )
        steps = (looking_ahead(skater, step, seconds) for step, seconds in ((1, 3.2), (2, 2.8)))
        self.say("ghost" if runs.settings.gamma else "no_coast", then(self.clock.run(1, 1), *steps))

    @beat
    def damping(self) -> None:
        runs, arena, steps = self.experiment, self.arena, self.experiment.swing_steps
        back, riders = self.try_again(*runs.pair), arena.riders
        self.envelopes = {
            rider: Envelope(rider, bounds) for rider in riders if len(bounds := runs.envelope(rider.run, steps))
        }
        ways = (part for rider in riders for part in (rider.during(0, steps), rider.run.positions[: steps + 1]))
        moving = self.swoop_to(self.left_to_right(*ways, *self.envelopes.values()))
        goal = Tag(self.flag, self.style.say("minimum"), "flag", toward=-20)
        arriving = together(moving, self.flag.stay(), after(2.4, goal.appear()))
        self.say("both", then(back, arriving, arena.race(steps, 5.5, first=5)))
        self.names = {
            rider: self.on_outline(rider, self.style.say("swing_of", method=look_of(rider.run).title))
            for rider in self.envelopes
        }
        outlines = (
            on(rider.tint, outline.grow(1.5), after(1, self.names[rider].appear()))
            for rider, outline in self.envelopes.items()
        )
        self.say("outlines", self.world.shade.to(0.3), *outlines)
        lit = [
            thing for rider, outline in self.envelopes.items() if rider.tint == "nesterov" for thing in (rider, outline)
        ]
        self.say(f"closes_{runs.damping}", after(1, self.world.spotlight(*lit, self.flag, seconds=0.8)))
        self.hold(0.8)

    def left_to_right(self, *subjects: Subject, room: Box | None = None) -> Shot:
        """The way along the valley reads like the time axis of a plot."""
        return self.eye.shot(*subjects, self.flag, turn=-90, rise=68, room=room or self.eye.room.inset(top=0.2))

    def on_outline(self, rider: Runner, text: Phrase) -> Tag:
        return Tag(
            self.envelopes[rider],
            text,
            at=0.12 if rider.tint == "momentum" else 0.56,
            toward=-40 if rider.tint == "momentum" else 170,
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
        crossing = Trajectory(np.array([floor - (0, velocity), floor]), np.zeros(2), "nesterov")
        skater = Skater(world, crossing, StepClock(0.4))
        skater.remove(skater.trail)
        self.on_ramp = ghost = Ghost(world, floor, floor + np.array([0, kept]))
        self.braking = parts = LevelSum(world, floor, kept, lambda: -lr * steep * bend.value * kept, kept, "nesterov")
        shot = self.half_pipe(skater.at(1), ghost.at(1), parts.extent(), floor - (0, 0.45 * velocity), top=1.1)
        cleared = self.tidy(arena.clear(), arena.restart(seconds=0.4), self.flag.vanish())
        flat = then(
            together(
                cleared,
                self.eye.to(shot, 2.2),
                after(1.2, section(world, floor).appear(), bend.to(gentle / steep, 1.6)),
            ),
            together(skater.appear(), skater.clock.run(1, 1)),
            together(ghost.coast(1.2), parts.coast(1.2)),
        )
        self.say("why", flat)
        self.names_on_ramp = names = (
            Tag(parts.kept, say("what_it_keeps"), at=1, toward=25),
            Tag(parts.push, say("brake_word"), at=parts.push.extent()[0], toward=-10),
            Tag(parts.move, say("next_move"), at=0, toward=-150),
        )
        feeling = together(
            parts.plumbs[1].grow(0.4), *(tangent(world, place).grow(0.6) for place in ghost.run.positions)
        )
        braking = then(
            names[0].appear(),
            feeling,
            together(parts.push.grow(0.4), names[1].appear()),
            parts.move.grow(1),
            names[2].appear(),
        )
        self.say("flat" if runs.hardly_brakes_along else "flat_brakes", braking)
        self.say("bend" if runs.settings.gamma else "bend_in_vain", bend.to(1, 5))
        self.hold(0.8)

    @deeper(part_of="brake")
    def share_kept(self) -> None:
        runs, world, say, parts, ghost = self.experiment, self.world, self.style.say, self.braking, self.on_ramp
        (gentle, steep), bend = runs.settings.curvatures, world.bend

        def share() -> Phrase:
            return self.style.formula("share v", share=rounded(runs.effective_gamma(steep * bend.value), 2, trim=True))

        curvature = Reading(world, lambda: say("curvature_is", curvature=rounded(steep * bend.value, 2, trim=True)))
        renaming = then(together(*(name.vanish() for name in self.names_on_ramp)), curvature.appear())
        coasted = Tag(parts.kept, self.style.formula("γv"), at=1, toward=20)
        self.explain_brake(parts, ghost, coasted, together(renaming, Tag(parts.move, share, at=1, toward=180).appear()))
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

    def explain_brake(self, parts: LevelSum, ghost: Ghost, coasted: Tag, opening: Animation) -> None:
        """Each arrow gets its length in symbols, and those make the formula."""
        formula = self.style.formula
        slope = Tag(ghost, self.style.say("slope_there"), "text", toward=0, avoid=[ghost.at(1)])
        pushed = Tag(parts.push, formula("ηλγv"), at=0, toward=-20)
        self.say("slope_is", then(opening, coasted.appear()), on("text", slope.appear()))
        self.say("push_is", after(0.5, pushed.appear()), parts.push.grow(1.5))
        rule = Formula(self.world, formula("kept_share"), (0.6, self.eye.room.top + 0.1), room=6.4, size=0.48)
        self.say(
            "brake",
            after(0.3, rule.gather(coasted, pushed, seconds=2)),
            slope.vanish(),
            after(2.4, parts.move.grow(1.2)),
        )
        self.hold(0.6)

    @beat(part_of="brake")
    def two_ways(self) -> None:
        """One step from the floor, for a skater who comes in at a slant."""
        runs, world, say = self.experiment, self.world, self.style.say
        before, here, ahead, there = runs.slanted_step
        skater = Skater(world, Trajectory(np.array([before, here, there]), np.zeros(3), "nesterov"), StepClock(1))
        skater.remove(skater.trail)
        ghost, start = Ghost(world, here, ahead), runs.plain.start
        across = Line(world, start * (1.05, 0.9), start * (1.05, -0.9), "across")
        along = Line(world, start * (1.05, 0), (0, 0), "along", LINE, is_dashed=True)
        ways = (
            Tag(across, say("sharp_across"), at=0.8, toward=180),
            Tag(along, say("gentle_along"), at=0.85, toward=-90),
        )
        kept, push, move = (
            Arrow(world, tail, tip, color)
            for tail, tip, color in ((here, ahead, "carried"), (ahead, there, "push"), (here, there, "nesterov"))
        )
        shot = self.eye.from_above(
            skater, ghost.at(1), move, self.flag, turn=-90, room=self.eye.room.inset(1, 0.9, 1, 0.9)
        )
        arriving = together(
            self.tidy(self.arena.clear()),
            self.flag.appear(),
            self.eye.to(self.eye.wide(across, self.flag, turn=-30, rise=20), 2),
            after(0.3, across.appear(), along.appear()),
        )
        self.say("both_curves", then(arriving, *(way.appear(0.6) for way in ways)))
        names = [
            Tag(arrow, say(key), at=0.5, toward=way)
            for arrow, key, way in ((kept, "what_it_keeps", 150), (push, "brake_word", 0), (move, "next_move", -100))
        ]
        coasting = then(
            together(self.eye.to(shot, 1.6), *(thing.vanish() for thing in (*ways, across))),
            skater.appear(0.3),
            together(ghost.coast(1.4), names[0].with_subject(1.4)),
        )
        self.say("slant", then(coasting, names[1].with_subject(1.2)))
        self.say(
            "spares" if runs.spares_the_way else "two_brakes",
            then(names[2].with_subject(1.4), skater.clock.run(2, 1.8)),
        )

    def swoop_to(self, shot: Shot) -> Animation:
        """Between the half-pipe and the view from the side, by way of the whole valley, to keep one's bearings."""
        start = self.experiment.plain.start
        whole = self.eye.shot(start * [(1, 1.1), (1, -1.1)], self.flag, turn=-8, rise=48)
        return then(self.eye.to(whole, 1.2), self.eye.to(shot, 1.5))

    @beat
    def payoff(self) -> None:
        runs, eye, arena, pair = self.experiment, self.eye, self.arena, self.experiment.heavy_pair
        back, (left, right) = self.try_again(*pair, seconds=0.5), eye.room.inset(top=0.5).columns(1.5, 1)
        steps, plot = runs.settings.steps, LossPlot(right, pair)
        drawn = StepClock()
        chart = Instrument(self.world, right, plot, plot.curves(pair, drawn))
        if runs.only_nesterov_calms and runs.passes_flag:
            chart.hold(dip_note(plot, pair[1], drawn))
        ways = [rider.during(0, steps) for rider in arena.riders]
        ways += [rider.run.positions[: int(min(rider.act.exit_step, steps)) + 1] for rider in arena.riders]
        half, shown = steps // 2 + 1, together(self.flag.stay(), arena.counter.stay())
        setting = Reading(self.world, lambda: self.style.formula("[carried|γ = gamma]", gamma=pair[0].rule.gamma))
        arriving = together(back, shown, eye.to(self.left_to_right(*ways), 2), self.gauge.vanish())
        riding = then(arriving, setting.appear(), arena.race(half, 5, first=half))
        self.say("heavy", riding, gamma=pair[0].rule.gamma)
        if runs.only_nesterov_calms:
            self.say("heavy_calm" if runs.passes_flag else "heavy_still", self.clock.run(steps, 5))
        aside = together(
            eye.to(self.left_to_right(*ways, room=left), 1), self.clock.run(steps, 0.7), after(0.7, chart.appear())
        )
        self.say(f"heavy_{runs.heavy_verdict}", then(aside, drawn.run(steps, 2.6)))
        self.hold(2.4)

    @beat
    def price(self) -> None:
        runs, eye, arena, (rolling, looking) = self.experiment, self.eye, self.arena, self.experiment.bold_pair
        back, [skater] = self.try_again(runs.bold_opening), arena.riders
        steps = range(1, int(min(skater.act.exit_step + 1, skater.run.steps)))
        framed = partial(self.half_pipe, skater.during(0, steps.stop), top=0.2)
        spread = max(_ROOMY_FIGURE / (self.world.rider_size * framed(*reach_of(skater, steps[:1]))().scale), 1)
        shot = framed(*reach_of(skater, steps[:2], spread))
        arriving = together(back, after(1.6, self.flag.vanish()), self.swoop_to(shot))
        shown = together(self.gauge.stay(), section(self.world, skater.run.positions[2]).appear())
        self.say(
            "bold",
            then(arriving, shown, self.clock.run(1, 1.5), self.level(skater, 1)),
            lr=looking.rule.lr,
            gamma=looking.rule.gamma,
        )
        self.say(
            "price" if runs.settings.gamma else "no_price",
            then(pause(0.1), *(self.overcorrection(skater, step, 5, spread) for step in steps[:1])),
        )
        worse = then(
            pause(0.1),
            *(self.overcorrection(skater, step, 4, spread) for step in steps[1:2]),
            *(then(self.clock.run(step + 1, 1.6), self.level(skater, step + 1)) for step in steps[2:]),
        )
        self.say("worse" if runs.settings.gamma else "goes_on", worse)
        back, riders = self.try_again(rolling, looking, seconds=0.7), arena.riders
        last = runs.rematch_steps
        ways = riders[0].during(0, last), riders[1].during(0, last if rolling.outcome is Outcome.DIVERGED else 4)
        moving = eye.to(
            self.left_to_right(*ways, riders[1].run.positions[:5].clip(self.world.window[:2], self.world.window[2:])), 2
        )
        self.say("rematch", self.flag.appear(), then(together(back, moving), arena.race(last, 4.6, first=7)))
        ending = together(*(arena.react(rider, rider.run.outcome) for rider in riders))
        self.say("bold_result", ending, momentum=outcome_of(rolling), nesterov=outcome_of(looking))

    def overcorrection(self, skater: Runner, step: int, seconds: float, spread: float) -> Animation:
        """One slow step, which leaves a line as high as it lands."""
        return then(looking_ahead(skater, step, seconds, spread), self.level(skater, step + 1))

    def level(self, skater: Runner, step: int) -> Animation:
        place = skater.run.positions[step]
        if not self.world.window.contains(place):
            return pause(0)
        return Span(self.world, place, place * (1, -1), "text", 0.035, is_dashed=True).grow(0.5)

    @deeper(part_of="price")
    def limits(self) -> None:
        runs = self.experiment
        if runs.settings.gamma:
            limits = (runs.nesterov_limit, "nesterov"), (runs.momentum_limit, "momentum")
            self.say(
                "smaller_step",
                self.gauge.opened.to(1, 0.4),
                after(0.5, then(*(self.gauge.safe_up_to(limit, method) for limit, method in limits))),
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
        cut, slope = section(self.world, skater.run.positions[1]), tangent(self.world, ghost.run.positions[1])
        coasting = then(together(ghost.coast(1.3), parts.coast(1.3), rule.appear()), slope.grow(0.4))
        self.conclude(
            "takeaway",
            leaving,
            then(
                together(back, self.swoop_to(shot)),
                cut.appear(),
                self.clock.run(1, 1),
                coasting,
                parts.feel(1),
                parts.join(1.4),
                self.clock.run(2, 1.2),
            ),
        )
        self.hold(1)
