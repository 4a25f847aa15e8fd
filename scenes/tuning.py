"""How much momentum? Damping, the plane of step size and momentum, and best against best."""

import numpy as np
from manim import Animation, linear

from manim_momentum import Lesson, beat, deeper, loop
from manim_momentum.scenes.pictures.tuning.blocks import Blocks
from manim_momentum.scenes.pictures.tuning.narrowing import BestGamma, Narrowing
from manim_momentum.scenes.pictures.tuning.paces import Paces
from manim_momentum.scenes.pictures.tuning.rate_plane import finished_plane
from manim_momentum.scenes.pictures.tuning.springs import TINTS, Coil, Floor, place_of, two_coils
from manim_momentum.scenes.pictures.tuning.standing import standing
from manim_momentum.scenes.pictures.tuning.tour import Tour, tour_world
from manim_momentum.widgets import Arena, Formula, Instrument, Spot, Tag, after, on, pause, then, together
from manim_momentum.widgets.looks import method_label
from manim_momentum.widgets.world.tally import Tally
from manim_momentum.words.numbers import percent, rounded
from manim_momentum.words.phrase import Phrase, Value
from optim.experiments.tuning import CLOSE, NARROWING, PUSHES_AWAY, TuningExperiment, steps_to_cover
from optim.rules import Momentum
from optim.trajectory import Trajectory

CREEPING, CRITICAL, RINGING = range(3)


