"""AdaGrad, RMSProp and Adam in the valley, and in the same valley turned against the axes."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate
from typing import Annotated

import numpy as np
from pydantic import Field

from optim.errors import BadInput
from optim.experiments.in_valley import InValley, ValleySettings, ValleyStepSize, tidy
from optim.loop import descend
from optim.objective import Array, Objective, quadratic
from optim.outcome import NEAR, Outcome
from optim.racing.kinds import Seed, Share
from optim.rules import Adagrad, Adam, GradientDescent, Momentum, RmsProp
from optim.settings import Count, Number, Positive, StepSize, must
from optim.training import Training
from optim.trajectory import Trajectory

FEWEST_STEPS, MOST_STEPS = 60, 2_000
STEEPER = 3
"""By how much the loss is multiplied, to see who notices."""
RIDE, NOISY_RIDE, HOPS, BOUNCES = 60, 64, 42, 6
"""For how many steps a skater is watched, unless something happens sooner or later."""


class AdamSettings(ValleySettings):
    lr: ValleyStepSize = 0.016
    steps: Annotated[
        Count, must(lambda steps: FEWEST_STEPS <= steps <= MOST_STEPS, f"must be from {FEWEST_STEPS} to 2,000 here.")
    ] = 400
    """How many steps each run takes. A run counts as settled if it stays near the minimum for the last tenth of
    them."""
    adaptive_lr: StepSize | None = Field(None, examples=[5])
    """The step size of AdaGrad, RMSProp and Adam, which is PyTorch's lr for them. By default it is 3% of the distance
    from the start to the minimum, or about 5 in our valley."""
    alpha: Share = 0.9
    """The share of its mean squared gradient that RMSProp keeps at each step. With PyTorch's 0.99, it takes over 500
    steps before RMSProp starts to hop about the minimum."""
    beta1: Share = 0.9
    """The share of its mean gradient that Adam keeps at each step."""
    beta2: Share = 0.999
    """The share of its mean squared gradient that Adam keeps at each step."""
    eps: Positive = 1e-8
    """The small number that AdaGrad, RMSProp and Adam add to the divisor, so that it is never 0."""
    angle: Annotated[Number, must(lambda angle: 1 <= angle <= 89, "must be from 1 to 89 degrees. Try 45.")] | None = (
        Field(None, examples=[45])
    )
    """By how many degrees the valley is turned at the end of the film. By default it is 45, or as far as your function
    is turned."""
    noise: Positive | None = Field(None, examples=[375])
    """The standard deviation of the noise in the gradient. By default it is 5% of the slope across the valley at the
    start."""
    seed: Seed = 0
    """The seed of the random numbers. The same seed gives the same noise."""


def fading_average(values: Array, kept: float) -> Array:
    """Row t is the average after t + 1 values, if it starts from zero."""
    return np.array(list(accumulate((1 - kept) * values, lambda old, new: kept * old + new)))


def correction(kept: float, steps: int) -> Array:
    """The share of its true size that such an average has reached."""
    return 1 - kept ** np.arange(1, steps + 1)


@dataclass(frozen=True, eq=False)
class Pushes:
    """What an adaptive run felt and remembered. Row t belongs to the step from t, and a push is −∇f."""

    felt: Array
    average: Array
    usual: Array
    steps: Array
    """In units of η."""
    kept: float
    """The weight that a push keeps from one step to the next."""

    @classmethod
    def of(cls, run: Trajectory, beta1: float) -> "Pushes":
        """A method that takes no average gets the one that it would have with `beta1`."""
        rule, felt = run.rule, -run.felt
        if isinstance(rule, Adam):
            beta1, kept = rule.beta1 or beta1, rule.beta1
            squares = fading_average(felt**2, rule.beta2) / correction(rule.beta2, run.steps)[:, None]
        elif isinstance(rule, RmsProp):
            kept, squares = rule.alpha, fading_average(felt**2, rule.alpha)
        else:
            kept, squares = 1.0, (felt**2).cumsum(axis=0)
        average = fading_average(felt, beta1) / correction(beta1, run.steps)[:, None]
        return cls(felt, average, np.sqrt(squares), np.diff(run.positions, axis=0) / rule.lr, kept)


def turning(degrees: float) -> Array:
    """Rows of places, times this, are turned anticlockwise."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([(cos, sin), (-sin, cos)])


