"""Look before you leap: Nesterov takes the gradient where momentum is about to carry it."""

from manim import Animation

from manim_momentum import Lesson, beat, deeper, loop
from manim_momentum.scenes.pictures.nesterov.brake import BentRamp, SlantedStep
from manim_momentum.scenes.pictures.nesterov.envelope import Envelope
from manim_momentum.scenes.pictures.nesterov.ghost import Ghost, level, looking_ahead, overcorrection, reach_of
from manim_momentum.scenes.pictures.nesterov.losses import dip_note, last_on_plot
from manim_momentum.scenes.pictures.nesterov.second_step import SecondStep
from manim_momentum.scenes.pictures.nesterov.shots import Shots
from manim_momentum.scenes.pictures.nesterov.slope import section, tangent
from manim_momentum.widgets import (
    Arena,
    Formula,
    Gauge,
    LevelSum,
    LossPlot,
    Reading,
    Runner,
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
from manim_momentum.widgets.world.instrument import Instrument
from manim_momentum.widgets.world.valley import loss_label, valley_world
from manim_momentum.words.numbers import rounded
from optim.experiments.nesterov import NesterovExperiment
from optim.outcome import Outcome
from optim.trajectory import Trajectory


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
        self.shots = Shots(self.arena, runs.plain.start)
        self.gauge = Gauge(self.world, "η", runs.settings.lr, 1.08 * max(runs.momentum_limit, runs.settings.lr))
        self.fill_the_frame(self.world)

    def try_again(self, *runs: Trajectory, seconds: float = 1.0) -> Animation:
        arena = self.arena
        back = together(arena.clear(arena.counter, self.gauge), arena.restart(*arena.line_up(*runs), seconds=seconds))
        return self.tidy(then(back, self.gauge.to(runs[0].rule.lr, 0.2)))

    @beat
    def overshoot(self) -> None:
        runs, eye, arena, run = self.experiment, self.eye, self.arena, self.experiment.openings[0]
        [skater] = arena.riders = arena.line_up(run)
        self.second = second = SecondStep(skater, arena.line_up(runs.openings[1])[0], self.shots)
        self.add(skater.enter(), second.cut.enter(), self.flag.enter())
        eye.cut_to(eye.wide(skater.during(0, 2), self.flag, turn=-20, rise=13, room=eye.room.inset(top=0.5)))
        self.say("sails" if runs.climbs else "sets_out", self.flag.wave(), after(0.5, self.clock.run(2, 3)))
        closer = eye.to(eye.shot(skater.during(0, 2), turn=0, rise=8, fill=0.9), 2.4)
        self.say("could_know" if runs.climbs else "could_look", closer, self.flag.vanish(0.8), skater.feel("shrug"))
        shown = together(skater.feel(None), arena.counter.appear(), after(2.2, second.last_move().with_subject(1.2)))
        back = after(0.4, self.clock.run(1, 1.6))
        self.say("drop_in", shown, eye.to(second.shot, 2), back, lr=run.rule.lr, gamma=run.rule.gamma)
        self.own_step(skater)

    def own_step(self, skater: Runner) -> None:
        runs, own, (kept, push, move) = self.experiment, self.second.rolling, self.second.names()
        if runs.settings.gamma:
            self.say("carried", own.coast(1.6), after(1, own.plumbs[1].grow(0.6), kept.appear()))
        feeling = then(tangent(self.world, skater.run.positions[1]).grow(0.7), pause(0.4), own.feel(0.9), pause(0.5))
        joining = together(own.join(1.8), after(1, push.appear()))
        key = "feels_little" if runs.feels_little else "feels_here"
        self.say(key, skater.feel("peer"), after(0.5, then(feeling, joining)))
        landing = Spot(self.world, skater.run.positions[2], "momentum")
        going = then(self.clock.run(2, 1.8), landing.appear())
        self.say("shoots_up" if runs.climbs else "moves_on", skater.feel(None), move.appear(), going)
        self.old_rule = rule = self.second.rule("before_looking")
        self.left_behind, names = (own.move, move, landing, rule), (kept, push) if runs.settings.gamma else (push,)
        self.say("old_rule", then(rule.gather(*names), rule.explain(self.second.notes(), 0.4), pause(1.4)))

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
        self.say("overshoots" if runs.overshoots else "no_overshoot", self.old_rule.vanish(), again, **values)

    @beat
    def look_ahead(self) -> None:
        runs, arena, second = self.experiment, self.arena, self.second
        own, ghost, (place, move) = second.looking, second.ghost, second.names_ahead()
        [before], [skater] = arena.riders, arena.line_up(runs.openings[1])
        cleared, arena.riders = arena.clear(self.gauge, arena.counter, second.cut, *self.left_behind), [skater]
        back = self.tidy(cleared, then(self.clock.run(1, 0.9), together(before.vanish(0.4), skater.appear(0.4))))
        coasting, naming = together(ghost.coast(2.2), own.coast(2.2)), together(own.plumbs[1].grow(0.5), place.appear())
        self.say("coast" if runs.settings.gamma else "no_coast", then(back, pause(0.4), coasting, naming))
        slope = tangent(self.world, ghost.run.positions[1])
        self.say("feel", on("nesterov", ghost.feel("peer"), then(slope.grow(0.7), pause(0.3), own.feel(1.5))))
        self.mark_poster()
        self.say(f"push_{runs.ghost_effect}", then(pause(0.4), own.join(2.6), move.appear(), self.clock.run(2, 1.6)))
        old, new = second.rule("before_looking"), second.rule("nesterov", 1)
        changing = together(self.old_rule.vanish(), old.appear(0.3))
        writing = then(new.gather(place, seconds=1.8), new.explain({"ghost": self.style.say("ghosts_place")}))
        self.say("rule", second.make_room(), then(changing, pause(0.8), writing, pause(3.6)))

    @loop
    def ghost(self) -> None:
        runs, arena = self.experiment, self.arena
        back, [skater] = self.try_again(runs.openings[1], seconds=0.8), arena.riders
        moving = self.eye.to(self.shots.half_pipe(skater.during(0, 4), *reach_of(skater, (1, 2))), 1)
        cut = section(self.world, skater.run.positions[2])
        self.between_sentences(back, self.tidy(moving, self.gauge.stay()), after(0.4, cut.appear()))
        steps = (looking_ahead(skater, step, seconds) for step, seconds in ((1, 3.2), (2, 2.8)))
        self.say("ghost" if runs.settings.gamma else "no_coast", then(self.clock.run(1, 1), *steps))

    @beat
    def damping(self) -> None:
        runs, arena, say, steps = self.experiment, self.arena, self.style.say, self.experiment.swing_steps
        back, riders = self.try_again(*runs.pair), arena.riders
        self.envelopes = envelopes = {
            rider: Envelope(rider, bounds) for rider in riders if len(bounds := runs.envelope(rider.run, steps))
        }
        ways = (part for rider in riders for part in (rider.during(0, steps), self.shots.places(rider, steps)))
        moving = self.shots.swoop_to(self.shots.left_to_right(*ways, *envelopes.values()))
        goal = Tag(self.flag, say("minimum"), "flag", toward=-20)
        arriving = together(moving, self.flag.stay(), after(2.4, goal.appear()))
        self.say("both", then(back, arriving, arena.race(steps, 5.5, first=5)))
        self.names = {
            rider: outline.named(say("swing_of", method=look_of(rider.run).title))
            for rider, outline in envelopes.items()
        }
        outlines = (
            on(rider.tint, envelopes[rider].grow(1.5), after(1, name.appear())) for rider, name in self.names.items()
        )
        self.say("outlines", self.world.shade.to(0.3), *outlines)
        lit = [thing for thing in (riders[1], envelopes.get(riders[1])) if thing]
        self.say(f"closes_{runs.damping}", after(1, self.world.spotlight(*lit, self.flag, seconds=0.8)))
        self.hold(0.8)

    @deeper(part_of="damping")
    def rates(self) -> None:
        runs, arena = self.experiment, self.arena
        rates = {run.method: rounded(runs.rate_across(run)) for run in runs.pair}
        lit = self.world.spotlight()
        tags = {
            rider: outline.named(self.style.say("per_step", rate=rates[rider.run.method]))
            for rider, outline in self.envelopes.items()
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
        scores = Scores(right, three, clock, label=loss_label(runs.bowl))
        charts = Instrument(self.world, room, along, along.curves(three, clock), scores)
        leaving = (thing.vanish() for thing in (*self.arena.riders, self.flag))
        cleared = self.tidy(self.arena.clear(self.gauge), *leaving)
        drawing = after(0.5, clock.run(runs.settings.steps, 5))
        self.say("not_faster" if runs.is_calmer_but_behind else "whole_run", cleared, charts.appear(), drawing)
        if runs.plain_damps_faster_but_crawls:
            self.say("plain_crawls", then(clock.rewind(0.5), clock.run(runs.settings.steps, 3)))

    @beat
    def brake(self) -> None:
        runs, arena = self.experiment, self.arena
        self.ramp = ramp = BentRamp(self.world, runs)
        moving = self.eye.to(self.shots.half_pipe(*ramp.subjects, top=1.1), 2.2)
        cleared = self.tidy(arena.clear(), arena.restart(seconds=0.4), self.flag.vanish())
        flat = together(
            cleared, moving, after(0.3, ramp.skater.appear(), ramp.cut.appear()), after(1.4, ramp.flatten(1.6))
        )
        self.say("why" if runs.is_almost_flat_along else "why_flatter", then(flat, ramp.cross()))
        self.say("flat" if runs.hardly_brakes_along else "flat_brakes", ramp.brake())
        self.say("bend" if runs.settings.gamma else "bend_in_vain", self.world.bend.to(1, 5))
        self.hold(0.8)

    @deeper(part_of="brake")
    def share_kept(self) -> None:
        """Each arrow gets its length in symbols, and those make the formula."""
        runs, ramp, parts, formula = self.experiment, self.ramp, self.ramp.parts, self.style.formula
        coasted = Tag(parts.kept, formula("γv"), at=1, toward=20)
        pushed = Tag(parts.push, formula("ηλγv"), at=0, toward=-20)
        slope = Tag(ramp.ghost, self.style.say("slope_there"), "text", toward=0, avoid=[ramp.ghost.at(1)])
        self.say("slope_is", then(ramp.in_figures(), coasted.appear()), on("text", slope.appear()))
        self.say("push_is", after(0.5, pushed.appear()), parts.push.grow(1.5))
        rule = Formula(self.world, formula("kept_share"), (0.6, self.eye.room.top + 0.1), room=6.4, size=0.48)
        writing = after(0.3, rule.gather(coasted, pushed, seconds=2))
        self.say("brake", writing, slope.vanish(), after(2.4, parts.move.grow(1.2)))
        self.hold(0.6)
        keeping = after(0.4, parts.kept.grow(1.2), ramp.unbraked().appear())
        self.say("no_brake", coasted.vanish(), keeping, gamma=runs.settings.gamma)
        along, across = (runs.effective_gamma(curvature) for curvature in (runs.gentle, runs.steep))
        self.say("brake_along", on("along", ramp.flatten(1.1)), kept=rounded(along, 2, trim=True))
        self.hold(0.6)
        bending = on("across", self.world.bend.to(1, 1.1))
        self.say("brake_reverses" if across < 0 else "brake_across", bending, kept=rounded(across, 2, trim=True))
        self.hold(1.2)

    @beat(part_of="brake")
    def two_ways(self) -> None:
        eye, step = self.eye, SlantedStep(self.world, self.experiment)
        above = eye.from_above(*step.subjects, self.flag, turn=-90, room=eye.room.inset(1, 0.9, 1, 0.9))
        moving = eye.to(eye.wide(step.across, step.skater, self.flag, turn=-30, rise=20), 2)
        cleared, lines = self.tidy(self.arena.clear()), after(0.3, step.across.appear(), step.along.appear())
        arriving = together(cleared, self.flag.appear(), lines, after(0.3, step.skater.appear()), moving)
        self.say("both_curves", then(arriving, *(way.appear(0.6) for way in step.ways)))
        rising = together(eye.to(above, 1.6), *(thing.vanish() for thing in (*step.ways, step.across)))
        self.say("slant", then(rising, step.coast(), step.push.with_subject(1.2)))
        going = then(step.move.with_subject(1.4), step.skater.clock.run(2, 1.8))
        self.say("spares" if self.experiment.spares_the_way else "two_brakes", going)

    @beat
    def payoff(self) -> None:
        runs, eye, arena, pair = self.experiment, self.eye, self.arena, self.experiment.heavy_pair
        back, (left, right) = self.try_again(*pair, seconds=0.5), eye.room.inset(top=0.5).columns(1.5, 1)
        steps, plot = runs.settings.steps, LossPlot(right, pair, loss_label(runs.bowl))
        drawn = StepClock()
        chart = Instrument(self.world, right, plot, plot.curves(pair, drawn))
        if runs.only_nesterov_calms and runs.passes_flag:
            chart.hold(dip_note(plot, pair[1], drawn))
        ways = [rider.during(0, steps) for rider in arena.riders]
        ways += [rider.places_up_to(steps) for rider in arena.riders]
        half, shown = steps // 2 + 1, together(self.flag.stay(), arena.counter.stay())
        setting = Reading(self.world, lambda: self.style.formula("[carried|γ = gamma]", gamma=pair[0].rule.gamma))
        arriving = together(back, shown, eye.to(self.shots.left_to_right(*ways), 2), self.gauge.vanish())
        riding = then(arriving, setting.appear(), arena.race(half, 5, first=half))
        self.say("heavy", riding, gamma=pair[0].rule.gamma)
        if runs.only_nesterov_calms:
            self.say("heavy_calm" if runs.passes_flag else "heavy_still", self.clock.run(steps, 5))
        moving = eye.to(self.shots.left_to_right(*ways, room=left), 1)
        aside = together(moving, self.clock.run(steps, 0.7), after(0.7, chart.appear()))
        self.say(f"heavy_{runs.heavy_verdict}", then(aside, drawn.run(last_on_plot(plot, pair), 2.6)))
        self.hold(2.4)

    @beat
    def price(self) -> None:
        runs, arena, (rolling, looking) = self.experiment, self.arena, self.experiment.bold_pair
        back, [skater], gamma = self.try_again(runs.bold_opening), arena.riders, runs.settings.gamma
        steps = range(1, int(min(skater.act.exit_step + 1, skater.run.steps)))
        shot, spread = self.shots.overcorrections(skater, steps)
        arriving = together(back, after(1.6, self.flag.vanish()), self.shots.swoop_to(shot))
        shown = together(self.gauge.stay(), section(self.world, skater.run.positions[2]).appear())
        trying = then(arriving, shown, self.clock.run(1, 1.5), level(skater, 1))
        self.say("bold", trying, lr=looking.rule.lr, gamma=gamma)
        first = (overcorrection(skater, step, 5, spread) for step in steps[:1])
        self.say("price" if gamma else "no_price", then(pause(0.1), *first))
        second = (overcorrection(skater, step, 4, spread) for step in steps[1:2])
        later = (then(self.clock.run(step + 1, 1.6), level(skater, step + 1)) for step in steps[2:])
        self.say("worse" if gamma else "goes_on", then(pause(0.1), *second, *later))
        back, riders, last = self.try_again(rolling, looking, seconds=0.7), arena.riders, runs.rematch_steps
        moving = self.eye.to(self.shots.rematch(riders[0], riders[1], last), 2)
        # Whoever flies out does so under the sentence that says it.
        safe = int(min(5, last, *(rider.act.exit_step for rider in riders)))
        self.say("rematch", self.flag.appear(), then(together(back, moving), self.clock.run(safe, 4.4)))
        ending = together(*(arena.react(rider, rider.run.outcome) for rider in riders))
        racing = [arena.race(last, 2, first=4)]
        if riders[1].act.exit_step <= safe + 1 and rolling.outcome is not Outcome.DIVERGED:
            racing += self.eye.to(self.shots.finish(riders[0], last), 2), riders[1].trail.fade_to_opacity(0.2, 1)
        rest = then(self.clock.run(min(safe + 1, last), 1.1), together(*racing), ending)
        gauge = self.gauge.vanish()  # Nesterov flies out through its corner
        self.say("bold_result", gauge, rest, momentum=outcome_of(rolling), nesterov=outcome_of(looking))

    @deeper(part_of="price")
    def limits(self) -> None:
        runs = self.experiment
        if runs.settings.gamma:
            limits = (runs.nesterov_limit, "nesterov"), (runs.momentum_limit, "momentum")
            marking = after(0.5, then(*(self.gauge.safe_up_to(limit, method) for limit, method in limits)))
            limit, other = rounded(runs.nesterov_limit), rounded(runs.momentum_limit, trim=True)
            self.say("smaller_step", self.gauge.stay(), self.gauge.opened.to(1, 0.4), marking, limit=limit, other=other)
            self.hold(0.8)

    @beat
    def takeaway(self) -> None:
        runs, arena, world = self.experiment, self.arena, self.world
        back, [skater] = self.try_again(runs.openings[1], seconds=0.6), arena.riders
        here, ahead = self.second.ghost.run.positions
        ghost, parts = Ghost(world, here, ahead), LevelSum.of_step(skater, 1)
        moving = self.shots.swoop_to(self.shots.half_pipe(skater.during(1, 2), ghost.at(1), parts.extent(), top=1.1))
        rule = Formula(world, self.style.formula("nesterov"), (0, self.eye.room.top + 0.1), room=8, size=0.46)
        leaving = self.tidy(self.flag.vanish(), self.gauge.vanish(), arena.counter.vanish())
        arriving = then(together(back, moving), section(world, here).appear(), self.clock.run(1, 1))
        coasting = then(together(ghost.coast(1.3), parts.coast(1.3), rule.appear()), tangent(world, ahead).grow(0.4))
        stepping = then(arriving, coasting, parts.feel(1), parts.join(1.4), self.clock.run(2, 1.2))
        self.conclude("takeaway" if runs.settings.gamma else "takeaway_no_coast", leaving, stepping)
        self.hold(1)
