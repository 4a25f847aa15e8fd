"""Three ways to show a fit: a curve, a boundary between two classes, and predictions against the truth."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

import contourpy
import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.marks import Dots, Mark, Stroke
from manim_momentum.drawing.polyline import clip, clip_segments
from manim_momentum.drawing.shapes import BOLD, LINE, THIN, dashed, exit_mark
from manim_momentum.scenes.pictures.race.board import Board
from manim_momentum.scenes.pictures.race.data.plot import Narrowing, Ticked
from manim_momentum.scenes.pictures.race.data.view import FitView, rings
from manim_momentum.widgets import Axis
from manim_momentum.widgets.dial import phase
from manim_momentum.words.phrase import Phrase
from optim.fitting.fit import MOST_DOTS, ShownRows
from optim.geometry import distances_along
from optim.objective import Array
from optim.outcome import Outcome, first_for_good

_REACH = 1.0
"""An axis takes in the first fit if that lies within this many of the data's own ranges."""
_GRID, _HATCHES = 48, 0.3
_ALL_DOTS = 600
_NARROWING = 0.12
"""The share of the race that an axis takes to close in."""


def view_of(region: Callable[[], Box], board: Board) -> FitView:
    fit = board.race.fit
    assert fit is not None
    if len(fit.columns) < 2:
        return Curves(region, board)
    return (Boundaries if len(fit.columns) == 2 and fit.loss == "logistic" else Predictions)(region, board)


def _axis(values: Array, name: Phrase | str, margin: float = 0.05) -> Axis:
    return Ticked.holding(values, Phrase.words(name) if isinstance(name, str) else name, margin)


def _heights(view: FitView, name: Phrase | str) -> Axis:
    """It holds the early fits that are near the data, and closes in on the data once all stay with it."""
    data, clock, shares = view.rows.targets, view.clock, np.linspace(0, 1, 60)
    places = np.array([[route.at(clock.step_at(share)) for route in view.routes] for share in shares])
    with np.errstate(all="ignore"):
        fits = view.fit.predict(places, view.rows.inputs)
    close, reach = _axis(data, name, 0.08), _REACH * np.ptp(data)
    wide = _axis(np.r_[data, fits[0][(fits[0] >= data.min() - reach) & (fits[0] <= data.max() + reach)]], name)
    is_with_data = ((fits > close.low) & (fits < close.high)).mean(axis=-1) > 0.7
    is_gone = np.array([run.outcome is Outcome.DIVERGED for run in view.runs])
    settled = first_for_good((is_with_data | is_gone).all(axis=1))
    if settled is None or wide.high - wide.low < 1.25 * (close.high - close.low):
        return wide
    begins = min(float(shares[settled]), 1 - _NARROWING)

    def narrowed() -> float:
        """It reads the clock untracked, so that the plot is drawn again only while this changes."""
        return phase(clock.share_at(clock.points.item(0)), begins, begins + _NARROWING)

    return Narrowing(wide.low, wide.high, wide.name, close=close, narrowed=narrowed)


def _width(view: FitView, run: int) -> float:
    """Each is thinner than the one under it, so that fits which agree can all be seen."""
    widest = 1.45 * BOLD if len(view.runs) < 5 else 1.1 * BOLD
    return float(np.interp(view.layers.index(run), (0, max(len(view.runs) - 1, 1)), (widest, 1.1 * LINE)))


def _stems(view: FitView, starts: Array, ends: Array, share: float) -> Mark:
    first, last, seen = clip_segments(view.plot.project(starts), view.plot.project(ends), view.plot.area)
    stems = np.stack([first, first + share * (last - first)], axis=1)[seen]
    return Stroke(stems.tolist(), "unstable", 0.014, float(np.interp(len(stems), (40, 300), (0.8, 0.4))))


def _beyond(view: FitView, run: int, places: Array) -> Iterator[Mark]:
    """Points to a fit that lies wholly above or below the plot."""
    area, heights = view.plot.area, places[np.isfinite(places[:, 1]), 1]
    if len(heights) and view.drawn.value == 1:
        is_above, across = bool(heights[0] > area.center[1]), (run + 1) / (len(view.runs) + 1)
        yield exit_mark(area.at(across, is_above), (0, 1 if is_above else -1), view.looks[run].color)


class Curves(FitView):
    """Of one column. A model that reads none is a level line over the rows."""

    def axes(self) -> tuple[Axis, Axis]:
        fit = self.fit
        x = _axis(self.placed(self.rows, 0)[:, 0], fit.columns[0] if fit.columns else self.style.say("row"))
        if self.has_classes:
            return x, _axis(np.array([0, 1]), self.style.say("probability"), 0.08)
        return x, _heights(self, fit.target)

    def placed(self, rows: ShownRows, run: int) -> Array:
        return np.column_stack([rows.inputs[:, 0] if self.fit.columns else rows.rows + 1, rows.targets])

    def fitted(self, run: int, light: float) -> Iterator[Mark]:
        plot, area, color = self.plot, self.plot.area.grown(-0.04), self.looks[run].color
        xs = np.linspace(plot.x.low, plot.x.low + self.drawn.value * (plot.x.high - plot.x.low), 240)
        ys = self.fit.predict(self.parameters(run), xs[:, None][:, : len(self.fit.columns)])
        curve = plot.project(np.column_stack([xs, ys])).clip(-1e6, 1e6)
        if lines := clip(curve, area):
            yield Stroke(lines, color, _width(self, run), light)
        else:
            yield from _beyond(self, run, curve)

    def misses(self, run: int, share: float) -> Iterable[Mark]:
        data = self.placed(self.rows, run)
        on_curve = np.column_stack([data[:, 0], self.fit.predict(self.parameters(run), self.rows.inputs)])
        return [_stems(self, data, on_curve, share)]


