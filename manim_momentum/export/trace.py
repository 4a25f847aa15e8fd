"""Runs as CSV, at full precision."""

import csv
import math
from collections.abc import Mapping
from operator import attrgetter
from typing import TextIO

from optim.objective import Array
from optim.trajectory import Trajectory

_USED = {"lr": attrgetter("step_sizes"), "gamma": attrgetter("gammas")}


def write_trace(runs: Mapping[str, Trajectory], stream: TextIO) -> None:
    """Where some run's η or γ changes, a further column has the value that the step from each row used."""
    changing = {name: of for name, of in _USED.items() if any(_changes(of(run)) for run in runs.values())}
    rows = csv.writer(stream, lineterminator="\n")
    rows.writerow(["run", "step", "x", "y", "loss", *changing])
    for name, run in runs.items():
        # A spreadsheet would run a cell that begins like a formula; the apostrophe keeps it text.
        label = "'" + name if name.startswith(("=", "+", "-", "@")) else name
        columns = [run.losses.tolist(), *([*of(run).tolist(), math.nan] for of in changing.values())]
        rows.writerows(
            (label, step, *[*at, "", ""][:2], *("" if math.isnan(value) else value for value in values))
            for step, at, *values in zip(run.step_numbers.tolist(), run.positions.tolist(), *columns, strict=True)
        )


def _changes(values: Array) -> bool:
    return bool(len(values)) and values.min() < values.max()
