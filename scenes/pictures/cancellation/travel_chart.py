"""How far each method travels across the valley, against the step size."""

from collections.abc import Iterable
from functools import partial

import numpy as np
from manim import Animation

from manim_momentum.drawing.marks import Dots, Mark, Stroke
from manim_momentum.drawing.polyline import clip
from manim_momentum.drawing.shapes import BOLD, dashed
from manim_momentum.widgets import Axis, Box, Dial, Plot, World, together
from manim_momentum.widgets.widget import Sketch
from manim_momentum.widgets.world.instrument import Instrument, LiveTrail
from manim_momentum.words.numbers import rounded
from optim.experiments.cancellation import Sweep
from optim.objective import Array

_COLORS = "gd", "momentum"


class TravelChart(Instrument):
    """Both whole paths on the ground follow its cursor."""

    def __init__(self, world: World, region: Box, sweep: Sweep, lr: float) -> None:
        self._sweep = sweep
        self._index = Dial(sweep.nearest(lr))
        self._reached = sweep.nearest(lr), sweep.nearest(lr)
        self._lowest, self._highest = map(Dial, self._reached)
        lrs, say, highest = sweep.lrs, world.style.say, min(sweep.travel.max(), 2.6 * sweep.travel[1].max())
        self._plot = Plot(
            region.inset(top=0.5),
            Axis(lrs[0], lrs[-1], world.style.formula("η")),
            Axis(0, 1.05 * highest),
            say("travel_across"),
        )
        super().__init__(world, region, self._plot, Sketch(self._curves), Sketch(self._cursor))
        self.trails = [LiveTrail(world, partial(self._path, index), color) for index, color in enumerate(_COLORS)]

    def _chosen(self) -> int:
        return round(self._index.value)

    def _path(self, method: int) -> Array:
        return self._sweep.paths[method, self._chosen()]

    def slide_to(self, lr: float, seconds: float) -> Animation:
        """The curves are drawn as far as the cursor has been."""
        index, reached = self._sweep.nearest(lr), self._reached
        self._reached = min(reached[0], index), max(reached[1], index)
        ends = (dial.to(end, seconds) for dial, end in zip((self._lowest, self._highest), self._reached, strict=True))
        return together(self._index.to(index, seconds), *ends)

    def _curves(self) -> Iterable[Mark]:
        chosen = self._chosen()
        drawn = slice(min(round(self._lowest.value), chosen), max(round(self._highest.value), chosen) + 1)
        for travel, color in zip(self._sweep.travel, _COLORS, strict=True):
            points = self._plot.project(np.column_stack([self._sweep.lrs, travel])[drawn])
            yield Stroke(clip(points, self._plot.area), color, BOLD)

    def _cursor(self) -> Iterable[Mark]:
        area, lr = self._plot.area, float(self._sweep.lrs[self._chosen()])
        x = self._plot.at(lr, 0)[0]
        yield dashed((x, area.bottom), (x, area.top), "text")
        for travel, color in zip(self._sweep.travel[:, self._chosen()], _COLORS, strict=True):
            if (y := self._plot.at(lr, travel)[1]) <= area.top:
                yield Dots([(x, y)], 0.1, color)
        yield self.letter(
            self.style.say("step_size") + " " + self.style.formula("η = lr", lr=rounded(lr, trim=True)),
            self.region.at(0.5, 1),
            (0.5, 1),
            0.34,
        )
