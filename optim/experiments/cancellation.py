"""Momentum's velocity as a sum of faded pushes, axis by axis."""

from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from optim.experiments.base import UNSEEN, compare, mostly_below
from optim.experiments.in_valley import InValley, ValleySettings, ValleyStepSize
from optim.objective import Array
from optim.outcome import Outcome, first_for_good
from optim.rules import GradientDescent, Momentum
from optim.trajectory import Trajectory

FIRST_STOP = 6
SWEPT_STEPS = 120


def faded(pushes: Array, gamma: float, step: float) -> Array:
    """A run's first pushes as they count in the move from `step`. Those that are yet to come are whole."""
    return gamma ** np.maximum(step - np.arange(len(pushes)), 0)[:, None] * pushes


def faded_pushes(run: Trajectory, step: int) -> Array:
    """The terms, oldest first, whose sum is the move of `step`."""
    return faded(run.pushes[:step], run.rule.gamma, step - 1)


def kept_share(run: Trajectory, step: int) -> Array:
    """On each axis, the size of the sum over the sum of the sizes."""
    terms = faded_pushes(run, step)
    total = np.abs(terms).sum(axis=0)
    return np.divide(np.abs(run.velocities[step]), total, out=np.ones(2), where=total > 0).clip(max=1)


class Sweep(NamedTuple):
    """Plain descent and momentum at step sizes up to a little beyond plain descent's limit."""

    lrs: Array
    paths: Array
    """By method, step size and step."""

    @property
    def travel(self) -> Array:
        """Across the valley, by method and step size."""
        return np.abs(np.diff(self.paths[..., 1])).sum(axis=-1)

    @property
    def gets_further(self) -> bool:
        """Whether, at the smallest step size, momentum ends visibly nearer the minimum, both along and in all."""
        start, ends = self.paths[0, 0, 0], self.paths[:, 0, -1]
        plain, momentum = np.column_stack([np.abs(ends[:, 0]), np.linalg.norm(ends, axis=-1)])
        return bool((momentum < plain - UNSEEN * abs(start[0])).all())

    @property
    def is_rescued(self) -> bool:
        """Whether, at the largest step size, plain descent's swing ends doubled and momentum's all but gone."""
        plain, momentum = np.abs(self.paths[:, -1, -2:, 1] / self.paths[0, 0, 0, 1]).max(axis=1)
        return bool(plain > 2 and momentum < 0.1)

    def nearest(self, lr: float) -> int:
        return int(np.abs(self.lrs - lr).argmin())

    @property
    def crossing(self) -> float | None:
        """The step size from which momentum travels less across, if below it plain descent does, at first clearly."""
        plain, momentum = self.travel
        pays = (momentum < plain) & ~np.isclose(momentum, plain, rtol=1e-9, atol=0)
        first = first_for_good(pays)
        is_calmer_below = compare(plain[0], momentum[0]) == "less" and not pays[:first].any()
        return float(self.lrs[first]) if first and is_calmer_below else None


class CancellationSettings(ValleySettings):
    default_reach = 1.9
    lr: ValleyStepSize = 0.019


