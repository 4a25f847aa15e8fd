"""The updates that a race's runs follow, one under the other."""

from collections.abc import Iterable, Sequence

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.marks import Mark
from manim_momentum.widgets import Dial, Widget
from manim_momentum.widgets.dial import phase
from manim_momentum.widgets.looks import method_label
from manim_momentum.widgets.run_words import rule_of
from manim_momentum.words.theme import Color
from optim.trajectory import Trajectory

_NAMES, _ROW = 2.6, 1.0


class RuleSheet(Widget):
    """`written` counts its rows. A rule that several runs share is given once."""

    def __init__(self, region: Box, runs: Sequence[Trajectory], colors: Sequence[Color]) -> None:
        super().__init__(region)
        ruled = [(rule, run.method, color) for run, color in zip(runs, colors, strict=True) if (rule := rule_of(run))]
        self.rows = [row for place, row in enumerate(ruled) if all(row[0] != earlier[0] for earlier in ruled[:place])]
        self.written = Dial(0)

    def draw(self) -> Iterable[Mark]:
        box, count = self.box, len(self.rows)
        height = min(_ROW, box.height / max(count, 1))
        for place, (rule, method, color) in enumerate(self.rows):
            y, alpha = box.center[1] + height * ((count - 1) / 2 - place), phase(self.written.value - place, 0, 0.5)
            size = min(0.44, 0.55 * height)
            yield self.letter(method_label(method), (box.left, y), (0, 0.5), 0.8 * size, color, alpha, _NAMES - 0.2)
            yield self.letter(rule, (box.left + _NAMES, y), (0, 0.5), size, "text", alpha, box.width - _NAMES)
