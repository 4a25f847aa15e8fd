"""Which files to make of a film, and at what size."""

from fractions import Fraction
from typing import Annotated

from optim.settings import Number, Settings, listed, must, one_of

FORMATS = ("mp4", "gif", "webm", "srt", "vtt", "txt", "png", "svg", "pdf", "pptx", "csv")
SIZES = {"480p": (854, 480), "720p": (1280, 720), "1080p": (1920, 1080), "2160p": (3840, 2160)}
MOST_FPS = 120

Formats = Annotated[tuple[Annotated[str, one_of(*FORMATS)], ...], listed, must(bool, "must name at least one format.")]
Quality = Annotated[str, one_of(*SIZES)]
FrameRate = Annotated[Number, must(lambda fps: 1 <= fps <= MOST_FPS, f"must be from 1 to {MOST_FPS}.")]


class OutputSettings(Settings):
    format: Formats = ("mp4",)
    quality: Quality | None = None
    """By default 1080p, and 480p for a GIF."""
    fps: FrameRate = 30
    beat: str | None = None

    @property
    def rate(self) -> Fraction:
        return Fraction(self.fps).limit_denominator(1001)

    @property
    def is_a_large_video(self) -> bool:
        """Then it is nearly sure to be drawn by several processes."""
        is_large = self.quality in (None, "1080p", "2160p") and self.fps >= 24
        return is_large and not self.beat and not {"mp4", "webm"}.isdisjoint(self.format)
