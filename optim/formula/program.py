"""Turns a tree into a flat list of operations, with the constant parts worked out and checked."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from optim.formula.limits import LARGEST_POWER
from optim.formula.names import CONSTANTS, FUNCTIONS, arity, slots
from optim.formula.source import Source
from optim.formula.tree import Call, Letter, Node, Numeral, Power, Product, Sum

Program = list[float | str]
"""Postfix order: a number or a variable goes on a stack, and an operation replaces its operands there."""

_OPERATORS: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
}
_OPERATIONS = _OPERATORS | FUNCTIONS


def operand_count(operation: str) -> int:
    return 2 if operation in _OPERATORS else arity(operation)


def flatten(tree: Node, variables: tuple[str, ...], source: Source) -> Program:
    """Constants are worked out in floating point, where 9^9^9 overflows at once."""
    program: Program = []
    axes = dict(zip(variables, slots(len(variables)), strict=True))
    for item, place in _postfix(tree):
        if isinstance(item, float) or item in axes:
            program.append(item if isinstance(item, float) else axes[item])
            continue
        last, operands = program[-1], program[-operand_count(item) :]
        if item == "^" and isinstance(last, float) and abs(last) > LARGEST_POWER:
            raise source.fault(place, f"The exponent {last:g} is too large; the limit is ±{LARGEST_POWER}.")
        if item == "/" and last == 0:
            raise source.fault(place, "The formula divides by zero here.")
        if all(isinstance(operand, float) for operand in operands):
            with np.errstate(all="ignore"):
                constant = float(_OPERATIONS[item](*operands))
            if not np.isfinite(constant):
                raise source.fault(place, "This part of the formula is not a finite real number.")
            program[-len(operands) :] = [constant]
        else:
            program.append(item)
    return program


def _run_on_stack(
    program: Program, values: Sequence[Any], number: Callable[[float], Any], apply: Callable[..., Any]
) -> Any:
    """Run a program on any kind of value. `number` makes one of a constant, and `apply` one of an operation."""
    named, stack = dict(zip(slots(len(values)), values, strict=True)), list[Any]()
    for item in program:
        if isinstance(item, float) or item in named:
            stack.append(number(item) if isinstance(item, float) else named[item])
        else:
            stack[-operand_count(item) :] = [apply(item, *stack[-operand_count(item) :])]
    return stack.pop()


def evaluate(program: Program, values: Sequence[Any]) -> Any:
    """With a number or an array for each variable."""
    with np.errstate(all="ignore"):
        return _run_on_stack(
            program, values, np.float64, lambda operation, *operands: _OPERATIONS[operation](*operands)
        )


def is_linear(program: Program, free: int, fixed: int) -> bool:
    """Whether it is written as a constant plus a multiple of each of its first `free` variables."""

    def degree(operation: str, *degrees: int) -> int:
        if operation in ("+", "-") or (operation == "/" and not degrees[1]):
            return max(degrees)
        return sum(degrees) if operation == "*" else 2 * any(degrees)

    return _run_on_stack(program, [1] * free + [0] * fixed, lambda _: 0, degree) <= 1


def with_fixed_parts_apart(program: Program, free: int, fixed: int) -> tuple[Program, list[Program]]:
    """The largest parts that hold no free variable, as programs, and the rest with those parts as its fixed ones."""
    names, parts = slots(free + fixed), list[Program]()

    def has_free(part: Program) -> bool:
        return any(item in names[:free] for item in part)

    def set_apart(part: Program) -> Program:
        if has_free(part) or isinstance(part[-1], float):
            return part
        if part not in parts:
            parts.append(part)
        return [slots(free + len(parts))[free + parts.index(part)]]

    def join(operation: str, *operands: Program) -> Program:
        is_mixed = any(map(has_free, operands))
        return [*(item for operand in operands for item in (set_apart(operand) if is_mixed else operand)), operation]

    return _run_on_stack(program, [[name] for name in names], lambda number: [number], join), parts


def _postfix(node: Node) -> Iterator[tuple[float | str, int]]:
    match node:
        case Numeral(place, value):
            yield value, place
        case Letter(place, name):
            yield CONSTANTS.get(name, name), place
        case Sum(place, parts) | Product(place, parts):
            yield from _postfix(parts[0][1])
            if parts[0][0] == "-":
                yield from ((-1.0, place), ("*", place))
            for sign, part in parts[1:]:
                yield from _postfix(part)
                yield sign, part.place
        case Power(place, base, exponent):
            yield from _postfix(base)
            yield from _postfix(exponent)
            yield "^", place
        case Call(place, "log", (argument, base)):
            for part in (argument, base):
                yield from _postfix(part)
                yield "log", place
            yield "/", place
        case Call(place, function, arguments):
            for count, argument in enumerate(arguments, start=1):
                yield from _postfix(argument)
                if count >= arity(function):  # max(a, b, c) is max(max(a, b), c)
                    yield function, place
