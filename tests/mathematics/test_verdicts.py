"""A verdict is a fact about the run and the function."""

import math
from dataclasses import replace

import numpy as np
import pytest
from hindsight import FUNCTIONS, Hindsight, sweep
from pytest import approx

import manim_momentum as mm
from manim_momentum.settings.spec import load_spec
from optim import Adam, GradientDescent, Momentum, Nesterov, State, descend, theory
from optim.callables import from_function
from optim.finish import Finish
from optim.formula import parse_formula
from optim.functions import RASTRIGIN, VALLEY
from optim.trajectory import clean_loss

THREE = ["gd", "momentum", "nesterov"]


def race(function, start, lr, steps, runs=THREE, gamma=0.9):
    return {"function": function, "start": start, "lr": lr, "steps": steps, "runs": runs, "gamma": gamma}


RASTRIGIN_RACE = race("rastrigin", [2, 2], 0.002, 150, ["gd", "momentum", {"method": "adam", "lr": 1}])
BEALE_RACE = race("beale", [0, 1.5], 0.005, 400, [*THREE, {"method": "adam", "lr": 0.15}])


def verdicts(settings):
    return [run.verdict for run in mm.trace("race", **settings).values()]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (RASTRIGIN_RACE, ["caught"] * 3),
        (BEALE_RACE, ["moving", "undecided", "moving", "moving"]),
        (race("(x^2-1)^2+0.3x", [1.8], 0.005, 100), ["caught", "arrived", "caught"]),
        (race("(x^2-1)^2+0.3x", [1.8], 0.005, 100, ["gd"]), ["caught"]),
        (race("x^2+y^4-y^2", [40, 0], 0.1, 300), ["saddle"] * 3),
        (race("x^2-y^2", [2, 1.5], 0.02, 100), ["falling"] * 3),
        (race("max(0,1-x)", [-1], 0.05, 100), ["arrived"] * 3),
        (race("(x+2y-7)^2+(2x+y-5)^2", [0, 0], 0.01, 100, gamma=0.99), ["converging"] * 3),
        (race("styblinski_tang", [3, -2], 0.02, 60, ["gd", {"method": "gd", "lr": 9}]), ["caught", "diverged"]),
        (race("styblinski_tang", [900, 3], 1, 300, ["BFGS"]), ["caught"]),
        (race("himmelblau", [0, -3.2], 0.002, 120), ["arrived"] * 3),  # three different minima, all of value 0
    ],
)
def test_a_race_has_the_same_verdicts_in_the_trace_and_in_any_window(settings, expected):
    assert verdicts(settings) == expected
    cramped = [[at - 0.01, at + 0.01] for at in settings["start"]]
    for window in ({}, {"window": cramped}):
        assert [run.verdict for run in load_spec("race", settings | window).experiment.field] == expected


def test_where_those_runs_end():
    adam, momentum = mm.trace("race", **RASTRIGIN_RACE)["adam"], mm.trace("race", **BEALE_RACE)["momentum"]
    assert (adam.outcome, adam.minimum) == ("arrived", approx([-2.985, -2.985], abs=1e-3))
    assert momentum.losses[[0, -1]] == approx([14.2, 0.839], rel=1e-3)


