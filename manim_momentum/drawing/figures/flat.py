"""The skater seen from the side, for flat pictures."""

import cmath
import math

import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.figures import poses
from manim_momentum.drawing.figures.skater import SkaterFigure, board
from manim_momentum.drawing.figures.skeleton import Stance
from manim_momentum.drawing.marks import Figure
from manim_momentum.drawing.view import View
from manim_momentum.words.theme import Color

_SIDE = View((0, 0, 0), 0, 0, 1, (0, 0))


def riding(speed: float, kick: float = 0.0) -> poses.Pose:
    """`speed` runs from −1, fast to the left, to 1, and `kick` from 0 to 1 through one push of the back foot."""
    moving = poses.kicking(poses.GLIDE, kick).heading(math.tanh(6 * speed))
    return poses.AT_REST.toward(moving, min(1.0, 1.6 * abs(speed)))


def _undimmed(color: Color) -> Color:
    return color


def flat_skater(
    place: complex, frame: complex, pose: poses.Pose, color: Color, speed: float = 0.0, upright: float = 0.6
) -> Figure:
    """`frame` is the skater's height, turned along the board. `upright` is how far the body resists that turn."""

    def in_space(vector: complex) -> np.ndarray:
        return np.array([vector.real, 0, vector.imag])

    nose, up = frame / abs(frame), cmath.rect(1, math.pi / 2 + (1 - upright) * cmath.phase(frame))
    axes = np.array([in_space(nose), (0, -1, 0), in_space(1j * nose)])
    stance = Stance(in_space(place), axes, in_space(up), abs(frame))
    body = SkaterFigure(stance, pose, _SIDE, color, -speed * axes[0])
    middle = place + 0.5j * frame
    solid = Box.around((middle.real, middle.imag), 0.6 * abs(frame), 0.8 * abs(frame))
    return Figure([*board(stance, _SIDE, color, _undimmed), *body.body(_undimmed)], solid=solid)
