"""From a brief and an order to files in a folder."""

from functools import partial
from pathlib import Path

from manim_momentum.lesson.library import produce
from manim_momentum.publish.ledger import Ledger
from manim_momentum.publish.order import Order
from manim_momentum.publish.outputs import write_outputs
from manim_momentum.publish.progress import progress_bar
from manim_momentum.publish.safeguards import COMPANIONS, Companions, protect_inputs
from manim_momentum.script.brief import Brief
from manim_momentum.script.remarks import tell_all


def deliver(
    brief: Brief, order: Order, folder: Path, name: str | None = None, show_progress: bool = True
) -> list[Path]:
    """The paths written."""
    stem = folder / (name or (f"{brief.name}-{order.beat}" if order.beat else brief.name))
    protect_inputs((Path(f"{stem}.{kind}") for kind in order.format), brief.files_read)
    unasked = [kind for kind in COMPANIONS if kind not in order.format and {"mp4", "webm"} & set(order.format)]
    companions = Companions(Path(f"{stem}.mp4"), unasked, brief.files_read)
    order = order.model_copy(update={"format": (*order.format, *companions.to_make())})
    production, progress = produce(brief), partial(progress_bar, stem.name, shown=show_progress)
    with Ledger(stem.parent).recording() as staging:
        remarks = write_outputs(production, brief, order, staging, stem.name, progress)
        remarks += companions.spare(staging)
    tell_all(remarks)
    return staging.written
