"""The one camera of a world: its named shots, and the moves between them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from hashlib import sha256
from typing import NamedTuple, Protocol, runtime_checkable
from weakref import WeakKeyDictionary

import numpy as np
from manim import Animation
from numpy.typing import ArrayLike

from manim_momentum.drawing.box import FRAME, Box
from manim_momentum.drawing.landscape import Landscape
from manim_momentum.drawing.terrain import Terrain
from manim_momentum.drawing.view import LENS, View
from manim_momentum.widgets.dial import Dial, Tween
from manim_momentum.widgets.tracking import Memo, tracked
from manim_momentum.widgets.world.following import Moving, gliding
from manim_momentum.widgets.world.framing import above_ground, as_drawn, eye_of, fitted, hidden_share, lift_needed
from optim.objective import Array

Shot = Callable[[], View]
_OVERHANG = 0.3
"""How far beyond its room a shot lets a figure reach that is drawn larger than life."""
_found: WeakKeyDictionary[Terrain, dict[tuple[object, ...], View]] = WeakKeyDictionary()
"""The views that have been searched for on a terrain. Each playing of a film asks for the same ones."""


@runtime_checkable
class HasExtent(Protocol):
    def extent(self) -> Array:
        """Points, in the landscape's units, that a shot of it must hold."""


Subject = HasExtent | ArrayLike
"""Something in the world, places as (x, y), or points of the landscape such as a rider's `during` gives."""


class _Move(NamedTuple):
    before: Shot
    after: Shot
    lift: float = 0.0
    """How far the camera rises on the way, to look over ground that would come between."""


def _arch(share: float) -> float:
    return math.sin(math.pi * share) ** 0.75


def points_of(landscape: Landscape, subjects: Sequence[Subject]) -> Array:
    arrays = (
        each.extent() if isinstance(each, HasExtent) else np.atleast_2d(np.asarray(each, float)) for each in subjects
    )
    return np.vstack([array if array.shape[1] == 3 else landscape.lift(array) for array in arrays])


