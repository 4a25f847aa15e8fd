"""A window that holds what a race is about."""

from collections.abc import Sequence

import numpy as np

from optim.downhill import size_of
from optim.finish import Finish
from optim.geometry import holds, length
from optim.history import Stop
from optim.objective import Array
from optim.outcome import Outcome, Verdict
from optim.racing.scouting import Racecourse
from optim.racing.trials import LOST, ROOM
from optim.trajectory import Trajectory

ASPECT = 1.25
MOST_SQUASH = 40
"""Paths that are more than this many times as wide as high, or the reverse, get a scale for each axis."""
LEAST_FILL = 0.15
"""A ready-made window is kept only if the race spans this share of it."""
FARTHEST_LOWEST = 6
"""The lowest minimum is shown to runs that miss it if it is within this many times their reach."""


def fit_window(finish: Finish, course: Racecourse, preferred: Array | None = None) -> Array:
    """Rows of (low, high) that hold the runs that stay, the points they approach, and the beginnings of the rest."""
    staying = [run for run in finish.runs if not _runs_away(run, course)]
    leaving = [run for run in finish.runs if run not in staying]
    landmarks = _landmarks(finish, staying, course)
    kept = np.vstack([*(run.positions for run in staying), *(run.start for run in leaving), *landmarks])
    if preferred is not None and holds(preferred, kept) and (leaving or _fills(preferred, kept)):
        return preferred
    reach = max(float(length(kept - course.centre).max()), course.distance) or size_of(course.start)
    beginnings = [_within(run, course.centre, ROOM * reach) for run in leaving]
    points = np.vstack([kept, *beginnings, *_surroundings(finish, landmarks, course, reach)])
    return _around(points, size_of(course.start), has_function=True)


def _fills(window: Array, points: Array) -> bool:
    return bool((np.ptp(points, axis=0) >= LEAST_FILL * np.ptp(window, axis=1)).any())


def _runs_away(run: Trajectory, course: Racecourse) -> bool:
    """Whether it would swallow the picture. A run that is far off and at full speed may, whatever its verdict."""
    if run.stop is Stop.OVERFLOW or run.outcome is Outcome.DIVERGED:
        return True
    distances, speeds = length(run.positions - course.centre), length(run.velocities)
    is_far = distances[-1] > ROOM * max(distances[0], course.distance)
    is_at_full_speed = speeds[-max(run.steps // 10, 2) :].max() >= 0.8 * speeds.max()
    is_going = is_far and (is_at_full_speed or run.verdict is Verdict.FALLING)
    farthest = 1e4 if run.outcome is Outcome.ARRIVED else LOST
    return bool(is_going or distances.max() > farthest * max(course.distance, size_of(run.start)))


def _landmarks(finish: Finish, staying: Sequence[Trajectory], course: Racecourse) -> list[Array]:
    """The course's minimum, the saddle, and the other minima that runs approach."""
    found = [point for point in (course.minimum, course.saddle, finish.saddle) if point is not None]
    for run in staying:
        reach = max(float(length(run.positions - run.start).max()), course.distance)
        if run.minimum is not None and length(run.minimum - run.end) <= 3 * reach:
            found.append(run.minimum)
    return found


def _surroundings(finish: Finish, landmarks: Sequence[Array], course: Racecourse, reach: float) -> list[Array]:
    """Ground on every side shows what kind of point a landmark is, and lower ground shows why a run is caught."""
    share = 0.15 if course.saddle is None else 0.5
    if finish.who(Verdict.CAUGHT):
        if finish.lowest.is_minimum and length(finish.lowest.point - course.centre) <= FARTHEST_LOWEST * reach:
            landmarks = [*landmarks, finish.lowest.point]
        else:
            share = 1.0
    return [point + side * share * reach * np.eye(len(point)) for point in landmarks for side in (1, -1)]


def fit_logs(runs: Sequence[Trajectory]) -> Array:
    """The window where there is no function, and so only a log that overflows is known to run away."""
    staying, scale = [run for run in runs if not _is_lost(run)], size_of(runs[0].start)
    reach = max((float(length(run.positions - run.start).max()) for run in staying), default=0.0)
    if not reach:  # nothing stays, so the first few steps set the scale
        reach = min(max(float(length(run.positions[:5] - run.start).max()) for run in runs), 30 * scale)
    paths = [run.positions if run in staying else _within(run, run.start, ROOM * reach) for run in runs]
    return _around(np.vstack(paths), scale, has_function=False)


def _is_lost(run: Trajectory) -> bool:
    return run.stop is Stop.OVERFLOW or (run.whole is not None and run.outcome is Outcome.DIVERGED)


def _within(run: Trajectory, centre: Array, radius: float) -> Array:
    """The path until it first goes beyond `radius`."""
    beyond = np.flatnonzero(length(run.positions - centre) > radius)
    return run.positions[: beyond[0] if len(beyond) else None]


def _around(points: Array, scale: float, has_function: bool) -> Array:
    low, high = points.min(axis=0), points.max(axis=0)
    middle, size = (low + high) / 2, high - low
    if size.max() <= 1e-9 * np.abs(middle).max():
        size = np.full(len(size), scale)
    if len(size) == 2 and (size.max() <= MOST_SQUASH * size.min() or size.min() <= 1e-6 * size.max() or has_function):
        size = max(size[0], ASPECT * size[1]) * np.array([1, 1 / ASPECT])
    size = size * (1.5 if len(size) == 1 and has_function else 1.3)
    return np.column_stack([middle - size / 2, middle + size / 2])
