"""The data, and the lines that settings draw through it."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
from manim import Animation
from numpy.typing import ArrayLike

from manim_momentum.drawing.lettering import CAPTION, LABEL, LEFT, RIGHT, SMALLEST
from manim_momentum.drawing.marks import Dots, Figure, Fill, Mark, Panel, Stroke
from manim_momentum.drawing.polyline import split
from manim_momentum.drawing.shapes import BOLD, HAIR, LINE, THIN, line
from manim_momentum.scenes.pictures.fit.dials import Dials
from manim_momentum.scenes.pictures.fit.ground import Ground
from manim_momentum.widgets import Axis, Box, Dial, Overlay, Widget, then, together
from manim_momentum.widgets.dial import phase
from manim_momentum.widgets.widget import MARKERS
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.theme import Color
from optim.experiments.fit import FitExperiment
from optim.objective import Array

PLATE = MARKERS + 0.8
"""The plot's depth in the picture."""
POINT, MISS = "ramp", "miss"
"""The colour of the data, and that of a miss, its square and the loss."""


class Scatter(Overlay):
    depth_in_picture = PLATE
    world: Ground

    def __init__(self, world: Ground, runs: FitExperiment, region: Box) -> None:
        super().__init__(world)
        self.runs, self.region = runs, Dials(region)
        cloud = Box.holding(np.column_stack([runs.xs, runs.ys]))
        self.cloud = cloud.grown(0.07 * cloud.width, 0.09 * cloud.height)
        self.whole = self._with_the_start(self.cloud)
        """Limits that also show where a line meets the upright axis, and the line of the start."""
        self.limits, self.swept = Dials(self.whole), Dial(0)
        """As `swept` goes from 0 to 1, the points light up from left to right."""
        widths = (
            self.set_type(text).width
            for box in (self.cloud, self.whole)
            for _, text in Axis(box.bottom, box.top).ticks(6)
        )
        self._numbers = max(SMALLEST * max(widths) + 0.05, 0.5)
        """The width of the numbers on the upright axis."""
        if runs.is_geyser:
            self._names = self.style.say("eruption_length"), self.style.say("wait_for_next")
        else:
            self._names = Phrase.words(runs.fit.columns[0]), Phrase.words(runs.fit.target)

    def _with_the_start(self, cloud: Box) -> Box:
        runs = self.runs
        near = runs.is_line and max(cloud.left, -cloud.right) < cloud.width
        left, right = (min(cloud.left, 0), max(cloud.right, 0)) if near else (cloud.left, cloud.right)
        start = np.median(runs.fit.output(runs.start, runs.xs)).clip(
            cloud.bottom - 2 * cloud.height, cloud.top + 2 * cloud.height
        )
        low, high = min(cloud.bottom, float(start)), max(cloud.top, float(start))
        return Box(left, low - 0.05 * (high - low), right, high + 0.08 * (high - low))

    @property
    def room_for_squares(self) -> Box:
        return self.cloud.inset(-0.03 * self.cloud.width, -0.25 * self.cloud.height)

    @property
    def centred(self) -> Box:
        mean = float(self.runs.xs.mean())
        return self.whole._replace(left=self.cloud.left - mean, right=self.cloud.right - mean)

    @property
    def room_to_centre(self) -> Box:
        """Limits that hold the points both where they are and centred."""
        return self.whole.union(self.centred)

    def to(self, region: Box, limits: Box, seconds: float) -> Animation:
        return together(self.region.to(region, seconds), self.limits.to(limits, seconds))

    @property
    def area(self) -> Box:
        return self.region.box.inset(self._numbers + 0.25, 0.85, 0.18, 0.58)

    def place(self, xs: ArrayLike, ys: ArrayLike) -> Array:
        return self.limits.box.carried(np.column_stack([xs, ys]), self.area).clip(-60, 60)

    def places(self) -> Array:
        return self.place(self.runs.xs - self.world.centring.value * self.runs.xs.mean(), self.runs.ys)

    def curve(self, setting: Array) -> Array:
        limits = self.limits.box
        xs = np.linspace(limits.left, limits.right, 24 if self.runs.is_line else 120)
        return self.place(xs, self.runs.fit.output(setting, xs))

    def clipped(self, marks: list[Mark], alpha: float = 1.0) -> Mark:
        return Figure(marks, alpha, within=self.area.ring)

    @property
    def dot_radius(self) -> float:
        return float(np.clip(0.62 / len(self.runs.xs) ** 0.5, 0.022, 0.07) * (self.area.width / 4.6) ** 0.45)

    def _axes(self) -> Iterator[Mark]:
        area, limits, region = self.area, self.limits.box, self.region.box
        for value, text in Axis(limits.left, limits.right).ticks(6 if limits.width < 300 else 3):
            x, _ = limits.carried((value, 0), area).tolist()
            yield line((x, area.bottom), (x, area.top), *(("grid", HAIR) if value else ("axis", THIN)))
            yield self.letter(text, (x, area.bottom - 0.2), color="muted", room=0.9).kept_in(region)
        for value, text in Axis(limits.bottom, limits.top).ticks(6):
            _, y = limits.carried((0, value), area).tolist()
            yield line((area.left, y), (area.right, y), *(("grid", HAIR) if value else ("axis", THIN)))
            yield self.letter(text, (area.left - 0.1, y), RIGHT, color="muted", room=self._numbers).kept_in(region)
        across, up = (self.shortened(name, room) for name, room in zip(self._names, (3.4, 2.8), strict=True))
        if self.world.centring.value > 0.9:
            across = self.style.say("less_its_mean", name=across)
        size = LABEL + (CAPTION - LABEL) * phase(area.width, 5, 11)
        yield self.letter(across, (area.center[0], region.bottom + 0.27), size=size, room=area.width)
        yield self.letter(up, (region.left + 0.2, region.top - 0.29), LEFT, size, room=0.62 * area.width)

    def _points(self) -> Iterator[Mark]:
        points, radius, handfuls = self.places(), self.dot_radius, self.world.handfuls
        yield Dots(points.tolist(), radius, POINT, 0.2 + 0.7 * handfuls.get(0, 0))
        if 0 < (swept := self.swept.value) < 1:
            shares = (self.runs.xs - self.cloud.left) / self.cloud.width
            glows = 1 - np.abs(shares - (1.2 * swept - 0.1)) / 0.12
            for point, glow in zip(points[glows > 0].tolist(), glows[glows > 0].tolist(), strict=True):
                yield Dots([point], radius * (1 + glow), MISS, glow)
        for number, share in handfuls.items():
            if number:
                lit = points[self.runs.handfuls.dots(number).rows].tolist()
                yield from (Dots(lit, 0.19 * share, MISS, 0.25 * share), Dots(lit, radius + 0.05 * share, MISS, share))

    def draw(self) -> Iterable[Mark]:
        return [Panel(self.region.box, "background", 0.97, 0.15), *self._axes(), *self._points()]


