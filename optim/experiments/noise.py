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
FIRST_JOLT, JOLTS = 22, 4
"""From which step of the lone run, and for how many, its pushes are shown as arrows."""
LONE_TRIES = 400
LATER = 120
"""The clouds are measured this many steps after `steps`, so that they keep moving while the film gets there."""
ENCORE = 700
"""How many steps the clouds go on for after `steps`, since they never come to rest."""


class NoiseSettings(ValleySettings):
    default_reach = 1.2
    lr: ValleyStepSize = 0.012
    steps: Annotated[Count, must(lambda steps: 1 <= steps <= MOST_STEPS, f"must be from 1 to {MOST_STEPS:,} here.")] = (
        400
    )
    """How many steps the runs are given to reach the minimum. In the film they go on moving after that."""
    noise: Positive | None = Field(None, examples=[375])
    """The standard deviation of the noise in the gradient. By default it is 5% of the slope across the valley at the
    start."""
    cloud: Annotated[Count, must(lambda runs: 10 <= runs <= MOST_RUNS, f"must be from 10 to {MOST_RUNS:,}.")] = 200
    """How many runs make up a cloud. They share their settings, and each has its own noise."""
    seed: Annotated[Count, must(lambda seed: 0 <= seed < 2**63, "must be a whole number from 0 up.")] = 0
    """The seed of the random numbers. The same seed gives the same film."""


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

    def inside(self, step: int) -> float:
        """The share of runs inside the predicted ellipse."""
        return float((((self.positions[step] / self.spread) ** 2).sum(axis=-1) <= SIGMAS**2).mean())


