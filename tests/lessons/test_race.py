"""The captions of `race`, and what it shows of a user's own formula or log."""

import csv
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pytest
from claims import CannotTell, label, unless, when
from hindsight import curvatures
from lesson_checks import checks_of
from pytest import approx
from scipy.optimize import fsolve
from sweeps import for_any_lesson
from viewing import ROOT, captions, decoded, experiment, film_of, layout_problems

import manim_momentum
from manim_momentum.drawing.box import FRAME
from manim_momentum.drawing.lettering import Lettering
from manim_momentum.drawing.marks import Dots, Stroke
from manim_momentum.playback.renderer import FrameRequest
from manim_momentum.scenes.pictures.race.flat import _axis_names
from manim_momentum.scenes.pictures.race.news import stops_for, worth_telling
from manim_momentum.scenes.pictures.race.pace import RaceClock
from manim_momentum.settings.output import FORMATS
from optim import BadInput, quadratic
from optim.experiments.race import RaceExperiment
from optim.outcome import Verdict

TINY = {"quality": "480p", "fps": 1}
LONG = " + ".join(f"{count}(x - {count})^2 (y + {count})^2" for count in range(1, 14))
THREE = {"runs": ["gd", "momentum", "nesterov"], "gamma": 0.9}
FAITHFUL = ROOT / "examples" / "faithful.csv"
LINE = {"data": FAITHFUL, "model": "w*eruptions + b", "target": "waiting", "start": [0, 0], "lr": 0.02, "steps": 60}
FUNCTIONS = [
    "beale", "himmelblau", "saddle", "rosenbrock", "|x| + 3|y|", "x cos(pi x)", "ln(x) + y^2", "1/x + y^2", "x + y",
    "7", "exp(x y)", "sqrt(x y)", "tan(x) + y^2", "x^4 - 3x^2 + x", "1e9 x^2 + 1e-9 y^2", "-x^2 - y^2",
]  # fmt: skip
METHODS = ["gd", "momentum", "ema", "nesterov", "adagrad", "rmsprop", "adam", "BFGS", "CG", "Nelder-Mead"]
BEALE = "(1.5 - x + x y)^2 + (2.25 - x + x y^2)^2 + (2.625 - x + x y^3)^2"
LANDSCAPES = {  # each written again, with its least value
    "x^2 + 12y^2": (lambda x, y: x**2 + 12 * y**2, 0),
    "x^2 + 100y^2": (lambda x, y: x**2 + 100 * y**2, 0),
    "(x^2-1)^2+0.3x": (lambda x: (x**2 - 1) ** 2 + 0.3 * x, -0.305428),
    "x^2+y^4-y^2": (lambda x, y: x**2 + y**4 - y**2, -0.25),
    "x^2-y^2": (lambda x, y: x**2 - y**2, -np.inf),
    "-exp(-x^2-y^2)": (lambda x, y: -np.exp(-(x**2) - y**2), -1),
    BEALE: (lambda x, y: sum((level - x + x * y**power) ** 2 for power, level in enumerate([1.5, 2.25, 2.625], 1)), 0),
    "rastrigin": (lambda *place: sum(10 + x**2 - 10 * np.cos(2 * np.pi * x) for x in place), 0),
}


