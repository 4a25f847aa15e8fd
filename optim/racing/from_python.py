"""Runs that only Python can give: an array of positions, and an optimizer of PyTorch's."""

from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

import numpy as np

from optim.errors import BadInput, quote
from optim.notices import tell
from optim.objective import Array, Gradient, Objective
from optim.recorded import LoggedRun
from optim.recorded.unnamed import default_names
from optim.rules import State

_MAKER = "lambda p: torch.optim.RAdam(p, lr=0.1)"


def is_array(value: Any) -> bool:
    return isinstance(value, list | tuple) or hasattr(value, "__array__")


def makes_optimizer(value: Any) -> bool:
    """A function, or one of PyTorch's classes. A class of rules is neither."""
    return callable(value) and (hasattr(value, "zero_grad") if isinstance(value, type) else not hasattr(value, "step"))


def _plain(value: Any) -> Any:
    """A tensor may track gradients or live on another device, where NumPy cannot read it."""
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return value.tolist() if hasattr(value, "detach") else value


def as_array(value: Any) -> Array:
    try:
        if is_array(value) and not np.iscomplexobj(plain := _plain(value)) and np.size(plain) and np.ndim(plain):
            return np.array(plain, dtype=float)
    except (ValueError, TypeError):
        pass
    raise ValueError("must be real numbers, with one row of the same length for each step.")


def logged_run(positions: Array, losses: Array | None) -> LoggedRun:
    """Like a log, it ends before its first row with nan or inf."""
    positions = positions.reshape(len(positions), -1)
    losses = np.full(len(positions), np.nan) if losses is None else losses.ravel()
    if len(losses) != len(positions):
        raise BadInput(
            f"positions has {len(positions)} rows, but there are {len(losses)} losses. Log both at each step."
        )
    is_finite = np.asarray(np.isfinite(positions).all(axis=1))
    rows = int(np.append(is_finite, False).argmin())
    if not rows or is_finite[rows:].any():
        raise BadInput(f"positions has nan or inf in row {rows}, counted from 0. Remove that row.")
    if rows > 2 and (positions == positions[0]).all():
        tell("Every row of positions is the same. If a loop appended one array again and again, append a copy of it.")
    known = np.where(np.isfinite(losses), losses, np.nan)[:rows]
    names = default_names(positions.shape[1])
    return LoggedRun("", positions[:rows], known, names, np.arange(rows), overflowed=rows < len(positions))


@dataclass(frozen=True)
class TorchRule:
    """One run of an optimizer on a single tensor, to which we hand the gradient."""

    lr: float
    optimizer: Any = field(repr=False)
    tensor: Any = field(repr=False)
    objective: Objective = field(repr=False)

    @property
    def class_name(self) -> str:
        return type(self.optimizer).__name__

    def step(self, state: State, gradient: Gradient) -> State:
        def closure() -> float:
            point = np.array(self.tensor.tolist())
            self.tensor.grad = self.tensor.new_tensor(gradient(point).tolist())
            return float(self.objective(point))

        self.tensor.data.copy_(self.tensor.new_tensor(state.position.tolist()))
        self.optimizer.step(closure)
        position = np.array(self.tensor.tolist())
        return State(position, position - state.position)


def torch_rule(make: Callable[..., Any], objective: Objective, start: Array) -> TorchRule:
    try:
        torch = import_module("torch")
    except ImportError:
        raise BadInput(
            f"A function as a run must make an optimizer, as {_MAKER} does, and PyTorch is not installed. "
            "Install it, or give a rule with a step method."
        ) from None
    tensor = torch.tensor(start.tolist(), dtype=torch.float64, requires_grad=True)
    try:
        optimizer = make([tensor])
    except (TypeError, ValueError) as error:
        raise BadInput(f"The run's function could not make an optimizer: {error}. Write it like {_MAKER}.") from error
    groups = getattr(optimizer, "param_groups", ())
    if not (own := [group for group in groups if any(each is tensor for each in group["params"])]):
        raise BadInput(
            f"The run's function gave {quote(optimizer)}. It must give an optimizer of the parameters that it is "
            f"handed, as {_MAKER} does."
        )
    return TorchRule(float(own[0].get("lr") or np.nan), optimizer, tensor, objective)
