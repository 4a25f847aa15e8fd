"""The step counter and each run's loss, always of a real iterate."""

from collections.abc import Iterable, Sequence

import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.lettering import LABEL, LEFT, Lettering
from manim_momentum.drawing.marks import Fill, Mark
from manim_momentum.drawing.shapes import glyph
from manim_momentum.widgets.clock import StepClock
from manim_momentum.widgets.looks import looks_of
from manim_momentum.widgets.route import Look
from manim_momentum.widgets.widget import WORDS, Widget
from manim_momentum.words.numbers import rounded
from optim.history import Stop
from optim.trajectory import Trajectory, clean_loss


class StepCounter(Widget):
    """In the top right corner of its region. Two triangles show that the clock has changed gear."""

    depth_in_picture = WORDS

    def __init__(self, region: Box, clock: StepClock, last: int) -> None:
        super().__init__(region)
        self.clock, self._last = clock, last

    def _word(self) -> Lettering:
        """It stays in place while the number grows."""
        digits = self.letter("0" * len(f"{self._last:,}"), self.box.at(1, 1), (1, 1)).box
        return self.letter(self.style.say("step"), (digits.left - 0.1, digits.top), (1, 1), color="muted")

    def draw(self) -> Iterable[Mark]:
        word = self._word()
        yield from (word, self.letter(f"{self.clock.step:,}", self.box.at(1, 1), (1, 1)))
        if self.clock.gear.value:
            x, y = word.box.at(0, 0.47)
            yield Fill([[(at, y - 0.07), (at + 0.11, y), (at, y + 0.07)] for at in (x - 0.3, x - 0.19)], "muted")


class Readouts(StepCounter):
    """A row of numbers, with each run's loss at the left and the step at the right."""

    def __init__(
        self, region: Box, runs: Sequence[Trajectory], clock: StepClock, looks: Sequence[Look] | None = None
    ) -> None:
        super().__init__(region, clock, max(run.steps for run in runs))
        self.runs, self.looks = runs, looks or looks_of(runs)

    def draw(self) -> Iterable[Mark]:
        yield from super().draw()
        box = self.box
        width = min((self._word().box.left - 0.32 - box.left) / len(self.runs), 1.6)
        for index, (run, look) in enumerate(zip(self.runs, self.looks, strict=True)):
            loss = loss_at(run, self.clock.step)
            yield from _reading(self, loss, look, box.left + index * width, room=max(width - 0.3, 1.05))


def _reading(widget: Widget, text: str, look: Look, left: float, room: float) -> Iterable[Mark]:
    middle = widget.box.top - LABEL / 2
    yield glyph((left + 0.07, middle), look.shape, 0.06, look.color)
    yield widget.letter(text, (left + 0.21, middle), LEFT, color=look.color, room=room)


def loss_at(run: Trajectory, step: int) -> str:
    """A run that has ended keeps its last loss; one that broke off has none."""
    row = step if run.logged_steps is None else int(np.searchsorted(run.logged_steps, step, side="right")) - 1
    if row < 0 or (row > run.steps and run.stop in (Stop.OVERFLOW, Stop.DOMAIN)):
        return "–"
    row = min(row, run.steps)
    if np.isnan(run.losses[row]):  # a log may have a loss on only some rows
        row = int(np.flatnonzero(np.isfinite(run.losses[:row]))[-1:].sum())
    return rounded(clean_loss(run, row))
