"""The cut across the valley that a rider is on, and its slope under the wheels."""

import numpy as np

from manim_momentum.drawing.shapes import BOLD, LINE
from manim_momentum.widgets import Line, Span, World
from manim_momentum.widgets.widget import PATHS
from optim.objective import Array


def section(world: World, place: Array, reach: float = np.inf) -> Line:
    """To the rims, or only to `reach` either side of the floor."""
    half = min(reach, world.window.top)
    cut = Line(world, (place[0], half), (place[0], -half), "ramp", LINE)
    cut.set_z_index(PATHS - 0.2)
    return cut


def tangent(world: World, place: Array) -> Span:
    """It turns with the ground as that is bent."""
    here, beside = world.landscape.lift([place, place + world.landscape.unit * (0, 1e-4)])
    way = (beside - here) / np.linalg.norm(beside - here)
    return Span(world, here - 0.75 * world.rider_size * way, here + 0.75 * world.rider_size * way, "push", 1.3 * BOLD)
