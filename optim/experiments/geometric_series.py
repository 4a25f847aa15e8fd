"""How much one gradient moves a run with momentum, in all."""

from collections.abc import Iterator
from itertools import chain, cycle, pairwise, repeat

import numpy as np

from optim import theory
from optim.experiments.base import late_loss, runs_lower
from optim.experiments.in_valley import InValley, ValleySettings
from optim.loop import descend_batch
from optim.outcome import Outcome
from optim.rules import GradientDescent, Momentum, Rule, method_name
from optim.trajectory import Trajectory

LANDMARKS = (0.9, 0.99)
"""The values of γ that people quote."""
NARROWER, MOST_KICKED = 100, 100_000


def total(gamma: float) -> float:
    return 1 / (1 - gamma)


def partial_total(gamma: float, terms: int) -> float:
    return (1 - gamma**terms) / (1 - gamma)


def flipping_total(gamma: float) -> float:
    return 1 / (1 + gamma)


def best_gamma(stretch: float) -> float:
    """For a valley whose curvatures have this ratio, at the best step size."""
    return theory.best_momentum(1, stretch).gamma


def _pushed(rule: Rule, pushes: Iterator[float], steps: int) -> Trajectory:
    """A run along a line, under pushes that do not depend on where it is."""
    positions = descend_batch(lambda at: np.full(1, -next(pushes)), rule, np.zeros(1), steps)
    return Trajectory(positions, np.zeros(steps + 1), method_name(rule), rule=rule)


class GeometricSeriesExperiment(InValley[ValleySettings]):
    Settings = ValleySettings

    def __init__(self, values: ValleySettings) -> None:
        super().__init__(values)
        self.gamma = gamma = values.gamma
        self.settling_steps = int(np.clip(5 * total(gamma), 12, 600))
        plain, heavy = GradientDescent(1), Momentum(1, gamma)
        self.on_slope = [_pushed(rule, repeat(1.0), self.settling_steps) for rule in (plain, heavy)]
        self.flipped = _pushed(heavy, cycle([1.0, -1.0]), self.settling_steps)
        self.sweep = [
            self.run(Momentum(values.lr, each) if each else GradientDescent(values.lr))
            for each in sorted({0.0, gamma, *LANDMARKS})
        ]

    def kicked(self, gamma: float) -> Trajectory:
        """A run on level ground that gets one push, until it has all but stopped."""
        rule = Momentum(1, gamma) if gamma else GradientDescent(1)
        return _pushed(rule, chain([1.0], repeat(0.0)), int(np.clip(7 * total(gamma), 12, MOST_KICKED)))

    @property
    def some_helps(self) -> bool:
        """Whether the run with the least momentum arrives, and the one with none is still on its way."""
        return [run.outcome for run in self.sweep[:2]] == [Outcome.MOVING, Outcome.ARRIVED]

    @property
    def step_past_flag(self) -> int:
        """The first at which the third run is far past the minimum along the valley, or 0 if that is not soon."""
        run = self.sweep[2]
        return int((run.positions[:31, 0] / run.start[0] < -0.3).argmax())

    @property
    def overshoots(self) -> bool:
        """Whether the third run stays in the valley, and soon goes far past the minimum along it."""
        run, step = self.sweep[2], self.step_past_flag
        return run.outcome is not Outcome.DIVERGED and 0 < step < run.steps

    @property
    def runs(self) -> dict[str, Trajectory]:
        return {f"gamma={run.rule.gamma:.12g}": run for run in self.sweep}

    @property
    def best(self) -> Trajectory | None:
        """The run whose curve lies lowest toward the end, among those that converge."""
        converging = [run for run in self.sweep if run.outcome in (Outcome.ARRIVED, Outcome.MOVING)]
        return min(converging, key=late_loss, default=None)

    @property
    def ranking(self) -> str:
        """Whether more momentum is better: "most" if at every rise of γ, "not_most" if less of it runs lowest.

        It is "mixed" if no curve is clearly lowest, and "none" if no run converges.
        """
        if (best := self.best) is None:
            return "none"
        if not all(runs_lower(best, run) for run in self.sweep if run is not best):
            return "mixed"
        if best is not self.sweep[-1]:
            return "not_most"
        return "most" if all(runs_lower(more, less) for less, more in pairwise(self.sweep)) else "mixed"
