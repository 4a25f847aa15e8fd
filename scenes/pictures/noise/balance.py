"""A sketch beside a cloud on a map: the errors work outward, and the slope inward."""

from collections.abc import Callable

import numpy as np
from manim import Animation

from manim_momentum.scenes.pictures.noise.jolt import ERROR
from manim_momentum.widgets import Arrow, Tag, World, together
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.theme import Color
from optim.experiments.noise import SIGMAS
from optim.objective import Array

Strength = Callable[[], float]
"""The share of their full length that two arrows have."""
_NEAR, _FAR, _ASIDE = 0.4, 0.95, 1.45
"""In radii of the cloud's ellipse."""


REACH = SIGMAS * np.array([_FAR, 1.3 * _ASIDE])
"""In standard deviations: the room that it needs."""


def _pair(
    world: World, spread: Array, ends: tuple[float, float], color: Color, text: Phrase | None, strength: Strength
) -> Animation:
    (tail, tip), side = ends, 1 if ends[0] < ends[1] else -1
    reach = SIGMAS * spread * (1, side * _ASIDE)

    def arrow(way: int) -> Arrow:
        return Arrow(
            world, reach * (way * tail, 1), lambda: reach * (way * (tail + strength() * (tip - tail)), 1), color
        )

    arrows = arrow(1), arrow(-1)
    named = [Tag(arrows[0], text, toward=90 * side).appear()] if text else []
    return together(*(each.grow(1.2) for each in arrows), *named)


def outward(world: World, spread: Array, text: Phrase | None = None, strength: Strength = lambda: 1) -> Animation:
    return _pair(world, spread, (_NEAR, _FAR), ERROR, text, strength)


def inward(world: World, spread: Array, text: Phrase | None = None, strength: Strength = lambda: 1) -> Animation:
    return _pair(world, spread, (_FAR, _NEAR), "push", text, strength)
