"""A ball's velocity and its push, as two arrows over it."""

from collections.abc import Callable, Iterable

import numpy as np
from manim import Animation

from manim_momentum.drawing.box import SAFE
from manim_momentum.drawing.lettering import CAPTION
from manim_momentum.drawing.marks import Dots, Figure, Mark
from manim_momentum.drawing.shapes import BOLD, arrow
from manim_momentum.widgets import Dial, Runner, Thing, together
from manim_momentum.widgets.dial import phase
from manim_momentum.widgets.widget import WORDS
from manim_momentum.widgets.world.tag import plate
from optim import Trajectory
from optim.geometry import length
from optim.ground import slope
from optim.history import between
from optim.objective import Array, Objective

_SEEN = 1.3
"""The length in the frame that the velocity is given, unless it is drawn to the scale of the ground."""
_FAINT = 0.4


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
        self._factor = float(f"{0.22 / steepest:.1g}") if 1e-6 < steepest < 0.2 else 1.0
        self._arrived, self._origins = Dial(1), lambda: np.zeros((2, 3))

    def come_from(self, origins: Callable[[], Array], seconds: float) -> Animation:
        """They fly in from other arrows, which are given as `Blend.last_arrows` gives them."""
        self._origins = origins
        self._arrived.set_value(0)
        return together(self.appear(0.01), self._arrived.to(1, seconds))

    def _push_at(self, place: Array) -> Array:
        return np.nan_to_num(-self._rule.usual_lr * slope(self._ground, place))

    def extent(self) -> Array:
        return self._ball.extent()[3:4]

    def appear(self, seconds: float = 0.4) -> Animation:
        return together(super().appear(seconds), self._fade_trail(_FAINT, seconds))

    def vanish(self, seconds: float = 0.3) -> Animation:
        return together(super().vanish(seconds), self._fade_trail(1, seconds))

    def _fade_trail(self, opacity: float, seconds: float) -> Animation:
        """In a landscape the trail may wind anywhere behind the arrows, so it steps back while they are shown."""
        return self._ball.trail.fade_to_opacity(opacity, seconds) if self._ground.dimension == 2 else together()

    def _rightward(self, step: float) -> Array:
        """The direction of the move that is being made, or its opposite: whichever leads to the right of the frame."""
        if self._ground.dimension == 1:
            return np.ones(1)
        move = self._moves[min(int(step) + 1, len(self._moves) - 1)]
        heading = move / (length(move) or 1)
        return np.asarray(heading * np.sign(heading / self.world.landscape.unit @ self.world.view.axes[0, :2]))

    def blended_at(self, step: int) -> tuple[float, float]:
        """The old velocity and the push, along the move that they make together."""
        along = self._rightward(step)
        return float(self._moves[step] @ along), float(self._push_at(self._places[step]) @ along)

    def _along_the_path(self, step: float) -> tuple[float, float]:
        velocity, along = between(self._moves, step + 0.5), self._rightward(step)
        push = self._push_at(between(self._places, step))
        return float(np.sign(velocity @ along) * length(velocity)), float(push @ along)

    def draw(self) -> Iterable[Mark]:
        if self._ball.moment.fallen:
            return
        view, say = self.world.view, self.style.say
        speed, push = self._along_the_path(self._ball.clock.value)
        words = "push_is_zero" if abs(push) < 1e-7 * abs(speed) else "push_word" if self._factor > 1 else "true_push"
        left, top = view.project(self.extent()[0]).tolist()
        rows = (say("velocity_word"), speed, "momentum"), (say(words, factor=self._factor), self._factor * push, "push")
        scale = _SEEN / self._speed if self._speed else 1.3 * view.scale
        arrived, origins = self._arrived.value, self._origins()
        for row, (name, size, color) in enumerate(rows):
            y, reach = top + 0.35 + 0.95 * row, float(np.clip(scale * size, -5, 5))
            if named := phase(arrived, 0.9, 1):
                text = self.letter(name, (left, y + 0.24), (0.5, 0), CAPTION, color, named).kept_in(SAFE)
                yield Figure([plate(text.box.grown(-0.03)), Dots([(left, y)], 0.07, color)], named)
                yield text
            tail, tip, y = (arrived * np.array([left, left + reach, y]) + (1 - arrived) * origins[row]).tolist()
            yield arrow((tail, y), (tip, y), color, 2 * BOLD)
