"""The answer of `cancellation`."""

from answer_checks import answer_checks_of
from claims import unless, when
from lessons.test_cancellation import Simulation
from pytest import approx
from sweeps import in_valley


def kept(axis):
    return lambda s: s.kept(s.stop, axis)


CLAIMS = {
    "one_push": when(lambda s: s.gamma == 0 or s.stop == 1, step=lambda s: s.stop),
    "along": unless("one_push", lambda s: kept(0)(s) == approx(1), step=lambda s: s.stop, share=kept(0)),
    "cancels": when(lambda s: kept(1)(s) < 0.75, share=kept(1)),
    "little_cancels": unless("one_push cancels", share=kept(1)),
}
CASES = [{}, {"gamma": 0}, {"steps": 1}, {"lr": 0.0005}, {"curvatures": [2, 8]}]
TestAnswers = answer_checks_of("cancellation", Simulation, CLAIMS, CASES, in_valley)
