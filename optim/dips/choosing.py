"""The start, step size, momentum and steps that the user left open, chosen by trying them all at once."""

import math
from typing import NamedTuple

import numpy as np

from optim.dips.curve import flats_ahead
from optim.dips.sliding import slide
from optim.errors import BadInput
from optim.geometry import directions, grid_of, is_inside, length
from optim.ground import steepness
from optim.loop import OVERFLOW, descend_batch
from optim.objective import Array, Mask, Objective
from optim.racing.scouting import ARRIVED_WITHIN, downhill_from
from optim.racing.starting import choose_start
from optim.racing.trials import TO_SPARE
from optim.racing.tuning import FEWEST_STEPS, ROUND, ROUND_STEPS, SHORT_TRIAL
from optim.rules import Ema, Rule

GAMMAS = (0.9, 0.85, 0.8, 0.93, 0.95, 0.7, 0.97, 0.5)
"""The first are preferred."""
_HOPS = np.geomspace(0.04, 1.3, 10)
"""The longest hop of plain descent, as a share of the way down."""
_PASSAGE = 8
"""The steps in which the ball should get to where plain descent ends: enough to see, and no wait."""


class Numbers(NamedTuple):
    start: tuple[float, ...]
    lr: float
    gamma: float
    steps: int


def _rounded_up(values: Array, rounds: tuple[float, ...]) -> Array:
    """Up to the next round number."""
    ladder = np.array([float(f"{each}e{power}") for power in range(-13, 13) for each in rounds])
    return ladder[np.searchsorted(ladder, values).clip(max=len(ladder) - 1)]


def _sloping(objective: Objective, starts: Array) -> Array:
    return starts[(steepness(objective, starts) > 0) & (np.abs(objective(starts)) < OVERFLOW)] + 0.0  # never −0


def _starts_in(objective: Objective, window: Array) -> Array:
    ticks = [np.linspace(low, high, 41 if len(window) == 1 else 14)[1:-1] for low, high in window]
    starts = grid_of(*ticks).reshape(-1, len(window))
    return _sloping(objective, starts.round(2 - math.floor(math.log10(np.ptp(window, axis=1).min()))))


def _starts_around(objective: Objective) -> Array:
    """Round points on every side of what a race would make for, near and far."""
    course = downhill_from(objective, choose_start(objective))
    if not course.goes_down:
        return _sloping(objective, course.start[None])
    radii = np.geomspace(0.3, 14, 40 if objective.dimension == 1 else 12) * min(course.distance, 2) / 1.5
    ways = directions(objective.dimension, 12)
    rings = [np.round(course.centre + radius * ways, 1 - math.floor(math.log10(radius))) for radius in radii]
    return _sloping(objective, np.vstack([course.start, *rings]))


def _paths(objective: Objective, starts: Array, lrs: Array, gammas: Array) -> Array:
    """Rows × starts × step sizes × momenta × axes."""
    rule = Ema(lrs[:, :, None, None], gammas[:, None])  # type: ignore[arg-type]
    shape = (*lrs.shape, len(gammas), objective.dimension)
    return descend_batch(objective.gradient, rule, np.broadcast_to(starts[:, None, None], shape), SHORT_TRIAL)


@np.errstate(all="ignore")
def _scores(objective: Objective, plain: Array, ball: Array, trip: Array, dip: Array) -> tuple[Array, Mask]:
    """How well each pair of runs tells a story, and whether they part. The way down to `dip` is `trip` long."""
    # Plain descent is calm if it only goes down, keeps to the way, and has all but stopped by step 60.
    heights, end = objective(plain[:40]), objective(plain[-1])
    is_calm = (np.diff(heights, axis=0) <= 1e-9 * np.abs(heights[0] - end)).all(axis=0)
    is_calm &= length(plain - plain[0]).max(axis=0) < 1.1 * trip
    is_calm &= length(plain[-1] - plain[60]) < 0.25 * length(plain[-1] - plain[0])
    apart = length(ball - plain[-1]) / trip
    # Of a ball that falls without end, what counts is that it got away downhill.
    gone = np.take_along_axis(ball, (apart > 3).argmax(axis=0)[None, ..., None], axis=0)[0]
    falls = (apart[-1] > 20) & (objective(gone) < end) & ((apart[:4] < 3).all(axis=0))
    rests = length(ball[-40:] - ball[-1]).max(axis=0) < ARRIVED_WITHIN * trip
    last = np.where(falls, objective(gone), objective(ball[-1]))
    gain = np.nan_to_num((end - last) / (heights[0] - last)) * (rests | falls) * (apart[-1] > 0.1)
    # On a surface, a start that only lingers by a saddle lies on the very edge between two wells.
    is_caught = (length(plain[-1] - dip) < 0.05 * trip) | (objective.dimension == 1)
    # The story that the lesson wants: plain descent is caught, and the ball ends lower.
    tells = is_calm & is_caught & (gain > 0.01)
    is_deepest = falls | (last <= last[tells & rests].min(initial=np.inf) + 1e-3 * (heights[0] - last))
    passage = (length(ball - ball[0]) >= length(plain[-1] - plain[0])).argmax(axis=0)
    returns = np.abs(np.diff(apart < 0.15, axis=0)).sum(axis=0) > 2
    # The ball should go through the very place where plain descent ends, and not past it.
    misses = (length(ball[:40] - plain[-1]).min(axis=0) / trip).clip(0.1, 1) * (objective.dimension > 1)
    overshoots = length(plain[1] - plain[0]) > 0.7 * trip
    # The next best story: they come to rest in different places, though the ball is no lower.
    parts = is_calm & rests & (apart[-1] > 0.3) & (length(plain[40] - dip) < 0.05 * trip)
    scores = np.asarray(
        20 * is_calm
        + 6 * (rests | falls)
        + 4 * ((apart[-1] < 50) | falls)
        + tells * (15 + 3 * is_deepest + 0.7 * np.log(gain.clip(0.01, 0.35)) - 2 * returns)
        + 6 * (parts & ~tells)
        - 1.5 * np.abs(np.log(np.where(passage, passage, SHORT_TRIAL) / _PASSAGE))
        - 8 * np.nan_to_num(misses)
        - 1.0 * overshoots
        - 0.15 * np.arange(ball.shape[3])
    )
    return scores, tells | parts


