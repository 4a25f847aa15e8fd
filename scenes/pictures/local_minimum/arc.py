"""The way that a hop takes through the air."""

from collections.abc import Iterable

import numpy as np

from manim_momentum.drawing.marks import Mark, Stroke
from manim_momentum.drawing.shapes import BOLD
from manim_momentum.widgets import Runner, Thing
from manim_momentum.widgets.widget import PATHS
from optim.objective import Array


class Arc(Thing):
    """It follows a ball up to step `last`, in the place of its trail, which would say that it rolled."""

    depth_in_picture = PATHS

    def __init__(self, ball: Runner, last: float) -> None:
        super().__init__(ball.world)
        ball.remove(ball.trail)
        self._ball, self._steps = ball, np.linspace(0, min(last, ball.act.exit_step), 80)
        self._points = np.array([ball.act.at(step, 1, np.zeros(2)).stance.contact for step in self._steps])

    def extent(self) -> Array:
        return self._points

    def draw(self) -> Iterable[Mark]:
        flown = self.world.view.project(self._points[self._steps <= self._ball.clock.value])
        return [Stroke([flown.tolist()], self._ball.tint, BOLD, self.light.value, (0.1, 0.14))]
