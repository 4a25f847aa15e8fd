"""Where a race starts if nobody says, and which minimum it is for."""

import math
from collections.abc import Iterator
from itertools import chain, islice, product

import numpy as np

from optim.downhill import downhill, size_of
from optim.ground import length
from optim.loop import OVERFLOW
from optim.objective import Array, Objective
from optim.racing.scouting import Course, directions, downhill_from, steepness
from optim.racing.tuning import can_arrive

USUAL_START = (2.0, 1.5)
MOST_TRIED = 4
_SIZES = np.array([0.03, 0.1, 0.2, 0.4, 0.7, 1, 1.5, 2, 3, 4, 5, 7, 10, 15, 20, 50, 100, 300, 1000, 10_000])
_TICKS = np.r_[-_SIZES[::-1], 0, _SIZES]
"""With no start to give a scale, the function is looked at on every scale."""


def course_from(objective: Objective, start: Array) -> Course:
    """To the minimum downhill. If there is none, to one elsewhere that a run can be carried to."""
    direct = downhill_from(objective, start)
    if direct.minimum is not None:
        return direct
    detours = (Course(objective, start, minimum) for minimum in _deep_minima(objective, start)[:1])
    return next((detour for detour in detours if detour.goes_down and can_arrive(detour)), direct)


def choose_start(objective: Objective) -> Array:
    """The usual start if that makes a race; or else one beside the deepest minimum, or above a saddle."""
    usual = downhill_from(objective, _usual_start(objective))
    minima = [*_deep_minima(objective, usual.start), *([] if usual.minimum is None else [usual.minimum])]
    if not minima:
        return _above_saddle(usual)
    deepest = min(minima, key=lambda point: float(objective(point)))
    others = (downhill_from(objective, start) for start in _starts_around(deepest) if steepness(objective, start))
    first = None
    for course in islice((each for each in chain([usual], others) if _is_promising(each, deepest)), MOST_TRIED):
        if can_arrive(course):
            return course.start
        first = first or course
    return (first or usual).start


def _grid(objective: Objective) -> tuple[Array, Array]:
    """Points, and the heights at them: infinite where no run could start."""
    points = np.stack(np.meshgrid(*[_TICKS] * objective.dimension), axis=-1)
    heights = objective(points)
    return points, np.where(np.abs(heights) < OVERFLOW, heights, np.inf)


def _usual_start(objective: Objective) -> Array:
    """Or the nearest point to it where the function is defined and slopes."""
    usual, (points, heights) = np.array(USUAL_START[: objective.dimension]), _grid(objective)
    defined = points[np.isfinite(heights)]
    nearest = defined[np.argsort(length(defined - usual), kind="stable")]
    return next((point for point in nearest if steepness(objective, point)), usual)


def _deep_minima(objective: Objective, start: Array) -> list[Array]:
    """Those below the grid's three lowest dips. A dip is never on the edge, or a fall without end would hide them."""
    from scipy.ndimage import maximum_filter, minimum_filter  # slow to import

    points, heights = _grid(objective)
    lowest, highest = minimum_filter(heights, 3, mode="constant", cval=-np.inf), maximum_filter(heights, 3)
    is_dip = (heights == lowest) & (heights < highest)
    dips = points[is_dip][np.lexsort((length(points[is_dip]), heights[is_dip]))[:3]]
    lows = [downhill(objective, dip, size_of(dip), origin=start) for dip in dips]
    return [low.point for low in lows if low.is_minimum]


def _starts_around(minimum: Array) -> Iterator[Array]:
    """Round points on every side, ever closer."""
    for share in (1, 0.5, 0.2, 0.1, 0.03, 0.01):
        for signs in product((1, -1), repeat=len(minimum)):
            offset = share * np.multiply(signs, USUAL_START[: len(minimum)])
            yield _rounded(minimum + offset, 1 - math.floor(math.log10(share)))


def _rounded(point: Array, decimals: int) -> Array:
    return np.array([round(at, decimals) or 0.0 for at in point.tolist()])  # never −0


def _is_promising(course: Course, deepest: Array) -> bool:
    """Whether it starts on a slope, and comes down a fair part of the way to the deepest minimum."""
    if course.minimum is None or not course.goes_down or not abs(course.height) < OVERFLOW:
        return False
    whole_fall = course.height - float(course.objective(deepest))
    return course.fall > 0.2 * whole_fall and course.first_slope * course.distance > 0.2 * course.fall


def _above_saddle(course: Course) -> Array:
    """Just off the ridge that leads down to the saddle, so that the runs come close to it before they turn."""
    if (saddle := course.saddle) is None or len(saddle) == 1:
        return course.start
    around = 2 * directions(2, 360)
    heights = np.nan_to_num(course.objective(saddle + around), nan=-np.inf)
    if not heights.max() > course.objective(saddle):
        return course.start
    x, y = around[np.isclose(heights, heights.max()).argmax()]  # the first of equals, whatever the rounding
    return _rounded(saddle + np.array([x - y / 100, y + x / 100]), 2)
