"""A surface along x = y, as a ramp with a lane for each ball."""

from collections.abc import Iterable

import numpy as np

from manim_momentum.drawing.box import SAFE
from manim_momentum.drawing.lettering import CAPTION
from manim_momentum.drawing.marks import Dots, Mark
from manim_momentum.drawing.shapes import BOLD, arrow
from manim_momentum.widgets import Formula, Runner, Thing
from manim_momentum.widgets.widget import WORDS
from manim_momentum.widgets.world.ramp import Ramp
from manim_momentum.widgets.world.tag import plate
from optim import Objective, Trajectory
from optim.history import between
from optim.objective import Array


class Cut(Ramp):
    """Heights are true for losses below the `knee`. The `crest` stands `depth` above the `dip`, in units of x."""

    def __init__(
        self,
        surface: Objective,
        ends: tuple[float, float],
        dip: float,
        crest: float,
        depth: float,
        knee: float,
        ball_size: float,
    ) -> None:
        cut = Objective(lambda at: surface(at[..., [0, 0]]), lambda at: 2 * surface.gradient(at), 1)
        super().__init__(cut, ends, dip, ends[1] - ends[0], depth, ball_size, knee, rise=(dip, crest))
        note = self.world.style.say("compressed").colored("muted")
        self.note = Formula(self.world, note, self.camera.room.at(1, 0), (1, 0), size=0.25)


def at_rest(*balls: Runner) -> list[Array]:
    """For a shot: where their runs end, of those balls that are still on the ramp by then."""
    return [ball.at(ball.run.steps) for ball in balls if ball.act.exit_step >= ball.run.steps]


class Arrows(Thing):
    """Over a ball: its velocity, and the push that the slope gives at the very place where it is."""

    depth_in_picture = WORDS

    def __init__(self, ball: Runner, run: Trajectory, dip: float, crest: float) -> None:
        super().__init__(ball.world)
        self._ball, self._run, self._dip = ball, run, dip
        steepest_uphill = abs(self._push_at((dip + crest) / 2))
        self._factor = float(f"{0.45 / steepest_uphill:.1g}") if 1e-6 < steepest_uphill < 0.2 else 1.0

    def _push_at(self, x: float) -> float:
        run = self._run
        assert run.objective is not None
        return float(-run.rule.lr * (1 - run.rule.gamma) * run.objective.gradient(np.array([x, x]))[0])

    def extent(self) -> Array:
        return self._ball.extent()[3:4]

    def draw(self) -> Iterable[Mark]:
        if self._ball.moment.fallen:
            return
        step, view, say = self._ball.clock.value, self.world.view, self.style.say
        x, speed = float(between(self._run.positions, step)[0]), float(between(self._run.velocities, step + 0.5)[0])
        push = say("push_is_zero") if abs(x - self._dip) < 1e-6 else say("push_word", factor=self._factor)
        left, top = view.project(self.extent()[0]).tolist()
        rows = (say("velocity_word"), speed, "momentum"), (push, self._factor * self._push_at(x), "push")
        for row, (name, length, color) in enumerate(rows):
            y, reach = top + 0.35 + 0.95 * row, float(np.clip(view.scale * length, -5, 5))
            words = self.letter(name, (left, y + 0.24), (0.5, 0), CAPTION, color).kept_in(SAFE)
            yield from (plate(words.box.grown(-0.03)), words, Dots([(left, y)], 0.07, color))
            yield arrow((left, y), (left + reach, y), color, 2 * BOLD)
