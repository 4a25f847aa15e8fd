"""Places on a way down where the slope all but vanishes, and then grows again."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from optim.geometry import length
from optim.ground import nearest_saddle, steepness
from optim.objective import Array, Objective

LEVEL = 0.12
"""Ground is almost level below this share of the steepest slopes on both sides of it."""
MOST_FLATS = 3
"""What lies beyond more level places than these is out of sight."""


class Flat(NamedTuple):
    kind: str
    """Either "plateau" or "saddle"."""
    point: Array
    ends: Array
    """Where the level ground begins and ends."""

    def holds(self, point: Array) -> bool:
        return bool(length(point - self.ends.mean(axis=0)) <= 0.6 * length(self.ends[1] - self.ends[0]))


def flats_on(objective: Objective, path: Array) -> Iterator[Flat]:
    """`path` only goes down."""
    slopes = steepness(objective, path)
    beside = np.minimum(np.maximum.accumulate(slopes), np.maximum.accumulate(slopes[::-1])[::-1])
    edges = np.flatnonzero(np.diff(np.r_[False, slopes < LEVEL * beside, False]))
    for first, last in edges.reshape(-1, 2)[: MOST_FLATS + 1]:
        ends, flattest = path[[first - 1, last]], first + int(slopes[first:last].argmin())
        if objective.dimension == 1:
            # Beside the saddle of x³ the slope grows at once. On a plateau it stays next to nothing for long.
            is_narrow = np.mean(slopes[first:last] < 0.1 * LEVEL * beside[first]) < 0.45
            saddle = _level_between(objective, path[[flattest - 1, flattest + 1]], beside[first]) if is_narrow else None
        else:
            saddle = nearest_saddle(objective, path[flattest], float(length(ends[1] - ends[0])))
        yield Flat("plateau", path[(first + last) // 2], ends) if saddle is None else Flat("saddle", saddle, ends)


def _level_between(curve: Objective, ends: Array, steep: float) -> Array | None:
    points = np.linspace(ends[0], ends[1], 1001)
    slopes = steepness(curve, points)
    return points[slopes.argmin()] if slopes.min() < 1e-5 * steep else None
