"""A run's pushes, lifted off the ground and laid tip to tail: across the valley in rows, and along it in a column."""

from collections.abc import Iterable, Iterator

import numpy as np
from manim import Animation, linear

from manim_momentum.drawing.box import SAFE, Box
from manim_momentum.drawing.lettering import CAPTION, LABEL
from manim_momentum.drawing.marks import Mark
from manim_momentum.drawing.shapes import BOLD, THIN, arrow, dashed, line
from manim_momentum.widgets import Dial, Overlay, World, then, together
from manim_momentum.widgets.dial import Tween, phase
from manim_momentum.widgets.tracking import tracked
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.theme import Color
from optim.experiments.cancellation import faded
from optim.objective import Array
from optim.trajectory import Trajectory

WAYS = "along", "across"
_SUM_ROW, _RIVAL_GAP = 0.5, 0.5
_NAME = 2.4
"""The room for the name of a method, behind the tail of its move."""


def left_over(joints: Array) -> Array:
    """Where the joints of a chain end up, once all its opposite lengths have erased each other."""
    way = np.sign(joints[-1]) or 1
    return way * np.minimum.accumulate((way * joints)[::-1])[::-1].clip(0, abs(joints[-1]))


def parts_of(start: Array, push: Array) -> Array:
    """The tail and the tip of a push's part along, and of its part across."""
    corner = start + push * (0, 1)
    return np.array([(corner, start + push), (start, corner)])


class Chain:
    """The parts of the pushes on one axis. `way` is their direction in the frame, and `lanes` the room aside."""

    def __init__(self, tray: "Tray", axis: int, origin: Array, way: Array, lanes: Array) -> None:
        self.tray, self.axis, self.color = tray, axis, WAYS[axis]
        self._origin, self._way, self._lanes = origin, way, lanes
        self.arrived, self.erased, self.summed, self.compared = Dial(0), Dial(0), Dial(0), Dial(0)
        self._note: Phrase | None = None
        self._noted = Dial(0)

    def gather(self, count: int, seconds: float) -> Animation:
        return self.arrived.to(count, seconds, rate_func=linear)

    def note(self, text: Phrase) -> Animation:
        return together(Tween(self._noted, lambda _: setattr(self, "_note", text), 0.01), self._noted.to(1, 0.4))

    def unnote(self) -> Animation:
        return self._noted.to(0, 0.3)

    def _current_note(self) -> Phrase | None:
        return self._note

    def _at(self, length: float, lane: float) -> Array:
        return self._origin + length * self._way + lane * self._lanes

    def ends_of(self, step: int) -> Array:
        """Of one part in its lane, before anything is erased."""
        joints, lane = np.r_[0, self.tray.terms(step + 1)[:, self.axis].cumsum()], self.tray.lane_of(step, self.axis)
        return np.array([self._at(joint, lane) for joint in joints[-2:]])

    def _arrows(self, joints: Array) -> Iterator[Mark]:
        tray, count, erased = self.tray, len(joints) - 1, self.erased.value
        # The folds are pulled in one after the other, so that the eye can follow each pair.
        pulled = np.array([phase(erased * (count + 1), joint - 1, joint + 1) for joint in range(count + 1)])
        shown = joints + pulled * (left_over(joints) - joints)
        for step in range(count):
            lane, flown = tray.lane_of(step, self.axis), phase(self.arrived.value - step, 0, 1)
            if erased:
                yield arrow(self._at(joints[step], lane), self._at(joints[step + 1], lane), self.color, THIN, 0.3)
            ends = np.array([self._at(shown[step], lane), self._at(shown[step + 1], lane)])
            if flown < 1:
                lying = tray.world.project(tray.on_ground(step)[self.axis])
                ends = lying + flown * (ends - lying)
            yield arrow(ends[0], ends[1], self.color, 1.7 * BOLD)

    def _sum(self, total: float, shown: float) -> Iterator[Mark]:
        tray = self.tray
        for end in (0, total):
            yield dashed(
                self._at(end, tray.lane_of(tray.top_step(end), self.axis)), self._at(end, 1), "muted", 0.6 * shown
            )
        yield arrow(self._at(0, 1), self._at(total * shown, 1), tray.sum_color, 2.1 * BOLD)

    def _rival(self, rival: float, shown: float) -> Iterator[Mark]:
        """In a lane beyond the sum."""
        lane = 1 + _RIVAL_GAP / np.hypot(*self._lanes)
        yield dashed(self._at(0, 1), self._at(0, lane), "muted", 0.6 * shown)
        yield arrow(self._at(0, lane), self._at(rival * shown, lane), "gd", 2.1 * BOLD)
        if self.axis:  # beside the tails, where neither arrow is
            side = float(rival * self._way[0] > 0)
            for name, row in (("momentum", 1), ("gd", lane)):
                x, y = self._at(0, row)
                words = self.tray.style.say(name)
                yield self.tray.letter(
                    words, (x + 0.3 * (0.5 - side), y), (side, 0.5), LABEL, name, shown, _NAME - 0.15
                )

    def marks(self) -> Iterator[Mark]:
        tray, count = self.tray, int(np.ceil(self.arrived.value))
        joints = np.r_[0, tray.terms(count)[:, self.axis].cumsum()]
        yield from self._arrows(joints)
        if shown := self.summed.value:
            whole = int(self.arrived.value)
            yield from self._sum(
                joints[whole] + phase(self.arrived.value - whole, 0.7, 1) * (joints[-1] - joints[whole]), shown
            )
        if shown := self.compared.value:
            yield from self._rival(tray.rival[self.axis], shown)
        if (shown := self._noted.value) and (note := tracked(self._current_note)):
            room = tray.rooms[self.axis].inset(0.2, -0.1, 0.2)
            place = room.center[0], max(room.bottom, SAFE.bottom + 0.05)
            yield tray.letter(note, place, (0.5, 0), 1.15 * CAPTION, self.color, shown, room.width)


