"""What happens in a race, and at which step. docs/judging.md defines each kind of event."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from optim.finish import Finish, is_at_saddle
from optim.geometry import length
from optim.objective import Array
from optim.outcome import NEAR, Outcome, Verdict, first_for_good
from optim.trajectory import Trajectory

BEYOND, WIDE = 0.1, 0.35
"""Shares of a run's starting distance from its minimum. It overshoots if it passes within WIDE, and goes BEYOND."""
LINGERING = 10
"""Rows in a row that a run spends at a saddle."""
SLOW, FAR = 0.025, 0.2
"""A run crawls once its steps stay under SLOW of its first, while FAR of its starting distance is left."""
HELD = 1.5
"""A lead counts if it lasts for three rows, and until the race is this many times as old."""
BEYOND_LUCK = 20
"""Where any run is noisy, it must last for this many rows."""


WITH_INERTIA = "momentum", "ema", "nesterov"


class Kind(StrEnum):
    LEADS = "leads"
    OVERSHOOTS = "overshoots"

    CLIMBS = "climbs"
    CRAWLS = "crawls"
    LINGERS = "lingers"
    ESCAPES = "escapes"
    CAUGHT = "caught"
    DIVERGES = "diverges"
    FALLS = "falls"
    ARRIVES = "arrives"


class RaceEvent(NamedTuple):
    step: int
    kind: Kind
    run: int
    """Its place in the race's runs."""
    until: float = np.inf
    """The last step at which it is still so."""


def events_of(finish: Finish, window: Array) -> list[RaceEvent]:
    """In order of time. Those that say how a run ends are read from its verdict."""
    found = list(_changes_of_lead(finish.runs))
    for place, run in enumerate(finish.runs):
        rows = {Kind.OVERSHOOTS: _overshoot(run), Kind.LINGERS: _lingering(run, finish.saddle)}
        if climb := _climb(run):
            found.append(RaceEvent(climb[0], Kind.CLIMBS, place, climb[1]))
        rows[Kind.CRAWLS] = _crawl(run)
        if run.verdict is Verdict.DIVERGED:
            rows[Kind.DIVERGES] = _exit(run, window) or first_for_good(~(run.losses <= run.losses[0]))
        elif run.verdict is Verdict.FALLING:
            rows[Kind.FALLS] = _exit(run, window)
        found += [RaceEvent(int(run.step_numbers[row]), kind, place) for kind, row in rows.items() if row is not None]
        if run.outcome is Outcome.ARRIVED and run.arrival is not None:
            found.append(RaceEvent(run.arrival, Kind.ARRIVES if run.verdict is Verdict.ARRIVED else Kind.CAUGHT, place))
        if rows[Kind.LINGERS] is not None and place in finish.off_saddle and run.outcome is not Outcome.DIVERGED:
            found.append(RaceEvent(finish.off_saddle[place], Kind.ESCAPES, place))
    return sorted(found)


def _changes_of_lead(runs: Sequence[Trajectory]) -> Iterator[RaceEvent]:
    """The lead is the lowest loss. Once a run has arrived, there is no lead left to take."""
    steps = np.unique(np.concatenate([run.step_numbers for run in runs]))
    losses = np.array([_losses_at(run, steps) for run in runs])
    is_alone = (losses == losses.min(axis=0)).sum(axis=0) == 1
    leaders = np.where(is_alone & np.isfinite(losses.min(axis=0)), losses.argmin(axis=0), -1)
    over = min((run.arrival or 0 for run in runs if run.verdict is Verdict.ARRIVED), default=np.inf)
    least = BEYOND_LUCK if any(run.training.is_noisy for run in runs) else 3
    changes, ages, told = np.flatnonzero(np.diff(leaders)) + 1, steps - steps[0], leaders[:2][-1]
    for begins, ends in zip(changes.tolist(), [*changes[1:].tolist(), len(steps)], strict=False):
        is_held = ends - begins >= least and (ends == len(steps) or ages[ends] >= HELD * ages[begins])
        if is_held and steps[begins] < over and (leader := int(leaders[begins])) not in (told, -1):
            told = leader
            yield RaceEvent(int(steps[begins]), Kind.LEADS, leader, int(steps[ends - 1]))


def leads_at(runs: Sequence[Trajectory], place: int, step: int) -> bool:
    """Whether one run has a lower loss than all of its rivals, if it has any."""
    rivals = [_losses_at(run, np.array([step]))[0] for run in runs]
    return rivals.pop(place) < min(rivals, default=-np.inf)


def overtaking_begins(winner: Trajectory, rival: Trajectory) -> int:
    """Half of the step from which the winner's loss stays the lower. That leaves time to see it catch up."""
    rows = min(winner.steps, rival.steps) + 1
    return (first_for_good(winner.losses[:rows] < rival.losses[:rows]) or 0) // 2


def _losses_at(run: Trajectory, steps: NDArray[np.int64]) -> Array:
    """The last loss that is known at each step. A run that has not begun, or has blown up, cannot lead."""
    known = np.isfinite(run.losses)
    losses = np.r_[np.inf, run.losses[known]][np.searchsorted(run.step_numbers[known], steps, side="right")]
    is_out = (steps > run.step_numbers[-1]) & (run.broke_off and run.verdict is not Verdict.FALLING)
    return np.where(is_out, np.inf, losses)


