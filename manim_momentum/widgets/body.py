"""A widget as Manim handles it: a box that can be moved, resized and faded. Whatever else is asked is refused."""

import copy
import math
from collections.abc import Callable
from typing import Any, NoReturn, Self

import numpy as np
from manim import Mobject

from manim_momentum.drawing.box import FRAME, Box
from manim_momentum.drawing.marks import Mark
from manim_momentum.widgets.tracking import Memo, tracked
from optim.errors import BadInput

_ROUNDING = 1e-6
_CANNOT_TURN = "cannot be rotated, flipped or bent, so use shift, scale or a world's camera."
_CANNOT_VANISH = "cannot shrink to a point or grow from one, so use FadeIn, FadeOut or Create."
_FIXED_IN_WORLD = "has its place in a world and cannot be shifted or scaled, so move the world's camera."
_FIXED_ON_PLOT = "cannot be moved by itself, so move the plot that it is on, or draw it from its own `box`."
_CANNOT_CHANGE = "cannot turn into something else, so use FadeTransform, or give a Label a function for its text."


class Body(Mobject):
    """Its points are the corners of its box."""

    def __init__(self, box: Box, depth: float) -> None:
        super().__init__(z_index=depth)
        self.place_in(box)
        self.opacity = 1.0
        self.revealed = 1.0
        """The share of it, from the left, that `Create` has uncovered."""
        self._original = self
        self._marks: Memo[list[Mark]] = Memo()
        self._last_shown: list[Mark] | None = None

    def marks(self) -> list[Mark]:
        raise NotImplementedError

    def nearness(self) -> float:
        """Of widgets at one depth in the picture, the nearer is drawn later."""
        return 0.0

    def place_in(self, box: Box) -> None:
        """For a widget that is being made. It does not count as a move."""
        self.points = np.array([[x, y, 0.0] for y in (box.bottom, box.top) for x in (box.left, box.right)])
        self._home = box
        self._last_seen: dict[Body, Box] = {}
        """Its own box and those that it read, in the last frame that showed it."""

    def _corners(self) -> Box:
        (left, bottom, _), (far, low, _), (near, high, _), (right, top, _) = self.points.tolist()
        if abs(far - right) + abs(low - bottom) + abs(near - left) + abs(high - top) > _ROUNDING:
            self._refuse(_CANNOT_TURN)
        return Box(left, bottom, right, top)

    @property
    def box(self) -> Box:
        return tracked(self._corners)

    @property
    def fills_frame(self) -> bool:
        return self._home == FRAME

    def marks_in_place(self) -> list[Mark]:
        """For a frame. It refuses a move that its marks do not follow."""
        box, before = self._corners(), self._last_seen
        has_moved = _has_moved(self, box, before)
        if has_moved and (size := min(box.width, box.height)) < _ROUNDING:
            self._refuse(_CANNOT_TURN if size < -_ROUNDING else _CANNOT_VANISH)
        marks = self.marks()
        if marks is self._last_shown and box == before.get(self):
            return marks
        followed = {read.__self__: seen for read, seen in self._marks.reads.items() if _is_of_a_box(read)}
        if has_moved and marks and not any(_has_moved(other, seen, before) for other, seen in followed.items()):
            self._refuse(_FIXED_IN_WORLD if self.fills_frame else _FIXED_ON_PLOT)
        self._last_seen, self._last_shown = {**followed, self: box}, marks
        return marks

    def _refuse(self, reason: str) -> NoReturn:
        raise BadInput(f"The widget {type(self).__name__} {reason}")

    def fade(self, darkness: float = 0.5, family: bool = True) -> Self:
        self.opacity *= 1 - darkness
        for part in self.get_family() if family else ():
            if not isinstance(part, Body):  # only a widget takes on its parent's opacity
                part.fade(darkness, family=False)
        return self

    def set_opacity(self, opacity: float, family: bool = True) -> Self:
        self.opacity = opacity
        return self

    def interpolate_color(self, mobject1: Mobject, mobject2: Mobject, alpha: float) -> Self:
        assert isinstance(mobject1, Body) and isinstance(mobject2, Body)
        self.opacity = mobject1.opacity + (mobject2.opacity - mobject1.opacity) * alpha
        return self

    def align_data(self, mobject: Mobject, skip_point_alignment: bool = False) -> Self:
        """Every Transform begins here, and so does `become`."""
        if not isinstance(mobject, Body) or mobject._original is not self._original:
            self._refuse(_CANNOT_CHANGE)
        return super().align_data(mobject, skip_point_alignment)

    @property
    def fill_rgbas(self) -> NoReturn:
        """The first thing that a shape asks of what it is to turn into."""
        self._refuse("cannot be the target of a Transform, so use FadeTransform.")

    def rotate(self, angle: float, *_: Any, **__: Any) -> Self:
        return self._refuse(_CANNOT_TURN) if angle else self

    def set_color(self, *_: Any, **__: Any) -> NoReturn:
        self._refuse("keeps the colours that it was made with, so give it its colour then, or use Circumscribe.")

    set_fill = set_stroke = set_color

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = copy.copy(self)
        twin.points, twin.updaters, twin._marks = self.points.copy(), list(self.updaters), Memo()
        twin.submobjects, twin._last_seen = copy.deepcopy(self.submobjects, memo), {}
        return twin


def _is_of_a_box(read: Callable[[], Any]) -> bool:
    return getattr(read, "__func__", None) is Body._corners


def _has_moved(body: Body, now: Box, last_seen: dict[Body, Box]) -> bool:
    return math.dist(now, last_seen.get(body, body._home)) > _ROUNDING
