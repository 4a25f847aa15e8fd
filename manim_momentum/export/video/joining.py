"""Videos put together and cut apart at their key frames, without encoding again."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import av
from av.container import OutputContainer

from manim_momentum.export.video.container import IS_OLD_PYAV, ffmpeg_name
from manim_momentum.export.video.encoder import VP9, codecs_for
from manim_momentum.export.video.soundtrack import Soundtrack
from manim_momentum.playback.timeline import Cut
from optim.notices import tell

_UNDECODED = {"skip_frame": "all"}
"""FFmpeg would decode a file's first frames, only to learn their format."""


@contextmanager
def _writing(path: Path) -> Iterator[OutputContainer]:
    movie = av.open(ffmpeg_name(path), "w", options={} if codecs_for(path) is VP9 else {"movflags": "+faststart"})
    try:
        yield movie
        movie.close()
    finally:
        with suppress(av.FFmpegError):  # after a failure, whose own error is the one to report
            movie.close()


def join(pieces: Sequence[Path], path: Path, cut: Cut) -> None:
    """The pieces end to end, with the cut's sounds, and a chapter for each beat."""
    codecs, frame = codecs_for(path), 1 / cut.fps
    with _writing(path) as movie:
        with av.open(ffmpeg_name(pieces[0]), options=_UNDECODED) as first:
            video = movie.add_stream_from_template(first.streams.video[0], opaque=True)
        sound = Soundtrack(movie, codecs.audio, cut.sounds) if cut.sounds else None
        _add_chapters(movie, cut)
        written = 0
        for piece in pieces:
            start = written
            with av.open(ffmpeg_name(piece), options=_UNDECODED) as source:
                for packet in source.demux():
                    if packet.pts is None:
                        continue
                    shown = start + round(packet.pts * packet.time_base / frame)
                    packet.stream, packet.time_base = video, frame
                    packet.pts, packet.dts, packet.duration = shown, written - codecs.delay, 1
                    movie.mux(packet)
                    written += 1
            if sound:
                sound.write_until(float(written * frame))
        if sound:
            sound.finish()


def _add_chapters(movie: OutputContainer, cut: Cut) -> None:
    if IS_OLD_PYAV:
        tell(f"The video file has no chapters, which PyAV {av.__version__} cannot write.")
        return
    movie.set_chapters(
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


def copy_clip(movie: Path, clip: Path, start: float, end: float) -> None:
    """Copy out the part between two key frames."""
    with av.open(ffmpeg_name(movie)) as source, _writing(clip) as target:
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
