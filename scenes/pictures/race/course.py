"""What the world of a race shows with each sentence, from the first event to the results."""

from collections.abc import Sequence

import numpy as np
from manim import Animation, linear

from manim_momentum.scenes.pictures.race.close_ups import CloseUps
from manim_momentum.scenes.pictures.race.glint import Glint
from manim_momentum.scenes.pictures.race.landmarks import Ripple
from manim_momentum.scenes.pictures.race.news import RUN_UP_SECONDS
from manim_momentum.scenes.pictures.race.reasons import FinishRing, going_uphill, looking_ahead, stride
from manim_momentum.scenes.pictures.race.summing_up import summing_up
from manim_momentum.widgets import Tag, Thing, after, then, together
from optim.events import Kind, RaceEvent
from optim.history import between
from optim.outcome import Verdict

_ASIDE, _OUT_OF_SHOT = 0.55, 0.45
"""How much light is left to the riders that a sentence is not about, and to those that a close-up leaves out."""
_MOODS = {Kind.CAUGHT: "shrug", Kind.LINGERS: "peer"}
_LAST_MOODS = {Verdict.CAUGHT: "shrug", Verdict.SADDLE: "peer", Verdict.PLATEAU: "peer"}


class Course(CloseUps):
    def pick_out(self, runs: Sequence[int]) -> Animation:
        aside = _OUT_OF_SHOT if self._must_return else _ASIDE
        lights = (rider.light.to(1 if not runs or run in runs else aside, 0.3) for run, rider in enumerate(self.riders))
        back = (rider.present.to(1, 0.3) for run, rider in enumerate(self.riders) if not runs or run in runs)
        return together(*lights, *back, super().pick_out(runs))

    def show(self, event: RaceEvent | None) -> Animation:
        """The name stays where the event happened, and the rider goes on."""
        if event is None:
            return together(self._swap(), self.pick_out(()))
        if event.kind is Kind.CRAWLS:
            return self._show_crawl(event)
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
        closing = self._close_in(self._close_up_of(event))
        shown: list[Thing] = [ripple, name]
        delay = RUN_UP_SECONDS if event.kind is Kind.CLIMBS else 1.1 * bool(closing)
        if event.kind is Kind.CLIMBS and self.race.dimension == 2:
            shown = going_uphill(rider, self.ground.objective, event.step)
        return together(
            self._swap(*shown, delay=delay), self.pick_out([event.run]), after(delay, rings), acting, *closing
        )

    def _show_crawl(self, event: RaceEvent) -> Animation:
        """The race goes on meanwhile, so no place is named. One rider alone is not picked out from the field."""
        pair = runs if len(runs := self.about(event)) > 1 else []
        closing = self._close_in(self._close_up_of(event))
        return together(self.show_speeds(pair), self.pick_out(pair), *closing)

    def head_for(self, event: RaceEvent) -> Animation:
        return together(*self._close_in(self._close_up_of(event)), self._swap(), self.pick_out(self.about(event)))

    def approach(self, event: RaceEvent) -> Animation:
        closing = self._close_in(self._close_up_of(event))
        ring = FinishRing(self.riders[event.run]).with_name() if closing else []
        # Another rider stands off its true place to make way, and could seem to be inside the ring first.
        others = [rider.present.to(0, 0.6) for run, rider in enumerate(self.riders) if closing and run != event.run]
        return together(self._swap(*ring, delay=1.2), self.pick_out([event.run]), *closing, after(0.8, *others))

    def look_ahead(self, run: int) -> Animation:
        """It can only be seen in a close-up."""
        shown = looking_ahead(self.riders[run], self.ground.objective, self.clock.step) if self._must_return else []
        return together(self._swap(*shown), self.pick_out([run]))

    def compare(self, run: int, other: int) -> Animation:
        return together(self._swap(), self.pick_out([run, other]))

    def go_on(self) -> Animation:
        back = [self.step_back(1.3)] if self._must_return else []
        return together(self.show(None), *back)

    def _clear(self) -> Animation:
        return together(self.counter.vanish(), self.instrument.fade_to_opacity(0, 0.3), self.show(None))

    def open_table(self) -> Animation:
        plots = (after(0.8, each.appear()) for each in self._last_plot)
        has_more_to_show = len(summing_up(self.race.finish, self.looks)) > 1
        close = None if has_more_to_show else self._on_the_finishers()
        moving = self._close_in(close) or self._back_to(self._last_shot)
        return together(*moving, *plots, self._clear(), super().open_table())

    def react(self, run: int) -> Animation:
        rider, verdict = self.riders[run], self.runs[run].verdict
        if verdict is not Verdict.ARRIVED:
            return rider.feel(_LAST_MOODS.get(verdict, "weary"))
        if self._must_return:  # close up, a jump would take it out of the finish ring, and a ripple look like that ring
            return rider.feel("cheer", 0.3)
        nearest = sorted(self.flags, key=lambda flag: float(np.linalg.norm(flag.foot - rider.way[-1])))
        waves = [] if self._close else [flag.wave(1.3) for flag in nearest[:1]]
        return together(rider.feel("cheer", 0.3), rider.bounce(1.3, 2), *waves)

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
