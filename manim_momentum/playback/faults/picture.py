"""One frame of a film, sorted into what a viewer has to read and what lies behind it."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.canvas import Sheet
from manim_momentum.drawing.lettering import Lettering
from manim_momentum.drawing.marks import Figure, Mark
from manim_momentum.playback.renderer import Layers
from manim_momentum.widgets import Widget
from manim_momentum.widgets.furniture import Caption
from manim_momentum.widgets.world.movable import Movable
from manim_momentum.widgets.world.placing import is_passing
from optim.errors import quote

LEGIBLE = 0.5
"""Anything fainter than this is on its way in or out, or outside the spotlight."""
PASSING = 2.0
"""Seconds for which a fault is excused in a fade, a camera move or a rewind."""


class Fault(NamedTuple):
    message: str
    excused: float
    """How many seconds it may last."""


class Shown(NamedTuple):
    mark: Mark
    owner: Widget
    opacity: float


class Text(NamedTuple):
    words: Lettering
    bounds: Box
    owner: Widget
    alpha: float

    def __str__(self) -> str:
        return quote(str(self.words.text.phrase))

    def fault(self, what: str, *others: "Text", excused: float = 0) -> Fault:
        is_fading = any(text.alpha < 1 for text in (self, *others))
        return Fault(f"{self} {what}", PASSING if is_fading else excused)


class Picture:
    def __init__(self, layers: Layers, widgets: Mapping[int, Widget]) -> None:
        """`widgets` go by their `id`."""
        self.sheets = [(widgets[layer.owner], layer) for layer in layers if isinstance(layer, Sheet)]
        self._has_mobjects = len(self.sheets) < len(layers)
        self._scene = [sheet for widget, sheet in self.sheets if not isinstance(widget, Caption)]

    def repeats(self, other: "Picture") -> bool:
        """But for its caption. An ordinary mobject may have changed unseen."""
        return not self._has_mobjects and self._scene == other._scene

    @cached_property
    def is_passing(self) -> bool:
        return is_passing(widget for widget, _ in self.sheets)

    @cached_property
    def marks(self) -> list[Shown]:
        """From back to front, without words in flight."""
        return [
            Shown(mark, widget, opacity)
            for widget, sheet in self.sheets
            if not (isinstance(widget, Movable) and widget.is_in_flight)
            for mark, opacity in _opened(sheet.marks, sheet.opacity)
        ]

    @cached_property
    def texts(self) -> list[Text]:
        return [
            Text(mark, mark.bounds(), owner, opacity * mark.alpha)
            for mark, owner, opacity in self.marks
            if isinstance(mark, Lettering) and mark.text.page.outlines and opacity * mark.alpha >= LEGIBLE
        ]


def _opened(marks: Iterable[Mark], opacity: float) -> Iterator[tuple[Mark, float]]:
    """A figure with no solid part is only a group."""
    for mark in marks:
        if isinstance(mark, Figure) and not mark.solid and mark.within is None:
            yield from _opened(mark.marks, opacity * mark.alpha)
        else:
            yield mark, opacity
