"""Runs along one axis, as weights on springs."""

from collections.abc import Iterable, Sequence

import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.figures.ball import ball, rolled_right
from manim_momentum.drawing.marks import Mark, Panel, Stroke
from manim_momentum.drawing.shapes import THIN, dashed
from manim_momentum.widgets.dial import Dial
from manim_momentum.widgets.looks import by_momentum
from manim_momentum.widgets.route import Look
from manim_momentum.widgets.widget import Widget
from manim_momentum.words.style import current_style
from optim.trajectory import Trajectory

_RADIUS = 0.24
_COIL = np.linspace(0, 1, 140)


class Springs(Widget):
    """The dashed line is the minimum, where a spring is slack."""

    def __init__(self, region: Box, runs: Sequence[Trajectory], looks: Sequence[Look], clock: Dial) -> None:
        super().__init__(region)
        self.runs, self.looks, self.clock = runs, looks, clock

    def draw(self) -> Iterable[Mark]:
        for row, run, look in zip(self.box.rows(*[1] * len(self.runs), gap=0.18), self.runs, self.looks, strict=True):
            card = row.inset(top=0.38)
            (rest, y), wall = card.at(0.47, 0.5), card.left + 0.16
            x = rest + float(run.at(self.clock.value)[0] / run.start[0]) * (card.right - 0.5 - rest)
            assert look.name is not None
            yield self.letter(look.name, row.at(0, 1), (0, 1), color=look.color, room=row.width)
            yield from (Panel(card, "panel"), Panel(card._replace(right=wall), "axis", radius=0.04))
            yield dashed((rest, card.bottom + 0.06), (rest, card.top - 0.06), "muted")
            turns, swell = 2 * np.pi * 10 * _COIL, np.minimum(1, 14 * np.minimum(_COIL, 1 - _COIL))
            coil = np.column_stack(
                [wall + (x - _RADIUS - wall) * _COIL - 0.05 * swell * np.cos(turns), y + 0.17 * swell * np.sin(turns)]
            )
            yield Stroke([coil.tolist()], "ramp", 1.2 * THIN, fine=True)
            yield ball((x, y), _RADIUS, look.color, rolled_right(0, _RADIUS))


def damping_looks(runs: Sequence[Trajectory]) -> list[Look]:
    """For an overdamped, a critically damped and an underdamped run."""
    names = (current_style().say(key) for key in ("overdamped", "critically_damped", "underdamped"))
    critical, under, over = by_momentum([runs[1], runs[2], runs[0]])
    return [
        look._replace(name=name + ", " + (look.name or ""))
        for look, name in zip((over, critical, under), names, strict=True)
    ]
