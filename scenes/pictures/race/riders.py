"""The riders of a race. They keep clear of each other however many they are, and may ride a log that skips steps."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np
from manim import Animation, linear

from manim_momentum.drawing.box import CAPTION_STRIP
from manim_momentum.drawing.draped import Draped
from manim_momentum.drawing.figures.ball import rolled_to
from manim_momentum.drawing.marks import Dots, Figure, Mark
from manim_momentum.scenes.pictures.race.ground import TURN, Ground, approach
from manim_momentum.scenes.pictures.race.pace import RaceClock
from manim_momentum.widgets import Ball, Runner, Skater, StepClock
from manim_momentum.widgets.dial import Dial, phase
from manim_momentum.widgets.route import Look, Route
from manim_momentum.widgets.tracking import Memo
from manim_momentum.widgets.world.acting import FLIGHT, Hopping, Moment, Rolling
from manim_momentum.widgets.world.ball import RADIUS
from optim.geometry import directions
from optim.objective import Array
from optim.outcome import first_for_good
from optim.trajectory import Trajectory

MOST_SKATERS = 5
_FALL = 1.0
"""Seconds."""
_IN_FRONT = 100.0
_WITHOUT_MOMENTUM = ("adagrad", "rmsprop", "adadelta", "newton", "BFGS", "CG", "Nelder-Mead")


class _RowClock(StepClock):
    """It counts the rows of one run, which may be a log that skips steps."""

    def __init__(self, clock: RaceClock, route: Route) -> None:
        super().__init__()
        self._clock, self._route, self.pace = clock, route, clock.pace
        self._fall = math.inf, 0.0, 1.0

    def fall_from(self, row: float) -> None:
        """From that row it keeps a pace of its own, so that a fall is seen however fast the race has become."""
        clock, steps = self._clock, self._route.steps
        step = row if steps is None else float(np.interp(row, np.arange(len(steps)), steps))
        lands = clock.step_at(clock.share_at(step) + _FALL / clock.seconds)
        self._fall = step, row, FLIGHT / max(lands - step, 1e-6)

    def _read(self) -> float:
        step, (falls_at, row, pace) = self._clock.points.item(0), self._fall
        return row + (step - falls_at) * pace * (1 + 1e-9) if step > falls_at else self._route.row_at(step)


class Racer(Runner):
    """It falls where it leaves `bounds` for good. If it will come back, it is only out of sight for a while."""

    def __init__(self, field: "Field", run: Trajectory, look: Look, clock: RaceClock) -> None:
        self.route, self._field = Route(run.positions, look, run.logged_steps), field
        self.present = Dial(1)
        """At 0 it is only a dot at the true end of its trail."""
        own_clock = _RowClock(clock, self.route)
        super().__init__(field.world, run, own_clock, look.color)
        world = field.world
        act = Hopping if run.method in _WITHOUT_MOMENTUM else type(self.act)
        self.act = act(world.landscape, run.positions, field.build * world.rider_size, world.camera.toward_viewer(32))
        gone = first_for_good(~field.bounds.contains(run.positions))
        self.act.exit_step = math.inf if gone is None else self.act.crossing(max(gone, 1), field.bounds)
        if gone is not None:
            own_clock.fall_from(self.act.exit_step)
        self.path = self.trail._path = Draped(world.landscape, run.positions[: None if gone is None else gone + 1])

    def bounce(self, seconds: float, times: int = 1) -> Animation:
        return self._jumps.to(math.ceil(self._jumps.value) + times, seconds, rate_func=linear)

    def _aside(self) -> Array:
        return self._field.aside(self)

    def _on_its_path(self) -> Array:
        """In the function's terms."""
        return self._place() * self.world.landscape.unit

    def standing_at(self) -> Array:
        """In the function's terms. It is off its path while it makes way for another."""
        return (self._place() + self._aside()) * self.world.landscape.unit

    def _now(self) -> Moment:
        moment = super()._now()
        is_away = not moment.fallen and not self._field.bounds.contains(self._on_its_path())
        return moment._replace(fallen=1.0) if is_away else moment

    def draw(self) -> Iterable[Mark]:
        """While the words are about another, it fades out before it can pass behind them."""
        shown = self.present.value
        if self.light.value < 1 and self.style.presentation.has_strip:
            clear = phase(self.outline()[:, 1].min() - CAPTION_STRIP.top, -0.2, 0.3)
            shown *= max(clear, phase(self.light.value, 0.6, 1))
        yield from super().draw() if shown == 1 else [Figure(list(super().draw()), shown)] if shown else []
        if (absent := 1 - self.present.value) and not self.moment.fallen:
            place = [self.world.project(self._on_its_path()).tolist()]
            yield from (Dots(place, 0.15, "background", absent), Dots(place, 0.11, self.tint, absent))

    def nearness(self) -> float:
        """As a dot it is in front of every rider."""
        return super().nearness() + _IN_FRONT * (not self.present.value)

    def _shadow(self) -> Iterator[Mark]:
        if self.present.value > 0.5:
            yield from super()._shadow()

    @cached_property
    def way(self) -> Array:
        """The points of its whole trail that lie within the bounds."""
        points = self.path.up_to(self.act.progress(self.act.exit_step))[0]
        places = points[:, :2] * self.world.landscape.unit + self.world.window.center
        return points[self._field.bounds.grown(1e-9).contains(places)]


