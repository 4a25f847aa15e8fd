"""The names that a formula may use, and what NumPy computes for each."""

from collections.abc import Callable
from typing import Any

import numpy as np

VARIABLES = ("x", "y")
"""The usual names."""
CONSTANTS = {"π": np.pi, "e": np.e}


def _erf(values: Any) -> Any:
    from scipy.special import erf  # slow to import, and rarely wanted

    return erf(values)


_FROM_NUMPY = (
    *("sin", "cos", "tan", "arcsin", "arccos", "arctan", "arctan2"),
    *("sinh", "cosh", "tanh", "arcsinh", "arccosh", "arctanh", "sinc"),
    *("exp", "expm1", "log", "log2", "log10", "log1p", "logaddexp"),
    *("sqrt", "cbrt", "hypot", "abs", "sign", "floor", "ceil", "round"),
)

FUNCTIONS: dict[str, Callable[..., Any]] = {name: getattr(np, name) for name in _FROM_NUMPY} | {
    "ln": np.log,
    "max": np.maximum,
    "min": np.minimum,
    "clip": lambda u, low, high: np.minimum(np.maximum(u, low), high),
    "sec": lambda u: 1 / np.cos(u),
    "csc": lambda u: 1 / np.sin(u),
    "cot": lambda u: 1 / np.tan(u),
    "sech": lambda u: 1 / np.cosh(u),
    "relu": lambda u: np.maximum(u, 0.0),
    "sigmoid": lambda u: 1 / (1 + np.exp(-u)),
    "softplus": lambda u: np.logaddexp(0.0, u),
    "erf": _erf,
}

OPERATORS_BY_NAME = ("square", "power", "exp2", "reciprocal", "negative", "add", "subtract", "multiply", "divide")
"""NumPy's functions that a mathematician writes with an operator."""

ALIASES = {
    "pi": "π",
    "√": "sqrt",
    "∛": "cbrt",
    "absolute": "abs",
    "fabs": "abs",
    "sgn": "sign",
    "rint": "round",
    "maximum": "max",
    "minimum": "min",
    "pow": "power",
    "float_power": "power",
    "true_divide": "divide",
    "cosec": "csc",
    "expit": "sigmoid",
    **{f"a{name}": f"arc{name}" for name in ("sin", "cos", "tan", "tan2", "sinh", "cosh", "tanh")},
}

_TAKE_TWO = ("arctan2", "hypot", "logaddexp", "max", "min", "power", "add", "subtract", "multiply", "divide")


def slots(count: int) -> tuple[str, ...]:
    """What a program calls its variables, so that no name of the user's gets into it."""
    return (*VARIABLES, *(f"slot{number}" for number in range(len(VARIABLES), count)))[:count]


def arity(function: str) -> int:
    """How many arguments it takes. `max` and `min` also take more, and `log` also takes a base."""
    return 3 if function == "clip" else 2 if function in _TAKE_TWO else 1
