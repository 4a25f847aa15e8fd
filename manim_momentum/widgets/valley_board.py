"""The linked views of the valley: its map, a half-pipe for each run, and the loss."""

from collections.abc import Sequence

import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.widgets.clock import StepClock
from manim_momentum.widgets.contour_map import ContourMap, window_around
from manim_momentum.widgets.half_pipe import HalfPipe
from manim_momentum.widgets.looks import looks_of, with_step_size
from manim_momentum.widgets.loss_plot import LossPlot
from manim_momentum.widgets.readouts import Readouts
from manim_momentum.widgets.rider import Rider
from manim_momentum.widgets.tracks import Tracks
from manim_momentum.widgets.widget import Widget
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.style import current_style
from optim.objective import Array
from optim.outcome import Outcome
from optim.trajectory import Trajectory


def places_to_show(runs: Sequence[Trajectory]) -> Array:
    """The minimum and every point of the runs, mirrored across the valley. Of a run that diverges, only its start."""
    points = np.vstack(
        [np.zeros(2), *(run.positions[: 1 if run.outcome is Outcome.DIVERGED else None] for run in runs)]
    )
    return np.vstack([points, points * (1, -1)])


def valley_map(region: Box, runs: Sequence[Trajectory], counted: bool = False) -> ContourMap:
    """A `counted` map has a row above it for a step counter."""
    window, title = window_around(places_to_show(runs), 0.115), Phrase.words("") if counted else None
    return ContourMap(region, runs[0].objective, window, minima=[(0, 0)], title=title)


def rim_for(runs: Sequence[Trajectory]) -> float:
    """A run that diverges flies out of this."""
    return rim_holding([places_to_show(runs)[:, 1]])


def rim_holding(ys: Sequence[Array]) -> float:
    return 1.23 * float(np.abs(np.concatenate(ys)).max())


class ValleyBoard:
    """Views that fit all of `runs`, of which `lanes` ride at a time."""

    def __init__(self, region: Box, runs: Sequence[Trajectory], lanes: int = 1) -> None:
        left, right = region.columns(1, 1.02)
        self.beside_map = right
        ramps, plot = right.rows(1.6 if lanes == 1 else 1.2, 1, gap=0.16)
        titles: list[Phrase | None] = [current_style().say("cross_section")]
        if lanes > 1:
            titles = [look.title for look in looks_of(runs[:lanes])]
        self.map = valley_map(left, runs)
        places = ramps.columns(*[1] * lanes, gap=0.25)
        self.pipes = [HalfPipe(place, rim_for(runs), title) for place, title in zip(places, titles, strict=True)]
        self.loss = LossPlot(plot, runs)

    @property
    def views(self) -> list[Widget]:
        return [self.map, *self.pipes, self.loss]

    def ride(self, *runs: Trajectory, until: int | None = None) -> "Ride":
        """The runs on every view, on a clock of their own."""
        return Ride(self, runs, until)


class Ride(Widget):
    def __init__(self, board: ValleyBoard, runs: Sequence[Trajectory], until: int | None) -> None:
        super().__init__()
        self.clock = StepClock()
        self.steps = max(run.steps for run in runs) if until is None else min(until, runs[0].steps)
        looks = looks_of(runs) if len(runs) > 1 else [with_step_size(runs[0])]
        self.tracks = Tracks.on_map(board.map, runs, self.clock, looks, self.steps)
        self.riders = [Rider(pipe, run, self.clock) for pipe, run in zip(board.pipes, runs, strict=True)]
        self.add(
            self.tracks,
            *self.riders,
            board.loss.curves(runs, self.clock),
            Readouts(board.loss.readout_row, runs, self.clock),
        )
