"""The step sizes and the number of steps that the user left open, chosen by trying them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from optim.racing.scouting import Racecourse
from optim.racing.trials import TO_SPARE, Trial, try_out
from optim.rules import LinearRule, Momentum, Nesterov, State
from optim.training import Training

ROUND = (1, 1.5, 2, 3, 5, 7)
"""A chosen step size is one of these times a power of ten."""
ROUND_STEPS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
SHORT_TRIAL, LONG_TRIAL, LONGEST_TRIAL = 300, 1500, 12_000
"""Steps. They bound the work, however long the race is."""
FEWEST_STEPS = 20
"""No run is hurried to finish in fewer steps than this, as there would be nothing to watch."""
NEARLY = 1.25
"""The smallest step size that needs at most this many times the fewest steps is taken. It swings least."""
USUAL_STEPS, USUAL_LR = 100, 0.1
"""For when trying tells nothing."""


class Entrant(NamedTuple):
    rule: Any
    """One of our rules."""
    is_open: bool
    """Whether its step size is to be chosen."""
    training: Training = Training()
    start: tuple[float, ...] = ()

    @property
    def calm(self) -> "Entrant":
        """Without what keeps a trial from telling how many steps it needs: noise, and all that depends on them."""
        gamma = self.training.gamma if self.training.gamma and "steps" not in self.training.gamma.text else None
        return self._replace(training=replace(self.training, batch=None, noise=0.0, schedule=None, gamma=gamma))

    def tried(self, course: Racecourse, lrs: Sequence[float], steps: int, of_steps: int | None) -> list[Trial]:
        """For the first `steps` of a race that has `of_steps`."""
        return try_out(course, self.rule, lrs, steps, replace(self.training, steps=of_steps or steps))


class TunedRules(NamedTuple):
    rules: dict[Entrant, Any]
    steps: int


def tune(course: Racecourse, entrants: Sequence[Entrant], steps: int | None) -> TunedRules:
    if not entrants or not course.goes_down:
        rules = {each: replace(each.rule, lr=USUAL_LR) if each.is_open else each.rule for each in entrants}
        return TunedRules(rules, steps or USUAL_STEPS)
    best = (_to_leave if course.minimum is None else _to_arrive)(course, entrants, steps)
    rules = {entrant: replace(entrant.rule, lr=trial.lr) for entrant, trial in best.items()}
    return TunedRules(rules, steps or _steps_for(course, list(best.values())))


def arrivals(course: Racecourse) -> list[Trial]:
    """The best trials of momentum and of Nesterov, if they arrive in a race of ordinary length."""
    entrants = [Entrant(rule, is_open=True) for rule in (Momentum(1), Nesterov(1))]
    return [trial for trial in _to_arrive(course, entrants, LONG_TRIAL).values() if trial.finishes]


def _to_arrive(course: Racecourse, entrants: Sequence[Entrant], steps: int | None) -> dict[Entrant, Trial]:
    """Each method's best trial. Those that do not arrive try for longer, and if none has, three for longer still."""
    short, long, longest = (min(most, steps or most) for most in (SHORT_TRIAL, LONG_TRIAL, LONGEST_TRIAL))
    trials = {entrant: entrant.tried(course, _ladder(course, entrant), short, steps) for entrant in entrants}
    if long > short:
        trials = {entrant: _try_again(course, entrant, tried, long, steps) for entrant, tried in trials.items()}
    for leader in sorted(trials, key=lambda entrant: min(map(_promise, trials[entrant])))[:3]:
        if longest > long and not any(trial.finishes for tried in trials.values() for trial in tried):
            trials[leader] = _try_again(course, leader, trials[leader], longest, steps, kept=3)
    if course.objective.rows:
        trials = {entrant: _near_lowest(tried) for entrant, tried in trials.items()}
    return {entrant: _best(tried, min(FEWEST_STEPS, short / 2)) for entrant, tried in trials.items()}


def _near_lowest(trials: list[Trial]) -> list[Trial]:
    """A large step soon brings a model to rest where it is saturated. A better fit counts for more than rest."""
    lowest = min((trial.level for trial in trials if not trial.strays), default=np.inf)
    return [trial for trial in trials if not trial.finishes or trial.level <= lowest + 0.01]


