"""The skater as marks: a jointed figure on a board, drawn from far to near."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from manim_momentum.drawing.figures.head import head
from manim_momentum.drawing.figures.poses import Pose
from manim_momentum.drawing.figures.skeleton import DECK, HEAD, Stance, skeleton
from manim_momentum.drawing.figures.solids import DARK, Chain, Solid, cross, normalized
from manim_momentum.drawing.marks import Fill, Mark, Stroke
from manim_momentum.drawing.view import View
from manim_momentum.words.theme import Color
from optim.objective import Array

WHEELBASE, BOARD_WIDTH = 0.38, 0.18
"""In body heights."""
_WHEEL, _EDGE = 0.028, 0.009
_CREAM, _GRIP = "#F4EBD8", "#252B3D"
_LEG, _ARM = (0.056, 0.047, 0.04), (0.046, 0.039, 0.034)


def _deck_outline(width: float, length: float) -> Array:
    """Straight sides, and round ends that turn up."""
    turns = np.linspace(-math.pi / 2, math.pi / 2, 9)
    nose = np.column_stack([length - width / 2 + width / 2 * np.cos(turns), width / 2 * np.sin(turns)])
    half = np.vstack([(0.2, -width / 2), nose, (0.2, width / 2)])
    outline = np.vstack([half, -half])
    return np.column_stack([outline, DECK + 0.36 * (np.abs(outline[:, 0]) - 0.2)])


_DECK = _deck_outline(BOARD_WIDTH, 0.33)
_STRIPE = _deck_outline(0.045, 0.29)
_TRUCKS = np.array(
    [[(x, -0.07, _WHEEL), (x, 0, DECK - 0.02), (x, 0.07, _WHEEL)] for x in (-WHEELBASE / 2, WHEELBASE / 2)]
)
_HUBS = np.array([(x * WHEELBASE / 2, y * 0.078, _WHEEL) for x in (-1, 1) for y in (-1, 1)])
_AXLES = _HUBS[:, None] + [(0, -0.01, 0), (0, 0.01, 0)]
_ON_BOARD = np.vstack([(0, 0, 0), _DECK, _DECK - (0, 0, 0.014), _STRIPE, *_TRUCKS, *_AXLES])
"""All its points, since to project them at once takes no longer than one."""


class Part(NamedTuple):
    """Spheres, as rows of (x, y, z, radius) in body heights, joined one to the next."""

    chains: list[Array]
    color: Color


def _spheres(points: Sequence[Array] | Array, radii: Sequence[float] | Array) -> Array:
    spheres = np.empty((len(radii), 4))
    spheres[:, :3], spheres[:, 3] = points, radii
    return spheres


class SkaterFigure:
    def __init__(self, stance: Stance, pose: Pose, view: View, color: Color, wind: Array | None = None) -> None:
        """With a `wind`, the skater wears a scarf, which streams that way and that far."""
        self.stance, self.pose, self.view, self.color, self.wind = stance, pose, view, color, wind
        self.viewer = view.toward_eye(stance.contact)
        self.bones = skeleton(pose, stance, self.viewer)

    def _torso(self) -> Part:
        bones, across = self.bones, self.bones.torso[0]
        waist = bones.hips + 0.05 * bones.torso[2]
        sides = [
            _spheres(
                [waist + 0.028 * way * across, bones.chest + 0.04 * way * across - 0.012 * bones.torso[2]],
                (0.07, 0.074),
            )
            for way in (1, -1)
        ]
        hem = _spheres([side[0, :3] for side in sides], (0.07, 0.07))
        return Part([*sides, hem], self.color)

    def _scarf(self, wind: Array) -> Part:
        bones, along = self.bones, np.linspace(0, 1, 7)[:, None]
        speed, neck = math.hypot(*wind), bones.chest + 0.055 * bones.torso[2]
        hanging = -0.2 * bones.torso[2] - 0.12 * bones.torso[1] + 0.12 * bones.torso[0]
        flutter = 0.035 * speed * np.sin(7 * along + 23 * self.stance.contact[:2].sum()) * along * self.stance.up
        points = neck + along * (0.46 * wind + (1 - speed) * hanging) + flutter
        return Part([_spheres(points, np.linspace(0.03, 0.02, 7))], _CREAM)

    def _layers(self) -> list[tuple[float, list[Part]]]:
        """Each group of parts, with how near the viewer it counts as."""
        bones, up = self.bones, self.stance.up
        near = normalized(self.viewer - (self.viewer @ up) * up)
        layers = []
        for leg, shoe in zip(bones.legs, bones.shoes, strict=True):
            parts = [
                Part([_spheres(shoe, (0.036, 0.031))], _CREAM),
                Part([_spheres(leg + np.outer((0, 0, 0.018), up), _LEG)], "trousers"),
            ]
            layers.append((-1 + float(leg[1:].mean(axis=0) @ near), parts))
        collar = bones.chest + 0.05 * bones.torso[2] + np.outer((-0.03, 0.03), bones.torso[0])
        neck = Part([_spheres(collar, (0.04, 0.04))], self.color if self.wind is None else _CREAM)
        layers.append((0.0, [self._torso(), neck]))
        if self.wind is not None:
            scarf = self._scarf(self.wind)
            layers.append((float((scarf.chains[0][-1, :3] - bones.chest) @ near) - 0.12, [scarf]))
        for arm in bones.arms:
            hand = Part([_spheres([arm[2] + 0.12 * (arm[2] - arm[1])], [0.037])], "skin")
            layers.append(
                (
                    float((arm[1] - bones.chest) @ near) + 0.02,
                    [Part([_spheres(arm - np.outer((0, 0, 0.15), arm[2] - arm[1]), _ARM)], self.color), hand],
                )
            )
        return sorted(layers, key=lambda layer: layer[0])

    def _circles(self, chains: list[Array]) -> Iterator[Chain]:
        """All are projected at once, which takes no longer than one."""
        spheres = np.concatenate(chains)
        places, scales, _ = self.view.locate(self.stance.contact + self.stance.size * spheres[:, :3])
        circles = iter(np.column_stack([places, spheres[:, 3] * self.stance.size * scales]).tolist())
        return (list(islice(circles, len(chain))) for chain in chains)

    def body(self, tint: Callable[[Color], Color]) -> Iterator[Mark]:
        parts = [part for _, layer in self._layers() for part in layer]
        chains = [chain for part in parts for chain in part.chains]
        circles = self._circles([_spheres([self.bones.head], [HEAD]), *chains])
        [(x, y, radius)] = next(circles)
        for part in parts:
            yield Solid([next(circles) for _ in part.chains], tint(part.color), _EDGE * radius / HEAD)
        right = normalized(self.view.axes[0] - (self.view.axes[0] @ self.viewer) * self.viewer)
        camera = np.array([right, cross(self.viewer, right), self.viewer])
        yield from head((x, y), radius, self.bones.face @ camera.T, self.pose, self.color, tint)

    def silhouette(self) -> list[Array]:
        """The spheres that cast its shadow."""
        bones, board = self.bones, self.stance.board
        deck = _spheres(np.array([[-0.24, 0, DECK / 2], [0.24, 0, DECK / 2]]) @ board, [BOARD_WIDTH / 2] * 2)
        limbs = [*(_spheres(leg, _LEG) for leg in bones.legs), *(_spheres(arm, _ARM) for arm in bones.arms)]
        return [deck, *limbs, _spheres([bones.hips, bones.chest, bones.head], (0.085, 0.095, HEAD))]


def board(stance: Stance, view: View, color: Color, tint: Callable[[Color], Color]) -> Iterator[Mark]:
    places, scales, _ = view.locate(stance.contact + stance.size * _ON_BOARD @ stance.board)
    rows, unit = iter(places[1:].tolist()), stance.size * float(scales[0])
    top, bottom, stripe, *trucks = (list(islice(rows, len(part))) for part in (_DECK, _DECK, _STRIPE, *_TRUCKS))
    wheels = [Solid([[(x, y, _WHEEL * unit) for x, y in islice(rows, 2)]], tint(_CREAM), _EDGE * unit) for _ in _HUBS]
    facing = stance.board @ view.toward_eye(stance.contact)
    under: list[Mark] = [Stroke(trucks, tint("#9AA3B5"), 0.022 * unit)]
    under += (wheels[index] for index in (_HUBS @ facing).argsort(kind="stable"))
    from_above = facing[2] > 0.02
    deck: list[Mark] = [
        Stroke([ring + ring[:1] for ring in (top, bottom)], DARK, 0.032 * unit, 0.85),
        Stroke([ring + ring[:1] for ring in (top, bottom)], tint(_CREAM), 0.014 * unit),
        Fill([top if from_above else bottom], tint(_GRIP if from_above else color)),
        Fill([stripe] if from_above else [], tint(color)),
    ]
    yield from [*under, *deck] if from_above else [*deck, *under]
