"""The frame buffer. From one frame to the next it repaints only the rectangles in which something changed."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import cairo
import numpy as np
from numpy.typing import NDArray

from manim_momentum.drawing.baked import Backdrop, Baked
from manim_momentum.drawing.box import FRAME
from manim_momentum.drawing.marks import Mark
from manim_momentum.drawing.pen import Pen, Rect
from manim_momentum.words.theme import Theme

Pixels = NDArray[np.uint8]
"""Rows × columns × RGBA."""

_WORTH_MERGING = 220 * 220
"""Each rectangle has a fixed cost, about that of repainting this many pixels."""


class Sheet(NamedTuple):
    """What one widget shows in one frame."""

    owner: int
    marks: Sequence[Mark]
    opacity: float


PixelPainter = Callable[[Pixels], None]
"""Paints straight into the pixels, anywhere. A frame with one is repainted whole."""


class _Placed(NamedTuple):
    sheet: Sheet
    rects: list[Rect]
    extent: Rect


class Canvas:
    def __init__(self, width: int, height: int, theme: Theme) -> None:
        self.pixels: Pixels = np.zeros((height, width, 4), np.uint8)
        self.whole: Rect = (0, 0, width, height)
        self._surface = cairo.ImageSurface.create_for_data(self.pixels.data, cairo.FORMAT_ARGB32, width, height)
        self.pen = Pen(self._surface, theme, min(width / FRAME.width, height / FRAME.height), (width / 2, height / 2))
        self._shown: dict[int, _Placed] = {}
        self._stale = True

    def show(self, layers: Sequence[Sheet | PixelPainter], whole: bool = False) -> list[Rect]:
        """Paint a frame, and return the rectangles in which it may differ from the one before."""
        changed: list[Rect] = []
        before = self._shown
        self._shown = {
            layer.owner: self._place(layer, before.get(layer.owner), changed)
            for layer in layers
            if isinstance(layer, Sheet)
        }
        changed += (before[owner].extent for owner in before.keys() - self._shown.keys())
        for owner, old in before.items():  # before what takes their place is painted, so that both are never held
            _release(old.sheet.marks, self._shown[owner].sheet.marks if owner in self._shown else ())
        has_overlay = len(self._shown) < len(layers)
        reordered = [owner for owner in before if owner in self._shown] != [o for o in self._shown if o in before]
        damage = [self.whole] if whole or self._stale or has_overlay or reordered else _merge(changed, self.whole)
        self._stale = has_overlay
        for rect in damage:
            self._repaint(rect, layers)
        self._surface.flush()
        return damage

    def _place(self, sheet: Sheet, old: _Placed | None, changed: list[Rect]) -> _Placed:
        """Find where the sheet's marks lie, and add to `changed` where they differ from before."""
        if old is not None and old.sheet.marks is sheet.marks:
            if old.sheet.opacity != sheet.opacity:
                changed.append(old.extent)
            return old._replace(sheet=sheet)
        marks, rects = (old.sheet.marks, old.rects) if old else ((), [])
        comparable = len(marks) if old and old.sheet.opacity == sheet.opacity else 0
        changed += rects[len(sheet.marks) :]
        rects = rects[: len(sheet.marks)]
        for index, mark in enumerate(sheet.marks):
            if index >= comparable or not (mark is marks[index] or mark == marks[index]):
                rect = self.pen.pixels(mark.bounds())
                changed += [rect, *rects[index : index + 1]]
                rects[index : index + 1] = [rect]
        left, top, right, bottom = zip(*([r for r in rects if r[2] > 0] or [(0, 0, 0, 0)]), strict=True)
        return _Placed(sheet, rects, (min(left), min(top), max(right), max(bottom)))

    def _repaint(self, rect: Rect, layers: Sequence[Sheet | PixelPainter]) -> None:
        left, top, right, bottom = rect
        pen, context = self.pen, self.pen.context
        context.save()
        pen.clip_to(rect)
        if not (layers and _hides_all(layers[0], pen)):
            pen.color("background", 1)
            context.paint()
        for layer in layers:
            if not isinstance(layer, Sheet):
                self._surface.flush()
                layer(self.pixels)
                self._surface.mark_dirty()
            elif _overlap((placed := self._shown[layer.owner]).extent, rect):
                for mark, at in zip(layer.marks, placed.rects, strict=True):
                    if at[0] < right and left < at[2] and at[1] < bottom and top < at[3]:
                        mark.paint(pen, layer.opacity)
        context.restore()


def _hides_all(layer: Sheet | PixelPainter, pen: Pen) -> bool:
    marks = layer.marks[:1] if isinstance(layer, Sheet) and layer.opacity == 1 else ()
    return any(isinstance(mark, Backdrop) and mark.fills(pen) for mark in marks)


def _release(old: Sequence[Mark], new: Sequence[Mark]) -> None:
    for mark in old if old is not new else ():
        if isinstance(mark, Baked) and not any(mark is other for other in new):
            mark.release()


def _overlap(a: Rect, b: Rect) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def _area(rect: Rect) -> int:
    return (rect[2] - rect[0]) * (rect[3] - rect[1])


def _merge(rects: list[Rect], whole: Rect) -> list[Rect]:
    """A few rectangles inside the frame that cover all the given ones."""
    merged: list[Rect] = []
    for left, top, right, bottom in sorted(set(rects), key=_area, reverse=True):
        rect = max(left, 0), max(top, 0), min(right, whole[2]), min(bottom, whole[3])
        if rect[0] < rect[2] and rect[1] < rect[3] and not any(_holds(other, rect) for other in merged):
            while partner := next((other for other in merged if _is_worth_joining(rect, other)), None):
                merged.remove(partner)
                rect = _around(rect, partner)
            merged.append(rect)
    return merged


def _holds(a: Rect, b: Rect) -> bool:
    return a[0] <= b[0] and a[1] <= b[1] and a[2] >= b[2] and a[3] >= b[3]


def _around(a: Rect, b: Rect) -> Rect:
    return min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])


def _is_worth_joining(a: Rect, b: Rect) -> bool:
    return _area(_around(a, b)) <= _area(a) + _area(b) + _WORTH_MERGING
