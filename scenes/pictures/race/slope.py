"""The world of a race on a function of one variable: a ramp, with a lane for each run."""

import math
from collections.abc import Sequence

import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.scenes.pictures.race.ground import Ground
from manim_momentum.widgets import World
from manim_momentum.widgets.world.camera import Shot
from manim_momentum.widgets.world.ramp import Ramp
from optim.objective import Array

_BEYOND = 0.35
"""The ramp goes on by this share of the window at each end, so that it runs out of the frame."""
_TRUE = 5
"""With a knee this many times the course's height, its heights are true to within one part in a hundred."""


class Slope(Ground):
    in_lanes = True

    def place(self, point: Sequence[float] | Array) -> Array:
        return np.array([point[0], 0.0])

    def _build(self) -> tuple[World, Box]:
        (low, high), count, visited = self.race.window[0].tolist(), len(self.race.field), self._visited()
        margin = 0.05 * (high - low)
        xs = np.r_[np.linspace(visited.min() - margin, visited.max() + margin, 100).clip(low, high), visited[:, 0]]
        xs, heights = (values[np.isfinite(self.objective(xs[:, None]))] for values in (xs, self.objective(xs[:, None])))
        level, top = float(heights.min()), float(heights.max())
        usual = float(np.median(heights[:100])) - level
        self.is_compressed = usual < 0.08 * (top - level)
        knee = max(usual, 1e-3 * (top - level)) if self.is_compressed else _TRUE * (top - level) or 1.0
        self.rise = float(np.interp(count, (1, 4, 12), (20, 26, 30)))
        course = float(np.interp(count, (1, 4, 12), (6, 5, 4.2)))
        ends = low - _BEYOND * (high - low), high + _BEYOND * (high - low)
        length = min(course * (ends[1] - ends[0]) / float(np.ptp(xs)), 6 * course)
        rise = (float(xs[heights.argmin()]), float(xs[heights.argmax()])) if top > level else None
        ramp = Ramp(self.objective, ends, low, length, 0.42 * course, 0.11 * course, knee, level, rise)
        sides = np.linspace(1.45, -1.45, count) * min(count / 5, 1) * (count > 1)
        self.runs = [ramp.in_lane(run, side) for run, side in zip(self.race.field, sides.tolist(), strict=True)]
        self._face(ramp.world, math.radians(-4))
        return ramp.world, Box(low, -1, high, 1)

    def _shot(self, subjects: Sequence[Array], room: Box, turn: float = 0) -> Shot:
        """With the near edge, where x is read."""
        xs = np.vstack(subjects)[:, 0]
        edge = self.world.landscape.under(np.linspace((xs.min(), -1), (xs.max(), -1), 12))
        return super()._shot([*subjects, edge], room.inset(bottom=0.3))

    def axes_through(self) -> Array:
        return np.array([self.world.window.left, -1])
