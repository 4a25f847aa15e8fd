"""A sketch beside a cloud on a map: the errors work outward, and the slope inward."""

import numpy as np
from manim import Animation

from manim_momentum.scenes.pictures.noise.jolt import ERROR
from manim_momentum.widgets import Arrow, Tag, World, together
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.theme import Color
from optim.experiments.noise import SIGMAS
from optim.objective import Array

_NEAR, _FAR, _ASIDE = 0.4, 0.95, 1.45
"""In radii of the cloud's ellipse."""
REACH = SIGMAS * np.array([_FAR, 1.3 * _ASIDE])
"""In standard deviations: the room that it needs."""


def _pair(world: World, spread: Array, tail: float, tip: float, color: Color, text: Phrase) -> Animation:
    side = 1 if tail < tip else -1
    reach = SIGMAS * spread * (1, side * _ASIDE)
    arrows = [Arrow(world, reach * (way * tail, 1), reach * (way * tip, 1), color) for way in (1, -1)]
    return together(*(each.grow(1.2) for each in arrows), Tag(arrows[0], text, toward=90 * side).appear())


def outward(world: World, spread: Array, text: Phrase) -> Animation:
    return _pair(world, spread, _NEAR, _FAR, ERROR, text)


def inward(world: World, spread: Array, text: Phrase) -> Animation:
    return _pair(world, spread, _FAR, _NEAR, "push", text)
