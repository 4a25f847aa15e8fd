"""One step of momentum, as most of the old velocity and the push, tip to tail; and the speed that such steps near."""

from collections.abc import Iterable, Iterator

import numpy as np
from manim import Animation

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.lettering import CAPTION
from manim_momentum.drawing.marks import Mark, Stroke
from manim_momentum.drawing.shapes import BOLD, THIN, arrow
from manim_momentum.widgets import Dial, World, then
from manim_momentum.widgets.dial import phase
from manim_momentum.widgets.world.movable import Floating
from manim_momentum.widgets.world.tag import plate
from manim_momentum.words.numbers import percent, rounded
from manim_momentum.words.phrase import Phrase
from optim.dips.way import Way
from optim.objective import Array

_NAMES = 3.0
"""The width of the column of names."""
_MOST_TICKS = 25


def over_the_low_end(world: World, way: Way) -> Box:
    """Where a blend stands, under the rule."""
    return Box.around(world.camera.room.inset(3.65, 0, 3.65).at(float(way.onward[0] > 0), 0.61), 6.7, 1.8)


class Blend(Floating):
    """`velocity` and `push` are lengths along the path, counted toward the right of the frame."""

    def __init__(self, world: World, region: Box, velocity: float, push: float, gamma: float) -> None:
        super().__init__(world)
        self._wanted, self._gamma = region, gamma
        ends = np.array([0, velocity, push / (1 - gamma)])
        scale = (region.width - _NAMES) / (np.ptp(ends) or 1)
        self._origin, self._push = _NAMES - scale * ends.min(), scale * push
        _, self._velocity, self._top = (scale * ends).tolist()
        self.moving, self.kept, self._joined, self._summed, self.built_up = (Dial(0) for _ in range(5))

    @property
    def _region(self) -> Box:
        return Box.around(self.shifted(self._wanted.center), self._wanted.width, self._wanted.height)

    def add_up(self, seconds: float) -> Animation:
        return then(self._joined.to(1, seconds / 2), self._summed.to(1, seconds / 2))

    def last_arrows(self) -> Array:
        """The x of its tail and of its tip, and its y: for the new velocity, and for the push."""
        origin, kept = self._region.left + self._origin, self._gamma * self._velocity
        tip = origin + kept + self._push
        return np.array([(origin, tip, self._y_of(2)), (origin + kept, tip, self._y_of(1))])

    def _y_of(self, row: int) -> float:
        return self._region.rows(1, 1, 1, 1, gap=0)[row].center[1]

    def _row(self, row: int, name: Phrase, color: str, tail: float, length: float, alpha: float = 1) -> Iterator[Mark]:
        y, origin = self._y_of(row), self._region.left + self._origin
        yield self.letter(name, (self._region.left, y), (0, 0.5), 0.9 * CAPTION, color, alpha, _NAMES - 0.1)
        if row == 0:
            yield arrow((origin, y), (origin + self.moving.value * self._velocity, y), color, THIN, 0.45 * alpha)
        yield arrow((origin + tail, y), (origin + tail + length, y), color, 2.2 * BOLD, alpha)

    def draw(self) -> Iterable[Mark]:
        say, gamma, top = self.style.say, self._gamma, self._top
        # Under the same push at every step, the velocity nears its top speed ever more slowly.
        velocity = top + (self._velocity - top) * (1 - phase(self.built_up.value, 0.15, 1)) ** 2
        kept = self.moving.value * velocity * (1 - self.kept.value * (1 - gamma))
        yield plate(self._region)
        if self.kept.value > 0.5:
            yield from self._row(0, say("share_of_velocity", share=percent(gamma)), "carried", 0, kept)
        else:
            yield from self._row(0, say("velocity_word"), "momentum", 0, kept, self.moving.value)
        yield from self._row(1, say("true_push"), "push", self._joined.value * kept, self._push)
        summed = self._summed.value
        yield from self._row(2, say("new_velocity"), "momentum", 0, summed * (kept + self._push), summed)
        times, shown = 1 / (1 - gamma), phase(self.built_up.value, 0, 0.15)
        yield from self._row(3, say("top_speed_word", times=rounded(times, 2, trim=True)), "gd", 0, top, shown)
        if times <= _MOST_TICKS:  # they divide it into pushes
            xs = self._region.left + self._origin + self._push * np.arange(1, times - 0.5)
            y = self._y_of(3)
            yield Stroke([[(x, y - 0.12), (x, y + 0.12)] for x in xs.tolist()], "push", THIN, shown)