def _try_again(
    course: Racecourse, entrant: Entrant, tried: list[Trial], steps: int, of_steps: int | None, kept: int = 6
) -> list[Trial]:
    """With the few step sizes that promise most, unless one has arrived without climbing, or none of them gains."""
    calmest, lowest = sorted(tried, key=_promise), sorted(tried, key=lambda trial: trial.level)
    hopeful = list(dict.fromkeys(chain.from_iterable(zip(calmest, lowest, strict=True))))[:kept]
    arrived = [trial for trial in tried if trial.finishes]
    if any(not trial.climbs for trial in arrived) or not any(trial.gains for trial in hopeful):
        return tried
    return arrived + entrant.tried(course, [trial.lr for trial in hopeful], steps, of_steps)


def _to_leave(course: Racecourse, entrants: Sequence[Entrant], steps: int | None) -> dict[Entrant, Trial]:
    """Any run leaves sooner with a larger step, so the methods whose steps compare share the one that hurries none."""

    def best(entrant: Entrant, lrs: Sequence[float]) -> Trial:
        fewest = max(FEWEST_STEPS, (steps or 0) / TO_SPARE)
        return _best(entrant.tried(course, lrs, SHORT_TRIAL, steps), fewest)

    alone = {entrant: best(entrant, _ladder(course, entrant)) for entrant in entrants}
    sharing = [entrant for entrant in entrants if entrant.is_open and isinstance(entrant.rule, LinearRule)]
    return alone | {entrant: best(entrant, [min(alone[each].lr for each in sharing)]) for entrant in sharing}


def _ladder(course: Racecourse, entrant: Entrant) -> list[float]:
    """The step sizes worth trying."""
    if not entrant.is_open:
        return [entrant.rule.lr]
    # The first move on a slope of 1, which is short for ema and long for rmsprop.
    unit = -replace(entrant.rule, lr=1.0).step(State(np.zeros(1), np.zeros(1)), np.ones_like).position[0]
    if not isinstance(entrant.rule, LinearRule):  # its step size is a length, and may carry it out of a small dip
        high = np.clip(np.abs(course.start).max(), 1.5 * course.distance, 100 * course.distance)
        return _round_numbers(course.distance / 500 / unit, high / unit, ROUND)
    steady, boldest = course.steady_lr / unit, course.boldest_lr / unit
    # Sizes that cannot come to rest still get furthest where none arrives.
    restless = _round_numbers(1.01 * steady, boldest, (1, 3))[-6:]
    return [*_round_numbers(steady / 1000, steady, ROUND), *restless]


def _round_numbers(low: float, high: float, digits: Sequence[float]) -> list[float]:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    return [size for power in powers for digit in digits if low <= (size := float(f"{digit}e{power}")) <= high]


def _promise(trial: Trial) -> tuple[bool, bool, float]:
    return trial.strays, trial.climbs and not trial.finishes, trial.level


def _best(trials: Sequence[Trial], fewest: float) -> Trial:
    """Of those that finish: direct before straying, the lowest minimum, downhill before climbing, and then soon."""
    if not (left := [trial for trial in trials if trial.finishes]):
        return min(trials, key=_promise)
    left = [trial for trial in left if not trial.strays] or left
    lowest = min(trial.level for trial in left)
    left = [trial for trial in left if trial.level <= lowest + 1e-3]
    left = [trial for trial in left if not trial.climbs] or left
    soon = NEARLY * max(min(trial.finish for trial in left), fewest)
    return min((trial for trial in left if trial.finish <= soon), key=lambda trial: trial.lr)


def _steps_for(course: Racecourse, trials: Sequence[Trial]) -> int:
    """Enough for every run that arrives or, with no minimum, for the first to leave."""
    if not (finishes := [trial.finish for trial in trials if trial.finishes]):
        return LONG_TRIAL if any(trial.gains for trial in trials) else USUAL_STEPS
    if course.minimum is None:  # with none to spare, since such a fall soon reaches absurd losses
        return max(int(min(finishes)) + 1, FEWEST_STEPS)
    needed = max(TO_SPARE * max(finishes), FEWEST_STEPS)
    return int(_round_numbers(needed, 10 * needed, ROUND_STEPS)[0])
