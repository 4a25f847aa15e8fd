"""The user's names for places in a world."""

from collections.abc import Sequence

from manim import Animation
from numpy.typing import ArrayLike

from manim_momentum.widgets.direction import together
from manim_momentum.widgets.world.lines import Spot
from manim_momentum.widgets.world.tag import Tag
from manim_momentum.widgets.world.world import Thing, World
from manim_momentum.words.phrase import Phrase
from optim.notes import PlaceNote


def _on_the_ground(at: tuple[float, ...]) -> ArrayLike:
    """With one variable the world is a ramp, and a note stands on its near edge."""
    return at if len(at) == 2 else (at[0], -1)


class PlaceNotes:
    """A dot and a label for each note. A shot that has `spots` among its subjects shows them all."""

    def __init__(self, world: World, notes: Sequence[PlaceNote]) -> None:
        self.spots = [Spot(world, _on_the_ground(note.at)) for note in notes]
        tags = [Tag(spot, Phrase.words(note.text), toward=-90) for spot, note in zip(self.spots, notes, strict=True)]
        self.things: list[Thing] = [*self.spots, *tags]

    def appear(self) -> Animation:
        return together(*(thing.stay() for thing in self.things))

    def vanish(self) -> Animation:
        return together(*(thing.vanish() for thing in self.things))
