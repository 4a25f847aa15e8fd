"""Plain descent at ever bolder step sizes, then momentum."""

from functools import cached_property

import numpy as np

from optim import theory
from optim.experiments.base import compare
from optim.experiments.in_valley import InValley, ValleySettings, tidy
from optim.loop import descend_batch
from optim.objective import Array
from optim.outcome import Outcome
from optim.rules import GradientDescent, Momentum
from optim.trajectory import Trajectory

SWEEP_STEPS = 60


class ValleyExperiment(InValley[ValleySettings]):
    Settings = ValleySettings
    figure_methods = ("momentum",)

    def __init__(self, values: ValleySettings) -> None:
        super().__init__(values)
        self.limit = theory.largest_stable_lr(GradientDescent, self.steep)
        self.careful, self.bold, self.edge, self.reckless = (
            self.run(GradientDescent(tidy(share * self.limit))) for share in (0.8, 0.95, 1.0, 1.05)
        )
        self.plain = self.run(GradientDescent(values.lr))
        self.momentum = self.run(Momentum(values.lr, values.gamma))
        self.reckless_momentum = self.run(Momentum(self.reckless.rule.lr, values.gamma))

    @property
    def runs(self) -> dict[str, Trajectory]:
        shown = [self.careful, self.bold, self.edge, self.reckless, self.plain, self.momentum, self.reckless_momentum]
        return {f"{run.method} {run.rule.lr:.12g}": run for run in shown}

    @property
    def push_misses(self) -> bool:
        """Whether the first push points well away from the minimum."""
        push, home = self.careful.pushes[0], -self.careful.start
        return bool(push @ home < np.cos(np.radians(10)) * np.linalg.norm(push) * np.linalg.norm(home))

    @property
    def shows_the_swing(self) -> bool:
        """Whether the runs are long enough for the careful one's swing to die out."""
        return bool(abs(self.careful.end[1]) < 0.1 * abs(self.careful.start[1]))

    def factors(self, lr: Array) -> tuple[Array, Array]:
        """What one plain step multiplies x and y by."""
        return 1 - lr * self.gentle, 1 - lr * self.steep

    @property
    def crawl(self) -> float:
        """The share of x that a step removes at the largest stable step size."""
        return self.limit * self.gentle

    @property
    def crawls(self) -> bool:
        return self.crawl < 0.25

    @cached_property
    def sweep(self) -> tuple[Array, Array]:
        """Step sizes from tiny to past the limit, and the start of plain descent's path at each."""
        lrs = self.limit * np.arange(1, 441) / 400
        starts = np.tile(self.careful.start, (len(lrs), 1))
        rule = GradientDescent(lrs[:, None])
        paths = descend_batch(self.valley.gradient, rule, starts, min(self.settings.steps, SWEEP_STEPS))
        return lrs, paths.swapaxes(0, 1)

    @property
    def swing(self) -> str:
        """Momentum's travel across the valley against plain descent's: less, same or more."""
        return compare(self.momentum.travel[1], self.plain.travel[1])

    @property
    def top_speeds(self) -> list[float]:
        """The longest step along the valley of plain descent and of momentum, unless one diverges or they are alike."""
        pair = self.plain, self.momentum
        if not self.settings.gamma or any(run.outcome is Outcome.DIVERGED for run in pair):
            return []
        return [float(np.abs(run.velocities[:, 0]).max()) for run in pair]

    @property
    def momentum_limit(self) -> float:
        return tidy(theory.largest_stable_lr(Momentum, self.steep, self.settings.gamma))

    @property
    def momentum_helps(self) -> bool:
        """Whether momentum converges, and in the long run faster than plain descent at the same step size."""
        plain, momentum = (theory.worst_rate(r.rule, self.settings.curvatures) for r in (self.plain, self.momentum))
        return self.momentum.outcome in (Outcome.ARRIVED, Outcome.MOVING) and bool(momentum < plain - 1e-12)
