"""Your own scene from the public widgets and ordinary Manim objects: `momentum render examples/custom_scene.py`."""

from manim import Circle, Create

from manim_momentum import Lesson, beat
from manim_momentum.widgets import Box, ContourMap, LossPlot, Readouts, StepClock, Tracks
from optim import Adam, Nesterov, descend
from optim.functions import HIMMELBLAU


class TwoMinima(Lesson):
    settings = {"title": "Same start, different ends"}

    @beat
    def race(self) -> None:
        self.runs = [descend(HIMMELBLAU, rule, (0, -3.2), 120) for rule in (Nesterov(0.002, 0.9), Adam(0.5))]
        left, right = self.picture.columns(1.2, 1)
        clock, loss = StepClock(), LossPlot(right, self.runs)
        self.map = ContourMap(left, HIMMELBLAU, Box(-5, -5, 5, 4))
        paths, readouts = Tracks.on_map(self.map, self.runs, clock), Readouts(loss.readout_row, self.runs, clock)
        self.stage(self.map, paths, loss, loss.curves(self.runs, clock), readouts)
        self.caption("[nesterov|Nesterov] and [adam|Adam] set out from one point.")
        self.play(clock.race(120, seconds=6))

    @beat
    def ends(self) -> None:
        self.caption("They end at {x = first} and {x = second}.", first=self.runs[0].end[0], second=self.runs[1].end[0])
        rings = [Circle(0.3, color="WHITE").move_to([*self.map.at(*run.end), 0]) for run in self.runs]
        self.play(*map(Create, rings))
        self.hold()
