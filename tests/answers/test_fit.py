"""The answer of `fit`."""

from answer_checks import answer_checks_of
from claims import unless, when
from lessons.test_fit import ByHand, random_settings, table

RATIO = {"ratio": lambda s: s.narrowness}
CLAIMS = {
    "valley": when(lambda s: s.is_narrow, **RATIO),
    "bowl": unless("valley", **RATIO),
    "pivots": when(lambda s: s.pivots),
}
TestAnswers = answer_checks_of("fit", ByHand, CLAIMS, [{}, table(0, 1, 0.3)], random_settings)
