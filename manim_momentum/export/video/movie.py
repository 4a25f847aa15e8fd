"""MP4, MOV and WebM: one stream for the whole film, encoded on its own thread while the next frame is drawn."""

import os
from collections import deque
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import av
from av.video.frame import PictureType

from manim_momentum.drawing.canvas import Pixels
from manim_momentum.drawing.pen import Rect
from manim_momentum.export.video.container import IS_OLD_PYAV, ffmpeg_name
from manim_momentum.export.video.soundtrack import Soundtrack
from manim_momentum.export.video.yuv import BT709, LIMITED_RANGE, Cutting, cut_out, planes
from manim_momentum.playback.film import Size
from manim_momentum.playback.timeline import Cut
from optim.errors import BadInput
from optim.notices import tell

# A film has few cuts, so x264's search for them, for fades and for the best B-frames would only cost time.
_QUICK = "b-adapt=0:bframes=5:scenecut=0:weightp=0:rc-lookahead=6:sync-lookahead=0:keyint=600"
# x264 expects motion to hide its errors, but under a moving camera the ground's faint lines would break up.
_STEADY = "qcomp=0.75:aq-strength=0.6:ipratio=2"
H264 = "libx264", "aac", {"preset": "veryfast", "crf": "22", "forced-idr": "1", "x264-params": f"{_QUICK}:{_STEADY}"}
VP9 = (
    "libvpx-vp9",
    "libopus",
    {"crf": "32", "b": "0", "deadline": "realtime", "cpu-used": "8", "row-mt": "1", "lag-in-frames": "0"},
)
PIXEL_FORMAT = "yuv420p"
FAST_START = {"movflags": "+faststart"}
_PICTURES_AHEAD = 3
_MOST_THREADS = 5
"""Each holds pictures of its own, and more would only wait for the drawing."""

_encoder = ThreadPoolExecutor(max_workers=1)
"""One thread for all films, since they share the kept colour converters."""


class Movie:
    """A sink. Every beat is a chapter and begins with a key frame, so it can be cut out without encoding again."""

    def __init__(self, path: Path, cut: Cut, size: Size, options: Mapping[str, str] | None = None) -> None:
        self.frames: Sequence[int] = cut.frames
        is_webm = path.suffix == ".webm"
        video_codec, audio_codec, defaults = VP9 if is_webm else H264
        self._container = av.open(ffmpeg_name(path), "w", options={} if is_webm else FAST_START)
        stream = self._container.add_stream(video_codec, cut.fps, options=defaults | dict(options or {}))
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height = size
        stream.pix_fmt = PIXEL_FORMAT
        codec = stream.codec_context
        codec.thread_type = "FRAME"
        codec.thread_count = min((os.cpu_count() or 1) + 1, _MOST_THREADS)
        codec.colorspace = codec.color_primaries = codec.color_trc = BT709
        codec.color_range = LIMITED_RANGE
        self._stream, self._fps = stream, cut.fps
        self._sound = Soundtrack(self._container, audio_codec, cut.sounds) if cut.sounds else None
        self._add_chapters(cut)
        self._key_frames = {cut.position(beat.start) for beat in cut.beats}
        self._picture = av.VideoFrame(*size, PIXEL_FORMAT)
        self._written = 0
        self._pending: deque[Future[None]] = deque()
        self._closing = False

    def _add_chapters(self, cut: Cut) -> None:
        if IS_OLD_PYAV:
            tell(f"The video file has no chapters, which PyAV {av.__version__} cannot write.")
            return
        self._container.set_chapters(
            [
                {
                    "id": number,
                    "start": cut.position(beat.start),
                    "end": cut.position(beat.end),
                    "time_base": 1 / cut.fps,
                    "metadata": {"title": beat.title},
                }
                for number, beat in enumerate(cut.beats, start=1)
            ]
        )

    def write(self, pixels: Pixels, damage: list[Rect], frames: Sequence[int]) -> None:
        self._pending.append(_encoder.submit(self._encode, [cut_out(pixels, rect) for rect in damage], len(frames)))
        if len(self._pending) > _PICTURES_AHEAD:
            self._wait_for_oldest()

    def _wait_for_oldest(self) -> None:
        self._pending[0].result()  # it stays listed meanwhile, so that `close` still waits for it after a Ctrl-C
        self._pending.popleft()

    def _encode(self, patches: list[Cutting], count: int) -> None:
        # Both encoders copy the picture before they return, so one buffer serves the whole film.
        target = planes(self._picture)
        for patch in patches:
            patch.converted().paste_into(target)
        for _ in range(count):
            if self._closing:
                return
            self._picture.pts = self._written
            self._picture.pict_type = PictureType.I if self._written in self._key_frames else PictureType.NONE
            self._container.mux(self._stream.encode(self._picture))
            self._written += 1
        if self._sound:
            self._sound.write_until(float(self._written / self._fps))

    def finish(self) -> None:
        while self._pending:
            self._wait_for_oldest()
        self._container.mux(self._stream.encode())
        if self._sound:
            self._sound.finish()
        self._container.close()

    def close(self) -> None:
        self._closing = True
        wait(self._pending)
        with suppress(av.FFmpegError):  # after a failure, whose own error is the one to report
            self._container.close()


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


def copy_clip(movie: Path, clip: Path, start: float, end: float) -> None:
    """Copy out the part between two key frames."""
    with av.open(ffmpeg_name(movie)) as source, av.open(ffmpeg_name(clip), "w", options=FAST_START) as target:
        streams = [*source.streams.video, *source.streams.audio]
        copies = {stream.index: target.add_stream_from_template(stream) for stream in streams}
        for packet in source.demux(streams):
            if packet.pts is None or packet.dts is None:
                continue
            if start - 1e-4 <= packet.pts * packet.time_base < end - 1e-4:
                shift = round(start / packet.time_base)
                packet.pts, packet.dts = packet.pts - shift, packet.dts - shift
                packet.stream = copies[packet.stream.index]
                target.mux(packet)
