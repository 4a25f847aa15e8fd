"""Where a race starts, how long it lasts and what rule each run follows: as given, as built in, or as tried."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from optim.errors import BadInput
from optim.limits import MOST_ROW_STEPS, MOST_STEPS
from optim.loop import check_start, descend
from optim.notices import tell
from optim.objective import Array, Objective
from optim.presets import Preset
from optim.racing.entry import RaceEntry
from optim.racing.from_python import makes_optimizer, torch_rule
from optim.racing.scouting import Racecourse
from optim.racing.settings import RaceSettings
from optim.racing.solvers import solve
from optim.racing.starting import choose_start, course_from
from optim.racing.tuning import FEWEST_STEPS, SHORT_TRIAL, USUAL_STEPS, Entrant, TunedRules, tune
from optim.rules import RULES, SOLVERS, LinearRule, Newton
from optim.training import Training, with_decay
from optim.trajectory import Trajectory

USUAL_GAMMA = 0.9
USUAL_METHODS = ("gd", "momentum", "nesterov")
CHOSEN_ROW_STEPS = 30_000_000
"""On many rows of data, the steps that are chosen keep rows × steps to this, or to a short trial's length."""


def entries_of(settings: RaceSettings, preset: Preset | None) -> Sequence[RaceEntry]:
    return settings.runs or [RaceEntry(method=method) for method in (preset.lrs if preset else USUAL_METHODS)]


