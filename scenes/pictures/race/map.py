"""The world of a race from above."""

import math
from collections.abc import Sequence

import numpy as np

from manim_momentum.drawing.box import FRAME, Box
from manim_momentum.drawing.view import View
from manim_momentum.scenes.pictures.race.ground import Ground
from manim_momentum.widgets import World
from manim_momentum.widgets.world.camera import Shot
from optim.objective import Array


class Map(Ground):
    """The ground reaches to every edge of the frame, and the course is laid out beside the instrument."""

    build = 0.7

    def _build(self) -> tuple[World, Box]:
        shown = self.window
        if not self.race.settings.window:
            held, size = Box.holding(self._visited()), np.ptp(self.race.window, axis=1)
            shown = held.grown(*np.maximum(0.015 * size, 0.2 * size - np.array([held.width, held.height]) / 2).tolist())
        for goal in self.race.goals:  # a flag stands tall
            shown = shown._replace(top=max(shown.top, float(goal[1]) + 0.24 * shown.height))
        self._shown, shape = shown, self.window.width / self.window.height
        self._squash = float(np.clip(shape, 0.4, 2.5)) / shape
        """How much longer a unit of x is drawn than a unit of y."""
        frames = [self._room(panel) for panel in (self.layout.corner, self.layout.table)]
        ground = Box.holding(
            [self._fitted(room).carried(np.reshape(FRAME.grown(0.2), (2, 2)), shown) for room in frames]
        )
        world = self._world_on(ground, self._squash * ground.width / ground.height, 0.15)
        self._face(world, 0)
        bounds = self._fitted(frames[0]).carried(np.reshape(frames[0].grown(0.2), (2, 2)), shown)
        return world, Box.holding(bounds)

    def _room(self, panel: Box) -> Box:
        """Inside the axes, and low enough for a rider to stand at the top."""
        return self.layout.room_beside(panel).inset(1.0, 0.4, 0.2, self.layout.headroom)

    def _fitted(self, room: Box) -> Box:
        """Where the part that must be shown comes in the frame."""
        width, height = self._squash * self._shown.width, self._shown.height
        scale = min(room.width / width, room.height / height)
        return Box.around(room.center, scale * width, scale * height)

    def _from_above(self, panel: Box) -> Shot:
        place, landscape = self._fitted(self._room(panel)), self.world.landscape
        x, y, z = landscape.lift(self._shown.center).tolist()
        view = View((x, y, z), 0, math.pi / 2, place.height / self._shown.height * landscape.unit[1], place.center)
        return lambda: view

    def whole_course(self, subjects: Sequence[Array]) -> Shot:
        return self._from_above(self.layout.corner)

    def beside_table(self, subjects: Sequence[Array]) -> Shot:
        return self._from_above(self.layout.table)

    def axes_through(self) -> Array:
        """Near the bottom left corner of both shots."""
        rooms = map(self._room, (self.layout.corner, self.layout.table))
        return np.max([self._fitted(room).carried(room.grown(0.25, 0.2)[:2], self._shown) for room in rooms], axis=0)
