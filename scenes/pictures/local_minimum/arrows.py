"""A ball's velocity and its push, as two arrows over it."""

from collections.abc import Iterable

import numpy as np

from manim_momentum.drawing.box import SAFE
from manim_momentum.drawing.lettering import CAPTION
from manim_momentum.drawing.marks import Dots, Mark
from manim_momentum.drawing.shapes import BOLD, arrow
from manim_momentum.widgets import Runner, Thing
from manim_momentum.widgets.widget import WORDS
from manim_momentum.widgets.world.tag import plate
from optim import Trajectory
from optim.ground import length, slope
from optim.history import between
from optim.objective import Array, Objective

_SEEN = 1.3
"""The length in the frame that the velocity is given, unless it is drawn to the scale of the ground."""


class Arrows(Thing):
    """The push is what the slope gives at the very place where the ball is, and along its path."""

    depth_in_picture = WORDS

    def __init__(
        self, ball: Runner, run: Trajectory, ground: Objective, uphill: Array, step: float | None = None
    ) -> None:
        """The push is enlarged so that it shows at `uphill`. With a `step`, the velocity there sets the scale."""
        super().__init__(ball.world)
        self._ball, self._rule, self._ground = ball, run.rule, ground
        self._places, self._moves = run.positions[:, : ground.dimension], run.velocities[:, : ground.dimension]
        self._speed = None if step is None else float(length(between(self._moves, step + 0.5))) or 1.0
        steepest = float(length(self._push_at(uphill))) / (2 * self._speed if self._speed else 1)
        self._factor = float(f"{0.45 / steepest:.1g}") if 1e-6 < steepest < 0.2 else 1.0

    def _push_at(self, place: Array) -> Array:
        return np.nan_to_num(-self._rule.lr * slope(self._ground, place))

    def extent(self) -> Array:
        return self._ball.extent()[3:4]

    def along_the_path(self, step: float, lead: float = 0.5) -> tuple[float, float]:
        """The velocity and the push, each counted toward the right of the frame. With no `lead`, the last move."""
        velocity, push = between(self._moves, step + lead), self._push_at(between(self._places, step))
        if len(push) == 1:
            return float(velocity[0]), float(push[0])
        move = self._moves[min(int(step) + 1, len(self._moves) - 1)]
        heading = move / (length(move) or 1)
        side = np.sign(heading / self.world.landscape.unit @ self.world.view.axes[0, :2])
        return float(side * length(velocity)), float(side * push @ heading)

    def draw(self) -> Iterable[Mark]:
        if self._ball.moment.fallen:
            return
        view, say = self.world.view, self.style.say
        speed, push = self.along_the_path(self._ball.clock.value)
        words = "push_is_zero" if abs(push) < 1e-7 * abs(speed) else "push_word" if self._factor > 1 else "true_push"
        left, top = view.project(self.extent()[0]).tolist()
        rows = (say("velocity_word"), speed, "momentum"), (say(words, factor=self._factor), self._factor * push, "push")
        scale = _SEEN / self._speed if self._speed else 1.3 * view.scale
        for row, (name, size, color) in enumerate(rows):
            y, reach = top + 0.35 + 0.95 * row, float(np.clip(scale * size, -5, 5))
            text = self.letter(name, (left, y + 0.24), (0.5, 0), CAPTION, color).kept_in(SAFE)
            yield from (plate(text.box.grown(-0.03)), text, Dots([(left, y)], 0.07, color))
            yield arrow((left, y), (left + reach, y), color, 2 * BOLD)