class ModelLine(Widget):
    depth_in_picture = PLATE + 0.06

    def __init__(self, plot: Scatter, setting: Callable[[], Array], color: Color = "text") -> None:
        super().__init__()
        self.plot, self.setting, self.tint, self.grown = plot, setting, color, Dial(1)

    def pieces(self) -> list[list[list[float]]]:
        curve = self.plot.curve(self.setting())
        ends = np.minimum(np.arange(len(curve)), self.grown.value * (len(curve) - 1))
        curve = np.column_stack([np.interp(ends, np.arange(len(curve)), axis) for axis in curve.T])
        return split(curve, np.isfinite(curve[:, 1]))

    def draw(self) -> Iterable[Mark]:
        pieces = self.pieces()
        return [self.plot.clipped([Stroke(pieces, "background", BOLD + 0.04, 0.6), Stroke(pieces, self.tint, BOLD)])]


class BestLine(ModelLine):
    """Dashed, in the flag's colour, with its key above the plot."""

    depth_in_picture = PLATE + 0.07
    _DASH = (0.1, 0.13)

    def draw(self) -> Iterable[Mark]:
        region = self.plot.region.box
        words = self.letter(
            self.style.say("best_fit"), (region.right - 0.2, region.top - 0.29), RIGHT, color="flag", room=1.2
        )
        x, y = words.box.at(0, 0.47)
        yield self.plot.clipped([Stroke(self.pieces(), "flag", LINE, dash=self._DASH)])
        yield from (Stroke([[(x - 0.47, y), (x - 0.12, y)]], "flag", LINE, dash=self._DASH), words)


class SwungLine(ModelLine):
    """The best line, with its slope changed by `swing`. It turns about a dot, where it meets the upright axis."""

    def __init__(self, plot: Scatter) -> None:
        self.swing, slope = Dial(0), np.eye(2)[plot.runs.slope_axis or 0]
        reach = 0.3 * np.ptp(plot.runs.ys) / np.ptp(plot.runs.xs)
        super().__init__(plot, lambda: plot.world.lowest() + self.swing.value * reach * slope)

    def to_and_fro(self, seconds: float) -> Animation:
        return then(*(self.swing.to(to, share * seconds) for to, share in ((1, 0.3), (-1, 0.45), (0, 0.25))))

    def draw(self) -> Iterable[Mark]:
        hinge = self.plot.place([0], self.plot.runs.fit.output(self.setting(), np.zeros(1))).tolist()
        return [*super().draw(), self.plot.clipped([Dots(hinge, 0.14, "background"), Dots(hinge, 0.11, "text")])]


class Gap(Widget):
    """The space between a line and the best one."""

    depth_in_picture = PLATE + 0.02

    def __init__(self, model: ModelLine, rank: int) -> None:
        """Gaps lie in the order of their `rank`, whichever a sentence names first."""
        super().__init__()
        self._model = model
        self.set_z_index(self.depth_in_picture + 0.001 * rank)

    def draw(self) -> Iterable[Mark]:
        plot = self._model.plot
        ring = np.vstack([plot.curve(self._model.setting()), plot.curve(plot.runs.basin.best)[::-1]])
        return [plot.clipped([Fill([ring[np.isfinite(ring).all(axis=1)].tolist()], self._model.tint, 0.4)])]
