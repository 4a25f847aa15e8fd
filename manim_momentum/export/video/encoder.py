"""One piece of a video, encoded on its own thread while the next frame is drawn."""

import ctypes
import math
import sys
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import av

from manim_momentum.drawing.canvas import Pixels
from manim_momentum.drawing.pen import Rect
from manim_momentum.export.files.signals import undisturbed
from manim_momentum.export.video.container import ffmpeg_name
from manim_momentum.export.video.yuv import BT709, LIMITED_RANGE, Cutting, Patch, cut_out, planes
from manim_momentum.playback.film import Size
from optim.errors import BadInput


class Codecs(NamedTuple):
    video: str
    audio: str
    options: Callable[[Fraction], Mapping[str, str]]
    """For a frame rate."""
    delay: int
    """How many frames before its place in the stream a picture may have to be decoded."""


# A piece has no cuts or fades to search for, and drawn pictures gain little from small blocks or deep B-frames.
_QUICK = "scenecut=0:weightp=0:weightb=0:partitions=i8x8,i4x4:b-adapt=0:bframes=3:b-pyramid=none:keyint=infinite"
# What moves is smooth and moves little, so the nearest guess at its motion is as good as a search.
_NEARBY = "me=dia:subme=1"
# A fixed quantiser needs no look ahead, which would cost a third of the time and half the memory. Nor does it expect
# motion to hide errors, as CRF does. The key frame is finer, since what stands still is copied from it.
_EVEN = "ipratio=1.8:pbratio=1.9:sync-lookahead=0"
_VP9 = {"crf": "32", "b": "0", "deadline": "realtime", "cpu-used": "8", "row-mt": "1", "lag-in-frames": "0"}


def _x264(fps: Fraction) -> dict[str, str]:
    """A frame that is seen for less time can be a little coarser."""
    quantiser = 22 + round(2 * math.log2(max(float(fps) / 30, 1)))
    return {"preset": "veryfast", "qp": str(quantiser), "x264-params": f"{_QUICK}:{_NEARBY}:{_EVEN}"}


H264 = Codecs("libx264", "aac", _x264, delay=2)
VP9 = Codecs("libvpx-vp9", "libopus", lambda fps: _VP9, delay=0)
PIXEL_FORMAT = "yuv420p"
_PICTURES_AHEAD = 2
_TIDY_EVERY = 40
"""Frames. Patches of many sizes leave gaps in memory too."""

_thread = ThreadPoolExecutor(max_workers=1)
"""One for all films, since they share the kept colour converters."""


def codecs_for(path: Path) -> Codecs:
    return VP9 if path.suffix == ".webm" else H264


class Encoding(NamedTuple):
    size: Size
    fps: Fraction
    options: Mapping[str, str]
    """Laid over the codec's own."""
    threads: int


class Encoder:
    """A sink. It begins with a key frame, and refers to no picture outside its own file."""

    def __init__(self, path: Path, frames: Sequence[int], encoding: Encoding) -> None:
        self.frames = frames
        codecs = codecs_for(path)
        # MP4 whatever the suffix, since it holds either codec and does not round times.
        self._container = av.open(ffmpeg_name(path), "w", format="mp4")
        options = {**codecs.options(encoding.fps), **encoding.options}
        stream = self._container.add_stream(codecs.video, encoding.fps, options=options)
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height = encoding.size
        stream.pix_fmt = PIXEL_FORMAT
        codec = stream.codec_context
        # Threads that each take a whole frame cost more processor time, on pictures as simple as ours.
        codec.thread_type, codec.thread_count = "SLICE", encoding.threads
        codec.colorspace = codec.color_primaries = codec.color_trc = BT709
        codec.color_range = LIMITED_RANGE
        self._stream = stream
        self._picture = av.VideoFrame(*encoding.size, PIXEL_FORMAT)
        self._written, self._spare_threads = 0, encoding.threads - 1
        self._pending: deque[Future[None]] = deque()
        self._closing = False

    def write(self, pixels: Pixels, damage: list[Rect], frames: Sequence[int]) -> None:
        # The colours are converted by whichever thread has the time. A lone encoding thread never has it.
        is_behind = sum(not each.done() for each in self._pending) >= self._spare_threads
        cuttings = (cut_out(pixels, rect) for rect in damage)
        patches = [cutting.converted() if is_behind else cutting.copy() for cutting in cuttings]
        with undisturbed():
            self._pending.append(_thread.submit(self._encode, patches, len(frames)))
        if len(self._pending) > _PICTURES_AHEAD + self._spare_threads:
            self._wait_for_oldest()

    def _wait_for_oldest(self) -> None:
        self._pending[0].result()  # it stays listed meanwhile, so that `close` still waits for it after a Ctrl-C
        self._pending.popleft()

    def _encode(self, patches: Sequence[Cutting | Patch], count: int) -> None:
        # Both encoders copy the picture before they return, so one buffer serves the whole piece.
        target = planes(self._picture)
        for patch in patches:
            patch.paste_into(target)
        for _ in range(count):
            if self._closing:
                return
            self._picture.pts = self._written
            self._container.mux(self._stream.encode(self._picture))
            self._written += 1
            if self._written % _TIDY_EVERY == 0:
                _return_freed_memory()

    def finish(self) -> None:
        while self._pending:
            self._wait_for_oldest()
        self._container.mux(self._stream.encode())
        self._container.close()

    def close(self) -> None:
        self._closing = True
        wait(self._pending)
        with suppress(av.FFmpegError):  # after a failure, whose own error is the one to report
            self._container.close()
        del self._stream, self._container, self._picture  # the next piece needs their memory
        _return_freed_memory()


def _return_freed_memory() -> None:
    """Or glibc would keep the gaps that each encoder leaves, and a process would grow by a third over a film."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def check_options(encoder: str, options: Mapping[str, str]) -> None:
    """FFmpeg passes over an option that it does not know, and hands it back."""
    trial = av.CodecContext.create(encoder, "w")
    assert isinstance(trial, av.VideoCodecContext)
    trial.width, trial.height, trial.pix_fmt, trial.time_base = 64, 64, PIXEL_FORMAT, Fraction(1, 30)
    trial.options = dict(options)
    try:
        trial.open()
        refused = trial.options
    except av.FFmpegError:
        refused = dict(options)
    if refused:
        raise BadInput(f"{encoder} does not take {', '.join(map('='.join, refused.items()))}. Check --encoder-option.")
