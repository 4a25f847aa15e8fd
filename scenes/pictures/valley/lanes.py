"""A run's progress along the valley alone: its path pressed flat into a lane, whose moves stand up as bars."""

from collections.abc import Iterable, Iterator

import numpy as np
from manim import Animation, linear

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.lettering import CAPTION
from manim_momentum.drawing.marks import Dots, Mark, Panel, Stroke
from manim_momentum.drawing.shapes import BOLD
from manim_momentum.widgets.dial import Dial, phase
from manim_momentum.widgets.direction import together
from manim_momentum.widgets.looks import look_of
from manim_momentum.widgets.widget import ARROWS
from manim_momentum.widgets.world.runner import Runner
from manim_momentum.widgets.world.tag import plate
from manim_momentum.widgets.world.world import Thing
from manim_momentum.words.numbers import rounded
from optim.objective import Array

TALLEST = 2.0
"""The height of the longest move's bar, in the frame."""
_BAR = 0.24
"""Bars are no wider, since a long move would otherwise count twice: in height and in width."""


class Lane(Thing):
    """For the view from above. Each bar is what was kept, with the push on top."""

    depth_in_picture = ARROWS

    def __init__(self, rider: Runner, until: int, aside: float, longest: float) -> None:
        """The lane lies `aside` of the floor, as a share of the way to the flag."""
        super().__init__(rider.world)
        self.run, self.tint, self._longest = rider.run, rider.tint, longest
        self.rows = self.run.positions[: until + 1]
        along, across = self.world.landscape.unit
        self.y = aside * abs(self.run.start[0]) / along * across
        self._flat, self._risen, self._measured = Dial(0), Dial(0), Dial(0)
        self._name = look_of(self.run).title

    def flatten(self, seconds: float) -> Animation:
        return together(self.appear(0.2), self._flat.to(1, seconds))

    def stand_up(self, seconds: float) -> Animation:
        """The first few slowly."""
        return self._risen.to(1, seconds, rate_func=linear)

    def measure(self) -> Animation:
        return self._measured.to(1, 0.4)

    def extent(self) -> Array:
        xs = self.rows[:, 0]
        return self.world.landscape.lift(np.linspace((xs.min(), self.y), (xs.max(), self.y), 150))

    def _bars(self, places: Array) -> Iterator[Mark]:
        count = len(places) - 1
        moves, kept = np.abs(self.run.velocities[1 : count + 1, 0]), self.run.carried[:count, 0]
        joints = (kept * np.sign(self.run.velocities[1 : count + 1, 0])).clip(0, moves)
        reached = (count + 2) ** self._risen.value - 1
        for step in range(min(int(np.ceil(reached)), count)):
            (left, right), y = np.sort(places[step : step + 2, 0]), places[step, 1] + 0.1
            gap, scale = (
                max((right - left - _BAR) / 2, (right - left) / 8),
                phase(reached - step, 0, 1) * TALLEST / self._longest,
            )
            bar = Box(left + gap, y, right - gap, y + scale * moves[step])
            yield Panel(bar._replace(top=y + scale * joints[step]), "carried", radius=0)
            yield Panel(bar._replace(bottom=y + scale * joints[step]), "push", radius=0)
            if step == moves.argmax() and (shown := self._measured.value):
                length = self.letter(
                    rounded(moves[step], trim=True),
                    (bar.center[0], bar.top + 0.14),
                    (0.5, 0),
                    1.2 * CAPTION,
                    self.tint,
                    shown,
                )
                yield from (plate(length.box.grown(-0.04), shown), length)

    def draw(self) -> Iterable[Mark]:
        places = self.world.project(self.rows + self._flat.value * (self.y - self.rows) * (0, 1))
        yield from self._bars(places)
        yield from (Stroke([places.tolist()], self.tint, 0.8 * BOLD), Dots(places.tolist(), 0.058, self.tint))
        if shown := phase(self._flat.value, 0.85, 1):
            (x, y), side = places[0], float(places[0, 0] > places[-1, 0])
            name = self.letter(self._name, (x, y - 0.2), (side, 1), 0.95 * CAPTION, self.tint, shown, room=4)
            yield from (plate(name.box.grown(-0.03), shown), name)
