"""Where valleys come from: the misses of a line through data become the height of the ground."""

import numpy as np
from manim import Animation

from manim_momentum import Lesson, beat, loop
from manim_momentum.scenes.pictures.fit.dials import Dials
from manim_momentum.scenes.pictures.fit.ground import Ground
from manim_momentum.scenes.pictures.fit.knobs import COLORS, Knobs, model_of
from manim_momentum.scenes.pictures.fit.layout import Layout, Shots
from manim_momentum.scenes.pictures.fit.network import LossCurves, Spirals, Wiring
from manim_momentum.scenes.pictures.fit.posts import COLUMNS, ROWS, Pin, Posts, post_at
from manim_momentum.scenes.pictures.fit.riders import Fitter, MovingFlag
from manim_momentum.scenes.pictures.fit.ruler import Patch, Ruler
from manim_momentum.scenes.pictures.fit.scatter import BestLine, Gap, ModelLine, Scatter, SwungLine
from manim_momentum.scenes.pictures.fit.squares import MeanSquare, Squares, loss_in_words
from manim_momentum.widgets import (
    Label,
    Line,
    StepBadge,
    StepClock,
    Tag,
    Widget,
    after,
    on,
    pause,
    side_by_side,
    then,
    throughout,
    together,
)
from optim.experiments.fit import FitExperiment
from optim.fitting import handfuls
from optim.fitting.spirals import KNOBS
from optim.objective import Array

_AT_ONCE = 0.01


