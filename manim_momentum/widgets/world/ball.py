"""A run as a ball in the world."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, product

import numpy as np
from scipy.spatial.transform import Rotation

from manim_momentum.drawing.figures.ball import ball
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
    """A run shown as a ball. One that hops does not spin."""

    def hull(self, stance: Stance) -> Array:
        return stance.contact + RADIUS * stance.size * (stance.board[2] + _AROUND)

    def silhouette(self) -> list[Array]:
        return [np.r_[RADIUS * self.moment.stance.board[2], RADIUS][None]]

    @cached_property
    def _turns(self) -> Array:
        """For each step, the rotation vector of a ball that does not slip."""
        east, north = np.nan_to_num(self.act.moves.T).clip(-1e3, 1e3) * isinstance(self.act, Rolling)
        return np.column_stack([-north, east, np.zeros_like(east)]) / (RADIUS * self.world.rider_size)

    @cached_property
    def _axes_at_steps(self) -> list[Array]:
        """Turns about different axes do not commute, so where it is does not tell how it lies."""
        return list(accumulate(Rotation.from_rotvec(-self._turns).as_matrix(), np.matmul, initial=np.eye(3)))

    @property
    def own_axes(self) -> Array:
        """Rows: its own three axes, as it lies now."""
        row, part = divmod(self._progress(), 1)
        return self._axes_at_steps[int(row)] @ Rotation.from_rotvec(-part * self._turns[int(row)]).as_matrix()

    def draw(self) -> Iterable[Mark]:
        moment, middle = self.moment, self.extent()[0]
        view = self.world.view.around(moment.stance.contact)
        if moment.fallen < 1 and view.is_ahead(middle):
            (x, y), scale, _ = view.locate(middle)
            spin = self.own_axes @ view.axes.T * (1, 1, -1)
            radius = RADIUS * moment.stance.size * float(scale)
            figure = ball((float(x), float(y)), radius, self.dimmed(self.tint), spin, self.unhidden())
            yield replace(figure, alpha=1 - phase(moment.fallen, 0.8, 1))
