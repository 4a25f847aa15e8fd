"""Columns of cells, whatever kind of file they came from."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from optim.objective import Array
from optim.tables.fault import TableFault
from optim.tables.limits import MOST_CELLS, MOST_COLUMNS, MOST_ROWS

_BLANK_BITS = np.uint64(0x7FF8_0000_0000_0001)
BLANK = float(_BLANK_BITS.view(np.float64))
"""An empty cell: a nan with a bit pattern of its own, since a logged nan means a blow-up and a gap need not."""


def is_blank(values: Array) -> NDArray[np.bool_]:
    return values.view(np.uint64) == _BLANK_BITS


class Table(ABC):
    """Cells are read on demand, so that a damaged one matters only in a column that is used."""

    names: tuple[str, ...]
    """Without a header, these are the columns' numbers, counted from 1."""
    has_header: bool
    top: int | None
    """The line of a text file on which the table begins."""
    numeric: set[int]
    """The columns that begin with numbers."""
    whole: set[int]
    """Those that begin with whole numbers."""

    @property
    @abstractmethod
    def lines(self) -> NDArray[np.int64]:
        """Where each row is in the file, counted from 1."""

    @abstractmethod
    def numbers(self, columns: Sequence[int], optional: Collection[int] = ()) -> Array:
        """Rows × `columns`, with BLANK for an empty cell. A row may stop short only of the `optional` ones."""

    @abstractmethod
    def texts(self, column: int) -> list[str]: ...

    @abstractmethod
    def filled(self) -> NDArray[np.bool_]:
        """Rows × all columns: whether each cell holds anything."""


def numbered(width: int) -> tuple[str, ...]:
    return tuple(str(column + 1) for column in range(width))


def check_size(rows: int, columns: int) -> None:
    limits = ((rows, MOST_ROWS, "rows"), (columns, MOST_COLUMNS, "columns"), (rows * columns, MOST_CELLS, "cells"))
    for count, most, things in limits:
        if count > most:
            raise TableFault(f"it has more than {most:,} {things}, which is the limit. Keep fewer rows or columns.")
