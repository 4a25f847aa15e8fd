"""A flat plot or a reading beside the world, and a path on the ground that answers it."""

from collections.abc import Callable, Iterable

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.draped import Draped
from manim_momentum.drawing.marks import Mark, Panel
from manim_momentum.drawing.polyline import until_outside
from manim_momentum.drawing.shapes import BOLD
from manim_momentum.widgets.widget import GROUND, MARKERS, PATHS, Widget
from manim_momentum.widgets.world.badge import Badge
from manim_momentum.widgets.world.tag import plate
from manim_momentum.widgets.world.world import Overlay, Thing, World
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.theme import Color
from optim.objective import Array


class Instrument(Overlay):
    """Flat widgets on a plate of their own, which covers `region`."""

    depth_in_picture = MARKERS + 0.8

    def __init__(self, world: World, region: Box, *widgets: Widget) -> None:
        super().__init__(world)
        self.region = region
        self.hold(*widgets)

    def hold(self, *widgets: Widget) -> None:
        """Take in more widgets, above the plate."""
        self.add(*widgets)
        for part in (part for widget in widgets for part in widget.get_family()):
            part.z_index += MARKERS - GROUND + 0.9

    def occupied(self) -> list[Box]:
        return [self.region]

    def draw(self) -> Iterable[Mark]:
        return [Panel(self.region.grown(0.15), "background", 0.94, 0.15)]


class LiveTrail(Thing):
    """A whole path, drawn again whenever the function that gives its rows reads a dial that has turned."""

    depth_in_picture = PATHS

    def __init__(self, world: World, rows: Callable[[], Array], color: Color) -> None:
        super().__init__(world)
        self._rows, self.tint = rows, color

    def _path(self) -> Draped:
        return Draped(self.world.landscape, until_outside(self._rows(), self.world.window))

    def extent(self) -> Array:
        path = self._path()
        points = path.up_to(len(path.rows))[0]
        return points[self.world.landscape.holds(points)]

    def draw(self) -> Iterable[Mark]:
        path = self._path()
        return path.marks(self.world.view, len(path.rows) - 1, self.tint, 0.8 * BOLD, self.light.value)


class Reading(Badge):
    """A line at the top left, which follows the dials that its function reads."""

    def __init__(self, world: World, text: Callable[[], Phrase]) -> None:
        super().__init__(world)
        self._text = text
        self.marks()  # so that a missing glyph is known before any frame is drawn

    def draw(self) -> Iterable[Mark]:
        words = self.letter(self._text(), self.corner(0), (0, 1), 0.38, room=3.6)
        return [plate(words.box), words]
