"""A run's progress along the valley alone: its path pressed flat into a lane, whose moves stand up as bars."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from manim import Animation, linear

from manim_momentum.drawing.box import SAFE, Box
from manim_momentum.drawing.lettering import CAPTION
from manim_momentum.drawing.marks import Dots, Mark, Panel, Stroke
from manim_momentum.drawing.shapes import BOLD
from manim_momentum.widgets.dial import Dial, phase
from manim_momentum.widgets.direction import together
from manim_momentum.widgets.looks import look_of
from manim_momentum.widgets.widget import ARROWS
from manim_momentum.widgets.world.camera import Shot
from manim_momentum.widgets.world.runner import Runner
from manim_momentum.widgets.world.tag import plate
from manim_momentum.widgets.world.world import Thing
from manim_momentum.words.numbers import rounded
from optim.objective import Array

_ASIDE, _TALLEST = (-2.02, 0.36), (0.9, 2.0)
"""In the frame, for the lower lane and the upper: how far it lies above the floor, and the room for its bars."""
_THINNEST, _BAR = 0.03, 0.24
"""Bars are no wider, since a long move would otherwise count twice: in height and in width."""


def lanes_of(riders: Sequence[Runner], until: int, longest: Sequence[float]) -> tuple[Shot, list["Lane"]]:
    """The lanes of two riders, whose bars have one scale, and the shot that they are laid out for."""
    world, paths = riders[0].world, [rider.run.positions[: until + 1] for rider in riders]
    room, floor = world.camera.room, world.camera.room.center[1] - 0.27
    room = Box(room.left + 0.3, floor - 1, room.right, floor + 1)
    shot = world.camera.from_above(np.vstack(paths) * (1, 0), (0, 0), room=room)
    ys = np.array(_ASIDE) / shot().scale * world.landscape.unit[1]
    scale = float(np.divide(_TALLEST, longest).min())
    return shot, [Lane(rider, path, y, scale) for rider, path, y in zip(riders, paths, ys.tolist(), strict=True)]


class Lane(Thing):
    """For the view from above. Each bar is what was kept, with the push on top."""

    depth_in_picture = ARROWS

    def __init__(self, rider: Runner, rows: Array, y: float, scale: float) -> None:
        """`scale` is a bar's height in the frame for a move of 1."""
        super().__init__(rider.world)
        self.run, self.tint, self.rows, self.y, self._scale = rider.run, rider.tint, rows, y, scale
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
            middle, half = (left + right) / 2, min(max(0.75 * (right - left), _THINNEST), _BAR) / 2
            scale = phase(reached - step, 0, 1) * self._scale
            bar = Box(middle - half, y, middle + half, y + scale * moves[step])
            yield Panel(bar._replace(top=y + scale * joints[step]), "carried", radius=0)
            yield Panel(bar._replace(bottom=y + scale * joints[step]), "push", radius=0)

    def _length(self, places: Array, shown: float) -> Iterator[Mark]:
        """Of the longest move, over its bar."""
        moves = np.abs(self.run.velocities[1 : len(places), 0])
        x, y = places[moves.argmax() :][:2].mean(axis=0)
        place, text = (x, y + 0.24 + self._scale * moves.max()), rounded(moves.max(), trim=True)
        length = self.letter(text, place, (0.5, 0), 1.2 * CAPTION, self.tint, shown).kept_in(SAFE)
        yield from (plate(length.box.grown(-0.04), shown), length)

    def draw(self) -> Iterable[Mark]:
        places = self.world.project(self.rows + self._flat.value * (self.y - self.rows) * (0, 1))
        yield from self._bars(places)
        if shown := self._measured.value:
            yield from self._length(places, shown)
        yield from (Stroke([places.tolist()], self.tint, 0.8 * BOLD), Dots(places.tolist(), 0.058, self.tint))
        if shown := phase(self._flat.value, 0.85, 1):
            (x, y), side = places[0], float(places[0, 0] > places[-1, 0])
            name = self.letter(self._name, (x, y - 0.2), (side, 1), 0.95 * CAPTION, self.tint, shown, room=4)
            name = name.kept_in(SAFE)
            yield from (plate(name.box.grown(-0.03), shown), name)
