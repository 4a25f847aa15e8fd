"""The interactive figure. Its runs are computed here, on a grid, so that the browser only looks them up."""

import base64
import json
import math
from typing import Any

import numpy as np

from manim_momentum.course.syllabus import CourseEntry
from manim_momentum.settings.spec import FilmSpec
from manim_momentum.words.numbers import number, rounded
from optim import Outcome, descend
from optim.experiments import experiment_type
from optim.experiments.in_valley import ValleySettings, tidy
from optim.objective import Array
from optim.rules import RULES
from optim.trajectory import clean_loss

MOST_STEPS = 60
"""Keeps the figures of three lessons under a megabyte."""
HALF_HEIGHT = 0.5
"""The map is in the user's variables. It reaches 1 either side of the minimum, and this far up and down."""
CONTOURS = 12
_FARTHEST = 6e4
"""Coordinates are sent as 16-bit floats."""


def figure_methods(spec: FilmSpec) -> tuple[str, ...]:
    return experiment_type(spec.lesson).figure_methods if spec.lesson else ()


def valley_of(spec: FilmSpec) -> ValleySettings:
    assert isinstance(spec.settings, ValleySettings)
    return spec.settings


def figure_inputs(spec: FilmSpec) -> list[Any]:
    valley = valley_of(spec)
    bowl = valley.bowl
    shape = bowl.curvatures, bowl.centre.tolist(), bowl.axes.tolist(), bowl.floor
    return [figure_methods(spec), valley.lr, valley.gamma, valley.start, *shape, steps_shown(valley)]


def steps_shown(valley: ValleySettings) -> int:
    return min(valley.steps, MOST_STEPS)


def map_unit(valley: ValleySettings) -> float:
    """The distance from the minimum to the side of the map, which holds the start and the wall opposite."""
    walls = np.multiply(valley.in_own_axes().start, [(1, 1), (1, -1)]) @ valley.bowl.axes
    x, y = np.abs(walls).max(axis=0).tolist()
    return float(max(1.2 * x, 1.4 * y / HALF_HEIGHT))


def grid(valley: ValleySettings) -> tuple[list[float], list[float]]:
    """Round step sizes up to ηλ = 4, past which every γ diverges, and momenta; with the lesson's own among them."""
    notch = float(f"{0.1 / valley.curvatures[1]:.2g}")
    lrs = {tidy(notch * count) for count in range(1, 41)}
    return sorted(lrs | {valley.lr}), sorted({count / 20 for count in range(20)} | {valley.gamma})


def figure_script(spec: FilmSpec) -> str:
    """A script and not JSON, because a page that is opened as a file may not fetch."""
    valley = valley_of(spec)
    lrs, gammas = grid(valley)
    data = {
        "lr": list(map(number, lrs)),
        "gamma": list(map(number, gammas)),
        "methods": {method: _table(valley, method) for method in figure_methods(spec)},
    }
    return f"showFigure({json.dumps(spec.name)}, {json.dumps(data, separators=(',', ':'))});\n"


def _table(valley: ValleySettings, method: str) -> dict[str, Any]:
    """A run for each step size at the first γ, then at the second, and so on."""
    lrs, gammas = grid(valley)
    bowl, unit, start = valley.bowl, map_unit(valley), valley.in_own_axes().start
    runs = [descend(bowl.own, RULES[method](lr, gamma), start, steps_shown(valley)) for gamma in gammas for lr in lrs]
    paths = [_drawn(run.positions @ bowl.axes / unit, run.outcome) for run in runs]
    points = np.concatenate(paths).clip(-_FARTHEST, _FARTHEST).astype("<f2")
    return {
        "points": base64.b64encode(points.tobytes()).decode(),
        "lengths": list(map(len, paths)),
        "outcomes": [run.outcome for run in runs],
        "losses": [rounded(clean_loss(run) + bowl.floor if run.stop == "steps" else np.inf) for run in runs],
    }


def _drawn(path: Array, outcome: Outcome) -> Array:
    """A diverging path ends with the step that takes it off the map for good."""
    on_map = np.flatnonzero((np.abs(path) <= (1, HALF_HEIGHT)).all(axis=1))
    return path[: on_map[-1] + 2] if outcome is Outcome.DIVERGED else path


def figure_view(entry: CourseEntry) -> dict[str, Any] | None:
    """Lengths are in the map's units."""
    if not figure_methods(entry.spec):
        return None
    valley, style, methods = valley_of(entry.spec), entry.spec.style, figure_methods(entry.spec)
    unit, (lrs, gammas) = map_unit(valley), grid(valley)
    bowl, stretch = valley.bowl, math.sqrt(valley.curvatures[1] / valley.curvatures[0])
    corners = np.array([(1, HALF_HEIGHT), (1, -HALF_HEIGHT)]) @ bowl.axes.T
    corner = float(np.hypot(corners[:, 0] / stretch, corners[:, 1]).max())
    letters = zip(("lr", "gamma", *"xy"), (*"ηγ", *bowl.objective.variables), strict=True)
    verdicts = {outcome: str(style.say(f"is_{outcome}")) for outcome in Outcome}
    result = style.compose(
        style.catalogue["page.result"], steps=steps_shown(valley), outcome="{outcome}", loss="{loss}"
    )
    return {
        "script": entry.figure_path,
        "unit": unit,
        "methods": methods,
        "labels": {name: str(style.say(name)) for name in ("gd", "minimum", *methods)},
        "words": {"result": str(result).replace(" {loss}", "\N{NO-BREAK SPACE}{loss}"), "verdicts": verdicts},
        "symbols": {key: str(style.typed(letter)) for key, letter in letters},
        "function": str(style.typed(f"f = {bowl.objective.notation}")) if bowl.objective.notation else "",
        "sliders": {"lr": (lrs.index(valley.lr), len(lrs)), "gamma": (gammas.index(valley.gamma), len(gammas))},
        "start": ((valley.start - bowl.centre) / unit).tolist(),
        "turn": math.degrees(math.atan2(bowl.axes[0, 1], bowl.axes[0, 0])),
        # The contours of a quadratic are ellipses; the outermost is drawn first.
        "contours": [(stretch * corner * ring / CONTOURS, corner * ring / CONTOURS) for ring in range(CONTOURS, 0, -1)],
        "ticks": {"x": _ticks(bowl.centre[0], unit, 0.85), "y": _ticks(bowl.centre[1], unit, 0.8 * HALF_HEIGHT)},
    }


def _ticks(middle: float, unit: float, reach: float) -> list[tuple[float, str]]:
    power = 10 ** math.floor(math.log10(unit * reach / 1.5))
    spacing = max(factor * power for factor in (1, 2, 5) if factor * power <= unit * reach / 1.5 * (1 + 1e-9))
    counts = range(math.ceil((middle - unit * reach) / spacing), math.floor((middle + unit * reach) / spacing) + 1)
    return [(float(count * spacing - middle) / unit, number(count * spacing)) for count in counts]
