"""The settings `function` and `window`, and for each built-in function the numbers that make a good film."""

from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator

from optim import functions
from optim.errors import BadInput, quote, suggest
from optim.objective import Objective
from optim.settings import Number, listed, must


class Preset(NamedTuple):
    objective: Objective
    start: tuple[float, ...]
    window: tuple[tuple[float, float], ...]
    steps: int
    gamma: float
    lrs: dict[str, float]
    """The default runs, with step sizes that suit this start."""

    def lr_of(self, method: str) -> float | None:
        """Nesterov takes momentum's step size, so that the two can be compared."""
        return self.lrs.get("momentum" if method == "nesterov" else method)


def _shared(lr: float, *methods: str, **others: float) -> dict[str, float]:
    return dict.fromkeys(("gd", "momentum", *methods), lr) | others


PRESETS = {
    "valley": Preset(functions.VALLEY, (150, 75), ((-55, 185), (-95, 95)), 50, 0.7, _shared(0.012, "nesterov")),
    "cubic": Preset(functions.CUBIC, (3, 2.4), ((-5, 4), (-4.6, 3.6)), 40, 0.9, _shared(0.02, "nesterov")),
    "rosenbrock": Preset(
        functions.ROSENBROCK, (-1.4, 2.4), ((-2.3, 2.3), (-0.8, 3)), 2000, 0.93, _shared(0.0005, adam=0.08)
    ),
    "beale": Preset(
        functions.BEALE, (1, 1.6), ((-1.4, 4.4), (-2.65, 1.95)), 400, 0.9, _shared(0.004, "nesterov", adam=0.15)
    ),
    "himmelblau": Preset(
        functions.HIMMELBLAU, (0, -3.2), ((-5.6, 5.6), (-4.7, 4.7)), 120, 0.9, _shared(0.002, "nesterov", adam=0.5)
    ),
    "styblinski_tang": Preset(
        functions.STYBLINSKI_TANG, (5, 4.2), ((-5.4, 5.6), (-5, 5)), 200, 0.9, _shared(0.0025, "nesterov")
    ),
    "rastrigin": Preset(functions.RASTRIGIN, (3.45, 2.45), ((-2.4, 4.4), (-2.6, 3)), 150, 0.9, _shared(0.002, adam=1)),
    "saddle": Preset(
        functions.SADDLE, (-1.6, 1e-6), ((-2, 2), (-1.6, 1.6)), 150, 0.6, _shared(0.01, rmsprop=0.01, adam=0.03)
    ),
}


def objective_of(function: str | Objective | None) -> Objective | None:
    """A built-in function by its name, or else a formula."""
    if not isinstance(function, str):
        return function
    if function in PRESETS:
        return PRESETS[function].objective
    if (
        len(function) > 4
        and function.replace("_", "").isalpha()
        and (hint := suggest(function, PRESETS)).startswith("Did")
    ):
        raise BadInput(f"function = {quote(function)} is neither a formula nor a built-in function. {hint}")
    from optim.formula import parse_formula

    try:
        return parse_formula(function)
    except BadInput as error:
        raise BadInput(f"function: {error}") from None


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


Range = Annotated[
    tuple[Number, Number], must(lambda ends: ends[1] - ends[0] > 1e-9 * abs(ends[1]), "must be [low, high].")
]
Window = Annotated[tuple[Range, ...], BeforeValidator(_ranges), listed]
Function = Annotated[Any, BeforeValidator(_function)]
