"""A lesson for the tests of the machinery, which does not change when a real film is recut."""

from manim_momentum import Lesson, beat, loop
from manim_momentum.widgets import Box, ContourMap, StepClock, Tracks
from optim import GradientDescent, descend
from optim.functions import VALLEY

RUN = descend(VALLEY, GradientDescent(0.016), (150, 75), 50)


class Short(Lesson):
    """It has the valley's title, and its question before the second beat."""

    name = "valley"

    @beat
    def descent(self):
        self.clock, self.map = StepClock(), ContourMap(self.picture, VALLEY, Box(-60, -90, 170, 90))
        self.stage(self.map, Tracks.on_map(self.map, [RUN], self.clock))
        self.caption("It sets off.")
        self.caption("It swings to and fro.", self.clock.run(5, 1.3))

    @loop
    def race(self):
        self.caption("It comes to rest.", self.clock.run(RUN.steps, 1.7))
        self.caption("That is all.")
