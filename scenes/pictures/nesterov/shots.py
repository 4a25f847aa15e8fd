"""Where the camera stands."""

from functools import partial

from manim import Animation

from manim_momentum.drawing.box import FRAME, Box
from manim_momentum.scenes.pictures.nesterov.ghost import reach_of
from manim_momentum.widgets import Arena, Runner, then
from manim_momentum.widgets.world.camera import Shot, Subject
from optim.objective import Array
from optim.outcome import Outcome

_ROOMY_FIGURE = 3.0
"""In a shot whose figures are this tall, the rows of arrows under them are well apart."""


class Shots:
    def __init__(self, arena: Arena, start: Array) -> None:
        self._world, self._eye, self._flag, self._start = arena.world, arena.camera, arena.flag, start

    def places(self, rider: Runner, last: int) -> Array:
        """Of its first steps, held to the ground that there is."""
        return self._world.window.nearest(rider.run.positions[: last + 1])

    def half_pipe(self, *subjects: Subject, top: float = 0.7) -> Shot:
        return self._eye.shot(*subjects, turn=0, rise=6, room=self._eye.room.inset(0.6, 0.3, 0.6, top))

    def close(self, *subjects: Subject) -> Shot:
        """The half-pipe, which draws back if the start would be out of the picture."""
        shot = self.half_pipe(*subjects, top=0.45)
        if FRAME.grown(-0.2).contains(shot().project(self._world.landscape.lift(self._start))):
            return shot
        return self.half_pipe(*subjects, self._start, top=0.45)

    def left_to_right(self, *subjects: Subject, room: Box | None = None) -> Shot:
        """The way along the valley reads like the time axis of a plot."""
        return self._eye.shot(*subjects, self._flag, turn=-90, rise=68, room=room or self._eye.room.inset(top=0.2))

    def swoop_to(self, shot: Shot) -> Animation:
        """Between the half-pipe and the view from the side, by way of the whole valley, to keep one's bearings."""
        whole = self._eye.shot(self._start * [(1, 1.1), (1, -1.1)], self._flag, turn=-8, rise=48)
        return then(self._eye.to(whole, 1.2), self._eye.to(shot, 1.5))

    def overcorrections(self, skater: Runner, steps: range) -> tuple[Shot, float]:
        """A shot of some slow steps, and how far the rows of their arrows must be spread in it."""
        framed = partial(self.half_pipe, skater.during(0, steps.stop), top=0.2)
        spread = max(_ROOMY_FIGURE / (self._world.rider_size * framed(*reach_of(skater, steps[:1]))().scale), 1)
        return framed(*reach_of(skater, steps[:2], spread)), spread

    def finish(self, rolling: Runner, last: int) -> Shot:
        """On momentum's way alone, once its rival has gone."""
        room = self._eye.room.inset(0, 0.3, 0, 0.3)
        return self._eye.shot(rolling.during(0, last), self._flag, turn=-40, rise=34, room=room)

    def rematch(self, rolling: Runner, looking: Runner, last: int) -> Shot:
        """If momentum stays in the valley, only Nesterov's first steps need to be seen."""
        seen = last if rolling.run.outcome is Outcome.DIVERGED else 5
        held = rolling.during(0, last), looking.during(0, seen), self.places(looking, 4), self._flag
        return self._eye.shot(*held, turn=-6, rise=60, room=self._eye.room.inset(top=0.5))
