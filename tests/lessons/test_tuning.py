"""The figures and verdicts of `tuning`, and a sweep of its settings."""

import numpy as np
import pytest
from pytest import approx
from sweeps import SEEDS, Dice, check_film, check_verdict, in_valley
from viewing import captions, experiment

from optim import theory


def test_the_figures():
    runs = experiment("tuning")
    rules = runs.best_plain, runs.best_momentum, runs.best_nesterov
    table = [(rule.lr, rule.gamma, float(theory.worst_rate(rule, (2, 100)))) for rule in rules]
    expected = [(0.019608, 0, 0.960784), (0.030702, 0.565807, 0.752201), (0.013245, 0.720049, 0.837242)]
    assert np.array(table) == approx(np.array(expected), abs=2e-6)
    assert (runs.arrivals, runs.widest_swing) == ([173, 37], approx(199.7, abs=0.05))
    stretches, counts = runs.stretched
    assert np.polyfit(np.log(stretches), np.log(counts).T, 1)[0] == approx([1, 0.5], abs=0.06)
    overshoots = [bool((run.positions < 0).any()) for run in runs.springs]
    assert overshoots == [False, False, True]


@pytest.mark.parametrize(
    ("settings", "said", "not_said"),
    [
        ({"lr": 0.04}, "y blows up", "y swings"),
        ({"gamma": 0.2, "lr": 0.001}, "x creeps and y creeps", "y swings"),
        ({"lr": 0.009, "gamma": 0}, "x creeps and y is nearly critical", "y creeps"),
    ],
)
def test_verdicts_follow_the_settings(settings, said, not_said):
    check_verdict("tuning", settings, said, not_said)


def test_the_theory_is_said_to_be_for_quadratics():
    assert "quadratic" in captions("tuning")["only_quadratics"]


@pytest.mark.parametrize("seed", SEEDS)
def test_any_settings_give_a_true_and_readable_film_or_a_reason(seed):
    check_film("tuning", in_valley(Dice("tuning", seed)))
