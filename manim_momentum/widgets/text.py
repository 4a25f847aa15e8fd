"""Words and formulas."""

from collections.abc import Callable, Iterable

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.lettering import CENTER, LABEL, SMALLEST, Lettering
from manim_momentum.drawing.marks import Mark
from manim_momentum.drawing.typeset import Typeset
from manim_momentum.widgets.widget import WORDS, Widget
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.theme import Color


class Label(Widget):
    """Text inside a region, as large as `size` where that fits, and smaller or wrapped where it does not.

    Given a function, it shows what that returns, and follows the dials that it reads.
    """

    depth_in_picture = WORDS

    def __init__(
        self,
        text: Phrase | str | Callable[[], Phrase | str],
        region: Box,
        anchor: tuple[float, float] = CENTER,
        size: float = LABEL,
        color: Color = "text",
        bold: bool = False,
    ) -> None:
        super().__init__(region)
        self._text = text if callable(text) else lambda: text
        self._anchor, self._size, self._color, self._bold = anchor, size, color, bold
        self._region_height = region.height
        self.lettering()  # so that a missing glyph is known before any frame is drawn

    def _fit(self, region: Box, size: float) -> tuple[Typeset, float]:
        align = {0: "left", 1: "right"}.get(self._anchor[0], "center")  # type: ignore[call-overload]
        line = self.set_type(self._text(), bold=self._bold)
        if all(span.is_formula for span in line.phrase.spans) and line.width * SMALLEST <= region.width:
            # A formula is never broken.
            return line, max(min(size, region.width / line.width, region.height / line.full_height), SMALLEST)
        while True:
            text = self.set_type(self._text(), region.width / size, self._bold, align)
            right = max((outline.extents.right for outline in text.page.outlines.values()), default=0)
            left = min((outline.extents.left for outline in text.page.outlines.values()), default=0)
            fits = self._height_of(text) * size <= region.height and right - left <= text.page.width + 20
            if fits or size <= SMALLEST:
                return text, size
            size = max(0.94 * size, SMALLEST)

    def _height_of(self, text: Typeset) -> float:
        return text.height

    def lettering(self) -> Lettering:
        region = self.box
        text, size = self._fit(region, self._size * region.height / self._region_height)
        return Lettering.at(text, region.at(*self._anchor), self._anchor, size, self._color, 1.0)

    def draw(self) -> Iterable[Mark]:
        return [self.lettering()]
