"""Choosing a camera for a surface that nobody has looked at."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.polyline import thin
from manim_momentum.drawing.terrain import terrain_of
from optim.objective import Array, Objective

AZIMUTHS = (-30, 30, -60, 60, -120, 120, -150, 150)
ELEVATIONS = (30, 42, 55)
_TALL = 0.8


def best_viewpoint(objective: Objective, window: Box, paths: Sequence[Array]) -> tuple[float, float]:
    """The azimuth and elevation from which most of the paths, and above all their ends, are in view."""
    along = np.vstack([path[thin(path, 40)] for path in paths])
    ends = np.vstack([path[[0, -1]] for path in paths])
    return _best(objective, window, *(tuple(map(tuple, points[window.contains(points)])) for points in (along, ends)))


@lru_cache(maxsize=4)
def _best(
    objective: Objective, window: Box, along: tuple[tuple[float, float], ...], ends: tuple[tuple[float, float], ...]
) -> tuple[float, float]:
    terrain, points = terrain_of(objective, window, None), np.array([*along, *ends])
    weights = np.r_[np.full(len(along), 1 / len(along)), np.full(len(ends), 1 / len(ends))]
    heights = _TALL * terrain.height(objective(points))
    distances = np.linspace(0.06, 2.5, 30)
    scores = {}
    for rank, azimuth in enumerate(AZIMUTHS):
        # Walk from each point toward the camera, and find the steepest climb that it has to see over.
        toward = np.array([math.sin(math.radians(azimuth)), -math.cos(math.radians(azimuth))])
        ahead = points[:, None] + distances[:, None] * toward * window.height / 2
        climbs = (_TALL * terrain.height(objective(ahead)) - heights[:, None]) / distances
        steepest = np.where(window.contains(ahead), climbs, -np.inf).max(axis=1)
        for level, elevation in enumerate(ELEVATIONS):
            seen = weights @ (steepest < math.tan(math.radians(elevation - 6)))
            scores[float(azimuth), float(elevation)] = (
                seen - 0.1 * level - 0.005 * rank - 0.1 * np.mean(steepest.clip(-1, 1))
            )
    return max(scores, key=lambda view: scores[view])
