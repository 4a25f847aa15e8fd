"""Guesses the roles of columns that have no names, from their numbers."""

from collections.abc import Mapping

import numpy as np

from optim.objective import Array
from optim.recorded.columns import Columns
from optim.tables import Table, TableFault, is_blank


def by_position(table: Table, given: Mapping[str, list[int]]) -> Columns:
    """Columns that count upwards hold the step, and all others are parameters."""
    taken = {column for columns in given.values() for column in columns}
    pool = table.numeric if "parameters" in given else range(len(table.names))
    free = sorted(set(pool) - taken)
    values = dict(zip(free, table.numbers(free).T, strict=True))
    free = [column for column in free if not is_blank(values[column]).all()]
    if not given and (rows := len(table.lines)) <= 3 < len(free):
        cause = f"it has {rows} row(s) of {len(free)} numbers."
        raise TableFault(f"{cause} Transpose it, so that each row is one step.", table.top)
    counters = [column for column in free if counts_up(values[column])][: len(free) - (not taken)]
    parameters = given.get("parameters", [column for column in free if column not in counters])
    loss, run = (next(iter(given.get(role, [])), None) for role in ("loss", "run"))
    steps = tuple(given.get("step", counters[-1:]))  # after an index and a step column, the later one is the step
    if len(parameters) == 3 and not {"parameters", "loss"} & set(given):
        last = values[parameters[-1]]
        # Text is often saved with its loss, an array of positions seldom.
        if table.top is not None or (last[-1] < last[0] and (last >= 0).all()):
            doubt = "the last column could be the loss or a third parameter."
            raise Columns(tuple(parameters[:2]), steps, parameters[2], run).unclear(table, doubt)
    return Columns(tuple(parameters), steps, loss, run)


def default_names(count: int) -> tuple[str, ...]:
    return ("x", "y")[:count] if count <= 2 else tuple(f"θ{number + 1}" for number in range(count))


def counts_up(column: Array) -> bool:
    """Mostly rising is enough: a count that starts again must be reported, not drawn as a parameter."""
    if len(column) < 3 or not np.isfinite(column).all():
        return False
    return bool(((column >= 0) & (column == np.floor(column))).all() and (np.diff(column) > 0).mean() > 0.5)
