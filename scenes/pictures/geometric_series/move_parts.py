"""A rider's next move along the valley, as what it keeps and the new push."""

import numpy as np

from manim_momentum.widgets import Arrow, Runner

REACH = 0.5
"""The longest of them, as a share of the way from the start to the flag."""


def parts_along(rider: Runner, step: int) -> list[Arrow]:
    """At one step, enlarged alike, and beside the rider on the ground."""
    run = rider.run
    lengths = np.array([run.carried[step, 0], run.pushes[step, 0]])
    lengths *= REACH * abs(run.start[0]) / np.abs(lengths).max()
    here = run.positions[step] + run.start * (0, 0.35)  # clear of the board
    return [
        Arrow(rider.world, here, here + np.array([length, 0]), color)
        for length, color in zip(lengths, ("carried", "push"), strict=True)
    ]
