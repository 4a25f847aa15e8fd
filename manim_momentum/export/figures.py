"""The picture of each beat as a vector figure, without title, caption or logo."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import reduce
from pathlib import Path
from xml.sax.saxutils import escape

from manim_momentum.drawing.box import FRAME, Box
from manim_momentum.drawing.canvas import Sheet
from manim_momentum.drawing.marks import Panel
from manim_momentum.drawing.vector import VectorPen, svg_document
from manim_momentum.export.stills import telling_frame
from manim_momentum.playback.film import Advance, Film
from manim_momentum.playback.renderer import Layers
from manim_momentum.playback.timeline import Cut

FIGURE_RATE = Fraction(120)
"""Frames a second, so that a figure is the same whatever the film's rate."""
_MARGIN = 0.2


def figure_frames(film: Film, name: str, of_each_beat: bool = True) -> dict[str, int]:
    """By the figures' file names. The film's own is its last beat's: the picture to remember, or a race's result."""
    cut = film.cut(FIGURE_RATE)
    beats = cut.beats if of_each_beat and len(cut.beats) > 1 else []
    each = {f"{name}-{beat.name}.svg": telling_frame(cut, beat) for beat in beats}
    return {f"{name}.svg": telling_frame(cut, cut.beats[-1])} | each


def write_figures(film: Film, frames: Mapping[Path, int], advance: Advance) -> None:
    cut = film.cut(FIGURE_RATE)

    def write(layers: Layers, frame: int) -> None:
        pen = VectorPen(film.style.theme)
        paint(layers, pen)
        content = "\n".join([f"<desc>{escape(description(cut, frame))}</desc>", *map(str, pen.pieces)])
        for path in (path for path, wanted in frames.items() if wanted == frame):
            path.write_text(svg_document(content, _extent(layers)), encoding="utf-8", newline="\n")
            advance(1)

    film.look_at(frames.values(), cut.fps, write, with_furniture=False)


def paint(layers: Layers, pen: VectorPen) -> None:
    Panel(FRAME.grown(0.01), "background", radius=0).paint(pen, 1)
    for layer in layers:
        if isinstance(layer, Sheet):
            for mark in layer.marks:
                mark.paint(pen, layer.opacity)
        else:
            layer.paint(pen)


def description(cut: Cut, frame: int) -> str:
    """For a screen reader: the words of the beat that the frame is in."""
    beat = next((beat for beat in cut.beats if frame <= cut.last_frame(beat)), cut.beats[-1])
    return " ".join(str(cue.text) for cue in cut.timeline.cues_of(beat)) or beat.title


def _extent(layers: Layers) -> Box:
    """Without the empty bands in which title and caption stood. A world fills the frame."""
    boxes: Iterable[Box] = (
        box
        for layer in layers
        for box in ([mark.bounds() for mark in layer.marks] if isinstance(layer, Sheet) else [layer.bounds()])
    )
    if not (shown := [box for box in boxes if box.gap_to(FRAME) < 0]):
        return FRAME
    left, bottom, right, top = reduce(Box.union, shown).grown(_MARGIN)
    return Box(max(left, FRAME.left), max(bottom, FRAME.bottom), min(right, FRAME.right), min(top, FRAME.top))
