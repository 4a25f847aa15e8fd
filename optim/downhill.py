"""What lies downhill from a point: a minimum, no bottom at all, or neither."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from optim.geometry import along_each_axis, length
from optim.ground import DUST, Ground, ground_at, is_as_low, level_point
from optim.objective import Array, Objective

ABYSS = 1e30
"""A search that falls to this many times the size of its first value has found that there is no bottom."""
_searched: WeakKeyDictionary[Objective, dict[tuple[float, ...], tuple[Array, float, bool]]] = WeakKeyDictionary()
"""By scale and starting point. A search is slow, and races on one function repeat many."""


class Low(NamedTuple):
    point: Array
    value: float
    """−inf where the function has no bottom."""
    is_minimum: bool = False


def size_of(point: Array) -> float:
    """A length to go by where nothing else gives one."""
    return max(float(np.abs(point).max()), 1.0)


def nearest_minimum(objective: Objective, point: Array, scale: float) -> Array | None:
    """The local minimum that lies downhill from `point`, for a run that moved about `scale`. None if there is none."""
    low = downhill(objective, point, scale)
    return low.point if low.is_minimum else None


def downhill(objective: Objective, point: Array, scale: float, origin: Array | None = None) -> Low:
    """`origin` is higher ground from which `point` was reached."""
    scale, origin = scale or size_of(point), point if origin is None else origin
    if objective.sample:
        return refined(objective, downhill(objective.sample, point, scale, origin), scale)
    if low := _straight_below(objective, point, scale, origin):
        return low
    if len(point) > 2:
        return _down_many_axes(objective, point, scale, origin)
    searched, key = _searched.setdefault(objective, {}), (scale, *point.tolist())
    if key not in searched:
        searched[key] = _search(objective, point, scale)
    found, value, has_stopped = searched[key]
    found = found.copy()
    if value == -np.inf or (has_stopped and _is_pole(objective, found, scale)):
        return Low(found, -np.inf)
    if has_stopped and _is_minimum(objective, found, scale, origin):
        return Low(_first_as_low(objective, point, found), value, is_minimum=True)
    return Low(found, value)


def refined(objective: Objective, low: Low, scale: float) -> Low:
    """What was found on a sample of the rows, put right by all of them."""
    if low.value == -np.inf:
        return low
    level = level_point(objective, low.point, scale) if low.is_minimum else None
    point = min([low.point] if level is None else [level, low.point], key=lambda at: float(objective(at)))
    return Low(point, float(objective(point)), low.is_minimum)


def _down_many_axes(objective: Objective, point: Array, scale: float, origin: Array) -> Low:
    """A simplex is too slow there. Only a loss from data has so many, and it has a bottom."""
    from scipy.optimize import minimize  # slow to import

    def height(at: Array) -> float:
        return float(np.nan_to_num(objective(at), nan=np.inf, posinf=np.inf))

    with np.errstate(all="ignore"):
        options = {"maxfun": 500, "ftol": 1e-14, "gtol": 1e-10}
        found = minimize(height, point, jac=objective.gradient, method="L-BFGS-B", options=options).x
    return _straight_below(objective, found, scale, origin) or Low(found, float(objective(found)))


def _straight_below(objective: Objective, point: Array, scale: float, origin: Array) -> Low | None:
    """The minimum that Newton's method finds, if the straight way there only falls."""
    level = level_point(objective, point, scale)
    if level is None or not (_only_falls(objective, point, level) and _is_minimum(objective, level, scale, origin)):
        return None
    return Low(level, float(objective(level)), is_minimum=True)


def _only_falls(objective: Objective, point: Array, end: Array) -> bool:
    values = objective(np.linspace(point, end, 17))
    return bool((np.diff(values) <= DUST * max(np.abs(values).max(), 1)).all())


def _search(objective: Objective, point: Array, scale: float) -> tuple[Array, float, bool]:
    """A simplex needs no gradient, so kinks do not stop it, and it slides off a saddle."""
    from scipy.optimize import OptimizeResult, minimize  # slow to import

    abyss = -ABYSS * max(abs(float(objective(point))), 1.0)

    def height(at: Array) -> float:
        value = float(objective(at))
        return np.inf if np.isnan(value) else value

    def stop_in_abyss(intermediate_result: OptimizeResult) -> None:
        if intermediate_result.fun < abyss:
            raise StopIteration

    simplex = point + 1e-4 * scale * np.vstack([np.zeros(len(point)), np.eye(len(point))])
    options = {"initial_simplex": simplex, "xatol": 1e-11 * scale, "fatol": np.inf, "maxfev": 1000}
    with np.errstate(all="ignore"):
        found = minimize(height, point, method="Nelder-Mead", callback=stop_in_abyss, options=options)
    return found.x, -np.inf if found.fun < abyss else float(found.fun), bool(found.success)


def _is_pole(objective: Objective, point: Array, scale: float) -> bool:
    """Toward a minimum the fall dies out. Toward a pole, each threefold approach falls as far as the last."""
    rays = along_each_axis(len(point))
    heights = objective(point + scale * np.geomspace(1e-5, 1e-9, 9)[:, None, None] * rays)
    with np.errstate(all="ignore"):
        falls = -np.diff(heights, axis=0)
        keeps_falling = (falls[1:] > 0.95 * falls[:-1]).all(axis=0)
        return bool((keeps_falling & (falls[0] > 1e-9 * np.abs(heights[0]))).any())


def _is_minimum(objective: Objective, point: Array, scale: float, origin: Array) -> bool:
    ground = ground_at(objective, point, scale)
    return ground is Ground.BOWL or (ground is Ground.FLOOR and not _is_asymptote(objective, point, origin))


def _is_asymptote(objective: Objective, flat: Array, origin: Array) -> bool:
    """Far out, exp(−x) is flat only because its values round off. A true floor has an edge that can be seen."""
    edge = _first_as_low(objective, origin, flat)
    floor, beside, top = objective([flat, edge + 0.05 * (origin - edge), origin])
    return bool(length(edge - origin) > 0 and beside - floor < 1e-11 * (top - floor))


def _first_as_low(objective: Objective, point: Array, low: Array) -> Array:
    """On the straight way from `point` to `low`, where a flat floor begins."""
    value = float(objective(low))
    for _ in range(3):
        way = np.linspace(point, low, 33)
        first = int(np.append(is_as_low(objective(way[:-1]), value), True).argmax())
        point, low = way[max(first - 1, 0)], way[first]
    return low
