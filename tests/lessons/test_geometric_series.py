"""The figures and verdicts of `geometric_series`, and a sweep of its settings."""

import numpy as np
import pytest
from pytest import approx
from sweeps import SEEDS, Dice, check_film, check_verdict, in_valley
from viewing import experiment

from optim import Momentum, descend
from optim.experiments import geometric_series as series
from optim.functions import VALLEY

CLAIMS = {
    "best_none": lambda s: not any(s.arrives(gamma=gamma) for gamma in (0, 0.9, 0.99)),
}


@pytest.mark.parametrize(("gamma", "total"), [(0, 1), (0.7, 3.33), (0.9, 10), (0.99, 100)])
def test_the_figures(gamma, total):
    runs = experiment("geometric_series", gamma=gamma)
    assert series.total(gamma) == approx(total, rel=2e-3)
    assert runs.kicked[1][5] == approx(series.partial_total(gamma, 5))
    assert np.diff(runs.on_slope[1])[-1] / np.diff(runs.on_slope[0])[-1] == approx(total, rel=0.01)
    assert abs(np.diff(runs.flipped)[-1]) == approx(series.flipping_total(gamma), rel=0.01)


def test_more_momentum_is_not_better_and_a_last_loss_is_luck():
    assert experiment("geometric_series").best.rule.gamma == 0.7
    assert descend(VALLEY, Momentum(0.016, 0.9), (150, 75), 51).losses[49:] == approx([1458, 793, 1836], abs=1)


@pytest.mark.parametrize(
    ("settings", "said", "not_said"),
    [
        ({"gamma": 0}, "both stop after one step", "keeps moving"),
        ({}, "γ = 0.7 runs lowest", "no clear order"),
        ({"lr": 0.005, "steps": 100}, "no clear order", "runs lowest"),
    ],
)
def test_verdicts_follow_the_settings(settings, said, not_said):
    check_verdict("geometric_series", settings, said, not_said)


@pytest.mark.parametrize("seed", SEEDS)
def test_any_settings_give_a_true_and_readable_film_or_a_reason(seed):
    check_film("geometric_series", in_valley(Dice("geometric_series", seed)), CLAIMS)
