"""Why errors add as squares: (w + e)² has two strips more than w² + e², and (w − e)² has the same two fewer.

The slope pulls both runs in, so its strips do not even out.
"""

from collections.abc import Iterable, Iterator, Sequence

from manim_momentum.drawing.lettering import CENTER, FORMULA
from manim_momentum.drawing.marks import Dots, Fill, Mark, Stroke
from manim_momentum.drawing.shapes import BOLD, DASHED, LINE, THIN, arrow
from manim_momentum.scenes.pictures.noise.jolt import ERROR
from manim_momentum.widgets import Box, Dial, Overlay, World
from manim_momentum.widgets.dial import phase
from manim_momentum.words.theme import Color

_WIDTH, _ERROR = 2.2, 0.7
"""In the frame's units. It is a sketch, in which the error is drawn larger than life."""
_APART = 0.06
_TRIMMED = (_WIDTH**2 - _ERROR**2) ** 0.5
"""The side of a square from which the slope has taken as much as the error adds."""


class Strips(Overlay):
    """Two runs on either side of the minimum get the same error, which moves the left one in and the right one out."""

    def __init__(self, world: World, ledger_squares: Sequence[Box]) -> None:
        super().__init__(world)
        self._landings = ledger_squares
        self.moved, self.squared, self.evened, self.pulled, self.sent = (Dial(0) for _ in range(5))
        """At 1: the errors are made, the squares stand, the strips have changed sides, the slope has cut its own, and
        what was added and removed has flown to the ledger."""

    def _box(self, side: int, near: float, far: float, low: float, high: float) -> Box:
        """By its distances from the minimum, and above the valley's floor."""
        x, y = self.world.project((0, 0)).tolist()
        return Box.holding([(x + side * (_APART + near), y + low), (x + side * (_APART + far), y + high)])

    def _tile(self, box: Box, color: Color, alpha: float, tint: float = 0.2) -> Iterator[Mark]:
        yield Fill([box.ring], self.style.theme.mix("background", color, tint), alpha)
        yield Stroke([box.ring], color, THIN, alpha)

    def _name(self, key: str, box: Box, color: Color, alpha: float) -> Iterator[Mark]:
        if alpha:
            yield from self.letter(self.style.say(key), box.center, CENTER, FORMULA, color, alpha).on_plate()

    def _run(self, side: int, alpha: float) -> Iterator[Mark]:
        moved, pulled = self.moved.value, self.pulled.value
        erring = 1 - phase(pulled, 0, 0.25)
        far = _WIDTH + side * erring * phase(moved, 0.4, 1) * _ERROR + phase(pulled, 0.4, 1) * (_TRIMMED - _WIDTH)
        before, after = (self._box(side, 0, distance, 0, 0) for distance in (_WIDTH, far))
        was, now = (box.at(side > 0, 0) for box in (before, after))
        yield Stroke([[after.at(0, 0), after.at(1, 0)]], "gd", 2 * LINE, alpha * phase(moved, 0, 0.3))
        yield Dots([now], 0.11, "gd", alpha * phase(moved, 0, 0.3))
        if erring:
            yield arrow((was[0], was[1] - 0.32), (now[0], now[1] - 0.32), ERROR, 1.5 * BOLD, alpha * erring)
            under = Box.around((was[0] + _ERROR / 2, was[1] - 0.85), 1, 1)
            shown = alpha * erring * phase(moved, 0.8, 1)
            yield from self._name("error_out" if side > 0 else "error_in", under, ERROR, shown)
        elif shown := alpha * phase(pulled, 0.25, 0.5):
            yield arrow(
                (now[0] + side * 0.75, now[1] + 1), (now[0] + side * 0.18, now[1] + 1), "push", 1.5 * BOLD, shown
            )
            yield from self._name("slope_draws", Box.around((was[0] + side * 1.45, was[1] + 1), 1, 1), "push", shown)

    def _cuts(self, side: int) -> list[Box]:
        inner = _WIDTH + phase(self.pulled.value, 0.4, 1) * (_TRIMMED - _WIDTH)
        return [self._box(side, inner, _WIDTH, 0, inner), self._box(side, 0, _WIDTH, inner, _WIDTH)]

    def _squares(self, alpha: float) -> Iterator[Mark]:
        width, longer, shorter = _WIDTH, _WIDTH + _ERROR, _WIDTH - _ERROR
        up, evened = self.squared.value, self.evened.value
        flown, merged = phase(evened, 0, 0.6), phase(evened, 0.7, 1)
        yield Stroke([self._box(-1, 0, width, 0, up * width).ring], "gd", THIN, alpha, DASHED)
        yield from self._tile(self._box(-1, 0, shorter, 0, up * shorter), "gd", alpha)
        yield from self._tile(self._box(1, 0, width, 0, up * width), "gd", alpha)
        beside = self._box(1, width, longer, 0, up * width).toward(self._box(-1, shorter, width, 0, width), flown)
        over = self._box(1, 0, width, up * width, up * longer).toward(self._box(-1, 0, width, shorter, width), flown)
        for strip in (beside, over):
            yield from self._tile(strip, "muted", alpha, 0.5)
        yield from self._tile(self._box(-1, 0, width, 0, width), "gd", alpha * merged)
        # Where the strips overlap there is one corner too many, which slides out.
        corner = self._box(-1, shorter, width, shorter, width).toward(
            self._box(-1, width, longer, width, longer), merged
        )
        yield from self._tile(corner, ERROR, alpha * phase(evened, 0.55, 0.65), 0.9)
        for side, shown in ((1, phase(up, 0.9, 1)), (-1, phase(merged, 0.8, 1))):
            yield from self._name("distance_squared", self._box(side, 0, width, 0, width), "gd", alpha * shown)
        outside = self._box(1, longer, longer + 1.4, width, longer)
        yield from self._name("error_squared", outside, ERROR, alpha * phase(up, 0.9, 1))

    def draw(self) -> Iterable[Mark]:
        sent, up, longer, (added, removed) = self.sent.value, self.squared.value, _WIDTH + _ERROR, self._landings
        kept = 1 - phase(sent, 0, 0.3)
        if up:
            yield from self._squares(kept)
            corner = self._box(1, _WIDTH, longer, up * _WIDTH, up * longer)
            yield from self._tile(corner.toward(added, sent), ERROR, 1, 0.9)
        if self.pulled.value > 0.4:
            yield Fill([cut.ring for cut in self._cuts(-1)], "push", kept)
            halves = removed.columns(1, 1, gap=0)
            yield from (
                Fill([cut.toward(half, sent).ring], "push") for cut, half in zip(self._cuts(1), halves, strict=True)
            )
        for side in (-1, 1):
            yield from self._run(side, kept)
        yield Dots([self.world.project((0, 0)).tolist()], 0.11, "flag", kept)
