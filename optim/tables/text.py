"""Reads CSV, TSV and whitespace-separated tables, a row at a time."""

import re
from array import array
from collections.abc import Collection, Iterator, Sequence
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from optim.objective import Array
from optim.tables.cells import NumberReader, is_absent
from optim.tables.fault import TableFault
from optim.tables.header import Expected
from optim.tables.layout import find_layout
from optim.tables.limits import LONGEST_LINE
from optim.tables.rows import is_comment, is_trace, split_rows
from optim.tables.table import Table, check_size, numbered

_SAMPLE_LINES = 200
_SAMPLE_CHARACTERS = 100_000
_FEWEST_SAMPLE_LINES = 6
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


class TextTable(Table):
    def __init__(self, text: str, expected: Expected) -> None:
        self._text = text
        line_count = text.count("\n") or text.count("\r")
        check_size(line_count, 1)
        opening = list(_opening_lines(_lines(text)))
        self._layout = layout = find_layout(opening, expected)
        self._is_trace = is_trace(opening)
        self.has_header, self.numeric, self.whole = layout.header is not None, layout.numeric, layout.whole
        self.top, names = layout.header or (layout.first_line, numbered(max(layout.width, max(layout.numeric) + 1)))
        self.names = tuple(names)
        self._lines: NDArray[np.int64] | None = None
        check_size(line_count, len(names))

    @property
    def lines(self) -> NDArray[np.int64]:
        if self._lines is None:
            self.numbers(())
        assert self._lines is not None
        return self._lines

    def numbers(self, columns: Sequence[int], optional: Collection[int] = ()) -> Array:
        numbers = NumberReader([self.names[column] for column in columns], self._layout.separator)
        values = array("d")
        for line, cells in self._rows(max(set(columns) - set(optional), default=0) + 1):
            values.extend(numbers.convert([cells[column] for column in columns], line))
        numbers.check_commas()
        return np.frombuffer(values).reshape(len(self.lines), len(columns))

    def texts(self, column: int) -> list[str]:
        return [normalize("NFC", cells[column].strip().replace("\u00a0", " ")) for _, cells in self._rows()]

    def filled(self) -> NDArray[np.bool_]:
        width = len(self.names)
        flags = (not is_absent(cell) for _, cells in self._rows() for cell in cells[:width])
        return np.fromiter(flags, dtype=bool).reshape(-1, width)

    def _rows(self, fewest_cells: int = 1) -> Iterator[tuple[int, list[str]]]:
        """Each has a cell for every column. Their lines are noted on the way, which saves a pass."""
        width, first_line, lines = len(self.names), self._layout.first_line, array("q")
        for line, cells in split_rows(_lines(self._text), self._layout.separator):
            if line >= first_line and (not is_comment(cells) or (self._is_trace and len(cells) == width)):
                lines.append(line)
                yield line, cells if len(cells) == width else self._fitted(cells, fewest_cells, line)
        if not lines:
            raise TableFault("it has no rows of numbers.")
        self._lines = np.asarray(lines)

    def _fitted(self, cells: list[str], fewest_cells: int, line: int) -> list[str]:
        width, separator = len(self.names), self._layout.separator
        if "".join(cells[width:]).strip():
            hint = " If commas mark decimals, separate the columns with semicolons." if separator == "," else ""
            raise TableFault(f"the row has {len(cells)} cells, but the table has {width} column(s).{hint}", line)
        # Between spaces a missing cell leaves no trace, so it could be any of them.
        if len(cells) < fewest_cells or (separator == " " and sum(map(bool, cells)) < width):
            raise TableFault(f"the row has too few cells for {width} columns. Complete it, or begin it with #.", line)
        return cells + [""] * (width - len(cells))


def _lines(text: str) -> Iterator[str]:
    for number, match in enumerate(_LINE.finditer(text), 1):
        if len(line := match[0]) > LONGEST_LINE:
            raise TableFault(f"the line is longer than {LONGEST_LINE:,} characters, which is the limit.", number)
        yield line


def _opening_lines(lines: Iterator[str]) -> Iterator[str]:
    """Enough lines to show the layout. Comments and empty lines come along without being counted."""
    count, characters = 0, 0
    for line in lines:
        yield line
        count += bool(line.strip()) and not line.startswith("#")
        characters += len(line)
        enough = count >= _SAMPLE_LINES or (characters >= _SAMPLE_CHARACTERS and count >= _FEWEST_SAMPLE_LINES)
        if enough or characters >= LONGEST_LINE:
            return
