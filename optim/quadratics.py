"""Recognises a quadratic by its values, so that it does not matter how it was written."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from optim.objective import Array, Objective

_NEAR_AND_FAR = (2.0**2, 2.0**30)
"""A function is only tried far out once it has passed near the origin."""


@dataclass(frozen=True, eq=False)
class QuadraticForm:
    """½ θᵀHθ + bᵀθ + c."""

    hessian: Array
    slope: Array
    height: float

    @cached_property
    def _eigen(self) -> tuple[Array, Array]:
        curvatures, axes = np.linalg.eigh(self.hessian)
        # In a turned trough, terms cancel and leave dust where the curvature is zero.
        terms = np.einsum("ik,ij,jk->k", np.abs(axes), np.abs(self.hessian), np.abs(axes))
        return np.where(np.abs(curvatures) < 1e-13 * terms, 0.0, curvatures), axes.T

    @property
    def curvatures(self) -> Array:
        return self._eigen[0]

    @property
    def axes(self) -> Array:
        """Row i is the direction of curvature i. A linear rule moves along each as if the others were not there."""
        return self._eigen[1]

    def slopes(self, point: Array) -> Array:
        """Along each axis, and exactly zero where terms cancel."""
        slopes = self.axes @ (self.hessian @ point + self.slope)
        terms = np.abs(self.axes) @ (np.abs(self.hessian) @ np.abs(point) + np.abs(self.slope))
        return np.where(np.abs(slopes) < 1e-12 * terms, 0.0, slopes)

    def level_point(self, point: Array) -> Array:
        """The nearest point with no slope along any curved axis."""
        curved = self.curvatures != 0
        return point - (self.slopes(point)[curved] / self.curvatures[curved]) @ self.axes[curved]

    def has_bottom(self) -> bool:
        tilts = self.slopes(np.zeros_like(self.slope))[self.curvatures == 0]
        return bool(self.curvatures.min() >= 0 and not tilts.any())

    def gives(self, points: Array, values: Array) -> bool:
        """Whether these are its values at those points."""
        expected = _value(self.hessian, self.slope, self.height, points)
        terms = _value(np.abs(self.hessian), np.abs(self.slope), abs(self.height), np.abs(points))
        return bool((np.abs(values - expected) <= 1e-10 * terms + 1e-300).all())


def _value(hessian: Array, slope: Array, height: float, points: Array) -> Array:
    return ((points @ hessian / 2 + slope) * points).sum(axis=-1) + height


@lru_cache(maxsize=16)
def quadratic_form(objective: Objective) -> QuadraticForm | None:
    if objective.curvatures:
        return QuadraticForm(np.diag(objective.curvatures), np.zeros(objective.dimension), 0.0)
    directions = np.random.default_rng(0).standard_normal((120, objective.dimension))
    with np.errstate(all="ignore"):
        for reach in _NEAR_AND_FAR:
            form, probes = _fitted(objective, reach), np.geomspace(1e-3, reach, len(directions))[:, None] * directions
            if not (np.isfinite(form.hessian).all() and form.gives(probes, objective(probes))):
                return None
    return form


def _fitted(objective: Objective, reach: float) -> QuadraticForm:
    """Central differences are exact on a quadratic, however long the step, and a long one leaves least dust."""
    steps, height = reach * np.eye(objective.dimension), float(objective(np.zeros(objective.dimension)))
    alike, unlike = (objective(pairs) + objective(-pairs) for pairs in (steps[:, None] + steps, steps[:, None] - steps))
    hessian = (alike - unlike) / (4 * reach**2)
    # For the slope, a step so long that the squares drown the rest would lose it.
    short = np.clip(np.nan_to_num(np.sqrt(abs(height) / np.abs(np.diag(hessian)))), 1, reach)
    slope = (objective(np.diag(short)) - objective(-np.diag(short))) / (2 * short)
    return QuadraticForm(hessian, slope, height)
