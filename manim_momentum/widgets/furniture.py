"""The caption and the logo, which share the bottom of the frame."""

from collections.abc import Iterable

import numpy as np
from PIL import Image

from manim_momentum.drawing.bitmap import Bitmap
from manim_momentum.drawing.box import CAPTION_STRIP, FRAME, SAFE, Box
from manim_momentum.drawing.lettering import CAPTION, CENTER
from manim_momentum.drawing.marks import Mark, Panel
from manim_momentum.drawing.typeset import Typeset
from manim_momentum.widgets.text import Label
from manim_momentum.widgets.widget import WORDS, Widget
from manim_momentum.words.logo import read_logo
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.theme import Color, Theme, contrast

_ROOM = Box(FRAME.right - 1.85, FRAME.bottom + 0.2, FRAME.right - 0.22, FRAME.bottom + 0.82)
"""In the captions' strip, which every picture keeps out of."""
_CLEARANCE = 0.25


class Logo(Widget):
    """In the bottom right corner. One that would be lost on the background gets a plate."""

    depth_in_picture, is_furniture = WORDS - 0.1, True

    def __init__(self, path: str) -> None:
        super().__init__(FRAME)
        self._image = image = read_logo(path)
        self._plate = _plate_for(image, self.style.theme)
        padding = 0.14 * image.height if self._plate else 0
        width, height = image.width + 2 * padding, image.height + 2 * padding
        scale = min(_ROOM.width / width, _ROOM.height / height)
        self.place = Box.around((_ROOM.right - scale * width / 2, _ROOM.center[1]), scale * width, scale * height)
        self._inside = self.place.grown(-scale * padding)

    def draw(self) -> Iterable[Mark]:
        if self._plate:
            yield Panel(self.place, self._plate, radius=0.1 * self.place.height)
        yield Bitmap(self._image, self._inside)


def _plate_for(image: Image.Image, theme: Theme) -> Color | None:
    """Of a logo with a ground of its own, nothing is lost. Of any other, a fifth is too much to lose."""
    pixels = np.asarray(image.resize((40, 40), Image.Resampling.NEAREST)).reshape(-1, 4) / 255
    inks = [tuple(ink) for ink in pixels[pixels[:, 3] > 0.5, :3].tolist()]
    if not inks or len(inks) > 0.97 * len(pixels):
        return None
    lost = {role: np.mean([contrast(ink, theme[role]) < 2 for ink in inks]) for role in ("background", "text")}
    return "text" if lost["background"] > 0.2 and lost["text"] < lost["background"] else None


class Caption(Label):
    """Centred in its strip, which a logo narrows."""

    is_furniture = True

    def __init__(self, text: Phrase | str, logo: Logo | None, bold: bool) -> None:
        taken = max(SAFE.right - logo.place.left + _CLEARANCE, 0) if logo else 0
        super().__init__(text, CAPTION_STRIP.grown(-taken, 0), CENTER, CAPTION, bold=bold)

    def _height_of(self, text: Typeset) -> float:
        """A root or a bracket in its last line must not reach into the margin."""
        return max(text.height, text.full_height - 0.2)
