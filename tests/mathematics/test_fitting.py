"""Losses from data."""

import runpy

import numpy as np
import pytest
from scipy.optimize import minimize
from viewing import ROOT

from manim_momentum import trace
from manim_momentum.settings.as_text import settings_text
from manim_momentum.settings.spec import load_spec
from optim import BadInput
from optim.fitting import losses, read_fit
from optim.ground import level_point
from optim.racing import plan

EXAMPLES = ROOT / "examples"
CLEAN = "name,hours slept,age,score\nAnn,7.5,21,81.5\nBo,6.25,23,70\nCy,8,19,90.25\nDi,5.5,30,61\n"
HOURS, AGES, SCORES = np.array([[7.5, 6.25, 8, 5.5], [21, 23, 19, 30], [81.5, 70, 90.25, 61]])


@pytest.fixture
def fit(tmp_path):
    def read(model="w*`hours slept` + b", text=CLEAN, target="score", loss="squared", encoding="utf-8"):
        (tmp_path / "data.csv").write_text(text, encoding=encoding)
        return read_fit(tmp_path / "data.csv", model, target, loss)

    return read


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    random, path = np.random.default_rng(0), tmp_path_factory.mktemp("data") / "many.csv"
    x = random.uniform(0, 5, 6000)
    table = np.column_stack([x, 2 * x + random.normal(1, 1, 6000), random.random(6000) < 1 / (1 + np.exp(3 - x))])
    np.savetxt(path, table, delimiter=",", header="x,y,passed", comments="")
    return path, *table.T


@pytest.mark.parametrize(
    ("model", "names", "by_hand"),
    [
        ("w*age", "w", lambda w: w * AGES),
        ("b + w*`hours slept`", "b w", lambda b, w: b + w * HOURS),
        ("score = slope age + 3 - offset/age", "slope offset", lambda a, b: a * AGES + 3 - b / AGES),
        ("θ₀ + θ₁·age² + w_age*age", "θ₀ θ₁ w_age", lambda a, b, c: a + b * AGES**2 + c * AGES),
        (
            "a*sin(k*`hours slept`)*e^(-c age/99)",
            "a k c",
            lambda a, k, c: a * np.sin(k * HOURS) * np.exp(-c * AGES / 99),
        ),
        ("u*v*age", "u v", lambda u, v: u * v * AGES),
    ],
)
def test_the_loss_and_its_gradient_are_exact(fit, model, names, by_hand):
    found = fit(model)
    point = np.array([0.7, -1.3, 0.4])[: len(found.parameters)]
    # A complex step gives a derivative to the last digit.
    slopes = [((by_hand(*point + 1e-30j * axis) - SCORES) ** 2).imag / 1e-30 for axis in np.eye(len(point))]
    assert " ".join(found.parameters) == names
    assert found.objective(point) == pytest.approx(((by_hand(*point) - SCORES) ** 2).mean(), rel=1e-12)
    assert found.objective.gradient(point) == pytest.approx(np.mean(slopes, axis=1), rel=1e-11)
    assert found.objective.rows.gradient(point, np.array([3, 1])) == pytest.approx(np.array(slopes)[:, [3, 1]].mean(1))
    assert found.predict(point, found.dots().inputs) == pytest.approx(by_hand(*point))
    assert found.objective.gradient(np.tile(point, (5, 4, 1))).shape == (5, 4, len(point))


def test_the_logistic_loss_is_the_cross_entropy_and_never_overflows(fit):
    found = fit("w*x + b", "x,ok\n1,no\n2,TRUE\n3,yes\n4,\n", "ok", "logistic")
    chances = 1 / (1 + np.exp(2 - 0.5 * np.arange(1, 4)))
    assert found.predict([0.5, -2], [1, 2, 3]) == pytest.approx(chances)
    assert found.objective([0.5, -2]) == pytest.approx(-np.log([1 - chances[0], *chances[1:]]).mean())
    assert found.objective.gradient(np.array([0.5, -2]))[1] == pytest.approx((chances - [0, 1, 1]).mean())
    assert found.objective([3000, 0]) == 1000


