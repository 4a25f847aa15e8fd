"""Finds the separator, the header and the first row of numbers in the opening lines of a text table."""

import re
from collections import Counter
from dataclasses import dataclass

from optim.tables.cells import is_absent, is_number, number
from optim.tables.fault import TableFault
from optim.tables.header import Expected, find_header, is_numbered_header
from optim.tables.rows import Row, find_separator, is_comment, is_trace, split_rows, trimmed
from optim.tables.table import check_size


@dataclass(frozen=True)
class Layout:
    separator: str
    first_line: int
    """The first that may hold numbers."""
    width: int
    numeric: set[int]
    whole: set[int]
    """The columns that hold whole numbers."""
    header: Row | None


def find_layout(lines: list[str], expected: Expected) -> Layout:
    separator = find_separator(lines)
    rows = list(split_rows(lines, separator))
    body = [row for row in rows if not is_comment(row[1]) or (is_trace(lines) and len(row[1]) == len(rows[0][1]))]
    check_size(1, max((len(cells) for _, cells in body), default=0))
    numeric = _numeric_columns(body)
    data = [row for row in body if _is_data(row[1], numeric, expected)]
    if not data:
        raise TableFault("it has no rows of numbers. Write the columns' names on the first line, and numbers below.")

    width = Counter(len(trimmed(cells)) for _, cells in data).most_common(1)[0][0]
    first_line = data[0][0]
    header = find_header([row for row in rows if row[0] < first_line], width, separator, expected)
    skipped = [row for row in body if (header[0] if header else 0) < row[0] < first_line]
    if header:
        if len(header[1]) + 1 == width == len(dict(rows)[header[0]]):  # an index without a name, in the last column
            header[1].append("")
        # Between the names and the first good row, a line with digits is damaged data; one without holds units.
        first_line = next((line for line, cells in skipped if re.search(r"\d", "".join(cells))), first_line)
    elif is_numbered_header(data):
        first_line += 1
    else:
        _check_unnamed(data, skipped, width, separator)
    fractional = {column for _, cells in data for column, cell in enumerate(cells) if (number(cell) or 0) % 1}
    return Layout(separator, first_line, width, numeric, numeric - fractional, header)


def _numeric_columns(rows: list[Row]) -> set[int]:
    """Those that hold mostly numbers, on the lines that have any number."""
    votes: Counter[int] = Counter()
    for _, cells in rows:
        if any(map(is_number, cells)):
            for column, cell in enumerate(cells):
                votes[column] += 2 if is_number(cell) else 0 if is_absent(cell) else -1
    return {column for column, vote in votes.items() if vote > 0}


def _is_data(cells: list[str], numeric: set[int], expected: Expected) -> bool:
    present = [cell for column, cell in enumerate(cells) if column in numeric and not is_absent(cell)]
    words = [cell for cell in present if not is_number(cell)]
    if len(words) >= len(present) / 2 or any(len(word) > 1 and expected.is_plain_name(word) for word in words):
        return False
    return len(cells) > 1 or numeric == {0}


def _check_unnamed(data: list[Row], skipped: list[Row], width: int, separator: str) -> None:
    advice = "Put the columns' names, such as x,y, on the first line."
    for line, cells in skipped[-1:]:
        # Between spaces, a title such as `Run 3` has a number in it too.
        numbers = [cell for cell in cells if is_number(cell) and not (separator == " " and cell.isdigit())]
        if len(trimmed(cells)) == width and numbers:
            raise TableFault(f"this line is neither names nor numbers. Mend it, or begin it with #. {advice}", line)
    if separator == "," and all(re.fullmatch(r"-?\d+(,\d+)?", ",".join(cells)) for _, cells in data):
        raise TableFault(f"the comma could separate two columns or mark decimals. {advice}", data[0][0])
