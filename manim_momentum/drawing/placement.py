"""Plans where moving labels go, so that each stays near its run and clear of markers, paths and other labels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from manim_momentum.drawing.box import Box
from optim.objective import Array

_ANGLES = np.arange(16) * np.pi / 8
_HEADINGS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_GAPS = np.array([0.24, 0.5, 0.85, 1.3, 1.9])
_COST_OF_MARKER, _COST_OF_LABEL, _COST_OF_PATH, _COST_OF_MOVING = 12.0, 30.0, 4.0, 2.5


class Surroundings(NamedTuple):
    """The picture around one point in time."""

    resting: Array
    """Where the markers are at this very moment."""
    markers: Array
    """Every place that a marker passes between the moments before and after."""
    paths: Array
    """Points evenly spread over the paths drawn so far."""
    weight: float


def _clearance(centers: Array, half: Array, points: Array) -> Array:
    """How far each point lies outside a box at each centre; negative inside."""
    across = np.abs(centers[:, None, 0] - points[None, :, 0]) - half[0]
    return np.maximum(across, np.abs(centers[:, None, 1] - points[None, :, 1]) - half[1])


def plan(
    anchors: Array,
    half: Array,
    area: Box,
    moments: Sequence[Surroundings],
    others: Sequence[tuple[Array, Array]],
    is_fixed: bool,
    own: Array,
) -> Array:
    """The centre of a label at each moment: the cheapest way through a ring of places around its anchor (Viterbi).

    `half` is half its size, and `others` holds the centres and half sizes of the labels planned before.
    `own` is the path of the run that it names.
    """
    to_edge = (half / np.abs(_HEADINGS).clip(min=1e-9)).min(axis=1)
    offsets = ((to_edge + _GAPS[:, None])[..., None] * _HEADINGS).reshape(-1, 2)
    places = np.clip(anchors[:, None] + offsets, area[:2] + half + 0.06, area[2:] - half - 0.06)
    moving = _COST_OF_MOVING * np.linalg.norm(offsets[:, None] - offsets, axis=-1)
    if is_fixed:
        return places[:, _best_fixed_place(places[0], anchors[:1], half, moments, others)]
    total, choices = np.zeros(len(offsets)), []
    for index, (centers, moment) in enumerate(zip(places, moments, strict=True)):
        cost = np.repeat(2 * _GAPS + 2 * _GAPS**2, len(_HEADINGS)) + 0.01 * np.tile(np.abs(_HEADINGS[:, 0]), len(_GAPS))
        cost += _COST_OF_MARKER * (_clearance(centers, half, moment.markers) < 0.2).any(axis=1)
        cost += _COST_OF_LABEL * (_clearance(centers, half, moment.resting) < 0.2).any(axis=1)
        covered = (_clearance(centers, half, moment.paths) < 0.05).sum(axis=1)
        cost += _COST_OF_PATH * (np.tanh(covered / 2) + covered / 15)
        for track, size in others:
            nearby = track[max(index - 1, 0) : index + 2] if index < len(moments) - 1 else track[-1:]
            cost += _COST_OF_LABEL * (_clearance(centers, half + size, nearby) < 0.08).any(axis=1)
        if index == len(moments) - 1:  # it must not seem to name another path
            to_own, to_any = (_clearance(centers, half, points).min(axis=1) for points in (own, moment.paths))
            cost += _COST_OF_PATH / 3 * (to_own > to_any + 0.15)
        through = total + moving
        if index:  # the way there must be clear too
            halfway = ((centers[:, None] + places[index - 1]) / 2).reshape(-1, 2)
            passed = [((moment.resting + moments[index - 1].resting) / 2, half + 0.12)]
            passed += [(track[index - 1 : index + 1].mean(axis=0)[None], half + size) for track, size in others]
            for points, reach in passed:
                through += _COST_OF_MARKER * (_clearance(halfway, reach, points) < 0).any(axis=1).reshape(through.shape)
        choices.append(through.argmin(axis=1))
        total = through.min(axis=1) + moment.weight * cost
    picks = [int(total.argmin())]
    for choice in reversed(choices[1:]):
        picks.append(int(choice[picks[-1]]))
    return places[np.arange(len(places)), picks[::-1]]


def _best_fixed_place(
    centers: Array, anchor: Array, half: Array, moments: Sequence[Surroundings], others: Sequence[tuple[Array, Array]]
) -> int:
    """The place in the nearest ring that is in the way least, and above all not at the end."""
    ring = centers[: len(_HEADINGS)]
    cost = 0.01 * np.abs(_HEADINGS[:, 0]) + np.tanh((_clearance(ring, half, moments[-1].paths) < 0.1).sum(axis=1))
    cost += 10 * (_clearance(ring, half, anchor)[:, 0] < 0.14)
    for track, size in others:
        touching = _clearance(ring, half + size, track) < 0.02
        cost += touching.mean(axis=1) + touching[:, -1]
    return int(cost.argmin())
