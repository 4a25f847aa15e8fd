"""A rider's next move along the valley, as what it keeps and the new push."""

from collections.abc import Iterable

import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.lettering import LABEL
from manim_momentum.drawing.marks import Mark
from manim_momentum.drawing.shapes import BOLD, arrow, line
from manim_momentum.widgets import Overlay, Runner
from manim_momentum.widgets.world.tag import plate
from optim.history import between


class AlongParts(Overlay):
    """Rightward is from the start toward the flag. A move of `longest` reaches the edge of `region`."""

    def __init__(self, rider: Runner, region: Box, longest: float) -> None:
        super().__init__(rider.world)
        self._rider, self._region, run = rider, region, rider.run
        self._room = region.inset(left=2.7)
        scale = -np.sign(run.start[0]) * self._room.width / 2 / longest
        self._parts = (scale * np.column_stack([run.carried[:, 0], run.pushes[:, 0]])).clip(
            -self._room.width / 2, self._room.width / 2
        )

    def occupied(self) -> list[Box]:
        return [self._region]

    def draw(self) -> Iterable[Mark]:
        yield plate(self._region)
        middle, rows = self._room.center[0], self._region.rows(1, 1, gap=0)
        yield line((middle, self._region.bottom), (middle, self._region.top), "muted")
        parts = between(self._parts, min(self._rider.clock.value, self._rider.act.exit_step))
        for length, row, color, name in zip(parts, rows, ("carried", "push"), ("old_along", "new_along"), strict=True):
            y = row.center[1]
            yield self.letter(self.style.say(name), (row.left, y), (0, 0.5), LABEL, color, room=2.6)
            yield arrow((middle, y), (middle + length, y), color, 2 * BOLD)
