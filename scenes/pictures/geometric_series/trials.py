"""Runs with ever more momentum in the valley, one after another, each on a clock of its own."""

import numpy as np
from manim import Animation

from manim_momentum.drawing.box import Box
from manim_momentum.widgets import (
    Arrow,
    Flag,
    Formula,
    Instrument,
    Line,
    LossPlot,
    Skater,
    StepClock,
    Tag,
    Thing,
    after,
    pause,
    then,
    together,
)
from manim_momentum.widgets.looks import by_momentum, outcome_of
from manim_momentum.widgets.widget import Sketch
from manim_momentum.widgets.world.badge import StepBadge
from manim_momentum.widgets.world.camera import Shot
from manim_momentum.widgets.world.valley import loss_label, valley_world
from optim.experiments.geometric_series import GeometricSeriesExperiment
from optim.outcome import Outcome

_REACH = 0.5
"""The longer part of a move is drawn as this share of the way from the start to the flag."""


class Trials:
    def __init__(self, runs: GeometricSeriesExperiment) -> None:
        self._runs, self._looks, self._start = runs, by_momentum(runs.sweep), runs.sweep[0].start
        self.world = world = valley_world(runs.sweep, self._start * [(4, 3), (-4, 0)])
        self.eye, self.flag = world.camera, Flag(world, (0, 0))
        self.eye.usual_turn = -55
        pairs = zip(runs.sweep, self._looks, strict=True)
        self.riders = [Skater(world, run, StepClock(), look.color) for run, look in pairs]
        self._first_trail = self.riders[0].ghost(runs.sweep[0].steps)
        walls = self._start * (1, -1.4), self._start * (1, 1.4)
        self.eye.cut_to(self.eye.wide(self.riders[0].at(0), *walls, self.flag, turn=-16, rise=9))

    def introduce(self) -> Animation:
        """The valley's two directions, and its minimum."""
        world, start, say = self.world, self._start, self.world.style.say
        across = Tag(Line(world, start * (1, 1.4), start * (1, -1.4), "across"), say("steep"), at=0.85, toward=0)
        along = Tag(Line(world, start * (1, 0), (0, 0), "along"), say("gentle"), toward=200)
        goal = Tag(self.flag, say("minimum"), "flag", toward=0)
        shown = together(self.flag.appear(), self.riders[0].appear())
        return then(shown, across.with_subject(0.8), along.with_subject(0.8), goal.appear(), self.flag.wave(1.5))

    def all_ways(self) -> Shot:
        ways = (rider.places_up_to(rider.run.steps) for rider in self.riders)
        riders = (rider.at(step) for rider in self.riders for step in range(min(rider.run.steps, 4)))
        room = self.eye.room.inset(top=0.7)
        return self.eye.shot(*ways, *riders, self.flag, turn=-90, rise=62, room=room)

    def _clear(self, *kept: Thing) -> Animation:
        return together(*(thing.vanish() for thing in self.world.things if thing not in (*kept, self.flag)))

    def bring_in(self, index: int) -> Animation:
        """One rider takes over from the one before. The first one's trail stays, to compare with."""
        rider, look, kept = self.riders[index], self._looks[index], [self._first_trail] if index else []
        name = Formula(self.world, look.title, self.eye.room.at(0, 1), (0, 1), 2.3, 0.44)
        shown = name, StepBadge(self.world, rider.clock), rider, *kept
        return then(self._clear(rider, *kept), together(*(thing.stay() for thing in shown)))

    def ride(self, index: int, seconds: float) -> Animation:
        rider = self.riders[index]
        ending = rider.celebrate(1) if rider.run.outcome is Outcome.ARRIVED else rider.feel("shrug", 0.3)
        return then(rider.clock.race(min(rider.last_seen, rider.run.steps), seconds, first=8), ending)

    def outcome(self, index: int) -> Animation:
        rider = self.riders[index]
        if rider.act.exit_step < rider.run.steps:
            return pause(0)
        return Tag(rider, outcome_of(rider.run), toward=-90, at=self.world.landscape.lift(rider.run.end)).appear()

    def stop_at(self, index: int, step: int) -> Animation:
        """Ride to a step, and show the next move along the valley as what is kept and the new push, enlarged alike."""
        rider, say = self.riders[index], self.world.style.say
        lengths = np.array([rider.run.carried[step, 0], rider.run.pushes[step, 0]])
        lengths *= _REACH * abs(self._start[0]) / np.abs(lengths).max()
        tails = rider.run.positions[step] + self._start * [(0, 0.3), (0, 0.55)]  # clear of the board, and of each other
        old, new = ((tail, tail + np.array([length, 0])) for tail, length in zip(tails, lengths, strict=True))
        names = (
            Tag(Arrow(self.world, *old, "carried"), say("old_pushes"), at=1, toward=20),
            Tag(Arrow(self.world, *new, "push"), say("new_push"), at=1, toward=-160),
        )
        note = Formula(self.world, say("parts_along"), self.eye.room.at(1, 0), (1, 0), size=0.3)
        shown = together(
            *(name.with_subject(0.7) for name in names),
            note.appear(),
            rider.light.to(0.3, 0.4),
            pause(3.6),
        )
        leaving = together(
            note.vanish(),
            rider.light.to(1, 0.3),
            *(thing.vanish() for name in names for thing in (name.subject, name)),
        )
        return then(rider.clock.run(step, 2.6), shown, leaving)

    def _key(self, plot: LossPlot, region: Box) -> Sketch:
        width = region.width / len(self._looks)
        places = [(region.left + (index + 0.5) * width, region.top) for index in range(len(self._looks))]
        return Sketch(
            lambda: [
                plot.letter(look.title, place, (0.5, 1), 0.3, look.color, room=width - 0.1)
                for look, place in zip(self._looks, places, strict=True)
            ]
        )

    def compare_losses(self) -> Animation:
        """Beside the way of the best."""
        runs, clock, (left, right) = self._runs, StepClock(), self.eye.room.columns(1, 1.8)
        plot = LossPlot(right.inset(top=0.5), runs.sweep, loss_label(runs.bowl))
        chart = Instrument(self.world, right, plot, plot.curves(runs.sweep, clock, self._looks), self._key(plot, right))
        best = next((rider for rider in self.riders if rider.run is runs.best), self.riders[0])
        shot = self.eye.shot(best.during(0, best.run.steps), self.flag, turn=-90, rise=75, room=left, fill=0.9)
        drawing = after(1.2, then(clock.run(runs.settings.steps, 2.4), self.flag.wave(1.6), pause(2.6)))
        return together(self._clear(best), self.eye.to(shot, 1.6), after(0.3, best.stay(), chart.appear()), drawing)
