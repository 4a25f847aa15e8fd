"""The formulas, names and colours of runs."""

import pytest

from manim_momentum import trace
from manim_momentum.drawing.typeset import Face, typeset
from manim_momentum.widgets.looks import looks_of
from manim_momentum.widgets.run_words import rule_of, settings_of
from manim_momentum.words.presentation import Presentation
from manim_momentum.words.style import METHODS, Style, styled
from manim_momentum.words.theme import Theme, contrast
from optim.rules import RULES


def runs_of(*runs):
    return list(trace("race", function="x^2 + y^2", start=(1, 2), steps=9, lr=0.1, runs=runs).values())


@pytest.mark.parametrize("method", METHODS)
def test_every_method_has_a_formula_in_the_users_symbols(method):
    style = Style(Presentation.check({"symbols": {"theta": "w", "lr": "h", "gamma": "mu"}}))
    formula = style.formula(method)
    assert "←" in str(formula)
    assert set(str(formula)) & set("θηγw") == {"w"}
    assert len(typeset(formula, Face.of(style)).page.glyph_ids) > 5


def test_a_formulas_own_letters_make_way_for_the_users():
    style = Style(Presentation.check({"symbols": {"lr": "alpha", "theta": "s"}}))
    assert str(style.formula("rmsprop")) == "g = ∇f(s), q ← rq + (1−r)g², s ← s − αg/(√(q) + ε)"


def test_a_changing_step_size_is_shown_outside_the_velocity():
    steady, scheduled = runs_of("momentum", {"method": "momentum", "warmup": 3})
    assert str(rule_of(steady)) == "v ← γv − η∇f(θ), θ ← θ + v"
    assert str(rule_of(scheduled)) == "v ← γv + ∇f(θ), θ ← θ − ηv"


def test_settings_and_names_say_how_a_run_is_trained():
    runs = runs_of(
        {"method": "momentum", "gamma": "t/(t+3)", "schedule": "cosine", "clip": 2, "color": "#FF8800"},
        {"method": "momentum", "clip": 2},
        *({"method": "adadelta", "lr": 1, "rho": 0.5, "noise": 1, "seed": seed} for seed in (1, 2)),
    )
    assert str(settings_of(runs[0])) == "η = 0.1, γ = t/(t + 3), cosine schedule, clip 2"
    assert str(settings_of(runs[2])) == "η = 1, rho = 0.5, noise 1, seed 1"
    looks = looks_of(runs)
    names = ["momentum, cosine schedule", "momentum", "AdaDelta, seed 1", "AdaDelta, seed 2"]
    assert [str(look.name) for look in looks] == names
    assert [look.color for look in looks[:3]] == ["#FF8800", "momentum", "adadelta"]


@pytest.mark.parametrize(("language", "theme"), [("zh-Hans", "dark"), ("zh-Hant", "light")])
def test_every_method_has_a_name_and_a_colour_that_can_be_read(language, theme):
    runs, colors = runs_of(*({"method": method, "lr": 0.1} for method in RULES)), Theme(theme)
    with styled(Style(Presentation.check({"language": language}))):
        looks = looks_of(runs)
    assert not {str(look.name) for look in looks} & set(RULES)
    assert len({colors[look.color] for look in looks}) == len(RULES)
    assert min(contrast(colors[look.color], colors["background"]) for look in looks) > 4.5
