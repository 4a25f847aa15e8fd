"""The way that water would run: downhill in steps so short that no dip is jumped."""

import numpy as np

from optim.geometry import length
from optim.ground import slope
from optim.objective import Array, Objective

STRIDES = 260


@np.errstate(all="ignore")
def slide(objective: Objective, points: Array, stride: float | Array) -> Array:
    """Rows of positions, from many points at once. A stride that would climb is halved, and one that falls regrows."""
    rows, heights, strides = [points], objective(points), stride * np.ones(len(points))
    for _ in range(STRIDES):
        slopes = slope(objective, rows[-1])
        ahead = rows[-1] - slopes * (strides / length(slopes))[:, None]
        lower = objective(ahead)
        falls = lower < heights
        rows.append(np.where(falls[:, None], ahead, rows[-1]))
        heights, strides = np.where(falls, lower, heights), np.minimum(np.where(falls, 1.3, 0.5) * strides, stride)
        if (strides < 1e-4 * stride).all():
            break
    return np.array(rows)
