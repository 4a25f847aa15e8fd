"""A ball that rolls through a dip, and what that does and does not promise."""

from functools import cached_property
from typing import Annotated, Any

import numpy as np
from pydantic import BeforeValidator

from optim.experiments.base import Experiment
from optim.functions import CUBIC, STYBLINSKI_TANG
from optim.loop import descend, descend_batch
from optim.objective import Array
from optim.outcome import Outcome
from optim.rules import Ema, GradientDescent, Rule
from optim.settings import Decay, Number, Settings, Steps, StepSize, listed, must
from optim.trajectory import Trajectory

EDGE = 5.0
WINDOW = [(-EDGE, EDGE)] * 2
DIP, CREST = 0.0, -2 / 0.9
"""Where the cubic's slope along an axis, 0.9t² + 2t, is zero."""
PATIENCE = 60
"""Steps allowed for an escape, in the search for the least momentum that gives one."""
BOWL_LR, BOWL_GAMMA, BOWL_STEPS = 0.025, 0.9, 300
MOST_LR = 10


def _on_diagonal(value: Any) -> Any:
    return [*value, *value] if isinstance(value, list | tuple) and len(value) == 1 else value


class LocalMinimumSettings(Settings):
    lr: Annotated[StepSize, must(lambda lr: lr <= MOST_LR, f"must be at most {MOST_LR} on this surface. Try 0.2.")] = (
        0.2
    )
    """The step size of both balls."""
    gamma: Decay = 0.9
    """The momentum, from 0 to below 1."""
    start: Annotated[
        tuple[Number, Number],
        BeforeValidator(_on_diagonal),
        listed,
        must(
            lambda start: start[0] == start[1] and 0.1 <= start[0] <= EDGE,
            "must be two equal numbers from 0.1 to 5, on the slope above the dip: the film shows the cut along x = y. "
            'Try [3, 3], or lesson = "race" with function = "cubic", which takes any start.',
        ),
    ] = (3.0, 3.0)
    """Where both balls begin, as [x, y] with x = y."""
    steps: Steps = 20
    """How many steps each ball takes on the cubic."""


