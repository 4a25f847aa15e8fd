"""Making the files of one film. Only a worker process imports this, and Manim with it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from manim_momentum.course.outline import write_outline
from manim_momentum.course.syllabus import OUTLINE
from manim_momentum.lesson.library import produce
from manim_momentum.publish.order import Order
from manim_momentum.publish.outputs import write_outputs
from manim_momentum.publish.staging import Staging
from manim_momentum.script.brief import Brief


@contextmanager
def _as_shares(report: Callable[[float], None], total: int) -> Iterator[Callable[[int], None]]:
    done = 0

    def advance(frames: int) -> None:
        nonlocal done
        done += frames
        report(done / total)

    yield advance


def render(
    brief: Brief, kinds: tuple[str, ...], order: Order, folder: Path, report: Callable[[float], None]
) -> list[str]:
    """Write NAME.KIND into `folder` for each of `kinds`, and give the remarks on the film's words."""
    production, staging = produce(brief), Staging(folder, folder)
    is_loop = kinds == ("gif",)
    if OUTLINE in kinds:
        write_outline(staging.path(f"{brief.name}.{OUTLINE}"), production.cut(order.rate))
    if formats := tuple(kind for kind in kinds if kind != OUTLINE):
        order = order.model_copy(update={"format": formats, "quality": None if is_loop else order.quality})
        return write_outputs(production, brief, order, staging, brief.name, partial(_as_shares, report))
    return []