def _overshoot(run: Trajectory) -> int | None:
    if run.outcome not in (Outcome.ARRIVED, Outcome.MOVING) or run.minimum is None or run.training.is_noisy:
        return None
    offsets = run.positions - run.minimum
    if not (distance := float(length(offsets[0]))):
        return None
    to_go = offsets @ (offsets[0] / distance) / distance
    if not len(beyond := np.flatnonzero(to_go < -BEYOND)):
        return None
    before = int(np.flatnonzero(to_go[: beyond[0]] > 0)[-1])
    share = to_go[before] / (to_go[before] - to_go[before + 1])
    return int(beyond[0]) if length(run.at(before + share) - run.minimum) <= WIDE * distance else None


def passing_by(run: Trajectory) -> int | None:
    """The step of its last approach, if that takes it further past the minimum than an arrival allows."""
    if run.minimum is None or run.training.is_noisy or not run.arrival:
        return None
    offsets = run.positions - run.minimum
    distances = length(offsets)
    row = int(np.flatnonzero(distances >= WIDE * distances[0])[-1])
    beyond = -(offsets[row:] @ offsets[row]) / distances[row]
    return int(run.step_numbers[row]) if beyond.max() > NEAR * distances[0] else None


def _climb(run: Trajectory) -> tuple[int, int] | None:
    """Of momentum's highest climb above its best loss so far: the first step at which it heads uphill, and the top."""
    if run.method not in WITH_INERTIA or run.record or not run.rule.gamma or run.outcome is Outcome.DIVERGED:
        return None
    above = run.losses - np.minimum.accumulate(run.losses)
    top = int(above.argmax())
    first = int(np.flatnonzero(above[: top + 1] == 0)[-1]) + 1
    if top - first < 2 or not above[top] > 0.05 * (run.losses[0] - run.losses.min()) or run.objective is None:
        return None
    uphill = (run.objective.gradient(run.positions[first:top]) * run.velocities[first:top]).sum(axis=1) > 0
    return (first + int(uphill.argmax()), top) if uphill.any() else None


def braking_twin(runs: Sequence[Trajectory], climb: RaceEvent) -> int | None:
    """A run of Nesterov's with the settings of a climbing run of momentum, if meanwhile it climbs under half as far."""
    run = runs[climb.run]

    def rise(each: Trajectory) -> float:
        losses = each.losses[: int(climb.until) + 1]
        return float((losses - np.minimum.accumulate(losses)).max())

    for place, twin in enumerate(runs):
        if (run.method, twin.method) == ("momentum", "nesterov") and not twin.record and twin.steps >= climb.until:
            is_twin = vars(twin.rule) == vars(run.rule) and (twin.start == run.start).all()
            if is_twin and rise(twin) < rise(run) / 2:
                return place
    return None


def _crawl(run: Trajectory) -> int | None:
    """Plain descent's step is in proportion to the slope, so this says that the ground has become flat."""
    if run.method != "gd" or run.record or run.outcome is not Outcome.MOVING or run.minimum is None:
        return None
    moves = length(run.velocities[1:])
    row = first_for_good(moves < SLOW * moves[0])
    is_far = row is not None and length(run.positions[row] - run.minimum) > FAR * length(run.start - run.minimum)
    return row if is_far else None


def crawl_begins(crawl: RaceEvent) -> int:
    """The step from which it is seen to slow down."""
    return crawl.step // 3


def adaptive_passer(runs: Sequence[Trajectory], crawl: RaceEvent) -> int | None:
    """A run of Adam or RMSProp that overtakes another as that one slows to a crawl.

    For each unit of slope it must move twice as far as the other, and twice as far as in its own first step.
    """
    slow, since = runs[crawl.run], crawl_begins(crawl)
    stretch = slice(since, crawl.step, crawl.step // 100 + 1)  # each slope may take a pass through the data

    def gain(run: Trajectory, steps: slice) -> float:
        assert run.objective is not None
        slopes = length(run.objective.gradient(run.positions[steps]))
        return float(length(run.velocities[1:][steps]).sum() / slopes.sum())

    for place, run in enumerate(runs):
        if run.method in ("adam", "rmsprop") and not run.record and run.steps >= crawl.step:
            has_passed = run.losses[since] > slow.losses[since] and run.losses[crawl.step] < slow.losses[crawl.step]
            if has_passed and gain(run, stretch) > 2 * max(gain(run, slice(1)), gain(slow, stretch)):
                return place
    return None


def _lingering(run: Trajectory, saddle: Array | None) -> int | None:
    if saddle is None or run.steps < LINGERING:
        return None
    stays = np.flatnonzero(np.convolve(is_at_saddle(run, saddle), np.ones(LINGERING), "valid") == LINGERING)
    return int(stays[0]) if len(stays) else None


def _exit(run: Trajectory, window: Array) -> int | None:
    """The row from which it steps out of the window for good. A window onto a projection has no such edge."""
    if len(window) != len(run.start):
        return None
    outside = first_for_good(length(run.positions - run.positions.clip(*window.T)) > 0)
    return None if outside is None else max(outside - 1, 1)