def first_near(run: Trajectory) -> int | None:
    distances = np.hypot(*run.positions.T)
    return next(iter(np.flatnonzero(distances <= NEAR * distances[0]).tolist()), None)


class AdamExperiment(InValley[AdamSettings]):
    Settings = AdamSettings

    def __init__(self, values: AdamSettings) -> None:
        super().__init__(values)
        self.start = np.array(self.settings.start)
        way = math.hypot(*self.start)
        self.lr = values.adaptive_lr or float(f"{0.03 * way:.2g}")
        if not way / 1000 <= self.lr <= way / 3:
            raise BadInput(
                f"adaptive_lr = {self.lr:g} is the length of a step, and the minimum is {way:.3g} away. It must be "
                f"from a thousandth to a third of that, or the steps cannot be shown. Try {0.03 * way:.2g}."
            )
        tilt = math.degrees(math.atan2(*self.bowl.axes[0, ::-1])) % 90
        self.angle = (tilt or 45.0) if values.angle is None else values.angle
        self.slopes = np.abs(self.valley.gradient(self.start))
        self.plain, self.momentum = self.run(GradientDescent(values.lr)), self.run(Momentum(values.lr, values.gamma))
        self.adagrad = self.run(Adagrad(self.lr, values.eps))
        self.rmsprop = self.run(RmsProp(self.lr, values.alpha, values.eps))
        self.adam = self.run(Adam(self.lr, values.beta1, values.beta2, values.eps))
        way_in = int(np.abs(self.start).max() / self.lr) + 1
        self.evened = self.run(Adam(self.lr, beta1=0.0, beta2=0.0), way_in + BOUNCES)
        """It divides each part of each push by its own size."""
        noisy = Training(noise=values.noise or tidy(0.05 * self.slopes[1]), seed=values.seed)
        self.jittery, self.smooth = (
            descend(self.valley, rule, self.start, values.steps, training=noisy)
            for rule in (replace(self.adam.rule, beta1=0.0), self.adam.rule)
        )
        self.adam_at = lru_cache(maxsize=64)(self._adam_at)
        self.turned = self.adam_at(self.angle)

    def _adam_at(self, degrees: float) -> Trajectory:
        """Adam in the turned valley, from the turned start, with its places turned back into the valley's own axes."""
        turn, valley = turning(degrees), self.valley
        turned = Objective(lambda places: valley(places @ turn.T), lambda at: valley.gradient(at @ turn.T) @ turn)
        run = descend(turned, self.adam.rule, self.start @ turn, self.settings.steps)
        return replace(run, positions=run.positions @ turn.T, objective=valley, probes=None, go_on=None, whole=run)

    def steepened(self, method: str, times: float) -> Trajectory:
        """With the same settings, on a loss that is so many times as large."""
        valley = quadratic(times * self.gentle, times * self.steep)
        return descend(valley, self.runs[method].rule, self.start, self.settings.steps)

    @property
    def momentum_wins(self) -> bool:
        momentum, *others = (self.count(run) or np.inf for run in (self.momentum, self.plain, self.adam))
        return bool(momentum < min(others))

    @property
    def only_adam_survives(self) -> bool:
        """Whether the other two settle as they are, and fly out of the steeper valley, while Adam's count stays."""
        others = [(self.runs[method], self.steepened(method, STEEPER)) for method in ("gd", "momentum")]
        is_unmoved = self.count(self.steepened("adam", STEEPER)) == self.count(self.adam)
        return is_unmoved and all(self.count(run) and steep.outcome is Outcome.DIVERGED for run, steep in others)

    @property
    def runs(self) -> dict[str, Trajectory]:
        clean = {run.method: run for run in (self.adam, self.plain, self.momentum, self.adagrad, self.rmsprop)}
        return clean | {"adam turned": self.turned, "adam noisy": self.smooth, "adam noisy beta1=0": self.jittery}

    def pushes(self, run: Trajectory) -> Pushes:
        """Along the axes that the run itself worked in."""
        return Pushes.of(run.whole or run, self.settings.beta1)

    def count(self, run: Trajectory) -> int | None:
        """The steps that it needs to settle near the minimum, if it does."""
        step = run.settles_at(NEAR)
        return step if step is not None and step <= 0.9 * self.settings.steps else None

    def ride(self, run: Trajectory) -> int:
        """The step up to which it is watched."""
        return max(first_near(run) or RIDE, 5)

    @property
    def adam_leads(self) -> bool:
        """Whether Adam settles, and first gets near while plain descent has zigzagged and is still well short."""
        if not self.count(self.adam) or not 1 < self.settings.lr * self.steep < 2:
            return False
        return bool(self.plain.positions[self.ride(self.adam), 0] / self.start[0] > 0.15)

    @property
    def is_lopsided(self) -> bool:
        return bool(self.slopes[1] >= 8 * self.slopes[0])

    @property
    def stretch(self) -> float:
        """Dividing each part of the first push by its size is plain descent on a map stretched across by this."""
        return math.sqrt(self.slopes[1] / self.slopes[0])

    @property
    def stretches_to_a_bowl(self) -> bool:
        """Whether the stretch takes a narrow valley to one that is under twice as long as it is wide."""
        length = math.sqrt(self.steep / self.gentle)
        return length > 3 and 0.5 < length / self.stretch < 2

    @property
    def adagrad_crawls(self) -> bool:
        """Whether it ends its ride far off, in steps that have shrunk to a fraction."""
        place, move = self.adagrad.positions[RIDE], self.adagrad.velocities[RIDE]
        return bool(math.hypot(*place) > 0.25 * math.hypot(*self.start) and np.abs(move).max() < 0.2 * self.lr)

    @property
    def breakout(self) -> int | None:
        """The step from which RMSProp, after a rest at the minimum, moves by η again, if it then hops to the end."""
        moves, arrival = np.abs(self.pushes(self.rmsprop).steps).max(axis=1), first_near(self.rmsprop)
        if arrival is None or moves[-10:].mean() < 0.25:
            return None
        has_rested = np.maximum.accumulate((moves < 0.02) & (np.arange(len(moves)) >= arrival))
        return next(iter(np.flatnonzero((has_rested & (moves > 1))[:-10]).tolist()), None)

    @property
    def breakout_axis(self) -> int:
        return int(np.abs(self.pushes(self.rmsprop).steps[self.breakout or 0]).argmax())

    @property
    def clean_verdict(self) -> str:
        """When Adam first gets near, against RMSProp: "sooner", "no_sooner" or "never"."""
        ours, theirs = first_near(self.adam), first_near(self.rmsprop)
        return "never" if ours is None else "sooner" if theirs is None or ours < theirs else "no_sooner"

    @property
    def noisy_ride(self) -> int:
        """The steps that are shown under noise."""
        return min(NOISY_RIDE, self.settings.steps)

    @property
    def is_smoother(self) -> bool:
        """Whether the average more than halves the change from one step to the next, in the steps that are shown."""
        paths = (run.positions[: self.noisy_ride + 1] for run in (self.smooth, self.jittery))
        ours, theirs = (np.hypot(*np.diff(path, 2, axis=0).T).mean() for path in paths)
        return bool(ours < theirs / 2)

    @property
    def turn_verdict(self) -> str:
        """What the turn does to Adam: it "crawls", is "stuck", or its count "changes"; or "unsettled" to begin with."""
        before, after = self.count(self.adam), self.count(self.turned)
        if before is None:
            return "unsettled"
        if after is None:
            return "stuck"
        is_low = np.median(np.abs(self.turned.positions[:after, 1])) < 0.1 * math.hypot(*self.start)
        is_slow = np.median(np.abs(self.pushes(self.turned).steps[:after]).max(axis=1)) < 0.3
        return "crawls" if after >= 2 * before and is_low and is_slow else "changes"

    @property
    def both_feel_the_wall(self) -> bool:
        """Whether in the turned valley the steep wall gives the first push about the same size on both axes."""
        sizes = np.abs(self.pushes(self.turned).felt[0])
        return self.is_lopsided and bool(sizes.max() < 1.5 * sizes.min())

    def warming_up(self, steps: int) -> tuple[Array, Array]:
        """Under a steady push of 1, and without the correction: Adam's average, and its usual size."""
        return correction(self.settings.beta1, steps), np.sqrt(correction(self.settings.beta2, steps))

    @property
    def excess(self) -> Array:
        """How many times too long each of those steps is."""
        average, usual = self.warming_up(RIDE)
        return average / usual
