"""The ways in which a run can end. `optim.judge` tells them apart, and docs/judging.md explains how."""

from enum import StrEnum

import numpy as np

from optim.objective import Array, Mask

NEAR = 0.02
"""A run is near a minimum within this share of its starting distance from it."""


class Outcome(StrEnum):
    ARRIVED = "arrived"
    MOVING = "moving"
    STALLED = "stalled"
    OSCILLATING = "oscillating"
    DIVERGED = "diverged"
    LEFT = "left"


class Verdict(StrEnum):
    """An outcome in full, as the table at the end of a race states it."""

    ARRIVED = "arrived"
    """At the lowest minimum found."""
    CAUGHT = "caught"
    """At a minimum, though there is lower ground."""
    CONVERGING = "converging"
    MOVING = "moving"
    UNDECIDED = "undecided"
    SADDLE = "saddle"
    PLATEAU = "plateau"
    STALLED = "stalled"
    HELD = "held"
    """At rest short of a minimum, where weight decay balances the slope."""
    OSCILLATING = "oscillating"
    HOVERING = "hovering"
    """As near a minimum as its noise allows."""
    DIVERGED = "diverged"
    FALLING = "falling"
    """Downhill where the function has no bottom."""
    LEFT_DOMAIN = "left_domain"

    @property
    def outcome(self) -> Outcome:
        return _OUTCOMES.get(self) or Outcome(self.value)


_OUTCOMES = {
    Verdict.CAUGHT: Outcome.ARRIVED,
    Verdict.CONVERGING: Outcome.MOVING,
    Verdict.UNDECIDED: Outcome.MOVING,
    Verdict.SADDLE: Outcome.STALLED,
    Verdict.PLATEAU: Outcome.STALLED,
    Verdict.HELD: Outcome.STALLED,
    Verdict.HOVERING: Outcome.OSCILLATING,
    Verdict.FALLING: Outcome.LEFT,
    Verdict.LEFT_DOMAIN: Outcome.LEFT,
}


def first_for_good(holds: Mask) -> int | None:
    """The row from which something holds to the end, or None if it does not hold there."""
    fails = np.flatnonzero(~holds)
    first = int(fails[-1]) + 1 if len(fails) else 0
    return first if first < len(holds) else None


def steps_to_settle(distances: Array, share: float) -> int | None:
    """The row from which `distances` stays within `share` of its first value, or None if it ends outside."""
    return first_for_good(distances <= share * distances[0])
