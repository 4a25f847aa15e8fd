"""Prints the seconds and megabytes that plain x264 veryfast needs for a film's frames, and the film's length.

Usage: `encoder_alone.py FILM.mp4`.

Frames are decoded a batch at a time, and only their encoding is timed. They cost x264 the same as the frames that were
drawn, and are far quicker to come by.
"""

import io
import sys
import time
from itertools import islice

import av
from av.video.frame import PictureType

BATCH = 400
"""Pictures, of 3 MB each. The few that x264 still works on after a batch go untimed."""


def main() -> None:
    with av.open(sys.argv[1]) as film, av.open(content := io.BytesIO(), "w", "mp4") as plain:
        source = film.streams.video[0]
        source.thread_type, fps = "FRAME", source.base_rate
        chapters = {round(chapter["start"] * chapter["time_base"] * fps) for chapter in film.chapters()}
        stream = plain.add_stream("libx264", fps, options={"preset": "veryfast", "crf": "23", "forced-idr": "1"})
        stream.width, stream.height, stream.thread_type = source.width, source.height, "FRAME"
        pictures, seconds = enumerate(film.decode(source)), 0.0
        while batch := list(islice(pictures, BATCH)):
            began = time.perf_counter()
            for number, picture in batch:
                picture.pict_type = PictureType.I if number in chapters else PictureType.NONE
                plain.mux(stream.encode(picture))
            if number == source.frames - 1:
                plain.mux(stream.encode())
            seconds += time.perf_counter() - began
            batch.clear()
        length = float(source.frames / fps)
    print(seconds, len(content.getvalue()) / 1e6, length)


if __name__ == "__main__":
    main()
