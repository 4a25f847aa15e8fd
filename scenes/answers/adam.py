"""Which method notices that the valley is turned?"""

from collections.abc import Iterator

from manim_momentum.export.quiz import Statement
from optim.experiments.adam import AdamExperiment


def answer(runs: AdamExperiment) -> Iterator[Statement]:
    yield Statement("only_adam")
    before, after = runs.count(runs.adam), runs.count(runs.turned)
    key = "unsettled" if before is None else "stuck" if after is None else "counts"
    yield Statement(key, before=before or 0, after=after or 0, degrees=runs.angle, steps=runs.settings.steps)
