"""A light that runs along a rider's finished trail."""

from collections.abc import Iterable

from manim_momentum.drawing.marks import Mark, Stroke
from manim_momentum.drawing.polyline import split
from manim_momentum.drawing.shapes import BOLD
from manim_momentum.scenes.pictures.race.riders import Racer
from manim_momentum.widgets import Dial, Thing
from manim_momentum.widgets.widget import PATHS
from optim.geometry import distances_along
from optim.objective import Array


class Glint(Thing):
    """It goes from the start to the end as `gone` turns from 0 to 1."""

    depth_in_picture = PATHS + 0.2

    def __init__(self, rider: Racer) -> None:
        super().__init__(rider.world)
        self._way, self._tint, self.gone = rider.way, self.style.theme.mix(rider.tint, "text", 0.55), Dial(0)
        covered = distances_along(self._way)
        self._shares = covered / (covered[-1] or 1)

    def extent(self) -> Array:
        return self._way

    def draw(self) -> Iterable[Mark]:
        head, view = 1.15 * self.gone.value, self.world.view
        points = self._way[(self._shares < head) & (self._shares > head - 0.15)]
        if len(points) > 1:
            seen = self.world.landscape.sightlines(view).sees(points)
            yield Stroke(split(view.project(points), seen), self._tint, 1.7 * BOLD)
