"""One contour of the valley, lit."""

from collections.abc import Iterable

import numpy as np

from manim_momentum.drawing.box import FRAME
from manim_momentum.drawing.marks import Mark, Stroke
from manim_momentum.drawing.polyline import split
from manim_momentum.drawing.shapes import LINE
from manim_momentum.widgets.dial import Dial
from manim_momentum.widgets.widget import PATHS
from manim_momentum.widgets.world.world import Thing, World
from optim.geometry import circle
from optim.objective import Array


class Contour(Thing):
    """It crosses the valley's floor at `reach` times the start's x."""

    depth_in_picture = PATHS

    def __init__(self, world: World, start: Array, curvatures: tuple[float, float]) -> None:
        super().__init__(world)
        self.reach = Dial(1)
        self._shape = abs(start[0]) * (circle(181) * (1, np.sqrt(curvatures[0] / curvatures[1])))

    def extent(self) -> Array:
        return self.world.landscape.lift(self.reach.value * self._shape)

    def draw(self) -> Iterable[Mark]:
        landscape, view, points = self.world.landscape, self.world.view, self.extent()
        places, is_clear = view.project(points), FRAME._replace(bottom=self.world.camera.room.bottom - 0.3).contains
        seen = landscape.holds(points) & landscape.sightlines(view).sees(points) & is_clear(places)
        return [Stroke(split(places, seen), "text", LINE)]