class Simulation:
    """It races four of the methods on the landscapes above. `hindsight` judges many more runs."""

    def __init__(self, settings):
        self.settings, self.methods = settings, [run.method for run in settings.runs]
        self.logs = [np.genfromtxt(run.file, delimiter=",", names=True) for run in settings.runs if run.file]
        self.has_places = all("x" in log.dtype.names for log in self.logs)
        self.starts = len({(log["x"][0], log["y"][0]) for log in self.logs}) if self.logs and self.has_places else 1

    @cached_property
    def paths(self):
        if (not self.logs and self.settings.function not in LANDSCAPES) or any(run.noise for run in self.settings.runs):
            raise CannotTell
        return [self.path(method) for method in self.methods if method]

    @property
    def has_loss(self):
        return self.settings.function is not None or self.settings.data is not None

    @property
    def hovering(self):
        """On x² + 12y², descent under noise σ ends in a cloud whose x has the variance η²σ²/(1 − (1 − 2η)²)."""
        if self.settings.data:
            raise CannotTell
        lr, sizes = self.settings.lr, [run.noise or 0 for run in self.settings.runs]
        return [
            size > 0 and lr * size / np.sqrt(1 - (1 - 2 * lr) ** 2) > 0.1 * self.settings.start[0] for size in sizes
        ]

    @property
    def least(self):
        return LANDSCAPES[self.settings.function][1] if self.paths else np.nan

    @property
    def steps(self):
        return max(map(len, self.logs or self.paths)) - 1

    def loss(self, places):
        return LANDSCAPES[self.settings.function][0](*np.transpose(places))

    def slope(self, place):
        return self.loss(place + 1e-30j * np.eye(len(place))).imag / 1e-30

    def adam_path(self):
        (lr,) = (run.lr for run in self.settings.runs if run.method == "adam")
        path, mean, square = [np.array(self.settings.start)], 0, 0
        for step in range(1, self.settings.steps + 1):
            slope = self.slope(path[-1])
            mean, square = 0.9 * mean + 0.1 * slope, 0.999 * square + 0.001 * slope**2
            path.append(path[-1] - lr * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.999**step)) + 1e-8))
        return np.array(path)

    def path(self, method):
        if method == "adam":
            return self.adam_path()
        path, velocity, gamma = [np.array(self.settings.start)], 0, self.settings.gamma * (method != "gd")
        for _ in range(self.settings.steps):
            ahead = gamma * velocity * (method == "nesterov")
            velocity = gamma * velocity - self.settings.lr * self.slope(path[-1] + ahead)
            path.append(path[-1] + velocity)
        return np.array(path)

    def fate(self, path):
        if max(abs(self.loss(path[-1]) - self.loss(path[0])), *abs(self.slope(path[-1]))) < 1e-5:
            return "plateau"
        level = fsolve(self.slope, path[-1], full_output=True)[0]
        distances = np.linalg.norm(path - level, axis=1)
        if distances[-max(3, len(path) // 10) :].max() > 0.02 * distances[0]:
            return "moving"
        if curvatures(self.loss, level)[0] < 0:
            return "saddle"
        return "lowest" if self.loss(level) < self.least + 1e-4 else "caught"

    @cached_property
    def fates(self):
        return [self.fate(path) for path in self.paths]

    @property
    def arrived(self):
        return self.fates.count("lowest") + self.fates.count("caught")

    def who(self, fate):
        return self.names([each == fate for each in self.fates])

    def names(self, chosen):
        names = [label(method) for method, is_chosen in zip(self.methods, chosen, strict=True) if is_chosen]
        return label("all_runs") if len(names) == len(chosen) > 1 else ", ".join(names)

    @cached_property
    def first_off_saddle(self):
        """Of x² − y²: who is first below it, and further from it than the start, or than 1."""
        if not self.paths or self.settings.function != "x^2-y^2":
            return []
        far = max(1, np.hypot(*self.settings.start))
        steps = [np.count_nonzero((self.loss(path) >= 0) | (np.hypot(*path.T) < far)) for path in self.paths]
        return [step == min(steps) for step in steps]

    @property
    def is_counted(self):
        """Arrivals are counted if none is in a higher minimum. If there are none, only for want of other news."""
        is_plain = set(self.fates) == {"moving"} and self.least > -np.inf
        return "caught" not in self.fates and (self.arrived > 0 or is_plain) and not self.beats_plain

    @property
    def nesterov_brakes(self):
        climbs = [event for event in self.told if event.kind == "climbs" and self.methods[event.run] == "momentum"]
        if not climbs or "nesterov" not in self.methods:
            return False
        losses = (self.loss(self.path(method))[: climbs[0].until + 1] for method in ("nesterov", "momentum"))
        ours, theirs = (max(loss - min(each[: step + 1]) for step, loss in enumerate(each)) for each in losses)
        return ours < theirs / 2

    @cached_property
    def winner(self):
        """The method that first stays at the lowest minimum."""

        def arrival(path):
            away = np.linalg.norm(path - fsolve(self.slope, path[-1], full_output=True)[0], axis=1)
            return np.flatnonzero(away > 0.02 * away[0])[-1]

        arrivals = {
            method: arrival(path)
            for method, path, fate in zip(self.methods, self.paths, self.fates, strict=False)
            if fate == "lowest"
        }
        return min(arrivals, key=arrivals.get, default=None)

    @property
    def beats_plain(self):
        if self.winner in (None, "gd", "adam") or "gd" not in self.methods:
            return False
        path = self.paths[self.methods.index("gd")]
        return self.fates[self.methods.index("gd")] == "moving" and self.loss(path[-1]) < self.loss(
            path[-2]
        ) < self.loss(path[0])

    @cached_property
    def told(self):
        """Which events get a sentence is the picture's choice. `happens` checks each of them."""
        if self.logs or not self.paths:
            raise CannotTell
        race = RaceExperiment(self.settings)
        return worth_telling(RaceClock(race.field, race.window), race.events, most=3)

    def leads_as_told(self, event):
        """Whether it has the lowest loss as its sentence begins."""
        race = RaceExperiment(self.settings)
        step = stops_for(RaceClock(race.field, race.window), self.told, race.field)[1 + self.told.index(event)]
        losses = [self.loss(path[min(step, len(path) - 1)]) for path in self.paths]
        return len(losses) > 1 and losses[event.run] < min(np.delete(losses, event.run))

    def is_passed(self, event):
        """Whether Adam overtakes it as it slows, on a slope that now moves Adam much further than it did at first."""
        if "adam" not in self.methods:
            return False
        slow, adam = (self.path(method)[event.step // 3 : event.step + 1] for method in ("gd", "adam"))
        start = self.path("adam")[:2]
        first, now = (
            np.linalg.norm(np.diff(path, axis=0), axis=1).sum()
            / sum(np.linalg.norm(self.slope(at)) for at in path[:-1])
            for path in (start, adam)
        )
        behind = self.loss(adam) > self.loss(slow)
        return behind[0] and not behind[-1] and now > 2 * max(first, self.settings.lr)

    def went_past(self, event):
        """Whether, on its last approach, it got to the other side of its end by over 2% of the whole way."""
        away = self.paths[event.run] - self.paths[event.run][-1]
        far = np.linalg.norm(away, axis=1)
        last = max(step for step in range(len(far)) if far[step] >= 0.35 * far[0])
        return bool(min(away[last:] @ away[last]) / far[last] < -0.02 * far[0])

    def happens(self, step, kind, run, until):
        path, fate = self.paths[run], self.fates[run]
        losses = np.array([self.loss(each) for each in self.paths])
        level = fsolve(self.slope, path[-1], full_output=True)[0]
        away, from_saddle = np.linalg.norm(path - level, axis=1), np.linalg.norm(path, axis=1)
        match kind:
            case "leads":
                return (losses[:, step : max(step + 3, until + 1)].argmin(axis=0) == run).all() and losses[
                    run, step - 1
                ] >= np.delete(losses[:, step - 1], run).min()
            case "overshoots":
                beyond = (level - path) @ (path[0] - level) / away[0] ** 2
                return beyond[step] > 0.1 >= beyond[:step].max()
            case "arrives" | "caught":
                is_near = away[step:].max() <= 0.02 * away[0] and away[step - 1] > away[step:].max()
                return is_near and fate == {"arrives": "lowest"}.get(kind, kind)
            case "lingers":  # every saddle here is at the origin
                return from_saddle[step : step + 10].max() <= 0.05 * from_saddle[0] < from_saddle[step - 1]
            case "escapes":
                return (losses[run, step:] < 0).all() and from_saddle[:step].min() < 0.1 * from_saddle[step:].min()
            case "diverges":
                return (losses[run, step:] > losses[run, 0]).all() and losses[run, -1] > 1e3 * losses[run, 0]
            case "climbs":
                return (
                    self.methods[run] != "gd"
                    and self.slope(path[step]) @ (path[step] - path[step - 1]) > 0
                    and losses[run, until] > losses[run, :step].min()
                )
            case "crawls":
                slopes = [np.linalg.norm(self.slope(place)) for place in path[[0, step]]]
                return self.methods[run] == "gd" and slopes[1] < 0.03 * slopes[0] and away[step] > 0.2 * away[0]
            case "falls":
                return self.least == -np.inf and (np.diff(losses[run, step:]) < 0).all()


def step_of(s, event):
    return f"{event.step:,}"


def commentary(kind, only=lambda s, event: True, **values):
    def told(s):
        return [event for event in s.told if event.kind == kind and only(s, event)]

    readings = {key: lambda s, read=read: [read(s, event) for event in told(s)] for key, read in values.items()}
    return when(
        lambda s: len(told(s)),
        lambda s: all(s.happens(*event) for event in told(s)),
        name=lambda s: [label(s.methods[event.run]) for event in told(s)],
        **readings,
    )


CLAIMS = {
    "rules": when(lambda s: any(s.methods)),
    "no_rules": unless("rules"),
    "bet_one": when(lambda s: s.has_loss and len(s.methods) == 1),
    "bet_many": when(lambda s: s.has_loss and len(s.methods) > 1),
    "order": when(lambda s: len(s.methods) > 1 and (not s.logs or "loss" in s.logs[0].dtype.names)),
    "bet_logs": when(lambda s: len(s.logs) > 1 and "loss" in s.logs[0].dtype.names),
    **{kind: commentary(kind) for kind in ("leads", "overshoots", "lingers", "caught", "diverges", "falls")},
    "climbs": commentary("climbs"),
    "crawls": commentary("crawls", lambda s, event: not s.leads_as_told(event) and not s.is_passed(event)),
    "crawls_ahead": commentary("crawls", lambda s, event: s.leads_as_told(event) and not s.is_passed(event)),
    "crawls_and_is_passed": commentary("crawls", Simulation.is_passed, other=lambda s, event: label("adam")),
    "brakes": when(lambda s: s.nesterov_brakes, name=lambda s: label("nesterov")),
    "same_step": when(lambda s: s.beats_plain, winner=lambda s: label(s.winner), plain=lambda s: label("gd")),
    "escapes": commentary("escapes", step=step_of),
    "arrives": commentary("arrives", lambda s, event: not s.went_past(event), step=step_of),
    "comes_back": commentary("arrives", Simulation.went_past, step=step_of),
    "model": when(lambda s: s.settings.data is not None),
    "places": when(lambda s: s.settings.data is not None, parameters=lambda s: "w, b"),
    "batches": when(lambda s: any(run.batch for run in s.settings.runs)),
    "on_hovering": when(lambda s: any(s.hovering), names=lambda s: s.names(s.hovering)),
    "start_one": when(lambda s: not s.settings.data and s.has_places and len(s.methods) == 1),
    "start_together": when(lambda s: not s.settings.data and s.has_places and len(s.methods) > 1 and s.starts == 1),
    "start_apart": when(lambda s: s.starts == len(s.methods) > 1),
    "start_losses": when(lambda s: not s.has_places),
    "race_geared": when(lambda s: s.steps > 8),
    "race_steady": unless("race_geared batches"),
    "arrived_all": when(lambda s: s.is_counted and s.arrived == len(s.methods)),
    "arrived_some": when(
        lambda s: s.is_counted and 0 < s.arrived < len(s.methods),
        arrived=lambda s: s.arrived,
        runs=lambda s: len(s.methods),
    ),
    "arrived_none": when(lambda s: s.is_counted and s.arrived == 0),
    "arrived_unknown": when(lambda s: not s.has_loss),
    "lowest_and_caught": when(
        lambda s: {"lowest", "caught"} <= set(s.fates),
        lowest=lambda s: s.who("lowest"),
        caught=lambda s: s.who("caught"),
    ),
    "only_caught": when(lambda s: "caught" in s.fates and "lowest" not in s.fates, caught=lambda s: s.who("caught")),
    "first_off_saddle": when(lambda s: not all(s.first_off_saddle), names=lambda s: s.names(s.first_off_saddle)),
    "on_saddle": when(lambda s: "saddle" in s.fates, names=lambda s: s.who("saddle")),
    "on_plateau": when(lambda s: "plateau" in s.fates, names=lambda s: s.who("plateau")),
    "lower_minimum": when(
        lambda s: s.least > -np.inf and "lowest" not in s.fates and set(s.fates) != {"moving"}, least=lambda s: s.least
    ),
    "no_bottom": when(lambda s: s.least == -np.inf),
}


def race(function, start, lr, steps, **changes):
    return THREE | {"function": function, "start": start, "lr": lr, "steps": steps} | changes


def replay(*logs):
    return {"runs": [{"file": Path(__file__).with_name("logs") / f"{name}.csv"} for name in logs]}


CASES = [
    race("x^2 + 12y^2", [4, 1], 0.03, 150),
    race("x^2 + 12y^2", [4, 1], 0.003, 150),
    race("x^2 + 100y^2", [1, 1], 0.003, 60, runs=["gd"]),
    race("x^2 + 100y^2", [1, 1], 0.001, 60, runs=["gd", "momentum"]),
    race("x^2 + 12y^2", [4, 1], 0.003, 5, runs=["gd"]),
    race("(x^2-1)^2+0.3x", [1.8], 0.005, 100),
    race("x^2+y^4-y^2", [40, 0], 0.1, 300),
    race("x^2-y^2", [2, 1.5], 0.02, 100),
    race("-exp(-x^2-y^2)", [4, 3], 0.1, 50),
    race("rastrigin", [2, 2], 0.002, 150),
    replay("east", "west"),
    replay("losses", "losses"),
    race("x^2-y^2", [2, 1e-6], 0.05, 200, gamma=0.3),
    race("x^2 + 12y^2", [4, 1], 0.12, 80, gamma=0.8, runs=["gd", "momentum"]),
    race(BEALE, [1.0, 1.6], 0.004, 400, runs=["gd", {"method": "adam", "lr": 0.15}]),
]
TRAINED = [
    race("x^2 + 12y^2", [4, 1], 0.03, 300, runs=["momentum", {"method": "gd", "noise": 8}]),
    LINE | {"runs": ["gd", {"method": "momentum", "batch": 8}]},
]


def random_settings(dice):
    settings = for_any_lesson(dice)
    settings["runs"] = [dice.pick(*METHODS) for _ in range(dice.pick(1, 2, 3, 8))]
    settings |= {"function": dice.pick(*FUNCTIONS), "view": dice.pick("map", "surface")}
    return settings | dice.pick({}, {"lr": dice.size(-6, 2)})


TestFilms = checks_of("race", Simulation, CLAIMS, CASES + TRAINED, random_settings)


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
    assert words_in(board.axes) & {"x", "y", "w₁", "w₂"} == {"w₁", "w₂"}
    assert str(board.formula[0].words.text.phrase) == "f(w₁, w₂) = w₁² + 4w₂²"


def test_a_formula_too_long_to_show_is_left_out_and_the_instructor_is_told(tmp_path, capsys):
    settings = {"function": LONG, "start": [1, 1], "steps": 10, "lr": 1e-6}
    assert board_of(**settings).formula == []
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
    assert layout_problems(film_of("race", runs=runs)) == []
    assert "point" not in " ".join(captions("race", runs=runs).values())


def test_a_logs_axes_are_named_in_the_order_of_its_parameters(logs):
    runs = [{**logs("bare")[0], "columns": {"parameters": ["y", "x"]}}]
    assert list(map(str, _axis_names(experiment("race", runs=runs)))) == ["y", "x"]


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
    cues = (cue for beat in film.timeline.beats[-2:] for cue in film.timeline.cues_of(beat))
    assert " ".join(str(cue.text) for cue in cues if cue.key != "order") == closing
    assert layout_problems(film) == []


def test_a_long_name_from_a_log_is_cut_short_in_the_picture_alone(tmp_path):
    name = "sweep_" * 8
    (tmp_path / f"{name}.csv").write_text("x,y\n2,1\n1,1\n")
    runs = [{"file": tmp_path / f"{name}.csv"}]
    assert list(manim_momentum.trace("race", runs=runs)) == [name]
    assert str(board_of(runs=runs).looks[0].name) == name[:39] + "…"


def test_a_typed_label_that_is_too_wide_is_refused():
    with pytest.raises(BadInput, match=r"run 1: label = .* from 1 to 40 characters"):
        manim_momentum.trace("race", runs=[{"method": "gd", "label": "汉" * 21}])


@pytest.mark.parametrize("case", [case for case in CASES if "function" in case], ids=lambda case: case["function"])
def test_the_runs_and_the_table_of_results(case):
    s = Simulation((runs := experiment("race", **case)).settings)
    for shown in (runs.field, runs.runs.values()):
        assert np.array([run.positions for run in shown]) == approx(np.array(s.paths))
    verdicts = {
        "lowest": Verdict.ARRIVED,
        "caught": Verdict.CAUGHT,
        "saddle": Verdict.SADDLE,
        "plateau": Verdict.PLATEAU,
    }
    for fate, verdict in verdicts.items():
        assert runs.finish.who(verdict) == [place for place, each in enumerate(s.fates) if each == fate]
    assert [event for event in runs.events if not s.happens(*event) and s.fates[event.run] != "moving"] == []
    endings = {event.run for event in runs.events if event.kind in ("arrives", "caught")}
    assert endings == {place for place, fate in enumerate(s.fates) if fate in ("lowest", "caught")}


def test_the_finishing_order():
    """On x², descent multiplies x by 1 − 2η, so it is within 2% after log 0.02 / log |1 − 2η| steps."""
    sizes = [1.1, 0.001, 0.1, 0.01, 0.3, 0.7]
    runs = experiment("race", function="x^2", start=[1], steps=40, runs=[{"method": "gd", "lr": lr} for lr in sizes])
    assert runs.finish.ranks == [6, 5, 3, 4, 1, 1]
    arrivals = [(event.step, event.run) for event in runs.events if event.kind == "arrives"]
    assert arrivals == [(5, 4), (5, 5), (18, 2)]


def test_logs_change_the_lead_where_their_losses_cross(tmp_path):
    (tmp_path / "hare.csv").write_text("step,loss\n" + "".join(f"{at},{0.1 + 0.5**at}\n" for at in range(60)))
    (tmp_path / "tortoise.csv").write_text("step,loss\n" + "".join(f"{at},{2 * 0.9**at}\n" for at in range(0, 60, 5)))
    runs = [{"file": tmp_path / f"{name}.csv"} for name in ("hare", "tortoise")]
    assert experiment("race", runs=runs).events == [(30, "leads", 1, 59)]  # 2 × 0.9ᵗ = 0.1 at t = 28.4
    assert captions("race", runs=runs)["leads"] == "Now tortoise has the lowest loss."


def test_the_clock_never_goes_back_and_each_sentence_begins_at_its_event():
    film = film_of("race", **CASES[0])
    scene, beat, steps = film.new_scene(), film.timeline.beats[1], {}
    frame_at = film.cut(10).frame_at
    frames = range(frame_at(beat.start), frame_at(beat.end))
    scene.perform(FrameRequest(10, frames, lambda _, at: steps.update(dict.fromkeys(at, scene.board.clock.value))))
    assert (np.diff([steps[frame] for frame in frames]) >= 0).all()
    told = Simulation(experiment("race", **CASES[0]).settings).told
    cues = [cue for cue in film.timeline.cues_of(beat)[1:] if cue.key != "brakes"]
    for cue, event in zip(cues, told, strict=True):
        first, last = frame_at(cue.start), frame_at(cue.end) - 1
        if cue.key == "climbs":  # it rides up to its step, and waits there for the arrows
            assert event.step - 2 <= steps[first + 2] < event.step == steps[first + 20]
            continue
        is_in_motion = cue.key in ("crawls", "crawls_ahead", "comes_back")
        assert steps[first - 1] <= event.step <= steps[last if is_in_motion else first + 2]


def test_a_long_tail_gets_little_of_the_time():
    runs = experiment("race", **CASES[0] | {"steps": 20_000})
    assert RaceClock(runs.field, runs.window).share_at(150) > 0.85


def test_a_rider_who_leaves_a_given_window_and_comes_back_is_at_the_finish():
    board = board_of(**race("x^2", [1], 0.02, 200, runs=["momentum"], window=[-0.1, 1.2]))
    assert board.runs[0].positions.min() < -0.3
    assert board.riders[0].moment.fallen == 0


def test_a_run_that_rolls_past_the_finish_is_seen_to_do_so():
    board = board_of()
    winner = board.runs[board.race.finish.order[0]]
    view, lift = board.ground.through_the_finish(winner)(), board.world.landscape.lift
    late = view.project(lift(winner.positions[winner.arrival // 2 :]))
    assert FRAME.contains(late).all()
    assert np.linalg.norm(late - view.project(lift(winner.minimum)), axis=1).max() > 0.1 * FRAME.width


def test_notes_are_shown_and_widen_the_window():
    board = board_of(**CASES[0], notes=[{"at": [-9, 0], "text": "far {off}"}])
    assert board.race.window[0, 0] < -9
    assert words_in(board.notes.things[-1]) == {"far {off}"}


def test_what_the_map_marks():
    window = [[-1, 7], [-3, 6]]
    runs = experiment(
        "race", **race("(x-3)^2 + (y-2)^4 - 2(y-2)^2", [6, 2.00001], 0.05, 150, window=window, runs=["gd"])
    )
    assert runs.window.tolist() == window
    assert np.array([runs.finish.saddle, *runs.goals]) == approx(np.array([[3, 2], [3, 3]]), abs=1e-4)


def marks_in(widget, kind, color):
    marks = (mark for part in widget.get_family() for mark in part.marks())
    return [mark for mark in marks if isinstance(mark, kind) and mark.color == color]


def in_data(plot, places):
    """Of a plot with straight axes."""
    origin = plot.project((0, 0))
    return (np.array(places) - origin) / (plot.project((1, 1)) - origin)


def test_the_line_and_the_rings_are_those_of_the_clocks_step():
    board = board_of(**LINE, runs=[{"method": "gd", "batch": 5, "color": "#FF8800"}])
    x, y = np.loadtxt([line for line in FAITHFUL.read_text().splitlines() if line[0].isdigit()], delimiter=",").T
    w = b = 0
    for step in range(4):
        rows = board.race.finish.runs[0].batch(step)
        board.clock.set_value(step + 1e-7)
        line, rings = marks_in(board.fit, Stroke, "#FF8800")
        across, up = in_data(board.fit.plot, line.lines[0]).T
        assert up == approx(w * across + b, abs=1e-3)
        centres = in_data(board.fit.plot, np.array(rings.lines)[:, 1:].mean(axis=1))
        assert centres == approx(np.column_stack([x, y])[rows])
        misses = w * x[rows] + b - y[rows]
        w, b = w - 0.04 * (misses * x[rows]).mean(), b - 0.04 * misses.mean()
    assert {"eruptions", "waiting"} <= words_in(board.fit)


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    path, (a, b, luck) = tmp_path_factory.mktemp("data") / "t.csv", np.random.default_rng(0).normal(size=(3, 2500))
    columns = np.column_stack([a, b, a - b + luck, a - b + luck > 0])
    np.savetxt(path, columns, delimiter=",", header="hours of work,age,score,passed", comments="")
    return {"data": path, "steps": 20, "lr": 0.2, "runs": ["gd"]}


def test_a_boundary_is_where_the_odds_are_even_and_points_to_the_ones(table):
    board = board_of(**table, model="u*`hours of work` + v*age", target="passed", loss="logistic")
    hatches, line = (in_data(board.fit.plot, mark.lines) for mark in marks_in(board.fit, Stroke, "gd"))
    assert line @ board.runs[0].end == approx(0, abs=1e-9)
    assert (hatches[:, 1] @ board.runs[0].end > 0.01).all()
    assert "300 of 2,500 rows shown · ground made from 1,000" in words_in(board.fit)


def test_with_many_parameters_predictions_stand_against_the_truth(table):
    settings = table | {"model": "u*`hours of work` + v*age + c", "target": "score"}
    board = board_of(**settings)
    rows = np.loadtxt(table["data"], delimiter=",", skiprows=1)[board.fit.rows.rows]
    u, v, c = board.race.finish.runs[0].end
    [dots] = marks_in(board.fit, Dots, "gd")
    assert in_data(board.fit.plot, dots.centers) == approx(np.column_stack([rows[:, 2], rows[:, :2] @ (u, v) + c]))
    assert layout_problems(film_of("race", **settings)) == []


def test_a_changing_step_size_is_plotted_and_every_setting_is_in_the_results():
    run = {"method": "momentum", "schedule": "cosine", "warmup": 4, "noise": 0.5, "clip": 3, "weight_decay": 0.01}
    board = board_of(**race("x^2 + 12y^2", [4, 1], 0.03, 40, runs=[run | {"gamma": "t/(t+3)", "seed": 2}]))
    plot, curves = board.instrument.submobjects[1].submobjects
    steps, sizes = in_data(plot, [mark.lines[0][1] for mark in marks_in(curves, Stroke, "momentum")]).T
    assert steps[-1] == approx(39)
    assert sizes == approx(0.03 * np.minimum(1, (steps + 1) / 4) * (1 + np.cos(np.pi * steps / 40)) / 2)
    said = ", ".join(words_in(board.scores)).replace(" ", "")
    for setting in ("η=0.03", "γ=t/(t+3)", "cosineschedule", "warm-up4", "noise0.5", "clip3", "decay0.01", "seed2"):
        assert setting in said


def test_the_sheet_of_rules_gives_each_form_once():
    runs = ["momentum", {"method": "momentum", "gamma": 0.5}, {"method": "momentum", "schedule": "cosine"}]
    scene = film_of("race", **race("x^2 + 12y^2", [4, 1], 0.03, 40, runs=runs), beats=["rules"]).new_scene()
    scene.perform()
    assert words_in(scene.mobjects[0]) == {"momentum", "v ← γv − η∇f(θ), θ ← θ + v", "v ← γv + ∇f(θ), θ ← θ − ηv"}


def test_a_lead_by_luck_is_no_event():
    runs = [{"method": "gd", "noise": 8, "seed": seed} for seed in (1, 2, 3)]
    noisy = experiment("race", **race("x^2 + 12y^2", [4, 1], 0.03, 300, runs=runs))
    leaders = np.argmin([run.losses for run in noisy.field], axis=0)
    assert np.count_nonzero(np.diff(leaders)) > 30
    assert noisy.events == []


@pytest.mark.parametrize("name", ["line_fit", "logistic_fit", "many_minima", "cosine_schedule"])
def test_an_example_on_data_is_short(name):
    """tests/films/test_examples.py checks the layout of every example."""
    film = film_of(str(ROOT / "examples" / f"{name}.toml"))
    assert 20 <= film.timeline.beats[-1].end <= 45


@pytest.mark.parametrize("function", ["valley", "sqrt(1 + x^2 + 20y^2)"])
def test_a_close_up_hides_no_trail_behind_the_panel_and_no_rider_behind_the_caption(function):
    assert layout_problems(film_of("race", function=function, beats=["race"])) == []
