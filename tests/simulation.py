"""Runs that share no code with ours, against which a caption's claim is checked."""

import numpy as np


class Simulation:
    def __init__(self, settings, caption):
        self.settings, self.caption = settings, caption
        curvatures = getattr(settings, "curvatures", None)
        self.slope = (lambda at: at * curvatures) if curvatures else (lambda at: 0.9 * at**2 + 2 * at)

    def path(self, gamma=None, lr=None, ahead=False, steps=None):
        gamma, lr = self.settings.gamma if gamma is None else gamma, lr or self.settings.lr
        path, velocity = [np.array(self.settings.start)], 0
        with np.errstate(all="ignore"):
            while len(path) <= (steps or self.settings.steps) and np.abs(path[-1]).max() < 1e90:
                velocity = gamma * velocity - lr * self.slope(path[-1] + ahead * gamma * velocity)
                path.append(path[-1] + velocity)
        return np.array(path)

    def blows_up(self, **rule):
        path = np.abs(self.path(steps=4000, **rule)[:, 1])
        return path[-1] > 1e80 or path[-200:].max() > 1.01 * path[1000:3000].max() > 1e-30 * path[0]

    def travel(self, **rule):
        return np.abs(np.diff(self.path(**rule)[:, 1])).sum()

    def arrives(self, **rule):
        distances = np.linalg.norm(self.path(**rule), axis=1)
        return distances[-1] <= 0.02 * distances[0]

    def escapes(self, gamma=None):
        gamma = self.settings.gamma if gamma is None else gamma
        return self.path(gamma, self.settings.lr * (1 - gamma)).min() < -20 / 9

    def flips(self, axis):
        signs = np.sign(self.path(0, steps=2)[:2, axis])
        return signs[0] * signs[1] < 0

    @property
    def limit(self):
        return 2 / self.settings.curvatures[1]
