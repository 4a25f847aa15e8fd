"""A bowl-shaped quadratic, and the way between its own axes and the user's variables.

No linear rule notices a shift or a turn. So the lessons run on ½ Σ λᵢθᵢ², and report their runs on the user's function.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from optim.dust import ROUNDING
from optim.limits import LARGEST_NUMBER, SMALLEST_NUMBER
from optim.objective import Array, Objective, quadratic
from optim.quadratics import quadratic_form
from optim.trajectory import Trajectory

Position = tuple[float, float]
_DIGITS = 12
"""Beyond these, what is found from a function's values is rounding."""


class NoBowl(ValueError):
    """Its text completes the sentence "function = … "."""


def _cleaned(values: ArrayLike, size: ArrayLike) -> Array:
    """Without the digits that mean nothing beside numbers of that size."""
    places = _DIGITS - 1 - np.floor(np.log10(np.maximum(size, 1e-300))).astype(int)
    return np.array([round(float(value), int(place)) + 0.0 for value, place in np.broadcast(values, places)])


def _snapped(values: ArrayLike, size: float) -> Array:
    """Each as a short decimal, if it differs from one only by the rounding of numbers of that size."""
    short = _cleaned(values, 100 * size)
    return np.where(np.abs(short - np.asarray(values)) <= 4 * ROUNDING * size, short, values)


@dataclass(frozen=True, eq=False)
class Bowl:
    objective: Objective
    """As the user wrote it."""
    curvatures: tuple[float, float]
    """Along and across."""
    centre: Array
    axes: Array
    """The rows are the directions along and across."""
    floor: float
    """The loss at the centre."""

    @classmethod
    def upright(cls, curvatures: tuple[float, float]) -> "Bowl":
        return cls(quadratic(*curvatures), curvatures, np.zeros(2), np.eye(2), 0.0)

    @classmethod
    def of(cls, objective: Objective) -> "Bowl":
        if objective.dimension != 2:
            raise NoBowl("needs two variables, one along the valley and one across it")
        if (form := quadratic_form(objective)) is None:
            raise NoBowl("is not a quadratic, and this lesson needs one that is shaped like a bowl")
        gentle, steep = _cleaned(form.curvatures, np.abs(form.curvatures)).tolist()
        if gentle < 0:
            raise NoBowl("is a saddle, which has no minimum" if steep > 0 else "curves downward, and has no minimum")
        if gentle == 0:
            raise NoBowl("does not curve in one direction, so it has no single minimum")
        centre = form.level_point(np.zeros(2))
        centre = _cleaned(centre, np.abs(centre).max())
        terms = max(abs(form.height), float(np.abs(centre) @ np.abs(form.hessian) @ np.abs(centre)))
        [floor] = _snapped([objective(centre)], terms).tolist()
        return cls(objective, (gentle, steep), centre, _oriented(form.axes[0]), floor)

    def check_stretch(self, least: float, most: float) -> None:
        """The steep curvature must be between so many times the gentle one."""
        gentle, steep = self.curvatures
        has = f"its curvatures are {gentle:.3g} and {steep:.3g}"
        if steep < least * gentle:
            raise NoBowl(
                f"is too round a bowl to be a valley: {has}, and one must be at least {least:g} times the other"
            )
        if steep > most * gentle:
            raise NoBowl(f"is too narrow a valley: {has}, and one may be at most {most:,.0f} times the other")
        if gentle < SMALLEST_NUMBER or steep > LARGEST_NUMBER:
            raise NoBowl(f"is out of scale: {has}, and must lie between {SMALLEST_NUMBER:g} and {LARGEST_NUMBER:g}")

    @cached_property
    def own(self) -> Objective:
        """In its own axes, and with a loss of zero at the bottom."""
        return quadratic(*self.curvatures)

    @property
    def is_ours(self) -> bool:
        """Whether it is the valley that its curvatures alone give, so that the user's variables are its own axes."""
        return self.objective.curvatures == self.curvatures

    @property
    def own_variables(self) -> tuple[str, ...] | None:
        """The user's variables that measure along and across from the minimum, unless it is shifted or turned."""
        if self.centre.any() or np.count_nonzero(self.axes) > 2:
            return None
        return tuple(self.objective.variables[axis] for axis in self.axes.argmax(axis=1))

    def to_own(self, place: Position) -> Position:
        own = self.axes @ (place - self.centre)
        along, across = (own if self.own_variables else _snapped(own, np.abs([*place, *self.centre]).max())).tolist()
        return along, across

    def to_users(self, places: ArrayLike) -> Array:
        return self.centre + np.asarray(places, dtype=float) @ self.axes

    def reported(self, run: Trajectory) -> Trajectory:
        """A run in its own axes, as that run on the user's function. A run of one variable is along the floor."""
        if self.is_ours:
            return run

        def moved(places: Array) -> Array:
            return self.to_users(np.pad(places, ((0, 0), (0, 2 - places.shape[1]))))

        return replace(
            run,
            positions=moved(run.positions),
            losses=run.losses + self.floor,
            objective=self.objective,
            probes=None if run.probes is None else moved(run.probes),
            go_on=None,
            whole=run,
        )


def _oriented(along: Array) -> Array:
    """Each axis that is one of the user's points the same way as that. Others are a turn of theirs, with no mirror."""
    along = np.where(np.abs(along) < 1e-14, 0.0, along)
    if not along.all():
        return np.abs([along, along[::-1]])
    x, y = along * np.sign(along[0])
    return np.array([(x, y), (-y, x)])
