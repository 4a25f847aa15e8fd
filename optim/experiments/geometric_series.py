"""How much one gradient moves a run with momentum, in all."""

from itertools import chain, cycle, pairwise, repeat

import numpy as np

from optim import theory
from optim.experiments.base import late_loss, runs_lower
from optim.experiments.in_valley import InValley, ValleySettings
from optim.loop import descend_batch
from optim.objective import Array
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


class GeometricSeriesExperiment(InValley[ValleySettings]):
    Settings = ValleySettings

    def __init__(self, values: ValleySettings) -> None:
        super().__init__(values)
        self.gamma = gamma = values.gamma
        self.settling_steps = int(np.clip(5 * total(gamma), 12, 600))
        plain, heavy = GradientDescent(1), Momentum(1, gamma)
        self.on_slope = [self._pushed(rule, [1.0]) for rule in (plain, heavy)]
        self.flipped = self._pushed(heavy, [1.0, -1.0])
        self.sweep = [
            self.run(Momentum(values.lr, each) if each else GradientDescent(values.lr))
            for each in sorted({0.0, gamma, *LANDMARKS})
        ]

    def _pushed(self, rule: Rule, pushes: list[float]) -> Array:
        """The distances covered under a repeating pattern of pushes, in units of one push."""
        pattern = cycle(pushes)
        return descend_batch(lambda at: np.full(1, -next(pattern)), rule, np.zeros(1), self.settling_steps)[:, 0]

    def kicked(self, gamma: float) -> Trajectory:
        """A run on level ground that gets one push, of length 1, until it has all but stopped."""
        steps, rule = (
            int(np.clip(7 * total(gamma), 12, MOST_KICKED)),
            Momentum(1, gamma) if gamma else GradientDescent(1),
        )
        pushes = chain([1.0], repeat(0.0))
        positions = descend_batch(lambda at: np.full(1, -next(pushes)), rule, np.zeros(1), steps)
        return Trajectory(positions, np.zeros(steps + 1), method_name(rule), rule=rule)

    @property
    def overshoots(self) -> bool:
        """Whether the run with the most momentum, which is not the best, goes far past the minimum along the valley."""
        run = self.sweep[-1]
        return self.ranking == "not_most" and bool((run.positions[:31, 0] / run.start[0]).min() < -0.3)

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

    @property
    def stretch(self) -> float:
        return self.steep / self.gentle
