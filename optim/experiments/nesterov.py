"""Momentum against Nesterov's look-ahead."""

import numpy as np

from optim import theory
from optim.experiments.base import UNSEEN, compare, late_loss, mostly_below, runs_lower
from optim.experiments.in_valley import InValley, ValleySettings, ValleyStepSize, tidy
from optim.objective import Array
from optim.outcome import Outcome
from optim.rules import GradientDescent, Momentum, Nesterov, State
from optim.trajectory import Trajectory, clean_loss

SLOW_STEPS, SWING_STEPS, REMATCH_STEPS = 4, 20, 30


class NesterovSettings(ValleySettings):
    default_reach = 1.2
    lr: ValleyStepSize = 0.012


class NesterovExperiment(InValley[NesterovSettings]):
    Settings = NesterovSettings
    figure_methods = ("nesterov", "momentum")

    def __init__(self, values: NesterovSettings) -> None:
        super().__init__(values)
        lr, gamma = values.lr, values.gamma
        self.pair = self.momentum, self.nesterov = self._both(lr, gamma)
        self.openings = self._both(lr, gamma, SLOW_STEPS)
        self.plain = self.run(GradientDescent(lr))
        self.heavy_pair = self._both(lr, tidy(1 - (1 - gamma) / 3))
        self.momentum_limit, self.nesterov_limit = (
            theory.largest_stable_lr(kind, self.steep, gamma) for kind in (Momentum, Nesterov)
        )
        self.bold_pair = self._both(float(f"{max(1.6 / self.steep, 1.1 * self.nesterov_limit):.3g}"), gamma)
        self.bold_opening = self.run(self.bold_pair[1].rule, SLOW_STEPS)

    def _both(self, lr: float, gamma: float, steps: int | None = None) -> tuple[Trajectory, Trajectory]:
        return self.run(Momentum(lr, gamma), steps), self.run(Nesterov(lr, gamma), steps)

    @property
    def runs(self) -> dict[str, Trajectory]:
        others = {
            f"{run.method} lr={run.rule.lr:.12g} gamma={run.rule.gamma:.12g}": run
            for run in (*self.heavy_pair, *self.bold_pair)
        }
        return {"momentum": self.momentum, "nesterov": self.nesterov, "gd": self.plain} | others

    @property
    def swing_steps(self) -> int:
        return min(SWING_STEPS, self.settings.steps)

    @property
    def ghost_places(self) -> Array:
        """Where the ghost goes in the steps that are shown slowly, as far as that is within reason."""
        places = np.vstack([self.openings[1].lookaheads, self.openings[0].positions, self.bold_opening.lookaheads])
        return places[(np.abs(places) <= 3.1 * np.abs(self.plain.start)).all(axis=1)]

    @property
    def climbs(self) -> bool:
        """Whether momentum's second step ends well up the far wall, and further up than its first."""
        start, first, second = self.openings[0].positions[:3, 1]
        return bool(second / start < min(-0.42, first / start))

    @property
    def feels_little(self) -> bool:
        """Whether its second push across points back, and is small beside what it keeps."""
        run = self.openings[0]
        return bool(run.clean_positions[:2, 1].prod() < 0 and abs(run.pushes[1, 1]) < 0.4 * abs(run.carried[1, 1]))

    @property
    def overshoots(self) -> bool:
        """Whether momentum's second step ends beyond the floor."""
        ys = self.openings[0].clean_positions[:3, 1]
        return bool(ys[2] * ys[0] < 0)

    @property
    def ghost_effect(self) -> str:
        """What the push at the second step's look-ahead point does: "reverses", "brakes", "eases" or "none"."""
        run = self.openings[1]
        if not self.settings.gamma:
            return "none"
        if run.velocities[2, 1] * run.velocities[1, 1] < 0:
            return "reverses"
        return "brakes" if run.pushes[1, 1] * run.carried[1, 1] < 0 else "eases"

    def rate_across(self, run: Trajectory) -> float:
        return float(theory.rate(run.rule, self.steep))

    def envelope(self, run: Trajectory, steps: int) -> Array:
        """Rows of (step, bound on |y|). There is none at a double root, or for a swing that grows."""
        size, rate = theory.envelope(run.rule, self.steep, run.start[1]), self.rate_across(run)
        if not (size < 10 * abs(run.start[1]) and rate <= 1):
            return np.zeros((0, 2))
        times = np.linspace(0, steps, 80)
        return np.column_stack([times, size * rate**times])

    @property
    def damping(self) -> str:
        """Nesterov's rate across against momentum's: less, same or more; or "diverged"."""
        if self.nesterov.outcome is Outcome.DIVERGED:
            return "diverged"
        return compare(self.rate_across(self.nesterov), self.rate_across(self.momentum), 0.01)

    @property
    def is_calmer_but_behind(self) -> bool:
        momentum, nesterov = (np.abs(run.positions[:, 0]) for run in self.pair)
        is_calmer = self.damping == "less" and compare(self.nesterov.travel[1], self.momentum.travel[1]) == "less"
        trails = nesterov[-1] > momentum[-1] and mostly_below(momentum, nesterov, UNSEEN * momentum[0])
        return is_calmer and trails and compare(clean_loss(self.nesterov), clean_loss(self.momentum)) == "more"

    @property
    def plain_damps_faster_but_crawls(self) -> bool:
        plain, nesterov = (theory.rate(run.rule, self.settings.curvatures) for run in (self.plain, self.nesterov))
        damps_harder_still = self.damping == "less" and compare(plain[1], nesterov[1], 0.01) == "less"
        plain_way, nesterov_way = (np.abs(run.positions[:, 0]) for run in (self.plain, self.nesterov))
        return damps_harder_still and mostly_below(nesterov_way, plain_way, UNSEEN * plain_way[0])

    def effective_gamma(self, curvature: float) -> float:
        """The share of the old velocity that Nesterov keeps on an axis."""
        return tidy(self.settings.gamma * tidy(1 - tidy(self.settings.lr * curvature)))

    @property
    def is_almost_flat_along(self) -> bool:
        return self.steep >= 10 * self.gentle

    @property
    def hardly_brakes_along(self) -> bool:
        """Whether the gentle curvature takes at most a tenth of what momentum would keep."""
        return self.effective_gamma(self.gentle) >= tidy(0.9 * self.settings.gamma)

    @property
    def only_nesterov_calms(self) -> bool:
        """With more momentum: whether by half-way its swing is out of sight, and momentum's is not."""
        momentum, nesterov = (
            np.abs(run.positions[run.steps // 2 :, 1] / run.start[1]).max() for run in self.heavy_pair
        )
        return bool(nesterov < 0.02 and 0.1 < momentum < 1)

    @property
    def passes_flag(self) -> bool:
        """With more momentum: whether both go visibly past the minimum along the valley."""
        return all((run.positions[:, 0] / run.start[0]).min() < -0.05 for run in self.heavy_pair)

    @property
    def slanted_step(self) -> Array:
        """For a step from the floor, entered at a slant: the place before, the place, the ghost's, and the next."""
        start, gamma = self.plain.start, self.settings.gamma
        here, velocity = start * (0.8, 0), start * (-0.42, -0.7) / max(gamma, 0.7)
        ahead = here + gamma * velocity
        there = self.nesterov.rule.step(State(here, velocity), self.valley.gradient).position
        return np.array([here - velocity / 9, here, ahead, there])

    @property
    def spares_the_way(self) -> bool:
        """Whether the brake calms the swing, and takes little along the valley."""
        return bool(self.settings.gamma) and self.hardly_brakes_along and self.damping == "less"

    @property
    def rematch_steps(self) -> int:
        """Enough to see the bold runs end as they are said to."""
        momentum = self.bold_pair[0]
        arrival = self.finish(momentum) if momentum.outcome is Outcome.ARRIVED else 0
        return min(self.settings.steps, max(REMATCH_STEPS, arrival))

    @property
    def heavy_verdict(self) -> str:
        """With more momentum, Nesterov's loss curve against momentum's: less, same or more; "mixed"; or "diverged"."""
        momentum, nesterov = self.heavy_pair
        if nesterov.outcome is Outcome.DIVERGED:
            return "diverged"
        late = compare(late_loss(nesterov), late_loss(momentum), 0.5)
        lower, higher = (nesterov, momentum) if late == "less" else (momentum, nesterov)
        return late if late == "same" or runs_lower(lower, higher) else "mixed"
