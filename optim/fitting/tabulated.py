"""A picture asks for heights at every frame, and each is a sum over the rows. So they are looked up instead."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from optim.objective import Array, Objective

REACH = 3.2
"""A table is this many times as wide as the window."""
COARSE, FINE = 200, 512
"""The points along each axis of a table with a cubic spline, and of one with straight lines."""
FAITHFUL = 0.002
"""The coarse table is used if it errs by less than this share of the window's usual heights."""
_EDGE = 8
"""So many points from its edge, a spline is no longer true."""


def tabulated(objective: Objective, window: Array) -> Objective:
    """The same heights from a table around the window, and from the objective itself further out."""
    probes = np.random.default_rng(0).uniform(window[:, 0], window[:, 1], (300, len(window)))
    true, value = objective(probes), _table(objective, window, COARSE, order=3)
    with np.errstate(all="ignore"):
        is_faithful = np.abs(value(probes) - true).max() <= FAITHFUL * (np.quantile(true, 0.75) - true.min())
    # Fine ripples, steep walls and the edge of a domain would all make a spline swing.
    return replace(objective, value=value if is_faithful else _table(objective, window, FINE, order=1))


def _table(objective: Objective, window: Array, ticks: int, order: int) -> Callable[[Array], Array]:
    from scipy.ndimage import map_coordinates, spline_filter  # slow to import

    gaps = REACH * np.ptp(window, axis=1) / (ticks - 1)
    corner = window.mean(axis=1) - gaps * (ticks - 1) / 2
    heights = objective(corner + gaps * np.moveaxis(np.indices([ticks] * len(window)), 0, -1))
    weights = spline_filter(heights, order) if order > 1 else heights

    def value(points: Array) -> Array:
        flat = points.reshape(-1, len(window))
        places, values = (flat - corner) / gaps, np.empty(len(flat))
        is_inside = ((places >= _EDGE) & (places < ticks - _EDGE)).all(axis=1)
        values[is_inside] = map_coordinates(weights, places[is_inside].T, order=order, mode="mirror", prefilter=False)
        values[~is_inside] = objective(flat[~is_inside])
        return values.reshape(points.shape[:-1])[()]

    return value
