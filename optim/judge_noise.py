"""How a noisy run ended.

Where it happens to stop is luck. So it is taken again many times with other random numbers, and the verdict is that of
the retakes which end where it does. Those are the same for every seed.
"""

from typing import NamedTuple

import numpy as np

from optim import judge
from optim.downhill import downhill
from optim.geometry import length
from optim.ground import is_saturated
from optim.history import History
from optim.objective import Array
from optim.outcome import Verdict, first_for_good
from optim.prospects import BLOW_UP
from optim.training import with_decay

FEWEST_RETAKES = 4
"""With fewer than this that end where it does, a run is judged by its own last quarter."""
MOSTLY = 0.9
"""Runs are near a point if this share of their late rows is."""
LOPSIDED = 3
"""A cloud that no longer drifts covers a point within this many standard deviations."""
GROWTH = 3
"""A cloud that widens this many times from the middle of a run to its end is not at rest."""


class Ending(NamedTuple):
    verdict: Verdict
    arrival: int | None = None


class Scatter(NamedTuple):
    """Rows × copies × axes, at the end of the run and up to its middle."""

    late: Array
    early: Array

    @property
    def scatter(self) -> Array:
        """The part of each late point that is chance. What all the retakes do at a step is not."""
        return self.late - self.late.mean(axis=(0, 1) if self.late.shape[1] == 1 else 1, keepdims=True)

    @property
    def spread(self) -> float:
        return _typical(self.scatter)

    @property
    def drift(self) -> float:
        return float(length(self.late.mean(axis=(0, 1)) - self.early.mean(axis=(0, 1))))

    def growth(self, around: Array) -> float:
        return _typical(self.late - around) / max(_typical(self.early - around), 1e-100)

    def is_within(self, radius: float, point: Array) -> bool:
        return bool((length(self.late - point) <= radius).mean() >= MOSTLY)

    def covers(self, point: Array, radius: float) -> bool:
        """Whether, in every direction, chance accounts for more of the distance than the way still to go does."""
        scatter, gaps = (each.reshape(-1, len(point)) for each in (self.scatter, self.late - self.scatter - point))
        variances, axes = np.linalg.eigh(scatter.T @ scatter / len(scatter))
        # A cloud at rest in a lopsided well lies to one side of the minimum.
        reach = LOPSIDED if self.drift < self.spread / 2 else 1
        is_covered = (((gaps @ axes) ** 2).mean(axis=0) <= reach**2 * variances + (radius / 2) ** 2).all()
        return bool(is_covered and self.growth(point) < GROWTH and self.spread > radius / 4)


def _typical(offsets: Array) -> float:
    return float(np.median(length(offsets)))


def ending(run: History) -> Ending:
    if run.broke_off:
        return Ending(judge.broken_off(run))
    if run.mean_outlook is Verdict.DIVERGED:
        return Ending(Verdict.DIVERGED)
    minimum, well = run.minimum, judge.well_around(run)
    scatter = _scatter(run, well)
    if _has_blown_up(run, scatter):
        return Ending(Verdict.DIVERGED)
    if minimum is not None:
        radius = judge.near(run, minimum, well)
        if scatter.is_within(radius, minimum) and (row := _arrival(run, minimum, radius)) is not None:
            return Ending(Verdict.ARRIVED, row)
        if scatter.covers(minimum, radius) and scatter.spread < well and not _is_dying_down(run, scatter, minimum):
            return Ending(Verdict.HOVERING)
    return Ending(Verdict.HELD if _is_held(run, scatter) else _on_its_way(run, scatter))


def _scatter(run: History, well: float) -> Scatter:
    paths, share = run.positions[:, None], 0.25
    if run.record and run.record.retakes and (retakes := run.record.retakes()).shape[1]:
        is_alike = np.ones(retakes.shape[1], dtype=bool)
        if run.minimum is not None:
            places = _last_share(retakes, judge.TAIL).mean(axis=0)
            is_alike = (length(places - run.minimum) <= well) == (length(run.late_place - run.minimum) <= well)
        if is_alike.sum() >= FEWEST_RETAKES:
            paths, share = retakes[:, is_alike], judge.TAIL
    return Scatter(_last_share(paths, share), _last_share(paths[: len(paths) // 2 + 1], 2 * share))


def _last_share(paths: Array, share: float) -> Array:
    return paths[-max(3, round(share * len(paths))) :]


def _arrival(run: History, minimum: Array, radius: float) -> int | None:
    """From where it is near for good, but for jolts like those of its last steps."""
    distances = length(run.positions - minimum)
    jolt = np.clip(_last_share(distances, judge.TAIL).max(), 1.5 * radius, 3 * radius)
    if (row := first_for_good(distances <= jolt)) is None:
        return None
    return row + int((distances[row:] <= radius).argmax())


def _is_dying_down(run: History, scatter: Scatter, minimum: Array) -> bool:
    """A run alone cannot tell noise from the swings of momentum, except that those fade."""
    return scatter.late.shape[1] == 1 and not run.training.schedule and scatter.growth(minimum) < 1 / GROWTH


def _loss(run: History, points: Array, decay: float = 0.0) -> float:
    """The median over a few hundred of them."""
    assert run.objective is not None
    points = points.reshape(-1, points.shape[-1])
    losses = with_decay(run.objective, decay)(points[np.linspace(0, len(points) - 1, 300).astype(int)])
    return float(np.median(np.nan_to_num(losses, nan=1e300, posinf=1e300, neginf=-1e300)))


def _has_blown_up(run: History, scatter: Scatter) -> bool:
    first = float(run.losses[0])
    is_far_above = min(_loss(run, scatter.late), run.losses[-1]) - first > BLOW_UP * abs(first)
    return is_far_above and (scatter.growth(run.start) > GROWTH or (run.training.runs_out and first > 0))


def _is_held(run: History, scatter: Scatter) -> bool:
    assert run.objective is not None
    if not run.decay:
        return False
    if run.training.weight_decay:
        low = downhill(with_decay(run.objective, run.decay), run.late_place, run.scale, run.start)
        radius = judge.near(run, low.point, np.inf)
        if low.is_minimum and (scatter.is_within(radius, low.point) or scatter.covers(low.point, radius)):
            return True
    # Where clipping or AdamW sets the balance, no formula gives its place.
    is_unknown = bool(run.training.clip or not run.training.weight_decay)
    is_still = scatter.drift < max(scatter.spread, judge.near(run, run.late_place, np.inf))
    return is_unknown and is_still and judge.is_pulled_outward(run) and scatter.spread < run.scale / 4


def _on_its_way(run: History, scatter: Scatter) -> Verdict:
    assert run.objective is not None
    if run.minimum is None and is_saturated(run.objective, run.late_place):
        return Verdict.PLATEAU
    if run.training.runs_out:
        return Verdict.STALLED
    late, early = (_loss(run, points, run.training.weight_decay) for points in scatter)
    if late >= early or scatter.drift < scatter.spread / 2:
        return Verdict.UNDECIDED
    return Verdict.FALLING if run.below.value == -np.inf and not run.decay else Verdict.MOVING
