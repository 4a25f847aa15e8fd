"""What a camera sees of a solid landscape.

Sight lines fan out over the ground from the point under the eye. Walking one from near to far, a point shows if it
stands higher in the picture than all before it (the floating horizon). A line is known by its offset to the right of
the camera's target, and a point on it by its depth beyond the target.
"""

import math
from functools import cached_property

import contourpy
import numpy as np
from numpy.typing import NDArray

from manim_momentum.drawing.box import FRAME
from manim_momentum.drawing.view import NEAREST, View
from optim.objective import Array, Mask

LINES, DEPTHS = 260, 96
Floats = NDArray[np.float32]
_SEEN = FRAME.grown(0.15)
_FAR_OFF = 30
"""Heights in the picture are held within this, for ground that passes close by the eye."""
_NUMBERS, _AROUND = np.arange(LINES, dtype=float), np.linspace(-2, 2, 17)


def _held(values: NDArray[np.floating], most: float) -> NDArray[np.floating]:
    """From 0 to `most`. On a few points, `clip` takes several times as long."""
    return np.minimum(np.maximum(values, 0), most)


def bilinear(grid: Floats, rows: NDArray[np.floating], columns: NDArray[np.floating]) -> Floats:
    height, width = grid.shape
    top, left = _held(np.floor(rows), height - 2), _held(np.floor(columns), width - 2)
    across, index, flat = columns - left, (top * width + left).astype(np.intp), grid.ravel()
    upper, lower = flat.take(index), flat[width:].take(index)
    upper += across * (flat[1:].take(index) - upper)
    lower += across * (flat[width + 1 :].take(index) - lower)
    return upper + (rows - top) * (lower - upper)


