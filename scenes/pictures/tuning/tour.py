"""A tour of the plane of step size and momentum, with the path that each point gives."""

from functools import partial

import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.lettering import LEFT
from manim_momentum.scenes.pictures.tuning.rate_plane import PlaneCursor, RatePlane
from manim_momentum.widgets.annotations import ABOVE, Note
from manim_momentum.widgets.contour_map import ContourMap
from manim_momentum.widgets.dial import Dial
from manim_momentum.widgets.live_path import LivePath
from manim_momentum.widgets.looks import method_label, method_look
from manim_momentum.widgets.text import Label
from manim_momentum.widgets.widget import Widget
from manim_momentum.words.numbers import rounded
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.style import current_style
from optim import theory
from optim.experiments.tuning import CRAWLING, RINGING, TuningExperiment, behaviour
from optim.rules import Momentum, Nesterov, method_name


def rate_plane(region: Box, runs: TuningExperiment, kind: type[Momentum | Nesterov]) -> RatePlane:
    """Both methods' planes have the same axes and the same scale of shades."""
    method = method_name(kind(1))
    best = float(theory.worst_rate(runs.best_momentum, runs.settings.curvatures))
    title = method_label(method).colored(method)
    return RatePlane(
        region, partial(runs.rate, kind), partial(runs.edge, kind), 1.1 * runs.edge(Momentum, 1), best, method, title
    )


def best_note(plane: RatePlane, runs: TuningExperiment, rule: Momentum | Nesterov) -> Note:
    rate = float(theory.worst_rate(rule, runs.settings.curvatures))
    side = ABOVE if isinstance(rule, Momentum) else (0, 0.5)
    return Note(plane, (rule.lr, rule.gamma), current_style().say("best_rate", rate=rate), side=side)


class Tour(Widget):
    """A cursor on momentum's plane, and the path and verdicts at the cursor. `stop` is a row of the tour."""

    def __init__(self, region: Box, runs: TuningExperiment) -> None:
        super().__init__(region)
        self.runs, self.stop = runs, Dial(0)
        left, right = region.columns(1, 1.05)
        plane = rate_plane(left, runs, Momentum)
        upper, lower = right.rows(right.height - 0.36, 0.36, gap=0.02)
        stable = runs.tour_paths[CRAWLING : RINGING + 1].reshape(-1, 2)
        seen = Box.holding(np.vstack([stable, stable * (1, -1), (0, 0)]))
        window, blank = seen.grown(0.08 * seen.width, 0.06 * seen.height), Phrase.words("")
        valley = ContourMap(upper, runs.valley, window, [(0, 0)], fit="stretch", title=blank)
        path = LivePath(valley, lambda: runs.tour_paths[self._row], method_look("momentum"))
        cursor = PlaneCursor(plane, lambda: runs.tour[min(CRAWLING, self._row) : self._row + 1])
        self.add(plane, cursor, plane.warning(cursor), valley, path)
        self.add(
            Label(self._setting, valley.readout_row._replace(left=valley.area.left, bottom=upper.top - 0.34), LEFT)
        )
        for axis, place in enumerate(lower.inset(left=0.3).columns(1, 1, gap=0.1)):
            self.add(Label(partial(self._verdict, axis), place, LEFT))

    @property
    def _row(self) -> int:
        return round(self.stop.value)

    def _setting(self) -> Phrase:
        lr, gamma = self.runs.tour[self._row].tolist()
        rate = float(self.runs.rate(Momentum, lr, gamma))
        return self.style.say(
            "setting", lr=rounded(lr), gamma=f"{gamma:.3f}", rate=f"{rate:.3f}" if rate < 10 else rounded(rate)
        )

    def _verdict(self, axis: int) -> Phrase:
        name, rule = ("along", "across")[axis], Momentum(*self.runs.tour[self._row].tolist())
        verdict = behaviour(rule, self.runs.settings.curvatures[axis])
        words = self.style.say(f"it_{verdict}").colored("unstable" if verdict == "grows" else "text")
        return self.style.say(name).colored(name) + " " + words
