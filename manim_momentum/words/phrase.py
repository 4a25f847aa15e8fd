"""A piece of on-screen language: words, formulas and the colours of their parts."""

import re
from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from manim_momentum.words import notation
from manim_momentum.words.numbers import number
from optim.errors import BadInput, quote, suggest

_PIECE = re.compile(r"\{\{|\}\}|\{[^{}]*\}|\[\w+\||\]|[^{}\[\]]+|.", re.DOTALL)
_NAME = re.compile(r'"[^"]*"|([a-z]{2,}(?:_[a-z]+)*)')
_PART = re.compile(r"\[(\w+)\|([^\[\]]*)\]")


class Fragment(NamedTuple):
    text: str
    is_formula: bool = False
    role: str | None = None
    """The theme colour of this span, if it has its own."""


@dataclass(frozen=True)
class Phrase:
    spans: tuple[Fragment, ...]

    @classmethod
    def words(cls, text: str, role: str | None = None) -> "Phrase":
        """Exactly this text, whatever it holds."""
        return cls((Fragment(text, False, role),))

    @classmethod
    def formula(cls, text: str, symbols: Mapping[str, str]) -> "Phrase":
        """Notation in which `[role|…]` colours a part."""
        pieces = _PART.split(text)
        parts = zip([None, *_roles(pieces)], [pieces[0], *_bodies(pieces)], strict=True)
        return cls(tuple(Fragment(notation.rename(body, symbols), True, role) for role, body in parts if body))

    def __add__(self, other: "Phrase | str") -> "Phrase":
        return Phrase(self.spans + (Phrase.words(other) if isinstance(other, str) else other).spans)

    def __str__(self) -> str:
        return "".join(notation.to_plain(span.text) if span.is_formula else span.text for span in self.spans)

    def colored(self, role: str) -> "Phrase":
        return Phrase(tuple(span._replace(role=span.role or role) for span in self.spans))


def _roles(pieces: list[str]) -> list[str | None]:
    return [role for name in pieces[1::3] for role in (name, None)]


def _bodies(pieces: list[str]) -> list[str]:
    return [body for pair in zip(pieces[2::3], pieces[3::3], strict=True) for body in pair]


Value = Phrase | str | float


def placeholders(template: str) -> set[str]:
    """The names of the values that a template asks for."""
    braces = (piece[1:-1] for piece in _PIECE.findall(template) if _is_braced(piece))
    return {name for inside in braces for name in _NAME.findall(_PART.sub(r"\2", inside)) if name}


def _is_braced(piece: str) -> bool:
    return len(piece) > 2 and piece[0] == "{"


def fill(template: str, values: Mapping[str, Value], symbols: Mapping[str, str], roles: Container[str]) -> Phrase:
    """A catalogue entry with its values in place.

    `{name}` is a value, any other `{…}` a formula (which may name values), and `[role|…]` takes a theme colour.
    Everything else is text, and `{{` and `}}` are braces.
    """
    if unknown := sorted(placeholders(template) - set(values)):
        raise BadInput(f"{quote(template)} has the unknown placeholder {{{unknown[0]}}}. {suggest(unknown[0], values)}")
    spans: list[Fragment] = []
    role = None
    for piece in _PIECE.findall(template):
        if piece[0] == "[" and piece[1:-1] in roles:
            role = piece[1:-1]
        elif piece == "]" and role:
            role = None
        else:
            phrase = _braced(piece[1:-1], values, symbols) if _is_braced(piece) else Phrase.words(_unescape(piece))
            spans += (phrase.colored(role) if role else phrase).spans
    return Phrase(tuple(spans))


def _unescape(piece: str) -> str:
    return piece[0] if piece in ("{{", "}}") else piece


def _braced(inside: str, values: Mapping[str, Value], symbols: Mapping[str, str]) -> Phrase:
    if inside in values and len(inside) > 1:
        value = values[inside]
        return value if isinstance(value, Phrase) else Phrase.words(_written(value))
    return Phrase.formula(substitute(inside, values), symbols)


def substitute(formula: str, values: Mapping[str, Value]) -> str:
    """Put numbers in place of the names in a formula, leaving the names of colours alone."""
    return re.sub(
        rf"\[\w+\||{_NAME.pattern}",
        lambda found: _written(values[found[1]]) if found[1] in values else found[0],
        formula,
    )


def _written(value: Value) -> str:
    return str(value) if isinstance(value, Phrase | str) else number(value)
