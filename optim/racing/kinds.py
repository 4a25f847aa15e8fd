"""The kinds of value that only a race's settings hold."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, ValidatorFunctionWrapHandler, WrapValidator

from optim.errors import BadInput
from optim.formula.curves import parse_curve, parse_schedule
from optim.limits import MOST_STEPS
from optim.settings import Count, Decay, Number, beside_settings, listed, must, path_as_text


def _gamma(value: Any, as_number: ValidatorFunctionWrapHandler) -> Any:
    if not isinstance(value, str) or not any(char.isalpha() and char not in "eE" for char in value):
        return as_number(value)
    return _checked(value, parse_curve)


def _checked(text: str, parse: Any) -> str:
    try:
        parse(text)
    except BadInput as error:
        raise ValueError(f"cannot be read. {error}") from None
    return text


def _as_list(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value


File = Annotated[str, path_as_text, AfterValidator(beside_settings)]
Coordinates = Annotated[tuple[Number, ...], listed, BeforeValidator(_as_list)]
Share = Annotated[Number, must(lambda share: 0 <= share < 1, "must be at least 0 and below 1. Try 0.9.")]
Amount = Annotated[Number, must(lambda amount: amount >= 0, "must be 0 or more. Try 0.01.")]
Batch = Annotated[Count, must(lambda rows: rows >= 1, "must be a number of rows, at least 1. Try 16.")]
Warmup = Annotated[Count, must(lambda steps: 0 <= steps <= MOST_STEPS, f"must be from 0 to {MOST_STEPS:,} steps.")]
Seed = Annotated[Count, must(lambda seed: 0 <= seed < 2**63, "must be a whole number from 0 up, such as 1.")]
Gamma = Annotated[Decay, WrapValidator(_gamma)]
"""A number, or the text of a formula in t."""
Schedule = Annotated[str, AfterValidator(lambda text: _checked(text, parse_schedule))]
