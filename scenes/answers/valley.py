"""Which skater swings more, and which gets closer?"""

from collections.abc import Iterator

import numpy as np

from manim_momentum.export.quiz import Statement
from optim.experiments.base import compare
from optim.experiments.valley import ValleyExperiment
from optim.outcome import Outcome


def answer(runs: ValleyExperiment) -> Iterator[Statement]:
    if not runs.swing:
        yield Statement("both_diverge" if runs.momentum.outcome is Outcome.DIVERGED else "plain_diverges")
        return
    step, (plain, momentum) = runs.race_finish, runs.travels_across
    yield Statement(f"swings_{runs.swing}", step=step, plain=plain, momentum=momentum)
    plain, momentum = (float(np.linalg.norm(run.at(step))) for run in (runs.plain, runs.momentum))
    yield Statement(f"left_{compare(momentum, plain)}", plain=plain, momentum=momentum)
