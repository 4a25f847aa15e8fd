"""An independent judge of verdicts: the same run a hundred times as long, with the gradient and Hessian at its end.

Run this file with a number of seeds for a larger sweep than the tests make.
"""

import sys
from collections import Counter

import numpy as np
from scipy.optimize import minimize

from optim import descend, descend_batch
from optim.finish import Finish
from optim.formula import parse_formula
from optim.rules import RULES

LONGER = 100
NO_BOTTOM = -np.inf
FUNCTIONS = {  # the least value, from the literature or by hand, and how far out the starts lie
    "x^2 + 12y^2": (0, 5),
    "(x+2y-7)^2 + (2x+y-5)^2": (0, 8),
    "0.26(x^2+y^2) - 0.48x y + 3": (3, 8),
    "(x - y)^2": (0, 4),
    "(1-x)^2 + 100(y-x^2)^2": (0, 2),
    "(x^2+y-11)^2 + (x+y^2-7)^2": (0, 5),
    "(1.5-x+x y)^2 + (2.25-x+x y^2)^2 + (2.625-x+x y^3)^2": (0, 2),
    "20 + x^2 + y^2 - 10cos(2pi x) - 10cos(2pi y)": (0, 5),
    "(x^4-16x^2+5x + y^4-16y^2+5y)/2": (-78.332331, 5),
    "(4 - 2.1x^2 + x^4/3)x^2 + x y + (4y^2-4)y^2": (-1.031628, 2),
    "(x^2-1)^2 + 0.3x": (-0.305428, 2),
    "x^2 + y^4 - y^2": (-0.25, 3),
    "(x^2 + y^2 - 1)^2": (0, 2),
    "x^4 + y^2": (0, 2),
    "sin(x) + 0.1x^2": (-0.794582, 9),
    "-exp(-x^2 - y^2)": (-1, 4),
    "max(0, 1-x)^2": (0, 4),
    "x^2 - y^2": (NO_BOTTOM, 2),
    "x + y^2": (NO_BOTTOM, 3),
    "x^3 - 3x y^2": (NO_BOTTOM, 1),
    "0.3x^3 + x^2 + 0.3y^3 + y^2": (NO_BOTTOM, 4),
}


def norm(vectors):
    return np.linalg.norm(vectors, axis=-1)


def curvatures(objective, point, nudge=1e-4):
    steps = nudge * np.eye(len(point))
    second = [
        [objective([point + a + b, point - a - b, point + a - b, point - a + b]) @ [1, 1, -1, -1] for a in steps]
        for b in steps
    ]
    return np.linalg.eigvalsh(np.array(second) / (4 * nudge**2))


def sweep(formula, seed, races, steps):
    """Races of every method from random starts, at step sizes from timid to reckless. Each run with its long self."""
    objective, reach = parse_formula(formula), FUNCTIONS[formula][1]
    random = np.random.default_rng([seed, len(formula)])
    starts = random.uniform(-reach, reach, (races, objective.dimension))
    starts[random.random(races) < 0.2, 1:] = 0  # on a ridge, where there is one
    steepest = np.array([[max(*np.abs(curvatures(objective, start)), 0.5)] for start in starts])
    fields = []

    def gradient(points):
        """For so few points, one at a time is quicker than arrays."""
        return np.array([objective.gradient(point) for point in points])

    for name, kind in RULES.items():
        shares = 10 ** random.uniform(-2, 0.6, (races, 1))
        numbers = {"lr": shares * reach / 8 if name in ("adagrad", "rmsprop", "adam") else shares / steepest}
        if name in ("momentum", "ema", "nesterov"):
            numbers["gamma"] = random.choice([0.5, 0.9, 0.9, 0.99], (races, 1))
        paths = descend_batch(gradient, kind(**numbers), starts, LONGER * steps).swapaxes(0, 1)
        rules = [kind(**{key: float(values[race, 0]) for key, values in numbers.items()}) for race in range(races)]
        fields.append(
            [(descend(objective, rule, path[0], steps), path) for rule, path in zip(rules, paths, strict=True)]
        )
    for field in zip(*fields, strict=True):
        runs, paths = zip(*field, strict=True)
        yield from zip(Finish(runs).runs, paths, strict=True)