class Tray(Overlay):
    """Both chains have one scale, unless the one along is `magnified`, which it then says.

    With a `gamma` below 1, the pushes have faded, and fade as `aged` turns.
    """

    def __init__(
        self,
        world: World,
        region: Box,
        run: Trajectory,
        steps: int,
        gamma: float,
        sum_color: Color,
        rival: Array | None = None,
        first: int | None = None,
        magnified: int = 1,
    ) -> None:
        """It has room for a `rival` move beside the sum, and for the stack at every step from `first` on."""
        super().__init__(world)
        self.run, self.steps, self.gamma, self.sum_color, self.region = run, steps, gamma, sum_color, region
        self.aged, self.weighed = Dial(steps - 1), Dial(0)
        self.rival = np.zeros(2) if rival is None else np.copysign(rival, run.velocities[steps])
        across, along = region.columns(2.9, 1, gap=0.3)
        self.rooms, spare = (along, across), _RIVAL_GAP * (rival is not None)
        rows = across.inset(0.9 * (gamma != 1) + 0.1, 0.6 + spare, 0.1, 0.62)
        column = along.inset(0.95 - spare / 2, 0.6, 1.3 + spare / 2, 0.55)
        stacks = (
            faded(run.pushes[:count], gamma, count - 1).cumsum(axis=0) for count in range(first or steps, steps + 1)
        )
        joints = np.vstack([np.zeros(2), self.rival, *stacks])
        low, high = joints.min(axis=0), joints.max(axis=0)
        self._magnified, unit = magnified, world.landscape.unit / (magnified, 1)
        # One scale, the largest at which both chains fit. It is in units of the frame for each axis.
        scales = (np.array([column.height, rows.width]) * unit / np.maximum(high - low, 1e-300)).min() / unit
        # The rival's name stands behind its tail, so the rows must leave room for it there.
        if ahead := (high[1] if self.rival[1] > 0 else -low[1]) * bool(self.rival[1]):
            scales *= min((rows.width - _NAME) / ahead / scales[1], 1)
        # The arrows keep the directions that they have on the ground, seen along the valley.
        ways = scales[:, None] * np.array([(0, np.sign(run.start[0])), (-np.sign(run.start[0]), 0)])
        middle = (low + high)[:, None] / 2 * ways
        self.along = Chain(self, 0, np.array(column.at(0, 0.5)) - middle[0], ways[0], np.array([column.width, 0]))
        origin = np.array(rows.at(0.5, 1)) - middle[1]
        if ahead:
            origin[0] = (
                max(origin[0], across.left + _NAME)
                if self.rival[1] * ways[1, 0] > 0
                else min(origin[0], across.right - _NAME)
            )
        self.across = Chain(self, 1, origin, ways[1], np.array([0, -rows.height]))
        self.chains = self.along, self.across

    def terms(self, count: int) -> Array:
        return faded(self.run.pushes[:count], self.gamma, self.aged.value)

    def on_ground(self, step: int) -> Array:
        """The parts of one push, where it lies in the chain that leads to the last place."""
        terms = self.terms(self.steps)
        return parts_of(self.run.positions[self.steps] - terms[step:].sum(axis=0), terms[step])

    def lane_of(self, step: int, axis: int) -> float:
        """Pushes that all point one way need only one lane."""
        signs = np.sign(self.run.pushes[: self.steps, axis])
        is_straight = axis == 0 and (signs == signs[0]).all()
        return 0.0 if is_straight else step / (self.steps + _SUM_ROW - 0.3)

    def top_step(self, end: float) -> int:
        """The lane from which a guide runs to one end of the sum."""
        return max(int(self.across.arrived.value) - 1, 0) if end else 0

    def take_in(self, step: int, seconds: float) -> Animation:
        """Both parts of one push."""
        return together(*(chain.gather(step + 1, seconds) for chain in self.chains))

    def weigh(self) -> "Tray":
        """Begin with no push, and show each one's weight and the sum as they come."""
        for dial, value in ((self.aged, 0), (self.weighed, 1), (self.along.summed, 1), (self.across.summed, 1)):
            dial.set_value(value)
        return self

    def one_more(self, step: int) -> Animation:
        """The old pushes fade, and that of a step comes in."""
        return then(together(self.across.unnote(), self.aged.to(step, 0.4)), self.take_in(step, 0.7))

    def _weights(self, shown: float) -> Iterator[Mark]:
        count = int(self.across.arrived.value + 0.5)
        for step in range(count):
            age = max(round(self.aged.value) - step, 0)
            power = self.style.formula("× 1" if age == 0 else "[carried|× γ]" if age == 1 else f"[carried|× γ^{age}]")
            ends = self.across.ends_of(step)
            yield self.letter(power, (ends[:, 0].min() - 0.15, ends[0, 1]), (1, 0.5), CAPTION, "text", shown, 0.85)

    def draw(self) -> Iterable[Mark]:
        divide = (self.rooms[1].right + self.rooms[0].left) / 2
        yield line((divide, self.region.bottom), (divide, self.region.top), "grid")
        for way, room in zip(WAYS, self.rooms, strict=True):
            name = self.style.say(f"{way}_word")
            if way == "along" and self._magnified > 1:
                name += ", " + str(self.style.say("magnified", factor=self._magnified))
            yield self.letter(name, room.at(0.5, 1), (0.5, 1), 0.95 * CAPTION, way, room=room.width)
        if shown := self.weighed.value:
            yield from self._weights(shown)
        yield from (*self.across.marks(), *self.along.marks())
