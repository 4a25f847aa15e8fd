"""Splits lines of text into cells."""

import csv
import re
from collections.abc import Iterable, Iterator

from optim.tables.cells import is_number
from optim.tables.fault import TableFault

Row = tuple[int, list[str]]
"""A line number and the cells on that line."""

SEPARATORS = ("\t", ";", ",", " ")
_TRACE_HEADER = "run,step,"
_COMMENT = re.compile(r"\s*(?:#(?![A-Z/0]+[!?]$|N/A$|#*$)|#$|%|//|```)")
"""A spreadsheet's #VALUE! or #### is a damaged cell, not a comment."""


def split_rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    """The rows that are not empty."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator == " ")
    line = 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise TableFault("a cell that begins here is too long. Check for an unclosed quotation mark.", line) from None


def is_comment(cells: list[str]) -> bool:
    first = cells[0]
    return bool(_COMMENT.match(first)) or (first.startswith("##") and not "".join(cells[1:]).strip())


def is_trace(lines: list[str]) -> bool:
    """In our own output a run's name may hold anything, such as a leading # or many numbers."""
    return bool(lines) and lines[0].startswith(_TRACE_HEADER)


def trimmed(cells: list[str]) -> list[str]:
    names = [cell.strip().strip("\"'") for cell in cells]
    while names and not names[-1]:
        names.pop()
    return names


def find_separator(lines: list[str]) -> str:
    """The right separator gives the most numbers, and the longest: `1,5;2,5` is not 1 and 5.

    csv.Sniffer goes by punctuation alone, so titles and decimal commas mislead it.
    """
    return "," if is_trace(lines) else max(SEPARATORS, key=lambda separator: _numbers_found(lines, separator))


def _numbers_found(lines: list[str], separator: str) -> tuple[int, int]:
    try:
        rows = [cells for _, cells in split_rows(lines, separator) if not is_comment(cells)]
    except TableFault:
        return -1, 0
    numbers = [cell.strip() for cells in rows[len(rows) // 2 :] for cell in cells if is_number(cell)]
    return len(numbers), sum(map(len, numbers))
