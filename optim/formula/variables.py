"""Decides which names are the variables, and in which order. A name that may be a constant is never taken for one."""

from collections.abc import Sequence

from optim.errors import BadInput
from optim.formula.names import VARIABLES
from optim.formula.source import Source
from optim.formula.symbols import parts, spelt
from optim.formula.tokens import Token

_GRID = ("`xx`", "`yy`")
_PAIRS = (VARIABLES, _GRID, *map(tuple, ("wb", "ab", "mb", "uv", "pq", "st", "αβ", "θφ", "μσ")))
"""Names that need no left side, in the order of the axes."""
_AT_MOST_TWO = "A function can have one or two variables. Write the others as numbers."


def choose_variables(source: Source, declared: Sequence[Token] | None, used: Sequence[Token]) -> tuple[str, ...]:
    """`used` has the first use of each name."""
    if declared is None:
        return _undeclared(source, used)
    names = tuple(token.text for token in declared)
    if len(names) > 2 or len(set(names)) < len(names):
        raise source.fault(declared[-1].place, _AT_MOST_TWO if len(names) > 2 else "This name is given twice.")
    if len(names) == 1 and _stem_of_series(used) == names[0]:
        return _series(source, used)
    for token in used:
        if token.text not in names:
            raise _lost_power(source, token) or source.fault(
                token.place, f"The left side does not take {spelt(token.text)}. Add it there, or write it as a number."
            )
    return names


def _undeclared(source: Source, used: Sequence[Token]) -> tuple[str, ...]:
    names = [token.text for token in used]
    if set(names) <= set(VARIABLES):
        return VARIABLES if "y" in names else VARIABLES[:1]
    if _stem_of_series(used):
        return _series(source, used)
    if set(map(str.lower, names)) & set(_GRID) and not any(sign in source.text for sign in ("^", "*", "np.")):
        raise source.fault(used[0].place, "xx and yy could be names or squares. Begin with f(xx, yy) =, or write x^2.")
    if len(names) == 1 and names[0].lower() != _GRID[1]:
        return (names[0],)
    for pair in _PAIRS:
        if sorted(map(str.lower, names)) == sorted(pair):
            return tuple(sorted(names, key=lambda name: pair.index(name.lower())))
    raise _unclear(source, used)


def _stem_of_series(used: Sequence[Token]) -> str | None:
    stems = {stem if index is not None else None for stem, index in (parts(token.text) for token in used)}
    return stems.pop() if len(stems) == 1 else None


def _series(source: Source, used: Sequence[Token]) -> tuple[str, ...]:
    ordered = sorted(used, key=lambda token: parts(token.text)[1] or 0)
    indices, last = [parts(token.text)[1] for token in ordered], ordered[-1]
    # Alone, x[1] is the second variable in Python and the first in R.
    if indices in ([0], [0, 1], [1, 2]) or (indices == [1] and source.text[last.end - 1] != "]"):
        return tuple(token.text for token in ordered)
    if indices[0] in (0, 1) and len(indices) > 2:
        raise source.fault(last.place, _AT_MOST_TWO)
    stem = spelt(parts(last.text)[0])
    advice = f"Number the variables 0 and 1, or 1 and 2, or begin with their names, as in f({stem}_1, {stem}_2) ="
    raise _lost_power(source, last) or source.fault(last.place, advice)


def _unclear(source: Source, used: Sequence[Token]) -> BadInput:
    stray = next(token for token in used if token.text not in VARIABLES)
    names = sorted(spelt(token.text) for token in used)
    if len(names) > 2:
        cause = f"The formula has the names {', '.join(names[:6])}. {_AT_MOST_TWO}"
    else:
        name = spelt(stray.text)
        cause = f"Is {name} a variable? Then begin with f({', '.join(names)}) =. If not, write it as a number."
    return _lost_power(source, stray) or source.fault(stray.place, cause)


def _lost_power(source: Source, token: Token) -> BadInput | None:
    """x² often becomes x2 when it is pasted."""
    typed = source.text[token.place : token.end]
    if len(typed) == 2 and typed[0] in VARIABLES and typed[1] in "23456789":
        return source.fault(token.place, f"{typed} is ambiguous. Write {typed[0]}^{typed[1]} or {typed[0]}*{typed[1]}.")
    return None
