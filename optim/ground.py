"""The shape of a function near a point: where it is level, and whether it is a minimum or a saddle there."""

from enum import Enum, auto

import numpy as np

from optim.geometry import length
from optim.objective import Array, Mask, Objective

DUST = 1e-13
"""Values that differ by less than this share of their size are equal."""
_RADII = np.geomspace(1e-5, 2, 44)
"""Where the ground is felt along each ray, as shares of the scale."""


class Ground(Enum):
    BOWL = auto()
    FLOOR = auto()
    """A minimum that is flat, as far as one can see, in some direction."""
    SADDLE = auto()
    OTHER = auto()


def is_as_low(values: Array, value: float) -> Mask:
    return np.asarray(values <= value + DUST * abs(value))


def slope(objective: Objective, points: Array) -> Array:
    with np.errstate(all="ignore"):
        return objective.gradient(points)


def steepness(objective: Objective, points: Array) -> Array:
    """The gradient's norm, and 0 where it has none."""
    with np.errstate(all="ignore"):
        return np.nan_to_num(length(slope(objective, points)), posinf=0)


def hessian(objective: Objective, point: Array, scale: float) -> Array:
    """By central differences of the gradient; zero where that is not finite."""
    nudge = 1e-6 * scale
    ahead, behind = (slope(objective, point + side * nudge * np.eye(len(point))) for side in (1, -1))
    if not np.abs([ahead, behind]).max() < 1e200:
        return np.zeros_like(ahead)
    return (ahead - behind + (ahead - behind).T) / (4 * nudge)


def level_point(objective: Objective, point: Array, scale: float) -> Array | None:
    """Where Newton's method finds no slope, within a few times `scale`. In a trough it takes the shortest way."""
    at = point
    for _ in range(60):
        if not np.abs(gradient := slope(objective, at)).max() < 1e100:
            return None
        curvature = hessian(objective, at, scale)
        with np.errstate(all="ignore"):  # on nearly flat ground the move overflows
            move: Array = -np.linalg.pinv(curvature, rcond=1e-9) @ gradient
        if not np.abs(at + move - point).max() < 4 * scale:
            return None
        at = at + move
        if length(move) < 1e-9 * scale:
            is_level = length(gradient) <= 1e-7 * scale * np.abs(curvature).max()
            return at if is_level else None
    return None


def _rises(objective: Objective, point: Array, scale: float) -> Array:
    """Rays × radii: the height above `point`, without dust. The rays include the axes of curvature."""
    axes = np.vstack([np.eye(len(point)), np.linalg.eigh(hessian(objective, point, scale))[1].T])
    mixed = np.random.default_rng(0).standard_normal((4, len(point)))
    rays = np.vstack([axes, mixed / length(mixed)[:, None]])
    value = float(objective(point))
    rises = objective(point + scale * _RADII[:, None] * np.vstack([rays, -rays])[:, None]) - value
    # A value near zero may be the difference of large terms, whose size shows in the heights around it.
    size = abs(value) + 1e-3 * float(np.median(np.abs(np.nan_to_num(rises[:, -1])).clip(max=1e3)))
    return np.where(np.abs(rises) <= DUST * size, 0.0, rises.clip(-1e200, 1e200))


def is_saturated(objective: Objective, point: Array) -> bool:
    """Whether a model's loss is level only because its parameters are large, as far out on a tanh.

    On the way to zero, for one parameter or all, the loss then creeps away from its level. A true floor has an edge.
    """
    if objective.rows is None:
        return False
    ends = np.vstack([point * (1 - np.eye(len(point))), 0 * point])
    heights = objective.rough(np.linspace(np.broadcast_to(point, ends.shape), ends, 129))
    with np.errstate(all="ignore"):
        changes = np.nan_to_num(np.abs(heights - heights[0]), nan=np.inf)
        shares = changes / np.minimum(changes.max(axis=0), np.maximum(heights[0], 1))
    creeps = ((shares > 0) & (shares < 1e-8)).any(axis=0)
    return bool((creeps & (shares[1] < 1e-11)).any())


def ground_at(objective: Objective, point: Array, scale: float) -> Ground:
    """Of a level point, by what each ray does first."""
    if is_saturated(objective, point):
        return Ground.OTHER
    rises = _rises(objective, point, scale)
    first = rises[np.arange(len(rises)), (rises != 0).argmax(axis=1)]
    if np.isnan(rises[:, 0]).any():  # the edge of the domain
        return Ground.OTHER
    if (first < 0).any():
        is_flat_here = not rises[:, _RADII < 0.02].any()
        return Ground.SADDLE if (first > 0).any() and not is_flat_here else Ground.OTHER
    return Ground.BOWL if (first > 0).all() else Ground.FLOOR


def width_of_well(objective: Objective, minimum: Array, scale: float) -> float:
    """How far the nearest crest is from a minimum; inf if there is none in sight."""
    rises = _rises(objective, minimum, scale)
    crests = (rises < 0.999 * np.maximum.accumulate(rises, axis=1)).any(axis=0)
    return scale * float(_RADII[crests.argmax() - 1]) if crests.any() else np.inf


def nearest_saddle(objective: Objective, point: Array, scale: float) -> Array | None:
    """The level point near `point`, if the ground both rises and falls from it."""
    level = level_point(objective, point, scale)
    return level if level is not None and ground_at(objective, level, scale) is Ground.SADDLE else None
