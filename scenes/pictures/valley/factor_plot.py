"""What one step multiplies each direction by, against the step size."""

from collections.abc import Callable, Iterable

import numpy as np
from manim import Animation

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.draped import Draped
from manim_momentum.drawing.lettering import LABEL
from manim_momentum.drawing.marks import Dots, Mark, Panel, Stroke
from manim_momentum.drawing.polyline import clip
from manim_momentum.drawing.shapes import HAIR, LINE, THIN, dashed, line
from manim_momentum.widgets import Instrument
from manim_momentum.widgets.axis import Axis
from manim_momentum.widgets.dial import Dial
from manim_momentum.widgets.plot import Plot
from manim_momentum.widgets.widget import PATHS, Sketch, Widget
from manim_momentum.widgets.world.world import World
from manim_momentum.words.numbers import rounded
from manim_momentum.words.phrase import Phrase
from optim.experiments.valley import ValleyExperiment
from optim.objective import Array

READOUT_ROWS = 0.95


class FactorPlot(Widget):
    """Two lines, along and across, and a cursor that stands at one of `lrs`."""

    depth_in_picture = PATHS

    def __init__(self, region: Box, lrs: Array, factors: Callable[[Array], tuple[Array, Array]], limit: float) -> None:
        super().__init__(region)
        self.lrs, self.factors, self.index, self.limit = lrs, np.array(factors(lrs)), Dial(len(lrs) // 8), limit
        x = Axis(0, 1.04 * float(lrs[-1]), self.style.formula("η"))
        self.plot = Plot(region.inset(bottom=READOUT_ROWS), x, Axis(-1.62, 1.45), self.style.say("factor"))
        self.add(self.plot, _Backdrop(self))

    @property
    def chosen(self) -> int:
        return round(self.index.value)

    def slide_to(self, lr: float, seconds: float) -> Animation:
        return self.index.to(int(np.abs(self.lrs - lr).argmin()), seconds)

    def draw(self) -> Iterable[Mark]:
        plot, area, box = self.plot, self.plot.area, self.box
        lr, (along, across) = float(self.lrs[self.chosen]), self.factors[:, self.chosen].tolist()
        x = plot.at(lr, 0)[0]
        yield line((x, plot.at(lr, along)[1]), (x, plot.at(lr, across)[1]), "gd", THIN)
        yield Dots([plot.at(lr, along)], 0.08, "along")
        yield Dots([plot.at(lr, across)], 0.08, "across")
        yield self.letter(
            self.style.formula("η = lr", lr=rounded(lr, 4)), (area.left, box.bottom + 0.45), (0, 0.5), 0.32, "gd"
        )
        for row, (name, factor) in enumerate([("along", along), ("across", across)]):
            decimals = 3 if self.factors[0, -1] < 0.99 else 6
            formula = self.style.formula(
                f"{'xy'[row]} ← factor {'xy'[row]}", factor=f"{factor:.{decimals}f}".replace("-", "−")
            )
            yield self.letter(
                formula,
                (area.center[0] + 0.1, box.bottom + 0.66 - 0.44 * row),
                (0, 0.5),
                0.32,
                name,
                room=area.width / 2 - 0.1,
            )


class _Backdrop(Widget):
    def __init__(self, owner: FactorPlot) -> None:
        super().__init__(owner.box)
        self.owner = owner

    def draw(self) -> Iterable[Mark]:
        owner, plot, area = self.owner, self.owner.plot, self.owner.plot.area
        edge, floor = plot.at(owner.limit, -1)
        yield Panel(area._replace(top=floor), "unstable", 0.12, 0.07)
        yield line((area.left, floor), (area.right, floor), "unstable", HAIR)
        yield dashed((edge, area.bottom), (edge, area.top), "muted")
        for name, factors in zip(("along", "across"), owner.factors, strict=True):
            yield Stroke(clip(plot.project([(0, 1), (owner.lrs[-1], factors[-1])]), area), name, LINE)
        yield self._note(self.style.say("grows"), (area.left + 0.15, (area.bottom + floor) / 2), (0, 0.5), "unstable")
        yield self._note(self.style.say("along"), plot.at(0.4 * owner.limit, 1.05), (0.5, 0), "along")
        yield self._note(self.style.say("across"), plot.at(0.6 * owner.limit, -0.5), (1, 0.5), "across")

    def _note(self, text: Phrase, place: tuple[float, float], anchor: tuple[float, float], color: str) -> Mark:
        return self.letter(text, place, anchor, LABEL, color, room=0.7 * self.owner.plot.area.width)


class FactorChart(Instrument):
    """The plot beside the map, on which the path at the cursor's step size is redrawn as the cursor slides."""

    def __init__(self, world: World, region: Box, runs: ValleyExperiment) -> None:
        super().__init__(world, region)
        lrs, self._paths = runs.sweep
        self._plot = FactorPlot(region.grown(-0.1), lrs, runs.factors, runs.limit)
        self.slide_to = self._plot.slide_to
        self.hold(self._plot)
        self.add(Sketch(self._path).set_z_index(PATHS))

    def _path(self) -> Iterable[Mark]:
        path = self._paths[self._plot.chosen]
        return Draped(self.world.landscape, path).marks(self.world.view, len(path) - 1, "gd", LINE)

    def draw(self) -> Iterable[Mark]:
        return [Panel(self.region.grown(0.15), "background", 1, 0.15)]
