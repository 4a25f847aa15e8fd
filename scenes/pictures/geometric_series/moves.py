"""The moves under a steady push, row by row: each is the last one, shrunk, with a new push in front."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np
from manim import Animation, linear

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.lettering import CAPTION, LABEL
from manim_momentum.drawing.marks import Mark, Panel
from manim_momentum.drawing.shapes import dashed
from manim_momentum.widgets import Dial, Overlay, World
from manim_momentum.widgets.dial import phase
from manim_momentum.words.numbers import rounded
from optim.experiments.geometric_series import partial_total, total
from optim.objective import Array

ROWS = 5
_MOST_PIECES = 200


class Moves(Overlay):
    """`built` counts the rows. `settled` adds the row that they approach."""

    def __init__(self, world: World, region: Box, gamma: float) -> None:
        super().__init__(world)
        self._region, self._gamma = region, gamma
        self._bars = region.inset(left=1.75, right=0.95)
        self._row = region.height / (ROWS + 1)
        self.built, self.settled = Dial(0), Dial(0)

    def build(self, rows: int, seconds: float) -> Animation:
        return self.built.to(rows, seconds, rate_func=linear)

    def occupied(self) -> list[Box]:
        return [self._region]

    def _scale(self) -> float:
        """The long run comes into view only when it is shown."""
        whole = max(total(self._gamma), 2)
        return self._bars.width / np.interp(phase(self.settled.value, 0, 0.5), (0, 1), (min(whole, ROWS), whole))

    def _y(self, row: float) -> float:
        return self._region.top - (row + 0.5) * self._row

    def _pieces(self, ends: Array, row: float, age: int, is_old: bool) -> Iterator[Mark]:
        """The first of them is `age` steps old."""
        xs, y, color = self._bars.left + self._scale() * ends, self._y(row), "carried" if is_old else "push"
        for power, (left, right) in enumerate(pairwise(xs), start=age):
            gap = min(0.04, (right - left) / 5)
            yield Panel(Box(left, y - 0.42 * self._row, right - gap, y + 0.42 * self._row), color, 1, 0)
            if right - left > 0.75:
                name = self.style.formula("g" if power == 0 else "γg" if power == 1 else f"γ^{power} g")
                yield self.letter(name, ((left + right) / 2, y + 0.03), size=0.88 * CAPTION, color="background")

    def _sums(self, count: int) -> Array:
        return np.r_[0, (self._gamma ** np.arange(count)).cumsum()]

    def _move(self, row: int, share: float) -> Iterator[Mark]:
        dropped, shrunk, slid, added = (
            phase(share, *span) for span in ((0, 0.2), (0.2, 0.5), (0.5, 0.75), (0.7, 0.95))
        )
        old = slid + (1 - shrunk * (1 - self._gamma)) * self._sums(row)
        yield from self._pieces(old, row - 1 + dropped, int(shrunk > 0.5), is_old=True)
        if added := added if row else phase(share, 0, 0.95):
            yield from self._pieces(np.array([0, added]), row, 0, is_old=False)
        name = self.style.say("move_number", number=row + 1)
        yield self.letter(name, (self._region.left, self._y(row)), (0, 0.5), LABEL, "text", dropped, 1.6)
        if share > 0.9:
            yield self._length(partial_total(self._gamma, row + 1), row, phase(share, 0.9, 1))

    def _length(self, length: float, row: int, alpha: float) -> Mark:
        place = self._bars.left + self._scale() * length + 0.1, self._y(row)
        return self.letter(rounded(length, trim=True), place, (0, 0.5), CAPTION, "momentum", alpha)

    def _long_run(self, share: float) -> Iterator[Mark]:
        whole = total(self._gamma)
        ends = np.unique(np.r_[self._sums(_MOST_PIECES), whole].clip(max=share * whole).round(3))
        yield from self._pieces(ends[:2], ROWS, 0, is_old=False)
        yield from self._pieces(ends[1:], ROWS, 1, is_old=True)
        name, x = self.style.say("in_the_end"), self._bars.left + self._scale() * whole
        yield self.letter(name, (self._region.left, self._y(ROWS)), (0, 0.5), LABEL, "text", min(4 * share, 1), 1.6)
        if shown := phase(share, 0.85, 1):
            yield dashed((x, self._region.top), (x, self._region.bottom), "flag", shown)
            yield self._length(whole, ROWS, shown)

    def draw(self) -> Iterable[Mark]:
        rows = np.interp(self.built.value, (0, 1, 1.2, ROWS), (1, 1, 2, ROWS + 0.8)).clip(max=ROWS) + phase(
            self.settled.value, 0, 0.3
        )
        yield Panel(self._region._replace(bottom=self._y(rows - 0.5)).grown(0.2, 0.1), "background", 0.85, 0.15)
        for row in range(int(np.ceil(self.built.value))):
            yield from self._move(row, min(self.built.value - row, 1))
        if share := phase(self.settled.value, 0.3, 1):
            yield from self._long_run(share)
