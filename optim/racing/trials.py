"""One method tried at many step sizes at once."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from optim.downhill import size_of
from optim.geometry import length
from optim.loop import OVERFLOW, descend_batch
from optim.objective import Array
from optim.outcome import steps_to_settle
from optim.racing.scouting import ARRIVED_WITHIN, Racecourse
from optim.training import Trained, Training

TO_SPARE = 1.3
"""A race lasts this many times as long as its runs need, so that they are seen to stay."""
ROOM = 1.3
"""Without a minimum, a run has finished once it is this many times the course's distance from the centre."""
LOST = 20
"""A trial is given up this many times the course's distance from the start."""
SLOWEST_GAIN = 1e-4
"""A trial that closes less than this share of its gap in a step is not worth going on with."""
_A_CLIMB = 0.01
"""As a share of the fall."""
_AT_REST = 3e-5
"""As a share of the way covered. Momentum's swing dies down to this within a short trial."""


class Trial(NamedTuple):
    lr: float
    finish: float
    """The step from which it stays at its goal or, without a minimum, at which it has left. Infinite if neither."""
    level: float
    """The loss at its goal or, if it does not finish, its highest late loss. The start's is 0, the minimum's −1."""
    strays: bool
    """It goes far out of its way."""
    climbs: bool
    """It rises above the start."""
    gains: bool
    """It is still closing in at a pace that more steps could reward."""

    @property
    def finishes(self) -> bool:
        return self.finish < np.inf


@np.errstate(all="ignore")
def try_out(course: Racecourse, rule: Any, lrs: Sequence[float], steps: int, training: Training) -> list[Trial]:
    paths = _paths(course, rule, lrs, steps, training)
    return [_assess(course, lr, path) for lr, path in zip(lrs, paths, strict=True)]


def _paths(course: Racecourse, rule: Any, lrs: Sequence[float], steps: int, training: Training) -> Array:
    """Sizes × rows × axes. A lost trial is no longer evaluated, as a Python function pays for every point."""
    farthest = LOST * max(course.distance, size_of(course.start))
    objective = course.without_decay or course.objective

    def gradient(points: Array) -> Array:
        is_near = np.abs(points - course.start) < farthest
        if is_near.all():
            return objective.gradient(points)
        slopes, kept = np.full(points.shape, np.nan), is_near.all(axis=1)
        if kept.any():
            slopes[kept] = objective.gradient(points[kept])
        return slopes

    starts = np.tile(course.start, (len(lrs), 1))
    rule = replace(rule, lr=np.array(lrs)[:, None])
    if not training.is_plain:
        rule = Trained(rule, training, objective.rows)
    return descend_batch(gradient, rule, starts, steps).swapaxes(0, 1)


def _assess(course: Racecourse, lr: float, path: Array) -> Trial:
    from_centre = length(path - course.centre)
    is_outside = (from_centre > ROOM * course.distance) & (length(path - course.start) > course.distance)
    if course.minimum is None and len(outside := np.flatnonzero(is_outside)):
        return _leaving(course, lr, path[: outside[0] + 1])
    return _staying(course, lr, path) if from_centre[-1] < OVERFLOW else _failed(lr)


def _failed(lr: float) -> Trial:
    return Trial(lr, np.inf, np.inf, strays=True, climbs=True, gains=False)


def _leaving(course: Racecourse, lr: float, path: Array) -> Trial:
    """`path` ends with its first row outside. It must have got there downhill, or over the edge of the domain."""
    levels = _levels(course, path)
    if OVERFLOW > levels[-1] > 0 and np.abs(path[-1]).max() < OVERFLOW:
        return _failed(lr)
    return Trial(lr, len(path) - 1, -1, strays=False, climbs=bool(levels[:-1].max() > _A_CLIMB), gains=False)


def _staying(course: Racecourse, lr: float, path: Array) -> Trial:
    steps, goal = len(path) - 1, _goal(course, path)
    distances = length(path - goal)
    settled = steps_to_settle(distances, ARRIVED_WITHIN)
    finish = settled if settled and settled * TO_SPARE <= steps else np.inf
    levels = np.nan_to_num(_levels(course, path[_rows_to_check(steps)]), nan=np.inf)
    # A run that goes round a bend loses height while its distance grows.
    halfway, last = _levels(course, path[[steps // 2, steps]]) + 1
    kept = np.fmin(distances[-1] / distances[steps // 2], np.sqrt(last / halfway))
    # A model has dips everywhere, and one that a run was flung into is no goal.
    way = min(distances[0], size_of(course.start)) if course.objective.rows else distances[0]
    return Trial(
        lr,
        finish,
        level=float(_levels(course, goal) if finish < np.inf else levels[-max(len(levels) // 10, 1) :].max()),
        strays=bool(distances.max() > 2 * max(way, course.distance)),
        climbs=bool(levels.max() > _A_CLIMB),
        gains=bool(settled or kept < np.exp(-SLOWEST_GAIN * steps / 2)),
    )


def _goal(course: Racecourse, path: Array) -> Array:
    """The course's minimum, unless the trial has come to rest elsewhere: in another, on a flat floor, on a saddle."""
    end = path[-1]
    drift = length(path[-max(len(path) // 4, 3) :] - end).max() / length(end - course.start)
    level = _levels(course, end)
    is_as_low = course.minimum is not None and level <= -1 + 1e-9
    return end if (drift < ARRIVED_WITHIN / 2 and is_as_low) or (drift < _AT_REST and level < -0.25) else course.centre


def _rows_to_check(steps: int) -> NDArray[np.int64]:
    """Every early row, and a sample of the rest."""
    return np.union1d(np.arange(min(steps, 50)), np.linspace(0, steps, 100).astype(int))


def _levels(course: Racecourse, points: Array) -> Array:
    return (course.objective(points) - course.height) / course.fall
