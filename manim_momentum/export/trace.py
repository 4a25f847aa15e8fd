"""Runs as CSV, at full precision."""

import csv
import math
from collections.abc import Mapping
from typing import TextIO

from optim.trajectory import Trajectory


def write_trace(runs: Mapping[str, Trajectory], stream: TextIO) -> None:
    rows = csv.writer(stream, lineterminator="\n")
    rows.writerow(["run", "step", "x", "y", "loss"])
    for name, run in runs.items():
        # A spreadsheet would run a cell that begins like a formula; the apostrophe keeps it text.
        label = "'" + name if name.startswith(("=", "+", "-", "@")) else name
        rows.writerows(
            (label, step, *[*at, "", ""][:2], "" if math.isnan(loss) else loss)
            for step, at, loss in zip(
                run.step_numbers.tolist(), run.positions.tolist(), run.losses.tolist(), strict=True
            )
        )
