"""Tells the line that names the columns from titles, comments, units and damaged rows."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from optim.tables.cells import is_number
from optim.tables.fault import TableFault
from optim.tables.rows import SEPARATORS, Row, is_comment, split_rows, trimmed

_LIKE_A_NUMBER = re.compile(r"^\W*\d[\W\d]*$|^\W*\d+(?:[.,]\d|e[-+]\d)|(?<![\w.])\d+\.\d")


class Expected(NamedTuple):
    """What the caller knows of the columns' names, which tells a header from a title."""

    familiar: Callable[[str], bool]
    """Whether such a table often has a column of this name."""
    wanted: Callable[[str], bool]
    """Whether it is one of those that the table is read for."""

    def is_plain_name(self, cell: str) -> bool:
        """A word that cannot be a damaged number."""
        return not re.search(r"\d", cell) and self.familiar(cell)


def is_numbered_header(data: list[Row]) -> bool:
    """Whether the first row is the `0,1,2` or `,0,1,2` that pandas writes for columns without names."""
    (line, first), rest = data[0], [cells for _, cells in data[1:]]
    cells = trimmed(first)
    indexed = not cells[0]
    if not rest or not _count_from_zero(cells[indexed:]):
        return False
    if indexed:
        return all(row[0].strip() for row in rest)
    if all(row[0].strip().isdigit() for row in rest):  # step 0, at the point (1, 2)
        return False
    if len(cells) > 2 or any(cell.endswith((".0", ",0")) for row in rest for cell in row):
        return True
    raise TableFault("this line could number the columns or be the first point. Put names such as x,y on line 1.", line)


def _count_from_zero(cells: list[str]) -> bool:
    return cells == [str(count) for count in range(len(cells))]


def find_header(above: list[Row], width: int, separator: str, expected: Expected) -> Row | None:
    """Of the lines above the numbers that could name the columns, the first with the most known names."""
    candidates = [
        (line, names)
        for line, cells in above
        for names in _readings(cells, separator)
        if _are_words(names, expected) and _fit(names, width, expected, is_comment(cells) or separator == " ")
    ]
    if not any(_known(names, expected) for _, names in candidates):
        return candidates[-1] if candidates else None
    return max(candidates, key=lambda row: (len(row[1]) >= width, _known(row[1], expected)))


def _readings(cells: list[str], separator: str) -> Iterator[list[str]]:
    if not is_comment(cells):
        yield trimmed(cells)
        return
    # numpy.savetxt writes the header as it was given, whatever the separator of the numbers.
    text = re.sub(r"[\r\n]", " ", separator.join(cells)).strip().lstrip("#%/").strip(" ")
    for candidate in SEPARATORS:
        for _, names in split_rows([text], candidate):
            if not any(mark in name for name in names for mark in ",;\t=:"):
                yield trimmed(names)


def _are_words(names: list[str], expected: Expected) -> bool:
    """Beside a familiar name, others may hold numbers: the `0,1,loss` of pandas, or `Step,lr=0.1 - loss`."""
    if not (like_numbers := [name for name in names if _LIKE_A_NUMBER.search(name[:100])]):
        return any(char.isalnum() for name in names for char in name)
    return _count_from_zero(list(filter(is_number, like_numbers))) and any(map(expected.is_plain_name, names))


def _known(names: list[str], expected: Expected) -> int:
    return sum(expected.familiar(name) and not re.search(r"\d\.\d", name) for name in names)


def _fit(names: list[str], width: int, expected: Expected, like_prose: bool) -> bool:
    """Known names count even if they are too few, so that the mismatch is reported."""
    known, given = _known(names, expected), sum(map(bool, names))
    if known == given and (given > 1 or " " not in names[-1]) and (given > 1 or not like_prose or width == 1):
        return True
    if not like_prose:
        return len(names) >= max(width, 2) or known > 1
    # Any title of the right length could pass for names here, so ask for more.
    telling = any(map(expected.wanted, names))
    return len(names) == width and (known > given / 2 or (width > 2 and telling))
