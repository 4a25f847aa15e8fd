"""Where a race starts, how long it lasts and what rule each run follows: as given, as built in, or as tried."""

from collections.abc import Sequence
from functools import cached_property

from optim.limits import MOST_STEPS
from optim.loop import check_start, descend
from optim.objective import Array, Objective
from optim.racing.entry import RaceEntry
from optim.racing.presets import Preset
from optim.racing.scouting import Racecourse
from optim.racing.settings import RaceSettings
from optim.racing.solvers import SOLVERS, solve
from optim.racing.starting import choose_start, course_from
from optim.racing.tuning import USUAL_STEPS, Entrant, Tuning, tune
from optim.rules import RULES, LinearRule
from optim.trajectory import Trajectory

USUAL_GAMMA = 0.9
USUAL_METHODS = ("gd", "momentum", "nesterov")


def entries_of(settings: RaceSettings, preset: Preset | None) -> Sequence[RaceEntry]:
    return settings.runs or [RaceEntry(method=method) for method in (preset.lrs if preset else USUAL_METHODS)]


class Plan:
    def __init__(
        self, settings: RaceSettings, objective: Objective, preset: Preset | None, logs: Sequence[Trajectory]
    ) -> None:
        self._settings, self._objective, self._preset, self._logs = settings, objective, preset, logs
        self._entries = entries_of(settings, preset)

    def run(self, entry: RaceEntry) -> Trajectory:
        if entry.method in SOLVERS:
            return solve(self._objective, str(entry.method), self._start, self._steps)
        rule = self._tuning.rules[self._entrant(entry)] if entry.method else entry.rule
        return descend(self._objective, rule, self._start, self._steps)

    @cached_property
    def course(self) -> Racecourse:
        return course_from(self._objective, self._start)

    @cached_property
    def _start(self) -> Array:
        starts = [self._settings.start, *(log.start for log in self._logs), self._preset and self._preset.start]
        start = next((each for each in starts if each is not None), None)
        return check_start(self._objective, choose_start(self._objective) if start is None else start)

    @property
    def _tuned(self) -> Preset | None:
        """The built-in function, if the race is from the start that its numbers were made for."""
        return self._preset if self._preset and tuple(self._start) == self._preset.start else None

    def _entrant(self, entry: RaceEntry) -> Entrant:
        kind, numbers = RULES[str(entry.method)], {}
        if self._tuned and (lr := self._tuned.lr_of(str(entry.method))):
            numbers["lr"] = lr
        if self._settings.lr and issubclass(kind, LinearRule):
            numbers["lr"] = self._settings.lr
        if "gamma" in entry.takes:
            numbers["gamma"] = self._gamma
        numbers |= entry.numbers
        return Entrant(kind(**{"lr": 1.0} | numbers), is_open="lr" not in numbers)

    @property
    def _gamma(self) -> float:
        if self._settings.gamma is not None:
            return self._settings.gamma
        return self._preset.gamma if self._preset else USUAL_GAMMA

    @cached_property
    def _known_steps(self) -> int | None:
        longest_log = min(max((int(run.step_numbers[-1]) for run in self._logs), default=0), MOST_STEPS)
        return self._settings.steps or longest_log or (self._tuned.steps if self._tuned else None)

    @cached_property
    def _tuning(self) -> Tuning:
        entrants = dict.fromkeys(self._entrant(entry) for entry in self._entries if entry.method in RULES)
        if self._known_steps and not any(entrant.is_open for entrant in entrants):  # so nothing is searched
            return Tuning({entrant: entrant.rule for entrant in entrants}, self._known_steps)
        return tune(self.course, list(entrants), self._known_steps)

    @cached_property
    def _steps(self) -> int:
        """A solver or a user's own rule is not tried, since it may keep state, and gets at least the usual number."""
        has_untried = any(entry.rule is not None or entry.method in SOLVERS for entry in self._entries)
        return self._known_steps or max(self._tuning.steps, USUAL_STEPS if has_untried else 1)
