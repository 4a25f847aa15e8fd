"""A strip of the valley's floor, with a lane and a spring for each of three skaters."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
from manim import Animation, linear

from manim_momentum.drawing.marks import Mark
from manim_momentum.drawing.shapes import BOLD, LINE, THIN
from manim_momentum.scenes.pictures.tuning.record import Record
from manim_momentum.widgets import Arena, Box, Dial, Formula, Line, Runner, Skater, Tag, World, after, then, together
from manim_momentum.widgets.world.lines import Place
from manim_momentum.words.numbers import rounded
from manim_momentum.words.theme import Color
from optim.experiments.tuning import TuningExperiment
from optim.objective import Array
from optim.trajectory import Trajectory

TINTS = "spare2", "momentum", "carried"
NAMES = "overdamped", "critically_damped", "underdamped"
_LANES = 0.7, 0.0, -0.7
_TURNS = 15


class Coil(Line):
    """It has no length at its anchor, so its pull is in proportion to the distance."""

    def __init__(
        self, world: World, start: Place, end: Place, color: Color, width: float = BOLD, turns: int = _TURNS - 1
    ) -> None:
        super().__init__(world, start, end, color, width)
        self._turns, self._along = turns, np.linspace(0, 1, 60 + 14 * turns)

    @classmethod
    def to(cls, world: World, place: Callable[[], Array], axis: int, color: Color, width: float = 0.8 * LINE) -> "Coil":
        """From the line of the minimum on one axis, to a place that may move."""
        return cls(world, lambda: place() * np.eye(2)[1 - axis], place, color, width, _TURNS // (1 + 2 * axis))

    def _points(self, share: float) -> Array:
        (start, end), size, done = self.ends(), self.world.rider_size, share * self._along
        turns, swell = 2 * np.pi * self._turns * done, np.minimum(1, 16 * np.minimum(done, 1 - done))
        rings = np.column_stack([0.8 * np.cos(turns), np.cos(turns), np.sin(turns)]) * swell[:, None]
        axis = self.world.landscape.lift(start + done[:, None] * (end - start))
        return axis + 0.11 * size * (rings + np.array([0, 0, 1.2]))

    def draw(self) -> Iterable[Mark]:
        edge, wire = self._stroked([self.world.view.project(self._points(self.grown.value)).tolist()])
        return [replace(edge, fine=True), wire]


def place_of(rider: Runner) -> Callable[[], Array]:
    return lambda: rider.run.at(rider.clock.value)


def two_coils(world: World, place: Callable[[], Array]) -> tuple[Coil, Coil]:
    """The stiff one from the floor to a place in the valley, and the soft one from the flag along the floor."""
    return Coil.to(world, place, 1, "across", 1.2 * LINE), Coil.to(world, lambda: place() * (1, 0), 0, "along")


class Floor:
    """Only the motion along the valley is run. The lanes keep the skaters apart."""

    def __init__(self, runs: TuningExperiment) -> None:
        far = runs.settings.start[0]
        half = 0.16 * abs(far) / runs.kappa**0.5
        low, high = sorted((-0.85 * far, 1.15 * far))
        window = Box(low, -half, high, half)
        self.world = world = World(runs.valley, window, (far, far), (0, 0), 0.75, 2.6, rider_size=0.72)
        self.arena = arena = Arena(world, (0, 0))
        self.steps, self._gammas = runs.springs[0].steps, [run.rule.gamma for run in runs.springs]
        for run, lane, tint in zip(runs.springs, _LANES, TINTS, strict=True):
            rows = np.column_stack([run.positions[:, 0], np.full(run.steps + 1, lane * half * np.sign(far))])
            rider = Skater(world, Trajectory(rows, run.losses, run.method, runs.valley, run.rule), arena.clock, tint)
            rider.remove(rider.trail)
            arena.riders.append(rider)
        self.coils = [Coil.to(world, place_of(rider), 0, rider.tint) for rider in arena.riders]
        self.lanes = [
            Line(world, rider.run.start * (-0.85, 1), rider.run.start * (1.15, 1), rider.tint, THIN)
            for rider in arena.riders
        ]
        self.finish = Line(world, (0, -half), (0, half), "flag", THIN, is_dashed=True)
        eye, rides = world.camera, [rider.during(0, self.steps) for rider in arena.riders]
        eye.lenses = (0.2,)
        eye.cut_to(eye.shot(*rides, arena.flag, turn=90, rise=21, room=eye.room.inset(top=1.7, right=2.1)))
        self._drawn = [Dial(0) for _ in arena.riders]
        self.record = Record(arena.riders, eye.room.inset(0.3, 4.2, 5.2, 0), self._drawn)
        self._names: list[Formula] = []
        self.tags = [self._tag(lane) for lane in range(3)]

    def _tag(self, lane: int) -> Tag:
        rider = self.arena.riders[lane]
        text = self.world.style.formula("γ = gamma", gamma=rounded(self._gammas[lane], 2, trim=True))
        return Tag(rider, text, toward=0, at=self.world.landscape.lift(rider.run.start * (1.15, 1)))

    def ride(self, share: float, seconds: float) -> Animation:
        return self.arena.clock.run(share * self.steps, seconds)

    def replay(self, lane: int, share: float, seconds: float) -> Animation:
        """With one rider lit, and its kind of motion named."""
        lit = self.arena.riders[lane], self.coils[lane], self.lanes[lane], self.tags[lane], self.finish, self.arena.flag
        name = Formula(
            self.world,
            self.world.style.say(NAMES[lane]).colored(TINTS[lane]),
            self.world.camera.room.at(0.82, 0.92),
            room=4,
            size=0.5,
        )
        leaving, self._names = [each.vanish() for each in self._names], [name]
        back = together(*leaving, self.world.spotlight(*lit), self.arena.clock.rewind(0.7))
        drawing = self._drawn[lane].to(share * self.steps, seconds, rate_func=linear)
        return then(
            together(back, self.record.stay()),
            together(self.ride(share, seconds), drawing, after(0.45 * seconds, name.appear())),
        )
