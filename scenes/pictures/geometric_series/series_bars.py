"""The terms 1, γ, γ², … as bars that stand, and then lie down end to end against their limit."""

import cmath
import math
from collections.abc import Iterable, Iterator

from manim_momentum.drawing.box import Box
from manim_momentum.drawing.lettering import CAPTION, LABEL, SMALL
from manim_momentum.drawing.marks import Fill, Mark, Panel, Stroke
from manim_momentum.drawing.shapes import HAIR, THIN, exit_mark, line
from manim_momentum.widgets.axis import Axis
from manim_momentum.widgets.dial import Dial, phase
from manim_momentum.widgets.widget import Widget
from manim_momentum.words.numbers import number, rounded
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.theme import Color
from optim.experiments.geometric_series import partial_total, total

STANDING = 16
THICKNESS = 0.5
_THINNEST = 0.012


def term_name(widget: Widget, power: int) -> Phrase:
    return widget.style.formula({0: "1", 1: "γ"}.get(power, f"γ^{power}"))


def term_color(widget: Widget, power: int) -> Color:
    """The first term is the push itself; the rest are carried, in two shades to tell neighbours apart."""
    return "push" if power == 0 else widget.style.theme.mix("carried", "background", 0.22 * (power % 2 == 0))


def _gap(length: float) -> float:
    """Thin bars touch, or they would shimmer."""
    return 0.025 if length > 0.15 else -0.004


def lying_row(
    widget: Widget, lane: Box, gamma: float, unit: float, first: int = 0, named: bool = True
) -> Iterator[Mark]:
    """The terms from power `first` on, end to end from the left of `lane`, with `unit` for a length of one."""
    left, power = lane.left, first
    while (length := unit * gamma**power) > 2 * _THINNEST and left < lane.right:
        bar = lane._replace(left=left, right=min(left + length - _gap(length), lane.right))
        yield Panel(bar, term_color(widget, power), radius=0.03 * (length > 0.15))
        if named and bar.width > 0.5:
            yield widget.letter(
                term_name(widget, power), bar.center, size=CAPTION, color="background", room=bar.width - 0.05
            )
        left, power = left + length, power + 1
    if (end := min(left + length * total(gamma), lane.right)) > left:
        yield Panel(
            lane._replace(left=left, right=end), widget.style.theme.mix("carried", "background", 0.11), radius=0
        )


