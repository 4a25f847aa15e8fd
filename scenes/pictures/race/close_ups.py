"""When the camera of a race leaves the whole course, and how it comes back."""

from typing import NamedTuple

from manim import Animation

from manim_momentum.drawing.box import CAPTION_STRIP, SAFE, Box
from manim_momentum.scenes.pictures.race.ground import Ground
from manim_momentum.scenes.pictures.race.news import RUN_UP
from manim_momentum.scenes.pictures.race.starting_line import StartingLine
from manim_momentum.widgets import after, together
from manim_momentum.widgets.world.camera import Shot
from optim.events import Kind, RaceEvent, adaptive_passer, braking_twin, crawl_begins, passing_by
from optim.outcome import Verdict

_NEARER = 1.5
"""A close-up that magnifies less than this is not worth the move."""
_TALLEST, _TALLEST_AT_THE_END = 1.7, 2.5
"""In the frame's units. A taller rider would hide the finish ring."""
_CLIMBING = 1.45
"""Riders are drawn this much larger in the close-up of a climb, so that they are seen to lean and brake."""


class CloseUp(NamedTuple):
    shot: Shot
    figures: float = 1.0
    """How much larger than usual the riders are drawn."""
    hides_panel: bool = True
    is_brief: bool = True
    """Whether it leaves some riders out, so that the camera must come back once its sentence is over."""


class CloseUps(StartingLine):
    _close: CloseUp | None = None
    """The one that the camera is in."""

    @property
    def _must_return(self) -> bool:
        return self._close is not None and self._close.is_brief

    def closes_in_on(self, event: RaceEvent) -> bool:
        return self._close_up_of(event) is not None

    def _close_up_of(self, event: RaceEvent) -> CloseUp | None:
        if type(self.ground) is not Ground or (self._close and not self._close.is_brief):
            return None
        find = {Kind.CLIMBS: self._on_a_climb, Kind.CRAWLS: self._on_a_pass, Kind.ARRIVES: self._on_an_arrival}
        close = find[event.kind](event) if event.kind in find else None
        return close if close and self._is_worthwhile(close.shot, event.step) else None

    def _is_worthwhile(self, shot: Shot, step: int) -> bool:
        """A trail may only pass behind the caption on its way out of the picture."""
        trails = (shot().project(each.path.up_to(each.route.row_at(step))[0]) for each in self.riders)
        ends_under_caption = any(SAFE.contains(trail).all() and CAPTION_STRIP.contains(trail).any() for trail in trails)
        return shot().scale >= _NEARER * self._whole().scale and not ends_under_caption

    @property
    def _panel_may_go(self) -> bool:
        """It may not where it names the riders or shows the model."""
        return not self._is_crowd and not self.race.fit

    def _on_a_climb(self, event: RaceEvent) -> CloseUp:
        """On the climber and its twin."""
        told = {event.run, braking_twin(self.runs, event)}
        steps = event.step - RUN_UP, min(event.step + 3, event.until)
        rides = [rider.during(*steps) for run, rider in enumerate(self.riders) if run in told]
        shot = self.ground.up_the_slope(rides, self.riders[event.run].run.positions[event.step])
        return CloseUp(shot, _CLIMBING, hides_panel=self._panel_may_go)

    def _on_a_pass(self, crawl: RaceEvent) -> CloseUp | None:
        """On a crawling run, and the adaptive one that passes it."""
        if (passer := adaptive_passer(self.runs, crawl)) is None or not self._panel_may_go:
            return None
        rides = (self.riders[run].during(crawl_begins(crawl), crawl.step + 5) for run in (crawl.run, passer))
        return CloseUp(self.ground.across_the_frame(list(rides)))

    def _on_an_arrival(self, event: RaceEvent) -> CloseUp | None:
        """On a run that rolls past the finish, or else on the finish and all that still happens there."""
        if passing_by(run := self.runs[event.run]) is not None:
            shot = self.ground.through_the_finish(run)
            return CloseUp(shot, self._no_taller_than(_TALLEST, shot)) if self._panel_may_go else None
        rests = [each.during(each.route.row_at(event.step), each.run.steps) for each in self.riders]
        shot = self.ground.close_up([*rests, *(flag.extent() for flag in self.flags[:1])], 0.75)
        hides_panel = self._runs_through(self.ground.layout.corner, shot)
        return CloseUp(shot, 1, hides_panel, is_brief=False) if self._panel_may_go or not hides_panel else None

    def _on_the_finishers(self) -> CloseUp | None:
        """Beside the results, if all the runs end near one flag."""
        is_plain = len(self.flags) == 1 and {run.verdict for run in self.runs} <= {Verdict.ARRIVED, Verdict.MOVING}
        if type(self.ground) is not Ground or self.race.fit or not is_plain:
            return None
        layout, last = self.ground.layout, self.clock.last
        ends = [rider.during(passing_by(rider.run) or last, last) for rider in self.riders if not rider.run.record]
        shot = self.ground.beside_table([*ends, self.field.outlines_at(last), self.flags[0].extent()])
        column = layout.table._replace(top=layout.whole.top, bottom=layout.whole.bottom)
        if self._runs_through(column, shot) or not self._is_worthwhile(shot, last):
            return None
        return CloseUp(shot, self._no_taller_than(_TALLEST_AT_THE_END, shot), hides_panel=False, is_brief=False)

    def _no_taller_than(self, height: float, shot: Shot) -> float:
        return min(height / (self.world.rider_size * shot().scale), 1)

    def _runs_through(self, box: Box, shot: Shot) -> bool:
        trails = (shot().project(rider.path.up_to(rider.run.steps)[0]) for rider in self.riders)
        return any(box.contains(trail).any() for trail in trails)

    def _close_in(self, close: CloseUp | None) -> list[Animation]:
        if close is None:
            return []
        before, self._close = self._close, close
        marks = [] if before else [self.axes.vanish(), self.notes.vanish()]
        resizing = after(0.1 if before else 0.45, self.world.figures.to(close.figures, 0.95))
        return [self.world.camera.to(close.shot, 1.4), resizing, *marks, self._show_panel(not close.hides_panel)]

    def _show_panel(self, is_shown: bool) -> Animation:
        return together(*(part.fade_to_opacity(is_shown, 0.4) for part in (self.panel, self.panel.contents)))

    def step_back(self, seconds: float) -> Animation:
        if self._close is None:
            return together()
        self._close = None
        return together(*self._back_to(self._whole, seconds), after(seconds - 0.4, self._show_panel(True)))

    def _back_to(self, shot: Shot, seconds: float = 1.3) -> list[Animation]:
        marks = [] if self.axes in self.world.things else [after(seconds / 2, self.axes.appear(), self.notes.appear())]
        return [self.world.camera.to(shot, seconds), self.world.figures.to(1, 0.65 * seconds), *marks]
