"""Words that are too like what is behind them."""

from collections.abc import Iterator

import numpy as np

from manim_momentum.drawing.baked import Baked
from manim_momentum.drawing.box import Box
from manim_momentum.drawing.canvas import Canvas
from manim_momentum.drawing.lettering import Lettering
from manim_momentum.drawing.marks import Dots, Figure, Panel, Stroke
from manim_momentum.playback.faults.picture import Fault, Picture, Text
from manim_momentum.widgets.widget import GROUND
from manim_momentum.words.theme import Color, Theme, contrast

LEAST = 4.5
_SIZE = 192, 108
_LUMA = np.array([0.2126, 0.7152, 0.0722])
_SCENERY = "background", "low", "high", "surface_low", "surface_high", "glow", "shade", "sky", "horizon"


class Backdrops:
    """Paints a small picture of the areas of colour behind words. Lines, dots and figures are no background."""

    def __init__(self, theme: Theme) -> None:
        self._canvas, self._theme = Canvas(*_SIZE, theme), theme
        # Whatever the text can be read on, it is hardest to read on the scenery that is most unlike the background.
        self._worst = max(_SCENERY, key=lambda role: contrast(theme[role], theme["background"]))

    def faint(self, picture: Picture) -> Iterator[Fault]:
        """Scenery is costly, so it is painted only for words that would fail on the worst of its colours."""
        doubtful = list(self._failing(picture, picture.texts, self._worst))
        for text in self._failing(picture, doubtful, None):
            yield text.fault(f"has less than {LEAST}:1 of contrast with what is behind it")

    def _failing(self, picture: Picture, texts: list[Text], scenery: Color | None) -> Iterator[Text]:
        pen, waiting = self._canvas.pen, {id(text.words): text for text in texts}
        pen.color("background", 1)
        pen.context.paint()
        for mark, owner, opacity in picture.marks:
            if not waiting:
                return
            if isinstance(mark, Lettering):
                if (text := waiting.pop(id(mark), None)) and self._contrast(text) < LEAST:
                    yield text
            elif isinstance(mark, Baked) and scenery and owner.z_index == GROUND:
                Panel(mark.box, scenery, radius=0).paint(pen, opacity)
            elif not isinstance(mark, Stroke | Dots | Figure):
                mark.paint(pen, opacity)

    def _behind(self, box: Box) -> list[Color]:
        """A dark and a light colour that are found there, leaving out specks."""
        left, top, right, bottom = np.add(self._canvas.pen.pixels(box), (2, 2, -2, -2)).clip(0)
        pixels = self._canvas.pixels[top:bottom, left:right, :3].reshape(-1, 3) / 255
        order = (pixels @ _LUMA).argsort()
        return [tuple(pixels[order[int(share * len(order))]].tolist()) for share in (0.2, 0.8) if len(order)]

    def _contrast(self, text: Text) -> float:
        words, theme = text.words, self._theme
        inks = {words.text.phrase.spans[index].role or words.color for index in words.text.page.outlines}
        pairs = ((theme.mix(back, ink, text.alpha), theme[back]) for back in self._behind(text.bounds) for ink in inks)
        return min((contrast(*pair) for pair in pairs), default=LEAST)
