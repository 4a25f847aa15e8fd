"""The plane of step size and momentum, coloured by how fast each pair converges."""

from collections.abc import Callable, Iterable, Iterator

import contourpy
import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.lettering import SMALL
from manim_momentum.drawing.marks import Baked, Dots, Figure, Fill, Mark, Panel, Stroke
from manim_momentum.drawing.polyline import clip
from manim_momentum.drawing.shapes import HAIR, LINE, THIN
from manim_momentum.widgets.axis import Axis
from manim_momentum.widgets.contour_map import rings_below
from manim_momentum.widgets.dial import Dial
from manim_momentum.widgets.plot import Plot
from manim_momentum.widgets.route import landmark
from manim_momentum.widgets.tags import Tags
from manim_momentum.widgets.widget import MARKERS, Widget
from manim_momentum.words.numbers import rounded
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.style import current_style
from manim_momentum.words.theme import Color
from optim.objective import Array

BANDS = 12
LEGEND_ROW = 0.42


class RatePlane(Plot):
    """The colour runs from a rate of 1 to `best_rate`. `edge` gives the largest stable step for each γ."""

    def __init__(
        self,
        region: Box,
        rate: Callable[[Array, Array], Array],
        edge: Callable[[Array], Array],
        widest_lr: float,
        best_rate: float,
        color: Color,
        title: Phrase,
    ) -> None:
        say = current_style().formula
        super().__init__(region.inset(bottom=LEGEND_ROW), Axis(0, widest_lr, say("η")), Axis(0, 1, say("γ")), title)
        self.rate, self.edge, self.best_rate, self.tint = rate, edge, best_rate, color

    def _shade(self, band: int) -> Color:
        return self.style.theme.mix("high", self.tint, 0.06 + 0.94 * (band / (BANDS - 1)) ** 1.15)

    def draw_ground(self) -> Iterable[Mark]:
        area = self.area
        yield Baked(self._bands, area, 0.07)
        y = self.box.bottom - LEGEND_ROW + 0.13
        slow = self.letter(self.style.say("slow_rate"), (area.left, y), (0, 0.5), SMALL, "muted")
        fast = self.letter(
            self.style.say("fast_rate", rate=rounded(self.best_rate)), (area.right, y), (1, 0.5), SMALL, "muted"
        )
        swatches = Box(slow.box.right + 0.15, y - 0.08, fast.box.left - 0.15, y + 0.08).columns(*[1] * BANDS, gap=0)
        yield from (slow, fast)
        yield from (Panel(box.grown(0.004, 0), self._shade(band), radius=0) for band, box in enumerate(swatches))

    def warning(self, cursor: Widget | None = None) -> Widget:
        """The name of the unstable region. It fades while the cursor passes over it."""
        name = landmark(np.array([0.86 * self.x.high, 0.04]), self.style.say("unstable").colored("unstable"))
        return Tags(lambda: self.area, self.project, [name], Dial(0), markers=cursor.occupied if cursor else list)

    def _bands(self) -> Iterator[Mark]:
        area = self.area
        yield Panel(area.grown(0.1), self.style.theme.mix("background", "unstable", 0.1))
        stripes = np.arange(area.left - area.height, area.right, 0.2).tolist()
        yield Stroke([[(x, area.bottom), (x + area.height, area.top)] for x in stripes], "unstable", HAIR, 0.2)
        gammas = np.linspace(0, 1, 260)
        edge = self.project(np.column_stack([self.edge(gammas), gammas]))
        yield Fill([[area.at(0, 0), *edge.tolist(), area.at(0, 1)]], self._shade(0))
        lrs = np.linspace(0, self.x.high, 320)
        rates = contourpy.contour_generator(lrs, gammas, self.rate(*np.meshgrid(lrs, gammas)), fill_type="OuterOffset")
        for band in range(1, BANDS):
            rings = rings_below(rates, 1 - (1 - self.best_rate) * band / BANDS)
            yield Fill([self.project(ring).tolist() for ring in rings], self._shade(band))
        yield Stroke(clip(edge, area), "unstable", LINE)


class PlaneCursor(Widget):
    """A ring at a point of a plot, and the way that it came."""

    depth_in_picture = MARKERS

    def __init__(self, plot: Plot, route: Callable[[], Array]) -> None:
        super().__init__(plot.box)
        self.plot, self.route = plot, route

    def draw(self) -> Iterable[Mark]:
        room = self.plot.area.grown(-0.05)
        route = np.clip(self.plot.project(self.route()), room[:2], room[2:]).tolist()
        x, y = route[-1]
        yield Stroke([route[::8] + route[-1:]], "text", THIN, 0.55)
        rings = [
            Dots([(x, y)], radius, color)
            for radius, color in [(0.16, "background"), (0.13, "text"), (0.085, "background"), (0.04, "text")]
        ]
        yield Figure(rings, solid=Box.around((x, y), 0.26, 0.26))
