"""A run's pushes, split by axis: side by side, or faded and laid tip to tail."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from manim_momentum.drawing.box import Box, Point
from manim_momentum.drawing.lettering import LABEL, SMALL
from manim_momentum.drawing.marks import Mark, Panel, Stroke
from manim_momentum.drawing.shapes import BOLD, HAIR, THIN, arrow, line
from manim_momentum.widgets.axis import Axis
from manim_momentum.widgets.dial import Dial, phase
from manim_momentum.widgets.plot import TITLE_ROW
from manim_momentum.widgets.widget import Widget
from manim_momentum.words.numbers import percent, rounded
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.theme import Color
from optim.experiments.cancellation import faded_pushes, kept_share
from optim.objective import Array
from optim.trajectory import Trajectory

_FEWEST_SLOTS = 6
_TRUE_SCALE_ROW = 1.0


class _Lane(NamedTuple):
    """Where one axis's arrows go. Each has a slot; lengths run from `zero` at `scale` frame units per unit."""

    area: Box
    axis: int
    zero: float
    scale: float

    def at(self, slot: float, value: float) -> Point:
        """`slot` is a share of the way across the lane."""
        length = self.zero + self.scale * value
        return (self.area.at(slot, 0)[0], length) if self.axis else (length, self.area.at(0, 1 - slot)[1])


