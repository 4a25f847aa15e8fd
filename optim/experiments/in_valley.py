"""The valley that most lessons share."""

from collections.abc import Callable
from functools import lru_cache
from typing import Annotated, Any, ClassVar, Self, TypeVar

import numpy as np
from pydantic import Field, ValidationInfo, ValidatorFunctionWrapHandler, field_validator, model_validator

from optim.bowl import Bowl, NoBowl, Position
from optim.errors import BadInput, quote
from optim.experiments.base import Experiment
from optim.loop import descend, descend_batch
from optim.objective import Array, Objective
from optim.outcome import NEAR, Outcome
from optim.presets import Function, objective_of
from optim.rules import Rule
from optim.settings import Decay, Number, Positive, Settings, Steps, StepSize, listed, must
from optim.trajectory import Trajectory

LEAST_STRETCH, MOST_STRETCH = 2, 1e6
MOST_REACH = 1e6
"""The largest ηλ."""
USUAL_START = 150.0, 75.0
_OTHER_LESSONS = 'For any other function, use lesson = "race" or lesson = "local_minimum".'


def _on_a_wall(start: Position) -> bool:
    x, y = abs(start[0]), abs(start[1])
    return min(x, y) >= 1e-6 and max(x, y) <= 1000 * min(x, y)


@lru_cache(maxsize=16)
def _bowl_of(function: str | Objective) -> Bowl:
    objective = objective_of(function)
    assert objective is not None
    return Bowl.of(objective)


def _usual_start(bowl: Bowl) -> Position:
    """In whole numbers of the user's variables."""
    x, y = bowl.to_users(USUAL_START).tolist()
    return float(round(x)), float(round(y))


ValleyStepSize = Annotated[
    StepSize,
    Field(description="The step size η. Some beats also try others. If left out, it is scaled to your valley."),
]
CurvaturePair = Annotated[
    tuple[Positive, Positive],
    listed,
    must(
        lambda pair: LEAST_STRETCH * pair[0] <= pair[1] <= MOST_STRETCH * pair[0],
        "must be [along, across], the second from 2 to a million times the first, or it is no valley. Try [2, 100].",
    ),
]


