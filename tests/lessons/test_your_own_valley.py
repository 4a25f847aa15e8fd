"""The lessons in the valley on a typed bowl, against runs made directly on that function."""

import re
from unittest.mock import patch

import numpy as np
import pytest
from pytest import approx
from sweeps import SEEDS, Dice
from viewing import captions, film_of, layout_problems, pictures

import manim_momentum as mm
from manim_momentum.settings.as_text import settings_text
from manim_momentum.settings.spec import load_spec
from manim_momentum.widgets.widget import Widget
from optim import BadInput, descend
from optim.formula import parse_formula

WITHOUT_NOISE = ("valley", "cancellation", "nesterov", "geometric_series", "tuning")
IN_THE_VALLEY = (*WITHOUT_NOISE, "noise")
TURNED = "(0.6(x - 40) + 0.8(y + 10))^2 + 50(0.6(y + 10) - 0.8(x - 40))^2 + 7"
"""Our own valley, with its minimum of 7 at (40, −10), and its floor along (0.6, 0.8)."""


def assert_runs_are_those_of(function, runs):
    typed = parse_formula(function)
    for name, run in runs.items():
        direct = descend(typed, run.rule, run.start, min(run.steps, 50))
        rows, size = len(direct.positions), np.abs(direct.positions).max()
        assert run.positions[:rows] == approx(direct.positions, abs=1e-8 * size), name
        assert run.lookaheads[: rows - 1] == approx(direct.lookaheads, abs=1e-8 * size), name
        assert run.losses[:rows] == approx(direct.losses, abs=1e-7 * np.abs(direct.losses).max()), name
        assert run.objective(run.start) == approx(typed(run.start))


@pytest.mark.parametrize("function", ["(x - 3)^2 + 50(y + 1)^2 - 4", "100x^2 + y^2", "3a^2 + 4a*b + 2b^2 - a", TURNED])
@pytest.mark.parametrize("lesson", WITHOUT_NOISE)
def test_the_runs_are_those_of_the_typed_function(lesson, function):
    runs = mm.trace(lesson, function=function, start=[20, 0.5])
    assert next(iter(runs.values())).start == approx([20, 0.5], abs=1e-12)
    assert_runs_are_those_of(function, runs)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_bowl(seed):
    dice = Dice("bowl", seed)
    gentle, turn, centre = dice.size(-3, 3), dice.uniform(0, 7), dice.size(-2, 4) * dice.uniform(-1, 1, 2)
    steep, floor = gentle * dice.size(0.4, 3), dice.pick(0, -1, 1) * dice.size(-2, 4)
    axes = np.array([(np.cos(turn), np.sin(turn)), (-np.sin(turn), np.cos(turn))])
    along, across = (f"({a:.15f}*(x - ({centre[0]:.15f})) + ({b:.15f})*(y - ({centre[1]:.15f})))" for a, b in axes)
    function = f"{gentle / 2:.15f}*{along}^2 + {steep / 2:.15f}*{across}^2 + ({floor:.15f})"
    for lesson in WITHOUT_NOISE:
        spec = load_spec(lesson, {"function": function, "gamma": dice.pick(0, 0.7, 0.9)})
        assert spec.settings.curvatures == approx((gentle, steep))
        assert np.abs(axes @ (spec.settings.start - centre)) == approx([150, 75], abs=0.71)
        assert_runs_are_those_of(function, spec.runs)


@pytest.mark.parametrize(
    ("function", "floor"),
    [("x^2 - 0.6x + 0.09 + 50y^2", 0), ("(x - 300)^2 + 50y^2 + 0.1", 0.1), ("3x^2 - 2x + 50y^2", -1 / 3)],
)
def test_the_lowest_loss_has_all_its_digits_and_no_dust(function, floor):
    assert load_spec("valley", {"function": function}).settings.bowl.floor == approx(floor, rel=1e-14, abs=0)


def test_verdicts_are_those_of_our_own_valley():
    theirs, ours = mm.trace("valley", function=TURNED), mm.trace("valley")
    assert {name: run.outcome for name, run in theirs.items()} == {name: run.outcome for name, run in ours.items()}
    assert theirs["gd 0.02"].outcome == "oscillating"


def test_noise_is_added_to_the_typed_functions_gradient():
    run = mm.trace("noise", function=TURNED, noise=30, steps=2000)["gd"]
    typed = parse_formula(TURNED)
    errors = -np.diff(run.positions, axis=0) / run.rule.lr - typed.gradient(run.positions[:-1])
    assert np.cov(errors.T) == approx(900 * np.eye(2), abs=90)
    assert errors.mean(axis=0) == approx([0, 0], abs=3)
    assert run.losses == approx(typed(run.positions))


