"""Runs that share no code with ours, against which a caption's claim is checked."""

from itertools import islice

import numpy as np
from pytest import approx
from scipy.optimize import brentq, minimize

from optim.formula import parse_formula


class Run:
    """v ← γv − η∇f(θ), or with the slope taken `ahead` at θ + γv; then θ ← θ + v. It ends early if it overflows."""

    def __init__(self, curvatures, start, steps, lr, gamma, ahead=False):
        self.curvatures, self.lr, self.gamma, self.ahead = np.array(curvatures), lr, gamma, ahead
        path, pushes = [tuple(map(float, start))], []
        gentle, steep = self.curvatures.tolist()
        axes = self._along(gentle, path[0][0]), self._along(steep, path[0][1])
        for (x, push_x), (y, push_y) in islice(zip(*axes, strict=True), steps):
            if (gentle * x * x + steep * y * y) / 2 >= 1e100:
                break
            path.append((x, y))
            pushes.append((push_x, push_y))
        self.path, self.pushes, self.steps = np.array(path), np.array(pushes), len(pushes)
        self.x, self.y = self.path.T
        self.moves = np.diff(self.path, axis=0)
        self.travel_across = abs(self.moves[:, 1]).sum()
        self.losses = self.path**2 @ self.curvatures / 2
        self.distances = np.hypot(self.x, self.y) / np.hypot(*start)

    def _along(self, curvature, place):
        """Each new place on one axis, and the push that led there."""
        velocity = 0
        while True:
            push = -self.lr * curvature * (place + self.ahead * self.gamma * velocity)
            velocity = self.gamma * velocity + push
            place = 0.0 if abs(place + velocity) < 1e-14 * abs(place) else place + velocity
            yield place, push

    def matrix(self, axis):
        """One step on one axis, as a map of (position, velocity)."""
        reach = self.lr * self.curvatures[axis]
        kept = self.gamma * (1 - self.ahead * reach)
        return np.array([[1 - reach, kept], [-reach, kept]])

    def rate(self, axis):
        return round(float(abs(np.linalg.eigvals(self.matrix(axis))).max()), 7)

    @property
    def slowest_rate(self):
        return max(self.rate(0), self.rate(1))

    def stays_within(self, share):
        """The step from which it stays within a share of its starting distance, or inf."""
        step = max(step for step, distance in enumerate(self.distances) if distance > share) + 1
        return step if step <= self.steps else np.inf

    @property
    def outcome(self):
        """As docs/judging.md defines it."""
        if self.rate(1) >= 1 and self.lr * self.curvatures[1] > 1:
            return "oscillating" if self.rate(1) == 1 else "diverged"
        return "arrived" if (self.distances[-max(3, round(self.steps / 10)) :] <= 0.02).all() else "moving"

    @property
    def diverges(self):
        return self.outcome == "diverged"

    @property
    def late_loss(self):
        """The highest of its last fifth."""
        return self.losses[-max(1, self.steps // 5) :].max()


class InValley:
    """What the lessons in the valley share. A lesson's test extends it with the runs and facts of its own."""

    def __init__(self, settings):
        self.function, settings = settings.function, settings.in_own_axes()
        self.settings, self.lr, self.gamma, self.steps = settings, settings.lr, settings.gamma, settings.steps
        self.gentle, self.steep = settings.curvatures
        self.plain, self.momentum = self.run(gamma=0), self.run()

    @property
    def typed(self):
        return parse_formula(self.function)

    def is_shifted_or_turned(self):
        """Whether the user's function has a slope across one of their axes, on that axis."""
        return bool(self.function and np.diag(self.typed.gradient(np.eye(2)[::-1])).any())

    def is_raised(self):
        """Whether its lowest loss is other than zero."""
        return bool(self.function and abs(minimize(self.typed, (0, 0)).fun) > 1e-6)

    def run(self, **changes):
        usual = {name: getattr(self.settings, name) for name in ("curvatures", "start", "steps", "lr", "gamma")}
        return Run(**usual | changes)

    def largest_stable_lr(self, **rule):
        """Found by search."""
        return brentq(lambda reach: self._growth(reach / self.steep, rule) - 1, 1, 5, xtol=1e-12) / self.steep

    def _growth(self, lr, rule):
        return abs(np.linalg.eigvals(self.run(lr=lr, steps=1, **rule).matrix(1))).max()


def below(first, second, margin=0.05):
    """Whether one amount is clearly less than another."""
    return first * (1 + margin) < second


def alike(first, second, margin=0.05):
    return not below(first, second, margin) and not below(second, first, margin)


def mostly_below(first, second, unseen=0.0):
    """Whether one curve is below another at more steps than it is above, by a gap that can be seen."""
    pairs = list(zip(first, second, strict=False))
    return sum(a < b - unseen for a, b in pairs) > sum(b < a - unseen for a, b in pairs)


def nearer(first, second):
    """Whether one coordinate is mostly nearer to zero than another, by more than a line's width on a plot."""
    return mostly_below(abs(first), abs(second), 0.002 * abs(first[0]))


def runs_lower(first, second):
    """Whether one run's loss is below another's at most steps, and toward the end."""
    return mostly_below(first.losses, second.losses) and first.late_loss <= second.late_loss


def assert_same(runs, simulated):
    """An experiment's runs take the paths of some simulated ones."""
    for run, other in zip(runs, simulated, strict=True):
        assert run.positions == approx(other.path)
