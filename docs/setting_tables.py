"""The tables of settings in the manual, from their one definition."""

from collections.abc import Iterable, Sequence
from typing import Any

from manim_momentum.settings.as_text import as_toml
from manim_momentum.settings.template import described
from manim_momentum.words.presentation import Presentation
from optim.experiments import experiment_type
from optim.racing.entry import RaceEntry
from optim.settings import Settings


def _table(model: type[Settings]) -> str:
    def cell(default: Any) -> str:
        return f"`{as_toml(default)}`" if isinstance(default, str | float | int | tuple) and default != () else ""

    rows = [(f"`{name}`", cell(default), about) for name, default, about in described(model)]
    if any(default for _, default, _ in rows):
        return markdown(("Setting", "Default", "Meaning"), rows)
    return markdown(("Setting", "Meaning"), [(name, about) for name, _, about in rows])


def markdown(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    first, *others = (f"| {' | '.join(row)} |\n" for row in (heads, *rows))
    return f"{first}{'|---' * len(heads)}|\n{''.join(others)}"


def shared_reference() -> str:
    """The generated part of docs/settings.md."""
    return "## Every lesson\n\n" + _table(Presentation)


def lesson_reference(lesson: str) -> str:
    """The settings on docs/lessons/NAME.md."""
    model = experiment_type(lesson).Settings
    text = _table(model)
    return text + (f"\nEach `[[runs]]` table takes:\n\n{_table(RaceEntry)}" if "runs" in model.model_fields else "")
