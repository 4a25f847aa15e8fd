"""Making the files of one film. Only a worker process imports this, and Manim with it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from manim_momentum.course.outline import write_outline
from manim_momentum.course.syllabus import OUTLINE
from manim_momentum.export.files.pending import PendingFiles
from manim_momentum.export.outputs import write_outputs
from manim_momentum.playback.film import make_film
from manim_momentum.settings.output import OutputSettings
from manim_momentum.settings.spec import FilmSpec
from optim.notices import tell


@contextmanager
def _as_shares(report: Callable[[float], None], total: int) -> Iterator[Callable[[int], None]]:
    done = 0

    def advance(frames: int) -> None:
        nonlocal done
        done += frames
        report(done / total)

    yield advance


def render(
    spec: FilmSpec,
    kinds: tuple[str, ...],
    output: OutputSettings,
    folder: Path,
    cores: int,
    report: Callable[[float], None],
) -> None:
    """Write NAME.KIND into `folder` for each of `kinds`."""
    film, pending = make_film(spec), PendingFiles(folder, folder)
    is_loop = kinds == ("gif",)
    if OUTLINE in kinds:
        write_outline(pending.path(f"{spec.name}.{OUTLINE}"), film.cut(output.rate))
    if formats := tuple(kind for kind in kinds if kind != OUTLINE):
        output = output.model_copy(update={"format": formats, "quality": None if is_loop else output.quality})
        tell(*write_outputs(film, spec, output, pending, spec.name, partial(_as_shares, report), cores))
