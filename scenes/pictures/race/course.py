"""What the world of a race shows with each sentence, from the first event to the results."""

from collections.abc import Sequence

import numpy as np
from manim import Animation, linear

from manim_momentum.drawing.box import CAPTION_STRIP, SAFE
from manim_momentum.scenes.pictures.race.glint import Glint
from manim_momentum.scenes.pictures.race.ground import Ground
from manim_momentum.scenes.pictures.race.landmarks import Ripple
from manim_momentum.scenes.pictures.race.news import RUN_UP, RUN_UP_SECONDS
from manim_momentum.scenes.pictures.race.reasons import FinishRing, going_uphill, looking_ahead, stride
from manim_momentum.scenes.pictures.race.starting_line import StartingLine
from manim_momentum.widgets import Tag, Thing, Widget, after, then, together
from manim_momentum.widgets.world.camera import Shot
from optim.events import Kind, RaceEvent, braking_twin
from optim.history import between
from optim.outcome import Verdict

_ASIDE, _OUT_OF_SHOT = 0.55, 0.45
"""How much light is left to the riders that a sentence is not about, and to those that a close-up leaves out."""
_TALLEST = 1.7
"""In the frame's units. A taller rider would hide the finish ring."""
_CLIMBING = 1.45
"""Riders are drawn this much larger in the close-up of a climb, so that they are seen to lean and brake."""
_BY_CAPTION = CAPTION_STRIP.grown(0.7)
"""An enlarged rider who stands here may reach behind the caption."""
_MOODS = {Kind.CAUGHT: "shrug", Kind.LINGERS: "peer"}
_LAST_MOODS = {Verdict.CAUGHT: "shrug", Verdict.SADDLE: "peer", Verdict.PLATEAU: "peer"}


