"""Two squares: how much squared width one step's errors add to a cloud, and how much the slope takes away."""

from collections.abc import Iterable, Iterator

import numpy as np

from manim_momentum.drawing.lettering import CENTER, FORMULA, Lettering
from manim_momentum.drawing.marks import Fill, Mark, Panel, Stroke
from manim_momentum.drawing.shapes import DASHED, HAIR, THIN
from manim_momentum.scenes.pictures.noise.jolt import ERROR
from manim_momentum.widgets import Box, Dial, Overlay, World
from manim_momentum.words.theme import Color

_BETWEEN = 0.8


class Ledger(Overlay):
    """Both squares are full at the old step size, where the cloud's width is steady."""

    def __init__(self, world: World, region: Box, step_share: float) -> None:
        """The new step size is `step_share` of the old."""
        super().__init__(world)
        self._region, self._cells = region, round(1 / step_share)
        side, (x, y) = region.height - 0.3, region.at(0.43, 0.5)
        self.squares = [Box.around((x + way * (side + _BETWEEN) / 2, y), side, side) for way in (-1, 1)]
        """The places of the errors' square and of the slope's."""
        self.error, self.step, self.squared_width = Dial(1), Dial(1), Dial(1)
        """As shares of what they were. The first sets both sides of the errors' square, and the others the slope's."""

    def _square(self, whole: Box, across: float, up: float, color: Color) -> Iterator[Mark]:
        shares = np.linspace(0, 1, self._cells + 1)[1:-1].tolist()
        rules = [[whole.at(at, 0), whole.at(at, 1)] for at in shares]
        rules += ([whole.at(0, at), whole.at(1, at)] for at in shares)
        yield Stroke(rules, "muted", HAIR)
        yield Fill([Box(*whole[:2], *whole.at(across, up)).ring], color, 0.9)
        yield Stroke(rules, "background", HAIR, 0.5)
        yield Stroke([whole.ring], color, THIN, dash=DASHED)

    def _law(self, key: str, room: Box, color: Color) -> Mark:
        text = self.set_type(self.style.say(key), (room.width - 0.4) / FORMULA, align="center")
        return Lettering.at(text, room.center, CENTER, FORMULA, color, 1)

    def draw(self) -> Iterable[Mark]:
        region, (added, removed) = self._region, self.squares
        error, step, squared_width = self.error.value, self.step.value, self.squared_width.value
        yield Panel(region, "background", 0.9, 0.12)
        yield from self._square(added, error, error, ERROR)
        yield self._law("errors_law", region._replace(right=added.left), ERROR)
        yield from self._square(removed, step, squared_width, "push")
        yield self._law("slope_law", region._replace(left=removed.right), "push")
        sign = "≈" if error > 0.9 * (step * squared_width) ** 0.5 else "<"
        yield self.letter(self.style.formula(sign), added.union(removed).center, size=0.55)
