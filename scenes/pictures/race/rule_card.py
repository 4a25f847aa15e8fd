"""The update that a run follows, on a card over the picture."""

from collections.abc import Iterable

from manim_momentum.drawing.box import SAFE
from manim_momentum.drawing.marks import Mark, Panel
from manim_momentum.widgets import Widget
from manim_momentum.widgets.widget import WORDS
from manim_momentum.words.phrase import Phrase


class RuleCard(Widget):
    depth_in_picture = WORDS + 0.9

    def __init__(self, rule: Phrase) -> None:
        super().__init__()
        self._rule = self.letter(rule, SAFE.at(0.5, 0.55), size=0.6, room=SAFE.width - 0.6)

    def draw(self) -> Iterable[Mark]:
        return [Panel(self._rule.box.union(self._rule.bounds()).grown(0.3, 0.4), "background", 1, 0.15), self._rule]
