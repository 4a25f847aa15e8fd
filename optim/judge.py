"""How a run ended. Every verdict starts here, from the run and its function alone.

A verdict describes the steps that were taken. Where it also speaks of later ones, theory or a continuation of the run
must bear it out.
"""

import numpy as np

from optim.downhill import size_of
from optim.geometry import along_each_axis, length
from optim.ground import is_as_low, is_saturated, nearest_saddle, slope, width_of_well
from optim.history import History
from optim.objective import Array, Mask
from optim.outcome import NEAR, Verdict, first_for_good
from optim.prospects import BLOW_UP, blows_up, swings_steadily
from optim.rules import LinearRule, Newton
from optim.stand_ins import with_its_decay
from optim.survey import Survey

TAIL = 0.1
"""A run rests somewhere if it is near it for this last share of its steps, and for at least its last three rows."""
WELL = 0.25
"""Near is also within this share of the way to the next crest or minimum, however far off the start was."""
STILL = 0.002
"""A run is still if it covers less than this share of its scale."""
SEQUEL = 2000
"""The steps by which a run is continued, to see where it is heading."""
STAY = 300
"""The further steps that tell an arrival from a passage."""
ADAPTIVE_STAY = 20
"""Adaptive rules break out of any minimum in the end, so they need only stay for this many steps in all."""


def arrival(run: History, survey: Survey) -> int | None:
    """The row from which the run stays at a minimum."""
    if run.objective is None or run.broke_off or run.outlook not in (None, Verdict.CONVERGING):
        return None
    if (minimum := run.minimum) is None or _is_high_flat(run, survey):
        return None
    radius = near(run, minimum, well_around(run))

    def is_there(part: History, radius: float) -> Mask:
        return (length(part.positions - minimum) <= radius) | _on_floor(part, run.below.value)

    if (row := _rests_from(run, is_there(run, radius))) is None or run.outlook or run.go_on is None:
        return row
    sequel = run.go_on(STAY if isinstance(run.rule, LinearRule) else max(ADAPTIVE_STAY - (run.steps - row), 0))
    return row if not sequel.broke_off and is_there(sequel, 2 * radius)[-3:].all() else None


def well_around(run: History) -> float:
    """How far the nearest crest is from the minimum below the run."""
    assert run.objective is not None
    return np.inf if run.form or run.minimum is None else width_of_well(run.objective, run.minimum, run.scale)


def _is_high_flat(run: History, survey: Survey) -> bool:
    """Ground that is flat all round is a minimum only if there is none lower."""
    return not _heights_around(run, run.below.point).any() and survey.finds_lower_than(run.below.value)


def _heights_around(run: History, point: Array) -> Array:
    assert run.objective is not None
    return run.objective(point + 0.01 * size_of(point) * along_each_axis(len(point))) - run.objective(point)


def _on_floor(run: History, value: float) -> Mask:
    """A flat minimum has no one place. Other ground that merely has its height is not level."""
    on_floor = is_as_low(np.abs(run.losses - value) + value, value)
    return on_floor & ~run.gradients.any(axis=-1) if on_floor[-1] else np.zeros_like(on_floor)


def near(run: History, place: Array, room: float) -> float:
    """The distance within which the run is at a place that has this much `room` around it."""
    # A run that starts at the place has no starting distance to compare with.
    least = 1e-6 * max(float(np.abs(place).max()), 1e-3)
    return max(min(NEAR * float(length(run.start - place)), WELL * room), least)


def _rows_of_tail(run: History) -> int:
    return max(3, round(TAIL * run.steps))


def _rests_from(run: History, is_there: Mask) -> int | None:
    has_stopped = run.stop == "tolerance" or run.training.runs_out  # so it stays where it is
    tail = 1 if has_stopped else _rows_of_tail(run)
    return first_for_good(is_there) if is_there[-tail:].all() else None


def judge(run: History, survey: Survey, has_arrived: bool) -> Verdict:
    """Any minimum counts as ARRIVED here. Only a survey tells which runs are CAUGHT."""
    if run.objective is None:
        return Verdict.DIVERGED if run.broke_off or blows_up(run.losses, run.losses[0]) else Verdict.UNDECIDED
    if run.outlook is Verdict.DIVERGED or run.outlook is Verdict.OSCILLATING:
        return run.outlook
    if run.broke_off:
        return broken_off(run)
    if has_arrived:
        return Verdict.ARRIVED
    if run.decay and (verdict := _under_decay(run)):
        return verdict
    saddle = saddle_near(run, run.end)
    if saddle is not None and _rests_on(run, saddle):
        return Verdict.SADDLE
    is_past = saddle is None or bool(run.losses[-1] < run.objective(saddle))
    if run.outlook is Verdict.FALLING:
        return Verdict.FALLING if is_past else Verdict.MOVING
    if run.outlook is Verdict.CONVERGING:
        return Verdict.CONVERGING if run.minimum is not None else _short_of_a_minimum(run)
    return _run_out(run) if run.training.runs_out else _by_motion(run, survey, is_past)


def _under_decay(run: History) -> Verdict | None:
    if _is_balanced(run):
        return Verdict.HELD
    if not run.training.weight_decay:  # AdamW goes down no function
        return None
    seen = with_its_decay(run)
    verdict = judge(seen, survey := Survey([seen]), has_arrived=arrival(seen, survey) is not None)
    # These speak of the ground, and the ground that is shown is not this one.
    on_shown_ground = {Verdict.ARRIVED: Verdict.HELD, Verdict.SADDLE: Verdict.STALLED, Verdict.PLATEAU: Verdict.STALLED}
    return on_shown_ground.get(verdict, verdict)


