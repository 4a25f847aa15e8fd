"""Which cloud arrives first, and which ends up wider?"""

from collections.abc import Iterator

from manim_momentum.export.quiz import Statement
from optim.experiments.noise import NoiseExperiment


def answer(runs: NoiseExperiment) -> Iterator[Statement]:
    if runs.stability != "both":
        yield Statement(f"settles_{runs.stability}")
        return
    plain, momentum = (step or 0 for step in runs.arrivals)
    yield Statement(f"arrival_{runs.arrival}", plain=plain, momentum=momentum, steps=runs.settings.steps)
    along, across = runs.widening
    yield Statement("wider" if runs.is_wider else "widths", along=along, across=across)
