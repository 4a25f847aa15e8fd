"""A second process that gets ready while the first is still reading the settings."""

from contextlib import AbstractContextManager, nullcontext

from manim_momentum.export.workers import head_start
from manim_momentum.lesson.target import Target, scene_named
from manim_momentum.settings.output import OutputSettings


def ready_to_share(target: Target | None, output: OutputSettings) -> AbstractContextManager[None]:
    """Only for a film that is nearly sure to be shared. One process draws a scene of the user's."""
    is_shared = output.is_a_large_video and not isinstance(target, type | None) and not scene_named(target)
    return head_start("manim_momentum.export.video.movie") if is_shared else nullcontext()
