"""A window that holds a way and the runs on it, and heights at which its features can be seen."""

from collections.abc import Sequence

import numpy as np

from optim.dips.way import Way
from optim.geometry import grid_of, length
from optim.objective import Array
from optim.outcome import Verdict
from optim.trajectory import Trajectory

_LOST = (Verdict.DIVERGED, Verdict.FALLING, Verdict.LEFT_DOMAIN)
PLAIN_TO_SEE = 0.2
"""The share of the whole height that the least rise or fall between two features should have."""


def landmarks(way: Way) -> Array:
    """In the order of the way."""
    points = [way.start, *(flat.point for flat in way.flats), way.focus, way.crest, way.lower]
    return np.array([point for point in points if point is not None])


def window_for(way: Way, runs: Sequence[Trajectory]) -> Array:
    """Rows of (low, high). A run that goes far beyond the landmarks is cut at the edge."""
    points = np.vstack([landmarks(way), way.place(0.6 if way.crest is None else 1.7)])
    if way.lower is not None and way.crest is not None:  # the far side shows whether it is a well
        points = np.vstack([points, way.lower + 0.25 * (way.lower - way.crest)])
    reach = length(np.ptp(points, axis=0))
    for run in runs:
        if run.verdict not in _LOST:
            points = np.vstack([points, run.positions[length(run.positions - way.focus) < 3 * reach]])
    spread = np.ptp(points, axis=0)
    middle = points.min(axis=0) + spread / 2
    size = np.maximum(spread, 0.55 * spread.max()) * (1.14 if len(spread) == 1 else 1.35)
    return np.column_stack([middle - size / 2, middle + size / 2])


def compression(way: Way, window: Array) -> tuple[float, float | None]:
    """A level, and the knee beyond which heights are compressed: as little as lets every feature be seen."""
    grid = grid_of(*(np.linspace(low, high, 60) for low, high in window))
    values, marks = way.objective(grid), way.objective(landmarks(way))
    values, marks = values[np.isfinite(values)], marks[np.isfinite(marks)]
    marks = marks[np.r_[True, np.diff(marks) != 0]]
    level = float(np.nan_to_num(way.objective(way.focus)))
    if len(marks) < 2:
        return level, None
    knees = np.ptp(values) * np.geomspace(4, 1e-4, 40)
    seen = np.array(
        [
            np.abs(np.diff(np.arcsinh((marks - level) / knee)))[: 2 + len(way.flats)].min()
            / np.ptp(np.arcsinh((values - level) / knee))
            for knee in knees
        ]
    )
    knee = float(knees[(seen >= min(PLAIN_TO_SEE, 0.8 * seen.max())).argmax()])
    # On a curve, the dips that lie further down must not be pressed flat for the sake of the first.
    return level, max(knee, (0.7 if len(window) == 1 else 0.03) * (level - values.min()))