def _steps(plain: Array, ball: Array) -> int:
    """Enough to see both stay, or the ball leave."""
    trip = float(length(plain[:FEWEST_STEPS] - plain[0]).max()) or 1.0
    if (is_gone := ~(length(ball - ball[0]) < 12 * trip)).any():
        needed = int(is_gone.argmax())
    else:
        needed = int(np.flatnonzero(np.r_[True, length(ball - ball[-1]) > ARRIVED_WITHIN * trip / 2])[-1])
    needed = max(needed, int(np.flatnonzero(np.r_[True, length(plain[:60] - plain[60]) > ARRIVED_WITHIN * trip])[-1]))
    return int(_rounded_up(np.array(max(TO_SPARE * needed, FEWEST_STEPS)), ROUND_STEPS))


@np.errstate(all="ignore")
def choose(
    objective: Objective,
    start: Array | None,
    lr: float | None,
    gamma: float | None,
    steps: int | None,
    window: Array | None,
) -> Numbers:
    """If plain descent can be caught or stalled where momentum gets on, these numbers show it."""
    if start is not None:
        starts = start[None]
    else:
        starts = _starts_around(objective) if window is None else _starts_in(objective, window)
    if not len(starts):
        raise BadInput("function: no slope was found on which to start a ball. Give a start, such as start = 2.")
    ways = slide(objective, starts, np.maximum(np.abs(starts).max(axis=1), 1) / 50)
    trips = length(ways - starts).max(axis=0).clip(1e-9)
    steepest = steepness(objective, ways[:80]).max(axis=0)
    lrs = _rounded_up(np.outer(trips / steepest, _HOPS), ROUND) if lr is None else np.full((len(starts), 1), lr)
    gammas = np.array(GAMMAS if gamma is None else [gamma])
    paths = _paths(objective, starts, lrs, np.r_[0, gammas])
    plain, ball = paths[:, :, :, :1], paths[:, :, :, 1:]
    scores, stories = _scores(objective, plain, ball, trips[:, None, None], ways[-1, :, None, None])
    if window is None and not stories.any():
        scores[0] += 5  # the start that a race would take
    if objective.dimension == 1:
        scores += np.array([3.5 * min(flats_ahead(objective, each), 3) for each in starts])[:, None, None]
    where, size, share = np.unravel_index(np.nan_to_num(scores, nan=-np.inf).round(6).argmax(), scores.shape)
    steps = steps or _steps(plain[:, where, size, 0], ball[:, where, size, share])
    return Numbers(tuple(starts[where].tolist()), float(lrs[where, size]), float(gammas[share]), steps)


@np.errstate(all="ignore")
def other_start(objective: Objective, window: Array, wider: Array, start: Array, rules: tuple[Rule, Rule]) -> Array:
    """A start from which momentum, the second rule, ends higher than plain descent. It may need `wider` room."""
    starts = np.vstack([start, _starts_in(objective, window), _starts_in(objective, wider)])
    plain, ball = (descend_batch(objective.gradient, rule, starts, SHORT_TRIAL) for rule in rules)
    size = length(np.ptp(window, axis=1))
    stays = [is_inside(room, path).all(axis=0) for room in (window, wider) for path in (plain, ball)]
    rests = length(plain[-1] - plain[-2]) + length(ball[-1] - ball[-9]) < 1e-3 * size
    worse = np.nan_to_num((objective(ball[-1]) - objective(plain[-1])) / (objective(starts) - objective(plain[-1])))
    rests &= length(plain[-1] - starts) > 0.04 * size
    ride = np.nan_to_num(length(plain[-1] - starts) / size).clip(max=0.25)
    scores = (stays[0] & stays[1]) + 4 * (stays[2] & stays[3]) + rests * (1.5 + 2 * (worse > 0.01)) + ride
    scores -= 0.2 * np.nan_to_num(length(ball - ball[-1]).max(axis=0) / size)
    scores -= 9 * (length(starts - start) < 0.15 * size)
    return starts[scores.round(6).argmax()]
