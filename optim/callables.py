"""A Python function as an objective."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from optim.errors import BadInput, quote
from optim.objective import Array, Gradient, Objective

_NUDGE = np.finfo(float).eps ** (1 / 3)
"""The relative step that makes a central difference most accurate."""


def from_function(
    function: Callable[..., Any], gradient: Callable[..., Any] | None = None, dimension: int = 2
) -> Objective:
    """Either may be written as `f(x, y)` or as `f(point)`. With no gradient, central differences stand in."""
    value = _batched(function, dimension, ())
    slope = _batched(gradient, dimension, (dimension,)) if gradient else _differences(value, dimension)
    return Objective(value, slope, dimension)


def _required_arguments(function: Callable[..., Any]) -> int | None:
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # written in C, as `math.hypot` is
        return None
    return sum(each.default is each.empty and each.kind is not each.VAR_POSITIONAL for each in parameters)


def _batched(function: Callable[..., Any], dimension: int, shape: tuple[int, ...]) -> Gradient:
    """Called point by point, since nothing says that it works on arrays, and a wrong guess would be silent."""
    arguments = _required_arguments(function)
    if arguments and arguments not in (1, dimension):
        raise BadInput(f"The function takes {arguments} numbers, but the start has {dimension}.")
    takes_point = dimension > 1 and arguments == 1

    def at(point: list[float]) -> Any:
        try:
            result = function(np.array(point)) if takes_point else function(*point)
        except OverflowError:
            return np.full(shape, np.inf)
        except (ZeroDivisionError, ValueError):  # what `math` raises outside a domain
            return np.full(shape, np.nan)
        if not shape and isinstance(result, float):
            return result
        if result is None or np.size(result) != np.prod(shape):
            name, wanted = ("gradient", dimension) if shape else ("function", 1)
            raise BadInput(
                f"The {name} gives {quote(result)} at {point}, and must give {wanted} number(s). "
                "Does the start have a number for each variable?"
            )
        return np.full(shape, np.nan) if np.iscomplexobj(result) else np.reshape(result, shape)

    def over(points: Array) -> Array:
        results = [at(point) for point in points.reshape(-1, dimension).tolist()]
        return np.array(results, dtype=float).reshape(points.shape[:-1] + shape)

    return over


def _differences(value: Gradient, dimension: int) -> Gradient:
    def gradient(points: Array) -> Array:
        sizes = _NUDGE * np.maximum(np.abs(points), 1)
        nudges = sizes[..., None] * np.eye(dimension)
        return (value(points[..., None, :] + nudges) - value(points[..., None, :] - nudges)) / (2 * sizes)

    return gradient
