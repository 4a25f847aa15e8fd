"""Momentum under noisy gradients: it arrives sooner, and then rattles in a wider cloud."""

from collections.abc import Sequence

import numpy as np
from manim import Animation, linear

from manim_momentum import Lesson, beat, deeper, loop
from manim_momentum.drawing.box import FRAME
from manim_momentum.drawing.shapes import BOLD, THIN
from manim_momentum.scenes.pictures.noise.averaging_plot import AveragingPlot
from manim_momentum.scenes.pictures.noise.balance import REACH, inward, outward
from manim_momentum.scenes.pictures.noise.clouds import Centre, Ellipse, Swarm
from manim_momentum.scenes.pictures.noise.echo import Echo
from manim_momentum.scenes.pictures.noise.ground import CORNERS, FineContours, noisy_world
from manim_momentum.scenes.pictures.noise.jolt import ERROR, Jolt, Minibatch
from manim_momentum.scenes.pictures.noise.ledger import Ledger
from manim_momentum.scenes.pictures.noise.needles import Needles
from manim_momentum.scenes.pictures.noise.pushes import PushRows
from manim_momentum.scenes.pictures.noise.strips import Strips
from manim_momentum.scenes.pictures.noise.sum_of_three import SumOfThree
from manim_momentum.scenes.pictures.noise.widths import in_figures, measure
from manim_momentum.widgets import (
    Arena,
    Arrow,
    Box,
    Formula,
    Gauge,
    Instrument,
    Label,
    Line,
    Skater,
    Spot,
    StepClock,
    Tag,
    after,
    on,
    pause,
    then,
    throughout,
    together,
)
from manim_momentum.widgets.direction import Event
from manim_momentum.widgets.looks import method_label, outcome_of
from manim_momentum.widgets.world.camera import Shot, Subject
from manim_momentum.widgets.world.runner import side_by_side
from manim_momentum.widgets.world.tally import Tally
from manim_momentum.words.numbers import percent, rounded
from manim_momentum.words.phrase import Phrase
from optim.experiments.base import compare
from optim.experiments.noise import FIRST_JOLT, INSIDE, JOLTS, SIGMAS, NoiseExperiment
from optim.outcome import Outcome
from optim.rules import LinearRule

WITHOUT_REST = {Outcome.DIVERGED: "plain_diverges", Outcome.OSCILLATING: "plain_swings"}
ARROW_NAMES = "true_push_is", "error_is", "felt_is"
_UNDER_THE_GAUGE, _PUSHES_SHOWN, _SMALL_STEP = 1.3, 8, "muted"


def legend() -> list[Phrase]:
    return [method_label(method).colored(method) for method in ("gd", "momentum")]


