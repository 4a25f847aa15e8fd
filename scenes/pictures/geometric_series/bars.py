"""Rows of bars that are measured in pushes, each with its name at the left and its length at the right."""

from manim_momentum.drawing.box import Box, Point
from manim_momentum.drawing.lettering import CAPTION, LABEL, LEFT
from manim_momentum.drawing.marks import Mark
from manim_momentum.widgets import Overlay, World
from manim_momentum.words.numbers import rounded
from manim_momentum.words.phrase import Phrase


class Bars(Overlay):
    def __init__(self, world: World, region: Box, gamma: float) -> None:
        super().__init__(world)
        self._region, self._gamma, self._bars = region, gamma, region.inset(left=2.45, right=1.2)

    def occupied(self) -> list[Box]:
        return [self._region]

    def _name_at(self, name: Phrase, y: float, color: str, alpha: float) -> Mark:
        return self.letter(name, (self._region.left, y), LEFT, 1.1 * LABEL, color, alpha, 2.3)

    def _length_at(self, length: float, digits: int, place: Point, color: str, alpha: float) -> Mark:
        words = self.style.formula("times g", times=rounded(length, digits, trim=True))
        return self.letter(words, place, LEFT, 1.1 * CAPTION, color, alpha)
