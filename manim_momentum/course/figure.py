"""The runs of the interactive figure, computed here on a grid so that the browser only looks them up."""

import base64
import json
from typing import Any

import numpy as np

from manim_momentum.script.brief import Brief
from manim_momentum.script.numbers import number, rounded
from optim import Outcome, Trajectory, descend, quadratic
from optim.dust import clean_loss
from optim.experiments.in_valley import ValleySettings, tidy
from optim.rules import RULES

METHODS = {"valley": ("momentum",), "nesterov": ("nesterov", "momentum"), "tuning": ("momentum", "nesterov")}
"""The lessons that have a figure, and the methods that it offers."""
MOST_STEPS = 60
"""Keeps the figures of all three lessons under a megabyte."""
HALF_HEIGHT = 0.5
"""The map reaches from −1 to 1 along the valley, and this far either way across it, on the same scale."""
_FARTHEST = 6e4
"""Coordinates are sent as 16-bit floats."""


def valley_of(brief: Brief) -> ValleySettings:
    assert isinstance(brief.settings, ValleySettings)
    return brief.settings


def figure_inputs(brief: Brief) -> list[Any]:
    valley = valley_of(brief)
    return [METHODS[brief.lesson], valley.lr, valley.gamma, valley.start, valley.curvatures, steps_shown(valley)]


def steps_shown(valley: ValleySettings) -> int:
    return min(valley.steps, MOST_STEPS)


def map_unit(valley: ValleySettings) -> float:
    """The distance from the minimum to the side of the map."""
    return max(1.2 * abs(valley.start[0]), 1.4 * abs(valley.start[1]) / HALF_HEIGHT)


def grid(valley: ValleySettings) -> tuple[list[float], list[float]]:
    """Round step sizes up to ηλ = 4, past which every γ diverges, and momenta; with the lesson's own among them."""
    notch = float(f"{0.1 / valley.curvatures[1]:.2g}")
    lrs = {tidy(notch * count) for count in range(1, 41)}
    return sorted(lrs | {valley.lr}), sorted({count / 20 for count in range(20)} | {valley.gamma})


def figure_script(brief: Brief) -> str:
    """A script and not JSON, because a page that is opened as a file may not fetch."""
    valley = valley_of(brief)
    lrs, gammas = grid(valley)
    data = {
        "lr": list(map(number, lrs)),
        "gamma": list(map(number, gammas)),
        "methods": {method: _table(valley, method) for method in METHODS[brief.lesson]},
    }
    return f"showFigure({json.dumps(brief.name)}, {json.dumps(data, separators=(',', ':'))});\n"


def _table(valley: ValleySettings, method: str) -> dict[str, Any]:
    """A run for each step size at the first γ, then at the second, and so on."""
    lrs, gammas = grid(valley)
    objective, unit = quadratic(*valley.curvatures), map_unit(valley)
    window = unit * np.array([[-1, 1], [-HALF_HEIGHT, HALF_HEIGHT]])
    runs = [
        descend(objective, RULES[method](lr, gamma), valley.start, steps_shown(valley), window=window)
        for gamma in gammas
        for lr in lrs
    ]
    paths = [run.positions[: _rows_drawn(run)] / unit for run in runs]
    points = np.concatenate(paths).clip(-_FARTHEST, _FARTHEST).astype("<f2")
    return {
        "points": base64.b64encode(points.tobytes()).decode(),
        "lengths": list(map(len, paths)),
        "outcomes": [run.outcome for run in runs],
        "losses": [rounded(clean_loss(run) if run.stop == "steps" else np.inf) for run in runs],
    }


def _rows_drawn(run: Trajectory) -> int:
    """A diverging path ends with the step that takes it off the map for good."""
    return (run.exit_step if run.outcome is Outcome.DIVERGED and run.exit_step else run.steps) + 1
