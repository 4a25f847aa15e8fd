"""A map of the valley that holds some runs."""

from collections.abc import Sequence

import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.widgets.contour_map import ContourMap, window_around
from manim_momentum.words.phrase import Phrase
from optim.objective import Array
from optim.outcome import Outcome
from optim.trajectory import Trajectory


def places_to_show(runs: Sequence[Trajectory]) -> Array:
    """The minimum and every point of the runs, mirrored across the valley. Of a run that diverges, only its start."""
    points = np.vstack(
        [np.zeros(2), *(run.positions[: 1 if run.outcome is Outcome.DIVERGED else None] for run in runs)]
    )
    return np.vstack([points, points * (1, -1)])


def valley_map(region: Box, runs: Sequence[Trajectory], counted: bool = False) -> ContourMap:
    """A `counted` map has a row above it for a step counter."""
    window, title = window_around(places_to_show(runs), 0.115), Phrase.words("") if counted else None
    return ContourMap(region, runs[0].objective, window, minima=[(0, 0)], title=title)
