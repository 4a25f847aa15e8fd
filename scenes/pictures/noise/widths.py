"""Brackets that compare the widths of two clouds."""

from collections.abc import Sequence

import numpy as np
from manim import Animation

from manim_momentum.drawing.shapes import THIN
from manim_momentum.scenes.pictures.noise.clouds import Swarm
from manim_momentum.widgets import Bracket, Line, Tag, World, after, together
from manim_momentum.words.numbers import rounded
from optim.experiments.noise import SIGMAS


def in_figures(ratio: float) -> str:
    """With enough of them to tell it from 1."""
    return rounded(ratio, 2 if abs(ratio - 1) > 0.2 else 3)


def measure(world: World, swarms: Sequence[Swarm], axis: int) -> Animation:
    """On a map: a bracket for each ellipse's width on one axis, beside the widest, and their ratio."""
    radii = [SIGMAS * swarm.cloud.spread for swarm in swarms]
    view = world.camera.planned()
    right, up = view.axes[:2, :2].round()
    mask, side = ((right, -up), (up, right))[axis]
    frame_unit = world.landscape.unit / view.scale
    events = []
    for rank, (swarm, radius) in enumerate(zip(swarms, radii, strict=True)):
        middle = side * (np.max(radii, axis=0) + (0.32 + 0.33 * rank) * frame_unit)
        ends = -radius * mask, radius * mask
        bracket = Bracket(world, middle + ends[0], middle + ends[1], swarm.tint)
        guides = (Line(world, end, middle + end, swarm.tint, 0.8 * THIN) for end in ends)
        events.append(after(0.9 * rank, bracket.grow(0.9), *(guide.grow(0.6) for guide in guides)))
    ratio = Tag(bracket, "×" + in_figures(radii[1][axis] / radii[0][axis]), toward=0, at=1.0 - 0.5 * axis)
    return together(*events, after(1.7, ratio.appear()))