class _Skater(Racer, Skater):
    pass


class _Ball(Racer, Ball):
    @property
    def own_axes(self) -> Array:
        """From its place alone, since following its turns through a long run would be slow."""
        return rolled_to(self._place() * isinstance(self.act, Rolling), RADIUS * self.act.size, np.eye(3))


class Field:
    """Skaters who meet stand side by side, and balls in a ring. In lanes, they are balls that never meet."""

    def __init__(self, ground: Ground, looks: Sequence[Look], clock: RaceClock) -> None:
        world, bounds, runs, in_lanes = ground.world, ground.bounds, ground.runs, ground.in_lanes
        self.world, self.bounds, self._clock, count = world, bounds, clock, len(runs)
        self.has_skaters = count <= MOST_SKATERS and not in_lanes
        self.build = ground.build if self.has_skaters else float(np.interp(count, (1, 5, 12), (0.8, 0.62, 0.46)))
        """The riders' size, as a share of the usual."""
        self._apart = 0 if in_lanes else self.build * world.rider_size * (0.62 if self.has_skaters else 2.15 * RADIUS)
        self.turn = min(TURN + np.array([0, -20, 20, -40, 40]), key=lambda turn: self._unevenness(runs[0].start, turn))
        """Skaters who meet line up square to a camera at this turn."""
        row, winner = world.camera.toward_viewer(self.turn + 90), ground.race.finish.order[0]
        # Whoever comes first keeps its true place, and the others stand to either side of it in their order.
        onward = np.sign(row @ approach(world.landscape, runs[winner])) or 1
        ranks = np.argsort(ground.race.finish.order)
        self._seats, self._gives_way = (ranks + 1) // 2, ranks[:, None] > ranks
        in_a_row = np.outer(onward * self._seats * (-1.0) ** ranks, row)
        seats = in_a_row if self.has_skaters else directions(2, count)
        self._biases = _units(seats[:, None] - seats)
        self._asides: Memo[Array] = Memo()
        kind = _Skater if self.has_skaters else _Ball
        self.riders: list[Racer] = [kind(self, run, look, clock) for run, look in zip(runs, looks, strict=True)]

    def _unevenness(self, start: Array, turn: float) -> float:
        """Of a starting line, with a little against a turn away from the main shot."""
        world = self.world
        line = np.outer(np.linspace(-1, 1, 7) * world.rider_size, world.camera.toward_viewer(turn + 90))
        heights = world.landscape.level_under(world.landscape.scaled(start) + line)
        return float(np.ptp(heights)) / world.rider_size + abs(turn - TURN) / 100

    def outlines_at(self, step: float) -> Array:
        """For a shot: where the riders stand at some step, once they have made way for each other."""
        now = self._clock.value
        self._clock.set_value(step)
        hulls = [
            rider.hull(rider.act.at(rider.clock.value, 1, self.aside(rider)).stance)
            for rider in self.riders
            if not rider.moment.fallen
        ]
        self._clock.set_value(now)
        return np.vstack([np.zeros((0, 3)), *hulls])

    def aside(self, rider: Racer) -> Array:
        return self._asides.get(self._making_way)[self.riders.index(rider)] if self._apart else np.zeros(2)

    def _making_way(self) -> Array:
        least = self._apart * self.world.figure_scale
        places = np.array([rider._place() for rider in self.riders])
        is_there = np.array([rider.clock.value < rider.act.exit_step for rider in self.riders])
        away = (places[:, None] - places).clip(-1e6, 1e6)
        if self.has_skaters:  # they are tall, so one hides another from further off than beside it
            depth = self.world.camera.toward_viewer(TURN)
            away -= 0.4 * (away @ depth)[..., None] * depth
        closeness = (1 + np.cos(np.pi * (np.hypot(*away.T) / (1.6 * least)).clip(max=1))) / 2 * is_there
        pushes = _units(away + 0.8 * least * self._biases) * closeness[..., None] * least
        if self.has_skaters:
            total = (pushes * self._gives_way[..., None]).sum(axis=1)
            return _units(total) * np.minimum(np.hypot(*total.T), self._seats * least)[:, None]
        return pushes.sum(axis=1) / 2 * (0.5 + 0.5 / (closeness.sum(axis=1, keepdims=True) - 1).clip(1))


def _units(vectors: Array) -> Array:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-12)
