"""Turns a definition into the tokens of one expression, with assigned names written out, and its variables."""

import re
from dataclasses import replace

from optim.errors import BadInput
from optim.formula.cursor import VALUE_BEGINS, VALUE_ENDS
from optim.formula.limits import LONGEST_FORMULA
from optim.formula.names import CONSTANTS
from optim.formula.source import Source
from optim.formula.statements import Stretch, read_statements
from optim.formula.symbols import folded, parts, spelt, symbol
from optim.formula.tokens import Token, Tokenizer
from optim.formula.variables import choose_variables

_DECLARED = re.compile(r"[^\W\d_]\w*")


def expand(source: Source) -> tuple[list[Token], tuple[str, ...]]:
    statements = read_statements(source)
    named = [*(statements.arguments or ()), *(name for line in statements.assignments for name in line)]
    tokenizer = Tokenizer(source, {_word(source, name).lower() for name in named})
    values = _Values(source, tokenizer)
    for line in statements.assignments:
        values.assign(line)
    if not (tokens := values.written_out(statements.result)):
        raise BadInput("The formula is empty. Write a function of x and y, such as x^2 + 50y^2.")
    values.check_all_used()
    declared = [_declared(source, name) for name in statements.arguments] if statements.arguments else None
    first_uses = {token.text: token for token in reversed(tokens) if _is_variable(token)}
    variables = choose_variables(source, declared, sorted(first_uses.values(), key=lambda token: token.place))
    for title in statements.titles if declared is None else ():
        if (name := folded(symbol(_word(source, title)))) in variables:
            raise source.fault(title.start, f"{spelt(name)} is a variable, so it cannot also name the function.")
    return _renamed(tokens, variables, values.aliases)


def _renamed(
    tokens: list[Token], variables: tuple[str, ...], aliases: dict[str, str]
) -> tuple[list[Token], tuple[str, ...]]:
    """After `x = p[0]` and `y = p[1]`, the axes are x and y."""
    shown = tuple(aliases.get(name, name) for name in variables)
    if len({*shown, *CONSTANTS}) < len(shown) + len(CONSTANTS):
        return tokens, variables
    return [replace(token, text=aliases.get(token.text, token.text)) for token in tokens], shown


def _word(source: Source, name: Stretch) -> str:
    """A name on a left side, without LaTeX's backslashes and brackets."""
    word = re.sub(r"[\s\\{}()]", "", source.cased[slice(*name)])
    if not _DECLARED.fullmatch(word):
        raise source.fault(name.start, "A variable's name should stand here, as in f(x, y) =.")
    return word


def _declared(source: Source, name: Stretch) -> Token:
    if (text := folded(symbol(_word(source, name)))) in CONSTANTS:
        raise source.fault(name.start, f"{text} is a constant. Give the variable another name.")
    return Token("letter", text, *name)


def _is_variable(token: Token) -> bool:
    return token.kind == "letter" and token.text not in (*CONSTANTS, VALUE_BEGINS)


class _Values:
    """The names that have been assigned so far."""

    def __init__(self, source: Source, tokenizer: Tokenizer) -> None:
        self._source, self._tokenizer = source, tokenizer
        self._values: dict[str, list[Token]] = {}
        self._unused: dict[str, Stretch] = {}
        self.aliases: dict[str, str] = {}
        """The name given to a coordinate, by the coordinate's own."""

    def assign(self, line: dict[Stretch, Stretch]) -> None:
        for place, value in [(place, self.written_out(value)) for place, value in line.items()]:
            self._values[name := symbol(_word(self._source, place))] = value
            if len(value) == 1 and _is_variable(value[0]) and parts(value[0].text)[1] is not None:
                self.aliases.setdefault(value[0].text, folded(name))
            elif any(map(_is_variable, value)):
                self._unused[name] = place

    def written_out(self, stretch: Stretch) -> list[Token]:
        tokens: list[Token] = []
        for token in self._tokenizer.tokens(stretch):
            if token.kind == "letter" and token.text in self._values:
                self._unused.pop(token.text, None)
                closer = replace(token, kind="sign", text=VALUE_ENDS)
                tokens += [replace(token, text=VALUE_BEGINS), *self._values[token.text], closer]
            else:
                tokens.append(replace(token, text=folded(token.text)))
            if len(tokens) > 2 * LONGEST_FORMULA:
                raise self._source.fault(token.place, "With its names written out, the formula is too long.")
        return tokens

    def check_all_used(self) -> None:
        """An unused line may have been meant as the function, or to change a whole point."""
        for name, place in self._unused.items():
            raise self._source.fault(place.start, f"{spelt(name)} is never used. The last line must be the function.")
