"""The world of a bowl-shaped quadratic, sized to the runs that ride in it."""

from collections.abc import Sequence

import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.widgets.world.world import World
from manim_momentum.words.numbers import number
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.style import current_style
from optim.bowl import Bowl
from optim.objective import Array
from optim.outcome import Outcome
from optim.trajectory import Trajectory

RIM = 1.8
"""The rim is at least this many times as far out as the start."""
TRUE_LENGTHS = (0.55, 1.7)
"""The way from the start to the flag, in half-widths of the valley. Beyond these, x gets a scale of its own."""
LONGEST = 12
"""The valley's length over its width, however far beyond the start its runs stray."""


def valley_world(runs: Sequence[Trajectory], *places: Array, riders: float = 1.0) -> World:
    """It holds `places`, and all of each run that does not diverge. `riders` scales the riders."""
    start, objective = runs[0].start, runs[0].objective
    assert objective is not None
    held = np.vstack([start, *places, *(run.positions for run in runs if run.outcome is not Outcome.DIVERGED)])
    half = max(RIM * abs(start[1]), 1.06 * np.abs(held[:, 1]).max())
    shares = held[:, 0] / start[0]
    ends = sorted(start[0] * np.array([min(shares.min() - 0.3, -1.3), max(shares.max() + 0.3, 2.1)]))
    window = Box(float(ends[0]), -float(half), float(ends[1]), float(half))
    length = float(np.clip(abs(start[0]) / half, *TRUE_LENGTHS))
    out = max(abs(start[1]) / half, 0.3)
    highest = objective(np.array([window[:2], window[2:]])).max()
    tall = min(0.5 * out * highest / objective(start), 1.7)
    aspect = min(length * window.width / abs(start[0]) / 2, LONGEST)
    return World(objective, window, start, (0, 0), float(tall), float(aspect), rider_size=0.36 * out * riders)


def mirrored(start: Array, degrees: float) -> float:
    """A direction on the map that suits a start at the top right, for the start that there is."""
    return float(np.sign(start[1]) * (degrees if start[0] > 0 else 180 - degrees))


def coefficient(value: float) -> float | str:
    """Nobody writes 1x."""
    return "" if value == 1 else value


def loss_formula(bowl: Bowl) -> Phrase:
    """In the bowl's own axes, with each term in the colour of its direction."""
    gentle, steep = (coefficient(curvature / 2) for curvature in bowl.curvatures)
    floor = f" {'+' if bowl.floor > 0 else '−'} {number(abs(bowl.floor))}" if bowl.floor else ""
    terms = "[text|f] = [along|gentle x^2] + [across|steep y^2]"
    return current_style().formula(terms + floor, gentle=gentle, steep=steep)


def loss_label(bowl: Bowl) -> str:
    """For a plot of runs in the bowl's own axes, whose losses are measured from its bottom."""
    return "loss_above" if bowl.floor else "loss"
