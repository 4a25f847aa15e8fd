"""Runs with more than two parameters, seen on a plane."""

from collections.abc import Sequence

from optim.outcome import Outcome
from optim.recorded import project
from optim.trajectory import Trajectory


def shadows(runs: Sequence[Trajectory]) -> tuple[list[Trajectory], float]:
    """Each keeps its losses and its verdict, and has no function. Also the share of the variance that they show."""
    # A run that blows up would choose the plane alone.
    staying = [run for run in runs if run.outcome is not Outcome.DIVERGED] or runs
    plane = project([run.positions for run in staying])
    cast = [
        Trajectory(
            plane.paths[0][0] + (run.positions - staying[0].start) @ plane.axes,
            run.losses,
            run.method,
            rule=run.rule,
            stop=run.stop,
            logged_steps=run.logged_steps,
            training=run.training,
            record=run.record and run.record.projected(plane.axes),
            whole=run,
            color=run.color,
        )
        for run in runs
    ]
    return cast, plane.share
