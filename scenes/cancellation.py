"""Sideways pushes cancel: a sum of pushes keeps what they agree on, and momentum moves by such a sum."""

from functools import partial
from itertools import pairwise

import numpy as np
from manim import Animation

from manim_momentum import Lesson, beat, deeper, loop
from manim_momentum.drawing.shapes import LINE
from manim_momentum.scenes.pictures.cancellation.stack import Stack
from manim_momentum.scenes.pictures.cancellation.travel_bars import METHODS, TravelBars, measures
from manim_momentum.scenes.pictures.cancellation.tray import WAYS, Tray, parts_of
from manim_momentum.widgets import (
    Arena,
    Arrow,
    Bracket,
    Dial,
    Formula,
    Gauge,
    Line,
    LossPlot,
    Spot,
    Tag,
    after,
    on,
    pause,
    then,
    together,
)
from manim_momentum.widgets.widget import PATHS
from manim_momentum.widgets.world.instrument import Instrument, LiveTrail
from manim_momentum.widgets.world.valley import valley_world
from manim_momentum.words.numbers import percent, rounded
from optim.experiments.cancellation import CancellationExperiment
from optim.objective import Array
from optim.trajectory import clean_loss

LENGTHENED = 3
"""Momentum's pushes would lie on top of each other, unless lengths along the valley were drawn larger."""
_GROUND_BEYOND = 1, 1.45
"""The ground reaches this much further than the arrows, so that it fills a view of them from above."""


