"""Paths on the map with a dot for every step."""

from collections.abc import Callable, Iterable

import numpy as np

from manim_momentum.drawing import Dots, Fill, Mark, Panel, Stroke, line
from manim_momentum.drawing.box import SAFE
from manim_momentum.drawing.lettering import LEFT
from manim_momentum.drawing.polyline import clip
from manim_momentum.drawing.shapes import THIN
from manim_momentum.widgets import Box, Dial, Runner, Thing, World
from manim_momentum.widgets.dial import phase
from manim_momentum.widgets.widget import PATHS
from manim_momentum.words.theme import Color
from optim.history import between
from optim.objective import Array

_BEYOND = 5
"""Steps that are still drawn of a path that leaves the picture for good."""
LIFT = 3.15
"""How far up the frame a path is set aside."""
_CLOSE_UP = 1.4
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
    return Dotted(rider.world, lambda: stretch_of(places, first(), clock.value), rider.tint, region, _CLOSE_UP)


class SetAside(Dotted):
    """A finished path that can be lifted up the frame, to be compared with the next."""

    def __init__(self, world: World, rows: Array, color: Color, region: Box) -> None:
        self.lifted = Dial(0)
        """In the frame's units."""
        self._up = up = np.array([0, world.window.top / world.camera.planned().scale])
        super().__init__(world, lambda: rows + self.lifted.value * up, color, region, _CLOSE_UP)

    def draw(self) -> Iterable[Mark]:
        """It lies on a card, with the minimum."""
        x, y = self.world.project(self.lifted.value * self._up).tolist()
        card = Box.holding(np.vstack([self.world.project(self._rows()), (x - 0.4, y + 0.6)])).grown(0.2)
        card = card._replace(left=max(card.left, self._region.left), right=min(card.right, self._region.right - 0.1))
        yield Panel(card, "background", 0.85 * min(self.lifted.value, 1), 0.14)
        yield line((x, y), (x, y + 0.6), "flag", 1.5 * THIN)
        yield Fill([[(x, y + 0.6), (x - 0.36, y + 0.47), (x, y + 0.34)]], "flag")
        yield from super().draw()
        if named := phase(self.lifted.value, 0.85 * LIFT, LIFT):
            place = card.left + 0.2, min(card.top + 0.25, SAFE.top - 0.25)
            yield from self.letter(self.style.say("no_average"), place, LEFT, 0.34, self.tint, named).on_plate()