@pytest.mark.parametrize(
    ("formula", "start", "rule", "verdict"),
    [
        ("-exp(-x^2-y^2)", (4, 4), Momentum(0.1), "plateau"),
        ("-exp(-x^2-y^2)", (40, 0), GradientDescent(0.1), "plateau"),
        ("min(1, x^2)", 3, Adam(0.1), "plateau"),
        ("tanh(x)", 0, GradientDescent(50), "plateau"),
        ("exp(-x)", 0, GradientDescent(1000), "plateau"),  # flat only because its values round to zero
        ("exp(-x)", 0, GradientDescent(0.1), "moving"),
        ("cos(x) + cos(y)", (0, 0), GradientDescent(0.1), "stalled"),  # a summit
        ("x^3", 1, GradientDescent(0.3), "saddle"),
        ("x y + (x^4 + y^4)/100", (3, 3), GradientDescent(0.1), "saddle"),  # it falls along no axis
        ("x^2 + y^4 - y^2", (40, 0.1), GradientDescent(0.1), "arrived"),
        ("(x^4-16x^2+5x + y^4-16y^2+5y)/2", (0.656, 0), Momentum(0.055, 0.5), "caught"),
        ("0.3x^3 + x^2", 1, GradientDescent(0.1), "caught"),
        ("x^2/100 - 2exp(-(x-8)^2)", -3, GradientDescent(5), "caught"),
        ("(x^2 + y^2 - 1)^2", (2, 1), GradientDescent(0.02), "arrived"),
        ("max(0, |x| - 1)^2 + y^2", (3, 1), Momentum(0.05, 0.5), "arrived"),
        ("|x| + |y|", (3, 2), GradientDescent(0.035), "arrived"),
        ("|x|", 1, GradientDescent(0.3), "oscillating"),
        ("x^4 - x^2", 0.6, GradientDescent(0.55), "oscillating"),
        ("x + sin(y)", (0, 1), Adam(0.1), "falling"),
        ("-exp(x)", 0, GradientDescent(1), "falling"),
        ("x^2 - y^2", (1, 1), GradientDescent(1.2), "falling"),
        ("x^2 - y^2/100", (1, 1), GradientDescent(1.2), "diverged"),
        ("x - ln(x)", 5, GradientDescent(10), "left_domain"),
        ("1e-9 ((x^2-1)^2 + 0.3x)", 1.8, GradientDescent(2e7), "caught"),
        ("1e6 + (x^2-1)^2 + 0.3x", 1.8, GradientDescent(0.02), "caught"),
        ("((x-1000)^2-1)^2 + 0.3x", 1001.8, GradientDescent(0.02), "caught"),
        ("((1000x)^2-1)^2 + 300x", 0.0018, GradientDescent(2e-8), "caught"),
    ],
)
def test_kinds_of_ending(formula, start, rule, verdict):
    assert descend(parse_formula(formula), rule, start, 100).verdict == verdict


def test_steps_that_cannot_tell():
    # It is still going down a valley that steepens until its step is too long.
    run = descend(parse_formula("x^2 y^2 - x"), Momentum(0.05), (0, 0.3), 5)
    assert (np.diff(run.losses) < 0).all()
    assert descend(run.objective, run.rule, run.start, 1000).losses.max() > 1e6
    assert (run.verdict, run.outcome) == ("undecided", "moving")


def test_a_users_rule_takes_no_step_that_was_not_asked_for():
    class Counting:
        calls = 0

        def step(self, state, gradient):
            self.calls += 1
            move = -0.3 * np.sign(gradient(state.position))
            return State(state.position + move, move)

    run = descend(parse_formula("x^4"), rule := Counting(), 1, 50)
    assert (run.verdict, rule.calls) == ("oscillating", 50)


def test_a_run_is_caught_if_only_a_rival_finds_the_narrow_well():
    objective = parse_formula("x^2 + y^2 - 99exp(-1e6((x-5.123)^2 + (y-3.321)^2))")
    wide, narrow = (
        descend(objective, GradientDescent(0.1), (1, 1), 99),
        descend(objective, Adam(1e-5), (5.123, 3.321), 3),
    )
    assert (wide.verdict, Finish([wide, narrow]).runs[0].verdict) == ("arrived", "caught")


@pytest.mark.parametrize(
    ("formula", "start", "lr", "has_no_bottom", "missed"),
    [
        ("-1/(x^2+y^2)", (2, 1.5), 0.01, True, None),
        ("ln(x^2)", 2, 0.001, True, None),
        ("sqrt(|x|)", 2, 0.001, False, None),
        ("sin(x y)", (2e6, 1.5e6), 1, False, None),
        ("x cos(pi x)", 1.2, 0.05, False, None),  # every dip has a deeper one beyond it
        ("ln(1 + exp(-x))", 0, 1000, False, None),
        ("x^2 + y^4 - y^2", (1, 0), 0.1, False, -0.25),
    ],
)
def test_what_lies_lower(formula, start, lr, has_no_bottom, missed):
    finish = Finish([descend(parse_formula(formula), GradientDescent(lr), start, 100)])
    assert (finish.has_no_bottom, finish.missed_minimum) == (has_no_bottom, missed and approx(missed))


