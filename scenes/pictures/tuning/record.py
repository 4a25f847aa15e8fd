"""How far the riders on springs are from rest, step by step."""

from collections.abc import Iterable, Sequence

import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.marks import Mark, Stroke
from manim_momentum.drawing.polyline import clip
from manim_momentum.drawing.shapes import BOLD, line
from manim_momentum.widgets import Dial, Instrument, Runner
from manim_momentum.widgets.widget import Sketch


class Record(Instrument):
    """Each rider's distance from the flag, as far as it has ever ridden."""

    def __init__(self, riders: Sequence[Runner], region: Box, reached: Sequence[Dial]) -> None:
        self._riders, self._reached = riders, reached
        super().__init__(riders[0].world, region, Sketch(self._curves))

    def _curves(self) -> Iterable[Mark]:
        box, say = self.region.inset(right=0.9), self.style.say
        yield line(box.at(0, 0.5), box.at(1, 0.5), "flag")
        yield self.letter(say("step") + " →", (box.right + 0.05, box.center[1]), (0, 0.5), room=0.85)
        yield self.letter(say("from_the_flag"), self.region.at(1, 1), (1, 1), color="muted", room=0.5 * box.width)
        for rider, reached in zip(self._riders, self._reached, strict=True):
            shares = rider.run.positions[: int(reached.value) + 1, 0] / rider.run.start[0]
            xs = box.left + box.width * np.arange(len(shares)) / rider.run.steps
            yield Stroke(clip(np.c_[xs, box.center[1] + box.height * shares / 2.1], box), rider.tint, BOLD)
