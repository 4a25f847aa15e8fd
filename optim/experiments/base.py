"""What every experiment offers."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import ClassVar, Generic, TypeVar

import numpy as np

from optim import settings
from optim.objective import Array
from optim.trajectory import Trajectory

UNSEEN = 0.002
"""On a plot of a coordinate, a gap below this share of its start is thinner than the line."""

S = TypeVar("S", bound=settings.Settings)


class Experiment(ABC, Generic[S]):
    Settings: ClassVar[type[settings.Settings]]
    figure_methods: ClassVar[tuple[str, ...]] = ()
    """For a lesson in the valley: the methods that its figure on the course page offers. With none it has no figure."""

    def __init__(self, values: S) -> None:
        self.settings = values

    @property
    @abstractmethod
    def runs(self) -> dict[str, Trajectory]:
        """The runs that the film shows, by the names that `momentum trace` prints."""

    @property
    def reported_runs(self) -> dict[str, Trajectory]:
        """The same runs in the user's own variables."""
        return self.runs

    @property
    def settings_used(self) -> S:
        """The settings, with whatever was left open and then chosen by trying."""
        return self.settings

    @classmethod
    def files_read(cls, values: S) -> list[Path]:
        """The user's files that the runs depend on."""
        return []


def compare(first: float, second: float, margin: float = 0.05) -> str:
    """Whether `first` is "less" than, "more" than, or within `margin` of the "same" as `second`."""
    if abs(first - second) <= margin * min(abs(first), abs(second)) or first == second:
        return "same"
    return "less" if first < second else "more"


def mostly_below(first: Array, second: Array, unseen: float = 0.0) -> bool:
    """Whether one curve lies below another at most of the steps at which they differ by more than `unseen`."""
    rows = min(len(first), len(second))
    gaps = second[:rows] - first[:rows]
    return bool(np.sign(gaps[np.abs(gaps) > unseen]).sum() > 0)


def runs_lower(first: Trajectory, second: Trajectory) -> bool:
    """Whether one loss curve lies below another, both at most steps and toward the end."""
    return mostly_below(first.losses, second.losses) and (second.broke_off or late_loss(first) <= late_loss(second))


def late_loss(run: Trajectory) -> float:
    """The highest loss in the last fifth of a run. The last value alone is luck while a run swings."""
    return float(run.losses[-max(1, run.steps // 5) :].max())
