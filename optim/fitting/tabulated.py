"""A picture asks for heights at every frame, and each is a sum over the rows. So they are looked up instead."""

from dataclasses import replace

import numpy as np

from optim.objective import Array, Objective

TICKS, REACH = 256, 3.2
"""The table has this many points along each axis, and is this many times as wide as the window."""
FAITHFUL = 0.002
"""It is used only if it errs by less than this share of the window's usual heights."""
_EDGE = 8
"""So many points from its edge, a spline is no longer true."""


def tabulated(objective: Objective, window: Array) -> Objective:
    """The same heights from a cubic spline around the window, and from the objective itself further out."""
    from scipy.ndimage import map_coordinates, spline_filter  # slow to import

    gaps = REACH * np.ptp(window, axis=1) / (TICKS - 1)
    corner = window.mean(axis=1) - gaps * (TICKS - 1) / 2
    heights = objective(corner + gaps * np.moveaxis(np.indices([TICKS] * len(window)), 0, -1))
    if not (np.abs(heights) < 1e100).all():
        return objective
    weights = spline_filter(heights)

    def value(points: Array) -> Array:
        flat = points.reshape(-1, len(window))
        places, values = (flat - corner) / gaps, np.empty(len(flat))
        is_inside = ((places >= _EDGE) & (places < TICKS - _EDGE)).all(axis=1)
        values[is_inside] = map_coordinates(weights, places[is_inside].T, mode="mirror", prefilter=False)
        values[~is_inside] = objective(flat[~is_inside])
        return values.reshape(points.shape[:-1])[()]

    probes = np.random.default_rng(0).uniform(*window.T, (300, len(window)))
    true = objective(probes)
    is_faithful = np.abs(value(probes) - true).max() <= FAITHFUL * (np.quantile(true, 0.75) - true.min())
    return replace(objective, value=value) if is_faithful else objective
