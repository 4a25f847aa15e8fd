"""The options that several commands share."""

import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from manim_momentum.lesson.target import load_target
from manim_momentum.settings.spec import FilmSpec
from manim_momentum.words.assets import is_own_catalogue
from manim_momentum.words.presentation import PIPER_NAME, at_home
from optim.errors import BadInput, quote

Command = TypeVar("Command", bound=Callable[..., None])

_TEXT_KEYS = ("title", "function", "model", "target", "font", "voice", "wording.", "symbols.", "colors.")
"""These stay text even where they read as TOML, as a column that is named 2024 does."""

target = click.argument("target")
changes = click.option("--set", "assignments", multiple=True, metavar="KEY=VALUE", help="Change a setting; repeatable.")
beat = click.option("--beat", metavar="NAME", help="Only this beat.")
theme = click.option("--theme", metavar="dark|light")
captions = click.option("--captions", metavar="on|off", help="off gives the picture the caption strip's room.")


def out(default: str) -> Callable[[Command], Command]:
    return click.option("--out", default=default, type=Path, metavar="DIR", show_default=True, help="Where to write.")


def presentation(command: Command) -> Command:
    for option in (
        click.option("--narrate", is_flag=True, default=None, help="Speak the captions."),
        captions,
        theme,
        click.option("--language", metavar="en|zh-Hans|zh-Hant|FILE"),
    ):
        command = option(command)
    return command


def given(**options: Any) -> dict[str, Any]:
    return {key: value for key, value in options.items() if value is not None}


def _value(key: str, text: str) -> Any:
    """TOML where it parses; otherwise the text itself, which the setting then reads."""
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        return text
    return text if key.startswith(_TEXT_KEYS) and not (isinstance(value, str) and text[0] == text[-1]) else value


def settings_from(assignments: tuple[str, ...], **flags: Any) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not equals or not key:
            raise BadInput(f"--set {quote(assignment)} must have the form KEY=VALUE, such as lr=0.019.")
        table, dot, inner = key.partition(".")
        earlier = settings.get(table)
        settings[table] = (
            {**(earlier if isinstance(earlier, dict) else {}), inner: _value(key, text)} if dot else _value(key, text)
        )
    settings |= given(**flags)
    return {key: from_here(key, value) if isinstance(value, str) else value for key, value in settings.items()}


def from_here(key: str, text: str) -> str:
    """A path on the command line starts from the working directory, and not from the settings or course file."""
    return str(Path(at_home(text)).absolute()) if _is_a_path(key, text) else text


def _is_a_path(key: str, text: str) -> bool:
    if key == "language":
        return is_own_catalogue(text)
    return bool(text) and (key in ("data", "logo") or (key == "voice" and not PIPER_NAME.fullmatch(text)))


def spec_from(target: str, assignments: tuple[str, ...], beat: str | None = None, **flags: Any) -> FilmSpec:
    """With its runs computed, since a bad function or logged run shows only then."""
    spec = load_target(target, settings_from(assignments, **flags))
    if beat is not None:
        spec.check_beat("--beat", beat)
    spec.runs  # noqa: B018
    return spec
