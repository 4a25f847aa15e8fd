"""What a run was set to do, in the user's symbols: its update rule and its settings."""

import dataclasses
from functools import reduce

from manim_momentum.words.numbers import number
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.style import METHODS, current_style
from optim.rules import RULES
from optim.trajectory import Trajectory

_LETTERS = {"lr": "η", "gamma": "γ"}


def rule_of(run: Trajectory) -> Phrase | None:
    """The update that the run follows. A log or a rule of the user's has none that we know."""
    return current_style().rule(run.method, run.is_scheduled) if run.method in METHODS else None


def settings_by_name(run: Trajectory) -> dict[str, Phrase]:
    """The step size and momentum, any other number that is not at its default, and then the run's training."""
    style, training, said = current_style(), run.training, dict[str, Phrase]()
    if type(run.rule) in RULES.values():
        for field in dataclasses.fields(run.rule):
            if (value := getattr(run.rule, field.name)) != field.default or field.name in _LETTERS:
                letter = _LETTERS.get(field.name, f'"{field.name}"')
                said[field.name] = style.formula(f"{letter} = {number(value)}")
    elif dataclasses.is_dataclass(run.rule):  # the user's own rule
        numbers = {name: value for name, value in vars(run.rule).items() if isinstance(value, int | float)}
        said = {name: Phrase.words(f"{name} = {number(value)}") for name, value in numbers.items()}
    if training.gamma:
        said["gamma"] = style.formula(f"γ = {training.gamma.notation}")
    if (curve := training.schedule) and curve.is_named:
        said["schedule"] = style.say(f"with_{curve.text}")
    elif curve:
        said["schedule"] = style.say("with_schedule", factor=style.formula(curve.notation))
    amounts = {name: getattr(training, name) for name in ("warmup", "batch", "noise", "clip")}
    for name, amount in (amounts | {"weight_decay": run.decay}).items():
        if amount:
            said[name] = style.say(f"with_{name}", amount=amount)
    if training.is_noisy and training.seed:
        said["seed"] = style.say("with_seed", amount=str(training.seed))
    return said


def settings_of(run: Trajectory) -> Phrase:
    """All of them in a row. A log or a solver has only its length."""
    if not (said := settings_by_name(run)) and not dataclasses.is_dataclass(run.rule):
        key = "logged" if run.method == "logged" else "iterations"
        return current_style().say(key, steps=run.steps, rows=run.steps + 1)
    return reduce(lambda row, each: row + ", " + each, said.values()) if said else Phrase.words("")
