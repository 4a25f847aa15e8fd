"""What the valley is: a spot that can be moved about, with its two numbers and its height."""

from collections.abc import Iterable

import numpy as np
from manim import Animation
from numpy.typing import ArrayLike

from manim_momentum.drawing.marks import Fill, Mark, Stroke
from manim_momentum.drawing.shapes import THIN
from manim_momentum.widgets.dial import Dial
from manim_momentum.widgets.direction import after, pause, then, together
from manim_momentum.widgets.widget import PATHS
from manim_momentum.widgets.world.lines import Bracket, Line, Spot
from manim_momentum.widgets.world.tag import Tag
from manim_momentum.widgets.world.world import Thing, World
from manim_momentum.words.numbers import rounded
from manim_momentum.words.phrase import Phrase
from optim.bowl import Bowl
from optim.objective import Array


class Probe:
    def __init__(self, world: World, start: Array) -> None:
        self.world, self._start = world, start
        self._shares = Dial(1), Dial(1)
        self.spot = Spot(world, self.place)
        self.x_line = Line(world, (0, 0), lambda: self.place() * (1, 0), "along")
        self.y_line = Line(world, lambda: self.place() * (1, 0), self.place, "across")
        self.x_tag = Tag(self.x_line, lambda: self._reading("x", 0), toward=-20)
        self.y_tag = Tag(self.y_line, lambda: self._reading("y", 1), toward=70)
        self._shown = [self.x_tag, self.y_tag]
        self.slice = Slice(world, self)
        self.height = Bracket(world, lambda: self._top() * (1, 1, 0), self._top, "text")
        self.loss_tag = Tag(self.height, world.style.say("loss") + " " + world.style.formula("f"), toward=0)

    def place(self) -> Array:
        return self._start * [share.value for share in self._shares]

    def _top(self) -> Array:
        return self.world.landscape.lift(self.place())

    def _written(self, value: float, axis: int) -> str:
        """To a hundredth of the start, so that the digits can be read as they change."""
        grain = 10 ** np.floor(np.log10(abs(self._start[axis])) - 1.5)
        return rounded(round(value / grain) * grain, trim=True)

    def _reading(self, name: str, axis: int) -> Phrase:
        return self.world.style.formula(f"{name} = value", value=self._written(self.place()[axis], axis))

    def read_off(self, bowl: Bowl, seconds: float) -> Animation:
        """The spot in the user's variables, where those do not run along and across from the flag."""
        finer = int(np.abs(self._start).argmin())

        def reading() -> Phrase:
            pairs = zip(bowl.objective.variables, bowl.to_users(self.place()), strict=True)
            return self.world.style.typed(",  ".join(f"{name} = {self._written(at, finer)}" for name, at in pairs))

        self._shown = [Tag(self.spot, reading, toward=-20)]
        return together(self.spot.appear(0.2), self._shown[0].appear(), pause(seconds))

    def measure(self, seconds: float) -> Animation:
        """Go out from the flag by x, and then by y."""
        along, across = (
            together(line.grow(seconds / 2), after(seconds / 4, tag.appear()))
            for line, tag in ((self.x_line, self.x_tag), (self.y_line, self.y_tag))
        )
        return together(self.spot.appear(0.2), then(along, across))

    def unmeasure(self) -> Animation:
        return together(*(tag.vanish() for tag in self._shown))

    def raise_loss(self, seconds: float) -> Animation:
        return together(
            self.slice.appear(), self.height.grow(0.7 * seconds), after(0.7 * seconds, self.loss_tag.appear())
        )

    def to(self, shares: ArrayLike, seconds: float) -> Animation:
        """To a place given as shares of the start's x and y."""
        return together(
            *(dial.to(float(share), seconds) for dial, share in zip(self._shares, np.asarray(shares), strict=True))
        )


class Slice(Thing):
    """The cut across the valley through the probe, down to the level of no loss."""

    depth_in_picture = PATHS

    def __init__(self, world: World, probe: Probe) -> None:
        super().__init__(world)
        self.probe = probe

    def extent(self) -> Array:
        return self.world.landscape.lift(np.linspace(self.probe.place() * (1, 0), self.probe.place(), 30))

    def draw(self) -> Iterable[Mark]:
        top = self.extent()
        edge, base = (self.world.view.project(points).tolist() for points in (top, top[[-1, 0]] * (1, 1, 0)))
        return [Fill([edge + base], "background", 0.55), Stroke([base], "text", THIN, 0.7, (0.05, 0.09))]
