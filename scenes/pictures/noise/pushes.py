"""What each rule makes of one push."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from manim_momentum.drawing.lettering import LEFT
from manim_momentum.drawing.marks import Mark
from manim_momentum.drawing.shapes import BOLD, arrow, dashed
from manim_momentum.scenes.pictures.noise.jolt import ERROR
from manim_momentum.widgets import Box, Dial, Instrument, World
from manim_momentum.widgets.looks import method_label
from manim_momentum.widgets.widget import Sketch
from manim_momentum.words.numbers import rounded

_NAMES = 2.75
"""The width of the column of names."""
_MOST_ARROWS = 24


class PushRows(Instrument):
    """A push moves plain descent once. It moves momentum again at every step, shorter by γ each time."""

    def __init__(self, world: World, region: Box, gamma: float) -> None:
        self._gamma, self.once, self.again, self.averaged = gamma, Dial(0), Dial(0), Dial(0)
        super().__init__(world, region, Sketch(self._rows))

    def _rows(self) -> Iterable[Mark]:
        box, gamma, again, averaged = self.region, self._gamma, self.again.value, self.averaged.value
        left, upper, lower = box.left + _NAMES, box.at(0, 0.54)[1], box.at(0, 0.17)[1]
        unit = min(1.7, (box.width - _NAMES - 1.5) * (1 - gamma))
        yield self.letter(
            self.style.say("one_push_goes"),
            (left, box.top),
            (0, 1),
            color="muted",
            room=box.width - _NAMES,
        )
        yield self.letter(method_label("gd"), (box.left, upper), LEFT, 0.3, "gd", room=_NAMES - 0.15)
        yield arrow((left, upper), (left + self.once.value * unit, upper), ERROR, 1.7 * BOLD)
        if not again:
            return
        name = method_label("ema" if averaged > 0.1 else "momentum")
        yield self.letter(name, (box.left, lower), LEFT, 0.3, "momentum", min(8 * again, 1), _NAMES - 0.15)
        total = (1 - gamma * averaged) / (1 - gamma)
        shares = np.r_[1 - gamma ** np.arange(_MOST_ARROWS + 1), 1].clip(max=again)
        for age, (tail, tip) in enumerate(pairwise(shares)):
            yield arrow(
                (left + tail * total * unit, lower),
                (left + tip * total * unit, lower),
                "carried" if age else ERROR,
                1.7 * BOLD,
            )
            if age < 3 and (tip - tail) * total * unit > 0.45 and not averaged:
                middle = left + (tail + tip) / 2 * total * unit, lower + 0.1
                yield self.letter(
                    self.style.formula(("1", "γ", "γ^2")[age]), middle, (0.5, 0), color="carried" if age else ERROR
                )
        yield dashed((left + unit, upper + 0.2), (left + unit, lower - 0.25), "text")
        if again == 1:
            end = left + total * unit + 0.15, lower
            yield self.letter("×" + rounded(total, 3, trim=True), end, LEFT, 0.33, "momentum")
