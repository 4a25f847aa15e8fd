"""One step on a half-pipe, taken apart: the coast, the place where the slope is felt, and the push."""

import math
from collections.abc import Iterable, Iterator

from manim import Animation, AnimationGroup, Succession

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.lettering import LABEL
from manim_momentum.drawing.marks import Dots, Figure, Mark
from manim_momentum.drawing.shapes import BOLD, HAIR, arrow, line
from manim_momentum.widgets.clock import StepClock
from manim_momentum.widgets.dial import Dial, phase
from manim_momentum.widgets.half_pipe import HalfPipe
from manim_momentum.widgets.looks import looks_of
from manim_momentum.widgets.rider import Rider, standing
from manim_momentum.widgets.valley_board import rim_holding
from manim_momentum.widgets.widget import ARROWS, Widget
from manim_momentum.words.theme import Color
from optim.trajectory import Trajectory

ARROW_ROWS = 1.3


class SlowMotion(Widget):
    """Runs side by side, each on a large half-pipe with the arrows of the present step beneath it."""

    def __init__(self, region: Box, runs: tuple[Trajectory, ...], step: int, until: int) -> None:
        """It begins at `step`, and its ramps hold everything up to `until`."""
        super().__init__(region)
        self.clock, self.step = StepClock(step), Dial(step)
        self.coasted, self.felt, self.pushed = Dial(0), Dial(0), Dial(0)
        rim = rim_holding(
            [
                ys
                for run in runs
                for ys in (run.positions[: until + 1, 1], (run.positions[:-1] + run.carried)[:until, 1])
            ]
        )
        for place, run, look in zip(region.columns(*[1] * len(runs), gap=0.6), runs, looks_of(runs), strict=True):
            pipe = HalfPipe(place.inset(bottom=ARROW_ROWS), rim, look.title)
            self.add(pipe, _Parts(self, place, pipe, run, look.color), Rider(pipe, run, self.clock))

    def begin(self, step: int) -> None:
        for dial, value in ((self.step, step), (self.clock, step), (self.coasted, 0), (self.felt, 0), (self.pushed, 0)):
            dial.set_value(value)

    def freeze_at(self, step: int) -> None:
        """With the coast and the push in full view, and the move not yet made."""
        self.begin(step)
        for dial in (self.coasted, self.felt, self.pushed):
            dial.set_value(1)

    def whole_step(self, seconds: float) -> Animation:
        push = AnimationGroup(self.felt.to(1, 0.12 * seconds), self.pushed.to(1, 0.3 * seconds))
        return Succession(self.coasted.to(1, 0.33 * seconds), push, self.clock.run(self.step.value + 1, 0.37 * seconds))


class _Parts(Widget):
    depth_in_picture = ARROWS

    def __init__(self, motion: SlowMotion, region: Box, pipe: HalfPipe, run: Trajectory, color: Color) -> None:
        super().__init__(region)
        self.motion, self.pipe, self.run, self.tint = motion, pipe, run, color

    def draw(self) -> Iterable[Mark]:
        motion, run, pipe = self.motion, self.run, self.pipe
        step = int(motion.step.value)
        here, there = run.positions[step : step + 2, 1].tolist()
        coasted, probe = here + run.carried[step, 1], run.lookaheads[step, 1]
        moved, fading = motion.clock.value - step, 1 - 0.4 * phase(motion.clock.value - step, 0.5, 1)
        if probe != here and motion.coasted.value:
            speed = math.tanh(2.2 * (probe - here) / pipe.rim) * (1 - 0.6 * motion.felt.value)
            at = here + motion.coasted.value * (probe - here)
            ghost = standing(pipe, at, speed, self.tint, ghostly=True)
            yield Figure([ghost], 0.62 * phase(motion.coasted.value, 0, 0.25) * fading)
        if motion.felt.value:
            yield from self._slope_at(probe, motion.felt.value)
        yield from self._row(0, here, coasted, motion.coasted.value, "carried", "carried")
        yield from self._row(1, coasted, there, motion.pushed.value, "push", "push")
        yield from self._row(2, here, there, moved, self.tint, "velocity")

    def _slope_at(self, y: float, shown: float) -> Iterator[Mark]:
        point = self.pipe.place(y)
        along = self.pipe.place(y + 1e-3 * self.pipe.rim) - point
        reach = 0.55 * shown * along / abs(along)
        yield line(
            ((point - reach).real, (point - reach).imag),
            ((point + reach).real, (point + reach).imag),
            "push",
            1.3 * BOLD,
        )
        yield Dots([(point.real, point.imag)], 0.085 * shown, "push")

    def _row(self, row: int, start: float, end: float, grown: float, color: Color, name: str) -> Iterator[Mark]:
        if not grown:
            return
        box, pipe = self.box, self.pipe
        y = box.bottom + ARROW_ROWS - 0.24 - 0.42 * row
        tail, tip = (pipe.place(value).real for value in (start, start + grown * (end - start)))
        if row == 1 or (row == 0 and self.motion.pushed.value):
            yield line((tail, y - 0.42 * 2 * (row == 0)), (tail, y + 0.42 * row), "axis", HAIR)
        yield arrow((tail, y), (tip, y), color, 1.25 * BOLD)
        low, high = sorted(pipe.place(value).real for value in (start, end))
        on_right = box.right - high > low - box.left
        place, anchor = ((high + 0.18, y), (0, 0.5)) if on_right else ((low - 0.18, y), (1, 0.5))
        yield from (
            self.letter(self.style.formula(name), place, anchor, 1.15 * LABEL, color, phase(grown, 0.3, 0.8))
            .kept_in(box)
            .on_plate()
        )
