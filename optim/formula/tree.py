"""The syntax tree of a formula, in the order in which it was typed.

Sums and products hold all their parts side by side, so a long formula is not a deep one.
"""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Node:
    place: int = field(compare=False)
    """Where an error about this part points."""


@dataclass(frozen=True)
class Numeral(Node):
    value: float


@dataclass(frozen=True)
class Letter(Node):
    """e, π, or a variable by the name that is shown."""

    name: str


@dataclass(frozen=True)
class Sum(Node):
    terms: tuple[tuple[str, Node], ...]
    """Each after its sign, + or -. A negation is a sum of one term."""


@dataclass(frozen=True)
class Product(Node):
    factors: tuple[tuple[str, Node], ...]
    """Each after its sign, * or /. The first sign is *."""


@dataclass(frozen=True)
class Power(Node):
    base: Node
    exponent: Node


@dataclass(frozen=True)
class Call(Node):
    function: str
    arguments: tuple[Node, ...]
    """A second argument of `log` is its base."""


def call(place: int, function: str, arguments: list[Node]) -> Node:
    """A function applied to its arguments. Those that NumPy has for operators become the operators."""
    first, last = arguments[0], arguments[-1]
    match function:
        case "square":
            return Power(place, first, Numeral(place, 2.0))
        case "power":
            return Power(place, first, last)
        case "exp2":
            return Power(place, Numeral(place, 2.0), first)
        case "reciprocal":
            return Product(place, (("*", Numeral(place, 1.0)), ("/", first)))
        case "multiply" | "divide":
            return Product(place, (("*", first), ("*" if function == "multiply" else "/", last)))
        case "negative":
            return Sum(place, (("-", first),))
        case "add" | "subtract":
            return Sum(place, (("+", first), ("+" if function == "add" else "-", last)))
    return Call(place, function, tuple(arguments))
