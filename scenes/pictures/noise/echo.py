"""One error, given to each method on the valley's floor: momentum repeats it."""

from itertools import pairwise

import numpy as np
from manim import Animation

from manim_momentum.scenes.pictures.noise.jolt import ERROR
from manim_momentum.widgets import Arrow, Formula, Skater, StepClock, Tag, World, after, pause, then, together
from manim_momentum.widgets.world.camera import Shot
from manim_momentum.words.numbers import rounded
from optim.experiments.noise import NoiseExperiment
from optim.trajectory import Trajectory

_SLOW_STEPS = 2


class Echo:
    """The slope is left out, so that the moves are those of the error alone. Each method has a lane."""

    def __init__(self, world: World, runs: NoiseExperiment) -> None:
        self.world, style = world, world.style
        height = world.rider_size * world.landscape.unit
        toward_viewer = world.camera.toward_viewer(90) * height
        rightward = world.camera.shot(turn=90, rise=30)().axes[0, :2].round() * height
        moves = runs.echoes
        error = rightward * min(1.15, 4.2 / moves[1].sum())
        self._clocks, self.riders, self._arrows = [], [], []
        for rule, method, lengths, lane in zip(runs.rules, ("gd", "momentum"), moves, (-0.8, 0.8), strict=True):
            rows = np.r_[0, lengths.cumsum()][:, None] * error + lane * toward_viewer
            self._clocks.append(StepClock())
            rider = Skater(world, Trajectory(rows, runs.valley(rows), method, runs.valley, rule), self._clocks[-1])
            self.riders.append(rider.remove(rider.trail))
            beside = list(pairwise(rows + 0.3 * toward_viewer))[:12]
            self._arrows.append([Arrow(world, *ends, "carried" if age else ERROR) for age, ends in enumerate(beside)])
        times, place = rounded(runs.repeats, 2, trim=True), world.camera.room.at(0.74, 1)
        total = style.formula("1 + γ + γ^2 + ⋯ = 1÷(1 − γ) = times", times=times)
        self._total = Formula(world, total, place, room=6)
        self._times = Tag(self._arrows[1][-1], f"×{times}", "momentum", toward=-45, at=1.0)
        self._errors = [Tag(arrows[0], style.say("error_is"), toward=180, at=0) for arrows in self._arrows]
        self._names = [
            Tag(arrow, rounded(length, 2, trim=True), toward=-90)
            for arrow, length in zip(self._arrows[1][1 : 1 + _SLOW_STEPS], moves[1][1:], strict=False)
            if length * np.linalg.norm(error / height) > 0.3
        ]

    @property
    def shot(self) -> Shot:
        eye, rides = self.world.camera, (rider.during(0, rider.run.steps) for rider in self.riders)
        usual, eye.lenses = eye.lenses, (0.06,)  # with little perspective, the lanes' lengths can be compared
        shot = eye.shot(*rides, *self._arrows[1], turn=90, rise=36, room=eye.room.inset(1.9, 0.6, 1.2, 1.1))
        eye.lenses = usual
        return shot

    def kick(self, lane: int) -> Animation:
        return then(self._errors[lane].with_subject(0.8), self._clocks[lane].run(1, 0.8))

    def repeat(self) -> Animation:
        """The first repeats slowly, and the rest at a run."""
        clock, arrows, steps = self._clocks[1], self._arrows[1], self.riders[1].run.steps
        paces = [0.8 if step <= _SLOW_STEPS else 0.12 for step in range(1, len(arrows))]
        names = [after(0.3, name.appear()) for name in self._names]
        each = (
            together(arrow.grow(seconds), clock.run(step + 2, seconds), *names[step : step + 1])
            for step, (arrow, seconds) in enumerate(zip(arrows[1:], paces, strict=True))
        )
        return then(*each, clock.run(steps, 0.3))

    def measure(self) -> Animation:
        return then(self._total.appear(), pause(0.6), self._times.appear(), self.riders[1].feel("cheer"))

    def as_a_push(self) -> Animation:
        """The same again, with a true push in the place of the error."""
        pushes = [Arrow(self.world, tail, tip, "push") for tail, tip in (arrows[0].ends() for arrows in self._arrows)]
        names = [Tag(push, self.world.style.say("true_push_is"), toward=180, at=0) for push in pushes]
        going = (thing.vanish() for thing in (*self._errors, *(arrows[0] for arrows in self._arrows)))
        back = together(*going, self.riders[1].feel(None), *(clock.rewind(0.6) for clock in self._clocks))
        pushed = together(*(name.with_subject(0.8) for name in names))
        steps = self.riders[1].run.steps
        return then(back, pushed, together(self._clocks[0].run(1, 0.6), self._clocks[1].race(steps, 2.4, first=2)))
