"""Where the camera stands."""

from functools import partial

from manim import Animation

from manim_momentum.scenes.pictures.cancellation.stack import Stack
from manim_momentum.widgets import Arena, Runner, pause
from manim_momentum.widgets.world.camera import Shot, Subject
from optim.objective import Array


class Shots:
    def __init__(self, arena: Arena, start: Array, lengthened: int) -> None:
        self._lengthened = lengthened
        self._eye, self._flag, self._start = arena.camera, arena.flag, start
        self.room = room = arena.camera.room
        self._left, right = room.columns(1.6, 1)
        self.tray, self.side = room.inset(top=0.75), right.inset(0, 0.3, 0.1, 0.75)
        """The regions of the tray, and of an instrument beside the whole run."""

    def hops(self, skater: Runner, stop: int) -> Shot:
        """From the end of the valley, under the title."""
        hops = skater.during(0, stop), skater.run.positions[stop] * (1, 0)
        return self._eye.shot(*hops, turn=6, rise=9, room=self.room.inset(top=0.5), fill=0.92)

    def overhead(self, skater: Runner, *pushes: Subject) -> Shot:
        """It draws back if the skater would start under a reading in a corner."""
        framed = partial(self._eye.shot, turn=0, rise=90, room=self.room.inset(0.6, 1, 0.6, 1.5))
        shot = framed(*pushes)
        if self._eye.clears(shot, [corner.grown(-0.15) for corner in self._eye.corners], skater.at(0)):
            return shot
        return framed(*pushes, skater.at(0))

    def to_stack(self, stack: Stack, *steps: int, seconds: float = 0.9) -> Animation:
        """To where it lies in those of some steps that it has."""
        if not (places := [stack.places(step) for step in steps if step < len(stack.arrows)]):
            return pause(0)
        room = self.room.inset(0.4, 0.6, 0.4, 1.9)
        return self._eye.to(self._eye.from_above(*places, room=room, stretch=1 / self._lengthened, turn=0), seconds)

    def whole_map(self, *subjects: Subject) -> Shot:
        return self._eye.from_above(*subjects, self._flag, room=self.room.inset(top=0.6), turn=0)

    def beside_instrument(self, *subjects: Subject) -> Shot:
        room = self._left.inset(left=1.2, top=0.3)
        return self._eye.wide(*subjects, self._start * (1, -1), self._flag, turn=-90, rise=62, room=room)

    def under_formula(self, *subjects: Subject) -> Shot:
        return self._eye.wide(*subjects, self._flag, turn=-90, rise=62, room=self.room.inset(2.4, 0, 1, 1))
