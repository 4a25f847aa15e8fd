"""The caption and the logo, which share the bottom of the frame."""

from collections.abc import Iterable

import numpy as np
from PIL import Image

from manim_momentum.drawing.bitmap import Bitmap
from manim_momentum.drawing.box import CAPTION_STRIP, FRAME, SAFE, Box
from manim_momentum.drawing.lettering import CAPTION, CENTER
from manim_momentum.drawing.marks import Mark, Panel
from manim_momentum.widgets.text import Label
from manim_momentum.widgets.widget import GROUND, WORDS, Widget
from manim_momentum.words.logo import read_logo
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.theme import Color, Theme, contrast

_BESIDE_CAPTIONS = [Box(FRAME.right - 1.85, FRAME.bottom + 0.2, FRAME.right - 0.22, FRAME.bottom + 0.82)]
_IN_THE_MARGIN = [
    Box(FRAME.right - 2.5, FRAME.bottom + 0.07, FRAME.right - 0.07, SAFE.bottom - 0.06),
    Box(SAFE.right + 0.06, FRAME.bottom + 0.07, FRAME.right - 0.07, FRAME.bottom + 1),
]
"""The rooms for a logo: in the captions' strip, or else where no word may stand."""
_CLEARANCE = 0.25


class Logo(Widget):
    """In the bottom right corner. One that would be lost on the background gets a plate."""

    is_furniture = True

    def __init__(self, path: str) -> None:
        super().__init__(FRAME)
        image, has_captions = read_logo(path), self.style.presentation.captions == "on"
        # With captions, their shade has hidden what runs into the corner. Without, that passes in front.
        self.set_z_index(WORDS - 0.1 if has_captions else GROUND + 0.75)
        self._image, self._plate = image, _plate_for(image, self.style.theme)
        padding = 0.1 * image.height if self._plate else 0
        width, height = image.width + 2 * padding, image.height + 2 * padding
        rooms = _BESIDE_CAPTIONS if has_captions else _IN_THE_MARGIN
        scale, room = max((min(room.width / width, room.height / height), room) for room in rooms)
        self.place = room._replace(left=room.right - scale * width, top=room.bottom + scale * height)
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
