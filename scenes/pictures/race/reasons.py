"""Marks that say why a rider does what it does."""

from manim_momentum.drawing.figures.solids import normalized
from manim_momentum.drawing.shapes import LINE
from manim_momentum.scenes.pictures.race.riders import Racer
from manim_momentum.widgets import Arrow, Line, Spot, Tag, Thing
from manim_momentum.widgets.widget import MARKERS
from manim_momentum.words.theme import Color
from optim.geometry import circle
from optim.history import between
from optim.judge import near, well_around
from optim.objective import Array, Objective

_STRIDES = 4
_REACH = 1.5
"""In the frame's units."""


def _pointing(rider: Racer, place: Array, way: Array, color: Color) -> Arrow:
    """It shows a direction, and its length says nothing."""
    unit, reach = rider.world.landscape.unit, _REACH / rider.world.camera.planned().scale
    return Arrow(rider.world, place, place + reach * unit * normalized(way / unit), color)


def going_uphill(rider: Racer, ground: Objective, step: int) -> list[Thing]:
    """The way in which it is going, and the way in which it is pushed."""
    here, say = rider.run.positions[step], rider.style.say
    going = _pointing(rider, here, rider.run.velocities[step], "carried")
    push = _pointing(rider, here, -ground.gradient(here), "push")
    return [going, Tag(going, say("its_speed"), at=1.0, toward=0), push, Tag(push, say("downhill"), at=1.0, toward=0)]


def looking_ahead(rider: Racer, ground: Objective, step: int) -> list[Thing]:
    """The place to which it would coast, and the push that it feels there."""
    run, world = rider.run, rider.world
    here = run.positions[step]
    ahead = here + run.rule.gamma * run.velocities[step]
    push, spot = _pointing(rider, ahead, -ground.gradient(ahead), "push"), Spot(world, ahead, "ghost")
    name = Tag(spot, rider.style.say("feels_the_slope"), toward=80)
    return [Line(world, here, ahead, "ghost", 1.4 * LINE, is_dashed=True), push, spot, name]


def stride(rider: Racer) -> Arrow:
    """Where its present speed would take it in a few steps."""
    places, clock = rider.run.positions, rider.clock

    def ahead() -> Array:
        before, here = (between(places, max(clock.value - back, 0)) for back in (1, 0))
        return here + _STRIDES * (here - before)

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
