"""The settings of a lesson as a commented file, from their one definition."""

import ast
import inspect
import textwrap
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from manim_momentum.settings.as_text import as_toml
from manim_momentum.settings.beats import beat_names, listed_beats
from manim_momentum.words.catalogue import built_in
from manim_momentum.words.presentation import DEFAULT_SYMBOLS, Presentation
from manim_momentum.words.theme import palette
from optim.experiments import experiment_type
from optim.racing.entry import RaceEntry
from optim.settings import Settings

_ALTERNATIVES = ("In place of", "With data", "With a logo")
"""Settings whose descriptions begin so are shown as comments, so that all other lines can be switched on together."""


def described(model: type[Settings]) -> Iterator[tuple[str, Any, str]]:
    docstrings = {name: text for base in reversed(model.__mro__) for name, text in _field_docstrings(base)}
    for name, field in model.model_fields.items():
        if description := field.description or docstrings.get(name):
            yield name, field.default, " ".join(description.split())


def _field_docstrings(model: type) -> Iterator[tuple[str, str]]:
    """Pydantic can read them too, but only as it makes the class, which would slow the start of every render."""
    if issubclass(model, Settings):
        for pair in pairwise(ast.iter_child_nodes(ast.parse(inspect.getsource(model)).body[0])):
            match pair:
                case ast.AnnAssign(target=ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                    yield name, text


def _comment(text: str) -> str:
    return "\n" + textwrap.fill(text, 110, initial_indent="## ", subsequent_indent="## ") + "\n"


def settings_template(lesson: str) -> str:
    """Every setting stands behind a `#`, so the file gives the lesson as it is until a line is switched on."""
    words = built_in()
    examples = {
        "font": "Fira Sans",
        "title": words[f"{lesson}.title"],
        "beats": beat_names(lesson),
        "voice": words["language.voice"],
        "symbols": DEFAULT_SYMBOLS,
        "colors": {role: palette("dark")[role] for role in ("background", "text", "gd", "momentum", "nesterov")},
    }
    text = f"## {words[f'{lesson}.summary']}\n"
    text += "## To change a setting, remove every # at the start of its line. Then run: momentum render THIS_FILE\n"
    text += f"\nlesson = {as_toml(lesson)}\n"
    tables = ""
    for model in (experiment_type(lesson).Settings, Presentation):
        for name, default, description in described(model):
            if name == "runs":
                tables += _comment(description) + '# [[runs]]\n# method = "nesterov"\n# lr = 0.012\n# gamma = 0.7\n'
                tables += "".join(_comment(f"{key}: {about}").lstrip("\n") for key, _, about in described(RaceEntry))
            elif name == "wording":
                captions = words.section(f"{lesson}.captions").items()
                text += _comment(description) + "".join(f"# wording.{key} = {as_toml(own)}\n" for key, own in captions)
            else:
                if name == "beats" and (deeper := listed_beats(lesson)[1]):
                    description += f" The deeper beats are {deeper}."
                example = examples.get(name) or (model.model_fields[name].examples or [""])[0]
                shown = default if isinstance(default, str | float | int | tuple) else example
                mark = "##" if description.startswith(_ALTERNATIVES) else "#"
                text += _comment(description) + f"{mark} {name} = {as_toml(shown)}\n"
    return text + tables
