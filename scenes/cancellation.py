"""Sideways pushes cancel: a sum of pushes keeps what they agree on, and momentum moves by such a sum."""

from manim import Animation

from manim_momentum import Lesson, beat, deeper, loop
from manim_momentum.scenes.pictures.cancellation.travel_chart import TravelChart
from manim_momentum.scenes.pictures.cancellation.tray import WAYS, Chain, Tray, parts_on_ground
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


class Cancellation(Lesson):
    name = "cancellation"
    experiment: CancellationExperiment

    def setup(self) -> None:
        super().setup()
        runs = self.experiment
        self.world = valley_world([runs.plain, runs.momentum], runs.first_places)
        self.arena = Arena(self.world, goal=(0, 0))
        self.eye, self.clock, self.flag = self.world.camera, self.arena.clock, self.arena.flag
        self.gauge = Gauge(self.world, "η", runs.settings.lr, runs.settings.lr)
        self.above, self.below = self.eye.room.inset(bottom=-0.15).rows(1, 1.3, gap=0.3)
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
        eye.cut_to(eye.shot(skater.during(0, stop), runs.plain.positions[stop] * (1, 0), turn=6, rise=9, fill=0.92))
        self.say("works" if runs.plain_signs == "across" else "sets_out", after(0.2, arena.race(stop, 4, first=stop)))
        gained = Bracket(self.world, *(runs.plain.positions[[0, stop]] * (1, 0)), "along")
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
        pushes = [Arrow(self.world, *run.positions[step : step + 2], "push") for step in range(stop)]
        moving = eye.to(eye.shot(*pushes, turn=0, rise=90, room=eye.room.inset(0.6, 1, 0.6, 1.5)), 1.6)
        hops = (together(push.grow(0.55), self.clock.run(step + 1, 0.8)) for step, push in enumerate(pushes))
        way = Formula(self.world, self.style.say("flag_below"), eye.room.at(0.5, 0), (0.5, 0), size=0.32)
        self.say(
            "stays",
            moving,
            after(1.2, self.gauge.appear(), arena.counter.appear(), way.appear()),
            then(rewinding, pause(0.3), *hops),
        )
        self.pieces = [self.parts(run, step) for step in range(stop)]
        splits = (
            together(push.vanish(0.5), then(across.grow(0.5), along.grow(0.25)))
            for push, (along, across) in zip(pushes, self.pieces, strict=True)
        )
        self.say(
            "split",
            skater.vanish(0.6),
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
        self.tray = tray = Tray(self.world, self.eye.room.inset(top=0.75), runs.plain, stop, 1, "text", has_plate=False)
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
        self.say("left_across", then(tray.across.summed.to(1), tray.across.note(say("of_pushed", share=shares[1], **across))), **across)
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
        self.say("travels_all", then(leaving, skater.appear(0.2), self.clock.run(stop, 3.4)))
        direct = Arrow(self.world, run.start, run.positions[stop], "text")
        self.say("sum_first", skater.light.to(0.5), after(0.8, Tag(direct, say("sum"), at=0.5, toward=180).with_subject(1.6)))
        self.hold(1)

    def ride(self, step: int, seconds: float) -> Animation:
        """One step of momentum: the old pushes fade, the new one joins them, and the skater moves by the sum."""
        return then(
            self.tray.aged.to(step, 0.22 * seconds), self.push(step, 0.48 * seconds), self.move(step, 0.3 * seconds)
        )

    def push(self, step: int, seconds: float) -> Animation:
        run = self.experiment.momentum
        push = Arrow(self.world, run.positions[step], run.positions[step] + run.pushes[step], "push")
        return then(push.grow(0.4 * seconds), together(push.vanish(0.25), self.tray.take_in(step, 0.6 * seconds)))

    def move(self, step: int, seconds: float) -> Animation:
        move = Arrow(self.world, *self.experiment.momentum.positions[step : step + 2], "momentum")
        return then(move.grow(0.3 * seconds), self.clock.run(step + 1, 0.7 * seconds), move.vanish(0.1))

    @beat
    def one_step(self) -> None:
        runs, arena = self.experiment, self.arena
        back = self.tidy(
            arena.clear(self.gauge, arena.counter), arena.restart(*arena.line_up(runs.momentum), seconds=0.6)
        )
        self.tray = tray = Tray(self.world, self.below, runs.momentum, runs.first_stop, runs.settings.gamma, "momentum")
        summing = together(tray.along.summed.to(1, 0.4), tray.across.summed.to(1, 0.4))
        floor = runs.momentum.positions[: runs.first_stop + 1] * (1, 0)
        shot = self.eye.shot(
            arena.riders[0].during(0, runs.first_stop),
            floor,
            turn=0,
            rise=12,
            room=self.above.inset(top=0.55, bottom=-0.1),
        )
        self.say(
            "moves_by_sum",
            self.eye.to(shot, 1.5),
            then(back, pause(0.4), tray.appear(), self.push(0, 1.8), summing, self.move(0, 1.3)),
        )
        if runs.first_stop > 1:
            self.say("shrink", after(0.6, tray.weighed.to(1, 0.5), tray.aged.to(1, 2)), gamma=runs.settings.gamma)
            self.say("add", self.push(1, 2.8))
            self.say("move", self.move(1, 2.2))

    @beat
    def unroll(self) -> None:
        runs, stop = self.experiment, self.experiment.first_stop
        self.rule = Formula(
            self.world, self.style.formula("unrolled"), (0.3, self.eye.room.top + 0.1), room=7.6, size=0.38
        )
        self.say("fade", self.rule.appear(), *[after(1.6, self.ride(2, 4.2))] * (stop > 2))
        self.say("link", self.ride(3, 4) if stop > 3 else self.tray.across.erased.to(0))

    @beat
    def stack(self) -> None:
        rest = [self.ride(step, 3) for step in range(4, self.experiment.first_stop)]
        self.say("stack" if self.experiment.cancels else "stack_no_fold", then(pause(0.2), *rest))

    @deeper(part_of="unroll")
    def signs(self) -> None:
        runs, chain = self.experiment, self.tray.across
        again = then(chain.gather(0, 0.8), chain.gather(runs.first_stop, 4))
        self.say("all_pushes" if runs.settings.gamma else "no_past_pushes", again, signs=runs.signs_across)

    @beat
    def kept(self) -> None:
        runs, tray, step, say = self.experiment, self.tray, self.experiment.first_stop, self.style.say
        along, across = map(percent, runs.kept(step))
        erasing = then(tray.across.erased.to(1, 1.8), tray.across.note(say("kept", share=across)))
        self.say(
            "kept_cancels" if runs.cancels else "kept_most",
            on("along", tray.along.note(say("kept", share=along))),
            on("across", erasing),
            along=along,
            across=across,
        )
        self.hold(0.8)
        if (gains := runs.gains) is not None:
            tray.rival_move = runs.plain.velocities[step]
            rivals = (self.rival(chain, 0.5 + 1.6 * chain.axis) for chain in (tray.along, tray.across))
            self.say("against_plain", *rivals, step=step, along=rounded(gains[0], 2), across=rounded(gains[1], 2))
            self.hold(2.5)

    def rival(self, chain: Chain, delay: float) -> Animation:
        """Plain descent's move at the same step, beside the sum."""
        plain, momentum = (rounded(move, 2) for move in self.experiment.moves(chain.axis))
        compared = self.style.say("versus", momentum=momentum, plain=plain)
        return then(chain.unnote(), pause(delay), chain.rival.to(1, 0.8), chain.note(compared))

    @deeper(part_of="kept")
    def varies(self) -> None:
        runs, arena = self.experiment, self.arena
        least, most = map(percent, runs.kept_across_range)
        back = self.tidy(arena.clear(self.gauge, arena.counter), self.clock.rewind(0.6))
        self.tray = tray = Tray(self.world, self.below, runs.momentum, runs.first_stop, runs.settings.gamma, "momentum")
        shown = together(tray.appear(), *(dial.to(1, 0.3) for dial in (tray.along.summed, tray.across.summed)))
        self.say(
            "varies",
            then(back, shown, *(self.ride(step, 1.2) for step in range(runs.first_stop))),
            least=least,
            most=most,
        )

    @beat
    def whole_run(self) -> None:
        runs, eye, arena, steps = self.experiment, self.eye, self.arena, self.experiment.settings.steps
        plain, rolling = arena.line_up(runs.plain, runs.momentum)
        back = self.tidy(arena.clear(self.gauge, arena.counter), arena.restart(plain, rolling))
        back = together(back, self.flag.appear())
        moving = eye.to(eye.wide(plain.during(0, steps), rolling.during(0, steps), self.flag, turn=26, rise=27), 1.4)
        self.say("both", moving, then(back, pause(0.3), arena.race(steps, 6.5, first=4)), lr=runs.settings.lr)
        moving = eye.to(eye.wide(plain.trail, rolling.trail, self.flag, turn=8, rise=42), 2.2)
        lit = (
            on(rider.tint, arena.react(rider, rider.run.outcome), self.travelled(rider)) for rider in (rolling, plain)
        )
        self.say(f"travel_{runs.calming}", moving, *lit, momentum=runs.momentum.travel[1], plain=runs.plain.travel[1])
        if runs.calming == "less_but_wider":
            self.say("further_out", self.world.spotlight(rolling), further=runs.steps_further_out, steps=steps)
        self.hold(1.2)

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
                *(rider.trail for rider in self.arena.riders),
                self.flag,
                turn=14,
                rise=30,
                room=eye.room.columns(1.3, 1)[0],
            ),
            1.4,
        )
        again = then(self.clock.rewind(0.8), self.arena.race(runs.settings.steps, 3.5))
        self.say(
            "losses",
            self.world.spotlight(),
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
        self.say("always", cleared, moving, shown, after(1.6, chart.slide_to(sweep.lrs[0], 3)))
        if (crossing := sweep.crossing) is None:
            self.say("no_crossing", chart.slide_to(sweep.lrs[-1], 5))
            return
        self.say("calm_below", chart.slide_to((sweep.lrs[0] + crossing) / 2, 3.5))
        self.say("still_further" if sweep.gets_further else "turn_up", on("flag", self.flag.wave()), chart.slide_to(crossing, 3))
        self.say("calm_above", chart.slide_to(sweep.lrs[-8], 4.5), crossing=rounded(crossing, trim=True))

    @beat
    def takeaway(self) -> None:
        runs, eye, arena, stop = self.experiment, self.eye, self.arena, self.experiment.first_stop
        riders = arena.line_up(runs.plain, runs.momentum)
        back = self.tidy(arena.clear(), arena.restart(*riders, seconds=0.5), self.flag.vanish())
        self.tray = tray = Tray(self.world, self.below, runs.momentum, stop, runs.settings.gamma, "momentum")
        floor = runs.momentum.positions[stop] * (1, 0)
        moving = eye.to(eye.shot(*(rider.during(0, stop) for rider in riders), floor, turn=0, rise=12, room=self.above), 1.2)
        shown = together(tray.appear(), tray.along.summed.to(1, 0.3), tray.across.summed.to(1, 0.3))
        steps = (together(tray.aged.to(step, 0.4), tray.take_in(step, 0.8), self.clock.run(step + 1, 0.9)) for step in range(stop))
        self.say("contrast", moving, then(back, shown, *steps))
        key = "takeaway" if runs.calming in ("less", "rescued") else "takeaway_limits"
        self.conclude(key, on("along", tray.along.summed.to(0, 0.01), after(0.02, tray.along.summed.to(1, 1))), on("across", tray.across.erased.to(1, 2)))
        self.hold(1)