class Cancellation(Lesson):
    name = "cancellation"
    experiment: CancellationExperiment

    def setup(self) -> None:
        super().setup()
        runs = self.experiment
        self.world = valley_world(
            [runs.plain, runs.momentum], runs.first_places * _GROUND_BEYOND, runs.plain.start * [(-2, 0), (3, 0)]
        )
        self.arena = Arena(self.world, goal=(0, 0))
        self.eye, self.clock, self.flag = self.world.camera, self.arena.clock, self.arena.flag
        self.gauge = Gauge(self.world, "η", runs.settings.lr, runs.settings.lr)
        self.fill_the_frame(self.world, self.flag.enter())

    def parts(self, ends: Array) -> list[Arrow]:
        return [Arrow(self.world, tail, tip, way) for (tail, tip), way in zip(ends, WAYS, strict=True)]

    def floor(self, named_at: Array) -> Animation:
        """From above, nothing else says where the two walls meet."""
        start = self.experiment.plain.start
        line = Line(self.world, start * (1.2, 0), (0, 0), "ramp", LINE, is_dashed=True).set_z_index(PATHS - 0.2)
        name = Tag(line, self.style.say("valley_floor"), toward=0, at=self.world.landscape.lift(named_at * (1, 0)))
        self.floor_marks = line, name
        return together(line.appear(), name.appear())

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
            after(1.5, Tag(self.flag, self.style.say("minimum"), "flag", toward=0).appear()),
            after(2.2, progress.with_subject(0.7)),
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
        overhead = eye.shot(*pushes, turn=0, rise=90, room=eye.room.inset(0.6, 1, 0.6, 1.5))
        moving = eye.to(overhead, 1.6)
        first, *later = (together(push.grow(0.55), self.clock.run(step + 1, 0.8)) for step, push in enumerate(pushes))
        meaning = Formula(self.world, self.style.say("push_means").colored("push"), (0, eye.room.top + 0.1), size=0.42)
        self.way = Formula(self.world, self.style.say("flag_below"), eye.room.at(1, 0), (1, 0), size=0.32)
        shown = after(
            1.2,
            self.gauge.appear(),
            arena.counter.appear(),
            self.way.appear(),
            self.floor(run.start + 1.35 * (run.positions[stop] - run.start)),
        )
        self.say("stays", moving, shown, then(rewinding, pause(0.5), first, meaning.appear(), pause(1.4), *later))
        self.pieces = [self.parts(parts_of(run.positions[step], run.pushes[step])) for step in range(stop)]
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
            on("across", self.world.spotlight(*across, *self.floor_marks)),
        )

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
        """At the stack in some steps, from above."""
        places = [self.stack_of_pushes.places(step) for step in steps if step < self.experiment.first_stop]
        if not places:
            return pause(0)
        return self.eye.to(
            self.eye.from_above(*places, room=self.eye.room.inset(0.4, 0.6, 0.4, 1.9), stretch=1 / LENGTHENED, turn=0),
            seconds,
        )

    def at_top(self, name: str, row: int = 0) -> Formula:
        place = 0.3, self.eye.room.top + 0.1 - 0.8 * row
        return Formula(self.world, self.style.formula(name), place, room=7.4, size=0.48)

    @beat
    def one_step(self) -> None:
        runs, arena, say = self.experiment, self.arena, self.style.say
        cleared = arena.clear(self.gauge, arena.counter)
        back, [skater] = (
            self.tidy(
                cleared, arena.restart(*arena.line_up(runs.momentum), ghosts=not self.follows_a_gap, seconds=0.9)
            ),
            arena.riders,
        )
        self.stack_of_pushes = stack = Stack(skater, runs.first_stop)
        self.scale = Formula(
            self.world, say("lengthened", factor=LENGTHENED), self.eye.room.at(0, 0), (0, 0), 3.9, 0.28
        )
        shown = after(
            1, self.world.shade.to(0.35), self.way.appear(), self.scale.appear(), self.floor(runs.plain.start * 1.03)
        )
        self.say("stretch", then(back, self.look_at(0, 1, seconds=2.2)), shown)
        self.say("moves_by_sum", after(0.8, stack.whole_step(0, 3.6)))
        self.between_sentences(*(thing.vanish(0.4) for thing in (*arena.ghosts, self.floor_marks[1])))
        arena.ghosts = []
        if runs.first_stop > 1:
            kept = Tag(stack.arrows[0], say("what_it_keeps"), "carried")
            pushed = Tag(stack.arrows[1], say("new_push"), "push", toward=-90)
            self.say("shrink", after(0.6, then(stack.bring_along(1, 2.4), kept.appear())), gamma=runs.settings.gamma)
            self.say("add", then(stack.add(1, 3.2), pushed.appear()))
            self.say("move" if runs.second_push_opposes else "move_sum", stack.move(1, 2.6))
            self.rule = rule = self.at_top("momentum")
            notes = {"v": say("the_move"), "γv": say("what_it_keeps"), "∇f(θ)": say("the_push"), "θ": say("place_word")}
            if self.style.presentation.form == "outside":  # there v is no move, and the slope is no push
                notes = {"γv": say("what_it_keeps"), "∇f(θ)": say("the_slope")}
            self.say("rule", then(rule.gather(kept, pushed), rule.explain(notes, 0.4), pause(3.4)))

    @beat
    def unroll(self) -> None:
        stack, stop = self.stack_of_pushes, self.experiment.first_stop
        if stop > 2:
            self.say(
                "link", then(self.look_at(1, 2), stack.bring_along(2, 1.8), stack.add(2, 2), stack.moves[2].grow(0.9))
            )
        terms = ("[push|g_t]", -90), ("[carried|γg_(t−1)]", -40), ("[carried|γ^2 g_(t−2)]", 70)
        names = [
            Tag(arrow, self.style.formula(text), toward=way)
            for arrow, (text, way) in zip(stack.arrows[:3][::-1], terms, strict=False)
        ]
        rule, unrolled = self.at_top("momentum"), self.at_top("weighted", 1)
        changing = together(*([self.rule.vanish()] if stop > 1 else []), rule.appear(0.3))
        self.say("fade", then(changing, *(name.appear(0.5) for name in names), unrolled.appear(), pause(5)))
        self.between_sentences(*(thing.vanish() for thing in (*names, rule, unrolled)))

    @beat
    def stack(self) -> None:
        stack, stop = self.stack_of_pushes, self.experiment.first_stop
        shown = min(2, stop - 1)
        riding = together(self.clock.run(stop - 1, 2.2), self.look_at(stop - 1, seconds=2.2))
        building = then(stack.lay_out(stop - 1, 0.55), stack.add(stop - 1, 1.8), stack.moves[-1].grow(0.8))
        self.say("stack" if self.experiment.cancels else "stack_no_fold", then(stack.leave(shown), riding, building))
        self.hold(1)

    @beat(part_of="kept")
    def shares(self) -> None:
        runs, stack, step = self.experiment, self.stack_of_pushes, self.experiment.first_stop
        rival = runs.plain.velocities[step] if runs.gains else None
        room, gamma = self.eye.room.inset(top=0.75), runs.settings.gamma
        self.tray = tray = Tray(self.world, room, runs.momentum, step, gamma, "momentum", rival, magnified=LENGTHENED)
        self.pieces = [self.parts(tray.on_ground(each)) for each in range(step)]
        leaving = together(
            *(
                thing.vanish(0.5)
                for thing in (
                    stack.moves[-1],
                    self.floor_marks[0],
                    self.arena.counter,
                    self.way,
                    self.scale,
                    *self.arena.riders,
                )
            )
        )
        splits = together(
            *(arrow.vanish(0.7) for arrow in stack.arrows), *(part.grow(0.9) for pair in self.pieces for part in pair)
        )
        darker = together(self.world.shade.to(0.62, 0.5), tray.appear(0.5))
        sorting = together(self.lift(1, 2.6), self.lift(0, 2.6))
        self.say("sort_again", then(leaving, splits, pause(0.5), darker, sorting))
        erasing = then(tray.across.erased.to(1, 3), tray.across.summed.to(1))
        self.say("erases_again" if runs.cancels else "erases_little", erasing, on("along", tray.along.summed.to(1)))

    @beat
    def kept(self) -> None:
        runs, tray, say = self.experiment, self.tray, self.style.say
        if (gains := runs.gains) is None:
            self.say("move_sum", *(then(chain.summed.to(0, 0.3), chain.summed.to(1, 1.5)) for chain in tray.chains))
            return

        along, across = (rounded(gain, 2) for gain in gains)
        self.say(
            "against_plain",
            on("gd", *(chain.compared.to(1, 1.2) for chain in tray.chains)),
            on("along", tray.along.note(say("times_as_far", factor=along))),
            on("across", tray.across.note(say("times_as_far", factor=across))),
            step=runs.first_stop,
            along=along,
            across=across,
        )
        self.hold(1)

    @deeper(part_of="kept")
    def changing_share(self) -> None:
        runs, step, say, gamma = (
            self.experiment,
            self.experiment.first_stop,
            self.style.say,
            self.experiment.settings.gamma,
        )
        tray = Tray(
            self.world,
            self.eye.room.inset(top=0.75),
            runs.momentum,
            step,
            gamma,
            "momentum",
            first=1,
            magnified=LENGTHENED,
        )
        for dial, value in ((tray.aged, 0), (tray.weighed, 1), (tray.along.summed, 1), (tray.across.summed, 1)):
            dial.set_value(value)

        def kept(count: int, axis: int) -> Animation:
            return tray.chains[axis].note(say("kept", share=percent(runs.kept(count)[axis])))

        def one_more(each: int) -> Animation:
            return then(together(tray.across.unnote(), tray.aged.to(each, 0.4)), tray.take_in(each, 0.7))

        changing = then(self.tray.vanish(), tray.appear(), *map(one_more, range(step)))
        self.say("all_pushes" if gamma else "no_past_pushes", changing, signs=runs.signs_across)
        along, across = map(percent, runs.kept(step))
        noting = on("along", kept(step, 0)), on("across", kept(step, 1))
        self.say("kept_cancels" if runs.cancels else "kept_most", *noting, along=along, across=across)
        least, most = map(percent, runs.kept_across_range)
        back = together(tray.across.unnote(), tray.aged.to(0, 0.5), tray.take_in(0, 0.5))
        steps = (then(one_more(each), kept(each + 1, 1), pause(0.7)) for each in range(min(1, step - 1), step))
        self.say("varies" if least != most else "constant", then(back, *steps), least=least, most=most)

    @beat
    def whole_run(self) -> None:
        runs, eye, arena, steps = self.experiment, self.eye, self.arena, self.experiment.settings.steps
        eye.usual_turn = -55
        plain, rolling = arena.line_up(runs.plain, runs.momentum)
        back = self.tidy(arena.clear(arena.counter), arena.restart(seconds=0.3))
        arena.riders = [plain, rolling]
        left, right = eye.room.columns(1.6, 1)
        self.side = right.inset(0, 0.3, 0.1, 0.75)
        ways = plain.during(0, steps), rolling.during(0, steps), runs.plain.start * (1, -1)
        self.both_ways = eye.wide(*ways, self.flag, turn=-90, rise=62, room=left.inset(left=1.2, top=0.3))
        held = [rider.run.positions[: int(min(rider.act.exit_step + 1, steps)) + 1] for rider in arena.riders]
        self.longest = np.array([measures(held)[:, 0].max(), np.hypot(*runs.plain.start)])
        bars = TravelBars(
            self.world,
            self.side,
            lambda: [path[: self.clock.step + 1] for path in held],
            lambda: runs.settings.lr,
            self.longest,
        )
        across = Line(self.world, runs.plain.start * (1.08, 1), runs.plain.start * (1.08, -1), "across")
        name = Tag(across, self.style.say("across_word"), at=0.5, toward=180)
        along = Line(self.world, runs.plain.start * (1.08, 0), (0, 0), "along")
        other = Tag(along, self.style.say("along_word"), at=0.6, toward=45)
        whole = eye.to(eye.from_above(across, along, self.flag, room=eye.room.inset(top=0.6), turn=0), 1)
        axes = together(*(thing.appear() for thing in (self.flag, across, along)), arena.counter.stay(), whole)
        turning = then(axes, together(name.appear(), other.appear(), after(0.3, eye.to(self.both_ways, 1.8))))
        entering = (thing.appear() for thing in (bars, plain, rolling))
        shown = then(turning, together(along.vanish(), other.vanish(), *entering))
        self.say("both", then(back, shown, arena.race(steps, 6.4, first=5)), lr=runs.settings.lr)
        lit = (
            on(rider.tint, self.world.spotlight(rider, self.flag), arena.react(rider, rider.run.outcome))
            for rider in (rolling, plain)
        )
        self.say(f"travel_{runs.calming}", *lit, momentum=runs.momentum.travel[1], plain=runs.plain.travel[1])
        self.hold(0.6)
        if runs.calming == "less_but_wider":
            back = together(self.world.spotlight(), plain.feel(None), rolling.feel(None), self.clock.rewind(0.8))
            self.say("further_out", then(back, arena.race(steps, 3.5)), further=runs.steps_further_out, steps=steps)

    @deeper(part_of="whole_run")
    def losses(self) -> None:
        runs = self.experiment
        plot, pair = LossPlot(self.side, [runs.plain, runs.momentum]), [runs.plain, runs.momentum]
        chart = Instrument(self.world, self.side, plot, plot.curves(pair, self.clock))
        cleared = self.tidy(self.arena.clear(self.arena.counter), *(rider.feel(None) for rider in self.arena.riders))
        again = then(self.clock.rewind(0.8), self.arena.race(runs.settings.steps, 3.5))
        self.say(
            "loss_curves" if runs.calming in ("diverged", "rescued") else "losses",
            cleared,
            chart.appear(),
            self.eye.to(self.both_ways, 0.1),
            again,
            momentum=clean_loss(runs.momentum),
            plain=clean_loss(runs.plain),
        )
        self.hold(1)

    @beat
    def when(self) -> None:
        runs, arena, sweep = self.experiment, self.arena, self.experiment.sweep
        index, widest = (
            Dial(sweep.nearest(runs.settings.lr)),
            max(1.5 * abs(runs.plain.start[1]), np.abs(sweep.paths[1, :, :8, 1]).max()),
        )

        def paths() -> Array:
            return sweep.paths[:, round(index.value)]

        def in_view(method: int) -> Array:
            path = paths()[method]
            return path[: next(iter(np.flatnonzero(np.abs(path[:, 1]) > widest)), len(path))]

        def slide_to(lr: float, seconds: float) -> Animation:
            return index.to(sweep.nearest(lr), seconds)

        trails = [LiveTrail(self.world, partial(in_view, row), color) for row, color in enumerate(METHODS)]
        bars = TravelBars(
            self.world,
            self.side,
            lambda: list(paths()),
            lambda: float(f"{sweep.lrs[round(index.value)]:.3g}"),
            self.longest,
        )
        cleared = self.tidy(
            arena.clear(), *(rider.vanish(0.6) for rider in arena.riders), self.eye.to(self.both_ways, 0.1)
        )
        shown = together(cleared, *(thing.appear(0.6) for thing in (bars, *trails[::-1])))
        if sweep.nearest(runs.settings.lr):
            self.say("always", then(shown, pause(0.6), slide_to(sweep.lrs[0], 3)))
        else:
            self.say("larger_steps", then(shown, slide_to(sweep.lrs[-1], 2), slide_to(sweep.lrs[0], 2)))
        if (crossing := sweep.crossing) is None:
            self.say("no_crossing", slide_to(sweep.lrs[-1], 5))
            return
        self.say(
            "calm_below",
            *(on(color, self.world.spotlight(trail, self.flag)) for color, trail in zip(METHODS, trails, strict=True)),
        )
        ends = [Spot(self.world, path[0, -1], color) for path, color in zip(sweep.paths, METHODS, strict=True)]
        marking = then(*(end.appear() for end in ends), self.flag.wave(1.6))
        self.say("still_further" if sweep.gets_further else "turn_up", then(self.world.spotlight(), marking))
        rising = then(slide_to(crossing, 2), pause(1.4), slide_to(max(crossing, 1.9 / runs.steep), 1.6))
        self.say("calm_above", *(end.vanish() for end in ends), rising, crossing=rounded(crossing, trim=True))
        if sweep.is_rescued:
            self.say("beyond", then(slide_to(sweep.lrs[-1], 3.2), self.flag.wave(1.6)))

    @beat
    def takeaway(self) -> None:
        runs, arena, say, start = self.experiment, self.arena, self.style.say, self.experiment.plain.start
        riders, steps = arena.line_up(runs.momentum), runs.finish(runs.momentum)
        across = Line(self.world, start * (1.1, 0.9), start * (1.1, -0.9), "across")
        along = Arrow(self.world, start * (0.75, 0.8), start * (0.1, 0.8), "along")
        ways = (rider.during(0, steps) for rider in riders)
        shot = self.eye.wide(
            *ways, across, along, self.flag, turn=-90, rise=62, room=self.eye.room.inset(2.4, 0, 1, 0.7)
        )
        back = together(self.tidy(arena.clear(), arena.restart(*riders, seconds=0.3)), self.eye.to(shot, 1))
        names = Tag(along, say("adds_up"), at=1, toward=0), Tag(across, say("cancels"), at=0.5, toward=180)
        is_calmer = runs.calming in ("less", "rescued")
        lit = [on(str(name.tint), name.with_subject()) for name in names if is_calmer]
        riding = then(
            back,
            self.at_top("momentum").appear(),
            arena.race(steps, 4, first=5),
            arena.react(riders[0], runs.momentum.outcome),
        )
        self.conclude("takeaway" if is_calmer else "takeaway_limits", riding, *lit)
        self.hold(1.2)
