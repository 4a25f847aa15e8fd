"""Finds what a viewer could not read."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from manim_momentum.drawing.box import FRAME, SAFE, Box
from manim_momentum.drawing.canvas import Sheet
from manim_momentum.drawing.lettering import SMALLEST, Lettering
from manim_momentum.drawing.marks import Figure, Mark
from manim_momentum.playback.film import Film
from manim_momentum.playback.renderer import FrameRequest, Layers
from manim_momentum.playback.timeline import Cut
from optim.errors import quote

LEGIBLE = 0.5
"""Anything fainter than this is on its way in or out."""
_TOLERANCE = 0.02
_MARGINS = SAFE.grown(0.06)
"""A tall bracket or a descender may reach a little beyond its line."""


class Problem(NamedTuple):
    time: float
    message: str

    def __str__(self) -> str:
        return f"{int(self.time // 60)}:{self.time % 60:04.1f}  {self.message}"


def check_layout(film: Film, samples_per_second: int = 3, beats: Sequence[str] | None = None) -> list[Problem]:
    """Each problem once, at the first time that it is seen. Ordinary Manim mobjects are not looked at."""
    cut = film.cut(Fraction(30), beats)
    first_seen: dict[str, float] = {}

    def see(layers: Layers, frames: Sequence[int]) -> None:
        for message in _in_picture(layers):
            first_seen.setdefault(message, float(frames[0] / cut.fps))

    frames = {*cut.frames[:: 30 // samples_per_second], *cut.resting_frames}
    film.new_scene().perform(FrameRequest(cut.fps, sorted(frames), see))
    return sorted([*(Problem(time, message) for message, time in first_seen.items()), *_too_brief(cut)])


def _too_brief(cut: Cut) -> Iterator[Problem]:
    for cue in cut.cues:
        if (shown := cue.end - cue.start) < cue.reading_time:
            needs = f"is shown for {shown:.1f} s and needs {cue.reading_time:.1f} s"
            yield Problem(cue.start, f"the caption {quote(str(cue.text))} {needs}")


def _legible(marks: Iterable[Mark], opacity: float) -> Iterator[Lettering | Box]:
    for mark in marks:
        if isinstance(mark, Lettering | Figure) and opacity * mark.alpha >= LEGIBLE:
            if isinstance(mark, Lettering):
                yield mark
            else:
                yield from [mark.solid] if mark.solid else _legible(mark.marks, opacity * mark.alpha)


def _in_picture(layers: Layers) -> Iterator[str]:
    found = [item for layer in layers if isinstance(layer, Sheet) for item in _legible(layer.marks, layer.opacity)]
    markers = [item for item in found if isinstance(item, Box)]
    texts = [(item, item.bounds()) for item in found if isinstance(item, Lettering) and item.text.page.outlines]
    for text, bounds in texts:
        if text.text.missing:
            yield f"{_named(text)} has no glyph for {quote(text.text.missing)}"
        if text.size < SMALLEST - 1e-9:
            yield f"{_named(text)} is {text.size * 480 / FRAME.height:.0f} pixels high at 480p, too small to read"
        if not _MARGINS.covers(bounds):
            yield f"{_named(text)} leaves the margins"
        if any(bounds.gap_to(marker) < -_TOLERANCE for marker in markers):
            yield f"{_named(text)} overlaps a marker"
    for (first, here), (second, there) in combinations(texts, 2):
        if here[0] < there[2] and there[0] < here[2] and here.gap_to(there) < -_TOLERANCE:
            yield f"{_named(first)} overlaps {_named(second)}"


def _named(text: Lettering) -> str:
    return quote(str(text.text.phrase))
