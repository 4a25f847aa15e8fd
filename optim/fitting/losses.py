"""The mean loss over rows of data, and its exact gradient."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from optim.formula.program import Program, evaluate, is_linear, with_fixed_parts_apart
from optim.objective import Array, Gradient, Indices

_AT_ONCE = 12_000
"""Points × rows. Larger arrays no longer fit the processor's cache."""


class Loss(NamedTuple):
    """Of one row, from the model's output and the target."""

    value: Callable[[Array, Array], Array]
    slope: Callable[[Array, Array], Array]


def _surprise(odds: Array, target: Array) -> Array:
    """−log of the probability given to the true class, in a form that neither overflows nor cancels."""
    against = (1 - 2 * target) * odds
    return np.maximum(against, 0) + np.log1p(np.exp(-np.abs(against)))


def _surprise_slope(odds: Array, target: Array) -> Array:
    sign = 1 - 2 * target
    return sign / (1 + np.exp(-sign * odds))


SQUARED = Loss(lambda output, target: (output - target) ** 2, lambda output, target: 2 * (output - target))
LOSSES = {"squared": SQUARED, "logistic": Loss(_surprise, _surprise_slope)}


class Model:
    """A program whose variables are the parameters, and then the columns."""

    def __init__(self, program: Program, dimension: int, columns: int) -> None:
        self.dimension, self.is_linear = dimension, is_linear(program, dimension, columns)
        self._program, self._features = with_fixed_parts_apart(program, dimension, columns)

    @cached_property
    def _with_slopes(self) -> Callable[..., list[Any]]:
        from optim.formula.calculus import value_and_partials  # SymPy is large, and a linear model does without it

        return value_and_partials(self._program, self.dimension, len(self._features))

    def features(self, columns: Array) -> Array:
        """The parts that no parameter changes, such as exp(−x²), worked out once for each row."""
        values = [evaluate(part, [*[np.nan] * self.dimension, *columns]) for part in self._features]
        return np.reshape(values, (len(values), columns.shape[-1]))

    def output(self, points: Array, inputs: Array) -> Array:
        """(..., parameters) and features × rows give (..., rows)."""
        return _spread(evaluate(self._program, [*_by_parameter(points), *inputs]), points, inputs)

    def terms(self, inputs: Array) -> Array:
        """Of a linear model: its constant part, and then what multiplies each parameter, for each row.

        With one parameter set to i, its factor is the imaginary part, so no digits are lost in a subtraction.
        """
        units = np.eye(self.dimension)
        factors = evaluate(self._program, [*_by_parameter(1j * units), *inputs]).imag
        return np.vstack([self.output(np.zeros(self.dimension), inputs), _spread(factors, units, inputs)])

    def output_and_slopes(self, points: Array, inputs: Array) -> list[Array]:
        with np.errstate(all="ignore"):
            return [_spread(each, points, inputs) for each in self._with_slopes(*_by_parameter(points), *inputs)]


def _by_parameter(points: NDArray[Any]) -> list[NDArray[Any]]:
    return [points[..., axis, None] for axis in range(points.shape[-1])]


def _spread(values: Any, points: Array, inputs: Array) -> Array:
    shape = (*points.shape[:-1], inputs.shape[-1])
    return values if np.shape(values) == shape else np.full(shape, values, dtype=float)


class MeanLoss:
    """The `Rows` of an objective."""

    def __init__(self, model: Model, loss: Loss, inputs: Array, targets: Array) -> None:
        self._model, self._loss, self._inputs, self._targets = model, loss, model.features(inputs), targets
        self.count = len(targets)
        self._terms = model.terms(self._inputs) if model.is_linear else None
        self._known: dict[bytes, Array] = {}
        """On many rows: the loss and the gradient wherever a step took it, since the film asks for both again."""

    def value(self, points: Array) -> Array:
        if self.count <= _AT_ONCE:
            return self._mean(self._summed_values, points, ())
        return np.apply_along_axis(self._value_at, -1, points)[()] if points.size else points.sum(axis=-1)

    def full_gradient(self, points: Array) -> Array:
        if self.count <= _AT_ONCE:
            return self._mean(self._summed_slopes, points, points.shape[-1:])
        return np.apply_along_axis(self._both_at, -1, points)[..., 1:] if points.size else points.copy()

    def _value_at(self, point: Array) -> Array:
        known = self._known.get(point.tobytes())
        return self._mean(self._summed_values, point, ()) if known is None else known[0]

    def _both_at(self, point: Array) -> Array:
        if (key := point.tobytes()) not in self._known:
            self._known[key] = self._mean(self._summed_both, point, (len(point) + 1,))
        return self._known[key]

    @np.errstate(all="ignore")
    def gradient(self, points: Array, batch: Indices) -> Array:
        return self._summed_slopes(points, batch) / batch.shape[-1]

    def as_quadratic(self) -> tuple[Gradient, Gradient] | None:
        """Least squares over any number of rows is exactly least squares over a small triangle, by QR."""
        if self._terms is None or self._loss is not SQUARED or not np.isfinite(self._terms).all():
            return None
        table = np.column_stack([*self._terms[1:], self._targets - self._terms[0]])
        triangle = np.linalg.qr(table, mode="r") / np.sqrt(self.count)
        design, wanted = triangle[:, :-1], triangle[:, -1]
        return (
            lambda points: ((points @ design.T - wanted) ** 2).sum(axis=-1),
            lambda points: 2 * (points @ design.T - wanted) @ design,
        )

    @np.errstate(all="ignore")
    def _mean(self, summed: Callable[[Array, slice], Array], points: Array, shape: tuple[int, ...]) -> Array:
        flat, stride = points.reshape(-1, points.shape[-1]), max(_AT_ONCE // self.count, 1)
        totals = np.zeros((len(flat), *shape))
        for row in range(0, self.count, _AT_ONCE):
            for point in range(0, len(flat), stride):
                totals[point : point + stride] += summed(flat[point : point + stride], slice(row, row + _AT_ONCE))
        return (totals / self.count).reshape(points.shape[:-1] + shape)[()]

    def _summed_values(self, points: Array, rows: slice) -> Array:
        if self._terms is None:
            output = self._model.output(points, self._inputs[:, rows])
        else:
            output = points @ self._terms[1:, rows] + self._terms[0, rows]
        return self._loss.value(output, self._targets[rows]).sum(axis=-1)

    def _summed_slopes(self, points: Array, rows: slice | Indices) -> Array:
        return self._output_and_summed_slopes(points, rows)[1]

    def _summed_both(self, points: Array, rows: slice) -> Array:
        output, slopes = self._output_and_summed_slopes(points, rows)
        return np.column_stack([self._loss.value(output, self._targets[rows]).sum(axis=-1), slopes])

    def _output_and_summed_slopes(self, points: Array, rows: slice | Indices) -> tuple[Array, Array]:
        if self._terms is None:
            output, *slopes = self._model.output_and_slopes(points, self._inputs[:, rows])
        elif (terms := self._terms[:, rows]).ndim == 2:
            output = points @ terms[1:] + terms[0]
            return output, self._loss.slope(output, self._targets[rows]) @ terms[1:].T
        else:  # each point has rows of its own
            output, slopes = self._model.output(points, self._inputs[:, rows]), list(terms[1:])
        pulls = self._loss.slope(output, self._targets[rows])
        return output, np.stack([np.einsum("...r,...r->...", pulls, slope) for slope in slopes], axis=-1)
