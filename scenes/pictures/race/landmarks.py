"""Marks on the ground of a race."""

import math
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from manim_momentum.drawing.figures.solids import DARK
from manim_momentum.drawing.marks import Fill, Mark, Stroke
from manim_momentum.widgets import Axes, Box, Dial, Spot, World
from manim_momentum.words.theme import Color
from optim.geometry import circle


class Cone(Spot):
    """At a minimum that is not the lowest. It stands just beside the spot, so that a rider who is caught has room."""

    def draw(self) -> Iterable[Mark]:
        foot = np.add(self.world.view.project(self.anchor()), (0.4, -0.05))
        cone, band = (
            (foot + np.array(corners)).tolist()
            for corners in (
                [(-0.15, 0), (0.15, 0), (0.03, 0.42), (-0.03, 0.42), (-0.15, 0)],
                [(-0.105, 0.16), (0.105, 0.16), (0.075, 0.26), (-0.075, 0.26)],
            )
        )
        return [*super().draw(), Stroke([cone], DARK, 0.04, 0.85), Fill([cone], "#F4EBD8"), Fill([band], DARK, 0.7)]


class Ripple(Spot):
    """Rings that spread from the place of an event as `spread` turns from 0 to 2."""

    def __init__(self, world: World, place: ArrayLike, color: Color) -> None:
        super().__init__(world, place, color)
        self.spread = Dial(0)

    def draw(self) -> Iterable[Mark]:
        world, share = self.world, self.spread.value % 1
        radius = world.rider_size * world.figure_scale * (0.1 + 0.6 * share)
        xx, yx, xy, yy, x, y = world.disc(self.anchor(), radius)
        ring = circle(40) @ [[xx, yx], [xy, yy]] + (x, y)
        return [*super().draw(), Stroke([ring.tolist()], self.tint, 0.034, math.sin(math.pi * share))]


class PlainAxes(Axes):
    """In no colour, since every colour may be a run's. A ramp has only the first."""

    def __init__(self, world: World, through: ArrayLike, within: Box, count: int) -> None:
        super().__init__(world, through)
        self._ranges, self._count = np.reshape(within.union(Box.holding(through)), (2, 2)).T, count

    def _axis(self, axis: int, color: str) -> Iterator[Mark]:
        if axis < self._count:
            for mark in super()._axis(axis, "text"):
                yield Stroke(mark.lines, "text", mark.width, 0.4) if isinstance(mark, Stroke) else mark
