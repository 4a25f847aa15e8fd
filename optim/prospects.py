"""Where a run is heading: by theory on a quadratic, and elsewhere by how it moves."""

import numpy as np

from optim import theory
from optim.geometry import length
from optim.objective import Array, Objective
from optim.outcome import Verdict
from optim.quadratics import QuadraticForm, quadratic_form
from optim.rules import LinearRule

STEADY = 0.01
"""A swing is steady if it changes by less than this share from one part of a run to the next."""
BLOW_UP = 100
"""A loss that climbs ever faster has blown up once it is this many times its first size."""


def form_along(objective: Objective, positions: Array, losses: Array) -> QuadraticForm | None:
    """The run's function as a quadratic, if it is one. A narrow bump on the run's own way would show here."""
    if objective.sample or (form := quadratic_form(objective)) is None:
        return None
    if objective.curvatures:
        return form
    ahead = np.linspace(positions[-1], form.level_point(positions[-1]), 50)
    return form if form.gives(positions, losses) and form.gives(ahead, objective(ahead)) else None


def by_theory(rule: LinearRule, form: QuadraticForm, start: Array) -> Verdict | None:
    """For a linear rule on a quadratic: CONVERGING to its level point, OSCILLATING, DIVERGED or FALLING."""
    curvatures, rates = form.curvatures, theory.rate(rule, form.curvatures)
    # An axis with no slope at the start stays at rest, however unstable it is, unless rounding disturbs it.
    moves = form.slopes(start) != 0
    is_turned = np.count_nonzero(form.axes) > len(curvatures)
    if is_turned and (rates[~moves] > 1 + 1e-9).any():
        return None
    walls, slides = moves & (curvatures > 0), moves & (curvatures <= 0)
    if rates[walls].max(initial=0) > rates[slides].max(initial=1) + 1e-9:
        return Verdict.DIVERGED
    if slides.any():
        return Verdict.FALLING
    swings = walls & (rates > 1 - 1e-9) & (rule.lr * curvatures > 1e-3)  # a tiny step also has a rate of almost 1
    return Verdict.OSCILLATING if swings.any() else Verdict.CONVERGING


def blows_up(losses: Array, first: float) -> bool:
    """Whether the loss climbs ever faster, to far above the `first`."""
    if len(losses := losses[np.isfinite(losses)]) < 4:
        return False
    climbs = np.diff([part.max() for part in np.array_split(losses, 4)])
    is_far_above = losses.max() - first > BLOW_UP * max(abs(first), first - losses.min())
    return bool(is_far_above and climbs[2] > 1.5 * climbs[1] > 0)


def swings_steadily(positions: Array) -> bool:
    """Whether a run's last three quarters repeat one swing about one place."""
    if (steps := len(positions) - 1) < 16:
        return False
    size = 2 * (steps // 8)  # even, since most swings take two steps
    parts = positions[-3 * size :].reshape(3, size, -1)
    spreads, drift = parts.std(axis=1), np.ptp(parts.mean(axis=1), axis=0)
    widths, travel = length(spreads), length(np.diff(parts[-1], axis=0)).sum()
    is_swinging = widths.min() > 1e-9 * np.abs(parts).max() and travel > 2 * length(parts[-1, -1] - parts[-1, 0])
    return bool(is_swinging and np.ptp(widths) < STEADY * widths.max() and length(drift) < 5 * STEADY * widths.min())
