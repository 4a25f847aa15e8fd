"""Writes a tree in the notation of `Objective.notation`, in the typed order and with only the needed brackets."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from enum import IntEnum
from itertools import pairwise

from optim.formula.tree import Call, Letter, Node, Numeral, Power, Product, Sum

_PLAIN_EXPONENTS = range(-6, 10)
"""Numbers of other sizes are written with a power of ten."""

_POWER_ON_NAME = ("sin", "cos", "tan", "sec", "csc", "cot", "sinh", "cosh", "tanh", "sech")


class _Rank(IntEnum):
    """How tightly a piece holds together."""

    SUM = 0
    FRACTION = 1
    PRODUCT = 2
    POWER = 3
    CLOSED = 4
    TOKEN = 5


@dataclass(frozen=True)
class _Piece:
    text: str
    rank: _Rank

    def at_least(self, rank: _Rank) -> "_Piece":
        return self if self.rank >= rank else _Piece(f"({self.text})", _Rank.CLOSED)

    @property
    def operand(self) -> str:
        """As an operand of ^, _ or ÷, whose brackets are not drawn."""
        return self.at_least(_Rank.TOKEN).text


def notation(tree: Node, inline: bool = False) -> str:
    return _show(tree, inline).text


def _show(node: Node, inline: bool) -> _Piece:
    """`inline` asks for slashes: a stacked fraction in an exponent is too small to read."""
    match node:
        case Numeral(_, value):
            return _number(value)
        case Letter(_, name):
            return _Piece(name, _Rank.CLOSED if "_" in name else _Rank.TOKEN)
        case Sum():
            return _sum(node, inline)
        case Product():
            return _product(node, inline)
        case Power():
            return _power(node, inline)
    assert isinstance(node, Call)
    return _call(node, inline)


def _number(value: float) -> _Piece:
    digits = Decimal(repr(value)).normalize()
    exponent = digits.adjusted()
    if exponent in _PLAIN_EXPONENTS:
        return _Piece(f"{digits:f}", _Rank.TOKEN)
    scale = f"10^{exponent}" if exponent > 0 else f"10^(−{-exponent})"
    mantissa = digits.scaleb(-exponent)
    return _Piece(scale, _Rank.POWER) if mantissa == 1 else _Piece(f"{mantissa:f}·{scale}", _Rank.PRODUCT)


def _sum(node: Sum, inline: bool) -> _Piece:
    text = ""
    for sign, term in node.terms:
        piece = _show(term, inline)
        if sign == "-" or (text and piece.text.startswith("−")):
            piece = piece.at_least(_Rank.FRACTION)
        if sign == "-":
            text += f" − {piece.text}" if text else f"−{piece.text}"
        else:
            text += f" + {piece.text}" if text else piece.text
    return _Piece(text, _Rank.SUM)


def _factors(node: Product) -> Iterator[tuple[str, Node]]:
    for sign, factor in node.factors:
        if isinstance(factor, Product) and all(inner == "*" for inner, _ in factor.factors):
            yield from ((sign, inner) for _, inner in _factors(factor))
        else:
            yield sign, factor


def _product(node: Product, inline: bool) -> _Piece:
    """Factors and the divisors that follow them make one fraction: a b / c / d * e is (a b)÷(c d) e."""
    fractions: list[tuple[list[_Piece], list[_Piece]]] = []
    for sign, factor in _factors(node):
        if not fractions or (sign == "*" and fractions[-1][1]):
            fractions.append(([], []))
        fractions[-1][sign == "/"].append(_show(factor, inline))
    pieces: list[_Piece] = []
    for above, below in fractions:
        pieces += [_fraction(_side_by_side(above, inline), _side_by_side(below, inline), inline)] if below else above
    return _side_by_side(pieces, inline)


def _fraction(above: _Piece, below: _Piece, inline: bool) -> _Piece:
    if inline:
        return _Piece(f"{above.at_least(_Rank.PRODUCT).text}/{below.at_least(_Rank.POWER).text}", _Rank.FRACTION)
    return _Piece(f"{above.operand}÷{below.operand}", _Rank.FRACTION)


def _side_by_side(pieces: list[_Piece], inline: bool) -> _Piece:
    if len(pieces) == 1:
        return pieces[0]
    pieces = [piece.at_least(_Rank.PRODUCT if inline else _Rank.FRACTION) for piece in pieces]
    text = pieces[0].text + "".join(_joint(left, right) + right.text for left, right in pairwise(pieces))
    return _Piece(text, min(_Rank.PRODUCT, *(piece.rank for piece in pieces)))


def _joint(left: _Piece, right: _Piece) -> str:
    """What goes between two factors."""
    if right.text[0].isdigit() or right.rank == _Rank.FRACTION or left.text == right.text[0]:
        return "·"
    if left.text[-1] == right.text[0] == "|":
        return "·"
    if "`" in (left.text[-1], right.text[0]) and not left.text[0].isdigit():  # or `w hours` would read as one name
        return "·"
    return " " if left.rank <= _Rank.POWER or '"' in (left.text[0], right.text[0]) else ""


def _power(node: Power, inline: bool) -> _Piece:
    exponent = _show(node.exponent, inline=True).operand
    match node.base:
        case Call(_, function, (argument,)) if function in _POWER_ON_NAME and exponent.isdigit():
            return _Piece(f'"{function}"^{exponent}({_show(argument, inline).text})', _Rank.POWER)
    base = _show(node.base, inline)
    # Without brackets the exponent of a root or a function would seem to belong to its argument.
    bare = base.rank >= _Rank.CLOSED and base.text[0] not in '√"'
    return _Piece(f"{base.text if bare else f'({base.text})'}^{exponent}", _Rank.POWER)


def _call(node: Call, inline: bool) -> _Piece:
    arguments = [_show(argument, inline) for argument in node.arguments]
    first = arguments[0].text
    match node.function:
        case "sqrt":
            text = f"√({first})"
        case "abs" if "|" not in first:  # bars inside bars can be paired in two ways
            text = f"|{first}|"
        case "log2" | "log10":
            text = f'"log"_{node.function.removeprefix("log")}({first})'
        case "log" if len(arguments) == 2:
            text = f'"log"_{arguments[1].operand}({first})'
        case function:
            text = f'"{function}"({", ".join(argument.text for argument in arguments)})'
    return _Piece(text, _Rank.CLOSED)
