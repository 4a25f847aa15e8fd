"""What wraps the loop, what a run records of it, and the verdicts of such runs."""

import csv
import io

import numpy as np
import pytest
from viewing import ROOT

from manim_momentum import trace
from manim_momentum.export.trace import write_trace
from optim import BadInput, Momentum, Newton, State, Training, descend, descend_batch
from optim.functions import BEALE, ROSENBROCK

BOWL = {"function": "(x - 4)^2 + 10(y - 1)^2", "start": (7, 3)}
CURVATURES, BOTTOM = np.array([2, 20]), np.array([4, 1])
GEYSER = {"data": ROOT / "examples" / "faithful.csv", "model": "w*eruptions + b", "target": "waiting"}
ERUPTIONS, WAITS = np.loadtxt(GEYSER["data"], delimiter=",", skiprows=4).T


def one(steps, on=BOWL, **run):
    (found,) = trace("race", **on, runs=[run], **({"steps": steps} if steps else {})).values()
    return found


def test_a_training_that_changes_nothing_changes_no_bit():
    plain = descend(BEALE, Momentum(0.004), (1, 1.6), 50)
    assert descend(BEALE, Momentum(0.004), (1, 1.6), 50, training=Training(seed=3)).record is None
    wrapped = descend(BEALE, Momentum(0.004), (1, 1.6), 50, training=Training(clip=1e12))
    assert np.array_equal(wrapped.positions, plain.positions)


def test_each_step_is_made_of_what_was_recorded():
    training = {"schedule": "cosine", "warmup": 5, "weight_decay": 0.1, "clip": 30, "batch": 50}
    run, t = one(20, GEYSER, method="momentum", lr=0.01, gamma="t/(t+3)", **training), np.arange(20)
    assert run.step_sizes == pytest.approx(0.01 * (1 + np.cos(np.pi * t / 20)) / 2 * np.minimum(1, (t + 1) / 5))
    assert run.gammas == pytest.approx(t / (t + 3))
    velocity = np.zeros(2)
    for step, (w, b) in enumerate(run.positions[:-1]):
        rows = run.batch(step)
        errors = w * ERUPTIONS[rows] + b - WAITS[rows]
        slope = 2 * np.array([(errors * ERUPTIONS[rows]).mean(), errors.mean()])
        felt = slope * min(1, 30 / np.linalg.norm(slope)) + 0.1 * np.array([w, b])
        assert run.felt[step] == pytest.approx(felt)
        assert run.carried[step] == pytest.approx(-run.step_sizes[step] * run.gammas[step] * velocity)
        assert run.pushes[step] == pytest.approx(-run.step_sizes[step] * felt)
        velocity = run.gammas[step] * velocity + felt


def test_an_epoch_uses_every_row_once_and_the_next_is_shuffled_anew():
    run = one(6, GEYSER, method="gd", lr=0.01, batch=100)
    first, second = (np.concatenate([run.batch(start + step) for step in range(3)]) for start in (0, 3))
    assert sorted(first) == sorted(second) == list(range(272)) != list(first) != list(second)
    assert one(6, GEYSER, method="gd", lr=0.01, batch=272).batch(0) is None


def test_noise_has_its_size_and_follows_the_seed():
    run = one(2000, method="gd", lr=0.01, noise=0.5)
    assert np.cov((run.felt - run.gradients[:-1]).T) == pytest.approx(0.25 * np.eye(2), abs=0.025)
    again, other = (one(9, BOWL | {"seed": 5}, method="gd", lr=0.01, noise=0.5, **own) for own in ({"seed": 0}, {}))
    assert np.array_equal(again.positions, run.positions[:10])
    assert not np.array_equal(other.end, again.end)


def test_nesterov_with_a_growing_momentum_is_the_textbooks():
    before = point = np.array([7.0, 3.0])
    for t in range(30):
        ahead = point + t / (t + 3) * (point - before)
        before, point = point, ahead - 0.04 * CURVATURES * (ahead - BOTTOM)
    assert one(30, method="nesterov", lr=0.04, gamma="t/(t+3)").end == pytest.approx(point)


def test_newton_takes_the_exact_step_and_seeks_saddles_too():
    x, y = start = np.array([-1.2, 1.0])
    hessian = [[2 - 400 * y + 1200 * x**2, -400 * x], [-400 * x, 200]]
    step = start - np.linalg.solve(hessian, ROSENBROCK.gradient(start))
    assert descend(ROSENBROCK, Newton(), start, 1).end == pytest.approx(step)
    assert descend_batch(ROSENBROCK.gradient, Newton(), np.array([start, start]), 1)[1, 1] == pytest.approx(step)
    assert one(None, method="newton").arrival == 1
    assert one(1, method="newton", clip=2).felt[0] / CURVATURES == pytest.approx(
        -one(1, method="newton", clip=2).pushes[0]
    )
    assert one(9, {"function": "x^2 - y^2", "start": (1, 1)}, method="newton").verdict == "saddle"
    assert one(9, {"function": "cos(x)", "start": 0.3}, method="newton").verdict == "stalled"


def test_a_rule_of_the_users_is_trained_too():
    class Left:
        def step(self, state, gradient):
            return State(state.position - 1, state.velocity)

    assert one(4, rule=Left(), schedule="linear", start=(0, 0)).positions[:, 0].tolist() == [0, -1, -1.75, -2.25, -2.5]


