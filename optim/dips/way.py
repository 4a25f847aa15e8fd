"""The way down from a start: its level places, its first dip, the crest that holds that in, and what lies beyond."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property

import numpy as np

from optim.dips.flats import Flat
from optim.geometry import directions, holds, length
from optim.ground import steepness
from optim.objective import Array, Mask, Objective


class Way(ABC):
    flats: list[Flat]
    """In order, before the dip."""
    dip: Array | None = None
    """The minimum in which small steps of plain descent would end, if nothing stalled them."""
    crest: Array | None = None
    lower: Array | None = None
    """Ground beyond the crest that is lower than the dip."""

    def __init__(self, objective: Objective, start: Array) -> None:
        self.objective, self.start = objective, start

    @abstractmethod
    def is_outside(self, points: Array) -> Mask:
        """Whether the ground at each point leads somewhere else than into the dip."""

    @abstractmethod
    def at_dip(self, path: Array) -> float | None:
        """The fractional step at which a path goes through the dip, with no slope along it."""

    def keep_to(self, window: Array) -> None:
        """Lower ground that the user's window leaves out is not in sight."""
        if self.lower is not None and not holds(window, self.lower):
            self.lower = None

    @property
    def first_flats(self) -> list[Flat]:
        """The first plateau and the first saddle point, in their order."""
        return [flat for at, flat in enumerate(self.flats) if all(flat.kind != other.kind for other in self.flats[:at])]

    @cached_property
    def focus(self) -> Array:
        """The dip; without one, the last level place, or a point some way downhill."""
        if self.dip is not None:
            return self.dip
        downhill = -self.objective.gradient(self.start) / steepness(self.objective, self.start)
        return self.flats[-1].point if self.flats else self.start + max(float(length(self.start)), 1) * downhill

    @cached_property
    def onward(self) -> Array:
        """From the dip to the crest. Without a crest, most of the way from the start to the focus."""
        return 0.75 * (self.focus - self.start) if self.crest is None else self.crest - self.focus

    def place(self, share: float) -> Array:
        """0 is the dip, and 1 the crest."""
        return self.focus + share * self.onward

    def share(self, points: Array) -> Array:
        """The reverse of `place`. Of our cubic's cut, only x counts."""
        return (points[..., : len(self.start)] - self.focus) @ self.onward / (self.onward @ self.onward)

    def passing(self, path: Array, share: float) -> float | None:
        """The fractional step at which a path first goes beyond a place, if it does."""
        shares = self.share(path)
        if not (step := int((shares > share).argmax())):
            return None
        return step - 1 + float((share - shares[step - 1]) / (shares[step] - shares[step - 1]))

    def exit(self, path: Array) -> int | None:
        """The first step that is over a crest."""
        return int(self.is_outside(path).argmax()) or None

    @property
    def is_smooth(self) -> bool:
        """Whether the dip has a level bottom, and not a kink."""
        around = length(self.onward) * directions(len(self.start))
        near, far = (steepness(self.objective, self.focus + share * around).max() for share in (1e-6, 1e-2))
        return bool(near < 0.1 * far or not near)

    def is_lower(self, point: Array, than: Array) -> bool:
        low, high, top = self.objective([point, than, self.start])
        return bool(low < high - 1e-6 * abs(top - high))


def turning_point(slope_at: Callable[[float], float], before: float, after: float) -> float:
    """Where a slope changes its sign. Halving needs no smoothness, and is not upset by a pole."""
    sign = np.sign(slope_at(before))
    for _ in range(52):
        middle = (before + after) / 2
        before, after = (middle, after) if np.sign(slope_at(middle)) == sign else (before, middle)
    return after
