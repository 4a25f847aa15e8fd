"""The built-in functions."""

from collections.abc import Callable
from functools import reduce
from operator import add

import numpy as np

from optim.objective import Array, Objective, quadratic, separable

VALLEY = quadratic(2, 100)

CUBIC: Objective = separable(
    lambda t: 0.3 * t**3 + t**2,
    lambda t: 0.9 * t**2 + 2 * t,
    "0.3x^3 + x^2 + 0.3y^3 + y^2",
)

STYBLINSKI_TANG = separable(
    lambda t: (t**4 - 16 * t**2 + 5 * t) / 2,
    lambda t: 2 * t**3 - 16 * t + 2.5,
    "½(x^4 − 16x^2 + 5x + y^4 − 16y^2 + 5y)",
)

RASTRIGIN = separable(
    lambda t: 10 + t**2 - 10 * np.cos(2 * np.pi * t),
    lambda t: 2 * t + 20 * np.pi * np.sin(2 * np.pi * t),
    '20 + x^2 + y^2 − 10("cos" 2πx + "cos" 2πy)',
)


def _of_two(
    value: Callable[[Array, Array], Array], slopes: Callable[[Array, Array], list[Array]], notation: str
) -> Objective:
    def gradient(at: Array) -> Array:
        if at.ndim == 1:  # as at every step of a run, where plain numbers are several times quicker
            return np.array(slopes(at[0], at[1]))
        return np.stack(slopes(at[..., 0], at[..., 1]), -1)

    return Objective(lambda at: value(at[..., 0], at[..., 1]), gradient, 2, notation)


ROSENBROCK = _of_two(
    lambda x, y: (1 - x) ** 2 + 100 * (y - x**2) ** 2,
    lambda x, y: [2 * (x - 1) - 400 * x * (y - x**2), 200 * (y - x**2)],
    "(1 − x)^2 + 100(y − x^2)^2",
)

HIMMELBLAU = _of_two(
    lambda x, y: (x**2 + y - 11) ** 2 + (x + y**2 - 7) ** 2,
    lambda x, y: [4 * x * (x**2 + y - 11) + 2 * (x + y**2 - 7), 2 * (x**2 + y - 11) + 4 * y * (x + y**2 - 7)],
    "(x^2 + y − 11)^2 + (x + y^2 − 7)^2",
)

SADDLE = _of_two(lambda x, y: x**2 - y**2, lambda x, y: [2 * x, -2 * y], "x^2 − y^2")

_BEALE_TERMS = ((1.5, 1), (2.25, 2), (2.625, 3))

BEALE = _of_two(
    lambda x, y: reduce(add, ((c - x + x * y**k) ** 2 for c, k in _BEALE_TERMS)),
    lambda x, y: [
        reduce(add, (2 * (c - x + x * y**k) * (y**k - 1) for c, k in _BEALE_TERMS)),
        reduce(add, (2 * (c - x + x * y**k) * k * x * y ** (k - 1) for c, k in _BEALE_TERMS)),
    ],
    "(1.5 − x + xy)^2 + (2.25 − x + xy^2)^2 + (2.625 − x + xy^3)^2",
)
