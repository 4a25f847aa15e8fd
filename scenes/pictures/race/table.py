"""How the results of a race are set out, so that every run's settings can be read."""

from collections.abc import Sequence
from typing import NamedTuple

from manim_momentum.drawing.lettering import SMALL, SMALLEST
from manim_momentum.widgets import Widget
from manim_momentum.widgets.readouts import loss_at
from manim_momentum.widgets.run_words import settings_by_name, settings_of
from manim_momentum.words.numbers import rounded
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.style import current_style
from optim.trajectory import Trajectory

TABLE_WIDTH = 5.2
_MARGINS, LINE_HEIGHT = 0.58, 0.28
_ROW, _LOWEST_ROW = 0.86, 0.5
CUT_SHORT = "The results have no room for all the settings of so many runs, so some are cut short. Try fewer runs."


class Table(NamedTuple):
    width: float
    row: float
    """The height of a row of two lines."""
    settings: list[list[Phrase]]
    """For each run, the line beside its loss, and any further lines, which have the whole width."""

    def height_of(self, run: int) -> float:
        return self.row + LINE_HEIGHT * (len(self.settings[run]) - 1)

    @property
    def height(self) -> float:
        return sum(map(self.height_of, range(len(self.settings))))


def last_loss(run: Trajectory) -> Phrase | None:
    """Under noise the very last is luck."""
    style, last = current_style(), loss_at(run, int(run.step_numbers[-1]) + 1)
    if last == "–":
        return None
    if run.training.is_noisy:
        return style.say("typical_loss") + " " + rounded(run.typical_loss)
    return style.say("last_loss") + " " + last


def width_of_loss(run: Trajectory) -> float:
    """With a gap beside it."""
    return Widget().set_type(last_loss(run) or "").width * SMALL + 0.3


def table_of(runs: Sequence[Trajectory], *sizes: tuple[float, float], most: float = _ROW) -> Table:
    """In the first of some widths and heights that holds it. If none does, each run gets two lines of the last."""
    for width, height in sizes:
        settings = [_lines(run, width - _MARGINS) for run in runs]
        row = (height - LINE_HEIGHT * sum(len(lines) - 1 for lines in settings)) / len(runs)
        if row >= _LOWEST_ROW:
            return Table(width, min(row, most), settings)
    if any(len(lines) > 1 for lines in settings):
        current_style().remarks.append(CUT_SHORT)
    return Table(width, min(height / len(runs), most), [[settings_of(run)] for run in runs])


def _lines(run: Trajectory, width: float) -> list[Phrase]:
    first, *others = list(settings_by_name(run).values()) or [settings_of(run)]
    lines, measure = [first], Widget().set_type
    for setting in others:
        room = width - width_of_loss(run) * (len(lines) == 1)
        if measure(longer := lines[-1] + ", " + setting).width * SMALLEST <= room:
            lines[-1] = longer
        else:
            lines.append(setting)
    return lines
