"""A run as something that rides in the world."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from manim import Animation

from manim_momentum.drawing.figures.skeleton import Stance
from manim_momentum.drawing.figures.solids import Shadow, cross, normalized
from manim_momentum.drawing.marks import Mark, Points
from manim_momentum.widgets.clock import StepClock
from manim_momentum.widgets.dial import Dial, phase
from manim_momentum.widgets.direction import pause, together
from manim_momentum.widgets.looks import look_of
from manim_momentum.widgets.tracking import Memo
from manim_momentum.widgets.widget import MARKERS, PATHS, Sketch
from manim_momentum.widgets.world.acting import FLIGHT, UP, Act, Hopping, Moment, Rolling
from manim_momentum.widgets.world.trail import Trail
from manim_momentum.widgets.world.world import Thing, World
from manim_momentum.words.theme import Color
from optim.history import between
from optim.objective import Array
from optim.trajectory import Trajectory

CALM_PACE = 3.0
"""Steps a second, beyond which gestures shrink."""
APART = 0.72
"""In riders' heights: the distance between two riders who are at the same place."""


class Shading(Sketch):
    """What only darkens the ground, so that words need not keep off it."""

    depth_in_picture = PATHS - 0.25


class Runner(Thing):
    """The base class of skaters and balls. With momentum it rolls, and without it hops. Its `trail` is the true
    path."""

    depth_in_picture = MARKERS

    def __init__(self, world: World, run: Trajectory, clock: StepClock, color: Color | None = None) -> None:
        super().__init__(world)
        self.run, self.clock, self.tint = run, clock, color or look_of(run).color
        act = Rolling if getattr(run.rule, "gamma", 1) else Hopping
        self.act: Act = act(
            world.landscape, run.positions, world.rider_size, world.camera.toward_viewer(world.camera.usual_turn)
        )
        self.others: Sequence[Runner] = ()
        """Riders to keep clear of; `side_by_side` sets them."""
        self._jumps, self._made_way = Dial(0), Dial(0)
        self.is_celebrating = False
        self._moment: Memo[Moment] = Memo()
        self.trail = Trail(world, run.positions, self.tint, self._progress)
        self.trail.light = self.light
        self.add(self.trail, Shading(self._shadow))

    def feel(self, mood: str | None, seconds: float = 0.5) -> Animation:
        """Only a rider with a face shows a mood. With None, any rider is back on its path."""
        self.is_celebrating &= mood is not None
        return pause(seconds) if mood else self._made_way.to(0, seconds)

    def celebrate(self, seconds: float = 1.6) -> Animation:
        """Jump twice for joy, and out from under the flag."""
        self.is_celebrating = True
        return together(
            self._jumps.to(math.floor(self._jumps.value) + 2, seconds), self._made_way.to(1, 0.45 * seconds)
        )

    def ghost(self, step: float) -> Trail:
        """Its trail up to `step`, faint, to stay behind when the clock is wound back."""
        return Trail(self.world, self.run.positions, self.tint, lambda: step, is_ghost=True)

    def _calm(self) -> float:
        return min(CALM_PACE / max(abs(self.clock.pace.value), 1e-9), 1)

    def _progress(self) -> float:
        return self.act.progress(min(self.clock.value, self.act.exit_step), self._calm())

    def _place(self) -> Array:
        return between(self.run.positions, self._progress()) / self.world.landscape.unit

    @property
    def beside_flag(self) -> Array:
        return 0.45 * self.world.rider_size * self.world.camera.toward_viewer(115)

    def _aside(self) -> Array:
        """Each of two riders who meet gives way by half. At the very same place, they line up for the camera."""
        aside = self._made_way.value * self.beside_flag
        least, lane = APART * self.world.rider_size * self.world.figure_scale, self.world.camera.toward_viewer(-35)
        for rank, other in enumerate(self.others):
            if other is not self and other.clock.value < other.act.exit_step:
                away = self._place() - other._place()
                bias = math.copysign(0.5 * least, self.others.index(self) - rank) * lane
                aside += normalized(away + bias) * least * (1 - phase(math.hypot(*away), 0, 1.6 * least)) / 2
        return aside

    def _now(self) -> Moment:
        moment = self.act.at(self.clock.value, self._calm(), self._aside())
        contact, board, up, size = moment.stance
        jump = 0.16 * size * abs(math.sin(math.pi * (self._jumps.value % 1)))
        if turning := self._made_way.value:  # to face the camera
            nose = normalized(board[0] - 3 * turning * self.world.view.axes[0])
            nose = normalized(nose - (nose @ board[2]) * board[2])
            board = np.array([nose, cross(board[2], nose), board[2]])
        up, size = self.world.standing(up), size * self.world.figure_scale
        return moment._replace(stance=Stance(contact + jump * UP, self.world.facing(board), up, size))

    @property
    def moment(self) -> Moment:
        return self._moment.get(self._now)

    def hull(self, stance: Stance) -> Array:
        """Points all round it."""
        raise NotImplementedError

    def silhouette(self) -> list[Array]:
        """Chains of spheres, as rows of (x, y, z, radius) in riders' heights from its point of contact."""
        raise NotImplementedError

    @property
    def last_seen(self) -> float:
        """The step at which its run is over, or it has fallen out of the world."""
        return self.act.exit_step + FLIGHT if self.act.exit_step < self.run.steps else self.run.steps

    def _hull_at(self, step: float) -> Array:
        return self.hull(self.act.at(step, 1, np.zeros(2)).stance)

    def at(self, step: float) -> Array:
        """Points that hold it at one step, or where it leaves the world, for a shot."""
        return self._hull_at(min(step, self.act.exit_step))

    def during(self, first: float, last: float) -> Array:
        """Points that hold it all the way between two steps, for a shot."""
        last = min(last, self.act.exit_step + 0.5 * FLIGHT)
        first = min(max(first, 0), last)
        steps = np.r_[np.linspace(first, last, 9), np.arange(math.ceil(first), min(last, first + 12), 0.5)]
        return np.vstack([self._hull_at(step) for step in steps])

    def places_up_to(self, step: int) -> Array:
        """The rows of its run, as far as it stays in the world."""
        return self.run.positions[: int(min(step, self.act.exit_step)) + 1]

    def extent(self) -> Array:
        return self.hull(self.moment.stance)

    def outline(self) -> Array:
        """Its extent in the frame. It keeps its shape on a stretched map."""
        return self.world.view.around(self.anchor()).project(self.extent())

    def anchor(self) -> Array:
        return self.moment.stance.contact

    def nearness(self) -> float:
        return -float(self.world.view.locate(self.anchor())[2])

    def unhidden(self) -> Points | None:
        """The part of the frame in which the ground does not hide it."""
        world, stance = self.world, self.moment.stance
        return world.landscape.sightlines(world.view).window_onto(stance.contact, 0.5 * stance.size)

    def dimmed(self, color: Color) -> Color:
        theme, dark = self.style.theme, 1 - self.light.value
        return theme.mix(color, theme.mix("surface_low", "background", 0.5), dark) if dark else theme[color]

    def _shadow(self) -> Iterator[Mark]:
        world, stance = self.world, self.moment.stance
        below, normal = world.landscape.footing(stance.contact)
        if self.moment.fallen or not world.sees(below):
            return
        east = normalized(np.array([normal[2], 0, -normal[0]]))
        plane, sun = np.array([east, cross(normal, east)]), normalized(world.landscape.sun + 0.8 * normal)
        cast = np.eye(4, 3, -1)  # the radius stays as it is
        cast[:3, :2] = (np.eye(3) - np.outer(normal, sun) / (sun @ normal)) @ plane.T
        chains = [(chain @ cast).tolist() for chain in self.silhouette()]
        height = (stance.contact[2] - below[2]) / stance.size
        yield Shadow(chains, world.disc(below, stance.size, normal), self.style.theme.shadow / (1 + 0.35 * height))


def side_by_side(*runners: Runner) -> None:
    """Make riders keep clear of each other. Their trails still show their true paths."""
    for runner in runners:
        runner.others = runners
