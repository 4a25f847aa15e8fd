"""The plane of settings as an instrument, and the valley that answers its cursor."""

from collections.abc import Iterable

import numpy as np
from manim import Animation

from manim_momentum.drawing.marks import Dots, Figure, Mark, Stroke
from manim_momentum.drawing.shapes import BOLD, LINE
from manim_momentum.scenes.pictures.tuning.rate_plane import RatePlane
from manim_momentum.scenes.pictures.tuning.standing import standing
from manim_momentum.widgets import Box, Dial, Instrument, LiveTrail, World, together
from manim_momentum.widgets.dial import Tween
from manim_momentum.widgets.looks import method_label
from manim_momentum.widgets.tracking import Memo
from manim_momentum.widgets.widget import MARKERS, PATHS, Sketch
from manim_momentum.words.numbers import rounded
from optim import theory
from optim.experiments.tuning import TuningExperiment
from optim.geometry import circle
from optim.objective import Array
from optim.outcome import Outcome
from optim.rules import LinearRule, Momentum

_LENGTH = 1.5
"""The way from the start to the flag, in half-widths of the valley."""


def tour_world(runs: TuningExperiment) -> World:
    """The best momentum swings far wider than it starts, so the valley is drawn longer than it is."""
    start, stable = runs.chosen.start, [run for run in runs.tries if run.outcome is not Outcome.DIVERGED]
    paths = [*(run.positions for run in stable), *(runs.path(rule.lr, rule.gamma) for rule in runs.stops[:3])]
    half = float(max(1.8 * abs(start[1]), 1.08 * np.abs(np.vstack(paths)[:, 1]).max()))
    low, high = sorted((-1.3 * float(start[0]), 1.5 * float(start[0])))
    return World(runs.valley, Box(low, -half, high, half), start, (0, 0), 0.7, 1.4 * _LENGTH, rider_size=0.3)


class Tour(Instrument):
    """`trail` is the whole path at the cursor, and `skater` stands at its end."""

    def __init__(self, world: World, region: Box, runs: TuningExperiment) -> None:
        self._runs, self.plane = runs, RatePlane(region.inset(top=0.55), runs)
        self._lr, self._gamma = Dial(runs.settings.lr), Dial(runs.settings.gamma)
        self.dropped, self.with_rate, self.bottom_edge, self.dotted = Dial(0), Dial(0), Dial(0), Dial(1)

        self._shaded = [Dial(0) for _ in runs.tries]
        self.marked = {run.method: Dial(0) for run in runs.best_runs}
        self._rows: Memo[Array] = Memo()
        sketches = Sketch(self._dots).set_z_index(PATHS), Sketch(self._bests), Sketch(self._cursor).set_z_index(MARKERS)
        super().__init__(world, region, self.plane, Sketch(self._region_names), *sketches)
        self.trail = LiveTrail(world, self.path, "momentum")
        self.skater = standing(world, runs.best_runs[1], self.end_of_path)

    def rates(self) -> list[float]:
        """The factor by which each spring's swing or distance shrinks at a step, in the long run."""
        rule = Momentum(self._lr.value, self._gamma.value)
        return [float(theory.rate(rule, curvature)) for curvature in self._runs.settings.curvatures]

    def end_of_path(self) -> Array:
        return self.path()[-1]

    def path(self) -> Array:
        return self._rows.get(lambda: self.path_of(self._runs.tour_steps))

    def path_of(self, steps: int) -> Array:
        return self._runs.path(self._lr.value, self._gamma.value, steps)

    def to(self, rule: LinearRule, seconds: float) -> Animation:
        return together(self._lr.to(rule.lr, seconds), self._gamma.to(rule.gamma, seconds))

    def follow_ridge(self, first: float, last: float, seconds: float) -> Animation:
        """Between two shares of the best step size."""

        def move(share: float) -> None:
            rule = self._runs.on_ridge(first + share * (last - first))
            self._lr.set_value(rule.lr)
            self._gamma.set_value(rule.gamma)

        return Tween(self._lr, move, seconds)

    def shade(self, attempt: int) -> Animation:
        return self._shaded[attempt].to(1, 0.7)

    def go_live(self) -> Animation:
        return together(self.trail.appear(), self.skater.appear())

    def leave_the_ground(self) -> Animation:
        return together(self.trail.vanish(), self.skater.vanish())

    def _at(self, lr: float, gamma: float) -> list[float]:
        """A setting that is off the plane stands at its border."""
        area = self.plane.area
        return area.nearest(self.plane.project((lr, gamma))).tolist()

    def _region_names(self) -> Iterable[Mark]:
        x, y = self._at(self._lr.value, self._gamma.value)
        return self.plane.region_names(Box.around((x, y), 0.3, 0.3))

    def _dots(self) -> Iterable[Mark]:
        for run, shaded in zip(self._runs.tries, self._shaded, strict=True):
            if (share := shaded.value) and (alpha := self.dotted.value):
                place = [self._at(run.rule.lr, run.rule.gamma)]
                yield Dots(place, 0.27 * share, "text", alpha)
                yield Dots(place, 0.245 * share, self.plane.shade_at(run.rule.lr, run.rule.gamma), alpha)
        if lit := self.bottom_edge.value:
            yield Stroke([[self.plane.area.at(0, 0), self.plane.at(lit * self._runs.edge(Momentum, 0), 0)]], "gd", BOLD)

    def _bests(self) -> Iterable[Mark]:
        """Their names stand above the plane, where no settings can put them on its edge."""
        area = self.plane.area
        for side, (method, rule) in enumerate(self._runs.bests(self.plane.stiffer.value).items()):
            if alpha := self.marked[method].value:
                yield from self.plane.spot(rule, method, alpha)
                name, place = method_label(method), (area.at(side, 0)[0], self.region.top)
                yield self.letter(name, place, (side, 1), 0.33, method, alpha, (0.58, 0.38)[side] * area.width)

    def _cursor(self) -> Iterable[Mark]:
        if not (dropped := self.dropped.value):
            return
        lr, gamma = self._lr.value, self._gamma.value
        ring = (self._at(lr, gamma) + (0.6 - 0.48 * dropped) * circle(30)).tolist()
        yield Figure([Stroke([ring], "background", 2.4 * LINE), Stroke([ring], "text", 1.2 * LINE)], dropped)
        values = {"lr": rounded(lr, trim=True), "gamma": rounded(gamma, 2, trim=True)}
        text = self.style.formula("η = lr,   γ = gamma", **values)
        if self.with_rate.value:
            text = self.style.say("setting", rate=rounded(float(self._runs.rate(Momentum, lr, gamma))), **values)
        place = self.plane.area.left, self.region.top
        yield self.letter(text, place, (0, 1), 0.33, alpha=dropped, room=self.plane.area.width)
