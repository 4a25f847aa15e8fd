"""What `race` shows of a user's own formula or log, how it sums up, and a sweep of its settings."""

import csv
from dataclasses import replace

import pytest
from sweeps import SEEDS, Dice, check_film, for_any_lesson
from viewing import captions, decoded, film_of

import manim_momentum
from manim_momentum.drawing.lettering import Lettering
from manim_momentum.playback.layout_check import check_layout
from manim_momentum.settings.output import FORMATS
from optim import BadInput, quadratic

TINY = {"quality": "480p", "fps": 1}
LONG = " + ".join(f"{count}(x - {count})^2 (y + {count})^2" for count in range(1, 14))
THREE = {"runs": ["gd", "momentum", "nesterov"], "gamma": 0.9}
FUNCTIONS = [
    "beale", "himmelblau", "saddle", "rosenbrock", "|x| + 3|y|", "x cos(pi x)", "ln(x) + y^2", "1/x + y^2", "x + y",
    "7", "exp(x y)", "sqrt(x y)", "tan(x) + y^2", "x^4 - 3x^2 + x", "1e9 x^2 + 1e-9 y^2", "-x^2 - y^2",
]  # fmt: skip
METHODS = ["gd", "momentum", "ema", "nesterov", "adagrad", "rmsprop", "adam", "BFGS", "CG", "Nelder-Mead"]


def board_of(**settings):
    scene = film_of("race", **settings).new_scene()
    scene.perform()
    return scene.board


def words_in(widget):
    marks = [mark for part in widget.get_family() for mark in part.marks()]
    return {str(mark.text.phrase) for mark in marks if isinstance(mark, Lettering)}


@pytest.mark.parametrize("view", ["map", "surface"])
def test_the_axes_carry_the_formulas_own_variables(view):
    bowl = replace(quadratic(2, 8), notation="w_1^2 + 4w_2^2", variables=("w_1", "w_2"))
    board = board_of(function=bowl, view=view)
    assert words_in(board.view) & {"x", "y", "w₁", "w₂"} == {"w₁", "w₂"}
    assert str(board.formula) == "f(w₁, w₂) = w₁² + 4w₂²"


def test_a_formula_too_long_to_show_is_left_out_and_the_instructor_is_told(tmp_path, capsys):
    settings = {"function": LONG, "start": [1, 1], "steps": 10, "lr": 1e-6}
    board = board_of(**settings)
    assert (board.formula, words_in(board.formula_row)) == (None, set())
    manim_momentum.render("race", out=tmp_path, format="txt", wording={"long_formula": "too long"}, **settings)
    assert capsys.readouterr().err.count("too long to show") == 1


@pytest.fixture
def logs(tmp_path):
    (tmp_path / "fast.csv").write_text("epoch,loss\n" + "".join(f"{at},{0.7**at}\n" for at in range(30)))
    (tmp_path / "slow.csv").write_text("step,loss\n" + "".join(f"{at},{0.9**at}\n" for at in range(0, 50, 2)))
    (tmp_path / "path.csv").write_text("x,y,loss\n2,1,5\n1,1,2\n0,1,1\n")
    (tmp_path / "bare.csv").write_text("x,y\n2,1\n1,1\n0,1\n")
    return lambda *names: [{"file": tmp_path / f"{name}.csv"} for name in names]


def test_logs_of_losses_alone_give_a_film_in_every_format(logs, tmp_path):
    runs, out = logs("fast", "slow"), tmp_path / "out"
    video = manim_momentum.race(None, runs=runs, out=out, format=",".join(FORMATS), **TINY)
    assert {path.suffix[1:] for path in video.paths} == set(FORMATS)
    assert len(decoded(out / "race.mp4")) >= 15
    last = list(csv.reader((out / "race.csv").read_text().splitlines()))[-1]
    assert last == ["slow", "48", "", "", str(0.9**48)]
    assert check_layout(film_of("race", runs=runs), samples_per_second=1) == []
    assert "point" not in " ".join(captions("race", runs=runs).values())


def test_beside_a_log_of_losses_a_path_shows_its_loss_alone(logs, capsys):
    runs = manim_momentum.trace("race", runs=logs("path", "fast"))
    assert (runs["path"].positions.shape, runs["path"].losses.tolist()) == ((3, 0), [5, 2, 1])
    assert "only the loss of each run" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("names", "settings", "cause"),
    [
        (["fast"], {"function": "x^2"}, "fast.csv holds a loss and no parameters, so it has no path"),
        (["fast", "bare"], {}, "bare.csv holds no loss"),
        (["fast"], {"window": [0, 1]}, "has nothing to frame"),
    ],
)
def test_what_a_log_of_losses_cannot_show_is_refused(logs, names, settings, cause):
    with pytest.raises(BadInput, match=cause):
        manim_momentum.render("race", runs=logs(*names), format="txt", **settings)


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
    film = film_of("race", function=function, start=start, lr=lr, steps=steps, **THREE)
    assert " ".join(str(cue.text) for cue in film.timeline.cues[2:]) == closing
    assert check_layout(film, samples_per_second=1) == []


def test_a_long_name_from_a_log_is_cut_short_in_the_picture_alone(tmp_path):
    name = "sweep_" * 8
    (tmp_path / f"{name}.csv").write_text("x,y\n2,1\n1,1\n")
    runs = [{"file": tmp_path / f"{name}.csv"}]
    assert list(manim_momentum.trace("race", runs=runs)) == [name]
    assert str(board_of(runs=runs).looks[0].name) == name[:39] + "…"


def test_a_typed_label_that_is_too_wide_is_refused():
    with pytest.raises(BadInput, match=r"run 1: label = .* from 1 to 40 characters"):
        manim_momentum.trace("race", runs=[{"method": "gd", "label": "汉" * 21}])


@pytest.mark.parametrize("seed", SEEDS)
def test_any_settings_give_a_true_and_readable_film_or_a_reason(seed):
    dice = Dice("race", seed)
    settings = for_any_lesson(dice)
    settings["runs"] = [dice.pick(*METHODS) for _ in range(dice.pick(1, 2, 3, 8))]
    settings |= {"function": dice.pick(*FUNCTIONS), "view": dice.pick("map", "surface")}
    check_film("race", settings | dice.pick({}, {"lr": dice.size(-6, 2)}))
