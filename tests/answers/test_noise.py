"""The answer of `noise`."""

import numpy as np
from answer_checks import answer_checks_of
from claims import AS_SET, when
from lessons.test_noise import Simulation
from simulation import alike, below
from sweeps import in_valley


def arrive(momentum, plain):
    return lambda s: s.are_stable and (s.arrival < np.inf, s.plain_arrival < np.inf) == (momentum, plain)


MOMENTUM, PLAIN = {"momentum": lambda s: s.arrival}, {"plain": lambda s: s.plain_arrival}
RATIOS = {"along": lambda s: s.widening[0], "across": lambda s: s.widening[1]}
CLAIMS = {
    "arrival_less": when(lambda s: arrive(True, True)(s) and s.is_sooner, **MOMENTUM, **PLAIN),
    "arrival_same": when(lambda s: arrive(True, True)(s) and alike(s.arrival, s.plain_arrival), **MOMENTUM, **PLAIN),
    "arrival_more": when(lambda s: s.are_stable and below(s.plain_arrival, s.arrival), **PLAIN),
    "arrival_only": when(arrive(True, False), **MOMENTUM),
    "arrival_none": when(arrive(False, False), steps=AS_SET),
    "wider": when(Simulation.is_wider, **RATIOS),
    "widths": when(lambda s: s.are_stable and not s.is_wider(), **RATIOS),
    "settles_momentum": when(lambda s: s.settle == (False, True)),
    "settles_neither": when(lambda s: s.settle == (False, False)),
}
CASES = [{}, {"gamma": 0}, {"gamma": 0.99}, {"steps": 60}, {"steps": 5}, {"lr": 0.019}, {"lr": 0.02}, {"lr": 0.05}]
TestAnswers = answer_checks_of("noise", Simulation, CLAIMS, CASES, in_valley)