class Noise(Lesson):
    name = "noise"
    experiment: NoiseExperiment

    def setup(self) -> None:
        super().setup()
        runs = self.experiment
        self.world = noisy_world(runs)
        self.arena = Arena(self.world, goal=(0, 0))
        self.eye, self.clock, self.flag = self.world.camera, self.arena.clock, self.arena.flag
        self.gauge = Gauge(self.world, "η", runs.settings.lr, 1.15 * runs.stable.settings.lr)
        self.band = self.eye.room.inset(left=4.2, right=0.15, bottom=self.eye.room.height - 2.05)
        self.fill_the_frame(self.world, self.flag.enter())

    def simmer(self, steps: int) -> Event:
        """Under a whole sentence."""
        return throughout(self.clock.run(self.clock.step + steps, 4))

    def map_of(self, *subjects: Subject, room: Box) -> Shot:
        """With the start's wall at the top, so that the camera need not spin to get there."""
        return self.eye.from_above(*subjects, room=room, turn=90)

    @beat(part_of="noisy")
    def opening(self) -> None:
        runs, eye, last = self.experiment, self.eye, FIRST_JOLT
        [skater] = self.arena.riders = self.arena.line_up(runs.lone)
        skater.trail.opacity = 0.4
        self.add(skater.enter())
        held = skater.during(0, 12), skater.during(12, last), self.flag
        eye.cut_to(eye.wide(*held, 0.9 * CORNERS * runs.settings.start, turn=14, rise=12))
        closing_in = eye.to(eye.shot(*held, turn=24, rise=22, room=eye.room.inset(0.5, 0, 0.5, 0.8)), 3.2)
        self.say("rattles", after(1.2, closing_in), self.simmer(round(0.62 * last)), on("flag", self.flag.wave()))
        self.say("why_not_stop", skater.feel("shrug"), self.clock.run(last, 2))

    @beat
    def noisy(self) -> None:
        runs, eye, clock, say, [skater] = self.experiment, self.eye, self.clock, self.style.say, self.arena.riders
        first = FIRST_JOLT
        jolt, *later = jolts = [Jolt(self.world, runs, first + step) for step in range(JOLTS)]
        side = int(runs.lone.positions[first, 0] * runs.settings.start[1] > 0)  # the one away from the flag
        room = eye.room.inset(0.8 + 3.6 * (1 - side), 0.2, 0.8 + 3.6 * side, 1.3)
        above = self.map_of(*(arrow for each in jolts for arrow in each.arrows), (0, 0), room=room)
        names = [jolt.name(arrow, say(key), above) for arrow, key in zip(jolt.arrows, ARROW_NAMES, strict=True)]
        calm = together(skater.feel("peer"), skater.trail.fade_to_opacity(0, 1), after(1.2, self.flag.vanish(0.6)))
        reach = FRAME.width / above().scale * self.world.landscape.unit * (1, 0)
        floor = Line(self.world, -reach, reach, "along", THIN, is_dashed=True)
        contours, minimum = FineContours(self.world, runs, abs(reach[0])), Spot(self.world, (0, 0), "flag")
        floor_name = Tag(floor, say("floor_line"), at=0.62, toward=90)
        self.say(
            "slow_down",
            after(1.6, floor.appear(), floor_name.appear(), contours.appear(), minimum.appear()),
            calm,
            eye.to(above, 2),
            after(2.2, names[0].with_subject()),
        )
        self.say(
            "noisy",
            floor_name.vanish(),
            Minibatch(self.world, clock, side).appear(1),
            on(ERROR, names[1].with_subject(0.9)),
        )
        self.say("felt", then(names[2].with_subject(1.2), skater.feel(None, 0.8), clock.run(first + 1, 1.4)))
        steps = (
            then(before.vanish(), now.grow(0.7), clock.run(first + step + 2, 0.55))
            for step, (before, now) in enumerate(zip(jolts, later, strict=False))
        )
        self.say("fresh", *(tag.vanish() for tag in names), then(*steps))

    @beat
    def predict(self) -> None:
        runs, eye, arena, settings = self.experiment, self.eye, self.arena, self.experiment.settings
        step, [skater] = self.clock.step, arena.riders
        cleared, others = self.tidy(arena.clear()), Swarm(self.world, runs.others(step), self.clock, step)
        rim = Ellipse(self.world, others.cloud.spread, "gd")
        held = self.map_of(rim, REACH * others.cloud.spread * CORNERS, self.flag, room=eye.room.inset(1.2, 0, 1.2))
        parting = after(1.2, others.appear(), skater.vanish(0.9), self.clock.run(step + 8, 2.6))
        self.say("luck", cleared, parting, eye.to(held, 1.8), self.flag.appear(0.8), runs=settings.cloud)
        spreading = outward(self.world, others.cloud.spread, self.style.say("errors_spread"))
        drawing = inward(self.world, others.cloud.spread, self.style.say("slope_draws"))
        self.say("balance", spreading, on("push", drawing), after(3.4, rim.grow(1.6)), self.simmer(76))
        self.between_sentences(arena.clear(), self.clock.run(step + 90, 0.5))
        self.clock.set_value(0)
        plain, rolling = arena.riders = arena.line_up(*runs.noiseless)
        self.add(plain.enter(), rolling.enter())
        eye.cut_to(eye.shot(plain.at(0), turn=22, rise=17, room=eye.room.inset(top=1.5, right=6.4), fill=0.8))
        self.tally = Tally(self.world, self.arrivals, down=_UNDER_THE_GAUGE)
        crouching = on("momentum", after(0.6, rolling.feel("ready", 1)))
        rule = Formula(self.world, self.style.formula("noisy_momentum"), eye.room.at(0.74, 1), room=6.4, size=0.56)
        sketch = SumOfThree(self.world, eye.room.inset(6.2, 0.1, 0.1, 1.1))
        self.say(
            "its_rule",
            crouching,
            then(together(sketch.appear(), sketch.drawn.to(4, 4.4, rate_func=linear)), rule.appear()),
        )
        self.say("guess", then(plain.feel("peer", 1), rolling.feel("cheer", 1), pause(1)))
        rides = (rider.during(0, min(runs.pour_steps, 8)) for rider in arena.riders)
        wide = eye.shot(
            *rides,
            self.flag,
            SIGMAS * runs.stable.widest * CORNERS,
            turn=68,
            rise=44,
            room=eye.room.inset(left=0.8, top=0.3),
        )
        readings = together(self.tally.appear(), self.gauge.appear())
        ready = *(rider.feel("ready", 1) for rider in arena.riders), rule.vanish(), sketch.vanish()
        self.say(
            "clouds",
            *ready,
            then(eye.to(wide, 2.8), readings),
            runs=settings.cloud,
            lr=settings.lr,
            gamma=settings.gamma,
        )
        self.say(WITHOUT_REST.get(runs.noiseless[0].outcome, "bet"), self.flag.wave(2.4), lr=settings.lr)

    def arrivals(self) -> list[Phrase]:
        """The names of the clouds, each with the steps that its centre took, once that has arrived."""
        runs, lines = self.experiment, legend()
        for place, (run, step) in enumerate(zip(runs.noiseless, runs.arrivals, strict=True)):
            if step and step <= self.clock.step and runs.stability == "both":
                lines[place] += self.style.say("centre_arrived", steps=step).colored(run.method)
        return lines

    @deeper(part_of="predict")
    def forecast(self) -> None:
        runs = self.experiment
        stable = [
            (cloud, run.method) for cloud, run in zip(runs.clouds, runs.noiseless, strict=True) if cloud.is_stable
        ]
        ellipses = [Ellipse(self.world, cloud.spread, method) for cloud, method in stable]
        self.say(
            f"predict_{runs.stability}",
            then(self.flag.wave(), *(each.grow(2) for each in ellipses)),
            share=percent(INSIDE),
        )
        self.between_sentences(*(ellipse.vanish() for ellipse in ellipses))

    @loop
    def pour(self) -> None:
        runs, arena = self.experiment, self.arena
        self.swarms = [Swarm(self.world, cloud, self.clock) for cloud in runs.clouds]
        # A skater whose run diverges stays, to be seen flying out.
        staying_in = [rider for rider in arena.riders if rider.run.outcome is not Outcome.DIVERGED]
        released = *(swarm.appear() for swarm in self.swarms), *(rider.vanish(0.6) for rider in staying_in)
        self.centres = [Centre(self.world, run, self.clock) for run in runs.noiseless if runs.stability == "both"]
        self.say(
            "pour",
            *released,
            *(centre.appear() for centre in self.centres),
            arena.counter.appear(),
            after(0.4, self.clock.race(runs.first_leg, 4.7, first=2)),
        )
        self.mark_poster()

    @beat(part_of="spread")
    def arrival(self) -> None:
        runs, eye, clock, world = self.experiment, self.eye, self.clock, self.world
        last = max(runs.pour_steps, clock.step + 10)
        going_on = (then(self.flag.wave(1.6), clock.run(last, 3), clock.run(last + 25, 1)),)
        if runs.stability == "both":
            self.say(f"arrival_{runs.arrival}", *going_on, plain=runs.arrivals[0] or 0, momentum=runs.arrivals[1] or 0)
        else:
            plain, momentum = map(outcome_of, runs.noiseless)
            key = "on_the_edge" if runs.is_on_the_edge else f"unstable_{runs.stability}"
            self.say(key, *going_on, plain=plain, momentum=momentum)
            before, self.swarms = self.swarms, [Swarm(world, cloud, clock) for cloud in runs.stable.clouds]
            back = together(
                *(thing.vanish() for thing in (*before, *self.arena.riders)), self.gauge.to(runs.stable.settings.lr)
            )
            again = together(*(swarm.appear() for swarm in self.swarms), clock.race(runs.stable.pour_steps, 5))
            self.say("start_again", then(back, clock.rewind(0.01), again), lr=runs.stable.settings.lr)
        self.arena.riders = []
        self.above = above = self.map_of(SIGMAS * runs.stable.widest * CORNERS, room=eye.room.inset(0, 0.75, 1.3, 2.3))
        counts, self.tally = self.tally, Tally(world, legend, down=_UNDER_THE_GAUGE)
        renamed = then(together(counts.vanish(), *(centre.vanish() for centre in self.centres)), self.tally.appear())
        self.say("look_closer", renamed, eye.to(above, 2.6), throughout(clock.run(runs.measured_at - 40, 4)))
        self.ellipses = [Ellipse(world, swarm.cloud.spread, swarm.tint) for swarm in self.swarms]
        drawn = (
            on(swarm.tint, swarm.light.to(1), other.light.to(0.3), ellipse.grow(1.5))
            for swarm, other, ellipse in zip(self.swarms, self.swarms[::-1], self.ellipses, strict=True)
        )
        self.say("ellipses", *drawn, self.simmer(40), share=percent(INSIDE))

    @deeper(part_of="spread")
    def shares(self) -> None:
        runs = self.experiment.stable
        plain, momentum = (percent(cloud.inside(runs.measured_at)) for cloud in runs.clouds)
        key = "inside" if all(map(runs.has_settled, runs.clouds)) else "unsettled"
        self.say(key, *(swarm.light.to(1) for swarm in self.swarms), plain=plain, momentum=momentum)

    def only_the_clouds(self) -> Animation:
        return self.arena.clear(*self.swarms, *self.ellipses, self.gauge, self.tally)

    def measure_on(self, axis: int, name: str) -> None:
        ratio = self.experiment.stable.widening[axis]
        cleared, measuring = self.only_the_clouds(), then(measure(self.world, self.swarms, axis), pause(1.2))
        self.say(f"{name}_{compare(ratio, 1, 0.005)}", cleared, measuring, self.simmer(32), ratio=in_figures(ratio))

    @beat
    def spread(self) -> None:
        self.measure_on(0, "along")

    @deeper(part_of="spread")
    def across(self) -> None:
        self.measure_on(1, "across")

    @beat(part_of="spread")
    def why(self) -> None:
        runs, eye, clouds = self.experiment.stable, self.eye, (*self.swarms, *self.ellipses)
        echo, times = Echo(self.world, runs), rounded(runs.repeats, 2, trim=True)
        cleared = self.tidy(self.arena.clear(), self.flag.vanish())
        coming = together(eye.to(echo.shot, 1.8), *(rider.appear() for rider in echo.riders))
        self.say("one_push", cleared, then(coming, echo.kick(0)))
        self.say(
            "adds_up" if runs.settings.gamma else "adds_nothing",
            then(echo.kick(1), echo.repeat()),
            gamma=runs.settings.gamma,
        )
        if runs.settings.gamma:
            self.say("in_all", echo.measure(), echo.riders[0].feel("peer"), times=times)
            self.say("why_wider" if runs.is_sooner_but_wider else "longer_step", echo.as_a_push())
            self.try_the_rival(echo.riders)
        self.minimum = Spot(self.world, (0, 0), "flag")
        gone = [thing.vanish() for thing in self.world.things]
        back = (thing.appear() for thing in (self.minimum, *clouds, self.gauge, self.tally))
        self.between_sentences(*gone, eye.to(self.above, 1.4), after(0.5, *back))

    def try_the_rival(self, before: Sequence[Skater]) -> None:
        """Plain descent rides with the step that momentum in effect takes."""
        runs, eye, clock = self.experiment.stable, self.eye, StepClock()
        plain, rolling = riders = [Skater(self.world, run, clock) for run in (runs.rival, runs.noiseless[1])]
        side_by_side(*riders)
        rides = (rider.during(0, min(rider.act.exit_step, 12)) for rider in riders)
        wide = eye.wide(*rides, self.flag, turn=16, rise=29)
        # Those who rode `before` stay for the first half of the way, which leads over empty ground.
        cleared = [thing.vanish() for thing in self.world.things if thing not in before]
        gone = together(*(rider.vanish() for rider in before))
        shown = together(*(each.appear() for each in (self.flag, *riders)))
        coming = together(*cleared, eye.to(wide, 2), after(0.9, then(gone, shown)))
        longer = self.style.formula("η = times × lr", times=rounded(runs.repeats, 2, trim=True), lr=runs.settings.lr)
        name = Tag(plain, longer, toward=60)
        self.say("rival", then(coming, name.appear(), plain.feel("ready", 0.8)))
        is_stable, last = np.isfinite(runs.spread(runs.rival.rule)).all(), runs.lowered_at
        slowly = clock.run(min(2.5, last), 2.6)
        self.say("rival_copes" if is_stable else "rival_fails", name.vanish(), plain.feel(None), slowly)
        places = rolling.run.positions[:_PUSHES_SHOWN]
        ends = zip(places, places - runs.settings.lr * runs.valley.gradient(places), strict=True)
        pushes = [Arrow(self.world, here, there, "push", BOLD) for here, there in ends]
        above = eye.from_above(*pushes, rolling.during(0, last), self.flag, turn=90, stretch=2.2)
        leaving = together(plain.vanish(), clock.rewind(1), eye.to(above, 1.4))
        each = (together(push.grow(0.3), clock.run(step + 1, 0.47)) for step, push in enumerate(pushes))
        self.say("survives", then(leaving, *each, clock.run(max(last, _PUSHES_SHOWN + 1), 0.7)))

    def go_on(self, place: int, rule: LinearRule) -> Animation:
        """One cloud takes up another rule, and its ellipse follows."""
        runs, step, before = self.experiment.stable, self.clock.step, self.swarms[place]
        cloud = runs.go_on(runs.clouds[place], step, rule)
        self.swarms[place] = Swarm(self.world, cloud, self.clock, step)
        past = Ellipse(self.world, runs.clouds[place].spread, before.tint, is_dashed=True)
        swapped = before.vanish(0.01), self.swarms[place].appear(0.01), past.appear()
        return together(*swapped, self.ellipses[place].to(cloud.spread, 3))

    @deeper
    def averaging(self) -> None:
        runs = self.experiment.stable
        rows = PushRows(self.world, self.band, runs.settings.gamma)
        cleared = together(rows.appear(), then(rows.once.to(1, 0.6), rows.again.to(1, 1.4)))
        rule = Formula(self.world, self.style.formula("ema"), self.eye.room.at(0.5, 0), (0.5, 0), size=0.42)
        averaging = then(pause(2.4), rule.appear(), rows.averaged.to(1, 2))
        self.say("average", cleared, averaging, self.simmer(50), gamma=runs.settings.gamma)
        if runs.averaging_shows:
            shrinking = then(self.go_on(1, runs.averaged), pause(2.5))
            self.say("shrinks", shrinking, self.swarms[0].light.to(0.3), self.simmer(110))

    @deeper(part_of="averaging")
    def needles(self) -> None:
        runs = self.experiment.stable
        if runs.averaging_shows:
            needles = Needles(self.world, self.band, *runs.averaging)
            jumping = throughout(needles.row.to(24, 4, rate_func=linear))
            rows = together(*(each.vanish() for each in self.world.things if isinstance(each, PushRows)))
            self.say("steadies", then(rows, needles.appear()), jumping, self.simmer(36))

    @deeper(part_of="spread")
    def ratios(self) -> None:
        along, across = self.experiment.stable.ema_widening
        self.say("averaging_form", self.swarms[0].light.to(1), self.simmer(40), along=along, across=across)

    @deeper(part_of="averaging")
    def variance(self) -> None:
        runs, room = self.experiment, self.eye.room.inset(bottom=0.1)
        heading, below = room.rows(1, 10, gap=0.05)
        plot = AveragingPlot(below, runs.averaging[0][:, 0], runs.averaging[1][:, 0], runs.variance_kept)
        formula = Label(self.style.formula("noisy"), heading)
        board, hidden = Instrument(self.world, room, formula, plot), (self.gauge, self.tally, *self.ellipses)
        cleared = self.tidy(self.arena.clear(*self.swarms, self.minimum))
        self.say("raw", then(cleared, board.appear(), plot.raw_clock.run(plot.steps, 3)))
        averaging = then(plot.average_clock.run(plot.steps, 4), plot.bands.fade_to_opacity(1, 0.5))
        self.say("variance", averaging, share=percent(runs.variance_kept))
        self.between_sentences(then(board.vanish(), together(*(each.appear() for each in hidden))))

    @beat
    def cool(self) -> None:
        runs, world = self.experiment.stable, self.world
        self.swarms[1] = Swarm(world, runs.momentum, self.clock)
        usual = self.tidy(
            self.only_the_clouds(), self.swarms[1].appear(0.8), self.ellipses[1].to(runs.momentum.spread, 1.2)
        )
        opening = after(0.6, self.flag.appear(), self.gauge.opened.to(1, 0.6), self.arena.counter.appear())
        self.say("other_knob", usual, opening, self.simmer(20))
        if runs.follows_the_root:
            self.explain_the_root()
        else:
            self.calm_down()

    def calm_down(self, *meanwhile: Animation) -> None:
        rules = self.experiment.stable.calmer
        calming = [self.go_on(place, rule) for place, rule in enumerate(rules)]
        self.say(
            "cool", self.gauge.to(rules[0].lr, 0.4), *calming, *meanwhile, pause(3.4), self.simmer(200), lr=rules[0].lr
        )

    def explain_the_root(self) -> None:
        """The clouds keep their width until the argument has said what will become of it."""
        runs, world, say = self.experiment.stable, self.world, self.style.say
        wide, narrow = runs.momentum.spread, runs.spread(runs.calmer[1])
        share, room = runs.calmer[1].lr / runs.settings.lr, self.eye.room
        ledger = Ledger(world, room.inset(left=3.55)._replace(bottom=room.top - 1.6), share)
        cleared = self.arena.clear(*self.swarms, *self.ellipses, self.gauge)
        at_gauge, under_gauge = ((room.left + 0.2, room.top - down) for down in (0.2, 1.3))
        supposed = Formula(world, say("suppose", lr=runs.calmer[1].lr), at_gauge, (0, 1), room=3.2, size=0.36)
        strips, clouds = Strips(world, ledger.squares), (*self.swarms, *self.ellipses)
        dimmed = (cloud.light.to(0.25, 0.5) for cloud in clouds)
        self.say("out_or_in", cleared, *dimmed, strips.appear(0.01), strips.moved.to(1, 2.2), self.simmer(6))
        self.say("squared_distance", strips.squared.to(1, 1.4), self.flag.vanish(), self.simmer(6))
        self.say("adds_its_square", then(pause(0.2), strips.evened.to(1, 2.8), pause(0.6)), self.simmer(6))
        lit = [swarm.light.to(0.45) for swarm in self.swarms] + [ellipse.light.to(1) for ellipse in self.ellipses]
        balancing = then(
            strips.pulled.to(1, 2),
            pause(1.2),
            together(strips.sent.to(1, 1.1), *lit),
            together(ledger.appear(0.3), strips.vanish(0.3), self.flag.appear(0.3)),
            pause(0.9),
        )
        self.say("steady_cloud", balancing, self.simmer(6))
        supposing = then(self.gauge.vanish(0.3), supposed.appear(0.3))
        self.say("errors_add", supposing, after(0.8, ledger.error.to(share, 1.6)), self.simmer(6))
        self.say("slope_removes", then(pause(0.6), ledger.step.to(share, 1.8), pause(1.6)), self.simmer(8))
        doing = then(supposed.vanish(0.15), self.gauge.appear(0.15))
        self.calm_down(doing, ledger.squared_width.to(float(narrow[0] / wide[0]) ** 2, 3))
        kept, past = (self.swarms[1], self.ellipses[1], self.gauge), Ellipse(world, wide, "momentum", is_dashed=True)
        alone = together(self.arena.clear(*kept, ledger), past.appear(0.2))
        law = Formula(world, say("width_law"), under_gauge, (0, 1), room=3.2, size=0.42)
        halved = measure(world, (Swarm(world, runs.momentum, self.clock), self.swarms[1]), 0)
        self.say("root", then(alone, halved, law.appear(), pause(0.6)), self.simmer(60))
        times, ratio = rounded(runs.repeats, 2, trim=True), in_figures(runs.widening[0])
        figures = Formula(world, self.style.formula("√(times) ≈ ratio", times=times, ratio=ratio), size=0.62)
        both = together(self.arena.clear(*kept, law), self.swarms[0].appear(), self.ellipses[0].appear())
        measuring = then(both, figures.appear(), measure(world, self.swarms, 0), pause(1))
        self.say("that_is_why", measuring, self.simmer(80), times=times, ratio=ratio)

    @deeper(part_of="cool")
    def exactness(self) -> None:
        self.say("only_quadratics", self.simmer(80))

    @beat(part_of="cool")
    def schedule(self) -> None:
        """Two clouds of momentum from the start: with the small step throughout, and with the large one first."""
        runs, world, clock, say = self.experiment.stable, self.world, self.clock, self.style.say
        small, lowered = (Swarm(world, cloud, clock) for cloud in runs.from_the_start)

        small.tint, step, counter = _SMALL_STEP, runs.lowered_at, self.arena.counter
        back = self.tidy(self.arena.clear(counter), clock.rewind(0.01), counter.stay())
        way = runs.noiseless[0].start * [(1, 1), (1, -0.8)], SIGMAS * runs.widest * CORNERS
        moving = self.eye.to(self.map_of(*way, room=self.eye.room.inset(top=1.6)), 1.6)

        def sizes() -> list[Phrase]:
            low = runs.calmer[1].lr
            first = say("large_step", lr=runs.settings.lr) + f" → {rounded(low, trim=True)}" * (clock.step > step)
            return [say("small_step", lr=low).colored(_SMALL_STEP), first.colored("momentum")]

        key = Tally(world, sizes)
        coming = after(0.4, small.appear(), lowered.appear(), key.appear())
        self.say("small_throughout", then(together(back, moving, coming), clock.race(step, 3.6, first=6)))
        self.past = past = Ellipse(world, runs.momentum.spread, "momentum", is_dashed=True)
        # The camera has come to rest before the cloud shrinks, or it would seem to grow.
        closer = self.map_of(
            past, small.cloud.positions[step], lowered.cloud.positions[step], room=self.eye.room.inset(0.2, 0, 0.2, 1.6)
        )
        self.say("large_first", self.eye.to(closer, 2.4), on("momentum", self.flag.wave(2)), steps=step)
        self.say("then_lower", past.appear(), then(pause(0.8), clock.run(step + 36, 4)))
        self.last_things = lowered, past, counter

    @beat
    def takeaway(self) -> None:
        key = "takeaway" if self.experiment.is_sooner_but_wider else "takeaway_limits"
        cleared, lr = self.tidy(self.arena.clear(*self.last_things)), self.experiment.stable.settings.lr
        was = Tag(self.past, self.style.say("cloud_at", lr=lr), at=0.75, toward=-90)
        self.conclude(key, cleared, then(was.appear(), pause(1.6), self.flag.wave(2)), self.simmer(260))
