"""The settings of a race."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from optim.limits import MOST_RUNS
from optim.objective import Objective
from optim.racing.entry import RaceEntry, as_table
from optim.racing.presets import PRESETS
from optim.settings import Decay, Number, Settings, Steps, StepSize, listed, must, one_of

TOO_MANY = f"must be from 1 to {MOST_RUNS} runs."


def _function(value: Any) -> Any:
    if not isinstance(value, str | Objective):
        raise ValueError('must be a formula or a name in quotes, such as "x^2 + 50y^2" or "beale".')
    name = str(value).strip().lower().replace("-", "_").replace("–", "_").replace(" ", "_")
    return name if name in PRESETS else value


def _ranges(value: Any) -> Any:
    """[-5, 5] stands for [[-5, 5]], and four numbers for two ranges."""
    if isinstance(value, list | tuple) and value and not isinstance(value[0], list | tuple):
        return [value[index : index + 2] for index in range(0, len(value), 2)]
    return value


def _entries(value: Any) -> Any:
    if isinstance(value, dict):
        raise ValueError("must be a list. Begin each run with [[runs]], in double brackets.")
    entries = value if isinstance(value, list | tuple) else [value]
    if not 1 <= len(entries) <= MOST_RUNS:
        raise ValueError(TOO_MANY)
    return [as_table(entry) for entry in entries]


Range = Annotated[
    tuple[Number, Number], must(lambda ends: ends[1] - ends[0] > 1e-9 * abs(ends[1]), "must be [low, high].")
]
Window = Annotated[tuple[Range, ...], BeforeValidator(_ranges), listed]
Function = Annotated[Any, BeforeValidator(_function)]


class RaceSettings(Settings):
    function: Function = Field(None, examples=["x^2 + 50y^2"])
    """A formula in one or two variables; or valley, cubic, rosenbrock, beale, himmelblau, styblinski_tang,
    rastrigin or saddle. By default beale, or none if there are logged runs."""
    start: Annotated[tuple[Number, ...], listed] | None = Field(None, examples=[(150, 75)])
    """Where the runs begin. By default the first logged run's, or the built-in function's, or chosen by trying."""
    steps: Steps | None = Field(None, examples=[50])
    """How many steps each method takes. By default the longest log's, the built-in function's, or enough to arrive."""
    lr: StepSize | None = Field(None, examples=[0.012])
    """The step size of gd, momentum, ema and nesterov runs that give none. By default each gets its own."""
    gamma: Decay | None = Field(None, examples=[0.7])
    """The momentum of runs that give none. By default the built-in function's, or 0.9."""
    view: Annotated[str, one_of("map", "surface")] = "map"
    """map or surface. A function of x alone is always a curve."""
    window: Window | None = Field(None, examples=[((-50, 190), (-95, 95))])
    """What to show, as [[x low, x high], [y low, y high]]. By default it is fitted to the runs."""
    runs: Annotated[tuple[RaceEntry, ...], BeforeValidator(_entries), listed] = ()
    """One [[runs]] table for each. By default plain descent, momentum and one or two more."""

    @property
    def has_logs(self) -> bool:
        return any(entry.file for entry in self.runs)

    @model_validator(mode="after")
    def _has_a_function_if_needed(self) -> Self:
        if self.function is None and self.has_logs:
            if any(entry.file is None for entry in self.runs):
                raise ValueError('function is missing, and the methods need one. Try function = "x^2 + 50y^2".')
            if self.view == "surface":
                raise ValueError('view = "surface" needs a function to give the heights. Add one, or use "map".')
        return self
