"""What lies on the ground in the views from above: the valley's floor, and pushes split into their two parts."""

from collections.abc import Iterable

import numpy as np
from manim import Animation

from manim_momentum.drawing.shapes import LINE
from manim_momentum.scenes.pictures.cancellation.tray import WAYS, Tray
from manim_momentum.widgets import Arrow, Line, Tag, Thing, World, after, then, together
from manim_momentum.widgets.widget import PATHS
from optim.objective import Array


def floor_marks(world: World, top: Array, *to_name: Array) -> list[Thing]:
    """A line from beside `top` to the flag, named beside the first place `to_name` that the next shot shows.

    From above, nothing else says where the two walls meet. If the floor is out of the shot, there are no marks.
    """
    camera, places = world.camera, world.landscape.lift(np.array(to_name) * (1, 0))
    if not len(shown := places[camera.room.contains(camera.planned().project(places))]):
        return []
    line = Line(world, top * (1, 0), (0, 0), "ramp", LINE, is_dashed=True).set_z_index(PATHS - 0.2)
    return [line, Tag(line, world.style.say("valley_floor"), toward=0, at=shown[0])]


class Pieces:
    """Some pushes, each as an arrow along the valley and one across it."""

    def __init__(self, world: World, parts: Iterable[Array]) -> None:
        pairs = [[Arrow(world, tail, tip, way) for (tail, tip), way in zip(ends, WAYS, strict=True)] for ends in parts]
        self.along, self.across = zip(*pairs, strict=True)
        self.arrows = [arrow for pair in pairs for arrow in pair]

    def replace(self, pushes: list[Arrow]) -> Animation:
        """The first push is split by itself, and the others soon after each other."""
        count = len(pushes)
        splits = (
            together(push.vanish(0.5), then(across.grow(3 / count), along.grow(1.5 / count)))
            for push, along, across in zip(pushes, self.along, self.across, strict=True)
        )
        return together(*(after(0.5 + 1.2 * min(step, 1) + 0.35 * step, each) for step, each in enumerate(splits)))

    def retrace_across(self, seconds: float) -> Animation:
        return then(*(arrow.grow(seconds / len(self.across)) for arrow in self.across))

    def lift(self, tray: Tray, seconds: float) -> Animation:
        """Each part leaves the ground as it flies to the tray."""
        count = len(self.along)
        leaving = (
            after(step * seconds / count, arrow.vanish(0.01))
            for arrows in (self.across, self.along)
            for step, arrow in enumerate(arrows)
        )
        return together(*(chain.gather(count, seconds) for chain in tray.chains), *leaving)
