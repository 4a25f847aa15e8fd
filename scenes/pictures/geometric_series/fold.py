"""The pieces of one move under pushes that keep flipping: every second one turns round."""

from collections.abc import Iterable

import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.marks import Mark
from manim_momentum.drawing.shapes import BOLD, arrow, dashed
from manim_momentum.scenes.pictures.geometric_series.bars import Bars
from manim_momentum.widgets import Dial, World
from manim_momentum.widgets.dial import phase
from optim.experiments.geometric_series import flipping_total, total

PIECES = 9


class Fold(Bars):
    """The steady move stays in the top row. A copy of it is `folded`, one piece after another, and then `summed`."""

    def __init__(self, world: World, region: Box, gamma: float) -> None:
        super().__init__(world, region, gamma)
        self._scale = self._bars.width / min(max(total(gamma), 2), PIECES)
        self._lengths = gamma ** np.arange(PIECES)
        self.folded, self.summed = Dial(0), Dial(0)

    def _at(self, length: float, row: float) -> tuple[float, float]:
        y = self._region.top - (row + 0.6) * self._region.height / (PIECES + 4)
        return self._bars.left + self._scale * length, y

    def _name(self, key: str, row: float, color: str, alpha: float = 1) -> Mark:
        return self._name_at(self.style.say(key), self._at(0, row)[1], color, alpha)

    def _total(self, length: float, row: float, drawn_to: float, alpha: float = 1) -> Mark:
        x, y = self._at(drawn_to, row)
        return self._length_at(length, 2 + (length > 1), (x + 0.15, y), "momentum", alpha)

    def draw(self) -> Iterable[Mark]:
        folded, colors = self.folded.value * PIECES, ["push", *["carried"] * PIECES]
        steady, whole = np.r_[0, self._lengths.cumsum()], total(self._gamma)
        yield self._name("steady_pushes", 0, "along")
        yield arrow(self._at(steady[-1], 0), self._at(end := min(whole, PIECES), 0), "carried", BOLD)
        yield self._total(whole, 0, end)
        turned = np.array([phase(folded - piece, 0, 1) for piece in range(PIECES)])
        # A piece turns round once it has dropped to its own row, and takes all that follow it along.
        joints = np.r_[0, (self._lengths * np.where(np.arange(PIECES) % 2, np.cos(np.pi * turned), 1)).cumsum()]
        for piece in range(PIECES):
            yield arrow(self._at(steady[piece], 0), self._at(steady[piece + 1], 0), colors[piece], 2.4 * BOLD)
            if folded:
                row = 2 * turned[0] + turned[1 : piece + 1].sum()
                yield arrow(self._at(joints[piece], row), self._at(joints[piece + 1], row), colors[piece], 2.4 * BOLD)
        yield self._name("flipping_pushes", 2, "across", float(turned[0]))
        if shown := self.summed.value:
            left, row = flipping_total(self._gamma), PIECES + 2.4
            yield dashed(self._at(left, 2), self._at(left, row), "muted", shown)
            yield arrow(self._at(0, row), self._at(shown * left, row), "momentum", 2.4 * BOLD)
            yield self._name("the_move", row, "momentum", shown)
            yield self._total(left, row, left, phase(shown, 0.6, 1))
