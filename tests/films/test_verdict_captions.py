"""What the films say of how runs end, and of which does better."""

import re

import pytest
from viewing import captions, production_of

from manim_momentum.lesson.layout_check import check_layout
from manim_momentum.widgets.widget import Widget

THREE = {"runs": ["gd", "momentum", "nesterov"], "gamma": 0.9}


@pytest.mark.parametrize(
    ("function", "start", "lr", "steps", "closing"),
    [
        (
            "(x^2-1)^2+0.3x", [1.8], 0.005, 100,
            "At the lowest minimum found: momentum. Caught in a higher one: gradient descent, Nesterov.",
        ),
        (
            "x^2+y^4-y^2", [40, 0], 0.1, 300,
            "Still on a saddle, which is no minimum: all of them. "
            "The lowest minimum found has a loss of −0.25, and no run reaches it.",
        ),
        (
            "x^2-y^2", [2, 1.5], 0.02, 100,
            "First to leave the saddle: momentum, Nesterov. "
            "This function has no bottom: the loss can fall without end.",
        ),
        (
            "rastrigin", [2, 2], 0.002, 150,
            "Caught in a local minimum: all of them. The lowest minimum found has a loss of 0, and no run reaches it.",
        ),
        ("max(0,1-x)", [-1], 0.05, 100, "Every run arrives at a minimum."),
    ],
)  # fmt: skip
def test_how_a_race_is_summed_up(function, start, lr, steps, closing):
    production = production_of("race", function=function, start=start, lr=lr, steps=steps, **THREE)
    assert " ".join(str(cue.text) for cue in production.timeline.cues[2:]) == closing
    assert check_layout(production, samples_per_second=1) == []


@pytest.mark.parametrize(
    ("lesson", "settings", "said", "not_said"),
    [
        ("cancellation", {"gamma": 0.9}, "further from the floor at 49 of the 50 steps", "is calmer"),
        ("nesterov", {"lr": 0.01}, "or with Nesterov to 0.", "harder still"),
        ("nesterov", {"lr": 0.01}, "y goes 75, 0, −52.5", "turns it back"),
        ("noise", {"lr": 0.02}, "would swing for ever even without the noise", "diverges"),
        ("noise", {"lr": 0.034}, "gradient descent diverges; momentum swings for ever", "Both methods diverge"),
        ("noise", {"lr": 0.018}, "Across, it is narrower", "rattles more"),
        ("geometric_series", {}, "γ = 0.7 runs lowest", "no clear order"),
        ("geometric_series", {"lr": 0.005, "steps": 100}, "no clear order", "runs lowest"),
        ("tuning", {"lr": 0.009, "gamma": 0}, "x creeps and y is nearly critical", "y creeps"),
        ("local_minimum", {"lr": 0.25, "steps": 2}, "still on its way", "rocks"),
    ],
)
def test_a_comparison_holds_for_what_is_seen(lesson, settings, said, not_said):
    script = " ".join(captions(lesson, **settings).values())
    assert said in script
    assert not_said not in script


@pytest.mark.parametrize(
    ("lesson", "settings"),
    [("cancellation", {"gamma": 0.9}), ("cancellation", {"lr": 0.01}), ("nesterov", {"lr": 0.01, "gamma": 0.9})],
)
def test_no_rounding_dust_is_printed(lesson, settings, monkeypatch):
    """In these runs some steps land exactly on zero, and nothing else comes near 10⁻⁸."""
    printed, letter = set(), Widget.letter

    def noting(self, text, *more, **named):
        printed.add(str(text))
        return letter(self, text, *more, **named)

    monkeypatch.setattr(Widget, "letter", noting)
    check_layout(production_of(lesson, **settings), samples_per_second=1)
    assert len(printed) > 50
    assert [text for text in printed if re.search("×10⁻([⁸⁹]|[⁰¹²³⁴⁵⁶⁷⁸⁹]{2})", text)] == []
