"""The figures and verdicts of `local_minimum`, and a sweep of its settings."""

import pytest
from pytest import approx
from sweeps import SEEDS, Dice, check_film, check_verdict, for_any_lesson
from viewing import experiment

from optim.experiments.local_minimum import CREST, passing

CLAIMS = {
    "ball_escapes": lambda s: s.escapes(),
    "ball_held": lambda s: not s.escapes(),
    "ball_settles": lambda s: not s.escapes(),
    "replay": lambda s: s.escapes() and not s.escapes(0),
}


def test_the_figures():
    runs = experiment("local_minimum")
    assert runs.careful.end[0] == approx(0.01166, abs=1e-5)
    assert [runs.fate(run) for run in (runs.careful, runs.plain, runs.ball)] == ["settles", "settles", "escapes"]
    assert runs.ball.positions[[1, 2, 19], 0] == approx([2.718, 2.22250, -5.39656], abs=1e-5)
    assert (int(passing(runs.ball, 0)), int(passing(runs.ball, CREST)) + 1) == (5, 11)
    assert (runs.ball.exit_step, runs.ball.outcome) == (19, "left")
    assert runs.threshold == approx(0.80376, abs=1e-5)
    assert [(run.rule.gamma, run.exit_step) for run in runs.near_threshold] == [(0.8, None), (0.81, 28)]
    assert runs.jumper.rule.lr == 0.38
    assert [run.end[0] for run in (*runs.lucky, *runs.unlucky)] == approx([2.7468, -2.9035, -2.9035, 2.7468], abs=1e-4)


@pytest.mark.parametrize(
    ("settings", "said", "not_said"),
    [
        ({}, "passes the crest at step 11", "stays in the dip"),
        ({"gamma": 0.6}, "in the dip", "rolls"),
        ({"lr": 0.4}, "jumps the dip", "One ball settles"),
        ({"lr": 0.25, "steps": 2}, "still on its way", "rocks"),
    ],
)
def test_verdicts_follow_the_settings(settings, said, not_said):
    check_verdict("local_minimum", settings, said, not_said)


@pytest.mark.parametrize("seed", SEEDS)
def test_any_settings_give_a_true_and_readable_film_or_a_reason(seed):
    dice = Dice("local_minimum", seed)
    settings = for_any_lesson(dice)
    settings["lr"] = dice.pick(0.2, dice.size(-1.5, 0), dice.size(-6, 1))
    settings["start"] = dice.pick(3, 5, 0.1, dice.size(-1, 0.69))
    check_film("local_minimum", settings, CLAIMS)
