"""Agreement with PyTorch, and runs that come from Python."""

import json
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from manim_momentum import trace
from optim import BadInput, Momentum

ABOUT, *CASES = json.loads(Path(__file__).with_name("torch_values.json").read_text())
RACE = {key: ABOUT[key] for key in ("function", "start", "steps")}


def only(run, **settings):
    (found,) = trace("race", runs=[run], **settings).values()
    return found


@pytest.mark.parametrize("case", CASES, ids=lambda case: " ".join(map(str, case["run"].values())))
def test_every_method_follows_pytorch(case):
    """PyTorch's Nesterov keeps the look-ahead point, which for the other methods is the position."""
    assert only(case["run"], **RACE).lookaheads[ABOUT["kept"]] == pytest.approx(np.array(case["path"]), abs=1e-9)


def test_our_nesterov_is_one_plain_step_from_pytorchs():
    run = only({"method": "nesterov", "lr": 0.01, "schedule": "cosine", "warmup": 5}, **RACE)
    ours = run.lookaheads - run.step_sizes[:, None] * run.objective.gradient(run.lookaheads)
    assert run.positions[1:] == pytest.approx(ours, abs=1e-13)


class Tensor:
    """As much of a tensor as an optimizer's run uses."""

    def __init__(self, values, **_):
        self.values, self.data = np.array(values), self

    def tolist(self):
        return self.values.tolist()

    def new_tensor(self, values):
        return Tensor(values)

    def copy_(self, other):
        self.values = other.values

    def detach(self):
        return self


class SignDescent:
    def __init__(self, params, lr):
        self.param_groups = [{"params": params, "lr": lr}]

    def step(self, closure):
        closure()
        (tensor,), lr = self.param_groups[0].values()
        tensor.values = tensor.values - lr * np.sign(tensor.grad.values)


def test_a_function_that_makes_an_optimizer_is_a_run(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", SimpleNamespace(tensor=Tensor, float64=float))
    run = only({"rule": lambda p: SignDescent(p, 1), "warmup": 2}, function="x^2 + y^2", start=(9, -9), steps=3)
    assert (run.method, run.positions.tolist()) == ("SignDescent", [[9, -9], [8.5, -8.5], [7.5, -7.5], [6.5, -6.5]])
    assert run.step_sizes.tolist() == [0.5, 1, 1]
    for maker, cause in ((lambda p: 3, "gave 3"), (lambda: 3, "could not make"), (SignDescent([], 1), "already has")):
        with pytest.raises(BadInput, match=cause):
            only(maker, **RACE)


def test_without_pytorch_such_a_run_says_so(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(BadInput, match="PyTorch is not installed"):
        only(lambda p: p, **RACE)
    with pytest.raises(BadInput, match="a rule such as Momentum"):
        only(Momentum, **RACE)


def test_with_pytorch_its_own_optimizers_take_our_methods_paths():
    torch = pytest.importorskip("torch")
    training = {"schedule": "cosine", "warmup": 5, "weight_decay": 0.1, "clip": 0.5}
    theirs = only({"rule": lambda p: torch.optim.Adam(p, lr=0.1), **training}, **RACE)
    assert theirs.positions == pytest.approx(
        only({"method": "adam", "lr": 0.1, **training}, **RACE).positions, abs=1e-9
    )
    searched = only(lambda p: torch.optim.LBFGS(p, line_search_fn="strong_wolfe"), **RACE)
    assert (searched.method, searched.outcome) == ("LBFGS", "arrived")


@pytest.mark.parametrize("kind", [np.array, list, lambda rows: [Tensor(row) for row in rows]])
def test_an_array_of_positions_is_a_run(kind):
    run = only(kind([[3.0, 4], [1, 2], [0, 1]]), function="x^2 + y^2")
    assert (run.method, run.losses.tolist()) == ("logged", [25, 5, 1])


def test_positions_may_bring_their_losses_and_be_many_or_blow_up():
    path = np.outer([0, 1, 2, np.inf], [2, 3, 6])
    run = only({"positions": path, "losses": [9, 4, 50, np.inf], "label": "mine"})
    assert np.diff(run.positions, axis=0) == pytest.approx(np.array([[7, 0], [7, 0]]))
    assert (run.losses.tolist(), run.verdict) == ([9, 4, 50], "diverged")


@pytest.mark.parametrize(
    ("run", "cause"),
    [
        ([[1, 2], [3]], "one row of the same length"),
        ([], "must be real numbers"),
        ([[1, 2], [np.nan, 1], [0, 0]], "nan or inf in row 1"),
        ({"positions": [[1, 2]], "losses": [1, 2]}, "1 rows, but there are 2 losses"),
        ({"positions": [[1, 2]], "schedule": "cosine"}, "does not apply to a logged run"),
        (np.ones((4, 3)), "has 3 parameter"),
    ],
)
def test_bad_positions_are_refused(run, cause):
    with pytest.raises(BadInput, match=cause):
        only(run, function="x^2 + y^2")
