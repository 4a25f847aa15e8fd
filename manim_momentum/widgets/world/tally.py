"""A few lines of readings in a corner of the frame."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.marks import Mark
from manim_momentum.widgets.world.badge import Badge
from manim_momentum.widgets.world.tag import SIZE, plate
from manim_momentum.widgets.world.world import World
from manim_momentum.words.phrase import Phrase

_ROW, _WIDEST = 0.5, 4.6


class Tally(Badge):
    """At the top left, `down` rows from the top. It follows the dials that its function reads."""

    def __init__(self, world: World, lines: Callable[[], Sequence[Phrase]], down: float = 0) -> None:
        super().__init__(world)
        self._lines, self._down = lines, down
        self.marks()  # so that a missing glyph is known before any frame is drawn

    def draw(self) -> Iterable[Mark]:
        left, top = self.corner(0)
        lines = [
            self.letter(text, (left, top - _ROW * (self._down + row)), (0, 1), SIZE, room=_WIDEST)
            for row, text in enumerate(self._lines())
        ]
        return [plate(reduce(Box.union, (line.box for line in lines))), *lines]
