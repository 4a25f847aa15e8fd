"""Which step size and momentum are best on a quadratic, and by how much."""

from functools import cached_property
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike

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
STOPS_PER_LEG = 160
MOST_TOUR_STEPS = 120
CHOSEN, CRAWLING, FASTEST, RINGING, BURSTING = (leg * STOPS_PER_LEG for leg in range(5))


class TuningSettings(ValleySettings):
    curvatures: Annotated[
        CurvaturePair,
        must(
            lambda pair: pair[1] <= MOST_STRETCH * pair[0],
            f"must differ by a factor of at most {MOST_STRETCH:,} here, since plain descent is run until it arrives.",
        ),
    ] = (2.0, 100.0)
    """The second derivatives along and across the valley: [2, 100] is x² + 50y²."""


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
        self.spring_lr = float(np.clip(values.lr, 1e-4 / self.gentle, 0.16 / self.gentle))
        self.critical = theory.critical_gamma(self.spring_lr, self.gentle)
        spring_steps = int(12 / np.sqrt(self.spring_lr * self.gentle))
        self.springs = [
            descend(quadratic(self.gentle), Momentum(self.spring_lr, gamma), values.start[:1], spring_steps)
            for gamma in (max(1 - 2.8 * (1 - self.critical), 0), self.critical, 1 - (1 - self.critical) / 4)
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

    def rate(self, kind: type[Momentum | Nesterov], lr: Any, gamma: Any) -> Array:
        return theory.worst_rate(kind(lr, gamma), self.settings.curvatures)

    def edge(self, kind: type[Momentum | Nesterov], gamma: Any) -> Any:
        return theory.largest_stable_lr(kind, self.steep, gamma)

    @cached_property
    def tour(self) -> Array:
        """Rows of (η, γ) that pass through the five stops, from CHOSEN to BURSTING."""
        best = self.best_momentum
        ringing = 1 - (1 - best.gamma) / 8
        corners = np.array(
            [
                (self.settings.lr, self.settings.gamma),
                (0.12 * best.lr, 0.15 * best.gamma),
                (best.lr, best.gamma),
                (0.55 * best.lr, ringing),
                (1.1 * self.edge(Momentum, 0.6), 0.6),
            ]
        )
        legs = np.linspace(0, len(corners) - 1, (len(corners) - 1) * STOPS_PER_LEG + 1)
        return np.column_stack([np.interp(legs, np.arange(len(corners)), axis) for axis in corners.T])

    @cached_property
    def tour_paths(self) -> Array:
        rule = Momentum(self.tour[:, :1], self.tour[:, 1:])  # type: ignore[arg-type]
        starts = np.tile(self.settings.start, (len(self.tour), 1))
        return descend_batch(self.valley.gradient, rule, starts, min(self.settings.steps, MOST_TOUR_STEPS)).swapaxes(
            0, 1
        )

    def arrivals_when_stretched(self, stretches: ArrayLike) -> Array:
        """The steps that the best plain descent and the best momentum need, for each ratio of the curvatures."""
        steep = np.asarray(stretches, dtype=float)[:, None]
        curvatures, starts = np.hstack([np.ones_like(steep), steep]), np.tile(self.settings.start, (len(steep), 1))
        narrowest = 1.0, float(steep.max())
        counts = []
        for best in (theory.best_descent, theory.best_momentum):
            rule = best(1.0, steep)  # type: ignore[arg-type]
            paths = descend_batch(lambda at: curvatures * at, rule, starts, _steps_needed(best(*narrowest), narrowest))
            counts.append([steps_to_settle(path, CLOSE) for path in np.linalg.norm(paths, axis=-1).T])
        return np.array(counts, dtype=float)

    @cached_property
    def stretched(self) -> tuple[Array, Array]:
        stretches = np.geomspace(10, 1000, 7)
        return stretches, self.arrivals_when_stretched(stretches)
