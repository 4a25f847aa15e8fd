"""How far each method has gone across the valley, and how far it still is from the flag."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.lettering import LABEL
from manim_momentum.drawing.marks import Mark, Panel
from manim_momentum.widgets import Instrument, Runner, World
from manim_momentum.words.numbers import number
from optim.objective import Array

METHODS = "gd", "momentum"
_BEYOND = 1.15
"""A bar may be this much longer than the usual longest, before it runs off its scale."""


def measures(paths: Sequence[Array]) -> Array:
    """For each path, its travel across and the distance of its end from the minimum."""
    return np.array([(np.abs(np.diff(path[:, 1])).sum(), np.hypot(*path[-1])) for path in paths])


class TravelBars(Instrument):
    def __init__(
        self, world: World, region: Box, paths: Callable[[], Sequence[Array]], lr: Callable[[], float], longest: Array
    ) -> None:
        """`paths` and `lr` may read dials. `longest` is the usual most of each measure."""
        super().__init__(world, region)
        self._paths, self._lr, self.longest = paths, lr, longest

    @classmethod
    def of_riders(cls, riders: Sequence[Runner], region: Box) -> "TravelBars":
        """They grow with the riders' clock, until a rider flies out."""
        held = [rider.run.positions[: int(min(rider.act.exit_step + 1, rider.run.steps)) + 1] for rider in riders]
        first = riders[0]

        def so_far() -> list[Array]:
            return [path[: first.clock.step + 1] for path in held]

        longest = np.array([measures(held)[:, 0].max(), np.hypot(*first.run.start)])
        return cls(first.world, region, so_far, lambda: first.run.rule.lr, longest)

    def _group(self, title: str, values: Array, longest: float, region: Box) -> Iterator[Mark]:
        head, *rows = region.rows(1, 1, 1, gap=0.08)
        yield self.letter(self.style.say(title), head.at(0, 0.5), (0, 0.5), 1.1 * LABEL, room=head.width)
        for value, row, color in zip(values.tolist(), rows, METHODS, strict=True):
            share = value / longest / _BEYOND
            is_off_scale = not share <= 1
            right = row.left + (row.width - 1.1) * (1 if is_off_scale else share)
            yield Panel(row._replace(right=max(right, row.left + 0.02)), color, 1, 0)
            digits = max(2 - int(np.floor(np.log10(longest))), 0)
            words = self.style.say("off_scale") if is_off_scale else number(round(value, digits))
            yield self.letter(words, (right + 0.12, row.center[1]), (0, 0.5), 1.15 * LABEL, color, room=1)

    def draw(self) -> Iterable[Mark]:
        yield from super().draw()
        setting, key, *groups = self.region.rows(0.6, 0.4, 2, 2, gap=0.25)
        lr = self.style.say("step_size") + " " + self.style.formula("η = lr", lr=self._lr())
        yield self.letter(lr, setting.at(0, 0.5), (0, 0.5), 1.35 * LABEL, room=setting.width)
        for color, place in zip(METHODS, key.columns(1.3, 1, gap=0.1), strict=True):
            yield self.letter(self.style.say(color), place.at(0, 0.5), (0, 0.5), LABEL, color, room=place.width)
        for title, values, longest, region in zip(
            ("travel_across", "still_to_go"), measures(self._paths()).T, self.longest, groups, strict=True
        ):
            yield from self._group(title, values, float(longest), region)
