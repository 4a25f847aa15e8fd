"""Plain descent at ever bolder step sizes, then momentum."""

from functools import cached_property

import numpy as np

from optim import theory
from optim.experiments.base import compare
from optim.experiments.in_valley import InValley, ValleySettings, tidy
from optim.objective import Array
from optim.outcome import NEAR, Outcome
from optim.rules import GradientDescent, Momentum
from optim.trajectory import Trajectory

SWEEP_STEPS, MOST_COMPARED = 60, 120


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

    @cached_property
    def race_finish(self) -> int:
        return self.finish(self.plain, self.momentum)

    @property
    def lead(self) -> str:
        """How the race stands at its finish."""
        step, pair = self.race_finish, (self.plain, self.momentum)
        if lost := [run for run in pair if run.outcome in (Outcome.DIVERGED, Outcome.OSCILLATING)]:
            return "neither" if len(lost) == 2 else "survivor"
        plain, momentum = (np.linalg.norm(run.at(step)) / np.linalg.norm(run.start) for run in pair)
        if abs(plain - momentum) < 0.15:
            return "even"
        if momentum > plain:
            return "plain"
        return "momentum" if self.outcome_at(self.momentum, step) is Outcome.ARRIVED else "ahead"

    @cached_property
    def worked(self) -> Trajectory:
        """The run whose first steps are worked through: at the careful step size, if the one asked for is unstable."""
        lr = self.careful.rule.lr if self.settings.lr > self.reckless.rule.lr else self.settings.lr
        return self.run(Momentum(lr, self.settings.gamma), 4)

    @property
    def coasting(self) -> Array:
        """Where the worked steps would end without their pushes, and where they do."""
        return np.vstack([self.worked.positions[:3] + self.worked.carried[:3], self.worked.positions[:4]])

    @property
    def second_step_fights(self) -> bool:
        """Whether what momentum keeps and its new push are opposed across the valley."""
        return bool(self.worked.carried[1, 1] * self.worked.pushes[1, 1] < -1e-9 * self.worked.pushes[0, 1] ** 2)

    @property
    def second_step_agrees(self) -> bool:
        """Whether they point the same way along it."""
        return bool(self.worked.carried[1, 0] * self.worked.pushes[1, 0] > 0)

    @property
    def gathers_speed(self) -> bool:
        """Whether each of the first three moves toward the minimum is clearly longer than the last."""
        moves = -np.sign(self.worked.start[0]) * self.worked.velocities[1:4, 0]
        return bool((moves[1:] > 1.03 * moves[:-1]).all())

    @property
    def slope_is_lopsided(self) -> bool:
        along, across = np.abs(self.careful.gradients[0])
        return bool(across > 3 * along)

    @property
    def creeps(self) -> bool:
        """Whether the careful run is seen to go on in tiny hops, once its swing has died."""
        hops = np.linalg.norm(self.careful.velocities, axis=-1)
        return self.crawls and self.careful.steps >= 14 and bool(hops[14] < 0.1 * hops[1])

    @property
    def careful_outcome(self) -> Outcome:
        """Each of its steps ends nearer the flag, so it has arrived as soon as it is near."""
        is_near = np.linalg.norm(self.careful.end) <= NEAR * np.linalg.norm(self.careful.start)
        return Outcome.ARRIVED if is_near else Outcome.MOVING

    @property
    def gains_little(self) -> bool:
        """Whether the bold run ends nearer along the valley than the careful one, by under a tenth of the way."""
        gain = (abs(self.careful.end[0]) - abs(self.bold.end[0])) / abs(self.careful.start[0])
        return self.shows_the_swing and self.careful.outcome is Outcome.MOVING and bool(0 < gain < 0.1)

    @property
    def survives(self) -> bool:
        """Whether momentum arrives at the step size at which plain descent diverges."""
        return self.reckless_momentum.outcome is Outcome.ARRIVED

    @property
    def cuts_push_short(self) -> bool:
        """Whether what it keeps there clearly shortens its second push, which is mostly across."""
        run = self.reckless_momentum
        return self.crawls and run.steps >= 2 and bool(run.carried[1, 1] / run.pushes[1, 1] < -0.2)

    @cached_property
    def stable_momentum(self) -> Trajectory:
        """The boldest run that stays in the valley. One nearer its limit would first swing out of the picture."""
        if self.reckless_momentum.outcome in (Outcome.ARRIVED, Outcome.MOVING):
            return self.reckless_momentum
        return self.run(Momentum(self.careful.rule.lr, self.settings.gamma))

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
        return lrs, self.paths_at(lrs, GradientDescent, SWEEP_STEPS)

    @property
    def swing(self) -> str | None:
        """Momentum's travel across the valley in the race against plain descent's: less, same or more."""
        if Outcome.DIVERGED in (self.plain.outcome, self.momentum.outcome):
            return None
        plain, momentum = self.travels_across
        return compare(momentum, plain)

    @property
    def travels_across(self) -> list[float]:
        """In the race: plain descent's, and momentum's."""
        return [float(np.abs(run.velocities[: self.race_finish + 1, 1]).sum()) for run in (self.plain, self.momentum)]

    @property
    def steps_compared(self) -> int:
        return min(self.race_finish, MOST_COMPARED)

    @property
    def top_speeds(self) -> list[float]:
        """The longest move along the valley of each, if neither diverges and momentum's is the longer."""
        plain, momentum = (
            float(np.abs(run.velocities[: self.steps_compared + 1, 0]).max()) for run in (self.plain, self.momentum)
        )
        return [plain, momentum] if self.swing and compare(momentum, plain) == "more" else []

    @property
    def momentum_limit(self) -> float:
        return tidy(theory.largest_stable_lr(Momentum, self.steep, self.settings.gamma))

    @property
    def momentum_helps(self) -> bool:
        """Whether momentum converges, and in the long run faster than plain descent at the same step size."""
        plain, momentum = (theory.worst_rate(r.rule, self.settings.curvatures) for r in (self.plain, self.momentum))
        return self.momentum.outcome in (Outcome.ARRIVED, Outcome.MOVING) and bool(momentum < plain - 1e-12)
