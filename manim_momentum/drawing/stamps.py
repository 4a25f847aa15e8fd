"""Text and small discs, copied from kept pictures of them. To fill them afresh takes several times as long."""

import math
from collections.abc import Sequence
from functools import lru_cache

import cairo
import numpy as np

from manim_momentum.drawing.box import Point
from manim_momentum.drawing.outlines import POINTS_PER_EM, Outline
from manim_momentum.drawing.pen import Pen

_FEWEST, _LARGEST = 12, 16
"""Stamps are worth making for this many discs, of up to this radius in pixels."""
_FINE = 8
"""A place is rounded to this part of a pixel, which moves it less than Cairo lets a curve stray."""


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


@lru_cache(maxsize=192)
def _imprint(outline: Outline, scale: float, right: int, down: int) -> tuple[cairo.ImageSurface, int, int]:
    """With how far its top left pixel is from the text's."""
    left, top, far, bottom = (math.floor(edge * scale) for edge in outline.extents)
    surface = cairo.ImageSurface(cairo.FORMAT_A8, far - left + 2, bottom - top + 2)
    context = cairo.Context(surface)
    context.set_matrix(cairo.Matrix(scale, 0, 0, scale, right / _FINE - left, down / _FINE - top))
    context.append_path(outline.path)
    context.fill()
    return surface, left, top


def stamp_outline(pen: Pen, outline: Outline, corner: Point, size: float) -> None:
    """In the pen's present colour. `corner` is the top left of the text that the outline is part of."""
    context = pen.context
    (x, right), (y, down) = (divmod(round(at * _FINE), _FINE) for at in context.user_to_device(*corner))
    imprint, left, top = _imprint(outline, size * pen.scale / POINTS_PER_EM, right, down)
    context.save()
    context.identity_matrix()
    context.mask_surface(imprint, x + left, y + top)
    context.restore()
