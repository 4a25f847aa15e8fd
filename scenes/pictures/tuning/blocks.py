"""Why the steps grow as a square root: equal pushes make a row, and pushes that add up make a triangle."""

import math
from collections.abc import Iterable, Iterator
from itertools import count, islice, repeat

import numpy as np

from manim_momentum.drawing.box import FRAME
from manim_momentum.drawing.figures.flat import flat_skater, riding
from manim_momentum.drawing.marks import Figure, Fill, Mark, Panel, Stroke
from manim_momentum.drawing.shapes import LINE, THIN, line
from manim_momentum.widgets import Box, Dial, Instrument, World
from manim_momentum.widgets.dial import phase
from manim_momentum.widgets.looks import method_label
from manim_momentum.widgets.widget import Sketch
from manim_momentum.words.phrase import Phrase
from optim.experiments.tuning import NARROWING, PUSHES_AWAY, steps_to_cover

_METHODS = "gd", "momentum"
_STACKED, _LYING = 0.5, 0.36
"""The greatest height of a push that has been stacked, and the height of one that lies on the track."""


def _places(method: str) -> Iterator[tuple[int, int]]:
    """Of each push in turn, its step and how many lie before it in that step's move."""
    moves = repeat(1) if method == "gd" else count(1)
    return ((step, level) for step, move in enumerate(moves) for level in range(move))


class Blocks(Instrument):
    """By method: `laid` counts its steps, `weaker` multiplies the pushes needed, and `lawful` shows its law."""

    def __init__(self, world: World, region: Box) -> None:
        self.stood, self.tiled = Dial(0), Dial(0)
        self.laid, self.lawful = ({method: Dial(0) for method in _METHODS} for _ in range(2))
        self.weaker = {method: Dial(1) for method in _METHODS}
        super().__init__(world, region, Sketch(self._lanes))

    def draw(self) -> Iterable[Mark]:
        return [Panel(FRAME.grown(0.1), "background", 1, 0)]

    def _lanes(self) -> Iterable[Mark]:
        for method, lane in zip(_METHODS, self.region.inset(0.2, 0.05, 0.2, 0.1).rows(1, 1.5, gap=0.3), strict=True):
            track = lane.inset(bottom=0.5, right=0.7)
            yield from (*self._words(method, lane, track), *self._track(track, method), *self._blocks(method, track))
            yield from self._skater(method, track)
        yield from self._tiles(track)

    def _skater(self, method: str, track: Box) -> Iterator[Mark]:
        if alpha := 1 - phase(self.stood.value, 0, 0.2):
            steps, share = divmod(self.laid[method].value, 1)
            is_hopping = method == "gd"
            gone = steps + share if is_hopping else (steps + 1) * (steps / 2 + share)
            hop = 0.25 * math.sin(math.pi * share) * is_hopping
            place = complex(track.left + 0.3 + (track.width - 0.7) * gone / PUSHES_AWAY, track.bottom + _LYING + hop)
            speed = 0.2 * (1 + steps * (not is_hopping)) * (0 < gone < PUSHES_AWAY)
            yield Figure(flat_skater(place, 1.15, riding(speed), method, speed).marks, alpha)

    def _steps(self, method: str) -> int:
        needed = steps_to_cover(PUSHES_AWAY * self.weaker[method].value, adding_up=method != "gd")
        return needed if self.stood.value else min(math.ceil(self.laid[method].value), needed)

    def _side(self, track: Box, method: str) -> float:
        """A push's length. The row always ends at the flag. At last the triangle is enlarged a little."""
        nearer = 1 + 0.45 * self.tiled.value * (method != "gd")
        return nearer * track.width / (PUSHES_AWAY * self.weaker["gd"].value)

    def _tiles(self, track: Box) -> Iterator[Mark]:
        """The first triangle, as often as it fits into one that is a whole number of times as wide."""
        count, alpha = round(NARROWING**0.5), phase(self.tiled.value, 0.4, 1)
        leg = self._steps("momentum") * self._side(track, "momentum") / count
        corners = [(x, y) for x in range(count) for y in range(x + 1)]
        tiles = np.array(corners)[:, None] + [(0, 0), (1, 0), (1, 1), (0, 0)]
        if alpha:
            yield Stroke((track[:2] + leg * tiles).tolist(), "text", LINE, alpha)

    def _words(self, method: str, lane: Box, track: Box) -> Iterator[Mark]:
        say, steps, first = self.style.say, self._steps(method), steps_to_cover(PUSHES_AWAY, method != "gd")
        took = say("took", steps=steps) if steps != 1 else say("took_one")
        if self.weaker[method].value > 1:
            took = Phrase.words(f"{first} → ") + took
        yield self.letter(
            method_label(method) + ": " + took, lane.at(0, 0), (0, 0), 0.36, method, room=0.46 * lane.width
        )
        if method == "gd":
            yield self.letter(say("one_block"), lane.at(1, 0), (1, 0), 0.32, "muted")
        if method != "gd" and (shown := phase(self.tiled.value, 0.5, 1)):
            side, times = steps * self._side(track, method), round(steps / first)
            square = say("both_ways", times=times, square=times**2)
            yield self.letter(square, (lane.left + side + 0.3, lane.bottom + 0.9), (0, 0.5), 0.36, method, shown)
        if shown := self.lawful[method].value:
            law = say("row_law" if method == "gd" else "triangle_law")
            yield self.letter(law, (lane.center[0], lane.top - 0.6), (0.5, 1), 0.56, "text", shown)

    def _track(self, track: Box, method: str) -> Iterator[Mark]:
        yield line(track.at(0, 0), track.at(1, 0), "axis", THIN)
        if alpha := 1 - phase(self.stood.value, 0, 0.3) * (method != "gd"):
            x, y = track.at(1, 0)
            yield line((x, y), (x, y + 0.8), "flag", LINE, alpha)
            yield Fill([[(x, y + 0.8), (x + 0.5, y + 0.63), (x, y + 0.46)]], "flag", alpha)

    def _blocks(self, method: str, track: Box) -> Iterator[Mark]:
        """The first pushes stay brighter, as a measure for those that are added."""
        weaker, laid, stride = self.weaker[method].value, self.laid[method].value, track.width / PUSHES_AWAY
        pushes, side, stood = PUSHES_AWAY * weaker, self._side(track, method), self.stood.value
        high = min(side, _STACKED)
        for index, (step, level) in enumerate(islice(_places(method), math.ceil(pushes - 1e-9))):
            move = 1 if method == "gd" else step + 1
            if not (grown := min(max((laid - step) * move - level, 0), 1) if weaker == 1 else min(pushes - index, 1)):
                continue
            start, left, bottom = track.left + index * stride, track.left + step * side, track.bottom + level * high
            lying = Box(start, track.bottom, start + grown * stride, track.bottom + _LYING)
            delay = 0.04 * min(index, PUSHES_AWAY)
            rising = phase(stood, delay, 0.6 + delay)
            gap = 0.09 * high + 0.06 * (1 - rising) * (level == move - 1)
            box = lying.toward(Box(left, bottom, min(left + side, track.right), bottom + grown * high), rising)
            darker = 0.3 * (step % 2) * (1 - rising) + 0.35 * (index >= PUSHES_AWAY)
            color = self.style.theme.mix(method, "background", darker)
            yield Panel(box.inset(right=gap * grown, top=0.09 * high * grown), color, radius=0.08 * high)
