"""Riders, and things that labels name, that cannot be seen."""

from collections.abc import Iterator

from manim_momentum.drawing.box import CAPTION_STRIP, FRAME
from manim_momentum.drawing.marks import Panel
from manim_momentum.playback.faults.picture import LEGIBLE, Fault, Picture
from manim_momentum.widgets import Line, Runner, Span, Spot, Tag, Thing
from manim_momentum.widgets.looks import look_of
from manim_momentum.widgets.world.framing import hidden_share
from optim.errors import quote
from optim.objective import Array

_MOST_CUT, _MOST_HIDDEN = 0.15, 0.4
"""Shares of a subject."""
_AWAY = 1.0
"""Seconds for which it may dip out of sight."""


def out_of_sight(picture: Picture) -> Iterator[Fault]:
    for thing, sheet in picture.sheets:
        if not isinstance(thing, Runner | Tag) or sheet.opacity * thing.light.value < LEGIBLE:
            continue
        if isinstance(thing, Tag):
            subject = thing.subject
        elif not thing.moment.fallen:
            subject = thing
        else:
            continue
        points = thing.extent()
        places = thing.outline() if isinstance(thing, Runner) else thing.world.view.project(points)
        if _is_cut(thing, points, places):
            yield Fault(f"{_name(thing)} is out of frame", _AWAY)
        elif _is_behind_the_ground(subject, points) or _is_behind_a_panel(picture, subject, places):
            yield Fault(f"{_name(thing)} is hidden", _AWAY)


def _name(thing: Runner | Tag) -> str:
    if isinstance(thing, Tag):
        return f"what {quote(str(thing.lettering().text.phrase))} names"
    return f"the rider {quote(str(look_of(thing.run).title))}"


def _is_cut(thing: Thing, points: Array, places: Array) -> bool:
    view, has_strip = thing.world.view, thing.style.presentation.has_strip
    frame = FRAME._replace(bottom=CAPTION_STRIP.top) if has_strip else FRAME
    return bool((~(frame.contains(places) & view.is_ahead(points))).mean() > _MOST_CUT)


def _is_behind_the_ground(subject: Thing, points: Array) -> bool:
    if isinstance(subject, Span | Spot):  # these are drawn over it
        return False
    if isinstance(subject, Line):
        return not subject._seen(points).all()
    return hidden_share(subject.world.landscape, subject.world.view, points) > _MOST_HIDDEN


def _is_behind_a_panel(picture: Picture, subject: Thing, places: Array) -> bool:
    return any(
        mark.box.contains(places).mean() > _MOST_HIDDEN
        for mark, owner, opacity in picture.marks
        if isinstance(mark, Panel) and owner.z_index > subject.z_index and opacity * mark.alpha > LEGIBLE
    )
