"""The figures and verdicts of `valley`, and a sweep of its settings."""

import pytest
from pytest import approx
from sweeps import SEEDS, Dice, check_film, check_verdict, in_valley
from viewing import experiment

CLAIMS = {
    "careful_arrived": lambda s: s.arrives(gamma=0, lr=0.8 * s.limit),
    "swing_more": lambda s: s.travel() > s.travel(gamma=0) or s.blows_up(),
    "swing_less": lambda s: s.travel() < s.travel(gamma=0) or s.blows_up(),
    "rematch_arrived": lambda s: s.arrives(lr=1.05 * s.limit),
    "rematch_moving": lambda s: not s.blows_up(lr=1.05 * s.limit),
    "rematch_diverged": lambda s: s.blows_up(lr=1.05 * s.limit),
    "race_result": lambda s: ends_as_said(s, "momentum") and ends_as_said(s, "descent", gamma=0),
}


def ends_as_said(simulation, method, **rule):
    endings = {"arrives": simulation.arrives, "diverges": simulation.blows_up}
    return all(holds(**rule) for word, holds in endings.items() if f"{method} {word}" in simulation.caption)


def test_the_figures():
    runs = experiment("valley")
    assert [run.rule.lr for run in (runs.careful, runs.bold, runs.edge, runs.reckless)] == [0.016, 0.019, 0.02, 0.021]
    assert runs.reckless.end[1] == approx(8804, abs=1)
    assert runs.reckless_momentum.losses[-1] == approx(0.0108, abs=1e-4)
    assert (runs.swing, runs.crawl, runs.momentum_limit) == ("more", 0.04, 0.034)


def test_the_default_step_size_suits_any_valley():
    assert experiment("valley", curvatures=[1, 4000]).plain.rule.lr == 0.0004


@pytest.mark.parametrize(
    ("settings", "said", "not_said"),
    [
        ({}, "momentum arrives; gradient descent is still on its way", "swings less"),
        ({"lr": 0.035}, "momentum diverges; gradient descent diverges", "builds speed"),
        ({"lr": 0.02}, "gradient descent swings for ever", "swings more"),
        ({"gamma": 0}, "neither keeps any speed", "Even there"),
        ({"steps": 1}, "It ends at x = 144.3", "zigzag"),
    ],
)
def test_verdicts_follow_the_settings(settings, said, not_said):
    check_verdict("valley", settings, said, not_said)


@pytest.mark.parametrize("seed", SEEDS)
def test_any_settings_give_a_true_and_readable_film_or_a_reason(seed):
    check_film("valley", in_valley(Dice("valley", seed)), CLAIMS)
