"""The outline on the ground that a run's swing stays within."""

from collections.abc import Iterable

import numpy as np
from manim import Animation

from manim_momentum.drawing.marks import Fill, Mark, Stroke
from manim_momentum.drawing.shapes import LINE
from manim_momentum.widgets import Dial, Runner, Tag, Thing, together
from manim_momentum.widgets.widget import PATHS
from manim_momentum.words.phrase import Phrase
from optim.objective import Array


class Envelope(Thing):
    depth_in_picture = PATHS - 0.3

    def __init__(self, rider: Runner, bounds: Array) -> None:
        """`bounds` has rows of (step, bound on the size of y)."""
        super().__init__(rider.world)
        run, most, self.tint, self.grown = rider.run, 1.15 * abs(rider.run.start[1]), rider.tint, Dial(0)
        xs = np.interp(bounds[:, 0], np.arange(run.steps + 1), run.positions[:, 0])
        self._sides = [
            self.world.landscape.lift(np.column_stack([xs, side * bounds[:, 1].clip(max=most)])) for side in (1, -1)
        ]

    def grow(self, seconds: float) -> Animation:
        return together(self.appear(0.1), self.grown.to(1, seconds))

    def named(self, text: Phrase) -> Tag:
        at, toward = (0.12, -40) if self.tint == "momentum" else (0.56, 170)
        return Tag(self, text, at=at, toward=toward)

    def extent(self) -> Array:
        return np.vstack(self._sides)

    def draw(self) -> Iterable[Mark]:
        count = max(round(self.grown.value * len(self._sides[0])), 2)
        upper, lower = (self.world.view.project(side[:count]).tolist() for side in self._sides)
        alpha = self.light.value
        return [
            Fill([upper + lower[::-1]], self.tint, 0.16 * alpha),
            Stroke([upper, lower], self.tint, LINE, alpha, (0.1, 0.1)),
        ]
