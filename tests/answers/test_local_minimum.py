"""The answer of `local_minimum`."""

from answer_checks import answer_checks_of
from claims import unless, when
from lessons.test_local_minimum import AT_THE_BOTTOM, DOUBLE_WELL, ball_fate, simulate

CLAIMS = {
    "rolls_on": when(lambda s: s.crossing is not None, **AT_THE_BOTTOM),
    "no_bottom": unless("rolls_on"),
    **{fate: ball_fate(fate, step=lambda s: s.exit) for fate in ("escapes", "returns")},
    **{fate: ball_fate(fate) for fate in ("held", "settles", "underway")},
    "ends": ball_fate("ends", ending=lambda s: s.ending(s.lr, s.gamma)),
}
CASES = [
    {},
    {"gamma": 0},
    {"gamma": 0.6},
    {"lr": 0.05},
    {"lr": 0.4},
    {"lr": 1.1, "start": 0.5},
    {"lr": 1, "gamma": 0.3},
    {"function": DOUBLE_WELL, "start": -1.6, "lr": 0.05, "gamma": 0.5},
    {"lr": 0.25, "steps": 2},
    {"function": DOUBLE_WELL, "start": -2.6, "lr": 0.03, "gamma": 0.98, "steps": 900},
    {"function": "x^3"},
]
TestAnswers = answer_checks_of("local_minimum", simulate, CLAIMS, CASES)
