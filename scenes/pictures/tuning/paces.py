"""How fast each of the two springs comes to rest, as a curve and in words."""

from collections.abc import Iterable, Iterator

import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.lettering import LEFT
from manim_momentum.drawing.marks import Mark, Stroke
from manim_momentum.drawing.shapes import HAIR, THIN, line
from manim_momentum.scenes.pictures.tuning.tour import Tour
from manim_momentum.widgets import Dial
from manim_momentum.widgets.world.badge import Badge
from manim_momentum.widgets.world.tag import plate
from manim_momentum.words.numbers import percent
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.theme import Color
from optim.objective import Array

_STEPS = 30
_WIDTH, _HEIGHT, _WORDS = 6.6, 1.4, 0.29
_SPRINGS = ("soft_spring", "along"), ("stiff_spring", "across")


class Paces(Badge):
    """It follows the tour's cursor."""

    def __init__(self, tour: Tour, long_steps: int) -> None:
        super().__init__(tour.world)
        self._tour, self._more_steps = tour, long_steps - _STEPS
        self.on_the_soft = Dial(0)
        """At 1 the curves run for `long_steps`, to show the soft spring's slow swing, and the stiff one is dimmed."""
        self.marks()  # so that a missing glyph is known before any frame is drawn

    def _row(self, row: Box, name: Phrase, stretches: Array, pace: Phrase, color: Color) -> Iterator[Mark]:
        """Each curve has a scale of its own, since only its shape matters here."""
        left, chart, right = row.columns(0.7, 2.5, 3.1, gap=0.15)
        yield self.letter(name, left.at(0, 0.5), LEFT, _WORDS, color, room=left.width)
        yield line(chart.at(0, 0.5), chart.at(1, 0.5), "muted", HAIR)
        heights = np.sign(stretches[0]) * stretches / np.abs(stretches).max()
        curve = np.column_stack([np.linspace(chart.left, chart.right, len(heights)), heights * chart.height / 2])
        yield Stroke([np.add(curve, (0, chart.center[1])).tolist()], color, 1.5 * THIN)
        yield self.letter(pace, right.at(0, 0.5), LEFT, _WORDS, color, room=right.width)

    def draw(self) -> Iterable[Mark]:
        say, rates, (left, top) = self.style.say, self._tour.rates(), self.corner(0)
        whole, shares = Box(left, top - _HEIGHT, left + _WIDTH, top), [percent(1 - rate) for rate in rates]
        yield plate(whole)
        path = self._tour.path_of(round(_STEPS + self._more_steps * self.on_the_soft.value))
        rows = zip(whole.rows(1, 1, gap=0.1), _SPRINGS, path.T, rates, shares, strict=True)
        for row, (key, color), stretches, rate, share in rows:
            is_faster = rate < max(rates) and len(set(shares)) > 1  # it does not set the shade, so it is dimmed
            pace = say("closer", share=share) if rate < 1 else say("it_grows")
            is_aside = color == "across" and self.on_the_soft.value > 0
            yield from self._row(row, say(key), stretches, pace, "muted" if is_faster or is_aside else color)
