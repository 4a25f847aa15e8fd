"""A function seen from above."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from manim_momentum.drawing.baked import Baked
from manim_momentum.drawing.box import Box
from manim_momentum.drawing.marks import Fill, Mark, Panel, Stroke
from manim_momentum.drawing.shapes import HAIR, cross
from manim_momentum.drawing.terrain import SAMPLES, terrain_of
from manim_momentum.widgets.axis import Axis
from manim_momentum.widgets.plot import Plot
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.style import current_style
from optim.objective import Array, Objective


class ContourMap(Plot):
    """A function seen from above. With no objective, it has only its axes.

    To give both axes one scale, `fit` can "widen" the window, or "shrink" the map unless that would leave a thin strip.
    With "stretch" each axis has its own scale.
    """

    def __init__(
        self,
        region: Box,
        objective: Objective | None,
        window: Box,
        minima: ArrayLike = (),
        names: Sequence[Phrase] | None = None,
        fit: Literal["widen", "shrink", "stretch"] = "widen",
        title: Phrase | None = None,
    ) -> None:
        x_name, y_name = names or (current_style().formula("x"), current_style().formula("y"))
        x, y = Axis(window.left, window.right, x_name), Axis(window.bottom, window.top, y_name)
        super().__init__(region, x, y, title)
        if fit == "shrink":
            self._shrink_to(window.width / window.height)
        elif fit == "widen":
            self._equalise(window)
            self._make_room_for_ticks()
            self._equalise(window)
        self.window = Box(self.x.low, self.y.low, self.x.high, self.y.high)
        self.terrain = terrain_of(objective, self.window) if objective else None
        self.minima = np.array([point for point in np.reshape(minima, (-1, 2)) if self.window.contains(point)])

    def _shrink_to(self, aspect: float) -> None:
        area = self.area
        if 0.5 < aspect * area.height / area.width < 2:
            spare = max(area.width - aspect * area.height, 0) / 2, max(area.height - area.width / aspect, 0) / 2
            self.place_in(self.box.grown(-spare[0], -spare[1]))

    def _equalise(self, window: Box) -> None:
        area = self.area
        per_unit = max(window.width / area.width, window.height / area.height)
        self.x, self.y = self.x.widened(per_unit * area.width), self.y.widened(per_unit * area.height)

    def draw_ground(self) -> Iterable[Mark]:
        yield Baked(self._bands, self.area, 0.1)
        yield from (cross(self.at(*point)) for point in self.minima)

    def _bands(self) -> Iterator[Mark]:
        area = self.area
        yield Panel(area.grown(0.1), "panel")
        if self.terrain is None:
            return
        # The hatching stays in view only where the function is not defined.
        stripes = np.arange(area.left - area.height, area.right, 0.18).tolist()
        if np.isnan(self.terrain.grid(64)[2]).any():
            yield Stroke([[(x, area.bottom), (x + area.height, area.top)] for x in stripes], "grid", HAIR)
        contours, levels = self.terrain.contours(SAMPLES), self.terrain.levels
        for index, level in reversed(list(enumerate([*levels, np.inf]))):
            color = self.style.theme.mix("low", "high", index / max(len(levels), 1))
            yield Fill([self.project(ring).tolist() for ring in rings_below(contours, level)], color)
        lines = [self.project(line).tolist() for level in levels for line in contours.lines(level)]  # type: ignore[arg-type]
        yield Stroke(lines, "contour", HAIR, 0.3)


def rings_below(contours: Any, level: float) -> list[Array]:
    """The outlines of the region below a level, holes included."""
    shapes, offsets = contours.filled(-np.inf, level)
    return [ring for points, starts in zip(shapes, offsets, strict=True) for ring in np.split(points, starts[1:-1])]