def _is_balanced(run: History) -> bool:
    """Under clipping or AdamW, no formula gives its place, but the moves are nothing beside the pull."""
    tail = -_rows_of_tail(run)
    pulls = run.decay * length(run.positions[:-1][tail:])
    if run.training.weight_decay:
        is_cancelled = bool(run.training.clip) and length(run.felt[tail:]).sum() < NEAR * pulls.sum()
    else:
        is_cancelled = length(run.velocities[1:][tail:]).sum() < TAIL * run.step_sizes[tail:] @ pulls
    return bool(is_cancelled) and is_pulled_outward(run)


def is_pulled_outward(run: History) -> bool:
    """Whether the slope leads away from the origin, against the decay."""
    assert run.objective is not None
    return bool(slope(run.objective, run.late_place) @ run.late_place < 0)


def _run_out(run: History) -> Verdict:
    """Its step size has gone to zero, short of a minimum."""
    first, last = run.losses[0], run.losses[-1]
    return Verdict.DIVERGED if last - first > BLOW_UP * max(abs(first), first - run.losses.min()) else Verdict.STALLED


def broken_off(run: History) -> Verdict:
    first, last = run.losses[0], run.losses[-1]
    if run.stop == "domain" and abs(last) < 1e6 * max(abs(first), 1):  # past that, nan comes of inf − inf
        return Verdict.LEFT_DOMAIN
    goes_down = run.steps and (np.diff(run.losses[-3:]) < 0).all() and last < first
    return Verdict.FALLING if goes_down and run.below.value == -np.inf else Verdict.DIVERGED


def saddle_near(run: History, point: Array) -> Array | None:
    assert run.objective is not None
    if (form := run.form) is None:
        return nearest_saddle(run.objective.rough, point, run.scale if point is run.end else size_of(point))
    level = form.level_point(point)
    return level if form.curvatures[0] < 0 < form.curvatures[-1] and not form.slopes(level).any() else None


def _rests_on(run: History, saddle: Array) -> bool:
    room = np.inf if run.minimum is None else float(length(run.minimum - saddle))
    return _rests_from(run, length(run.positions - saddle) <= near(run, saddle, room)) is not None


def _short_of_a_minimum(run: History) -> Verdict:
    """It converges on a quadratic that has no minimum."""
    return Verdict.MOVING if run.travel.any() else Verdict.STALLED


def _by_motion(run: History, survey: Survey, is_past_saddle: bool) -> Verdict:
    """A run that cannot be continued, such as a log, is judged by its own steps."""
    later = run.go_on(SEQUEL) if run.go_on else run
    late = run.losses[-max(2, run.steps // 4) :]
    if broken_off(later) is Verdict.DIVERGED if later.broke_off else blows_up(later.losses, run.losses[0]):
        return Verdict.DIVERGED if late.max() > run.losses[0] else Verdict.UNDECIDED
    if _is_still(run) and (later is run or (not later.broke_off and later.travel.sum() <= NEAR * run.scale)):
        if _is_flat(run, survey):
            return Verdict.PLATEAU
        if run.stop == "tolerance" or isinstance(run.rule, Newton) or not run.gradients[-1].any():
            return Verdict.STALLED
    if swings_steadily(later.positions) and _shares_swing(run, later):
        return Verdict.OSCILLATING
    earlier = run.losses[: max(1, len(run.losses) - len(late))][-len(late) :]
    goes_down = later.losses[-1] <= late.min() if later is not run else late.max() <= earlier.max()
    is_falling = is_past_saddle and goes_down and late[-1] < run.losses[0] and not run.decay
    if isinstance(run.rule, Newton):  # it seeks level ground, which may be on the way down
        is_falling = is_falling and not _is_still(later)
    if is_falling and run.below.value == -np.inf == later.below.value:
        return Verdict.FALLING
    return Verdict.MOVING if goes_down or late.max() < earlier.min() else Verdict.UNDECIDED


def _is_still(run: History) -> bool:
    travel = length(run.velocities[-max(2, run.steps // 4) :]).sum()
    return bool(travel <= STILL * run.scale or run.stop == "tolerance")


def _is_flat(run: History, survey: Survey) -> bool:
    """Whether the slope is nothing beside the depth that is left, or has died away with no minimum ahead."""
    assert run.objective is not None
    steepness, first = length(slope(run.objective, run.positions[[-1, 0]]))
    if run.minimum is None and (steepness < 1e-6 * first or is_saturated(run.objective, run.end)):
        return True
    depth = min(run.losses[-1] - survey.lowest.value, max(abs(run.losses[-1]), 1))
    return bool(np.abs(_heights_around(run, run.end)).max() < 1e-5 * depth)


def _shares_swing(run: History, later: History) -> bool:
    """Whether the run's own last steps already swing where it will go on swinging."""
    own, last = (each.positions[-max(3, each.steps // 4) :] for each in (run, later))
    width = length(np.ptp(last, axis=0))
    is_swinging = length(np.diff(own, axis=0)).sum() > 2 * length(own[-1] - own[0])
    return bool(is_swinging and length(own[-2:].mean(axis=0) - last.mean(axis=0)) < width)
