"""Sounds mixed into one audio stream, a little at a time, in step with the pictures."""

from collections import deque
from collections.abc import Iterable
from fractions import Fraction
from itertools import chain
from math import inf
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np
from av.container import OutputContainer
from numpy.typing import NDArray

from manim_momentum.export.video.container import ffmpeg_name
from manim_momentum.playback.timeline import Sound
from optim.errors import BadInput

RATE = 48_000


def decoded(source: str | BinaryIO, name: str, longest: float, container: str | None = None) -> NDArray[np.float32]:
    """In mono, at our rate. `name` is for messages, and `longest` is in seconds."""
    resampler, parts, count = av.AudioResampler("flt", "mono", RATE), [np.zeros(0, np.float32)], 0
    try:
        with av.open(source, "r", container) as opened:
            for frame in chain(opened.decode(audio=0), [None]):
                for part in resampler.resample(frame):
                    parts.append(part.to_ndarray()[0])
                    count += part.samples
                if count > longest * RATE:
                    raise BadInput(f"{name} lasts more than {longest} seconds. Give each sentence a take of its own.")
    except (av.FFmpegError, IndexError):
        raise BadInput(f"{name} is not audio that can be decoded. Save it as WAV or MP3.") from None
    return np.concatenate(parts)


def read_sound(path: Path, longest: float = inf) -> NDArray[np.float32]:
    return decoded(ffmpeg_name(path), f"The sound {path}", longest)


def _samples(sound: Sound) -> NDArray[np.float32]:
    return read_sound(sound.path) * np.float32(10 ** (sound.gain / 20))


class Soundtrack:
    def __init__(self, container: OutputContainer, codec: str, sounds: Iterable[Sound]) -> None:
        stream = container.add_stream(codec, RATE, layout="mono")
        assert isinstance(stream, av.AudioStream)
        stream.bit_rate = 64_000
        self._container, self._stream = container, stream
        self._waiting = deque(sorted(sounds, key=lambda sound: sound.start))
        self._playing: list[tuple[int, NDArray[np.float32]]] = []
        self._written = 0

    def write_until(self, seconds: float) -> None:
        start, end = self._written, round(seconds * RATE)
        while self._waiting and (begins := round(self._waiting[0].start * RATE)) < end:
            self._playing.append((begins, _samples(self._waiting.popleft())))
        mix = np.zeros(end - start, np.float32)
        for begins, samples in self._playing:
            part = samples[max(start - begins, 0) : end - begins]
            mix[max(begins - start, 0) :][: len(part)] += part
        self._playing = [(begins, samples) for begins, samples in self._playing if begins + len(samples) > end]
        frame = av.AudioFrame.from_ndarray(mix.clip(-1, 1)[None], format="flt", layout="mono")
        frame.sample_rate, frame.time_base, frame.pts = RATE, Fraction(1, RATE), start
        self._container.mux(self._stream.encode(frame))
        self._written = end

    def finish(self) -> None:
        self._container.mux(self._stream.encode())
