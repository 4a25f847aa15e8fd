"""Tables that are held as arrays, such as those of .npy files."""

from collections.abc import Collection, Sequence
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from optim.errors import quote
from optim.objective import Array
from optim.tables.fault import TableFault
from optim.tables.table import Table, check_size, is_blank, numbered

_REAL_KINDS = "fiu"


class ArrayTable(Table):
    def __init__(
        self, names: Sequence[str] | None, fields: Sequence[NDArray[Any]], lines: NDArray[np.int64], top: int | None
    ) -> None:
        self.names, self.has_header, self.top = tuple(names or numbered(len(fields))), bool(names), top
        self._fields, self._lines = fields, lines
        self.numeric = {column for column, field in enumerate(fields) if field.dtype.kind in _REAL_KINDS}
        self.whole = {column for column in self.numeric if not (fields[column] > np.floor(fields[column])).any()}

    @property
    def lines(self) -> NDArray[np.int64]:
        return self._lines

    def numbers(self, columns: Sequence[int], optional: Collection[int] = ()) -> Array:
        if others := set(columns) - self.numeric:
            raise TableFault(f"its column {quote(self.names[min(others)])} does not hold real numbers.")
        return np.array([self._fields[column] for column in columns], dtype=float).reshape(-1, len(self._lines)).T

    def texts(self, column: int) -> list[str]:
        cells = self._fields[column].tolist()
        return [cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell) for cell in cells]

    def filled(self) -> NDArray[np.bool_]:
        filled = np.ones((len(self._lines), len(self.names)), dtype=bool)
        filled[:, sorted(self.numeric)] = ~is_blank(self.numbers(sorted(self.numeric)))
        return filled


def read_array(path: Path) -> Table:
    try:
        # A memory map never unpickles, and tells the shape before any data is read.
        array = np.lib.format.open_memmap(path, mode="r")
    except (ValueError, TypeError, OverflowError, SyntaxError, TokenError):
        raise TableFault(
            "it is not a complete .npy file of numbers. Write it with numpy.save(name, numpy.array(rows, dtype=float))."
        ) from None
    if array.ndim == 0 or array.size == 0 or sum(length > 1 for length in array.shape[1:]) > 1:
        raise TableFault(f"its shape is {array.shape}. Save one table, with the shape (rows, columns).")
    check_size(len(array), len(array.dtype.names or ()) or array.size // len(array))
    return ArrayTable(array.dtype.names, _fields(np.asarray(array)), np.arange(len(array)) + 1, None)


def _fields(array: NDArray[Any]) -> list[NDArray[Any]]:
    if not array.dtype.names:
        if array.dtype.kind not in _REAL_KINDS:
            raise TableFault(f"it holds values of type {array.dtype}. Save real numbers.")
        return list(array.reshape(len(array), -1).T)
    fields = [array[name] for name in array.dtype.names]
    if any(field.ndim != 1 for field in fields):
        raise TableFault("each of its fields must hold one value for each row.")
    return fields
