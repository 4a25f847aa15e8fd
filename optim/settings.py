"""The kinds of value that settings hold, and how a wrong one is reported."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path, PurePath
from typing import Annotated, Any, Self, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError, ValidationInfo

from optim.errors import BadInput, quote, suggest
from optim.limits import LARGEST_NUMBER, MOST_STEPS, SMALLEST_NUMBER


def must(holds: Callable[[Any], bool], reason: str) -> AfterValidator:
    """A check whose `reason` completes the sentence "key = value …"."""

    def check(value: Any) -> Any:
        if not holds(value):
            raise ValueError(reason)
        return value

    return AfterValidator(check)


def pick(value: Any, names: Sequence[str]) -> str:
    """A name from a list, typed in either letter case."""
    for name in names:
        if str(value).strip().lower().replace("_", "-") == name.lower().replace("_", "-"):
            return name
    raise ValueError(f"is not known. {suggest(value, names)}")


def one_of(*names: str) -> BeforeValidator:
    return BeforeValidator(lambda value: pick(value, names))


def beside_settings(path: str, info: ValidationInfo) -> str:
    """A path in a settings file starts from that file's folder. One written on Windows works elsewhere too."""
    return str(Path((info.context or {}).get("folder", ""), path.replace("\\", "/")).absolute())


path_as_text = BeforeValidator(lambda value: str(value) if isinstance(value, PurePath) else value)
"""In Python, a file may be given as a Path."""

LabelText = Annotated[str, AfterValidator(lambda text, info: (info.context or {}).get("check_label", str)(text))]
"""A name that is shown. Whoever shows it knows what fits, and gives the check."""


def _listed(value: Any) -> Any:
    if isinstance(value, str):
        return [part.strip() for part in value.strip().strip("()[]").split(",")]
    return [value] if isinstance(value, int | float) else value


listed = BeforeValidator(_listed)
"""Lets a list be typed as `150,75`, and a list of one as its only value."""


def _as_typed(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("must be a number.")
    return value.replace("−", "-") if isinstance(value, str) else value


Number = Annotated[
    float,
    BeforeValidator(_as_typed),
    must(lambda value: abs(value) <= LARGEST_NUMBER, f"must be a finite number of size at most {LARGEST_NUMBER:g}."),
]
Count = Annotated[int, BeforeValidator(_as_typed)]
Positive = Annotated[Number, must(lambda value: value >= SMALLEST_NUMBER, "must be above 0 (at least 1e-12).")]
StepSize = Annotated[
    Number, must(lambda lr: lr >= SMALLEST_NUMBER, "must be above 0 (at least 1e-12), or no step goes down. Try 0.01.")
]
Decay = Annotated[
    Number, must(lambda gamma: 0 <= gamma < 1, "must be at least 0 and below 1, or the velocity never fades. Try 0.9.")
]
Steps = Annotated[Count, must(lambda steps: 1 <= steps <= MOST_STEPS, f"must be from 1 to {MOST_STEPS:,}.")]

HexColor = Annotated[str, must(lambda code: bool(re.fullmatch("#[0-9a-fA-F]{6}", code)), 'must look like "#56B4E9".')]

_REASONS = {
    "float": "must be a number, such as 0.5.",
    "int": "must be a whole number.",
    "string": "must be text in quotes.",
    "bool": "must be true or false.",
    "tuple": "must be a list in square brackets.",
    "list": "must be a list in square brackets.",
    "dict": "must be a table of names and values.",
    "model": "must be a table of names and values.",
}
_OTHER_NAMES = {
    "learning_rate": "lr",
    "step_size": "lr",
    "eta": "lr",
    "alpha": "lr",
    "η": "lr",
    "momentum": "gamma",
    "beta": "gamma",
    "mu": "gamma",
    "γ": "gamma",
    "iterations": "steps",
    "epochs": "steps",
    "optimizer": "method",
    "batch_size": "batch",
    "scheduler": "schedule",
    "decay": "weight_decay",
    "max_norm": "clip",
}


class Settings(BaseModel):
    """A table of settings. Each field's docstring is its comment in `momentum init` and its line in the docs."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, arbitrary_types_allowed=True)

    @property
    def derived(self) -> tuple[str, ...]:
        """The settings that follow from others here, and so may not be given beside them."""
        return ()

    @classmethod
    def check(cls, values: Mapping[str, Any], context: Any = None) -> Self:
        """The settings, or a BadInput about the first wrong one."""
        try:
            return cls.model_validate(values, context=context)
        except ValidationError as error:
            raise BadInput(_explain(cls, error.errors()[0])) from None


def unknown_key(key: str, value: Any, valid: list[str]) -> str:
    meant = _OTHER_NAMES.get(key.lower())
    return f"{key[:60]} = {quote(value)} is not a setting. {suggest(meant if meant in valid else key, valid)}"


def _explain(model: type[Settings], error: Mapping[str, Any]) -> str:
    place, key, path = "", "", list(error["loc"])
    while path:
        part = path.pop(0)
        if isinstance(part, str) and part != "[key]":
            key += ("." if key else "") + part
        if path and (inner := table_in(model, part)):
            model = inner
            if isinstance(path[0], int):
                place, key = f"{key.removesuffix('s')} {path.pop(0) + 1}: ", ""
    kind, value = error["type"], error["input"]
    if kind == "extra_forbidden":
        table, dot, name = key.rpartition(".")
        return place + table + dot + unknown_key(name, value, list(model.model_fields))
    if kind == "missing" and isinstance(error["loc"][-1], str):
        return f"{place}{key} is missing."
    if kind in ("missing", "too_long", "too_short"):
        reason = "has the wrong number of values."
    elif kind == "value_error":
        reason = str(error["ctx"]["error"])
    else:
        reason = _REASONS.get(kind.split("_")[0], f"is not valid: {error['msg']}.")
    return f"{place}{key} = {quote(value)} {reason}" if key else place + reason


def table_in(model: type[Settings], field: Any) -> type[Settings] | None:
    """The settings class that a field holds, alone or in a list."""
    pending = [model.model_fields[field].annotation] if field in model.model_fields else []
    while pending:
        annotation = pending.pop()
        if isinstance(annotation, type) and issubclass(annotation, Settings):
            return annotation
        pending.extend(get_args(annotation))
    return None
