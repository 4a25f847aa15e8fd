"""A model on its data: the loss that runs go down, and what a picture of the fit needs."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from optim.fitting.losses import LOSSES, MeanLoss, Model
from optim.fitting.reading import FitInputs, read_data
from optim.fitting.tabulated import tabulated
from optim.formula.named import shown_name
from optim.objective import Array, Objective

MOST_EXACT_ROWS, SAMPLE_ROWS = 2000, 1000
"""Above the first, the ground is that of a sample of the second, unless a small formula gives it exactly."""
MOST_DOTS = 300


class ShownRows(NamedTuple):
    rows: NDArray[np.int64]
    """Which rows they are, counted as in `Trajectory.batch`."""
    inputs: Array
    """Rows × the model's columns."""
    targets: Array


class Fit:
    def __init__(self, reading: FitInputs, loss: str, seed: int) -> None:
        self._inputs, self._targets, self._seed = reading.inputs, reading.targets, seed
        self.loss, self.target, self.row_count = loss, reading.target, len(reading.targets)
        self.parameters = tuple(reading.model.free)
        """As they were typed, in order of first use."""
        self.columns = tuple(reading.model.given)
        """Those that the model reads, in order of first use."""
        self.notation = reading.model.notation
        """The model, for display."""
        self._variables = tuple(token.text for token in reading.model.free.values())
        self._model = Model(reading.model.program, len(self.parameters), len(self.columns))

    @cached_property
    def objective(self) -> Objective:
        """The loss over every row."""
        whole, is_quick = self._over(slice(None))
        if is_quick or self.row_count <= MOST_EXACT_ROWS:
            return whole
        return replace(whole, sample=self._over(self._sample(SAMPLE_ROWS))[0])

    def on_rows(self, rows: NDArray[np.int64]) -> Objective:
        """The loss over some rows alone, as a minibatch feels it."""
        return self._over(rows)[0]

    def ground(self, window: Array) -> Objective:
        """The loss to draw in and around a window. Its cost does not grow with the rows."""
        is_quick = self._model.is_linear and self.loss == "squared"
        return self.objective if is_quick else tabulated(self.objective.rough, window)

    @property
    def ground_rows(self) -> int | None:
        """The size of the sample that the ground is made from, which a picture must state. None if it is exact."""
        return SAMPLE_ROWS if self.objective.sample else None

    def dots(self, most: int = MOST_DOTS) -> ShownRows:
        """Every row, or a seeded sample of them. A picture must say so if they are fewer than `row_count`."""
        return self.rows(self._sample(most))

    def rows(self, chosen: ArrayLike) -> ShownRows:
        rows = np.asarray(chosen, dtype=np.int64)
        return ShownRows(rows, self._inputs[:, rows].T, self._targets[rows])

    def output(self, parameters: ArrayLike, inputs: ArrayLike) -> Array:
        """The model's value at each row of `inputs`, which is rows × `columns`. Two classes meet where it is 0."""
        table = np.asarray(inputs, dtype=float)
        features = self._model.features((table if table.ndim > 1 else table[:, None]).T)
        return self._model.output(np.asarray(parameters, dtype=float), features)

    def predict(self, parameters: ArrayLike, inputs: ArrayLike) -> Array:
        """The same on the scale of the target, so for the logistic loss it is the probability of a 1."""
        output = self.output(parameters, inputs)
        return (1 + np.tanh(output / 2)) / 2 if self.loss == "logistic" else output

    def _over(self, rows: slice | NDArray[np.int64]) -> tuple[Objective, bool]:
        """Also whether its cost is the same for any number of rows."""
        mean = MeanLoss(self._model, LOSSES[self.loss], self._inputs[:, rows], self._targets[rows])
        value, gradient = (quick := mean.as_quadratic()) or (mean.value, mean.full_gradient)
        target = shown_name(self.target)
        each = f'"logloss"({self.notation}, {target})' if self.loss == "logistic" else f"({self.notation} − {target})^2"
        notation = f"1÷{self.row_count} Σ{each}"
        objective = Objective(value, gradient, len(self.parameters), notation, variables=self._variables)
        return replace(objective, rows=mean, is_convex=self._model.is_linear), quick is not None

    def _sample(self, size: int) -> NDArray[np.int64]:
        """At even gaps along an order that keeps like rows together, which is far truer than a blind draw."""
        if size >= self.row_count:
            return np.arange(self.row_count)
        offset = np.random.default_rng(self._seed).random()
        return np.sort(self._like_with_like[((np.arange(size) + offset) * self.row_count / size).astype(int)])

    @cached_property
    def _like_with_like(self) -> NDArray[np.int64]:
        """The rows are halved again and again, by each column in turn."""
        columns, order = [self._targets, *self._inputs], np.random.default_rng(self._seed).permutation(self.row_count)
        for depth in range(SAMPLE_ROWS.bit_length()):
            column = columns[depth % len(columns)]
            parts = np.array_split(order, 2**depth)
            order = np.concatenate([part[np.argsort(column[part], kind="stable")] for part in parts])
        return order


def read_fit(path: Path, model: str, target: str, loss: str = "squared", seed: int = 0) -> Fit:
    return Fit(read_data(path, model, target, has_classes=loss == "logistic"), loss, seed)