@pytest.mark.parametrize(
    ("steps", "run", "verdict"),
    [
        (200, {"method": "gd", "lr": 0.03, "noise": 0.2}, "arrived"),
        (200, {"method": "gd", "lr": 0.03, "noise": 1}, "hovering"),
        (200, {"method": "adam", "lr": 0.1, "noise": 5}, "hovering"),
        (30, {"method": "gd", "lr": 0.01, "noise": 0.5}, "moving"),
        (30, {"method": "momentum", "lr": 0.01, "gamma": 0.97, "noise": 0.01}, "moving"),
        (20, {"method": "gd", "lr": 0.01, "noise": 1, "schedule": "cosine"}, "stalled"),
        (200, {"method": "gd", "lr": 0.03, "noise": 1, "weight_decay": 1}, "held"),
        (50, {"method": "gd", "lr": 0.11, "noise": 1}, "diverged"),
    ],
)
def test_a_noisy_verdict_is_the_same_for_every_seed(steps, run, verdict):
    runs = [one(steps, **run, seed=seed) for seed in range(10)]
    assert {str(each.verdict) for each in runs} == {verdict}
    if run["noise"] == 1 and verdict == "hovering":  # where the last step alone would have said either
        assert len({bool(np.linalg.norm(each.end - BOTTOM) < 0.02 * np.hypot(3, 2)) for each in runs}) == 2


@pytest.mark.parametrize(
    ("steps", "run", "verdict"),
    [
        (200, {"lr": 0.05, "schedule": "cosine"}, "arrived"),
        (20, {"lr": 0.01, "schedule": "cosine"}, "stalled"),  # at a constant step, theory would promise an arrival
        (20, {"lr": 0.01, "schedule": "0.5^t"}, "stalled"),
        (20, {"lr": 0.01, "schedule": "1/sqrt(1 + t)"}, "moving"),
        (20, {"lr": 0.01, "warmup": 10}, "moving"),
        (100, {"lr": 0.12, "schedule": "linear"}, "arrived"),  # too large a step, but only at first
        (30, {"lr": 1, "schedule": "linear"}, "diverged"),
        (200, {"lr": 0.2, "clip": 1}, "oscillating"),
        (50, {"lr": 0.095, "weight_decay": 2}, "diverged"),  # stable without its decay
        (5, {"lr": 0.01, "weight_decay": 2}, "converging"),
        (200, {"lr": 0.05, "weight_decay": 0.001}, "arrived"),
    ],
)
def test_verdicts_under_schedules_clipping_and_decay(steps, run, verdict):
    assert one(steps, method="gd", **run).verdict == verdict


def test_decay_holds_a_run_where_the_pulls_balance():
    for run in (one(None, method=method, weight_decay=1) for method in ("gd", "nesterov", "adam")):
        assert run.end == pytest.approx(CURVATURES * BOTTOM / (CURVATURES + 1), abs=0.05)
        assert (run.verdict, run.arrival) == ("held", None)
    clipped = one(400, method="gd", lr=0.03, weight_decay=1, clip=1)
    assert (np.linalg.norm(clipped.end), clipped.verdict) == (pytest.approx(1, abs=0.01), "held")
    decoupled = one(1500, method="adamw", lr=0.05, weight_decay=0.5, beta2=0.99)
    assert (decoupled.end[0], decoupled.verdict) == (pytest.approx(1 / 0.5, abs=0.01), "held")
    assert one(200, {"function": "x^2 - y^2", "start": (1, 1)}, method="gd", lr=0.1, weight_decay=3).verdict == "held"


@pytest.mark.parametrize("method", ["gd", "nesterov", "adam"])
@pytest.mark.parametrize(
    "run", [{"schedule": "cosine", "warmup": 9}, {"clip": 1}, {"noise": 0.3}, {"start": (-300, 40)}], ids=str
)
def test_a_chosen_step_size_suits_the_training(method, run):
    assert one(None, method=method, **run).verdict == "arrived"


def test_trace_lists_what_changes():
    write_trace({"a": one(4, method="gd", lr=0.01, schedule="linear")}, text := io.StringIO())
    rows = list(csv.DictReader(io.StringIO(text.getvalue())))
    assert ([row["lr"] for row in rows], "gamma" in rows[0]) == (["0.01", "0.0075", "0.005", "0.0025", ""], False)


@pytest.mark.parametrize(
    ("run", "cause"),
    [
        ({"batch": 4}, "run 1: batch = 4 needs a loss from data"),
        ({"schedule": "cosin"}, "Did you mean cosine"),
        ({"schedule": "1 - t/10"}, "gives -0.1 at t = 11"),
        ({"schedule": "0.9^k"}, "k is not known"),
        ({"gamma": "t/3"}, "gives 1 at t = 3"),
        ({"gamma": "1.2"}, "below 1"),
        ({"start": [1]}, "run 1: start = .1.0. must have 2"),
        ({"color": "orange"}, "must look like"),
        ({"method": "BFGS", "clip": 1}, "does not apply to BFGS"),
    ],
)
def test_bad_trainings_are_refused(run, cause):
    with pytest.raises(BadInput, match=cause):
        one(30, **{"method": "momentum"} | run)
