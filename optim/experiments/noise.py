"""Clouds of runs under noisy gradients, and the spread that theory predicts for them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated

import numpy as np
from pydantic import Field

from optim import theory
from optim.experiments.base import compare
from optim.experiments.in_valley import InValley, ValleySettings, ValleyStepSize, tidy
from optim.loop import OVERFLOW, descend_batch
from optim.objective import Array
from optim.outcome import NEAR, Outcome
from optim.rules import Ema, GradientDescent, LinearRule, Momentum
from optim.settings import Count, Positive, must
from optim.trajectory import Trajectory

MOST_STEPS, MOST_RUNS = 5_000, 1_000
SIGMAS = 2
INSIDE = 1 - np.exp(-(SIGMAS**2) / 2)
"""The share of a normal cloud inside its 2σ ellipse."""
SAMPLES = 120


class NoiseSettings(ValleySettings):
    default_reach = 1.2
    lr: ValleyStepSize = 0.012
    steps: Annotated[Count, must(lambda steps: 1 <= steps <= MOST_STEPS, f"must be from 1 to {MOST_STEPS:,} here.")] = (
        400
    )
    """How many steps each run takes."""
    noise: Positive | None = Field(None, examples=[375])
    """The standard deviation of the noise in the gradient. By default 5% of the slope across at the start."""
    cloud: Annotated[Count, must(lambda runs: 10 <= runs <= MOST_RUNS, f"must be from 10 to {MOST_RUNS:,}.")] = 200
    """How many runs each cloud has."""
    seed: Annotated[Count, must(lambda seed: 0 <= seed < 2**63, "must be a whole number from 0 up.")] = 0
    """The same seed gives the same film."""


@dataclass(frozen=True, eq=False)
class Cloud:
    rule: LinearRule
    positions: Array
    """Steps × runs × 2."""
    spread: Array
    """The standard deviations in x and y that theory predicts; inf if the rule is unstable."""

    @property
    def is_stable(self) -> bool:
        return bool(np.isfinite(self.spread).all())

    @property
    def inside(self) -> float:
        """The share of runs that end inside the predicted ellipse."""
        return float((((self.positions[-1] / self.spread) ** 2).sum(axis=-1) <= SIGMAS**2).mean())


class NoiseExperiment(InValley[NoiseSettings]):
    Settings = NoiseSettings

    def __init__(self, values: NoiseSettings) -> None:
        super().__init__(values)
        self.noise = values.noise or tidy(0.05 * self.steep * abs(values.start[1]))
        starts = np.tile(values.start, (values.cloud, 1))
        self.rules: list[LinearRule] = [GradientDescent(values.lr), Momentum(values.lr, values.gamma)]
        self.clouds = self.plain, self.momentum = [self._cloud(rule, starts, stream=0) for rule in self.rules]

    def _random(self, stream: int) -> np.random.Generator:
        return np.random.default_rng([self.settings.seed, stream])

    def _cloud(self, rule: LinearRule, starts: Array, stream: int) -> Cloud:
        """Clouds on one stream meet the same noise."""
        random = self._random(stream)

        def noisy(at: Array) -> Array:
            return self.valley.gradient(at) + self.noise * random.standard_normal(at.shape)

        return Cloud(rule, descend_batch(noisy, rule, starts, self.settings.steps), self.spread(rule))

    def spread(self, rule: LinearRule) -> Array:
        return np.array([theory.stationary_spread(rule, each, self.noise) for each in self.settings.curvatures])

    @cached_property
    def averaged(self) -> Cloud:
        return self._cloud(Ema(self.settings.lr, self.settings.gamma), self.plain.positions[0], stream=0)

    @cached_property
    def calmer(self) -> list[Cloud]:
        """The clouds going on from where they ended, with a quarter of the step size."""
        return [
            self._cloud(replace(cloud.rule, lr=tidy(cloud.rule.lr / 4)), cloud.positions[-1], stream=1)
            for cloud in self.clouds
        ]

    @cached_property
    def runs(self) -> dict[str, Trajectory]:
        """The first run of each cloud."""
        firsts = {}
        for method, cloud in zip(("gd", "momentum"), self.clouds, strict=True):
            path = cloud.positions[:, 0]
            path = path[
                : len(path) if np.abs(path).max() < OVERFLOW else int((np.abs(path).max(axis=1) >= OVERFLOW).argmax())
            ]
            firsts[method] = Trajectory(path, self.valley(path), method, self.valley, cloud.rule)
        return firsts

    @cached_property
    def averaging(self) -> tuple[Array, Array]:
        """Pure noise, in standard deviations, and the moving average that `ema` makes of it."""
        noise = self._random(2).standard_normal(SAMPLES)
        each = iter(noise)
        path = descend_batch(lambda at: -np.full(1, next(each)), Ema(1, self.settings.gamma), np.zeros(1), SAMPLES)
        return noise, np.diff(path[:, 0])

    @property
    def variance_kept(self) -> float:
        return (1 - self.settings.gamma) / (1 + self.settings.gamma)

    @property
    def stability(self) -> str:
        """Which clouds settle: "both", only "momentum", or "neither"."""
        return "both" if self.plain.is_stable else "momentum" if self.momentum.is_stable else "neither"

    @cached_property
    def noiseless(self) -> list[Trajectory]:
        return [self.run(rule) for rule in self.rules]

    @property
    def is_on_the_edge(self) -> bool:
        """Whether a cloud never settles although its run without noise does not diverge."""
        pairs = zip(self.clouds, self.noiseless, strict=True)
        return any(not cloud.is_stable and run.outcome is not Outcome.DIVERGED for cloud, run in pairs)

    @cached_property
    def arrivals(self) -> list[int | None]:
        """When each cloud's centre, which moves as the run without noise does, is near the minimum for good."""
        return [run.settles_at(NEAR) for run in self.noiseless]

    @property
    def arrival(self) -> str:
        """Momentum's steps to arrive against plain descent's: less, same or more; or "only", or "none"."""
        plain, momentum = (np.inf if step is None else step for step in self.arrivals)
        if plain == np.inf:
            return "none" if momentum == np.inf else "only"
        return compare(momentum, plain)

    def has_settled(self, cloud: Cloud) -> bool:
        """Whether the start is forgotten, so that the predicted spread applies."""
        centre = self.run(cloud.rule).end
        memory = (
            theory.worst_rate(cloud.rule, self.settings.curvatures) ** (2 * self.settings.steps)
            if cloud.is_stable
            else 1
        )
        return bool(memory < 0.05 and (np.abs(centre) < 0.25 * cloud.spread).all())

    @property
    def widest(self) -> Array:
        return np.maximum(self.plain.spread, self.momentum.spread)

    @property
    def widening(self) -> Array:
        """Momentum's spread over plain descent's, on each axis."""
        return self.momentum.spread / self.plain.spread

    @property
    def is_wider(self) -> bool:
        """Momentum's cloud must be wider on both axes, or "rattles more" would depend on where one looks."""
        return bool(self.widening[0] > 1.05 and self.widening[1] > 1.005)

    @property
    def is_sooner_but_wider(self) -> bool:
        return self.stability == "both" and self.arrival in ("less", "only") and self.is_wider

    @property
    def ema_widening(self) -> Array:
        return self.averaged.spread / self.plain.spread
