"""The answer of `race`."""

from functools import cached_property

import numpy as np
from answer_checks import answer_checks_of
from claims import when
from lessons import test_race
from lessons.test_race import race, replay
from scipy.optimize import fsolve


class Simulation(test_race.Simulation):
    def fate(self, path):
        losses, last_move = self.loss(path), np.linalg.norm(path[-1] - path[-2])
        if losses[-1] > 1e3 * abs(losses[0]):
            return "diverged"
        if self.least == -np.inf:
            return "left"
        if last_move > 1 and np.allclose(abs(path[-1, 1:]), abs(path[0, 1:])):
            return "oscillating"
        return {"saddle": "stalled", "plateau": "stalled"}.get(fate := super().fate(path), fate)

    @cached_property
    def arrivals(self):
        aways = (
            np.linalg.norm(path - fsolve(self.slope, path[-1], full_output=True)[0], axis=1) for path in self.paths
        )
        return [np.flatnonzero(away > 0.02 * away[0])[-1] + 1 for away in aways]

    def soonest(self, *fates):
        return min((step for step, fate in zip(self.arrivals, self.fates, strict=True) if fate in fates), default=None)

    def first(self, *fates):
        pairs = zip(self.arrivals, self.fates, strict=True)
        return self.names([fate in fates and step == self.soonest(*fates) for step, fate in pairs])

    @property
    def last_losses(self):
        return [log["loss"][-1] for log in self.logs if "loss" in log.dtype.names]


def first_at(*fates):
    return {"names": lambda s: s.first(*fates), "step": lambda s: s.soonest(*fates)}


def some(fate):
    return when(lambda s: fate in s.fates, names=lambda s: s.who(fate))


def lowest_log(s):
    return s.settings.runs[np.argmin(s.last_losses)].source.stem


CLAIMS = {
    "alone": when(lambda s: len(s.fates) == 1),
    "yes": when(lambda s: len(s.fates) == s.arrived == 1, step=lambda s: s.arrivals[0]),
    "no": when(lambda s: len(s.fates) == 1 and not s.arrived),
    "first": when(lambda s: len(s.fates) > 1 and s.arrived > 0, **first_at("lowest", "caught")),
    "none": when(lambda s: len(s.fates) > 1 and not s.arrived),
    "first_at_lowest": when(
        lambda s: "lowest" in s.fates and s.soonest("lowest") > s.soonest("lowest", "caught"), **first_at("lowest")
    ),
    **{fate: some(fate) for fate in ("caught", "moving", "stalled", "oscillating", "diverged", "left")},
    "none_fails": when(lambda s: len(s.fates) > 1 and set(s.fates) == {"lowest"}),
    "logs": when(lambda s: len(s.last_losses) > 1),
    "lowest_loss": when(lambda s: len(s.last_losses) > 1, names=lowest_log, loss=lambda s: min(s.last_losses)),
}
CASES = [
    race("x^2 + 12y^2", [4, 1], 0.03, 150),
    race("x^2 + 12y^2", [4, 1], 0.003, 150),
    race("x^2 + 12y^2", [4, 1], 0.03, 150, runs=["gd"]),
    race("x^2 + 100y^2", [1, 1], 0.01, 60, runs=["gd"]),
    race("x^2 + 12y^2", [4, 1], 0.12, 80, gamma=0.8, runs=["gd", "momentum"]),
    race("(x^2-1)^2+0.3x", [1.8], 0.02, 200),
    race("x^2-y^2", [2, 1.5], 0.02, 100),
    race("-exp(-x^2-y^2)", [4, 3], 0.1, 50),
    replay("east", "west"),
    replay("losses"),
    replay("losses", "lower"),
]
TestAnswers = answer_checks_of("race", Simulation, CLAIMS, CASES)
