"""The valley that most lessons share."""

from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import Field, ValidatorFunctionWrapHandler, model_validator

from optim.experiments.base import Experiment
from optim.loop import descend
from optim.objective import quadratic
from optim.outcome import NEAR, Outcome
from optim.rules import Rule
from optim.settings import Decay, Number, Positive, Settings, Steps, StepSize, listed, must
from optim.trajectory import Trajectory

MOST_STRETCH = 1e6
MOST_REACH = 1e6
"""The largest ηλ."""


def _on_a_wall(start: tuple[float, float]) -> bool:
    x, y = abs(start[0]), abs(start[1])
    return min(x, y) >= 1e-6 and max(x, y) <= 1000 * min(x, y)


ValleyStepSize = Annotated[
    StepSize,
    Field(description="The step size of the main comparison. If left out, it is scaled to the steep curvature."),
]
CurvaturePair = Annotated[
    tuple[Positive, Positive],
    listed,
    must(
        lambda pair: 2 * pair[0] <= pair[1] <= MOST_STRETCH * pair[0],
        "must be [along, across], the second from 2 to a million times the first, or it is no valley. Try [2, 100].",
    ),
]


class ValleySettings(Settings):
    default_reach: ClassVar[float] = 1.6
    """ηλ on the steep axis when no step size is given, so that the default suits any valley."""

    lr: ValleyStepSize = 0.016
    gamma: Decay = 0.7
    """The momentum of the main comparison, from 0 to below 1."""
    start: Annotated[
        tuple[Number, Number],
        listed,
        must(
            _on_a_wall,
            "must lie off both axes (neither number zero, nor 1000 times the other): this lesson compares the motion "
            'along the valley with the motion across it. Try [150, 75], or lesson = "race", which takes any start.',
        ),
    ] = (150.0, 75.0)
    """Where every run begins, as [x, y]."""
    steps: Steps = 50
    """How many steps each run takes."""
    curvatures: CurvaturePair = (2.0, 100.0)
    """The second derivatives along and across the valley: [2, 100] is x² + 50y²."""

    @model_validator(mode="wrap")
    @classmethod
    def _scale_default_lr(cls, values: Any, validate: ValidatorFunctionWrapHandler) -> Any:
        settings = validate(values)
        steep = settings.curvatures[1]
        if "lr" not in settings.model_fields_set:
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
    def __init__(self, values: V) -> None:
        super().__init__(values)
        self.valley = quadratic(*values.curvatures)
        self.gentle, self.steep = values.curvatures

    def run(self, rule: Rule, steps: int | None = None) -> Trajectory:
        return descend(self.valley, rule, self.settings.start, steps or self.settings.steps)

    def finish(self, *runs: Trajectory) -> int:
        """The step at which the first of some runs has arrived, or else their last."""
        arrivals = [run.settles_at(NEAR) for run in runs if run.outcome is Outcome.ARRIVED]
        return min([step for step in arrivals if step], default=max(run.steps for run in runs))

    def outcome_at(self, run: Trajectory, step: int) -> Outcome:
        """A run that arrives later is still on its way."""
        return Outcome.MOVING if run.outcome is Outcome.ARRIVED and self.finish(run) > step else run.outcome
