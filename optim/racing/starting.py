"""A start for a function that came without one."""

import math
from collections.abc import Iterator
from itertools import chain, islice, product

import numpy as np

from optim.loop import OVERFLOW
from optim.objective import Array, Objective
from optim.racing.scouting import Course, directions
from optim.racing.tuning import can_arrive

USUAL_START = (2.0, 1.5)
MOST_TRIED = 4
_SIZES = np.array([0.03, 0.1, 0.2, 0.4, 0.7, 1, 1.5, 2, 3, 4, 5, 7, 10, 15, 20, 50, 100, 300, 1000, 10_000])
_SURVEYED = np.r_[-_SIZES[::-1], 0, _SIZES]
"""The places on each axis at which the function is looked at."""


def choose_start(objective: Objective) -> Array:
    """From the usual start if that makes a race; else from beside the deepest minimum, or from above a saddle."""
    grid, heights = _survey(objective)
    usual = Course(objective, _nearest_defined(objective, grid, heights))
    pits = (Course(objective, pit) for pit in _pits(grid, heights)[:3])
    minima = [course.minimum for course in (usual, *pits) if course.minimum is not None]
    if not minima:
        return _above_saddle(usual)
    deepest = min(minima, key=lambda point: float(objective(point)))
    courses = chain([usual], (Course(objective, start) for start in _starts_around(deepest)))
    first = None
    for course in islice((course for course in courses if _is_promising(course, deepest)), MOST_TRIED):
        if can_arrive(course):
            return course.start
        first = first or course
    return (first or usual).start


def _survey(objective: Objective) -> tuple[Array, Array]:
    """A grid that is finest near the origin, and the heights on it: infinite where no run could start."""
    grid = np.stack(np.meshgrid(*[_SURVEYED] * objective.dimension), axis=-1)
    heights = objective(grid)
    return grid, np.where(np.abs(heights) < OVERFLOW, heights, np.inf)


def _nearest_defined(objective: Objective, grid: Array, heights: Array) -> Array:
    usual = np.array(USUAL_START[: objective.dimension])
    defined = grid[np.isfinite(heights)]
    nearest = defined[np.argsort(np.linalg.norm(defined - usual, axis=-1), kind="stable")[:40]]
    return next((point for point in nearest if Course(objective, point).slopes(point) > 0), usual)


def _pits(grid: Array, heights: Array) -> Array:
    """The points of the grid that are lower than their neighbours, lowest first."""
    from scipy.ndimage import maximum_filter, minimum_filter  # slow to import

    is_pit = (heights == minimum_filter(heights, 3, mode="constant", cval=-np.inf)) & (
        heights < maximum_filter(heights, 3)
    )
    return grid[is_pit][np.argsort(heights[is_pit], kind="stable")]


def _starts_around(minimum: Array) -> Iterator[Array]:
    """Round points on every side, ever closer."""
    for share in (1, 0.5, 0.2, 0.1, 0.03, 0.01):
        for signs in product((1, -1), repeat=len(minimum)):
            offset = share * np.multiply(signs, USUAL_START[: len(minimum)])
            yield np.round(minimum + offset, 1 - math.floor(math.log10(share))).astype(float)


def _is_promising(course: Course, deepest: Array) -> bool:
    """Whether it starts on a slope, and comes down a fair part of the way to the deepest minimum."""
    slope = float(course.slopes(course.start))
    if not (slope and abs(course.height) < OVERFLOW) or course.minimum is None or course.is_level:
        return False
    whole_fall = course.height - float(course.objective(deepest))
    return course.fall > 0.2 * whole_fall and slope * course.length > 0.2 * course.fall


def _above_saddle(course: Course) -> Array:
    """Just off the ridge that leads down to the saddle, so that the runs come close to it before they turn."""
    if (saddle := course.saddle) is None or len(saddle) == 1:
        return course.start
    around = directions(2, 360)
    heights = np.nan_to_num(course.objective(saddle + 2 * around), nan=-np.inf)
    if not heights.max() > course.objective(saddle):
        return course.start
    x, y = around[heights.argmax()]
    return np.round(saddle + 2 * np.array([x, y]) + 0.02 * np.array([-y, x]), 2) + 0.0
