"""From a pose to the places of the skater's joints."""

import math
from typing import NamedTuple

import numpy as np

from manim_momentum.drawing.figures.poses import Pose
from manim_momentum.drawing.figures.solids import cross, normalized, turned
from optim.objective import Array

DECK = 0.072
"""The height of the board's top, in body heights."""
HEAD = 0.128
_SHIN, _FOREARM = 0.19, 0.15


class Stance(NamedTuple):
    """Where a skater is, in the landscape's units."""

    contact: Array
    """The point on the ground between the wheels."""
    board: Array
    """Rows: toward the nose, toward the toes, and up from the deck."""
    up: Array
    """The way that the body stands, which on a slope is not the board's."""
    size: float


class Skeleton(NamedTuple):
    """In body heights from the point of contact. Pairs are (front, back)."""

    legs: list[Array]
    """Hip, knee and ankle."""
    shoes: list[Array]
    """Heel and toe."""
    arms: list[Array]
    """Shoulder, elbow and hand."""
    hips: Array
    chest: Array
    torso: Array
    """Rows: toward the front shoulder, the way the chest faces, and up the spine."""
    head: Array
    face: Array
    """Rows: to the side, the way it looks, and up."""


def _limb(root: Array, tip: Array, bone: float, bend: Array) -> Array:
    """Two bones of equal length, bent toward `bend`."""
    span = min(math.dist(root, tip), 1.99 * bone)
    along = normalized(tip - root)
    out = normalized(bend - (bend @ along) * along)
    return np.array([root, root + along * span / 2 + out * math.sqrt(bone**2 - span**2 / 4), root + along * span])


def _frame(side: Array, up: Array) -> Array:
    up = normalized(up)
    side = normalized(side - (side @ up) * up)
    return np.array([side, cross(up, side), up])


def skeleton(pose: Pose, stance: Stance, viewer: Array) -> Skeleton:
    """`viewer` is the direction of the camera, to which the face turns a little, as an actor's does."""
    board = stance.board
    # A mirrored board is as good as any, but the body must not be turned inside out by one.
    hand = math.copysign(1, cross(board[2], board[0]) @ board[1])
    body = _frame(board[0], stance.up) * [[1], [hand], [1]]
    kicking = abs(pose.kick)
    hips = (
        DECK * board[2]
        + np.array(
            [0.16 * pose.lean + 0.05 * pose.kick, -0.05 * pose.crouch, 0.405 - 0.15 * pose.crouch - 0.03 * kicking]
        )
        @ body
    )
    torso = (
        _frame(np.array([math.cos(pose.twist), -math.sin(pose.twist), 0]), np.array([pose.lean, pose.bow, 1])) @ body
    )
    chest = hips + 0.205 * torso[2]
    legs, shoes, arms = [], [], []
    for way, reach in ((1, pose[4:7]), (-1, pose[7:10])):
        off = max(-way * pose.kick, 0)
        ankle = np.array([0.135 * way, -0.025, DECK + 0.052])
        ankle += off * (np.array([pose.sweep, 0.13, 0.055]) - ankle) + (0, 0, 0.12 * off * (1 - off))
        leg = _limb(hips + 0.045 * way * body[0], ankle @ board, _SHIN, body[1] + 0.6 * way * body[0])
        legs.append(leg)
        shoes.append(leg[2] + np.array([[0, -0.012, -0.02], [0.03 * way, 0.075, -0.025]]) @ board)
        shoulder = chest + 0.088 * way * torso[0]
        arms.append(_limb(shoulder, shoulder + reach @ body, _FOREARM, np.array([0.4 * way, -0.6, -1]) @ body))
    crown = normalized(torso[2] + body[2])
    look = np.array([math.sin(pose.gaze), math.cos(pose.gaze), 0]) @ body + 0.9 * viewer
    look = normalized(look - 0.3 * (look @ crown) * crown + 0.1 * crown)
    side = normalized(cross(look, crown))
    look = turned(look, side, -pose.nod)
    head = chest + 0.05 * torso[2] + 0.9 * HEAD * crown
    return Skeleton(legs, shoes, arms, hips, chest, torso, head, np.array([side, look, cross(side, look)]))
