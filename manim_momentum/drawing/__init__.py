"""Shapes, type and pixels. Lengths are in Manim units: the frame is 8 high. Nothing here imports Manim."""

from manim_momentum.drawing.baked import Baked
from manim_momentum.drawing.lettering import Lettering
from manim_momentum.drawing.marks import Dots, Figure, Fill, Mark, Panel, Stroke
from manim_momentum.drawing.shapes import arrow, cross, dashed, line, marker
from manim_momentum.drawing.washes import Glow, Wash

__all__ = [
    "Baked",
    "Dots",
    "Figure",
    "Fill",
    "Glow",
    "Lettering",
    "Mark",
    "Panel",
    "Stroke",
    "Wash",
    "arrow",
    "cross",
    "dashed",
    "line",
    "marker",
]
