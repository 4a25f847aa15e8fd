"""Reads the numbers in text cells."""

import re
from collections.abc import Sequence

from optim.errors import quote
from optim.tables.fault import TableFault
from optim.tables.table import BLANK

_ABSENT = {"", "na", "n/a", "#n/a", "<na>", "none", "null", "-", "—"}
_FAILED = {"#num!", "#div/0!"}
"""What a spreadsheet writes for a sum that overflowed."""
_PLAIN_MARKS = str.maketrans(",．−－", "..--")
"""`float` reads the full-width digits of a Chinese keyboard, but not their point or minus."""
_MAYBE_THOUSANDS = re.compile(r"\s*[-+−]?[1-9]\d{0,2},\d{3}\s*")


def is_absent(cell: str) -> bool:
    return cell.strip().lower() in _ABSENT


def number(cell: str) -> float | None:
    """The number in a cell, with either decimal mark, or None."""
    try:
        return float(cell.translate(_PLAIN_MARKS))
    except ValueError:
        return float("nan") if cell.strip().lower() in _FAILED else None


def is_number(cell: str) -> bool:
    return number(cell) is not None and not cell.endswith(",")


class NumberReader:
    """Converts the rows of one file, and sees that a comma in a number means the same throughout."""

    def __init__(self, names: Sequence[str], separator: str) -> None:
        self._names = names
        self._first_point: int | None = None
        self._first_comma: tuple[int, str] | None = None
        self._comma_is_decimal = separator == ";"

    def convert(self, cells: Sequence[str], line: int) -> list[float]:
        if self._first_point is None and "." in "".join(cells):
            self._first_point = line
        try:
            return [float(cell) if cell else BLANK for cell in cells]
        except ValueError:
            return [self._convert_one(cell, name, line) for cell, name in zip(cells, self._names, strict=True)]

    def _convert_one(self, cell: str, name: str, line: int) -> float:
        value = number(cell)
        if value is None:
            if is_absent(cell):
                return BLANK
            advice = "Write it like -1250.5, with no unit or thousands separator, or begin the line with #."
            raise TableFault(f"{quote(cell)} in column {quote(name)} is not a number. {advice}", line)
        if "," in cell:
            self._first_comma = self._first_comma or (line, cell)
            self._comma_is_decimal = self._comma_is_decimal or not _MAYBE_THOUSANDS.fullmatch(cell)
        return value

    def check_commas(self) -> None:
        """To be called after the last row."""
        if self._first_comma is None:
            return
        line, cell = self._first_comma
        advice = "Write decimal points and no thousands separators."
        if self._first_point is not None:
            raise TableFault(f"{quote(cell)} has a comma, but line {self._first_point} has a point. {advice}", line)
        if not self._comma_is_decimal:
            raise TableFault(f"the comma in {quote(cell)} could mark decimals or thousands. {advice}", line)
