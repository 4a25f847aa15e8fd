"""Typed formulas against NumPy, closed forms and finite differences."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from optim import BadInput, Momentum, descend, quadratic
from optim.formula import parse_formula
from optim.formula.limits import DEEPEST_NESTING, LARGEST_POWER, LONGEST_FORMULA
from optim.formula.names import FUNCTIONS, arity
from optim.quadratics import quadratic_form

X, Y = 0.7, 1.3
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


def at(objective):
    return np.array([X, Y][: objective.dimension])


def finite_differences(objective, point):
    steps = 1e-6 * np.eye(len(point))
    return (objective(point + steps) - objective(point - steps)) / 2e-6


@pytest.mark.parametrize(
    "text",
    [
        "x^2 + 50y^2",
        "x**2+50*y**2",
        "X² + 50·Y²",
        "f(x, y) = x^{2} + 50 × y^{2}",
        "z = [x]^2 − (−50)y y",
        "ｘ＾２\u00a0＋\u200b５０ｙ＾２",
        "𝑥² + 5e1𝑦²",
        "np.square(x) + 50*numpy.power(y, 2)",
        "lambda x, y: x.^2 + math.pow(y, 2)/0.02",
        r"$L(x,y) := \frac{1}{2}\left(2x^2 + 100 \cdot y^2\right)$",
        "½(2x² + 100y²).",
    ],
)
def test_spellings_of_the_valley(text):
    valley = parse_formula(text)
    assert valley([150, 75]) == pytest.approx(303_750)
    assert_allclose(valley.gradient(np.array([150.0, 75.0])), [300, 7500])
    assert quadratic_form(valley).curvatures == pytest.approx((2, 100))


@pytest.mark.parametrize(
    ("text", "value", "shown"),
    [
        ("50y^2 + x^2", 50 * Y**2 + X**2, "50y^2 + x^2"),
        ("2*x*y", 2 * X * Y, "2xy"),
        ("x*2*x*x", 2 * X**3, "x·2x·x"),
        ("x cos(pi x)", X * np.cos(np.pi * X), 'x "cos"(πx)'),
        ("xsinx", X * np.sin(X), 'x "sin"(x)'),
        ("sin 2x cos y", np.sin(2 * X) * np.cos(Y), '"sin"(2x) "cos"(y)'),
        ("sin x^2", np.sin(X**2), '"sin"(x^2)'),
        ("sin²x + sin(y)^2", np.sin(X) ** 2 + np.sin(Y) ** 2, '"sin"^2(x) + "sin"^2(y)'),
        ("sin x / x", np.sin(X) / X, '("sin"(x))÷x'),
        ("x⁻¹", 1 / X, "x^(−1)"),
        ("-x^2", -(X**2), "−x^2"),
        ("2^x^y", 2**X**Y, "2^(x^y)"),
        ("(x^2)^y", X ** (2 * Y), "(x^2)^y"),
        ("x^2y", X**2 * Y, "x^2 y"),
        ("e^-x^2", np.exp(-(X**2)), "e^(−x^2)"),
        ("e^(-x^2/2)", np.exp(-(X**2) / 2), "e^(−x^2/2)"),
        ("1/2x", X / 2, "1÷2 x"),
        ("1/(2x)", 0.5 / X, "1÷(2x)"),
        ("x/y/2", X / Y / 2, "x÷(y·2)"),
        ("2(x/3)", 2 * X / 3, "2·x÷3"),
        ("((x+1))/(y-2)", (X + 1) / (Y - 2), "(x + 1)÷(y − 2)"),
        ("x-(y-1)+(x+2)", 2 * X - Y + 3, "x − (y − 1) + x + 2"),
        ("x*-y", -X * Y, "x(−y)"),
        ("2|x-y|", 2 * (Y - X), "2|x − y|"),
        ("||x|-|y||", Y - X, '"abs"(|x| − |y|)'),
        ("√2x + √(x+y)", 2**0.5 * X + 2**0.5, "√(2)x + √(x + y)"),
        ("LN x + log10(y)", np.log(X) + np.log10(Y), '"ln"(x) + "log"_10(y)'),
        ("log₃x + math.log(y, 3)", np.log(X * Y) / np.log(3), '"log"_3(x) + "log"_3(y)'),
        ("max(x, y, 1)", Y, '"max"(x, y, 1)'),
        ("1e-3x + 2.5E-9", 1e-3 * X + 2.5e-9, "0.001x + 2.5·10^(−9)"),
        ("2e-x", 2 * np.e - X, "2e − x"),
    ],
)
def test_reading_and_notation(text, value, shown):
    objective = parse_formula(text)
    assert objective(at(objective)) == pytest.approx(value, rel=1e-12)
    assert objective.notation == shown
    assert_allclose(objective.gradient(at(objective)), finite_differences(objective, at(objective)), atol=1e-6)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_function_has_its_slope(name):
    inner = "x + y^2" if name == "arccosh" else "x y^2/2"
    objective = parse_formula(f"{name}({', '.join([inner, 'x - y', 'y/3'][: arity(name)])})")
    point = at(objective)
    assert_allclose(objective.gradient(point), finite_differences(objective, point), atol=1e-7)
    assert_allclose(objective.gradient(np.tile(point, (3, 1)))[2], objective.gradient(point))


def test_published_minima():
    beale = parse_formula("(1.5 − x + xy)² + (2.25 − x + xy²)² + (2.625 − x + xy³)²")
    ackley = parse_formula("-20exp(-0.2√(0.5(x²+y²))) - exp(0.5(cos 2πx + cos 2πy)) + e + 20")
    for objective, minimum in ((beale, [3.0, 0.5]), (ackley, [0.0, 0.0])):
        assert objective(minimum) == pytest.approx(0, abs=1e-14)
        assert_array_equal(objective.gradient(np.array(minimum)), 0)


def test_a_run_equals_the_run_on_the_built_in():
    typed, built_in = (
        descend(objective, Momentum(0.016, 0.7), [150, 75], 50).positions
        for objective in (parse_formula("x^2 + 50y^2"), quadratic(2, 100))
    )
    assert_allclose(typed, built_in, atol=1e-10)


@pytest.mark.parametrize(
    ("text", "dimension"), [("3", 1), ("x", 1), ("y = x^2", 1), ("y", 2), ("f(x, y) = x^2", 2), ("f(x,y) = 1", 2)]
)
@pytest.mark.parametrize("batch", [(), (4,), (2, 3), (0,)])
def test_shapes(text, dimension, batch):
    objective, points = parse_formula(text), np.ones((*batch, dimension))
    assert objective.dimension == dimension
    assert objective.value(points).shape == batch
    assert objective.gradient(points).shape == points.shape
    assert not np.shares_memory(objective.value(points), points)


@pytest.mark.parametrize(
    ("text", "x"),
    [("log x", -1), ("exp(log x)", -1), ("sqrt(x)^2", -1), ("x/x", 0), ("0 ln x", -1), ("x^(1/3)", -8), ("1/x^2", 0)],
)
def test_outside_the_domain_nothing_is_finite(text, x):
    objective = parse_formula(text)
    for points in (np.array([x], dtype=float), np.full((2, 1), float(x))):
        assert not np.isfinite(objective.value(points)).any()
        assert not np.isfinite(objective.gradient(points)).any()


@pytest.mark.parametrize(
    ("text", "point", "gradient"),
    [
        ("|x| + |y|", [0, -2], [0, -1]),
        ("max(x, y)", [1, 1], [0.5, 0.5]),
        ("hypot(x, y)", [0, 0], [0, 0]),
        ("|x|^1.5", [0], [0]),
        ("x^y", [0, 2], [0, 0]),
        ("x^0", [0], [0]),
        ("cbrt(x)", [-8], [1 / 12]),
        ("sinc(x)", [0], [0]),
        ("1/(1 + e^-x)", [-1000], [0]),
        ("softplus(x)", [1000], [1]),
    ],
)
def test_kinks_and_extremes(text, point, gradient):
    assert_allclose(parse_formula(text).gradient(np.array(point, dtype=float)), gradient)


@pytest.mark.parametrize(
    ("text", "words", "pointed_at"),
    [
        ("x + sqr(y)", "Did you mean sqrt?", "sqr"),
        ("2sine(x)", "Did you mean sin?", "sine"),
        ("x² + a y²", "the others as numbers", "a y"),
        ("x2 + y2", "x^2", "x2"),
        ("f(x) = x_(x)", "subscript", "_("),
        ("0,5x", "0.5", ",5x"),
        ("x/2y", "above or below", "y"),
        ("e^2x", "in the exponent", "x"),
        ("sin^-1(x)", "inverse", "sin"),
        ("|2|x|-1|", "two ways", "|-1"),
        ("1½x", "decimal", "½"),
        ("2 3", "operator is missing", "3"),
        ("(x + 1", "never closed", "(x"),
        ("x + 1)", "closes nothing", ")"),
        ("x + * y", "should be", "* y"),
        ("max(x)", "two arguments", "max"),
        ("f(x) = x + y", "does not take y", "y"),
        ("x + 9^9^9", "too large", "^9^9"),
        ("x + sqrt(-1)", "not a finite real", "sqrt"),
        ("x/(1-1)", "divides by zero", "1-1"),
        ("1e999x", "out of range", "1e999"),
        ("x + " * 50 + "print(1)", "Unknown name", "print"),
    ],
)
def test_faults_are_pointed_at(text, words, pointed_at):
    with pytest.raises(BadInput) as refusal:
        parse_formula(text)
    reason, excerpt, caret = str(refusal.value).splitlines()
    assert words in reason
    assert excerpt[caret.index("^") :].startswith(pointed_at)


@pytest.mark.parametrize(
    "text",
    ["", "x+" * 10**6, "(" * 900 + "x" + ")" * 900, "-" * 1500 + "x", "x^" * 900 + "x", "log_" * 400, "x^1001"],
    ids=len,
)
def test_refusals_are_short(text):
    with pytest.raises(BadInput) as refusal:
        parse_formula(text)
    assert len(str(refusal.value)) < 250


def test_formulas_at_the_limits():
    nested = parse_formula("(1+x" * DEEPEST_NESTING + ")" * DEEPEST_NESTING)
    assert nested([1]) == DEEPEST_NESTING + 1
    terms = LONGEST_FORMULA // 2
    assert parse_formula("+".join("x" * terms)).gradient(np.ones(1)) == terms
    assert parse_formula(f"(x+y)^{LARGEST_POWER}").gradient(np.full(2, 0.5))[0] == LARGEST_POWER


def test_a_refusal_does_not_import_sympy():
    script = (
        "import contextlib, sys, optim.formula\n"
        "with contextlib.suppress(ValueError): optim.formula.parse_formula('x^9^9')\n"
        "sys.exit('sympy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


PIECES = [*"xye20.,+-*/^_|()[]{}=²⁻½√π ", "sin", "log", "max", "np.", "1e9", "f(x)", r"\frac"]
PIECES += [*"w1:;\n\\θ", "[0]", "a = ", "return ", "lambda ", "def f(x):", r"\left|", r"{\displaystyle "]


@seeded
@given(st.text(max_size=20) | st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
@example("lambda :x")
def test_any_text_gives_an_objective_or_a_message(text):
    try:
        objective = parse_formula(text)
    except BadInput:
        return
    points = np.array([[0, 0], [-1, 2], [1e300, np.nan]])[:, : objective.dimension]
    assert objective.value(points).dtype == objective.gradient(points).dtype == float
    assert not set(objective.notation) & set("[]{}*-")


def combine(parts):
    forms = ["({}+{})", "({}-{})", "({}*{})", "({}/(2+{}^2))", "(-{}*sin({}))", "(2^cos({}/3)*{})", "abs({}+9*{}+0.01)"]
    return st.builds(str.format, st.sampled_from(forms), parts, parts)


@seeded
@given(st.recursive(st.sampled_from(["x", "y", "2", "0.5"]), combine, max_leaves=6))
def test_random_formulas_agree_with_python(text):
    expected = eval(text.replace("^", "**"), {"x": X, "y": Y, "sin": np.sin, "cos": np.cos})
    objective = parse_formula(text)
    point = at(objective)
    assert objective(point) == pytest.approx(expected)
    assert_allclose(objective.gradient(point), finite_differences(objective, point), rtol=1e-5, atol=1e-5)
