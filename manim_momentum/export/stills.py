"""Single frames as images."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from manim_momentum.drawing.canvas import Pixels
from manim_momentum.drawing.pen import Rect
from manim_momentum.export.quiz import Quiz
from manim_momentum.playback.film import Film
from manim_momentum.playback.timeline import Beat, Cut


class Stills:
    """A sink that calls `keep` with each wanted frame's number and image."""

    def __init__(self, frames: Iterable[int], keep: Callable[[int, Image.Image], None]) -> None:
        self.frames: Sequence[int] = sorted(set(frames))
        self._keep = keep

    def write(self, pixels: Pixels, damage: list[Rect], frames: Sequence[int]) -> None:
        image = Image.fromarray(pixels).convert("RGB")
        for frame in frames:
            self._keep(frame, image)

    def finish(self) -> None:
        pass

    def close(self) -> None:
        pass


def poster_frame(cut: Cut) -> int:
    """The frame that the lesson marked, if the cut has it; or else its last."""
    frames, marked = cut.frames, cut.timeline.poster
    return frame if marked and (frame := cut.frame_at(marked) - 1) in frames else frames[-1]


def telling_frame(cut: Cut, beat: Beat) -> int:
    """The poster, if it is in the beat; or else the end of its last caption, before the picture is cleared away."""
    poster, cues = cut.timeline.poster, [cue for cue in cut.timeline.cues_of(beat) if cut.shows(cue)]
    if poster and beat.start < poster <= beat.end:
        return poster_frame(cut)
    return cut.last_frame(cues[-1] if cues else beat)


class Recording(NamedTuple):
    """What slides are made from."""

    film: Film
    cut: Cut
    movie: Path
    folder: Path
    quiz: Quiz | None

    def still(self, frame: int) -> Path:
        return self.folder / f"still-{frame}.png"
