"""A run as a skater in the world."""

import math
from collections.abc import Iterable
from functools import cache

import numpy as np
from manim import Animation

from manim_momentum.drawing.box import FRAME, Box
from manim_momentum.drawing.figures import skater as figure
from manim_momentum.drawing.figures.poses import MOODS
from manim_momentum.drawing.figures.skeleton import Stance
from manim_momentum.drawing.figures.solids import normalized
from manim_momentum.drawing.marks import Dots, Figure, Mark
from manim_momentum.widgets.clock import StepClock
from manim_momentum.widgets.dial import Dial, phase
from manim_momentum.widgets.direction import together
from manim_momentum.widgets.tracking import Memo
from manim_momentum.widgets.world.runner import Runner
from manim_momentum.widgets.world.world import World
from manim_momentum.words.theme import Color
from optim.objective import Array
from optim.trajectory import Trajectory

_RING = np.array([(1, 0, 0), (-1, 0, 0), (0, 0.5, 0), (0, -0.5, 0)])
_BUILD = np.array([(0, 1), (0.15, 0.5), (0.3, 0.5), (0.45, 0.5), (0.6, 1), (0.6, 0.3), (0.75, 0.4), (0.9, 0.5)])
"""How wide it is at each height."""
_PUFFS = np.array([(0.3, 0.05, 0.03), (0.42, -0.02, 0.07), (-0.3, 0.06, 0.04), (-0.44, 0, 0.08)])


class Skater(Runner):
    """A run shown as a skater. One who rolls wears a scarf, which shows the speed that it carries."""

    def __init__(self, world: World, run: Trajectory, clock: StepClock, color: Color | None = None) -> None:
        super().__init__(world, run, clock, color)
        self._clothes = self.style.theme.vivid(self.tint)
        self._moods = {name: Dial(0) for name in MOODS}
        self._body: Memo[figure.SkaterFigure] = Memo()

    def feel(self, mood: str | None, seconds: float = 0.5) -> Animation:
        """Take up one of the poses "cheer", "shrug", "weary", "peer" and "ready", or with None, let it go."""
        return together(
            super().feel(mood, seconds), *(dial.to(float(name == mood), seconds) for name, dial in self._moods.items())
        )

    def celebrate(self, seconds: float = 1.6) -> Animation:
        return together(self.feel("cheer", 0.3), super().celebrate(seconds))

    def hull(self, stance: Stance, reach: float = 0.33) -> Array:
        ring = reach * _RING @ stance.board
        levels = _BUILD[:, 0, None, None] * stance.up + _BUILD[:, 1, None, None] * ring
        return stance.contact + stance.size * np.concatenate([levels.reshape(-1, 3), stance.up[None]])

    def _posed(self) -> figure.SkaterFigure:
        stance, pose, wind, *_ = self.moment
        for name, dial in self._moods.items():
            pose = pose.toward(MOODS[name], dial.value)
        if wind is not None and wind.any():  # on a stretched map the scarf still trails behind
            wind = math.hypot(*wind) * normalized(wind * (self.world.view.stretch, 1, 1))
        return figure.SkaterFigure(stance, pose, self.world.view.around(stance.contact), self._clothes, wind)

    def silhouette(self) -> list[Array]:
        return self._body.get(self._posed).silhouette()

    def _dust(self) -> Mark:
        (contact, board, _, size), spread = self.moment.stance, self.moment.dust
        places, scales, _ = self.world.view.around(contact).locate(
            contact + size * (0.7 + 0.6 * spread) * _PUFFS @ board
        )
        radius = float(size * scales[0] * (0.02 + 0.04 * spread))
        return Dots(places.tolist(), radius, "ramp", 0.4 * math.sin(math.pi * spread))

    def draw(self) -> Iterable[Mark]:
        stance, _, _, dust, fallen = self.moment
        view = self.world.view.around(stance.contact)
        if fallen == 1 or not view.is_ahead(stance.contact):
            return
        solid = None if fallen else Box.holding(view.project(self.hull(stance, 0.17)))
        if solid and solid.gap_to(FRAME) > max(solid.width, solid.height):  # not even its arms or scarf can show
            return
        loose = stance._replace(contact=stance.contact - 0.7 * fallen * stance.size * stance.up)
        tint = cache(self.dimmed)  # many parts share a colour
        marks = [*figure.board(loose, view, self._clothes, tint), *self._body.get(self._posed).body(tint)]
        yield Figure(marks, 1 - phase(fallen, 0.8, 1), solid, self.unhidden())
        if dust and self.clock.pace.value > 0:
            yield self._dust()
