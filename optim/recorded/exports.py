"""Experiment trackers export tables of their own shapes. Here those get a row for each run and step."""

import re
from collections import defaultdict

import numpy as np

from optim.recorded.vocabulary import RUNS, STEPS, Role, key, role
from optim.tables import BLANK, Table, is_blank
from optim.tables.arrays import ArrayTable
from optim.tables.table import check_size

_SERIES = re.compile(r"(?:(?:Name|Group): )?(?P<run>.+) - (?P<metric>.+?)(?P<band>__M(?:IN|AX))?", re.DOTALL)
_TAGS = ("tag", "key", "metric", "metric name")


def reshaped(table: Table) -> Table:
    return (table.has_header and (_from_chart(table) or _from_tags(table))) or table


def _from_chart(table: Table) -> Table | None:
    """A chart of Weights & Biases has its x axis, and then `RUN - METRIC` for each line, with __MIN and __MAX."""
    series = {column: match for column, name in enumerate(table.names) if (match := _SERIES.fullmatch(name))}
    is_known = [role(key(match["metric"])) in (Role.LOSS, Role.PARAMETER, Role.OTHER) for match in series.values()]
    is_bare_chart = table.names[0] == "Step" and len(series) == len(table.names) - 1 and all(is_known)
    if not (is_bare_chart or any(match["band"] for match in series.values())):
        return None
    shared = sorted(table.numeric - set(series))  # the x axis, unless it is a clock time
    has_steps = any(key(table.names[column]) in STEPS for column in shared)
    runs: dict[str, dict[str, int]] = defaultdict(dict)
    for column, match in series.items():
        if not match["band"] and not (match["metric"] == "_step" and has_steps):
            runs[match["run"]][match["metric"]] = column
    return _stacked(table, shared, runs) if runs else None


def _stacked(table: Table, shared: list[int], runs: dict[str, dict[str, int]]) -> Table | None:
    """Each run keeps the rows in which it has a value."""
    metrics = list(dict.fromkeys(metric for columns in runs.values() for metric in columns))
    used = [*shared, *(column for columns in runs.values() for column in columns.values())]
    check_size(len(table.lines) * len(runs), len(metrics))
    cells = dict(zip(used, table.numbers(used).T, strict=True)) | {-1: np.full(len(table.lines), BLANK)}
    values = np.array([[cells[columns.get(metric, -1)] for columns in runs.values()] for metric in metrics])
    run, row = np.nonzero(~is_blank(values).all(axis=0))
    names = ["run", *(table.names[column] for column in shared), *metrics]
    fields = [np.array(list(runs))[run], *(cells[column][row] for column in shared), *values[:, run, row]]
    return ArrayTable(names, fields, table.lines[row], table.top) if len(row) else None


def _from_tags(table: Table) -> Table | None:
    """TensorBoard's and MLflow's data frames have one row for each value, with a tag that says what it is."""
    places = {key(name): column for column, name in enumerate(table.names)}
    tag, step, run = (next((places[name] for name in names if name in places), None) for names in (_TAGS, STEPS, RUNS))
    if tag is None or step is None or "value" not in places or tag in table.numeric or "x" in places:
        return None
    steps, values = table.numbers([step, places["value"]]).T
    tags = np.array(table.texts(tag))
    names = list(dict.fromkeys(tags.tolist()))
    check_size(len(tags), len(names))
    fields = {table.names[step]: steps} | ({} if run is None else {table.names[run]: np.array(table.texts(run))})
    fields |= {name: np.where(tags == name, values, BLANK) for name in names if name not in fields}
    order = np.argsort(steps, kind="stable")
    return ArrayTable(list(fields), [field[order] for field in fields.values()], table.lines[order], table.top)
