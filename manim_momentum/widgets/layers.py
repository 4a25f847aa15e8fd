"""What some mobjects show, from back to front."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from manim import Mobject, ValueTracker

from manim_momentum.drawing.box import FRAME, Box
from manim_momentum.drawing.canvas import Sheet
from manim_momentum.drawing.marks import NOWHERE, Figure, Mark
from manim_momentum.widgets.body import Body


class _Part(NamedTuple):
    mobject: Mobject
    marks: list[Mark]
    opacity: float
    edge: float | None
    """Nothing to the right of this shows."""


def layers_of(mobjects: Iterable[Mobject]) -> Iterator[Sheet | list[Mobject]]:
    """A sheet for each widget, and a list for each stretch of ordinary mobjects."""
    shown = {id(part.mobject): part for top in mobjects for part in _visible(top, 1.0, None)}
    for ours, parts in groupby(sorted(shown.values(), key=_depth), key=lambda part: isinstance(part.mobject, Body)):
        stretch = list(parts)
        yield from map(_sheet, stretch) if ours else [[part.mobject for part in stretch]]


def _sheet(part: _Part) -> Sheet:
    widget, marks, opacity, edge = part
    if marks and edge is not None:
        left, bottom, _, top = FRAME.grown(100)
        marks = [Figure(marks, within=[(left, bottom), (edge, bottom), (edge, top), (left, top)])]
    return Sheet(id(widget), marks, opacity)


def _depth(part: _Part) -> tuple[float, float]:
    return part.mobject.z_index, part.mobject.nearness() if isinstance(part.mobject, Body) else 0.0


def _visible(mobject: Mobject, opacity: float, edge: float | None) -> Iterator[_Part]:
    marks: list[Mark] = []
    if isinstance(mobject, Body):
        # A world and its things fade in, since an edge would cut a rider in two.
        opacity *= mobject.opacity * (mobject.revealed if mobject.fills_frame else mobject.revealed > 0)
        if opacity > 0:
            marks = mobject.marks_in_place()
        if opacity > 0 and mobject.revealed < 1 and not mobject.fills_frame:
            edge = _extent(mobject).at(mobject.revealed, 0)[0]
    if opacity > 0:
        if len(mobject.points) and not isinstance(mobject, ValueTracker):
            yield _Part(mobject, marks, opacity, edge)
        for child in mobject.submobjects:
            yield from _visible(child, opacity, edge)


def _extent(widget: Body) -> Box:
    """Of its marks, which may fill little of its box."""
    marks = [mark for part in widget.get_family() if isinstance(part, Body) for mark in part.marks()]
    return Figure(marks).bounds() if marks else NOWHERE
