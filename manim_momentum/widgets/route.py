"""What the views draw: a run's rows, and the look that tells it from the others."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from manim_momentum.words.phrase import Phrase
from manim_momentum.words.theme import Color
from optim.history import between
from optim.objective import Array
from optim.trajectory import Trajectory


class Look(NamedTuple):
    color: Color
    shape: int = 0
    name: Phrase | None = None

    @property
    def title(self) -> Phrase:
        """The name, in the look's colour if that is one of the theme's."""
        name = self.name or Phrase.words("")
        return name.colored(self.color) if isinstance(self.color, str) else name


class Route(NamedTuple):
    rows: Array
    """Points in the view's data."""
    look: Look
    steps: NDArray[np.int64] | None = None
    """The step of each row, if row t is not step t."""
    run: Trajectory | None = None
    """The run that the rows come from."""

    @property
    def is_landmark(self) -> bool:
        return len(self.rows) == 1 and self.look.color == "text"

    @property
    def first_step(self) -> int:
        return 0 if self.steps is None else int(self.steps[0])

    @property
    def last_step(self) -> int:
        return len(self.rows) - 1 if self.steps is None else int(self.steps[-1])

    def row_at(self, step: float) -> float:
        """The fractional row at a step of the clock, held at the end."""
        if self.steps is None:
            return min(step, len(self.rows) - 1)
        after = int(np.searchsorted(self.steps, step, side="right"))
        if after in (0, len(self.steps)):
            return max(after - 1, 0)
        return after - 1 + float((step - self.steps[after - 1]) / (self.steps[after] - self.steps[after - 1]))

    def at(self, step: float) -> Array:
        return between(self.rows, self.row_at(step))

    def sampled(self, steps: Array) -> Array:
        known: Any = np.arange(len(self.rows)) if self.steps is None else self.steps
        return np.stack([np.interp(steps, known, column) for column in self.rows.T], axis=-1)

    def until_gone(self, inside: NDArray[np.bool_]) -> "Route":
        """A run that leaves the view for good ends with its first row outside."""
        count = len(inside) + 1 - int(inside[::-1].argmax()) if inside.any() else 1
        return self._replace(rows=self.rows[:count], steps=None if self.steps is None else self.steps[:count])

    def unnamed(self) -> "Route":
        return self._replace(look=self.look._replace(name=None))


def landmark(point: Array, name: Phrase | None) -> Route:
    """Something that stays in one place. Labels keep clear of it."""
    return Route(point[None], Look("text", name=name))
