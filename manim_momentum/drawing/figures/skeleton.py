"""From a pose to the places of the skater's joints. On single vectors, GLM is ten times as quick as NumPy."""

import math
from typing import NamedTuple

from pyglm.glm import cross, distance, dmat3, dot, dvec3, normalize, rotate

from manim_momentum.drawing.figures.poses import Pose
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

    legs: list[list[dvec3]]
    """Hip, knee and ankle."""
    shoes: list[list[dvec3]]
    """Heel and toe."""
    arms: list[list[dvec3]]
    """Shoulder, elbow and hand."""
    hips: dvec3
    chest: dvec3
    torso: dmat3
    """Toward the front shoulder, the way the chest faces, and up the spine."""
    head: dvec3
    face: dmat3
    """To the side, the way it looks, and up."""


def square_to(axis: dvec3, vector: dvec3) -> dvec3:
    """The unit vector nearest to `vector` that is at right angles to a unit axis, even if the two are parallel."""
    return normalize(vector - dot(vector, axis) * axis + 1e-12)


def _limb(root: dvec3, tip: dvec3, bone: float, bend: dvec3) -> list[dvec3]:
    """Two bones of equal length, bent toward `bend`."""
    span, along = min(distance(root, tip), 1.99 * bone), normalize(tip - root + 1e-12)
    joint = root + along * span / 2 + square_to(along, bend) * math.sqrt(bone**2 - span**2 / 4)
    return [root, joint, root + along * span]


def _frame(side: dvec3, up: dvec3, hand: float = 1) -> dmat3:
    up = normalize(up)
    side = square_to(up, side)
    return dmat3(side, hand * cross(up, side), up)


def skeleton(pose: Pose, stance: Stance, viewer: dvec3) -> Skeleton:
    """`viewer` is the direction of the camera, to which the face turns a little, as an actor's does."""
    board = dmat3(*stance.board.tolist())
    # A mirrored board is as good as any, but the body must not be turned inside out by one.
    body = _frame(board[0], dvec3(stance.up.tolist()), math.copysign(1, dot(cross(board[2], board[0]), board[1])))
    height = 0.405 - 0.15 * pose.crouch - 0.03 * abs(pose.kick)
    hips = DECK * board[2] + body * dvec3(0.16 * pose.lean + 0.05 * pose.kick, -0.05 * pose.crouch, height)
    torso = body * _frame(dvec3(math.cos(pose.twist), -math.sin(pose.twist), 0), dvec3(pose.lean, pose.bow, 1))
    chest = hips + 0.205 * torso[2]
    legs, shoes, arms = [], [], []
    for way, reach in ((1, pose[4:7]), (-1, pose[7:10])):
        off = max(-way * pose.kick, 0)
        ankle = dvec3(0.135 * way, -0.025, DECK + 0.052)
        ankle += off * (dvec3(pose.sweep, 0.13, 0.055) - ankle) + (0, 0, 0.12 * off * (1 - off))
        leg = _limb(hips + 0.045 * way * body[0], board * ankle, _SHIN, body[1] + 0.6 * way * body[0])
        legs.append(leg)
        shoes.append([leg[2] + board * dvec3(0, -0.012, -0.02), leg[2] + board * dvec3(0.03 * way, 0.075, -0.025)])
        shoulder = chest + 0.088 * way * torso[0]
        arms.append(_limb(shoulder, shoulder + body * dvec3(reach), _FOREARM, body * dvec3(0.4 * way, -0.6, -1)))
    crown = normalize(torso[2] + body[2])
    look = body * dvec3(math.sin(pose.gaze), math.cos(pose.gaze), 0) + 0.9 * viewer
    look = normalize(look - 0.3 * dot(look, crown) * crown + 0.1 * crown)
    side = normalize(cross(look, crown) + 1e-12)
    look = rotate(look, -pose.nod, side)
    head = chest + 0.05 * torso[2] + 0.9 * HEAD * crown
    return Skeleton(legs, shoes, arms, hips, chest, torso, head, dmat3(side, look, cross(side, look)))
