"""The formula of the loss, in the corner of the picture."""

from manim_momentum.widgets import Formula, World
from manim_momentum.widgets.world.valley import loss_formula
from manim_momentum.words.phrase import Phrase
from optim.bowl import Bowl

_USUAL_ROOM, _MOST_ROOM, _SMALLEST = 4.4, 10, 0.36


def _room_for(world: World, text: Phrase) -> float:
    return max(_USUAL_ROOM, _SMALLEST * world.set_type(text).width)


def _in_corner(world: World, text: Phrase) -> Formula:
    return Formula(world, text, world.camera.room.at(1, 0.02), (1, 0), room=_room_for(world, text))


def stays_in_its_corner(formula: Formula) -> bool:
    """A longer one would lie over the lines that are drawn beside it."""
    return formula.words.box.width < _USUAL_ROOM + 0.1


def own_loss(world: World, bowl: Bowl) -> Formula:
    return _in_corner(world, loss_formula(bowl))


def typed_loss(world: World, bowl: Bowl) -> Formula:
    """As the user wrote it. One that is too long, or was given as code, is only named."""
    if bowl.is_ours:
        return own_loss(world, bowl)
    objective, typed = bowl.objective, world.style.typed
    text = typed("[text|f] = ") + typed(objective.notation)
    if not objective.notation or _room_for(world, text) > _MOST_ROOM:
        text = typed("[text|f]") + typed(f"({', '.join(objective.variables)})")
    return _in_corner(world, text)
