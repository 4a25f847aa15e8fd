"""Which step size and momentum are best on a quadratic, and by how much."""

import math
from functools import cached_property
from typing import Annotated, Any, NamedTuple

import numpy as np

from optim import theory
from optim.experiments.in_valley import CurvaturePair, InValley, ValleySettings
from optim.loop import descend, descend_batch
from optim.objective import Array, quadratic
from optim.outcome import steps_to_settle
from optim.rules import LinearRule, Momentum, Nesterov
from optim.settings import must
from optim.trajectory import Trajectory

CLOSE = 0.001
"""The race is to stay within this share of the starting distance."""
MOST_STRETCH = 10_000
NARROWING = 9
"""How many times κ grows as the valley is narrowed."""
PUSHES_AWAY = 10
"""The way to the flag, in the sketch that explains the square root."""


class TuningSettings(ValleySettings):
    most_stretch = MOST_STRETCH
    curvatures: Annotated[
        CurvaturePair,
        must(
            lambda pair: pair[1] <= MOST_STRETCH * pair[0],
            f"must differ by a factor of at most {MOST_STRETCH:,} here, since plain descent is run until it arrives.",
        ),
    ] = (2.0, 100.0)
    """The second derivatives of the loss along the valley and across it. [2, 100] gives x² + 50y²."""


def behaviour(rule: LinearRule, curvature: float) -> str:
    """On one axis a run "grows", "swings" through the minimum, "creeps" up to it, or is "critical" between those two.

    It is "near_critical" if it swings, but so little that half a swing leaves under 1% of the error; or if
    it does not swing, but is far too quick to be said to creep.
    """
    trace, determinant = theory.characteristic(rule, curvature)
    rate, discriminant = theory.rate(rule, curvature), trace**2 - 4 * determinant
    if rate > 1 + 1e-9:
        return "grows"
    if trace < 0:
        return "swings"
    if discriminant > -1e-9:
        return "critical" if discriminant < 1e-9 else "creeps" if rate > 1 / 3 else "near_critical"
    half_swing = np.pi / np.arctan2(np.sqrt(-discriminant), trace)
    return "swings" if rate**half_swing > 0.01 else "near_critical"


def _steps_needed(rule: LinearRule, curvatures: tuple[float, float]) -> int:
    """Comfortably more steps than the rate says, since a double root delays the arrival."""
    return int(np.log(CLOSE) / np.log(theory.worst_rate(rule, curvatures)) * (3 if rule.gamma else 1.15)) + 10


class Stops(NamedTuple):
    """The settings that the tour visits."""

    crawling: Momentum
    fastest: Momentum
    ringing: Momentum
    bursting: Momentum


def steps_to_cover(pushes: float, adding_up: bool) -> int:
    """With equal pushes and no friction: one push at each step, or one more at each."""
    return math.ceil(((1 + 8 * pushes) ** 0.5 - 1) / 2 - 1e-9 if adding_up else pushes - 1e-9)


def best_steps(kappa: float, start: Array) -> tuple[int, int]:
    """For plain descent and momentum at their best. In closed form, since the first may need half a million.

    Its error shrinks by one factor on both axes. The best momentum has a double root on each, r along and −r across.
    """
    rule = theory.best_momentum(1, kappa)
    root, plain_rate = rule.gamma**0.5, (kappa - 1) / (kappa + 1)
    steps = np.arange(_steps_needed(rule, (1, kappa)))[:, None]
    errors = start * (1 + steps * (1 - root, 1 + root)) * root**steps
    arrival = steps_to_settle(np.linalg.norm(errors, axis=-1), CLOSE) or len(steps)
    return math.ceil(math.log(CLOSE) / math.log(plain_rate)), arrival


