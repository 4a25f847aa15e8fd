"""RGB to BT.709 YUV 4:2:0, for the changed parts of a frame only."""

import threading
from functools import lru_cache
from typing import Any, NamedTuple

import av
import numpy as np
from av.video.reformatter import Colorspace, VideoReformatter

from manim_momentum.drawing.canvas import Pixels
from manim_momentum.drawing.pen import Rect
from manim_momentum.export.video.container import IS_OLD_PYAV

BT709, LIMITED_RANGE = 1, 1
"""FFmpeg's codes."""
_ONE_THREAD: dict[str, Any] = {} if IS_OLD_PYAV else {"threads": 1}
_BLOCK = 64
"""Patches are whole blocks, so that few sizes occur and each size's converter can be kept."""


class Patch(NamedTuple):
    left: int
    top: int
    picture: av.VideoFrame

    def paste_into(self, target: list[Pixels]) -> None:
        for source, plane, shrink in zip(planes(self.picture), target, (1, 2, 2), strict=True):
            top, left = self.top // shrink, self.left // shrink
            plane[top : top + source.shape[0], left : left + source.shape[1]] = source


@lru_cache(maxsize=32)
def _converter(width: int, height: int, thread: int) -> VideoReformatter:
    """Kept for each size, since setting one up is slow. No two threads may share one."""
    return VideoReformatter()


class Cutting(NamedTuple):
    """Part of a frame."""

    left: int
    top: int
    pixels: Pixels

    def copy(self) -> "Cutting":
        """One that another thread can convert while the next frame is drawn."""
        return self._replace(pixels=self.pixels.copy())

    def paste_into(self, target: list[Pixels]) -> None:
        self.converted().paste_into(target)

    def converted(self) -> Patch:
        source = av.VideoFrame.from_numpy_buffer(self.pixels, format="rgba")
        # AREA averages each 2 × 2 block alone, so a patch equals the same part of a whole converted frame.
        picture = _converter(source.width, source.height, threading.get_ident()).reformat(
            source,
            format="yuv420p",
            dst_colorspace=Colorspace.ITU709,
            dst_color_range="MPEG",
            interpolation="AREA",
            **_ONE_THREAD,
        )
        return Patch(self.left, self.top, picture)


def planes(picture: av.VideoFrame) -> list[Pixels]:
    return [np.asarray(plane).reshape(-1, plane.line_size)[:, : plane.width] for plane in picture.planes]


def _cover(start: int, end: int, limit: int) -> slice:
    start -= start % 2
    length = min(-((start - end) // _BLOCK) * _BLOCK, limit)
    start = min(start, limit - length)
    return slice(start, start + length)


def cut_out(pixels: Pixels, rect: Rect) -> Cutting:
    rows, columns = _cover(rect[1], rect[3], pixels.shape[0]), _cover(rect[0], rect[2], pixels.shape[1])
    return Cutting(columns.start, rows.start, pixels[rows, columns])
