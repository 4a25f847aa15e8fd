"""Several numbers that turn as one."""

import numpy as np
from manim import Animation
from numpy.typing import ArrayLike

from manim_momentum.widgets import Box, Dial, together
from optim.objective import Array


class Dials:
    def __init__(self, values: ArrayLike) -> None:
        self.each = [Dial(value) for value in np.ravel(values).tolist()]

    @property
    def value(self) -> Array:
        return np.array([dial.value for dial in self.each])

    @property
    def box(self) -> Box:
        return Box(*self.value.tolist())

    def set(self, values: ArrayLike) -> None:
        for dial, value in zip(self.each, np.ravel(values).tolist(), strict=True):
            dial.set_value(value)

    def to(self, values: ArrayLike, seconds: float = 1.0) -> Animation:
        return together(*(dial.to(to, seconds) for dial, to in zip(self.each, np.ravel(values).tolist(), strict=True)))
