"""The one loop that runs every rule."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from optim.errors import BadInput, quote
from optim.history import Stop
from optim.objective import Array, Gradient, Objective
from optim.rules import RULES, Rule, State, check_result, method_name
from optim.training import Record, Trained, Training
from optim.trajectory import Trajectory

OVERFLOW = 1e100
"""Past this size a coordinate or a loss has overflowed; its square still fits in a float."""
RETAKES = 24
"""How often a noisy run is taken again for its verdict."""
RETAKEN_ROWS = 3e7
"""Fewer retakes are made where they would visit more rows of data than this."""


def _at_start(start: Array) -> State:
    return State(start, np.zeros_like(start))


def _states(rule: Rule, gradient: Gradient, state: State) -> Iterator[State]:
    while True:
        state = rule.step(state, gradient)
        yield state


def check_start(objective: Objective, start: ArrayLike) -> Array:
    """The start as an array, if a run can begin there."""
    point = np.atleast_1d(np.array(start, dtype=float))
    shown = f"start = {quote(point.tolist())}"
    if point.shape != (objective.dimension,):
        raise BadInput(f"{shown} must have {objective.dimension} number(s), one for each variable of the function.")
    with np.errstate(all="ignore"):
        if not abs(objective(point)) < OVERFLOW:
            raise BadInput(
                f"{shown} is a point where the function is not finite, or above 1e100. Start somewhere else."
            )
        if not np.isfinite(objective.gradient(point)).all():
            raise BadInput(f"{shown} is a point where the gradient is not finite. Start a little to one side.")
    return point


def descend(
    objective: Objective,
    rule: Rule,
    start: ArrayLike,
    steps: int,
    *,
    tolerance: float | None = None,
    window: ArrayLike | None = None,
    training: Training | None = None,
) -> Trajectory:
    """Run `rule` for `steps` steps.

    It stops sooner only on overflow, on leaving the domain, or once the norms of both gradient and velocity are
    below `tolerance`. The `window` never stops a run; it only decides its `exit_step`.
    """
    first = _at_start(check_start(objective, start))
    if training and not training.is_plain:
        training.check(objective, steps)
        rule = Trained(rule, replace(training, steps=steps), objective.rows)
    run = _steps_from(steps, objective, rule, first, tolerance)
    return run if window is None else replace(run, window=np.array(window, dtype=float))


def _steps_from(
    steps: int, objective: Objective, rule: Rule, first: State, tolerance: float | None = None
) -> Trajectory:
    positions = np.empty((steps + 1, objective.dimension))
    positions[0] = first.position
    probes = np.empty((steps, objective.dimension))
    taken, stop, state = 0, Stop.STEPS, first
    memories: list[Any] | None = [] if isinstance(rule, Trained) else None

    def probed_gradient(point: Array) -> Array:
        probes[taken] = point
        return objective.gradient(point)

    with np.errstate(all="ignore"):
        for state in islice(_states(rule, probed_gradient, first), steps):
            if not taken:
                check_result(rule, state, first.position)
            size = sum(map(abs, state.position.tolist()))  # for so few numbers, NumPy is slower
            if not size < OVERFLOW:
                stop = Stop.DOMAIN if np.isnan(size) else Stop.OVERFLOW
                break
            if memories is not None:
                probes[taken] = state.memory.probe
                memories.append(state.memory)
            taken += 1
            positions[taken] = state.position
            if tolerance is not None and _at_rest(objective, state, tolerance):
                stop = Stop.TOLERANCE
                break

    bare = rule.rule if isinstance(rule, Trained) else rule
    run = finished(objective, positions[: taken + 1], method_name(bare), stop)
    # A user's rule may count its calls or draw random numbers, so it takes no step that was not asked for.
    can_go_on = run.stop is Stop.STEPS and type(bare) in RULES.values()
    go_on = partial(_steps_from, objective=objective, rule=rule, first=state) if can_go_on else None
    run = replace(run, rule=bare, probes=probes[: run.steps], go_on=go_on)
    return _with_record(run, rule, memories or []) if isinstance(rule, Trained) else run


def _with_record(run: Trajectory, trained: Trained, memories: list[Any]) -> Trajectory:
    training = trained.training
    record = Record.of(memories[: run.steps], trained, len(run.start))
    if training.is_noisy and run.go_on and run.objective:
        record = replace(record, retakes=cache(partial(_retakes, run.objective, trained, run.start, run.steps)))
    return replace(run, training=training, record=record)


def _retakes(objective: Objective, trained: Trained, start: Array, steps: int) -> Array:
    rows = trained.training.batch or (objective.sample and objective.rows and objective.rows.count) or 1
    copies = min(RETAKES, int(RETAKEN_ROWS / (max(rows, 20) * max(steps, 1))))
    if not copies:
        return np.empty((steps + 1, 0, len(start)))
    rule = replace(trained, training=replace(trained.training, seed=0), copies=(copies,))
    return descend_batch(objective.gradient, rule, np.tile(start, (copies, 1)), steps)


def finished(objective: Objective, positions: Array, method: str, stop: Stop) -> Trajectory:
    """The trajectory through some positions, up to the first at which the loss has overflowed or is undefined."""
    losses = objective(positions)  # one call for all is far quicker than one per step
    rows = len(losses)
    if len(bad := np.flatnonzero(~(np.abs(losses) < OVERFLOW))):
        rows, stop = bad[0], Stop.DOMAIN if np.isnan(losses[bad[0]]) else Stop.OVERFLOW
    return Trajectory(positions[:rows], losses[:rows], method, objective, stop=stop)


def _at_rest(objective: Objective, state: State, tolerance: float) -> bool:
    return bool(max(np.linalg.norm(objective.gradient(state.position)), np.linalg.norm(state.velocity)) < tolerance)


def descend_batch(gradient: Gradient, rule: Rule, starts: Array, steps: int) -> Array:
    """The positions of many runs made at once, of shape (steps + 1, *starts.shape).

    The rule's numbers may be arrays that broadcast against `starts`. Runs that overflow stay at ±OVERFLOW.
    """
    positions = np.empty((steps + 1, *starts.shape))
    positions[0] = starts
    with np.errstate(all="ignore"):
        for row, state in enumerate(islice(_states(rule, gradient, _at_start(starts)), steps), start=1):
            positions[row] = state.position
    np.nan_to_num(positions, copy=False, nan=OVERFLOW).clip(-OVERFLOW, OVERFLOW, out=positions)
    positions.setflags(write=False)
    return positions
