"""The ghost that coasts ahead."""

from collections.abc import Iterable, Iterator

import numpy as np
from manim import Animation

from manim_momentum.drawing.marks import Figure, Mark
from manim_momentum.scenes.pictures.nesterov.slope import tangent
from manim_momentum.widgets import LevelSum, Runner, Skater, Span, StepClock, World, after, pause, then, together
from manim_momentum.words.theme import Color
from optim.objective import Array
from optim.trajectory import Trajectory


class Ghost(Skater):
    def __init__(self, world: World, start: Array, end: Array) -> None:
        # If its rider has already flown out, it follows from the rim.
        start = start.clip(*0.99 * np.reshape(world.window, (2, 2)))
        super().__init__(world, Trajectory(np.array([start, end]), np.zeros(2), "nesterov"), StepClock(), "ghost")
        self.trail.tint, self.trail.is_ghost = "carried", True

    def coast(self, seconds: float) -> Animation:
        return together(self.appear(0.25), self.clock.to(1, seconds))

    def dimmed(self, color: Color) -> Color:
        """Pale all over, but for its darkest lines."""
        return self.style.theme.mix(super().dimmed(color), "ghost", 0.7)

    def draw(self) -> Iterable[Mark]:
        return [Figure(list(super().draw()), 0.72)]


def _ghosts_at(rider: Runner, step: int) -> list[Ghost]:
    """The ghost of a step, unless it would coast over the rim."""
    world, run = rider.world, rider.run
    return (
        [Ghost(world, run.positions[step], run.lookaheads[step])] if world.window.contains(run.lookaheads[step]) else []
    )


def reach_of(rider: Runner, steps: Iterable[int], spread: float = 1) -> Iterator[Array]:
    """What a shot must hold of the ghosts and arrows of some steps."""
    for step in steps:
        yield LevelSum.of_step(rider, step, spread).extent()
        yield from (ghost.at(1) for ghost in _ghosts_at(rider, step))


def looking_ahead(rider: Runner, step: int, seconds: float, spread: float = 1) -> Animation:
    """A whole step: the ghost coasts, its push comes back, and the rider moves."""
    parts, ghosts = LevelSum.of_step(rider, step, spread), _ghosts_at(rider, step)
    slopes = [tangent(rider.world, ghost.run.positions[1]) for ghost in ghosts]
    coasting = together(parts.coast(0.25 * seconds), *(ghost.coast(0.25 * seconds) for ghost in ghosts))
    pushing = then(
        together(parts.feel(0.18 * seconds), *(slope.grow(0.3) for slope in slopes)), parts.join(0.27 * seconds)
    )
    leaving = after(0.3 * seconds - 0.3, parts.vanish())
    return then(
        coasting,
        pushing,
        together(rider.clock.run(step + 1, 0.3 * seconds), leaving, *(thing.vanish() for thing in (*ghosts, *slopes))),
    )


def level(rider: Runner, step: int) -> Animation:
    """A line as high as a step lands."""
    place = rider.run.positions[step]
    if not rider.world.window.contains(place):
        return pause(0)
    return Span(rider.world, place, place * (1, -1), "text", 0.035, is_dashed=True).grow(0.5)


def overcorrection(rider: Runner, step: int, seconds: float, spread: float) -> Animation:
    """One slow step, which leaves its level."""
    return then(looking_ahead(rider, step, seconds, spread), level(rider, step + 1))
