"""One noisy step as arrows, and the minibatch that it comes from."""

from collections.abc import Iterable

import numpy as np
from manim import Animation

from manim_momentum.drawing.marks import Dots, Mark
from manim_momentum.widgets import Arrow, Box, StepClock, Tag, World, then, together
from manim_momentum.widgets.world.badge import Badge
from manim_momentum.widgets.world.camera import Shot
from manim_momentum.widgets.world.tag import plate
from manim_momentum.words.phrase import Phrase
from optim.experiments.noise import NoiseExperiment

ERROR = "spare2"
_COLUMNS, _ROWS, _PICKED, _APART, _WIDTH = 14, 4, 7, 0.27, 3.8


class Jolt:
    """The true push and the error lie tip to tail, and the push that is felt closes the triangle."""

    def __init__(self, world: World, runs: NoiseExperiment, step: int) -> None:
        here, there = runs.lone.positions[step : step + 2]
        joint = here + runs.true_push(step)
        self.true, self.error = Arrow(world, here, joint, "push"), Arrow(world, joint, there, ERROR)
        self.felt = Arrow(world, here, there, "gd")
        self.arrows = self.true, self.error, self.felt

    def name(self, arrow: Arrow, text: Phrase, shot: Shot) -> Tag:
        """On the outside of the triangle."""
        corners = shot().project(np.array([each.anchor() for each in self.arrows]))
        right, up = corners[self.arrows.index(arrow)] - corners.mean(axis=0)
        return Tag(arrow, text, toward=float(np.degrees(np.arctan2(up, right))), avoid=self.arrows)

    def grow(self, seconds: float) -> Animation:
        return then(*(arrow.grow(seconds / 3) for arrow in self.arrows))

    def vanish(self) -> Animation:
        return together(*(arrow.vanish() for arrow in self.arrows))


class Minibatch(Badge):
    """A sketch of the idea: a few of the data light up at each step. The runs' errors are drawn as normal noise."""

    def __init__(self, world: World, clock: StepClock, side: int) -> None:
        super().__init__(world)
        self._clock, self._side = clock, side
        self.marks()  # so that a missing glyph is known before any frame is drawn

    def draw(self) -> Iterable[Mark]:
        left, top = np.subtract(self.corner(self._side), (self._side * _WIDTH, 0)).tolist()
        name = self.letter(self.style.say("minibatch"), (left, top), (0, 1), room=_WIDTH)
        rows, columns = np.divmod(np.arange(_COLUMNS * _ROWS), _COLUMNS)
        data = (name.box.left + 0.14, name.box.bottom - 0.24) + _APART * np.c_[columns, -rows]
        picked = np.random.default_rng(self._clock.step).choice(data, _PICKED, replace=False)
        yield from (plate(name.box.union(Box.holding(data).grown(0.12))), name)
        yield from (Dots(data.tolist(), 0.05, "muted", 0.6), Dots(picked.tolist(), 0.11, ERROR))