class Hindsight:
    """Each method says whether the long run bears out the verdict of its name."""

    def __init__(self, formula, run, path):
        self.run, self.objective, self.least = run, run.objective, FUNCTIONS[formula][0]
        blown = np.flatnonzero(~(np.abs(self.objective(path)) < 1e90) | (np.abs(path).max(axis=1) >= 1e90))
        self.has_blown, self.path = bool(len(blown)), path[: blown[0] if len(blown) else None]
        self.losses = self.objective(self.path)
        self.way = max(norm(run.end - run.start), 1e-3)

    def agrees(self):
        return bool(getattr(self, self.run.verdict)()) and not self.misses_an_arrival()

    def slope(self, point):
        return norm(self.objective.gradient(point))

    def is_minimum(self, point):
        bends = curvatures(self.objective, point)
        return self.slope(point) < 2e-3 * max(bends[-1], 1) * self.way and bends[0] > -2e-3 * max(bends[-1], 1)

    def resting_place(self):
        """Adaptive rules break out of any minimum in the end, so for them a careful search stands in."""
        if hasattr(self.run.rule, "gamma"):
            return self.path[-1]
        box = [(at - 0.1 * self.way, at + 0.1 * self.way) for at in self.run.end]
        return minimize(self.objective, self.run.end, jac=self.objective.gradient, bounds=box, tol=1e-15).x

    def rests(self):
        place = self.resting_place()
        is_there = norm(place - self.run.end) < 0.05 * self.way or self.objective(place) >= self.run.losses[-1] - 1e-4
        return is_there and self.is_minimum(place)

    def arrived(self):
        return self.rests() and self.objective(self.resting_place()) < self.least + 1e-3

    def caught(self):
        return self.rests() and self.objective(self.resting_place()) > self.least + 1e-3

    def misses_an_arrival(self):
        """The run has long been at a strict minimum, and stays."""
        stay = self.path[int(0.8 * self.run.steps) - 3 :]
        if self.has_blown or self.run.outcome == "arrived" or norm(stay - stay[-1]).max() > 1e-3 * self.way:
            return False
        bend = curvatures(self.objective, stay[-1])[0]
        return bend > 1e-3 and self.slope(stay[-1]) < 1e-3 * self.way * bend

    def converging(self):
        first, last = (part.max() for part in np.array_split(self.losses - self.least, 10)[::9])
        return not self.has_blown and last < 0.9 * first

    def moving(self):
        """Its loss has just come down, or comes down later."""
        is_descending = self.losses[self.run.steps :].min() < self.losses[: self.run.steps].min()
        is_descending |= self.losses[self.run.steps + 1 :].min() <= self.run.losses[-1]
        return is_descending and (self.path[self.run.steps + 1 :] != self.run.end).any()

    def undecided(self):
        """It claims nothing, but must not be a way out of a plain blow-up."""
        return self.run.losses[-1] < 1e6 * max(abs(self.run.losses[0]), 1)

    def saddle(self):
        end = self.run.end
        bends = curvatures(self.objective, end)
        return bends[0] < 0.1 * self.way and self.slope(end) < 0.05 * self.way * max(np.abs(bends).max(), 1)

    def plateau(self):
        return self.slope(self.run.end) < 1e-2 and self.run.losses[-1] > self.least

    def stalled(self):
        return norm(self.path[-1] - self.run.end) < 1e-6

    def oscillating(self):
        halfway, last = (norm(np.ptp(part, axis=0)) for part in np.array_split(self.path, 20)[9::10])
        return not self.has_blown and last > 0.8 * halfway > 1e-6

    def diverged(self):
        peaks = [part.max() for part in np.array_split(self.losses, min(4, len(self.losses)))]
        return (self.has_blown or (np.diff(peaks) > 0).all()) and max(peaks) > self.losses[0]

    def falling(self):
        has_fallen_on = self.has_blown or self.losses[-1] < self.losses[len(self.losses) // 2] < self.run.losses[-1]
        return self.least == NO_BOTTOM and has_fallen_on and self.losses[-1] < self.losses[0]


if __name__ == "__main__":
    counts = Counter()
    for seed in range(int(sys.argv[1])):
        for formula in FUNCTIONS:
            for run, path in sweep(formula, seed, races=8, steps=(60, 15, 150)[seed % 3]):
                agrees = Hindsight(formula, run, path).agrees()
                counts[f"{run.verdict}{'' if agrees else ' (disputed)'}"] += 1
                if not agrees:
                    print(formula, run.rule, run.start.tolist(), run.steps, run.verdict, run.end, path[-1], sep=" | ")
    print(counts.total(), dict(sorted(counts.items())))
