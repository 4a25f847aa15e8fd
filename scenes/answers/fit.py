"""What shape is the ground that the data builds?"""

from collections.abc import Iterator

from manim_momentum.export.quiz import Statement
from optim.experiments.fit import FitExperiment


def answer(runs: FitExperiment) -> Iterator[Statement]:
    yield Statement("valley" if runs.is_narrow else "bowl", ratio=runs.basin.narrowness)
    if runs.pivots:
        yield Statement("pivots")
