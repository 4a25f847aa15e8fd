"""The lowest point of a squared loss in two parameters, and the shape of the ground around it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from optim.fitting.fit import Fit, ShownRows
from optim.objective import Array, Objective

_MARGIN = 0.14
"""Of a window, as a share of the basin's reach."""
_SQUAREST, _MOST_WIDENING = 1.45, 3.5


def best_on(fit: Fit, dots: ShownRows, start: Array) -> Array:
    """The least-squares setting for some rows, downhill from `start`."""
    from scipy.optimize import least_squares  # slow to import

    def misses(setting: Array) -> Array:
        return np.nan_to_num(fit.output(setting, dots.inputs) - dots.targets, nan=1e50).clip(-1e50, 1e50)

    with np.errstate(all="ignore"):
        return np.asarray(least_squares(misses, start, x_scale="jac", xtol=1e-13, ftol=1e-13, gtol=None).x)


@dataclass(frozen=True, eq=False)
class Basin:
    objective: Objective
    best: Array

    @cached_property
    def least(self) -> float:
        return float(self.objective(self.best))

    @cached_property
    def hessian(self) -> Array:
        nudges, gradient = np.diag(1e-5 * np.abs(self.best) + 1e-8), self.objective.gradient
        with np.errstate(all="ignore"):
            rows = (gradient(self.best + nudges) - gradient(self.best - nudges)) / (2 * nudges.diagonal()[:, None])
        return (rows + rows.T) / 2

    @property
    def is_a_point(self) -> bool:
        """Whether the ground rises every way from the best setting."""
        (first, mixed), (_, second) = self.hessian.tolist()
        return first > 0 and second > 0 and mixed**2 < (1 - 1e-8) * first * second

    @property
    def curvatures(self) -> Array:
        """The gentle one, and then the steep one."""
        return np.linalg.eigvalsh(self.hessian).astype(float)

    @property
    def narrowness(self) -> float:
        gentle, steep = self.curvatures.tolist()
        return steep / max(gentle, 1e-16 * steep)

    @property
    def directions(self) -> Array:
        """Rows: along the floor, and across it."""
        return np.linalg.eigh(self.hessian)[1].T

    def reach(self, rise: float) -> Array:
        """How far each parameter alone must move for the loss to rise so much."""
        return np.sqrt(2 * rise / self.hessian.diagonal())

    def walk(self, heading: Array, rise: float, window: Array) -> Array:
        """From the best setting, until the loss has risen by `rise` or the edge of the window is near."""
        with np.errstate(divide="ignore"):
            room = (np.where(heading > 0, window[:, 1], window[:, 0]) - self.best) / heading
        way = self.best + np.linspace(0, 0.8 * np.abs(room).min(), 400)[:, None] * heading
        is_low = np.logical_and.accumulate(self.objective(way) <= self.least + rise)
        return way[max(is_low.sum() - 1, 1)]

    def window(self, places: Array, rise: float, aspect: float | None = None) -> Array:
        """Rows of (low, high) that hold some places. If it can be, it is widened to one scale for both parameters."""
        margin = _MARGIN * self.reach(rise)
        low, high = places.min(axis=0) - margin, places.max(axis=0) + margin
        width, depth = sides = high - low
        aspect = aspect or aspect_of(np.column_stack([low, high]))
        wanted = np.array([max(width, depth * aspect), max(depth, width / aspect)])
        # Beyond its runs, a model that is not linear may rise in cliffs.
        growth = (wanted - sides) / 2 * (self.objective.is_convex and (wanted <= _MOST_WIDENING * sides).all())
        return np.column_stack([low - growth, high + growth])

    def sheared(self, matrix: Array) -> "Basin":
        """The same loss in other parameters, which `matrix` takes to these."""
        loss = self.objective
        objective = Objective(
            lambda points: loss.value(points @ matrix),
            lambda points: loss.gradient(points @ matrix) @ matrix.T,
            variables=loss.variables,
            is_convex=loss.is_convex,
        )
        return Basin(objective, self.best @ np.linalg.inv(matrix))


def aspect_of(window: Array) -> float:
    """The width over the depth of the floor that shows a window."""
    width, depth = np.ptp(window, axis=1).tolist()
    return min(max(width / depth, 1 / _SQUAREST), _SQUAREST)
