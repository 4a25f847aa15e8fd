"""An arrow or a dashed line between two points of a plot, with its name beside it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.lettering import CAPTION, CENTER
from manim_momentum.drawing.marks import Mark
from manim_momentum.drawing.polyline import clip_segments, left_of, unit
from manim_momentum.drawing.shapes import BOLD, arrow, dashed
from manim_momentum.widgets.dial import Dial, phase
from manim_momentum.widgets.plot import Plot
from manim_momentum.widgets.widget import ARROWS, Widget
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.theme import Color


class Pointer(Widget):
    """A named arrow on a plot, which grows from its tail as `grown` turns from 0 to 1.

    Its name stands on the side away from `clear_of`, or wherever else it is clear of `avoid`.
    """

    depth_in_picture = ARROWS

    def __init__(
        self,
        plot: Plot,
        tail: ArrayLike,
        tip: ArrayLike,
        color: Color,
        name: Phrase | None = None,
        clear_of: ArrayLike = (0, 0),
        is_dashed: bool = False,
        avoid: Sequence[Box] = (),
    ) -> None:
        super().__init__(plot.box)
        self.tint, self.is_dashed, self.grown = color, is_dashed, Dial(0)
        start, end = plot.project(np.array([tail, tip], dtype=float))
        self.tail, self.tip, _ = clip_segments(start, end, plot.area)
        self.plot, self._area, self.lettering = plot, plot.area, None
        if name:
            label, side = self.letter(name, (0, 0), CENTER, CAPTION, color), left_of(unit(end - start + 1e-12))
            side *= -1 if side @ (plot.project(clear_of) - (start + end) / 2) > 0 else 1
            reach = np.abs(side) @ (label.box.right, label.box.top)
            places = (
                tuple(self.tail + share * (self.tip - self.tail) + way * (reach + gap) * side + (0, lift))
                for gap, lift in ((0.2, 0), (0.3, 0.5), (0.3, -0.5), (0.9, 0), (0.3, -1), (0.3, 1))
                for way in (1, -1)
                for share in (0.5, 0.75, 0.25)
            )
            self.lettering = label.clearest(places, plot.area.grown(-0.1), [*avoid, *self.footprint()])

    def footprint(self, radius: float = 0.03) -> list[Box]:
        """Boxes that cover it and its name."""
        along = [Box.around(point, 2 * radius, 2 * radius) for point in np.linspace(self.tail, self.tip, 24).tolist()]
        return along + ([self.lettering.box] if self.lettering else [])

    def draw(self) -> Iterable[Mark]:
        start, tip = self._area.carried([self.tail, self.tip], self.plot.area)
        if grown := self.grown.value:
            tail, end = start.tolist(), (start + grown * (tip - start)).tolist()
            yield dashed(tail, end, self.tint) if self.is_dashed else arrow(tail, end, self.tint, BOLD)
        if self.lettering and grown > 0.5:
            name = self.lettering.moved(*((start - self.tail) + (tip - self.tip)) / 2)
            yield from replace(name, alpha=phase(grown, 0.5, 1)).on_plate()
