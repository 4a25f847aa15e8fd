import math
import runpy

import numpy as np
import pytest
from viewing import ROOT, decoded, film_of, layout_problems, run

import manim_momentum
from manim_momentum.export import outputs
from manim_momentum.playback.film import make_film
from manim_momentum.settings.spec import load_spec
from manim_momentum.widgets.readouts import loss_at
from optim import Adam, BadInput, Momentum, State, descend
from optim.callables import from_function

EXAMPLES = ROOT / "examples"
TINY = {"quality": "480p", "fps": 1}


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.toml")), ids=lambda path: path.stem)
def test_settings_files_render(path, tmp_path, monkeypatch, tiny_frames):
    films = []
    monkeypatch.setattr(outputs, "make_film", lambda spec, beat: films.append(make_film(spec, beat=beat)) or films[0])
    assert len(decoded(manim_momentum.render(path, out=tmp_path, **TINY).path)) >= 15
    assert layout_problems(films[0]) == []


@pytest.mark.parametrize(
    ("name", "outcomes"),
    [("saddle", ["stalled", "stalled", "left", "left"]), ("too_big_a_step", ["diverged", "arrived"])],
)
def test_examples_show_what_they_promise(name, outcomes):
    assert [run.outcome for run in load_spec(EXAMPLES / f"{name}.toml").experiment.field] == outcomes


def test_the_training_log_is_what_its_script_writes(tmp_path):
    run("python", EXAMPLES / "train_network.py", "log.csv", cwd=tmp_path, check=True)
    fresh, kept = (
        np.loadtxt(path, delimiter=",", skiprows=1, usecols=range(1, 52))
        for path in (tmp_path / "log.csv", EXAMPLES / "training_log.csv")
    )
    assert fresh == pytest.approx(kept, abs=0.01)
    race = load_spec(EXAMPLES / "training_run.toml").experiment
    weights = kept[:, 2:] - kept[:, 2:].mean(axis=0)
    variances = np.linalg.svd(weights, compute_uv=False) ** 2
    assert race.logged.share == pytest.approx(variances[:2].sum() / variances.sum())
    assert race.field[0].step_numbers[-1] == 3000


def test_a_custom_rule_renders_and_shows_inline(tmp_path, tiny_frames):
    video = runpy.run_path(str(EXAMPLES / "custom_rule.py"))["main"](out=tmp_path, **TINY)
    assert len(decoded(video.path)) >= 15
    assert video._repr_html_().startswith('<video controls title="restarts" src="data:video/mp4;base64,')


@pytest.mark.parametrize("name", ["custom_scene.py", "my_valley.py"])
def test_scene_files_render(name, tmp_path):
    run("manim", "render", "--silent", "-r", "256,144", "--fps", "1", EXAMPLES / name, cwd=tmp_path, check=True)
    assert len(decoded(next(tmp_path.rglob("*.mp4")))) >= 10


@pytest.mark.parametrize(
    ("function", "gradient"),
    [
        (lambda x, y: math.cosh(x) + 5 * y * y, None),
        (lambda at: np.cosh(at[0]) + 5 * at[1] ** 2, None),
        (lambda x, y: math.cosh(x) + 5 * y * y, lambda x, y: (math.sinh(x), 10 * y)),
    ],
)
def test_python_functions_give_the_runs_of_the_typed_formula(function, gradient):
    typed = manim_momentum.trace("race", function="cosh(x) + 5y^2", start=[2, 1], steps=100, runs=[Momentum(0.02)])
    assert descend(from_function(function, gradient), Momentum(0.02), (2, 1), 100).positions == pytest.approx(
        typed["momentum"].positions, abs=1e-7
    )


def test_a_python_function_may_raise_outside_its_domain():
    assert descend(from_function(math.log, dimension=1), Adam(0.3), 1, 50).stop == "domain"


def test_a_hundred_thousand_steps_draw_no_more_than_a_thousand():
    def marks(steps):
        scene = film_of(
            "race", function="valley", steps=steps, runs=[{"method": "gd", "lr": 1 / steps / 2}]
        ).new_scene()
        scene.perform()
        return sum(len(part.marks()) for part in scene.board.riders[0].get_family())

    assert marks(100_000) < 2 * marks(1000)


class Shapeless:
    def step(self, state, gradient):
        return State(1.0, 0)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"function": lambda x, y, z: x, "start": (1, 2, 3)}, "one or two variables"),
        ({"function": lambda x, y, z: x, "start": (1, 2)}, "takes 3 numbers"),
        ({"function": lambda x, y: None}, "gives None"),
        ({"function": "x^2", "gradient": abs}, "goes with a Python function"),
        ({"runs": [Shapeless()]}, "must return State"),
        ({"runs": [Momentum]}, "a rule such as"),
        ({"runs": Momentum(0.01, 1.5)}, "run 1: gamma = 1.5"),
    ],
)
def test_mistakes_in_python_are_named(settings, cause):
    with pytest.raises(BadInput, match=cause):
        manim_momentum.trace("race", **settings)


def test_a_log_that_starts_late_and_skips_steps_fills_the_race(tmp_path):
    rows = "".join(f"{5000 + 100 * row},{0.8**row},{0.5**row},{'' if row == 24 else 0.7**row}\n" for row in range(25))
    (tmp_path / "log.csv").write_text("step,x,y,loss\n" + rows)
    scene = film_of("race", runs=[{"file": tmp_path / "log.csv"}]).new_scene()
    scene.perform()
    assert (scene.board.clock.first, scene.board.clock.last, scene.board.clock.stride) == (5000, 7400, 100)
    assert loss_at(scene.board.runs[0], 7400) == "0.000274"


def test_with_a_function_the_loss_of_a_log_is_the_functions(tmp_path):
    (tmp_path / "log.csv").write_text("x,y,loss\n1,2,0.5\n1,1,0.1\n")
    (logged,) = manim_momentum.trace("race", function="x^2 + y^2", runs=[{"file": tmp_path / "log.csv"}]).values()
    assert logged.losses.tolist() == [5, 2]