class LocalMinimumExperiment(Experiment[LocalMinimumSettings]):
    Settings = LocalMinimumSettings

    def __init__(self, values: LocalMinimumSettings) -> None:
        super().__init__(values)
        self.careful = self._on_cubic(GradientDescent(values.lr / 2))
        self.plain = self._on_cubic(GradientDescent(values.lr))
        self.ball = self._on_cubic(Ema(values.lr, values.gamma))
        self.opening = self._on_cubic(self.ball.rule, 2)
        rules: list[Rule] = [GradientDescent(BOWL_LR), Ema(BOWL_LR, BOWL_GAMMA)]
        self.lucky, self.unlucky = (
            [descend(STYBLINSKI_TANG, rule, (corner, corner), BOWL_STEPS) for rule in rules] for corner in (EDGE, -EDGE)
        )
        self.global_minimum, self.ridge, self.local_minimum = np.sort(np.roots([2, 0, -16, 2.5]).real).tolist()

    def _on_cubic(self, rule: Rule, steps: int | None = None) -> Trajectory:
        return descend(CUBIC, rule, self.settings.start, steps or self.settings.steps, window=WINDOW)

    @property
    def runs(self) -> dict[str, Trajectory]:
        return (
            {"gd half step": self.careful, "gd": self.plain, "ema": self.ball, "gd jump": self.jumper}
            | {f"ema gamma={run.rule.gamma:.12g}": run for run in self.near_threshold}
            | {f"{run.method} styblinski_tang from {run.start[0]:g}": run for run in (*self.lucky, *self.unlucky)}
        )

    def fate(self, run: Trajectory) -> str:
        """On the cubic a run "escapes" over the crest, "settles" in the dip, is "held" by it, or is "underway"."""
        if run.end[0] < CREST:
            return "escapes"
        if self._on_cubic(run.rule, run.steps + 1000).end[0] < CREST:
            return "underway"
        if run.outcome is Outcome.ARRIVED:
            return "settles"
        # A ball with momentum is held once it has turned back from the crest. Plain descent is held only if it rocks.
        turns = np.count_nonzero(np.diff(np.sign(run.velocities[1:, 0])))
        return "held" if passing(run, DIP) is not None and turns >= (1 if run.rule.gamma else 2) else "underway"

    @property
    def climb(self) -> float | None:
        """The fractional step at which the ball is halfway up to the crest, unless it jumps that whole slope."""
        at_dip = passing(self.ball, DIP)
        lands_uphill = at_dip is not None and self.ball.positions[int(at_dip) + 1, 0] > CREST
        return passing(self.ball, CREST / 2) if lands_uphill else None

    @property
    def starts_small(self) -> bool:
        """Whether the ball's first push takes it less than a quarter of the way to the dip."""
        return bool(abs(self.ball.velocities[1, 0]) < self.settings.start[0] / 4)

    def gathers_speed(self, step: float) -> bool:
        """Whether the ball is faster at a fractional step than in its first."""
        speeds = np.abs(self.ball.velocities[:, 0])
        return bool(speeds[int(np.ceil(step))] > speeds[1])

    @property
    def is_close_call(self) -> bool:
        """Whether both runs near the threshold all but stop at the crest, and the weaker one then turns back."""
        weak, strong = self.near_threshold
        xs, speeds = weak.positions[:, 0], np.abs(strong.velocities[:, 0])
        crossing = int(passing(strong, CREST) or 0) + 1
        return bool(xs.min() < min(0.8 * CREST, xs[-1]) and speeds[crossing] < 0.15 * speeds[:crossing].max())

    def _escapes(self, rule: Rule, count: int) -> Array:
        """For a rule whose numbers are arrays of `count` values. Nothing that passes the crest comes back."""
        return descend_batch(CUBIC.gradient, rule, np.full(count, self.settings.start[0]), PATIENCE).min(axis=0) < CREST

    @cached_property
    def threshold(self) -> float | None:
        """The least γ that escapes in time: 0 if plain descent does, and None if no γ up to 0.99 does."""
        gammas = np.arange(100) / 100
        for _ in range(4):
            escapes = self._escapes(Ema(self.settings.lr, gammas), len(gammas))  # type: ignore[arg-type]
            if not escapes.any():
                return None
            if not (first := int(escapes.argmax())):
                return float(gammas[0])
            gammas = np.linspace(gammas[first - 1], gammas[first], 33)
        return float(gammas[-1])

    @cached_property
    def near_threshold(self) -> list[Trajectory]:
        """The runs at the whole hundredths of γ on either side of the threshold."""
        if not self.threshold:
            return []
        above = int(np.ceil(self.threshold * 100 - 1e-9))
        return [self._on_cubic(Ema(self.settings.lr, hundredths / 100), PATIENCE) for hundredths in (above - 1, above)]

    @cached_property
    def jumper(self) -> Trajectory:
        """Plain descent at the least step size, in hundredths, that takes it beyond the crest."""
        lrs = np.arange(1, 100 * MOST_LR + 1) / 100
        least = lrs[self._escapes(GradientDescent(lrs), len(lrs)).argmax()]  # type: ignore[arg-type]
        return self._on_cubic(GradientDescent(float(least)), PATIENCE)

    def resting_place(self, run: Trajectory) -> str:
        """On the second surface: "global" or "local"."""
        return "global" if abs(run.end[0] - self.global_minimum) < abs(run.end[0] - self.local_minimum) else "local"


def passing(run: Trajectory, x: float) -> float | None:
    """The fractional step at which a run first goes below `x`, if it does."""
    xs = run.positions[:, 0]
    if not len(beyond := np.flatnonzero(xs < x)):
        return None
    step = int(beyond[0])
    return step - 1 + float((xs[step - 1] - x) / (xs[step - 1] - xs[step]))