class ValleySettings(Settings):
    default_reach: ClassVar[float] = 1.6
    """ηλ on the steep axis when no step size is given, so that the default suits any valley."""
    most_stretch: ClassVar[float] = MOST_STRETCH

    function: Function = Field(None, examples=["(x + y - 3)^2 + 20(x - y - 1)^2"])
    """In place of curvatures, you can give a bowl-shaped quadratic of your own. It may be shifted or turned."""
    lr: ValleyStepSize = 0.016
    gamma: Decay = 0.7
    """The momentum γ, from 0 to below 1. Some beats also try other values."""
    start: Annotated[tuple[Number, Number], listed] = USUAL_START
    """Where every run begins, as [x, y]. If you give a function and no start, a similar place in your valley is
    chosen."""
    steps: Steps = 50
    """How many steps each run takes."""
    curvatures: CurvaturePair = (2.0, 100.0)
    """The second derivatives of the loss along the valley and across it. [2, 100] gives x² + 50y²."""

    @property
    def bowl(self) -> Bowl:
        return Bowl.upright(self.curvatures) if self.function is None else _bowl_of(self.function)

    @property
    def derived(self) -> tuple[str, ...]:
        return () if self.function is None else ("curvatures",)

    def in_own_axes(self) -> Self:
        """The same runs, with the minimum at the origin, x along the valley and y across it."""
        return self.model_copy(update={"function": None, "start": self.bowl.to_own(self.start)})

    @field_validator("function")
    @classmethod
    def _is_a_valley(cls, function: str | Objective | None) -> str | Objective | None:
        if function is None:
            return None
        try:
            _bowl_of(function).check_stretch(LEAST_STRETCH, cls.most_stretch)
        except NoBowl as fault:
            raise ValueError(f'{fault}. Try "x^2 + 50y^2". {_OTHER_LESSONS}') from None
        except BadInput as fault:
            reason = str(fault).removeprefix(f"function = {quote(function)} ")
            raise ValueError(reason.replace("function: ", "cannot be read. ", 1)) from None
        return function

    @field_validator("start")
    @classmethod
    def _is_on_a_wall(cls, start: Position, info: ValidationInfo) -> Position:
        if (function := info.data.get("function")) is None:
            own, usual = start, USUAL_START
            fault = "must lie off both axes (neither number zero, nor 1000 times the other)"
        else:
            own, usual = _bowl_of(function).to_own(start), _usual_start(_bowl_of(function))
            fault = (
                f"is {abs(own[0]):.3g} from the minimum along the valley, and {abs(own[1]):.3g} across it. It must lie "
                "off both of the valley's own axes (neither distance zero, nor 1000 times the other)"
            )
        if not _on_a_wall(own):
            raise ValueError(
                f"{fault}: this lesson compares the motion along the valley with the motion across it. "
                f'Try [{usual[0]:.15g}, {usual[1]:.15g}], or lesson = "race", which takes any start.'
            )
        return start

    @model_validator(mode="wrap")
    @classmethod
    def _fill_in(cls, values: Any, validate: ValidatorFunctionWrapHandler) -> Any:
        settings = validate(values)
        given, steep = settings.model_fields_set, settings.bowl.curvatures[1]
        if settings.function is not None:
            if "curvatures" in given:
                raise ValueError(
                    f"function = {quote(settings.function)} and curvatures = {quote(values['curvatures'])} are both "
                    "given, and each makes the valley. Remove one of them."
                )
            start = settings.start if "start" in given else _usual_start(settings.bowl)
            settings = settings.model_copy(update={"curvatures": settings.bowl.curvatures, "start": start})
        if "lr" not in given:
            return settings.model_copy(update={"lr": tidy(cls.default_reach / steep)})
        if settings.lr * steep > MOST_REACH:
            raise ValueError(
                f"lr = {settings.lr:g} must be at most {MOST_REACH / steep:g} in this valley, or the first steps "
                f"overflow. Every method diverges from {4 / steep:g} on; try {cls.default_reach / steep:.3g}."
            )
        return settings


def tidy(value: float) -> float:
    """Without floating-point dust, so that 0.95 × 0.02 is the 0.019 that a user would type."""
    return float(f"{value:.15g}")


V = TypeVar("V", bound=ValleySettings)


class InValley(Experiment[V]):
    """Its `settings` and its runs are in the bowl's own axes, where the loss at the minimum is zero."""

    def __init__(self, values: V) -> None:
        super().__init__(values.in_own_axes())
        self._as_given = values
        self.bowl = values.bowl
        self.valley = self.bowl.own
        self.gentle, self.steep = self.bowl.curvatures
        self.kappa = self.steep / self.gentle

    @property
    def settings_used(self) -> V:
        return self._as_given

    @property
    def reported_runs(self) -> dict[str, Trajectory]:
        return {name: self.bowl.reported(run) for name, run in self.runs.items()}

    def run(self, rule: Rule, steps: int | None = None) -> Trajectory:
        return descend(self.valley, rule, self.settings.start, steps or self.settings.steps)

    def paths_at(self, lrs: Array, rule_at: Callable[[Any], Rule], most_steps: int) -> Array:
        """The path from the start at each of some step sizes, all made at once."""
        starts, steps = np.tile(self.settings.start, (len(lrs), 1)), min(self.settings.steps, most_steps)
        return descend_batch(self.valley.gradient, rule_at(lrs[:, None]), starts, steps).swapaxes(0, 1)

    def finish(self, *runs: Trajectory) -> int:
        """The step at which the first of some runs has arrived, or else their last."""
        arrivals = [run.settles_at(NEAR) for run in runs if run.outcome is Outcome.ARRIVED]
        return min([step for step in arrivals if step], default=max(run.steps for run in runs))

    def outcome_at(self, run: Trajectory, step: int) -> Outcome:
        """A run that arrives later is still on its way."""
        return Outcome.MOVING if run.outcome is Outcome.ARRIVED and self.finish(run) > step else run.outcome
