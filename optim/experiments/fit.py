"""Where valleys come from: a model with two parameters, fitted to data."""

from contextlib import nullcontext
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from optim.errors import BadInput, quote
from optim.experiments.base import Experiment
from optim.fitting import Fit, read_fit
from optim.fitting.basin import Basin, aspect_of, best_on
from optim.fitting.fit import MOST_EXACT_ROWS
from optim.fitting.handfuls import Handfuls
from optim.fitting.spirals import Learning, quickest
from optim.loop import check_start, descend
from optim.notices import held_back
from optim.objective import Array
from optim.outcome import NEAR, steps_to_settle
from optim.racing.kinds import File
from optim.rules import GradientDescent, Momentum
from optim.settings import Count, Decay, Number, Settings, Steps, StepSize, listed, must
from optim.trajectory import Trajectory

FEWEST_ROWS = 6
NARROW, ROUND = 10, 3
"""Ratios of the curvatures: from the first on the ground is a narrow valley, and below the second a bowl."""
FITS = 0.03
"""A model fits if at no point it is further from the best one than this share of the targets' range."""
_BOLDNESS = 1.725
"""The default step size times the steep curvature. Plain descent diverges from 2 on."""
_WILD = 30
"""A run has left the picture if its loss rises to this many times the start's."""


class FitSettings(Settings):
    data: File | None = Field(None, examples=["hours.csv"])
    """In place of the eruptions of the geyser Old Faithful, you can fit a table of your own (CSV, TSV or .npy) with 6
    to 2,000 rows. The path starts from the settings file. Give model and target with it."""
    model: str = "w*eruptions + b"
    """The model, as a formula in one column and two parameters. Any name that is not a column is a parameter. If the
    model is not linear in its parameters, ground far above the start is cut off flat. The film centres the data only if
    the model is a straight line."""
    target: str = "waiting"
    """The column that the model predicts. The loss is the mean squared error."""
    start: Annotated[tuple[Number, Number], listed] | None = Field(None, examples=[(0, 0)])
    """The parameters at the start, in the order in which the model names them. By default both are 0, unless that
    nearly fits the data already."""
    lr: StepSize | None = Field(None, examples=[0.06])
    """The step size η of both methods. By default it is a little below the largest at which plain descent is stable."""
    gamma: Decay = 0.8
    """The momentum γ, both for the model and for the small network at the end of the film."""
    steps: Steps = 60
    """How many steps each method takes on the model."""
    batch: Annotated[Count, must(lambda rows: 2 <= rows <= 64, "must be from 2 to 64 rows. Try 5.")] = 5
    """How many rows a minibatch has."""

    @model_validator(mode="after")
    def _names_its_columns(self) -> Self:
        if self.data and (missing := [name for name in ("model", "target") if name not in self.model_fields_set]):
            example = 'model = "w*hours + b" and target = "score"'
            raise ValueError(f"{missing[0]} is missing, and data needs it. Name your columns, as in {example}.")
        return self


