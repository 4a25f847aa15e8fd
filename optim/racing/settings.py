"""The settings of a race."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from optim.errors import quote
from optim.fitting import LOSSES
from optim.limits import MOST_RUNS
from optim.notes import EXAMPLE, Notes
from optim.presets import Function, Window
from optim.racing.entry import RaceEntry, as_table
from optim.racing.kinds import Coordinates, File, Gamma, Seed
from optim.settings import Settings, Steps, StepSize, listed, one_of

TOO_MANY = f"must be from 1 to {MOST_RUNS} runs."


def _entries(value: Any) -> Any:
    if isinstance(value, dict):
        raise ValueError("must be a list. Begin each run with [[runs]], in double brackets.")
    entries = value if isinstance(value, list | tuple) else [value]
    if not 1 <= len(entries) <= MOST_RUNS:
        raise ValueError(TOO_MANY)
    return [as_table(entry) for entry in entries]


class RaceSettings(Settings):
    function: Function = Field(None, examples=["x^2 + 50y^2"])
    """A formula in one or two variables, or one of the built-in functions valley, cubic, rosenbrock, beale, himmelblau,
    styblinski_tang, rastrigin and saddle. By default it is beale, or none if there are logged runs."""
    data: File | None = Field(None, examples=["hours.csv"])
    """In place of a function, you can give a table (CSV, TSV or .npy) to fit a model to. The path starts from the
    settings file."""
    model: str | None = Field(None, examples=["w*hours + b"])
    """With data, this is the model, as a formula in the table's columns. Any other name is a parameter. Put backticks
    around a column's name if it is not one word."""
    target: str | None = Field(None, examples=["score"])
    """With data, this is the column that the model predicts."""
    loss: Annotated[str, one_of(*LOSSES)] | None = Field(None, examples=["squared"])
    """With data, this is squared (the default) or logistic. For logistic, the target is 0 or 1, and the model gives the
    log-odds."""
    seed: Seed | None = Field(None, examples=[0])
    """The seed for minibatches, for noise, and for the rows that are sampled for the picture. By default it is 0."""
    start: Coordinates | None = Field(None, examples=[(150, 75)])
    """Where the runs begin. By default it is the start of the first logged run or of the built-in function, or else it
    is chosen by trial runs."""
    steps: Steps | None = Field(None, examples=[50])
    """How many steps each method takes. By default it is the length of the longest log, or the built-in function's
    number, or else enough for the runs to arrive."""
    lr: StepSize | None = Field(None, examples=[0.012])
    """The step size of each gd, momentum, ema or nesterov run that gives none. If left out, one is chosen for each."""
    gamma: Gamma | None = Field(None, examples=[0.7])
    """The momentum of each run that gives none, as a number or a formula in the step t. By default it is the built-in
    function's, or else 0.9."""
    view: Annotated[str, one_of("map", "surface")] | None = Field(None, examples=["map"])
    """With surface, the default, you see a landscape. With map, you see the same ground from above. A function of one
    variable is always a ramp, and logs with no function are always a flat plot."""
    notes: Notes = Field((), examples=[EXAMPLE])
    """Up to six places to label, each written as { at = [1.6, 1], text = "best fit" }."""
    window: Window | None = Field(None, examples=[((-50, 190), (-95, 95))])
    """The range to show, as [[x low, x high], [y low, y high]]. By default it is fitted to the runs."""
    runs: Annotated[tuple[RaceEntry, ...], BeforeValidator(_entries), listed] = ()
    """Write one [[runs]] table for each run. By default the race has gd, momentum and nesterov. A built-in function
    brings its own choice of methods."""

    @property
    def has_logs(self) -> bool:
        return any(entry.is_logged for entry in self.runs)

    @model_validator(mode="after")
    def _has_all_or_none_of_a_fit(self) -> Self:
        if self.data is None:
            for name in ("model", "target", "loss"):
                if (value := getattr(self, name)) is not None:
                    raise ValueError(
                        f'{name} = {quote(value)} needs data to fit. Add a line such as data = "hours.csv".'
                    )
        elif self.function is not None:
            raise ValueError("function and data are both given, and each makes the loss. Remove one of them.")
        elif self.model is None:
            raise ValueError('model is missing, and data needs one. Write it in the columns, as in model = "w*x + b".')
        elif self.target is None:
            raise ValueError('target is missing. Name the column that the model predicts, as in target = "y".')
        return self

    @model_validator(mode="after")
    def _has_a_function_if_needed(self) -> Self:
        if self.function is None and self.data is None and self.has_logs:
            if not all(entry.is_logged for entry in self.runs):
                raise ValueError('function is missing, and the methods need one. Try function = "x^2 + 50y^2".')
            if self.view == "surface":
                raise ValueError('view = "surface" needs a function to give the heights. Add one, or use "map".')
        return self