class Camera:
    """The camera of a world. A shot frames its subjects by itself.

    Angles are in degrees, and `turn` is measured from the view along the valley.
    """

    def __init__(self, landscape: Landscape, room: Box, facing: float, hand: float, rider_size: float) -> None:
        """`facing` is the azimuth from the end, in radians, and `hand` the way round that shots turn from there."""
        self.landscape, self.room, self.facing, self.hand = landscape, room, facing, hand
        self._rider_size = rider_size
        self.corners: list[Box] = []
        """Where readings stand. Shots keep their subjects out of these."""
        self.lenses: Sequence[float] = (LENS, 1.15 * LENS, 1.3 * LENS, 1.5 * LENS)
        """A shot takes the first of these that keeps the eye between the rims, or else the last."""
        self.usual_turn = 32.0
        """Riders who are made from now on turn their faces to this side."""
        self.is_unseen = False
        """While it stands where a beat that is left out put it. Its next move is then a cut."""
        self.planned = self.wide()
        """The shot that was last asked for, which the camera may not have reached yet."""
        self._move = _Move(self.planned, self.planned)
        self._share = Dial(1)
        self._view: Memo[View] = Memo()

    def azimuth(self, turn: float) -> float:
        return self.facing + self.hand * math.radians(turn)

    def toward_viewer(self, turn: float) -> Array:
        """The direction on the ground in which the camera stands, at some turn."""
        return np.array([math.sin(self.azimuth(turn)), -math.cos(self.azimuth(turn))])

    def _framing(
        self, points: Array, turn: float, rise: float, room: Box | None, fill: float, stretch: float = 1.0
    ) -> View:
        room = room or self.room
        bounds, room = room.grown(_OVERHANG), Box.around(room.center, fill * room.width, fill * room.height)
        for _ in range(4):
            view = self._unhidden(points, turn, rise, room, stretch)
            places = as_drawn(self.landscape, view, points, self._rider_size)
            beyond = (np.subtract(Box.holding(places), bounds) * (-1, -1, 1, 1)).clip(0)
            for corner in self.corners:
                inside = places[corner._replace(top=np.inf).contains(places)]
                beyond[3] = (inside[:, 1] - corner.bottom).max(initial=beyond[3])
            if beyond.max() < 0.02:
                break
            room = room.inset(*np.minimum(1.15 * beyond, 0.2 * np.array([room.width, room.height] * 2)).tolist())
        return view

    def _unhidden(self, points: Array, turn: float, rise: float, room: Box, stretch: float) -> View:
        landscape, found = self.landscape, _found.setdefault(self.landscape.terrain, {})
        setting = landscape.aspect, landscape.tall, self._rider_size, *self.lenses
        key = sha256(points.tobytes()).digest(), self.azimuth(turn), rise, room, stretch, setting
        if key not in found:
            found[key] = self._risen_clear(points, turn, rise, room, stretch)
        return found[key]

    def _risen_clear(self, points: Array, turn: float, rise: float, room: Box, stretch: float) -> View:
        closest = 0.5 * FRAME.height / self._rider_size * (1 + 2 * (rise == 90))
        on_ground = points[self.landscape.holds(points)]
        for elevation in np.radians([*np.arange(rise, 90, 4), 90]):  # rise until no ground is in the way
            for lens in self.lenses:
                view = fitted(points, self.azimuth(turn), elevation, room, lens, closest, stretch)
                if rise > 45 or abs(eye_of(view)[1]) < 0.88:
                    break
            if not len(on_ground) or not (
                hidden_share(self.landscape, view, on_ground) or self._grazes(view, on_ground)
            ):
                break
        return view

    def _grazes(self, view: View, points: Array) -> bool:
        """An eye just outside the rim can have a clear line to its subjects, and yet the rim all over its picture."""
        is_at_the_rim = abs(abs(eye_of(view)[1]) - 1) < 0.15
        return is_at_the_rim and not self.landscape.sightlines(view).sees(self.landscape.under(points)).any()

    def shot(self, *subjects: Subject, turn: float, rise: float, room: Box | None = None, fill: float = 1.0) -> Shot:
        """The subjects take the share `fill` of the room. With no subjects, it shows the whole landscape."""
        points = points_of(self.landscape, subjects or self.landscape.sides)
        view = self._framing(points, turn, rise, room, fill)
        return lambda: view

    def wide(self, *subjects: Subject, turn: float = 28, rise: float = 22, room: Box | None = None) -> Shot:
        """A shot from a little above and to one side, with a narrow margin round the subjects."""
        return self.shot(*subjects, turn=turn, rise=rise, room=room, fill=0.95)

    def close_on(self, *subjects: Subject, turn: float = 18, rise: float = 18, room: Box | None = None) -> Shot:
        """A shot from lower down, and more nearly along the valley, than `wide`."""
        return self.shot(*subjects, turn=turn, rise=rise, room=room, fill=0.85)

    def from_end(self, *subjects: Subject, room: Box | None = None) -> Shot:
        """Look along the valley, so that its cross-section is seen as a half-pipe."""
        return self.shot(*subjects, turn=0, rise=3, room=room, fill=0.92)

    def from_side(self, *subjects: Subject, room: Box | None = None) -> Shot:
        """Look across the valley, so that it runs from one side of the frame to the other."""
        return self.shot(*subjects, turn=90, rise=24, room=room, fill=0.9)

    def from_above(
        self, *subjects: Subject, room: Box | None = None, stretch: float = 1.0, turn: float | None = None
    ) -> Shot:
        """The map, with x to the right unless it is turned. Lengths are true, but for a sideways `stretch`."""
        turn = -math.degrees(self.facing) * self.hand if turn is None else turn
        view = self._framing(points_of(self.landscape, subjects or self.landscape.sides), turn, 90, room, 0.95, stretch)
        return lambda: view

    def follow(self, rider: Moving, last: int, *others: Subject, turn: float = 24, rise: float = 20) -> Shot:
        """Travel with a rider up to step `last`, holding the steps just behind and ahead of it.

        Other riders are followed too, and anything else is held where it is.
        """
        riders = [each for each in (rider, *others) if isinstance(each, Moving)]
        still = [each for each in others if not isinstance(each, Moving)]

        def view_of(hulls: list[Array]) -> View:
            points = points_of(self.landscape, [*hulls, *still])
            ground = self.landscape.under(points[self.landscape.holds(points)])
            # The headroom keeps the camera from closing in on a rider who slows down.
            headroom = ground[np.argsort(ground[:, 2])[:1]] + (0, 0, 2 * self._rider_size)
            return self._framing(np.vstack([points, ground, headroom]), turn, rise, None, 0.9)

        return gliding(riders, last, view_of)

    def clears(self, shot: Shot, boxes: Sequence[Box], *subjects: Subject) -> bool:
        """Whether a shot shows its subjects outside some parts of the frame."""
        places = as_drawn(self.landscape, shot(), points_of(self.landscape, subjects), self._rider_size)
        return not any(box.contains(places).any() for box in boxes)

    def cut_to(self, shot: Shot) -> None:
        """Take up a shot at once."""
        self.planned, self._move, self.is_unseen = shot, _Move(shot, shot), False

    def to(self, shot: Shot, seconds: float = 2.0) -> Animation:
        """Glide to a shot, rising over any ground that is in the way."""
        if self.is_unseen:
            self.cut_to(shot)
        first, last, shares = self.planned(), shot(), np.linspace(0.15, 0.85, 5).tolist()
        lift = max(lift_needed(self.landscape, first.toward(last, share)) / _arch(share) for share in shares)
        move, self.planned = _Move(self.planned, shot, lift), shot

        def turn(share: float) -> None:
            self._move = move
            self._share.set_value(share)

        return Tween(self._share, turn, seconds)

    def _under_way(self) -> _Move:
        return self._move

    def _look(self) -> View:
        (before, after, lift), share = tracked(self._under_way), self._share.value
        if share == 1:
            return above_ground(self.landscape, after())
        view = before().toward(after(), share)
        return above_ground(
            self.landscape, replace(view, elevation=min(view.elevation + lift * _arch(share), math.pi / 2))
        )

    @property
    def is_moving(self) -> bool:
        """Whether it is on its way from one shot to another."""
        return 0 < self._share.value < 1

    @property
    def view(self) -> View:
        return self._view.get(self._look)
