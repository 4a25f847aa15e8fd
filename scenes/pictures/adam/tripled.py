"""Why Adam ignores the scale of the loss: the factor stands above the line and below it."""

from collections.abc import Iterable

import numpy as np

from manim_momentum.drawing import Fill, Mark, line
from manim_momentum.drawing.shapes import LINE, THIN
from manim_momentum.scenes.pictures.adam.gauges import AVERAGE, USUAL
from manim_momentum.widgets import Box, Dial, Instrument, World
from manim_momentum.widgets.widget import Sketch
from optim.experiments.adam import STEEPER


class Tripled(Instrument):
    """The factors are crossed out as `struck` turns."""

    def __init__(self, world: World, region: Box) -> None:
        self.struck = Dial(0)
        super().__init__(world, region, Sketch(self._fraction))

    def _fraction(self) -> Iterable[Mark]:
        box, say, struck = self.region, self.style.say, self.struck.value
        lead = self.letter(say("one_step") + " = " + self.style.formula("η"), box.at(0, 0.5), (0, 0.5), 0.36, room=1.5)
        left = lead.box.right + 0.15
        right = left
        for key, color, up in ("average_push", AVERAGE, 0.77), ("usual_size", USUAL, 0.23):
            factor = self.letter(f"{STEEPER} ×", (left, box.at(0, up)[1]), (0, 0.5), 0.36, alpha=1 - 0.25 * struck)
            x, y = factor.box.at(1, 0.5)
            name = self.letter(say(key), (x + 0.12, y), (0, 0.5), 0.36, color, room=box.right - x - 0.12)
            right = max(right, name.box.right)
            yield from (factor, name)
            ends = np.array([factor.box.at(0, 0.1), factor.box.at(struck, 0.1 + 0.8 * struck)])
            yield Fill(
                [np.vstack([ends - (0, LINE), np.add(ends[::-1], (0, LINE))]).tolist()], "unstable", min(9 * struck, 1)
            )
        yield from (lead, line((left, box.center[1]), (right, box.center[1]), "text", THIN))