class TuningExperiment(InValley[TuningSettings]):
    Settings = TuningSettings
    figure_methods = ("momentum", "nesterov")

    def __init__(self, values: TuningSettings) -> None:
        super().__init__(values)
        self.chosen = self.run(Momentum(values.lr, values.gamma))
        self.best_plain = theory.best_descent(self.gentle, self.steep)
        self.best_momentum = theory.best_momentum(self.gentle, self.steep)
        self.best_nesterov = theory.best_nesterov(self.gentle, self.steep)
        rules: list[LinearRule] = [self.best_plain, self.best_momentum]
        steps = max(_steps_needed(rule, values.curvatures) for rule in rules)
        self.best_runs = [self.run(rule, steps) for rule in rules]
        self.arrivals = [run.settles_at(CLOSE) or steps for run in self.best_runs]
        # A step that is far too short or too long for the gentle axis would show no spring.
        self.spring_lr = float(np.clip(values.lr, 1e-4 / self.gentle, 0.05 / self.gentle))
        self.critical = theory.critical_gamma(self.spring_lr, self.gentle)
        spring_steps = int(12 / np.sqrt(self.spring_lr * self.gentle))
        self.springs = [
            descend(quadratic(self.gentle), Momentum(self.spring_lr, gamma), self.settings.start[:1], spring_steps)
            for gamma in (max(1 - 2.8 * (1 - self.critical), 0), self.critical, 1 - (1 - self.critical) / 6)
        ]

    @property
    def runs(self) -> dict[str, Trajectory]:
        springs = {f"spring gamma={run.rule.gamma:.12g}": run for run in self.springs}
        return {"momentum": self.chosen, "best gd": self.best_runs[0], "best momentum": self.best_runs[1]} | springs

    @property
    def widest_swing(self) -> float | None:
        """How far across the best momentum goes, if that is beyond its start."""
        ys = np.abs(self.best_runs[1].positions[:, 1])
        return float(ys.max()) if ys.max() > 1.05 * ys[0] else None

    def behaviour(self, axis: int) -> str:
        return behaviour(self.chosen.rule, self.settings.curvatures[axis])

    def rate(self, kind: type[Momentum | Nesterov], lr: Any, gamma: Any, stiffer: float = 1) -> Array:
        return theory.worst_rate(kind(lr, gamma), (self.gentle, stiffer * self.steep))

    def edge(self, kind: type[Momentum | Nesterov], gamma: Any, stiffer: float = 1) -> Any:
        return theory.largest_stable_lr(kind, stiffer * self.steep, gamma)

    def bests(self, stiffer: float) -> dict[str, LinearRule]:
        """With the wall so many times as stiff."""
        curvatures = self.gentle, stiffer * self.steep
        return {"gd": theory.best_descent(*curvatures), "momentum": theory.best_momentum(*curvatures)}

    def on_ridge(self, share: float) -> Momentum:
        """At a share of the best step size, with the momentum that damps the gentle axis critically."""
        lr = share * self.best_momentum.lr
        return Momentum(lr, theory.critical_gamma(lr, self.gentle))

    @property
    def above_the_ridge(self) -> Momentum:
        """Straight above the place where the tour first meets it."""
        rule = self.on_ridge(0.12)
        return Momentum(rule.lr, 1 - (1 - rule.gamma) / 5)

    @cached_property
    def stops(self) -> Stops:
        best = self.best_momentum
        return Stops(
            Momentum(0.12 * best.lr, 0.15 * best.gamma),
            best,
            Momentum(0.55 * best.lr, 1 - (1 - best.gamma) / 6),
            Momentum(1.1 * self.edge(Momentum, 0.2), 0.2),
        )

    @cached_property
    def tries(self) -> list[Trajectory]:
        """The settings that are ridden before the plane is filled in. The first is the user's."""
        best = self.best_momentum
        return [self.chosen, self.run(Momentum(0.3 * best.lr, 0.45 * best.gamma), self.tour_steps)]

    @property
    def tour_steps(self) -> int:
        """As many as the fastest setting needs."""
        return max(self.arrivals[1], 12)

    @cached_property
    def burst(self) -> Trajectory:
        return self.run(self.stops.bursting, 60)

    def path(self, lr: float, gamma: float, steps: int | None = None) -> Array:
        return descend_batch(self.valley.gradient, Momentum(lr, gamma), self.chosen.start, steps or self.tour_steps)

    def steps_when_narrowed(self, times: float) -> tuple[int, int]:
        """With κ so many times as large. The start has moved in with its wall, and keeps its height."""
        return best_steps(times * self.kappa, self.chosen.start * (1, times**-0.5))