def test_a_python_function_and_a_built_in_name():
    typed = mm.trace("nesterov", function="(x - 1)^2 + 9(x + y)^2", start=[4, 3])["nesterov"]
    coded = mm.trace("nesterov", function=lambda x, y: (x - 1) ** 2 + 9 * (x + y) ** 2, start=[4, 3])["nesterov"]
    assert coded.positions == approx(typed.positions)
    assert captions("valley", function="valley") == captions("valley")


@pytest.mark.parametrize("lesson", IN_THE_VALLEY)
def test_a_turned_bowl_tells_the_same_story_and_calls_no_axis_x(lesson):
    film, ours = film_of(lesson, function=TURNED, beats="all"), captions(lesson, beats="all")
    theirs = {cue.key: re.sub(r"\bp\b", "x", re.sub(r"\bq\b", "y", str(cue.text))) for cue in film.timeline.cues}
    assert ours.keys() - theirs.keys() <= {"place", "losses"}
    assert all(theirs[key] == text for key, text in ours.items() if key in theirs)
    with patch.object(Widget, "set_type", autospec=True, side_effect=Widget.set_type) as set_type:
        pictures(film, film.cut(30).resting_frames, size=(64, 36))
    printed = {str(call.args[1]) for call in set_type.call_args_list}
    assert len(printed) > 30
    with_x_or_y = [text for text in printed if re.search(r"(?<![A-Za-z])[xy](?![A-Za-z])", text)]
    assert [text for text in with_x_or_y if not re.search(r"x\b.*y\b", text)] == []
    assert bool(with_x_or_y) == (lesson == "valley")
    assert lesson != "valley" or "x = 70, y = 155" in printed


def test_a_swapped_bowl_keeps_the_users_letters():
    said = captions("valley", function="100x^2 + y^2", start=[75, 150], steps=10)
    assert said["careful_moving"].endswith(f"y = {150 * (1 - 0.008 * 2) ** 10:.0f}.")
    assert "from x to −x" in said["edge"]


def test_the_letters_for_its_own_axes_are_not_the_users():
    assert "a along" in captions("valley", function="(p - 1)^2 + 50q^2")["own_axes"]


def test_a_formula_too_long_for_the_picture_leaves_the_film_legible():
    function = " + ".join(f"({count}w + b - {count**2})^2" for count in range(1, 9))
    assert layout_problems(film_of("valley", function=function, beats=["surface"])) == []


def test_the_settings_on_the_course_page_give_the_same_film(tmp_path):
    spec = load_spec("cancellation", {"function": TURNED})
    (tmp_path / "again.toml").write_text(settings_text(spec), "utf-8")
    assert dict(load_spec(tmp_path / "again.toml").settings) == dict(spec.settings)


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"function": "x^2 + 9y^2", "curvatures": [2, 18]}, "curvatures = .* both given.*Remove one"),
        ({"function": "(x - 1)^2 + y^2"}, "too round .* 2 and 2.*race.*local_minimum"),
        ({"function": "x^2 + 10^7 y^2"}, "too narrow .* 1,000,000 times"),
        ({"function": "10^-14 x^2 + 10^-13 y^2"}, "out of scale"),
        ({"function": "x*y"}, "saddle.*race.*local_minimum"),
        ({"function": "-x^2 - 9y^2"}, "curves downward.*race"),
        ({"function": "(x + y)^2"}, "no single minimum.*race"),
        ({"function": "x^4 + y^2"}, "not a quadratic.*race.*local_minimum"),
        ({"function": "rosenbrock"}, "not a quadratic"),
        ({"function": "x^2"}, "two variables.*race"),
        ({"function": "valey"}, "is neither a formula nor a built-in function. Did you mean valley"),
        ({"function": "x^2 + (y"}, "cannot be read"),
        ({"function": TURNED, "start": [46, -2]}, r"start = .* 10 from the minimum along .* 0 across.*Try \[70, 155\]"),
        ({"function": TURNED, "start": [32, -4]}, "start = .* 0 from the minimum along"),
    ],
)
def test_refusals(settings, reason):
    with pytest.raises(BadInput, match=f"^(function = .*)?{reason}"):
        load_spec("nesterov", settings)


def test_tuning_keeps_its_own_limit():
    with pytest.raises(BadInput, match=r"too narrow .* 10,000 times"):
        load_spec("tuning", {"function": "x^2 + 20000y^2"})
