"""A ball's velocity and the push that it feels, as two arrows that ride above it."""

from collections.abc import Callable, Iterable

import numpy as np

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.lettering import LABEL
from manim_momentum.drawing.marks import Dots, Mark
from manim_momentum.drawing.shapes import BOLD, arrow
from manim_momentum.widgets.dial import Dial, phase
from manim_momentum.widgets.hill import RollingBall
from manim_momentum.widgets.surface_balls import SurfaceBall
from manim_momentum.widgets.widget import WORDS, Widget
from optim.history import between
from optim.trajectory import Trajectory


class MotionArrows(Widget):
    """The run's fastest move is drawn `longest`. The push is far smaller, and magnified by a stated factor.

    Only the x parts are shown.
    """

    depth_in_picture = WORDS

    def __init__(
        self,
        ball: RollingBall | SurfaceBall,
        run: Trajectory,
        clock: Dial,
        longest: float,
        named: bool,
        avoid: Callable[[], list[Box]] = list,
    ) -> None:
        super().__init__(ball.box)
        self.ball, self.run, self.clock, self.named = ball, run, clock, named
        self._avoid = avoid
        rows = (run.exit_step or run.steps) + 1
        self._scale = longest / max(float(np.abs(run.velocities[:rows, 0]).max()), 1e-12)
        first_push = float(run.pushes[0, 0]) or 1e-12
        self._factor = float(f"{max(3.8 * longest / self._scale / abs(first_push), 1):.1g}")
        self._push_per_slope = self._factor * first_push / float(run.gradients[0, 0])

    def draw(self) -> Iterable[Mark]:
        if (center := self.ball.place()) is None:
            return
        step, run = self.clock.value, self.run
        assert run.objective is not None
        push = self._push_per_slope * float(run.objective.gradient(run.at(step))[0])
        for row, (name, color, length) in enumerate(
            [("push", "push", push), ("velocity", "momentum", float(between(run.velocities, step)[0]))]
        ):
            x, y = float(center[0]), float(min(center[1], self.box.top - 1.3)) + 0.42 + 0.36 * row
            tip = min(max(x + self._scale * length, self.box.left), self.box.right)
            yield from (Dots([(x, y)], 0.05, color), arrow((x, y), (tip, y), color, 1.2 * BOLD))
            if self.named:
                text = self.style.say(
                    "push_is_zero" if name == "push" and abs(push) < 1e-9 else f"{name}_word", factor=self._factor
                )
                label = self.letter(text, (min(x, tip) - 0.2, y), (1, 0.5), LABEL, color)
                if label.box.left < self.box.left + 0.6:
                    label = self.letter(text, (max(x, tip) + 0.2, y), (0, 0.5), LABEL, color)
                label = label.kept_in(self.box)
                label.alpha = phase(min((label.box.gap_to(box) for box in self._avoid()), default=1), 0, 0.06)
                yield from label.on_plate()
