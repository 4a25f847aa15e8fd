"""The answer of `local_minimum`."""

from answer_checks import answer_checks_of
from claims import unless, when
from lessons.test_local_minimum import AT_THE_BOTTOM, CASES, ball_fate, simulate

CLAIMS = {
    "rolls_on": when(lambda s: s.crossing is not None, **AT_THE_BOTTOM),
    "no_bottom": unless("rolls_on"),
    **{fate: ball_fate(fate, step=lambda s: s.exit) for fate in ("escapes", "returns")},
    **{fate: ball_fate(fate) for fate in ("held", "settles", "underway")},
    "ends": ball_fate("ends", ending=lambda s: s.ending(s.lr, s.gamma)),
}
TestAnswers = answer_checks_of("local_minimum", simulate, CLAIMS, CASES)
