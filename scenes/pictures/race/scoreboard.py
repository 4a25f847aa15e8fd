"""The standings during a race, which open into its finishing order."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from manim import Animation

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.lettering import CENTER, LABEL, LEFT, RIGHT, SMALL, SMALLEST, Lettering
from manim_momentum.drawing.marks import Mark, Panel
from manim_momentum.drawing.shapes import glyph
from manim_momentum.scenes.pictures.race.table import LINE_HEIGHT, Table, last_loss, width_of_loss
from manim_momentum.widgets.clock import StepClock
from manim_momentum.widgets.dial import Dial, phase
from manim_momentum.widgets.direction import together
from manim_momentum.widgets.looks import method_label
from manim_momentum.widgets.readouts import loss_at
from manim_momentum.widgets.route import Look
from manim_momentum.widgets.widget import WORDS, Widget
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.style import current_style
from optim.finish import Finish
from optim.outcome import Outcome, Verdict
from optim.trajectory import Trajectory

BESIDE_NAME = 1.05
"""In the standings, the room for a run's marker and its loss."""


def list_height(count: int) -> float:
    return count * (0.34 if count <= 6 else 0.28)


def verdict_of(run: Trajectory) -> Phrase:
    """Without the function, nothing can be said of a run but that it blew up."""
    if (run.objective is None and run.outcome is not Outcome.DIVERGED) or (run.method == "logged" and not run.steps):
        return Phrase.words("")
    if run.verdict is Verdict.ARRIVED:
        return current_style().say("arrived_at", step=f"{run.arrival:,}")
    return current_style().say(f"has_{run.verdict}")


class Scoreboard(Widget):
    """A line for each run in `listed`, with its loss at the clock's step. Opened, it fills `table` with the results."""

    depth_in_picture = WORDS

    def __init__(
        self,
        listed: Box,
        table: Box,
        results: Table,
        finish: Finish,
        looks: Sequence[Look],
        clock: StepClock,
        columns: int = 1,
    ) -> None:
        super().__init__(listed.union(table))
        self.table, self._results = table, results
        self._finish, self._looks, self._clock = finish, looks, clock
        self.opened, self.placed = Dial(0), Dial(0)
        """`placed` counts the rows that have taken their places."""
        self._lit = [Dial(0) for _ in looks]
        self.is_ranked = len(looks) > 1 and any(np.isfinite(run.losses).any() for run in finish.runs)
        lines = [1] * math.ceil(len(looks) / columns)
        self._rows = [row for column in listed.columns(*[1] * columns, gap=0.2) for row in column.rows(*lines, gap=0)]
        self._room = self._rows[0].width - BESIDE_NAME - 0.4 * (columns == 1)
        self._names = [self._name(run, self._room) for run in range(len(looks))]
        self._told: dict[int, list[Lettering]] = {}

    def light(self, runs: Sequence[int], within: float = 0.3) -> Animation:
        return together(*(dial.to(float(run in runs), min(within, 0.3)) for run, dial in enumerate(self._lit)))

    def draw(self) -> Iterable[Mark]:
        """The rows change places while they are faded out."""
        return self._finishing_order() if self.opened.value > 0.5 else self._standings()

    def _backing(self, row: Box, run: int, least: float, gap: float) -> Iterator[Mark]:
        lit = self._lit[run].value
        if strength := max(least, lit):
            yield Panel(row.grown(0.05, -gap), "panel", strength, 0.07)
        if lit:
            bar = Box(row.left - 0.1, row.bottom + 0.03, row.left - 0.04, row.top - 0.03)
            yield Panel(bar, self._looks[run].color, lit, 0.02)

    def _name(self, run: int, room: float) -> Phrase:
        return self.shortened(self._looks[run].title, room)

    def _standings(self) -> Iterator[Mark]:
        alpha = 1 - 2 * self.opened.value
        for run, (row, look) in enumerate(zip(self._rows, self._looks, strict=False)):
            middle, size = row.center[1], max(min(SMALL, 0.85 * row.height), SMALLEST)
            yield from self._backing(row, run, 0, 0)
            yield glyph((row.left + 0.11, middle), look.shape, 0.07, look.color, alpha)
            left, room = row.left + 0.3, self._room
            if (loss := loss_at(self._finish.runs[run], self._clock.step)) != "–":
                yield (number := self.letter(loss, (row.right, middle), RIGHT, size, "muted", alpha, 1.05))
                room = min(room, number.left - left - 0.1)
            name = self._names[run] if room == self._room else self._name(run, room)
            yield self.letter(name, (left, middle), LEFT, size, look.color, alpha, room)

    def _finishing_order(self) -> Iterator[Mark]:
        order = self._finish.order
        rows = self.table.rows(*map(self._results.height_of, order), gap=0)
        for turn, (run, row) in enumerate(zip(order, rows, strict=True)):
            placed, look = min(max(self.placed.value - turn, 0), 1), self._looks[run]
            yield from self._backing(row, run, phase(placed, 0, 0.3), 0.03)
            if placed:
                if run not in self._told:
                    self._told[run] = list(self._result(row, run))
                name, *details = self._told[run]
                yield replace(name, alpha=phase(placed, 0, 0.5))
                yield from (replace(detail, alpha=phase(placed, 0.5, 1)) for detail in details)
                if not self.is_ranked:
                    yield glyph((row.left + 0.21, row.center[1]), look.shape, 0.07, look.color, phase(placed, 0, 0.5))

    def _result(self, row: Box, index: int) -> Iterator[Lettering]:
        """The name comes first."""
        run, look, height = self._finish.runs[index], self._looks[index], self._results.row
        middle, apart, left, right = row.top - height / 2, min(0.235 * height, 0.18), row.left + 0.5, row.right - 0.08
        size = max(min(SMALL + 0.07, 0.4 * height), SMALLEST)
        small = min(size, SMALL)
        verdict = self.letter(verdict_of(run), (right, middle + apart), RIGHT, min(size, LABEL - 0.02))
        room = right - left - verdict.box.width - 0.2
        name, method = self._name(index, room), method_label(run.method)
        if name != look.title and str(look.title).startswith(f"{method}, "):  # the settings say the rest
            name = method
        yield from (self.letter(name, (left, middle + apart), LEFT, size, look.color, room=room), verdict)
        if self.is_ranked:
            yield self.letter(str(self._finish.ranks[index]), (row.left + 0.21, row.center[1]), CENTER, 1.3 * size)
        if loss := last_loss(run):
            yield self.letter(loss, (right, middle - apart), RIGHT, small, "muted")
        for line, settings in enumerate(self._results.settings[index]):
            room, place = right - left - width_of_loss(run) * (not line), (left, middle - apart - line * LINE_HEIGHT)
            yield self.letter(self.shortened(settings, room + 1e-6), place, LEFT, small, "muted", room=room + 1e-6)
