"""What can be proved on a quadratic, one axis of curvature λ at a time."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from optim.dust import without_dust
from optim.objective import Array
from optim.rules import Ema, GradientDescent, LinearRule, Momentum, Nesterov, State


def _response(rule: LinearRule, curvature: ArrayLike, position: float, velocity: float, noise: float = 0) -> State:
    """One step from a unit state. The rules are linear here, so these responses are the whole dynamics."""
    return rule.step(State(np.array(position), np.array(velocity)), lambda at: np.multiply(curvature, at) + noise)


def characteristic(rule: LinearRule, curvature: ArrayLike) -> tuple[Array, Array]:
    """The trace T and determinant D of one step. Errors are sums of powers of the roots of s² − Ts + D."""
    a, c, _ = _response(rule, curvature, 1.0, 0.0)
    b, d, _ = _response(rule, curvature, 0.0, 1.0)
    # A step is made of terms of size 1 or more. Dust left in T or D would grow to 10⁻⁸ under the rate's root.
    return without_dust(a + d, 1), without_dust(a * d - b * c, np.maximum(np.abs(a * d), 1))


def rate(rule: LinearRule, curvature: ArrayLike) -> Array:
    """The factor by which the error on one axis shrinks per step in the long run. Above 1 it grows."""
    trace, determinant = characteristic(rule, curvature)
    discriminant = without_dust(trace**2 - 4 * determinant, trace**2)
    return np.where(discriminant < 0, np.sqrt(np.abs(determinant)), (np.abs(trace) + np.sqrt(np.abs(discriminant))) / 2)


def worst_rate(rule: LinearRule, curvatures: tuple[float, ...]) -> Array:
    """The rate of the slowest axis, which is the rate of the run."""
    return np.max([rate(rule, curvature) for curvature in curvatures], axis=0)


def envelope(rule: LinearRule, curvature: float, start: float) -> float:
    """The smallest A of the form |c₁| + |c₂| with |θₜ| ≤ A·rateᵗ on one axis. Infinite at a double root."""
    trace, determinant = characteristic(rule, curvature)
    first, second = np.roots([1, -float(trace), float(determinant)]).astype(complex)
    if abs(first - second) < 1e-9:
        return float("inf")
    weight = (_response(rule, curvature, 1.0, 0.0).position - second) / (first - second)
    return float(abs(start) * (abs(weight) + abs(1 - weight)))


def largest_stable_lr(kind: type[LinearRule], curvature: float, gamma: Any = 0.0) -> Any:
    """The step size at which the swing stops shrinking. `gamma` may be an array."""
    edge = 2 * (1 + gamma) / curvature
    if kind is Nesterov:
        return edge / (1 + 2 * gamma)
    if kind is Ema:
        return edge / (1 - gamma)
    return 2 / curvature if kind is GradientDescent else edge


def critical_gamma(lr: float, curvature: float) -> float:
    """The momentum between creeping up to the minimum and overshooting it."""
    return (1 - (lr * curvature) ** 0.5) ** 2


def best_descent(gentle: float, steep: float) -> GradientDescent:
    return GradientDescent(2 / (gentle + steep))


def best_momentum(gentle: float, steep: float) -> Momentum:
    lr = 4 / (gentle**0.5 + steep**0.5) ** 2
    return Momentum(lr, critical_gamma(lr, gentle))


def best_nesterov(gentle: float, steep: float) -> Nesterov:
    root = (3 * steep / gentle + 1) ** 0.5
    return Nesterov(4 / (3 * steep + gentle), (root - 2) / (root + 2))


def stationary_spread(rule: LinearRule, curvature: float, noise: float) -> float:
    """The standard deviation that one coordinate settles to under gradient noise of standard deviation `noise`.

    It solves the discrete Lyapunov equation P = APAᵀ + bbᵀ. An unstable rule never settles: the answer is inf.
    """
    if rate(rule, curvature) >= 1 - 1e-12:
        return float("inf")
    step = np.array([_response(rule, curvature, *unit)[:2] for unit in np.eye(2)], dtype=float).T
    kick = np.array(_response(rule, curvature, 0.0, 0.0, noise)[:2], dtype=float)
    covariance = np.linalg.solve(np.eye(4) - np.kron(step, step), np.outer(kick, kick).ravel())
    return float(np.sqrt(covariance[0]))
