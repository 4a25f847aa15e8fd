"""What does the sum of past pushes look like along the valley, and across it?"""

from collections.abc import Iterator

from manim_momentum.export.quiz import Statement
from manim_momentum.words.numbers import percent
from optim.experiments.cancellation import CancellationExperiment


def answer(runs: CancellationExperiment) -> Iterator[Statement]:
    step = runs.first_stop
    if step == 1 or not runs.settings.gamma:
        yield Statement("one_push", step=step)
        return
    along, across = map(percent, runs.kept(step))
    yield Statement("along", step=step, share=along)
    yield Statement("cancels" if runs.cancels else "little_cancels", share=across)
