"""A valley that narrows, beside a chart of the steps that each method then needs."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from manim import Animation

from manim_momentum.drawing.marks import Dots, Mark, Stroke
from manim_momentum.drawing.shapes import BOLD, LINE, arrow, dashed
from manim_momentum.scenes.pictures.tuning.standing import standing
from manim_momentum.widgets import Axis, Box, Dial, Instrument, LiveTrail, Plot, World
from manim_momentum.widgets.looks import method_label
from manim_momentum.widgets.widget import Sketch
from manim_momentum.widgets.world.camera import Shot
from manim_momentum.words.numbers import rounded
from manim_momentum.words.phrase import Phrase
from optim import theory
from optim.experiments.tuning import NARROWING, TuningExperiment
from optim.history import between
from optim.objective import Array
from optim.rules import Momentum

_TIMES = np.linspace(1, NARROWING**0.5, 61) ** 2
_METHODS = "gd", "momentum"


class StretchChart(Instrument):
    """Squeezing the ground across by some factor multiplies κ by its square, so the camera's stretch does it exactly.

    The skaters stand where they are when momentum has arrived.
    """

    def __init__(self, world: World, region: Box, runs: TuningExperiment) -> None:
        self._start, self._gentle, say = runs.chosen.start, runs.gentle, world.style.say
        self._valleys = np.array([runs.narrowed(times) for times in _TIMES.tolist()])
        self._row, self.named = Dial(0), Dial(0)
        self.laws, self.factors = ({method: Dial(0) for method in _METHODS} for _ in range(2))
        kappa, _, most, *_ = self._valleys[-1].tolist()
        self._plot = Plot(
            region.inset(bottom=0.42),
            Axis(kappa / NARROWING / 1.25, 1.5 * kappa, log=True),
            Axis(0.45 * self._valleys[0, 3], 6 * most, log=True),
            say("steps_needed"),
        )
        super().__init__(world, region, self._plot, Sketch(self._curves))
        self.trail = LiveTrail(world, self._plain_path, "gd", is_fine=True)
        self.plain = standing(world, runs.best_runs[0], lambda: self._start * self._left())
        self.rolling = standing(world, runs.best_runs[1], lambda: np.zeros(2))

    def _now(self) -> list[float]:
        return between(self._valleys, self._row.value).tolist()

    @property
    def rule(self) -> Momentum:
        """The best, with the soft spring as it was."""
        return theory.best_momentum(self._gentle, self._gentle * self._now()[0])

    def _left(self) -> float:
        return float(between(self._valleys[:, 4] ** self._valleys[:, 3], self._row.value))

    def _plain_path(self) -> Array:
        """To an even step, so that its end does not flicker from wall to wall."""
        steps = np.arange(2 * round(self._now()[3] / 2) + 1)
        return self._start * np.c_[np.ones(len(steps)), (-1) ** steps] * self._left() ** (steps / steps[-1])[:, None]

    def squeezing(self, shot: Shot) -> Shot:
        """For a shot that looks along the valley."""
        view = shot()
        return lambda: replace(view, stretch=(self._valleys[0, 0] / self._now()[0]) ** 0.5)

    def narrow(self, share: float, seconds: float) -> Animation:
        return self._row.to(share * (len(_TIMES) - 1), seconds)

    def _curves(self) -> Iterable[Mark]:
        area, now, say = self._plot.area, self._now(), self.style.say
        rows = np.vstack([self._valleys[: int(self._row.value) + 1], now])
        first = self._valleys[0].tolist()

        def so_far(column: int) -> str:
            before, after = (rounded(round(row[column]), 9, trim=True) for row in (first, now))
            return before if before == after else f"{before} → {after}"

        name = self.style.formula("κ") + f" = {so_far(0)}" if self.named.value else say("narrowness")
        yield self.letter(name, (area.center[0], self.region.bottom), (0.5, 0))
        for place, method in enumerate(_METHODS):
            points = self._plot.project(rows[:, [0, 2 + place]]).tolist()
            yield from (Stroke([points], method, BOLD), Dots(points[-1:], 0.09, method))
            count = method_label(method) + ": " + so_far(2 + place)
            corner = area.left + 0.2, area.top - 0.15 - 0.42 * place
            yield self.letter(count, corner, (0, 1), 0.29, method, room=0.92 * area.width)
            if shown := self.factors[method].value:
                (left, low), (right, high) = points[0], points[-1]
                right += 0.16 * (method == "gd")  # or the two arrows would be one

                yield dashed((left, low), (right, low), method, 0.6 * shown)
                yield arrow((right, low), (right, low + shown * (high - low)), method, LINE)
                words = Phrase.words(f"×{rounded(now[2 + place] / first[2 + place], 2, trim=True)}")
                if self.laws[method].value:
                    words = words + ", " + say("grows_like") + " " + self.style.formula(("κ", "√(κ)")[place])
                spot = right - 0.12, low + (0.55 if method == "gd" else -0.08)
                yield self.letter(words, spot, (1, 1), 0.3, method, shown, 0.6 * area.width)
