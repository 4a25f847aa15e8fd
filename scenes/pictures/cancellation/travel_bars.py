"""How far each rider has gone across the valley so far."""

from collections.abc import Iterable, Sequence

import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.lettering import CAPTION, LABEL
from manim_momentum.drawing.marks import Mark, Panel
from manim_momentum.widgets import Instrument, Runner
from manim_momentum.widgets.looks import look_of
from manim_momentum.words.numbers import number


class TravelBars(Instrument):
    def __init__(self, riders: Sequence[Runner], region: Box) -> None:
        super().__init__(riders[0].world, region)
        self._riders = riders
        self._so_far = [np.r_[0, np.abs(np.diff(rider.run.positions[:, 1])).cumsum()] for rider in riders]
        self._most = max(so_far[self._last(rider)] for rider, so_far in zip(riders, self._so_far, strict=True))

    @staticmethod
    def _last(rider: Runner) -> int:
        """The count stops for a rider who has left the valley."""
        return int(min(np.ceil(rider.act.exit_step), rider.run.steps))

    def draw(self) -> Iterable[Mark]:
        yield from super().draw()
        region = self.region
        yield self.letter(self.style.say("travel_across"), region.at(0.5, 1), (0.5, 1), LABEL, room=region.width)
        columns = region.inset(0, 0.85, 0, 1.1).columns(*[1] * len(self._riders), gap=0.1)
        for rider, so_far, column in zip(self._riders, self._so_far, columns, strict=True):
            gone = float(np.interp(min(rider.clock.value, self._last(rider)), np.arange(len(so_far)), so_far))
            x, top = column.center[0], column.bottom + column.height * gone / self._most
            yield Panel(Box(x - 0.45, column.bottom, x + 0.45, top), rider.tint, 1, 0)
            yield self.letter(number(gone), (x, top + 0.1), (0.5, 0), CAPTION, rider.tint, room=column.width)
            name = look_of(rider.run).title
            yield self.letter(name, (x, column.bottom - 0.12), (0.5, 1), LABEL, rider.tint, room=column.width)
