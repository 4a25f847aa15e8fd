"""The axes on which a model meets its data."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from numpy.typing import ArrayLike

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.lettering import CAPTION, LABEL, RIGHT, SMALL, SMALLEST, Lettering
from manim_momentum.drawing.marks import Mark
from manim_momentum.widgets import Axis, Plot
from manim_momentum.widgets.plot import GAP, TICK_ROW
from manim_momentum.widgets.tracking import tracked
from manim_momentum.words.phrase import Phrase
from optim.fitting.fit import Fit
from optim.formula.named import shown_name
from optim.objective import Array

TOO_LONG = "The model is too long to show, so the film leaves its formula out. You can name it in the title."
_NAME_ROW, _MOST_LINES = 0.38, 3


class Key(NamedTuple):
    """One kind of dot, and what it stands for."""

    marks: Callable[[list[list[float]]], Iterable[Mark]]
    words: Phrase


class Ticked(Axis):
    """With ticks that stay the same while the plot grows."""

    def ticks(self, most: int) -> list[tuple[float, str]]:
        may_be_years = 1000 < self.low < self.high < 3000
        return [(value, text.replace(",", "") if may_be_years else text) for value, text in super().ticks(5)]


@dataclass(frozen=True, kw_only=True)
class Narrowing(Axis):
    """It goes from a wide range to a close one, as a share turns from 0 to 1."""

    close: Axis
    narrowed: Callable[[], float]

    def _now(self) -> Axis:
        share, close = tracked(self.narrowed), self.close
        return Axis(self.low + share * (close.low - self.low), self.high + share * (close.high - self.high))

    def share(self, values: ArrayLike) -> Array:
        return self._now().share(values)

    def ticks(self, most: int) -> list[tuple[float, str]]:
        now = self._now()
        return [tick for tick in Axis(self.low, self.high).ticks(8) if now.low <= tick[0] <= now.high]


class DataPlot(Plot):
    """From the top: the model, the name of y with the key, the data, the name of x, and a word on any sample."""

    def __init__(
        self, region: Callable[[], Box], fit: Fit, x: Axis, y: Axis, key: Sequence[Key], sample: Phrase | None
    ) -> None:
        self._region, self._key, self._sample = region, key, sample
        self._head = self._foot = 0.0
        super().__init__(region(), x, y)
        self._model = self._model_of(fit)
        self._key_is_below = sum(self._width_of(each.words) + 0.5 for each in key) > self.box.width - min(
            self._width_of(y.name), self.box.width
        )
        self._head = _NAME_ROW + (self._heading().box.height + 0.2 if self._model else 0)
        self._foot = TICK_ROW + 0.28 + 0.3 * (bool(self._sample) + self._key_is_below)
        self.marks()  # so that a missing glyph is known before any frame is drawn

    def _width_of(self, words: Phrase | None) -> float:
        return self.set_type(words or "").width * LABEL

    def _make_room_for_ticks(self) -> None:
        self._gutter = GAP + max(self.set_type(text).width * SMALL for _, text in self._y_ticks())

    def _model_of(self, fit: Fit) -> Phrase | None:
        target = shown_name(fit.target)
        said = f"P({target} = 1) = σ({fit.notation})" if fit.loss == "logistic" else f"{target} ≈ {fit.notation}"
        model = Phrase.formula(said, self.style.symbols)
        line = self.letter(model, (0, 0), room=self.box.width)
        if line.bounds().width > self.box.width + 0.05 or line.box.height > 1.5 * _MOST_LINES * SMALLEST:
            self.style.remarks.append(TOO_LONG)
            return None
        return model

    @property
    def box(self) -> Box:
        return self._region()

    @property
    def area(self) -> Box:
        return self.box.inset(left=self._gutter, bottom=self._foot, top=self._head)

    def _heading(self) -> Lettering:
        top = self.box.inset(top=0.08).at(0.5, 1)
        return self.letter(self._model or "", top, (0.5, 1), CAPTION, room=self.box.width)

    def _name(self, name: Phrase | None, x: float, y: float, side: float, room: float) -> Lettering:
        return self.letter(self.shortened(name or Phrase.words(""), room), (x, y), (side, 0.5), room=room)

    def _keyed(self, y: float) -> Iterator[Mark]:
        right, room = self.box.right, self.box.width / 2 - 0.5
        for marks, words in reversed(self._key):
            said = self.letter(self.shortened(words, room), (right, y), RIGHT, SMALL, "muted", room=room)
            yield from (*marks([[said.left - 0.15, y]]), said)
            right = said.left - 0.45

    def draw(self) -> Iterable[Mark]:
        box, area = self.box, self.area
        yield from self.draw_ground()
        if self._model:
            yield self._heading()
        above, below = area.top + 0.2, area.bottom - TICK_ROW - 0.14
        yield self._name(self.y.name, box.left, above, 0, box.width)
        yield self._name(self.x.name, area.center[0], below, 0.5, area.width)
        yield from self._keyed(below - 0.3 if self._key_is_below else above)
        if self._sample:
            yield self.letter(self._sample, box.at(1, 0), (1, 0), SMALLEST, "muted", room=box.width)
        yield from self._numbers()

    def _numbers(self) -> Iterator[Lettering]:
        area, taken = self.area, -float("inf")
        for value, text in self._x_ticks():
            place = self.at(value, self.y.low)[0], area.bottom - GAP
            if (number := self.letter(text, place, (0.5, 1), SMALL, "muted").kept_in(self.box)).left > taken:
                taken = number.box.right + 0.12
                yield number
        for value, text in self._y_ticks():
            number = self.letter(text, (area.left - GAP, self.at(self.x.low, value)[1]), RIGHT, SMALL, "muted")
            yield number.kept_in(area.grown(self.box.width, 0.06))
