"""The settings of one run in a race."""

import dataclasses
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePath
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from optim.racing.solvers import SOLVERS
from optim.recorded import GivenColumns, LoggedRun, read_log
from optim.rules import RULES, method_name
from optim.settings import Decay, Label, Number, Positive, Settings, StepSize, beside_settings, must, one_of

NUMBERS = ("lr", "gamma", "alpha", "beta1", "beta2", "eps")

Share = Annotated[Number, must(lambda share: 0 <= share < 1, "must be at least 0 and below 1. Try 0.9.")]


def as_table(entry: Any) -> Any:
    """A method's name or a rule stands for a table. A rule of ours is checked like the table that would make it."""
    if isinstance(entry, str):
        return {"method": entry}
    table = dict(entry) if isinstance(entry, Mapping) else {"rule": entry}
    if type(rule := table.get("rule")) in RULES.values():
        table |= {"method": method_name(table.pop("rule")), **vars(rule)}
    return table


def _is_rule(rule: Any) -> bool:
    return hasattr(rule, "step") and not isinstance(rule, type)


class RaceEntry(Settings):
    method: Annotated[str, one_of(*RULES, *SOLVERS)] | None = None
    """gd, momentum, ema, nesterov, adagrad, rmsprop, adam, BFGS, CG or Nelder-Mead."""
    file: (
        Annotated[
            str,
            BeforeValidator(lambda file: str(file) if isinstance(file, PurePath) else file),
            AfterValidator(beside_settings),
        ]
        | None
    ) = None
    """In place of a method: a logged run (CSV, TSV or .npy), relative to the settings file."""
    columns: GivenColumns | None = None
    """For a file: which columns hold what, as in { parameters = ["a", "b"], loss = "L", step = "it" }. By default they
    are guessed."""
    label: Label | None = None
    """The run's name on screen, of up to 40 characters."""
    lr: StepSize | None = None
    """The step size. For gd, momentum, ema and nesterov, by default the race's. Otherwise it is chosen by trying."""
    gamma: Decay | None = None
    """For momentum, ema and nesterov. By default the race's."""
    alpha: Share | None = None
    """For rmsprop: how slowly the mean square forgets. By default 0.99."""
    beta1: Share | None = None
    """For adam: how slowly the mean forgets. By default 0.9."""
    beta2: Share | None = None
    """For adam: how slowly the mean square forgets. By default 0.999."""
    eps: Positive | None = None
    """For adagrad, rmsprop and adam: what is added to the root. By default as in PyTorch."""
    rule: Annotated[
        Any, Field(exclude=True), must(_is_rule, "must be a method's name, a table, or a rule such as Momentum(0.01).")
    ] = None

    @property
    def numbers(self) -> dict[str, float]:
        return {name: value for name in NUMBERS if (value := getattr(self, name)) is not None}

    @property
    def takes(self) -> list[str]:
        """The numbers that its method has."""
        return [field.name for field in dataclasses.fields(RULES[self.method])] if self.method in RULES else []

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if [self.method, self.file, self.rule].count(None) != 2:
            raise ValueError('needs either a method, such as method = "momentum", or a file, and not both.')
        if self.columns is not None and self.file is None:
            raise ValueError("columns applies only to a run that is read from a file.")
        for name, value in self.numbers.items():
            if name not in self.takes:
                takes = f"takes {', '.join(self.takes)}" if self.takes else "takes no numbers"
                fault = f"{name} = {value:g} does not apply to {self.method or 'this run'}, which {takes}."
                advice = " If it is meant for the whole race, move the line up, above the first [[runs]]."
                raise ValueError(fault + advice * (name in ("lr", "gamma")))
        return self


def read_logs(entries: Sequence[RaceEntry], variables: Sequence[str] = ()) -> list[list[LoggedRun]]:
    """The runs in each entry's file. Parameters follow the function's `variables`, or else the first log's."""
    files: list[list[LoggedRun]] = []
    for entry in entries:
        axes = variables or next((runs[0].parameters for runs in files if runs), ())
        files.append(read_log(Path(entry.file), entry.columns, axes) if entry.file else [])
    return files
