"""The plane of step size and momentum, shaded by how fast each pair converges."""

from collections.abc import Iterable, Iterator
from functools import partial

import contourpy
import numpy as np

from manim_momentum.drawing.baked import Baked
from manim_momentum.drawing.box import Box
from manim_momentum.drawing.marks import Dots, Fill, Mark, Panel, Stroke
from manim_momentum.drawing.polyline import clip
from manim_momentum.drawing.shapes import BOLD, HAIR, LINE, THIN, line
from manim_momentum.widgets.axis import Axis
from manim_momentum.widgets.contour_map import rings_below
from manim_momentum.widgets.dial import Dial, phase
from manim_momentum.widgets.looks import method_label
from manim_momentum.widgets.plot import Plot
from manim_momentum.widgets.tracking import Memo
from manim_momentum.widgets.widget import Sketch, Widget
from manim_momentum.words.numbers import rounded
from manim_momentum.words.style import current_style
from manim_momentum.words.theme import Color
from optim.experiments.tuning import TuningExperiment
from optim.objective import Array
from optim.rules import LinearRule, Momentum, Nesterov, method_name

BANDS = 12
_ROW = 0.4
"""The height of the row for the name of the step size, and of the row for the key."""


class RatePlane(Plot):
    """Every method's plane has the same axes and the same scale of shades.

    It is shaded from the left as `filled` turns to 1; `keyed` shows the key, and `traced` draws the edge of stability.
    A `finished` plane has all three from the start, and figures in its key.
    """

    def __init__(
        self, region: Box, runs: TuningExperiment, kind: type[Momentum | Nesterov] = Momentum, finished: bool = False
    ) -> None:
        say, self.tint = current_style().say, method_name(kind(1))
        super().__init__(
            region.inset(bottom=2 * _ROW), Axis(0, 1.1 * runs.edge(Momentum, 1)), Axis(0, 1), say("gamma_axis")
        )
        self._runs, self._kind = runs, kind
        self._best = float(runs.rate(Momentum, runs.best_momentum.lr, runs.best_momentum.gamma))
        figures = say("slow_rate"), say("fast_rate", rate=rounded(self._best))
        self._ends = figures if finished else (say("key_slow"), say("key_fast"))
        self.filled, self.keyed, self.traced = (Dial(float(finished)) for _ in range(3))
        self.ridge, self.named = Dial(0), {"it_creeps": Dial(0), "rings_word": Dial(0)}
        self.stiffer = Dial(1)
        """How many times as stiff the wall has been made."""
        self._shaded: Memo[Baked] = Memo()

    def _shade(self, band: int) -> Color:
        return self.style.theme.mix("high", self.tint, 0.06 + 0.94 * (band / (BANDS - 1)) ** 1.15)

    def shade_at(self, lr: float, gamma: float) -> Color:
        if (rate := float(self._runs.rate(self._kind, lr, gamma))) > 1:
            return "unstable"
        return self._shade(min(int(BANDS * (1 - rate) / (1 - self._best)), BANDS - 1))

    def _edge(self, stiffer: float, up_to: float = 1.0) -> Array:
        gammas = np.linspace(0, up_to, 60)
        return self.project(np.column_stack([self._runs.edge(self._kind, gammas, stiffer), gammas]))

    def _ridge(self, up_to: float = 1.0) -> Array:
        rules = map(self._runs.on_ridge, (up_to * np.linspace(0.01, 1, 50) ** 2).tolist())
        return self.project([(rule.lr, rule.gamma) for rule in rules])

    def region_names(self, cursor: Box) -> Iterator[Mark]:
        """A name gives way to the cursor, and is left out where the ridge leaves it no room."""
        for (key, shown), share in zip(self.named.items(), ((0.06, 0.3), (0.62, 0.9)), strict=True):
            if not shown.value:
                continue
            name, place = self.style.say(key), self.area.at(*share)
            box = self.letter(name, place, (0, 0.5)).box
            if not clip(self._ridge(), box.grown(0.05)):
                yield self.letter(name, place, (0, 0.5), alpha=shown.value * phase(box.gap_to(cursor), 0, 0.1))

    def draw_ground(self) -> Iterable[Mark]:
        area, filled = self.area, self.filled.value
        if filled:
            yield self._shaded.get(lambda: Baked(partial(self._bands, self.stiffer.value), self.area, 0.07))
        if filled < 1:
            yield Panel(area.inset(left=filled * area.width), "panel", radius=0 if filled else 0.07)
        if 0 < filled < 1:
            yield line(area.at(filled, 0), area.at(filled, 1), "text", LINE)
        yield Stroke([[area.at(0, 1), area.at(0, 0), area.at(1, 0)]], "axis", THIN)
        yield self.letter(self.style.say("lr_axis"), (area.right, self.box.bottom + 0.02), (1, 1))
        yield from self._key()
        if drawn := self.ridge.value:
            yield Stroke([self._ridge(drawn).tolist()], "along", BOLD, 1, (0.1, 0.12))
        if traced := self.traced.value:
            yield Stroke(clip(self._edge(self.stiffer.value, traced), area), "unstable", BOLD)
            name = self.style.say("unstable")
            yield self.letter(name, area.at(0.98, 0.04), (1, 0), color="unstable", alpha=phase(traced, 0.6, 1))

    def _key(self) -> Iterator[Mark]:
        if not (alpha := self.keyed.value):
            return
        area, y = self.area, self.box.bottom - 2 * _ROW + 0.17
        slow = self.letter(self._ends[0], (area.left, y), (0, 0.5), alpha=alpha)
        fast = self.letter(self._ends[1], (area.right, y), (1, 0.5), alpha=alpha)
        bar = Box(slow.box.right + 0.15, y - 0.09, fast.box.left - 0.15, y + 0.09)
        yield from (slow, fast)
        for band, box in enumerate(bar.columns(*[1] * BANDS, gap=0)):
            yield Panel(box.grown(0.004, 0), self._shade(band), alpha, 0)

    def _bands(self, stiffer: float) -> Iterator[Mark]:
        area = self.area
        yield Panel(area.grown(0.1), self.style.theme.mix("background", "unstable", 0.07))
        stripes = np.arange(area.left - area.height, area.right, 0.2).tolist()
        yield Stroke([[(x, area.bottom), (x + area.height, area.top)] for x in stripes], "unstable", HAIR, 0.2)
        yield Fill([[area.at(0, 0), *self._edge(stiffer).tolist(), area.at(0, 1)]], self._shade(0))
        lrs, gammas = np.linspace(0, self.x.high / stiffer, round(320 / stiffer**0.5)), np.linspace(0, 1, 260)
        grid = self._runs.rate(self._kind, lrs[None], gammas[:, None], stiffer)
        rates = contourpy.contour_generator(lrs, gammas, grid, fill_type="OuterOffset")
        for band in range(1, BANDS):
            rings = rings_below(rates, 1 - (1 - self._best) * band / BANDS)
            yield Fill([self.project(ring).tolist() for ring in rings], self._shade(band))

    def spot(self, rule: LinearRule, color: Color, alpha: float = 1.0) -> list[Mark]:
        place = [self.at(rule.lr, rule.gamma)]
        return [
            Dots(place, radius * (4 - 3 * alpha), tint, alpha)
            for radius, tint in ((0.17, "text"), (0.13, "background"), (0.1, color))
        ]


def finished_plane(region: Box, runs: TuningExperiment, best: Momentum | Nesterov) -> Widget:
    """Under its method's name and best rate."""
    plane = RatePlane(region.inset(top=0.5), runs, type(best), finished=True)
    rate = plane.style.say("best_rate", rate=float(runs.rate(type(best), best.lr, best.gamma)))
    heading = plane.letter(
        method_label(plane.tint) + ", " + rate, (plane.area.left, region.top), (0, 1), 0.33, plane.tint
    )
    return plane.add(Sketch(lambda: [heading, *plane.spot(best, plane.tint)]))
