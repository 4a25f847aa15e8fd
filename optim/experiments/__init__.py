"""One module per lesson: its settings, the runs they give, and the facts that its captions state."""

from importlib import import_module
from typing import Any

from optim.experiments.base import Experiment

__all__ = ["Experiment", "experiment_type"]


def experiment_type(lesson: str) -> type[Experiment[Any]]:
    return getattr(import_module(f"{__name__}.{lesson}"), lesson.title().replace("_", "") + "Experiment")