class Boundaries(FitView):
    """Where the two classes are equally likely. Short strokes point to the side of the ones."""

    def axes(self) -> tuple[Axis, Axis]:
        x, y = (_axis(values, name) for values, name in zip(self.rows.inputs.T, self.fit.columns, strict=True))
        return x, y

    def placed(self, rows: ShownRows, run: int) -> Array:
        return rows.inputs

    @cached_property
    def _grid(self) -> Array:
        shares = np.linspace(0.01, 0.99, _GRID)
        return np.stack(
            np.meshgrid(*(axis.low + shares * (axis.high - axis.low) for axis in (self.plot.x, self.plot.y)))
        )

    def fitted(self, run: int, light: float) -> Iterator[Mark]:
        odds = self.fit.output(self.parameters(run), self._grid.reshape(2, -1).T).reshape(_GRID, _GRID)
        found = contourpy.contour_generator(
            self._grid[0], self._grid[1], np.ma.masked_invalid(odds), line_type="Separate"
        ).lines(0.0)
        color, alpha = self.looks[run].color, light * self.drawn.value
        for line in (self.plot.project(np.asarray(each)) for each in found):
            yield Stroke(self._hatches(line, run), color, THIN, alpha)
            yield Stroke([line.tolist()], color, _width(self, run), alpha)

    def _hatches(self, line: Array, run: int) -> list[list[list[float]]]:
        """A contour has the higher ground on its left."""
        covered = distances_along(line)
        at = np.arange(_HATCHES * (run + 1) / (len(self.runs) + 1), covered[-1] - 0.02, _HATCHES)
        feet, ahead = (np.column_stack([np.interp(at + on, covered, axis) for axis in line.T]) for on in (0, 0.01))
        tips = feet + 14 * (ahead - feet) @ [[0, 1], [-1, 0]]
        return np.stack([feet, tips], axis=1)[self.plot.area.contains(tips)].tolist()

    def misses(self, run: int, share: float) -> Iterable[Mark]:
        """A ring is the wider, the less likely the model finds its row's class."""
        wrong = np.abs(self.fit.predict(self.parameters(run), self.rows.inputs) - self.rows.targets)
        places = self.plot.project(self.rows.inputs)
        return [rings(places, share * 0.14 * np.nan_to_num(wrong)[:, None, None], "unstable", 0.014, 0.6)]


class Predictions(FitView):
    """Each run has a dot for each row. It is on the dashed line, or at its class's end, if the prediction is right."""

    is_keyed = False

    def __init__(self, region: Callable[[], Box], board: Board) -> None:
        self.most_dots = min(MOST_DOTS, _ALL_DOTS // len(board.runs))
        super().__init__(region, board)

    def axes(self) -> tuple[Axis, Axis]:
        say, target = self.style.say, self.fit.target
        actual = say("actual", target=target)
        if self.has_classes:
            return _Classes(-0.5, 1.5, actual), _axis(np.array([0, 1]), say("probability"), 0.08)
        return _axis(self.rows.targets, actual), _heights(self, say("predicted", target=target))

    def _across(self, rows: ShownRows, run: int) -> Array:
        """Within a class, the runs stand side by side and the rows are spread out."""
        lane = (run + 0.1 + 0.8 * (rows.rows * 0.618034 % 1)) / len(self.runs)
        return rows.targets + self.has_classes * 0.8 * (lane - 0.5)

    def placed(self, rows: ShownRows, run: int) -> Array:
        return np.column_stack([self._across(rows, run), self.fit.predict(self.parameters(run), rows.inputs)])

    def data(self) -> Iterable[Mark]:
        x = self.plot.x
        ends = [[(-0.4, 0), (0.4, 0)], [(0.6, 1), (1.4, 1)]] if self.has_classes else [[(x.low,) * 2, (x.high,) * 2]]
        return [
            dashed(line[0], line[1], "text") for each in ends for line in clip(self.plot.project(each), self.plot.area)
        ]

    def fitted(self, run: int, light: float) -> Iterator[Mark]:
        places, look, area = self.plot.project(self.placed(self.rows, run)), self.looks[run], self.plot.area
        inside, alpha = places[area.grown(-0.03).contains(places)].tolist(), 0.85 * light * self.drawn.value
        yield Dots(inside, 0.036 if self.has_classes else 0.65 * _width(self, run), look.color, alpha)
        if not inside:
            yield from _beyond(self, run, places)

    def misses(self, run: int, share: float) -> Iterable[Mark]:
        predicted = self.placed(self.rows, run)
        return [_stems(self, predicted, np.column_stack([predicted[:, 0], self.rows.targets]), share)]


class _Classes(Axis):
    def ticks(self, most: int) -> list[tuple[float, str]]:
        return [(0, "0"), (1, "1")]
