"""Level ground, on which lengths are counted in pushes."""

from collections.abc import Iterator
from functools import partial
from math import ceil

import numpy as np
from manim import Animation

from manim_momentum.drawing.marks import Mark, Stroke
from manim_momentum.drawing.shapes import THIN
from manim_momentum.widgets import Arena, Arrow, Box, Bracket, Runner, Skater, Tag, World
from manim_momentum.widgets.dial import phase
from manim_momentum.widgets.looks import look_of
from manim_momentum.widgets.widget import GROUND, Sketch
from manim_momentum.widgets.world.camera import Shot
from optim import Objective, Trajectory
from optim.history import between
from optim.objective import Array

_LEVEL = Objective(lambda at: np.zeros(at.shape[:-1]), np.zeros_like)
_SLOPING = Objective(lambda at: at[..., 0] * -1.0, lambda at: np.zeros_like(at) - (1, 0))
_LENS = 0.22
_HALF_WIDTH, _BEHIND, _RIDER, _USUAL_SHOT = 4.0, 3.4, 0.82, 3.4
"""In pushes."""
LANE = 0.5


class Road(Arena):
    def __init__(self, length: float, measured: float, slope: float = 0.0) -> None:
        """Lanes are spaced to be told apart in a shot of the length that is `measured`."""
        self._spread = max(measured / _USUAL_SHOT, 1)
        half, behind = max(_HALF_WIDTH, 0.55 * length, 1.6 * self._spread), max(_BEHIND, self._spread)
        window = Box(-0.25 * length - 3, behind - 2 * half, 1.3 * length + 3, behind)
        aspect = window.width / window.height
        ground, tall = (_SLOPING, slope * window.width / half) if slope else (_LEVEL, 0.01)
        super().__init__(World(ground, window, (1, 1), (0, 0), tall, aspect, _RIDER / half), (0, 0))
        self.camera.lenses = (_LENS,)
        self.world.add(Sketch(self._lines).set_z_index(GROUND + 0.2))

    def _lines(self) -> Iterator[Mark]:
        """Across the road at every push, and at every tenth as the camera draws away."""
        world, window = self.world, self.world.window
        apart = world.view.scale / world.landscape.unit[0]
        for every in (1, 10, 100, 1000):
            if alpha := phase(every * apart, 0.2, 0.9):
                xs = every * np.arange(min(int(window.right / every), int(16 / apart / every) + 1) + 1)
                near = max(window.bottom, -8 / apart)
                yield Stroke(
                    world.project(np.array([[(x, near), (x, window.top)] for x in xs])).tolist(),
                    "contour",
                    THIN,
                    0.3 * alpha,
                )

    def lane(self, usual: float) -> float:
        """The track lies in lane 1. Others lie further from it when the camera is further away."""
        return 1 + (usual - 1) * self._spread

    def skater(self, run: Trajectory, y: float = 0.0, has_trail: bool = False) -> Runner:
        places = np.column_stack([run.positions[:, 0], np.full(run.steps + 1, y)])
        skater = Skater(self.world, Trajectory(places, run.losses, run.method, rule=run.rule), self.clock)
        if not has_trail:
            skater.remove(skater.trail)
        return skater

    def name_behind(self, rider: Runner) -> Tag:
        behind = self.world.rider_size * np.array([-0.4, 0, 0.3])
        return Tag(rider, look_of(rider.run).title, at=self.world.landscape.lift(rider.run.start) + behind, toward=180)

    def measure(
        self, start: float, end: float, lane: float, text: str, color: str = "text", toward: float = 90
    ) -> Animation:
        y = -self.lane(lane) * LANE
        bracket = Bracket(self.world, (start, y), (end, y), color)
        return Tag(bracket, self.world.style.formula(text), at=0.5, toward=toward).with_subject(0.8)

    def plain_steps(self, length: float, most: int) -> list[Arrow]:
        """Tip to tail, as far as a length."""
        return [
            Arrow(self.world, (x, -0.15), (min(x + 1, length), -0.15), "gd") for x in range(min(ceil(length), most))
        ]

    def shot(
        self, far: float, *, rise: float = 16, lanes: float = 1, top: float = 0.9, tall: float = 1.25, right: float = 0
    ) -> Shot:
        """From the start to `far`. `top` and `right` are kept free."""
        ground = self.world.landscape.lift(
            [(x, y) for x in (-0.12 * far - 0.1, 1.1 * far + 0.1) for y in (0.2, -(lanes + 0.8) * LANE)]
        )
        above = ground[[0, 2]] + np.array([0, 0, tall * self.world.rider_size])
        return self.camera.shot(
            ground, above, turn=90, rise=rise, room=self.camera.room.inset(0, 0.45 * (rise < 90), right, top)
        )


def pushing(rider: Runner) -> Arrow:
    """A push of length 1 that travels beside a rider."""

    def beside(ahead: float) -> Array:
        return between(rider.run.positions, rider.clock.value) + np.array([ahead, -0.45])

    return Arrow(rider.world, partial(beside, 0), partial(beside, 1), "push")
