"""What a race chooses for the user, checked against the published minima of textbook functions."""

import math

import numpy as np
import pytest

from optim import Adam, State
from optim.callables import from_function
from optim.experiments.race import RaceExperiment
from optim.racing.settings import RaceSettings

ROSENBROCK = "(1-x)^2 + 100(y-x^2)^2"
EASOM = "-cos(x)cos(y)exp(-(x-pi)^2-(y-pi)^2)"
TEXTBOOK = {
    "sphere": ("x^2", [2], [0]),
    "ellipse": ("x^2 + 12y^2", [2, 1.5], [0, 0]),
    "far bowl": ("(x-100)^2+(y-50)^2", [0, 0], [100, 50]),
    "small bowl": ("1e6(x-0.002)^2 + 4e6y^2", [0, 0.001], [0.002, 0]),
    "narrow well": ("cos(y) exp(-(x-3)^2-(y-3)^2)", [1.5, 1.5], [3, 3.04725]),
    "Rosenbrock": (ROSENBROCK, [-1.2, 1], [1, 1]),
    "Beale": ("(1.5-x+x y)^2+(2.25-x+x y^2)^2+(2.625-x+x y^3)^2", [1, 1], [3, 0.5]),
    "Booth": ("(x+2y-7)^2+(2x+y-5)^2", [0, 0], [1, 3]),
    "Matyas": ("0.26(x^2+y^2)-0.48x y", [8, -3], [0, 0]),
    "Himmelblau": ("(x^2+y-11)^2+(x+y^2-7)^2", [0, 0], [3, 2]),
    "three humps": ("2x^2-1.05x^4+x^6/6+x y+y^2", [2, 2], [0, 0]),
    "six humps": ("(4-2.1x^2+x^4/3)x^2+x y+(-4+4y^2)y^2", [1, 1], [-0.0898, 0.7126]),
    "Easom": (EASOM, [2, 2], [math.pi, math.pi]),
    "McCormick": ("sin(x+y)+(x-y)^2-1.5x+2.5y+1", [0, 0], [-0.54719, -1.54719]),
    "Goldstein-Price": (
        "(1+(x+y+1)^2(19-14x+3x^2-14y+6x y+3y^2))(30+(2x-3y)^2(18-32x+12x^2+48y-36x y+27y^2))",
        [0.5, -0.5],
        [0, -1],
    ),
    "Branin": ("(y-5.1x^2/(4pi^2)+5x/pi-6)^2+10(1-1/(8pi))cos(x)+10", [6, 10], [math.pi, 2.275]),
    "Styblinski-Tang": ("(x^4-16x^2+5x+y^4-16y^2+5y)/2", [0, 0], [-2.903534, -2.903534]),
    "Freudenstein-Roth": ("(-13+x+((5-y)y-2)y)^2+(-29+x+((y+1)y-14)y)^2", [0.5, -2], [11.4128, -0.8968]),
    "Boyd-Vandenberghe": ("exp(x+3y-0.1)+exp(x-3y-0.1)+exp(-x-0.1)", [-1, 1], [-math.log(2) / 2, 0]),
    "Bazaraa": ("(x-2)^4+(x-2y)^2", [0, 3], [2, 1]),
    "quartic": ("x^4+y^4", [2, 1.5], [0, 0]),
    "kinks": ("|x|+3|y|", [2, 1.5], [0, 0]),
    "entropy": ("x ln(x) + y ln(y)", [2, 1.5], [1 / math.e, 1 / math.e]),
    "double well": ("(x^2-1)^2+0.3x", [1.8], [-1.03558]),
}


def race(function, **settings):
    return RaceExperiment(RaceSettings.check({"function": function, **settings}))


def in_view(experiment, points):
    low, high = experiment.window.T
    return bool(np.all((low < points) & (points < high)))


def is_at(run, minimum):
    return math.dist(run.end, minimum) < 0.02 * math.dist(run.start, minimum)


@pytest.mark.parametrize(("function", "start", "minimum"), TEXTBOOK.values(), ids=TEXTBOOK)
def test_a_textbook_function_gives_a_race_to_its_minimum(function, start, minimum):
    experiment = race(function, start=start)
    assert in_view(experiment, minimum)
    assert any(is_at(run, minimum) and run.outcome == "arrived" for run in experiment.field)
    assert np.ptp(experiment.window, axis=1).max() < 6 * math.dist(start, minimum)
    for run in experiment.field:
        assert in_view(experiment, run.positions)
        assert math.dist(run.end, start) > 0.15 * math.dist(start, minimum)
        assert run.losses[-1] < run.losses[0]


@pytest.mark.parametrize("name", ["sphere", "ellipse", "far bowl", "small bowl", "narrow well"])
def test_every_method_reaches_an_easy_minimum(name):
    function, start, minimum = TEXTBOOK[name]
    methods = ["gd", "momentum", "ema", "nesterov", "adagrad", "rmsprop", "adam", "BFGS"]
    assert [run.method for run in race(function, start=start, runs=methods).field if is_at(run, minimum)] == methods


def test_plain_descent_is_not_hurried_to_the_bottom_in_one_step():
    (run,) = race("x^2", runs=["gd"]).field
    assert abs(run.positions[5, 0]) > 0.1 * abs(run.start[0])


def test_the_banana_is_in_view_and_even_plain_descent_can_be_waited_for():
    assert in_view(race(ROSENBROCK, start=[-1.2, 1]), [[-1, 1], [0, 0], [1, 1]])
    assert in_view(race(ROSENBROCK), [[-1, 1], [0, 0], [1, 1]])
    assert is_at(race(ROSENBROCK, start=[-1.2, 1], runs=["gd"]).field[0], [1, 1])


