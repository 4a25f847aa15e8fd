"""Many runs at once, and the ellipse inside which theory expects them."""

from collections.abc import Iterable

import numpy as np

from manim_momentum.drawing.marks import Dots, Fill, Mark, Stroke
from manim_momentum.drawing.polyline import clip
from manim_momentum.drawing.shapes import DASHED, THIN
from manim_momentum.widgets.dial import Dial
from manim_momentum.widgets.plot import Plot
from manim_momentum.widgets.widget import GROUND, PATHS, Widget
from manim_momentum.words.theme import Color
from optim.history import between
from optim.objective import Array


class Swarm(Widget):
    """`positions` is steps × runs × 2. Runs outside the plot are not drawn."""

    depth_in_picture = PATHS

    def __init__(self, plot: Plot, positions: Array, color: Color, clock: Dial, radius: float = 0.03) -> None:
        super().__init__(plot.box)
        self.plot, self.positions, self.tint, self.clock, self.radius = plot, positions, color, clock, radius

    def draw(self) -> Iterable[Mark]:
        points = self.plot.project(between(self.positions, self.clock.value))
        return [
            Dots(points[self.plot.area.grown(-self.radius).contains(points)].tolist(), self.radius, self.tint, 0.85)
        ]


class Ellipse(Widget):
    """Around the origin. It is drawn round as `drawn` turns from 0 to 1; with infinite radii there is none."""

    depth_in_picture = GROUND + 0.5

    def __init__(self, plot: Plot, radii: Array, drawn: float = 1.0, is_past: bool = False) -> None:
        super().__init__(plot.box)
        self.plot, self.radii, self.is_past, self.drawn = plot, radii, is_past, Dial(drawn)

    def draw(self) -> Iterable[Mark]:
        if np.isfinite(self.radii).all() and (drawn := self.drawn.value):
            turns = np.linspace(0, 2 * np.pi * drawn, 100)
            points, area = (
                self.plot.project(self.radii * np.column_stack([np.cos(turns), np.sin(turns)])),
                self.plot.area,
            )
            if not self.is_past:
                yield Fill([np.clip(points, area[:2], area[2:]).tolist()], "background", 0.45 * drawn**4)
            yield Stroke(clip(points, area), "text", 1.2 * THIN, dash=DASHED if self.is_past else (), fine=True)