@pytest.mark.parametrize(
    ("text", "encoding", "notice"),
    [
        (CLEAN, "utf-8-sig", "The model predicts score from `hours slept`, and its parameters are w, b."),
        (CLEAN.replace(",", ";").replace(".", ","), "utf-8", "Read 4 rows"),
        (CLEAN.replace(",", "\t").replace("hours slept", " hours\xa0slept"), "utf-16", "Read 4 rows"),
        ("Class of 2020,,,\n\n" + CLEAN.replace(",23,", ",unknown,"), "utf-8", "Read 4 rows"),
        (CLEAN + "Ed,,20,50\nFlo,7,20,NA\n", "utf-8", "2 row(s) with a missing value are left out, from line 6"),
        (CLEAN + "Total,27.25,93,302.75\n", "utf-8", "line 6 sums up the others"),
    ],
)
def test_files_as_people_save_them_give_the_same_loss(fit, capsys, text, encoding, notice):
    assert fit(text=text, encoding=encoding).objective([9, 4]) == pytest.approx(((9 * HOURS + 4 - SCORES) ** 2).mean())
    assert notice in capsys.readouterr().err


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"model": "w*hours slept + b"}, "Put it in backticks"),
        ({"model": "w*huors_slept + b"}, "Did you mean `hours slept`"),
        ({"model": "w*`hours slept + b"}, "never closed"),
        ({"model": "w*Age + b"}, "Did you mean age"),
        ({"model": "wage + b"}, r"Write w\*age"),
        ({"model": "w*x + b"}, "None of w, x, b is a column"),
        ({"model": "w*age - score"}, "score is the target"),
        ({"model": "2*age"}, "no parameter"),
        ({"model": "sigmod(w*age)"}, "Did you mean sigmoid"),
        ({"model": "__import__('os')"}, "no meaning here"),
        ({"model": "w*name"}, "line 2: column 'name' holds text, such as 'Ann'"),
        ({"target": "scores"}, "Did you mean score"),
        ({"loss": "logistic"}, "line 2: 'score' is 81.5, but .* needs a target of 0 or 1"),
        ({"text": CLEAN.replace("6.25", "about 6")}, "line 3: 'about 6' in column 'hours slept' is not a number"),
        ({"text": CLEAN.replace("6.25", "inf")}, "line 3: 'hours slept' is inf"),
        ({"text": CLEAN.replace("age", "score")}, "2 columns are named 'score'"),
        ({"text": CLEAN.partition("\n")[2]}, "No line names its columns"),
    ],
)
def test_slips_are_refused_with_their_cause(fit, change, cause):
    with pytest.raises(BadInput, match=cause):
        fit(**change)


def test_least_squares_has_an_exact_ground_on_any_number_of_rows(many):
    path, x, y, _ = many
    found = read_fit(path, "w*x + b", "y")
    assert (found.ground_rows, found.ground(np.eye(2))([3, -1])) == (
        None,
        pytest.approx(((3 * x - 1 - y) ** 2).mean(), rel=1e-12),
    )
    dots = found.dots(50)
    assert (len(set(dots.rows)), dots.inputs[:, 0].tolist()) == (50, x[dots.rows].tolist())
    assert dots.rows.tolist() == read_fit(path, "w*x + b", "y").dots(50).rows.tolist()
    assert dots.rows.tolist() != read_fit(path, "w*x + b", "y", seed=1).dots(50).rows.tolist()


def test_other_grounds_are_sampled_but_runs_and_verdicts_use_every_row(many, monkeypatch):
    path, x, _, passed = many

    def loss(point):
        odds = point[0] * x + point[1]
        return (np.logaddexp(0, odds) - passed * odds).mean()

    runs = ["momentum", "newton", {"method": "momentum", "weight_decay": 0.01}]
    settings = {"data": path, "model": "w*x + b", "target": "passed", "loss": "logistic", "runs": runs}
    race, best = load_spec("race", settings).experiment, minimize(loss, [0, 0], tol=1e-9).x
    assert (race.fit.ground_rows, race.objective.rows.count) == (1000, 1000)
    assert level_point(race.objective, best, 1) == pytest.approx(best, rel=0.05)
    points = np.random.default_rng(1).normal(best, 9, (200, 2))  # in the table of heights, and beyond it
    assert race.objective(points) == pytest.approx(race.fit.objective.sample(points), rel=1e-3)
    assert race.goals[0] == pytest.approx(best, rel=1e-5)
    assert not race.traps
    assert [run.verdict for run in race.field] == ["arrived", "arrived", "held"]
    assert race.field[0].losses[7] == pytest.approx(loss(race.field[0].positions[7]), rel=1e-12)
    assert [*race.field[0].minimum, *race.field[1].end] == pytest.approx([*best, *best], rel=1e-5)
    monkeypatch.setattr(plan, "MOST_ROW_STEPS", 600_000)
    with pytest.raises(BadInput, match=r"too many for 6,000 rows .* The limit is 100\."):
        trace("race", **settings, steps=101)


def test_a_table_that_is_summed_in_parts_gives_the_same_loss(many, monkeypatch):
    path, x, y, _ = many
    monkeypatch.setattr(losses, "_AT_ONCE", 700)
    objective, points = read_fit(path, "exp(k*sqrt(x)) + b/(x + 1)", "y").objective, np.array([[0.5, 2], [1, -1]])
    errors = np.exp(points[:, :1] * np.sqrt(x)) + points[:, 1:] / (x + 1) - y
    assert objective.gradient(points[0])[1] == pytest.approx((2 * errors[0] / (x + 1)).mean())
    assert objective(points) == pytest.approx((errors**2).mean(axis=1))


