"""A label beside something in the world."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from manim import Animation

from manim_momentum.drawing.box import Box, Point
from manim_momentum.drawing.lettering import CENTER, Lettering
from manim_momentum.drawing.marks import Mark, Panel
from manim_momentum.drawing.shapes import THIN, line
from manim_momentum.drawing.view import View
from manim_momentum.widgets.direction import after, together
from manim_momentum.widgets.widget import WORDS
from manim_momentum.widgets.world.camera import Subject, points_of
from manim_momentum.widgets.world.lines import Line
from manim_momentum.widgets.world.world import Overlay, Thing
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.theme import Color
from optim.objective import Array

SIZE = 0.33
_PADDING = (0.13, 0.08)
_GAPS = (0.2, 0.45, 0.8, 1.3, 1.9)
_WAYS = np.linspace(0, math.tau, 16, endpoint=False)


def plate(box: Box, alpha: float = 1.0) -> Panel:
    """What stands behind words in the world, so that they read on any ground."""
    return Panel(box.grown(*_PADDING), "background", 0.82 * alpha, 0.12)


class Tag(Thing):
    """When asked to appear, it takes the clearest place near its subject in the shot last asked for."""

    depth_in_picture = WORDS

    def __init__(
        self,
        subject: Thing,
        text: Phrase | str | Callable[[], Phrase],
        color: Color | None = None,
        toward: float = 90,
        at: Array | float | None = None,
        avoid: Sequence[Subject] = (),
    ) -> None:
        """`toward` is the direction preferred, in degrees from the right. `at` is a point to name in place of the
        subject's own, or a share of the way along it, and `avoid` what else will be drawn while it stays."""
        super().__init__(subject.world)
        self.subject, self._text, self.tint = subject, text, color or getattr(subject, "tint", "text")
        if isinstance(at, int | float):
            points = subject.extent()
            at = points[round(at * (len(points) - 1))]
        self._toward, self._at, self._avoid = math.radians(toward), at, avoid
        self._way, self._gap = self._toward, _GAPS[0]
        self.light = subject.light
        self._lettering((0, 0))  # so that a missing glyph is known before any frame is drawn

    def extent(self) -> Array:
        return (self.subject.anchor() if self._at is None else self._at)[None]

    def _lettering(self, place: Point) -> Lettering:
        text = self.set_type(self._text() if callable(self._text) else self._text, bold=True)
        return Lettering.at(text, place, CENTER, min(SIZE, 5 / max(text.width, 1)), self.tint, self.light.value)

    def _placed(self, view: View, way: float, gap: float) -> Lettering:
        (x, y), box = view.project(self.anchor()).tolist(), self._lettering((0, 0)).box.grown(*_PADDING)
        right, up = math.cos(way), math.sin(way)
        x += gap * right + box.right * min(max(1.6 * right, -1), 1)
        y += gap * up + box.top * min(max(1.6 * up, -1), 1)
        return self._lettering((x, y)).kept_in(self.world.camera.room)

    def lettering(self) -> Lettering:
        return self._placed(self.world.view, self._way, self._gap)

    def appear(self, seconds: float = 0.35) -> Animation:
        world, view = self.world, self.world.camera.planned()
        things = [part for thing in world.things for part in thing.get_family() if isinstance(part, Thing)]
        others = [thing for thing in things if not isinstance(thing, Tag)]
        points = view.project(points_of(world.landscape, [self.subject, *others, *self._avoid]))
        boxes = [
            tag._placed(view, tag._way, tag._gap).box for tag in things if isinstance(tag, Tag) and tag is not self
        ]
        boxes += [box for thing in things if isinstance(thing, Overlay) for box in thing.occupied()]

        def cost(choice: tuple[float, float]) -> float:
            way, gap = choice
            box = self._placed(view, way, gap).box.grown(*_PADDING)
            covered = box.grown(0.1).contains(points).sum() + 20 * sum(box.gap_to(other) < 0.15 for other in boxes)
            return 3 * math.sqrt(covered) + gap + 0.35 * abs(math.remainder(way - self._toward, math.tau))

        self._way, self._gap = min(((float(way), gap) for gap in _GAPS for way in _WAYS), key=cost)
        return super().appear(seconds)

    def with_subject(self, seconds: float = 1.0) -> Animation:
        """Grow the line that it names, and appear as that ends."""
        assert isinstance(self.subject, Line)
        return together(self.subject.grow(seconds), after(0.6 * seconds, self.appear()))

    def draw(self) -> Iterable[Mark]:
        if not self.world.view.is_ahead(self.anchor()):
            return
        words, point = self.lettering(), self.world.view.project(self.anchor())
        back = plate(words.box, self.light.value)
        nearest = point.clip(back.box[:2], back.box[2:])
        if (far := math.dist(point, nearest)) > 0.55:
            yield line(
                nearest.tolist(),
                (point + (nearest - point) * 0.12 / far).tolist(),
                self.tint,
                THIN,
                0.7 * self.light.value,
            )
        yield from (back, words)
