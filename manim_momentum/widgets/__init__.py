"""The pieces that lessons, and your own scenes, are built from. docs/writing-a-lesson.md describes them."""

from manim_momentum.drawing.box import Box
from manim_momentum.widgets.annotations import Curve, Note
from manim_momentum.widgets.axis import Axis
from manim_momentum.widgets.clock import StepClock
from manim_momentum.widgets.contour_map import ContourMap
from manim_momentum.widgets.dial import Dial
from manim_momentum.widgets.direction import after, on, pause, then, throughout, together
from manim_momentum.widgets.half_pipe import HalfPipe
from manim_momentum.widgets.looks import paths_of
from manim_momentum.widgets.loss_plot import LossPlot
from manim_momentum.widgets.plot import Plot
from manim_momentum.widgets.pointer import Pointer
from manim_momentum.widgets.readouts import Readouts
from manim_momentum.widgets.rider import Rider
from manim_momentum.widgets.surface import Surface
from manim_momentum.widgets.surface_balls import SurfaceRuns
from manim_momentum.widgets.text import Label
from manim_momentum.widgets.time_plot import TimePlot
from manim_momentum.widgets.tracks import Tracks
from manim_momentum.widgets.widget import Widget
from manim_momentum.widgets.world.arena import Arena
from manim_momentum.widgets.world.axes import Axes
from manim_momentum.widgets.world.badge import Gauge, StepBadge
from manim_momentum.widgets.world.ball import Ball
from manim_momentum.widgets.world.camera import Camera
from manim_momentum.widgets.world.flag import Flag
from manim_momentum.widgets.world.formula import Formula
from manim_momentum.widgets.world.instrument import Instrument, LiveTrail, Reading
from manim_momentum.widgets.world.level_sum import LevelSum
from manim_momentum.widgets.world.lines import Arrow, Bracket, LevelArrow, Line, Span, Spot, StraightArrow
from manim_momentum.widgets.world.runner import Runner, side_by_side
from manim_momentum.widgets.world.skater import Skater
from manim_momentum.widgets.world.step import Parts, Step
from manim_momentum.widgets.world.tag import Tag
from manim_momentum.widgets.world.trail import Trail
from manim_momentum.widgets.world.world import Overlay, Thing, World

__all__ = [
    "Arena",
    "Arrow",
    "Axes",
    "Axis",
    "Ball",
    "Box",
    "Bracket",
    "Camera",
    "ContourMap",
    "Curve",
    "Dial",
    "Flag",
    "Formula",
    "Gauge",
    "HalfPipe",
    "Instrument",
    "Label",
    "LevelArrow",
    "LevelSum",
    "Line",
    "LiveTrail",
    "LossPlot",
    "Note",
    "Overlay",
    "Parts",
    "Plot",
    "Pointer",
    "Reading",
    "Readouts",
    "Rider",
    "Runner",
    "Skater",
    "Span",
    "Spot",
    "Step",
    "StepBadge",
    "StepClock",
    "StraightArrow",
    "Surface",
    "SurfaceRuns",
    "Tag",
    "Thing",
    "TimePlot",
    "Tracks",
    "Trail",
    "Widget",
    "World",
    "after",
    "on",
    "paths_of",
    "pause",
    "side_by_side",
    "then",
    "throughout",
    "together",
]
