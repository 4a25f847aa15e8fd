"""A path that reshapes itself as a dial picks among precomputed runs."""

from collections.abc import Callable, Iterable

from manim_momentum.drawing.marks import Dots, Mark, Stroke
from manim_momentum.drawing.polyline import clip
from manim_momentum.drawing.shapes import LINE, marker
from manim_momentum.widgets.plot import Plot
from manim_momentum.widgets.route import Look
from manim_momentum.widgets.trail import leaving
from manim_momentum.widgets.widget import PATHS, Widget
from optim.objective import Array


class LivePath(Widget):
    """`rows` looks up the present path. The marker is on its last row."""

    depth_in_picture = PATHS

    def __init__(self, plot: Plot, rows: Callable[[], Array], look: Look) -> None:
        super().__init__(plot.box)
        self.plot, self.rows, self.look = plot, rows, look

    def draw(self) -> Iterable[Mark]:
        screen, area, color = self.plot.project(self.rows()), self.plot.area, self.look.color
        inside = area.contains(screen)
        last = len(inside) - int(inside[::-1].argmax())
        yield Stroke(clip(screen[: last + 1], area), color, 0.85 * LINE, 0.8, fine=True)
        yield Dots(screen[inside].tolist(), 0.038, color)
        if inside[-1]:
            yield marker(screen[-1].tolist(), self.look.shape, color, 0.09)
        else:
            yield leaving(screen[: last + 1], area, color)
