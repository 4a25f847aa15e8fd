"""Writing what the flags of `manim render` ask for."""

from fractions import Fraction
from pathlib import Path

from manim import config
from manim.utils.file_ops import open_file

from manim_momentum.publish import subtitles
from manim_momentum.publish.outputs import write_text
from manim_momentum.publish.progress import progress_bar
from manim_momentum.publish.staging import Staging, staged
from manim_momentum.script.remarks import remarks_on_film, tell
from manim_momentum.script.timeline import Cut
from manim_momentum.video.film import Film
from manim_momentum.video.movie import Movie
from manim_momentum.video.production import Production, gif_rate
from manim_momentum.video.recorder import Size
from manim_momentum.video.stills import Stills
from optim.errors import BadInput


def render_as_asked(scene: Film, production: Production, preview: bool) -> None:
    """`scene` is the instance that Manim made; it holds the paths and options that Manim worked out."""
    target, session = scene.output_plan.primary_artifact, scene.session_spec
    if session.output.transparent:
        raise BadInput("--transparent is not supported, because labels are backed with the background colour.")
    if session.output.save_sections:
        raise BadInput("--save_sections is not supported. Use `momentum render --beat NAME`, or the MP4's chapters.")
    if target is None:  # --dry_run
        return
    with staged(target.parent) as staging:
        _write(scene, production, staging, target.name)
    print(*([target] if session.output.is_image_sequence else staging.written), sep="\n")
    if preview or session.presentation.open_after_render or session.presentation.show_in_file_browser:
        open_file(target, session.presentation.show_in_file_browser)


def _write(scene: Film, production: Production, staging: Staging, name: str) -> None:
    output, encoder = scene.session_spec.output, scene.session_spec.video_encoder
    size = Size(config.pixel_width, config.pixel_height)
    fps = encoder.frame_rate if encoder else Fraction(config.frame_rate).limit_denominator(1001)
    cut = _chosen_animations(production, gif_rate(fps) if output.is_gif else fps)
    tell(remarks_on_film(production.style, cut))
    frames = cut.frames[-1:] if output.is_still else cut.frames
    with progress_bar(name, len(frames), config.progress_bar != "none") as advance:
        if output.is_gif:
            production.record_gif(staging.path(name), cut, size, advance)
        elif encoder is None:
            names = {
                frame: name if output.is_still else f"{name}/{scene.output_plan.image_frame_path(index).name}"
                for index, frame in enumerate(frames)
            }
            stills = Stills(frames, lambda frame, image: image.save(staging.path(names[frame]), compress_level=3))
            production.record(size, fps, [stills], advance)
        else:
            if size.width % 2 or size.height % 2:
                raise BadInput(f"The resolution {size.width},{size.height} must be even in both directions for video.")
            production.record(size, fps, [Movie(staging.path(name), cut, size, config.video_encoder_options)], advance)
            if cut.cues:
                write_text(staging.path(Path(name).with_suffix(".srt").name), subtitles.srt(cut))


def _chosen_animations(production: Production, fps: Fraction) -> Cut:
    """The whole film, or what `-n FIRST,LAST` picks."""
    starts = [*production.timeline.plays, production.timeline.duration]
    count = len(starts) - 1
    first, last = config.from_animation_number, config.upto_animation_number  # which is inf or -1 when not given
    if first <= 0 and not 0 <= last < count:
        return production.cut(fps)
    cut = Cut(
        production.timeline, fps, [(starts[min(first, count)], starts[int(last) + 1 if 0 <= last < count else count])]
    )
    if not cut.frames:
        raise BadInput(f"-n picks no frames: the animations are numbered from 0 to {len(starts) - 2}.")
    return cut
