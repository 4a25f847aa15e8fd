"""The skater as marks: a jointed figure on a board, drawn from far to near."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from pyglm.glm import array, cross, dmat3, dot, dvec3, dvec4, transpose

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.figures.head import HELMET_WIDTH, head
from manim_momentum.drawing.figures.poses import Pose
from manim_momentum.drawing.figures.skeleton import DECK, HEAD, Stance, skeleton, square_to
from manim_momentum.drawing.figures.solids import DARK, Chain, Solid
from manim_momentum.drawing.marks import Figure, Fill, Mark, Stroke
from manim_momentum.drawing.view import View
from manim_momentum.words.theme import Color
from optim.objective import Array

WHEELBASE, BOARD_WIDTH = 0.38, 0.18
"""In body heights."""
_WHEEL, _EDGE = 0.028, 0.009
_CREAM, _GRIP = "#F4EBD8", "#252B3D"
_LEG, _ARM = (0.056, 0.047, 0.04), (0.046, 0.039, 0.034)
_SCARF = np.linspace(0, 1, 7).tolist()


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
    """Spheres, as (x, y, z, radius) in body heights, joined one to the next."""

    chains: list[list[dvec4]]
    color: Color


def _spheres(points: Iterable[dvec3], radii: Iterable[float]) -> list[dvec4]:
    return list(map(dvec4, points, radii))


class SkaterFigure:
    def __init__(self, stance: Stance, pose: Pose, view: View, color: Color, wind: Array | None = None) -> None:
        """With a `wind`, the skater wears a scarf, which streams that way and that far."""
        self.stance, self.pose, self.view, self.color, self.wind = stance, pose, view, color, wind
        self._viewer, self._up = dvec3(view.toward_eye(stance.contact).tolist()), dvec3(stance.up.tolist())
        self._bones = skeleton(pose, stance, self._viewer)

    def _torso(self) -> Part:
        bones, (across, _, spine) = self._bones, self._bones.torso
        waist, chest = bones.hips + 0.05 * spine, bones.chest - 0.012 * spine
        sides = [
            _spheres([waist + 0.028 * way * across, chest + 0.04 * way * across], (0.07, 0.074)) for way in (1, -1)
        ]
        return Part([*sides, [side[0] for side in sides]], self.color)

    def _scarf(self, wind: Array) -> Part:
        torso, speed = self._bones.torso, math.hypot(*wind)
        neck, ripple = self._bones.chest + 0.055 * torso[2], 23 * float(self.stance.contact[:2].sum())
        tail = 0.46 * dvec3(wind.tolist()) + (1 - speed) * (torso * dvec3(0.12, -0.12, -0.2))
        points = (neck + at * (tail + 0.035 * speed * math.sin(7 * at + ripple) * self._up) for at in _SCARF)
        return Part([_spheres(points, (0.03 - 0.01 * at for at in _SCARF))], _CREAM)

    def _layers(self) -> list[tuple[float, list[Part]]]:
        """Each group of parts, with how near the viewer it counts as."""
        bones, near = self._bones, square_to(self._up, self._viewer)
        layers = []
        for (hip, knee, ankle), shoe in zip(bones.legs, bones.shoes, strict=True):
            leg = Part([_spheres([hip, knee, ankle + 0.018 * self._up], _LEG)], "trousers")
            layers.append((dot(knee + ankle, near) / 2 - 1, [Part([_spheres(shoe, (0.036, 0.031))], _CREAM), leg]))
        collar = (bones.chest + bones.torso * dvec3(aside, 0, 0.05) for aside in (-0.03, 0.03))
        neck = Part([_spheres(collar, (0.04, 0.04))], self.color if self.wind is None else _CREAM)
        layers.append((0.0, [self._torso(), neck]))
        if self.wind is not None:
            scarf = self._scarf(self.wind)
            layers.append((dot(scarf.chains[0][-1].xyz - bones.chest, near) - 0.12, [scarf]))
        for shoulder, elbow, wrist in bones.arms:
            sleeve = Part([_spheres([shoulder, elbow, wrist - 0.15 * (wrist - elbow)], _ARM)], self.color)
            hand = Part([[dvec4(wrist + 0.12 * (wrist - elbow), 0.037)]], "skin")
            layers.append((dot(elbow - bones.chest, near) + 0.02, [sleeve, hand]))
        return sorted(layers, key=lambda layer: layer[0])

    def _circles(self, chains: list[list[dvec4]]) -> Iterator[Chain]:
        """All are projected at once, which takes no longer than one."""
        spheres = np.asarray(array([sphere for chain in chains for sphere in chain]))
        places, scales, _ = self.view.locate(self.stance.contact + self.stance.size * spheres[:, :3])
        circles = zip(*places.T.tolist(), (spheres[:, 3] * self.stance.size * scales).tolist(), strict=True)
        return (list(islice(circles, len(chain))) for chain in chains)

    def body(self, tint: Callable[[Color], Color]) -> Iterator[Mark]:
        parts = [part for _, layer in self._layers() for part in layer]
        circles = self._circles([[dvec4(self._bones.head, HEAD)], *(chain for part in parts for chain in part.chains)])
        [(x, y, radius)] = next(circles)
        for part in parts:
            yield Solid([next(circles) for _ in part.chains], tint(part.color), _EDGE * radius / HEAD)
        right = square_to(self._viewer, dvec3(self.view.axes[0].tolist()))
        camera = transpose(dmat3(right, cross(self._viewer, right), self._viewer))
        features = head((x, y), radius, (camera * self._bones.face).to_list(), self.pose, self.color, tint)
        yield Figure(list(features), reach=Box.around((x, y), HELMET_WIDTH * radius, HELMET_WIDTH * radius))

    def silhouette(self) -> list[Array]:
        """The spheres that cast its shadow."""
        bones, board = self._bones, dmat3(*self.stance.board.tolist())
        chains = [
            [dvec4(board * dvec3(along, 0, DECK / 2), BOARD_WIDTH / 2) for along in (-0.24, 0.24)],
            *(_spheres(leg, _LEG) for leg in bones.legs),
            *(_spheres(arm, _ARM) for arm in bones.arms),
            _spheres([bones.hips, bones.chest, bones.head], (0.085, 0.095, HEAD)),
        ]
        return [np.asarray(array(chain)) for chain in chains]


def board(stance: Stance, view: View, color: Color, tint: Callable[[Color], Color]) -> Iterator[Mark]:
    places, scales, _ = view.locate(stance.contact + stance.size * _ON_BOARD @ stance.board)
    rows, unit = iter(places[1:].tolist()), stance.size * float(scales[0])
    top, bottom, stripe, *trucks = (list(islice(rows, len(part))) for part in (_DECK, _DECK, _STRIPE, *_TRUCKS))
    wheels = [Solid([[(x, y, _WHEEL * unit) for x, y in islice(rows, 2)]], tint(_CREAM), _EDGE * unit) for _ in _HUBS]
    facing = stance.board @ view.toward_eye(stance.contact)
    under: list[Mark] = [Stroke(trucks, tint("#9AA3B5"), 0.022 * unit)]
    under += (wheels[index] for index in (_HUBS @ facing).argsort(kind="stable"))
    from_above = facing[2] > 0.02
    edges = [ring + ring[:2] for ring in (top, bottom)]
    deck: list[Mark] = [
        Stroke(edges, DARK, 0.032 * unit, 0.85, fine=True),
        Stroke(edges, tint(_CREAM), 0.014 * unit),
        Fill([top if from_above else bottom], tint(_GRIP if from_above else color)),
        Fill([stripe] if from_above else [], tint(color)),
    ]
    yield from [*under, *deck] if from_above else [*deck, *under]
