"""One step's arrows, as they are seen from the end of the valley."""

from collections.abc import Callable

import numpy as np
from manim import Animation

from manim_momentum.widgets.dial import Dial
from manim_momentum.widgets.direction import then, together
from manim_momentum.widgets.world.lines import Span, StraightArrow
from manim_momentum.widgets.world.runner import Runner
from manim_momentum.widgets.world.world import World
from optim.objective import Array

_ROW = 0.3
"""The distance between rows of arrows, in riders' heights."""


class LevelSum:
    """One step as a sum of arrows, seen from the end of the valley.

    The velocity that is kept and the push lie tip to tail under the valley's floor, with the move that they add up to.
    All are lengths across the valley, from `here`. `push` may read dials. In a far shot, `spread` parts the rows.
    """

    def __init__(
        self,
        world: World,
        here: Array,
        kept: float,
        push: Callable[[], float],
        felt_at: float,
        color: str,
        spread: float = 1,
        move_row: float = 1.15,
    ) -> None:
        self._world, self._here, self._kept, self._push, self._felt_at = world, here, kept, push, felt_at
        self._depth, self._row, self._dropped = -world.rider_size * 0.2, spread * _ROW * world.rider_size, Dial(1)
        self.kept = StraightArrow(world, self._at(0, 0), self._at(kept, 0), "carried")
        self.push = StraightArrow(world, self._push_tail, self._push_tip, "push")
        self.move = StraightArrow(world, self._at(0, move_row), lambda: self._at(kept + push(), move_row), color)
        self.plumbs = [Span(world, self._ground(y), self._at(y, 0), "muted", 0.03, is_dashed=True) for y in (0, kept)]

    @classmethod
    def of_step(cls, rider: Runner, step: int, spread: float = 1, move_row: float = 1.15) -> "LevelSum":
        run = rider.run
        here, felt_at = run.positions[step], run.lookaheads[step, 1] - run.positions[step, 1]
        return cls(
            rider.world,
            here,
            run.carried[step, 1],
            lambda: run.pushes[step, 1],
            felt_at,
            str(rider.tint),
            spread,
            move_row,
        )

    def _ground(self, across: float) -> Array:
        return self._world.landscape.lift(self._here + np.array([0, across]))

    def _at(self, across: float, lane: float) -> Array:
        return self._ground(across) * (1, 1, 0) + (0, 0, self._depth - lane * self._row)

    def _push_tail(self) -> Array:
        felt = self._ground(self._felt_at)
        return felt + self._dropped.value * (self._at(self._kept, 0.55) - felt)

    def _push_tip(self) -> Array:
        return self._push_tail() + np.array([0, self._push() / self._world.landscape.unit[1], 0])

    def extent(self) -> Array:
        return np.vstack([self.kept.extent(), self.push.extent(), self.move.extent()])

    def last_move(self, length: float, color: str) -> StraightArrow:
        """The move that ended here, in the row of what is kept of it."""
        return StraightArrow(self._world, self._at(-length, 0), self._at(0, 0), color)

    def coast(self, seconds: float) -> Animation:
        return together(self.plumbs[0].grow(0.3), self.kept.grow(seconds))

    def feel(self, seconds: float) -> Animation:
        """The push grows from where the slope is felt."""
        self._dropped.set_value(0)
        return self.push.grow(seconds)

    def join(self, seconds: float) -> Animation:
        """The push slides down to the tip of the kept velocity, and their sum is drawn as the move."""
        return then(self._dropped.to(1, 0.6 * seconds), self.move.grow(0.4 * seconds))

    def vanish(self) -> Animation:
        return together(*(part.vanish() for part in (self.kept, self.push, self.move, *self.plumbs)))
