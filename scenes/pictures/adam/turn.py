"""The valley turning under fixed axes: whole trails, and the steps that each needs."""

import math
from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np
from manim import Animation

from manim_momentum.drawing import Mark, Panel, Stroke, arrow, line
from manim_momentum.drawing.box import Box
from manim_momentum.drawing.shapes import DASHED, LINE, THIN
from manim_momentum.scenes.pictures.adam.arrows import DIRECTIONS
from manim_momentum.scenes.pictures.adam.dotted import Dotted, stretch_of
from manim_momentum.scenes.pictures.adam.ground import Ground
from manim_momentum.widgets import Dial, Overlay, Runner, Skater, StepClock, side_by_side, then, together
from manim_momentum.widgets.dial import phase
from manim_momentum.widgets.looks import look_of
from manim_momentum.widgets.widget import MARKERS, PATHS
from optim.experiments.adam import AdamExperiment, turning
from optim.objective import Array
from optim.outcome import Outcome
from optim.trajectory import Trajectory


class Contest:
    """Three runs, which are made again as the valley steepens. As it turns, only Adam's has to be."""

    def __init__(self, ground: Ground, runs: AdamExperiment, region: Box) -> None:
        self._ground, self._runs, self._region = ground, runs, region
        self._steepened = lru_cache(maxsize=3)(runs.steepened)
        self.reached = {method: StepClock() for method in ("gd", "momentum", "adam")}
        """Up to which step each is drawn."""
        self.counted = StepClock()
        self.riders: dict[str, Runner] = {}
        """They come out only for a race, since a run that is being turned or steepened cannot be ridden."""
        self._clocks: list[StepClock] = []
        self.trails = {method: self._trail(method) for method in self.reached}
        self.longest = max(self.length(run) for run in (runs.plain, runs.momentum, *self._on_the_way()))

    def _on_the_way(self) -> list[Trajectory]:
        return [self._runs.adam_at(self._runs.angle * share) for share in (0, 0.25, 0.5, 0.75, 1)]

    def run(self, method: str) -> Trajectory:
        if (times := self._ground.steepness) > 1:
            return self._steepened(method, times)
        return self._runs.adam_at(self._ground.turned.value) if method == "adam" else self._runs.runs[method]

    def length(self, run: Trajectory) -> int:
        return self._runs.count(run) or self._runs.settings.steps

    def steps(self, method: str) -> float:
        return min(self.reached[method].value, self.length(self.run(method)))

    def _trail(self, method: str) -> Dotted:
        def rows() -> Array:
            return stretch_of(self.run(method).positions, 0, self.steps(method))

        return Dotted(self._ground, rows, method, self._region, 1.15 if method == "adam" else 1)

    def places(self, turns: int | None = None) -> Array:
        """All that the trails sweep over, as far as it is within reason. With one turn, before the valley moves."""
        runs, swept = self._runs, []
        for adam, degrees in zip(self._on_the_way(), np.linspace(0, runs.angle, 5).tolist(), strict=True):
            rows = np.vstack([runs.plain.positions[:20], runs.momentum.positions[:20], adam.positions[:100]])
            swept.append(rows[np.hypot(*rows.T) < 1.5 * math.hypot(*runs.start)] @ turning(degrees))
        return np.vstack([(-0.25 * runs.start[0], 0), (0, 0), *swept[:turns]])

    def line_up(self, runs: dict[str, Trajectory]) -> Animation:
        """The first time, their steps will be counted."""
        leaving = self.dismiss()
        self.riders = {method: Skater(self._ground, run, self.reached[method]) for method, run in runs.items()}
        side_by_side(*self.riders.values())
        for rider in self.riders.values():
            rider.remove(rider.trail)
        self._clocks = [self.reached[method] for method in runs] + [self.counted] * (not self.counted.value)
        back = (clock.to(0, 0.01) for clock in self._clocks)
        return then(leaving, together(*back), together(*(rider.appear(0.25) for rider in self.riders.values())))

    def ride(self, to: int, seconds: float) -> Animation:
        """The pace quickens, so that the first steps can be seen."""
        return together(*(clock.race(to, seconds, first=4) for clock in self._clocks))

    def ride_steadily(self, to: int, seconds: float) -> Animation:
        return together(*(clock.run(to, seconds) for clock in self._clocks))

    def race(self, runs: dict[str, Trajectory], seconds: float) -> Animation:
        return then(self.line_up(runs), self.ride(max(map(self.length, runs.values())), seconds))

    def dismiss(self) -> Animation:
        """The riders go, and leave their whole trails."""
        leaving = together(*(rider.vanish(0.25) for rider in self.riders.values()))
        whole = [clock.to(self._runs.settings.steps, 0.01) for clock in self._clocks]
        self.riders, self._clocks = {}, []
        return then(leaving, together(*whole))


