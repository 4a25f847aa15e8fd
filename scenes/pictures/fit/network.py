"""Two spirals, the network that learns them, and where it draws the border between them."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import contourpy
import numpy as np
from manim import Animation
from numpy.typing import NDArray

from manim_momentum.drawing.box import Point
from manim_momentum.drawing.lettering import CAPTION
from manim_momentum.drawing.marks import Dots, Fill, Mark, Panel, Stroke
from manim_momentum.drawing.polyline import clip
from manim_momentum.drawing.shapes import HAIR, LINE
from manim_momentum.scenes.pictures.fit.dials import Dials
from manim_momentum.scenes.pictures.fit.knobs import COLORS
from manim_momentum.scenes.pictures.fit.scatter import PLATE, POINT
from manim_momentum.widgets import Axis, Box, Dial, Plot, StepClock, Widget, then, together
from manim_momentum.widgets.axis import step_axis
from manim_momentum.widgets.dial import phase
from manim_momentum.widgets.looks import method_label
from manim_momentum.words.style import current_style
from optim.fitting.spirals import LAYERS, LEARNT, Learning, layers_of, odds, spirals
from optim.geometry import grid_of
from optim.history import between
from optim.objective import Array

_CLASSES = "rmsprop", "spare2"
_STRIDE = 4
_FIELD = Box.around((0, 0), 4.7, 4.7)
_TICKS = np.linspace(_FIELD.left, _FIELD.right, 72)
_GRID: NDArray[Any] = grid_of(_TICKS, _TICKS).reshape(-1, 2).astype(np.float32)
"""Single precision is ample for a picture, and far quicker."""


class Spirals(Widget):
    """One method's panel. Its points fly in from `origins`, in the frame."""

    depth_in_picture = PLATE + 0.1

    def __init__(
        self, region: Box, learning: Learning, method: str, clock: StepClock, origins: Callable[[], Array]
    ) -> None:
        super().__init__()
        self.region, self._learning, self._method, self._clock = Dials(region), learning, method, clock
        self._origins = origins
        self.wound, self.bordered, self.begun = Dial(0), Dial(0), Dial(0)
        self.solved = Dial(0)
        """It takes the knobs straight to where the run will end, to show what is sought."""

    def unwind(self) -> Animation:
        """Its points fly back to their origins."""
        return then(together(self.begun.to(0, 0.4), self.bordered.to(0, 0.4)), self.wound.to(0, 1.2), self.vanish())

    def weights(self) -> Array:
        """At its best step size a run lurches about, and would flicker if every step were shown."""
        weights, last = self._learning.weights, self._learning.steps
        shown = np.r_[np.arange(0, last, max(last // 10, _STRIDE)), last]
        now = between(weights[shown], float(np.interp(self._clock.value, shown, np.arange(len(shown)))))
        return now + self.solved.value * (weights[-1] - now)

    def _field(self, area: Box, alpha: float) -> Iterator[Mark]:
        heights = odds(self.weights().astype(np.float32), _GRID).reshape(len(_TICKS), -1)
        xs, ys = np.linspace(area[:2], area[2:], len(_TICKS)).T
        contours = contourpy.contour_generator(xs, ys, heights, line_type="Separate", fill_type="OuterOffset")
        for color, sign in zip(_CLASSES, (-1, 1), strict=True):
            for sure in (0, 1, 2.5):
                shapes = zip(*contours.filled(*sorted((sign * sure, sign * 1e9))), strict=True)
                rings = [ring.tolist() for points, offsets in shapes for ring in np.split(points, offsets[1:-1])]
                yield Fill(rings, color, 0.1 * alpha)
        borders = [np.asarray(border).tolist() for border in contours.lines(0.0)]
        yield Stroke(borders, self.style.theme.mix("flag", self._method, self.begun.value), 1.5 * LINE, alpha)

    def _words(self, region: Box, alpha: float) -> Iterator[Mark]:
        learning, step = self._learning, min(self._clock.step, self._learning.steps)
        name = method_label(self._method) + ", " + self.style.say("at_step_size", lr=learning.lr)
        is_over = learning.is_done and step == learning.steps
        count = self.style.say("learnt_at" if is_over else "still_learning", count=step)
        for text, y, color in (
            (name, region.top - 0.3, self._method),
            (count, region.bottom + 0.27, "flag" if is_over else "muted"),
        ):
            yield self.letter(
                text, (region.center[0], y), size=0.95 * CAPTION, color=color, alpha=alpha, room=region.width - 0.3
            )

    def draw(self) -> Iterable[Mark]:
        (points, classes), region, wound = spirals(), self.region.box, self.wound.value
        side = min(region.height - 1.15, region.width - 0.1)
        area = Box.around(region.center, side, side)
        yield Panel(region, "background", 0.94 * phase(wound, 0, 0.5), 0.15)
        if bordered := self.bordered.value:
            yield from self._field(area, bordered)
        if begun := self.begun.value:
            yield from self._words(region, begun)
        places = _FIELD.carried(points, area)
        if wound < 1:
            shares = np.c_[[phase(wound, turn, turn + 0.6) for turn in np.linspace(0, 0.4, len(points)).tolist()]]
            origins = self._origins()
            origins = origins[np.linspace(0, len(origins) - 1, len(points)).astype(int)]
            places = origins + shares * (places - origins)
        for number, color in enumerate(_CLASSES):
            own = places[classes == number].tolist()
            yield Dots(own, 0.04 + 0.035 * wound, "background", wound)
            yield Dots(own, 0.04 + 0.015 * wound, self.style.theme.mix(POINT, color, wound))


class LossCurves(Plot):
    """Of both methods, each until it has learnt the spirals."""

    depth_in_picture = PLATE + 0.1

    def __init__(self, region: Box, learnings: Sequence[Learning], clock: StepClock) -> None:
        self._losses, self._clock = [learning.losses for learning in learnings], clock
        self.measured = [Dial(0) for _ in learnings]
        """Each lays a bar along the steps that its method took."""
        steps, most = max(map(len, self._losses)), max(float(np.quantile(each, 0.98)) for each in self._losses)
        loss = Axis(LEARNT / 4, 1.5 * most, log=True)
        super().__init__(
            region.grown(0, -0.6), step_axis(math.ceil(steps / 50) * 50), loss, current_style().say("loss")
        )

    def draw(self) -> Iterable[Mark]:
        yield from super().draw()
        for row, (losses, method) in enumerate(zip(self._losses, ("gd", "momentum"), strict=True)):
            so_far = losses[: self._clock.step + 1]
            yield Stroke(clip(self.project(np.c_[np.arange(len(so_far)), so_far]), self.area), method, LINE)
            if share := self.measured[row].value:
                steps = round(share * (len(losses) - 1))
                right, level = self.project((steps, LEARNT))[0], self.area.bottom + 0.2 + 0.36 * row
                yield Panel(Box(self.area.left, level - 0.14, right, level + 0.14), method, radius=0.03)


class Wiring(Widget):
    """Each wire is a knob, and is as thick as that is large. They are strung layer by layer as `grown` turns."""

    depth_in_picture = PLATE + 0.15

    def __init__(self, region: Box, weights: Callable[[], Array], loss: Point) -> None:
        super().__init__(region)
        self.grown, self._weights, area = Dial(0), weights, region.grown(-0.5, -0.35)
        self.folded, self._loss = Dial(0), np.array(loss)
        """It draws all the knobs together into the one point that is their `loss`."""
        self._units = [
            np.array(
                [
                    area.at(depth / (len(LAYERS) - 1), 0.5 + (unit - (count - 1) / 2) / (max(LAYERS) - 1))
                    for unit in range(count)
                ]
            )
            for depth, count in enumerate(LAYERS)
        ]

    def draw(self) -> Iterable[Mark]:
        reached, folded = self.grown.value * (len(LAYERS) - 1), self.folded.value
        units = [places + folded * (self._loss - places) for places in self._units]
        yield Panel(self.box, "background", 0.94 * (1 - phase(folded, 0, 0.3)), 0.15)
        for depth, ((tails, tips), layer) in enumerate(zip(pairwise(units), layers_of(self._weights()), strict=True)):
            if share := min(max(reached - depth, 0), 1):
                wires = np.stack(
                    np.broadcast_arrays(tails[:, None], tails[:, None] + share * (tips - tails[:, None])), axis=2
                )
                sizes = np.abs(layer[:-1]).clip(max=2.5).round(1)
                for color, is_signed in zip(COLORS, (layer[:-1] < 0, layer[:-1] >= 0), strict=True):
                    for size in np.unique(sizes[is_signed]).tolist():
                        chosen = wires[is_signed & (sizes == size)].tolist()
                        yield Stroke(chosen, color, HAIR * (0.7 + 1.6 * size), min(0.3 + 0.6 * size, 0.9), fine=True)
        for depth, places in enumerate(units):
            yield Dots(places.tolist(), 0.1 * phase(reached, depth - 0.2, depth), "text")