class Sightlines:
    def __init__(self, heights: Floats, aspect: float, view: View) -> None:
        """The ground spans x from −aspect to aspect and y from −1 to 1."""
        self.view, self._sides = view, np.array([aspect, 1.0])
        self._right = view.axes[0, :2]
        self._away = np.array([-self._right[1], self._right[0]])
        self._flare = view.spread * math.sin(view.elevation) / view.scale
        self.offsets = np.linspace(*self._offset_range(), LINES)
        self._near, self._far = self._ends(self.offsets)
        shares = np.linspace(0, 1, DEPTHS, dtype=np.float32)
        self.depths: Floats = _column(self._near) + _column(self._far - self._near) * shares
        columns, rows = self.cells(_column(self.offsets), self.depths, len(heights) - 1)
        above = view.bend * bilinear(heights, rows, columns) - view.target[2]
        level, rise = math.cos(view.elevation), math.sin(view.elevation)
        distance = np.maximum(1 + view.closeness * (self.depths * level - above * rise), NEAREST)
        ys = view.scale * (self.depths * rise + above * level) / distance + view.center[1]
        self.ys: Floats = ys.clip(-_FAR_OFF, _FAR_OFF).astype(np.float32, copy=False)
        self.horizon: Floats = np.maximum.accumulate(self.ys, axis=1)

    def _offset_range(self) -> tuple[float, float]:
        """The lines that cross both the frame and the ground."""
        in_frame = self.offset_at(np.array([_SEEN.left, _SEEN.right]), np.array([[_SEEN.bottom], [_SEEN.top]]))
        corners = self._sides * (1 - 1e-6) * [(-1, -1), (-1, 1), (1, -1), (1, 1)]
        on_ground, depths = self._place(corners)
        if 1 + self.view.spread * depths.min() < NEAREST:  # the ground goes on behind the eye
            return float(in_frame.min()), float(in_frame.max())
        low = max(in_frame.min(), on_ground.min())
        return low, max(min(in_frame.max(), on_ground.max()), low + 1e-6)

    def _place(self, points: Array) -> tuple[Array, Array]:
        """The offset and depth of points on the ground."""
        relative = points[..., :2] - self.view.target[:2]
        depths = relative @ self._away
        return relative @ self._right / np.maximum(1 + self.view.spread * depths, 1e-6), depths

    def _ends(self, offsets: Array) -> tuple[Array, Array]:
        """The depths at which lines enter and leave the ground."""
        origins = self.view.target[:2] + offsets[:, None] * self._right
        headings = self._away + self.view.spread * offsets[:, None] * self._right + 1e-12
        first, second = ((side - origins) / headings for side in (-self._sides, self._sides))
        under_eye = -0.97 / max(self.view.spread, 1e-6)
        near = np.minimum(first, second).max(axis=1).clip(under_eye, 1e3)
        return near, np.maximum(np.maximum(first, second).min(axis=1), near)

    def cells(self, offsets: Floats, depths: Floats, size: float) -> tuple[Floats, Floats]:
        """The column and row of points on a grid over the ground, of `size` cells each way."""
        across = offsets * (1 + self.view.spread * depths)
        per_unit = size / 2 / self._sides
        origin, right, away = (self.view.target[:2] + self._sides, self._right, self._away) * per_unit
        columns, rows = (
            float(origin[axis]) + across * float(right[axis]) + depths * float(away[axis]) for axis in (0, 1)
        )
        return columns.clip(0, size), rows.clip(0, size)

    def _width_at(self, ys: NDArray[np.floating]) -> NDArray[np.floating]:
        """In the picture the lines are straight, and meet below the frame."""
        return self.view.scale * self.view.stretch * (1 + self._flare * (ys - self.view.center[1]))

    def offset_at(self, xs: NDArray[np.floating], ys: NDArray[np.floating]) -> NDArray[np.floating]:
        return (xs - self.view.center[0]) / self._width_at(ys)

    def _in_frame(self, offsets: Array, ys: NDArray[np.floating]) -> Array:
        return np.column_stack([self.view.center[0] + offsets * self._width_at(ys), ys])

    def line_numbers(self, offsets: NDArray[np.floating]) -> NDArray[np.floating]:
        first, last = float(self.offsets[0]), float(self.offsets[-1])
        return _held((offsets - first) * ((LINES - 1) / (last - first)), LINES - 1)

    @cached_property
    def outline(self) -> Array:
        """The ground's edge in the picture."""
        crosses = self._far > self._near
        far, near = (self._in_frame(self.offsets, self.horizon[:, at].clip(_SEEN.bottom))[crosses] for at in (-1, 0))
        return np.vstack([far, near[::-1] - (0, 0.01)])

    def depths_seen(self, ys: Floats) -> Floats:
        """For each line, how deep it is where it shows at each of these heights in the picture."""
        near, far = self.horizon[:, :1], self.horizon[:, -1:]
        wanted = np.maximum(np.minimum(ys, far - 1e-5), near)
        # One call inverts every line, once each has been raised clear of the one before.
        raised = np.arange(LINES)[:, None] * (2.0 * _FAR_OFF + 1)
        return np.interp(wanted + raised, (self.horizon + raised).ravel(), self.depths.ravel()).astype(np.float32)

    @cached_property
    def _cover(self) -> Floats:
        return self.horizon - self.ys

    def _look_up(self, table: Floats, offsets: Array, depths: Array) -> Floats:
        lines = self.line_numbers(offsets)
        near, far = np.interp(lines, _NUMBERS, self._near), np.interp(lines, _NUMBERS, self._far)
        return bilinear(table, lines, _held((depths - near) / np.maximum(far - near, 1e-9), 1) * (DEPTHS - 1))

    def sees(self, points: Array) -> Mask:
        """Whether the ground at each point is in front of the camera, and not hidden."""
        seen = self.view.is_ahead(points)
        return seen & (self._look_up(self._cover, *self._place(points)) < 0.008) if self._hides else seen

    @cached_property
    def _hides(self) -> bool:
        return bool(self._cover.max() >= 0.004)

    def ridges(self) -> list[tuple[Array, Mask]]:
        """The lines where the ground turns away from the camera, and which of their points are in view."""
        if not self._hides:
            return []
        slope = np.gradient(self.ys[::2], axis=1)
        ridges = []
        for line in contourpy.contour_generator(z=slope, line_type="Separate").lines(0.0):
            depths, lines = np.asarray(line).T * [[1], [2]]
            points = self._in_frame(np.interp(lines, _NUMBERS, self.offsets), bilinear(self.ys, lines, depths))
            ridges.append((points, (bilinear(self._cover, lines, depths) < 0.006) & _SEEN.contains(points)))
        return ridges

    def window_onto(self, point: Array, radius: float) -> list[list[float]] | None:
        """A polygon outside which the ground hides something of `radius` at `point`; None if it hides nothing."""
        if not self._hides:
            return None
        offset, depth = self._place(point)
        offsets = offset + _AROUND * radius / max(1 + self.view.spread * float(depth), 0.1)
        if self._look_up(self._cover, offsets[4:-4], depth).max() < 0.004:
            return None
        near, before = np.interp(offsets, self.offsets, self._near, left=np.inf, right=np.inf), depth - 1.5 * radius
        tops = np.where(before > near, self._look_up(self.horizon, offsets, before), _SEEN.bottom)
        skyline = self._in_frame(offsets, tops.clip(_SEEN.bottom))
        return np.vstack(
            [skyline, (_SEEN.right, skyline[-1, 1]), _SEEN[2:], (_SEEN.left, _SEEN.top), (_SEEN.left, skyline[0, 1])]
        ).tolist()


def _column(values: Array) -> Floats:
    return values.astype(np.float32)[:, None]
