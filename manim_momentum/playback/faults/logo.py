"""What shares its place with the logo."""

from collections.abc import Iterator

from manim_momentum.drawing.box import FRAME
from manim_momentum.drawing.lettering import Lettering
from manim_momentum.playback.faults.picture import LEGIBLE, Fault, Picture
from manim_momentum.widgets import Thing
from manim_momentum.widgets.furniture import Logo
from manim_momentum.widgets.widget import WORDS


def on_the_logo(picture: Picture) -> Iterator[Fault]:
    """A world is behind everything, and what runs out of it there is under the captions' shade or before the logo."""
    for logo in (widget for widget, _ in picture.sheets if isinstance(widget, Logo)):
        yield from (text.fault("lies on the logo") for text in picture.texts if text.bounds.gap_to(logo.place) < 0)
        for mark, owner, opacity in picture.marks:
            is_of_a_world = isinstance(owner, Thing) and owner.z_index < WORDS
            if owner.is_furniture or is_of_a_world or isinstance(mark, Lettering) or opacity < LEGIBLE:
                continue
            if (box := mark.bounds()).gap_to(logo.place) < 0 and box.width < FRAME.width:
                yield Fault(f"a part of {type(owner).__name__} lies on the logo", 0)
