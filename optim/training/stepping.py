"""A rule under a training is again a rule, so the one loop runs it."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from optim.objective import Array, Gradient, Rows
from optim.rules import Nesterov, State, check_result
from optim.training.chance import batch_at, noise_at
from optim.training.regime import Training

_CLIP_GUARD = 1e-6
"""PyTorch adds this to the norm."""


class TrainedMemory(NamedTuple):
    """The memory of a trained rule: the bare rule's own, and what the last step used."""

    taken: int
    velocity: Array
    """At the full step size."""
    memory: Any
    probe: Array
    felt: Array
    carried: Array


class _Feeling:
    """The gradient as one step feels it. It keeps the last that was asked for."""

    def __init__(self, trained: "Trained", step: int, gradient: Gradient, position: Array) -> None:
        self._training, self._gradient, self._noise = (training := trained.training), gradient, np.zeros(())
        if training.batch and (rows := trained.rows):
            batch = batch_at(step, training.seed, training.batch, rows.count, trained.copies)
            self._gradient = lambda points: rows.gradient(points, batch)
        if training.noise:
            self._noise = training.noise * noise_at(step, training.seed, (*trained.copies, position.shape[-1]))
        self.probe, self.felt = position, np.full(position.shape, np.nan)

    def __call__(self, points: Array) -> Array:
        slope = self._gradient(points) + self._noise
        if clip := self._training.clip:
            slope = slope * np.minimum(1, clip / (np.linalg.norm(slope, axis=-1, keepdims=True) + _CLIP_GUARD))
        self.probe, self.felt = points, slope + self._training.weight_decay * points
        return self.felt.copy()

    def undisturbed(self, points: Array) -> Array:
        """Without noise and clipping, for a rule that measures the curvature."""
        return self._gradient(points) + self._training.weight_decay * points


@dataclass(frozen=True)
class Trained:
    """The rule steps at its full step size, and the schedule scales the move. That puts η outside the velocity."""

    rule: Any
    training: Training
    rows: Rows | None = None
    copies: tuple[int, ...] = ()
    """The shape of a batch of runs that each draw their own random numbers. Otherwise a batch shares them."""

    def step(self, state: State, gradient: Gradient) -> State:
        t, velocity, memory = state.memory[:3] if state.memory else (0, state.velocity, None)
        factors, gammas = self.training.factors, self.training.gammas
        rule = self.rule if gammas is None else replace(self.rule, gamma=gammas[t])
        feeling, coast = _Feeling(self, t, gradient, state.position), getattr(rule, "gamma", 0.0) * velocity
        if isinstance(rule, Nesterov):
            # PyTorch keeps the look-ahead point, so it has coasted there already, at the last step's size.
            carried = factors[t - 1] * coast
            full = rule.step(State(state.position + (carried - coast), velocity), feeling)
            position = feeling.probe + factors[t] * (full.velocity - coast)
        else:
            carried = factors[t] * coast
            full = check_result(rule, rule.step(State(state.position, velocity, memory), feeling), state.position)
            position = full.position if factors[t] == 1 else _part_way(state.position, full.position, factors[t])
        progress = TrainedMemory(t + 1, full.velocity, full.memory, feeling.probe, feeling.felt, carried)
        return State(position, position - state.position, progress)


def _part_way(start: Array, end: Array, share: float) -> Array:
    return start + share * (end - start)
