"""One step of momentum, magnified: what is carried over and the new push, tip to tail."""

import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.marks import Stroke
from manim_momentum.drawing.polyline import clip
from manim_momentum.drawing.shapes import THIN
from manim_momentum.widgets.clock import StepClock
from manim_momentum.widgets.contour_map import ContourMap
from manim_momentum.widgets.looks import look_of
from manim_momentum.widgets.pointer import Pointer
from manim_momentum.widgets.route import Route
from manim_momentum.widgets.tracks import Tracks
from manim_momentum.widgets.widget import Sketch, Widget
from optim.trajectory import Trajectory

_CANDIDATES = 9


def clearest_step(run: Trajectory) -> int:
    """The early step whose three arrows make the most open triangle."""
    carried, pushes = run.carried[:_CANDIDATES], run.pushes[:_CANDIDATES]
    area = np.abs(carried[:, 0] * pushes[:, 1] - carried[:, 1] * pushes[:, 0])
    longest = np.linalg.norm([carried, pushes, carried + pushes], axis=-1).max(axis=0)
    return int(np.argmax(area / np.maximum(longest, 1e-150) ** 2 * 0.97 ** np.arange(len(area))))


class StepCloseUp(Widget):
    def __init__(self, region: Box, run: Trajectory, step: int) -> None:
        super().__init__(region)
        here, there = run.positions[step : step + 2]
        coasted, uncut = here + run.carried[step], here + run.velocities[step]
        self.window = Box.holding([here, there, coasted, uncut])
        size = max(self.window.width, self.window.height, 1e-7 * float(np.abs(here).max()), 1e-100)
        title = self.style.say("close_up", step=step + 1)
        self.map = ContourMap(region, run.objective, self.window.grown(0.12 * size), title=title)
        self.clock, self._run, self._step = StepClock(step), run, step
        look, say = look_of(run), self.style.formula
        self.last = Pointer(self.map, here, uncut, "muted", is_dashed=True)
        # The marker travels along the move, so the names keep well clear of that.
        avoid = Pointer(self.map, here, there, look.color).footprint(0.13)
        self.carried = Pointer(self.map, here, coasted, "carried", say("carried"), there, avoid=avoid)
        self.push = Pointer(self.map, coasted, there, "push", say("push"), here, avoid=avoid + self.carried.footprint())
        avoid += self.carried.footprint() + self.push.footprint()
        self.move = Pointer(self.map, here, there, look.color, say("velocity"), coasted, avoid=avoid)
        self.add(self.map, Tracks(self.map, [Route(run.positions[: step + 2], look).unnamed()], self.clock))
        self.add(self.last, self.carried, self.push, self.move)

    def overview(self, whole: ContourMap) -> Widget:
        """For a wider map: the run so far, and a frame around the part that is magnified."""
        frame = Box.holding(whole.project(np.reshape(self.map.window, (2, 2))))
        corners = np.array([frame.at(*corner) for corner in [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]])
        lines = Sketch(lambda: [Stroke(clip(corners, whole.area), "text", THIN)])
        return Widget().add(Tracks.on_map(whole, [self._run], self.clock, until=self._step + 1), lines)
