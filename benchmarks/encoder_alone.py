"""Prints the seconds and megabytes that plain x264 veryfast needs for a film's frames, and its length.

Usage: `encoder_alone.py TARGET [KEY=VALUE]...`.

Frames are drawn and converted a batch at a time, and only their encoding is timed.
"""

import sys
import tempfile
import time
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

import av
from av.video.frame import PictureType

from manim_momentum.cli.options import spec_from
from manim_momentum.drawing.canvas import Pixels
from manim_momentum.drawing.pen import Rect
from manim_momentum.export.video.yuv import Patch, cut_out, planes
from manim_momentum.playback.film import Size, make_film
from manim_momentum.playback.timeline import Cut

SIZE, FPS = Size(1920, 1080), Fraction(30)
BATCH = 400
"""Pictures, of up to 3 MB each. The few that x264 still works on after a batch go untimed."""


class PlainEncoder:
    """A sink."""

    def __init__(self, path: Path, cut: Cut) -> None:
        self.frames, self.seconds = cut.frames, 0.0
        self._chapters = {cut.position(beat.start) for beat in cut.beats}
        self._container = av.open(path, "w")
        options = {"preset": "veryfast", "crf": "23", "forced-idr": "1"}
        self._stream = self._container.add_stream("libx264", FPS, options=options)
        self._stream.width, self._stream.height, self._stream.thread_type = *SIZE, "FRAME"
        self._picture, self._count = av.VideoFrame(*SIZE, "yuv420p"), 0
        self._batch: list[tuple[list[Patch], int]] = []

    def write(self, pixels: Pixels, damage: list[Rect], frames: Sequence[int]) -> None:
        self._batch.append(([cut_out(pixels, rect).converted() for rect in damage], len(frames)))
        if len(self._batch) == BATCH:
            self._encode_batch()

    def _encode_batch(self, is_last: bool = False) -> None:
        began, picture = time.perf_counter(), self._picture
        for patches, repeats in self._batch:
            for patch in patches:
                patch.paste_into(planes(picture))
            for _ in range(repeats):
                picture.pict_type = PictureType.I if self._count in self._chapters else PictureType.NONE
                picture.pts, self._count = self._count, self._count + 1
                self._container.mux(self._stream.encode(picture))
        if is_last:
            self._container.mux(self._stream.encode())
        self.seconds += time.perf_counter() - began
        self._batch.clear()

    def finish(self) -> None:
        self._encode_batch(is_last=True)

    def close(self) -> None:
        self._container.close()


def main() -> None:
    film = make_film(spec_from(sys.argv[1], tuple(sys.argv[2:])))
    with tempfile.TemporaryDirectory() as folder:
        path, cut = Path(folder, "alone.mp4"), film.cut(FPS)
        encoder = PlainEncoder(path, cut)
        film.record(SIZE, FPS, [encoder])
        print(encoder.seconds, path.stat().st_size / 1e6, cut.duration)


if __name__ == "__main__":
    main()
