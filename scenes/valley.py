"""A skateboard in a valley: why plain descent zigzags, and what momentum changes."""

from manim_momentum import Lesson, beat, loop
from manim_momentum.scenes.pictures.valley.factor_plot import FactorPlot
from manim_momentum.widgets.live_path import LivePath
from manim_momentum.widgets.looks import look_of, outcome_of
from manim_momentum.widgets.pointer import Pointer
from manim_momentum.widgets.step_close_up import StepCloseUp, clearest_step
from manim_momentum.widgets.surface_notes import VALLEY_TURN, valley_cuts, valley_surface
from manim_momentum.widgets.valley_board import Ride, ValleyBoard, valley_map
from manim_momentum.words.numbers import percent, rounded
from optim.experiments.valley import ValleyExperiment
from optim.trajectory import Trajectory

EARLY_STEPS = 10
"""A swing that does not die out is shown for no longer than this, and slowly, so that nothing flickers."""


class Valley(Lesson):
    name = "valley"
    experiment: ValleyExperiment

    @beat
    def surface(self) -> None:
        runs = self.experiment
        self.board = board = ValleyBoard(self.picture, [runs.careful, runs.bold, runs.edge, runs.reckless])
        self.terrain = surface = valley_surface(self.picture, board.map)
        across, along = valley_cuts(surface, through=runs.careful.start[0])
        self.stage(surface, across, along, formula=self.style.function(runs.valley))
        self.say("height")
        self.play(surface.azimuth.to(VALLEY_TURN[1], 3.8))
        self.say("shape")
        self.play(across.grown.to(1, 1.3))
        self.play(along.grown.to(1, 1.3))
        self.hold(1)

    @beat
    def from_above(self) -> None:
        surface, board = self.terrain, self.board
        self.stage(surface, seconds=0.3)
        self.say("map")
        self.play(surface.rise.to(1, 2.4))
        self.show(board.map, seconds=0.5)
        self.hide(surface, seconds=0.2)
        self.show(*board.pipes)
        self.hold(1.5)

    @beat
    def descent(self) -> None:
        run, board = self.experiment.careful, self.board
        ride = board.ride(run)
        push = Pointer(
            board.map, run.start, run.positions[1], "push", self.style.formula("push"), avoid=ride.tracks.occupied()
        )
        home = Pointer(board.map, run.start, (0, 0), "text", is_dashed=True)
        self.stage(*board.views, ride, push, home, formula=self.style.formula("gd"))
        self.say("rule")
        self.play(push.grown.to(1))
        self.say("push_misses" if self.experiment.push_misses else "push_aims")
        self.play(home.grown.to(1))
        self.say("kicks")
        self.hide(home, push)
        self.play(ride.clock.tick(min(3, run.steps)))
        self.say("settles" if self.experiment.shows_the_swing else "settles_unseen", lr=run.rule.lr)
        self.play(ride.clock.race(run.steps, 4.5))
        self.say(f"careful_{run.outcome}", steps=run.steps, left=run.end[0])
        self.hold()

    @beat
    def bolder(self) -> None:
        runs = self.experiment
        self.take_a_ride(runs.bold, "bold", seconds=6)
        ends = {"left": runs.bold.end[0], "before": runs.careful.end[0]}
        self.say("bold_result" if runs.shows_the_swing else "bold_result_unseen", **ends)
        self.hold()
        self.take_a_ride(runs.edge, "edge", seconds=4.5, until=EARLY_STEPS)
        self.hold(0.8)
        ride = self.take_a_ride(runs.reckless, "reckless", seconds=2.4, until=2)
        self.say("reckless_grows" if ride.riders[0].exit_step is None else "reckless_flies")
        self.play(ride.clock.run(min(6, runs.reckless.steps), 3.6))
        self.hold(1)

    def take_a_ride(self, run: Trajectory, caption: str, seconds: float, until: int | None = None) -> Ride:
        ride = self.board.ride(run, until=EARLY_STEPS if until else None)
        self.stage(*self.board.views, ride, seconds=0.5)
        self.say(caption, lr=run.rule.lr)
        self.play(ride.clock.run(min(until, run.steps), seconds) if until else ride.clock.race(ride.steps, seconds))
        return ride

    @beat
    def why(self) -> None:
        runs, (lrs, paths) = self.experiment, self.experiment.sweep
        chart = FactorPlot(self.board.beside_map, lrs, runs.factors, runs.limit)
        path = LivePath(self.board.map, lambda: paths[chart.chosen], look_of(runs.careful))
        self.stage(self.board.map, path, chart, formula=self.style.function(runs.valley))
        self.say("factor_rule")
        self.play(chart.slide_to(runs.careful.rule.lr, 4.5))
        self.say("steep_caps", curvature=runs.steep, limit=runs.limit)
        self.play(chart.slide_to(lrs[-1], 3.2))
        self.play(chart.slide_to(runs.limit, 1.3))
        self.say(
            "gentle_crawls" if runs.crawls else "gentle_keeps_up", curvature=runs.gentle, share=percent(runs.crawl)
        )
        self.hold()

    @beat
    def momentum(self) -> None:
        run = self.experiment.momentum
        left, right = self.picture.columns(1, 1.02)
        step = clearest_step(run)
        close_up = StepCloseUp(right, run, step)
        whole = valley_map(left, [run])
        self.stage(whole, close_up.overview(whole), close_up, formula=self.style.formula("momentum"))
        self.say("momentum_rule", gamma=run.rule.gamma)
        for pointer in (close_up.carried, close_up.push, close_up.move):
            self.play(pointer.grown.to(1, 1.2))
            self.wait(0.4)
        self.play(close_up.clock.run(step + 1, 1))
        self.hold(1)

    @loop
    def race(self) -> None:
        runs = self.experiment
        self.compare(runs.plain, runs.momentum, "race" if runs.settings.gamma else "race_alike")
        self.hold()
        self.mark_poster()

    def compare(self, plain: Trajectory, momentum: Trajectory, caption: str) -> None:
        board = ValleyBoard(self.picture, [plain, momentum], lanes=2)
        ride = board.ride(plain, momentum)
        self.stage(*board.views, ride)
        self.say(caption, lr=plain.rule.lr)
        self.play(ride.clock.race(ride.steps, 6.3))

    @beat
    def verdict(self) -> None:
        runs = self.experiment
        self.say(f"swing_{runs.swing}")
        if runs.top_speeds:
            self.say("top_speed", plain=rounded(runs.top_speeds[0]), momentum=rounded(runs.top_speeds[1]))
        self.say("race_result", momentum=outcome_of(runs.momentum), plain=outcome_of(runs.plain))
        self.hold()
        self.compare(runs.reckless, runs.reckless_momentum, "rematch")
        self.say(f"rematch_{runs.reckless_momentum.outcome}", limit=runs.momentum_limit)
        self.hold()

    @beat
    def takeaway(self) -> None:
        self.conclude("takeaway" if self.experiment.momentum_helps else "takeaway_limits")
