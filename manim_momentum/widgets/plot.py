"""Axes with ticks and names, and the projection that everything drawn on them shares."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from manim_momentum.drawing.box import Box, Point
from manim_momentum.drawing.lettering import LABEL, RIGHT, SMALL, Lettering
from manim_momentum.drawing.marks import Mark, Panel, Stroke
from manim_momentum.drawing.shapes import HAIR
from manim_momentum.widgets.axis import Axis
from manim_momentum.widgets.widget import Widget
from manim_momentum.words.phrase import Phrase
from optim.errors import BadInput
from optim.objective import Array

TICK_ROW, TITLE_ROW, GAP = 0.36, 0.4, 0.11


class Plot(Widget):
    """Two axes with their ticks and names. `region` holds the labels too, and the data is drawn in `area`."""

    def __init__(self, region: Box, x: Axis, y: Axis, title: Phrase | None = None, gutter: float = 0.0) -> None:
        super().__init__(region)
        self.x, self.y, self.title = x, y, title
        self._top = TITLE_ROW if title else 0.0
        self._gutter = gutter
        self._make_room_for_ticks()

    def _make_room_for_ticks(self) -> None:
        labels = [self.set_type(text).width * SMALL for _, text in self._y_ticks()]
        name = [self.set_type(self.y.name).width * LABEL] if self.y.name else []
        self._gutter = max([self._gutter, *(width + GAP for width in labels + name)])

    @property
    def area(self) -> Box:
        return self.box.inset(left=self._gutter, bottom=TICK_ROW, top=self._top)

    @property
    def readout_row(self) -> Box:
        """The rest of the title's row."""
        title = self.letter(self.title or "", (self.area.left, self.box.top), (0, 1)).box
        return title._replace(left=title.right + 0.25, right=self.area.right)

    def project(self, points: ArrayLike) -> Array:
        """From data of shape (..., 2) to the frame."""
        points, area = np.asarray(points, dtype=float), self.area
        screen = np.empty(points.shape)
        screen[..., 0] = area.left + area.width * self.x.share(points[..., 0])
        screen[..., 1] = area.bottom + area.height * self.y.share(points[..., 1])
        return screen

    def at(self, x: float, y: float) -> Point:
        across, up = self.project((x, y)).tolist()
        return across, up

    def _y_ticks(self) -> list[tuple[float, str]]:
        return self.y.ticks(max(3, int(self.area.height / 0.7)))

    def _x_ticks(self) -> list[tuple[float, str]]:
        return self.x.ticks(max(3, int(self.area.width / 0.95)))

    def draw(self) -> Iterable[Mark]:
        if min(self.area.width, self.area.height) <= 0:
            raise BadInput(f"The widget {type(self).__name__} is too small to hold its axes, so give it more room.")
        yield from self.draw_ground()
        yield from self._labels()

    def draw_ground(self) -> Iterable[Mark]:
        area = self.area
        yield Panel(area, "panel", radius=0.07)
        for value, _ in self._y_ticks():
            if area.bottom + 0.05 < (height := self.at(self.x.low, value)[1]) < area.top - 0.05:
                yield Stroke([[(area.left, height), (area.right, height)]], "axis" if value == 0 else "grid", HAIR)

    def _labels(self) -> Iterator[Lettering]:
        """The names come first, and a tick label that would touch another label is left out."""
        area, box = self.area, self.box
        below, beside = area.bottom - GAP, area.left - GAP
        wanted = []
        if self.title:
            wanted.append(self.letter(self.title, (area.left, box.top), (0, 1), room=area.width))
        if self.x.name:
            wanted.append(self.letter(self.x.name, (area.right, box.bottom), (1, 0)))
        if self.y.name:
            wanted.append(self.letter(self.y.name, (beside, area.top), (1, 1)))
        for value, text in self._x_ticks():
            wanted.append(self.letter(text, (self.at(value, self.y.low)[0], below), (0.5, 1), SMALL, "muted"))
        for value, text in self._y_ticks():
            wanted.append(self.letter(text, (beside, self.at(self.x.low, value)[1]), RIGHT, SMALL, "muted"))
        placed: list[Box] = []
        for label in wanted:
            label = label.kept_in(box)
            if all(label.box.grown(0.1, 0).gap_to(other) > 0.02 for other in placed):
                placed.append(label.box)
                yield label
