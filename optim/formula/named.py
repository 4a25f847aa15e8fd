"""Formulas in which every word is one name, such as a model in the columns of a table, or a schedule in t."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from unicodedata import normalize

from optim.errors import BadInput, quote, suggest
from optim.formula.names import ALIASES, CONSTANTS
from optim.formula.notation import notation
from optim.formula.parser import tree_of
from optim.formula.program import Program, flatten
from optim.formula.source import Source
from optim.formula.statements import Stretch
from optim.formula.symbols import INDEX, symbol
from optim.formula.tokens import FUNCTION_NAMES, Token, Tokenizer
from optim.formula.tree import Node

QUOTED = re.compile(r"`([^`]*)`")
WORD = re.compile(r"[^\W\d_](?:\w*[^\W_])?")
_MASK = "¤"
"""Stands for each character of a quoted name, which may hold anything."""
_LEFT_SIDE = re.compile(rf"\s*(?:{WORD.pattern}|{_MASK}+)\s*[=~]")


@dataclass(frozen=True)
class NamedFormula:
    """The variables of its program are the free names, and then the given ones."""

    program: Program
    tree: Node
    source: Source
    free: dict[str, Token]
    """The names that were not given, as typed and in order of first use."""
    given: dict[str, Token]

    @property
    def notation(self) -> str:
        return notation(self.tree)


def plain_name(name: str) -> str:
    """A name without the differences that nobody can see."""
    return " ".join(normalize("NFKC", name).split())


def shown_name(name: str) -> str:
    """A given name in the notation of formulas."""
    return symbol(name) if WORD.fullmatch(name) else f"`{name.translate(str.maketrans('`[]', chr(39) + '()'))}`"


def parse_named(text: str, given: Collection[str]) -> NamedFormula:
    """Backticks quote a given name. A left side, as in `y = …`, is passed over."""
    masked = QUOTED.sub(lambda quoted: _MASK * len(quoted[0]), text)
    if left := _LEFT_SIDE.match(masked):
        masked = " " * left.end() + masked[left.end() :]
    source = Source(text, masked)
    if "`" in masked:
        raise BadInput("A backtick is never closed. Put one on each side of a column's name, as in `hours slept`.")
    names = _Names(source, text, given)
    if not (tokens := names.tokens(Stretch(0, len(source.text)))):
        raise BadInput("The formula is empty.")
    tree = tree_of(source, tokens)
    variables = tuple(token.text for token in (*names.free.values(), *names.given.values()))
    return NamedFormula(flatten(tree, variables, source), tree, source, names.free, names.given)


class _Names(Tokenizer):
    def __init__(self, source: Source, typed: str, given: Collection[str]) -> None:
        super().__init__(source, ())
        self._typed, self._given = typed, given
        self.free: dict[str, Token] = {}
        self.given: dict[str, Token] = {}

    def _name(self, place: int) -> list[Token]:
        if quoted := QUOTED.match(self._typed, self._source.origin(place)):
            if (name := plain_name(quoted[1])) not in self._given:
                raise self._source.fault(place, f"{quote(name)} is not known. {suggest(name, self._given)}")
            return [self._given_name(name, place, place + len(quoted[0]))]
        if not (found := WORD.match(self._source.cased, place)):
            return super()._name(place)
        word, end = found[0], found.end()
        is_called = self._text[end:].lstrip().startswith("(")
        if word in self._given and not (is_called and word.lower() in FUNCTION_NAMES):
            return [self._given_name(word, place, end)]
        if word.lower() in FUNCTION_NAMES or word.lower() == "pi" or word in CONSTANTS:
            return super()._name(place)
        if is_called and len(word) > 2 and symbol(word).startswith("`"):
            advice = suggest(word, sorted(FUNCTION_NAMES - set(ALIASES)))
            raise self._source.fault(place, f"{word} is not a function. For a product, write {word}*(…). {advice}")
        index = None if self._text.startswith("(", end) else INDEX.match(self._text, end)
        shown = symbol(word, index[index.lastindex or 0] if index else None)
        token = Token("letter", shown, place, index.end() if index else end)
        if all(other.text != shown for other in self.free.values()):
            self._add(self.free, self._typed[self._source.origin(place) : self._source.origin(token.end)], token)
        return [token]

    def _given_name(self, name: str, place: int, end: int) -> Token:
        shown = shown_name(name)
        token = Token("letter", f"`{shown}`" if shown in CONSTANTS else shown, place, end)
        if name not in self.given:
            self._add(self.given, name, token)
        return token

    def _add(self, names: dict[str, Token], name: str, token: Token) -> None:
        for other, earlier in (self.free | self.given).items():
            if earlier.text == token.text:
                raise self._source.fault(token.place, f"{name} and {other} would look the same. Rename one of them.")
        names[name] = token
