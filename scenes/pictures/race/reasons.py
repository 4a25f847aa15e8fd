"""Marks that say why a rider does what it does."""

from collections.abc import Callable

from manim_momentum.drawing.figures.solids import normalized
from manim_momentum.drawing.shapes import LINE
from manim_momentum.scenes.pictures.race.riders import Racer
from manim_momentum.widgets import Arrow, Line, Spot, Tag, Thing
from manim_momentum.widgets.widget import MARKERS
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.theme import Color
from optim.geometry import circle
from optim.history import between
from optim.judge import near, well_around
from optim.objective import Array, Objective

_STRIDES = 4
_REACH = 1.5
"""In the frame's units."""


def _pointing(rider: Racer, place: Callable[[], Array], way: Array, color: Color) -> Arrow:
    """It shows a direction, and its length says nothing."""
    world, unit = rider.world, rider.world.landscape.unit
    reach = min(_REACH / world.camera.planned().scale, 1.1 * world.rider_size)  # or it could cross a whole well
    arrow = reach * unit * normalized(way / unit)
    return Arrow(world, place, lambda: place() + arrow, color)


def going_uphill(rider: Racer, ground: Objective, step: int) -> list[Thing]:
    """The way in which it is going, and the way in which it is pushed."""
    here, say = rider.run.positions[step], rider.style.say
    going = _pointing(rider, rider.standing_at, rider.run.velocities[step], "carried")
    push = _pointing(rider, rider.standing_at, -ground.gradient(here), "push")
    return [going, _at_tip(going, say("its_speed")), push, _at_tip(push, say("downhill"))]


def _at_tip(arrow: Arrow, name: Phrase) -> Tag:
    return Tag(arrow, name, at=lambda: arrow.extent()[-1], toward=0)


def looking_ahead(rider: Racer, ground: Objective, step: int) -> list[Thing]:
    """The place to which it would coast, and the push that it feels there."""
    run, world = rider.run, rider.world
    here = run.positions[step]
    ahead = here + run.rule.gamma * run.velocities[step]
    push, spot = _pointing(rider, lambda: ahead, -ground.gradient(ahead), "push"), Spot(world, ahead, "ghost")
    name = Tag(spot, rider.style.say("feels_the_slope"), toward=80)
    return [Line(world, here, ahead, "ghost", 1.4 * LINE, is_dashed=True), push, spot, name]


def stride(rider: Racer) -> Arrow:
    """Its last few moves, made again. A swing to and fro cancels in them, and what is left is its progress."""
    places, clock = rider.run.positions, rider.clock

    def ahead() -> Array:
        before, here = (between(places, max(clock.value - back, 0)) for back in (_STRIDES, 0))
        return here + (here - before)

    return Arrow(rider.world, lambda: between(places, clock.value), ahead, rider.tint)


class FinishRing(Line):
    """A run has arrived once it stays inside."""

    depth_in_picture = MARKERS + 0.4

    def __init__(self, rider: Racer) -> None:
        super().__init__(rider.world, (0, 0), (0, 0), "text", LINE)
        run = rider.run
        assert run.minimum is not None
        self._ring = run.minimum + near(run, run.minimum, well_around(run)) * circle(41)

    def _points(self, share: float) -> Array:
        return self.world.landscape.lift(self._ring)

    def with_name(self) -> list[Thing]:
        return [self, Tag(self, self.style.say("finish_ring"), toward=-60)]
