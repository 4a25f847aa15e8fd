"""The facts of `local_minimum` on a user's function, by brute force. Only the chosen numbers come from the lesson."""

from functools import cached_property
from math import ceil

import numpy as np
from claims import CannotTell, clearly, label
from numpy import exp, log, sin, tanh

from optim.experiments.local_minimum import LocalMinimumExperiment

DOUBLE_WELL, TWO_WELLS = "x^4 - 3x^2 + x", "x^4 - 3x^2 + x + 2(y - 0.3x)^2"
IN_A_ROW = "tanh(2x - 13) + tanh(x - 2)^3 + 0.5exp(-2(x + 1.3)^2) - exp(-(x + 3.5)^2) + 0.1softplus(-2x - 9)^2"


def _in_a_row(x):
    wells = 0.5 * exp(-2 * (x + 1.3) ** 2) - exp(-((x + 3.5) ** 2))
    return tanh(2 * x - 13) + tanh(x - 2) ** 3 + wells + 0.1 * log(1 + exp(-2 * x - 9)) ** 2


FUNCTIONS = {
    DOUBLE_WELL: lambda x: x**4 - 3 * x**2 + x,
    TWO_WELLS: lambda x, y: x**4 - 3 * x**2 + x + 2 * (y - 0.3 * x) ** 2,
    IN_A_ROW: _in_a_row,
    "sin(3x) + 0.1x^2": lambda x: sin(3 * x) + 0.1 * x**2,
    "x^2": lambda x: x**2,
    "x^3": lambda x: x**3,
    "abs(x)": lambda x: x * np.sign(x.real),
    None: lambda x: 0.3 * x**3 + x**2,
}
LEVEL_PLACES = {IN_A_ROW: {"plateau": (3.6, 5.4), "saddle": (1.75, 2.25)}, "x^3": {"saddle": (-0.3, 0.3)}}
"""Read off the formulas: where the two tanh terms have flattened, and where a cube has its zero."""