def test_a_ground_with_an_edge_keeps_it(fit):
    found = fit("a*log(age - c)")
    ground = found.ground(np.array([[0.0, 50], [0, 30]]))
    assert ground([20, 10]) == pytest.approx(((20 * np.log(AGES - 10) - SCORES) ** 2).mean(), rel=1e-3)
    assert np.isnan(ground([20, 19.5]))


def test_many_parameters_are_projected_and_keep_their_verdicts():
    eruptions, waits = np.loadtxt(EXAMPLES / "faithful.csv", delimiter=",", skiprows=4).T
    model = "a*(eruptions - 3)^2 + b*(eruptions - 3) + c"
    runs = ["momentum", {"method": "newton", "start": [1, 2, 3]}, {"method": "gd", "lr": 1}]
    race = load_spec("race", {"data": EXAMPLES / "faithful.csv", "model": model, "target": "waiting", "runs": runs})
    field = race.experiment.field
    assert [run.verdict for run in field] == ["arrived", "arrived", "diverged"]
    assert field[1].whole.end == pytest.approx(np.polyfit(eruptions - 3, waits, 2))
    whole = np.vstack([run.whole.positions for run in field[:2]])
    left, sizes, _ = np.linalg.svd(whole - whole.mean(axis=0), full_matrices=False)
    assert np.abs(np.vstack([run.positions for run in field[:2]])) == pytest.approx(np.abs(left * sizes)[:, :2])
    assert race.experiment.logged.share == pytest.approx((sizes[:2] ** 2).sum() / (sizes**2).sum())
    assert np.abs(race.experiment.window).max() < 200


def test_the_data_is_among_the_files_that_a_film_reads():
    spec = load_spec(EXAMPLES / "line_fit.toml")
    assert EXAMPLES / "faithful.csv" in set(spec.files_read) & set(spec.run_files)
    assert 'data = "faithful.csv"' in settings_text(spec)


def example(name, **settings):
    assert len((EXAMPLES / f"{name}.toml").read_text(encoding="utf-8").splitlines()) <= 20
    return list(trace(EXAMPLES / f"{name}.toml", **settings).values())


def test_the_examples_show_what_they_claim():
    line = np.polyfit(*np.loadtxt(EXAMPLES / "faithful.csv", delimiter=",", skiprows=4).T, 1)
    plain, momentum = example("line_fit")
    assert (plain.verdict, momentum.verdict, momentum.end) == ("converging", "arrived", pytest.approx(line, abs=0.02))
    plain, momentum, newton = example("logistic_fit")
    assert (plain.arrival, 24 <= momentum.arrival < 100, newton.arrival <= 5) == (None, True, True)
    full, small = example("many_minima")
    assert (full.verdict, small.verdict, small.end) == ("caught", "arrived", pytest.approx([3, 0], abs=0.05))
    assert small.losses[-1] < full.losses[-1] / 50
    constant, cosine = example("cosine_schedule")
    assert (constant.verdict, cosine.verdict) == ("hovering", "arrived")
    excess = [run.losses[-40:].mean() - run.objective(line) for run in (constant, cosine)]
    assert excess[0] > 20 * excess[1]


@pytest.mark.parametrize("name", ["exam", "marks", "wavelet"])
def test_the_synthetic_tables_are_what_their_script_writes(name):
    made = runpy.run_path(str(EXAMPLES / "make_data.py"))[name]()
    assert np.loadtxt(EXAMPLES / f"{name}.csv", delimiter=",", skiprows=2) == pytest.approx(made)


@pytest.mark.parametrize(("model", "start"), [("a*tanh(x + b)", [1, 30]), ("a*tanh(w*x + b)", [1, 0, 30])])
def test_a_saturated_model_is_on_a_plateau_and_at_no_minimum(tmp_path, model, start):
    """There tanh rounds to 1, so the best that `a` can do is the mean of y, far above the true fit's loss of 0."""
    x = np.linspace(-3, 3, 40)
    np.savetxt(tmp_path / "s.csv", np.column_stack([x, np.tanh(x + 1)]), delimiter=",", header="x,y", comments="")
    runs = ["momentum", {"method": "gd", "batch": 8}]
    runs = trace("race", data=tmp_path / "s.csv", model=model, target="y", start=start, steps=200, lr=0.1, runs=runs)
    assert runs["momentum"].losses[-1] == pytest.approx(np.tanh(x + 1).var())
    assert [run.verdict for run in runs.values()] == ["plateau", "plateau"]
