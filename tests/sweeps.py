"""Seeded random settings, from everyday to extreme."""

import numpy as np

SEEDS = range(1, 6)


class Dice:
    def __init__(self, lesson, seed):
        self._random = np.random.default_rng([seed, len(lesson)])
        self.uniform = self._random.uniform

    def pick(self, *options):
        return options[self._random.integers(len(options))]

    def size(self, low, high):
        """Between two powers of ten."""
        return float(f"{10 ** self.uniform(low, high):.3g}")


def for_any_lesson(dice):
    pick = dice.pick
    return {
        "gamma": pick(0, 0.3, 0.5, 0.7, 0.9, 0.99, 0.9999, round(dice.uniform(0, 0.99), 3)),
        "steps": pick(1, 2, 3, 7, 20, 50, 50, 130, 600),
        "captions": pick("on", "on", "off"),
        "form": pick("inside", "outside"),
        "symbols": pick({}, {}, {"gamma": "beta", "lr": "lr", "theta": "w", "v": "m", "x": "w_1", "y": "w_2"}),
    }


def in_valley(dice):
    settings, pick, size = for_any_lesson(dice), dice.pick, dice.size
    gentle = pick(2, 2, size(-4, 4))
    steep = gentle * pick(50, 50, 2, size(0.4, 3.5))
    scale = pick(1, 1, size(-5, 6))
    start = pick((150, 75), (150, 75), (-150, 75), (20, -90), (400, 1), (1, 300))
    reach = pick(1, 2, dice.uniform(0.1, 2), dice.uniform(0.1, 2), dice.uniform(2, 4), size(-6, 4))
    return settings | {
        "curvatures": [gentle, steep],
        "start": [scale * at for at in start],
        "lr": float(f"{reach / steep:.4g}"),
    }
