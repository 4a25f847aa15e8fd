"""The answer of `nesterov`."""

from answer_checks import answer_checks_of
from claims import when
from lessons.test_nesterov import RATES, Simulation
from simulation import alike, below
from sweeps import in_valley


def stays_in(s):
    return s.gamma > 0 and not s.nesterov.diverges


CLAIMS = {
    "nothing": when(lambda s: s.gamma == 0),
    "brakes": when(lambda s: s.gamma > 0 and s.ghost_is_past),
    "not_yet": when(lambda s: s.gamma > 0 and not s.ghost_is_past),
    "swing_less": when(lambda s: stays_in(s) and s.damps_better, lambda s: s.rates[0] < 1, **RATES),
    "swing_more": when(lambda s: stays_in(s) and below(*s.rates[::-1], 0.01), **RATES),
    "swing_same": when(lambda s: stays_in(s) and alike(*s.rates, 0.01), **RATES),
    "swing_diverged": when(lambda s: s.gamma > 0 and s.nesterov.diverges, **RATES),
}
CASES = [{}, {"gamma": 0}, {"lr": 0.0138}, {"lr": 0.016}, {"lr": 0.00001}]
TestAnswers = answer_checks_of("nesterov", Simulation, CLAIMS, CASES, in_valley)
