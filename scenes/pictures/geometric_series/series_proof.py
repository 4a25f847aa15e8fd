"""Why the series sums to 1/(1−γ), in bars."""

from collections.abc import Iterable, Iterator

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.lettering import CAPTION
from manim_momentum.drawing.marks import Mark, Panel, Stroke
from manim_momentum.drawing.shapes import THIN, dashed
from manim_momentum.scenes.pictures.geometric_series.series_bars import THICKNESS, lying_row, term_name
from manim_momentum.widgets.dial import Dial, phase
from manim_momentum.widgets.widget import Widget
from optim.experiments.geometric_series import partial_total, total


class SeriesProof(Widget):
    """The row S, and below it γS: the same bars but the first."""

    def __init__(self, region: Box, gamma: float, terms: int) -> None:
        """`marked` brings in a brace over the first `terms` bars."""
        super().__init__(region)
        self.gamma, self.terms, self.marked = gamma, terms, Dial(0)
        self.copied, self.shrunk, self.slid, self.cancelled = Dial(0), Dial(0), Dial(0), Dial(0)

    def draw(self) -> Iterable[Mark]:
        gamma, cancelled = self.gamma, self.cancelled.value
        upper, lower, result = (
            row.inset(left=1.7).grown(0, (1.25 * THICKNESS - row.height) / 2) for row in self.box.rows(1, 1, 1)
        )
        unit = upper.width / total(gamma)
        first = upper._replace(right=upper.left + unit)
        yield from self._named("S", upper, 1)
        if copied := self.copied.value:
            lane, shrunk = upper.toward(lower, copied), self.shrunk.value
            lane = lane._replace(left=lane.left + unit * self.slid.value)
            yield from self._named("γS" if shrunk > 0.5 else "S", lower, phase(copied, 0.6, 1))
            yield from (
                lying_row(self, lane, gamma, unit, 1)
                if shrunk == 1
                else lying_row(self, lane, gamma, unit * (1 + shrunk * (gamma - 1)), named=False)
            )
        # On top, so that the copy slides out from under its labels.
        yield from lying_row(self, upper, gamma, unit)
        if cancelled:
            same = Box(first.right - 0.01, lower.bottom - 0.02, upper.right + 0.02, upper.top + 0.02)
            yield Panel(same, "background", 0.28 * cancelled, 0)
            yield dashed((first.right, upper.top + 0.15), (first.right, result.bottom - 0.15), "muted", cancelled)
            yield from self._named("S − γS", result, cancelled)
            left_over = first.toward(result._replace(right=first.right), cancelled)
            yield Panel(left_over, "push", radius=0.03)
            yield self.letter(
                term_name(self, 0),
                (
                    max(left_over.center[0], left_over.left + 0.3) if unit < 0.5 else left_over.center[0],
                    left_over.center[1],
                ),
                color="background" if unit >= 0.5 else "push",
                alpha=phase(cancelled, 0.7, 1),
            )
        if marked := self.marked.value:
            end, y = upper.left + marked * unit * partial_total(gamma, self.terms), upper.bottom - 0.14
            yield Stroke([[(upper.left, y + 0.09), (upper.left, y), (end, y), (end, y + 0.09)]], "text", 1.5 * THIN)

    def _named(self, name: str, row: Box, alpha: float) -> Iterator[Mark]:
        yield self.letter(
            self.style.formula(name), (row.left - 0.25, row.center[1]), (1, 0.5), 1.15 * CAPTION, alpha=alpha, room=1.45
        )
