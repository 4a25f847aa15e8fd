"""A race on data: the fit beside the world, or beside the projected paths if there are many parameters."""

from collections.abc import Callable, Iterable, Sequence

from manim import Animation

from manim_momentum.drawing.box import FRAME, Box, Point
from manim_momentum.drawing.lettering import SMALLEST
from manim_momentum.drawing.marks import Mark, Panel
from manim_momentum.lesson.stage import TITLE_SECONDS
from manim_momentum.scenes.pictures.race.board import Board
from manim_momentum.scenes.pictures.race.course import Course
from manim_momentum.scenes.pictures.race.data.kinds import view_of
from manim_momentum.scenes.pictures.race.data.layout import FitLayout
from manim_momentum.scenes.pictures.race.flat import plane_of
from manim_momentum.scenes.pictures.race.ground import Ground
from manim_momentum.widgets import Dial, Formula, Instrument, Widget, World, after, then, together
from manim_momentum.widgets.readouts import StepCounter
from manim_momentum.widgets.widget import MARKERS, Sketch
from manim_momentum.words.style import current_style
from optim.experiments.race import RaceExperiment


class _Plate(Instrument):
    def __init__(self, world: World, region: Callable[[], Box], contents: Widget) -> None:
        super().__init__(world, region(), contents)
        self.remove(contents)  # labels need only keep off the plate
        self._now = region

    def draw(self) -> Iterable[Mark]:
        return [Panel(self._now().grown(0.15, 0.1), "background", 1, 0)]


class FitCourse(Course):
    layout_kind = FitLayout
    most_tags, longest_tag = 3, 24

    def __init__(self, race: RaceExperiment) -> None:
        super().__init__(race)
        layout = self.ground.layout
        assert isinstance(layout, FitLayout)
        self._layout, self._raised = layout, Dial(0)
        self._lowered = max(layout.left.top - self._under_title(), 0)
        self.fit = view_of(lambda: self._below_title(layout.fit(self.scores.opened.value)), self)
        plate = _Plate(self.world, lambda: self._below_title(layout.left), self.fit)
        self.panel.contents.remove(self.scores)
        wall = Panel(FRAME.grown(0.1)._replace(right=layout.left.right + 0.2), "background", 1, 0)
        self.cast += [Sketch(lambda: [wall]).set_z_index(MARKERS + 0.7), plate.enter(), self.fit, self.scores]
        racing, ending = (
            layout.room_beside(panel).inset(0.2, 0.1, 0.3, 0.1) for panel in (layout.corner, layout.table)
        )
        racing = racing.inset(top=0.6)  # or a name would be under the step counter
        if type(self.ground) is Ground:
            self.axes = self._axes_through(self.ground.axes_within([(racing, self._whole), (ending, self._last_shot)]))
        self.axes.room = lambda: racing.toward(ending, self.scores.opened.value)
        for rider in self.riders:
            rider.trail.thickness *= 0.5 if rider.run.training.is_noisy else 0.75

    def _shows_panel_first(self) -> bool:
        return False

    def _under_title(self) -> float:
        return self._title_box().bottom - 0.25

    def _below_title(self, box: Box) -> Box:
        return box.inset(top=self._lowered * (1 - self._raised.value))

    def _formula(self) -> list[Formula]:
        """The loss, if there is room. The model stands over the fit in any case."""
        room = self.ground.layout.room_beside(self.ground.layout.corner)
        line = self.world.set_type(text := current_style().function(self.ground.objective))
        if line.width * SMALLEST > room.width - 0.3 or line.full_height * SMALLEST > 1:
            return []
        size = min(0.36, 1 / line.full_height)
        return [
            Formula(self.world, text, (room.center[0], self._under_title() - 0.1), room=room.width - 0.3, size=size)
        ]

    def _place_of_note(self) -> tuple[Point, Point]:
        return self._layout.right.inset(top=0.05).at(0, 1), (0, 1)

    def present(self) -> Animation:
        return together(self.fit.introduce(), after(TITLE_SECONDS + 0.5, self._raised.to(1, 0.8)))

    def introduce(self) -> Animation:
        return together(self.fit.clear(), *(formula.vanish() for formula in self.formula), self._name_riders())

    def light(self, runs: Sequence[int], within: float = 0.3) -> Animation:
        return together(super().light(runs, within), self.fit.light(runs, within))

    def open_table(self) -> Animation:
        if not self._layout.has_tall_table:
            return super().open_table()
        covered = [*self.riders, self.axes, *self.notes.things, *self._landmarks]
        going = together(*(thing.vanish() for thing in covered), self._clear())
        return then(going, Board.open_table(self))

    def react(self, run: int) -> Animation:
        return super().react(run) if self.riders[run] in self.world.things else together()

    def point_out(self, runs: Sequence[int], seconds: float) -> Animation:
        if self._layout.has_tall_table:
            return together(Board.point_out(self, runs, seconds), self.fit.measure(runs, seconds))
        return super().point_out(runs, seconds)


class FitBoard(Board):
    def __init__(self, region: Box, race: RaceExperiment) -> None:
        super().__init__(race)
        self._layout = layout = FitLayout.of(self, region.inset(right=0.06))
        self.scores = layout.scoreboard(self)
        self.fit = view_of(lambda: layout.fit(self.scores.opened.value), self)
        self._room = layout.right._replace(bottom=layout.corner.top + 0.1)
        self._paths, self._charts = plane_of(self, self._room), layout.instrument(self)
        self._charts.add(StepCounter(layout.right._replace(top=region.top + 0.55), self.clock, self.clock.last))
        self.cast = [self.fit, self._paths, self._charts, self.scores]

    def present(self) -> Animation:
        return self.fit.introduce()

    def introduce(self) -> Animation:
        return together(self.fit.clear(), then(super().introduce(), self.light(())))

    def light(self, runs: Sequence[int], within: float = 0.3) -> Animation:
        return together(super().light(runs, within), self.fit.light(runs, within))

    def point_out(self, runs: Sequence[int], seconds: float) -> Animation:
        return together(super().point_out(runs, seconds), self.fit.measure(runs, seconds))

    def open_table(self) -> Animation:
        """The paths stay if the table leaves room for them."""
        room, back = self._room._replace(bottom=self._layout.table.top + 0.15), list[Animation]()
        going = [self._charts.vanish()]
        if room.bottom > self._room.bottom + 0.1:
            going.append(self._paths.vanish())
            back = [plane_of(self, room).appear()] if room.height > 2.2 else []
        return then(together(*going), together(super().open_table(), *back))