class CancellationExperiment(InValley[CancellationSettings]):
    Settings = CancellationSettings

    def __init__(self, values: CancellationSettings) -> None:
        super().__init__(values)
        self.plain = self.run(GradientDescent(values.lr))
        self.momentum = self.run(Momentum(values.lr, values.gamma))
        # Once x has passed the minimum, its pushes cancel too, and the stacks would tell another story.
        turned = np.flatnonzero(self.momentum.positions[:, 0] * self.settings.start[0] <= 0)
        self.one_way_steps = min([self.momentum.steps, self.plain.steps, *turned[:1].tolist()])
        self.plain_stop = min(FIRST_STOP, self.plain.steps)
        self.first_stop = min(FIRST_STOP, self.one_way_steps)

    @property
    def runs(self) -> dict[str, Trajectory]:
        return {"gd": self.plain, "momentum": self.momentum}

    @property
    def first_places(self) -> Array:
        """Where the steps that are taken apart lead, if those stay within reason."""
        places = np.vstack(
            [
                self.plain.positions[: self.plain_stop + 1],
                self.momentum.positions[: self.first_stop + 1],
                self._stack_tips(),
            ]
        )
        return places[(np.abs(places) <= 3 * np.abs(self.plain.start)).all(axis=1)]

    def _stack_tips(self) -> Array:
        run = self.momentum
        return np.vstack(
            [run.positions[step - 1] + faded_pushes(run, step).cumsum(axis=0) for step in range(1, self.first_stop + 1)]
        )

    @property
    def plain_sums(self) -> Array:
        """For each axis, the total length of plain descent's first pushes, and the length of their sum."""
        pushes = self.plain.pushes[: self.plain_stop]
        return np.column_stack([np.abs(pushes).sum(axis=0), np.abs(pushes.sum(axis=0))])

    @property
    def wastes_effort(self) -> bool:
        """Whether those pushes bring it less than a third of the way, and under a fifth of their length along."""
        (_, gained), (across, _) = self.plain_sums
        return self.plain_signs == "across" and bool(gained < min(abs(self.plain.start[0]) / 3, across / 5))

    @property
    def mostly_erased(self) -> bool:
        """Whether less than half of their length across is left in their sum."""
        pushed, left = self.plain_sums[1]
        return bool(left < pushed / 2)

    @property
    def mostly_wasted(self) -> bool:
        """Whether their sum is less than half as long as the way that they make."""
        pushes = self.plain.pushes[: self.plain_stop]
        return bool(np.hypot(*pushes.sum(axis=0)) < np.hypot(*pushes.T).sum() / 2)

    @property
    def lengthened(self) -> int:
        """How many times larger lengths along the valley are drawn, where pushes would lie on top of each other."""
        along, across = np.abs(self.momentum.pushes[0])
        return 3 if along < across / 6 else 1

    @property
    def second_push_opposes(self) -> bool:
        """Whether, across, momentum's second push points against what it keeps of the first."""
        return bool(self.settings.gamma and self.momentum.clean_positions[:2, 1].prod() < 0)

    @cached_property
    def sweep(self) -> Sweep:
        lrs = 2 / self.steep * np.linspace(0.6, 1.025, 171)
        plain = self.paths_at(lrs, GradientDescent, SWEPT_STEPS)
        momentum = self.paths_at(lrs, partial(Momentum, gamma=self.settings.gamma), SWEPT_STEPS)
        return Sweep(lrs, np.array([plain, momentum]))

    def kept(self, step: int) -> Array:
        return kept_share(self.momentum, step)

    @property
    def kept_across_range(self) -> tuple[float, float]:
        """The least and most that is kept across, from the second step to the last that is stacked."""
        shares = [self.kept(step)[1] for step in range(min(2, self.first_stop), self.first_stop + 1)]
        return min(shares), max(shares)

    @property
    def plain_signs(self) -> str:
        """Which of plain descent's pushes change sign in the steps shown: "across", "both" or "neither"."""
        pushes = self.plain.pushes[: self.plain_stop]
        along, across = ((signs[1:] * signs[:-1] < 0).any() for signs in np.sign(pushes).T)
        return "both" if along else "across" if across else "neither"

    @property
    def signs_across(self) -> str:
        """Of momentum's pushes, up to the first stop."""
        signs = np.sign(self.momentum.pushes[: self.first_stop, 1]).astype(int)
        return " ".join("0+−"[sign] for sign in signs)

    @property
    def cancels(self) -> bool:
        return bool(self.kept(self.first_stop)[1] < 0.75)

    def moves(self, axis: int) -> tuple[float, float]:
        """The sizes of plain descent's and momentum's move on one axis, at the first stop."""
        plain, momentum = (abs(float(run.velocities[self.first_stop, axis])) for run in (self.plain, self.momentum))
        return plain, momentum

    @property
    def gains(self) -> list[float] | None:
        """Momentum's move over plain descent's on each axis, unless plain descent has all but stopped on one."""
        moves = [self.moves(axis) for axis in (0, 1)]
        return [momentum / plain for plain, momentum in moves] if all(1e-6 * m < p for p, m in moves) else None

    @property
    def calming(self) -> str:
        """Momentum's travel across the valley against plain descent's: less, same or more; or who diverges.

        Less travel is calmer only if it also keeps nearer the floor. If not, it is "less_but_wider".
        """
        if self.momentum.outcome is Outcome.DIVERGED:
            return "diverged"
        if self.plain.outcome is Outcome.DIVERGED:
            return "rescued"
        travel = compare(self.momentum.travel[1], self.plain.travel[1])
        is_wider = mostly_below(*self._heights, UNSEEN * abs(self.settings.start[1]))
        return "less_but_wider" if travel == "less" and is_wider else travel

    @property
    def steps_further_out(self) -> int:
        """At how many steps momentum is further from the floor than plain descent."""
        plain, momentum = self._heights
        return int((momentum > plain).sum())

    @property
    def _heights(self) -> tuple[Array, Array]:
        """How far plain descent and momentum are from the floor."""
        return np.abs(self.plain.positions[:, 1]), np.abs(self.momentum.positions[:, 1])
