"""What stands beside the world of a race, and how much of the frame that leaves for the camera."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from manim_momentum.drawing.box import CAPTION_STRIP, SAFE, Box
from manim_momentum.drawing.lettering import SMALLEST
from manim_momentum.drawing.marks import Mark, Panel
from manim_momentum.scenes.pictures.race.board import Board
from manim_momentum.scenes.pictures.race.scoreboard import TABLE_WIDTH, Scoreboard, list_height, table_height
from manim_momentum.widgets import Axis, Instrument, LossPlot, Widget, World
from manim_momentum.widgets.route import Look
from manim_momentum.words.style import current_style
from optim.objective import Array

_WIDTH, _WIDEST, _PLOT_HEIGHT = 3.9, 4.5, 3.1
_MANY_STEPS = 100
_COUNTER, _GAP = 0.75, 0.45
"""The room for the step counter, and between the instrument and the course."""


class _GearedAxis(Axis):
    """The early steps get more of it, as they do of the film's time."""

    def share(self, values: ArrayLike) -> Array:
        low, high = np.arcsinh(np.array([self.low, self.high]) / 4)
        return (np.arcsinh(np.asarray(values) / 4) - low) / (high - low)

    def ticks(self, most: int) -> list[tuple[float, str]]:
        """The first names the axis, where a name would take the room of the last."""
        steps = [10**power for power in range(1, len(str(int(self.high))))]
        return [(0, f"{current_style().say('step')} 0"), *((step, f"{step:,}") for step in steps[::-1])]


class Layout(NamedTuple):
    """The instrument and the standings share one corner of the frame."""

    rows: int
    width: float
    side: int = 1
    """0 is the left, and 1 the right."""
    is_high: bool = True

    @classmethod
    def of(cls, looks: Sequence[Look]) -> "Layout":
        longest = SMALLEST * max(Widget().set_type(look.title).width for look in looks)
        return cls(len(looks), min(max(longest + 1.5, _WIDTH), _WIDEST))

    def in_each_corner(self) -> list["Layout"]:
        return [self._replace(side=side, is_high=is_high) for is_high in (True, False) for side in (1, 0)]

    @property
    def _whole(self) -> Box:
        has_captions = current_style().presentation.captions == "on"
        return SAFE._replace(bottom=CAPTION_STRIP.top + 0.2 if has_captions else SAFE.bottom).grown(-0.05, 0)

    def _in_corner(self, width: float, height: float, room: Box) -> Box:
        left = room.right - width if self.side else room.left
        bottom = room.top - height if self.is_high else room.bottom
        return Box(left, bottom, left + width, bottom + height)

    @property
    def corner(self) -> Box:
        room = self._whole.inset(top=_COUNTER if self.side else 0.1)
        return self._in_corner(self.width, min(_PLOT_HEIGHT + list_height(self.rows), room.height), room)

    @property
    def listed(self) -> Box:
        return self.corner._replace(top=self.corner.bottom + list_height(self.rows))

    @property
    def table(self) -> Box:
        return self._in_corner(TABLE_WIDTH, table_height(self.rows, self._whole.height), self._whole)

    def room_beside(self, panel: Box, share: float = 1.0) -> Box:
        """For the camera. With a `share` below 1 the course may reach under or over the panel."""
        room, taken = self._whole.inset(0.2, 0.25, 0.2, 0.25), share * (panel.width + _GAP)
        return room.inset(right=taken) if self.side else room.inset(left=taken)

    def under_table(self, board: Board, world: World) -> list[Instrument]:
        """The losses again, if the table leaves room for them."""
        whole, table = self._whole, self.table
        region = (
            table._replace(top=table.bottom - 0.35, bottom=whole.bottom)
            if self.is_high
            else table._replace(top=whole.top, bottom=table.top + 0.35)
        )
        return [Instrument(world, region, self._losses(board, region))] if region.height > 2 else []

    def instrument(self, board: Board) -> Widget:
        """What is plotted above the standings."""
        return self._losses(board, self.corner._replace(bottom=self.listed.top + 0.1))

    def _losses(self, board: Board, region: Box) -> Widget:
        plot = LossPlot(region, board.runs)
        if board.clock.last >= _MANY_STEPS and not board.clock.first:
            plot.x = _GearedAxis(-0.4, 1.15 * board.clock.last)
        return Widget().add(plot, plot.curves(board.runs, board.clock, board.looks))


class Panelled(Instrument):
    """The plate under the instrument and the standings, which follows the standings as they open.

    Its `contents` are no part of it, since labels need only keep off the plate, and it is slow to trace the curves.
    """

    def __init__(self, world: World, layout: Layout, scores: Scoreboard, instrument: Widget) -> None:
        self.contents, self._scores = Widget().add(scores, instrument), scores
        super().__init__(world, layout.corner, self.contents)
        self.remove(self.contents)

    def draw(self) -> Iterable[Mark]:
        box = self.region.toward(self._scores.table, self._scores.opened.value)
        return [Panel(box.grown(0.15, 0.1), "background", 0.92, 0.15)]
