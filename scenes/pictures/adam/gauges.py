"""A gauge for each direction: its recent pushes as bars, their usual size as a band, and the step that results."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from manim import Animation

from manim_momentum.drawing import Dots, Figure, Fill, Lettering, Mark, Panel, Stroke, arrow, dashed, line
from manim_momentum.drawing.box import Box
from manim_momentum.drawing.lettering import SMALLEST
from manim_momentum.drawing.polyline import split
from manim_momentum.drawing.shapes import BOLD, LINE, THIN
from manim_momentum.scenes.pictures.adam.arrows import DIRECTIONS, in_brief
from manim_momentum.scenes.pictures.adam.squares import poured
from manim_momentum.widgets import Dial, Overlay, Runner, StepClock, World, pause, then, together
from manim_momentum.widgets.dial import phase
from manim_momentum.widgets.widget import MARKERS
from optim.experiments.adam import RIDE, Pushes
from optim.history import between
from optim.objective import Array

USUAL, AVERAGE = "ghost", "carried"
"""The colours of the bottom and the top of the fraction."""
BARS = 24
_HEADING, _STEP_COLUMN, _AT_ONCE = 0.5, 1.05, 1e-3
_FULL_STEP = 0.8
"""The length of a step of η, as a share of the height above the baseline."""


class _Shown(NamedTuple):
    rider: Runner
    pushes: Pushes

    @property
    def up(self) -> Array:
        """The way of the first push, on each axis."""
        return np.copysign(1, self.pushes.felt[0])


class Gauges(Overlay):
    """Each has a scale of its own, which the figure for its usual size gives."""

    depth_in_picture = MARKERS + 0.8

    def __init__(self, world: World, region: Box, alone: Box, large: Box, clock: StepClock) -> None:
        """The two share `region`, until one is shown by itself in `alone`. For a close look, one grows to `large`."""
        super().__init__(world)
        self._clock, self._halves, self._alone = clock, region.rows(1, 1, gap=0.12)[::-1], alone
        self._large, self._enlarged = large, Dial(0)
        self._runs: list[_Shown] = []
        self._which, self._felt, self._centred, self._merged = Dial(0), Dial(0), Dial(0), Dial(0)
        self._log_heights, self._alphas = (Dial(0), Dial(0)), (Dial(1), Dial(1))
        self.summed, self.banded, self.stepped, self.averaged = Dial(0), Dial(0), Dial(0), Dial(0)
        """The first pours the pushes' squares into one. The others draw the band, the step and the average."""

    @property
    def _cards(self) -> list[Box]:
        along, across = (half.toward(self._alone, self._merged.value) for half in self._halves)
        return [along, across.toward(self._large, self._enlarged.value)]

    def enlarge(self, seconds: float) -> Animation:
        """The gauge across the valley, while the other makes way."""
        return together(self._alphas[0].to(0, 0.4 * seconds), self._enlarged.to(1, seconds))

    def shrink(self, seconds: float) -> Animation:
        return then(self._enlarged.to(0, 0.7 * seconds), self._alphas[0].to(1, 0.3 * seconds))

    def only(self, axis: int, seconds: float = 0.8) -> Animation:
        going, coming = self._alphas[1 - axis].to(0, seconds / 2), self._alphas[axis].to(1, seconds / 2)
        return then(going, together(coming, self._merged.to(1, seconds / 2)))

    def watch(self, rider: Runner, pushes: Pushes) -> Animation:
        self._runs.append(_Shown(rider, pushes))
        return together(self._which.to(len(self._runs) - 1, _AT_ONCE), self._felt.to(0, _AT_ONCE))

    def fit(self, first: int, last: int, seconds: float = _AT_ONCE, is_shared: bool = False) -> Animation:
        """Take the scale that holds some steps of the run that is watched."""
        pushes = self._runs[-1].pushes
        rows = slice(max(first, 0), last)
        felt = pushes.felt[rows] * self._runs[-1].up
        band = pushes.usual[rows].max(axis=0).clip(1e-300)
        is_two_sided = bool((felt < -0.12 * band).any())
        # One wild push must not dwarf the rest.
        heights = np.abs(felt).max(axis=0).clip(band, (1.75 if is_two_sided else 3) * band)
        heights = np.full(2, heights.max()) if is_shared else heights
        zooms = (dial.to(math.log(height), seconds) for dial, height in zip(self._log_heights, heights, strict=True))
        return together(*zooms, self._centred.to(is_two_sided, seconds))

    def feel(self, steps: range, seconds: float) -> Animation:
        """For each step: the pushes fly in from the skater, and then it moves."""
        return then(
            pause(0), *(then(self._felt.to(at + 1, seconds), self._clock.run(at + 1, 0.3 * seconds)) for at in steps)
        )

    def rewind(self, seconds: float) -> Animation:
        """It goes with the clock's, and takes a scale that holds the first pushes again."""
        return together(self._felt.to(0, seconds), self.fit(0, RIDE, 0.5 * seconds) if self._runs else pause(0))

    @property
    def _shown(self) -> _Shown:
        return self._runs[round(self._which.value)]

    def label(self, key: str, axis: int | None = None) -> Lettering:
        """The name of a part, in a gauge's heading: "usual_size", "the_slope", "average_push" or "one_step".

        With no axis, in that of the gauge that is shown by itself.
        """
        card = self._alone if axis is None else self._cards[axis]
        x, color, room = {
            "usual_size": (card.left + 1.85, USUAL, 1.3),
            "the_slope": (card.right - _STEP_COLUMN - 0.35, "push", 1.1),
            "average_push": (card.right - _STEP_COLUMN - 0.35, AVERAGE, 1.1),
            "one_step": (card.right - 0.45, "text", 0.7),
        }[key]
        is_total = key == "usual_size" and self._shown.pushes.kept == 1
        return self.letter(
            self.style.say("root_total" if is_total else key), (x, card.top - 0.28), size=0.27, color=color, room=room
        )

    def draw(self) -> Iterable[Mark]:
        count = min(max(self._felt.value, self._clock.value), len(self._shown.pushes.felt))
        cards = [(axis, alpha) for axis in (0, 1) if (alpha := self._alphas[axis].value)]
        if self._merged.value == 1:
            yield Panel(self._alone, "background", 0.93, 0.14)
        else:
            yield from (Panel(self._cards[axis], "background", 0.93 * alpha, 0.14) for axis, alpha in cards)
        for axis, alpha in cards:
            marks = [*self._heading(axis, count), *self._gauge(axis, count)]
            yield from marks if alpha == 1 else [Figure(marks, alpha)]

    def _heading(self, axis: int, count: float) -> Iterator[Mark]:
        card, pushes, averaged = self._cards[axis], self._shown.pushes, self.averaged.value
        name = self.style.say(f"{DIRECTIONS[axis]}_word")
        yield self.letter(name, (card.left + 0.18, card.top - 0.28), (0, 0.5), 0.32, DIRECTIONS[axis], room=1.1)
        alphas = {
            "usual_size": phase(self.banded.value, 0, 0.5),
            "the_slope": 1 - phase(averaged, 0, 0.2),
            "average_push": phase(averaged, 0.2, 0.4),
            "one_step": self.stepped.value,
        }
        yield from (Figure([self.label(key, axis)], alpha) for key, alpha in alphas.items() if alpha)
        if count >= 1 and (alpha := alphas["usual_size"]):
            size, beside = in_brief(pushes.usual[int(count) - 1, axis]), self.label("usual_size", axis).box
            sign = "= " * (pushes.kept == 1)  # or the root sign would seem to cover the figure
            place = beside.right + 0.1, beside.center[1]
            yield self.letter(sign + size, place, (0, 0.5), 0.27 if len(size) < 7 else SMALLEST, USUAL, alpha)

    def _gauge(self, axis: int, count: float) -> Iterator[Mark]:
        pushes, plot = self._shown.pushes, self._cards[axis].inset(0.18, 0.1, _STEP_COLUMN, _HEADING + 0.06)
        base = plot.bottom + plot.height * (0.08 + 0.42 * self._centred.value)
        unit = (plot.top - base) / math.exp(self._log_heights[axis].value)
        up, pitch = unit * float(self._shown.up[axis]), plot.width / min(max(count, 7), BARS)
        rows = np.arange(max(math.ceil(count) - BARS, 0), math.ceil(count))
        xs = plot.right - pitch * (max(count, 1) - rows - 0.5)
        is_flying = self._felt.value > self._clock.value and count % 1 > 0
        grown = phase(count % 1, 0.8, 1) if is_flying else phase(count % 1 or 1.0, 0, 0.35)

        def heights(values: Array) -> Array:
            return (base + values).clip(plot.bottom, plot.top)

        def curve(values: Array) -> Array:
            """Through the bars, and on to the right edge. The newest value takes over as its bar grows."""
            now = between(values[:, axis], rows[-1] - 1 + grown)
            places = np.r_[xs[0] - pitch / 2, xs, plot.right].clip(plot.left, plot.right)
            return np.column_stack([places, np.r_[values[rows[0], axis], values[rows[:-1], axis], now, now]])

        yield line((plot.left, base), (plot.right + _STEP_COLUMN - 0.3, base), "axis", THIN)
        if not len(rows):
            return
        if banded := self.banded.value * (grown if count < 1 else 1):
            along, sizes = curve(pushes.usual).T
            edges = [np.c_[along, base + side * banded * unit * sizes] for side in (1, -1)]
            outline = plot.nearest(np.vstack([edges[0], edges[1][::-1]]))
            yield Fill([outline.tolist()], USUAL, 0.2)
            for edge, alpha in zip(edges, (1, self._centred.value), strict=True):
                yield Stroke(split(edge, plot.grown(0.01).contains(edge)), USUAL, LINE, alpha)
        tips = heights(up * pushes.felt[rows, axis]).tolist()
        lit = 1 - 0.75 * phase(self.summed.value, 0, 0.1) * (1 - self.banded.value)
        for row, x, tip in zip(rows.tolist(), xs.tolist(), tips, strict=True):
            if row == rows[-1] and is_flying:
                yield self._flight(axis, row, (min(x, plot.right - pitch / 2), base), tip, count % 1)
            elif plot.left < x < plot.right + 0.12:  # a narrow bar shows as soon as its step begins
                low, high = sorted((base, base + (tip - base) * (grown if row == rows[-1] else 1)))
                weight = 0.25 + 0.75 * pushes.kept ** max(count - 1 - row, 0) if pushes.kept else 0.7
                yield Panel(Box(x - 0.33 * pitch, low, x + 0.33 * pitch, high), DIRECTIONS[axis], weight * lit, 0)
        if self.summed.value and self.banded.value < 1:
            bars, name = np.subtract(tips, base), self.letter(self.style.say("root_total"), (0, 0), (0, 1), 0.45, USUAL)
            yield from poured(
                xs, base, bars, 0.66 * pitch, self.summed.value, DIRECTIONS[axis], 1 - self.banded.value, name
            )
        if count >= 1:
            averaged = self.averaged.value
            along, values = curve(pushes.average if averaged else pushes.felt).T
            top = np.c_[along, heights(up * values)].tolist()
            if averaged:
                top = top[: max(round(averaged * len(top)), 1)]
                yield from (Stroke([top], "background", 2 * BOLD), Stroke([top], AVERAGE, 1.2 * BOLD))
            yield Dots(top[-1:], 0.075, AVERAGE if averaged else "push")
            step = between(pushes.steps[:, axis], rows[-1] - 1 + grown) * math.copysign(1, up)
            yield from self._step(plot, base, float(step))

    def _step(self, plot: Box, base: float, step: float) -> Iterator[Mark]:
        """One that is too long for the gauge is drawn with a break in it."""
        x, full, shown = plot.right + 0.45, _FULL_STEP * (plot.top - base), self.stepped.value
        if not shown:
            return
        yield dashed((x - 0.22, base + full), (x + 0.22, base + full), "text", shown)
        yield self.letter(self.style.formula("η"), (x + 0.27, base + full), (0, 0.5), 0.3, alpha=shown, room=0.4)
        tip, tint = base + shown * step * full, self._shown.rider.tint
        end = min(max(tip, plot.bottom), plot.top)
        yield arrow((x, base), (x, end), tint, 0.11)
        if end != tip:
            middle = (base + end) / 2
            yield line((x - 0.15, middle - 0.06), (x + 0.15, middle + 0.06), "background", 0.09)

    def _flight(self, axis: int, row: int, foot: tuple[float, float], tip: float, share: float) -> Mark:
        """A push grows from the skater, and swings upright on its way to its bar."""
        rider, pushes = self._shown
        place, flown = rider.run.positions[row], phase(share, 0.4, 0.95)
        there, ahead = self.world.project([place, place + np.eye(2)[axis] * pushes.steps[row] * rider.run.rule.lr])
        tail, heading = there + flown * (foot - there), math.atan2(*(ahead - there)[::-1])
        heading += flown * math.remainder(math.copysign(math.pi / 2, tip - foot[1]) - heading, math.tau)
        length = abs(tip - foot[1]) * phase(share, 0, 0.3) * (1 + 0.8 * self._centred.value * (1 - flown))
        return arrow(tail, tail + length * np.array([math.cos(heading), math.sin(heading)]), DIRECTIONS[axis], 0.1)
