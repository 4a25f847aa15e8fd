"""Bringing things into the picture and taking them out."""

from collections.abc import Sequence
from typing import Any

from manim import Animation, FadeIn, FadeOut, Mobject

from manim_momentum.drawing.box import CAPTION_STRIP, HEADER, SAFE, WIDEST_TITLE, Box
from manim_momentum.drawing.lettering import FORMULA, LEFT, RIGHT, TITLE
from manim_momentum.playback.scene import TimedScene
from manim_momentum.widgets.direction import after, then, together
from manim_momentum.widgets.text import Label
from manim_momentum.widgets.widget import Widget
from manim_momentum.widgets.world.badge import Title
from manim_momentum.widgets.world.placing import make_room
from manim_momentum.widgets.world.world import World
from manim_momentum.words.phrase import Phrase

TITLE_SECONDS, TITLE_ALONE = 2.8, 1.6
CHANGE = 0.7
"""Seconds for a change of picture."""


class Stage(TimedScene):
    def setup(self) -> None:
        self._on_stage: list[Mobject] = []
        self._formula: tuple[Phrase, Label] | None = None
        self._leaving: list[Widget] = []
        self._cut_next = False
        title = Label(self.style.title, HEADER._replace(right=HEADER.left + WIDEST_TITLE), LEFT, TITLE, bold=True)
        title.is_furniture = True
        self._formula_area = HEADER._replace(left=title.lettering().box.right + 0.6)
        self._title, self._title_is_due = title, False
        self._alongside: list[Animation] = []
        self.add(title)

    def fill_the_frame(self, world: World, *things: Mobject) -> None:
        """Make a world the whole picture. The title then shows over the first seconds only."""
        self.remove(self._title)
        self.add(world, *things)
        self._world, self._title_is_due = world, bool(str(self.style.title))

    def change_world(self, old: World, new: World) -> Animation:
        """One world, with all that is in it, gives way to another."""
        return then(together(*(thing.vanish(0.4) for thing in old.things), new.appear(0.7)), old.vanish(0.01))

    def _show_title(self) -> None:
        """Only a lesson's first shot leaves room for it. Before a later one, it stands over the bare ground."""
        self._title_is_due, title, everything = False, Title(self._world, self.style.title), list(self.mobjects)
        if not self._cut_next:
            self.add(title)
            self._alongside.append(after(TITLE_SECONDS, title.vanish(0.5)))
            return
        self.mobjects = [*(each for each in everything if isinstance(each, World)), title]
        self._play_as_placed(after(TITLE_ALONE, title.vanish(0.3)))
        self.mobjects = everything
        self._note_gap(True)

    @property
    def picture(self) -> Box:
        """The room between the title and the captions."""
        bottom = CAPTION_STRIP.top + 0.1 if self.style.presentation.has_strip else SAFE.bottom
        return SAFE._replace(bottom=bottom, top=HEADER.bottom - 0.16)

    def stage(self, *shown: Mobject, formula: Phrase | None = None, seconds: float = CHANGE) -> None:
        """Change the picture to exactly these things, and the formula beside the title if one is given."""
        self._change([thing for thing in self._on_stage if thing not in shown], shown, formula, seconds)

    def show(self, *things: Mobject, formula: Phrase | None = None, seconds: float = CHANGE) -> None:
        """Add to the picture."""
        self._change([], things, formula, seconds)

    def hide(self, *things: Mobject, seconds: float = CHANGE / 2) -> None:
        self._change(things, [], None, seconds)

    def _change(
        self, going: Sequence[Mobject], shown: Sequence[Mobject], formula: Phrase | None, seconds: float
    ) -> None:
        coming = [thing for thing in shown if thing not in self._on_stage]
        self._on_stage = [thing for thing in self._on_stage if thing not in going] + coming
        if formula and (self._formula is None or formula != self._formula[0]):
            going = [*going, *(self._formula or ())[1:]]
            self._formula = formula, Label(formula, self._formula_area, RIGHT, FORMULA)
            coming.append(self._formula[1])
        if self._cut_next or not self.time:
            self.remove(*going)
            going = []
        if not self.time:  # the first frame is the thumbnail in most players, so it is never empty
            self.add(*coming)
            return
        # The old is nearly gone before the new can be read, so that text never lies over text.
        overlap = 0.42 if going and coming else 0
        fades = [_fade(thing, 0, seconds, (0, 1 - overlap)) for thing in going]
        fades += [_fade(thing, 1, seconds, (0.75 * overlap, 1)) for thing in coming]
        if fades:
            self.add(*coming)
            self.play(*fades)
            self.remove(*going)

    def play(self, *animations: Any, **options: Any) -> None:
        self._make_room([animation for animation in animations if isinstance(animation, Animation)])
        self._play_as_placed(*animations, **options)

    def _note_gap(self, is_after_gap: bool) -> None:
        """After a beat that is left out, the picture is cut to, and not faded or flown to."""
        self._cut_next = is_after_gap
        for world in self.mobjects:
            if isinstance(world, World):
                world.camera.is_unseen = is_after_gap

    def _make_room(self, *timings: Sequence[Animation]) -> None:
        if self.renderer.request is None:  # where words stand changes no timing
            return
        moves = make_room([[*each, *self._alongside] for each in timings], self.mobjects, next(self.known_spots))
        if self._cut_next:
            self.renderer.complete(self, together(*moves))
        else:
            self._alongside += moves

    def _play_as_placed(self, *animations: Any, **options: Any) -> None:
        """Whatever is due to leave fades during the start of the next animation."""
        self._note_gap(False)
        leaving, self._leaving = self._leaving, []
        alongside, self._alongside = self._alongside, []
        super().play(*animations, *alongside, *(widget.fade_to_opacity(0, 0.2) for widget in leaving), **options)
        self.remove(*leaving)


def _fade(thing: Mobject, target: float, seconds: float, during: tuple[float, float]) -> Animation:
    if not isinstance(thing, Widget):
        return (FadeIn if target else FadeOut)(thing, run_time=seconds)
    if target:
        thing.opacity = 0
    return thing.fade_to_opacity(target, seconds, during)
