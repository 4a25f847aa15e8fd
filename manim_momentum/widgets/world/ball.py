"""A run as a ball in the world."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import product

import numpy as np

from manim_momentum.drawing.figures.ball import ball, rolled_to
from manim_momentum.drawing.figures.skeleton import Stance
from manim_momentum.drawing.marks import Mark
from manim_momentum.widgets.dial import phase
from manim_momentum.widgets.world.acting import Rolling
from manim_momentum.widgets.world.runner import Runner
from optim.objective import Array

RADIUS = 0.3
"""In riders' heights."""
_AROUND = np.vstack([np.zeros(3), np.eye(3), -np.eye(3), 0.58 * np.array(list(product((-1, 1), repeat=3)))])


class Ball(Runner):
    """One that hops does not spin."""

    def hull(self, stance: Stance) -> Array:
        return stance.contact + RADIUS * stance.size * (stance.board[2] + _AROUND)

    def silhouette(self) -> list[Array]:
        return [np.r_[RADIUS * self.moment.stance.board[2], RADIUS][None]]

    def draw(self) -> Iterable[Mark]:
        view, moment, middle = self.world.view, self.moment, self.extent()[0]
        if moment.fallen < 1 and view.is_ahead(middle):
            (x, y), scale, _ = view.locate(middle)
            spin = rolled_to(middle * isinstance(self.act, Rolling), RADIUS * self.world.rider_size, view.axes)
            radius = RADIUS * moment.stance.size * float(scale)
            figure = ball((float(x), float(y)), radius, self.dimmed(self.tint), spin, self.unhidden())
            yield replace(figure, alpha=1 - phase(moment.fallen, 0.8, 1))
