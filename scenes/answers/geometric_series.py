"""Is the whole way finite, and how long is it?"""

from collections.abc import Iterator

from manim_momentum.export.quiz import Statement
from optim.experiments.geometric_series import GeometricSeriesExperiment, total


def answer(runs: GeometricSeriesExperiment) -> Iterator[Statement]:
    yield Statement("finite")
    yield Statement("total", gamma=runs.gamma, total=total(runs.gamma))
