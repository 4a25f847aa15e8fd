"""A run as it looks on other ground: the ground that its weight decay makes, or a quick likeness of a slow one."""

from dataclasses import replace

import numpy as np

from optim.downhill import downhill
from optim.history import History
from optim.objective import Objective
from optim.training import with_decay


def with_its_decay(run: History) -> History:
    """On f + ½λ|θ|², where it is a run with no decay."""
    assert run.objective is not None
    ground, go_on = with_decay(run.objective, run.training.weight_decay), run.go_on
    return replace(
        run,
        objective=ground,
        losses=ground(run.positions),
        training=replace(run.training, weight_decay=0.0),
        go_on=go_on and (lambda steps: with_its_decay(go_on(steps))),
    )


def quick(run: History) -> History:
    """A loss over many rows is too slow to search, or to go on with. Its sample is moved until the two agree."""
    if run.objective is None or run.objective.sample is None:
        return run
    likeness, go_on = _moved_sample(run, run.objective, run.objective.sample), run.go_on
    return replace(
        run,
        objective=likeness,
        losses=likeness(run.positions),
        go_on=go_on and (lambda steps: go_on(steps, objective=likeness)),
    )


def _moved_sample(run: History, whole: Objective, sample: Objective) -> Objective:
    """It has the whole loss's place and value at the minimum that the run is heading for."""
    ground = with_decay(whole, run.training.weight_decay)
    low = downhill(ground, run.late_place, run.scale, run.start) if run.training.weight_decay else run.below
    anchor, shift = run.end, np.zeros_like(run.end)
    if low.is_minimum and (twin := downhill(ground.rough, low.point, run.scale, run.start)).is_minimum:
        anchor, shift = low.point, twin.point - low.point
    lift = float(whole(anchor) - sample(anchor + shift))
    # Decay pulls toward the origin wherever the sample lies, so under it the slopes must agree too.
    tilt = whole.gradient(anchor) - sample.gradient(anchor + shift) if run.training.weight_decay else 0 * shift
    return replace(
        sample,
        value=lambda points: sample.value(points + shift) + lift + (points - anchor) @ tilt,
        gradient=lambda points: sample.gradient(points + shift) + tilt,
    )
