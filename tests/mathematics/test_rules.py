import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from optim import (
    Adagrad,
    Adam,
    BadInput,
    Ema,
    GradientDescent,
    Momentum,
    Nesterov,
    RmsProp,
    descend,
    descend_batch,
    quadratic,
    theory,
)
from optim.callables import from_function
from optim.formula import parse_formula
from optim.functions import CUBIC, VALLEY
from optim.presets import PRESETS
from optim.racing.solvers import solve
from optim.rules import SOLVERS

seeded = settings(derandomize=True, database=None, max_examples=60, deadline=None)
gammas = st.floats(0, 0.95)
kinds = st.sampled_from([Momentum, Ema, Nesterov])


@pytest.mark.parametrize(
    ("rule", "end", "loss", "y_travel"),
    [
        (GradientDescent(0.016), (29.5025207, 6.06210958e-10), 870.4, 300),
        (GradientDescent(0.019), (21.61946094, 0.38653314), 474.9, 1418),
        (GradientDescent(0.02), (19.48286903, 75), 281_630, 7500),
        (Momentum(0.016, 0.7), (-0.04361403, 0.00875917), 0.00574, 482),
        (Nesterov(0.012, 0.7), (1.22165782, 6.49354137e-11), 1.492, 173),
    ],
)
def test_published_valley_runs(rule, end, loss, y_travel):
    """The end points are from hsmyy/zhihuzhuanlan, momentum.ipynb."""
    run = descend(VALLEY, rule, (150, 75), 50)
    assert run.end == pytest.approx(end, rel=1e-6)
    assert run.losses[-1] == pytest.approx(loss, rel=1e-3)
    assert run.travel[1] == pytest.approx(y_travel, abs=0.5)


@pytest.mark.parametrize(
    ("rule", "end"),
    [
        (GradientDescent(0.4), (-0.943467, -0.000073)),
        (Momentum(0.6, 0.5), (0.007188, 0.002553)),
        (Adagrad(2), (-0.002295, 0)),
    ],
)
def test_published_in_dive_into_deep_learning(rule, end):
    assert descend(quadratic(0.2, 4), rule, (-5, -2), 20).end == pytest.approx(end, abs=1e-5)


@pytest.mark.parametrize(
    ("rule", "first", "second"),
    [
        # On x² from 1, whose gradient is 2x.
        (Adagrad(0.1), 0.9, 0.9 - 0.1 * 1.8 / (4 + 1.8**2) ** 0.5),
        (RmsProp(0.01), 0.9, 0.9 - 0.01 * 1.8 / (0.99 * 0.04 + 0.01 * 1.8**2) ** 0.5),
        (Adam(0.1), 0.9, 0.9 - 0.1 * ((0.9 * 0.2 + 0.18) / 0.19) / ((0.999 * 0.004 + 0.00324) / 0.001999) ** 0.5),
        (Ema(0.5, 0.9), 0.9, 0.9 - 0.09 - 0.09),
        (Nesterov(0.05, 0.5), 0.9, 0.85 - 0.085),
    ],
)
def test_two_steps_by_hand(rule, first, second):
    assert descend(quadratic(2), rule, 1, 2).positions[:, 0] == pytest.approx([1, first, second], abs=1e-7)


@seeded
@given(st.lists(st.floats(0.1, 10), min_size=1, max_size=6), st.floats(0.001, 0.19))
def test_plain_descent_has_its_closed_form_in_any_dimension(curvatures, lr):
    run = descend(quadratic(*curvatures), GradientDescent(lr), np.ones(len(curvatures)), 30)
    assert run.positions == pytest.approx((1 - lr * np.array(curvatures)) ** np.arange(31)[:, None], abs=1e-12)


@seeded
@given(gammas, st.floats(0.001, 0.03))
def test_ema_is_momentum_with_a_smaller_step_and_both_forms_agree(gamma, lr):
    ema = descend(VALLEY, Ema(lr, gamma), (3, 1), 20)
    position, velocity = np.array([3.0, 1.0]), 0
    for _ in range(20):
        velocity = gamma * velocity + VALLEY.gradient(position)
        position = position - lr * (1 - gamma) * velocity
    assert ema.end == pytest.approx(position, rel=1e-8, abs=1e-10)
    assert ema.end == pytest.approx(
        descend(VALLEY, Momentum(lr * (1 - gamma), gamma), (3, 1), 20).end, rel=1e-8, abs=1e-10
    )


@seeded
@given(kinds, gammas, st.floats(0.5, 200))
def test_runs_converge_just_below_the_stability_limit_and_blow_up_just_above(kind, gamma, curvature):
    limit = theory.largest_stable_lr(kind, curvature, gamma)
    below, above = (descend(quadratic(curvature), kind(share * limit, gamma), 1, 1500) for share in (0.98, 1.02))
    assert abs(below.end[0]) < 1e-3 < 1e3 < abs(above.end[0])
    assert (below.outcome, above.outcome) == ("arrived", "diverged")


@seeded
@given(kinds, gammas, st.floats(0.02, 0.97))
def test_the_rate_is_that_of_a_long_run(kind, gamma, share):
    rule = kind(share * theory.largest_stable_lr(kind, 1, gamma), gamma)
    rate = float(theory.rate(rule, 1))
    if rate > 0.6:
        sizes = np.abs(descend(quadratic(1), rule, 1, 900).positions[:, 0])
        scaled = sizes / rate ** np.arange(901)
        assert (scaled[800:].max() / scaled[400:500].max()) ** (1 / 400) == pytest.approx(1, abs=0.004)


