"""The skater, as a figure posed by a few numbers. Points are complex numbers, which turn by multiplication."""

import cmath
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.marks import Dots, Figure, Fill, Mark, Stroke
from manim_momentum.words.theme import Color, Theme

WHEELBASE, WHEEL = 0.34, 0.04
"""In units of the skater's height, with the origin on the ground between the wheels."""
_DECK = 0.115
_THIGH, _UPPER_ARM = 0.235, 0.17


class Pose(NamedTuple):
    speed: float = 0.0
    """From −1, fast to the left, to 1."""
    tilt: float = 0.0
    """The body's angle from the board's normal."""
    kick: complex | None = None
    """Where the back foot is while it is off the board."""
    flail: float = 0.0
    """From 0 to 1: arms thrown up, and the board dropping away."""


def _xy(point: complex) -> tuple[float, float]:
    return point.real, point.imag


def _joint(start: complex, end: complex, bone: float, bend: float) -> complex:
    """The knee or elbow between two bones. Between −1 and 1, `bend` turns it toward the viewer."""
    span = end - start
    slack = math.sqrt(max(bone**2 - abs(span) ** 2 / 4, 0.0004))
    return start + span / 2 + 1j * span / abs(span) * slack * max(-1.0, min(1.0, bend))


def _arc(center: complex, radius: float, start: float, sweep: float, count: int = 7) -> list[complex]:
    return [center + cmath.rect(radius, start + sweep * index / (count - 1)) for index in range(count)]


