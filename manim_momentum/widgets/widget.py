"""The base of everything that our renderer draws."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from manim import Animation, Scene, linear

from manim_momentum.drawing.box import SAFE, Box, Point
from manim_momentum.drawing.lettering import CENTER, LABEL, SMALLEST, Lettering
from manim_momentum.drawing.marks import Figure, Mark
from manim_momentum.drawing.typeset import Face, Typeset, balanced, typeset
from manim_momentum.widgets.body import Body
from manim_momentum.widgets.dial import Tween, phase
from manim_momentum.widgets.plain_scene import admit
from manim_momentum.widgets.stand_ins import STAND_INS
from manim_momentum.widgets.trackers import taking_trackers
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.style import lesson_style
from manim_momentum.words.theme import Color

GROUND, PATHS, ARROWS, MARKERS, WORDS = -5, -4, -3, -2, -1
"""Depths. All lie behind ordinary mobjects, whose z_index is 0."""


class Widget(Body):
    """A mobject that gives its look as marks.

    `draw` must depend only on dials, on boxes and on things that never change.
    """

    depth_in_picture: float = GROUND
    is_furniture = False
    """Whether it stands around the picture, as a title or a caption does. A figure for print leaves it out."""

    def __init__(self, box: Box = SAFE) -> None:
        super().__init__(box, self.depth_in_picture)
        self.style = lesson_style() or admit(self)
        self.face = Face.of(self.style)

    def __init_subclass__(cls, **options: Any) -> None:
        if "__init__" in vars(cls):
            cls.__init__ = taking_trackers(cls.__init__)  # type: ignore[method-assign]
        super().__init_subclass__(**options)

    @classmethod
    def animation_override_for(cls, animation_class: type[Animation]) -> Any:
        """Manim asks this for what to play in place of `Create` and its like."""
        return super().animation_override_for(animation_class) or STAND_INS.get(animation_class)

    def draw(self) -> Iterable[Mark]:
        """From back to front. Marks that stay should come before marks that move: they are compared in order."""
        return ()

    def marks(self) -> list[Mark]:
        return self._marks.get(lambda: list(self.draw()))

    def set_type(
        self, text: Phrase | str, width: float | None = None, bold: bool = False, align: str = "center"
    ) -> Typeset:
        """On one line, or wrapped to `width` ems."""
        phrase = Phrase.words(text) if isinstance(text, str) else text
        set_text = (
            typeset(phrase, self.face, bold) if width is None else balanced(phrase, self.face, width, bold, align)
        )
        self.style.missing_glyphs.update(set_text.missing)
        return set_text

    def letter(
        self,
        text: Phrase | str,
        place: Point,
        anchor: Point = CENTER,
        size: float = LABEL,
        color: Color = "text",
        alpha: float = 1.0,
        room: float = SAFE.width,
    ) -> Lettering:
        """One line of text, made smaller if it is wider than `room`, and wrapped if that is not enough."""
        line = self.set_type(text)
        size = max(min(size, room / max(line.width, 1e-9)), SMALLEST)
        if line.width * size > room + 1e-9:
            line = self.set_type(text, room / size, align="left" if anchor[0] == 0 else "center")
        return Lettering.at(line, place, anchor, size, color, alpha)

    def occupied(self) -> list[Box]:
        """Where the text and markers of this widget and its parts are now."""
        marks = [mark for part in self.get_family() if isinstance(part, Widget) for mark in part.marks()]
        texts = [mark.box.grown(0.03) for mark in marks if isinstance(mark, Lettering)]
        return texts + [mark.solid for mark in marks if isinstance(mark, Figure) and mark.solid]

    def shortened(self, text: Phrase, room: float) -> Phrase:
        """Cut short, if it would not fit `room` on one line even at the smallest size.

        The end is kept, since that is where names often differ.
        """
        whole = words = str(text)
        while self.set_type(text).width * SMALLEST > room and len(words) > 4:
            words = words[:-1]
            ending = len(words) // 3
            text = Phrase.words(words[: len(words) - ending].rstrip() + "…" + whole[-ending:].lstrip())
        return text

    def fade_to_opacity(self, target: float, seconds: float, during: tuple[float, float] = (0, 1)) -> Animation:
        start = self.opacity

        def prepare() -> None:
            nonlocal start
            start = self.opacity

        def fade(share: float) -> None:
            self.opacity = start + (target - start) * phase(share, *during)

        return Tween(self, fade, seconds, prepare, rate_func=linear)

    def appear(self, seconds: float = 0.4) -> Animation:
        """Come into the picture."""
        return Entrance(self, seconds)

    def vanish(self, seconds: float = 0.3) -> Animation:
        """Leave the picture."""
        return _Exit(self, seconds)


class Entrance(Tween):
    def __init__(self, widget: Widget, seconds: float) -> None:
        super().__init__(widget, partial(setattr, widget, "opacity"), seconds)
        self.widget = widget

    def _setup_scene(self, scene: Scene) -> None:
        scene.add(self.mobject)


class _Exit(Tween):
    def __init__(self, widget: Widget, seconds: float) -> None:
        def fade(share: float) -> None:
            widget.opacity = min(widget.opacity, 1 - share)

        super().__init__(widget, fade, seconds)
        self._widget = widget

    def clean_up_from_scene(self, scene: Scene) -> None:
        if not self._widget.opacity:
            scene.remove(self._widget)


class Sketch(Widget):
    """A widget made from a function that gives marks."""

    depth_in_picture: float = ARROWS

    def __init__(self, draw: Callable[[], Iterable[Mark]], box: Box = SAFE) -> None:
        super().__init__(box)
        self._sketch = draw

    def draw(self) -> Iterable[Mark]:
        return self._sketch()
