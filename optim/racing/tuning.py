"""The step sizes and the number of steps that the user left open, chosen by trying them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from optim.racing.scouting import Course
from optim.racing.trials import TO_SPARE, Trial, try_out
from optim.rules import LinearRule, Momentum, Nesterov, State

ROUND = (1, 1.5, 2, 3, 5, 7)
"""A chosen step size is one of these times a power of ten."""
ROUND_STEPS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
SHORT_TRIAL, LONG_TRIAL, LONGEST_TRIALS = 300, 1500, 12_000
"""Steps. The last is shared among the methods, so that the work has a bound."""
FEWEST_STEPS = 20
"""No run is hurried to finish in fewer steps than this, as there would be nothing to watch."""
NEARLY = 1.25
"""The smallest step size that needs at most this many times the fewest steps is taken. It swings least."""
PATIENCE, ALWAYS_WAITED_FOR = 4, 600
"""A race waits for a run that needs up to this many times the winner's steps, or up to this many steps."""
USUAL_STEPS, USUAL_LR = 100, 0.1
"""For when trying tells nothing."""


class Entrant(NamedTuple):
    rule: Any
    """One of our rules."""
    is_open: bool
    """Whether its step size is to be chosen."""


class Tuning(NamedTuple):
    rules: dict[Entrant, Any]
    steps: int


def tune(course: Course, entrants: Sequence[Entrant], steps: int | None) -> Tuning:
    if steps and not any(entrant.is_open for entrant in entrants):
        return Tuning({entrant: entrant.rule for entrant in entrants}, steps)
    if not entrants or not course.goes_down:
        rules = {each: replace(each.rule, lr=USUAL_LR) if each.is_open else each.rule for each in entrants}
        return Tuning(rules, steps or USUAL_STEPS)
    best = (_to_leave if course.minimum is None else _to_arrive)(course, entrants, steps)
    rules = {entrant: replace(entrant.rule, lr=trial.lr) for entrant, trial in best.items()}
    return Tuning(rules, steps or _steps_for(course, list(best.values())))


def can_arrive(course: Course) -> bool:
    """Whether some step size brings momentum, of either kind, to the minimum in a race of ordinary length."""
    entrants = (Entrant(rule, is_open=True) for rule in (Momentum(1), Nesterov(1)))
    return any(_to_arrive(course, [entrant], LONG_TRIAL)[entrant].finishes for entrant in entrants)


def _to_arrive(course: Course, entrants: Sequence[Entrant], steps: int | None) -> dict[Entrant, Trial]:
    """Each method's best trial. Those that do not arrive try for longer; for longest only while none has."""
    longest = max(LONGEST_TRIALS // len(entrants), LONG_TRIAL)
    short, long, longest = (min(length, steps or length) for length in (SHORT_TRIAL, LONG_TRIAL, longest))
    trials = {entrant: try_out(course, entrant.rule, _ladder(course, entrant), short) for entrant in entrants}
    for length, kept, previous in ((long, 6, short), (longest, 3, long)):
        for entrant, tried in trials.items():
            hopeful = [trial.lr for trial in sorted(tried, key=_promise) if trial.gains][:kept]
            if hopeful and length > previous and not any(trial.finishes for trial in tried):
                trials[entrant] = try_out(course, entrant.rule, hopeful, length)
        if any(trial.finishes for tried in trials.values() for trial in tried):
            break
    return {entrant: _best(tried, min(FEWEST_STEPS, short / 2)) for entrant, tried in trials.items()}


def _to_leave(course: Course, entrants: Sequence[Entrant], steps: int | None) -> dict[Entrant, Trial]:
    """Any run leaves sooner with a larger step, so the methods whose steps compare share the one that hurries none."""

    def best(entrant: Entrant, lrs: Sequence[float]) -> Trial:
        fewest = max(FEWEST_STEPS, (steps or 0) / TO_SPARE)
        return _best(try_out(course, entrant.rule, lrs, SHORT_TRIAL), fewest)

    alone = {entrant: best(entrant, _ladder(course, entrant)) for entrant in entrants}
    sharing = [entrant for entrant in entrants if entrant.is_open and isinstance(entrant.rule, LinearRule)]
    return alone | {entrant: best(entrant, [min(alone[each].lr for each in sharing)]) for entrant in sharing}


def _ladder(course: Course, entrant: Entrant) -> list[float]:
    """The step sizes worth trying."""
    if not entrant.is_open:
        return [entrant.rule.lr]
    if isinstance(entrant.rule, LinearRule):
        high, low = course.boldest_lr, course.boldest_lr / 1000
    else:  # its step size is a length, and may carry it out of a small dip
        high, low = (
            np.clip(np.abs(course.start).max(), 1.5 * course.distance, 100 * course.distance),
            course.distance / 500,
        )
    unit = -replace(entrant.rule, lr=1.0).step(State(np.zeros(1), np.zeros(1)), np.ones_like).position[0]
    return _round_numbers(low / unit, high / unit, ROUND)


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


def _steps_for(course: Course, trials: Sequence[Trial]) -> int:
    """Enough for the runs that arrive in fair time or, with no minimum, for the first to leave."""
    if not (finishes := [trial.finish for trial in trials if trial.finishes]):
        return LONG_TRIAL if any(trial.gains for trial in trials) else USUAL_STEPS
    if course.minimum is None:  # with none to spare, since such a fall soon reaches absurd losses
        return max(int(min(finishes)) + 1, FEWEST_STEPS)
    fair = max(PATIENCE * min(finishes), ALWAYS_WAITED_FOR)
    needed = max(TO_SPARE * max(finish for finish in finishes if finish <= fair), FEWEST_STEPS)
    return int(_round_numbers(needed, 10 * needed, ROUND_STEPS)[0])
