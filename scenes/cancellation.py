"""Sideways pushes cancel: a sum of pushes keeps what they agree on, and momentum moves by such a sum."""

from itertools import pairwise

from manim import Animation

from manim_momentum import Lesson, beat, deeper, loop
from manim_momentum.scenes.pictures.cancellation.ground import Pieces, floor_marks
from manim_momentum.scenes.pictures.cancellation.shots import Shots
from manim_momentum.scenes.pictures.cancellation.slider import Slider
from manim_momentum.scenes.pictures.cancellation.stack import Stack
from manim_momentum.scenes.pictures.cancellation.travel_bars import TravelBars
from manim_momentum.scenes.pictures.cancellation.tray import Tray, parts_of
from manim_momentum.widgets import (
    Arena,
    Arrow,
    Bracket,
    Formula,
    Gauge,
    Line,
    LossPlot,
    Tag,
    after,
    on,
    pause,
    then,
    together,
)
from manim_momentum.widgets.world.camera import Shot
from manim_momentum.widgets.world.instrument import Instrument
from manim_momentum.widgets.world.valley import loss_label, valley_world
from manim_momentum.words.numbers import percent, rounded
from optim.experiments.cancellation import CancellationExperiment
from optim.objective import Array
from optim.trajectory import clean_loss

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
        self.shots = Shots(self.arena, runs.plain.start, runs.lengthened)
        self.gauge = Gauge(self.world, "η", runs.settings.lr, runs.settings.lr)
        self.fill_the_frame(self.world, self.flag.enter())

    def at_top(self, name: str, row: int = 0) -> Formula:
        place = 0.3, self.eye.room.top + 0.1 - 0.8 * row
        return Formula(self.world, self.style.formula(name), place, room=7.4, size=0.48)

    @beat
    def opening(self) -> None:
        runs, eye, arena, stop = self.experiment, self.eye, self.arena, self.experiment.plain_stop
        [skater] = arena.riders = arena.line_up(runs.plain)
        self.add(skater.enter())
        eye.cut_to(self.shots.hops(skater, stop))
        self.say("works" if runs.plain_signs == "across" else "sets_out", after(0.2, arena.race(stop, 4, first=stop)))
        gained = Bracket(self.world, runs.plain.start * (1, 0), runs.plain.positions[stop] * (1, 0), "along")
        moving = eye.to(eye.wide(skater.during(0, stop), self.flag, turn=48, rise=24), 2.2)
        goal = after(1.5, Tag(self.flag, self.style.say("minimum"), "flag", toward=0).appear())
        progress = after(2.2, Tag(gained, self.style.say("progress"), at=0.5, toward=-60).with_subject(0.7))
        self.say("nowhere" if runs.wastes_effort else "where_to", moving, skater.feel("weary"), goal, progress)
        self.hold(0.8)

    @beat
    def split(self) -> None:
        runs, world, room, say = self.experiment, self.world, self.eye.room, self.style.say
        run, stop, [skater] = runs.plain, runs.plain_stop, self.arena.riders
        rewinding = self.tidy(self.arena.clear(), skater.feel(None), self.clock.rewind(1.2))
        self.pushes = pushes = [Arrow(world, *ends, "push") for ends in pairwise(run.positions[: stop + 1])]
        moving, way = self.eye.to(self.shots.overhead(skater, *pushes), 1.6), run.positions[stop] - run.start
        first, *later = (together(push.grow(0.55), self.clock.run(step + 1, 0.8)) for step, push in enumerate(pushes))
        meaning = Formula(world, say("push_means").colored("push"), (0, room.top + 0.1), size=0.42)
        self.way = Formula(world, say("flag_below"), room.at(1, 0), (1, 0), size=0.32)
        floor = floor_marks(world, run.start - 0.2 * way, *(run.start + share * way for share in (1.35, 1.15, 1)))
        shown = after(1.2, *(thing.appear() for thing in (self.gauge, self.arena.counter, self.way, *floor)))
        self.say("stays", moving, shown, then(rewinding, pause(0.5), first, meaning.appear(), pause(1.4), *later))
        self.pieces = pieces = Pieces(world, map(parts_of, run.positions[:stop], run.pushes))
        self.say("split", skater.vanish(0.6), meaning.vanish(), pieces.replace(pushes), lr=runs.settings.lr)
        across = on("across", world.spotlight(*pieces.across, *floor), after(0.5, pieces.retrace_across(2.4)))
        self.say(f"signs_{runs.plain_signs}", on("along", world.spotlight(*pieces.along)), across)

    @loop
    def erase(self) -> None:
        runs = self.experiment
        self.tray = tray = Tray(self.world, self.shots.tray, runs.plain, runs.plain_stop, 1, "text")
        cleared = self.tidy(self.arena.clear(self.gauge, self.arena.counter, *self.pieces.arrows))
        self.between_sentences(cleared, self.flag.vanish(), self.world.shade.to(0.62, 0.5), tray.appear(0.5))
        self.say("gather", self.pieces.lift(tray, 2.8))
        self.say("erase" if runs.plain_signs != "neither" else "no_erase", tray.across.erased.to(1, 3.4))
        self.mark_poster()

    @beat
    def sums(self) -> None:
        runs, tray, say = self.experiment, self.tray, self.style.say
        along, across = ({"pushed": rounded(pushed, 2), "left": rounded(left, 2)} for pushed, left in runs.plain_sums)
        shares = [percent(left / pushed) for pushed, left in runs.plain_sums]
        adding = then(tray.across.summed.to(1, 1.5), tray.across.note(say("of_pushed", share=shares[1], **across)))
        self.say("left_across" if runs.mostly_erased else "most_across", adding, **across)
        folds = runs.plain_signs == "both"
        adding = then(pause(0.5), tray.along.erased.to(float(folds), 0.3), tray.along.summed.to(1))
        noting = tray.along.note(say("kept", share=shares[0]))
        self.say("left_along" if folds else "all_along", then(adding, noting), **along)
        self.hold(1)
        run, stop, [skater] = runs.plain, runs.plain_stop, self.arena.riders
        leaving = together(tray.vanish(0.5), self.world.shade.to(0, 0.5), self.clock.rewind(0.4))
        shown = together(skater.appear(0.2), *(push.appear(0.3) for push in self.pushes))
        self.say("travels_all", then(leaving, shown, self.clock.run(stop, 3.4)))
        direct = Tag(Arrow(self.world, run.start, run.positions[stop], "text"), say("sum"), at=0.5, toward=180)
        dimming = (thing.light.to(0.4) for thing in (skater, *self.pushes))
        self.say("sum_first" if runs.mostly_wasted else "sum_instead", *dimming, after(0.8, direct.with_subject(1.6)))
        self.hold(1)

    @beat
    def one_step(self) -> None:
        runs, world, arena, say = self.experiment, self.world, self.arena, self.style.say
        run, gamma, cleared = runs.momentum, runs.settings.gamma, arena.clear(self.gauge, arena.counter)
        back = self.tidy(cleared, arena.restart(*arena.line_up(run), ghosts=not self.follows_a_gap, seconds=0.9))
        self.stack_of_pushes = stack = Stack(arena.riders[0], runs.first_stop)
        scale = Formula(world, say("lengthened", factor=runs.lengthened), self.eye.room.at(0, 0), (0, 0), 3.9, 0.28)
        self.notes = [self.way, scale] if runs.lengthened > 1 else [self.way]
        moving, top = self.shots.to_stack(stack, 0, 1, seconds=2.2), run.start + 0.3 * run.pushes[0]
        self.floor = floor_marks(world, top, top)
        shown = after(1, world.shade.to(0.35), *(thing.appear() for thing in (*self.notes, *self.floor)))
        self.say("stretch_map" if runs.lengthened > 1 else "start_again", then(back, moving), shown)
        self.say("moves_by_sum" if gamma else "remembers_nothing", after(0.8, stack.first_step(3.6)))
        self.between_sentences(*(thing.vanish(0.4) for thing in (*arena.ghosts, *self.floor[1:])))
        arena.ghosts, self.rule = [], self.at_top("momentum")
        if runs.first_stop > 1:
            kept = Tag(stack.arrows[0], say("what_it_keeps"), "carried")
            pushed = Tag(stack.arrows[1], say("new_push"), "push", toward=-90)
            self.say("shrink", after(0.6, then(stack.bring_along(1, 2.4), kept.appear())), gamma=gamma)
            self.say("add", then(stack.add(1, 3.2), pushed.appear()))
            self.say("move" if runs.second_push_opposes else "move_sum", stack.move(1, 2.6))
            notes = {"v": say("the_move"), "γv": say("what_it_keeps"), "∇f(θ)": say("the_push"), "θ": say("place_word")}
            if self.style.presentation.form == "outside":  # there v is no move, and the slope is no push
                notes = {"γv": say("what_it_keeps"), "∇f(θ)": say("the_slope")}
            self.say("rule", then(self.rule.gather(kept, pushed), self.rule.explain(notes, 0.4), pause(3.4)))

    @beat
    def unroll(self) -> None:
        stack, stop = self.stack_of_pushes, self.experiment.first_stop
        if stop > 2:
            third = then(stack.bring_along(2, 1.8), stack.add(2, 2), stack.moves[2].grow(0.9))
            key = "link" if self.experiment.settings.gamma else "link_alone"
            self.say(key, then(self.shots.to_stack(stack, 1, 2), third))
        names, rule, unrolled = stack.names(2), self.at_top("momentum"), self.at_top("faded_sum", 1)
        changing = together(*([self.rule.vanish()] if stop > 1 else []), rule.appear(0.3))
        naming = (then(name.appear(0.5), pause(3.4 / len(names) - 0.5)) for name in names)
        self.say("fade", then(changing, *naming, unrolled.appear(), pause(3.1)))
        self.between_sentences(*(thing.vanish() for thing in (*names, rule, unrolled)))

    @beat
    def stack(self) -> None:
        stack, last = self.stack_of_pushes, self.experiment.first_stop - 1
        riding = together(self.clock.run(last, 2.2), self.shots.to_stack(stack, last, seconds=2.2))
        building = then(stack.lay_out(last, 0.55), stack.add(last, 1.8), stack.moves[-1].grow(0.8))
        key = "stack" if self.experiment.cancels and last > 2 else "stack_no_fold"
        self.say(key, then(self.tidy(then(stack.leave(min(2, last)), riding)), building))
        self.hold(1)

    def faded_tray(self, rival: Array | None = None, first: int | None = None) -> Tray:
        run, step, factor = self.experiment.momentum, self.experiment.first_stop, self.experiment.lengthened
        return Tray(self.world, self.shots.tray, run, step, run.rule.gamma, "momentum", rival, first, factor)

    @beat(part_of="kept")
    def shares(self) -> None:
        runs, stack, step = self.experiment, self.stack_of_pushes, self.experiment.first_stop
        self.tray = tray = self.faded_tray(runs.plain.velocities[step] if runs.gains else None)
        pieces = Pieces(self.world, map(tray.on_ground, range(step)))
        going = stack.moves[-1], *self.floor[:1], self.arena.counter, *self.notes, *self.arena.riders
        leaving = together(*(thing.vanish(0.5) for thing in going))
        splits = together(*(arrow.vanish(0.7) for arrow in stack.arrows), *(part.grow(0.9) for part in pieces.arrows))
        darker = together(self.world.shade.to(0.62, 0.5), tray.appear(0.5))
        self.say("sort_again", then(leaving, splits, pause(0.5), darker, pieces.lift(tray, 2.6)))
        erasing = then(tray.across.erased.to(1, 3), tray.across.summed.to(1))
        self.say("erases_again" if runs.cancels else "erases_little", erasing, on("along", tray.along.summed.to(1)))

    @beat
    def kept(self) -> None:
        runs, chains, say = self.experiment, self.tray.chains, self.style.say
        if (gains := runs.gains) is None:
            self.say("move_sum", *(then(chain.summed.to(0, 0.3), chain.summed.to(1, 1.5)) for chain in chains))
            return
        factors = {chain.color: rounded(gain, 2) for chain, gain in zip(chains, gains, strict=True)}
        words = {color: say("times_as_far", factor=factor).colored("momentum") for color, factor in factors.items()}
        notes = (on(chain.color, chain.note(words[chain.color])) for chain in chains)
        comparing = on("gd", *(chain.compared.to(1, 1.2) for chain in chains))
        self.say("against_plain", comparing, *notes, step=runs.first_stop, **factors)
        self.hold(1)

    @deeper(part_of="kept")
    def changing_share(self) -> None:
        runs, step, tray = self.experiment, self.experiment.first_stop, self.faded_tray(first=1).weigh()

        def kept(count: int, axis: int) -> Animation:
            return tray.chains[axis].note(self.style.say("kept", share=percent(runs.kept(count)[axis])))

        changing = then(self.tray.vanish(), tray.appear(), *map(tray.one_more, range(step)))
        self.say("all_pushes" if runs.settings.gamma else "no_past_pushes", changing, signs=runs.signs_across)
        along, across = map(percent, runs.kept(step))
        noting = on("along", kept(step, 0)), on("across", kept(step, 1))
        self.say("kept_cancels" if runs.cancels else "kept_most", *noting, along=along, across=across)
        least, most = map(percent, runs.kept_across_range)
        back = together(tray.across.unnote(), tray.aged.to(0, 0.5), tray.take_in(0, 0.5))
        steps = (then(tray.one_more(each), kept(each + 1, 1), pause(0.7)) for each in range(min(1, step - 1), step))
        self.say("varies" if least != most else "constant", then(back, *steps), least=least, most=most)

    @beat
    def whole_run(self) -> None:
        runs, arena, steps = self.experiment, self.arena, self.experiment.settings.steps
        self.eye.usual_turn = -55
        plain, rolling = arena.line_up(runs.plain, runs.momentum)
        back = self.tidy(arena.clear(arena.counter), arena.restart(seconds=0.3))
        arena.riders = [plain, rolling]
        self.both_ways = self.shots.beside_instrument(plain.during(0, steps), rolling.during(0, steps))
        self.bars = TravelBars.of_riders(arena.riders, self.shots.side)
        shown = self.turn_to(self.both_ways, back)
        self.say("both", then(shown, arena.race(steps, 6.4, first=5)), lr=runs.settings.lr)
        lit = (
            on(rider.tint, self.world.spotlight(rider, self.flag), arena.react(rider, rider.run.outcome))
            for rider in (rolling, plain)
        )
        self.say(f"travel_{runs.calming}", *lit, momentum=runs.momentum.travel[1], plain=runs.plain.travel[1])
        self.hold(0.6)
        if runs.calming == "less_but_wider":
            back = together(self.world.spotlight(), plain.feel(None), rolling.feel(None), self.clock.rewind(0.8))
            self.say("further_out", then(back, arena.race(steps, 3.5)), further=runs.steps_further_out, steps=steps)

    def turn_to(self, shot: Shot, clearing: Animation) -> Animation:
        """The two directions are named on the ground, so that the viewer keeps them through the turn."""
        start, say = self.experiment.plain.start, self.style.say
        across = Line(self.world, start * (1.08, 1), start * (1.08, -1), "across")
        along = Line(self.world, start * (1.08, 0), (0, 0), "along")
        name = Tag(across, say("across_word"), at=0.5, toward=180)
        other = Tag(along, say("along_word"), at=0.6, toward=45)
        whole = self.eye.to(self.shots.whole_map(across, along, *(rider.at(0) for rider in self.arena.riders)), 1.3)
        marked = after(0.25, *(thing.appear() for thing in (self.flag, across, along)))
        entering = (rider.appear() for rider in self.arena.riders)
        return then(
            together(whole, marked, then(clearing, together(*entering, self.arena.counter.stay()))),
            together(name.appear(), other.appear(), after(0.3, self.eye.to(shot, 1.8))),
            together(along.vanish(), other.vanish(), self.bars.appear()),
        )

    @deeper(part_of="whole_run")
    def losses(self) -> None:
        runs, arena, pair = self.experiment, self.arena, [self.experiment.plain, self.experiment.momentum]
        plot = LossPlot(self.shots.side, pair, loss_label(runs.bowl))
        chart = Instrument(self.world, self.shots.side, plot, plot.curves(pair, self.clock))
        cleared = self.tidy(arena.clear(arena.counter), *(rider.feel(None) for rider in arena.riders))
        again = then(self.clock.rewind(0.8), arena.race(runs.settings.steps, 3.5))
        key = (
            "loss_curves"
            if runs.calming in ("diverged", "rescued")
            else "losses_above"
            if runs.bowl.floor
            else "losses"
        )
        plain, momentum = map(clean_loss, pair)
        self.say(key, cleared, chart.appear(), self.eye.to(self.both_ways, 0.1), again, momentum=momentum, plain=plain)
        self.hold(1)

    @beat
    def when(self) -> None:
        runs, eye, arena, sweep = self.experiment, self.eye, self.arena, self.experiment.sweep
        slider = Slider(self.world, self.shots.side, sweep, runs.settings.lr, self.bars.longest)
        moving = eye.to(self.both_ways, 0.1)
        if not eye.clears(self.both_ways, [self.shots.side], slider.places()):
            moving = eye.to(self.shots.beside_instrument(slider.places()), 0.6)
        cleared = self.tidy(arena.clear(), *(rider.vanish(0.6) for rider in arena.riders), moving)
        shown, smallest, largest = together(cleared, slider.appear()), sweep.lrs[0], sweep.lrs[-1]
        if sweep.nearest(runs.settings.lr):
            self.say("always", then(shown, pause(0.6), slider.to(smallest, 3)))
        else:
            self.say("larger_steps", then(shown, slider.to(largest, 2), slider.to(smallest, 2)))
        if (crossing := sweep.crossing) is None:
            self.say("no_crossing", slider.to(largest, 5))
            return
        start = runs.plain.start
        hop = -smallest * runs.valley.gradient(start)
        first = Arrow(self.world, start, start + hop, "push")
        kept = Arrow(self.world, start + hop, start + (1 + runs.settings.gamma) * hop, "carried")
        lit = (
            on(arrow.tint, self.world.spotlight(trail, self.flag, first), arrow.grow(2))
            for trail, arrow in zip(slider.trails, (first, kept), strict=True)
        )
        self.say("calm_below", *lit)
        marking = then(*(end.appear() for end in slider.ends), self.flag.wave(1.6))
        self.say(
            "still_further" if sweep.gets_further else "turn_up",
            first.vanish(),
            kept.vanish(),
            then(self.world.spotlight(), marking),
        )
        rising = then(slider.to(crossing, 1.1), pause(0.6), slider.to(max(crossing, 1.9 / runs.steep), 1.2), pause(2))
        self.say("calm_above", *(end.vanish() for end in slider.ends), rising, crossing=rounded(crossing, trim=True))
        if sweep.is_rescued:
            self.say("beyond", then(slider.to(largest, 3.2), self.flag.wave(1.6)))

    @beat
    def takeaway(self) -> None:
        runs, arena, say, start = self.experiment, self.arena, self.style.say, self.experiment.plain.start
        [skater], steps = arena.line_up(runs.momentum), runs.finish(runs.momentum)
        across = Line(self.world, start * (1.1, 0.9), start * (1.1, -0.9), "across")
        along = Arrow(self.world, start * (0.75, 0.8), start * (0.1, 0.8), "along")
        shot = self.shots.under_formula(skater.during(0, steps), across, along)
        back = together(self.tidy(arena.clear(), arena.restart(skater, seconds=0.3)), self.eye.to(shot, 1))
        names = Tag(along, say("pushes_add"), at=1, toward=0), Tag(across, say("cancels"), at=0.5, toward=180)
        is_calmer = runs.calming in ("less", "rescued")
        lit = [on(str(name.tint), name.with_subject()) for name in names if is_calmer]
        riding = then(arena.race(steps, 4, first=5), arena.react(skater, runs.momentum.outcome))
        key = "takeaway" if is_calmer else "takeaway_limits"
        self.conclude(key, then(back, self.at_top("momentum").appear(), riding), *lit)
        self.hold(1.2)
