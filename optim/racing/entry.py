"""The settings of one run in a race."""

import dataclasses
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from optim.errors import quote
from optim.formula.curves import parse_curve, parse_schedule
from optim.racing.from_python import as_array, is_array, logged_run, makes_optimizer
from optim.racing.kinds import Amount, Batch, Coordinates, File, Gamma, Schedule, Seed, Share, Warmup
from optim.recorded import GivenColumns, LoggedRun, read_log
from optim.rules import RULES, SOLVERS, method_name
from optim.settings import HexColor, LabelText, Positive, Settings, StepSize, must, one_of
from optim.training import Training

NUMBERS = ("lr", "gamma", "alpha", "beta1", "beta2", "rho", "eps")
TRAINING = ("batch", "noise", "seed", "schedule", "warmup", "weight_decay", "clip")

GivenArray = Annotated[Any, Field(exclude=True), BeforeValidator(as_array)]


def as_table(entry: Any) -> Any:
    """A method's name, a rule or an array stands for a table. A rule of ours is checked like its table."""
    if isinstance(entry, str):
        return {"method": entry}
    table = dict(entry) if isinstance(entry, Mapping) else {"positions" if is_array(entry) else "rule": entry}
    if type(rule := table.get("rule")) in RULES.values():
        table |= {"method": method_name(table.pop("rule")), **vars(rule)}
    return table


def _is_rule(rule: Any) -> bool:
    if hasattr(rule, "param_groups"):
        raise ValueError("already has its parameters. Give a function that makes it: lambda p: torch.optim.Adam(p).")
    return makes_optimizer(rule) or (hasattr(rule, "step") and not isinstance(rule, type))


class RaceEntry(Settings):
    method: Annotated[str, one_of(*RULES, *SOLVERS)] | None = None
    """One of gd (plain gradient descent), momentum, ema (momentum as a moving average), nesterov, adagrad, rmsprop,
    adam, adamw, adadelta, newton, BFGS, CG and Nelder-Mead."""
    file: File | None = None
    """In place of a method, you can name a logged run (CSV, TSV or .npy). The path starts from the settings file."""
    columns: GivenColumns | None = None
    """Which columns of that file hold what, as in { parameters = ["a", "b"], loss = "L", step = "it" }. By default they
    are guessed."""
    label: LabelText | None = None
    """The run's name on screen, of up to 40 characters."""
    lr: StepSize | None = None
    """The step size. By default gd, momentum, ema and nesterov take the race's, and newton takes 1. Otherwise it is
    chosen by trial runs."""
    gamma: Gamma | None = None
    """The momentum of momentum, ema or nesterov, as a number or a formula in the step t, such as "t/(t+3)". By default
    it is the race's."""
    alpha: Share | None = None
    """The share of its mean squared gradient that rmsprop keeps at each step. By default it is 0.99."""
    beta1: Share | None = None
    """The share of its mean gradient that adam or adamw keeps at each step. By default it is 0.9."""
    beta2: Share | None = None
    """The share of its mean squared gradient that adam or adamw keeps at each step. By default it is 0.999."""
    rho: Share | None = None
    """The share of its two mean squares that adadelta keeps at each step. By default it is 0.9."""
    eps: Positive | None = None
    """The small number that keeps an adaptive method from dividing by 0. By default it is as in PyTorch."""
    batch: Batch | None = None
    """With data, this is how many rows each step uses. They are reshuffled at each epoch. By default it uses all."""
    noise: Amount | None = None
    """The standard deviation of Gaussian noise on each coordinate of the gradient."""
    seed: Seed | None = None
    """The seed for this run's minibatches and noise. By default it is the race's."""
    schedule: Schedule | None = None
    """How lr changes during the run: "cosine", "linear", or a formula in t and steps that multiplies lr, such as
    "0.5^floor(t/20)"."""
    warmup: Warmup | None = None
    """The number of steps over which lr rises to its full size."""
    weight_decay: Amount | None = None
    """This multiple of the position is added to the gradient, as in PyTorch. For adamw it shrinks the position directly
    instead, and is 0.01 by default."""
    clip: Positive | None = None
    """A gradient is scaled down to this norm if it is longer, before the weight decay is added."""
    start: Coordinates | None = None
    """Where this run begins. By default it begins where the race does."""
    color: HexColor | None = None
    """The run's colour, such as "#FF8800". By default it has the colour of its method."""
    positions: GivenArray = None
    losses: GivenArray = None
    rule: Annotated[
        Any, Field(exclude=True), must(_is_rule, "must be a method's name, a table, or a rule such as Momentum(0.01).")
    ] = None

    @property
    def numbers(self) -> dict[str, Any]:
        """Those that are given for its rule."""
        names = dict.fromkeys([*NUMBERS, *self.takes])
        return {name: value for name in names if (value := getattr(self, name)) is not None}

    @property
    def is_logged(self) -> bool:
        return self.file is not None or self.positions is not None

    @property
    def source(self) -> Path:
        """What a logged run is called after."""
        return Path(self.file or "positions")

    def training(self, usual_gamma: float | str, usual_seed: int) -> Training:
        gamma: Any = usual_gamma if self.gamma is None else self.gamma
        return Training(
            batch=self.batch,
            noise=self.noise or 0.0,
            seed=usual_seed if self.seed is None else self.seed,
            schedule=None if self.schedule is None else parse_schedule(self.schedule),
            warmup=self.warmup or 0,
            weight_decay=0.0 if "weight_decay" in self.takes else self.weight_decay or 0.0,
            clip=self.clip,
            gamma=parse_curve(gamma) if isinstance(gamma, str) and "gamma" in self.takes else None,
        )

    @property
    def takes(self) -> list[str]:
        """The numbers that its method has."""
        return [field.name for field in dataclasses.fields(RULES[self.method])] if self.method in RULES else []

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if sum(each is not None for each in (self.method, self.file, self.rule, self.positions)) != 1:
            raise ValueError('needs either a method, such as method = "momentum", or a file, and not both.')
        if self.columns is not None and self.file is None:
            raise ValueError("columns applies only to a run that is read from a file.")
        if self.losses is not None and self.positions is None:
            raise ValueError("losses applies only to a run that is given by its positions.")
        for name in (*TRAINING, "start") if self.is_logged else TRAINING if self.method in SOLVERS else ():
            if (value := getattr(self, name)) is not None:
                what = (
                    "a logged run, whose steps are" if self.is_logged else f"{self.method}, whose steps are SciPy's and"
                )
                raise ValueError(f"{name} = {quote(value)} does not apply to {what} not ours to change. Remove it.")
        for name, value in self.numbers.items():
            if name not in self.takes:
                takes = f"takes {', '.join(self.takes)}" if self.takes else "takes no numbers"
                shown = quote(value) if isinstance(value, str) else f"{value:g}"
                fault = f"{name} = {shown} does not apply to {self.method or 'this run'}, which {takes}."
                advice = " If it is meant for the whole race, move the line up, above the first [[runs]]."
                raise ValueError(fault + advice * (name in ("lr", "gamma")))
        return self


def read_logs(entries: Sequence[RaceEntry], variables: Sequence[str] = ()) -> list[list[LoggedRun]]:
    """The runs in each entry's file. Parameters follow the function's `variables`, or else the first log's."""
    files: list[list[LoggedRun]] = []
    for entry in entries:
        axes = variables or next((runs[0].parameters for runs in files if runs), ())
        if entry.positions is not None:
            files.append([logged_run(entry.positions, entry.losses)])
        else:
            files.append(read_log(Path(entry.file), entry.columns, axes) if entry.file else [])
    return files
