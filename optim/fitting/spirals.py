"""A small network learns to tell two spirals apart, at the step size that suits its method best."""

from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from optim.fitting.losses import LOSSES
from optim.objective import Array
from optim.rules import Momentum, State

LAYERS = (2, 16, 16, 1)
KNOBS = sum((inputs + 1) * outputs for inputs, outputs in pairwise(LAYERS))
LEARNT = 0.05
"""The spirals count as learnt once the loss is this low, and every point is on its own side."""
MOST_STEPS = 600
WILD = 5
"""A run is given up once its loss leaps to this many times the first. If it then recovers, that is luck."""
STEP_SIZES = (2.0, 4.0, 1.0, 2.8, 1.4, 5.6, 0.7, 8.0, 0.5, 11.0, 0.35, 0.25, 0.12, 0.05)
"""All are tried. The likeliest come first, so that the others can be given up early."""
_EACH, _TURNS, _RADIUS = 100, 1.25, 2.0


@cache
def spirals() -> tuple[Array, Array]:
    """The points, and the class of each, 0 or 1."""
    outward = np.sqrt(np.linspace(0.015, 1, _EACH))
    arm = _RADIUS * outward * np.exp(2j * np.pi * _TURNS * outward)
    places = np.r_[arm, -arm]
    scatter = np.random.default_rng(0).normal(0, 0.05, (2 * _EACH, 2))
    return np.column_stack([places.real, places.imag]) + scatter, np.repeat([0.0, 1.0], _EACH)


def layers_of(weights: Array) -> list[Array]:
    """Each is a row for each input, and last a row of biases."""
    layers, first = [], 0
    for inputs, outputs in pairwise(LAYERS):
        layers.append(weights[first : (first := first + (inputs + 1) * outputs)].reshape(inputs + 1, outputs))
    return layers


def first_weights() -> Array:
    weights, random = np.zeros(KNOBS), np.random.default_rng(0)
    for layer in layers_of(weights):
        layer[:-1] = random.normal(0, (len(layer) - 1) ** -0.5, layer[:-1].shape)
    return weights


def _signals(layers: list[Array], points: Array) -> list[Array]:
    signals = [points]
    for layer in layers:
        summed = signals[-1] @ layer[:-1] + layer[-1]
        signals.append(summed if layer is layers[-1] else np.tanh(summed))
    return signals


def odds(weights: Array, points: Array) -> Array:
    """The log-odds of class 1."""
    return _signals(layers_of(weights), points)[-1][:, 0]


def loss_and_gradient(weights: Array) -> tuple[float, Array]:
    (points, classes), layers, logistic = spirals(), layers_of(weights), LOSSES["logistic"]
    *inputs, output = _signals(layers, points)
    gradient, pull = np.empty(KNOBS), logistic.slope(output, classes[:, None]) / len(points)
    for layer, slopes, signal in reversed(list(zip(layers, layers_of(gradient), inputs, strict=True))):
        slopes[:-1], slopes[-1] = signal.T @ pull, pull.sum(axis=0)
        pull = pull @ layer[:-1].T * (1 - signal**2)
    return float(logistic.value(output[:, 0], classes).mean()), gradient


class Learning(NamedTuple):
    lr: float
    weights: Array
    """A row for each step, up to the one at which the spirals are learnt."""
    losses: Array
    is_done: bool

    @property
    def steps(self) -> int:
        return len(self.weights) - 1


def _known(gradient: Array) -> Callable[[Array], Array]:
    return lambda _: gradient


@np.errstate(over="ignore")
def learn(lr: float, gamma: float, most_steps: int) -> Learning:
    (points, classes), rule, state = spirals(), Momentum(lr, gamma), State(first_weights(), np.zeros(KNOBS))
    weights, losses = [], []
    for _ in range(most_steps + 1):
        loss, gradient = loss_and_gradient(state.position)
        weights.append(state.position)
        losses.append(loss)
        is_done = loss <= LEARNT and bool(((odds(state.position, points) > 0) == classes).all())
        if is_done or loss > WILD * losses[0]:
            break
        state = rule.step(state, _known(gradient))
    return Learning(lr, np.array(weights), np.array(losses), is_done)


@cache
def quickest(gamma: float) -> Learning:
    """At the step size that learns the spirals soonest, or if none does, that ends lowest."""
    best = learn(STEP_SIZES[0], gamma, MOST_STEPS)
    for lr in STEP_SIZES[1:]:
        tried = learn(lr, gamma, best.steps if best.is_done else MOST_STEPS)
        best = min(best, tried, key=lambda each: (each.steps if each.is_done else np.inf, each.losses[-1]))
    return best
