"""Checks that a run's records are one path, and finds where it blows up."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from optim.errors import quote
from optim.objective import Array
from optim.recorded.columns import Columns, listing
from optim.recorded.records import Records, RowNumbers
from optim.recorded.unnamed import default_names
from optim.recorded.vocabulary import INDEXES, key
from optim.tables import Table, TableFault, is_blank


@dataclass(frozen=True, eq=False)
class LoggedRun:
    """One row for each logged step. No array can be written to."""

    name: str
    """The value of the `run` column, or empty."""
    positions: Array
    """Rows × parameters, all finite. A log of the loss alone has no parameters."""
    losses: Array
    """nan where none was logged, which cannot be in a log of the loss alone."""
    parameters: tuple[str, ...]
    steps: NDArray[np.int64]
    """The logged step numbers, or 0, 1, 2, …"""
    overflowed: bool = False
    """The log went on after these rows, with nan or inf."""

    def __post_init__(self) -> None:
        for values in (self.positions, self.losses, self.steps):
            values.setflags(write=False)


class RunMaker:
    def __init__(self, table: Table, columns: Columns, is_alone: bool) -> None:
        self._table, self._columns, self._is_alone = table, columns, is_alone
        self.counters_used: set[int] = set()
        self.gaps = 0
        """How many steps were left out for want of a value."""

    def run(self, name: str, records: Records) -> LoggedRun:
        names = self._parameter_names(records)
        if not names:
            rows, overflowed = self._rows_of_curve(records)
        else:
            rows, overflowed = self._rows_of_path(records, names)
        end = rows[-1] + 1
        self.gaps += (end if overflowed else len(records.lines)) - len(rows)
        steps, values = self._steps(records[np.arange(end)])[rows], records.values[rows]
        losses = np.where(np.isfinite(values[:, -1]), values[:, -1], np.nan)
        return LoggedRun(name, values[:, : len(names)], losses, names, steps, overflowed)

    def _parameter_names(self, records: Records) -> tuple[str, ...]:
        parameters = self._columns.parameters
        if not self._table.has_header:
            return default_names(len(parameters))
        names = tuple(self._table.names[column] or f"θ{place + 1}" for place, column in enumerate(parameters))
        is_plane = list(map(key, names[:3])) == ["x", "y"]
        # That is how `trace` writes a run of one parameter, or of none.
        while is_plane and names and is_blank(records.values[:, len(names) - 1]).all():
            names = names[:-1]
        return names

    def _rows_of_curve(self, records: Records) -> tuple[RowNumbers, bool]:
        losses = records.values[:, -1]
        if not len(rows := np.flatnonzero(np.isfinite(losses))):
            raise TableFault("the run that begins here has no parameters and no finite loss.", records.lines[0])
        return rows, _first_failed_loss(losses) is not None

    def _rows_of_path(self, records: Records, names: tuple[str, ...]) -> tuple[RowNumbers, bool]:
        positions, losses = records.values[:, : len(names)], records.values[:, -1]
        rows = np.arange(len(losses))
        absent = np.asarray(is_blank(positions).all(axis=1))
        # pandas writes nan as an empty cell, but then a blow-up empties whole rows, and only at the end.
        emptied = absent[-1] and not np.isfinite(losses[-1]) and (absent[:-1] <= absent[1:]).all()
        if self._columns.counters and not emptied and not absent.all():
            rows = rows[~absent | np.isinf(losses)]
        positions, losses = positions[rows], losses[rows]
        finite = np.asarray(np.isfinite(positions).all(axis=1))
        kept = len(finite) if finite.all() else int(finite.argmin())
        written = (~np.isfinite(positions[kept:]) & ~is_blank(positions[kept:])).any() or np.isinf(losses[kept:]).any()
        if kept < len(finite) and (kept == 0 or finite[kept:].any() or not (written or emptied)):
            column = int(np.isfinite(positions[kept]).argmin())
            state = "empty" if is_blank(positions[kept])[column] else str(positions[kept, column])
            cause = f"{quote(names[column])} is {state}. Fill it in or remove the row."
            raise TableFault(cause, records.lines[rows[kept]])
        # The loss often overflows some steps before the position does. A nan on a path that stays finite is a gap.
        if kept < len(finite) or np.isinf(losses).any():
            kept = _first_failed_loss(losses[:kept]) or kept
        return rows[:kept], kept < len(rows)

    def _steps(self, records: Records) -> RowNumbers:
        """The first counter that rises. One that only repeats, like an epoch, leaves the rows to be counted."""
        counters, counted = self._columns.counters, np.arange(len(records.lines))
        for column, count in zip(counters, records.counts.T, strict=True):
            if (np.abs(count) < 2**53).all() and (np.diff(count) > 0).all() and (count == np.floor(count)).all():
                if not self._is_alone and key(self._table.names[column]) in INDEXES:  # it runs on from run to run
                    return counted
                self.counters_used.add(column)
                return count.astype(np.int64)
        for column, count in zip(counters, records.counts.T, strict=True):
            rises = count[1:] > count[:-1] if "epoch" not in key(self._table.names[column]) else count[1:] >= count[:-1]
            if rises.all() and np.isfinite(count).all():
                return counted
        if counters:
            raise self._out_of_order(records.counts[:, 0], records.lines)
        return counted

    def _out_of_order(self, count: Array, lines: RowNumbers) -> TableFault:
        name = listing(self._table, self._columns.counters[:1])
        if not np.isfinite(count).all():
            return TableFault(f"{name} has no number. Fill it in.", lines[np.isfinite(count).argmin()])
        row = int((count[1:] > count[:-1]).argmin()) + 1
        return TableFault(
            f"{name} goes from {count[row - 1]:g} to {count[row]:g}. If these are several runs, give each its own name"
            " in a column named run. If they are one, count its rows instead, with this line below the run's file:"
            f"\n    {self._columns.setting(self._table, step='')}",
            lines[row],
        )


def _first_failed_loss(losses: Array) -> int | None:
    """Where the loss turns to nan or inf for good. If nan also stands between numbers, it only marks a gap."""
    if not len(measured := np.flatnonzero(np.isfinite(losses))):
        return None
    after = int(measured[-1]) + 1
    nan_means_absent = (np.isnan(losses[:after]) & ~is_blank(losses[:after])).any()
    failed = np.flatnonzero(np.isinf(losses[after:]) if nan_means_absent else ~is_blank(losses[after:]))
    return after + int(failed[0]) if len(failed) else None
