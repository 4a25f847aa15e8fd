"""Settings that exist, but not where they were typed."""

from collections.abc import Iterator, Mapping
from typing import Any

from manim_momentum.words.catalogue import built_in
from manim_momentum.words.lessons import LESSONS
from manim_momentum.words.presentation import Presentation
from manim_momentum.words.theme import palette
from optim.errors import quote
from optim.experiments import experiment_type
from optim.settings import table_in


def lessons_with(key: str) -> list[str]:
    return [lesson for lesson in LESSONS if key in experiment_type(lesson).Settings.model_fields]


def below_a_table(values: Mapping[str, Any]) -> Iterator[str]:
    """TOML gives every line below a heading such as [[runs]] to that table, blank lines or not."""
    for name, value in values.items():
        heading, tables = (f"[[{name}]]", value) if isinstance(value, list) else (f"[{name}]", [value])
        own = _keys_of(name)
        for table in tables:
            for key in table if own and isinstance(table, dict) else ():
                if key not in own and (key == "lesson" or key in Presentation.model_fields or lessons_with(key)):
                    yield (
                        f"{key} = {quote(table[key])} stands below {heading}, so it is read as part of that table. "
                        "Move the line up, above the first heading in square brackets."
                    )


def _keys_of(table: str) -> set[str]:
    if table == "colors":
        return set(palette("dark"))
    if table == "wording":
        return {key.rpartition(".")[2] for key in built_in().entries if ".captions." in key or "labels." in key}
    models = [table_in(Presentation, table), *(table_in(experiment_type(each).Settings, table) for each in LESSONS)]
    return {key for model in models if model for key in model.model_fields}
