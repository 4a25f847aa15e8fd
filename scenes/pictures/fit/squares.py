"""Each miss as a square, and the square of their mean area."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from manim_momentum.drawing.box import FRAME, Point
from manim_momentum.drawing.lettering import CAPTION
from manim_momentum.drawing.marks import Dots, Figure, Fill, Mark, Stroke
from manim_momentum.drawing.shapes import HAIR, LINE, THIN
from manim_momentum.scenes.pictures.fit.dials import Dials
from manim_momentum.scenes.pictures.fit.scatter import MISS, PLATE, Scatter
from manim_momentum.widgets import Box, Dial, Widget
from manim_momentum.widgets.dial import phase
from manim_momentum.words.numbers import rounded
from manim_momentum.words.phrase import Phrase
from optim.objective import Array

DOZEN = 12
_LARGEST = 3
"""The side of the largest mean square that there is room for."""


def _square(box: Box, fill: float, edge: float, width: float = THIN) -> list[Mark]:
    return [Fill([box.ring], MISS, fill), Stroke([box.ring], MISS, width, edge, fine=width <= HAIR)]


def _opened(miss: list[float], share: float, middle: float) -> Box:
    """A miss's square opens toward the middle. `Box.holding` is too slow for hundreds of them in each frame."""
    x, point, on_line = miss
    other = x + share * abs(point - on_line) * (1 if x < middle else -1)
    return Box(min(x, other), min(point, on_line), max(x, other), max(point, on_line))


def loss_in_words(plot: Scatter, setting: Array) -> Phrase:
    return plot.style.say("loss_is", loss=rounded(float(plot.runs.fit.objective(setting)), 2))


class Squares(Widget):
    """One square opens, then a dozen, then the rest. All then merge, and the dozen stay behind."""

    depth_in_picture = PLATE + 0.04

    def __init__(self, plot: Scatter, setting: Dials, home: Box) -> None:
        """`home` is where the mean square stands."""
        super().__init__()
        self.plot, self._setting, self.home = plot, setting, home
        self.stick, self.first, self.dozen, self.rest, self.merged = (Dial(0) for _ in range(5))
        xs, ys = plot.runs.xs, plot.runs.ys
        nearest = (np.abs(xs - at).argmin() for at in np.linspace(xs.min(), xs.max(), DOZEN + 2)[1:-1])
        self._dozen = list(dict.fromkeys(map(int, nearest)))
        misses = np.abs(ys - plot.runs.fit.output(setting.value, xs))
        self._first = max(self._dozen[1:-2] or self._dozen, key=lambda row: misses[row])

    def _misses(self) -> Array:
        """Rows of (x, the point's y, the line's y), in the frame."""
        runs = self.plot.runs
        on_line = self.plot.place(runs.xs, np.nan_to_num(runs.fit.output(self._setting.value, runs.xs)))
        return np.column_stack([self.plot.places(), on_line[:, 1]])

    def reading(self) -> Phrase:
        return loss_in_words(self.plot, self._setting.value)

    def mean(self) -> Box:
        misses = self._misses()
        side = min(float(np.sqrt(np.mean((misses[:, 1] - misses[:, 2]) ** 2))), _LARGEST)
        return Box.around((self.home.center[0], self.home.bottom + side / 2), side, side)

    def _middle(self) -> float:
        return self.plot.area.at(0.62, 0)[0]

    def _kept(self, misses: list[list[float]]) -> Iterator[Mark]:
        for rank, row in enumerate(self._dozen):
            turn = 0.5 * rank / len(self._dozen)
            stick, opened = (phase(self.dozen.value, turn + at, turn + at + 0.25) for at in (0, 0.25))
            if row == self._first:
                stick, opened = self.stick.value, self.first.value
            if stick:
                x, point, on_line = misses[row]
                alone = (row == self._first) * (1 - self.dozen.value)
                box = _opened(misses[row], opened, self._middle())
                yield from _square(box, 0.09 + 0.25 * alone, 0.6 * min(8 * opened, 1))
                yield Stroke([[(x, point), (x, point + stick * (on_line - point))]], MISS, LINE + 0.02 * alone)
                yield Dots([(x, point)], (0.065 + 0.04 * alone) * min(4 * stick, 1), MISS)

    def _all(self, misses: list[list[float]]) -> Iterator[Mark]:
        mean, faint = self.mean(), min(4 / len(misses), 0.1)
        merged, rest, middle = self.merged.value, self.rest.value, self._middle()
        left, evened = 1 - phase(merged, 0.9, 1), phase(merged, 0.8, 0.97)
        for miss, turn in zip(misses, np.linspace(0, 0.45, len(misses)).tolist(), strict=True):
            if opened := phase(rest, turn, turn + 0.55):
                box = _opened(miss, opened, middle)
                # It keeps its size on the way, and only then becomes the mean.
                there = Box.around((mean.center[0], mean.bottom + box.height / 2), box.width, box.height)
                box = box.toward(there, phase(merged, turn, turn + 0.4)).toward(mean, evened)
                yield from _square(box, faint * left, 0.3 * opened * left, HAIR)

    def draw(self) -> Iterable[Mark]:
        misses = self._misses().tolist()
        yield self.plot.clipped(list(self._kept(misses)))
        if self.rest.value and self.merged.value < 1:
            yield Figure(list(self._all(misses)), within=FRAME._replace(bottom=self.plot.region.box.bottom).ring)


class MeanSquare(Widget):
    """Its area is the loss. As `flown` turns, it flies to a post and becomes it."""

    depth_in_picture = PLATE + 0.1

    def __init__(self, squares: Squares, waiting: Point, post: Callable[[], Array]) -> None:
        """Once `lifted`, it waits with its top right corner at `waiting`. `post` gives a foot and a tip."""
        super().__init__()
        self._squares, self._waiting, self._post = squares, waiting, post
        self.lifted, self.flown = Dial(0), Dial(0)

    def draw(self) -> Iterable[Mark]:
        box, shown, flown = self._squares.mean(), phase(self._squares.merged.value, 0.88, 1), self.flown.value
        side = min(box.width, 1.3)
        corner = Box(-side, -side, 0, 0)
        box = box.toward(Box(*np.add(corner, 2 * self._waiting).tolist()), self.lifted.value)
        if flown:
            (x, foot), (_, tip) = self._post().tolist()
            side = box.height + (tip - foot - box.height) * phase(flown, 0, 0.7)
            standing = Box.around((x, foot + side / 2), side, side)
            box = box.toward(standing, phase(flown, 0, 0.6)).toward(
                Box(x - 0.03, foot, x + 0.03, tip), phase(flown, 0.6, 1)
            )
        if shown:
            yield from _square(box, (0.45 + 0.55 * phase(flown, 0.6, 1)) * shown, shown, 0.9 * LINE)
            shown *= 1 - phase(self.lifted.value, 0, 0.02) + phase(self.lifted.value, 0.9, 1)  # it passes the sliders
            words = self.letter(
                self._squares.reading(),
                (box.center[0], box.top + 0.3),
                size=CAPTION,
                color=MISS,
                alpha=shown,
                room=2.4,
            )
            yield from words.on_plate()
