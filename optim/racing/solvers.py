"""SciPy's minimizers, recorded through their callbacks."""

import warnings

import numpy as np

from optim.history import Stop
from optim.loop import OVERFLOW, finished
from optim.objective import Array, Objective
from optim.trajectory import Trajectory


def solve(objective: Objective, method: str, start: Array, steps: int) -> Trajectory:
    """One row per iteration. The solver may stop before `steps`, by its own test."""
    from scipy.optimize import minimize  # slow to import

    visited = [start]

    def record(position: Array) -> None:
        if not np.abs(position).max() < OVERFLOW:
            raise StopIteration
        visited.append(position.copy())

    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")  # a failed line search is an outcome, which the film shows
        result = minimize(
            lambda at: float(np.nan_to_num(objective(at), nan=np.inf, posinf=np.inf, neginf=-np.inf)),
            start,
            jac=None if method == "Nelder-Mead" else objective.gradient,
            method=method,
            callback=record,
            options={"maxiter": steps + (method == "Nelder-Mead")},  # it counts its first simplex as an iteration
        )
    stop = Stop.OVERFLOW if result.status == 99 else Stop.STEPS if len(visited) > steps else Stop.TOLERANCE
    return finished(objective, np.array(visited[: steps + 1]), method, stop)
