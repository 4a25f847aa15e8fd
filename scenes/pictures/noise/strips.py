"""Why errors add as squares: (w + e)² has two strips more than w² + e², and (w − e)² has the same two fewer."""

from collections.abc import Iterable, Iterator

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


class Strips(Overlay):
    """Two runs on either side of the minimum get the same error, which moves the left one in and the right one out."""

    def __init__(self, world: World, ledger_square: Box) -> None:
        super().__init__(world)
        self._landing = ledger_square
        self.moved, self.squared, self.evened, self.sent = (Dial(0) for _ in range(4))
        """At 1: the errors are made, the squares stand, the strips have changed sides, and one corner has flown."""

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
        moved = self.moved.value
        before, after = (
            self._box(side, 0, _WIDTH + side * share * _ERROR, 0, 0) for share in (0, phase(moved, 0.4, 1))
        )
        was, now = (box.at(side > 0, 0) for box in (before, after))
        yield Stroke([[after.at(0, 0), after.at(1, 0)]], "momentum", 2 * LINE, alpha * phase(moved, 0, 0.3))
        yield Dots([now], 0.11, "momentum", alpha * phase(moved, 0, 0.3))
        yield arrow((was[0], was[1] - 0.32), (now[0], now[1] - 0.32), ERROR, 1.5 * BOLD, alpha)
        under = Box.around((was[0] + _ERROR / 2, was[1] - 0.85), 1, 1)
        yield from self._name("error_out" if side > 0 else "error_in", under, ERROR, alpha * phase(moved, 0.8, 1))

    def _squares(self, alpha: float) -> Iterator[Mark]:
        width, longer, shorter = _WIDTH, _WIDTH + _ERROR, _WIDTH - _ERROR
        up, evened = self.squared.value, self.evened.value
        flown, merged = phase(evened, 0, 0.6), phase(evened, 0.7, 1)
        yield Stroke([self._box(-1, 0, width, 0, up * width).ring], "momentum", THIN, alpha, DASHED)
        yield from self._tile(self._box(-1, 0, shorter, 0, up * shorter), "momentum", alpha)
        yield from self._tile(self._box(1, 0, width, 0, up * width), "momentum", alpha)
        beside = self._box(1, width, longer, 0, up * width).toward(self._box(-1, shorter, width, 0, width), flown)
        over = self._box(1, 0, width, up * width, up * longer).toward(self._box(-1, 0, width, shorter, width), flown)
        for strip in (beside, over):
            yield from self._tile(strip, "muted", alpha, 0.5)
        yield from self._tile(self._box(-1, 0, width, 0, width), "momentum", alpha * merged)
        # Where the strips overlap there is one corner too many, which slides out.
        corner = self._box(-1, shorter, width, shorter, width).toward(
            self._box(-1, width, longer, width, longer), merged
        )
        yield from self._tile(corner, ERROR, alpha * phase(evened, 0.55, 0.65), 0.9)
        for side, shown in ((1, phase(up, 0.9, 1)), (-1, phase(merged, 0.8, 1))):
            yield from self._name("width_squared", self._box(side, 0, width, 0, width), "momentum", alpha * shown)
        outside = self._box(1, longer, longer + 1.4, width, longer)
        yield from self._name("error_squared", outside, ERROR, alpha * phase(up, 0.9, 1))

    def draw(self) -> Iterable[Mark]:
        kept, up, longer = 1 - phase(self.sent.value, 0, 0.3), self.squared.value, _WIDTH + _ERROR
        if up:
            yield from self._squares(kept)
            corner = self._box(1, _WIDTH, longer, up * _WIDTH, up * longer)
            yield from self._tile(corner.toward(self._landing, self.sent.value), ERROR, 1, 0.9)
        for side in (-1, 1):
            yield from self._run(side, kept)
        yield Dots([self.world.project((0, 0)).tolist()], 0.11, "flag", kept)
