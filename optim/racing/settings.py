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
    """A formula in one or two variables; or valley, cubic, rosenbrock, beale, himmelblau, styblinski_tang,
    rastrigin or saddle. By default beale, or none if there are logged runs."""
    data: File | None = Field(None, examples=["hours.csv"])
    """In place of a function: a table (CSV, TSV or .npy) to fit a model to, relative to the settings file."""
    model: str | None = Field(None, examples=["w*hours + b"])
    """With data: a formula in its columns. Any other name is a parameter. Backticks quote a column's name."""
    target: str | None = Field(None, examples=["score"])
    """With data: the column that the model predicts."""
    loss: Annotated[str, one_of(*LOSSES)] | None = Field(None, examples=["squared"])
    """With data: squared, the default, or logistic for a target of 0 or 1, where the model gives the log-odds."""
    seed: Seed | None = Field(None, examples=[0])
    """For batches, noise and the rows that are sampled for the picture. By default 0."""
    start: Coordinates | None = Field(None, examples=[(150, 75)])
    """Where the runs begin. By default the first logged run's, or the built-in function's, or chosen by trying."""
    steps: Steps | None = Field(None, examples=[50])
    """How many steps each method takes. By default the longest log's, the built-in function's, or enough to arrive."""
    lr: StepSize | None = Field(None, examples=[0.012])
    """The step size of gd, momentum, ema and nesterov runs that give none. By default each gets its own."""
    gamma: Gamma | None = Field(None, examples=[0.7])
    """The momentum of runs that give none, or a formula for it in t. By default the built-in function's, or 0.9."""
    view: Annotated[str, one_of("map", "surface")] | None = Field(None, examples=["map"])
    """surface, which is the default, or map, which is the same ground from above. A function of x alone is always a
    ramp, and logs with no function are always flat."""
    notes: Notes = Field((), examples=[EXAMPLE])
    """Up to six places to label, each as { at = [1.6, 1], text = "best fit" }."""
    window: Window | None = Field(None, examples=[((-50, 190), (-95, 95))])
    """What to show, as [[x low, x high], [y low, y high]]. By default it is fitted to the runs."""
    runs: Annotated[tuple[RaceEntry, ...], BeforeValidator(_entries), listed] = ()
    """One [[runs]] table for each. By default plain descent, momentum and one or two more."""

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
