"""The plots that follow a race's clock: its losses, and its step sizes if they change."""

import math

import numpy as np
from numpy.typing import ArrayLike

from manim_momentum.drawing.box import Box
from manim_momentum.scenes.pictures.race.board import Board
from manim_momentum.widgets import Axis, LossPlot, Plot, Tracks, Widget
from manim_momentum.widgets.axis import step_axis
from manim_momentum.widgets.looks import curves_of
from manim_momentum.widgets.loss_plot import MOST_DECADES
from manim_momentum.words.style import current_style
from optim.objective import Array

_MANY_STEPS, _MANY_DECADES = 100, 1e6
_ROOMY = 1.5
"""Decades: this far down from the top, a geared axis is still nearly even."""
_UNLIKE = 30
"""Step sizes that differ this many times need a logarithmic axis."""


class _GearedAxis(Axis):
    """The early steps get more of it, as they do of the film's time."""

    def share(self, values: ArrayLike) -> Array:
        low, high = np.arcsinh(np.array([self.low, self.high]) / 4)
        return (np.arcsinh(np.asarray(values) / 4) - low) / (high - low)

    def ticks(self, most: int) -> list[tuple[float, str]]:
        """The first names the axis, where a name would take the room of the last."""
        steps = [10**power for power in range(1, len(str(int(self.high))))]
        return [(0, f"{current_style().say('step')} 0"), *((step, f"{step:,}") for step in steps[::-1])]


class _GearedLosses(Axis):
    """The highest losses get more of it, or the curves of the early steps would lie on one another."""

    def share(self, values: ArrayLike) -> Array:
        decades = np.log10(self.high / np.maximum(values, 1e-300))
        return 1 - np.arcsinh(decades / _ROOMY) / math.asinh(math.log10(self.high / self.low) / _ROOMY)

    def ticks(self, most: int) -> list[tuple[float, str]]:
        ticks: list[tuple[float, str]] = []
        for value, text in Axis(self.low, self.high, log=True).ticks(MOST_DECADES * 2)[::-1]:
            if not ticks or self.share(ticks[-1][0]) - self.share(value) > 0.7 / most:
                ticks.append((value, text))
        return ticks


class _Ends(Axis):
    """For a narrow plot of steps."""

    def ticks(self, most: int) -> list[tuple[float, str]]:
        # These shares take off the room that `step_axis` leaves at either end.
        first, last = (round(self.low + share * (self.high - self.low)) for share in (1 / 42, 41 / 42))
        return [(first, f"{current_style().say('step')} {first:,}"), (last, f"{last:,}")]


def charts(board: Board, region: Box) -> Widget:
    """Side by side in a wide region, and else one above the other."""
    if not board.has_schedule:
        return losses(board, region)
    first, second = region.columns(1, 1, gap=0.3) if region.width > 2 * region.height else region.rows(1, 1, gap=0.1)
    return Widget().add(losses(board, first), step_sizes(board, second))


def losses(board: Board, region: Box) -> Widget:
    plot = LossPlot(region, board.runs)
    if board.has_schedule:  # a schedule is known by its shape, and the two plots should agree
        plot.x = _steps(board)
    elif board.clock.last >= _MANY_STEPS and not board.clock.first:
        plot.x = _GearedAxis(-0.4, 1.15 * board.clock.last)
        if plot.y.log and plot.y.high > _MANY_DECADES * plot.y.low:
            top = max(route.rows[:, 1].max() for route in curves_of(board.runs, lambda run: run.losses))
            plot.y = _GearedLosses(plot.y.low, min(plot.y.high, 1.6 * top), log=True)
            plot.title = current_style().say("compressed_loss")
    return Widget().add(plot, plot.curves(board.runs, board.clock, board.looks))


def step_sizes(board: Board, region: Box) -> Widget:
    """At each step, the η of the step that is taken from there."""
    routes = curves_of(board.runs, lambda run: np.r_[run.step_sizes, np.nan], board.looks)
    style = current_style()
    peaks = [float(route.rows[:, 1].max()) for route in routes]
    least, most = min(filter(None, peaks)), max(peaks)
    y = Axis(least / 30, 3 * most, log=True) if most > _UNLIKE * least else Axis(-0.1 * most, 1.15 * most)
    plot = Plot(region, _steps(board), y, style.say("step_size") + " " + style.formula("η"))
    return Widget().add(plot, Tracks.curves(plot, routes, board.clock))


def _steps(board: Board) -> Axis:
    axis = step_axis(board.clock.last, board.clock.first)
    return _Ends(axis.low, axis.high)
