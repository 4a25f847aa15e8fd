"""Which columns of a log hold what: as the user says it, as it is settled, and as it is told back."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BeforeValidator

from optim.errors import quote, suggest
from optim.recorded.vocabulary import key
from optim.settings import Settings, listed
from optim.tables import Table, TableFault

_MOST_LISTED = 6


def _name_or_number(value: Any) -> Any:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise ValueError("must be a column's name in quotes, or its number, counted from 1.")
    return value


Column = Annotated[Any, BeforeValidator(_name_or_number)]


class GivenColumns(Settings):
    """Each is a name or a number. What is left out is guessed; "" and [] say that there is none."""

    parameters: Annotated[tuple[Column, ...], listed] | None = None
    loss: Column | None = None
    step: Column | None = None
    run: Column | None = None

    @property
    def roles(self) -> dict[str, list[str | int]]:
        """The columns of each role that is given."""
        given = {role: list(value) if role == "parameters" else [value] for role, value in self if value is not None}
        return {role: [each for each in columns if each != ""] for role, columns in given.items()}

    @property
    def names(self) -> set[str]:
        return {each for columns in self.roles.values() for each in columns if isinstance(each, str)}

    def places(self, table: Table) -> dict[str, list[int]]:
        places = {role: [_find(table, role, each) for each in columns] for role, columns in self.roles.items()}
        taken = [column for columns in places.values() for column in columns]
        if len(set(taken)) < len(taken):
            raise TableFault(f"columns names {listing(table, [max(taken, key=taken.count)])} twice. Give it one role.")
        return places


def _find(table: Table, role: str, given: str | int) -> int:
    start = f"columns.{role} = {quote(given)}"
    if isinstance(given, int):
        if not 1 <= given <= len(table.names):
            raise TableFault(f"{start} is not a column. They count from 1 to {len(table.names)}.")
        return given - 1
    matches = [column for column, name in enumerate(table.names) if name == given.strip()]
    matches = matches or [column for column, name in enumerate(table.names) if key(name) == key(given) != ""]
    if len(matches) > 1:
        raise TableFault(f"{start} fits columns {matches[0] + 1} and {matches[1] + 1}. Give the number instead.")
    if not matches:
        way_out = suggest(given, filter(None, table.names)) if table.has_header else "Without a header, give numbers."
        raise TableFault(f"{start} is not a column. {way_out}")
    return matches[0]


@dataclass(frozen=True)
class Columns:
    """Indices of a table's columns."""

    parameters: tuple[int, ...]
    counters: tuple[int, ...] = ()
    """Those that may hold the step, the likeliest first."""
    loss: int | None = None
    run: int | None = None

    @property
    def measured(self) -> list[int]:
        """The parameters, and then the loss if there is one."""
        return [*self.parameters, *([] if self.loss is None else [self.loss])]

    def setting(self, table: Table, **changes: str) -> str:
        """The line of a settings file that says the same."""

        def spelt(column: int) -> str | int:
            name = table.names[column]
            return name if table.has_header and name and table.names.count(name) == 1 else column + 1

        singles = {"loss": self.loss, "step": self.counters[0] if len(self.counters) == 1 else None, "run": self.run}
        roles = {role: spelt(column) for role, column in singles.items() if column is not None}
        pairs = {"parameters": list(map(spelt, self.parameters)), **roles, **changes}.items()
        entries = (f"{role} = {json.dumps(value, ensure_ascii=False)}" for role, value in pairs)
        return f"columns = {{ {', '.join(entries)} }}"

    def unclear(self, table: Table, doubt: str) -> TableFault:
        advice = "Put this line below the run's file, and change it if it is wrong:"
        return TableFault(f"{doubt} {advice}\n    {self.setting(table)}", table.top)

    def account(self, table: Table, run_names: Sequence[str]) -> str:
        """For the user to check."""
        roles = {"parameters": self.parameters, "loss": self.measured[len(self.parameters) :], "step": self.counters}
        parts = [f"{role}: {listing(table, columns) or 'none'}" for role, columns in roles.items()]
        if self.run is not None:
            parts.append(f"run: {listing(table, [self.run])}, which holds {_shortened(list(map(quote, run_names)))}")
        others = sorted(set(range(len(table.names))) - {*self.measured, *self.counters, self.run})
        if unused := [column for column in others if table.names[column] or column in table.numeric]:
            parts.append(f"not used: {listing(table, unused)}")
        return "; ".join(parts)


def listing(table: Table, columns: Sequence[int]) -> str:
    names = table.names
    return _shortened(
        [quote(names[each]) if table.has_header and names[each] else f"column {each + 1}" for each in columns]
    )


def _shortened(names: list[str]) -> str:
    if len(names) <= 2 * _MOST_LISTED:
        return ", ".join(names)
    return f"{', '.join(names[:_MOST_LISTED])}, … {names[-1]} ({len(names):,} in all)"
