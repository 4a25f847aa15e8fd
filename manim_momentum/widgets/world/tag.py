"""A label beside something in the world."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from manim import Animation

from manim_momentum.drawing.box import Box, Point
from manim_momentum.drawing.lettering import CENTER, Lettering
from manim_momentum.drawing.marks import Mark, Panel
from manim_momentum.drawing.shapes import THIN, line
from manim_momentum.widgets.direction import after, together
from manim_momentum.widgets.widget import WORDS
from manim_momentum.widgets.world.camera import Subject, points_of
from manim_momentum.widgets.world.clutter import Clutter
from manim_momentum.widgets.world.lines import Line
from manim_momentum.widgets.world.movable import Footprints, Movable
from manim_momentum.widgets.world.world import Thing
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.theme import Color
from optim.objective import Array

SIZE = 0.33
_PADDING = (0.13, 0.08)
_GAP = 0.2
_SPOTS = np.array([(turn * math.pi / 8, gap) for gap in (0, 0.25, 0.6, 1.1, 1.7, 2.4, 3.2) for turn in range(-7, 9)])


def plate(box: Box, alpha: float = 1.0) -> Panel:
    """What stands behind words in the world, so that they read on any ground."""
    return Panel(box.grown(*_PADDING), "background", 0.82 * alpha, 0.12)


class Tag(Movable):
    """A label, which takes a clear place near its subject, and leaves that only when something else needs it."""

    depth_in_picture = WORDS

    def __init__(
        self,
        subject: Thing,
        text: Phrase | str | Callable[[], Phrase],
        color: Color | None = None,
        toward: float = 90,
        at: Array | float | Callable[[], Array] | None = None,
        avoid: Sequence[Subject] = (),
    ) -> None:
        """`toward` is the direction preferred, in degrees from the right. `at` is a point to name in place of the
        subject's own, or a share of the way along it, and `avoid` what later sentences will draw while it stays."""
        super().__init__(subject.world)
        self.subject, self._text, self.tint = subject, text, color or getattr(subject, "tint", "text")
        if isinstance(at, int | float):
            points = subject.extent()
            at = points[round(at * (len(points) - 1))]
        self._toward, self._at, self._avoid = math.radians(toward), at, avoid
        self.light = subject.light
        self._lettering((0, 0))  # so that a missing glyph is known before any frame is drawn

    def extent(self) -> Array:
        return (self.subject.anchor() if self._at is None else self._at() if callable(self._at) else self._at)[None]

    def _lettering(self, place: Point) -> Lettering:
        text = self.set_type(self._text() if callable(self._text) else self._text, bold=True)
        return Lettering.at(text, place, CENTER, min(SIZE, 5 / max(text.width, 1)), self.tint, self.light.value)

    def spots(self, footprints: Footprints) -> tuple[Array, Array]:
        """A turn from the direction preferred, and how much further off than usual."""
        return _SPOTS, np.abs(_SPOTS) @ (0.35, 1)

    def footprints(self) -> Footprints:
        point, room = self.world.view.project(self.anchor()), self.world.camera.room.grown(*_PADDING)
        half = np.array(self._lettering((0, 0)).box.grown(*_PADDING)[2:])
        lowest, highest = room[:2] + half, room[2:] - half

        def boxes(spots: Array) -> Array:
            turns = self._toward + spots[:, :1]
            ways = np.concatenate([np.cos(turns), np.sin(turns)], axis=1)
            centers = point + (_GAP + spots[:, 1:]) * ways + half * (1.6 * ways).clip(-1, 1)
            centers = centers.clip(lowest, highest)
            return np.concatenate([centers - half, centers + half], axis=1)

        return boxes

    def avoided(self) -> Clutter:
        view, landscape = self.world.camera.planned(), self.world.landscape
        return Clutter(view.project(points_of(landscape, self._avoid))) if self._avoid else Clutter()

    def lettering(self) -> Lettering:
        [box] = self.footprints()(np.array([[dial.value for dial in self.spot]])).tolist()
        return self._lettering(Box(*box).center)

    def with_subject(self, seconds: float = 1.0) -> Animation:
        """Grow the line that it names, and appear as that ends."""
        assert isinstance(self.subject, Line)
        return together(self.subject.grow(seconds), after(0.6 * seconds, self.appear()))

    def draw(self) -> Iterable[Mark]:
        if not self.world.view.is_ahead(self.anchor()):
            return
        words, point = self.lettering(), self.world.view.project(self.anchor())
        back = plate(words.box, self.light.value)
        nearest = back.box.nearest(point)
        if (far := math.dist(point, nearest)) > 0.55:
            yield line(
                nearest.tolist(),
                (point + (nearest - point) * 0.12 / far).tolist(),
                self.tint,
                THIN,
                0.7 * self.light.value,
            )
        yield from (back, words)
