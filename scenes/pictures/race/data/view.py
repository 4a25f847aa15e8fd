"""The data with each run's fit at the clock's step. What a fit looks like is left to the kinds of view."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

import numpy as np
from manim import Animation, linear

from manim_momentum.drawing.baked import Baked
from manim_momentum.drawing.box import Box
from manim_momentum.drawing.marks import Dots, Mark, Stroke
from manim_momentum.scenes.pictures.race.board import Board
from manim_momentum.scenes.pictures.race.data.plot import DataPlot, Key
from manim_momentum.widgets import Axis, Dial, Widget, after, then, together
from manim_momentum.widgets.looks import paths_of
from manim_momentum.widgets.tracking import tracked
from manim_momentum.widgets.widget import GROUND, MARKERS, PATHS, Sketch
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.theme import Color
from optim.fitting.fit import MOST_DOTS, ShownRows
from optim.geometry import circle
from optim.objective import Array

_ASIDE = 0.4
"""How much light is left to the fits that a sentence is not about."""
_CIRCLE = circle(17)
_ARMS = 0.042 * np.array([[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]])


def ones(places: list[list[float]], radius: float = 0.042) -> list[Mark]:
    return [Dots(places, radius, "text", 0.72)]


def zeros(places: list[list[float]]) -> list[Mark]:
    return [Stroke((np.reshape(places, (-1, 1, 1, 2)) + _ARMS).reshape(-1, 2, 2).tolist(), "push", 0.022)]


def rings(places: Array, radius: float | Array, color: Color, width: float, alpha: float = 1.0) -> Mark:
    return Stroke((places[:, None] + radius * _CIRCLE).tolist(), color, width, alpha)


class FitView(Widget):
    most_dots = MOST_DOTS
    is_keyed = True
    """Whether two classes need a key."""

    def __init__(self, region: Callable[[], Box], board: Board) -> None:
        super().__init__(region())
        assert board.race.fit is not None
        self.fit, self.runs, self.looks, self.clock = board.race.fit, board.race.finish.runs, board.looks, board.clock
        self.has_classes, self.rows = self.fit.loss == "logistic", self.fit.dots(self.most_dots)
        self.layers = board.race.finish.order
        """The runs, from back to front."""
        self.drawn, self._missed = Dial(0), [Dial(0) for _ in self.runs]
        self.routes = paths_of(self.runs, self.looks)
        self._lights = [Dial(1) for _ in self.runs]
        classes = [Key(marks, Phrase.words(f"{self.fit.target} = {at}")) for at, marks in ((1, ones), (0, zeros))]
        key = classes if self.has_classes and self.is_keyed else []
        self.plot = DataPlot(region, self.fit, *self.axes(), key, self._sampling(bool(board.race.objective)))
        self.add(
            self.plot,
            Sketch(self._misses).set_z_index(GROUND + 0.3),
            Sketch(self._data).set_z_index(PATHS + 0.3),
            *(Sketch(partial(self._fit, run)).set_z_index(PATHS) for run in self.layers),
            Sketch(self._batches).set_z_index(MARKERS),
        )

    def _sampling(self, has_ground: bool) -> Phrase | None:
        fit, shown = self.fit, len(self.rows.rows)
        if shown == fit.row_count:
            return None
        note = self.style.say("dots_sampled", shown=f"{shown:,}", rows=f"{fit.row_count:,}")
        if has_ground and fit.ground_rows:
            return note + " · " + self.style.say("ground_sampled", rows=f"{fit.ground_rows:,}")
        return note

    def axes(self) -> tuple[Axis, Axis]:
        raise NotImplementedError

    def placed(self, rows: ShownRows, run: int) -> Array:
        """Where some rows lie in the plot's data."""
        raise NotImplementedError

    def fitted(self, run: int, light: float) -> Iterable[Mark]:
        raise NotImplementedError

    def misses(self, run: int, share: float) -> Iterable[Mark]:
        """What the loss is made of, shown up to a share."""
        raise NotImplementedError

    def data(self) -> Iterable[Mark]:
        """What stays in place."""
        return self._dotted(self.plot.project(self.placed(self.rows, 0)), self.rows.targets)

    def _dotted(self, places: Array, targets: Array) -> list[Mark]:
        if self.has_classes:
            return [*zeros(places[targets == 0].tolist()), *ones(places[targets == 1].tolist())]
        return ones(places.tolist(), float(np.interp(len(self.rows.rows), (30, 300), (0.055, 0.034))))

    def parameters(self, run: int) -> Array:
        return self.routes[run].at(self.clock.value)

    def _data(self) -> Iterable[Mark]:
        marks = list(self.data())
        return [Baked(lambda: marks, self.plot.area)]

    def _fit(self, run: int) -> Iterable[Mark]:
        is_gone = self.runs[run].broke_off and self.clock.value > self.runs[run].step_numbers[-1]
        with np.errstate(all="ignore"):
            return [] if is_gone or not self.drawn.value else list(self.fitted(run, self._lights[run].value))

    def _misses(self) -> Iterable[Mark]:
        with np.errstate(all="ignore"):
            return [
                mark for run, dial in enumerate(self._missed) if dial.value for mark in self.misses(run, dial.value)
            ]

    def _slow_step(self) -> int | None:
        return self.clock.step if self.clock.first < self.clock.value < self.clock.slow_until else None

    def _batches(self) -> Iterator[Mark]:
        """Runs that share a batch ring its rows one around the other."""
        if (step := tracked(self._slow_step)) is None:
            return
        batches = {place: run.batch(step) for place, run in enumerate(self.runs) if step < run.steps}
        for turn, (run, batch) in enumerate((run, batch) for run, batch in batches.items() if batch is not None):
            rows = self.fit.rows(batch if len(batch) <= MOST_DOTS else np.intersect1d(batch, self.rows.rows))
            places = self.plot.project(self.placed(rows, run))
            seen = self.plot.area.contains(places)
            yield from self._dotted(places[seen], rows.targets[seen])  # a sample may not have these rows
            yield rings(places[seen], 0.1 + 0.04 * min(turn, 3), self.looks[run].color, 0.03)

    def introduce(self) -> Animation:
        """The first fit is drawn, and then how far it misses."""
        return then(
            after(0.4, self.drawn.to(1, 1.3)), after(0.5, self._missed[self.layers[0]].to(1, 1.4, rate_func=linear))
        )

    def clear(self) -> Animation:
        return self._missed[self.layers[0]].to(0, 0.5)

    def measure(self, runs: Sequence[int], seconds: float) -> Animation:
        """Show for a while how far the first of some runs, or else the winner, still misses."""
        missed = self._missed[(runs or self.layers)[0]]
        return then(missed.to(1, 0.5 * seconds), after(0.2 * seconds, missed.to(0, 0.3 * seconds)))

    def light(self, runs: Sequence[int], within: float) -> Animation:
        lights = enumerate(self._lights)
        return together(*(dial.to(1 if not runs or run in runs else _ASIDE, min(within, 0.3)) for run, dial in lights))
