"""Our own function with two wells, on which the film ends unless the user's has a crest and a bottom."""

import numpy as np
from manim import Animation

from manim_momentum.scenes.pictures.local_minimum.arrows import Arrows
from manim_momentum.scenes.pictures.local_minimum.cast import leaving
from manim_momentum.scenes.pictures.local_minimum.signs import footnote, keep_names_to, settings_of
from manim_momentum.scenes.pictures.local_minimum.tracks import Slope
from manim_momentum.widgets import Runner, Span, StraightArrow, Tag, together
from manim_momentum.words.numbers import rounded
from optim.dips.curve import CurveWay
from optim.dips.settings import EDGE
from optim.experiments.local_minimum import LocalMinimumExperiment, cut_of
from optim.functions import STYBLINSKI_TANG
from optim.trajectory import Trajectory

CURVE = cut_of(STYBLINSKI_TANG)
_KNEE = 28
"""Losses further above the lowest are compressed, or beside the walls both wells would look equally deep."""


class Wells(Slope):
    def __init__(self, runs: LocalMinimumExperiment) -> None:
        reach, self._deep, self._shallow = EDGE + 0.25, runs.global_minimum, runs.local_minimum
        lowest, rise = float(CURVE([self._deep])), (self._deep, runs.ridge)
        super().__init__(CURVE, (-reach, reach), self._deep, 2 * reach, 2.0, 0.9, _KNEE, lowest, rise)
        self.style = self.world.style
        self.camera.cut_to(self.from_side(-EDGE, EDGE, turn=62))
        self._walls = self.from_side(-EDGE, EDGE, turn=90, top=0.1, rise=21)  # the higher, the more the lanes part
        self._floor = self.from_side(-4.1, 4.1, turn=90, top=0.9, rise=10)
        self._axes_note = footnote(self.world, "ramp_axes")

    def to_the_walls(self, seconds: float) -> Animation:
        return self.camera.to(self._walls, seconds)

    def to_the_floor(self) -> Animation:
        cleared = keep_names_to(self.world, self._floor, []), leaving(self._axes_note, 0.3)
        return together(self.camera.to(self._floor, 2), *cleared)

    def name_the_shallow(self) -> Animation:
        """With a level line from it to above the other well."""
        lift = self.world.landscape.lift
        higher = lift((self._shallow, -1))
        level = Span(
            self.world, higher, np.r_[lift((self._deep - 1, -1))[:2], higher[2]], "muted", 0.025, is_dashed=True
        )
        name = self.sign(self._shallow, self.style.say("local"), -90)
        return together(name, level.grow(1.2), self._axes_note.appear())

    def name_the_deep(self) -> Animation:
        return together(self.flag.appear(), self.sign(self._deep, self.style.say("global"), -90))

    def mark_start(self, x: float) -> Animation:
        return self.sign(x, self.style.formula("θ = start", start=x), 0 if x > 0 else 180)

    def out_of_the_picture(self, run: Trajectory) -> Animation:
        """A first step that is too long to draw. It changes θ alone, so it is level, and the ball flies over it."""
        landscape = self.world.landscape
        tail = landscape.lift((EDGE, 0))
        arrow = StraightArrow(self.world, tail, tail - np.array([2.3 * EDGE / landscape.unit[0], 0, 0]), "gd")
        size = Tag(arrow, settings_of(run), at=0.2, toward=-90)
        place = Tag(arrow, self.style.say("lands_at", place=rounded(run.positions[1, 0], 2)), at=0.55, toward=-90)
        return together(size.appear(), place.with_subject(1.6))

    def arrows_over(self, ball: Runner, run: Trajectory) -> tuple[Arrows, float]:
        """And the fractional step at which it goes through its first well."""
        way = CurveWay(CURVE, run.start[:1])
        return Arrows(ball, run, CURVE, way.place(0.5)), way.at_dip(run.positions) or 0