def turned(x, y):
    along, across = (x - 3 + y + 2) / math.sqrt(2), (x - 3 - y - 2) / math.sqrt(2)
    return along**2 + 50 * across**2 - 7


@pytest.mark.parametrize(
    "objective",
    [
        parse_formula("(x - 100)^2 + 50(y + 0.1)^2 + 4"),
        parse_formula("25.5x^2 - 49x y + 25.5y^2 + 3x"),
        parse_formula("(x + 1)(x - 3) + (10y - 1)^2/2"),
        parse_formula("|x|^2 + 50 sqrt(y^4)"),
        from_function(turned),
    ],
)
@pytest.mark.parametrize("kind", [Momentum, Nesterov])
def test_any_quadratic_is_judged_by_theory_after_three_steps(objective, kind):
    """Each has the curvatures 2 and 100."""
    limit = 2 * 1.9 / 100 / (2.8 if kind is Nesterov else 1)
    runs = [descend(objective, kind(share * limit, 0.9), (7, 5), 3) for share in (0.9999, 1, 1.0001)]
    assert [run.verdict for run in runs] == ["converging", "oscillating", "diverged"]


@pytest.mark.parametrize(
    "formula", ["x^2 + 1e-9x^4", "min(x^2, 1e4|x|)", "x^2 - 0.1exp(-1e4(x-4)^2)", "x^2 + max(0, -x)^2"]
)
def test_what_is_nearly_a_quadratic_is_not(formula):
    assert descend(parse_formula(formula), GradientDescent(0.1), 5, 3).outlook is None


def test_who_leaves_the_saddle_first():
    settings = race("x^2 - y^2", [2, 0.001], 0.02, 100, gamma=0.7)
    finish = load_spec("race", settings).experiment.finish
    leaving = [np.argmax(np.abs(run.positions[:, 1]) >= 2) or np.inf for run in finish.runs]
    assert finish.saddle == approx([0, 0])
    assert finish.first_off_saddle == [np.argmin(leaving)] == [2]


def test_a_log_that_converges_arrives_whatever_its_last_loss(tmp_path):
    rows = [f"{t},{3 * 0.8**t},{2 * 0.8**t},{13 * 0.64**t if t < 40 else 'nan'}" for t in range(41)]
    (log := tmp_path / "log.csv").write_text("\n".join(["step,x,y,loss", *rows]))
    assert verdicts({"function": "x^2+y^2", "runs": [{"file": str(log)}]}) == ["arrived"]


def test_rounding_dust_is_zero_and_small_numbers_are_not():
    assert theory.rate(Nesterov(0.01, 0.7), 100) == theory.rate(GradientDescent(0.01), 100) == 0
    assert descend(VALLEY, Momentum(0.019, 0.9), (150, 75), 2).velocities[2, 1] == 0
    for formula in ("(x+2y-7)^2 + (2x+y-5.1)^2", "x^2 - 0.2x + 0.01 + y^2", "x^2 + y^2"):
        run = descend(parse_formula(formula), Momentum(0.05, 0.5), (3, 2), 400)
        small = int(np.argmax(run.losses < 1e-11))
        assert (clean_loss(run), clean_loss(run, small)) == (0, run.losses[small])
    beside_the_minimum = descend(RASTRIGIN, GradientDescent(1e-12), (4e-9, 0), 1)
    assert clean_loss(replace(beside_the_minimum, losses=np.array([20, beside_the_minimum.losses[1]]))) == 0


@pytest.mark.parametrize("formula", FUNCTIONS)
def test_hindsight_bears_out_every_verdict(formula):
    for run, path in sweep(formula, seed=0, races=2, steps=30):
        assert Hindsight(formula, run, path).agrees(), (run.rule, run.start, run.verdict)
