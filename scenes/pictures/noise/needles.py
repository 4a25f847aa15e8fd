"""What averaging makes of many errors."""

from collections.abc import Iterable

import numpy as np

from manim_momentum.drawing.lettering import LEFT
from manim_momentum.drawing.marks import Dots, Mark
from manim_momentum.drawing.shapes import BOLD, arrow
from manim_momentum.scenes.pictures.noise.jolt import ERROR
from manim_momentum.widgets import Box, Dial, Instrument, World
from manim_momentum.widgets.widget import Sketch
from optim.history import between
from optim.objective import Array

_FAN = 5


class Needles(Instrument):
    """The errors, and their moving average, on one scale. The last few of each stay as a fan."""

    def __init__(self, world: World, region: Box, errors: Array, average: Array) -> None:
        self._series, self.row = (errors, average), Dial(_FAN)
        self._scale = 0.6 * region.height / float(np.quantile(np.abs(errors), 0.99))
        super().__init__(world, region, Sketch(self._needles))

    def _needles(self) -> Iterable[Mark]:
        row, looks = self.row.value, (("each_error", ERROR), ("their_average", "momentum"))
        for place, series, (name, color) in zip(self.region.columns(1, 1), self._series, looks, strict=True):
            hub = np.array(place.at(0.72, 0.5))
            yield self.letter(self.style.say(name), place.at(0, 0.5), LEFT, 0.3, color, room=0.44 * place.width)
            for age in range(_FAN):
                yield arrow(hub, hub + self._scale * series[int(row) - age], color, 0.6 * BOLD, 0.35 * (1 - age / _FAN))
            yield arrow(hub, hub + self._scale * between(series, row), color, 1.4 * BOLD)
            yield Dots([hub.tolist()], 0.05, color)
