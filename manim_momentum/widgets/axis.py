"""One axis of a plot: its range, its scale and its ticks."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from manim_momentum.words.numbers import power_of_ten, rounded
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.style import current_style
from optim.objective import Array


@dataclass(frozen=True)
class Axis:
    """The range, scale and name of one axis of a plot."""

    low: float
    high: float
    name: Phrase | None = None
    log: bool = False
    whole: bool = False
    """Ticks only at whole numbers."""

    @classmethod
    def holding(cls, values: ArrayLike, name: Phrase | None = None, margin: float = 0.08) -> "Axis":
        finite = np.asarray(values)[np.isfinite(values)]
        low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
        pad = margin * (high - low) if high - low > 1e-7 * abs(high) + 1e-200 else 0.2 * abs(high) + 1
        return cls(low - pad, high + pad, name)

    def share(self, values: ArrayLike) -> Array:
        """How far along the axis the values lie, from 0 at the low end to 1 at the high end."""
        if self.log:
            return np.log(np.maximum(values, 1e-300) / self.low) / math.log(self.high / self.low)
        return (np.asarray(values) - self.low) / (self.high - self.low)

    def widened(self, length: float) -> "Axis":
        middle = (self.low + self.high) / 2
        return replace(self, low=middle - length / 2, high=middle + length / 2)

    def ticks(self, most: int) -> list[tuple[float, str]]:
        """About `most` ticks with their labels, and more if that would be too few to show the scale."""
        return next(
            (ticks for extra in range(4) if len(ticks := self._ticks(most + extra)) >= 3), self._ticks(most + 3)
        )

    def _ticks(self, most: int) -> list[tuple[float, str]]:
        if self.log:
            low, high = math.ceil(math.log10(self.low) - 1e-9), math.floor(math.log10(self.high) + 1e-9)
            skip = max(1, math.ceil((high - low + 1) / most))
            short = low >= -2 and high <= 4
            powers = [power for power in range(low, high + 1) if power % skip == 0]
            return [(10.0**p, rounded(10.0**p, trim=True) if short or p in (0, 1) else power_of_ten(p)) for p in powers]
        rough = (self.high - self.low) / most
        decade = 10.0 ** math.floor(math.log10(rough))
        stride = next(m * decade for m in (1, 2, 2.5, 5, 10) if m * decade >= rough and (m != 2.5 or decade >= 10))
        stride = max(stride, 1) if self.whole else stride
        counts = range(math.ceil(self.low / stride - 1e-9), math.floor(self.high / stride + 1e-9) + 1)
        digits = 2 + len(str(max(map(abs, counts), default=1)))
        return [(count * stride, rounded(count * stride, digits, trim=True)) for count in counts]


def step_axis(last: int, first: int = 0) -> Axis:
    """With room for a marker at either end."""
    room = 0.025 * max(last - first, 1)
    return Axis(first - room, max(last, first + 1) + room, current_style().say("step"), whole=True)
