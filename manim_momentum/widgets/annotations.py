"""Lines and notes that stand still on a plot."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from manim_momentum.drawing.box import Box, Point
from manim_momentum.drawing.lettering import LABEL, RIGHT
from manim_momentum.drawing.marks import Dots, Mark, Stroke
from manim_momentum.drawing.polyline import clip
from manim_momentum.drawing.shapes import DASHED, LINE, THIN
from manim_momentum.widgets.plot import Plot
from manim_momentum.widgets.text import Label
from manim_momentum.widgets.widget import PATHS, WORDS, Widget
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.theme import Color

ABOVE, ABOVE_LEFT, BELOW_LEFT = (0.5, 0), (1, 0), (1, 1)


class Curve(Widget):
    """A line through some points of a plot."""

    depth_in_picture = PATHS

    def __init__(
        self, plot: Plot, points: ArrayLike, color: Color, is_dashed: bool = False, width: float = LINE
    ) -> None:
        super().__init__(plot.box)
        self._width = width
        self.plot, self.rows, self.tint, self.is_dashed = plot, np.asarray(points, dtype=float), color, is_dashed

    @classmethod
    def level(cls, plot: Plot, y: float, color: Color = "text") -> "Curve":
        """A dashed line across the whole plot."""
        return cls(plot, [(plot.x.low, y), (plot.x.high, y)], color, is_dashed=True)

    def draw(self) -> Iterable[Mark]:
        lines = clip(self.plot.project(self.rows), self.plot.area.grown(1e-9))
        return [
            Stroke(lines, self.tint, THIN, 0.9, DASHED) if self.is_dashed else Stroke(lines, self.tint, self._width)
        ]


class Note(Widget):
    """Words beside a point, on the given `side` of it."""

    depth_in_picture = WORDS

    def __init__(
        self,
        plot: Plot,
        point: ArrayLike,
        text: Phrase,
        color: Color = "text",
        side: Point = ABOVE,
        dot: bool = True,
        avoid: Sequence[Box] = (),
    ) -> None:
        super().__init__(plot.box)
        self.plot, self.point, self.tint, self.dot = plot, plot.project(point).tolist(), color, dot
        self._area = plot.area
        label = self.letter(text, (0, 0), (0, 0), LABEL, color, room=0.8 * plot.area.width)
        (x, y), wide, high = self.point, label.box.width + 0.36, label.box.height + 0.36
        sides = [side, *((across, up) for up in (0, 1, -0.8, 1.8) for across in (0.5, 0, 1))]
        places = ((x + wide * (0.5 - across), y + high * (0.5 - up)) for across, up in sides)
        self.lettering = label.clearest(places, plot.area.grown(-0.1), avoid)

    def draw(self) -> Iterable[Mark]:
        point = self._area.carried(self.point, self.plot.area)
        yield from self.lettering.moved(*point - self.point).on_plate()
        if self.dot:
            yield from (Dots([point.tolist()], 0.095, "background"), Dots([point.tolist()], 0.07, self.tint))


def notes(plot: Plot, wanted: Iterable[tuple[ArrayLike, Phrase, Color, Point]], dot: bool = False) -> Widget:
    """Several notes, each clear of those before."""
    group = Widget()
    for point, text, color, side in wanted:
        group.add(Note(plot, point, text, color, side, dot, group.occupied()))
    return group


def plot_subtitle(plot: Plot, text: Phrase) -> Label:
    """At the right of the title's row."""
    return Label(text, plot.readout_row.grown(0, 0.03), RIGHT, color="muted")
