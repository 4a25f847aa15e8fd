"""A race on data gives the left of the frame to the fit, and the right to the parameters, over a strip of plots."""

import math
from dataclasses import dataclass

from manim_momentum.drawing.box import Box
from manim_momentum.scenes.pictures.race.board import Board
from manim_momentum.scenes.pictures.race.charts import charts
from manim_momentum.scenes.pictures.race.layout import Layout, longest_name, whole_picture
from manim_momentum.scenes.pictures.race.scoreboard import BESIDE_NAME, list_height
from manim_momentum.scenes.pictures.race.table import table_of
from manim_momentum.widgets import Instrument, Widget, World

_FIT_WIDTH, _GAP, _STRIP, _LOW_TABLE = 5.9, 0.55, 1.85, 3.0


@dataclass(frozen=True)
class FitLayout(Layout):
    @classmethod
    def of(cls, board: Board, whole: Box | None = None) -> "FitLayout":
        whole = whole or whole_picture()
        width = whole.width - _FIT_WIDTH - _GAP
        table = table_of(board.race.finish.runs, (width, _LOW_TABLE), (width, whole.height), most=0.76)
        longest = longest_name(board)
        columns = 2 if len(board.looks) > (3 if longest <= _FIT_WIDTH / 2 - 0.1 - BESIDE_NAME else 6) else 1
        return cls(whole, table, width, is_high=False, headroom=0.9, columns=columns)

    def in_each_corner(self) -> list[Layout]:
        return [self]

    @property
    def left(self) -> Box:
        return self.whole._replace(right=self.whole.left + _FIT_WIDTH)

    @property
    def right(self) -> Box:
        return self.whole.inset(left=_FIT_WIDTH + _GAP)

    @property
    def corner(self) -> Box:
        return self.right._replace(top=self.whole.bottom + _STRIP)

    @property
    def listed(self) -> Box:
        """Under the fit, as its legend."""
        return self.left._replace(top=self.whole.bottom + list_height(math.ceil(self.rows / self.columns)))

    @property
    def has_tall_table(self) -> bool:
        """It then takes the place of the paths."""
        return self.results.height > _LOW_TABLE + 1e-9

    def fit(self, opened: float) -> Box:
        """It takes over the legend's room as the results open."""
        return self.left._replace(bottom=self.listed.top + 0.15).toward(self.left, max(2 * opened - 1, 0))

    def room_beside(self, panel: Box, share: float = 1.0) -> Box:
        panel = self.corner if self.has_tall_table else panel
        return self.right._replace(bottom=panel.top).inset(0.1, 0.35, 0.0, 0.1)

    def line_up(self, is_listed: bool) -> Box:
        return self.right.inset(0.6, 0.6, 0.6, 2.5)

    def under_table(self, board: Board, world: World) -> list[Instrument]:
        return []

    def instrument(self, board: Board) -> Widget:
        return charts(board, self.corner)
