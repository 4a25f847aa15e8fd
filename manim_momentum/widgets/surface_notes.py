"""Lines and names drawn on a surface."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from manim_momentum.drawing.lettering import CAPTION
from manim_momentum.drawing.marks import Mark
from manim_momentum.drawing.shapes import HAIR, line
from manim_momentum.widgets.dial import Dial, phase
from manim_momentum.widgets.draped import DrapedTrail
from manim_momentum.widgets.route import Look, Route
from manim_momentum.widgets.surface import Surface
from manim_momentum.widgets.widget import WORDS, Widget
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.theme import Color


class Flag(Widget):
    """A name on a thin pole above a point of the surface."""

    depth_in_picture = WORDS

    def __init__(
        self,
        surface: Surface,
        point: ArrayLike,
        name: Phrase,
        color: Color = "text",
        pole: float = 0.6,
        shown: Dial | None = None,
    ) -> None:
        super().__init__(surface.box)
        self.surface, self.point, self.label, self.tint, self.pole = surface, point, name, color, pole
        self.shown = Dial(1) if shown is None else shown

    def draw(self) -> Iterable[Mark]:
        x, y = self.surface.project(self.point).tolist()
        if alpha := phase(self.shown.value, 0.5, 1):
            name = self.letter(
                self.label, (x, y + self.pole), (0.5, float(self.pole < 0)), 0.9 * CAPTION, self.tint, alpha
            )
            yield line((x, y), (x, y + self.pole), self.tint, 1.5 * HAIR, alpha)
            yield from name.kept_in(self.box.grown(-0.1)).on_plate()


class Section(Widget):
    """The surface's section between two points, drawn as `grown` turns from 0 to 1."""

    def __init__(
        self,
        surface: Surface,
        start: ArrayLike,
        end: ArrayLike,
        color: Color,
        name: Phrase | None = None,
        name_at: float = 0.5,
        pole: float = 0.6,
    ) -> None:
        super().__init__(surface.box)
        self.grown = Dial(0)
        rows = np.array([start, end], dtype=float)
        self.add(DrapedTrail(surface, Route(rows, Look(color)), self.grown, dots=False))
        if name:
            self.add(Flag(surface, rows[0] + name_at * (rows[1] - rows[0]), name, color, pole, self.grown))
