"""The way down a function of one variable, read from the signs of its slope."""

import numpy as np

from optim.dips.flats import MOST_FLATS, flats_on
from optim.dips.way import Way, turning_point
from optim.downhill import size_of
from optim.ground import slope
from optim.loop import OVERFLOW
from optim.objective import Array, Mask, Objective

_DISTANCES = 0.2 * np.sinh(np.linspace(0, 10, 8000))
"""As multiples of the start's size: close together near the start, and reaching far."""
MOST_TURNS = 12


def _line(curve: Objective, start: Array, heading: float) -> Array:
    """Points from the start onward, for as far as the function is finite and unbroken."""
    points = start + heading * size_of(start) * _DISTANCES[:, None]
    with np.errstate(all="ignore"):
        heights, slopes = curve(points), heading * slope(curve, points)[:, 0]
        rises = np.diff(heights, prepend=heights[0])
        is_pole = (rises * slopes < 0) & (rises * np.roll(slopes, 1) < 0) & (np.abs(rises) > 1e3 * abs(heights[0]) + 1)
    is_broken = ~(np.abs(heights) < OVERFLOW) | ~np.isfinite(slopes) | is_pole
    return points[: int(is_broken.argmax()) or None]


def _turns(curve: Objective, line: Array, most: int) -> list[Array]:
    """Dips and crests, in turn."""
    slopes = slope(curve, line)[:, 0]
    xs, signs = line[slopes != 0, 0], np.sign(slopes[slopes != 0])
    return [
        np.array([turning_point(lambda x: float(slope(curve, np.array([x]))[0]), xs[row], xs[row + 1])])
        for row in np.flatnonzero(np.diff(signs))[:most]
    ]


def flats_ahead(curve: Objective, start: Array) -> int:
    """How many level places lie before the first dip."""
    return len(list(flats_on(curve, _descent(curve, start))))


def _descent(curve: Objective, start: Array) -> Array:
    heading = -float(np.sign(slope(curve, start)[0]))
    line = _line(curve, start, heading)
    return line[: int((heading * slope(curve, line)[:, 0] > 0).argmax()) or None]


class CurveWay(Way):
    def __init__(self, curve: Objective, start: Array) -> None:
        super().__init__(curve, start)
        heading = -float(np.sign(slope(curve, start)[0]))
        ahead = _line(curve, start, heading)
        turns, behind = _turns(curve, ahead, MOST_TURNS), _turns(curve, _line(curve, start, -heading), 2)
        self.flats = list(flats_on(curve, _descent(curve, start)))
        self._walls = sorted(
            [turns[1][0] if turns[1:] else heading * np.inf, behind[0][0] if behind else -heading * np.inf]
        )
        if len(self.flats) > MOST_FLATS:
            self.flats.pop()
            return
        if not turns or not float(curve(turns[0])) > float(curve(start)) - 1e9 * (1 + abs(float(curve(start)))):
            return  # a pole is no dip
        self.dip = turns[0]
        if turns[1:]:
            self.crest = turns[1]
            self.lower = self._first_lower(turns, ahead)
        elif behind:
            self.crest = behind[0]
            self.lower = self._first_lower([turns[0], *behind], _line(curve, start, -heading))

    def _first_lower(self, turns: list[Array], line: Array) -> Array | None:
        """A deeper well, or else a place on a slope that goes on down."""
        wells = [well for well in turns[2::2] if self.is_lower(well, self.focus)]
        if wells or len(turns) % 2:
            return wells[0] if wells else None
        is_lower = (self.share(line) > 1.55) & (self.objective(line) < self.objective(self.focus))
        return line[is_lower.argmax()] if is_lower.any() else None

    def is_outside(self, points: Array) -> Mask:
        return (points[..., 0] < self._walls[0]) | (points[..., 0] > self._walls[1])

    def at_dip(self, path: Array) -> float | None:
        if self.dip is None:
            return None
        left = (path[:, 0] - self.dip[0]) / (self.start[0] - self.dip[0])
        step = int((left < 0).argmax())
        return step - 1 + float(left[step - 1] / (left[step - 1] - left[step])) if step else None
