"""A skater who rides a run's y coordinate on a half-pipe."""

import cmath
import math
from collections.abc import Iterable

import numpy as np

from manim_momentum.drawing.box import SAFE
from manim_momentum.drawing.figures.flat import flat_skater, riding
from manim_momentum.drawing.figures.poses import FLAIL
from manim_momentum.drawing.figures.skater import WHEELBASE
from manim_momentum.drawing.marks import Dots, Figure, Mark
from manim_momentum.drawing.shapes import exit_mark
from manim_momentum.widgets.dial import Dial, phase
from manim_momentum.widgets.half_pipe import HalfPipe
from manim_momentum.widgets.looks import look_of
from manim_momentum.widgets.widget import MARKERS, Widget
from manim_momentum.words.theme import Color
from optim.history import between
from optim.trajectory import Trajectory

FLIGHT = 2.2
"""How many steps of the clock a skater's exit lasts."""
_MOST_MARKS = 40


def standing(pipe: HalfPipe, y: float, speed: float, color: Color, kick: float = 0.0) -> Figure:
    """A skater with both wheels on the ramp. `kick` runs from 0 to 1 through one push of the back foot."""
    slope = 2 * pipe.rise * y / pipe.rim / pipe.half_width
    reach = WHEELBASE * pipe.skater_height / 2 / math.hypot(1, slope) * pipe.rim / pipe.half_width
    back, front = pipe.place(y - reach), pipe.place(y + reach)
    place, frame = (back + front) / 2, (front - back) / abs(front - back) * pipe.skater_height
    return flat_skater(place, frame, riding(speed, kick), color, speed)


class Rider(Widget):
    """A skater who rides a run's y on a `HalfPipe`. Without momentum, it stops at every step and kicks off again."""

    depth_in_picture = MARKERS

    def __init__(self, pipe: HalfPipe, run: Trajectory, clock: Dial, color: Color | None = None) -> None:
        super().__init__(pipe.box)
        self.pipe, self.clock, self.ys = pipe, clock, run.positions[:, 1]
        self.tint = color or look_of(run).color
        self.kicks = not getattr(run.rule, "gamma", 1)
        self.exit_step = self._exit_step()

    def _exit_step(self) -> float | None:
        """When the run first crosses the rim."""
        if not len(outside := np.flatnonzero(np.abs(self.ys) > self.pipe.rim)):
            return None
        before, after = self.ys[outside[0] - 1 : outside[0] + 1]
        return outside[0] - 1 + (math.copysign(self.pipe.rim, after) - before) / (after - before)

    def _speed(self, step: float) -> float:
        if self.kicks:
            move = between(self.ys, int(step) + 1) - between(self.ys, int(step))
            move *= math.sin(math.pi * (step % 1)) ** 0.6
        else:
            move = (between(self.ys, step + 0.3) - between(self.ys, step - 0.3)) / 0.6 * min(1, 4 * step)
        return math.tanh(2.2 * move / self.pipe.rim)

    def draw(self) -> Iterable[Mark]:
        step = min(self.clock.value, self.exit_step or math.inf, len(self.ys) - 1)
        for y in self.ys[: min(int(step) + 1, _MOST_MARKS)]:
            point = self.pipe.place(y)
            yield Dots([(point.real, point.imag)], 0.05, self.tint)
        if self.exit_step is None or self.clock.value <= self.exit_step:
            kick = (step % 1) / 0.7 if self.kicks else 0
            yield standing(self.pipe, float(between(self.ys, step)), self._speed(step), self.tint, kick)
        else:
            flight = min(FLIGHT, len(self.ys) - 1 - self.exit_step) or FLIGHT
            yield from self._flight(min((self.clock.value - self.exit_step) / flight, 1))

    def _flight(self, share: float) -> Iterable[Mark]:
        """Up from the rim in a somersault, shrinking into the distance."""
        assert self.exit_step is not None
        pipe, side = self.pipe, math.copysign(1, between(self.ys, self.exit_step))
        rim, size = pipe.place(side * pipe.rim), pipe.skater_height
        heading = complex(side * pipe.half_width, 2 * pipe.rise)
        heading /= abs(heading)
        if share < 1:
            board = heading * side
            frame = board * cmath.rect(size * (1 - 0.55 * share), side * 5.5 * share)
            middle = rim + 0.5j * board * size + complex(side * 1.1 * share, 1.5 * share - 1.35 * share**2) * size
            middle = complex(min(max(middle.real, SAFE.left), SAFE.right), middle.imag)
            pose = riding(side * 0.6).toward(FLAIL, phase(share, 0, 0.4))
            figure = flat_skater(middle - 0.5j * frame, frame, pose, self.tint, upright=0)
            yield Figure(figure.marks, 1 - phase(share, 0.65, 1))
        mark = rim + 0.42 * heading
        yield Figure([exit_mark((mark.real, mark.imag), (heading.real, heading.imag), self.tint)], phase(share, 0.5, 1))
