"""Finds the formula in a definition: after `f(x, y) =`, `lambda p:` or `return`, and below any assignments."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from optim.formula.source import Source

_NAME = r"\\?[^\W\d]\w*+"
_LIST = r"(?:[^()]|\([^()]*+\))*+"
_TITLE = rf"(?P<title>{_NAME})\s*+(?:(?<=_)\{{[^{{}}]*+\}}\s*+)?(?:\((?P<list>{_LIST})\)\s*+)?"
_LEFT_SIDE = re.compile(rf"\s*+{_TITLE}(?::?=(?!>)|<-|≡|\\(?:equiv|coloneqq|triangleq))")
_MINIMISE = re.compile(r"\s*+(?:minimi[sz]e\b|\\?min(?:_\{[^{}]*+\}|_\w)?(?=\s++\\?\w++\s*+\([^=]*+=))")
_ANONYMOUS = re.compile(
    rf"\s*+(?:lambda\s([^:]*+):|(?:@|function\s*+)\(({_LIST})\)|\(({_LIST})\)\s*+(?:->|=>|↦|\\mapsto)|return\b)"
)
_DEF = re.compile(rf"\s*+def\s++\w++\s*+\((?P<list>{_LIST})\)[^:]*+:")
_TARGETS = re.compile(rf"\s*+\(?(?P<list>{_NAME}(?:\s*+,\s*+{_NAME})*+)\)?\s*+=")
_BREAK = re.compile(r"[\n;]\s*+(?=return\b|def\s|[\w\\ ,()]++=)")
_ARGUMENT = re.compile(r"(?P<name>[^:=]*+)(?::[^=]*+)?(?:=(?P<default>.*+))?", re.DOTALL)


class Stretch(NamedTuple):
    start: int
    end: int


@dataclass
class Statements:
    result: Stretch = field(init=False)
    arguments: list[Stretch] | None = None
    """The variables, if a left side lists them."""
    assignments: list[dict[Stretch, Stretch]] = field(default_factory=list)
    """For each line in turn, its names and their values."""
    titles: list[Stretch] = field(default_factory=list)
    """What the result is called, such as the z of `z = …`."""


def read_statements(source: Source) -> Statements:
    text, found, place = source.text, Statements(), 0
    while True:
        place = len(text) - len(text[place:].lstrip())
        if header := _DEF.match(text, place):
            _declare(source, found, Stretch(*header.span("list")))
            place = header.end()
        elif end := _BREAK.search(text, place):
            _assign(source, found, Stretch(place, end.start()))
            place = end.end()
        else:
            found.result = Stretch(_after_left_sides(source, found, place), len(text))
            return found


def _after_left_sides(source: Source, found: Statements, place: int) -> int:
    if minimise := _MINIMISE.match(source.text, place):
        place = minimise.end()
    while left := _LEFT_SIDE.match(source.text, place):
        if left["list"] is None:
            found.titles.append(Stretch(*left.span("title")))
        else:
            _declare(source, found, Stretch(*left.span("list")))
        place = left.end()
    if anonymous := _ANONYMOUS.match(source.text, place):
        if anonymous.lastindex:
            _declare(source, found, Stretch(*anonymous.span(anonymous.lastindex)))
        return anonymous.end()
    return place


def _declare(source: Source, found: Statements, listed: Stretch) -> None:
    """An argument with a default is a constant."""
    found.arguments = []
    for item in _items(source.text, listed):
        argument = _ARGUMENT.match(source.text, *item)
        assert argument is not None
        if argument["default"] is not None:
            found.assignments.append({Stretch(*argument.span("name")): Stretch(*argument.span("default"))})
        elif argument["name"].strip() != "self":
            found.arguments.append(Stretch(*argument.span("name")))


def _assign(source: Source, found: Statements, line: Stretch) -> None:
    text = source.text
    if not (targets := _TARGETS.match(text, *line)):
        raise source.fault(line.start, "Only assignments, such as a = 1, can come before the function's last line.")
    names = list(_items(text, Stretch(*targets.span("list"))))
    values = list(_items(text, Stretch(targets.end(), line.end)))
    if len(names) == len(values):
        found.assignments.append(dict(zip(names, values, strict=True)))
    elif len(values) == 1 and _is_the_point(source, found, text[slice(*values[0])].strip()):
        found.arguments = names
    else:
        raise source.fault(line.start, "Give each of these names a value of its own.")


def _is_the_point(source: Source, found: Statements, name: str) -> bool:
    """As in `x, y = p`."""
    if found.arguments is None:
        return name.isidentifier()
    return [source.text[slice(*argument)].strip() for argument in found.arguments] == [name]


def _items(text: str, stretch: Stretch) -> Iterator[Stretch]:
    """The parts between the commas that stand in no bracket."""
    start, depth = stretch.start, 0
    for place in range(*stretch):
        depth += (text[place] in "([{") - (text[place] in ")]}")
        if text[place] == "," and not depth:
            yield Stretch(start, place)
            start = place + 1
    if text[start : stretch.end].strip():
        yield Stretch(start, stretch.end)
