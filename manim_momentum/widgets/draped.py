"""A route on a surface."""

from collections.abc import Iterable

from manim_momentum.drawing.draped import Draped
from manim_momentum.drawing.marks import Mark
from manim_momentum.widgets.dial import Dial
from manim_momentum.widgets.route import Route
from manim_momentum.widgets.surface import Surface
from manim_momentum.widgets.widget import PATHS, Widget


class DrapedTrail(Widget):
    """Up to the clock's step."""

    depth_in_picture = PATHS

    def __init__(self, surface: Surface, route: Route, clock: Dial, width: float) -> None:
        super().__init__(surface.box)
        self.route = route.until_gone(surface.window.contains(route.rows))
        self.surface, self.clock, self._width = surface, clock, width
        self._path = Draped(surface.landscape, self.route.rows)

    def draw(self) -> Iterable[Mark]:
        row = self.route.row_at(self.clock.value)
        return self._path.marks(self.surface.view, row, self.route.look.color, self._width) if row else ()