def test_adaptive_methods_get_steps_that_suit_a_built_in_function():
    for run in race("valley", runs=["adam", "adagrad", "rmsprop"]).field:
        assert run.steps == 50
        assert run.losses[-1] < 0.01 * run.losses[0]


@pytest.mark.parametrize(
    ("function", "minimum"),
    [
        ("(x-2)^2 + (y-1.5)^2", [2, 1.5]),
        (EASOM, [math.pi, math.pi]),
        ("x - 5ln(x-5) + y^2", [10, 0]),
        ("x exp(-x^2-y^2)", [-math.sqrt(0.5), 0]),
        ("3x - x^3", [-1]),
        ("x^10 + y^2", [0, 0]),
        ("x^2 + 10sin(x)", [-1.30644]),
        ("-exp(-100x^2 - 100y^2)", [0, 0]),
    ],
)
def test_a_start_is_found_from_which_the_minimum_is_reached(function, minimum):
    experiment = race(function)
    assert in_view(experiment, minimum)
    assert any(is_at(run, minimum) for run in experiment.field)


@pytest.mark.parametrize(("function", "saddle"), [("x^2-y^2", [0, 0]), ("(x-3)(y+1)", [3, -1])])
def test_the_runs_pass_a_saddle_in_view_at_one_step_size(function, saddle):
    experiment = race(function)
    assert in_view(experiment, np.add(saddle, [[0.5, 0.5], [-0.5, -0.5]]))
    assert len({run.rule.lr for run in experiment.field}) == 1
    assert -100 < min(run.losses[-1] for run in experiment.field) < -1
    for run in experiment.field:
        assert np.linalg.norm(run.positions - saddle, axis=1).min() < 0.3 * math.dist(run.start, saddle)


@pytest.mark.parametrize("settings", [{"start": [2, 1.5]}, {"start": [2, 1.5], "lr": 0.1, "steps": 100}])
def test_a_saddle_is_in_view_from_a_start_that_runs_away_from_it(settings):
    experiment = race("x^2-y^2", **settings)
    assert in_view(experiment, [0, 0])
    assert np.ptp(experiment.window, axis=1).max() < 15


def test_a_minimum_is_sought_when_the_way_downhill_leads_to_none():
    assert any(is_at(run, [3, 0.5]) for run in race("beale", start=[0, 1.5]).field)


@pytest.mark.parametrize(
    ("function", "settings"),
    [
        ("beale", {"start": [0, 1.5], "steps": 400, "runs": [{"method": "momentum", "lr": 0.005}]}),
        ("rastrigin", {"start": [2, 2], "steps": 150, "runs": [Adam(1)]}),
    ],
)
def test_a_built_in_window_gives_way_to_runs_that_settle_outside_it(function, settings):
    experiment = race(function, **settings)
    assert not in_view(race(function), experiment.field[0].end)
    assert in_view(experiment, experiment.field[0].positions)


def test_runs_that_can_only_reach_a_saddle_are_given_time_to_rest_on_it():
    assert all(is_at(run, [0, 0]) for run in race("x^2+y^4-y^2", start=[40, 0]).field)


def test_a_caught_run_is_shown_the_lower_well():
    experiment = race("(x^2-1)^2+0.3x", start=[1.8], runs=["gd"])
    assert is_at(experiment.field[0], [0.96015])
    assert in_view(experiment, [-1.03558])


def test_a_fall_that_only_levels_out_is_not_raced_to_where_it_rounds_to_zero():
    assert np.ptp(race("exp(x)").window) < 10


def test_given_numbers_are_kept_however_poor():
    runs = ["gd", {"method": "nesterov", "lr": 7, "gamma": 0.1}, {"method": "adam", "beta1": 0.5}, Adam()]
    experiment = race("x^2 + 12y^2", start=[0.3, -9], steps=17, lr=1e-7, gamma=0.35, window=[-10, 10], runs=runs)
    plain, nesterov, tried, adam = (run.rule for run in experiment.field)
    assert (plain.lr, nesterov.lr, nesterov.gamma, tried.beta1, adam.lr) == (1e-7, 7, 0.1, 0.5, 0.001)
    assert {(*run.start, run.steps) for run in experiment.field} == {(0.3, -9, 17)}
    assert experiment.window.tolist() == [[-10, 10], [-10, 10]]


def test_the_steps_suit_a_given_step_size():
    (run,) = race("x^2", lr=0.005, runs=["gd"]).field
    needed = math.log(0.01) / math.log(1 - 2 * 0.005)
    assert needed < run.steps < 2 * needed


def test_a_python_function_gets_the_choices_of_its_formula():
    typed, coded = race("cosh(x) + 5y^2"), race(from_function(lambda x, y: math.cosh(x) + 5 * y * y))
    assert [(run.rule, run.steps) for run in coded.field] == [(run.rule, run.steps) for run in typed.field]


def test_trials_cost_no_more_for_a_longer_race():
    def extra_gradients(steps):
        asked = []
        bowl = from_function(lambda x, y: x * x + 300 * y * y, lambda x, y: asked.append(x) or (2 * x, 600 * y))
        race(bowl, start=[2, 1], steps=steps, runs=["gd"])
        return len(asked) - steps

    assert extra_gradients(30_000) == extra_gradients(15_000) < 20_000


def test_a_users_own_rule_is_run_once():
    class Counting:
        calls = 0

        def step(self, state, gradient):
            self.calls += 1
            return State(0.5 * state.position, state.velocity)

    rule = Counting()
    assert race("x^2 + y^2", runs=["gd", rule]).field[1].steps == rule.calls >= 100
