"""The settings of the lesson `local_minimum`."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from optim.errors import quote
from optim.notes import EXAMPLE, Notes
from optim.presets import Function, Window
from optim.settings import Decay, Number, Settings, Steps, StepSize, listed

EDGE = 5.0
MOST_LR = 10


def _is_our_start(start: Any) -> bool:
    """Whether it is on the slope above the cubic's dip, along x = y."""
    try:
        values = [float(value) for value in listed.func(start)]  # type: ignore[call-arg]
    except (TypeError, ValueError):
        return False
    return len(values) in (1, 2) and values[0] == values[-1] and 0.1 <= values[0] <= EDGE


class LocalMinimumSettings(Settings):
    function: Function = Field(None, examples=["0.05x^4 - 0.5x^2 + 0.3x + y^2"])
    """Your own formula in one or two variables, or a built-in function of `race`. The numbers that you leave out are
    then chosen by trial runs."""
    lr: StepSize | None = 0.2
    """The step size η of plain descent. The ball with momentum gets this times 1−γ, so that on a steady slope it has
    the same top speed."""
    gamma: Decay | None = 0.9
    """The momentum γ, from 0 to below 1."""
    start: Annotated[tuple[Number, ...], listed] | None = (3.0, 3.0)
    """Where both balls begin, with a number for each variable."""
    steps: Steps | None = 20
    """How many steps each ball takes."""
    window: Window | None = Field(None, examples=[((-4, 4), (-4, 4))])
    """The range to show, as [low, high] for each variable. By default it is fitted to the runs."""
    notes: Notes = Field((), examples=[EXAMPLE])
    """Up to six places to label, each written as { at = [1.6, 1], text = "best fit" }."""

    @property
    def is_ours(self) -> bool:
        """Whether the film is on our own ramp, for which its numbers were made."""
        return self.function is None and self.window is None and _is_our_start(self.start)

    @model_validator(mode="before")
    @classmethod
    def _open_unless_ours(cls, values: Any) -> Any:
        start = 3 if values.get("start") is None else values["start"]
        if values.get("function") is not None:
            return dict.fromkeys(("lr", "gamma", "start", "steps")) | values
        values = {key: value for key, value in values.items() if value is not None}
        if not _is_our_start(start):
            return dict.fromkeys(("lr", "gamma", "steps")) | values
        return values | {"start": (*listed.func(start),)[:1] * 2}  # type: ignore[call-arg]

    @model_validator(mode="after")
    def _suits_our_ramp(self) -> Self:
        if self.is_ours and (self.lr or 0) > MOST_LR:
            raise ValueError(f"lr = {quote(self.lr)} must be at most {MOST_LR} on this surface. Try 0.2.")
        return self
