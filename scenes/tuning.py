"""How much momentum? Damping, the plane of step size and momentum, and best against best."""

from manim import linear

from manim_momentum import Lesson, beat, loop
from manim_momentum.scenes.pictures.tuning.arrival_board import ArrivalBoard
from manim_momentum.scenes.pictures.tuning.springs import Springs, damping_looks
from manim_momentum.scenes.pictures.tuning.stretch_chart import StretchChart
from manim_momentum.scenes.pictures.tuning.tour import Tour, best_note, rate_plane
from manim_momentum.widgets import StepClock, TimePlot
from manim_momentum.widgets.readouts import StepCounter
from manim_momentum.words.numbers import percent
from optim.experiments.tuning import BURSTING, CLOSE, CRAWLING, FASTEST, RINGING, TuningExperiment
from optim.rules import Momentum, Nesterov


class Tuning(Lesson):
    name = "tuning"
    experiment: TuningExperiment

    @beat
    def spring(self) -> None:
        runs, clock = self.experiment, StepClock()
        left, right = self.picture.columns(1, 1.1)
        looks, steps = damping_looks(runs.springs), runs.springs[0].steps
        plot = TimePlot(right, runs.springs, 0, self.style.say("along"))
        views = Springs(left, runs.springs, looks, clock), plot, plot.curves(runs.springs, clock, looks)
        self.stage(*views, StepCounter(plot.readout_row, clock, steps), formula=self.style.function(runs.valley))
        self.say("spring", curvature=runs.gentle)
        self.play(clock.run(steps / 2, 4.3))
        self.say("damping")
        self.play(clock.run(steps, 4.3))
        self.say("critical", lr=runs.spring_lr, gamma=runs.critical)
        self.hold()

    @beat
    def plane(self) -> None:
        runs = self.experiment
        self.tour = tour = Tour(self.picture, runs)
        self.stage(tour, formula=self.style.formula("momentum"))
        self.say("plane")
        along, across = (self.style.say(f"it_{runs.behaviour(axis)}") for axis in (0, 1))
        self.say("your_setting", lr=runs.settings.lr, gamma=runs.settings.gamma, along=along, across=across)
        self.say("rate")
        self.say("crawl")
        self.play(tour.stop.to(CRAWLING, 2.5))
        self.hold()

    @loop
    def glide(self) -> None:
        self.say("glide")
        for stop in (FASTEST, RINGING, BURSTING):
            self.play(self.tour.stop.to(stop, 2.1))
            if stop == FASTEST:
                self.mark_poster()
            self.wait(0.8)

    @beat
    def edge(self) -> None:
        runs = self.experiment
        self.say("edge", curvature=runs.steep)
        self.hold()
        best, widest = runs.best_momentum, runs.widest_swing
        self.say("sweet_spot_wide" if widest else "sweet_spot", lr=best.lr, gamma=best.gamma, widest=widest or 0)
        self.play(self.tour.stop.to(FASTEST, 2))
        self.say("ringing_rate")
        self.play(self.tour.stop.to(RINGING, 2.5))
        self.hold()

    @beat
    def nesterov(self) -> None:
        runs = self.experiment
        left, right = self.picture.columns(1, 1)
        planes = rate_plane(left, runs, Momentum), rate_plane(right, runs, Nesterov)
        notes = best_note(planes[0], runs, runs.best_momentum), best_note(planes[1], runs, runs.best_nesterov)
        self.stage(*planes, *notes, *(plane.warning() for plane in planes))
        self.say("nesterov_plane")
        self.hold()

    @beat
    def best(self) -> None:
        runs = self.experiment
        board = ArrivalBoard(self.picture, runs)
        self.stage(board)
        self.say("best", close=percent(CLOSE))
        self.play(board.clock.race(board.steps, 7))
        self.say("best_result", plain=runs.arrivals[0], momentum=runs.arrivals[1])
        self.show(*board.arrivals)
        self.hold()

    @beat
    def stretch(self) -> None:
        self.chart = chart = StretchChart(self.picture, self.experiment)
        self.stage(chart, formula=self.style.formula("f(x, y) = x^2 + κy^2"))
        self.say("stretch_it")
        self.play(chart.progress.to(chart.last, 3.5, rate_func=linear))
        self.say("scaling")
        self.say("only_quadratics")

    @beat
    def takeaway(self) -> None:
        self.show(self.chart.best_gammas())
        self.conclude("takeaway")