class _Body:
    def __init__(self, place: complex, frame: complex, color: Color, theme: Theme) -> None:
        self.place, self.frame, self.color, self.theme = place, frame, color, theme

    def shape(self, points: list[complex], color: Color) -> Mark:
        return Fill([[_xy(self.place + self.frame * point) for point in points]], color)

    def limb(self, start: complex, end: complex, thick: float, thin: float, color: Color) -> Mark:
        heading = cmath.phase(end - start)
        return self.shape(
            _arc(start, thick, heading + math.pi / 2, math.pi) + _arc(end, thin, heading - math.pi / 2, math.pi), color
        )

    def disc(self, center: complex, radius: float, color: Color) -> Mark:
        return Dots([_xy(self.place + self.frame * center)], radius * abs(self.frame), color)

    def board(self, drop: float, roll: float) -> Iterator[Mark]:
        turn, shift = cmath.rect(1, 2.2 * drop), -0.35j * drop
        deck = [-0.33 + 0.05j, -0.29 + 0.018j, -0.23, 0.23, 0.29 + 0.018j, 0.33 + 0.05j]
        points = [_xy(self.place + self.frame * ((point + 1j * (_DECK - 0.012)) * turn + shift)) for point in deck]
        yield Stroke([points], self.color, 0.032 * abs(self.frame))
        for side in (-1, 1):
            hub = complex(side * WHEELBASE / 2, WHEEL) * turn + shift
            yield self.disc(hub, WHEEL, "text")
            yield self.disc(hub + cmath.rect(0.014, roll), 0.013, "trousers")

    def leg(self, hip: complex, foot: complex, bend: float, facing: float, color: Color) -> Iterator[Mark]:
        ankle = foot + 0.045j
        knee = _joint(hip, ankle, _THIGH, bend)
        yield self.limb(hip, knee, 0.056, 0.044, color)
        yield self.limb(knee, ankle, 0.044, 0.031, color)
        yield self.limb(foot - 0.02 * facing + 0.026j, foot + 0.05 * facing + 0.02j, 0.03, 0.023, "text")

    def arm(self, shoulder: complex, hand: complex, bend: float, color: Color) -> Iterator[Mark]:
        elbow = _joint(shoulder, hand, _UPPER_ARM, bend)
        yield self.limb(shoulder, elbow, 0.04, 0.033, color)
        yield self.disc(hand, 0.029, "skin")
        yield self.limb(elbow, hand + (elbow - hand) * 0.22, 0.033, 0.026, color)

    def head(self, center: complex, up: complex, facing: float) -> Iterator[Mark]:
        right = up / 1j
        yield self.disc(center, 0.078, "skin")
        for eye in (-1, 1):
            across = max(-0.062, min(0.062, 0.045 * facing + 0.026 * eye * (1 - 0.45 * abs(facing))))
            yield self.disc(center + right * across - 0.008 * up, 0.0095, "#1A2030")
        brim = cmath.phase(right) + 0.3 * facing
        yield self.shape(_arc(center + 0.012 * up, 0.093, brim + 0.08, math.pi - 0.16, 13), self.color)
        peak = center + 0.024 * up + cmath.rect(0.075 * facing, brim)
        yield self.limb(peak, peak + cmath.rect(0.05 * facing + 1e-6, brim - 0.3 * facing), 0.014, 0.009, self.color)

    def scarf(self, neck: complex, up: complex, speed: float, ripple: float) -> Mark:
        """It streams behind a moving skater and hangs from a still one."""
        blown = min(1.0, 1.6 * abs(speed))
        along = (-up * (1 - blown) * 0.55 - math.copysign(blown, speed) + 0.25j * blown) * 0.3
        spine = [
            neck + along * share * (1 + 0.13j * blown * math.sin(ripple - 6 * share))
            for share in (0, 0.25, 0.5, 0.75, 1)
        ]
        edge = 1j * along / abs(along) * 0.02
        return self.shape([point + edge for point in spine] + [point - edge for point in reversed(spine)], "text")

    def rider(self, pose: Pose, roll: float) -> Iterator[Mark]:
        speed, facing = pose.speed, math.tanh(5 * pose.speed)
        stance = 1j * cmath.rect(1, 0.55 * pose.tilt)
        hip = 1j * _DECK + stance * (0.455 - 0.12 * abs(speed)) - 0.035 * speed
        feet = {side: complex(0.125 * side, _DECK) for side in (-1, 1)}
        if pose.kick is not None:
            back = -1 if speed > 0 else 1
            off = min(1.0, 5 * abs(pose.kick - feet[back]))
            feet[back], hip = pose.kick, hip - 0.05j * off
        up = 1j * cmath.rect(1, pose.tilt - 0.62 * speed)
        chest = hip + 0.245 * up
        shade, far_leg = self.theme.mix(self.color, "#000000", 0.22), self.theme.mix("trousers", "#000000", 0.2)
        yield self.scarf(chest + 0.055 * up, up, speed, 0.35 * roll)
        hands = {
            side: chest
            + 1j
            * cmath.rect(0.31, pose.tilt * 0.6 - side * (2.55 - 0.85 * abs(speed) - 1.9 * pose.flail) - 0.2 * speed)
            for side in (-1, 1)
        }
        yield from self.arm(chest + 0.04j * up, hands[-1] + 0.03j * up, -0.8, shade)
        yield from self.leg(hip - 0.015, feet[-1], -0.55 + 1.6 * facing, max(-1, min(1, 2 * facing - 0.8)), far_leg)
        yield from self.leg(hip + 0.015, feet[1], 0.55 + 1.6 * facing, max(-1, min(1, 2 * facing + 0.8)), "trousers")
        yield self.limb(hip + 0.045 * up, chest - 0.015 * up, 0.071, 0.082, self.color)
        yield from self.arm(chest - 0.04j * up, hands[1] - 0.03j * up, 0.8, self.color)
        gaze = 1j * cmath.rect(1, pose.tilt - 0.15 * speed)
        yield self.limb(chest + 0.07 * up + 0.03j * up, chest + 0.07 * up - 0.03j * up, 0.021, 0.021, "text")
        yield from self.head(chest + 0.065 * up + 0.085 * gaze, gaze, facing)


def skater(place: complex, frame: complex, pose: Pose, color: Color, theme: Theme, alpha: float = 1.0) -> Figure:
    """`frame` is the skater's height, turned along the board."""
    body, roll = _Body(place, frame, color, theme), -place.real / (WHEEL * abs(frame)) / 3
    middle = _xy(place + 0.5j * frame)
    marks = [*body.board(pose.flail, roll), *body.rider(pose, roll)]
    return Figure(marks, alpha, Box.around(middle, 0.6 * abs(frame), 0.8 * abs(frame)))


def silhouette(figure: Figure, color: Color) -> Figure:
    """The same figure in one colour."""
    return Figure([replace(mark, color=color) for mark in figure.marks if isinstance(mark, Fill | Dots | Stroke)])
