"""What words in a world must keep off, as points and boxes in the frame."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from manim_momentum.drawing.box import FRAME, SAFE, Box
from manim_momentum.drawing.lettering import Lettering
from manim_momentum.drawing.marks import Dots, Figure, Fill, Mark, Panel, Points, Stroke
from manim_momentum.drawing.polyline import clip_segments
from manim_momentum.widgets.widget import Widget
from manim_momentum.widgets.world.runner import Runner, Shading
from optim.objective import Array

_PLAIN = 0.45
"""Anything fainter is a ghost, or outside the spotlight."""
_SPACING = 0.12
_NO_POINTS, _NO_BOXES = np.zeros((0, 2)), np.zeros((0, 4))


class Clutter(NamedTuple):
    points: Array = _NO_POINTS
    """Along lines that lie wholly in the picture."""
    strays: Array = _NO_POINTS
    """Along lines that run out of it."""
    boxes: Array = _NO_BOXES

    @classmethod
    def joining(cls, parts: Iterable["Clutter"]) -> "Clutter":
        return cls(*map(np.concatenate, zip(cls(), *parts, strict=True)))

    def gaps(self, boxes: Array, with_strays: bool = True) -> Array:
        """From each of some boxes, a row, to each point or box that is near any of them. Negative where they meet."""
        points = np.concatenate([self.points, self.strays]) if with_strays else self.points
        near = points[Box.holding(boxes).grown(0.3).contains(points)]
        others = np.concatenate([near[:, [0, 1, 0, 1]], self.boxes]).T
        left, bottom, right, top = boxes.T[..., None]
        return np.maximum(
            np.maximum(others[0] - right, left - others[2]), np.maximum(others[1] - top, bottom - others[3])
        )


_known: WeakKeyDictionary[Widget, tuple[list[Mark], Clutter]] = WeakKeyDictionary()


def shown_parts(widgets: Iterable[Widget], least: float, opacity: float = 1.0) -> Iterator[tuple[Widget, float]]:
    """The widgets and their parts that have at least some opacity, with that opacity."""
    for widget in widgets:
        if (own := opacity * widget.opacity) >= least:
            yield widget, own
            yield from shown_parts((part for part in widget.submobjects if isinstance(part, Widget)), least, own)


def box_of(rider: Runner) -> Box | None:
    """From its outline, since its figure is costly to draw. One that is falling will soon be gone."""
    fallen = rider.moment.fallen
    return None if fallen == 1 or (fallen and rider.clock.pace.value) else Box.holding(rider.outline())


def clutter_of(widget: Widget) -> Clutter:
    """Without its parts."""
    if isinstance(widget, Shading):
        return Clutter()
    if isinstance(widget, Runner):
        return Clutter(boxes=np.array([box])) if (box := box_of(widget)) else Clutter()
    marks = widget.marks()
    if _known.get(widget, (None,))[0] is not marks:
        _known[widget] = marks, Clutter.joining(_of_marks(marks))
    return _known[widget][1]


def _of_marks(marks: Iterable[Mark]) -> Iterator[Clutter]:
    for mark in marks:
        if getattr(mark, "alpha", 0) < _PLAIN:
            continue
        if isinstance(mark, Figure):
            yield from _of_marks(mark.marks)
        elif isinstance(mark, Lettering | Panel):
            yield Clutter(boxes=np.array([mark.box]))
        elif isinstance(mark, Stroke | Fill):
            yield _along([line for line in (mark.lines if isinstance(mark, Stroke) else mark.rings) if len(line) > 1])
        elif isinstance(mark, Dots) and len(mark.centers) == 1:
            yield Clutter(boxes=np.array([mark.bounds()]))


def _along(lines: list[Points]) -> Clutter:
    if not lines:
        return Clutter()
    corners = np.fromiter(chain.from_iterable(chain.from_iterable(lines)), float).reshape(-1, 2)
    return _sampled(corners.tobytes(), tuple(map(len, lines)))


@lru_cache(maxsize=512)  # a widget is drawn anew when any of its lines changes, and most of them have not
def _sampled(packed: bytes, lengths: tuple[int, ...]) -> Clutter:
    corners = np.frombuffer(packed).reshape(-1, 2)
    if is_safe := SAFE.contains(corners).all():
        first, last, kept = corners[:-1], corners[1:], np.ones(len(corners) - 1, bool)
    else:
        first, last, kept = clip_segments(corners[:-1], corners[1:], FRAME)
    kept[np.cumsum(lengths)[:-1] - 1] = False  # from one line to the next
    if not kept.any():
        return Clutter()
    first, moves = first[kept], (last - first)[kept]
    run = np.concatenate([[0], np.hypot(*moves.T).cumsum()])
    along = np.interp(np.arange(0, run[-1] + _SPACING, _SPACING), run, np.arange(len(run)) * (1 - 1e-12))
    rows = along.astype(int)
    points = first.take(rows, axis=0) + moves.take(rows, axis=0) * (along - rows)[:, None]
    return Clutter(points) if is_safe else Clutter(strays=points)
