"""Makes the files that were asked for."""

import shutil
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from PIL import Image

from manim_momentum.export import subtitles
from manim_momentum.export.figures import figure_frames, write_figures
from manim_momentum.export.files.ledger import Ledger
from manim_momentum.export.files.pending import PendingFiles
from manim_momentum.export.files.safeguards import COMPANIONS, Companions, protect_inputs
from manim_momentum.export.handout import write_handout
from manim_momentum.export.progress import Progress, progress_bar
from manim_momentum.export.quiz import quiz_in
from manim_momentum.export.remarks import remarks_on_film
from manim_momentum.export.stills import Recording, Stills, poster_frame
from manim_momentum.export.trace import write_trace
from manim_momentum.export.video.gif import write_gif
from manim_momentum.export.video.movie import write_movies
from manim_momentum.playback.film import Film, Size, make_film
from manim_momentum.playback.timeline import Cut
from manim_momentum.settings.output import SIZES, OutputSettings
from manim_momentum.settings.spec import FilmSpec
from manim_momentum.words.style import Style
from optim.notices import tell


def deliver(spec: FilmSpec, output: OutputSettings, folder: Path, name: str | None = None) -> list[Path]:
    """The paths written."""
    stem = folder / (name or (f"{spec.name}-{output.beat}" if output.beat else spec.name))
    protect_inputs((Path(f"{stem}.{kind}") for kind in output.format), spec.files_read)
    unasked = [kind for kind in COMPANIONS if kind not in output.format and {"mp4", "webm"} & set(output.format)]
    companions = Companions(Path(f"{stem}.mp4"), unasked, spec.files_read)
    output = output.model_copy(update={"format": (*output.format, *companions.to_make())})
    film, progress = make_film(spec, beat=output.beat), partial(progress_bar, stem.name)
    if "svg" in output.format:
        protect_inputs((stem.with_name(file) for file in figure_frames(film, stem.name)), spec.files_read)
    with Ledger(stem.parent).recording() as pending:
        remarks = write_outputs(film, spec, output, pending, stem.name, progress, with_beats=True)
        remarks += companions.spare(pending)
    tell(*remarks)
    return pending.written


def write_outputs(
    film: Film,
    spec: FilmSpec,
    output: OutputSettings,
    pending: PendingFiles,
    name: str,
    progress: Progress,
    cores: int | None = None,
    with_beats: bool = False,
) -> list[str]:
    """Gives what the instructor should be told about the film's words. `with_beats` adds a figure for each beat."""
    formats, cut, size = set(output.format), film.cut(output.rate), Size(*SIZES[output.quality or "1080p"])
    remarks = _check_speech(film.style, cut)
    paths = {kind: pending.path(f"{name}.{kind}") for kind in output.format}
    quiz = quiz_in(spec, cut) if "pptx" in formats else None
    recording = Recording(film, cut, paths.get("mp4", pending.folder / "for-slides.mp4"), pending.folder, quiz)

    def keep(frame: int, image: Image.Image) -> None:
        image.save(recording.still(frame), compress_level=3)

    stills = Stills(_still_frames(cut, formats), keep)
    movies = [recording.movie] * bool(formats & {"mp4", "pptx"}) + [paths[kind] for kind in formats & {"webm"}]
    loop = film.loop(output.rate)
    total = len(cut.frames) * bool(movies) + len(stills.frames) + len(loop.frames) * ("gif" in formats)
    figures = figure_frames(film, name, with_beats) if "svg" in formats else {}
    total += len(figures) + len(cut.beats) * ("pdf" in formats)
    with progress(total) as advance:
        if movies:
            write_movies(film, movies, cut, size, advance, cores=cores)
        if stills.frames:
            film.record(size, cut.fps, [stills], advance)
        if figures:
            write_figures(film, {pending.path(file): frame for file, frame in figures.items()}, advance)
        if "pdf" in formats:
            write_handout(paths["pdf"], film, advance)
        if "gif" in formats:
            # Beside a video, the quality is the video's; a GIF of that size would be of no use.
            quality = output.quality if output.quality and not movies else "480p"
            write_gif(film, paths["gif"], loop, Size(*SIZES[quality]), advance)
    for kind, path in paths.items():
        _write_document(kind, path, spec, recording)
    if "csv" in formats and not spec.runs:
        tell(f"{name}.csv holds no run, since the scene shows none. To list some, keep them in its `self.runs`.")
    on_slides = [*quiz.keys, "slides.predict", *["slides.answer"] * bool(quiz.answer)] if quiz else []
    return [*remarks_on_film(film.style, loop if formats == {"gif"} else cut, on_slides), *remarks]


def _check_speech(style: Style, cut: Cut) -> list[str]:
    if not style.presentation.narrate:
        return []
    from manim_momentum.export.speech.narration import check_voice, remarks_on_speech

    check_voice(style)
    return list(remarks_on_speech(style, cut))


def _still_frames(cut: Cut, formats: set[str]) -> Iterable[int]:
    if "png" in formats:
        yield poster_frame(cut)
    if "pptx" in formats:
        yield from map(cut.last_frame, cut.beats)


def _write_document(kind: str, path: Path, spec: FilmSpec, recording: Recording) -> None:
    cut, title = recording.cut, str(recording.film.style.title)
    match kind:
        case "srt":
            write_text(path, subtitles.srt(cut))
        case "vtt":
            write_text(path, subtitles.vtt(cut))
        case "txt":
            write_text(path, subtitles.transcript(title, cut))
        case "png":
            shutil.copyfile(recording.still(poster_frame(cut)), path)
        case "csv":
            with path.open("w", encoding="utf-8", newline="") as stream:
                write_trace(spec.runs, stream)
        case "pptx":
            from manim_momentum.export.slides.pages import write_slides

            write_slides(path, recording)


def write_text(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8", newline="\n")
