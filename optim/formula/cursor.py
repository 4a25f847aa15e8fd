"""A position in a formula's tokens, with the brackets that are open there."""

from collections.abc import Iterator
from contextlib import contextmanager

from optim.errors import BadInput, quote
from optim.formula.limits import DEEPEST_NESTING
from optim.formula.source import Source
from optim.formula.tokens import Token

OPENERS = ("(", "[", "{")
VALUE_BEGINS, VALUE_ENDS = "⟨", "⟩"
"""Around the value of an assigned name. They count as a letter, so that `sin a x` reads the same whatever a is."""
_CLOSERS = {"(": ")", "[": "]", "{": "}", "|": "|", VALUE_BEGINS: VALUE_ENDS}


class Cursor:
    def __init__(self, source: Source, tokens: list[Token]) -> None:
        self._source = source
        self._tokens = tokens
        self._index = 0
        self._depth = 0
        self._open: list[str] = []

    def peek(self, offset: int = 0) -> Token:
        return self._tokens[min(self._index + offset, len(self._tokens) - 1)]

    def take(self) -> Token:
        self._index += 1
        return self.peek(-1)

    def skip(self, sign: str) -> bool:
        """Take the next token if it is `sign`."""
        found = self.peek().text == sign
        self._index += found
        return found

    def at_operand(self) -> bool:
        """Whether a further factor begins here. A bar closes the innermost bracket if that is a bar."""
        token = self.peek()
        if token.text == "|":
            return self._open[-1:] != ["|"]
        return token.kind in ("number", "letter", "function") or token.text in OPENERS

    @contextmanager
    def deeper(self) -> Iterator[None]:
        if self._depth > DEEPEST_NESTING:
            raise self.fault(f"The formula is nested more than {DEEPEST_NESTING} levels deep.")
        self._depth += 1
        yield
        self._depth -= 1

    @contextmanager
    def brackets(self) -> Iterator[None]:
        """Take an opening bracket now, and its partner afterwards."""
        opener = self.take()
        self._open.append(opener.text)
        yield
        closer = _CLOSERS[self._open.pop()]
        if self.peek().kind == "end" or self.peek().text == VALUE_ENDS != closer:
            raise self.fault(f"This {opener.text} is never closed. Add a {closer}.", opener)
        if not self.skip(closer):
            raise self.unexpected("an operator" if closer == VALUE_ENDS else closer)

    def fault(self, reason: str, token: Token | None = None) -> BadInput:
        return self._source.fault((token or self.peek()).place, reason)

    def unexpected(self, wanted: str) -> BadInput:
        token = self.peek()
        if token.kind == "end" or token.text == VALUE_ENDS:
            return self.fault(f"The formula ends where {wanted} should follow.")
        if token.text == ",":
            return self.fault("A comma only separates a function's arguments. Write numbers as 0.5 and 1000.")
        if token.text == "_":
            return self.fault("A subscript must be a number, as in x_1 or log_2.")
        if token.text in (")", "]", "}") and wanted == "an operator":
            return self.fault(f"This {token.text} closes nothing.")
        return self.fault(f"The formula has {quote(token.text)} where {wanted} should be.")