class PushStacks(Widget):
    """x lies and y stands upright. x is shown on y's scale, and magnified in an inset by a stated factor.

    `faded` and `linked` turn from 0 to 1 to fade the older pushes and to join them up. `rivalled` adds the move
    of the `rival` run beside the sum.
    """

    def __init__(self, region: Box, run: Trajectory, clock: Dial, most: int, rival: Trajectory | None = None) -> None:
        super().__init__(region)
        self.run, self.clock, self.rival, self.pushes = run, clock, rival, run.pushes[:most]
        self.faded, self.linked, self.rivalled = Dial(0), Dial(0), Dial(0)
        self.cards = [card.inset(top=TITLE_ROW) for card in region.columns(1, 1.12, gap=0.35)]
        self.inset = self.cards[0].inset(0.12, _TRUE_SCALE_ROW, 0.12, 0.12)
        self._lying = self.inset.inset(0.2, 0.05, 0.2, 0.4)
        self._upright = self.cards[1].inset(0.66, 0.58, 0.08, 0.2)
        stacks = [faded_pushes(run, count).cumsum(axis=0) for count in range(1, len(self.pushes) + 1)] if rival else []
        rivals = [rival.velocities[min(_FEWEST_SLOTS, len(self.pushes))][None]] if rival else []
        self._x_reach = np.vstack([np.zeros(2), self.pushes, *stacks, *rivals])[:, 0]
        self.add(_Cards(self))

    def _lanes(self, terms: Array) -> list[_Lane]:
        """x keeps its scale. y zooms in on the linked stack, which is far smaller than the first pushes."""
        linked, step = self.linked.value, int(self.clock.value + 1e-9)
        tips = np.r_[0, terms[:, 1].cumsum(), self.pushes[0, 1] * (self.clock.value < 1)]
        if self.rival:
            tips = np.r_[tips, self.rivalled.value * self.rival.velocities[min(step, self.rival.steps), 1]]
        apart = np.r_[0, self.pushes[:, 1]]
        low, high = (1 - linked) * np.array([apart.min(), apart.max()]) + linked * np.array([tips.min(), tips.max()])
        y_scale, x_scale = self._upright.height / max(high - low, 1e-300), self._lying.width / np.ptp(self._x_reach)
        y_scale = min(y_scale, x_scale)
        return [
            _Lane(
                self._lying,
                0,
                self._lying.center[0] - x_scale * (self._x_reach.min() + self._x_reach.max()) / 2,
                x_scale,
            ),
            _Lane(self._upright, 1, self._upright.center[1] - y_scale * (low + high) / 2, y_scale),
        ]

    def _scales(self, lying: _Lane, upright: _Lane) -> Iterator[Mark]:
        note = self.style.say("magnified", factor=rounded(lying.scale / upright.scale, 2))
        yield self.letter(note, self.inset.grown(-0.1).at(0, 1), (0, 1), SMALL, "muted", room=self.inset.width - 0.2)
        yield line(lying.at(0, 0), lying.at(1, 0), "axis", HAIR)
        low, high = ((edge - upright.zero) / upright.scale for edge in (upright.area.bottom, upright.area.top))
        for value, text in Axis(low, high).ticks(4):
            start, end = upright.at(0, value), upright.at(1, value)
            yield line(start, end, "grid" if value else "axis", HAIR)
            yield self.letter(text, (start[0] - 0.06, start[1]), (1, 0.5), SMALL, "muted", room=1).kept_in(
                self.cards[1]
            )

    def _terms(self, count: float, faded: float) -> Array:
        """Between two steps the old pushes shrink while the new one grows."""
        ages = count - 1 - np.arange(math.ceil(count - 1e-9))
        weights = np.where(ages < 0, 1 + ages, 1 + faded * (self.run.rule.gamma ** ages.clip(min=0) - 1))
        return weights[:, None] * self.pushes[: len(ages)]

    def draw(self) -> Iterable[Mark]:
        count, linked = min(self.clock.value, len(self.pushes)), self.linked.value
        terms = self._terms(count, self.faded.value)
        tails = linked * (terms.cumsum(axis=0) - terms)
        slots = max(count, _FEWEST_SLOTS) + (2.4 if self.rival else 0)
        lanes = self._lanes(terms)
        yield from self._scales(*lanes)
        for lane in lanes:
            for index, (tail, term) in enumerate(zip(tails[:, lane.axis], terms[:, lane.axis], strict=True)):
                slot, age = (index + 0.5) / slots, min(max(count - 1 - index, 0), 1)
                color = self.style.theme.mix("push", "carried", age * self.faded.value)
                onward = 1 - 1.7 / slots if index == len(terms) - 1 else slot + 1 / slots
                yield line(
                    lane.at(slot, tail + term), lane.at(onward, tail + term), "muted", HAIR, 0.6 * phase(linked, 0.8, 1)
                )
                yield arrow(lane.at(slot, tail), lane.at(slot, tail + term), color, BOLD)
            if shown := phase(linked, 0.7, 1):
                yield from self._sums(lane, terms, slots, shown)
        yield from self._true_scale(
            lanes, float(terms[:, 0].sum()) if linked else float(self.pushes[0, 0]) * min(count, 1)
        )
        yield from self._slot_names(lanes[1], count, slots)

    def _sums(self, lane: _Lane, terms: Array, slots: float, alpha: float) -> Iterator[Mark]:
        step, axis, card = min(int(self.clock.value + 1e-9), len(self.pushes)), lane.axis, self.cards[lane.axis]
        slot = 1 - 1.7 / slots
        yield arrow(lane.at(slot, 0), lane.at(slot, terms[:, axis].sum()), "momentum", 1.5 * BOLD, alpha)
        rivalled = self.rivalled.value
        if step and (kept_alpha := alpha * (1 - phase(rivalled, 0, 0.5))):
            share = percent(float(kept_share(self.run, step)[axis]))
            yield self._headline(self.style.say("kept", share=share), card, "momentum", kept_alpha)
        if self.rival and rivalled:
            move, slot = self.rival.velocities[min(step, self.rival.steps), axis], 1 - 0.6 / slots
            yield arrow(lane.at(slot, 0), lane.at(slot, rivalled * move), "gd", 1.5 * BOLD)
            text = self.style.say(
                "versus", momentum=rounded(abs(self.run.velocities[step, axis])), plain=rounded(abs(move))
            )
            yield self._headline(text, card, "muted", phase(rivalled, 0.5, 1))

    def _headline(self, text: Phrase, card: Box, color: Color, alpha: float) -> Mark:
        return self.letter(text, (card.right, self.box.top), (1, 1), LABEL, color, alpha, room=card.width - 1.4)

    def _true_scale(self, lanes: list[_Lane], length: float) -> Iterator[Mark]:
        """The whole inset, as small as it is on y's scale."""
        lane, card, magnification = lanes[0], self.cards[0], lanes[0].scale / lanes[1].scale
        middle, y = card.center[0], card.bottom + 0.56
        small = Box.around((middle, y), self.inset.width / magnification, 0.24)
        zero = middle + (lane.zero - self.inset.center[0]) / magnification
        rays = [[small.at(side, 1), self.inset.at(side, 0)] for side in (0, 1)]
        yield Stroke([*rays, [small.at(*corner) for corner in [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]]], "axis", HAIR)
        name = self.style.say("true_scale")
        yield self.letter(name, (card.center[0], card.bottom + 0.22), size=SMALL, color="muted", room=card.width - 0.2)
        yield arrow((zero, y), (zero + length * lanes[1].scale, y), "momentum" if self.linked.value else "push", THIN)

    def _slot_names(self, lane: _Lane, count: float, slots: float) -> Iterator[Mark]:
        """Under the upright arrows: first the step of each, then its weight."""
        faded, step = self.faded.value, int(count + 1e-9)
        y = self.cards[1].bottom + 0.25
        for index in range(step):
            x, age = lane.at((index + 0.5) / slots, 0)[0], step - 1 - index
            if faded < 0.5:
                yield self.letter(str(index + 1), (x, y), size=SMALL, color="muted", alpha=1 - phase(faded, 0, 0.5))
            elif slots < 10 or age < 2:
                weight = self.style.formula({0: "1", 1: "γ"}.get(age, f"γ^{age}"))
                alpha = phase(faded, 0.5, 1) * (1 - phase(count - step, 0, 0.15))
                yield self.letter(
                    weight, (x, y), size=SMALL, color="carried" if age else "push", alpha=alpha, room=0.34
                )
        if alpha := phase(self.linked.value, 0.7, 1):
            yield self.letter(
                self.style.say("sum"), (lane.at(1 - 1.4 / slots, 0)[0], y), size=SMALL, color="momentum", alpha=alpha
            )


class _Cards(Widget):
    depth_in_picture = Widget.depth_in_picture - 1

    def __init__(self, stacks: PushStacks) -> None:
        super().__init__(stacks.box)
        self.stacks = stacks

    def draw(self) -> Iterable[Mark]:
        stacks = self.stacks
        for card, name in zip(stacks.cards, ("along", "across"), strict=True):
            yield Panel(card, "panel")
            yield self.letter(self.style.say(name), (card.left, self.box.top), (0, 1), color=name, room=1.35)
        yield from (
            Panel(stacks.inset, "axis", radius=0.08),
            Panel(stacks.inset.grown(-HAIR), "background", radius=0.07),
        )
