"""Where a race starts if nobody says, and which minimum it is for."""

import math
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, partial
from itertools import chain, product

import numpy as np

from optim.downhill import downhill, size_of
from optim.errors import BadInput
from optim.geometry import directions, grid_of, length
from optim.ground import steepness
from optim.loop import OVERFLOW
from optim.objective import Array, Objective
from optim.racing.scouting import Racecourse, downhill_from
from optim.racing.tuning import arrivals

USUAL_START = (2.0, 1.5)
WIDE, CLOSE = {1.0: 2, 0.5: 1}, {0.2: 1, 0.05: 1, 0.01: 1}
"""How many other starts are tried at each share of the usual distance. A close one shows little of the function."""
NEAR_ORIGIN = 5
_SIZES = np.array([0.03, 0.1, 0.2, 0.4, 0.7, 1, 1.5, 2, 3, 4, 5, 7, 10, 15, 20, 50, 100, 300, 1000, 10_000])
_TICKS = np.r_[-_SIZES[::-1], 0, _SIZES]
"""With no start to give a scale, the function is looked at on every scale."""


def course_from(objective: Objective, start: Array) -> Racecourse:
    """To the minimum downhill. If there is none, to one elsewhere that a run can be carried to."""
    if objective.rows:  # a loss has a bottom, and if no minimum is found there, lower ground is still the goal
        return Racecourse(objective, start, downhill(objective, start, size_of(start)).point)
    direct = downhill_from(objective, start)
    if direct.minimum is not None:
        return direct
    deepest = _deepest_minimum(objective, start)
    detour = Racecourse(objective, start, deepest)
    return detour if deepest is not None and detour.goes_down and arrivals(detour) else direct


def choose_start(objective: Objective) -> Array:
    """The usual start if that makes a race; or else one beside the deepest minimum, or above a saddle."""
    if objective.rows:
        return _untrained(objective)
    usual = downhill_from(objective, _usual_start(objective))
    if (deepest := _minimum_to_race_for(usual)) is None:
        return _above_saddle(usual)
    wide = chain(filter(partial(_is_promising, deepest), [usual]), _courses_around(objective, deepest, WIDE))
    course = _first_to_bottom(wide, deepest) or _first_to_bottom(_courses_around(objective, deepest, CLOSE), deepest)
    return (course or usual).start


def _untrained(objective: Objective) -> Array:
    """Zero for a linear model. In any other that is often a saddle, so its parameters are drawn at random."""
    zero = np.zeros(objective.dimension)
    drawn = np.random.default_rng(0).uniform(0.1, 1, (2, 10, len(zero))).round(1)
    drawn[0] *= (-1) ** np.arange(len(zero))
    for start in (*[zero] * objective.is_convex, *drawn.reshape(-1, len(zero))):
        if abs(objective(start)) < OVERFLOW and steepness(objective, start):
            return start
    if not np.isfinite(objective(zero)):
        raise BadInput(
            "model: It is not finite for every row at any start that was tried. Look for a log, a root or a division "
            "that some row does not allow, or give a start."
        )
    return zero


def _minimum_to_race_for(usual: Racecourse) -> Array | None:
    """The deepest found. But where the function goes lower still, far out, the usual start's is as good as any."""
    objective, deepest = usual.objective, _deepest_minimum(usual.objective, usual.start)
    if deepest is None or usual.minimum is None:
        return usual.minimum if deepest is None else deepest
    bottom = float(objective(deepest))
    goes_lower = _grid(objective)[1].min() < bottom - 0.01 * abs(usual.height - bottom)
    return usual.minimum if goes_lower or objective(usual.minimum) < bottom else deepest


def _first_to_bottom(courses: Iterable[Racecourse], deepest: Array) -> Racecourse | None:
    """The first on which a calm run gets as low as `deepest`, or else the first on which one arrives at all."""
    first = None
    for course in courses:
        level = min((trial.level for trial in arrivals(course) if not trial.climbs), default=np.inf)
        reached, bottom = course.height + level * course.fall, float(course.objective(deepest))
        if reached < bottom + 0.01 * course.fall:
            return course
        first = first or (course if reached < np.inf else None)
    return first