class RacePlan:
    def __init__(
        self, settings: RaceSettings, objective: Objective, preset: Preset | None, logs: Sequence[Trajectory]
    ) -> None:
        self._settings, self._objective, self._preset, self._logs = settings, objective, preset, logs
        self._entries = entries_of(settings, preset)
        self._courses: dict[tuple[tuple[float, ...], float], Racecourse] = {}
        for number, entry in enumerate(self._entries, 1):
            try:
                self._check(entry)
            except BadInput as error:
                raise BadInput(f"run {number}: {error}") from None

    def _check(self, entry: RaceEntry) -> None:
        """What can be refused before anything is tried."""
        if entry.start is not None:
            check_start(self._objective, entry.start)
        self._training(entry).check(self._objective, self._settings.steps or FEWEST_STEPS)

    def run(self, entry: RaceEntry) -> Trajectory:
        start = np.array(self._start_of(entry))
        if entry.method in SOLVERS:
            return solve(self._objective, str(entry.method), start, self._steps)
        rule = self._tuning.rules[self._entrant(entry)] if entry.method else entry.rule
        if makes_optimizer(rule):
            rule = torch_rule(rule, self._objective, start)
        return descend(self._objective, rule, start, self._steps, training=self._training(entry))

    @property
    def filled_in(self) -> RaceSettings:
        """The settings that give the same runs with nothing left to choose."""
        runs = tuple(self._with_numbers(entry) if entry.method in RULES else entry for entry in self._entries)
        chosen = {"start": tuple(self._start.tolist()), "steps": self._steps, "runs": runs}
        return self._settings.model_copy(update=chosen)

    def _with_numbers(self, entry: RaceEntry) -> RaceEntry:
        usual = {"gamma": self._gamma} if "gamma" in entry.takes else {}
        return entry.model_copy(update={"lr": self._tuning.rules[self._entrant(entry)].lr} | usual | entry.numbers)

    @property
    def course(self) -> Racecourse:
        return self._course(tuple(self._start), 0.0)

    def _course(self, start: tuple[float, ...], decay: float) -> Racecourse:
        if (start, decay) not in self._courses:
            ground = self._objective.rough
            course = course_from(with_decay(ground, decay), np.array(start))
            self._courses[start, decay] = replace(course, without_decay=ground)
        return self._courses[start, decay]

    @cached_property
    def _start(self) -> Array:
        own = [entry.start for entry in self._entries if not entry.is_logged]
        starts = [self._settings.start, *(log.start for log in self._logs), *(own if all(own) else ())]
        start = next((each for each in (*starts, self._preset and self._preset.start) if each is not None), None)
        return check_start(self._objective, choose_start(self._objective.rough) if start is None else start)

    def _start_of(self, entry: RaceEntry) -> tuple[float, ...]:
        return entry.start or tuple(self._start)

    def _tuned(self, start: tuple[float, ...]) -> Preset | None:
        """The built-in function, if this is the start that its numbers were made for."""
        return self._preset if self._preset and start == self._preset.start else None

    def _training(self, entry: RaceEntry) -> Training:
        training, rows = entry.training(self._gamma, self._settings.seed or 0), self._objective.rows
        return replace(training, batch=None) if rows and (training.batch or 0) >= rows.count else training

    def _entrant(self, entry: RaceEntry) -> Entrant:
        kind, start, numbers = RULES[str(entry.method)], self._start_of(entry), dict[str, Any]()
        if (tuned := self._tuned(start)) and (lr := tuned.lr_of(str(entry.method))):
            numbers["lr"] = lr
        if self._settings.lr and issubclass(kind, LinearRule):
            numbers["lr"] = self._settings.lr
        if "gamma" in entry.takes:
            numbers["gamma"] = self._gamma
        numbers |= entry.numbers
        if isinstance(numbers.get("gamma"), str):  # the training gives each step its own
            del numbers["gamma"]
        # Runs that differ only in their luck get the same step size.
        training = replace(self._training(entry), seed=0)
        return Entrant(kind(**{"lr": 1.0} | numbers), "lr" not in numbers and kind is not Newton, training, start)

    @property
    def _gamma(self) -> float | str:
        if self._settings.gamma is not None:
            return self._settings.gamma
        return self._preset.gamma if self._preset else USUAL_GAMMA

    @cached_property
    def _known_steps(self) -> int | None:
        longest_log = min(max((int(run.step_numbers[-1]) for run in self._logs), default=0), MOST_STEPS)
        tuned = self._tuned(tuple(self._start))
        steps = self._settings.steps or longest_log or (tuned.steps if tuned else None)
        if steps and steps * self._slow_rows > MOST_ROW_STEPS:
            raise BadInput(
                f"steps = {steps} is too many for {self._slow_rows:,} rows of data, since each step's loss takes them "
                f"all. The limit is {MOST_ROW_STEPS // self._slow_rows:,}. Take fewer steps, or keep fewer rows."
            )
        return steps

    @property
    def _slow_rows(self) -> int:
        """The rows of data, if there are enough to make each step slow."""
        return self._objective.rows.count if self._objective.sample and self._objective.rows else 0

    @cached_property
    def _tuning(self) -> TunedRules:
        entrants = [*dict.fromkeys(self._entrant(entry) for entry in self._entries if entry.method in RULES)]
        steps = self._known_steps
        if not steps and (calm := [each.calm for each in entrants]) != entrants:
            # A schedule needs the length first. It halves the steps on average, and noise calls for smaller ones.
            is_slowed = any(each.training.schedule or each.training.is_noisy for each in entrants)
            steps = self._affordable((1 + is_slowed) * self._tune(calm, None).steps)
        tuning = self._tune(entrants, steps)
        if not steps and (fewer := self._affordable(tuning.steps)) < tuning.steps:
            return self._tune(entrants, fewer)
        return tuning

    def _affordable(self, steps: int) -> int:
        most = max(CHOSEN_ROW_STEPS // max(self._slow_rows, 1) // 100 * 100, SHORT_TRIAL)
        if steps > most:
            tell(f"With {self._slow_rows:,} rows, the runs stop after {most:,} steps. For more, set steps = {steps}.")
        return min(steps, most)

    def _tune(self, entrants: Sequence[Entrant], steps: int | None) -> TunedRules:
        """Those that share a start and a decay are tried on one course."""
        groups: dict[tuple[tuple[float, ...], float], list[Entrant]] = {}
        rules = {entrant: entrant.rule for entrant in entrants}
        # Newton's method is done in a few steps or never, which says nothing of how long the others need.
        for entrant in [each for each in entrants if not isinstance(each.rule, Newton)] or entrants:
            groups.setdefault((entrant.start, entrant.training.weight_decay), []).append(entrant)
        tunings = [
            tune(self._course(*key), group, steps)
            for key, group in groups.items()
            if not steps or any(entrant.is_open for entrant in group)  # or else nothing is searched
        ]
        rules |= {entrant: rule for tuning in tunings for entrant, rule in tuning.rules.items()}
        return TunedRules(rules, max((tuning.steps for tuning in tunings), default=steps or USUAL_STEPS))

    @cached_property
    def _steps(self) -> int:
        """A solver or a user's own rule is not tried, since it may keep state, and gets at least the usual number."""
        has_untried = any(entry.rule is not None or entry.method in SOLVERS for entry in self._entries)
        return self._known_steps or max(self._tuning.steps, USUAL_STEPS if has_untried else 1)
