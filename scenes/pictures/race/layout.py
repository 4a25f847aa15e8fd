"""What stands beside the world of a race, and how much of the frame that leaves for the camera."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from manim_momentum.drawing.box import CAPTION_STRIP, SAFE, Box
from manim_momentum.drawing.lettering import SMALLEST
from manim_momentum.drawing.marks import Mark, Panel
from manim_momentum.scenes.pictures.race.board import Board
from manim_momentum.scenes.pictures.race.charts import charts, losses
from manim_momentum.scenes.pictures.race.scoreboard import Scoreboard, list_height
from manim_momentum.scenes.pictures.race.table import TABLE_WIDTH, Table, table_of
from manim_momentum.widgets import Instrument, Widget, World
from manim_momentum.words.style import current_style

_WIDTH, _WIDEST, _PLOT_HEIGHT = 3.9, 4.5, 3.1
_WIDEST_TABLE = 7.4
_COUNTER, _GAP = 0.75, 0.45
"""The room for the step counter, and between the instrument and the course."""


def whole_picture() -> Box:
    has_strip = current_style().presentation.has_strip
    return SAFE._replace(bottom=CAPTION_STRIP.top + 0.2 if has_strip else SAFE.bottom).grown(-0.05, 0)


def longest_name(board: Board) -> float:
    """The width that the runs' names need, in the smallest type."""
    return SMALLEST * max(Widget().set_type(look.title).width for look in board.looks)


@dataclass(frozen=True)
class Layout:
    """The instrument and the standings share one corner of the frame."""

    whole: Box
    results: Table
    width: float
    plot_height: float = _PLOT_HEIGHT
    side: int = 1
    """0 is the left, and 1 the right."""
    is_high: bool = True
    columns: int = 1
    """Of the standings."""
    headroom: float = 0.3
    """Above a map, for riders and flags."""

    @classmethod
    def of(cls, board: Board) -> "Layout":
        whole, longest = whole_picture(), longest_name(board)
        table = table_of(board.race.finish.runs, (TABLE_WIDTH, whole.height), (_WIDEST_TABLE, whole.height))
        return cls(whole, table, min(max(longest + 1.5, _WIDTH), _WIDEST), _PLOT_HEIGHT + board.has_schedule)

    @property
    def rows(self) -> int:
        return len(self.results.settings)

    def in_each_corner(self) -> list["Layout"]:
        return [replace(self, side=side, is_high=is_high) for is_high in (True, False) for side in (1, 0)]

    def _in_corner(self, width: float, height: float, room: Box) -> Box:
        left = room.right - width if self.side else room.left
        bottom = room.top - height if self.is_high else room.bottom
        return Box(left, bottom, left + width, bottom + height)

    @property
    def corner(self) -> Box:
        room = self.whole.inset(top=_COUNTER if self.side else 0.1)
        return self._in_corner(self.width, min(self.plot_height + list_height(self.rows), room.height), room)

    @property
    def listed(self) -> Box:
        return self.corner._replace(top=self.corner.bottom + list_height(self.rows))

    @property
    def table(self) -> Box:
        return self._in_corner(self.results.width, self.results.height, self.whole)

    def room_beside(self, panel: Box, share: float = 1.0) -> Box:
        """For the camera. With a `share` below 1 the course may reach under or over the panel."""
        room, taken = self.whole.inset(0.2, 0.25, 0.2, 0.25), share * (panel.width + _GAP)
        return room.inset(right=taken) if self.side else room.inset(left=taken)

    def line_up(self, is_listed: bool) -> Box:
        """For the riders at the start, under the title and the formula."""
        return self.room_beside(self.corner, is_listed).inset(0.8, 0.3, 0.8, 2.3)

    def under_table(self, board: Board, world: World) -> list[Instrument]:
        """The losses again, if the table leaves room for them."""
        whole, table = self.whole, self.table
        region = (
            table._replace(top=table.bottom - 0.35, bottom=whole.bottom)
            if self.is_high
            else table._replace(top=whole.top, bottom=table.top + 0.35)
        )
        return [Instrument(world, region, losses(board, region))] if region.height > 2 else []

    def scoreboard(self, board: Board) -> Scoreboard:
        finish = board.race.finish
        return Scoreboard(self.listed, self.table, self.results, finish, board.looks, board.clock, self.columns)

    def instrument(self, board: Board) -> Widget:
        """What is plotted above the standings."""
        return charts(board, self.corner._replace(bottom=self.listed.top + 0.1))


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