class Tuning(Lesson):
    name = "tuning"
    experiment: TuningExperiment

    def setup(self) -> None:
        super().setup()
        self.floor, self.world = Floor(self.experiment), tour_world(self.experiment)
        self.arena = Arena(self.world, goal=(0, 0))
        self.eye, self.clock, self.flag = self.world.camera, self.arena.clock, self.arena.flag
        self.left, right = self.eye.room.columns(1.42, 1)
        self.right = right.inset(0, 0.1, 0.1, -0.1)
        self.tour = Tour(self.world, self.right, self.experiment)
        self.pace = Paces(self.tour, 4 * self.experiment.tour_steps)
        floor = self.floor
        things = floor.arena.flag, floor.finish, *floor.lanes, *floor.arena.riders
        self.fill_the_frame(floor.world, *(thing.enter() for thing in things))

    @beat(part_of="spring")
    def opening(self) -> None:
        floor = self.floor
        riders, named = floor.arena.riders, (after(0.3 * lane, tag.appear()) for lane, tag in enumerate(floor.tags))
        self.say("three", *named, floor.ride(0.42, 5))
        moods = riders[CREEPING].feel("weary"), riders[CRITICAL].feel("cheer"), floor.arena.flag.wave()
        self.say("how_much", *moods, floor.ride(0.75, 3.4))

    @beat
    def spring(self) -> None:
        floor = self.floor
        calm = self.tidy(*(rider.feel(None, 0.3) for rider in floor.arena.riders))
        pulled = together(*(coil.grow(1.6) for coil in floor.coils[::-1]))
        self.say("like_a_spring", calm, then(floor.arena.clock.rewind(1), pulled, floor.ride(0.1, 1.8)))
        rule, say = Formula(floor.world, self.style.formula("momentum"), size=0.5), self.style.say
        notes = {"v": say("the_move"), "γv": say("what_it_keeps"), "∇f(θ)": say("step_times_slope")}
        self.say("damping", then(rule.appear(), rule.explain(notes)), floor.ride(0.8, 6))
        self.say("creeps", rule.vanish(), floor.replay(CREEPING, 0.85, 3))
        self.say("rings", floor.replay(RINGING, 0.85, 3.8))
        cheering = on(TINTS[CRITICAL], after(0.6, floor.arena.riders[CRITICAL].feel("cheer"), floor.arena.flag.wave()))
        self.say("in_between", floor.replay(CRITICAL, 0.85, 3.8), cheering)

    @deeper(part_of="spring")
    def critical(self) -> None:
        runs, floor = self.experiment, self.floor
        calm = floor.arena.riders[CRITICAL].feel(None)
        self.say("spring", calm, floor.replay(RINGING, 1, 4.5), curvature=runs.gentle)
        self.say("critical", floor.replay(CRITICAL, 0.55, 4), lr=runs.spring_lr, gamma=runs.critical)

    def ride(self, run: Trajectory, seconds: float) -> Animation:
        """The cursor goes to a setting, and a skater rides it."""
        back = self.arena.restart(*self.arena.line_up(run), seconds=0.5)
        return then(together(back, self.tour.to(run.rule, 0.8)), self.arena.race(run.steps, seconds, first=4))

    @beat
    def plane(self) -> None:
        runs, eye, arena, tour = self.experiment, self.eye, self.arena, self.tour
        [rider] = arena.riders = arena.line_up(runs.chosen)
        paths = [runs.path(rule.lr, rule.gamma) for rule in runs.stops[:3]]
        [flying] = arena.line_up(runs.burst)
        held = np.vstack(paths), flying.during(0, flying.last_seen), self.flag
        under_the_paces = self.left.inset(-0.2, 0, 0.1, 1.2)
        eye.cut_to(eye.shot(*held, turn=42, rise=34, room=under_the_paces))
        changed = self.tidy(
            self.change_world(self.floor.world, self.world), after(0.3, self.flag.appear(), rider.appear())
        )
        say, (across, along) = self.style.say, two_coils(self.world, place_of(rider))
        names = Tag(across, say("stiff_spring"), at=0, toward=-20), Tag(along, say("soft_spring"), at=0.5, toward=-40)
        self.aside, close = eye.planned, eye.wide(rider.at(0), across, along, self.flag, turn=38, rise=26)
        eye.cut_to(close)
        self.say("two_springs", then(changed, *(name.with_subject(1.2) for name in names)))
        coming = eye.to(self.aside, 1.4), after(1.2, tour.appear(0.8)), after(2.6, tour.dropped.to(1, 1))
        self.say("plane", *coming, *(name.vanish() for name in names))
        setting: dict[str, Value] = {
            name: say(f"it_{runs.behaviour(axis)}") for axis, name in enumerate(("along", "across"))
        }
        setting |= {"lr": runs.settings.lr, "gamma": runs.settings.gamma}
        self.say("your_setting", arena.race(runs.chosen.steps, 4.6, first=4), **setting)
        self.say(
            "rate", across.vanish(), along.vanish(), then(self.pace.appear(), tour.shade(0), tour.plane.keyed.to(1, 1))
        )
        filling = tour.shade(1), tour.plane.filled.to(1, 2.4), tour.dotted.to(0, 0.5)
        self.say("try_all", then(self.ride(runs.tries[1], 1.2), *filling))

    def burst(self, moving: float, riding: float) -> Animation:
        """The cursor crosses the edge, and a skater rides the path that it finds there."""
        runs, tour = self.experiment, self.tour
        [rider] = self.arena.riders = self.arena.line_up(runs.burst)
        crossing = together(
            self.clock.rewind(0.01), tour.to(runs.stops.bursting, moving), after(0.45 * moving, tour.skater.vanish())
        )
        swap = together(tour.trail.vanish(), rider.appear(0.3))
        return then(crossing, swap, self.clock.run(rider.last_seen, riding))

    def go_live_at(self, rule: Momentum) -> Animation:
        leaving, self.arena.riders = [rider.vanish() for rider in self.arena.riders], []
        return then(together(*leaving, self.tour.to(rule, 0.7)), self.tour.go_live())

    @loop
    def glide(self) -> None:
        tour, stops = self.tour, self.experiment.stops
        self.between_sentences(self.tidy(self.go_live_at(stops.crawling)))
        named, arriving = tour.plane.named, then(tour.to(self.experiment.on_ridge(0.6), 1.4), pause(0.6))
        ringing = then(tour.to(stops.ringing, 1.4), named["rings_word"].to(1, 0.6))
        self.say("glide", then(named["it_creeps"].to(1, 0.4), pause(0.8), arriving, ringing, self.burst(1.1, 1.8)))

    @beat
    def edge(self) -> None:
        runs, tour, stops, plane = self.experiment, self.tour, self.experiment.stops, self.tour.plane
        [rider] = self.arena.riders
        stiff, _ = two_coils(self.world, place_of(rider))
        _, soft = two_coils(self.world, tour.end_of_path)
        again = then(
            self.clock.rewind(0.5), stiff.appear(), self.clock.run(rider.act.exit_step, 3.4), stiff.vanish(0.1)
        )
        self.say("flies_out", plane.traced.to(1, 1.4), then(again, self.clock.run(rider.last_seen, 0.6)))
        creeping = together(soft.grow(), tour.skater.feel("weary"), self.pace.on_the_soft.to(1))
        self.say("crawl", then(self.go_live_at(stops.crawling), creeping))
        rising = tour.skater.feel(None), tour.to(runs.on_ridge(0.12), 3.4)
        self.say("ridge", *rising, on("along", plane.ridge.to(1, 1.6)))
        self.say("ringing", then(tour.to(runs.above_the_ridge, 1.8), pause(1.2)))
        onward = then(tour.to(runs.on_ridge(0.12), 0.8), tour.follow_ridge(0.12, 0.7, 3.4))
        self.say("along_ridge", onward, after(2.4, self.pace.on_the_soft.to(0, 1.6)), after(3.4, soft.vanish()))
        arriving = then(tour.follow_ridge(0.7, 1, 2.6), together(tour.skater.celebrate(), self.flag.wave(1.6)))
        self.say("just_right_wide" if runs.widest_swing else "just_right", arriving)
        self.mark_poster()
        self.between_sentences(tour.leave_the_ground(), tour.skater.feel(None, 0.3), self.pace.vanish())

    @deeper(part_of="edge")
    def figures(self) -> None:
        runs, tour, stops = self.experiment, self.tour, self.experiment.stops
        self.say("edge", tour.with_rate.to(1, 0.1), self.ride(runs.burst, 4), curvature=runs.steep)
        best, widest = runs.best_momentum, runs.widest_swing
        back = self.go_live_at(best)
        self.say("sweet_spot_wide" if widest else "sweet_spot", back, lr=best.lr, gamma=best.gamma, widest=widest or 0)
        level = Momentum(best.lr, stops.ringing.gamma)
        self.say("ringing_rate", then(tour.to(stops.ringing, 2), pause(0.5), tour.to(level, 3)))
        self.between_sentences(tour.leave_the_ground(), tour.with_rate.to(0, 0.1))

    @deeper
    def nesterov(self) -> None:
        runs, room = self.experiment, self.eye.room.inset(bottom=0.1)
        left, right = room.columns(1, 1)
        planes = finished_plane(left, runs, runs.best_momentum), finished_plane(right, runs, runs.best_nesterov)
        both = Instrument(self.world, room, *planes)
        leaving = self.tidy(*(thing.vanish() for thing in (self.tour, self.flag, *self.arena.riders)))
        self.arena.riders = []
        self.say("nesterov_plane", then(leaving, both.appear()))
        self.hold()
        self.between_sentences(then(both.vanish(), together(self.tour.appear(), self.flag.appear())))

    def scores(self) -> list[Phrase]:
        """The names of the two, each with the steps that it took once it has arrived."""
        runs, lines = self.experiment, []
        for run, arrival in zip(runs.best_runs, runs.arrivals, strict=True):
            name = method_label(run.method)
            line = name + ": " + self.style.say("took", steps=arrival) if self.clock.step >= arrival else name
            lines.append(line.colored(run.method))
        return lines

    @beat
    def best(self) -> None:
        runs, eye, arena, tour, clock = self.experiment, self.eye, self.arena, self.tour, self.clock
        plain, rolling = arena.line_up(*runs.best_runs)
        back = then(self.tidy(arena.restart(seconds=0.1), tour.dropped.to(0, 0.4)), pause(0.1))
        arena.riders = [plain, rolling]
        marked = together(tour.marked["momentum"].to(1, 0.5), rolling.appear())
        on_the_axis = tour.bottom_edge.to(1, 1.1), together(tour.marked["gd"].to(1, 0.5), plain.appear())
        self.say("best_plain", then(back, marked, *on_the_axis, pause(0.6)))
        slow, quick = runs.arrivals
        shot = eye.shot(
            plain.during(0, slow),
            rolling.during(0, quick),
            self.flag,
            turn=52,
            rise=33,
            room=eye.room.inset(left=2.4, top=0.1),
        )
        counting = together(arena.counter.appear(), Tally(self.world, self.scores).appear())
        racing = then(
            clock.race(quick, 4.1, first=4), together(rolling.celebrate(), self.flag.wave(1.6), clock.run(slow, 2.2))
        )
        self.say("best", tour.vanish(), then(eye.to(shot, 1.8), counting, racing), close=percent(CLOSE))
        self.say(
            "best_result",
            on("gd", plain.feel("weary")),
            on("momentum", rolling.celebrate()),
            plain=slow,
            momentum=quick,
        )

    @beat
    def stretch(self) -> None:
        runs, eye, arena, world, tour, say = (
            self.experiment,
            self.eye,
            self.arena,
            self.world,
            self.tour,
            self.style.say,
        )
        bars, below = self.left.inset(0.1, 0, 0.1, 0).rows(1.8, 3.7, gap=0.45)
        self.narrowing = narrowing = Narrowing(world, bars, runs, tour.plane.stiffer)
        start, wall = runs.chosen.start, np.array([0, world.window.top])
        cleared = self.tidy(arena.clear(), *(each.vanish() for each in (self.flag, *arena.riders)))
        minimum = Spot(world, (0, 0), "flag")  # from here, the flag would stand in front of the soft spring
        held = start * (1.5, 0) + wall * [(1, 0.7), (1, -0.7)]
        shot = eye.shot(held, minimum, turn=0, rise=30, room=below.inset(0, 0.3, 0, 0.35))
        across = Coil(world, start * (1.2, 0) - 0.65 * wall, start * (1.2, 0) + 0.65 * wall, "across")
        along = Coil(world, start * (1.2, 0), (0, 0), "along")

        def stiffness() -> Phrase:
            return say("times_as_stiff", ratio=rounded(runs.kappa * tour.plane.stiffer.value, 2, trim=True))

        steep, gentle = Tag(across, stiffness, at=0.5, toward=90), Tag(along, say("soft_spring"), at=0.5, toward=0)
        unnamed = (name.to(0, 0.1) for name in (*tour.plane.named.values(), tour.bottom_edge))
        drawn = after(0.8, minimum.appear(), steep.with_subject()), after(1.4, gentle.with_subject())
        self.say("kappa", cleared, eye.to(narrowing.squeezing(shot), 1), *unnamed, *drawn, ratio=runs.kappa)
        coming = together(tour.appear(0.6), narrowing.appear(0.6), gentle.vanish())
        self.say("stretch_it", then(coming, pause(0.6), narrowing.narrow(2, 2.6)))
        self.say("capped", narrowing.narrow(NARROWING, 4.5))
        first, last = runs.steps_when_narrowed(1), runs.steps_when_narrowed(NARROWING)
        plain, momentum = (rounded(late / early, 2, trim=True) for early, late in zip(first, last, strict=True))
        multiplying = (on(method, factor.to(1, 1.4)) for method, factor in narrowing.factors.items())
        self.say("times", *multiplying, narrower=NARROWING, plain=plain, momentum=momentum)
        self.walls = across, steep

    @beat(part_of="stretch")
    def root(self) -> None:
        self.blocks = blocks = Blocks(self.world, self.eye.room.inset(0, 0.1, 0, 0))
        cleared = self.tidy(self.arena.clear())
        hopping = blocks.laid["gd"].to(PUSHES_AWAY, 3.4, rate_func=linear)
        self.say("even_slope", cleared, then(blocks.appear(0.6), pause(0.8), hopping), pushes=PUSHES_AWAY)
        rolling = blocks.laid["momentum"].to(steps_to_cover(PUSHES_AWAY, adding_up=True), 3.4, rate_func=linear)
        self.say("builds_up", after(0.6, rolling))
        self.say("stand_up", blocks.stood.to(1, 2.6, rate_func=linear))
        self.say(
            "longer_row",
            after(1.2, blocks.weaker["gd"].to(NARROWING, 3.6)),
            narrower=NARROWING,
            pushes=NARROWING * PUSHES_AWAY,
        )
        wider = steps_to_cover(NARROWING * PUSHES_AWAY, True) / steps_to_cover(PUSHES_AWAY, True)
        self.say(
            "triangle", then(blocks.weaker["momentum"].to(NARROWING, 2.8), blocks.tiled.to(1, 2)), wider=round(wider)
        )
        self.say("scaling", then(*(after(0.3, law.to(1, 0.5)) for law in blocks.lawful.values()), pause(3.2)))

    @beat
    def takeaway(self) -> None:
        narrowing, room = self.narrowing, self.narrowing.region
        best = BestGamma(self.world, room, self.experiment, self.tour.plane.stiffer)
        back = self.tidy(self.blocks.vanish(), narrowing.narrow(1, 0.3))
        skater = standing(self.world, self.experiment.best_runs[1], lambda: np.zeros(2))
        shown = together(*(thing.appear() for thing in (self.tour, self.flag, *self.walls, skater)))
        self.say("only_quadratics", then(back, shown, pause(1), best.appear(), skater.feel("peer", 1.5)))
        self.conclude("takeaway", skater.feel(None), then(narrowing.narrow(NARROWING, 4), skater.celebrate()))
