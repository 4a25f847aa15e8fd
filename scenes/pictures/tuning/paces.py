"""How fast each of the valley's two springs dies out."""

from collections.abc import Callable, Iterable

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.lettering import LABEL
from manim_momentum.drawing.marks import Mark, Panel
from manim_momentum.widgets import Overlay, World
from manim_momentum.widgets.world.tag import plate
from manim_momentum.words.numbers import percent
from optim import theory
from optim.experiments.tuning import TuningExperiment
from optim.rules import Momentum


class Paces(Overlay):
    """A bar for each, as long as the share of its error that a step removes in the long run."""

    def __init__(self, world: World, region: Box, runs: TuningExperiment, rule: Callable[[], Momentum]) -> None:
        super().__init__(world)
        self._region, self._curvatures, self._rule = region, runs.settings.curvatures, rule
        self._full = 1.25 * (1 - float(theory.worst_rate(runs.best_momentum, self._curvatures)))

    def occupied(self) -> list[Box]:
        return [self._region]

    def draw(self) -> Iterable[Mark]:
        head, *rows = self._region.rows(1, 1, 1, gap=0.06)
        yield plate(self._region)
        yield self.letter(self.style.say("dying_out"), head.at(0, 0.5), (0, 0.5), LABEL, room=head.width)
        springs = zip(rows, self._curvatures, ("soft_spring", "stiff_spring"), ("along", "across"), strict=True)
        for row, curvature, name, color in springs:
            bar, pace = row.inset(0.8, 0.05, 0, 0.05), (1 - float(theory.rate(self._rule(), curvature))) / self._full
            yield self.letter(self.style.say(name), row.at(0, 0.5), (0, 0.5), LABEL, color, room=0.75)
            if pace < 0:
                yield self.letter(self.style.say("it_grows"), bar.at(0, 0.5), (0, 0.5), LABEL, "unstable")
            else:
                right = bar.left + max(min(pace, 1) * (bar.width - 0.8), 0.02)
                yield Panel(bar._replace(right=right), color, 1, 0)
                yield self.letter(percent(pace * self._full), (right + 0.1, bar.center[1]), (0, 0.5), LABEL, color)
