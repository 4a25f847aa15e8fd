"""Compiles a program into NumPy functions for its value and its exact gradient.

SymPy sees one operation at a time, and the chain rule joins the results. Given the whole formula it would cancel
x/x and exp(log x), which changes the domain, and its derivatives of nested formulas would grow without bound.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy as sp
from sympy.printing.numpy import NumPyPrinter

from optim.formula.derivatives import OPERANDS, chain, chain_product, value_and_slopes, whole_power
from optim.formula.names import FUNCTIONS, slots
from optim.formula.program import Program, operand_count
from optim.objective import Array, Gradient

_NAMESPACE = {"chain": chain_product} | {f"numpy_{name}": function for name, function in FUNCTIONS.items()}


@dataclass(frozen=True)
class _Operand:
    value: sp.Symbol
    slopes: tuple[sp.Expr, ...]
    """Its derivative in each variable."""


class _Assignments:
    """A program as lines of `symbol = expression`.

    Symbols are named by their height in the stack and used again, so a long formula over a grid holds few arrays.
    """

    def __init__(self, program: Program, dimension: int, fixed: int = 0) -> None:
        """After the variables come so many `fixed` ones, in which no derivative is taken."""
        names, self.dimension = slots(dimension + fixed), dimension
        self.variables = [sp.Symbol(name) for name in names]
        self.constants: dict[sp.Symbol, np.float64] = {}
        self.for_value: list[tuple[sp.Symbol, sp.Expr]] = []
        self.for_gradient: list[tuple[sp.Symbol, sp.Expr]] = []
        self.stack: list[_Operand] = []
        for item in program:
            if isinstance(item, float):
                self._push_constant(item)
            elif item in names:
                self._push(sp.Symbol(item), [sp.Integer(int(item == name)) for name in names[:dimension]])
            else:
                self._apply(item)

    def _push_constant(self, number: float) -> None:
        # As a symbol it keeps every bit, and NumPy's rules apply to it: no exceptions and no complex roots.
        symbol = sp.Symbol(f"constant{len(self.constants)}")
        self.constants[symbol] = np.float64(number)
        self.stack.append(_Operand(symbol, (sp.S.Zero,) * self.dimension))

    def _apply(self, operation: str) -> None:
        operands = [self.stack.pop() for _ in range(operand_count(operation))][::-1]
        exponent = self.constants.get(operands[-1].value, 0) if operation == "^" else 0
        whole = exponent >= 1 and exponent == int(exponent)
        value, partials = whole_power(int(exponent)) if whole else value_and_slopes(operation)
        symbols = {placeholder: operand.value for placeholder, operand in zip(OPERANDS, operands, strict=False)}
        slopes = [sp.S.Zero] * self.dimension
        for partial, operand in zip(partials, operands, strict=True):
            for axis, inner in enumerate(operand.slopes):
                if inner != 0:
                    outer = partial.xreplace(symbols)
                    plain = outer.is_Number or inner.is_Number or outer in self.constants
                    slopes[axis] += outer * inner if plain else chain(outer, inner)
        self._push(value.xreplace(symbols), slopes)

    def _push(self, value: sp.Expr, slopes: list[sp.Expr]) -> None:
        height = len(self.stack)
        for axis, slope in enumerate(slopes):  # before the value, which overwrites an operand that they read
            if not slope.is_Number:
                slopes[axis] = sp.Symbol(f"slope{height}_{axis}")
                self.for_gradient.append((slopes[axis], slope))
        symbol = sp.Symbol(f"value{height}")
        self.for_value.append((symbol, value))
        self.for_gradient.append((symbol, value))
        self.stack.append(_Operand(symbol, tuple(slopes)))

    def compiled(self, lines: list[tuple[sp.Symbol, sp.Expr]], results: list[sp.Expr]) -> Callable[..., Any]:
        return sp.lambdify(
            self.variables,
            results,
            modules=[_NAMESPACE | {symbol.name: number for symbol, number in self.constants.items()}],
            printer=NumPyPrinter({"fully_qualified_modules": False, "allow_unknown_functions": True}),
            cse=lambda outputs: (lines, outputs),
            docstring_limit=0,
        )


def value_and_partials(program: Program, dimension: int, fixed: int) -> Callable[..., list[Any]]:
    """From a number or an array for each variable to the value, and the derivative in each of the first."""
    assignments = _Assignments(program, dimension, fixed)
    (result,) = assignments.stack
    return assignments.compiled(assignments.for_gradient, [result.value, *result.slopes])


def value_and_gradient(program: Program, dimension: int) -> tuple[Callable[[Array], Array], Gradient]:
    """The two functions of an `Objective`. Wherever the value is not finite, neither is the gradient."""
    assignments = _Assignments(program, dimension)
    (result,) = assignments.stack
    compute_value = assignments.compiled(assignments.for_value, [result.value])
    compute_both = assignments.compiled(assignments.for_gradient, [result.value, *result.slopes])

    @np.errstate(all="ignore")
    def value(points: Array) -> Array:
        points = np.asarray(points, dtype=float)
        (height,) = compute_value(*_by_variable(points))
        return np.full(points.shape[:-1], height)[()]

    @np.errstate(all="ignore")
    def gradient(points: Array) -> Array:
        points = np.asarray(points, dtype=float)
        if points.ndim == 1:  # a run asks for one point at each step, and scalars are far quicker than arrays
            height, *slopes = compute_both(*points)
            return np.array(slopes if math.isfinite(height) else [height] * dimension, dtype=float)
        height, *slopes = compute_both(*_by_variable(points))
        gradients = np.empty(points.shape)
        for axis, slope in enumerate(slopes):
            gradients[..., axis] = slope
        is_finite = np.isfinite(height)
        if np.count_nonzero(is_finite) < is_finite.size:
            return np.where(is_finite[..., None], gradients, np.asarray(height)[..., None])
        return gradients

    return value, gradient


def _by_variable(points: Array) -> Array:
    """`np.moveaxis` would take longer than most formulas."""
    return points.transpose(-1, *range(points.ndim - 1))
