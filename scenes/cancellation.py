"""Sideways pushes cancel: a sum of pushes keeps what they agree on, and momentum moves by such a sum."""

from itertools import pairwise

import numpy as np
from manim import Animation

from manim_momentum import Lesson, beat, deeper, loop
from manim_momentum.scenes.pictures.cancellation.stack import Stack
from manim_momentum.scenes.pictures.cancellation.travel_chart import TravelChart
from manim_momentum.scenes.pictures.cancellation.tray import WAYS, Tray, parts_on_ground
from manim_momentum.widgets import (
    Arena,
    Arrow,
    Bracket,
    Formula,
    Gauge,
    LossPlot,
    Runner,
    Tag,
    after,
    on,
    pause,
    then,
    together,
)
from manim_momentum.widgets.world.instrument import Instrument
from manim_momentum.widgets.world.valley import valley_world
from manim_momentum.words.numbers import percent, rounded
from optim.experiments.cancellation import CancellationExperiment
from optim.outcome import Outcome
from optim.trajectory import Trajectory, clean_loss

LENGTHENED = 2
_GROUND_BEYOND = 1, 1.3
"""The ground reaches this much further than the arrows, so that it fills a view of them from above."""


class Cancellation(Lesson):
    name = "cancellation"
    experiment: CancellationExperiment

    def setup(self) -> None:
        super().setup()
        runs = self.experiment
        self.world = valley_world([runs.plain, runs.momentum], runs.first_places * _GROUND_BEYOND)
        self.arena = Arena(self.world, goal=(0, 0))
        self.eye, self.clock, self.flag = self.world.camera, self.arena.clock, self.arena.flag
        self.gauge = Gauge(self.world, "η", runs.settings.lr, runs.settings.lr)
        self.fill_the_frame(self.world, self.flag.enter())

    def parts(self, run: Trajectory, step: int) -> list[Arrow]:
        return [
            Arrow(self.world, tail, tip, way) for (tail, tip), way in zip(parts_on_ground(run, step), WAYS, strict=True)
        ]

    @beat
    def opening(self) -> None:
        runs, eye, arena, stop = self.experiment, self.eye, self.arena, self.experiment.plain_stop
        [skater] = arena.riders = arena.line_up(runs.plain)
        self.add(skater.enter())
        hops, under_title = (skater.during(0, stop), runs.plain.positions[stop] * (1, 0)), eye.room.inset(top=0.5)
        eye.cut_to(eye.shot(*hops, turn=6, rise=9, room=under_title, fill=0.92))
        self.say("works" if runs.plain_signs == "across" else "sets_out", after(0.2, arena.race(stop, 4, first=stop)))
        gained = Bracket(self.world, runs.plain.start * (1, 0), runs.plain.positions[stop] * (1, 0), "along")
        moving = eye.to(eye.wide(skater.during(0, stop), self.flag, turn=48, rise=24), 2.2)
        progress = Tag(gained, self.style.say("progress"), at=0.5, toward=-60)
        self.say(
            "nowhere" if runs.wastes_effort else "where_to",
            moving,
            skater.feel("weary"),
            after(1.7, progress.with_subject(0.7)),
        )
        self.hold(0.8)

    @beat
    def split(self) -> None:
        runs, eye, arena, stop, [skater] = (
            self.experiment,
            self.eye,
            self.arena,
            self.experiment.plain_stop,
            self.arena.riders,
        )
        run, rewinding = runs.plain, self.tidy(arena.clear(), skater.feel(None), self.clock.rewind(1.2))
        self.pushes = pushes = [
            Arrow(self.world, here, there, "push") for here, there in pairwise(run.positions[: stop + 1])
        ]
        self.overhead = eye.shot(*pushes, turn=0, rise=90, room=eye.room.inset(0.6, 1, 0.6, 1.5))
        moving = eye.to(self.overhead, 1.6)
        hops = (together(push.grow(0.55), self.clock.run(step + 1, 0.8)) for step, push in enumerate(pushes))
        meaning = Tag(pushes[0], self.style.formula("hop_push"), at=0.5, toward=90)
        way = Formula(self.world, self.style.say("flag_below"), eye.room.at(0.5, 0), (0.5, 0), size=0.32)
        self.say(
            "stays",
            moving,
            after(1.2, self.gauge.appear(), arena.counter.appear(), way.appear()),
            then(rewinding, pause(0.3), *hops, meaning.appear(), pause(1.5)),
        )
        self.pieces = [self.parts(run, step) for step in range(stop)]
        splits = (
            together(push.vanish(0.5), then(across.grow(3 / stop), along.grow(1.5 / stop)))
            for push, (along, across) in zip(pushes, self.pieces, strict=True)
        )
        self.say(
            "split",
            skater.vanish(0.6),
            meaning.vanish(),
            *(after(0.5 + 1.2 * min(step, 1) + 0.35 * step, each) for step, each in enumerate(splits)),
            lr=runs.settings.lr,
        )
        along, across = zip(*self.pieces, strict=True)
        self.say(
            f"signs_{runs.plain_signs}",
            on("along", self.world.spotlight(*along)),
            on("across", self.world.spotlight(*across)),
        )
        self.hold(0.6)

    @loop
    def erase(self) -> None:
        runs, stop = self.experiment, self.experiment.plain_stop
        self.tray = tray = Tray(self.world, self.eye.room.inset(top=0.75), runs.plain, stop, 1, "text")
        cleared = self.tidy(
            self.arena.clear(self.gauge, self.arena.counter, *(arrow for pair in self.pieces for arrow in pair))
        )
        self.between_sentences(cleared, self.flag.vanish(), self.world.shade.to(0.62, 0.5), tray.appear(0.5))
        self.say("gather", self.lift(1, 2.8), self.lift(0, 2.8))
        self.say("erase" if runs.plain_signs != "neither" else "no_erase", tray.across.erased.to(1, 3.4))
        self.mark_poster()

    def lift(self, axis: int, seconds: float) -> Animation:
        """Each part leaves the ground as it flies to the tray."""
        chain, count = (self.tray.along, self.tray.across)[axis], len(self.pieces)
        return together(
            chain.gather(count, seconds),
            *(after(step * seconds / count, pair[axis].vanish(0.01)) for step, pair in enumerate(self.pieces)),
        )

    @beat
    def sums(self) -> None:
        runs, tray, say = self.experiment, self.tray, self.style.say
        along, across = ({"pushed": rounded(pushed, 2), "left": rounded(left, 2)} for pushed, left in runs.plain_sums)
        shares = [percent(left / pushed) for pushed, left in runs.plain_sums]
        self.say(
            "left_across" if runs.mostly_erased else "most_across",
            then(tray.across.summed.to(1), tray.across.note(say("of_pushed", share=shares[1], **across))),
            **across,
        )
        adding = then(
            pause(0.5),
            tray.along.erased.to(float(runs.plain_signs == "both"), 0.3),
            tray.along.summed.to(1),
            tray.along.note(say("kept", share=shares[0])),
        )
        self.say("left_along" if runs.plain_signs == "both" else "all_along", adding, **along)
        self.hold(1)
        run, stop, [skater] = runs.plain, runs.plain_stop, self.arena.riders
        leaving = together(tray.vanish(0.5), self.world.shade.to(0, 0.5), self.clock.rewind(0.4))
        self.say(
            "travels_all",
            then(
                leaving,
                together(skater.appear(0.2), *(push.appear(0.3) for push in self.pushes)),
                self.clock.run(stop, 3.4),
            ),
        )
        direct = Arrow(self.world, run.start, run.positions[stop], "text")
        self.say(
            "sum_first" if runs.mostly_wasted else "sum_instead",
            *(thing.light.to(0.4) for thing in (skater, *self.pushes)),
            after(0.8, Tag(direct, say("sum"), at=0.5, toward=180).with_subject(1.6)),
        )
        self.hold(1)

    def look_at(self, *steps: int, seconds: float = 0.9) -> Animation:
        """At the stack in some steps, from above, with the valley's length drawn larger than its width."""
        places = [self.stack_of_pushes.places(step) for step in steps if step < self.experiment.first_stop]
        if not places:
            return pause(0)
        room = self.eye.room.inset(1.2, 0.9, 1.2, 2.6)
        return self.eye.to(self.eye.from_above(*places, room=room, stretch=1 / LENGTHENED, turn=0), seconds)

    @beat
    def one_step(self) -> None:
        runs, arena, say = self.experiment, self.arena, self.style.say
        back, [skater] = (
            self.tidy(
                arena.clear(self.gauge, arena.counter), arena.restart(*arena.line_up(runs.momentum), seconds=0.9)
            ),
            arena.riders,
        )
        self.stack_of_pushes = stack = Stack(skater, runs.first_stop)
        self.notes = [
            Formula(self.world, text, self.eye.room.at(side, 0), (side, 0), 4, 0.28)
            for text, side in ((say("flag_below"), 1), (say("lengthened", factor=LENGTHENED), 0))
        ]
        shown = after(1, self.world.shade.to(0.35), *(note.appear() for note in self.notes))
        self.say(
            "moves_by_sum", self.look_at(0, 1, seconds=1.6), shown, then(back, pause(0.8), stack.whole_step(0, 3.4))
        )
        if runs.first_stop > 1:
            faded = Tag(stack.arrows[0], self.style.formula("× γ"), "carried", toward=90)
            self.say("shrink", after(0.6, then(stack.bring_along(1, 2.4), faded.appear())), gamma=runs.settings.gamma)
            self.say("add", stack.add(1, 3.2))
            self.say("move" if runs.second_push_opposes else "move_sum", faded.vanish(), stack.move(1, 2.6))

    @beat
    def unroll(self) -> None:
        stack, stop, say = self.stack_of_pushes, self.experiment.first_stop, self.style.say
        rule = Formula(self.world, self.style.formula("faded_sum"), (0.3, self.eye.room.top + 0.1), room=7, size=0.46)
        notes = {"v": say("the_move"), "g_0": say("newest"), "γ^2 g_2": say("two_old")}
        if stop > 2:
            # The camera is still while the pushes shrink, or its zoom would hide that they do.
            moving = self.look_at(1, 2, seconds=1.2)
            self.say("link", then(moving, stack.bring_along(2, 1.8), stack.add(2, 2), stack.moves[2].grow(0.9)))
        names = [
            Tag(arrow, self.style.formula(text), toward=way)
            for arrow, text, way in zip(
                stack.arrows[:3][::-1],
                ("[push|g_0]", "[carried|γg_1]", "[carried|γ^2 g_2]"),
                (-90, -40, 70),
                strict=False,
            )
        ]
        self.say("fade", then(*(name.appear(0.5) for name in names), rule.appear(), rule.explain(notes), pause(3.5)))
        self.between_sentences(*(name.vanish() for name in names), rule.vanish(), self.clock.run(min(3, stop), 0.9))

    @beat
    def stack(self) -> None:
        stack, stop = self.stack_of_pushes, self.experiment.first_stop
        steps = [together(self.look_at(step), stack.whole_step(step, 2.8)) for step in range(3, stop - 1)]
        last = (
            [
                together(self.look_at(stop - 1), stack.bring_along(stop - 1, 0.8)),
                stack.add(stop - 1, 1.3),
                stack.moves[-1].grow(0.7),
            ]
            if stop > 3
            else [self.clock.run(stop - 1, 1), stack.move(stop - 1, 2.4)]
        )
        self.say("stack" if self.experiment.cancels else "stack_no_fold", then(pause(0.1), *steps, *last))
        self.hold(1.5)

    @beat(part_of="kept")
    def shares(self) -> None:
        runs, stack, step, say = self.experiment, self.stack_of_pushes, self.experiment.first_stop, self.style.say
        room = self.eye.room.inset(top=0.75)
        self.faded = tray = Tray(
            self.world, room, runs.momentum, step, runs.settings.gamma, "momentum", is_magnified=True
        )
        leaving = (*stack.arrows, stack.moves[-1], *self.notes, *self.arena.riders, self.arena.counter)
        cleared = self.tidy(*(thing.vanish(0.5) for thing in leaving), self.world.shade.to(0.62, 0.5))
        shown = together(
            tray.appear(), *(dial.to(1, 0.3) for dial in (tray.weighed, tray.along.summed, tray.across.summed))
        )
        steps = (then(tray.aged.to(each, 0.4), tray.take_in(each, 0.7)) for each in range(step))
        self.say(
            "all_pushes" if runs.settings.gamma else "no_past_pushes",
            then(cleared, shown, *steps),
            signs=runs.signs_across,
        )
        along, across = map(percent, runs.kept(step))
        erasing = then(tray.across.erased.to(1, 1.8), tray.across.note(say("kept", share=across)))
        noting = on("along", tray.along.note(say("kept", share=along))), on("across", erasing)
        self.say("kept_cancels" if runs.cancels else "kept_most", *noting, along=along, across=across)
        self.hold(1.5)

    @deeper(part_of="kept")
    def changing_share(self) -> None:
        runs, tray = self.experiment, self.faded
        least, most = map(percent, runs.kept_across_range)
        back = together(tray.across.unnote(), tray.across.erased.to(0, 0.4), tray.aged.to(0, 0.5), tray.take_in(0, 0.5))
        steps = (
            then(
                together(tray.across.unnote(), tray.aged.to(each, 0.4)),
                tray.take_in(each, 0.6),
                tray.across.note(self.style.say("kept", share=percent(runs.kept(each + 1)[1]))),
                pause(0.7),
            )
            for each in range(min(1, runs.first_stop - 1), runs.first_stop)
        )
        self.say("varies" if least != most else "constant", then(back, *steps), least=least, most=most)

    @beat
    def kept(self) -> None:
        runs, world, step, move = (
            self.experiment,
            self.world,
            self.experiment.first_stop,
            self.stack_of_pushes.moves[-1],
        )
        returning = (move, *self.arena.riders, *self.notes)
        cleared = together(
            self.faded.vanish(0.5), self.world.shade.to(0.35, 0.5), after(0.5, *(thing.appear() for thing in returning))
        )
        if (gains := runs.gains) is None:
            self.say("move_sum", cleared)
            return
        here = runs.momentum.positions[step - 1]
        plain = runs.plain.velocities[step]
        rival = Arrow(world, here, here + np.copysign(plain, runs.momentum.velocities[step]), "gd")
        ends = np.array([here, move.ends()[1], rival.ends()[1]])
        aside, below = here[1] - 0.12 * (ends[2, 1] - here[1]), ends[1, 0] + 0.3 * (ends[1, 0] - here[0])
        brackets = (
            Bracket(world, (here[0], aside), (ends[1, 0], aside), "along"),
            Bracket(world, (below, here[1]), (below, ends[1, 1]), "across"),
        )
        room = self.eye.room.inset(1.5, 0.6, 2, 1.9)
        moving = self.eye.to(
            self.eye.from_above(move, rival, *brackets, room=room, stretch=1 / LENGTHENED, turn=0), 1.4
        )
        names = [
            Tag(arrow, self.style.say(str(arrow.tint)), at=1, toward=way) for arrow, way in ((rival, 100), (move, -120))
        ]
        self.say("side_by_side", cleared, moving, after(1.3, names[1].appear(), names[0].with_subject(1.2)))
        along, across = (rounded(gain, 2) for gain in gains)
        forward = Tag(brackets[0], f"× {along}", at=0.5, toward=0)
        sideways = Tag(brackets[1], f"× {across}", at=0.5, toward=-90)
        self.say(
            "against_plain",
            on("along", forward.with_subject(0.8)),
            on("across", sideways.with_subject(0.8)),
            step=step,
            along=along,
            across=across,
        )
        self.hold(1)

    @beat
    def whole_run(self) -> None:
        runs, eye, arena, steps = self.experiment, self.eye, self.arena, self.experiment.settings.steps
        plain, rolling = arena.line_up(runs.plain, runs.momentum)
        back = self.tidy(arena.clear(self.gauge, arena.counter), arena.restart(plain, rolling))
        back = together(back, self.flag.appear(), arena.counter.stay())
        moving = eye.to(eye.wide(plain.during(0, steps), rolling.during(0, steps), self.flag, turn=26, rise=27), 1.4)
        self.say("both", moving, then(back, pause(0.3), arena.race(steps, 6.5, first=4)), lr=runs.settings.lr)
        ends = plain.at(steps), rolling.at(steps)
        moving = eye.to(eye.wide(plain.trail, rolling.trail, *ends, self.flag, turn=50, rise=38), 2.2)
        lit = (
            on(rider.tint, arena.react(rider, rider.run.outcome), self.travelled(rider)) for rider in (rolling, plain)
        )
        self.say(f"travel_{runs.calming}", moving, *lit, momentum=runs.momentum.travel[1], plain=runs.plain.travel[1])
        if runs.calming == "less_but_wider":
            back = self.tidy(arena.clear(self.gauge, arena.counter), plain.feel(None), rolling.feel(None))
            again = then(together(back, self.clock.rewind(0.8)), arena.race(steps, 3.5))
            self.say("further_out", again, further=runs.steps_further_out, steps=steps)

    def travelled(self, rider: Runner) -> Animation:
        """How far it went across, written at one of its turns."""
        run = rider.run
        if run.outcome is Outcome.DIVERGED:
            return pause(0)
        turn = self.world.landscape.lift(run.positions[min(3 if rider.tint == "gd" else 5, run.steps)])
        return Tag(rider.trail, self.style.say("went_across", distance=run.travel[1]), toward=-110, at=turn).appear()

    @deeper(part_of="whole_run")
    def losses(self) -> None:
        runs, eye, region = self.experiment, self.eye, self.eye.room.inset(top=0.7).columns(1.3, 1)[1]
        plot, pair = LossPlot(region, [runs.plain, runs.momentum]), [runs.plain, runs.momentum]
        chart = Instrument(self.world, region, plot, plot.curves(pair, self.clock))
        moving = eye.to(
            eye.wide(
                *(rider.during(0, runs.settings.steps) for rider in self.arena.riders),
                self.flag,
                turn=14,
                rise=30,
                room=eye.room.columns(1.3, 1)[0],
            ),
            1.4,
        )
        cleared = self.tidy(
            self.arena.clear(self.gauge, self.arena.counter), *(rider.feel(None) for rider in self.arena.riders)
        )
        again = then(self.clock.rewind(0.8), self.arena.race(runs.settings.steps, 3.5))
        self.say(
            "loss_curves" if runs.calming in ("diverged", "rescued") else "losses",
            cleared,
            chart.appear(),
            moving,
            again,
            momentum=clean_loss(runs.momentum),
            plain=clean_loss(runs.plain),
        )
        self.hold(1)

    @beat
    def when(self) -> None:
        runs, eye, arena, sweep = self.experiment, self.eye, self.arena, self.experiment.sweep
        left, right = eye.room.columns(1.45, 1)
        self.chart = chart = TravelChart(self.world, right.inset(0, 0.5, 0.1, 0.3), sweep, runs.settings.lr)
        cleared = self.tidy(arena.clear(), *(rider.vanish(0.6) for rider in arena.riders))
        moving = eye.to(
            eye.wide(
                runs.plain.start * [(1, 1), (1, -1)], self.flag, turn=12, rise=38, room=left.inset(0.3, 0, 0.3, 0.2)
            ),
            1.4,
        )
        shown = together(chart.appear(), *(trail.appear(0.6) for trail in chart.trails))
        if sweep.nearest(runs.settings.lr):
            self.say("always", cleared, moving, shown, after(1.6, chart.slide_to(sweep.lrs[0], 3)))
        else:
            there_and_back = then(chart.slide_to(sweep.lrs[-1], 2), chart.slide_to(sweep.lrs[0], 2))
            self.say("larger_steps", cleared, moving, shown, after(1.6, there_and_back))
        if (crossing := sweep.crossing) is None:
            self.say("no_crossing", chart.slide_to(sweep.lrs[-1], 5))
            return
        self.say(
            "calm_below",
            on("gd", self.world.spotlight(chart.trails[0])),
            on("momentum", self.world.spotlight(chart.trails[1])),
        )
        self.say(
            "still_further" if sweep.gets_further else "turn_up", self.world.spotlight(), on("flag", self.flag.wave())
        )
        self.say(
            "calm_above",
            then(
                chart.slide_to(crossing, 2),
                pause(0.6),
                chart.slide_to(sweep.lrs[-16 if crossing < sweep.lrs[-16] else -1], 3),
            ),
            crossing=rounded(crossing, trim=True),
        )

    @beat
    def takeaway(self) -> None:
        runs, eye, arena, stop = self.experiment, self.eye, self.arena, self.experiment.first_stop
        plain, rolling = arena.line_up(runs.plain, runs.momentum)
        back = self.tidy(arena.clear(), arena.restart(plain, rolling, seconds=0.5))
        swings = eye.wide(plain.during(0, stop), rolling.during(0, stop), turn=8, rise=20)
        self.say("contrast", eye.to(swings, 1.6), then(back, pause(0.8), arena.race(stop, 4.6, first=stop)))
        tray = Tray(self.world, eye.room.inset(top=0.75), runs.plain, stop, 1, "text")
        gathering = together(tray.along.gather(stop, 1.8), tray.across.gather(stop, 1.8))
        erasing = together(tray.across.erased.to(1, 1.8), tray.along.erased.to(float(runs.plain_signs == "both"), 1.8))
        sums = together(tray.along.summed.to(1), tray.across.summed.to(1))
        self.conclude(
            "takeaway" if runs.calming in ("less", "rescued") else "takeaway_limits",
            *(thing.vanish(0.5) for thing in (plain, rolling, self.flag)),
            self.world.shade.to(0.62, 0.5),
            eye.to(self.overhead, 1.2),
            then(pause(0.4), tray.appear(0.4), gathering, erasing, sums),
        )
        self.hold(1)