class OwnSimulation:
    is_ours = False

    def __init__(self, settings):
        runs = LocalMinimumExperiment(settings)
        self.settings = chosen = runs.settings
        self.f, self.lr, self.gamma, self.steps = FUNCTIONS[settings.function], chosen.lr, chosen.gamma, chosen.steps
        self.origin, self.other = np.array(chosen.start), runs.unlucky[0].start
        self.is_curve, self.has_bottom = len(self.origin) == 1, settings.function not in (None, "x^3")
        self._survey()
        self.path = self.roll(self.lr, self.gamma)
        self.plain_lrs, self.jump = [self.lr, 2 * self.lr], runs.chase.jumper and runs.chase.jumper.rule.lr
        self.exit = int(self.is_outside(self.path).argmax()) if self.has_crest else 0
        self.patience = max(60, 10 * round(self.exit / 5))
        self.ends_in_our_wells = not (self.has_crest and self.has_bottom)

    @np.errstate(all="ignore")
    def height(self, points):
        return self.f(*np.moveaxis(points, -1, 0))

    def slope(self, points):
        """By a step along the imaginary axis, which loses no digits."""
        return np.stack([self.height(points + 1e-30j * axis).imag * 1e30 for axis in np.eye(len(self.origin))], -1)

    @np.errstate(all="ignore")
    def roll(self, lr, gamma, steps=None, start=None):
        path, average = [(self.origin if start is None else start) + 0 * np.asarray(gamma)], 0
        for _ in range(steps or self.steps):
            average = gamma * average + (1 - gamma) * self.slope(path[-1])
            path.append(np.where(abs(path[-1]) < 1e9, path[-1] - lr * average, path[-1]))
        return np.array(path)

    def flow(self, points):
        points = points.clip(-3, 3)
        for _ in range(500):
            points = points - 0.012 * self.slope(points).clip(-3, 3)
        return points

    def _survey(self):
        if not self.is_curve:
            self.dip, wells = self.flow(self.origin), self.flow(np.array([(-1.0, 0), (1.0, 0)]))
            self.has_crest, self.lowest = True, self.height(wells).min()
            [x] = [root.real for root in np.roots([4, 0, -6, 1]) if abs(root) < 0.5]
            self.crest, self.flats = np.array([x, 0.3 * x]), {}
            self.has_lower = self.height(self.dip) > self.lowest + 1e-3
            return
        [start], way = self.origin, -np.sign(self.slope(self.origin)[0])
        xs = np.arange(-15.00005, 15, 1e-4)
        rising = self.slope(xs[:, None])[:, 0] > 0
        turns = xs[:-1][rising[1:] != rising[:-1]] + 5e-5
        ahead, behind = (
            sorted(turns[side * (turns - start) > 0], key=lambda x: abs(x - start)) for side in (way, -way)
        )
        self.dip = np.array(ahead[:1]) if ahead else None
        self.walls = sorted([*(ahead[1:2] or [way * np.inf]), *(behind[:1] or [-way * np.inf])])
        crests = ahead[1:2] or behind[:1]
        self.has_crest, self.crest = bool(ahead and crests), np.array(crests)
        heights = self.height(xs[:, None])
        self.lowest, beyond = heights.min(), (xs - self.crest) * (self.crest - self.dip) > 0 if self.has_crest else []
        self.has_lower = self.has_crest and heights[beyond].min() < self.height(self.dip) - 1e-3
        places = LEVEL_PLACES.get(self.settings.function, {})
        self.flats = {kind: ends for kind, ends in places.items() if way < 0 and start > ends[1]}

    def is_outside(self, points):
        if self.is_curve:
            return (points[..., 0] < self.walls[0]) | (points[..., 0] > self.walls[1])
        return abs(self.flow(points) - self.dip).max(axis=-1) > 0.3

    def verdict(self, lr, gamma, steps=None, start=None):
        """Only the endings that are beyond doubt."""
        steps = steps or self.steps
        long = self.roll(lr, gamma, steps + 1000, start)
        path, rest = long[: steps + 1], long[-1]
        if abs(path).max() > 1e8:
            return "diverged" if self.has_bottom else "falling"
        tail = abs(path[-max(3, round(steps / 10)) :] - rest).max()
        if abs(self.slope(rest)).max() < 1e-9 and tail < 0.016 * min(abs(path[0] - rest).max(), 6):
            return "arrived" if self.has_bottom and self.height(rest) < self.lowest + 1e-3 else "caught"
        raise CannotTell

    def ending(self, *run):
        return label(f"ends_{self.verdict(*run)}")

    def flat_at_end(self, lr):
        end, later = self.roll(lr, 0)[-1, 0], self.roll(lr, 0, self.steps + 1)[-1, 0]
        for kind, (low, high) in self.flats.items():
            if clearly(low < end < high and later < end, not low - 0.7 < end < high + 0.7):
                return kind
        return None

    def fate(self, lr, gamma):
        long = self.roll(lr, gamma, self.steps + 1000)
        path = long[: self.steps + 1]
        if self.has_bottom and not abs(long).max() < 1e8:
            clearly(abs(path).max() > 1e8, False)
            return "ends"
        if not gamma and (kind := self.flat_at_end(lr)):
            return kind
        if not self.has_crest:
            return "ends"
        if (outside := self.is_outside(path)).any():
            return "escapes" if outside[-1] else "returns"
        if self.is_outside(long[-1]):
            return "underway"
        self.verdict(lr, gamma)
        return "settles"

    @cached_property
    def plain_fates(self):
        fates = [self.fate(lr, 0) for lr in self.plain_lrs]
        return ["ends" if fate in ("escapes", "returns") else fate for fate in fates]

    @cached_property
    def ball_fate(self):
        return self.fate(self.lr, self.gamma)

    @cached_property
    def bottom(self):
        """The fractional step at which the ball's height first stops falling, if that is in the dip."""
        if (
            not self.gamma
            or self.dip is None
            or self.settings.function == "abs(x)"
            or (abs(self.path).max() > 1e8 and self.has_bottom)
        ):
            return None
        steps = np.arange(0, min(self.steps, 150), 0.001)
        points = np.column_stack([np.interp(steps, range(self.steps + 1), axis) for axis in self.path.T])
        first = int((np.diff(self.height(points)) > 1e-14).argmax())
        if not first:
            return None
        clearly(abs(points[first] - self.dip).max() < (0.01 if self.is_curve else 0.35), False)
        return steps[first]

    @property
    def crossing(self):
        return self.bottom and int(self.bottom) + 1

    @property
    def speeds(self):
        return np.linalg.norm(np.diff(self.path, axis=0), axis=1)

    def coasts(self, kind):
        """Whether it crosses the flattest part of a level place with a speed that dwarfs the push there."""
        if kind not in self.flats or not self.gamma:
            return False
        places = np.linspace(*self.flats[kind], 101)
        pushes = self.lr * abs(self.slope(places[:, None])[:, 0])
        step, push = int((self.path[:, 0] < places[pushes.argmin()]).argmax()), pushes.min()
        return clearly(step > 2 and push < 0.15 * self.speeds[step - 1], self.path.min() > self.flats[kind][1] + 0.5)

    def is_faster_near_the_dip(self):
        near = max(self.bottom - 1.3, self.bottom / 2)
        return not any(map(self.coasts, self.flats)) and self.speeds[ceil(near) - 1] > self.speeds[0]

    def heads_down(self):
        return (np.diff(self.height(self.path[: self.crossing])) < 0).all()

    def share(self, points):
        return (points - self.dip) @ (self.crest - self.dip) / np.sum((self.crest - self.dip) ** 2)

    def climbs(self):
        if not (self.crossing and self.has_crest) or self.exit == self.crossing:
            return False
        return (self.share(self.path) > 0.5).argmax() >= self.crossing and self.slows_uphill()

    def slows_uphill(self):
        speeds = self.speeds[self.crossing - 1 :][:2]
        return len(speeds) < 2 or speeds[1] < speeds[0]

    def gets_out(self, lr, gamma):
        return self.is_outside(self.roll(lr, gamma, self.patience)).any(axis=0)

    @cached_property
    def enough(self):
        out = self.gets_out(self.lr, np.arange(100)[:, None] / 100) if self.has_crest else [False]
        return np.argmax(out) / 100 if any(out) else None

    def threshold(self):
        gammas = np.linspace(self.enough - 0.01, self.enough, 201 if not self.is_curve else 4001)
        return gammas[self.gets_out(self.lr, gammas[:, None]).argmax()]

    def both_nearly_stop(self):
        weak, strong = (self.roll(self.lr, self.enough - less, self.patience) for less in (0.01, 0))
        speeds = abs(np.diff(strong[: self.is_outside(strong).argmax() + 1, 0]))
        shares = self.share(weak)
        return self.is_curve and shares.max() > max(0.8, shares[-1]) and speeds[-1] < 0.15 * speeds.max()

    def only_the_stronger_gets_out(self):
        return self.gets_out(self.lr, self.enough) and not self.gets_out(self.lr, self.enough - 0.01)

    def jumps_the_dip(self, lr):
        path = self.roll(lr, 0, self.patience)
        leap = self.is_outside(path).argmax()
        return self.share(path[leap - 1]) < 0 and self.share(path[leap]) > 1

    def sees_lower_ground(self):
        return bool(self.has_lower or self.flat_at_end(self.lr))

    def crest_is_low(self):
        return self.height(self.crest) < self.height(self.origin)

    @cached_property
    def last_endings(self):
        """Of plain descent and momentum, from the start and from elsewhere."""
        starts = [] if self.ends_in_our_wells else [(self.steps, None), (max(self.steps, 300), self.other)]
        return [[self.ending(self.lr, gamma, *each) for gamma in (0, self.gamma)] for each in starts]
