"""What does the path do as the settings are turned up, and which is fastest?"""

from collections.abc import Iterator

from manim_momentum.export.quiz import Statement
from optim.experiments.tuning import CLOSE, TuningExperiment


def answer(runs: TuningExperiment) -> Iterator[Statement]:
    best, (plain, momentum) = runs.best_momentum, runs.arrivals
    yield Statement("regions", curvature=runs.steep)
    yield Statement("fastest", lr=best.lr, gamma=best.gamma)
    yield Statement("steps", close=f"{CLOSE:.1%}", plain=plain, momentum=momentum)
