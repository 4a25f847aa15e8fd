"""Words that cannot be read, or that lie on something else."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from manim_momentum.drawing.box import FRAME, SAFE, Box
from manim_momentum.drawing.lettering import SMALLEST
from manim_momentum.drawing.marks import Figure, Panel, Stroke
from manim_momentum.drawing.polyline import clip_segments
from manim_momentum.drawing.shapes import LINE
from manim_momentum.playback.faults.picture import LEGIBLE, PASSING, Fault, Picture, Text
from manim_momentum.widgets import Flag, Runner
from manim_momentum.widgets.furniture import Caption
from manim_momentum.widgets.world.badge import Badge
from optim.errors import quote
from optim.objective import Array

_TOLERANCE = 0.02
_MARGINS = SAFE.grown(0.06)
"""A tall bracket or a descender may reach a little beyond its line."""
_CROSSING = 1.5
"""Seconds that a label and a path may take to pass each other."""


def unreadable(picture: Picture) -> Iterator[Fault]:
    for text in picture.texts:
        if missing := text.words.text.missing:
            yield text.fault(f"has no glyph for {quote(missing)}")
        if (size := text.words.size) < SMALLEST - 1e-9:
            yield text.fault(f"is {size * 480 / FRAME.height:.0f} pixels high at 480p, too small to read")
        if not _MARGINS.covers(text.bounds):
            yield text.fault("leaves the margins")


def overlapping(picture: Picture) -> Iterator[Fault]:
    markers = [
        mark.solid
        for mark, _, opacity in picture.marks
        if isinstance(mark, Figure) and mark.solid and opacity * mark.alpha >= LEGIBLE
    ]
    for text in picture.texts:
        if any(_overlap(text.bounds, marker) for marker in markers):
            yield text.fault("overlaps a marker")
    for first, second in combinations(picture.texts, 2):
        if _overlap(first.bounds, second.bounds):
            yield first.fault(f"overlaps {second}", second)


def covered(picture: Picture) -> Iterator[Fault]:
    """By a bar, a shade or the plate of something else."""
    texts, below = {id(text.words): text for text in picture.texts}, list[Text]()
    for mark, owner, opacity in picture.marks:
        if id(mark) in texts:
            below.append(texts[id(mark)])
        elif isinstance(mark, Panel) and (alpha := opacity * mark.alpha) > 0.25:
            for text in below:
                if text.owner is not owner and _overlap(text.bounds, mark.box.grown(-0.03)):
                    yield text.fault("is covered", excused=PASSING * (opacity < 1 or alpha < LEGIBLE))


def _overlap(first: Box, second: Box) -> bool:
    return first[0] < second[2] and second[0] < first[2] and first.gap_to(second) < -_TOLERANCE


def on_paths(picture: Picture) -> Iterator[Fault]:
    """A path is any line that is drawn boldly: a trail, a curve or an arrow, but no contour, axis or ghost."""
    for mark, owner, opacity in picture.marks:
        if isinstance(owner, Flag | Runner):
            continue
        if isinstance(mark, Stroke) and mark.width >= LINE and opacity * mark.alpha >= LEGIBLE:
            reach = mark.bounds()
            near = [text for text in picture.texts if _overlap(text.bounds, reach) and not _may_hide(text, reach)]
            lines = [np.asarray(line, dtype=float) for line in mark.lines if near and len(line) > 1]
            covering = (text for text in near if _crossed(text.bounds, lines))
            yield from (text.fault("covers a path", excused=_CROSSING) for text in covering)


def _may_hide(text: Text, path: Box) -> bool:
    """A path that runs out of the picture may pass behind what stands at the picture's edge."""
    return isinstance(text.owner, Caption | Badge) and not SAFE.covers(path)


def _crossed(box: Box, lines: list[Array]) -> bool:
    return any(clip_segments(line[:-1], line[1:], box)[2].any() for line in lines)
