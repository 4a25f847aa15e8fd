"""One step of a run with momentum, as arrows on the ground."""

from collections.abc import Callable

import numpy as np
from manim import Animation

from manim_momentum.widgets.dial import Dial
from manim_momentum.widgets.direction import then, together
from manim_momentum.widgets.world.lines import Arrow
from manim_momentum.widgets.world.runner import Runner
from optim.objective import Array


class Step:
    """One step with momentum, as arrows on the ground.

    The velocity that is kept and the new push lie tip to tail, and the move closes the triangle.
    """

    def __init__(self, rider: Runner, step: int) -> None:
        self.world, run = rider.world, rider.run
        self.here, self.there = run.positions[step : step + 2]
        self._last, self.coasted = run.velocities[step], self.here + run.carried[step]
        self._felt_at = run.lookaheads[step]
        self._slid, self._shrunk, self._joined = Dial(1), Dial(1), Dial(1)
        self.kept = Arrow(self.world, self._kept_tail, self._kept_tip, "carried")
        self.push = Arrow(self.world, lambda: self._pushed(self.coasted), lambda: self._pushed(self.there), "push")
        self.move = Arrow(self.world, self.here, self.there, rider.tint)
        self.arrows = self.kept, self.push, self.move

    def _kept_tail(self) -> Array:
        return self.here - (1 - self._slid.value) * self._last

    def _kept_tip(self) -> Array:
        whole = self._kept_tail() + self._last
        return whole + self._shrunk.value * (self.coasted - self.here - self._last)

    def _pushed(self, place: Array) -> Array:
        return place + (1 - self._joined.value) * (self._felt_at - self.coasted)

    def feel(self, seconds: float = 1.0) -> Animation:
        """The push grows from where the slope is felt."""
        self._joined.set_value(0)
        return self.push.grow(seconds)

    def join(self, seconds: float = 1.0) -> Animation:
        """After `feel`, the push slides to the tip of the kept velocity."""
        return self._joined.to(1, seconds)

    def shrink(self, seconds: float = 1.4) -> Animation:
        """The last move lights up where it was made, and shrinks to the share that is kept."""
        self._slid.set_value(0)
        self._shrunk.set_value(0)
        return then(self.kept.grow(0.35 * seconds), self._shrunk.to(1, 0.65 * seconds))

    def carry_over(self, seconds: float = 1.0) -> Animation:
        """After `shrink`, the kept velocity slides on to start from the rider."""
        return self._slid.to(1, seconds)

    def vanish(self) -> Animation:
        return together(*(arrow.vanish() for arrow in self.arrows))


class Parts:
    """The parts of a step's two arrows along one axis. They are copied out of the triangle, to lie on a line `at` some
    place on the other axis."""

    def __init__(self, step: Step, axis: int, at: float) -> None:
        self._step, self._mask = step, np.eye(2)[axis]
        self._line = at * (1 - self._mask)
        self._out, self._cancelled = Dial(0), Dial(0)
        # Opposed arrows get a lane each, or one would hide the other.
        self._lane = (
            0.08
            * (step.here - step.there)
            * (1 - self._mask)
            * ((step.coasted - step.here)[axis] * (step.there - step.coasted)[axis] < 0)
        )
        self.kept = Arrow(step.world, self._moved(lambda: step.here, 0), self._moved(self._joint, 0), "carried")
        self.push = Arrow(step.world, self._moved(self._joint, 1), self._moved(lambda: step.there, 1), "push")

    def _joint(self) -> Array:
        step = self._step
        low, high = np.sort([step.here, step.there], axis=0)
        return step.coasted + self._cancelled.value * (step.coasted.clip(low, high) - step.coasted)

    def _moved(self, place: Callable[[], Array], lane: int) -> Callable[[], Array]:
        return lambda: place() + self._out.value * (place() * self._mask + self._line + lane * self._lane - place())

    def places(self) -> Array:
        """Where the arrows end up: the start, the joint and the end."""
        return np.array([self._step.here, self._step.coasted, self._step.there]) * self._mask + self._line

    def copy_out(self, seconds: float = 1.2) -> Animation:
        return together(self.kept.appear(0.1), self.push.appear(0.1), self._out.to(1, seconds))

    def cancel(self, seconds: float = 1.4) -> Animation:
        """Equal and opposite lengths erase each other, and what is left over stays."""
        return self._cancelled.to(1, seconds)