class FitExperiment(Experiment[FitSettings]):
    Settings = FitSettings

    def __init__(self, values: FitSettings) -> None:
        super().__init__(values)
        self.fit = fit = _read(values)
        self.dots = fit.dots(fit.row_count)
        self.xs, self.ys = self.dots.inputs[:, 0], self.dots.targets
        self.basin, self.start = self._survey()
        self.drop = float(fit.objective(self.start)) - self.basin.least
        self.plain, self.momentum = self.pair = self._race()
        beyond = self.basin.best + 0.2 * (self.basin.best - self.start)
        self.window = self.basin.window(np.vstack([beyond, self.plain.positions, self.momentum.positions]), self.drop)
        on_the_wall = self.basin.best if self.is_exact else (self.basin.best + self.walks[2]) / 2
        self.handfuls = Handfuls(
            fit, self.basin, GradientDescent(self.plain.rule.lr / 2), values.batch, self.window, on_the_wall
        )

    @classmethod
    def files_read(cls, values: FitSettings) -> list[Path]:
        return [Path(values.data)] if values.data else []

    def _survey(self) -> tuple[Basin, Array]:
        fit, given = self.fit, self.settings.start
        start = check_start(fit.objective, given or (0, 0))
        basin = Basin(fit.objective, best_on(fit, self.dots, start))
        if not basin.is_a_point:
            raise BadInput(
                f"model = {quote(self.settings.model)} has no single best setting downhill from {start.tolist()}. "
                "Give a start nearer to the fit, or a model in which each parameter does something of its own."
            )
        spread = float(self.ys.var())
        if not given and fit.objective(start) < basin.least + (4 if fit.objective.is_convex else 0.5) * spread:
            reach = basin.reach(4 * spread)
            start = basin.walk(-reach, 4 * spread, basin.best[:, None] + np.outer(reach, (-9, 9)))
        if fit.objective(start) < basin.least + 0.5 * spread:
            raise BadInput(
                f"start = {quote(start.tolist())} nearly fits already, so no way down shows. Start further off."
            )
        return basin, start

    def _race(self) -> tuple[Trajectory, Trajectory]:
        values, steep = self.settings, float(self.basin.curvatures[1])
        if values.lr and values.lr * steep >= 2:
            raise BadInput(f"lr = {values.lr:g} makes plain descent diverge here. Keep it below {2 / steep:.4g}.")
        for lr in [values.lr] if values.lr else (float(f"{_BOLDNESS / steep / 2**cut:.2g}") for cut in range(40)):
            plain, momentum = (
                descend(self.fit.objective, rule, self.start, values.steps)
                for rule in (GradientDescent(lr), Momentum(lr, values.gamma))
            )
            is_tame = all(
                run.steps == values.steps and run.losses.max() < _WILD * run.losses[0] for run in (plain, momentum)
            )
            if is_tame and (values.lr or np.diff(plain.losses).max() <= 1e-9 * plain.losses[0]):
                return plain, momentum
        raise BadInput(f"lr = {lr:g} throws a run out of the valley. Try a smaller one, or leave it out.")

    @property
    def runs(self) -> dict[str, Trajectory]:
        centred = {"gd centred": self.centred_run} if self.can_centre else {}
        return {"gd": self.plain, "momentum": self.momentum, "gd minibatch": self.handfuls.run} | centred

    @cached_property
    def slope_axis(self) -> int | None:
        """Which parameter is the slope, if the model is a slope times the column plus an intercept."""
        if self.fit.objective.is_convex:
            terms = self.fit.output([(0, 0), (1, 0), (0, 1)], self.xs)
            for axis in (0, 1):
                if not terms[0].any() and (terms[1 + axis] == self.xs).all() and (terms[2 - axis] == 1).all():
                    return axis
        return None

    @property
    def is_line(self) -> bool:
        return self.slope_axis is not None

    @property
    def is_geyser(self) -> bool:
        """Whether the points are Old Faithful's waits against its eruptions."""
        return self.settings.data is None and self.fit.target == "waiting"

    @property
    def is_narrow(self) -> bool:
        return self.basin.narrowness >= NARROW

    @cached_property
    def walks(self) -> tuple[Array, Array, Array]:
        """Where walks from the best setting end: either way along the floor, and across it."""
        (along, across), basin = self.basin.directions, self.basin
        wall = max((basin.walk(way * across, 0.18 * self.drop, self.window) for way in (1, -1)), key=self._height_of)
        rise = (float(basin.objective(wall)) - basin.least) / (30 if self.is_narrow else 1)
        return basin.walk(along, rise, self.window), basin.walk(-along, rise, self.window), wall

    def _height_of(self, setting: Array) -> float:
        return float(self.fit.output(setting, self.xs).mean())

    @property
    def pivots(self) -> bool:
        """Whether along a narrow floor a line turns about a place inside the cloud, and across it leaves the cloud."""
        along, across = self.fit.output(self.basin.directions, self.xs)
        return self.is_line and self.is_narrow and along.min() < 0 < along.max() and across.min() * across.max() > 0

    def fits(self, run: Trajectory) -> bool:
        last, best = self.fit.output([run.positions[-1], self.basin.best], self.xs)
        return bool(np.abs(last - best).max() <= FITS * np.ptp(self.ys))

    @property
    def overshoots(self) -> bool:
        """Whether plain descent's first hop in a narrow valley lands on the other wall."""
        before, after = (self.plain.positions[:2] - self.basin.best) @ self.basin.directions[1]
        return self.is_narrow and bool(after * before < -0.2 * before**2)

    @property
    def creeps(self) -> bool:
        """Whether plain descent loses nearly all its height in the first third of its steps, and yet does not fit."""
        left = self.plain.losses[self.plain.steps // 3] - self.basin.least
        return self.is_narrow and bool(left < 0.05 * self.drop) and not self.fits(self.plain)

    @property
    def who_fits(self) -> str:
        return [["neither", "momentum"], ["plain", "both"]][self.fits(self.plain)][self.fits(self.momentum)]

    @property
    def is_exact(self) -> bool:
        """Whether the best model passes through every point, so that every handful agrees on it."""
        return bool(self.basin.least < (1e-6 * np.ptp(self.ys)) ** 2)

    @property
    def can_centre(self) -> bool:
        return self.is_line and bool(abs(self.xs.mean()) > 0.3 * self.xs.std())

    def _shear(self, share: float) -> Array:
        matrix, slope = np.eye(2), self.slope_axis or 0
        matrix[slope, 1 - slope] = -share * self.xs.mean()
        return matrix

    def centred(self, share: float = 1) -> Basin:
        """With this share of the mean taken from the column."""
        return self.basin.sheared(self._shear(share))

    @cached_property
    def centred_run(self) -> Trajectory:
        """From the same line, with a longer step where the gentler walls allow one."""
        lr = max(self.plain.rule.lr, float(f"{0.65 / self.centred().curvatures[1]:.2g}"))
        return descend(self.centred().objective, GradientDescent(lr), self.start @ self._shear(-1), self.settings.steps)

    @cached_property
    def centred_window(self) -> Array:
        basin, places = self.centred(), self.centred_run.positions
        return basin.window(np.vstack([places, 2 * basin.best - places]), self.drop, aspect_of(self.window))

    @property
    def centres_to_a_bowl(self) -> bool:
        return self.can_centre and self.centred().narrowness < ROUND

    @property
    def _centred_distances(self) -> Array:
        return np.linalg.norm(self.centred_run.positions - self.centred().best, axis=1)

    @property
    def centred_arrival(self) -> int:
        """The step from which the centred run stays near the best setting, or else its last."""
        return steps_to_settle(self._centred_distances, NEAR) or self.settings.steps

    @property
    def goes_straight_in(self) -> bool:
        distances = self._centred_distances
        way = np.linalg.norm(np.diff(self.centred_run.positions, axis=0), axis=1).sum()
        is_bolder = self.centred_run.rule.lr > self.plain.rule.lr
        return is_bolder and bool(distances[-1] < NEAR * distances[0] and way < 1.05 * distances[0])

    @property
    def networks(self) -> tuple[Learning, Learning]:
        """Without momentum and with it. They are trained when first asked for."""
        if not (rolling := quickest(self.settings.gamma)).is_done:
            raise BadInput(f"gamma = {self.settings.gamma:g} never lets the network learn its spirals. Try 0.8.")
        return quickest(0.0), rolling


def _read(values: FitSettings) -> Fit:
    """What the film cannot show is refused."""
    path = Path(values.data or str(files("manim_momentum.assets") / "lessons" / "fit" / "faithful.csv"))
    with nullcontext() if values.data else held_back():
        fit = read_fit(path, values.model, values.target)
    model, data = f"model = {quote(values.model)}", f"data = {quote(path.name)}"
    elsewhere = 'The lesson "race" takes more.'
    if len(fit.parameters) != 2:
        raise BadInput(
            f"{model} has {len(fit.parameters)} parameter(s), and a floor needs two, as in w*x + b. {elsewhere}"
        )
    if len(fit.columns) != 1:
        raise BadInput(f"{model} reads {len(fit.columns)} columns, and the plot shows one, as in w*x + b. {elsewhere}")
    if not FEWEST_ROWS <= fit.row_count <= MOST_EXACT_ROWS:
        raise BadInput(
            f"{data} has {fit.row_count:,} rows. Give from {FEWEST_ROWS} to {MOST_EXACT_ROWS:,}. {elsewhere}"
        )
    if values.batch >= fit.row_count:
        raise BadInput(f"batch = {values.batch} must be less than the {fit.row_count} rows of the data. Try 3.")
    dots = fit.dots(fit.row_count)
    if not (np.ptp(dots.inputs) and np.ptp(dots.targets)):
        raise BadInput(f"{data} has one value all down a column, so there is no cloud to fit. Use columns that vary.")
    return fit
