"""From a brief and an order to files in a folder."""

from functools import partial
from pathlib import Path

from manim_momentum.lesson.library import produce
from manim_momentum.publish.order import Order
from manim_momentum.publish.outputs import write_outputs
from manim_momentum.publish.progress import progress_bar
from manim_momentum.publish.staging import staged
from manim_momentum.script.brief import Brief
from manim_momentum.script.remarks import tell


def deliver(
    brief: Brief, order: Order, folder: Path, name: str | None = None, show_progress: bool = True
) -> list[Path]:
    """The paths written. A video is never left beside the subtitles of an older one."""
    name = name or (f"{brief.name}-{order.beat}" if order.beat else brief.name)
    wanted = [*order.format, *(["srt"] if {"mp4", "webm"} & set(order.format) else [])]
    production = produce(brief)
    with staged(folder) as staging:
        remarks = write_outputs(
            production,
            brief,
            order.model_copy(update={"format": wanted}),
            staging,
            name,
            partial(progress_bar, name, shown=show_progress),
        )
    tell(remarks)
    return staging.written
