"""Many small discs of one size, each copied from a kept picture of it. Filling each takes several times as long."""

import math
from collections.abc import Sequence
from functools import lru_cache

import cairo
import numpy as np

from manim_momentum.drawing.pen import Pen

_FEWEST, _LARGEST = 12, 16
"""Stamps are worth making for this many discs, of up to this radius in pixels."""
_FINE = 8
"""A centre is rounded to this part of a pixel, which moves it less than Cairo lets a curve stray."""


@lru_cache(maxsize=2048)
def _stamp(radius: float, right: int, down: int) -> cairo.ImageSurface:
    reach = math.ceil(radius)
    surface = cairo.ImageSurface(cairo.FORMAT_A8, 2 * reach + 1, 2 * reach + 1)
    context = cairo.Context(surface)
    context.arc(reach + right / _FINE, reach + down / _FINE, radius, 0, math.tau)
    context.fill()
    return surface


def suit_stamps(pen: Pen, count: int, radius: float) -> bool:
    return not pen.is_vector and count >= _FEWEST and 0 < radius * pen.scale <= _LARGEST


def stamp_discs(pen: Pen, centers: Sequence[Sequence[float]], radius: float) -> None:
    """In the pen's present colour."""
    context, radius = pen.context, round(radius * pen.scale * 2 * _FINE) / (2 * _FINE)
    context.save()
    context.identity_matrix()
    places, reach = np.multiply(centers, (pen.scale, -pen.scale)) + pen.origin, math.ceil(radius)
    clip = np.reshape(context.clip_extents(), (2, 2))
    places = places[((places > clip[0] - reach - 1) & (places < clip[1] + reach + 1)).all(axis=1)]
    pixels, parts = np.divmod((places * _FINE).round().astype(int), _FINE)
    for corner, part in zip((pixels - reach).tolist(), parts.tolist(), strict=True):
        context.mask_surface(_stamp(radius, *part), *corner)
    context.restore()
