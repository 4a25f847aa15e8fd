"""Each operation as a SymPy expression, with its derivative in each operand."""

from functools import cache
from typing import Any

import numpy as np
import sympy as sp

from optim.formula.program import operand_count

OPERANDS = u, v, w = sp.symbols("u v w", real=True)

chain = sp.Function("chain")
"""A product that is computed by `chain_product`."""


def chain_product(outer: Any, inner: Any) -> Any:
    """A product in which zero beats infinity, so that the tip of the cone √(x² + y²) has gradient 0."""
    product = outer * inner
    if isinstance(product, float) and product == product:  # one ordinary point, as at each step of a run
        return product
    if not np.count_nonzero(product != product):  # the rows of a table, or many runs at once
        return product
    return np.where((outer == 0) | (inner == 0), 0.0, product)[()]


def _numpy(function: str, *operands: sp.Expr) -> sp.Expr:
    """A call that SymPy knows nothing about, and so cannot rewrite."""
    return sp.Function(f"numpy_{function}")(*operands)


def _larger(first: sp.Expr, second: sp.Expr, sign: int = 1) -> sp.Expr:
    """Written with abs, whose slope at 0 is 0, so that a tie gets the mean of the two slopes."""
    return (first + second + sign * sp.Abs(first - second)) / 2


_OPERATORS = {"+": u + v, "-": u - v, "*": u * v, "/": u / v, "^": u**v}

_DEFINITIONS = {
    **{name: getattr(sp, name)(u) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{f"arc{name}": getattr(sp, f"a{name}")(u) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{name: getattr(sp, name)(u) for name in ("exp", "log", "ln", "sqrt", "erf")},
    **dict.fromkeys(("sign", "floor", "ceil", "round"), sp.S.Zero),  # flat between their jumps
    "arctan2": sp.atan2(u, v),
    "sec": 1 / sp.cos(u),
    "csc": 1 / sp.sin(u),
    "cot": sp.cos(u) / sp.sin(u),
    "expm1": sp.exp(u) - 1,
    "log1p": sp.log(1 + u),
    "log2": sp.log(u, 2),
    "log10": sp.log(u, 10),
    "abs": sp.Abs(u),
    "max": _larger(u, v),
    "min": _larger(u, v, -1),
    "relu": _larger(u, sp.S.Zero),
}

_above_low = (1 + sp.sign(u - v)) / 2
_below_high = (1 + sp.sign(w - _numpy("max", u, v))) / 2

# SymPy's own forms of these are 0/0 or inf/inf at ordinary points, or complex for negative u.
_SLOPES = {
    "^": (chain(v, u ** (v - 1)), chain(u**v, sp.log(u))),
    "cbrt": (1 / (3 * _numpy("cbrt", u) ** 2),),
    "hypot": tuple(chain(side, 1 / _numpy("hypot", u, v)) for side in (u, v)),
    "sinc": (chain(sp.cos(sp.pi * u) - _numpy("sinc", u), 1 / u),),
    "sech": (-_numpy("sech", u) * sp.tanh(u),),
    "sigmoid": (_numpy("sigmoid", u) * _numpy("sigmoid", -u),),
    "softplus": (_numpy("sigmoid", u),),
    "logaddexp": (_numpy("sigmoid", u - v), _numpy("sigmoid", v - u)),
    "clip": (_above_low * _below_high, (1 - _above_low) * _below_high, 1 - _below_high),
}


@cache
def value_and_slopes(operation: str) -> tuple[sp.Expr, tuple[sp.Expr, ...]]:
    """The operation on the first of `OPERANDS`, and its partial derivatives."""
    operands = OPERANDS[: operand_count(operation)]
    value = _OPERATORS[operation] if operation in _OPERATORS else _numpy(operation, *operands)
    definition = _DEFINITIONS.get(operation, value)
    return value, _SLOPES.get(operation) or tuple(definition.diff(operand) for operand in operands)


@cache
def whole_power(exponent: int) -> tuple[sp.Expr, tuple[sp.Expr, ...]]:
    """The same for the commonest operation of all, in a form that is quicker to compute."""
    return u**exponent, ((u**exponent).diff(u), sp.S.Zero)
