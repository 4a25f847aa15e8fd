"""The answer of `valley`."""

import numpy as np
from answer_checks import answer_checks_of
from claims import when
from lessons.test_valley import Simulation
from simulation import alike, below
from sweeps import in_valley


def distances(s):
    return [np.hypot(*run.path[s.finish]) for run in s.pair]


SWINGS = {"step": lambda s: s.finish, "momentum": lambda s: s.swings[0], "plain": lambda s: s.swings[1]}
LEFT = {"momentum": lambda s: distances(s)[0], "plain": lambda s: distances(s)[1]}
CLAIMS = {
    "swings_more": when(lambda s: s.stay_in and below(*s.swings[::-1]), **SWINGS),
    "swings_less": when(lambda s: s.stay_in and below(*s.swings), **SWINGS),
    "swings_same": when(lambda s: s.stay_in and alike(*s.swings), **SWINGS),
    "left_less": when(lambda s: s.stay_in and below(*distances(s)), **LEFT),
    "left_more": when(lambda s: s.stay_in and below(*distances(s)[::-1]), **LEFT),
    "left_same": when(lambda s: s.stay_in and alike(*distances(s)), **LEFT),
    "plain_diverges": when(lambda s: s.plain.diverges and not s.momentum.diverges),
    "both_diverge": when(lambda s: s.plain.diverges and s.momentum.diverges),
}
CASES = [{}, {"lr": 0.019}, {"gamma": 0}, {"gamma": 0.99}, {"lr": 0.02}, {"lr": 0.025}, {"lr": 0.05}]
CASES.append({"function": "(x + y - 3)^2 + 20(x - y - 1)^2"})
TestAnswers = answer_checks_of("valley", Simulation, CLAIMS, CASES, in_valley)
