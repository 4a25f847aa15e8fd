"""The way down a function of two variables, found by sliding."""

from functools import partial

import numpy as np

from optim.dips.flats import MOST_FLATS, Flat, flats_on
from optim.dips.sliding import slide
from optim.dips.way import Way, turning_point
from optim.downhill import downhill, size_of
from optim.geometry import directions, length
from optim.ground import nearest_saddle, slope
from optim.objective import Array, Mask, Objective

IN_THE_DIP = 0.6
"""A path goes through the dip if it is this near, as a share of the way to the crest."""


class SurfaceWay(Way):
    def __init__(self, objective: Objective, start: Array, ahead: Array | None = None) -> None:
        """Of several crests it takes the one toward `ahead`, if that is outside the dip: the end of a run."""
        super().__init__(objective, start)
        self._stride = size_of(start) / 50
        path = slide(objective, start[None], self._stride)[:, 0]
        self.flats = list(flats_on(objective, path))[: MOST_FLATS - 1]
        saddle = nearest_saddle(objective, path[-1], self._stride)
        if saddle is not None and length(saddle - path[-1]) < 0.1 * self._stride:
            self.flats.append(Flat("saddle", saddle, saddle + np.outer((0.2, -0.2), start - saddle)))
        elif (low := downhill(objective, path[-1], 5 * self._stride, start)).is_minimum:
            self.dip = low.point
            self._find_crest(low.point, ahead)

    def _find_crest(self, dip: Array, ahead: Array | None) -> None:
        reach = max(float(length(self.start - dip)), 25 * self._stride)
        around = np.vstack([dip + share * reach * directions(2) for share in (0.25, 0.5, 1, 2, 3.5)])
        if ahead is not None and length(ahead - dip) < 8 * reach:
            around = np.vstack([ahead, around])
        slides = slide(self.objective, around, self._stride)
        ends = slides[-1, self._lead_elsewhere(slides)]
        if not len(ends):
            return
        lower = [end for end in ends if self.is_lower(end, dip)]
        is_led = ahead is not None and bool(self.is_outside(ahead[None])[0])
        other = ends[0] if is_led or not lower else lower[0]
        line = np.linspace(dip, other, 400)
        heights = self.objective(line)
        if not (top := int((np.diff(heights) < 0).argmax())):
            return
        saddle = nearest_saddle(self.objective, line[top], float(length(line[top] - dip)) / 5)
        self.crest = line[top] if saddle is None else saddle
        if lower:
            line = np.linspace(dip, lower[0], 400)
            is_well = downhill(self.objective, lower[0], self._stride).is_minimum
            is_lower = (self.objective(line) < heights[0]) & (length(line - dip) > 1.55 * length(self.crest - dip))
            self.lower = line[is_lower.argmax()] if is_lower.any() and not is_well else lower[0]

    @np.errstate(all="ignore")
    def _lead_elsewhere(self, slides: Array) -> Mask:
        """They get lower than the dip, or stop apart from it. One in a long valley may only be slow."""
        ends, floor = slides[-1], self.objective(self.focus)
        heights, dust = self.objective(ends), 1e-6 * (self.objective(self.start) - floor)
        has_stopped = length(ends - slides[-min(len(slides), 6)]) < 2e-3 * self._stride
        is_walled = self.objective(np.linspace(ends, self.focus, 12)).max(axis=0) > heights + dust
        is_apart = length(ends - self.focus) > 2 * self._stride
        return np.asarray(is_apart & ((heights < floor - dust) | (has_stopped & is_walled)))

    def is_outside(self, points: Array) -> Mask:
        if self.dip is None:
            return np.zeros(points.shape[:-1], bool)
        slides = slide(self.objective, points.reshape(-1, 2), self._stride)
        return self._lead_elsewhere(slides).reshape(points.shape[:-1])

    def _slope_along(self, path: Array, step: int, part: float) -> float:
        move = path[step + 1] - path[step]
        return float(slope(self.objective, path[step] + part * move) @ move)

    def at_dip(self, path: Array) -> float | None:
        if self.dip is None:
            return None
        for step in range(min(len(path) - 1, 200)):
            along = partial(self._slope_along, path, step)
            if along(0) < 0 < along(1):
                part = turning_point(along, 0, 1)
                lowest = path[step] + part * (path[step + 1] - path[step])
                if length(lowest - self.dip) < IN_THE_DIP * length(self.onward):
                    return step + part
        return None
