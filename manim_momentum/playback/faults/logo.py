"""What shares its place with the logo."""

from collections.abc import Iterator

from manim_momentum.drawing.lettering import Lettering
from manim_momentum.playback.faults.picture import LEGIBLE, Fault, Picture
from manim_momentum.widgets import World
from manim_momentum.widgets.furniture import Logo
from manim_momentum.widgets.world.world import SHADED


def on_the_logo(picture: Picture) -> Iterator[Fault]:
    """What runs into that corner of a world is already hidden by the shade behind the captions."""
    widgets = [widget for widget, _ in picture.sheets]
    has_shade = any(isinstance(widget, World) for widget in widgets)
    for logo in (widget for widget in widgets if isinstance(widget, Logo)):
        yield from (text.fault("lies on the logo") for text in picture.texts if text.bounds.gap_to(logo.place) < 0)
        for mark, owner, opacity in picture.marks:
            is_hidden = opacity < LEGIBLE or (has_shade and owner.z_index < SHADED)
            if (
                not (is_hidden or owner.is_furniture or isinstance(mark, Lettering))
                and mark.bounds().gap_to(logo.place) < 0
            ):
                yield Fault(f"a part of {type(owner).__name__} lies on the logo", 0)