class SeriesBars(Widget):
    """`raised` and `laid` count the bars that have grown and lain down. `gamma` and `span` may turn afterwards."""

    def __init__(self, region: Box, gamma: float, has_lane: bool = True) -> None:
        super().__init__(region)
        self.gamma, self.raised, self.laid, self.limit_shown = Dial(gamma), Dial(0), Dial(0), Dial(0)
        self.averaged = Dial(0)
        """At 1 every bar is scaled by 1−γ."""
        self._first_gamma = gamma
        self.lane = Box(region.left + 0.1, region.bottom + 0.42, region.right - 0.1, region.bottom + 0.42 + THICKNESS)
        self.has_lane = has_lane
        self.floor = self.lane.top + 1.35 if has_lane else region.bottom + 0.45
        self.tallest = region.top - self.floor - (0 if has_lane else 0.22)
        self.span = Dial(self.span_for(gamma))
        """The length that the lane shows."""

    def complete(self) -> "SeriesBars":
        for dial, value in ((self.raised, STANDING), (self.laid, STANDING + 1), (self.limit_shown, 1)):
            dial.set_value(value)
        return self

    def span_for(self, gamma: float) -> float:
        return max(1.12 * total(gamma), self.lane.width / self.tallest)

    def draw(self) -> Iterable[Mark]:
        gamma, lane, laid = round(self.gamma.value, 9), self.lane, self.laid.value
        unit = lane.width / self.span.value
        if self.has_lane:
            yield from self._number_line(unit)
        else:
            yield self.letter(self.style.say("age"), (self.box.right, self.box.top + 0.12), (1, 1), color="muted")
        unit *= self._scale(gamma)
        yield line((lane.left, self.floor), (lane.right, self.floor), "axis", HAIR)
        for power in range(STANDING):
            yield from self._standing(power, gamma, phase(laid, power, power + 1.5))
        if laid >= STANDING + 0.5:
            yield from lying_row(self, lane, gamma, unit, named=not self.averaged.value)
        else:
            for power in range(math.ceil(min(laid, STANDING))):
                yield from self._falling(power, gamma, unit, phase(laid, power, power + 1.5))
            rest = lane.left + unit * partial_total(gamma, STANDING)
            reach = rest + (lane.left + unit * total(gamma) - rest) * phase(laid, STANDING - 2, STANDING + 0.5)
            if reach > rest + 0.01:
                yield from lying_row(self, lane._replace(left=rest, right=reach), gamma, unit, STANDING, named=False)
        if alpha := self.limit_shown.value:
            yield from self._limit(gamma, unit, alpha)

    def _scale(self, gamma: float) -> float:
        return 1 - gamma * self.averaged.value

    def _slot(self, power: int) -> float:
        return self.lane.left + THICKNESS / 2 + power * self.lane.width / (STANDING + 0.6)

    def _standing(self, power: int, gamma: float, gone: float) -> Iterator[Mark]:
        """A bar that has lain down leaves its shadow, until all are down."""
        if shown := phase(self.raised.value, power, power + 1):
            x = self._slot(power)
            bar = Box(
                x - THICKNESS / 2,
                self.floor,
                x + THICKNESS / 2,
                self.floor + shown * self.tallest * self._scale(gamma) * gamma**power,
            )
            yield Panel(
                bar,
                term_color(self, power),
                0.3 + 0.6 * phase(self.laid.value, STANDING - 2, STANDING + 1) if gone else 1,
                0.03,
            )
            yield self.letter(
                term_name(self, power),
                (x, self.floor - 0.26),
                size=LABEL,
                color="push" if power == 0 else "carried",
                alpha=shown * (1 - self.averaged.value),
                room=0.68,
            )
            if power == STANDING - 1:
                yield self.letter("…", (x + 0.62, self.floor - 0.26), color="carried", alpha=shown)

    def _falling(self, power: int, gamma: float, unit: float, share: float) -> Iterator[Mark]:
        start = complex(self._slot(power), self.floor)
        end = complex(self.lane.left + unit * partial_total(gamma, power), self.lane.center[1])
        length = (self.tallest + share * (unit - self.tallest)) * gamma**power
        length -= _gap(length)
        foot, heading = start + share * (end - start), cmath.rect(1, (1 - share) * math.pi / 2)
        corners = [
            foot + heading * complex(along, side * THICKNESS / 2)
            for along, side in [(0, -1), (length, -1), (length, 1), (0, 1)]
        ]
        yield Fill([[(corner.real, corner.imag) for corner in corners]], term_color(self, power))
        if share == 1 and length > 0.5:
            yield self.letter(
                term_name(self, power),
                (foot.real + length / 2, foot.imag),
                size=CAPTION,
                color="background",
                room=length - 0.05,
            )

    def _number_line(self, unit: float) -> Iterator[Mark]:
        lane = self.lane
        yield Panel(lane, "panel", radius=0.03)
        for value, text in Axis(0, 0.98 * self.span.value, whole=True).ticks(12):
            x = lane.left + unit * value
            yield line((x, lane.bottom - 0.08), (x, lane.bottom - 0.02), "muted", HAIR)
            yield self.letter(text, (x, lane.bottom - 0.14), (0.5, 1), SMALL, "muted").kept_in(self.box)

    def _limit(self, gamma: float, unit: float, alpha: float) -> Iterator[Mark]:
        lane = self.lane
        x = lane.left + unit * total(gamma)
        if x < lane.right:
            yield Stroke([[(x, lane.bottom - 0.06), (x, lane.top + 0.22)]], "momentum", 2.5 * THIN, alpha)
        else:
            yield exit_mark((lane.right, lane.top + 0.2), (1, 0), "momentum")
        is_resting = gamma in (round(gamma, 3), round(self._first_gamma, 9))
        setting = self.style.formula("γ = gamma", gamma=number(gamma) if is_resting else f"{gamma:.3f}")
        limit = self.style.formula("1/(1−γ) = limit", limit=rounded(total(gamma), trim=is_resting))
        if averaged := self.averaged.value:
            limit = self.style.formula("(1−γ)S = 1") if averaged > 0.5 else limit
        label = self.letter(setting, (lane.left, lane.top + 0.45), (0, 0.5), CAPTION, "carried", alpha)
        room = self.box._replace(left=label.box.right + 0.4).inset(right=0.45)
        yield from (
            label,
            self.letter(
                limit,
                (x, lane.top + 0.45),
                size=CAPTION,
                color="momentum",
                alpha=alpha * phase(abs(averaged - 0.5), 0.35, 0.5),
            ).kept_in(room),
        )
