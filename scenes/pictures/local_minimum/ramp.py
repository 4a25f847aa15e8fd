"""A surface along x = y, as a ramp with a lane for each ball."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from manim import Animation

from manim_momentum.drawing.box import CAPTION_STRIP, SAFE
from manim_momentum.drawing.lettering import CAPTION
from manim_momentum.drawing.marks import Dots, Figure, Mark
from manim_momentum.drawing.shapes import BOLD, arrow
from manim_momentum.drawing.terrain import terrain_of
from manim_momentum.widgets import Arena, Ball, Box, Formula, Runner, Spot, StepClock, Tag, Thing, World, together
from manim_momentum.widgets.dial import phase
from manim_momentum.widgets.widget import WORDS
from manim_momentum.widgets.world.ball import RADIUS
from manim_momentum.widgets.world.camera import Shot, Subject
from manim_momentum.widgets.world.tag import plate
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.theme import Color
from optim import Objective, Trajectory
from optim.history import between
from optim.objective import Array

LANE = 0.58
"""From the ramp's middle, in units of x."""
_LONG_LENS = 0.14


class _Ball(Ball):
    """It fades where the ramp drops behind the caption."""

    def draw(self) -> Iterable[Mark]:
        for mark in super().draw():
            if isinstance(mark, Figure) and mark.solid and self.style.presentation.captions == "on":
                yield replace(mark, alpha=mark.alpha * phase(mark.solid.bottom - CAPTION_STRIP.top, -0.35, 0))
            else:
                yield mark


class Ramp(Arena):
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
        cut = Objective(lambda at: surface(at[..., [0, 0]]), lambda at: 2 * surface.gradient(at[..., [0, 0]]) * (1, 0))
        window = Box(ends[0], -1, ends[1], 1)
        floor, top = terrain_of(cut, window, knee).height(cut(np.array([(dip, 0), (crest, 0)])))
        world = World(
            cut, window, (ends[1], 1), (dip, 0), depth / float(top - floor), window.width / 2, ball_size, knee
        )
        world.camera.lenses = (_LONG_LENS,)
        super().__init__(world, (dip, 0), Ball)
        say = world.style.say
        note = say("compressed").colored("muted")
        self.note = Formula(world, note, world.camera.room.at(1, 0), (1, 0), size=0.25)

    def ball(self, run: Trajectory, side: int, clock: StepClock | None = None, color: Color | None = None) -> Runner:
        """In the near lane for `side` −1, and the far one for 1."""
        places = np.column_stack([run.positions[:, 0], np.full(run.steps + 1, side * LANE)])
        return _Ball(self.world, replace(run, positions=places), self.clock if clock is None else clock, color)

    def from_side(self, low: float, high: float, *others: Subject, turn: float = 86, top: float = 0.9) -> Shot:
        """From low down, so that a dip looks like one."""
        ground = self.world.landscape.lift([(x, y) for x in np.linspace(low, high, 12) for y in (-1, LANE)])
        above = ground + np.array([0, 0, 2.2 * RADIUS * self.world.rider_size])
        return self.camera.shot(ground, above, *others, turn=turn, rise=17, room=self.camera.room.inset(top=top))

    def sign(self, x: float, text: Phrase, toward: float) -> Animation:
        """A name at the ramp's near edge."""
        spot = Spot(self.world, (x, -1))
        return together(spot.appear(), Tag(spot, text, toward=toward).appear())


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
