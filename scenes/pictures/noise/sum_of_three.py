"""One noisy move of momentum: what it keeps, the true push and the error, tip to tail."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from manim_momentum.drawing.lettering import LABEL
from manim_momentum.drawing.marks import Mark
from manim_momentum.drawing.shapes import BOLD, arrow
from manim_momentum.scenes.pictures.noise.jolt import ERROR
from manim_momentum.widgets import Box, Dial, Instrument, World
from manim_momentum.widgets.dial import phase
from manim_momentum.widgets.widget import Sketch

_JOINTS = np.array([(0.05, 0.72), (0.45, 0.8), (0.7, 0.45), (0.55, 0.16)])
"""A sketch, in shares of its panel. Real parts would often lie on top of each other."""
_PARTS = (
    ("what_it_keeps", "carried", (0.6, -1.2)),
    ("true_push_is", "push", (-0.15, -0.3)),
    ("error_is", ERROR, (-0.4, 0.8)),
)


_SYMBOLS = "carried", "push", "−ηε", "velocity"


class SumOfThree(Instrument):
    """`drawn` counts its arrows, of which the fourth is the move."""

    def __init__(self, world: World, region: Box) -> None:
        self.drawn = Dial(0)
        super().__init__(world, region, Sketch(self._arrows))

    def _arrows(self) -> Iterable[Mark]:
        joints = np.array([self.region.at(*joint) for joint in _JOINTS.tolist()])
        key, shown = self.style.say("symbols_are"), phase(self.drawn.value, 1, 2)
        yield self.letter(key, self.region.at(0.5, 0), (0.5, 0), color="muted", alpha=shown, room=self.region.width)
        ends = [*pairwise(joints), tuple(joints[[0, -1]])]
        parts = *_PARTS, ("the_move", "momentum", (1.3, 1.6))
        for index, ((tail, tip), (name, color, anchor), symbol) in enumerate(zip(ends, parts, _SYMBOLS, strict=True)):
            if share := phase(self.drawn.value - index, 0, 0.8):
                yield arrow(tail, tail + share * (tip - tail), color, 1.8 * BOLD)
                yield self.letter(
                    self.style.say(name) + " " + self.style.formula(symbol),
                    ((tail + tip) / 2).tolist(),
                    anchor,
                    1.15 * LABEL,
                    color,
                    share,
                    2.4,
                )
