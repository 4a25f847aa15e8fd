"""Why errors add as squares: one that points any way is sideways on average, and so Pythagoras applies."""

import cmath
import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from manim_momentum.drawing.lettering import CENTER, FORMULA
from manim_momentum.drawing.marks import Dots, Fill, Mark, Stroke
from manim_momentum.drawing.shapes import BOLD, DASHED, LINE, THIN, arrow
from manim_momentum.scenes.pictures.noise.jolt import ERROR
from manim_momentum.widgets import Box, Dial, Overlay, World
from manim_momentum.widgets.dial import phase
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.theme import Color
from optim.geometry import circle

_WIDTH, _ERROR = 2.1, 1.2
"""In the frame's units. It is a sketch, in which the error is drawn larger than life."""


def _points(places: Iterable[complex]) -> list[tuple[float, float]]:
    return [(place.real, place.imag) for place in places]


def _square_on(start: complex, end: complex, grown: float) -> list[complex]:
    """It lies to the left of the way from `start` to `end`."""
    out = 1j * grown * (end - start)
    return [start, end, end + out, start + out]


class Triangle(Overlay):
    """It stands on the minimum. At last the error's square flies to `home`."""

    def __init__(self, world: World, home: Box) -> None:
        super().__init__(world)
        self._landing = [complex(*home.at(*corner)) for corner in ((0, 1), (0, 0), (1, 0), (1, 1))]
        self.reached, self.spun, self.squared, self.summed, self.sent = (Dial(0) for _ in range(5))

    def _square(
        self, corners: Sequence[complex], name: Phrase, color: Color, named: float, alpha: float
    ) -> Iterator[Mark]:
        ring = _points([*corners, corners[0]])
        yield Fill([ring], self.style.theme.mix("background", color, 0.16), alpha)
        yield Stroke([ring], color, THIN, alpha)
        if named:
            [middle], side = _points([sum(corners) / 4]), abs(corners[1] - corners[0])
            yield self.letter(name, middle, CENTER, FORMULA, "text", named * alpha, side - 0.15)

    def draw(self) -> Iterable[Mark]:
        say, sent, spun = self.style.say, self.sent.value, self.spun.value
        kept, minimum = 1 - phase(sent, 0, 0.4), complex(*self.world.project(np.zeros(2)))
        run = minimum + _WIDTH * phase(self.reached.value, 0, 0.6)
        error = _ERROR * phase(self.reached.value, 0.6, 1) * cmath.exp(1.25j * math.tau * spun)
        moved, squared, summed = run + error, self.squared.value, self.summed.value
        width_name, error_name = say("width_squared").colored("momentum"), say("error_squared").colored(ERROR)
        if summed:
            both = width_name + " + " + error_name
            yield from self._square(_square_on(minimum, moved, summed), both, "text", phase(summed, 0.9, 1), kept)
        if squared:
            named = phase(squared, 0.9, 1)
            yield from self._square(_square_on(run, minimum, squared), width_name, "momentum", named, kept)
            start = np.array(_square_on(moved, run, squared))
            flying = (start + sent * (np.array(self._landing) - start)).tolist()
            yield from self._square(flying, error_name, ERROR, named * kept, 1)
        ways = circle(49) * _ERROR + (run.real, run.imag)
        yield Stroke([ways.tolist()], ERROR, THIN, phase(spun, 0, 0.1) * (1 - phase(squared, 0, 0.4)), DASHED)
        corner = [run - 0.22, run - 0.22 + 0.22j, run + 0.22j]
        yield Stroke([_points(corner)], "text", THIN, kept * phase(spun, 0.97, 1))
        yield Stroke([_points([minimum, run])], "momentum", 2 * LINE, kept)
        yield Stroke([_points([minimum, moved])], "text", LINE, kept * phase(spun, 0, 0.05))
        tail, tip = _points([run, moved])
        yield arrow(tail, tip, ERROR, 1.5 * BOLD, kept)
        yield Dots([tail], 0.11, "momentum", kept)
