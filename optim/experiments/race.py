"""Any methods and logged runs, on any function."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from optim.errors import BadInput, quote
from optim.events import RaceEvent, events_of
from optim.experiments.base import Experiment
from optim.finish import Finish
from optim.fitting import read_fit
from optim.geometry import holds
from optim.limits import MOST_RUNS
from optim.notes import window_with
from optim.objective import Array, Objective
from optim.outcome import Outcome
from optim.presets import PRESETS, objective_of
from optim.racing import logged
from optim.racing.entry import RaceEntry, read_logs
from optim.racing.framing import fit_logs, fit_window
from optim.racing.plan import RacePlan, entries_of
from optim.racing.settings import TOO_MANY, RaceSettings
from optim.racing.shadows import shadows
from optim.trajectory import Trajectory, by_name

DEFAULT_FUNCTION = "beale"


class RaceExperiment(Experiment[RaceSettings]):
    Settings = RaceSettings

    def __init__(self, values: RaceSettings) -> None:
        super().__init__(values)
        function = (
            DEFAULT_FUNCTION if values.function is None and not (values.has_logs or values.data) else values.function
        )
        self._function = function
        self._preset = PRESETS.get(function) if isinstance(function, str) else None
        fitted = (str(values.model), str(values.target), values.loss or "squared", values.seed or 0)
        self.fit = read_fit(Path(values.data), *fitted) if values.data else None
        """The model and its data, if the loss comes from them."""
        self._loss = self.fit.objective if self.fit else objective_of(function)
        self._has_ground = self._loss is not None and self._loss.dimension <= 2
        entries = entries_of(values, self._preset)
        files = read_logs(entries, self._loss.variables if self._loss else ())
        if (count := sum(len(runs) or 1 for runs in files)) > MOST_RUNS:
            raise BadInput(f"runs: with the logged ones there are {count}, and there {TOO_MANY}")
        logs = [logged.Log(entry.source.name, run) for entry, runs in zip(entries, files, strict=True) for run in runs]
        self.logged = logged.place(logs, self._loss)
        from_files = iter(self.logged.runs)
        field: list[Trajectory] = []
        self.labels: list[str | None] = []
        for entry, runs in zip(entries, files, strict=True):
            made = [next(from_files) for _ in runs] or [self._plan.run(entry)]
            field += [replace(run, color=entry.color) for run in made]
            self.labels += [_log_label(entry, run.name, len(runs)) for run in runs] or [entry.label]
        self.dimension = min(field[0].positions.shape[1], 2)
        """0 where the logs hold a loss and no parameters."""
        self.finish = Finish(field)
        self._field = self.finish.runs
        if len(field[0].start) > 2:
            self._field, share = shadows(self._field)
            self.logged = self.logged._replace(parameters=(), share=share)

    @classmethod
    def files_read(cls, values: RaceSettings) -> list[Path]:
        return [Path(file) for file in (values.data, *(entry.file for entry in values.runs)) if file]

    @property
    def settings_used(self) -> RaceSettings:
        if self.settings.runs and all(entry.is_logged for entry in self.settings.runs):
            return self.settings
        return self._plan.filled_in.model_copy(update={"function": self._function})

    @cached_property
    def objective(self) -> Objective | None:
        """The ground to draw. With many rows of data it may be a sample's, and with many parameters there is none."""
        if not self._has_ground:
            return None
        return self.fit.ground(self.window) if self.fit else self._loss

    @cached_property
    def _plan(self) -> RacePlan:
        assert self._loss is not None
        return RacePlan(self.settings, self._loss, self._preset, self.logged.runs)

    @cached_property
    def window(self) -> Array:
        """Rows of (low, high), one for each axis."""
        given = self.settings.window
        return window_with(self.settings.notes, self._checked(given) if given else self._fitted(), bool(given))

    def _fitted(self) -> Array:
        if not self.dimension:
            return np.empty((0, 2))
        if not self._has_ground:
            return fit_logs(self._field)
        built_in = np.array(self._preset.window, dtype=float) if self._preset else None
        return fit_window(self.finish, self._plan.course, built_in)

    def _checked(self, given: Sequence[tuple[float, float]]) -> Array:
        shown, starts = quote([list(ends) for ends in given]), np.array([run.start for run in self._field])
        if not self.dimension:
            raise BadInput(f"window = {shown} has nothing to frame, since only a loss was logged. Remove it.")
        window = np.array([*given] * self.dimension if len(given) == 1 else given)
        if len(window) != self.dimension or not holds(window, starts):
            raise BadInput(
                f"window = {shown} must give {self.dimension} range(s) that hold the start {starts[0].tolist()}."
            )
        return window

    @cached_property
    def field(self) -> list[Trajectory]:
        """The runs, each knowing where it leaves the window."""
        return [replace(run, window=self.window) for run in self._field]

    @property
    def runs(self) -> dict[str, Trajectory]:
        return by_name(self._field, self.labels)

    @property
    def function_name(self) -> str | None:
        """Of a built-in function that is known by someone's name."""
        name = next((name for name, preset in PRESETS.items() if preset is self._preset), None)
        return None if name in (None, "valley", "cubic", "saddle") else str(name).replace("_", "–").title()

    @property
    def line_up(self) -> str:
        """Whether there is "one" run, or several that start "together" or "apart"; "losses" if no place is known."""
        if not self.dimension:
            return "losses"
        starts = np.unique([run.start for run in self._field], axis=0)
        return "one" if len(self._field) == 1 else "together" if len(starts) == 1 else "apart"

    @cached_property
    def minima(self) -> list[Array]:
        """The distinct minima at which runs arrived, or toward which they are heading."""
        found: list[Array] = []
        size = float(np.ptp(self.window, axis=1).max())
        for run in self._field:
            point = run.minimum if run.outcome in (Outcome.ARRIVED, Outcome.MOVING, Outcome.OSCILLATING) else None
            if point is not None and all(np.linalg.norm(point - other) > 0.02 * size for other in found):
                found.append(point)
        return found

    @cached_property
    def goals(self) -> list[Array]:
        """The lowest minimum found, if it is in the window; or all that are as low, of those that runs head for."""
        if not self._has_ground or not (lowest := self.finish.lowest).is_minimum:
            return []
        points = [point for point in self.minima if self._is_lowest(point)] or [lowest.point]
        return [point for point in points if holds(self.window, point)]

    @property
    def traps(self) -> list[Array]:
        """The higher minima in the window that runs head for."""
        if not self._has_ground:
            return []
        return [point for point in self.minima if not self._is_lowest(point) and holds(self.window, point)]

    def _is_lowest(self, minimum: Array) -> bool:
        """It goes by the true loss, since the ground that is drawn may be that of a sample."""
        assert self._loss is not None
        return self.finish.is_lowest(float(self._loss(minimum)))

    @cached_property
    def events(self) -> list[RaceEvent]:
        return events_of(self.finish, self.window)


def _log_label(entry: RaceEntry, name: str, runs_in_file: int) -> str:
    parts = [entry.label, name] if runs_in_file > 1 else [entry.label or name or entry.source.stem]
    return " ".join(": ".join(part for part in parts if part).split())