class Course(StartingLine):
    _must_return = False
    """Whether the camera is in a close-up that leaves some riders out."""
    _away: Sequence[Widget] = ()
    """What has made way for a close-up."""

    def pick_out(self, runs: Sequence[int]) -> Animation:
        aside = _OUT_OF_SHOT if self._must_return else _ASIDE
        lights = (rider.light.to(1 if not runs or run in runs else aside, 0.3) for run, rider in enumerate(self.riders))
        return together(*lights, super().pick_out(runs))

    def show(self, event: RaceEvent | None) -> Animation:
        """The name stays where the event happened, and the rider goes on."""
        if event is None:
            return together(self._swap(), self.pick_out(()))
        rider = self.riders[event.run]
        row = rider.act.progress(min(rider.route.row_at(event.step), rider.act.exit_step))
        bounds = self.ground.bounds
        ripple = Ripple(self.world, bounds.nearest(between(rider.run.positions, row)), rider.tint)
        name = Tag(ripple, self.looks[event.run].title, toward=-90)
        if event.kind is Kind.ARRIVES:
            acting = self.react(event.run)
            name = Tag(rider, self.looks[event.run].title, toward=-90)  # the place itself may be taken by another
        elif event.kind is Kind.LINGERS:
            acting = then(rider.feel("peer"), after(1.2, rider.feel(None)))
        else:
            acting = rider.feel(_MOODS.get(event.kind))
        rings = ripple.spread.to(2, 1.8, rate_func=linear)
        closing = self._closing_in(event, must_return=event.kind is Kind.CLIMBS)
        shown: list[Thing] = [ripple, name]
        delay = RUN_UP_SECONDS if event.kind is Kind.CLIMBS else 1.1 * bool(closing)
        if event.kind is Kind.CLIMBS and self.race.dimension == 2:
            shown = going_uphill(rider, self.ground.objective, event.step)
        elif event.kind is Kind.CRAWLS:  # it goes on meanwhile, so no place is named
            shown = []
        return together(
            self._swap(*shown, delay=delay),
            self.pick_out([event.run] * (event.kind is not Kind.CRAWLS)),
            after(delay, rings),
            acting,
            *closing,
        )

    def _closing_in(self, event: RaceEvent, must_return: bool) -> list[Animation]:
        """On a climb, on a run that rolls past the finish, and on the finish if all that still happens is there."""
        world, rider, figures = self.world, self.riders[event.run], 1.0
        if type(self.ground) is not Ground or world.camera.planned is not self._whole:
            return []
        away: list[Widget] = []
        if event.kind is Kind.CLIMBS:
            shot, away = self._on_the_climb(event)
            figures = _CLIMBING
        elif event.kind is Kind.ARRIVES and must_return:
            shot = self.ground.through_the_finish(rider.run)
            figures = min(_TALLEST / (world.rider_size * shot().scale), 1)
        elif event.kind is Kind.ARRIVES:
            rests = [each.during(each.route.row_at(event.step), each.run.steps) for each in self.riders]
            shot = self.ground.close_up([*rests, *(flag.extent() for flag in self.flags[:1])], 0.75)
        else:
            return []
        if shot().scale < 1.5 * self._whole().scale or self._ends_under_caption(shot, event.step):
            return []
        is_panel_in_the_way = must_return or self._runs_behind_panel(shot)
        if is_panel_in_the_way and self._panel_may_go():
            away += [self.panel, self.panel.contents]
        elif is_panel_in_the_way and not must_return:
            return []
        self._must_return, self._away = must_return, away
        moving = world.camera.to(shot, 1.4), after(0.45, world.figures.to(figures, 0.95))
        return [*moving, self.axes.vanish(), self.notes.vanish(), *(each.fade_to_opacity(0, 0.3) for each in away)]

    def _on_the_climb(self, event: RaceEvent) -> tuple[Shot, list[Widget]]:
        """A shot of the climber and its twin, and the other riders who would stand behind its caption."""
        told = {event.run, braking_twin(self.runs, event)}
        rides = {each: each.during(event.step - RUN_UP, min(event.step + 3, event.until)) for each in self.riders}
        held = [rides.pop(rider) for run, rider in enumerate(self.riders) if run in told]
        shot = self.ground.up_the_slope(held, self.riders[event.run].run.positions[event.step])
        return shot, [rider for rider, ride in rides.items() if _BY_CAPTION.contains(shot().project(ride)).any()]

    def _panel_may_go(self) -> bool:
        return not self._is_crowd and not self.race.fit

    def _runs_behind_panel(self, shot: Shot) -> bool:
        trails = (shot().project(rider.path.up_to(rider.run.steps)[0]) for rider in self.riders)
        return any(self.ground.layout.corner.contains(trail).any() for trail in trails)

    def _ends_under_caption(self, shot: Shot, step: int) -> bool:
        """A trail may only pass behind the caption on its way out of the picture."""
        trails = (shot().project(each.path.up_to(each.route.row_at(step))[0]) for each in self.riders)
        return any(SAFE.contains(trail).all() and CAPTION_STRIP.contains(trail).any() for trail in trails)

    def approach(self, event: RaceEvent) -> Animation:
        closing = self._closing_in(event, must_return=True) if self._panel_may_go() else []
        ring = FinishRing(self.riders[event.run]).with_name() if closing else []
        return together(self._swap(*ring, delay=1.2), self.pick_out([event.run]), *closing)

    def look_ahead(self, run: int) -> Animation:
        """It can only be seen in a close-up."""
        shown = looking_ahead(self.riders[run], self.ground.objective, self.clock.step) if self._must_return else []
        return together(self._swap(*shown), self.pick_out([run]))

    def compare(self, run: int, other: int) -> Animation:
        return together(self._swap(), self.pick_out([run, other]))

    def go_on(self) -> Animation:
        back = [self.step_back(1.3)] if self._must_return else []
        return together(self.show(None), *back)

    def step_back(self, seconds: float) -> Animation:
        if self.world.camera.planned is self._whole:
            return together()
        returning = [each.fade_to_opacity(1, 0.4) for each in self._away]
        self._must_return, self._away = False, ()
        return together(*self._back_to(self._whole, seconds), after(seconds - 0.4, *returning))

    def _back_to(self, shot: Shot, seconds: float = 1.3) -> list[Animation]:
        marks = [] if self.axes in self.world.things else [after(seconds / 2, self.axes.appear(), self.notes.appear())]
        return [self.world.camera.to(shot, seconds), self.world.figures.to(1, 0.65 * seconds), *marks]

    def _clear(self) -> Animation:
        return together(self.counter.vanish(), self.instrument.fade_to_opacity(0, 0.3), self.show(None))

    def open_table(self) -> Animation:
        plots = (after(0.8, each.appear()) for each in self._last_plot)
        return together(*self._back_to(self._last_shot), *plots, self._clear(), super().open_table())

    def react(self, run: int) -> Animation:
        rider, verdict = self.riders[run], self.runs[run].verdict
        if verdict is not Verdict.ARRIVED:
            return rider.feel(_LAST_MOODS.get(verdict, "weary"))
        if self._must_return:  # close up, a jump would take it out of the finish ring, and a ripple look like that ring
            return rider.feel("cheer", 0.3)
        nearest = sorted(self.flags, key=lambda flag: float(np.linalg.norm(flag.foot - rider.way[-1])))
        return together(rider.feel("cheer", 0.3), rider.bounce(1.3, 2), *(flag.wave(1.3) for flag in nearest[:1]))

    def show_speeds(self, runs: Sequence[int]) -> Animation:
        return self._swap(*(stride(self.riders[run]) for run in runs if self.race.dimension == 2))

    def wind_back(self) -> Animation:
        calm = (rider.feel(None, 0.3) for rider in self.riders)
        return together(self._swap(), *calm, super().wind_back())

    def point_out(self, runs: Sequence[int], seconds: float) -> Animation:
        """A light runs along the trail of each, from the start to where it ended."""
        glints = [Glint(self.riders[run]) for run in runs or range(len(self.riders))]
        running = (glint.gone.to(1, seconds, rate_func=linear) for glint in glints)
        hops = (self.riders[run].bounce(0.6) for run in runs or range(len(self.riders)))
        return together(self._swap(*glints), self.pick_out(runs), *running, after(seconds - 0.6, *hops))
