"""How much momentum? Damping, the plane of step size and momentum, and best against best."""

import numpy as np
from manim import Animation

from manim_momentum import Lesson, beat, deeper, loop
from manim_momentum.drawing.shapes import LINE
from manim_momentum.scenes.pictures.tuning.rate_plane import finished_plane
from manim_momentum.scenes.pictures.tuning.springs import TINTS, Coil, Floor
from manim_momentum.scenes.pictures.tuning.stretch_chart import StretchChart
from manim_momentum.scenes.pictures.tuning.tour import Tour, tour_world
from manim_momentum.scenes.pictures.tuning.traces import Traces
from manim_momentum.widgets import Arena, Formula, Instrument, Line, Tag, after, on, pause, then, together
from manim_momentum.widgets.looks import method_label
from manim_momentum.widgets.world.tally import Tally
from manim_momentum.words.numbers import percent, rounded
from manim_momentum.words.phrase import Phrase, Value
from optim.experiments.tuning import CLOSE, NARROWING, TuningExperiment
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
        eye.cut_to(eye.shot(*held, turn=42, rise=34, room=self.left.inset(-0.2, 0, 0.1, -0.2)))
        changed = self.tidy(
            self.change_world(self.floor.world, self.world), after(0.3, self.flag.appear(), rider.appear())
        )
        say, across, along = (
            self.style.say,
            Coil.to(rider, 1, "across", 1.2 * LINE),
            Coil.to(rider, 0, "along", on_floor=True),
        )
        names = Tag(across, say("stiff_spring"), at=0, toward=-20), Tag(along, say("soft_spring"), at=0.5, toward=-40)
        aside, close = eye.planned, eye.wide(rider.at(0), across, along, self.flag, turn=38, rise=26)
        eye.cut_to(close)
        self.say("two_springs", then(changed, *(name.with_subject(1.2) for name in names)))
        self.hold(1)
        self.say("two_knobs", eye.to(aside, 1.4), after(1.2, tour.appear(0.8)), after(2.2, rider.feel("peer")))
        self.say(
            "plane",
            *(name.vanish() for name in names),
            after(0.8, tour.dropped.to(1, 1.2)),
            after(2, rider.feel(None)),
        )
        setting: dict[str, Value] = {
            name: say(f"it_{runs.behaviour(axis)}") for axis, name in enumerate(("along", "across"))
        }
        setting |= {"lr": runs.settings.lr, "gamma": runs.settings.gamma}
        self.say("your_setting", arena.race(runs.chosen.steps, 5.5, first=4), **setting)
        self.say("rate", across.vanish(), along.vanish(), then(pause(0.4), tour.shade(0), tour.plane.keyed.to(1, 1)))
        self.say(
            "try_all",
            then(
                self.ride(runs.tries[1], 1.4),
                tour.shade(1),
                tour.plane.filled.to(1, 3),
                pause(0.8),
                tour.dotted.to(0, 0.5),
            ),
        )
        going = together(*(rider.vanish() for rider in arena.riders), tour.go_live())
        arena.riders = []
        self.traces = Traces(self.world, self.left.inset(0.1, 0.1, 0.1, 0), runs, tour.rule)
        self.between_sentences(going)
        naming = tour.plane.named["it_creeps"].to(1, 0.4)
        plotted = then(tour.leave_the_ground(), self.flag.vanish(), self.traces.appear(0.8))
        self.say("crawl", then(plotted, tour.to(runs.stops.crawling, 2), naming))
        self.say("ridge", tour.to(runs.on_ridge(0.12), 3.4), on("along", tour.plane.ridge.to(1, 1.6)))
        self.hold(0.6)

    def burst(self, moving: float, riding: float) -> Animation:
        """The cursor crosses the edge, and a skater rides the path that it finds there."""
        runs, tour = self.experiment, self.tour
        [rider] = self.arena.riders = self.arena.line_up(runs.burst)
        crossing = together(
            self.clock.rewind(0.01), tour.to(runs.stops.bursting, moving), after(0.45 * moving, tour.skater.vanish())
        )
        swap = together(tour.trail.vanish(), rider.appear(0.3))
        return then(crossing, swap, self.clock.run(rider.last_seen, riding))

    def back_from_the_edge(self, rule: Momentum) -> Animation:
        leaving, self.arena.riders = [rider.vanish() for rider in self.arena.riders], []
        return then(together(*leaving, self.tour.to(rule, 0.7)), self.tour.go_live())

    @beat
    def edge(self) -> None:
        runs, tour, stops = self.experiment, self.tour, self.experiment.stops
        self.say("along_ridge", tour.follow_ridge(0.12, 0.7, 4.5))
        self.say(
            "just_right_wide" if runs.widest_swing else "just_right", then(tour.follow_ridge(0.7, 1, 2.6), pause(1.5))
        )
        self.between_sentences(then(self.traces.vanish(), together(tour.go_live(), self.flag.appear()), pause(1.2)))
        self.mark_poster()
        moving = together(tour.skater.feel(None), tour.to(stops.ringing, 2.6))
        self.say("ringing", then(moving, tour.plane.named["rings_word"].to(1, 0.4), tour.skater.feel("shrug", 1)))
        self.hold(0.6)
        self.say("flies_out", tour.skater.feel(None), tour.plane.traced.to(1, 1.4), after(1.2, self.burst(1.8, 3)))

    @loop
    def glide(self) -> None:
        tour, stops = self.tour, self.experiment.stops
        self.between_sentences(self.tidy(self.back_from_the_edge(stops.crawling)))
        legs = (then(tour.to(stop, 1.6), pause(0.6)) for stop in (stops.fastest, stops.ringing))
        self.say("glide", then(pause(0.7), *legs, self.burst(1.1, 1.8)))

    @deeper(part_of="edge")
    def figures(self) -> None:
        runs, tour, stops = self.experiment, self.tour, self.experiment.stops
        self.say("edge", tour.with_rate.to(1, 0.1), self.ride(self.arena.riders[0].run, 4), curvature=runs.steep)
        best, widest = runs.best_momentum, runs.widest_swing
        back = self.back_from_the_edge(best)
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
        """How far each has to go, and once it has arrived, the steps that it took."""
        runs, say, lines = self.experiment, self.style.say, []
        for run, arrival in zip(runs.best_runs, runs.arrivals, strict=True):
            left = float(np.linalg.norm(run.at(min(self.clock.step, arrival))) / np.linalg.norm(run.start))
            on_its_way = say("to_go", share=percent(left)) if left <= 1 else say("swings_wide")
            score = say("took", steps=arrival) if self.clock.step >= arrival else on_its_way
            lines.append((method_label(run.method) + ": " + score).colored(run.method))
        return lines

    @beat
    def best(self) -> None:
        runs, eye, arena, tour, clock = self.experiment, self.eye, self.arena, self.tour, self.clock
        plain, rolling = arena.line_up(*runs.best_runs)
        back = then(self.tidy(arena.restart(seconds=0.1), tour.dropped.to(0, 0.4)), pause(0.1))
        arena.riders = [plain, rolling]
        marked = tour.marked["gd"].to(1, 0.5)
        self.say("best_plain", then(back, tour.bottom_edge.to(1, 1.1), together(marked, plain.appear()), pause(1)))
        marked = tour.marked["momentum"].to(1, 0.5)
        self.say("best_momentum", after(0.5, marked, rolling.appear()))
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
            clock.race(quick, 5, first=4), together(rolling.celebrate(), self.flag.wave(1.6), clock.run(slow, 2.2))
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
        runs, eye, arena, world, say = self.experiment, self.eye, self.arena, self.world, self.style.say
        self.chart = chart = StretchChart(world, self.right, runs)
        start, wall = runs.chosen.start, np.array([0, world.window.top])
        cleared = self.tidy(arena.clear(), *(rider.vanish() for rider in arena.riders))
        ground = start * (1.5, 0) + wall * [(1, 0.7), (1, -0.7)]
        shot = eye.shot(ground, self.flag, turn=0, rise=36, room=self.left.inset(0, 0.3, 0, 0))
        shown = together(chart.appear(), chart.trail.appear(), chart.plain.appear(), chart.rolling.appear())
        self.say(
            "stop_the_clock",
            cleared,
            eye.to(chart.squeezing(shot), 1.6),
            after(0.7, shown, chart.rolling.celebrate(2.4)),
            step=runs.arrivals[1],
        )
        across = Line(world, start * (1.2, 0) - 0.65 * wall, start * (1.2, 0) + 0.65 * wall, "across")
        along = Line(world, start * (1.2, 0), start * (-0.1, 0), "along")
        steep, gentle = (
            Tag(across, say("stiff_spring"), at=1, toward=20),
            Tag(along, say("soft_spring"), at=0.5, toward=0),
        )
        naming = together(chart.named.to(1, 0.1), chart.trail.light.to(0.3))
        self.say(
            "kappa", naming, on("across", steep.with_subject()), on("along", gentle.with_subject()), ratio=runs.kappa
        )
        self.hold(0.8)
        gone = together(*(thing.vanish() for thing in (across, along, steep, gentle)), chart.trail.light.to(1))
        first, last = runs.narrowed(1), runs.narrowed(NARROWING)
        plain, momentum = (rounded(last[place] / first[place], 2, trim=True) for place in (2, 3))
        best = Tally(
            world,
            lambda: [
                say("tuned_lr", lr=rounded(chart.rule.lr, 2, trim=True)),
                say("tuned_gamma", gamma=rounded(chart.rule.gamma, 2, trim=True)),
            ],
        )
        self.say("stretch_it", gone, best.appear(), chart.narrow(0.45, 3.4))
        self.say("capped", chart.narrow(1, 4.5))
        multiplying = (on(method, factor.to(1, 0.8)) for method, factor in chart.factors.items())
        self.say("times", *multiplying, narrower=NARROWING, plain=plain, momentum=momentum)
        self.say("scaling", *(on(key, law.to(1, 0.5)) for key, law in chart.laws.items()), chart.plain.feel("weary"))
        self.say("only_quadratics", chart.rolling.celebrate(2.4), self.flag.wave(2.4))

    @beat
    def takeaway(self) -> None:
        chart = self.chart
        self.between_sentences(
            *(dial.to(0, 0.3) for dial in (*chart.factors.values(), *chart.laws.values())), chart.narrow(0, 0.7)
        )
        self.conclude("takeaway", then(chart.narrow(1, 4), chart.rolling.celebrate(1.4)))
