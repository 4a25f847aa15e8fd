"""GIFs that play at true speed and loop without a jump."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from manim_momentum.drawing.canvas import Pixels
from manim_momentum.drawing.pen import Rect
from manim_momentum.export.stills import Stills
from manim_momentum.export.video.container import ffmpeg_name
from manim_momentum.export.video.palette import Palette
from manim_momentum.playback.film import Advance, Film, Size
from manim_momentum.playback.timeline import Cut

DISSOLVE = 0.28
"""The last seconds of a loop dissolve into its first frame."""
_TICK = Fraction(1, 100)


class Gif:
    """A sink. A hold is one frame with a long delay."""

    def __init__(self, path: Path, cut: Cut, size: Size, palette: Palette) -> None:
        self.frames: Sequence[int] = cut.frames
        self._fps, self._palette, self._entries = cut.fps, palette, palette.argb()
        self._container = av.open(ffmpeg_name(path), "w", format="gif", options={"loop": "0"})
        stream = self._container.add_stream("gif", cut.fps)
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height = size
        stream.pix_fmt = "pal8"
        stream.time_base = stream.codec_context.time_base = _TICK
        self._stream = stream
        self._indices: Pixels = np.zeros((size.height, size.width), np.uint8)
        self._first: Pixels | None = None
        self._written = 0
        self._dissolving = min(round(DISSOLVE * cut.fps), len(self.frames) // 4)

    def write(self, pixels: Pixels, damage: list[Rect], frames: Sequence[int]) -> None:
        if self._first is None:
            self._first = pixels.copy()
        plain = max(min(len(frames), len(self.frames) - self._dissolving - self._written), 0)
        if plain:
            for left, top, right, bottom in damage:
                part = np.s_[top:bottom, left:right]
                self._indices[part] = self._palette.index(pixels[part], left, top)
            self._emit(plain)
        for _ in frames[plain:]:
            kept = (len(self.frames) - 1 - self._written) / self._dissolving
            blend = self._first + (pixels.astype(np.float32) - self._first) * np.float32(kept) + np.float32(0.5)
            self._indices = self._palette.index(blend.astype(np.uint8))
            self._emit(1)

    def _emit(self, count: int) -> None:
        start, end = (round((self._written + frames) / self._fps / _TICK) for frames in (0, count))
        picture = av.VideoFrame.from_ndarray((self._indices, self._entries), format="pal8")  # type: ignore[arg-type]
        picture.pts, picture.time_base = start, _TICK
        for packet in self._stream.encode(picture):
            packet.duration = end - start
            self._container.mux(packet)
        self._written += count

    def finish(self) -> None:
        self._container.mux(self._stream.encode())
        self._container.close()

    def close(self) -> None:
        with suppress(av.FFmpegError):  # after a failure, whose own error is the one to report
            self._container.close()


def write_gif(film: Film, path: Path, cut: Cut, size: Size, advance: Advance) -> None:
    frames, palette = cut.frames, Palette()
    samples = np.linspace(0, len(frames) - 1, min(6 + int(cut.duration / 3), 40)).astype(int)
    film.record(size, cut.fps, [Stills((frames[index] for index in samples), palette.sample)])
    palette.choose()
    film.record(size, cut.fps, [Gif(path, cut, size, palette)], advance)
