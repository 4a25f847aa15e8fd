"""The moves under a steady push, row by row: each is the last one, shrunk, with a new push in front."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np
from manim import Animation, linear

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.lettering import CAPTION
from manim_momentum.drawing.marks import Mark, Panel, Stroke
from manim_momentum.drawing.shapes import BOLD, dashed
from manim_momentum.scenes.pictures.geometric_series.bars import Bars
from manim_momentum.widgets import Dial, World
from manim_momentum.widgets.dial import phase
from manim_momentum.words.phrase import Phrase
from optim.experiments.geometric_series import partial_total, total
from optim.objective import Array

ROWS = 5
_MOST_PIECES = 200


class Moves(Bars):
    """`built` counts the rows. `settled` adds the row that they approach."""

    def __init__(self, world: World, region: Box, gamma: float) -> None:
        super().__init__(world, region, gamma)
        self._row = region.height / (ROWS + 2)
        self.built, self.settled, self.compared = Dial(0), Dial(0), Dial(0)
        self._traced, self._read = Dial(0), Dial(0)

    def build(self, rows: int, seconds: float) -> Animation:
        return self.built.to(rows, seconds, rate_func=linear)

    def trace(self, seconds: float) -> Animation:
        """Outline what is left of the first push in each row."""
        return self._traced.to(ROWS, seconds, rate_func=linear)

    def read_row(self, seconds: float) -> Animation:
        """Those outlines drop into the last row, where each finds a piece of its own length."""
        return self._read.to(1, seconds)

    def _outlines(self) -> Iterator[Mark]:
        xs, fading = self._bars.left + self._scale() * self._sums(ROWS), 1 - phase(self.settled.value, 0, 0.2)
        for row, (left, right) in enumerate(pairwise(xs)):
            y = self._y(row + self._read.value * (ROWS - 1 - row))
            low, high = y - 0.46 * self._row, y + 0.46 * self._row
            if alpha := fading * phase(self._traced.value - row, 0, 0.6):
                yield Stroke(
                    [[(left, low), (right, low), (right, high), (left, high), (left, low)]], "flag", 1.3 * BOLD, alpha
                )
            if (named := fading * phase(self._read.value, 0.8, 1)) and right - left > 0.5:
                number = str(ROWS - row)
                yield self.letter(number, ((left + right) / 2, self._y(ROWS)), size=CAPTION, color="flag", alpha=named)
        if named := fading * phase(self._read.value, 0.8, 1):
            yield self._name(self.style.say("from_push"), ROWS, named, "flag")

    def _plain(self, shown: float) -> Iterator[Mark]:
        yield from self._pieces(np.array([0, shown]), ROWS + 1, 0, is_old=False)
        yield self._name(self.style.say("gd"), ROWS + 1, shown, "gd")
        yield self._length(1, ROWS + 1, phase(shown, 0.8, 1), "gd")

    def _name(self, name: Phrase, row: int, alpha: float, color: str = "momentum") -> Mark:
        return self._name_at(name, self._y(row), color, alpha)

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
            if right - left > 0.8 and row % 1 == 0:
                name = self.style.formula("g" if power == 0 else "γg" if power == 1 else f"γ^{power} g")
                yield self.letter(name, ((left + right) / 2, y + 0.03), size=1.1 * CAPTION, color="background")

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
        yield self._name(self.style.say("move_number", number=row + 1), row, dropped)
        if share > 0.9:
            yield self._length(partial_total(self._gamma, row + 1), row, phase(share, 0.9, 1))

    def _length(self, length: float, row: int, alpha: float, color: str = "momentum") -> Mark:
        place = self._bars.left + self._scale() * length + 0.1, self._y(row)
        return self._length_at(length, 3, place, color, alpha)

    def _long_run(self, share: float) -> Iterator[Mark]:
        whole = total(self._gamma)
        ends = np.unique(np.r_[self._sums(_MOST_PIECES), whole].clip(max=share * whole).round(3))
        yield from self._pieces(ends[:2], ROWS, 0, is_old=False)
        yield from self._pieces(ends[1:], ROWS, 1, is_old=True)
        x = self._bars.left + self._scale() * whole
        yield self._name(self.style.say("in_the_end"), ROWS, min(4 * share, 1))
        if shown := phase(share, 0.85, 1):
            yield dashed((x, self._region.top), (x, self._region.bottom), "flag", shown)
            yield self._length(whole, ROWS, shown)

    def draw(self) -> Iterable[Mark]:
        for row in range(int(np.ceil(self.built.value))):
            yield from self._move(row, min(self.built.value - row, 1))
        if share := phase(self.settled.value, 0.3, 1):
            yield from self._long_run(share)
        if shown := self.compared.value:
            yield from self._plain(shown)
        yield from self._outlines()