class NoiseExperiment(InValley[NoiseSettings]):
    Settings = NoiseSettings

    def __init__(self, values: NoiseSettings) -> None:
        super().__init__(values)
        self.noise = values.noise or tidy(0.05 * self.steep * abs(self.settings.start[1]))
        starts = np.tile(self.settings.start, (values.cloud, 1))
        self.rules: list[LinearRule] = [GradientDescent(values.lr), Momentum(values.lr, values.gamma)]
        self.clouds = [self._cloud(rule, starts, values.steps + ENCORE, stream=0) for rule in self.rules]
        self.plain, self.momentum = self.clouds

    def _random(self, stream: int) -> np.random.Generator:
        return np.random.default_rng([self.settings.seed, stream])

    def _cloud(self, rule: LinearRule, starts: Array, steps: int, stream: int) -> Cloud:
        """Clouds on one stream meet the same noise."""
        random = self._random(stream)

        def noisy(at: Array) -> Array:
            return self.valley.gradient(at) + self.noise * random.standard_normal(at.shape)

        return Cloud(rule, descend_batch(noisy, rule, starts, steps), self.spread(rule))

    def spread(self, rule: LinearRule) -> Array:
        return np.array([theory.stationary_spread(rule, each, self.noise) for each in self.settings.curvatures])

    def go_on(self, cloud: Cloud, step: int, rule: LinearRule) -> Cloud:
        """From where a cloud's runs are at some step, under another rule."""
        return self._cloud(rule, cloud.positions[step], ENCORE, stream=1)

    @property
    def averaged(self) -> Ema:
        return Ema(self.settings.lr, self.settings.gamma)

    @property
    def calmer(self) -> list[LinearRule]:
        return [replace(rule, lr=tidy(rule.lr / 4)) for rule in self.rules]

    @property
    def lowered_at(self) -> int:
        """When the centre of momentum's cloud has arrived, or else the last step."""
        return self.arrivals[1] or self.settings.steps

    @cached_property
    def from_the_start(self) -> tuple[Cloud, Cloud]:
        """Momentum with a smaller step throughout, and with the step as given until `lowered_at`."""
        step, rule = self.lowered_at, self.calmer[1]
        later = self.go_on(self.momentum, step, rule)
        lowered = replace(later, positions=np.vstack([self.momentum.positions[:step], later.positions]))
        return self._cloud(rule, self.momentum.positions[0], step + ENCORE, stream=0), lowered

    @cached_property
    def stable(self) -> "NoiseExperiment":
        """This one if both its clouds settle, or else the same at the usual step size."""
        usual = {"lr": tidy(self.settings.default_reach / self.steep)}
        return self if self.stability == "both" else NoiseExperiment(self.settings.model_copy(update=usual))

    @cached_property
    def lone(self) -> Trajectory:
        """Plain descent that begins at the minimum, with steps that can be seen and that stay in the valley.

        Of many such runs, it is the one whose true pushes and errors make the clearest triangles where they are shown.
        """
        rule = GradientDescent(float(np.clip(self.settings.lr, 0.5 / self.steep, 1.5 / self.steep)))
        paths = self._cloud(rule, np.zeros((LONE_TRIES, 2)), FIRST_JOLT + JOLTS, stream=3).positions
        pushes, moves = -rule.lr * self.valley.gradient(paths[FIRST_JOLT:-1]), np.diff(paths[FIRST_JOLT:], axis=0)
        areas = np.abs(np.linalg.det(np.stack([pushes, moves], axis=-1)))
        # A map that is twice as wide as it is high must hold them, and the minimum.
        shown = np.vstack([paths[:1], paths[FIRST_JOLT:], paths[FIRST_JOLT:-1] + pushes])
        shares = areas / (np.ptp(shown, axis=0) * (0.5, 1)).max(axis=-1) ** 2
        # The start's wall is at the top of the map, and a first push toward it would lie over the skater.
        path = paths[:, (shares[0] * shares.min(axis=0) * (pushes[0, :, 1] * self.settings.start[1] < 0)).argmax()]
        return Trajectory(path, self.valley(path), "gd", self.valley, rule)

    def true_push(self, step: int) -> Array:
        return -self.lone.rule.lr * self.valley.gradient(self.lone.positions[step])

    def others(self, step: int) -> Cloud:
        """Runs that part from the lone one at some step."""
        return self._cloud(self.lone.rule, np.tile(self.lone.positions[step], (self.settings.cloud, 1)), 90, stream=4)

    @cached_property
    def runs(self) -> dict[str, Trajectory]:
        """The first run of each cloud."""
        firsts = {}
        for method, cloud in zip(("gd", "momentum"), self.clouds, strict=True):
            path = cloud.positions[: self.settings.steps + 1, 0]
            if (has_overflowed := np.abs(path).max(axis=1) >= OVERFLOW).any():
                path = path[: has_overflowed.argmax()]
            firsts[method] = Trajectory(path, self.valley(path), method, self.valley, cloud.rule)
        return firsts

    @cached_property
    def averaging(self) -> tuple[Array, Array]:
        """Pure noise on both axes, in standard deviations, and the moving average that `ema` makes of it."""
        noise = self._random(2).standard_normal((SAMPLES, 2))
        each = iter(noise)
        path = descend_batch(lambda at: -next(each), Ema(1, self.settings.gamma), np.zeros(2), SAMPLES)
        return noise, np.diff(path, axis=0)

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

    @property
    def measured_at(self) -> int:
        return self.settings.steps + LATER

    def has_settled(self, cloud: Cloud) -> bool:
        """Whether the start is forgotten, so that the predicted spread applies."""
        centre = self.run(cloud.rule, self.measured_at).end
        memory = (
            theory.worst_rate(cloud.rule, self.settings.curvatures) ** (2 * self.measured_at) if cloud.is_stable else 1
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
    def repeats(self) -> float:
        """How many times as far momentum goes in all, for one error or one push."""
        return 1 / (1 - self.settings.gamma)

    @property
    def echoes(self) -> tuple[Array, Array]:
        """Each method's moves after one error, in errors' lengths and with no slope, until next to nothing is left."""
        gamma = self.settings.gamma
        return np.ones(1), gamma ** np.arange(min(6 * self.repeats, 2_000) if gamma else 1, dtype=np.float64)

    @cached_property
    def rival(self) -> Trajectory:
        """Plain descent, with the step that momentum in effect takes."""
        return self.run(GradientDescent(self.settings.lr * self.repeats))

    @property
    def follows_the_root(self) -> bool:
        """Whether, along the valley, a cloud's width goes as the square root of the step that it in effect takes."""
        pairs = zip(self.calmer, self.clouds, strict=True)
        halved = [2 * self.spread(rule)[0] / cloud.spread[0] for rule, cloud in pairs]
        return self.repeats > 1.2 and np.allclose([*halved, self.widening[0] / self.repeats**0.5], 1, atol=0.03)

    @property
    def is_wider(self) -> bool:
        """Momentum's cloud must be wider on both axes, or "rattles more" would depend on where one looks."""
        return bool(self.widening[0] > 1.05 and self.widening[1] > 1.005)

    @property
    def is_sooner_but_wider(self) -> bool:
        return self.stability == "both" and self.arrival in ("less", "only") and self.is_wider

    @property
    def ema_widening(self) -> Array:
        return self.spread(self.averaged) / self.plain.spread

    @property
    def averaging_shows(self) -> bool:
        """Whether the averaging form's cloud is clearly smaller than momentum's."""
        return bool((self.spread(self.averaged) < 0.95 * self.momentum.spread).all())

    @property
    def first_leg(self) -> int:
        """Until the first cloud has arrived."""
        return min([self.pour_steps, *(max(step, 5) for step in self.arrivals if step)])

    @property
    def pour_steps(self) -> int:
        """A little past the last arrival that can come, or only a few if no cloud settles."""
        steps, pairs = self.settings.steps, zip(self.arrivals, self.clouds, strict=True)
        last = max((arrival or steps for arrival, cloud in pairs if cloud.is_stable), default=5)
        return min(round(1.1 * last) + 3, steps)
