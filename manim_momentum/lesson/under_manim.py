"""Writing what the flags of `manim render` ask for."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

from manim import config
from manim.utils.file_ops import open_file

from manim_momentum.export import subtitles
from manim_momentum.export.failures import exiting_on_failure
from manim_momentum.export.files.ledger import Ledger
from manim_momentum.export.files.pending import PendingFiles, all_or_none
from manim_momentum.export.files.safeguards import Companions, protect_inputs
from manim_momentum.export.outputs import write_text
from manim_momentum.export.progress import progress_bar
from manim_momentum.export.remarks import remarks_on_film
from manim_momentum.export.stills import Stills
from manim_momentum.export.video.encoder import H264, PIXEL_FORMAT, VP9, check_options
from manim_momentum.export.video.gif import write_gif
from manim_momentum.export.video.movie import write_movies
from manim_momentum.playback.film import Advance, Film, Size, gif_rate
from manim_momentum.playback.scene import TimedScene
from manim_momentum.playback.timeline import Cut
from optim.errors import BadInput
from optim.notices import tell, telling_once


def reporting_failure() -> AbstractContextManager[None]:
    """The `manim` command ends with a message. A notebook or a script names no file, and gets the exception."""
    return telling_once() if Path(config.input_file).is_dir() else exiting_on_failure()


def render_as_asked(scene: TimedScene, film: Film, preview: bool, inputs: Sequence[Path]) -> None:
    """`scene` is the instance that Manim made; it holds the paths and options that Manim worked out."""
    target, session = scene.output_plan.primary_artifact, scene.session_spec
    _refuse_what_is_unsupported(scene)
    scene.renderer.file_writer = SimpleNamespace(final_file_path=target)  # where `%%manim` looks for what to show
    if target is None:  # --dry_run
        return
    inputs = [*inputs, *(sound.path for sound in film.timeline.sounds)]
    protect_inputs([target], inputs)
    fps = session.video_encoder.frame_rate if session.video_encoder else _frame_rate()
    cut = _chosen_animations(film, gif_rate(fps) if session.output.is_gif else fps)
    if session.video_encoder and not session.output.is_gif:
        written = _write_video(film, cut, target, inputs)
    else:
        with all_or_none(target.parent) as pending:
            _write_pictures(scene, film, cut, pending, target.name)
            protect_inputs(pending.written, inputs)
        written = [target]
    tell(*remarks_on_film(film.style, cut))
    print(*written, sep="\n")
    if preview or session.presentation.open_after_render or session.presentation.show_in_file_browser:
        _open(target, session.presentation.show_in_file_browser)


def _refuse_what_is_unsupported(scene: TimedScene) -> None:
    output, encoder = scene.session_spec.output, scene.session_spec.video_encoder
    if output.transparent:
        raise BadInput("--transparent is not supported, because labels are backed with the background colour.")
    if output.save_sections:
        raise BadInput("--save_sections is not supported. Use `momentum render --beat NAME`, or the MP4's chapters.")
    if encoder is None:
        return
    codec = "gif" if output.is_gif else (VP9 if encoder.container_format == "webm" else H264).video
    for flag, asked, ours in (
        ("--video-codec", config.video_codec, codec),
        ("--pixel-format", config.pixel_format, "pal8" if output.is_gif else PIXEL_FORMAT),
    ):
        if asked not in ("auto", ours):
            raise BadInput(f"{flag} {asked} is not supported: this format is written with {ours}. Leave the flag out.")
    if options := config.video_encoder_options:
        if output.is_gif:
            raise BadInput("--encoder-option does not apply to a GIF. Leave it out.")
        check_options(codec, options)


def _frame_rate() -> Fraction:
    return Fraction(config.frame_rate).limit_denominator(1001)


def _progress(name: str, frames: int) -> AbstractContextManager[Advance]:
    return progress_bar(name, frames, config.progress_bar != "none")


def _write_video(film: Film, cut: Cut, target: Path, inputs: list[Path]) -> list[Path]:
    size = Size(config.pixel_width, config.pixel_height)
    if size.width % 2 or size.height % 2:
        raise BadInput(f"The resolution {size.width},{size.height} must be even in both directions for video.")
    if config.disable_caching:
        film.built_in = None
    companions, srt = Companions(target, ["srt"], inputs), target.with_suffix(".srt")
    with Ledger(target.parent).recording() as pending, _progress(target.name, len(cut.frames)) as advance:
        write_movies(film, [pending.path(target.name)], cut, size, advance, config.video_encoder_options)
        if companions.to_make() and (cut.cues or srt.exists()):
            write_text(pending.path(srt.name), subtitles.srt(cut))
        remarks = companions.spare(pending)
    tell(*remarks)
    return pending.written


def _write_pictures(scene: TimedScene, film: Film, cut: Cut, pending: PendingFiles, name: str) -> None:
    """A GIF, the last frame, or every frame."""
    output, size = scene.session_spec.output, Size(config.pixel_width, config.pixel_height)
    frames = cut.frames[-1:] if output.is_still else cut.frames
    with _progress(name, len(frames)) as advance:
        if output.is_gif:
            write_gif(film, pending.path(name), cut, size, advance)
            return
        names = {
            frame: name if output.is_still else f"{name}/{scene.output_plan.image_frame_path(index).name}"
            for index, frame in enumerate(frames)
        }
        stills = Stills(frames, lambda frame, image: image.save(pending.path(names[frame]), compress_level=3))
        film.record(size, cut.fps, [stills], advance)


def _open(target: Path, in_file_browser: bool) -> None:
    try:
        open_file(target, in_file_browser)
    except OSError as error:
        player = error.filename or "the player"
        raise OSError(
            f"The film was written, but cannot be shown: {player}: {error.strerror or error}. "
            "Open it yourself, or name a player with --preview_command."
        ) from error


def _chosen_animations(film: Film, fps: Fraction) -> Cut:
    """The whole film, or what `-n FIRST,LAST` picks."""
    starts = [*film.timeline.plays, film.timeline.duration]
    count = len(starts) - 1
    first, last = config.from_animation_number, config.upto_animation_number  # which is inf or -1 when not given
    if first <= 0 and not 0 <= last < count:
        if not (cut := film.cut(fps)).frames:
            raise BadInput("Every beat that `beats` keeps is skipped. Take out skip_animations, or keep another beat.")
        return cut
    cut = Cut(film.timeline, fps, [(starts[min(first, count)], starts[int(last) + 1 if 0 <= last < count else count])])
    if not cut.frames:
        raise BadInput(f"-n picks no frames: the animations are numbered from 0 to {len(starts) - 2}.")
    return cut
