"""How the skater holds itself. Lengths are in body heights: x is toward the nose, y the way the chest faces."""

from typing import NamedTuple


class Pose(NamedTuple):
    crouch: float = 0.15
    lean: float = 0.0
    """Toward the nose."""
    bow: float = 0.05
    twist: float = 0.0
    """Of the shoulders toward the nose, in radians."""
    front_x: float = 0.08
    front_y: float = 0.04
    front_z: float = -0.27
    """The front hand, from its shoulder."""
    back_x: float = -0.08
    back_y: float = 0.04
    back_z: float = -0.27
    gaze: float = 0.0
    """Toward the nose, in radians."""
    nod: float = 0.0
    """Downward, in radians."""
    smile: float = 0.4
    gape: float = 0.0
    worry: float = 0.0
    """Of the brows. Below zero they are determined."""
    squint: float = 0.0
    kick: float = 0.0
    """How far the trailing foot is off the board: above zero the back one, below zero the front one."""
    sweep: float = 0.0
    """Where that foot is on the ground, toward the nose."""

    def toward(self, other: "Pose", share: float) -> "Pose":
        return Pose(*(a + (b - a) * share for a, b in zip(self, other, strict=True))) if share else self

    def heading(self, way: float) -> "Pose":
        """As it is for `way` = 1, and mirrored for −1, when the skater rides tail first."""
        mirrored = self._replace(
            lean=-self.lean,
            twist=-self.twist,
            front_x=-self.back_x,
            front_y=self.back_y,
            front_z=self.back_z,
            back_x=-self.front_x,
            back_y=self.front_y,
            back_z=self.front_z,
            gaze=-self.gaze,
            kick=-self.kick,
            sweep=-self.sweep,
        )
        return mirrored.toward(self, (1 + way) / 2)


def _pose(front: tuple[float, float, float], back: tuple[float, float, float], **rest: float) -> Pose:
    return Pose(0.15, 0.0, 0.05, 0.0, *front, *back)._replace(**rest)


READY = _pose((0.15, 0.1, -0.2), (-0.14, 0.05, -0.21), crouch=0.3, gaze=0.6, twist=0.15)
AT_REST = READY.heading(0)
PEER = _pose((0.16, 0.1, -0.17), (-0.17, -0.04, -0.15), crouch=0.5, bow=0.5, lean=0.12, gaze=0.5, nod=0.55, smile=0)
WIND_UP = _pose(
    (-0.1, 0.14, -0.2), (-0.26, -0.05, -0.04), crouch=1, bow=0.45, lean=0.2, twist=0.3, gaze=0.9, smile=0, worry=-1
)
LEAP = _pose((0.24, 0.06, 0.14), (-0.24, 0, 0.12), crouch=0.55, lean=-0.05, gaze=0.8, smile=0.3, gape=0.7, worry=0.3)
LAND = _pose((0.25, 0.1, -0.08), (-0.22, 0.1, -0.1), crouch=1.05, bow=0.4, gaze=0.3, nod=0.2, smile=-0.2, squint=0.8)
GLIDE = _pose(
    (0.26, 0.08, -0.07), (-0.26, -0.02, 0.03), crouch=0.65, bow=0.25, lean=0.2, twist=0.35, gaze=0.95, smile=1, gape=0.3
)
SKID = _pose((0.22, 0.1, 0.12), (-0.2, 0.1, -0.17), crouch=0.85, lean=-0.32, twist=-0.2, gaze=0.7, smile=0.2, gape=0.5)
FLAIL = _pose((0.17, 0.05, 0.24), (-0.25, 0.05, 0.14), crouch=0.3, bow=-0.25, nod=-0.2, smile=-1, gape=1, worry=1)


def kicking(pose: Pose, share: float) -> Pose:
    """`share` of the way through one push of the back foot."""
    lifted = min(max(4 * min(share, 1 - share), 0), 1)
    return pose._replace(kick=lifted, sweep=0.08 - 0.4 * share) if lifted else pose


MOODS = {
    "cheer": _pose((0.14, 0.03, 0.26), (-0.14, 0.03, 0.26), crouch=0, bow=-0.1, nod=-0.2, smile=1, gape=0.9, squint=1),
    "shrug": _pose((0.21, 0.09, -0.02), (-0.21, 0.09, -0.02), crouch=0.1, bow=-0.05, smile=-0.6, worry=1),
    "weary": _pose((0.0, 0.08, -0.28), (0.0, 0.08, -0.28), crouch=0.45, bow=0.5, nod=0.15, smile=-1, worry=1),
    "peer": PEER,
    "ready": WIND_UP._replace(crouch=0.7, smile=0.7),
}
"""What a scene may ask of a skater."""
