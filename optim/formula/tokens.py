"""Cuts a formula into numbers, names and signs."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal

from optim.errors import BadInput, quote
from optim.formula.names import ALIASES, CONSTANTS, FUNCTIONS, OPERATORS_BY_NAME, VARIABLES
from optim.formula.source import Source
from optim.formula.statements import Stretch
from optim.formula.symbols import GREEK, INDEX, symbol

TokenKind = Literal["number", "letter", "function", "sign", "end"]


@dataclass(frozen=True)
class Token:
    kind: TokenKind
    text: str
    place: int
    end: int


FUNCTION_NAMES = {*FUNCTIONS, *OPERATORS_BY_NAME, *ALIASES} - {"pi"}
_NAMES = {*VARIABLES, *CONSTANTS, "pi", *FUNCTION_NAMES}
_STARTS_WITH_FUNCTION = re.compile("|".join(sorted(FUNCTION_NAMES)))
_GRID_NAMES = ("xx", "yy", "XX", "YY")
_IDENTIFIER = re.compile(r"[^\W\d_]\w*")
_WORD = re.compile(r"[a-z]+|[^\W\d_]")
_PIECE = re.compile(
    r"""
      (?P<skipped>  \s+ | [.,;]\s*$ )
    | (?P<halves>   \\[cdt]?frac\s*[0-9][0-9] )
    | \\(?P<command> (?:left|right)\s*(?:\||\\[lr]?vert) | sqrt\s*\[3\]
                   | (?:[cdt]?frac|cdot|times|ast|div|[lr]?vert|[lr]floor|[lr]ceil)(?![a-z]) )
    | (?P<number>   (?:[0-9]+(?:_[0-9]{3})*\.?[0-9]*|\.[0-9]+) (?:e[-+]?[0-9]+)? )
    | (?P<sign>     \*\* | \.?[*/^] | [-+_,|()\[\]{}] )
    | (?P<module>   (?:(?:[aj]?np|numpy|math|torch|jax|tf|sp|sym|sympy|scipy|special|nn|functional)\.)+(?=[a-z])
                  | \\(?=[a-z]) )
    """,
    re.VERBOSE,
)
_COMMANDS = {
    "left|lvert": ("abs", "("),
    "lfloor": ("floor", "("),
    "lceil": ("ceil", "("),
    "right|rvert|rfloor|rceil": (")",),
    "vert": ("|",),
    "sqrt": ("cbrt",),
    ".?frac": ("frac",),
    "cdot|times|ast": ("*",),
    "div": ("/",),
}
_POWER_BEFORE_INDEX = re.compile(r"\s*\^\s*(?:[0-9]|\{[^{}]*\}|\([0-9]+\))(?=\s*_)")
_NO_INDEX = re.compile(r"\[\s*-\s*[0-9]+\s*\]|\[\s*[^\W\d]\s*\]|\s*\^\s*\{\s*\(\s*[0-9]\s*\)\s*\}")
_WRITE_OUT = "Write out each coordinate, as in x[0]^2 + x[1]^2."
_HINTS = {
    "=": "A formula has one =, after a name such as f(x, y). Write a constant as a number.",
    **dict.fromkeys(
        [*"<>≤≥", "where", "if", "cases"], "Conditions cannot be used. Build the cases from max, min or abs."
    ),
    **dict.fromkeys([*":@σ∑‖\\", "sum", "prod", "mean", "dot", "linalg", "norm", "len"], _WRITE_OUT),
    "over": r"Write \frac{a}{b}.",
}


class Tokenizer:
    """`known` are the words, in lower case, that the formula itself declares or assigns."""

    def __init__(self, source: Source, known: Collection[str]) -> None:
        self._source, self._text, self._known = source, source.text, known
        self._names = re.compile("|".join(map(re.escape, sorted({*_NAMES, *known}, key=len, reverse=True))))

    def tokens(self, stretch: Stretch) -> list[Token]:
        return list(self._tokens(*stretch))

    def _tokens(self, place: int, end: int) -> Iterator[Token]:
        while place < end:
            piece = _PIECE.match(self._text, place, end)
            if piece is None:
                tokens = self._name(place)
                yield from tokens
                place = max(token.end for token in tokens)
            else:
                yield from (Token(kind, text, *piece.span()) for kind, text in _meaning(piece))
                place = piece.end()

    def _name(self, place: int) -> list[Token]:
        end = self._end_of_name(place)
        word = self._text[place:end]
        if word not in self._known and (word in FUNCTION_NAMES or ALIASES.get(word, word) in CONSTANTS):
            self._check_built_in(word, place, end)
            return [Token("function" if word in FUNCTION_NAMES else "letter", ALIASES.get(word, word), place, end)]
        if self._text.startswith(word, end) and len(word) == 1:
            twice = self._source.cased[place : end + 1]
            raise self._source.fault(place, f"{twice} could be a name or a product. Write {word}^2, or declare it.")
        if _NO_INDEX.match(self._text, end):
            raise self._source.fault(end, "This could be an index. Number the variables as x[0], x[1] or x_1, x_2.")
        power = _POWER_BEFORE_INDEX.match(self._text, end)  # x^2_1
        if not (index := INDEX.match(self._text, power.end() if power else end)):
            return [Token("letter", symbol(self._source.cased[place:end]), place, end)]
        name = symbol(self._source.cased[place:end], index[index.lastindex or 0])
        return [Token("letter", name, place, index.end()), *(self._tokens(*power.span()) if power else ())]

    def _end_of_name(self, place: int) -> int:
        """A word that is one name stays whole. Any other comes apart, longest name first: `xy`, `xsinx`, `sinh`."""
        text = self._text
        if (identifier := _IDENTIFIER.match(text, place)) and identifier[0] in self._known:
            return identifier.end()
        name, word = self._names.match(text, place), _WORD.match(text, place)
        if word and self._stands_alone(word) and (not name or name.end() < word.end()):
            return word.end()
        if name:
            return name.end()
        if word:
            raise self._unknown_word(place)
        hint = _HINTS.get(text[place], "")
        raise self._source.fault(place, f"{quote(self._source.cased[place])} has no meaning here. {hint}".strip())

    def _stands_alone(self, word: re.Match[str]) -> bool:
        before = self._text[: word.start()][-1:]
        if not word[0].isascii():
            return word[0] in GREEK.values()
        if "a" <= before <= "z":
            return False
        is_greek = word[0] in GREEK and (word[0] != "xi" or before == "\\")  # xi is more often x with the index i
        is_array = self._text.startswith("[", word.end()) and not _STARTS_WITH_FUNCTION.match(word[0])
        return (
            len(word[0]) == 1
            or self._source.cased[slice(*word.span())] in _GRID_NAMES
            or is_greek
            or (is_array and bool(INDEX.match(self._text, word.end())))
        )

    def _check_built_in(self, word: str, place: int, end: int) -> None:
        following = self._text[end : end + 1]
        if word.isalnum() and following.isdigit():
            advice = f"{word}({following}…)" if word in FUNCTION_NAMES else f"{word}^{following} or {word}*{following}"
            raise self._source.fault(place, f"{word}{following} is ambiguous. Write {advice}.")
        if word == "e" and following in VARIABLES:  # as e^x comes out of a PDF file
            raise self._source.fault(place, f"e{following} is ambiguous. Write e^{following} or e*{following}.")
        if word in FUNCTION_NAMES and word.isalnum() and following == "e" and not self._text.startswith("exp", end):
            raise self._unknown_word(place)  # sine(x) is not sin(e) x

    def _unknown_word(self, place: int) -> BadInput:
        word = next(word for word in _IDENTIFIER.finditer(self._text) if word.end() > place)
        nearest = get_close_matches(word[0][:30], sorted(name for name in _NAMES if len(name) > 2), n=1, cutoff=0.7)
        if hint := _HINTS.get(word[0].partition("_")[0]):
            advice = hint
        elif nearest and len(word[0]) > 2:
            advice = f"Did you mean {nearest[0]}?"
        elif self._text.startswith("(", word.end()) and len(word[0]) > 2:
            advice = "The functions include sin, cos, exp, log, sqrt, abs, max and min."
        else:
            advice = "Write a constant as a number, and name the variables first, as in f(a, b) = …"
        typed = self._source.cased[slice(*word.span())]
        return self._source.fault(word.start(), f"Unknown name {quote(typed)} in the formula. {advice}")


def _meaning(piece: re.Match[str]) -> list[tuple[TokenKind, str]]:
    match piece.lastgroup:
        case "number":
            return [("number", piece[0].replace("_", ""))]
        case "sign":
            return [("sign", piece[0].replace("**", "^").lstrip("."))]
        case "halves":
            return [("function", "frac"), ("number", piece[0][-2]), ("number", piece[0][-1])]
        case "command":
            texts = next(texts for start, texts in _COMMANDS.items() if re.match(start, piece["command"]))
            return [("function" if text.isalpha() else "sign", text) for text in texts]
    return []
