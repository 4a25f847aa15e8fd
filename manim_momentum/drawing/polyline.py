"""Geometry on lines given as arrays of points."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from manim_momentum.drawing.box import Box
from optim.objective import Array

Polyline = list[list[float]]


def clip_segments(starts: Array, ends: Array, box: Box) -> tuple[Array, Array, NDArray[np.bool_]]:
    """The part of each segment inside the box (Liang–Barsky), and whether there is one."""
    moves = ends - starts
    with np.errstate(all="ignore"):
        safe = np.where(moves == 0, 1e-300, moves)
        low, high = (box[:2] - starts) / safe, (box[2:] - starts) / safe
        enter = np.minimum(low, high).max(axis=-1).clip(min=0)
        leave = np.maximum(low, high).min(axis=-1).clip(max=1)
        # Far-off ends lose precision, so the results are held to the box as well.
        first, last = (box.nearest(starts + share[..., None] * moves) for share in (enter, leave))
    return first, last, enter <= leave


def clip(points: Array, box: Box) -> list[Polyline]:
    """The pieces of a line inside the box. A point that is not finite breaks the line."""
    inside = box.contains(points)
    if inside.all():
        return [points.tolist()]
    first, last, visible = clip_segments(points[:-1], points[1:], box)
    lines: list[Polyline] = []
    for index in np.flatnonzero(visible):
        if not lines or not inside[index] or not visible[index - 1]:
            lines.append([first[index].tolist()])
        lines[-1].append(last[index].tolist())
    return lines


def until_outside(points: Array, box: Box) -> Array:
    """Up to the first point that lies outside the box, and with it."""
    outside = np.flatnonzero(~box.contains(points))
    return points[: outside[0] + 1] if len(outside) else points


def stretch_edges(keep: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Where each unbroken stretch of kept points starts, and where it stops, in turn."""
    padded = np.zeros(len(keep) + 2, bool)  # np.diff takes many times as long to pad
    padded[1:-1] = keep
    return (padded[1:] != padded[:-1]).nonzero()[0]


def split(points: Array, keep: NDArray[np.bool_], needed: NDArray[np.bool_] | None = None) -> list[Polyline]:
    """Each unbroken stretch of kept points. With `needed`, a stretch has only those points and its two ends."""
    edges = stretch_edges(keep)
    if needed is not None:
        needed = needed & keep
        needed[edges[::2]] = needed[edges[1::2] - 1] = True
        points, edges = points[needed], needed.nonzero()[0].searchsorted(edges)
    rows, bounds = points.tolist(), edges.tolist()
    return [rows[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True) if end - start > 1]


def corners_of(points: Array, tolerance: float) -> NDArray[np.bool_]:
    """Points enough to keep a smooth line within about `tolerance` of its shape: many on bends, few on straights."""
    moves = np.diff(points[:, 0] + 1j * points[:, 1], prepend=0, append=0)
    turns, lengths = np.abs(np.angle(moves[1:] * moves[:-1].conj())), np.abs(moves[1:]) + np.abs(moves[:-1])
    # A chord of length L across a bend of angle A strays from it by LA/8.
    worth = np.sqrt(turns * lengths / 16 / tolerance).cumsum()
    return np.diff(np.floor(worth), prepend=-1) > 0


def thin(points: Array, most: int) -> NDArray[np.intp]:
    """The rows worth drawing of a long path: all the first, then the extremes of ever longer stretches."""
    if len(points) <= most:
        return np.arange(len(points))
    stretches = most // 5
    last = len(points) - 1
    edges = np.unique(np.r_[np.geomspace(1, last, stretches // 2), np.linspace(0, last, stretches // 2)].astype(int))
    rows = [np.array([0, last])]
    for start, end in pairwise(edges):
        part = np.nan_to_num(points[start:end])
        rows += [start + part.argmin(axis=0), start + part.argmax(axis=0), np.array([start])]
    return np.unique(np.concatenate(rows))


def subdivide(points: Array, longest: float) -> tuple[Array, Array]:
    """The same line in pieces of at most about `longest`, and the fractional row of each new point."""
    lengths = np.linalg.norm(np.diff(points, axis=0), axis=-1)
    counts = np.ceil(lengths / longest).clip(1, 200).astype(int)
    rows = np.concatenate([*(row + np.arange(count) / count for row, count in enumerate(counts)), [len(points) - 1]])
    return np.column_stack([np.interp(rows, np.arange(len(points)), axis) for axis in points.T]), rows


def unit(vector: Array) -> Array:
    return vector / max(float(np.hypot(*vector)), 1e-300)


def left_of(vector: Array) -> Array:
    """Turned a quarter anticlockwise."""
    return np.array([-vector[1], vector[0]])
