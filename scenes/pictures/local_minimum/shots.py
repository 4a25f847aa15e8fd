"""The lesson's shots, on any function."""

from dataclasses import dataclass

import numpy as np
from manim import Animation

from manim_momentum.scenes.pictures.local_minimum.signs import keep_names_to
from manim_momentum.scenes.pictures.local_minimum.tracks import Track, at_rest
from manim_momentum.widgets import Box, Runner, together
from manim_momentum.widgets.world.camera import Shot, Subject
from manim_momentum.widgets.world.notes import PlaceNotes
from optim.dips.flats import Flat
from optim.dips.framing import landmarks
from optim.dips.way import Way


@dataclass(frozen=True)
class Shots:
    """Places on the way are given as shares: 0 is the dip, and 1 the crest beyond it."""

    track: Track
    way: Way
    places: PlaceNotes
    is_ours: bool

    def between(self, first: float, last: float, *others: Subject, turn: float = 86, top: float = 0.9) -> Shot:
        """It reaches no further back than the start."""
        first = max(first, min(float(self.way.share(self.way.start)), -0.3))
        places = [self.way.place(share) for share in np.linspace(first, last if self.way.crest is not None else 0.6, 5)]
        return self.track.showing(places, *others, turn=turn, top=top)

    def whole(self, *others: Subject, beyond: float = 1.485, turn: float = 86, top: float = 0.3) -> Shot:
        way = self.way
        places = [way.start] if self.is_ours else [*landmarks(way)]
        places.append(way.place(0.6 if way.crest is None else beyond if self.is_ours else 1.7))
        return self.track.showing(places, *others, *self.places.spots, turn=turn, top=top)

    def low(self, *others: Subject) -> Shot:
        """The dip and the crest."""
        return self.between(-0.585, 1.585, *others)

    def around(self, flat: Flat, *others: Subject, top: float = 0.9) -> Shot:
        reach = 0.13 * (self.way.focus - self.way.start)
        return self.track.showing([flat.ends[0] - reach, flat.point, flat.ends[1] + reach], *others, top=top)

    def rides(self, *balls: Runner, beyond: float = 1.485, top: float = 0.7) -> Shot:
        """All the way that they go."""
        return self.whole(*self.ways_of(*balls), *at_rest(*balls), beyond=beyond, top=top)

    def onward(self, ball: Runner, last: float, *others: Subject) -> Shot:
        """The rest of a ride, from where the clock stands."""
        if self.is_ours:
            return self.between(-0.45, 1.89, ball.during(ball.clock.value, last), *others)
        return self.whole(ball.during(ball.clock.value, min(ball.run.steps, ball.act.exit_step)), *others)

    def into_the_dip(self, *others: Subject) -> Shot:
        """This and the next two leave room above for the arrows and the rule."""
        return self.between(-0.585, 0.585, *others, top=2.1)

    def in_the_dip(self, ball: Subject) -> Shot:
        return self.between(-0.405, 0.54, *([] if self.is_ours else [ball]), turn=92, top=2.1)

    def uphill(self, *others: Subject) -> Shot:
        return self.between(-0.18, 1.315, *others, top=2.1)

    def leap(self, ball: Runner, step: int) -> Shot:
        return self.whole(ball.during(0, step), *self.ways_of(ball)[: step + 5], beyond=1.575, top=0.1)

    def beside_a_board(self, ball: Runner, room: Box) -> Shot:
        return self.track.camera.shot(ball.during(0, ball.run.steps), turn=80, rise=12, room=room, fill=0.7)

    def ways_of(self, *balls: Runner) -> list[Subject]:
        """For a shot. Our own ramp is framed by its places alone."""
        if self.is_ours:
            return []
        return [ball.at(step) for ball in balls for step in range(min(ball.run.steps, 80) + 1)]

    def move(self, shot: Shot, seconds: float) -> Animation:
        return together(self.track.camera.to(shot, seconds), keep_names_to(self.track.world, shot, self.places.things))
