"""The figures and verdicts of `cancellation`, and a sweep of its settings."""

import numpy as np
import pytest
from pytest import approx
from sweeps import SEEDS, Dice, check_film, check_verdict, in_valley
from viewing import experiment, rounding_dust

CLAIMS = {
    "signs_across": lambda s: s.flips(1) and not s.flips(0),
    "signs_both": lambda s: s.flips(1) and s.flips(0),
    "travel_less": lambda s: s.travel() < s.travel(gamma=0),
    "travel_more": lambda s: s.travel() > s.travel(gamma=0),
    "travel_rescued": lambda s: s.blows_up(gamma=0) and not s.blows_up(),
    "travel_diverged": lambda s: s.blows_up(gamma=0) and s.blows_up(),
}


def test_the_figures():
    runs = experiment("cancellation")
    assert runs.kept(6) == approx([1, 0.167], abs=5e-4)
    assert (*runs.moves(0), *runs.moves(1)) == approx((4.7, 12.9, 84, 39), rel=0.01)
    assert (runs.momentum.travel[1], runs.plain.travel[1]) == approx((595, 1418), abs=0.5)
    assert runs.momentum.losses[-1] == approx(0.00775, abs=1e-5)
    assert np.sign(runs.momentum.positions[:7, 1]).tolist() == [1, -1, -1, 1, 1, -1, -1]
    shares = [runs.kept(step)[1] for step in range(2, 22)]
    assert (min(shares), max(shares), runs.one_way_steps) == approx((0.003, 0.40, 22), abs=0.003)


@pytest.mark.parametrize(
    ("settings", "said", "not_said"),
    [
        ({}, "is calmer: it travels 595 across, against 1,418", "not calmer"),
        ({"lr": 0.011}, "not calmer", "is calmer"),
        ({"lr": 0.016}, "not calmer: it travels 482 across, against 300", "is calmer"),
        ({"lr": 1}, "change sign on both axes", "do not change sign"),
        ({"gamma": 0.9}, "further from the floor at 49 of the 50 steps", "is calmer"),
    ],
)
def test_verdicts_follow_the_settings(settings, said, not_said):
    check_verdict("cancellation", settings, said, not_said)


@pytest.mark.parametrize("settings", [{"gamma": 0.9}, {"lr": 0.01}])
def test_no_rounding_dust_is_printed(settings):
    assert rounding_dust("cancellation", **settings) == []


@pytest.mark.parametrize("seed", SEEDS)
def test_any_settings_give_a_true_and_readable_film_or_a_reason(seed):
    check_film("cancellation", in_valley(Dice("cancellation", seed)), CLAIMS)
