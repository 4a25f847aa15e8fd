"""Prints the seconds and megabytes that plain x264 veryfast needs for a film's frames, and its length.

Usage: `encoder_alone.py TARGET [KEY=VALUE]...`.

The frames are drawn and converted first, and kept in memory as patches, so only the encoding is timed.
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

SIZE, FPS = Size(1920, 1080), Fraction(30)


class Keeper:
    def __init__(self, frames: Sequence[int]) -> None:
        self.frames = frames
        self.pictures: list[tuple[list[Patch], int]] = []

    def write(self, pixels: Pixels, damage: list[Rect], frames: Sequence[int]) -> None:
        self.pictures.append(([cut_out(pixels, rect).converted() for rect in damage], len(frames)))

    def finish(self) -> None:
        pass

    close = finish


def main() -> None:
    film = make_film(spec_from(sys.argv[1], tuple(sys.argv[2:])))
    cut = film.cut(FPS)
    keeper, chapters = Keeper(cut.frames), {cut.position(beat.start) for beat in cut.beats}
    film.record(SIZE, FPS, [keeper])
    picture, count = av.VideoFrame(*SIZE, "yuv420p"), 0
    began = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder, av.open(f"{folder}/alone.mp4", "w") as container:
        stream = container.add_stream("libx264", FPS, options={"preset": "veryfast", "crf": "23", "forced-idr": "1"})
        stream.width, stream.height, stream.thread_type = *SIZE, "FRAME"
        for patches, repeats in keeper.pictures:
            for patch in patches:
                patch.paste_into(planes(picture))
            for _ in range(repeats):
                picture.pict_type = PictureType.I if count in chapters else PictureType.NONE
                picture.pts, count = count, count + 1
                container.mux(stream.encode(picture))
        container.mux(stream.encode())
        seconds, size = time.perf_counter() - began, Path(folder, "alone.mp4").stat().st_size
    print(seconds, size / 1e6, film.timeline.duration)


if __name__ == "__main__":
    main()
