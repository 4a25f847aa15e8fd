"""The standings during a race, which open into its finishing order."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from manim import Animation

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.lettering import CENTER, LABEL, LEFT, RIGHT, SMALL, SMALLEST
from manim_momentum.drawing.marks import Mark, Panel
from manim_momentum.drawing.shapes import glyph
from manim_momentum.widgets.clock import StepClock
from manim_momentum.widgets.dial import Dial, phase
from manim_momentum.widgets.direction import together
from manim_momentum.widgets.readouts import loss_at
from manim_momentum.widgets.route import Look
from manim_momentum.widgets.run_words import settings_of
from manim_momentum.widgets.widget import WORDS, Widget
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.style import current_style
from optim.finish import Finish
from optim.outcome import Outcome, Verdict
from optim.trajectory import Trajectory

TABLE_WIDTH = 5.2


def list_height(count: int) -> float:
    return count * (0.34 if count <= 6 else 0.28)


def table_height(count: int, most: float) -> float:
    return min(0.86 * count, most)


def verdict_of(run: Trajectory) -> Phrase:
    """Without the function, nothing can be said of a run but that it blew up."""
    if (run.objective is None and run.outcome is not Outcome.DIVERGED) or (run.method == "logged" and not run.steps):
        return Phrase.words("")
    if run.verdict is Verdict.ARRIVED:
        return current_style().say("arrived_at", step=f"{run.arrival:,}")
    return current_style().say(f"has_{run.verdict}")


class Scoreboard(Widget):
    """A line for each run in `listed`, with its loss at the clock's step. Opened, it fills `table`, with two lines."""

    depth_in_picture = WORDS

    def __init__(self, listed: Box, table: Box, finish: Finish, looks: Sequence[Look], clock: StepClock) -> None:
        super().__init__(listed.union(table))
        self._listed, self.table, self._finish, self._looks, self._clock = listed, table, finish, looks, clock
        self.opened, self.placed = Dial(0), Dial(0)
        """`placed` counts the rows that have taken their places."""
        self._lit = [Dial(0) for _ in looks]
        self._settings, self._verdicts = ([words(run) for run in finish.runs] for words in (settings_of, verdict_of))
        self.is_ranked = len(looks) > 1 and any(np.isfinite(run.losses).any() for run in finish.runs)
        for look in looks:  # so that a missing glyph is known before any frame is drawn
            self.set_type(look.title)

    @property
    def region(self) -> Box:
        return self._listed.toward(self.table, self.opened.value)

    def light(self, runs: Sequence[int], within: float = 0.3) -> Animation:
        return together(*(dial.to(float(run in runs), min(within, 0.3)) for run, dial in enumerate(self._lit)))

    def _slot(self, run: int) -> float:
        """From the top. The rows change places while they are faded out."""
        return self._finish.order.index(run) if self.opened.value > 0.5 else run

    def draw(self) -> Iterable[Mark]:
        box, order = self.region, self._finish.order
        height = box.height / len(order)
        for turn, run in reversed(list(enumerate(order))):
            top = box.top - height * self._slot(run)
            row, placed = Box(box.left, top - height, box.right, top), min(max(self.placed.value - turn, 0), 1)
            if strength := max(phase(placed, 0, 0.3), self._lit[run].value):
                yield Panel(row.grown(0.05, -0.03 * self.opened.value), "panel", strength, 0.07)
            if lit := self._lit[run].value:
                bar = Box(row.left - 0.1, row.bottom + 0.03, row.left - 0.04, row.top - 0.03)
                yield Panel(bar, self._looks[run].color, lit, 0.02)
            yield from self._cells(row, run, placed)

    def _cells(self, row: Box, index: int, placed: float) -> Iterator[Mark]:
        run, look, opened = self._finish.runs[index], self._looks[index], self.opened.value
        alpha, told = max(1 - 2 * opened, phase(placed, 0, 0.5)), phase(placed, 0.5, 1)
        middle, apart = row.center[1], min(0.235 * row.height, 0.18) * opened
        left, right = row.left + 0.3 + 0.2 * opened, row.right - 0.08 * opened
        size = max(min(SMALL + 0.07 * opened, (0.85 - 0.45 * opened) * row.height), SMALLEST)
        small = min(size, SMALL)
        if told and self.is_ranked:
            rank = str(self._finish.ranks[index])
            yield self.letter(rank, (row.left + 0.21, middle), CENTER, 1.3 * size, "text", told)
        else:
            yield glyph((row.left + 0.11 + 0.1 * opened, middle), look.shape, 0.07, look.color, alpha)
        verdict = self.letter(
            self._verdicts[index], (right, middle + apart), RIGHT, min(size, LABEL - 0.02), alpha=told
        )
        room = right - left - (verdict.box.width + 0.2 if opened == 1 else 1.15)
        name = self.shortened(look.title, room)
        yield self.letter(name, (left, middle + apart), LEFT, size, look.color, alpha, room)
        loss = Phrase.words(loss_at(run, self._clock.step))
        if str(loss) != "–":
            loss = self.style.say("last_loss") + " " + loss if opened == 1 else loss
            yield self.letter(loss, (right, middle - apart), RIGHT, small, "muted", alpha, 1.05 + 1.1 * opened)
        if told:
            room = right - left - 2.2
            settings = self.shortened(self._settings[index], room)
            yield from (verdict, self.letter(settings, (left, middle - apart), LEFT, small, "muted", told, room))
