"""What is drawn beside plain descent's hops: the slope and its parts, the hop that mirrors y, and the way left."""

import numpy as np
from manim import Animation

from manim_momentum.drawing.figures.solids import normalized
from manim_momentum.widgets import Arrow, Bracket, Formula, Runner, Span, Spot, Tag, World, then, together
from manim_momentum.widgets.world.valley import coefficient, loss_formula
from manim_momentum.words.numbers import number
from manim_momentum.words.theme import Color
from optim.bowl import Bowl
from optim.trajectory import Trajectory

_WAYS = "along", "across"


def tangent(rider: Runner) -> Span:
    """The slope under its wheels at the start, the steepest way."""
    world, run = rider.world, rider.run
    downhill = normalized(run.pushes[0] / world.landscape.unit) * world.landscape.unit
    here, beside = world.landscape.lift([run.start, run.start + 1e-4 * downhill])
    reaches = np.outer(np.linspace(0.7, 0.2, 11), world.rider_size * normalized(beside - here))
    in_shot = world.camera.room.grown(0.25).contains(world.camera.planned().project(here + reaches))
    reach = reaches[in_shot.argmax()]
    return Span(world, here - reach, here + reach, "push")


def _parts(world: World, run: Trajectory) -> tuple[Arrow, Arrow]:
    """Of the first hop: along the valley, and across."""
    corner = (run.start[0], run.positions[1, 1])
    return Arrow(world, corner, run.positions[1], "along"), Arrow(world, run.start, corner, "across")


class Slopes:
    """Each term of the loss gives one part of the slope, and so one part of the push."""

    def __init__(self, world: World, run: Trajectory, bowl: Bowl) -> None:
        room, say, curvatures = world.camera.room, world.style.say, bowl.curvatures
        self.arrows, side = _parts(world, run), float(run.start[0] < 0)
        lines = [
            loss_formula(bowl),
            *(
                say(f"slope_{_WAYS[axis]}", curvature=coefficient(curvatures[axis]), here=run.gradients[0, axis])
                for axis in (1, 0)
            ),
        ]
        self._loss, across, along = (
            Formula(world, text, room.inset(0.15, 0, 0.15, 0.85 * row).at(side, 1), (side, 1), 4.4, 0.42)
            for row, text in enumerate(lines)
        )
        self._slopes = along, across
        self._spot = Spot(world, run.start, "gd")
        place = "(along, across)" if bowl.is_ours else "x = along,  y = across"
        self._place = Tag(
            self._spot,
            world.style.formula(place, along=run.start[0], across=run.start[1]),
            toward=180 * (1 - side),
        )

    def show(self) -> Animation:
        """The loss, and the place at which its slope is taken."""
        return together(self._loss.appear(), self._spot.appear(), self._place.appear())

    def reveal(self, axis: int) -> Animation:
        return together(self.arrows[axis].grow(1.1), self._slopes[axis].appear(0.6))


class Mirror:
    """At the edge of stability a hop is twice y, and so takes y to its mirror image."""

    def __init__(self, world: World, run: Trajectory, curvatures: tuple[float, float]) -> None:
        self._world, room, say, lr = world, world.camera.room, world.style.say, run.rule.lr
        ends = world.landscape.lift([run.start, run.start * (1, -1)])
        middle = ends.mean(axis=0)
        self._halves = Bracket(world, ends[0], middle, "across"), Bracket(world, middle, ends[1], "across")
        self._plumb = Span(world, middle, world.landscape.under(middle), "text", 0.03, is_dashed=True)
        self.level = Span(world, ends[0], ends[1], "text", 0.03, is_dashed=True)
        self.arrows = _parts(world, run)
        hops = (
            say("hop_across", lr=lr, curvature=coefficient(curvatures[1])),
            say("hop_along", lr=lr, curvature=coefficient(curvatures[0]), share=lr * curvatures[0]),
        )
        self.across_hop, self.along_hop = (
            Formula(world, text, (room.left + 3.7, room.top - 0.85 * row), (0, 1), 6.6, 0.42)
            for row, text in enumerate(hops)
        )

    def measure(self) -> Animation:
        first, second = (
            Tag(half, self._world.style.formula(text), at=0.5, toward=-90).with_subject(0.6)
            for half, text in zip(self._halves, ("y", "−y"), strict=True)
        )
        return then(together(self.across_hop.appear(), first, self._plumb.grow(0.8)), second)

    def split(self) -> Animation:
        along, across = (
            Tag(arrow, self._world.style.say(way), at=0.5, toward=toward)
            for arrow, way, toward in zip(self.arrows, _WAYS, (-40, -110), strict=True)
        )
        return then(across.with_subject(0.8), along.with_subject(0.5))


class Gap(Bracket):
    """The way that is left along the floor at a run's end. Gaps in different rows lie beside each other."""

    def __init__(self, world: World, run: Trajectory, color: Color, row: float = 1) -> None:
        beside = 0.24 * row * world.rider_size * world.landscape.unit * world.camera.toward_viewer(90)
        super().__init__(world, np.array([run.end[0], 0]) + beside, beside, color)
        self._length = number(abs(run.clean_positions[-1, 0]))

    def measure(self, at: float = 0.5, toward: float = -90) -> Animation:
        return Tag(self, self._length, at=at, toward=toward).with_subject(0.6)
