"""The title, and readings in the corners of the frame, over the world."""

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce

import numpy as np
from manim import Animation

from manim_momentum.drawing.box import SAFE, Box, Point
from manim_momentum.drawing.lettering import LABEL, LEFT, TITLE, Lettering
from manim_momentum.drawing.marks import Dots, Fill, Mark, Panel
from manim_momentum.drawing.shapes import THIN, line
from manim_momentum.widgets.clock import StepClock
from manim_momentum.widgets.dial import Dial, phase
from manim_momentum.widgets.direction import together
from manim_momentum.widgets.text import Label
from manim_momentum.widgets.tracking import tracked
from manim_momentum.widgets.world.movable import Floating
from manim_momentum.widgets.world.tag import SIZE, plate
from manim_momentum.widgets.world.world import World
from manim_momentum.words.numbers import number
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.theme import Color

_CORNERS = SAFE.inset(top=0.07)
_TRACK = 2.7


class Badge(Floating):
    """Words at the top edge of the picture."""

    precedence, is_at_the_edge = 2, True

    def corner(self, side: float) -> Point:
        """Its place: with `side` 0 at the left, and with 1 at the right."""
        return self.shifted(_CORNERS.at(side, 1))

    def reserve(self) -> None:
        """Keep the subjects of later shots out of its corner. Drawing it now also finds a missing glyph early."""
        self.world.camera.corners.append(Box(*self.footprints()(np.zeros((1, 2)))[0]))


class Title(Badge):
    """At the top, between the readings."""

    precedence, is_furniture = 1, True

    def __init__(self, world: World, text: Phrase) -> None:
        super().__init__(world)
        self._words = Label(
            text, Box.around((0.4, SAFE.top - 0.55), 6.6, 1), (0.5, 1), 1.2 * TITLE, bold=True
        ).lettering()

    def draw(self) -> Iterable[Mark]:
        left, top = self.shifted((self._words.left, self._words.top))
        words = replace(self._words, left=left, top=top)
        return [plate(words.box.grown(0.1, 0.03)), words]


class StepBadge(Badge):
    """The step, at the top right. Two triangles show that the clock runs fast, or backward."""

    def __init__(self, world: World, clock: StepClock) -> None:
        super().__init__(world)
        self.clock = clock
        self.reserve()

    def draw(self) -> Iterable[Mark]:
        words = self.letter(self.style.say("step") + f" {self.clock.step:,}", self.corner(1), (1, 1), SIZE, room=3)
        way = -1 if self.clock.pace.value < 0 else int(self.clock.pace.value > 4)
        yield from (plate(words.box.inset(left=-0.45 * abs(way))), words)
        if way:
            x, y = words.box.at(0, 0.47)
            yield Fill(
                [
                    [(at - 0.08 * way, y - 0.1), (at + 0.08 * way, y), (at - 0.08 * way, y + 0.1)]
                    for at in (x - 0.37, x - 0.21)
                ],
                "text",
            )


class Gauge(Badge):
    """A setting, at the top left. Opened, it shows the setting on a scale, with the range that is safe for a method."""

    def __init__(self, world: World, symbol: str, value: float, highest: float) -> None:
        super().__init__(world)
        self._symbol, self._highest = symbol, highest
        self._value, self._knob, self.opened = Dial(value), Dial(value), Dial(0)
        self._ranges: list[tuple[float, Color, Dial]] = []
        self.reserve()

    def to(self, value: float, seconds: float = 0.5) -> Animation:
        """The number changes at once, since no run is made at the values between."""
        return together(self._value.to(value, 1e-6), self._knob.to(value, seconds))

    def safe_up_to(self, limit: float, color: Color, seconds: float = 0.9) -> Animation:
        """Mark on the scale the range from zero to `limit`."""
        self._ranges.append((limit, color, shown := Dial(0)))
        return shown.to(1, seconds)

    def _listed(self) -> tuple[tuple[float, Color, Dial], ...]:
        return tuple(self._ranges)

    def _x(self, value: float) -> float:
        return self.corner(0)[0] + 0.08 + _TRACK * min(value / self._highest, 1)

    def _scale(self, top: float) -> Iterable[Mark]:
        alpha, y, (left, right) = phase(self.opened.value, 0.5, 1), top, map(self._x, (0, self._highest))
        yield line((left, y), (right, y), "muted", 1.5 * THIN, alpha)
        knob = self._x(self._knob.value)
        for limit, color, dial in tracked(self._listed):
            if shown := dial.value:
                y -= 0.66 * phase(shown, 0, 0.3)
                words = self.style.say("safe_up_to", limit=number(limit))
                yield self.letter(words, (left, y + 0.34), LEFT, LABEL, color, alpha * phase(shown, 0.3, 0.7), _TRACK)
                yield Panel(Box(left, y - 0.07, right, y + 0.07), "unstable", 0.45 * alpha, 0)
                yield Panel(Box(left, y - 0.07, left + shown * (self._x(limit) - left), y + 0.07), color, alpha, 0)
                yield line((knob, y - 0.13), (knob, y + 0.13), "text", 2 * THIN, alpha)
        yield Dots([(knob, top)], 0.09, "text", alpha)

    def draw(self) -> Iterable[Mark]:
        text = self.style.formula(f"{self._symbol} = value", value=self._value.value)
        words = self.letter(text, self.corner(0), (0, 1), 1.05 * SIZE, room=3.2)
        scale = list(self._scale(words.box.bottom - 0.24)) if self.opened.value else []
        boxes = (each.box if isinstance(each, Lettering) else each.bounds() for each in scale)
        return [plate(words.box.toward(reduce(Box.union, boxes, words.box), self.opened.value)), words, *scale]
