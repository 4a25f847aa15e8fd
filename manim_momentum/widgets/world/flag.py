"""The flag at a minimum."""

import math
from collections.abc import Iterable, Iterator

import numpy as np
from manim import Animation
from numpy.typing import ArrayLike

from manim_momentum.drawing.figures.solids import DARK, Shadow
from manim_momentum.drawing.marks import Dots, Figure, Fill, Mark, Stroke
from manim_momentum.drawing.washes import Glow
from manim_momentum.widgets.dial import Dial, phase
from manim_momentum.widgets.widget import MARKERS, PATHS, Sketch
from manim_momentum.widgets.world.acting import UP
from manim_momentum.widgets.world.world import Thing, World
from optim.geometry import circle
from optim.objective import Array

_TALL = 1.45
"""In riders' heights, so that it flies above one who has arrived."""
_CLOTH = 0.44
_ALONG = np.linspace(0, 1, 12)
_CIRCLE = circle(40)


class Flag(Thing):
    """The flag that marks a minimum."""

    depth_in_picture = MARKERS

    def __init__(self, world: World, place: ArrayLike) -> None:
        super().__init__(world)
        self._foot = world.landscape.lift(place)
        self.waved, self._gold = Dial(0), self.style.theme.vivid("flag")
        self.add(Sketch(self._on_the_ground).set_z_index(PATHS - 0.5))

    @property
    def foot(self) -> Array:
        return self._foot

    def wave(self, seconds: float = 1.2) -> Animation:
        """Send a wave along the cloth, and a ring over the ground."""
        return self.waved.to(math.floor(self.waved.value) + 1, seconds)

    def extent(self) -> Array:
        cloth = [(x, y, _TALL - 0.2) for x, y in ((_CLOTH, 0), (-_CLOTH, 0), (0, _CLOTH), (0, -_CLOTH))]
        return self.foot + self.world.rider_size * np.vstack([np.linspace(0, _TALL, 7)[:, None] * UP, cloth])

    def anchor(self) -> Array:
        return self.foot

    def nearness(self) -> float:
        """A rider at its foot stands in front of it."""
        return -float(self.world.view.locate(self.foot)[2]) - 0.3 * self.world.rider_size

    def _alpha(self) -> float:
        """It gives way when the camera passes close by on the way to something else."""
        view = self.world.view
        in_the_way = max(
            phase(float(view.locate(self.foot)[1]) / view.scale, 1.7, 2.1),
            1 - phase(float(view.project(self.foot)[1]) - self.world.camera.room.bottom, -0.6, -0.25),
        )
        return self.light.value * (1 - phase(self.world.night.value, 0, 0.7)) * (1 - in_the_way)

    def _on_the_ground(self) -> Iterator[Mark]:
        world, alpha, size = self.world, self._alpha(), self.world.rider_size * self.world.figures.value
        if not alpha or not world.sees(self.foot):
            return
        shown = min(size, world.rider_size * world.figure_scale)  # close up on a map, it is smaller than life
        yield Glow(world.disc(self.foot, 0.7 * shown), self._gold, 0.3 * alpha)
        away = (-0.7 * _TALL * world.landscape.sun[:2]).tolist()
        yield Shadow([[(0, 0, 0.016), (*away, 0.016)]], world.disc(self.foot, shown), self.style.theme.shadow * alpha)
        ripple = self.waved.value % 1
        rings = [(0.13, 1.0), *([(0.13 + 1.1 * ripple, math.sin(math.pi * ripple))] if ripple else [])]
        for radius, strength in rings:
            ring = world.landscape.under(self.foot[:2] + size * radius * _CIRCLE)
            yield Stroke([world.view.around(self.foot).project(ring).tolist()], "flag", 0.03, alpha * strength)

    def draw(self) -> Iterable[Mark]:
        world, view = self.world, self.world.view.around(self.foot)
        if not self._alpha():
            return
        size = world.rider_size * world.figure_scale
        (foot, top), scales, _ = view.locate(self.foot + np.outer((0, _TALL * size), world.standing(UP)))
        top[0] = foot[0]  # in perspective it would seem to lean
        unit = size * float(scales[1])
        wave = 0.035 * _ALONG * np.sin(7 * _ALONG - math.tau * self.waved.value) - 0.04 * _ALONG**2
        upper, lower = (
            top + unit * np.column_stack([-_CLOTH * _ALONG, wave - 0.17 + side * 0.14 * (1 - _ALONG)])
            for side in (1, -1)
        )
        cloth, pole = [*upper.tolist(), *lower[::-1].tolist()], [foot.tolist(), top.tolist()]
        marks: list[Mark] = [Stroke([cloth], DARK, 0.02 * unit, 0.85), Fill([cloth], self._gold)]
        marks += [Stroke([pole], DARK, 0.042 * unit, 0.85), Stroke([pole], "#F4EBD8", 0.024 * unit)]
        marks.append(Dots(pole[1:], 0.028 * unit, self._gold))
        within = world.landscape.sightlines(view).window_onto(self.foot, 0.3 * world.rider_size)
        yield Figure(marks, self._alpha(), within=within)
