"""Single frames as images."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from manim_momentum.drawing.canvas import Pixels
from manim_momentum.drawing.pen import Rect
from manim_momentum.export.quiz import Quiz
from manim_momentum.playback.film import Film
from manim_momentum.playback.timeline import Cut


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


class Recording(NamedTuple):
    """What slides and handouts are made from."""

    film: Film
    cut: Cut
    movie: Path
    folder: Path
    quiz: Quiz | None

    def still(self, frame: int) -> Path:
        return self.folder / f"still-{frame}.png"
