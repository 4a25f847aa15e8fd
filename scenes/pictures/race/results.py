"""The table at the end of a race: each run's settings and outcome."""

import dataclasses
from collections.abc import Iterable, Iterator, Sequence

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.lettering import LABEL, LEFT, RIGHT, SMALL, SMALLEST
from manim_momentum.drawing.marks import Mark, Panel
from manim_momentum.drawing.shapes import glyph
from manim_momentum.widgets.readouts import loss_at
from manim_momentum.widgets.route import Look
from manim_momentum.widgets.widget import WORDS, Widget
from manim_momentum.words.numbers import number
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.style import current_style
from optim.outcome import Outcome
from optim.rules import RULES
from optim.trajectory import Trajectory

_LETTERS = {"lr": "η", "gamma": "γ", "alpha": '"alpha"', "beta1": '"beta1"', "beta2": '"beta2"', "eps": '"eps"'}
MOST_BESIDE = 6
"""With more runs than this, the table needs the whole picture."""


def settings_of(run: Trajectory) -> Phrase:
    """The step size and momentum, and any other number that is not at its default."""
    style = current_style()
    if run.method not in RULES:
        if dataclasses.is_dataclass(run.rule):  # the user's own rule
            numbers = {name: value for name, value in vars(run.rule).items() if isinstance(value, int | float)}
            return Phrase.words(", ".join(f"{name} = {number(value)}" for name, value in numbers.items()))
        return style.say("logged" if run.method == "logged" else "iterations", steps=run.steps, rows=run.steps + 1)
    fields = [
        field
        for field in dataclasses.fields(run.rule)
        if field.name in ("lr", "gamma") or getattr(run.rule, field.name) != field.default
    ]
    return style.formula(
        ", ".join(f"{_LETTERS[field.name]} = {number(getattr(run.rule, field.name))}" for field in fields)
    )


def verdict_of(run: Trajectory) -> Phrase:
    """Without the function, nothing can be said of a run but that it blew up."""
    if (run.objective is None and run.outcome is not Outcome.DIVERGED) or (run.method == "logged" and not run.steps):
        return Phrase.words("")
    return current_style().say(f"has_{run.verdict}")


class Results(Widget):
    """Two lines for each run in a narrow region, and one in a wide region."""

    depth_in_picture = WORDS

    def __init__(self, region: Box, runs: Sequence[Trajectory], looks: Sequence[Look]) -> None:
        super().__init__(region)
        self.runs, self.looks = runs, looks

    def draw(self) -> Iterable[Mark]:
        box, count = self.box, len(self.runs)
        is_wide = box.width > 9
        height = min(box.height, count * (0.62 if is_wide else 1.08))
        rows = Box.around(box.center, box.width, height).rows(*[1] * count, gap=0.05 if is_wide else 0.1)
        for row, run, look in zip(rows, self.runs, self.looks, strict=True):
            yield Panel(row, "panel")
            yield from self._cells(row.inset(0.5, 0, 0.18, 0), run, look, is_wide)

    def _cells(self, row: Box, run: Trajectory, look: Look, is_wide: bool) -> Iterator[Mark]:
        assert look.name is not None
        loss = self.style.say("loss") + " " + loss_at(run, int(run.step_numbers[-1]))
        if is_wide:
            name, settings, verdict, last = row.columns(3.6, 4.2, 1.9, 1.9, gap=0.15)
        else:
            upper, lower = row.grown(0, -0.07).rows(1, 1, gap=0)
            (name, verdict), (settings, last) = upper.columns(1.7, 1, gap=0.1), lower.columns(1.9, 1, gap=0.1)
        size = min(1.08 * LABEL, max(0.85 * name.height, SMALLEST))
        yield glyph((row.left - 0.25, name.center[1]), look.shape, 0.08, look.color)
        yield self.letter(
            self.shortened(look.name, name.width), name.at(*LEFT), LEFT, size, look.color, room=name.width
        )
        yield self.letter(
            self.shortened(settings_of(run), settings.width),
            settings.at(*LEFT),
            LEFT,
            min(size, SMALL),
            "muted",
            room=settings.width,
        )
        yield self.letter(verdict_of(run), verdict.at(*RIGHT), RIGHT, size, room=verdict.width)
        yield self.letter(loss, last.at(*RIGHT), RIGHT, min(size, SMALL), "muted", room=last.width)