class Fit(Lesson):
    name = "fit"
    experiment: FitExperiment

    def setup(self) -> None:
        super().setup()
        runs = self.experiment
        self.world = world = Ground(runs)
        self.eye, self.clock, self.layout = world.camera, StepClock(), Layout.of(world.camera.room)
        self.plot = Scatter(world, runs, self.layout.beside_ground.inset(top=0.95))
        self.setting = Dials(self.on_the_way(0.15))
        self.knobs = Knobs(world, runs, self.setting, self.layout.knobs, self.layout.ground)
        self.line, self.best = ModelLine(self.plot, lambda: self.setting.value), BestLine(self.plot, world.lowest)
        self.flag, self.shape = MovingFlag(world, world.lowest), self.style.say("a_line" if runs.is_line else "a_curve")
        self.panels: list[Spirals] = []
        self.beside_first: list[Widget] = []
        self.shots = Shots(world, runs, self.layout.ground)
        self.fill_the_frame(world, self.plot.enter(), self.knobs.enter(), self.flag.enter())

    def on_the_way(self, share: float) -> Array:
        """The setting that is this share of the way from the best one to the start."""
        best = self.experiment.basin.best
        return best + share * (self.experiment.start - best)

    def turned(self, axis: int) -> Animation:
        """One knob, up and down and back."""
        runs, knob = self.experiment, self.setting.each[axis]
        here, reach = knob.value, 0.42 * runs.basin.reach(runs.drop)[axis]
        low, high = runs.window[axis]
        return then(knob.to(min(here + reach, high), 0.9), knob.to(max(here - reach / 2, low), 1), knob.to(here, 0.6))

    def sink(self, seconds: float) -> Animation:
        """The ground goes, with all that stands on it and the plot."""
        gone = (
            thing.vanish(0.6 * seconds)
            for thing in (self.rider, self.flag, self.counter, self.knobs, self.best, self.plot)
        )
        return together(*gone, self.world.bend.to(0, seconds), self.world.shade.to(1, seconds))

    @beat
    def hook(self) -> None:
        runs, eye = self.experiment, self.eye
        self.rider = Fitter(self.plot, runs.momentum, self.clock)
        self.add(self.rider.enter())
        eye.cut_to(self.shots.under_the_title())
        self.say("nobody", self.clock.race(runs.settings.steps, 5.2), after(4.2, self.flag.wave()))

    @beat
    def points(self) -> None:
        runs, world, plot, knobs, layout = self.experiment, self.world, self.plot, self.knobs, self.layout
        gone = (thing.vanish(0.5) for thing in (self.rider, self.flag, knobs))
        sinking = together(*gone, world.bend.to(0, 1.2), world.shade.to(1, 1.2), plot.to(layout.whole, plot.cloud, 1.6))
        self.say("geyser" if runs.is_geyser else "rows", then(self.tidy(sinking), pause(0.8), plot.swept.to(1, 4)))
        self.eye.cut_to(self.shots.floor())
        for dial in (knobs.laid, knobs.grown, self.line.grown, self.clock):
            dial.set_value(0)
        self.formula = Label(model_of(knobs, runs), layout.formula, size=0.36)
        drawing = together(self.line.appear(_AT_ONCE), self.line.grown.to(1, 1.2), self.formula.appear())
        sliders = then(together(knobs.appear(), knobs.grown.to(1, 0.7)), knobs.held.to(1, 0.3))
        self.say("knobs", then(plot.to(layout.beside_knobs, plot.whole, 1.4), drawing, sliders), shape=self.shape)
        order = (0, 1) if runs.slope_axis != 1 else (1, 0)
        first, second = (knobs.names[axis] for axis in order)
        self.say("tilts" if runs.is_line else "bends", then(*map(self.turned, order)), first=first, second=second)

    @beat
    def squares(self) -> None:
        self.misses = misses = Squares(self.plot, self.setting, self.layout.mean_square)
        self.posts = Posts(self.world, self.experiment, self.setting)
        self.mean = MeanSquare(misses, self.layout.ground.at(0.3, 0.91), lambda: post_at(self.world, self.posts.first))
        self.add(misses, self.mean)
        closer = self.plot.limits.to(self.plot.room_for_squares, 1.2)
        opening = then(misses.stick.to(1, 1.3), pause(0.5), misses.first.to(1, 1.4))
        self.say("miss", closer, after(0.5, opening), shape=self.shape)
        self.say("every_point", then(misses.dozen.to(1, 2), misses.rest.to(1, 1.3)))
        self.definition = Label(self.style.say("loss_defined").colored("miss"), self.layout.definition, size=0.34)
        self.say("average", misses.merged.to(1, 3.8), after(3.2, self.definition.appear()))
        better, worse = self.setting.to(self.on_the_way(0), 1.8), self.setting.to(self.on_the_way(0.42), 2)
        self.say("swells", then(better, pause(0.5), worse), shape=self.shape)

    @beat
    def ground(self) -> None:
        runs, world, plot, posts, setting = self.experiment, self.world, self.plot, self.posts, self.setting
        self.pin = pin = Pin(world, setting)
        self.add(posts.enter(), pin.enter())
        aside = together(
            plot.to(self.layout.beside_ground, plot.whole, 1.5),
            setting.to(posts.first, 1.5),
            self.formula.vanish(),
            self.definition.vanish(),
            self.mean.lifted.to(1, 1.5),
        )
        laying = together(aside, world.shade.to(0, 2), after(0.8, self.knobs.laid.to(1, 3)))
        self.say("floor", then(laying, pin.reached.to(1, 1.4)))
        ruler = Ruler(world, posts.planted)
        standing = then(self.mean.flown.to(1, 3), posts.alone[0].to(1, _AT_ONCE))
        self.say("post", standing, after(2, ruler.appear(0.2), ruler.grown.to(1, 1)))
        moving = together(self.mean.vanish(), setting.to(posts.second, 2))
        height = Tag(pin, self.misses.reading, "miss", at=world.landscape.lift(posts.second) * (1, 1, 0), toward=-90)
        self.say("another_post", then(moving, together(posts.alone[1].to(1, 1.1), height.appear())), shape=self.shape)
        row = then(
            together(setting.to(posts.row[0], 0.8), posts.alone[0].to(0, 0.6), height.vanish()),
            posts.plant(COLUMNS, 2.4),
            posts.joined.to(1, 1),
            pause(0.6),
        )
        self.say("parabola" if runs.fit.objective.is_convex else "slice", row, knob=self.knobs.names[posts.axis])
        self.say(
            "every_setting",
            self.misses.vanish(),
            after(1.2, ruler.vanish()),
            posts.plant(COLUMNS * ROWS, 5, haste=3),
            self.eye.to(self.shots.valley(), 3),
        )
        rising = together(world.bend.to(1, 3.2), setting.to(runs.basin.best, 3.2))
        self.say("rises", then(rising, pause(0.5), together(posts.vanish(1), self.flag.appear(1), self.flag.wave(1.6))))
        self.mark_poster()

    @beat
    def narrow(self) -> None:
        runs, setting, (one_way, other_way, wall) = self.experiment, self.setting, self.experiment.walks
        best, floor = runs.basin.best, self.way(one_way, other_way)
        height = Tag(self.pin, self.misses.reading, "miss", 150, lambda: self.world.landscape.lift(setting.value))
        turning = self.eye.to(self.shots.ride(), 1.4)
        shown = together(self.misses.appear(), self.flag.light.to(0.35), height.appear())
        walking = then(floor.grow(0.6), setting.to(other_way, 2), setting.to(one_way, 2), setting.to(best, 1))
        if runs.pivots:
            slope, names = runs.slope_axis or 0, self.knobs.names
            steeper = max(one_way, other_way, key=lambda place: place[slope])
            corner = np.where(np.arange(2) == slope, steeper, best)
            ways = [self.way(best, corner, COLORS[slope]), self.way(corner, steeper, COLORS[1 - slope])]
            self.say("across_line", then(shown, together(ways[0].grow(2), setting.to(corner, 2))), first=names[slope])
            self.say("undone", ways[1].grow(2.2), setting.to(steeper, 2.2), second=names[1 - slope])
            self.say("along_line", turning, after(0.8, walking))
        else:
            kind, ways = "narrow" if runs.is_narrow else "round", [self.way(best, wall)]
            self.say(f"along_{kind}", shown, turning, walking)
            climbing = together(ways[0].grow(2.2), setting.to(wall, 2.2))
            self.say(f"across_{kind}", then(climbing, pause(1.4), setting.to(best, 1.6)))
        self.paths = floor, height, *ways

    def way(self, start: Array, end: Array, color: str = "text") -> Line:
        return Line(self.world, start, end, color, 0.04, is_dashed=color == "text")

    @beat
    def descent(self) -> None:
        runs, clock, steps = self.experiment, self.clock, self.experiment.settings.steps
        self.plain, self.counter = Fitter(self.plot, runs.plain, clock), StepBadge(self.world, clock)
        gone = self.tidy(*(thing.vanish() for thing in (self.misses, *self.paths)), self.flag.light.to(1))
        self.rule = Label(self.style.say("hop_is"), self.layout.rule, size=0.36)
        handing_over = together(
            *(thing.vanish() for thing in (self.pin, self.line)), self.knobs.held.to(0, 0.3), self.plain.appear()
        )
        arriving = then(
            together(gone, self.setting.to(runs.start, 1.2)),
            together(handing_over, self.counter.appear(), self.best.appear(), self.rule.appear()),
        )
        self.say(
            "hops_too_far" if runs.overshoots else "hops",
            then(arriving, self.plain.hop_by_hop(min(3, steps), 1.6)),
            shape=self.shape,
        )
        self.say("creeps" if runs.creeps else "hops_on", throughout(clock.race(steps, 5)), after(1.5, self.flag.wave()))

    @loop
    def race(self) -> None:
        runs, clock = self.experiment, self.clock
        self.rider = Fitter(self.plot, runs.momentum, clock)
        self.between_sentences(self.tidy(clock.rewind(0.8), self.rule.vanish()))
        side_by_side(self.plain, self.rider)
        self.speeds = [rider.speed_along(runs.basin.directions[0]) for rider in (self.plain, self.rider)]
        ready = together(self.rider.appear(), *(arrow.appear() for arrow in self.speeds))
        self.say("rolls", then(ready, pause(0.3), clock.race(runs.settings.steps, 6.6), pause(0.4)))

    @beat(part_of="race")
    def verdict(self) -> None:
        runs, riders = self.experiment, (self.plain, self.rider)
        gaps = [Gap(rider.line, rank) for rank, rider in enumerate(riders)]
        losses = [Tag(rider, loss_in_words(self.plot, rider.run.end), toward=-30) for rider in riders]
        self.results = *gaps, *losses
        results = (
            on(rider.tint, gap.appear(0.8), loss.appear(), rider.feel("cheer" if runs.fits(rider.run) else "shrug"))
            for rider, gap, loss in zip(riders, gaps, losses, strict=True)
        )
        closer = self.plot.limits.to(self.plot.cloud, 2)
        self.say(
            f"fits_{runs.who_fits}",
            self.tidy(*(arrow.vanish() for arrow in self.speeds)),
            closer,
            *results,
            steps=runs.settings.steps,
            shape=self.shape,
        )
        self.hold(0.8)

    @beat
    def minibatch(self) -> None:
        runs, world, plot = self.experiment, self.world, self.plot
        back = self.tidy(
            *(thing.vanish() for thing in (self.plain, self.rider, self.counter, self.knobs, *self.results))
        )
        self.true_flag = MovingFlag(world, lambda: runs.basin.best)
        self.true_flag.light.set_value(0.3)
        self.say("handful", then(back, self.true_flag.appear(_AT_ONCE), pause(0.8), world.dealt.to(1, 2.6)))
        whose = Tag(self.flag, self.style.say("of_this_handful"), "flag", 150, self.flag.foot_on_the_ground)
        dealing = whose.appear(), self.flag.wave(), after(2.6, world.dealt.to(2, 2))
        self.say("same_flag" if runs.is_exact else "own_flag", *dealing)
        self.rider = Fitter(plot, runs.handfuls.run, world.batch_clock)
        third = after(0.4, world.dealt.to(handfuls.SLOW, 1.6), self.rider.appear())
        closer = self.eye.to(self.shots.close_to(runs.handfuls.run.positions, 0.52), 1.8), world.figures.to(0.62, 1.8)
        self.say("named", whose.vanish(), *closer, then(third, world.batch_clock.run(3, 3)))
        riding = throughout(world.batch_clock.run(handfuls.STEPS, 5.5))
        # Near the bottom its hops are short, and would be lost under the skater. From so close, the flag of each
        # handful would flicker in and out of the frame.
        late = self.shots.close_to(runs.handfuls.run.positions[3:], 0.12)
        closest = self.eye.to(late, 1.2), world.figures.to(0.26, 1.2), self.flag.vanish(), self.true_flag.light.to(1)
        self.say("rests" if runs.is_exact else "never_rests", after(2.4, *closest), riding)

    @beat
    def centre(self) -> None:
        runs, world, plot, clock = self.experiment, self.world, self.plot, self.clock
        back = self.eye.to(self.shots.ride(), 1.2), world.figures.to(1, 1.2), world.sampled.to(0, 0.8)
        gone = self.tidy(
            self.rider.vanish(), self.true_flag.vanish(), *back, after(0.9, self.knobs.appear(), self.flag.stay())
        )
        if not runs.can_centre:
            self.say("no_centring", gone, after(1, self.flag.wave(2)))
            return
        line = SwungLine(plot)
        opening = together(gone, self.best.vanish(), line.appear(), plot.limits.to(plot.room_to_centre, 1.5))
        patch = Patch(world)
        name = Tag(patch, self.style.say("old_view"), toward=45)
        opening = together(opening, after(1, patch.appear(), world.widened.to(1, 1.8)))
        self.say("hinge", then(opening, together(name.appear(), line.to_and_fro(2.8), clock.to(0, _AT_ONCE))))
        sliding = then(
            together(world.centring.to(1, 4.6), after(2, plot.limits.to(plot.centred, 2.6))), line.to_and_fro(2.2)
        )
        self.say("bowl" if runs.centres_to_a_bowl else "straightens", patch.vanish(), name.vanish(), sliding)
        self.rider = Fitter(plot, runs.centred_run, clock)
        ready = together(line.vanish(), self.best.appear(), self.rider.appear(), self.counter.appear())
        last = runs.centred_arrival
        riding = clock.run(last, 2.8) if last <= 8 else clock.race(last, 2.8)
        self.say("straight_in" if runs.goes_straight_in else "tries_again", then(ready, riding, self.flag.wave(1.4)))

    @beat
    def network(self) -> None:
        if self.timeline.kept and "network" not in (*self.timeline.kept, *self.added_beats):
            return  # a beat that is left out is still played, and this one would train the network
        runs, plot, clock, (left, middle, right) = self.experiment, self.plot, StepClock(), self.layout.panels
        plain, rolling = runs.networks
        self.panels = [first, second] = [
            Spirals(left, learning, method, clock, plot.places)
            for learning, method in ((plain, "gd"), (rolling, "momentum"))
        ]
        curves = LossCurves(middle, runs.networks, clock)
        wiring = Wiring(middle.union(right), first.weights, curves.at(0, plain.losses[0]))
        winding = together(first.appear(_AT_ONCE), first.wound.to(1, 2.4))
        stringing = after(1.6, wiring.appear(), wiring.grown.to(1, 2.6))
        self.say("many_knobs", self.tidy(self.sink(0.8)), winding, stringing, knobs=KNOBS)
        self.say("border", then(first.bordered.to(1, 0.4), first.solved.to(1, 2.6), pause(0.5)))
        for dial in (second.wound, second.bordered, second.solved):
            dial.set_value(1)
        parting = together(second.appear(0.2), second.region.to(right, 0.9))
        undoing = (panel.solved.to(0, 0.9) for panel in self.panels)
        begun = together(curves.appear(), *(panel.begun.to(1, 0.5) for panel in self.panels))
        self.beside_first = [second, curves]
        sooner, later = sorted((plain.steps, rolling.steps))
        learning = then(clock.run(sooner, 3), clock.run(later, 3.2))
        folding = together(wiring.folded.to(1, 0.9), *undoing)
        self.say("each_its_best", then(folding, parting, begun, together(wiring.vanish(0.5), learning)))
        bars = (on(color, dial.to(1, 1.1)) for color, dial in zip(("gd", "momentum"), curves.measured, strict=True))
        self.say("learnt", *bars, plain=plain.steps, rolling=rolling.steps)

    @beat
    def takeaway(self) -> None:
        runs, world, plot, setting = self.experiment, self.world, self.plot, self.setting
        unwinding = (panel.unwind() for panel in self.panels[:1])
        gone = self.tidy(self.sink(_AT_ONCE), *(thing.vanish(0.5) for thing in self.beside_first), *unwinding)
        for dial in (world.centring, world.widened):
            dial.set_value(0)
        plot.limits.set(plot.whole)
        self.eye.cut_to(self.shots.valley())
        best, (one_way, _, wall) = runs.basin.best, runs.walks
        setting.set(self.on_the_way(0.75))
        height = Tag(self.pin, self.misses.reading, "miss", 90, lambda: world.landscape.lift(setting.value))
        things = plot, self.knobs, self.flag, self.pin, self.line, self.misses
        shown = after(1.1, *(thing.appear(0.6) for thing in things), self.knobs.held.to(1))
        back = together(shown, after(0.4, world.bend.to(1, 1.5), world.shade.to(0)))
        touring = then(setting.to(wall, 1.8), setting.to(one_way, 1.4), setting.to(best, 1.2))
        self.conclude("takeaway", then(together(gone, back), together(height.appear(), touring), self.flag.wave(1.6)))
