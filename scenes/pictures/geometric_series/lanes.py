"""Skaters on level ground, one lane each, with the distance that they cover."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.figures.flat import flat_skater, riding
from manim_momentum.drawing.lettering import LABEL, SMALL
from manim_momentum.drawing.marks import Mark, Panel
from manim_momentum.drawing.shapes import HAIR, line
from manim_momentum.scenes.pictures.geometric_series.series_bars import term_color
from manim_momentum.widgets.axis import Axis
from manim_momentum.widgets.clock import StepClock
from manim_momentum.widgets.dial import phase
from manim_momentum.widgets.looks import method_look
from manim_momentum.widgets.route import Look
from manim_momentum.widgets.widget import Widget
from manim_momentum.words.numbers import rounded
from optim.history import between
from optim.objective import Array

_MOST_BARS = 60


class Lanes(Widget):
    """The paths are plain descent's and momentum's distances. The ground under each step is painted as a bar."""

    def __init__(self, region: Box, paths: Sequence[Array], clock: StepClock) -> None:
        super().__init__(region)
        self.paths, self.clock = paths, clock
        self.looks = method_look("gd"), method_look("momentum")
        self.track = region.inset(left=0.6, right=0.8, bottom=0.4)
        self.unit = self.track.width / max(max(float(path[-1]) for path in paths), 2)

    def draw(self) -> Iterable[Mark]:
        box, track = self.box, self.track
        for value, text in Axis(0, track.width / self.unit, whole=True).ticks(10):
            x = track.left + self.unit * value
            yield line((x, track.bottom - 0.05), (x, track.top - 0.4), "grid", HAIR)
            yield self.letter(text, (x, box.bottom), (0.5, 0), SMALL, "muted")
        for lane, path, look in zip(track.rows(*[1] * len(self.paths)), self.paths, self.looks, strict=True):
            yield from self._lane(lane, path, look)

    def _lane(self, lane: Box, path: Array, look: Look) -> Iterable[Mark]:
        step = self.clock.value
        ground = Box(self.box.left, lane.bottom, self.box.right, lane.bottom + 0.26)
        now = float(between(path, step))
        assert look.name is not None
        yield Panel(ground, self.style.theme.mix("high", "low", 0.55), radius=0.04)
        covered = self.style.say(
            "covered", distance=rounded(float(path[min(self.clock.step, len(path) - 1)]), trim=True)
        )
        yield self.letter(look.name + ": " + covered, (self.box.left, lane.top), (0, 1), LABEL, look.color)
        ends = lane.left + self.unit * np.r_[path[: min(math.ceil(step), _MOST_BARS)], now]
        for power, (left, right) in enumerate(zip(ends[:-1].tolist(), ends[1:].tolist(), strict=True)):
            if right - left > 0.004:
                yield Panel(
                    ground._replace(left=left, right=right - min(0.025, (right - left) / 4)),
                    term_color(self, power),
                    radius=0.03,
                )
        speed = math.tanh(1.5 * float(between(path, step + 0.2) - between(path, max(step - 0.2, 0))) / 0.4) * phase(
            step, 0, 0.1
        )
        place, height = complex(lane.left + self.unit * now, ground.top), min(lane.height - 0.65, 1.7)
        yield flat_skater(place, complex(height), riding(speed, step / 0.6), look.color, speed)
