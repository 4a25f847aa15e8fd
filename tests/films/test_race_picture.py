"""What the race shows of a user's own formula or log."""

import csv
from dataclasses import replace

import pytest
from viewing import captions, decoded, production_of

import manim_momentum
from manim_momentum.drawing.lettering import Lettering
from manim_momentum.lesson.layout_check import check_layout
from manim_momentum.publish.order import FORMATS
from optim import BadInput, quadratic

TINY = {"quality": "480p", "fps": 1}
LONG = " + ".join(f"{count}(x - {count})^2 (y + {count})^2" for count in range(1, 14))


def board_of(**settings):
    film = production_of("race", **settings).cast()
    film.perform()
    return film.board


def words_in(widget):
    inks = [ink for part in widget.get_family() for ink in part.inks()]
    return {str(ink.text.phrase) for ink in inks if isinstance(ink, Lettering)}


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
    assert check_layout(production_of("race", runs=runs), samples_per_second=1) == []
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
