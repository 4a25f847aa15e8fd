"""Paths on the map with a dot for every step."""

from collections.abc import Callable, Iterable

import numpy as np

from manim_momentum.drawing import Dots, Mark, Stroke
from manim_momentum.drawing.polyline import clip
from manim_momentum.drawing.shapes import THIN
from manim_momentum.widgets import Box, Runner, Thing, World
from manim_momentum.widgets.widget import PATHS
from manim_momentum.words.theme import Color
from optim.history import between
from optim.objective import Array

_BEYOND = 2
"""Steps that are still drawn of a path that leaves the picture for good."""
CLOSE_UP = 1.4
"""The weight of a path that the camera is near."""


def stretch_of(places: Array, first: int, last: float) -> Array:
    """The rows from one step up to another, which need not be whole."""
    return np.vstack([places[first : max(int(last), first) + 1], between(places, max(last, first))])


class Dotted(Thing):
    """It is cut off where it leaves `region`."""

    depth_in_picture = PATHS

    def __init__(self, world: World, rows: Callable[[], Array], color: Color, region: Box, weight: float = 1) -> None:
        super().__init__(world)
        self._rows, self.tint, self._region, self._weight = rows, color, region.grown(0.25), weight

    def extent(self) -> Array:
        return self.world.landscape.lift(self._rows())

    def draw(self) -> Iterable[Mark]:
        places, alpha = self.world.project(self._rows()), self.light.value
        inside = np.minimum.accumulate(self._region.contains(places))
        drawn = places if self._region.contains(places[-1]) else places[: inside.sum() + _BEYOND]
        yield Stroke(
            clip(drawn.clip(-1e4, 1e4), self._region),
            self.tint,
            self._weight * 1.2 * THIN,
            alpha,
        )
        yield Dots(places[inside].tolist(), 0.04 * self._weight, self.tint, alpha)


def trail_since(rider: Runner, first: Callable[[], int], region: Box) -> Dotted:
    places, clock = rider.run.positions, rider.clock
    return Dotted(rider.world, lambda: stretch_of(places, first(), clock.value), rider.tint, region, CLOSE_UP)
