"""What changes if the slope is felt ahead?"""

from collections.abc import Iterator

from manim_momentum.export.quiz import Statement
from manim_momentum.words.numbers import rounded
from optim.experiments.nesterov import NesterovExperiment


def answer(runs: NesterovExperiment) -> Iterator[Statement]:
    if runs.ghost_effect == "none":
        yield Statement("nothing")
        return
    yield Statement("not_yet" if runs.ghost_effect == "eases" else "brakes")
    rates = {run.method: rounded(runs.rate_across(run), trim=True) for run in runs.pair}
    yield Statement(f"swing_{runs.damping}", **rates)