class Counts(Overlay):
    """A bar for each method. A notch keeps Adam's count from before the turn."""

    depth_in_picture = MARKERS + 0.8

    def __init__(self, world: Ground, region: Box, contest: Contest, runs: AdamExperiment) -> None:
        super().__init__(world)
        self._region, self._contest, self._runs, self._ground = region, contest, runs, world

    def draw(self) -> Iterable[Mark]:
        heading, *rows = self._region.grown(-0.25, -0.15).rows(0.6, 1, 1, 1, gap=0.1)
        yield Panel(self._region, "background", 1, 0.14)
        yield self.letter(self.style.say("steps_to_settle"), heading.at(0, 0.5), (0, 0.5), 0.34, room=heading.width)
        for method, row in zip(("momentum", "gd", "adam"), rows, strict=True):
            yield from self._bar(method, row)

    def _bar(self, method: str, row: Box) -> Iterator[Mark]:
        contest, runs = self._contest, self._runs
        run, unit = contest.run(method), (row.width - 1) / contest.longest
        steps = min(contest.counted.value, contest.length(run))
        bar = Box(row.left, row.bottom + 0.12, row.left + unit * min(steps, contest.longest), row.bottom + 0.55)
        yield self.letter(look_of(run).title, (row.left, bar.top + 0.1), (0, 0), 0.32, method, room=row.width)
        if method != "adam" and run.outcome is Outcome.DIVERGED:  # Adam's steps are bounded, and a verdict is costly
            yield self.letter(self.style.say("has_flown"), bar.at(0, 0.5), (0, 0.5), 0.36, "text")
            return
        yield Panel(bar, method, 1, 0)
        figure = f"{'> ' * (steps == runs.settings.steps)}{int(steps):,}"
        yield self.letter(figure, (bar.right + 0.12, bar.center[1]), (0, 0.5), 0.36, method, room=1.05)
        if method == "adam" and self._ground.turned.value and (before := contest.length(runs.adam)) < steps:
            yield line((row.left + unit * before, bar.bottom), (row.left + unit * before, bar.top), "background", LINE)


class FixedAxes(Overlay):
    """The axes that Adam measures along, and the floor of the valley with its angle to them."""

    depth_in_picture = PATHS - 0.4

    def __init__(self, world: Ground, region: Box, start: Array) -> None:
        super().__init__(world)
        self._region, self._ground, self._side = region, world, math.copysign(1, start[0])
        self.grown, self.alone = Dial(0), Dial(0)
        """The first draws the axes. At 1 the second gives them the whole frame, with no figure for the angle."""

    def draw(self) -> Iterable[Mark]:
        origin, grown, measured = self.world.project((0, 0)), self.grown.value, 1 - phase(self.alone.value, 0, 0.3)
        region = self._region.toward(self._region._replace(right=-self._region.left), self.alone.value)
        names, degrees = [], self._ground.turned.value
        for axis, color in enumerate(DIRECTIONS):
            way = np.eye(2)[axis]
            tail, tip = (origin + grown * way * (corner - origin) for corner in (region[:2], region[2:]))
            yield arrow(tail, tip, color, 0.032)
            name = self.style.formula("xy"[axis])
            names.append(self.letter(name, tuple(tip - 0.2 * way[::-1]), (1, 1), 0.44, color, phase(grown, 0.7, 1)))
        way = turning(degrees)[0] * self._ground.magnification
        floor = origin + grown * self._side * np.outer((-1.1, 5.5), way / math.hypot(*way))
        yield Stroke([floor.tolist()], "text", THIN, 0.55, DASHED)
        yield from (mark for name in names for mark in name.on_plate())
        if degrees:  # on the side of the flag that the trails leave free
            ways = np.array([-self._side * turning(each)[0] for each in np.linspace(0, degrees, 20)])
            yield Stroke([(origin + 0.55 * ways).tolist()], "text", 1.4 * THIN, measured)
            places = (tuple(origin + 1.3 * ways[10] + (0, up)) for up in (0, 0.6, -0.6))
            alpha = phase(degrees, 0, 1) * measured
            angle = self.letter(f"{round(degrees)}°", (0, 0), size=0.36, alpha=alpha)
            yield from angle.clearest(places, region.grown(-0.1), [name.box for name in names]).on_plate()
