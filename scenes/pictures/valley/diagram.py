"""Momentum's first three steps as arrows, on a map that is stretched until their parts along the valley show."""

from functools import partial

import numpy as np
from manim import Animation

from manim_momentum.drawing.box import FRAME
from manim_momentum.widgets import (
    Axes,
    Bracket,
    Flag,
    Formula,
    LevelArrow,
    Parts,
    Runner,
    Step,
    StepBadge,
    Tag,
    Thing,
    after,
    pause,
    then,
    together,
)
from manim_momentum.widgets.world.valley import mirrored
from manim_momentum.words.numbers import rounded
from manim_momentum.words.phrase import Phrase

_SHAPE = 2.05
"""The diagram's width over its height."""


class StepDiagram:
    def __init__(self, rider: Runner, axes: Axes) -> None:
        self.rider, self.world, self._axes = rider, rider.world, axes
        run, camera, say = rider.run, rider.world.camera, rider.style.say
        self.first = LevelArrow(self.world, run.start, run.positions[1], "push")
        self.second, self.third = Step(rider, 1), Step(rider, 2)
        seen = [self.first, *self.second.arrows, *self.third.arrows]
        points = np.vstack([arrow.extent() for arrow in seen])
        length, width, _ = np.ptp(points, axis=0)
        self.factor = max(round(_SHAPE * width / length), 1)
        room = camera.room.inset(1.2 * (run.start[0] < 0) + 0.3, 0, 1.2 * (run.start[0] > 0) + 0.3, 1.25)
        heads = self.world.landscape.lift(run.positions[1:4]) + np.array([0, 0, self.world.rider_size])
        self._stretched = camera.from_above(*seen, heads, room=room, stretch=self.factor)
        self.map = camera.from_above(*seen, heads, (0, 0), room=room) if self.factor > 1 else self._stretched
        top = points[:, 1].max() * self.world.landscape.unit[1]
        self._lane = top + 0.075 * width * self.world.landscape.unit[1]
        self._row = 0.065 * width * self.world.landscape.unit[1]
        side = float(run.start[0] < 0)
        notes = [say("stretched", factor=self.factor)] if self.factor > 1 else []
        if camera.clears(self._stretched, [FRAME], (0, 0)):
            notes.append(say("flag_left" if run.start[0] > 0 else "flag_right"))
        self._notes = [
            Formula(self.world, note, camera.room.inset(bottom=0.1 + 0.65 * row).at(side, 0), (side, 0), 3.5, 0.3)
            for row, note in enumerate(notes)
        ]
        self._way = partial(mirrored, run.start)
        self.names: tuple[Tag, ...] = (
            Tag(self.second.kept, say("what_it_keeps"), at=0.5, toward=self._way(-20)),
            Tag(self.second.push, say("the_push"), at=0.5, toward=self._way(215) if run.start[1] > 0 else -90),
        )
        if not run.rule.gamma:  # nothing is kept, so the move lies on the push
            self.names = self.names[1:]
            self.second.push.thickness *= 1.8
            self.second.move.thickness *= 0.6
        self._move_name = Tag(self.second.move, say("next_move"), at=1, toward=self._way(150))
        self._across: list[Thing] = []
        self._along = [Parts(Step(rider, step), 0, self._lane) for step in range(3)]

    def open(self) -> Animation:
        camera = self.world.camera
        rising = together(camera.to(self.map, 1.4), after(1, self._axes.appear()))
        stretching = together(
            camera.to(self._stretched, 2), self.world.shade.to(0.35), *(note.appear() for note in self._notes)
        )
        return then(rising, pause(0.2), stretching)

    def keep(self) -> Animation:
        share = Tag(
            self.second.kept,
            self.rider.style.formula("× gamma", gamma=self.rider.run.rule.gamma),
            toward=self._way(-20),
        )
        shrinking = together(self.second.shrink(1.5), after(0.5, self.first.vanish(0.05), share.appear()))
        return then(shrinking, pause(0.3), self.second.carry_over(1.1), together(share.vanish(), pause(0.2)))

    def add_push(self) -> Animation:
        second = self.second
        second.push.enter()
        second.move.enter()
        *kept, push, move = (name.appear() for name in (*self.names, self._move_name))
        return then(together(*kept, second.feel(1)), pause(0.4), second.join(1), push, second.move.grow(0.7), move)

    def cancel_across(self) -> Animation:
        parts = Parts(self.second, 1, self.second.here[0] - 1.1 * self.rider.run.velocities[1, 0])
        left_over = Tag(
            parts.kept,
            self.rider.style.say("left_over"),
            "across",
            at=self.world.landscape.lift(parts.places()[2]),
            toward=self._way(-90),
        )
        self._across = [parts.kept, parts.push, left_over]
        return then(parts.copy_out(1.1), pause(1), parts.cancel(1.3), left_over.appear())

    def _total(self, step: int) -> Animation:
        """A bracket over a move's part along the valley, with what it is made of."""
        run, (start, _, end) = self.rider.run, self._along[step].places() + np.array([0, self._row])
        kept, push, move = (
            rounded(abs(part[0]), 2, trim=True)
            for part in (run.carried[step], run.pushes[step], run.velocities[step + 1])
        )
        is_sum = run.carried[step, 0] * run.pushes[step, 0] > 0
        text = Phrase.words(kept, "carried") + " + " + Phrase.words(push, "push") + f" ≈ {move}" if is_sum else move
        return Tag(Bracket(self.world, start, end, "along"), text, at=0.5, toward=90).with_subject(0.5)

    def add_along(self) -> Animation:
        first, second, _ = self._along
        return then(
            first.copy_out(0.8),
            self._total(0),
            second.copy_out(1.3),
            self._total(1),
            pause(0.8),
        )

    def third_step(self) -> Animation:
        clock, third = self.rider.clock, self.third
        last = together(self._along[2].copy_out(1), clock.run(3, 1))
        rolling = together(*(thing.vanish() for thing in (self._move_name, *self._across)), clock.run(2, 1))
        return then(rolling, third.kept.grow(0.5), third.push.grow(0.6), last, self._total(2), pause(0.8))

    def make_room(self) -> Animation:
        """For the rule: only the steps themselves stay."""
        kept = (self.rider, self._axes, *self._notes, *self.names, *self.second.arrows, *self.third.arrows)
        return together(
            *(
                thing.vanish()
                for thing in self.world.things
                if thing not in kept and not isinstance(thing, Flag | StepBadge)
            )
        )
