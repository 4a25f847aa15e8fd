"""A race of logs with no function. It has no ground, so its paths or its losses are plotted."""

from functools import partial

from manim import Animation

from manim_momentum.drawing.box import Box
from manim_momentum.scenes.pictures.race.board import Board
from manim_momentum.scenes.pictures.race.pace import LONGEST
from manim_momentum.scenes.pictures.race.scoreboard import Scoreboard, list_height
from manim_momentum.scenes.pictures.race.table import TABLE_WIDTH, table_of
from manim_momentum.widgets import Axis, ContourMap, Curve, LossPlot, Note, Plot, Tracks, Widget, then
from manim_momentum.widgets.axis import step_axis
from manim_momentum.widgets.looks import curves_of
from manim_momentum.widgets.readouts import StepCounter
from manim_momentum.words.numbers import percent
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.style import current_style
from optim.experiments.race import RaceExperiment

_MOST_UNDER_PLOT = 3


class FlatBoard(Board):
    def __init__(self, region: Box, race: RaceExperiment) -> None:
        super().__init__(race)
        count, side = len(self.runs), region._replace(left=region.right - TABLE_WIDTH).inset(right=0.06)
        main = region._replace(right=side.left - 0.4)
        results = table_of(race.finish.runs, (TABLE_WIDTH, side.height))
        table = side._replace(bottom=side.top - results.height)
        self._keeps_plot = bool(race.dimension) and self.has_losses and count <= _MOST_UNDER_PLOT
        self.clock.seconds = LONGEST  # there is no camera move to take up time
        if self._keeps_plot:
            listed = table = side._replace(top=side.bottom + table.height)
            self._beside: Widget = self._losses(side._replace(bottom=listed.top + 0.15))
        elif race.dimension and self.has_losses:
            listed = side._replace(top=side.bottom + list_height(count))
            self._beside = self._losses(side._replace(bottom=listed.top + 0.15))
        else:
            listed = side._replace(top=side.top - 0.5, bottom=side.top - 0.5 - list_height(count))
            self._beside = StepCounter(side, self.clock, self.clock.last) if race.dimension else Widget()
        self.view = (self._losses, self._line, partial(plane_of, self))[race.dimension](main)
        self.scores = Scoreboard(listed, table, results, race.finish, self.looks, self.clock)
        self.cast = [self.view, self._beside, self.scores]

    def open_table(self) -> Animation:
        return then(self._beside.fade_to_opacity(self._keeps_plot, 0.3), super().open_table())

    def _losses(self, region: Box) -> Widget:
        plot = LossPlot(region, self.runs)
        counter = StepCounter(plot.readout_row, self.clock, self.clock.last)
        return Widget().add(plot, plot.curves(self.runs, self.clock, self.looks), counter)

    def _line(self, region: Box) -> Widget:
        clock, notes = self.clock, self.race.settings.notes
        plot = Plot(region, step_axis(clock.last, clock.first), Axis(*self.race.window[0]), _axis_names(self.race)[0])
        middle = (clock.first + clock.last) / 2
        names = [Note(plot, (middle, note.at[0]), Phrase.words(note.text), dot=False) for note in notes]
        paths = Tracks(plot, curves_of(self.runs, lambda run: run.positions[:, 0], self.looks), clock)
        return Widget().add(plot, *(Curve.level(plot, note.at[0]) for note in notes), paths, *names)


def plane_of(board: Board, region: Box) -> Widget:
    """Beside a fit it is small, so it fills its region, and leaves the names to the legend."""
    race, window = board.race, Box(*board.race.window.T.ravel().tolist())
    share = race.logged.share
    title = None if share is None else current_style().say("projected", share=percent(share))
    plot = ContourMap(region, None, window, [], _axis_names(race), "widen" if race.fit else "shrink", title)
    notes = [Note(plot, note.at, Phrase.words(note.text)) for note in race.settings.notes]
    looks = [look._replace(name=None) if race.fit else look for look in board.looks]
    return Widget().add(plot, Tracks.on_map(plot, board.runs, board.clock, looks), *notes)


def _axis_names(race: RaceExperiment) -> list[Phrase]:
    style, logged = current_style(), race.logged
    if logged.share is not None:
        return [style.say("component", number=number) for number in (1, 2)]
    names = logged.parameters if len(logged.parameters) == race.dimension and all(logged.parameters) else "xy"
    return [style.formula(name.lower()) if name.lower() in ("x", "y") else Phrase.words(name[:12]) for name in names]
