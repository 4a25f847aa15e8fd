"""Signed amounts as labelled arrows from zero."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.lettering import LABEL
from manim_momentum.drawing.marks import Mark, Panel
from manim_momentum.drawing.shapes import BOLD, HAIR, arrow, line
from manim_momentum.widgets.dial import Dial, phase
from manim_momentum.widgets.plot import TITLE_ROW
from manim_momentum.widgets.widget import Widget
from manim_momentum.words.numbers import rounded
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.theme import Color


class Amount(NamedTuple):
    name: Phrase
    value: float
    color: Color


class Amounts(Widget):
    """The last arrow appears as long as the one before it, and takes its own length as `turned` goes to 1."""

    def __init__(self, region: Box, title: Phrase, amounts: Sequence[Amount], span: Sequence[float] = ()) -> None:
        """`span` holds further values to leave room for, so that several cards can share a scale."""
        super().__init__(region)
        self.title, self.amounts, self.turned = title, amounts, Dial(0)
        values = [0, *span, *(amount.value for amount in amounts)]
        self._low, self._high = min(values), max(values)

    def draw(self) -> Iterable[Mark]:
        box, turned = self.box, self.turned.value
        card = box.inset(top=TITLE_ROW)
        lane = card.inset(1.95, 0.08, 1.35, 0.08)
        scale = lane.width / ((self._high - self._low) or 1)
        zero = lane.left - self._low * scale
        yield from (Panel(card, "panel"), self.letter(self.title, box.at(0, 1), (0, 1), room=box.width))
        yield line((zero, lane.bottom), (zero, lane.top), "axis", HAIR)
        for row, (name, value, color) in enumerate(self.amounts):
            y, is_last = lane.at(0, 1 - (row + 0.5) / len(self.amounts))[1], row == len(self.amounts) - 1
            length = self.amounts[row - 1].value + turned * (value - self.amounts[row - 1].value) if is_last else value
            yield self.letter(name, (card.left + 0.15, y), (0, 0.5), LABEL, color, room=1.7)
            yield arrow(
                (zero, y), (zero + scale * length, y), color, 1.4 * BOLD, phase(turned, 0, 0.15) if is_last else 1
            )
            alpha = phase(turned, 0.8, 1) if is_last else 1
            yield self.letter(
                rounded(value, trim=True), (card.right - 0.15, y), (1, 0.5), LABEL, color, alpha, room=1.15
            )
