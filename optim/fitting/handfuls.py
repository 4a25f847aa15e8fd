"""A run on minibatches, and the ground that each of them builds."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from optim.fitting.basin import Basin, best_on
from optim.fitting.fit import Fit, ShownRows
from optim.loop import descend
from optim.objective import Array, Objective
from optim.rules import GradientDescent
from optim.training import Training
from optim.training.chance import batch_at
from optim.trajectory import Trajectory

SLOW, STEPS = 3, 20
"""How many handfuls are shown before the run begins, the last of which is its first; and the run's length."""
_SEEDS, _APART = 24, 0.15


class Handfuls:
    """They are numbered from 1, so step t of the run uses number `SLOW + t`."""

    def __init__(self, fit: Fit, basin: Basin, rule: GradientDescent, size: int, window: Array, start: Array) -> None:
        self._fit, self._basin, self._rule, self._size, self._window = fit, basin, rule, size, window
        self._start = start
        self._losses: dict[int, Objective] = {}
        self._bests: dict[tuple[int, int], Array] = {}

    @cached_property
    def _seed(self) -> int:
        """The first whose slow handfuls have their best settings in the window and apart, or else the nearest to it."""
        merits: list[float] = []
        while len(merits) < _SEEDS and max(merits, default=0) < _APART:
            bests = np.array([self._basin.best, *(self._best(len(merits), number + 1) for number in range(SLOW))])
            hops = np.abs(np.diff(bests, axis=0) / np.ptp(self._window, axis=1)).max(axis=1)
            merits.append(float(hops.min()) if self._holds(bests, 0.03) else -1)
        return int(np.argmax(merits))

    def _holds(self, places: Array, margin: float = 0.0) -> bool:
        shares = (places - self._window[:, 0]) / np.ptp(self._window, axis=1)
        return bool((np.abs(shares - 0.5) < 0.5 - margin).all())

    def _dots(self, seed: int, number: int) -> ShownRows:
        step = number - SLOW if number >= SLOW else STEPS + number
        return self._fit.rows(batch_at(step, seed, self._size, self._fit.row_count))

    def _best(self, seed: int, number: int) -> Array:
        if (seed, number) not in self._bests:
            self._bests[seed, number] = best_on(self._fit, self._dots(seed, number), self._basin.best)
        return self._bests[seed, number]

    def dots(self, number: int) -> ShownRows:
        return self._dots(self._seed, number)

    def best(self, number: int) -> Array:
        return self._best(self._seed, number)

    def loss(self, number: int) -> Objective:
        if number not in self._losses:
            self._losses[number] = self._fit.on_rows(self.dots(number).rows)
        return self._losses[number]

    @cached_property
    def run(self) -> Trajectory:
        """A handful's valley may be steeper, so the step is cut until it is safe."""
        rule, training = self._rule, Training(batch=self._size, seed=self._seed)
        for _ in range(30):
            run = descend(self._basin.objective, rule, self._start, STEPS, training=training)
            if run.steps == STEPS and self._holds(run.positions):
                break
            rule = replace(rule, lr=rule.lr / 2)
        return run
