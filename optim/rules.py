"""Update rules. Each is a pure step on explicit state, and works on one point or a batch of them."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

from optim.errors import BadInput, quote
from optim.objective import Array, Gradient


class State(NamedTuple):
    position: Array
    velocity: Array
    """The move that led here; zero at the start."""
    memory: Any = None
    """Whatever else a rule carries from step to step; None at the start."""


class Rule(Protocol):
    def step(self, state: State, gradient: Gradient) -> State: ...


@dataclass(frozen=True)
class GradientDescent:
    """θ ← θ − η∇f(θ)."""

    lr: float
    gamma = 0.0

    def step(self, state: State, gradient: Gradient) -> State:
        push = -self.lr * gradient(state.position)
        return State(state.position + push, push)


@dataclass(frozen=True)
class Momentum:
    """Polyak's heavy ball: v ← γv − η∇f(θ), then θ ← θ + v."""

    lr: float
    gamma: float = 0.9

    def step(self, state: State, gradient: Gradient) -> State:
        velocity = self.gamma * state.velocity - self.lr * gradient(state.position)
        return State(state.position + velocity, velocity)


@dataclass(frozen=True)
class Ema:
    """Momentum as a moving average: v ← γv − (1−γ)η∇f(θ), then θ ← θ + v."""

    lr: float
    gamma: float = 0.9

    @property
    def usual_lr(self) -> float:
        """The step size at which `Momentum` takes the same path."""
        return (1 - self.gamma) * self.lr

    def step(self, state: State, gradient: Gradient) -> State:
        velocity = self.gamma * state.velocity - self.usual_lr * gradient(state.position)
        return State(state.position + velocity, velocity)


@dataclass(frozen=True)
class Nesterov:
    """Look before you leap: v ← γv − η∇f(θ + γv), then θ ← θ + v."""

    lr: float
    gamma: float = 0.9

    def step(self, state: State, gradient: Gradient) -> State:
        coast = self.gamma * state.velocity
        velocity = coast - self.lr * gradient(state.position + coast)
        return State(state.position + velocity, velocity)


@dataclass(frozen=True)
class Adagrad:
    """s ← s + g², then θ ← θ − ηg / (√s + ε), with g = ∇f(θ)."""

    lr: float = 0.01
    eps: float = 1e-10

    def step(self, state: State, gradient: Gradient) -> State:
        slope = gradient(state.position)
        squares = (0.0 if state.memory is None else state.memory) + slope**2
        move = -self.lr * slope / (np.sqrt(squares) + self.eps)
        return State(state.position + move, move, squares)


@dataclass(frozen=True)
class RmsProp:
    """s ← αs + (1−α)g², then θ ← θ − ηg / (√s + ε), with g = ∇f(θ)."""

    lr: float = 0.01
    alpha: float = 0.99
    eps: float = 1e-8

    def step(self, state: State, gradient: Gradient) -> State:
        slope = gradient(state.position)
        squares = self.alpha * (0.0 if state.memory is None else state.memory) + (1 - self.alpha) * slope**2
        move = -self.lr * slope / (np.sqrt(squares) + self.eps)
        return State(state.position + move, move, squares)


@dataclass(frozen=True)
class Adam:
    """m ← β₁m + (1−β₁)g and s ← β₂s + (1−β₂)g², both unbiased, then θ ← θ − ηm̂ / (√ŝ + ε)."""

    lr: float = 0.001
    beta1: float = 0.9
    beta2: float = 0.999
    eps: float = 1e-8

    def step(self, state: State, gradient: Gradient) -> State:
        slope = gradient(state.position)
        mean, squares, count = state.memory or (0.0, 0.0, 0)
        mean = self.beta1 * mean + (1 - self.beta1) * slope
        squares = self.beta2 * squares + (1 - self.beta2) * slope**2
        count += 1
        scale = np.sqrt(squares / (1 - self.beta2**count)) + self.eps
        move = -self.lr * mean / (1 - self.beta1**count) / scale
        return State(state.position + move, move, (mean, squares, count))


@dataclass(frozen=True)
class AdamW(Adam):
    """Adam with the decay kept out of its averages: θ ← θ − ηλθ − ηm̂ / (√ŝ + ε)."""

    weight_decay: float = 0.01

    def step(self, state: State, gradient: Gradient) -> State:
        adam = super().step(state, gradient)
        move = adam.velocity - self.lr * self.weight_decay * state.position
        return State(state.position + move, move, adam.memory)


@dataclass(frozen=True)
class Adadelta:
    """s ← ρs + (1−ρ)g², d ← g √(u + ε) / √(s + ε) and u ← ρu + (1−ρ)d², then θ ← θ − ηd."""

    lr: float = 1.0
    rho: float = 0.9
    eps: float = 1e-6

    def step(self, state: State, gradient: Gradient) -> State:
        slope = gradient(state.position)
        squares, updates = state.memory or (0.0, 0.0)
        squares = self.rho * squares + (1 - self.rho) * slope**2
        delta = slope * np.sqrt(updates + self.eps) / np.sqrt(squares + self.eps)
        updates = self.rho * updates + (1 - self.rho) * delta**2
        move = -self.lr * delta
        return State(state.position + move, move, (squares, updates))


@dataclass(frozen=True)
class Newton:
    """θ ← θ − ηH⁻¹∇f(θ), with H the Hessian. It heads for any level point, and stays put where H is flat."""

    lr: float = 1.0

    def step(self, state: State, gradient: Gradient) -> State:
        inverse = _inverse_hessian(getattr(gradient, "undisturbed", gradient), state.position)
        move = -self.lr * (inverse @ gradient(state.position)[..., None])[..., 0]
        return State(state.position + move, move)


def _inverse_hessian(gradient: Gradient, points: Array) -> Array:
    """By central differences of the gradient; nan where those are not finite."""
    nudges = 1e-5 * np.maximum(np.abs(points), 0.1)
    steps = (nudges * axis for axis in np.eye(points.shape[-1]))
    changes = np.stack([gradient(points + step) - gradient(points - step) for step in steps], axis=-1)
    hessian = changes / (2 * nudges[..., None, :])
    is_finite = (np.abs(hessian) < 1e300).all(axis=(-2, -1), keepdims=True)
    return np.where(is_finite, np.linalg.pinv(np.where(is_finite, hessian, 0), rcond=1e-11), np.nan)


LinearRule = GradientDescent | Momentum | Ema | Nesterov
"""The rules that are linear on a quadratic, where `optim.theory` is exact."""

SOLVERS = ("BFGS", "CG", "Nelder-Mead")
"""The methods that SciPy runs for us."""
RULES: dict[str, type[Any]] = {
    "gd": GradientDescent,
    "momentum": Momentum,
    "ema": Ema,
    "nesterov": Nesterov,
    "adagrad": Adagrad,
    "rmsprop": RmsProp,
    "adam": Adam,
    "adamw": AdamW,
    "adadelta": Adadelta,
    "newton": Newton,
}


def method_name(rule: Rule) -> str:
    """The name that settings files use for a built-in rule, or the class name of a user's own."""
    own = getattr(rule, "class_name", type(rule).__name__)  # a wrapper goes by what it wraps
    return next((name for name, kind in RULES.items() if type(rule) is kind), own)


def check_result(rule: Rule, result: Any, position: Array) -> State:
    """What a user's rule returned for a step from `position`, if it is a state."""
    if np.shape(getattr(result, "position", ())) != position.shape:
        raise BadInput(
            f"{method_name(rule)}.step returned {quote(result)}. It must return State(position, velocity), "
            f"with a position of {position.shape[-1]} number(s)."
        )
    return result
