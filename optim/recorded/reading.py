"""Reads the runs in a log, and says how it read them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from optim.formula.symbols import symbol
from optim.notices import tell
from optim.recorded.columns import Columns, GivenColumns
from optim.recorded.exports import reshaped
from optim.recorded.named import by_name
from optim.recorded.records import records_by_run
from optim.recorded.runs import LoggedRun, RunMaker
from optim.recorded.unnamed import by_position
from optim.recorded.vocabulary import Role, key, role
from optim.tables import Expected, Table, TableFault, open_table
from optim.tables.opening import shown_path


def read_log(
    path: Path, columns: GivenColumns | Mapping[str, Any] | None = None, axes: Sequence[str] = ()
) -> list[LoggedRun]:
    """The runs in a CSV, TSV, whitespace-separated or .npy file, in order of first appearance.

    Which columns were taken as what is printed on stderr. Guessed parameters that bear the names of the `axes` come
    in their order.
    """
    given = columns if isinstance(columns, GivenColumns) else GivenColumns.check(columns or {})
    with open_table(path, _expected(given.names)) as as_saved:
        table = _in_shape(as_saved, given)
        roles = _roles(table, given)
        roles = roles if given.parameters else _in_order_of(axes, table, roles)
        records = records_by_run(table, roles)
        maker = RunMaker(table, roles, is_alone=len(records) == 1)
        runs = [maker.run(name, rows) for name, rows in records.items()]
    filled = roles.parameters[: max(len(run.parameters) for run in runs)]
    account = replace(roles, parameters=filled, counters=tuple(sorted(maker.counters_used))).account(
        table, list(records)
    )
    gaps = f" {maker.gaps:,} step(s) without a value are left out." if maker.gaps else ""
    tell(f"Read {shown_path(path)} with {account}.{gaps} To read it otherwise, give the run `columns`.")
    return runs


def _expected(given: set[str]) -> Expected:
    def among(*roles: Role) -> Callable[[str], bool]:
        return lambda name: name in given or (bool(key(name)) and role(key(name)) in roles)

    wanted = (Role.PARAMETER, Role.SYMBOL, Role.LOSS)
    return Expected(familiar=among(*wanted, Role.STEP, Role.OTHER), wanted=among(*wanted))


def _in_shape(table: Table, given: GivenColumns) -> Table:
    """An export stays as it was saved if the user speaks of its own columns."""
    if any(isinstance(column, int) for columns in given.roles.values() for column in columns):
        return table
    shaped = reshaped(table)
    return table if given.names & (set(table.names) - set(shaped.names)) else shaped


def _roles(table: Table, given: GivenColumns) -> Columns:
    columns = (by_name if table.has_header else by_position)(table, given.places(table))
    if not columns.measured:
        raise TableFault("there is nothing to show. Name the parameters or the loss in columns.", table.top)
    return columns


def _in_order_of(axes: Sequence[str], table: Table, columns: Columns) -> Columns:
    """Loggers sort their columns, so that `b` comes before `w`, whatever the function's order."""
    places = {_as_symbol(table.names[column]): column for column in columns.parameters}
    wanted = list(map(_as_symbol, axes))
    is_same = len(wanted) == len(columns.parameters) and sorted(wanted) == sorted(places)
    return replace(columns, parameters=tuple(places[name] for name in wanted)) if is_same else columns


def _as_symbol(name: str) -> str:
    return symbol(key(name).replace(" ", ""))
