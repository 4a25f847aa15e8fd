"""The figures and verdicts of `nesterov`, and a sweep of its settings."""

import numpy as np
import pytest
from pytest import approx
from sweeps import SEEDS, Dice, check_film, check_verdict, in_valley
from viewing import experiment, rounding_dust

from optim import theory

CLAIMS = {
    "overshoots": lambda s: s.path(steps=2)[2, 1] * s.settings.start[1] < 0,
    "no_overshoot": lambda s: s.path(steps=2)[2, 1] * s.settings.start[1] >= 0,
    "push_reverses": lambda s: np.diff(s.path(ahead=True, steps=2)[:, 1]).prod() < 0,
    "damping_diverged": lambda s: s.blows_up(ahead=True),
    "damping_less": lambda s: not s.blows_up(ahead=True),
    "not_faster": lambda s: abs(s.path(ahead=True)[-1, 0]) > abs(s.path()[-1, 0]),
}


def test_the_figures():
    runs = experiment("nesterov")
    assert runs.momentum.positions[:3, 1] == approx([75, -15, -60])
    assert runs.nesterov.positions[:4, 1] == approx([75, -15, 15.6, -7.4], abs=0.05)
    assert [runs.rate_across(run) for run in (*runs.pair, runs.plain)] == approx([0.837, 0.581, 0.2], abs=5e-4)
    assert runs.envelope(runs.momentum, 20)[0, 1] == approx(86.1, abs=0.05)
    assert [runs.effective_gamma(curvature) for curvature in (2, 100)] == approx([0.68, -0.14], abs=0.004)
    assert [run.losses[-1] for run in (*runs.heavy_pair, *runs.pair)] == approx([1566, 22.9, 0.444, 1.492], rel=2e-3)
    assert (runs.nesterov_limit, runs.momentum_limit) == approx((0.014167, 0.034), abs=1e-6)
    assert [(run.rule.lr, run.outcome) for run in runs.bold_pair] == [(0.016, "arrived"), (0.016, "diverged")]


def test_envelopes_hold_the_swings():
    runs = experiment("nesterov")
    for run in runs.pair:
        bound = theory.envelope(run.rule, 100, 75) * runs.rate_across(run) ** np.arange(51)
        assert (np.abs(run.positions[:, 1]) <= bound * (1 + 1e-9)).all()


@pytest.mark.parametrize(
    ("settings", "said", "not_said"),
    [
        ({"gamma": 0.999}, "γ = 0.9997", "γ = 1."),
        ({}, "Calmer is not faster", "damps less"),
        ({"lr": 0.015}, "Here Nesterov diverges", "brake pays"),
        ({"lr": 0.01}, "or with Nesterov to 0.", "harder still"),
        ({"lr": 0.01}, "y goes 75, 0, −52.5", "turns it back"),
    ],
)
def test_verdicts_follow_the_settings(settings, said, not_said):
    check_verdict("nesterov", settings, said, not_said)


@pytest.mark.parametrize("settings", [{"lr": 0.01, "gamma": 0.9}])
def test_no_rounding_dust_is_printed(settings):
    assert rounding_dust("nesterov", **settings) == []


@pytest.mark.parametrize("seed", SEEDS)
def test_any_settings_give_a_true_and_readable_film_or_a_reason(seed):
    check_film("nesterov", in_valley(Dice("nesterov", seed)), CLAIMS)
