"""Plain descent and a ball with momentum on one way, and what can be said of them."""

from functools import cached_property

import numpy as np

from optim.dips.choosing import Numbers
from optim.dips.flats import Flat
from optim.dips.way import Way
from optim.geometry import length
from optim.ground import steepness
from optim.loop import descend, descend_batch
from optim.objective import Array, Mask, Objective
from optim.outcome import Outcome, Verdict
from optim.rules import Ema, GradientDescent, Rule
from optim.trajectory import Trajectory

PATIENCE = 60
"""The least number of steps allowed for an escape, in the search for the least momentum that gives one."""
_COASTING = 0.25
"""Under a steady push the velocity tends to that push. A ball coasts where the push is less than this share of it."""


def all_but_over(path: Array) -> int:
    """The step from which a path stays near its end: within a tenth of the furthest that it was from there."""
    away = np.nan_to_num(length(path - path[-1]))
    return len(path) - int((away[::-1] > 0.1 * away.max()).argmax()) if away.any() else 0


class Chase:
    def __init__(self, objective: Objective, numbers: Numbers, way: Way, window: Array, hops: Array) -> None:
        """`hops` are the step sizes to try for a jump. On our cubic the runs have two variables, and the way one."""
        self._objective, self._numbers, self.way, self._window, self._hops = objective, numbers, way, window, hops
        self.ball = self.run(Ema(numbers.lr, numbers.gamma))
        self.exit = way.exit(self.ball.positions) if way.crest is not None else None
        self.patience = max(PATIENCE, 10 * round(0.2 * (self.exit or 0))) if objective is way.objective else PATIENCE

    def run(self, rule: Rule, steps: int | None = None) -> Trajectory:
        return descend(self._objective, rule, self._numbers.start, steps or self._numbers.steps, window=self._window)

    def fate(self, run: Trajectory) -> str:
        """It "escapes" over the crest or "returns", "settles" in the dip, is "held" by it, or is "underway". It
        "crawls" on level ground. Where there is no dip to speak of, it "ends" as its verdict says."""
        way, is_cut = self.way, self._objective is not self.way.objective
        if not is_cut and run.verdict in (Verdict.DIVERGED, Verdict.LEFT_DOMAIN):
            return "ends"
        if run.outcome is not Outcome.ARRIVED and not run.rule.gamma and self.flat_under(run):
            return "crawls"
        if way.crest is None:
            return "ends"
        if way.is_outside(run.end[None])[0]:
            return "escapes"
        if way.exit(run.positions):
            return "returns"
        if way.is_outside(self.run(run.rule, run.steps + 1000).end[None])[0]:
            return "underway"
        if run.outcome is Outcome.ARRIVED:
            return "settles"
        # A ball with momentum is held once it has turned back from the crest. Plain descent is held only if it rocks.
        turns = np.count_nonzero(np.diff(np.sign(run.velocities[1:, : len(way.start)] @ way.onward)))
        return "held" if way.at_dip(run.positions) is not None and turns >= (1 if run.rule.gamma else 2) else "underway"

    def flat_under(self, run: Trajectory) -> Flat | None:
        return next((flat for flat in self.way.flats if flat.holds(run.end)), None)

    def lower_than(self, run: Trajectory) -> Array | None:
        """Lower ground in sight: beyond the crest or, for a run that crawls, beyond the level place."""
        flat = self.flat_under(run)
        if self.way.lower is not None or flat is None or self.fate(run) != "crawls":
            return self.way.lower
        beyond = self.way.dip if self.way.dip is not None else self.way.place(0.5)
        return beyond if self.way.is_lower(beyond, run.end) else None

    @cached_property
    def at_dip(self) -> float | None:
        """The fractional step at which the ball rolls through the bottom of the dip, if there is that to see."""
        rolls = (
            self._numbers.gamma and self.way.is_smooth and (self.fate(self.ball) != "ends" or not self.ball.broke_off)
        )
        return self.way.at_dip(self.ball.positions) if rolls else None

    @cached_property
    def coasting(self) -> list[tuple[Flat, float]]:
        """The level places that the ball crosses on what speed it has kept, each with its fractional step there.
        Of each kind, only the first."""
        run, found = self.ball, dict[str, tuple[Flat, float]]()
        steps = np.arange(0, min(self.at_dip or run.steps, 200), 0.02)
        for flat in self.way.flats if self._numbers.gamma and len(steps) else ():
            distances = length(np.array([run.at(step) for step in steps]) - flat.point)
            step = float(steps[(np.diff(distances, append=np.inf) > 0).argmax()])
            push = run.rule.lr * steepness(self.way.objective, run.at(step))
            if step > 1 and flat.holds(run.at(step)) and push < _COASTING * length(run.velocities[int(step) + 1]):
                found.setdefault(flat.kind, (flat, step))
        return list(found.values())

    @property
    def first_sight(self) -> float | None:
        """The fractional step at which the ball first coasts on level ground, or goes through the dip."""
        return self.coasting[0][1] if self.coasting else self.at_dip

    @property
    def early_step(self) -> int:
        """A step to take apart: well before the first sight, and with some velocity if that can be had."""
        return int(min(2, self.ball.steps - 1, 0.5 * (self.first_sight or 4)))

    @property
    def climb(self) -> float | None:
        """The fractional step at which the ball is halfway up to the crest, unless it jumps that whole slope."""
        run, way = self.ball, self.way
        if self.at_dip is None or way.crest is None or self.exit == (step := int(self.at_dip) + 1):
            return None
        speeds = length(run.velocities[step : step + 2])
        halfway = way.passing(run.positions, 0.5)
        return halfway if halfway and halfway > self.at_dip and (len(speeds) < 2 or speeds[1] < speeds[0]) else None

    def gathers_speed(self, step: float) -> bool:
        """Whether the ball is faster at a fractional step than in its first."""
        speeds = length(self.ball.velocities)
        return bool(speeds[int(np.ceil(step))] > speeds[1])

    @cached_property
    def compared(self) -> list[Trajectory]:
        """The runs near the threshold. A close call that comes late is followed until one is seen to tip over."""
        longer = self.run(self.near_threshold[1].rule, 10 * self.patience)
        steps = int(np.ceil(self.way.passing(longer.positions, 1.5) or 0))
        is_late = self.is_close_call and steps > self.patience
        return [self.run(run.rule, steps) for run in self.near_threshold] if is_late else self.near_threshold

    @property
    def parting(self) -> tuple[float, float, float]:
        """A step before the two that are compared part, one after, and one at which they are well apart."""
        way, (weak, strong) = self.way, self.compared
        crossing = way.passing(strong.positions, 1) or way.exit(strong.positions) or 0
        highest = min(int(way.share(weak.positions).argmax()), 1.4 * crossing)
        beyond = min(max(2 * highest, crossing + 1), weak.steps)
        return 0.7 * highest, beyond, weak.steps if weak.steps > self.patience else min(2 * beyond, weak.steps)

    @property
    def is_close_call(self) -> bool:
        """Whether both runs near the threshold all but stop at the crest, and the weaker one then turns back."""
        weak, strong = self.near_threshold
        shares, speeds = self.way.share(weak.positions), length(strong.velocities)
        crossing = self.way.exit(strong.positions) or 1
        is_slow = speeds[crossing] < 0.15 * speeds[:crossing].max()
        return bool(len(self.way.start) == 1 and shares.max() > max(0.8, shares[-1]) and is_slow)

    def _paths(self, rule: Rule, count: int) -> Array:
        """For a rule whose numbers are columns of `count` values."""
        return descend_batch(self.way.objective.gradient, rule, np.tile(self.way.start, (count, 1)), self.patience)

    def _escapes(self, gammas: Array) -> Mask:
        paths = self._paths(Ema(self._numbers.lr, gammas[:, None]), len(gammas))  # type: ignore[arg-type]
        return np.asarray(self.way.is_outside(paths).any(axis=0))

    @cached_property
    def threshold(self) -> float | None:
        """The least γ that escapes in time: 0 if plain descent does, and None if no γ up to 0.99 does."""
        gammas = np.arange(100) / 100
        for _ in range(4 if len(self.way.start) == 1 else 3):
            if self.way.crest is None or not (escapes := self._escapes(gammas)).any():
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
        return [self.run(Ema(self._numbers.lr, share / 100), self.patience) for share in (above - 1, above)]

    @cached_property
    def jumper(self) -> Trajectory | None:
        """Plain descent at the least step size that takes it from before the dip to beyond the crest."""
        way = self.way
        if way.crest is None:
            return None
        paths = self._paths(GradientDescent(self._hops[:, None]), len(self._hops))  # type: ignore[arg-type]
        if len(way.start) == 2:
            paths = paths[:8]  # a jump is early, and sliding from every point is slow
        leaps, each = way.is_outside(paths).argmax(axis=0), np.arange(len(self._hops))
        jumps = (leaps > 0) & (way.share(paths[leaps - 1, each]) < 0) & (way.share(paths[leaps, each]) > 1)
        run = self.run(GradientDescent(float(self._hops[jumps.argmax()])), self.patience)
        is_sound = self._objective is not way.objective or run.verdict not in (Verdict.DIVERGED, Verdict.LEFT_DOMAIN)
        return run if jumps.any() and is_sound else None
