"""A window that holds what a race is about."""

from collections.abc import Sequence

import numpy as np

from optim.downhill import nearest_minimum
from optim.objective import Array
from optim.racing.scouting import Course, size_of
from optim.racing.trials import ROOM
from optim.trajectory import Stop, Trajectory

ASPECT = 1.25
MOST_SQUASH = 40
"""Paths that are more than this many times as wide as high, or the reverse, get a scale for each axis."""
LEAST_FILL = 0.15
"""A ready-made window is kept only if the race spans this share of it."""


def fit_window(runs: Sequence[Trajectory], course: Course | None, preferred: Array | None = None) -> Array:
    """Rows of (low, high) that hold the runs that stay, the points they approach, and the beginnings of the rest."""
    if course is None:
        return _around(_logged_points(runs), size_of(runs[0].start), has_function=False)
    staying = [run for run in runs if not _runs_away(run, course)]
    landmarks = _landmarks(staying, course)
    kept = np.vstack([*(run.positions for run in staying), *(run.start for run in runs), *landmarks])
    if preferred is not None and holds(preferred, kept) and _fills(preferred, kept, len(staying) < len(runs)):
        return preferred
    reach = float(np.linalg.norm(kept - course.centre, axis=-1).max())
    reach = max(reach, course.length) if course.minimum is None else reach or size_of(course.start)
    beginnings = [_within(run, course.centre, ROOM * reach) for run in runs if run not in staying]
    # Contours on every side show what kind of point a landmark is.
    margin = (0.5 if course.saddle is not None else 0.15) * reach * np.eye(len(course.start))
    surroundings = [point + side * margin for point in landmarks for side in (1, -1)]
    return _around(np.vstack([kept, *beginnings, *surroundings]), size_of(course.start), has_function=True)


def holds(window: Array, points: Array) -> bool:
    return bool(((points >= window[:, 0]) & (points <= window[:, 1])).all())


def _fills(window: Array, points: Array, some_leave: bool) -> bool:
    return some_leave or bool((np.ptp(points, axis=0) >= LEAST_FILL * np.ptp(window, axis=1)).any())


def _runs_away(run: Trajectory, course: Course) -> bool:
    """Whether it would swallow the picture: it overflows, or is far off and has not begun to slow down."""
    if run.stop is Stop.OVERFLOW:
        return True
    distances, speeds = np.linalg.norm(run.positions - course.centre, axis=-1), np.linalg.norm(run.velocities, axis=-1)
    is_far = distances[-1] > ROOM * max(distances[0], course.length)
    at_full_speed = speeds[-max(run.steps // 10, 2) :].max() >= 0.8 * speeds.max()
    return bool(distances.max() > 1e4 * max(course.length, size_of(run.start)) or (is_far and at_full_speed))


def _landmarks(staying: Sequence[Trajectory], course: Course) -> list[Array]:
    """The course's minimum or saddle, and the other minima that runs approach."""
    found = [point for point in (course.minimum, course.saddle) if point is not None]
    for run in staying:
        reach = float(np.linalg.norm(run.positions - run.start, axis=-1).max())
        point = nearest_minimum(course.objective, run.end, reach)
        if point is not None and np.linalg.norm(point - run.end) <= 3 * max(reach, course.length):
            found.append(point)
    return found


def _logged_points(runs: Sequence[Trajectory]) -> Array:
    """Without a function, only a log that overflows is known to run away."""
    staying = [run for run in runs if run.stop is not Stop.OVERFLOW]
    reach = max((float(np.linalg.norm(run.positions - run.start, axis=-1).max()) for run in staying), default=0.0)
    if not reach:  # nothing stays, so the first few steps set the scale
        first_steps = max(float(np.linalg.norm(run.positions[:5] - run.start, axis=-1).max()) for run in runs)
        reach = min(first_steps, 30 * size_of(runs[0].start))
    return np.vstack([run.positions if run in staying else _within(run, run.start, ROOM * reach) for run in runs])


def _within(run: Trajectory, centre: Array, radius: float) -> Array:
    """The path until it first goes beyond `radius`."""
    beyond = np.flatnonzero(np.linalg.norm(run.positions - centre, axis=-1) > radius)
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
