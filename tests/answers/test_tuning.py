"""The answer of `tuning`."""

from answer_checks import answer_checks_of
from claims import always
from lessons.test_tuning import Simulation
from pytest import approx


def has_that_edge(s):
    return all(s.largest_stable_lr(gamma=gamma) == approx(2 * (1 + gamma) / s.steep) for gamma in (0, 0.5, 0.9))


CLAIMS = {
    "regions": always(has_that_edge, curvature=lambda s: s.steep),
    "fastest": always(Simulation.none_is_faster, lr=lambda s: s.best.lr, gamma=lambda s: s.best.gamma),
    "steps": always(
        close=lambda s: 0.001,
        plain=lambda s: s.best_plain.stays_within(0.001),
        momentum=lambda s: s.best.stays_within(0.001),
    ),
}
CASES = [{}, {"curvatures": [1, 3]}, {"curvatures": [0.5, 400], "start": [20, -90]}]
TestAnswers = answer_checks_of("tuning", Simulation, CLAIMS, CASES)
