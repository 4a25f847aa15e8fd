"""The views of a race: a map, a surface or a curve, whichever suits it, with the losses beside it."""

import numpy as np

from manim_momentum.drawing.box import HEADER, WIDEST_TITLE, Box
from manim_momentum.drawing.lettering import LABEL, RIGHT, SMALL, SMALLEST, TITLE
from manim_momentum.scenes.pictures.race.viewpoint import best_viewpoint
from manim_momentum.widgets.annotations import Note
from manim_momentum.widgets.axis import Axis, step_axis
from manim_momentum.widgets.clock import StepClock
from manim_momentum.widgets.contour_map import ContourMap
from manim_momentum.widgets.hill import Hill, HillRuns
from manim_momentum.widgets.looks import curves_of, looks_of, paths_of
from manim_momentum.widgets.loss_plot import LossPlot
from manim_momentum.widgets.plot import Plot
from manim_momentum.widgets.readouts import StepCounter
from manim_momentum.widgets.standings import ROW, Scores, Standings
from manim_momentum.widgets.surface import Surface
from manim_momentum.widgets.surface_balls import SurfaceRuns
from manim_momentum.widgets.text import Label
from manim_momentum.widgets.tracks import Tracks
from manim_momentum.widgets.widget import Widget
from manim_momentum.words.numbers import percent
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.style import current_style, styled
from optim.experiments.race import RaceExperiment
from optim.outcome import Verdict
from optim.trajectory import step_range

TURN = 28
"""Degrees that the camera turns before the race."""
TOO_LONG = "The function is too long to show, so the film leaves its formula out. You can name it in the title."


class RaceBoard:
    def __init__(self, region: Box, race: RaceExperiment) -> None:
        self.race, self.runs, self.looks = race, race.field, looks_of(race.field, race.labels)
        self.first, self.last = step_range(self.runs)
        self.clock, self.view = StepClock(self.first), Widget()
        self.stride = max((self.last - self.first) // max(*(run.steps for run in self.runs), 1), 1)
        """How many steps lie between two rows, where logs skip some."""
        self.surface: Surface | None = None
        self.map: ContourMap | None = None
        self.final_azimuth = 0.0
        self.formula, self.picture = self._place_formula(region)
        self.has_losses = any(np.isfinite(run.losses).any() for run in self.runs)
        self.scores = self._add_views() if race.dimension else self._add_loss_curves()

    def _add_views(self) -> Widget:
        """The paths. Gives what stands beside them until the results."""
        if self.has_losses:
            main, self.side = self.picture.columns(1.32, 1, gap=0.4)
            scores: Widget = Scores(self.side, self.runs, self.clock, self.looks)
        else:
            main, scores = self.picture.grown(-2.1, 0), StepCounter(self.picture, self.clock, self.last)
        style, objective = current_style(), self.race.objective
        with styled(style.with_axes_of(objective) if objective else style):
            self.view.add(*(self._line(main) if self.race.dimension == 1 else self._plane(main)))
        return scores

    def _add_loss_curves(self) -> Widget:
        """Where there are no paths, the curves take their place."""
        main, self.side = self.picture.columns(1.6, 1, gap=0.4)
        plot = LossPlot(main, self.runs)
        curves = plot.curves(self.runs, self.clock, self.looks)
        self.view.add(plot, curves, StepCounter(plot.readout_row, self.clock, self.last))
        height = min(1.5 * ROW * len(self.runs), self.side.height)
        return Standings(Box.around(self.side.center, self.side.width, height), self.runs, self.looks, self.clock)

    def _place_formula(self, region: Box) -> tuple[Phrase | None, Box]:
        """The formula for the header, and the room left. One too long for the header gets a row, if it fits."""
        objective, style = self.race.objective, current_style()
        self.formula_row = Widget()
        if objective is None or not objective.notation:
            return None, region
        formula = style.function(objective)
        line, title = self.view.set_type(formula), self.view.set_type(style.title, bold=True)
        room = HEADER.width - min(title.width * TITLE, WIDEST_TITLE) - 0.62
        if line.width * SMALL <= room and line.full_height * SMALL <= HEADER.height:
            return formula, region
        row = region._replace(bottom=region.top - min(max(line.full_height, 1.3) * LABEL, 1.0))
        if line.width * SMALLEST > row.width or line.full_height * SMALLEST > row.height:
            style.remarks.append(TOO_LONG)
            return None, region
        self.formula_row.add(Label(formula, row, RIGHT))
        return None, region._replace(top=row.bottom - 0.1)

    def _plane(self, region: Box) -> list[Widget]:
        race, window = self.race, Box(*self.race.window.T.ravel().tolist())
        paths = [run.positions for run in self.runs]
        if race.objective and race.settings.view == "surface":
            azimuth, elevation = best_viewpoint(race.objective, window, paths)
            self.surface = surface = Surface(region, race.objective, window, (azimuth, azimuth + TURN), elevation, 0.8)
            self.final_azimuth = azimuth
            runs = SurfaceRuns(surface, paths_of(self.runs, self.looks), self.clock)
            surface.azimuth.set_value(azimuth + TURN)  # only now, as labels are planned for the view that they find
            return [surface, runs]
        title = (
            None if race.logged.share is None else current_style().say("projected", share=percent(race.logged.share))
        )
        self.map = ContourMap(region, race.objective, window, race.minima, self._axis_names(), "shrink", title)
        return [self.map, Tracks.on_map(self.map, self.runs, self.clock, self.looks)]

    def saddle_note(self) -> list[Widget]:
        """The name of the saddle that the race is about, if it is in view. Call it once the clock has stopped."""
        finish, name = self.race.finish, current_style().say("saddle_point")
        if self.map is None or finish.saddle is None or not self.map.window.contains(finish.saddle):
            return []
        return [Note(self.map, finish.saddle, name, dot=not finish.who(Verdict.SADDLE), avoid=self.view.occupied())]

    def _axis_names(self) -> list[Phrase]:
        style, logged = current_style(), self.race.logged
        if logged.share is not None:
            return [style.say("component", number=number) for number in (1, 2)]
        own = [] if self.race.objective else [name for name in logged.parameters if name.lower() not in ("x", "y", "")]
        return (
            [Phrase.words(name[:12]) for name in own]
            if len(own) == self.race.dimension
            else [style.formula("x"), style.formula("y")]
        )

    def _line(self, region: Box) -> list[Widget]:
        objective, (low, high), name = self.race.objective, self.race.window[0].tolist(), self._axis_names()[0]
        if objective is None:
            plot = Plot(region, step_axis(self.last, self.first), Axis(low, high), name)
            return [plot, Tracks(plot, curves_of(self.runs, lambda run: run.positions[:, 0], self.looks), self.clock)]
        visited = np.concatenate([run.positions[:, 0] for run in self.runs])
        hill = Hill(region, lambda xs: objective(xs[..., None]), Axis(low, high, name), visited)
        return [hill, HillRuns(hill, paths_of(self.runs, self.looks), self.clock)]
