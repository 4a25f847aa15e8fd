"""What a skater is doing at each moment of a run. Plain descent hops, and momentum rolls."""

import math
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.figures import poses
from manim_momentum.drawing.figures.poses import Pose
from manim_momentum.drawing.figures.skater import WHEELBASE
from manim_momentum.drawing.figures.skeleton import Stance
from manim_momentum.drawing.figures.solids import cross, normalized, turned
from manim_momentum.drawing.landscape import Landscape
from manim_momentum.drawing.polyline import clip_segments
from manim_momentum.widgets.dial import phase
from optim.history import between
from optim.objective import Array

TAKE_OFF, TOUCH_DOWN = 0.24, 0.82
"""The shares of a step between which a hop is in the air."""
FLIGHT = 1.5
"""How many steps of the clock a fall over the rim lasts."""
UP = np.array([0.0, 0.0, 1.0])
_HOP = [
    (0.0, poses.READY),
    (TAKE_OFF - 0.04, poses.WIND_UP),
    (TAKE_OFF + 0.1, poses.LEAP),
    (TOUCH_DOWN - 0.06, poses.LEAP),
    (TOUCH_DOWN + 0.05, poses.LAND),
    (1.0, poses.READY),
]


class Moment(NamedTuple):
    stance: Stance
    pose: Pose
    wind: Array | None = None
    dust: float = 0.0
    """How far the dust from a landing or a skid has spread, from 0 to 1."""
    fallen: float = 0.0
    """How much of a fall over the rim has passed."""


class Act:
    """`calm` is 1 when steps come slowly enough for whole gestures, and less when they do not."""

    def __init__(self, landscape: Landscape, places: Array, size: float, request: Array) -> None:
        """The chest is turned toward `request`, a direction on the ground, as far as the board's heading allows."""
        self.landscape, self.places, self.size = landscape, places, size
        self.moves = np.vstack([np.diff(places, axis=0) / landscape.unit, np.zeros(2)])
        self._audience = complex(*request)

    def progress(self, step: float, calm: float = 1.0) -> float:
        """How far along its path it is, in rows."""
        return min(max(step, 0), len(self.places) - 1)

    def _riding(self, step: float, calm: float, aside: Array) -> Moment:
        raise NotImplementedError

    @cached_property
    def exit_step(self) -> float:
        """When it first crosses the rim."""
        window = self.landscape.terrain.window
        outside = np.flatnonzero(~window.contains(self.places))
        return self.crossing(int(outside[0]), window) if len(outside) else math.inf

    def crossing(self, row: int, bounds: Box) -> float:
        """When it passes out of `bounds`, on its way to a row that lies outside them."""
        inside, beyond = self.places[row - 1 : row + 1]
        share = math.dist(inside, clip_segments(inside, beyond, bounds)[1]) / math.dist(inside, beyond)
        steps = row - np.linspace(1, 0, 201)
        reached = [self.progress(step) for step in steps]
        return float(steps[max(int(np.searchsorted(reached, row - 1 + share)) - 1, 0)])

    @cached_property
    def _bearings(self) -> Array:
        """For each step, the angle from the audience to the chest. A step too short to steer by keeps the last."""
        angles = np.angle(self.moves @ (1, 1j) / self._audience) % math.pi - math.pi / 2
        steers = np.hypot(*self.moves.T) > 0.07 * self.size
        return angles[np.maximum.accumulate(np.where(steers, np.arange(len(angles)), 0))]

    def _board(self, row: int, turning: float, normal: Array) -> Array:
        """Part of the way from the heading of the step before `row` to that of its own."""
        before, after = self._bearings.take([row - 1, row], mode="clip")
        chest = self._audience * np.exp(1j * (before + (after - before) * turning))
        nose = normalized(
            np.array([chest.imag, -chest.real, (chest.real * normal[1] - chest.imag * normal[0]) / normal[2]])
        )
        return np.array([nose, cross(normal, nose), normal])

    def _ground(self, row: float, aside: Array) -> tuple[Array, Array]:
        point = self.landscape.scaled(between(self.places, row)) + aside
        return self.landscape.footing(point, WHEELBASE * self.size / 2)

    def at(self, step: float, calm: float, aside: Array) -> Moment:
        """`aside` moves it off its true path, to make room for another rider."""
        if step <= self.exit_step:
            return self._riding(min(max(step, 0), len(self.places) - 1), calm, aside)
        (contact, board, up, size), pose, wind, *_ = self._riding(self.exit_step, 1, aside)
        share = min((step - self.exit_step) / FLIGHT, 1)
        out = normalized(np.r_[self.moves[int(self.exit_step)], 0])
        axis, spin = cross(UP, out), 5.2 * share
        middle = contact + size * (0.45 * up + 2.3 * share * out + (4.4 * share - 4.2 * share**2) * UP)
        up = turned(up, axis, spin)
        flail = poses.FLAIL.heading(math.sin(16 * share))
        stance = Stance(middle - 0.45 * size * up, turned(board, axis, spin), up, size)
        return Moment(stance, pose.toward(flail, phase(share, 0, 0.15)), wind, fallen=share)


