"""A surface that is the same in x and y, beside its cut along x = y."""

from collections.abc import Sequence

import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.scenes.pictures.local_minimum.motion_arrows import MotionArrows
from manim_momentum.widgets.annotations import BELOW, Note
from manim_momentum.widgets.axis import Axis
from manim_momentum.widgets.clock import StepClock
from manim_momentum.widgets.hill import Hill, HillRuns
from manim_momentum.widgets.looks import method_look, paths_of
from manim_momentum.widgets.readouts import StepCounter
from manim_momentum.widgets.route import Look
from manim_momentum.widgets.surface import Surface
from manim_momentum.widgets.surface_balls import SurfaceRuns
from manim_momentum.widgets.surface_notes import Section
from manim_momentum.widgets.widget import Widget
from manim_momentum.words.style import current_style
from optim.experiments.local_minimum import EDGE
from optim.functions import CUBIC, STYBLINSKI_TANG
from optim.objective import Objective
from optim.trajectory import Trajectory

TURN = (-8.0, 24.0)
"""The camera's first and last azimuth. From the last, the cut runs from right to left, as it does in the plot."""
ROOM_FOR_ARROWS = [(0, 0.42), (0, 0.78), (-0.7, 0.78), (0.3, 0.42)]


class DipBoard:
    def __init__(
        self,
        region: Box,
        objective: Objective,
        edge: float,
        knee: float,
        start: float,
        elevation: float,
        tall: float,
    ) -> None:
        self.left, right = region.columns(1.42, 1, gap=0.25)
        style, window = current_style(), Box(-edge, -edge, edge, edge)
        self.surface = Surface(self.left, objective, window, TURN, elevation, tall, knee)
        self.notes: list[Note] = []
        self.diagonal = Section(self.surface, (edge, edge), (-edge, -edge), "text")
        self.cut = Hill(
            right,
            lambda xs: objective(np.stack([xs, xs], axis=-1)),
            Axis(-edge, min(start + 0.6, 1.06 * edge), style.formula("x")),
            np.array([start, 0]),
            style.say("diagonal"),
        )

    @classmethod
    def of_cubic(cls, region: Box, start: float) -> "DipBoard":
        """Heights are compressed, or the dip would be lost beside the highest corner."""
        return cls(region, CUBIC, EDGE, knee=9, start=start, elevation=25, tall=0.95)

    @classmethod
    def of_four_wells(cls, region: Box) -> "DipBoard":
        """Seen from high up, since the deepest well lies just behind the front wall."""
        return cls(region, STYBLINSKI_TANG, 1.04 * EDGE, knee=45, start=EDGE, elevation=47, tall=0.62)

    def note(self, x: float, key: str) -> Note:
        """A name under a point of the cut."""
        point = x, float(self.cut.height_at(np.array(x)))
        self.notes.append(Note(self.cut, point, current_style().say(key), "text", BELOW, dot=False))
        return self.notes[-1]

    def roll(self, runs: Sequence[Trajectory], looks: Sequence[Look] | None = None, arrows: bool = False) -> "Roll":
        return Roll(self, runs, looks, arrows)


class Roll(Widget):
    """The runs as balls on both views."""

    def __init__(self, board: DipBoard, runs: Sequence[Trajectory], looks: Sequence[Look] | None, arrows: bool) -> None:
        """With `arrows`, the last ball shows its velocity and push."""
        super().__init__()
        self.clock, self.steps = StepClock(), max(max(run.steps for run in runs), 1)
        routes = paths_of(runs, looks or [method_look("momentum" if run.method == "ema" else "gd") for run in runs])
        on_surface = SurfaceRuns(board.surface, routes, self.clock, ROOM_FOR_ARROWS if arrows else ())
        cut = HillRuns(board.cut, routes, self.clock, named=False)
        self.on_cut = Widget().add(cut, StepCounter(board.cut.readout_row, self.clock, self.steps))
        self.add(on_surface, self.on_cut)
        if arrows:
            notes = [note.lettering.box for note in board.notes]
            self.add(MotionArrows(on_surface.balls[-1], runs[-1], self.clock, 0.85, named=False))
            self.add(
                MotionArrows(
                    cut.balls[-1], runs[-1], self.clock, 0.85, named=True, avoid=lambda: notes + cut.occupied()
                )
            )
