"""The figures and verdicts of `noise`, and a sweep of its settings."""

import numpy as np
import pytest
from pytest import approx
from sweeps import SEEDS, Dice, check_film, check_verdict, in_valley
from viewing import captions, experiment

from optim import Ema, descend
from optim.experiments.noise import INSIDE
from optim.functions import VALLEY

CLAIMS = {
    "unstable_neither": lambda s: s.blows_up(),
    "inside": lambda s: not s.blows_up(gamma=0),
}


def test_the_figures():
    runs = experiment("noise", cloud=1000)
    assert runs.widening == approx([1.82, 1.44], abs=0.005)
    assert (runs.ema_widening < 1).all()
    assert (round(INSIDE, 2), runs.arrival) == (0.86, "less")
    for cloud in (*runs.clouds, runs.averaged):
        # Four standard errors, for a standard deviation and for a share of 1000 runs.
        assert cloud.positions[-1].std(axis=0) == approx(cloud.spread, rel=4 / 2000**0.5)
        assert cloud.inside == approx(INSIDE, abs=4 * (INSIDE * (1 - INSIDE) / 1000) ** 0.5)


def test_momentum_widens_the_cloud_only_below_a_step_size():
    assert experiment("noise", lr=0.0169).widening[1] > 1 > experiment("noise", lr=0.0171).widening[1]


def test_the_average_keeps_its_share_of_the_variance():
    noise = iter(np.random.default_rng(0).standard_normal(20_000))
    state = descend(
        type(VALLEY)(lambda at: 0 * at[..., 0], lambda at: np.array([next(noise)]), 1), Ema(1, 0.7), 0, 19_000
    )
    assert state.velocities.var() == approx(experiment("noise").variance_kept, rel=0.08)


def test_the_seed_decides_the_clouds():
    first, again, other = (experiment("noise", seed=seed).momentum.positions for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize(
    ("settings", "said", "not_said"),
    [
        ({}, "Across, it is wider: 1.44", "narrower"),
        ({"lr": 0.018}, "Across, it is narrower", "Across, it is wider"),
        ({"lr": 0.025}, "Gradient descent diverges at this step size", "ellipses hold"),
        ({"lr": 0.02}, "would swing for ever even without the noise", "diverges"),
        ({"lr": 0.034}, "gradient descent diverges; momentum swings for ever", "Both methods diverge"),
        ({"lr": 0.018}, "Across, it is narrower", "rattles more"),
    ],
)
def test_verdicts_follow_the_settings(settings, said, not_said):
    check_verdict("noise", settings, said, not_said)


def test_the_theory_is_said_to_be_for_quadratics():
    assert "quadratic" in captions("noise")["only_quadratics"]


@pytest.mark.parametrize("seed", SEEDS)
def test_any_settings_give_a_true_and_readable_film_or_a_reason(seed):
    check_film("noise", in_valley(Dice("noise", seed)), CLAIMS)