class Hopping(Act):
    """It reads the slope where it stands, jumps, and stops dead, feeling nothing on the way."""

    def progress(self, step: float, calm: float = 1.0) -> float:
        row, part = divmod(super().progress(step), 1)
        flown = min(max((part - TAKE_OFF) / (TOUCH_DOWN - TAKE_OFF), 0), 1)
        return row + part + (flown - part) * calm

    def _riding(self, step: float, calm: float, aside: Array) -> Moment:
        row, part = int(step), step % 1
        flown, move = self.progress(step, calm) - row, self.moves[row]
        (start, first), (end, last) = self._ground(row, aside), self._ground(row + 1, aside)
        length = math.hypot(*move) / self.size
        effort = calm * min(0.4 + length, 1)
        contact = start + (end - start) * flown
        contact[2] += 4 * flown * (1 - flown) * self.size * calm * min(0.11 + 0.14 * length, 0.55)
        contact[2] = max(contact[2], self.landscape.level_under(contact))
        normal = normalized(first + (last - first) * phase(flown, 0, 1))
        board = self._board(row, phase(part, 0, TAKE_OFF), normal)
        way = math.copysign(1, move @ board[0, :2])
        board = turned(board, board[1], -0.35 * way * effort * math.sin(math.tau * flown) * (1 - flown))
        (begins, before), (ends, after) = next(pair for pair in pairwise(_HOP) if part < pair[1][0])
        gesture = before.toward(after, phase(part, begins, ends)).heading(way)
        pose = poses.AT_REST.toward(gesture, effort * phase(min(part, 1 - part), 0, 0.08))
        dust = max(part - TOUCH_DOWN, 0) / (1 - TOUCH_DOWN) * (effort > 0.6)
        return Moment(Stance(contact, board, normalized(UP + 0.3 * normal), self.size), pose, dust=dust)


class Rolling(Act):
    """It never stops: it kicks to gain speed, skids to lose it, and leans into its turns."""

    def _velocity(self, step: float) -> Array:
        """In body heights a step, rounded off at the path's corners."""
        before, after = between(self.places, step - 0.3), between(self.places, step + 0.3)
        return (after - before) / self.landscape.unit / self.size / 0.6 * phase(step, 0, 0.3)

    def _riding(self, step: float, calm: float, aside: Array) -> Moment:
        contact, normal = self._ground(step, aside)
        nearest, part = round(step), step % 1
        board = self._board(nearest, phase(step - nearest, -0.35, 0.35), normal)
        velocity = self._velocity(step)
        change = (self._velocity(step + 0.25) - self._velocity(step - 0.25)) * phase(step, 0, 0.6)
        speed, heading = math.tanh(2.6 * math.hypot(*velocity)), normalized(velocity)
        way = math.tanh(6 * velocity @ board[0, :2])
        braking = calm * speed * math.tanh(max(-0.7 * float(change @ heading), 0))
        pose = poses.GLIDE.toward(poses.SKID, braking)
        if self.moves[int(step)] @ self.moves[int(step)] > self.moves[int(step) - 1] @ self.moves[int(step) - 1]:
            pose = pose.toward(poses.kicking(pose, 2 * part), calm)
        pose = poses.AT_REST.toward(pose.heading(way), speed)
        inward = change - (change @ heading) * heading
        up = normalized(UP + (0.3 + 0.4 * speed) * normal + 0.3 * speed * np.array([*np.tanh(inward), 0]))
        wind = -speed * normalized(np.array([*heading, 0.15]))
        return Moment(Stance(contact, board, up, self.size), pose, wind, dust=0.5 * braking * (braking > 0.2))
