"""Takes the columns that a model needs from a table."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from optim.errors import BadInput, quote, suggest
from optim.fitting.model import parse_model, typed
from optim.formula.named import QUOTED, WORD, NamedFormula, plain_name
from optim.limits import LARGEST_NUMBER, MOST_DATA_ROWS
from optim.notices import tell
from optim.objective import Array, Mask
from optim.tables import BLANK, Expected, Table, TableFault, open_table
from optim.tables.cells import is_absent
from optim.tables.opening import shown_path

_TRUTHS = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}
_TOTALS = {"total", "totals", "grand total", "sum", "mean", "average", "合计", "合計", "总计", "總計", "平均"}


class FitInputs(NamedTuple):
    model: NamedFormula
    target: str
    inputs: Array
    """The model's columns × rows."""
    targets: Array


def read_data(path: Path, model_text: str, target: str, has_classes: bool) -> FitInputs:
    """Rows with a gap in a column that is used are left out. What was read, and what was left out, is printed."""
    target = plain_name(target.strip().strip("`"))
    with open_table(path, _expected(model_text, target)) as table:
        names = [plain_name(name) for name in table.names]
        _check_target(table, names, target, path)
        model = parse_model(model_text, dict.fromkeys(filter(None, names)), target)
        used = [*model.given, target]
        values = _numbers(table, [_place(table, names, name) for name in used])
        if _ends_with_total(table):
            tell(f"{shown_path(path)}, line {table.lines[-1]} sums up the others, so it is left out.")
            values = values[:-1]
        is_whole = _check_values(values, used, table, has_classes)
        gaps = table.lines[: len(values)][~is_whole]
    reads = f" from {', '.join(map(typed, model.given))}" * bool(model.given)
    left_out = f" {len(gaps):,} row(s) with a missing value are left out, from line {gaps[0]} on." if len(gaps) else ""
    tell(
        f"Read {is_whole.sum():,} rows of {shown_path(path)}. The model predicts {typed(target)}{reads}, "
        f"and its parameters are {', '.join(model.free)}.{left_out}"
    )
    columns = np.ascontiguousarray(values[is_whole].T)
    columns.setflags(write=False)
    return FitInputs(model, target, columns[:-1], columns[-1])


def _expected(model_text: str, target: str) -> Expected:
    names = {plain_name(name).lower() for name in (target, *QUOTED.findall(model_text), *WORD.findall(model_text))}

    def is_named(cell: str) -> bool:
        return plain_name(cell).lower() in names

    return Expected(familiar=is_named, wanted=is_named)


def _check_target(table: Table, names: Sequence[str], target: str, path: Path) -> None:
    if target and target in names:
        return
    advice = suggest(target, filter(None, names))
    if not table.has_header:
        advice = "No line names its columns. Put their names on the first line, or call them `1`, `2` and so on."
    raise BadInput(f"target = {quote(target)} is not a column of {path.name}. {advice}")


def _place(table: Table, names: Sequence[str], name: str) -> int:
    if names.count(name) > 1:
        raise TableFault(f"{names.count(name)} columns are named {quote(name)}. Give each its own name.", table.top)
    return names.index(name)


def _numbers(table: Table, columns: Sequence[int]) -> Array:
    """Rows × columns."""
    worded = {column: values for column in columns if (values := _from_words(table, column)) is not None}
    plain = [column for column in columns if column not in worded]
    found = worded | (dict(zip(plain, table.numbers(plain).T, strict=True)) if plain else {})
    return np.column_stack([found[column] for column in columns])


def _from_words(table: Table, column: int) -> Array | None:
    """True and yes are 1, and false and no are 0. None for a column of numbers."""
    if column in table.numeric:
        return None
    cells = table.texts(column)
    for cell, line in zip(cells, table.lines, strict=True):
        if not is_absent(cell) and cell.lower() not in _TRUTHS:
            if not any(char.isalpha() for char in cell) or cell.lower() == "nan" or cell[0].isdigit():
                return None  # the reader of numbers says what is wrong, if anything is
            advice = "Use a column of numbers. Write two classes as 0 and 1, true and false, or yes and no."
            raise TableFault(f"column {quote(table.names[column])} holds text, such as {quote(cell)}. {advice}", line)
    return np.array([_TRUTHS.get(cell.lower(), BLANK) for cell in cells])


def _ends_with_total(table: Table) -> bool:
    """A spreadsheet's last row may be labelled as a total, in a column that holds no other such word."""
    if (column := min(set(range(len(table.names))) - table.numeric, default=None)) is None:
        return False
    *others, last = (cell.lower().rstrip(":") for cell in table.texts(column))
    return last in _TOTALS and bool(others) and _TOTALS.isdisjoint(others)


def _check_values(values: Array, names: Sequence[str], table: Table, has_classes: bool) -> Mask:
    """Which rows have every value."""
    if len(values) > MOST_DATA_ROWS:
        raise TableFault(
            f"it has {len(values):,} rows; the limit for data is {MOST_DATA_ROWS:,}. Keep a sample of them."
        )
    is_there = ~np.isnan(values)
    if not (is_whole := np.asarray(is_there.all(axis=1))).any():
        raise TableFault(f"no row has a value in each of {', '.join(map(typed, names))}. Fill them in.")
    for row, column in np.argwhere(np.abs(values) > LARGEST_NUMBER)[:1]:
        cause = f"{quote(names[column])} is {values[row, column]:g}, and the limit is ±{LARGEST_NUMBER:g}."
        raise TableFault(f"{cause} Use a larger unit, or remove the row.", table.lines[row])
    for row in np.flatnonzero(is_whole & ~np.isin(values[:, -1], (0, 1)))[:1] if has_classes else ():
        cause = f'{quote(names[-1])} is {values[row, -1]:g}, but loss = "logistic" needs a target of 0 or 1.'
        raise TableFault(f'{cause} Write the classes so, or use loss = "squared".', table.lines[row])
    return is_whole