@seeded
@given(gammas, st.floats(0.01, 3))
def test_characteristic_polynomials(gamma, u):
    assert theory.characteristic(Momentum(u, gamma), 1) == pytest.approx((1 + gamma - u, gamma))
    assert theory.characteristic(Nesterov(u, gamma), 1) == pytest.approx(((1 + gamma) * (1 - u), gamma * (1 - u)))


@seeded
@given(st.floats(2, 5000))
def test_no_setting_beats_the_best(stretch):
    lrs, momenta = np.meshgrid(np.linspace(0.01, 4, 120) / stretch, np.linspace(0, 0.99, 120))
    for kind, best in ((Momentum, theory.best_momentum), (Nesterov, theory.best_nesterov)):
        found = theory.worst_rate(kind(lrs, momenta), (1, stretch)).min()
        assert theory.worst_rate(best(1, stretch), (1, stretch)) <= found + 1e-6


@pytest.mark.parametrize(
    ("rule", "outcome"),
    [
        (Momentum(0.016, 0.7), "arrived"),
        (Nesterov(0.012, 0.7), "arrived"),
        (GradientDescent(0.016), "moving"),
        (GradientDescent(0.019), "moving"),
        (GradientDescent(1e-12), "moving"),
        (GradientDescent(0.02), "oscillating"),
        (GradientDescent(0.021), "diverged"),
        (Momentum(0.035, 0.7), "diverged"),
    ],
)
def test_outcomes_by_theory_and_by_observation_agree(rule, outcome):
    by_theory, by_observation = (
        descend(objective, rule, (150, 75), 50) for objective in (VALLEY, parse_formula("x^2 + 50y^2 + 1e-6 x^4"))
    )
    assert (by_theory.outlook is None, by_observation.outlook is None) == (False, True)
    assert by_theory.outcome == by_observation.outcome == outcome


@pytest.mark.parametrize(
    ("formula", "start", "rule", "outcome"),
    [
        ("x^2 - y^2", (1, 0), GradientDescent(0.1), "stalled"),
        ("ln(x)", 1, GradientDescent(0.1), "left"),
        ("x^4", 2, GradientDescent(1), "diverged"),
        ("x^2 + y^2", (0, 0), Adam(), "arrived"),
        ("x + y", (0, 0), Momentum(0.1), "left"),
    ],
)
def test_outcomes_elsewhere(formula, start, rule, outcome):
    assert descend(parse_formula(formula), rule, start, 100).outcome == outcome


def test_a_tolerance_needs_both_gradient_and_velocity_to_be_small():
    assert descend(VALLEY, GradientDescent(0.001), (50, -1), 5, tolerance=1e-3).steps == 5
    rolling = descend(quadratic(1), Momentum(1, 0.9), 1, 500, tolerance=1e-3)
    assert rolling.gradients[1] == 0
    assert (rolling.stop, rolling.steps > 50) == ("tolerance", True)


def test_trajectories_are_read_only_and_record_the_look_ahead():
    run = descend(VALLEY, Nesterov(0.012, 0.7), (150, 75), 5)
    assert run.lookaheads == pytest.approx(run.positions[:-1] + 0.7 * run.velocities[:-1])
    for values in (run.positions, run.losses, run.velocities, run.gradients, run.lookaheads):
        with pytest.raises(ValueError, match="read-only"):
            values[0] = 0


def test_overflow_ends_a_run_without_an_error():
    run = descend(CUBIC, GradientDescent(1), (-4, -4), 1000)
    assert (run.stop, np.isfinite(run.positions).all()) == ("overflow", True)


@pytest.mark.parametrize(
    ("formula", "cause"), [("ln(x)", "function is not finite"), ("sqrt(x)", "gradient is not finite")]
)
def test_a_start_that_is_not_finite_is_bad_input(formula, cause):
    with pytest.raises(BadInput, match=cause):
        descend(parse_formula(formula), Adam(), 0, 5)


def test_a_batch_is_its_runs():
    lrs = np.array([[0.004], [0.012]])
    batch = descend_batch(VALLEY.gradient, Nesterov(lrs, 0.7), np.tile([150.0, 75.0], (2, 1)), 20)
    for index, lr in enumerate(lrs[:, 0]):
        assert np.array_equal(batch[:, index], descend(VALLEY, Nesterov(lr, 0.7), (150, 75), 20).positions)


@pytest.mark.parametrize("name", PRESETS)
def test_built_in_gradients_match_differences(name):
    objective, points = PRESETS[name].objective, np.random.default_rng(0).uniform(-2, 2, (20, 2))
    assert objective.gradient(points) == pytest.approx(from_function(objective).gradient(points), rel=1e-5, abs=1e-5)


@pytest.mark.parametrize("method", SOLVERS)
def test_scipy_solvers_are_recorded(method):
    rosenbrock, start = PRESETS["rosenbrock"].objective, np.array([-1.2, 1])
    run = solve(rosenbrock, method, start, 500)
    assert (run.outcome, run.start.tolist()) == ("arrived", [-1.2, 1])
    assert run.end == pytest.approx([1, 1], abs=1e-3)
    assert np.array_equal(solve(rosenbrock, method, start, 3).positions, run.positions[:4])
