"""One colour, one marker and one name for each method, in every lesson."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce

import numpy as np

from manim_momentum.widgets.route import Look, Route
from manim_momentum.widgets.run_words import settings_by_name
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.style import current_style
from manim_momentum.words.theme import Color
from manim_momentum.words.widths import cut_short
from optim.objective import Array
from optim.rules import RULES
from optim.trajectory import Trajectory

_METHODS = ["gd", "momentum", "nesterov", "adagrad", "rmsprop", "adam"]
_SPARES = [f"spare{number}" for number in range(1, 7)]
_LATER_METHODS = ["adamw", "adadelta", "newton"]
_COLORS = [*_METHODS, *_SPARES, *_LATER_METHODS]
"""A colour's place here is also its marker."""
LONGEST_LIST = 40


def method_label(method: str) -> Phrase:
    """A method of ours is translated; any other name is shown as it is."""
    return current_style().say(method) if method in RULES else Phrase.words(method)


def _own_color(method: str) -> str:
    return "momentum" if method == "ema" else method


def method_look(method: str) -> Look:
    color = _own_color(method)
    return Look(color, _COLORS.index(color), method_label(method))


def outcome_of(run: Trajectory) -> Phrase:
    """The words that complete a sentence about the run, such as "arrives"."""
    return current_style().say(f"is_{run.outcome}")


def names_of(places: Sequence[int], looks: Sequence[Look]) -> Phrase:
    """Some of the runs, by name and in their colours. A list that would not fit a caption is counted instead."""
    style = current_style()
    if len(places) == len(looks) > 1:
        return style.say("all_runs")
    names = [name.colored(str(looks[place].color)) for place in places if (name := looks[place].name)]
    listed = reduce(lambda names, name: style.say("name_after_name", names=names, name=name), names)
    return listed if len(names) == 1 or len(str(listed)) <= LONGEST_LIST else style.say("some_runs", count=len(names))


def looks_of(runs: Sequence[Trajectory], labels: Sequence[str | None] | None = None) -> list[Look]:
    """The first run of each method has its colour, or the one it was given. Runs of one name show what differs."""
    own = [run.color or _own_color(run.method) for run in runs]
    spare = iter([*_SPARES, *(color for color in reversed(_METHODS) if color not in own)])
    looks = []
    for index, (run, label) in enumerate(zip(runs, labels or [None] * len(runs), strict=True)):
        role = own[index] if own[index] in _COLORS and own[index] not in own[:index] else next(spare)
        name = Phrase.words(cut_short(label)) if label else _distinct_name(run, runs)
        looks.append(Look(run.color or role, _COLORS.index(role), name))
    return looks


def look_of(run: Trajectory) -> Look:
    return looks_of([run])[0]


def _distinct_name(run: Trajectory, runs: Sequence[Trajectory]) -> Phrase:
    """How runs are trained says most. Only runs that are trained alike are told apart by their numbers."""
    name, style = method_label(run.method), current_style()
    rivals = [other for other in runs if other.method == run.method]
    if len(rivals) == 1:
        return name
    own = settings_by_name(run)
    for key in ("batch", "noise", "schedule", "warmup", "weight_decay", "clip"):
        alike = [other for other in rivals if settings_by_name(other).get(key) == own.get(key)]
        if len(alike) < len(rivals) and (key in own or key == "batch"):
            name = name + ", " + (own.get(key) or style.say("full_batch"))
        rivals = alike
    for field, letter in (("lr", "η"), ("gamma", "γ")):
        if field == "gamma" and run.training.gamma:
            name = (
                name + ", " + own[field] if any(each.training.gamma != run.training.gamma for each in rivals) else name
            )
        elif len({_number_of(other, field) for other in rivals}) > 1:
            name = name + ", " + style.formula(f"{letter} = value", value=getattr(run.rule, field))
    if run.training.is_noisy and len({other.training.seed for other in rivals}) > 1:
        name = name + ", " + style.say("with_seed", amount=str(run.training.seed))
    return name


def _number_of(run: Trajectory, field: str) -> object:
    return (run.training.gamma if field == "gamma" else None) or getattr(run.rule, field, None)


def by_momentum(runs: Sequence[Trajectory]) -> list[Look]:
    """For runs that differ only in γ: plain descent's colour for none, momentum's for the next, and then others."""
    style = current_style()
    tints: Iterator[Color] = iter(["momentum", "carried", "spare3"])
    return [
        Look(next(tints) if run.rule.gamma else "gd", shape, style.formula("γ = gamma", gamma=run.rule.gamma))
        for shape, run in enumerate(runs, start=bool(runs[0].rule.gamma))
    ]


def paths_of(runs: Sequence[Trajectory], looks: Sequence[Look] | None = None) -> list[Route]:
    """Each run's path, with its colour and name, for `Tracks` or `SurfaceRuns`."""
    return [
        Route(run.positions, look, run.logged_steps, run)
        for run, look in zip(runs, looks or looks_of(runs), strict=True)
    ]


def curves_of(
    runs: Sequence[Trajectory], value: Callable[[Trajectory], Array], looks: Sequence[Look] | None = None
) -> list[Route]:
    """One number of each run against the step, at the steps at which it is known."""
    routes = []
    for run, look in zip(runs, looks or looks_of(runs), strict=True):
        values = value(run)
        if (known := np.isfinite(values)).any():
            steps = run.step_numbers[known]
            is_plain = run.logged_steps is None and known.all()
            routes.append(Route(np.column_stack([steps, values[known]]), look, None if is_plain else steps, run))
    return routes
