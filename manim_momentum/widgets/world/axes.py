"""The axes of a world, drawn on the ground."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from manim_momentum.drawing.box import SAFE, Box
from manim_momentum.drawing.lettering import CAPTION, CENTER, LABEL, Lettering
from manim_momentum.drawing.marks import Mark, Panel, Stroke
from manim_momentum.drawing.polyline import left_of, split, unit
from manim_momentum.drawing.shapes import THIN, line
from manim_momentum.widgets.axis import Axis
from manim_momentum.widgets.tracking import Memo, tracked
from manim_momentum.widgets.widget import PATHS, Widget
from manim_momentum.widgets.world.clutter import Clutter, clutter_of, shown_parts
from manim_momentum.widgets.world.runner import Runner
from manim_momentum.widgets.world.world import Thing, World
from manim_momentum.words.phrase import Phrase
from optim.objective import Array, Mask

_CLOSE = 0.06


def _are_close(boxes: Array, clutter: Clutter) -> Mask:
    return clutter.gaps(boxes).min(axis=1, initial=1) < _CLOSE


class Axes(Thing):
    """Axes on the ground, which cross at `through`, and have numbers wherever the camera leaves room for them.

    A number gives way to anything that comes close.
    """

    depth_in_picture = PATHS - 0.4

    def __init__(self, world: World, through: ArrayLike = (0, 0), names: Sequence[Phrase] = ()) -> None:
        super().__init__(world)
        self._names = names or [self.style.formula(axis) for axis in "xy"]
        self._through = np.asarray(through, dtype=float)
        self._ranges = np.reshape(world.window, (2, 2)).T
        self.room: Callable[[], Box] = lambda: world.camera.room.grown(-0.3, -0.1)
        """The part of the frame in which they are drawn."""
        self._laid: Memo[list[Mark]] = Memo()
        self.neighbours: tuple[Thing, ...] = ()
        """What else is in the picture, or about to be. A lesson keeps this up to date."""

    def _on(self, axis: int, values: ArrayLike) -> Array:
        places = np.tile(self._through, (np.size(values), 1))
        places[:, axis] = values
        return self.world.landscape.lift(places)

    def extent(self) -> Array:
        return np.vstack([self._on(axis, np.linspace(low, high, 80)) for axis, (low, high) in enumerate(self._ranges)])

    def _axis(self, axis: int, color: str) -> Iterator[Mark]:
        world, alpha, (low, high) = self.world, self.light.value, self._ranges[axis]
        points = self._on(axis, np.linspace(low, high, 160))
        places, room = world.view.project(points), self.room()
        shown = world.landscape.sightlines(world.view).sees(points) & room.contains(places)
        if shown.sum() < 2:
            return
        yield Stroke(split(places, shown), color, THIN, 0.8 * alpha)
        first, last = places[shown][[0, -1]]
        out = left_of(unit(last - first)) * (-1 if axis == 0 else 1)
        name, size, back = self._names[axis], 1.15 * CAPTION, -unit(last - first)
        overhang = max(size * self.set_type(name).width / 2 - 0.3, 0)  # of a name that is longer than a symbol
        middle = last - 0.3 * out + 0.12 * back + (overhang * (back - 1.4 * out)[0], 0)
        yield self.letter(name, tuple(middle), CENTER, size, color, alpha)
        for value, text in Axis(*np.linspace(low, high, 160)[shown][[0, -1]]).ticks(6 if axis == 0 else 4):
            place = world.view.project(self._on(axis, value)[0])
            if room.contains(place) and not np.isclose(value, self._through[axis]):
                yield line(tuple(place - 0.06 * out), tuple(place + 0.06 * out), color, THIN, alpha)
                anchor = (0.5 - 0.5 * out[0], 0.5 - 0.5 * out[1])
                yield self.letter(text, tuple(place + 0.14 * out), anchor, LABEL, color, alpha)

    def _shown_neighbours(self) -> list[tuple[Widget, float]]:
        return list(shown_parts(self.neighbours, 0.01))

    def draw(self) -> Iterable[Mark]:
        marks = self._laid.get(lambda: [*self._axis(0, "along"), *self._axis(1, "across")])
        yield from (mark for mark in marks if not isinstance(mark, Lettering))
        if not (texts := [mark for mark in marks if isinstance(mark, Lettering) and SAFE.covers(mark.bounds())]):
            return
        boxes = np.array([text.bounds() for text in texts])
        shown = np.where(np.tril(Clutter(boxes=boxes).gaps(boxes) < 0.05, -1).any(axis=1), 0.0, 1.0)
        in_full = []  # they are measured together, which takes little longer than one
        for part, opacity in tracked(self._shown_neighbours):
            clutter = clutter_of(part)
            # Labels stay for a rider who falls, but numbers do not.
            if isinstance(part, Runner) and 0 < part.moment.fallen < 1:
                clutter = Clutter(boxes=np.array([Box.holding(part.outline())]))
            if opacity >= 0.5:
                in_full.append(clutter)
            else:
                shown *= 1 - 2 * opacity * _are_close(boxes, clutter)
        shown *= ~_are_close(boxes, Clutter.joining(in_full))
        for text, alpha in zip(texts, shown.tolist(), strict=True):
            if alpha := alpha * text.alpha:
                yield Panel(text.bounds().grown(0.05), "background", 0.88 * alpha, 0.07)
                yield replace(text, alpha=alpha)
