"""Reads a model, and sees that no slip of the pen has made a parameter of a column."""

import re
from collections.abc import Collection
from difflib import SequenceMatcher

from optim.errors import BadInput, quote
from optim.formula.named import QUOTED, WORD, NamedFormula, parse_named
from optim.limits import MOST_PARAMETERS

SHORTEST_SLIP = 4
"""A shorter name is too like any other to be taken for a slip."""
ALIKE = 0.74
"""The share of their letters that a slip has in common with its column."""


def parse_model(text: str, columns: Collection[str], target: str) -> NamedFormula:
    """Its free names are the parameters, and its given names the columns that it reads."""
    try:
        _check_quoting(text, columns)
        model = parse_named(text, columns)
        _check_names(model, columns, target)
    except BadInput as error:
        raise BadInput(f"model: {error}") from None
    return model


def typed(column: str) -> str:
    return column if WORD.fullmatch(column) else f"`{column}`"


def _check_quoting(text: str, columns: Collection[str]) -> None:
    if "`" in (bare := QUOTED.sub("?", text)):
        return  # the parser says that it is never closed
    for column in columns:
        words = WORD.findall(column)
        # Beside columns a and b, one named a*b or log(a) does not take the meaning of the formula.
        is_formula = len(words) <= len([word for word in words if word in columns or f"{word}(" in column])
        if typed(column) != column and not is_formula and re.search(rf"(?<!\w){re.escape(column)}(?!\w)", bare):
            raise BadInput(f"The column {quote(column)} is not one word. Put it in backticks: {typed(column)}.")


def _check_names(model: NamedFormula, columns: Collection[str], target: str) -> None:
    fault = model.source.fault
    if target in model.given:
        advice = f"Write only the prediction, such as w*x + b. The loss compares it with {typed(target)}."
        raise fault(model.given[target].place, f"{typed(target)} is the target, so the model cannot read it. {advice}")
    unused = [column for column in columns if column and column not in model.given and column != target]
    for name, token in model.free.items():
        if name[1:] in unused:
            raise fault(token.place, f"{name} could be a parameter or a product. Write {name[0]}*{name[1:]}.")
        if meant := _mistyped(name, columns, unused):
            advice = f"Did you mean {typed(meant)}? If it is a parameter, give it a name less like that."
            raise fault(token.place, f"{name} is not a column. {advice}")
    if not model.given and len(model.free) > 1:
        listed = ", ".join(map(typed, unused[:12])) or "none but the target"
        raise BadInput(f"None of {', '.join(model.free)} is a column, so it reads no data. The columns are {listed}.")
    if not model.free:
        raise BadInput("It has no parameter to fit. A name that is no column is one, as w and b are in w*x + b.")
    if len(model.free) > MOST_PARAMETERS:
        raise BadInput(
            f"It has {len(model.free)} parameters; the limit is {MOST_PARAMETERS}. Log a larger model's run."
        )


def _mistyped(name: str, columns: Collection[str], unused: Collection[str]) -> str | None:
    if len(name) < SHORTEST_SLIP:
        return next((column for column in unused if column.lower() == name.lower()), None)
    # w_hours beside hours is its weight.
    others = [column for column in columns if column in unused or column not in name.split("_")]
    likeness = {column: _likeness(name, column) for column in others}
    return max(likeness, key=likeness.__getitem__) if max(likeness.values(), default=0) >= ALIKE else None


def _likeness(name: str, column: str) -> float:
    """A column is often called by its first word, without its unit."""
    ours, theirs = (re.findall(r"[^\W_]+", each[:100].lower()) for each in (name, column))
    return max(SequenceMatcher(None, "".join(ours), "".join(words)).ratio() for words in (theirs, theirs[:1]))
