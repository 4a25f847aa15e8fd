"""Logged runs as trajectories that can share a picture."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from optim.errors import BadInput
from optim.history import Stop
from optim.limits import MOST_STEPS
from optim.loop import OVERFLOW, finished
from optim.notices import tell
from optim.objective import Objective
from optim.recorded import LoggedRun, project
from optim.trajectory import Trajectory


class Log(NamedTuple):
    source: str
    run: LoggedRun


class Placed(NamedTuple):
    runs: list[Trajectory]
    parameters: tuple[str, ...]
    """The names of the columns that are drawn as they are."""
    share: float | None = None
    """Of the variance, where more than two parameters were projected onto a plane."""


def place(logs: Sequence[Log], objective: Objective | None) -> Placed:
    if not logs:
        return Placed([], ())
    if bare := next((log for log in logs if not log.run.positions.shape[1]), None):
        logs = _losses_alone(logs, bare.source, objective)
    size = objective.dimension if objective else logs[0].run.positions.shape[1]
    for source, run in logs:
        if (count := run.positions.shape[1]) != size:
            other = "the function" if objective else logs[0].source
            raise BadInput(f"{source} has {count} parameter(s), but {other} has {size}. They must be the same.")
        if len(run.positions) > MOST_STEPS + 1:
            raise BadInput(f"{source} has a run of {len(run.positions):,} rows; the limit is {MOST_STEPS:,} steps.")
    runs = [_trajectory(log, objective) for log in logs]
    if size <= 2 or objective:  # runs on a function are projected once they have been judged
        return Placed(runs, logs[0].run.parameters)
    shadow = project([run.positions for run in runs])
    return Placed(
        [replace(run, positions=path) for run, path in zip(runs, shadow.paths, strict=True)], (), shadow.share
    )


def _losses_alone(logs: Sequence[Log], bare: str, objective: Objective | None) -> list[Log]:
    """Beside a log with no parameters, named `bare`, only the losses can be compared."""
    cause = f"{bare} holds a loss and no parameters"
    if objective:
        raise BadInput(f"{cause}, so it has no path on the function. Show it without a function or methods.")
    if lossless := next((source for source, run in logs if not np.isfinite(run.losses).any()), None):
        raise BadInput(f"{cause}, and {lossless} holds no loss, so they share nothing. Show them separately.")
    if any(run.positions.shape[1] for _, run in logs):
        tell(f"{cause}, so the film shows only the loss of each run.")
    return [Log(source, replace(run, positions=run.positions[:, :0], parameters=())) for source, run in logs]


def _trajectory(log: Log, objective: Objective | None) -> Trajectory:
    """With a function, the loss shown is the function's, so that the curves agree with the map and the formula."""
    source, logged = log
    too_large = np.flatnonzero(np.abs(logged.positions).max(axis=1, initial=0) >= OVERFLOW)
    positions = logged.positions[: too_large[0] if len(too_large) else None]
    stop = Stop.OVERFLOW if logged.overflowed or len(too_large) else Stop.STEPS
    run = (
        finished(objective, positions, "logged", stop)
        if objective
        else Trajectory(positions, logged.losses[: len(positions)], "logged", stop=stop)
    )
    if not (rows := len(run.positions)):
        raise BadInput(f"{source} starts at a point that is too far out, or where the function is not finite.")
    steps = np.asarray(logged.steps[:rows])
    is_plain = np.array_equal(steps, np.arange(rows))
    return replace(run, logged_steps=None if is_plain else steps)
