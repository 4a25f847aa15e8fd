"""Gathers the rows of each run into one record for each step.

Loggers write a row whenever anything is measured, so a step may have several rows, and a row may hold nothing of ours.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from optim.errors import quote
from optim.objective import Array
from optim.recorded.columns import Columns
from optim.recorded.vocabulary import SUMMARIES, key
from optim.tables import BLANK, Table, TableFault, is_blank

MOST_RUNS_IN_LOG = 1000

RowNumbers = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Records:
    counts: Array
    """Rows × counters."""
    values: Array
    """Rows × (parameters, and then the loss)."""
    lines: RowNumbers

    def __getitem__(self, rows: RowNumbers | NDArray[np.bool_]) -> "Records":
        return Records(self.counts[rows], self.values[rows], self.lines[rows])


def records_by_run(table: Table, columns: Columns) -> dict[str, Records]:
    optional = [*columns.counters, *columns.measured[len(columns.parameters) :]]
    numbers = table.numbers([*columns.counters, *columns.measured], optional)
    counts, values = np.hsplit(numbers, [len(columns.counters)])
    if columns.loss is None:
        values = np.c_[values, np.full(len(values), BLANK)]
    records = Records(counts, values, table.lines)
    ours = ~_about_something_else(table, np.asarray(is_blank(values).all(axis=1)))
    return {
        name: _merged(records[rows[ours[rows]]])
        for name, rows in _rows_by_run(table, columns.run).items()
        if ours[rows].any()
    }


def _rows_by_run(table: Table, column: int | None) -> dict[str, RowNumbers]:
    if column is None:
        return {"": np.arange(len(table.lines))}
    numbers: dict[str, int] = {}
    run_of_row = np.array([numbers.setdefault(name, len(numbers)) for name in table.texts(column)])
    if len(names := list(numbers)) > MOST_RUNS_IN_LOG:
        raise TableFault(f"it has more than {MOST_RUNS_IN_LOG:,} runs, the limit. Rows of one run share a name.")
    groups = np.split(np.argsort(run_of_row, kind="stable"), np.cumsum(np.bincount(run_of_row))[:-1])
    if "" in names and len(names) > 1:
        raise TableFault("this row names no run. Give the name on every row.", table.lines[groups[numbers[""]][0]])
    if len(names) > 1 and len(groups[-1]) == 1 and key(names[-1]) in SUMMARIES:
        raise TableFault(f"{quote(names[-1])} is a summary, not a run. Remove the row.", table.lines[groups[-1][0]])
    return dict(zip(names, groups, strict=True))


def _about_something_else(table: Table, empty: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Of the rows that are `empty` of our columns, those that fill a column which our rows need not, like val_loss."""
    if not empty.any() or empty.all():
        return np.zeros_like(empty)
    filled = table.filled()
    return empty & filled[:, ~filled[~empty].all(axis=0)].any(axis=1)


def _merged(records: Records) -> Records:
    """Neighbouring rows of one step become one, unless that would lose a value."""
    filled = ~is_blank(records.values)
    if not records.counts.size or filled.all():
        return records
    steps = records.counts[:, 0]
    begins = np.r_[True, steps[1:] != steps[:-1]]
    if begins.all() or np.add.reduceat(filled, np.flatnonzero(begins), dtype=int).max() > 1:
        return records
    merged, (rows, columns) = records[begins], np.nonzero(filled)
    merged.values[np.cumsum(begins)[rows] - 1, columns] = records.values[rows, columns]
    return merged
