"""Makes the files of an order, drawing each frame once."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from manim_momentum.publish import subtitles
from manim_momentum.publish.order import SIZES, Order
from manim_momentum.publish.progress import Progress
from manim_momentum.publish.staging import Staging
from manim_momentum.publish.trace import write_trace
from manim_momentum.script.brief import Brief
from manim_momentum.script.remarks import remarks_on_film
from manim_momentum.script.timeline import Cut, frame_at
from manim_momentum.video.movie import Movie
from manim_momentum.video.production import Production, gif_rate
from manim_momentum.video.recorder import Sink, Size
from manim_momentum.video.stills import Stills


class Material(NamedTuple):
    """What slides and handouts are made from."""

    production: Production
    cut: Cut
    movie: Path
    folder: Path

    def still(self, frame: int) -> Path:
        return self.folder / f"still-{frame}.png"


def poster_frame(cut: Cut) -> int:
    """The frame that the lesson marked, if the cut has it; or else its last."""
    frames, marked = cut.frames, cut.timeline.poster
    return frame if marked and (frame := frame_at(marked, cut.fps) - 1) in frames else frames[-1]


def write_outputs(
    production: Production, brief: Brief, order: Order, staging: Staging, name: str, progress: Progress
) -> list[str]:
    """Gives what the instructor should be told about the film's words."""
    formats, beats = set(order.format), [order.beat] if order.beat else None
    cut, size = production.cut(order.rate, beats), Size(*SIZES[order.quality or "1080p"])
    paths = {kind: staging.path(f"{name}.{kind}") for kind in order.format}
    material = Material(production, cut, paths.get("mp4", staging.folder / "for-slides.mp4"), staging.folder)

    def keep(frame: int, image: Image.Image) -> None:
        image.save(material.still(frame), compress_level=3)

    stills = Stills(_still_frames(cut, formats), keep)
    movies = [material.movie] * bool(formats & {"mp4", "pptx"}) + [paths[kind] for kind in formats & {"webm"}]
    loop = production.cut(gif_rate(order.rate), beats) if beats else production.loop(order.rate)
    total = len(cut.frames if movies else stills.frames) + len(loop.frames) * ("gif" in formats)
    with progress(total) as advance:
        sinks: list[Sink] = [Movie(path, cut, size) for path in movies]
        production.record(size, cut.fps, [*sinks, stills] if stills.frames else sinks, advance)
        if "gif" in formats:
            # Beside a video, the quality is the video's; a GIF of that size would be of no use.
            quality = order.quality if order.quality and not movies else "480p"
            production.record_gif(paths["gif"], loop, Size(*SIZES[quality]), advance)
    for kind, path in paths.items():
        _write_document(kind, path, brief, material)
    return list(remarks_on_film(production.style, loop if formats == {"gif"} else cut, formats))


def _still_frames(cut: Cut, formats: set[str]) -> Iterable[int]:
    if "png" in formats:
        yield poster_frame(cut)
    if formats & {"pdf", "pptx"}:
        yield from map(cut.last_frame, cut.beats)


def _write_document(kind: str, path: Path, brief: Brief, material: Material) -> None:
    cut, title = material.cut, str(material.production.style.title)
    match kind:
        case "srt":
            write_text(path, subtitles.srt(cut))
        case "vtt":
            write_text(path, subtitles.vtt(cut))
        case "txt":
            write_text(path, subtitles.transcript(title, cut))
        case "png":
            shutil.copyfile(material.still(poster_frame(cut)), path)
        case "csv":
            with path.open("w", encoding="utf-8", newline="") as stream:
                write_trace(brief.experiment.runs, stream)
        case "pdf":
            from manim_momentum.publish.handout import write_handout

            write_handout(path, material)
        case "pptx":
            from manim_momentum.publish.slides import write_slides

            write_slides(path, material)


def write_text(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8", newline="\n")
