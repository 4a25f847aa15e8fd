"""What happens when: in seconds for the whole film, and in frames for one cut of it."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from manim_momentum.words.phrase import Phrase


@dataclass
class Cue:
    """One caption."""

    key: str
    text: Phrase
    start: float
    end: float
    reading_time: float = 0.0


@dataclass
class Beat:
    name: str
    title: str
    start: float
    end: float
    is_deeper: bool = False


class Sound(NamedTuple):
    path: Path
    start: float
    gain: float = 0.0
    """In decibels."""


@dataclass
class Timeline:
    """It does not depend on the frame rate. Each passage begins on a frame, and its frame k is k / fps into it."""

    duration: float = 0.0
    beats: list[Beat] = field(default_factory=list)
    passages: list[float] = field(default_factory=lambda: [0.0])
    """When each begins. A passage begins with each beat, and with each sentence of a beat but its first."""
    kept: list[str] = field(default_factory=list)
    """The beats that the settings choose, if they do."""
    cues: list[Cue] = field(default_factory=list)
    sounds: list[Sound] = field(default_factory=list)
    plays: list[float] = field(default_factory=list)
    """When each call of `play` or `wait` begins."""
    loop: tuple[float, float] | None = None
    poster: float | None = None

    def cues_of(self, beat: Beat) -> list[Cue]:
        return [cue for cue in self.cues if beat.start <= cue.start < beat.end]

    def frame_at(self, time: float, fps: Fraction) -> int:
        """The first frame at or after `time`."""
        marks, rate = [*self.passages[: bisect_left(self.passages, time)], time], float(fps)
        return sum(math.ceil((end - start) * rate - 1e-6) for start, end in pairwise(marks))


class Cut:
    """Stretches of a film, played one after the other."""

    def __init__(self, timeline: Timeline, fps: Fraction, stretches: Iterable[tuple[float, float]]) -> None:
        self.timeline, self.fps = timeline, fps
        self.spans = [range(self.frame_at(start), self.frame_at(end)) for start, end in stretches]

    @classmethod
    def of_beats(cls, timeline: Timeline, fps: Fraction, names: Sequence[str] | None) -> "Cut":
        kept = [(beat.start, beat.end) for beat in timeline.beats if names and beat.name in names]
        return cls(timeline, fps, kept or [(0.0, timeline.duration)])

    def frame_at(self, time: float) -> int:
        return self.timeline.frame_at(time, self.fps)

    @property
    def frames(self) -> list[int]:
        """The film's frame numbers."""
        return [frame for span in self.spans for frame in span]

    @property
    def duration(self) -> float:
        return float(sum(map(len, self.spans)) / self.fps)

    def position(self, time: float) -> int:
        """How many frames of the cut come before a time in the film."""
        return self._frames_before(self.frame_at(time))

    def _frames_before(self, frame: int) -> int:
        return sum(len(range(span.start, min(frame, span.stop))) for span in self.spans)

    def shown_at(self, frame: int) -> float:
        """When in the cut a frame of the film is seen."""
        return float(self._frames_before(frame) / self.fps)

    def seconds(self, time: float) -> float:
        """A time in the film, as a time in the cut."""
        return self.shown_at(self.frame_at(time))

    def shows(self, part: Cue | Beat) -> bool:
        return self.position(part.start) < self.position(part.end)

    @property
    def cues(self) -> list[Cue]:
        return [cue for cue in self.timeline.cues if self.shows(cue)]

    @property
    def beats(self) -> list[Beat]:
        return [beat for beat in self.timeline.beats if self.shows(beat)]

    @property
    def sounds(self) -> list[Sound]:
        """With their starts in the cut's time."""
        heard = (s for s in self.timeline.sounds if any(self.frame_at(s.start) in span for span in self.spans))
        return [sound._replace(start=self.seconds(sound.start)) for sound in heard]

    @property
    def resting_frames(self) -> list[int]:
        """The last frame of every caption and beat, and of the cut."""
        return sorted({*map(self.last_frame, self.cues), *map(self.last_frame, self.beats), self.frames[-1]})

    def last_frame(self, part: Cue | Beat) -> int:
        return max(self.frame_at(part.end) - 1, 0)
