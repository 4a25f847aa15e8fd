"""What every picture of a race has, with a ground or without."""

from collections.abc import Sequence

import numpy as np
from manim import Animation

from manim_momentum.scenes.pictures.race.pace import RaceClock
from manim_momentum.scenes.pictures.race.scoreboard import Scoreboard
from manim_momentum.widgets import Widget, after, then, together
from manim_momentum.widgets.looks import looks_of
from optim.events import Kind, RaceEvent, adaptive_passer
from optim.experiments.race import RaceExperiment

OPENING = 0.7
"""The seconds in which the standings open into the table."""


class Board:
    """Each method gives the events for one of the film's sentences."""

    scores: Scoreboard
    cast: list[Widget]
    """What the first frame shows."""

    def __init__(self, race: RaceExperiment) -> None:
        self.race, self.runs, self.looks = race, race.field, looks_of(race.field, race.labels)
        self.clock = RaceClock(self.runs, race.window)
        self.has_losses = any(np.isfinite(run.losses).any() for run in self.runs)
        self.has_schedule = any(run.is_scheduled for run in self.runs)

    def light(self, runs: Sequence[int], within: float = 0.3) -> Animation:
        """Pick out some runs, or with none, show all alike."""
        return self.scores.light(runs, within)

    def present(self) -> Animation:
        """The model and its data, if there are any."""
        return together()

    def introduce(self) -> Animation:
        """The standings name each run in turn."""
        each = 1.8 / len(self.runs)
        return together(*(after(run * each, self.light([run], each)) for run in range(len(self.runs))))

    def reveal(self) -> Animation:
        return self.light(())

    def set_off(self) -> Animation:
        return self.light(())

    def show(self, event: RaceEvent | None) -> Animation:
        """With None, whatever showed the last event goes."""
        return self.light(self.about(event) if event else ())

    def about(self, event: RaceEvent) -> list[int]:
        """Its own run, and any that overtakes it as it crawls."""
        passer = adaptive_passer(self.runs, event) if event.kind is Kind.CRAWLS else None
        return [event.run] if passer is None else [event.run, passer]

    def closes_in_on(self, event: RaceEvent) -> bool:
        return False

    def head_for(self, event: RaceEvent) -> Animation:
        """The last event is over, and the picture makes ready to close in on this one."""
        raise NotImplementedError

    def approach(self, event: RaceEvent) -> Animation:
        """An arrival that is still to come."""
        return self.light([event.run])

    def look_ahead(self, run: int) -> Animation:
        return self.light([run])

    def compare(self, run: int, other: int) -> Animation:
        return self.light([run, other])

    def go_on(self) -> Animation:
        """The last event is over."""
        return self.show(None)

    def step_back(self, seconds: float) -> Animation:
        """From any close-up to the whole course."""
        return together()

    def open_table(self) -> Animation:
        return self.scores.opened.to(1, OPENING)

    def react(self, run: int) -> Animation:
        return together()

    def pick_out(self, runs: Sequence[int]) -> Animation:
        return self.light(runs if len(runs) < len(self.runs) else ())

    def point_out(self, runs: Sequence[int], seconds: float) -> Animation:
        """Pick them out, and show how they ended."""
        return self.pick_out(runs)

    def show_speeds(self, runs: Sequence[int]) -> Animation:
        return together()

    def wind_back(self) -> Animation:
        return self.clock.through(self.clock.last, self.clock.first, 0.7)

    def finishing_order(self) -> Animation:
        """Row by row, each as its rider reacts."""
        each = min(0.4, 4.2 / len(self.runs))
        order = list(enumerate(self.race.finish.order))
        rows = then(*(self.scores.placed.to(turn + 1, each) for turn, _ in order))
        return together(rows, *(after(turn * each, self.react(run)) for turn, run in order))
