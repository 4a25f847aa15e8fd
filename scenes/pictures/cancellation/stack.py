"""Momentum's past pushes, faded and tip to tail, as a stack that travels with the skater."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from manim import Animation

from manim_momentum.drawing.shapes import BOLD
from manim_momentum.widgets import Arrow, Dial, Runner, Tag, after, then, together
from manim_momentum.widgets.dial import Tween
from optim.experiments.cancellation import faded
from optim.history import between
from optim.objective import Array

_TERMS = ("[push|g_t]", -90), ("[carried|γg_(t−1)]", -40), ("[carried|γ^2 g_(t−2)]", 70)


class Stack:
    """Its last tip is where the skater goes next."""

    def __init__(self, rider: Runner, steps: int) -> None:
        self._rider, self._run, world = rider, rider.run, rider.world
        self._aged, self._joined = Dial(0), [Dial(0) for _ in range(steps)]
        self.arrows = [
            Arrow(world, self._end(step, 0), self._end(step, 1), "push", 1.4 * BOLD) for step in range(steps)
        ]
        self.moves = [
            Arrow(world, here, there, rider.tint) for here, there in pairwise(self._run.positions[: steps + 1])
        ]

    def _joints(self, count: int, aged: float) -> Array:
        return np.vstack([np.zeros(2), faded(self._run.pushes[:count], self._run.rule.gamma, aged).cumsum(axis=0)])

    def _end(self, step: int, end: int) -> Callable[[], Array]:
        def place() -> Array:
            joints = self._joints(step + 1, self._aged.value)
            carried_to = between(self._run.positions, self._aged.value)
            return carried_to + joints[step + end] - (1 - self._joined[step].value) * joints[step]

        return place

    def names(self, step: int) -> list[Tag]:
        """The terms of the move from a step, newest first. They stay bright, though their arrows fade."""
        arrows, names = self.arrows[: step + 1][::-1], []
        for arrow, (term, way) in zip(arrows, _TERMS, strict=False):
            names.append(Tag(arrow, arrow.style.formula(term), toward=way))
            names[-1].light = Dial(1)
        return names

    def places(self, step: int) -> Array:
        """Where it lies at a step, with the new push before and after that has joined it."""
        here = self._run.positions[step]
        return np.vstack([here + self._joints(step + 1, step), here + self._run.pushes[step]])

    def bring_along(self, step: int, seconds: float) -> Animation:
        """The old pushes follow the skater to where it stands now, and fade."""
        newest = self.arrows[step - 1]
        ageing = Tween(newest, lambda _: setattr(newest, "tint", "carried"), 0.01)
        return together(
            self.moves[step - 1].vanish(0.2), ageing, self._aged.to(step, seconds), self._fade(step, seconds)
        )

    def _fade(self, step: int, seconds: float) -> Animation:
        gamma = self._run.rule.gamma
        return together(
            *(
                arrow.light.to(0.5 + 0.5 * gamma ** (step - 1 - born), seconds)
                for born, arrow in enumerate(self.arrows[:step])
            )
        )

    def leave(self, step: int) -> Animation:
        """Take away what is shown of it at a step."""
        return together(*(arrow.vanish() for arrow in (*self.arrows[: step + 1], self.moves[step])))

    def lay_out(self, step: int, seconds_each: float) -> Animation:
        """The old pushes as they are at a step, oldest first."""

        def prepare(_: float) -> None:
            self._aged.set_value(step)
            for arrow, joined in zip(self.arrows[:step], self._joined, strict=False):
                arrow.tint = "carried"
                joined.set_value(1)

        growing = (arrow.grow(seconds_each) for arrow in self.arrows[:step])
        return then(together(Tween(self._aged, prepare, 0.01), self._fade(step, 0.01)), *growing)

    def add(self, step: int, seconds: float) -> Animation:
        """The new push grows at the skater, and slides to the end of the stack."""
        return then(self.arrows[step].grow(0.5 * seconds), self._joined[step].to(1, 0.5 * seconds if step else 0.01))

    def move(self, step: int, seconds: float) -> Animation:
        return together(
            self.moves[step].grow(0.4 * seconds), after(0.45 * seconds, self._rider.clock.run(step + 1, 0.55 * seconds))
        )

    def first_step(self, seconds: float) -> Animation:
        return then(self.add(0, 0.42 * seconds), self.move(0, 0.33 * seconds))
