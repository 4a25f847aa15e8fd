"""The valley's cross-section, as a ramp."""

from collections.abc import Iterable

import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.lettering import LABEL, SMALL
from manim_momentum.drawing.marks import Dots, Fill, Mark, Stroke
from manim_momentum.drawing.shapes import HAIR
from manim_momentum.widgets.axis import Axis
from manim_momentum.widgets.plot import TICK_ROW, TITLE_ROW
from manim_momentum.widgets.widget import Widget
from manim_momentum.words.phrase import Phrase

STEEPEST = 1.7
"""The slope at the rim. The ramp is the true parabola, with its height scaled to give this."""


class HalfPipe(Widget):
    """The valley's cross-section as a ramp, which spans y from −`rim` to `rim`."""

    def __init__(self, region: Box, rim: float, title: Phrase | None = None) -> None:
        super().__init__(region)
        self.rim, self.title = rim, title

    @property
    def half_width(self) -> float:
        """Without the deck at either side."""
        return self.box.width / 2 - 0.055 * self.box.width

    @property
    def ground(self) -> float:
        return self.box.bottom + TICK_ROW

    @property
    def floor(self) -> float:
        return self.ground + 0.12

    @property
    def _room(self) -> float:
        return self.box.top - TITLE_ROW - self.floor

    @property
    def skater_height(self) -> float:
        return min(0.4 * self.half_width + 0.6, 0.58 * self._room, 1.9)

    @property
    def rise(self) -> float:
        return min(STEEPEST * self.half_width / 2, self._room - 0.66 * self.skater_height)

    def place(self, y: float) -> complex:
        """The point of the ramp above `y`, as a complex number. Past the rim, the parabola goes on."""
        share = y / self.rim
        return complex(self.box.center[0] + share * self.half_width, self.floor + self.rise * share**2)

    def draw(self) -> Iterable[Mark]:
        box, top = self.box, self.floor + self.rise
        ramp = [(point.real, point.imag) for point in map(self.place, np.linspace(-self.rim, self.rim, 49))]
        outline = [(box.left, top), *ramp, (box.right, top)]
        yield Fill(
            [[(box.left, self.ground), *outline, (box.right, self.ground)]], self.style.theme.mix("high", "low", 0.42)
        )
        yield Stroke([[(x, self.ground), (x, y)] for x, y in ramp[::4]], "contour", HAIR, 0.22)
        yield Stroke([outline], "ramp", 0.04)
        yield Dots([ramp[0], ramp[-1]], 0.045, "ramp")
        name = self.letter(self.style.formula("y"), (box.right, box.bottom), (1, 0))
        yield name
        taken = [name.box]
        for y, text in sorted(Axis(-self.rim, self.rim).ticks(4), key=lambda tick: abs(tick[0])):
            tick = self.letter(text, (self.place(y).real, self.ground - 0.11), (0.5, 1), SMALL, "muted")
            if box.covers(tick.box) and all(tick.box.gap_to(other) > 0.12 for other in taken):
                taken.append(tick.box)
                yield tick
        if self.title:
            yield self.letter(self.title, box.at(0.5, 1), (0.5, 1), LABEL, "muted", room=box.width)
