"""A path that lies on the ground of a world."""

from collections.abc import Callable, Iterable

from manim_momentum.drawing.draped import Draped
from manim_momentum.drawing.marks import Mark
from manim_momentum.drawing.polyline import until_outside
from manim_momentum.drawing.shapes import BOLD, THIN
from manim_momentum.widgets.widget import PATHS
from manim_momentum.widgets.world.world import Thing, World
from manim_momentum.words.theme import Color
from optim.objective import Array


class Trail(Thing):
    """A path on the ground, with a dot at each of its `rows`. It is drawn up to the row that `reached` gives."""

    depth_in_picture = PATHS

    def __init__(
        self, world: World, rows: Array, color: Color, reached: Callable[[], float], is_ghost: bool = False
    ) -> None:
        super().__init__(world)
        self._path = Draped(world.landscape, until_outside(rows, world.window), not is_ghost)
        self.tint, self.reached, self.is_ghost = color, reached, is_ghost
        self.thickness = 1.3 * THIN if is_ghost else 0.8 * BOLD
        self.z_index -= 0.1 * is_ghost

    def extent(self) -> Array:
        points = self._path.up_to(self.reached())[0]
        return points[self.world.landscape.holds(points)]

    def draw(self) -> Iterable[Mark]:
        row, alpha = self.reached(), 0.38 if self.is_ghost else 1.0
        return (
            self._path.marks(self.world.view, row, self.tint, self.thickness, alpha * self.light.value) if row else ()
        )
