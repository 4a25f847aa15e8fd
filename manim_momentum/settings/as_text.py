"""A film's effective settings as plain values, with no path of this machine in them."""

import json
from collections.abc import Mapping
from pathlib import Path, PurePath
from typing import Any

from pydantic import BaseModel

from manim_momentum.settings.spec import FilmSpec
from manim_momentum.words.presentation import Presentation

_PATH_KEYS = ("file", "data", "language", "voice", "logo")


def plain(value: Any, key: str = "") -> Any:
    """Tables, lists, text and numbers. A file is known by its name alone."""
    if isinstance(value, BaseModel):
        return {name: plain(inner, name) for name, inner in value if inner is not None}
    if isinstance(value, Mapping):
        return {str(name): plain(inner) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return [plain(inner) for inner in value]
    if isinstance(value, PurePath) or key in _PATH_KEYS:
        return Path(value).name
    return value if isinstance(value, str | int | float | None) else str(value)


def settings_text(spec: FilmSpec) -> str:
    """A settings file for the film: all of its numbers, and what differs from the usual presentation."""
    usual = plain(Presentation()) | {"narrate": bool(spec.presentation.recordings)}
    chosen = {key: value for key, value in plain(spec.presentation).items() if value != usual.get(key)}
    numbers = spec.experiment.settings_used if spec.lesson else spec.settings
    values = {key: value for key, value in plain(numbers).items() if key not in numbers.derived} | chosen
    heading = f"# The settings of {spec.scene.lesson_class.__name__}" if spec.scene else f'lesson = "{spec.lesson}"'
    return "\n".join([heading, *(f"{key} = {_spread_out(value)}" for key, value in values.items() if value != [])])


def _spread_out(value: Any) -> str:
    """In a list of tables, each has a line of its own."""
    if isinstance(value, list) and any(isinstance(inner, dict) for inner in value):
        return "[\n" + "".join(f"  {as_toml(inner)},\n" for inner in value) + "]"
    return as_toml(value)


def as_toml(value: Any) -> str:
    """On one line."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {as_toml(inner)}" for key, inner in value.items()) + " }"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(as_toml, value))}]"
    return json.dumps(value, ensure_ascii=False).removesuffix(".0")