@lru_cache(maxsize=1)
def _grid(objective: Objective) -> tuple[Array, Array]:
    """Points, and the heights at them: infinite where no run could start."""
    points = grid_of(*[_TICKS] * objective.dimension)
    heights = objective(points)
    return points, np.where(np.abs(heights) < OVERFLOW, heights, np.inf)


def _usual_start(objective: Objective) -> Array:
    """Or the nearest point to it where the function is defined and slopes."""
    usual, (points, heights) = np.array(USUAL_START[: objective.dimension]), _grid(objective)
    defined = points[np.isfinite(heights)]
    nearest = defined[np.argsort(length(defined - usual), kind="stable")]
    return next((point for point in nearest if steepness(objective, point)), usual)


def _deepest_minimum(objective: Objective, start: Array) -> Array | None:
    """Below the grid's lowest dips. Those near the origin come first, as a textbook's figure is drawn there."""
    from scipy.ndimage import maximum_filter, minimum_filter  # slow to import

    points, heights = _grid(objective)
    # A dip is never on the edge, or a fall without end would hide the real ones.
    lowest, highest = minimum_filter(heights, 3, mode="constant", cval=-np.inf), maximum_filter(heights, 3)
    is_dip, is_near = (heights == lowest) & (heights < highest), np.abs(points).max(axis=-1) <= NEAR_ORIGIN
    for chosen in (is_dip & is_near, is_dip & ~is_near):
        dips = points[chosen][np.lexsort((length(points[chosen]), heights[chosen]))[:3]]
        lows = [low for dip in dips if (low := downhill(objective, dip, size_of(dip), start)).is_minimum]
        if lows:
            return min(lows, key=lambda low: low.value).point
    return None


def _courses_around(objective: Objective, deepest: Array, counts: Mapping[float, int]) -> Iterator[Racecourse]:
    """From corners around the minimum: first those that lead deepest, and of those the lowest."""
    corners = np.array([*product((1, -1), repeat=len(deepest))]) * USUAL_START[: len(deepest)]
    for share, count in counts.items():
        starts = [_rounded(deepest + share * corner, 1 - math.floor(math.log10(share))) for corner in corners]
        courses = [downhill_from(objective, start) for start in starts if steepness(objective, start)]
        promising = [course for course in courses if _is_promising(deepest, course)]
        yield from sorted(promising, key=lambda each: (-round(_share_of_fall(deepest, each), 2), each.height))[:count]


def _rounded(point: Array, decimals: int) -> Array:
    return np.array([round(at, decimals) or 0.0 for at in point.tolist()])  # never −0


def _is_promising(deepest: Array, course: Racecourse) -> bool:
    """Whether it starts on a slope, and comes down a fair part of the way to the deepest minimum."""
    if course.minimum is None or not course.goes_down or not abs(course.height) < OVERFLOW:
        return False
    return _share_of_fall(deepest, course) > 0.2 and course.first_slope * course.distance > 0.2 * course.fall


def _share_of_fall(deepest: Array, course: Racecourse) -> float:
    return course.fall / max(course.height - float(course.objective(deepest)), course.fall)


def _above_saddle(course: Racecourse) -> Array:
    """Just off the ridge that leads down to the saddle, so that the runs come close to it before they turn."""
    if (saddle := course.saddle) is None or len(saddle) == 1:
        return course.start
    around = 2 * directions(2, 360)
    heights = np.nan_to_num(course.objective(saddle + around), nan=-np.inf)
    if not heights.max() > course.objective(saddle):
        return course.start
    x, y = around[np.isclose(heights, heights.max()).argmax()]  # the first of equals, whatever the rounding
    return _rounded(saddle + np.array([x - y / 100, y + x / 100]), 2)
