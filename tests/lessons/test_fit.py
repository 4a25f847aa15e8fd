import atexit
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from shutil import rmtree
from tempfile import mkdtemp

import numpy as np
import pytest
from claims import AS_SET, NO_FACT, alongside, always, clearly, label, unless, when
from lesson_checks import checks_of
from scipy.optimize import curve_fit
from sweeps import for_any_lesson
from viewing import ROOT, film_of

from manim_momentum.scenes.pictures.fit.ground import Ground
from manim_momentum.settings.spec import load_spec
from optim import BadInput
from optim.fitting import spirals
from optim.outcome import steps_to_settle

GEYSER = ROOT / "assets/lessons/fit/faithful.csv"
LINE, POWER, SQUARE = "w*x + b", "a*x^k", "b + c*x^2"
MODELS = {  # each with its slopes in the two parameters
    LINE: (lambda x, w, b: w * x + b, lambda x, w, b: [x, x**0]),
    "b + w*x": (lambda x, b, w: w * x + b, lambda x, b, w: [x**0, x]),
    SQUARE: (lambda x, b, c: b + c * x**2, lambda x, b, c: [x**0, x**2]),
    POWER: (lambda x, a, k: a * x**k, lambda x, a, k: [x**k, a * x**k * np.log(x)]),
}


class Unplaced(str):
    """A path whose folder, which differs from process to process, stays out of a test's name."""

    def __repr__(self):
        return Path(self).name


@cache
def _folder():
    atexit.register(rmtree, folder := mkdtemp())
    return folder


def table(mean, spread, noise, model=LINE, rows=40, truth=(2, 5)):
    """The settings for a cloud that is made up."""
    random = np.random.default_rng(rows)
    xs = mean + spread * random.uniform(-1.73, 1.73, rows)
    ys = MODELS[model][0](xs, *truth)
    ys += noise * ys.std() * random.normal(size=rows)
    path = Path(_folder(), f"{mean}_{spread}_{noise}_{list(MODELS).index(model)}_{rows}_{truth[0]}.csv")
    np.savetxt(path, np.column_stack([xs, ys]), delimiter=",", header="x,y", comments="")
    return {"data": Unplaced(path), "model": model, "target": "y"}


def experiment(**settings):
    return load_spec("fit", settings).experiment


def spiral_losses(weights):
    """For each point, of a network 2–16–16–1 whose layers lie one after another, each with its biases last."""
    signal, classes = spirals.spirals()
    for depth, layer in enumerate(np.split(weights, [48, 320])):
        layer = layer.reshape(signal.shape[1] + 1, -1)
        signal = signal @ layer[:-1] + layer[-1]
        signal = np.tanh(signal) if depth < 2 else signal[:, 0]
    return np.logaddexp(0, signal) - classes * signal


def is_learnt(losses):
    return losses.mean() <= 0.05 and losses.max() < np.log(2)


class ByHand:
    """Only what the film chooses is taken from it: the start, the step size, the walks and the trained weights."""

    def __init__(self, settings):
        self.settings, self.chosen = settings, experiment(**settings.model_dump(exclude_unset=True))
        lines = Path(settings.data or GEYSER).read_text("utf-8").splitlines()
        self.xs, self.ys = np.loadtxt([line for line in lines if line[0] in "-0123456789"], delimiter=",").T
        self.model = settings.model.replace("eruptions", "x")
        self.predict, self.slopes = MODELS[self.model]
        self.is_line, self.slope = "w" in self.model, int(self.model[0] != "w")
        self.start, self.lr = self.chosen.start, self.chosen.plain.rule.lr
        self.best = curve_fit(self.predict, self.xs, self.ys, (1, 1), full_output=True, absolute_sigma=True)[0]
        self.plain, self.momentum = (self.run(self.xs, self.start, gamma) for gamma in (0, settings.gamma))

    def run(self, xs, place, gamma, lr=None):
        places, velocity = [place], 0
        for _ in range(self.settings.steps):
            gradient = 2 * np.mean((self.predict(xs, *place) - self.ys) * np.array(self.slopes(xs, *place)), axis=1)
            velocity = gamma * velocity - (lr or self.lr) * gradient
            places.append(place := place + velocity)
        return np.array(places)

    def loss(self, place):
        return np.mean((self.predict(self.xs, *place) - self.ys) ** 2)

    def rise(self, place):
        return self.loss(place) - self.loss(self.best)

    def fits(self, run):
        return np.abs(self.moved(run[-1])).max() <= 0.03 * np.ptp(self.ys)

    def moved(self, place):
        return self.predict(self.xs, *place) - self.predict(self.xs, *self.best)

    @cached_property
    def narrowness(self):
        """From second differences of the loss."""
        nudges = np.diag(1e-4 * np.abs(self.best)) if self.model == POWER else np.eye(2)

        def bend(one, other):
            rises = (i * j * self.loss(self.best + i * one + j * other) for i in (1, -1) for j in (1, -1))
            return sum(rises) / one.sum() / other.sum()

        return np.linalg.cond([[bend(one, other) for one in nudges] for other in nudges])

    @property
    def is_narrow(self):
        return self.narrowness >= 10

    @property
    def pivots(self):
        along, _, across = map(self.moved, self.chosen.walks)
        return self.is_line and self.is_narrow and along.min() < 0 < along.max() and across.min() * across.max() > 0

    def overshoots(self):
        slopes = np.array(self.slopes(self.xs, *self.best))
        before, after = (self.plain[:2] - self.best) @ np.linalg.eigh(slopes @ slopes.T)[1][:, 1]
        return self.is_narrow and after / before < -0.2

    def walls_are_steep(self):
        """For the same distance, and in the walks as they are shown."""
        rises = np.array([self.rise(place) for place in self.chosen.walks])
        steepness = rises / ((self.chosen.walks - self.best) ** 2).sum(axis=1)
        return rises[2] > 20 * rises[:2].max() and steepness[2] > 5 * steepness[:2].max()

    def steeper_knob(self):
        """Across the floor that is shown."""
        bends = np.linalg.norm(self.slopes(self.xs, *self.best), axis=1) * np.ptp(self.chosen.window, axis=1)
        return [name for name in self.model if name in "wbcak"][
            int(clearly(bends[1] > 1.1 * bends[0], bends[0] > 1.1 * bends[1]))
        ]

    @property
    def is_exact(self):
        return bool(self.loss(self.best) < 1e-12 * self.ys.var())

    @property
    def can_centre(self):
        return self.is_line and bool(abs(self.xs.mean()) > 0.3 * self.xs.std())

    def centred(self, place):
        return place + np.eye(2)[1 - self.slope] * place[self.slope] * self.xs.mean()

    @cached_property
    def goes_straight_in(self):
        if (lr := self.chosen.centred_run.rule.lr) <= self.lr:
            return False
        run = self.run(self.xs - self.xs.mean(), self.centred(self.start), 0, lr)
        first, last = np.linalg.norm(run[[0, -1]] - self.centred(self.best), axis=1)
        return bool(last < 0.02 * first and np.linalg.norm(np.diff(run, axis=0), axis=1).sum() < 1.05 * first)

    @cached_property
    def learnt_at(self):
        """Without momentum and with it."""
        losses = ([spiral_losses(row) for row in learning.weights] for learning in self.chosen.networks)
        return [next(step for step, loss in enumerate(each) if is_learnt(loss)) for each in losses]


def has_own_flags(s):
    """Each slow handful's flag is the lowest point of its own rows, and is not the whole data's."""
    for number in (1, 2, 3):
        rows, flag = s.chosen.handfuls.dots(number).rows, s.chosen.handfuls.best(number)
        own, whole = (np.mean((s.predict(s.xs[rows], *at) - s.ys[rows]) ** 2) for at in (flag, s.best))
        if not own < whole:
            return False
    return True


def last_moves(s):
    return np.abs(np.diff(s.chosen.handfuls.run.positions[-6:], axis=0) / np.ptp(s.chosen.window, axis=1)).max()


def verdict(plain, momentum):
    return when(lambda s: s.fits(s.plain) == plain and s.fits(s.momentum) == momentum, steps=AS_SET, **SHAPE)


SHAPE = {"shape": lambda s: label("a_line" if s.is_line else "a_curve")}
NAMES = {LINE: "wb", "b + w*x": "wb", SQUARE: "bc", POWER: "ak"}
KNOBS = {"first": lambda s: NAMES[s.model][0], "second": lambda s: NAMES[s.model][1]}
CLAIMS = {
    "nobody": NO_FACT,
    "geyser": when(lambda s: s.settings.data is None, lambda s: np.corrcoef(s.xs, s.ys)[0, 1] > 0.8),
    "rows": unless("geyser"),
    "knobs": always(**SHAPE),
    "tilts": when(lambda s: s.is_line, **KNOBS),
    "bends": unless("tilts", **KNOBS),
    "miss": always(**SHAPE),
    "every_point": NO_FACT,
    "average": always(lambda s: np.isclose(s.chosen.plain.losses[0], s.loss(s.start))),
    "swells": always(lambda s: s.rise(s.best + 0.42 * (s.start - s.best)) > 0, **SHAPE),
    "floor": NO_FACT,
    "post": NO_FACT,
    "another_post": always(**SHAPE),
    "parabola": when(lambda s: s.model != POWER, knob=ByHand.steeper_knob),
    "slice": unless("parabola", knob=ByHand.steeper_knob),
    "every_setting": NO_FACT,
    "rises": always(lambda s: np.allclose(s.chosen.basin.best, s.best, rtol=1e-4)),
    "along_line": when(lambda s: s.pivots, ByHand.walls_are_steep),
    "across_line": alongside("along_line", first=KNOBS["first"]),
    "undone": alongside("along_line", second=KNOBS["second"]),
    "along_narrow": when(lambda s: s.is_narrow and not s.pivots, ByHand.walls_are_steep),
    "across_narrow": alongside("along_narrow"),
    "along_round": unless("along_line along_narrow", lambda s: min(map(s.rise, s.chosen.walks)) > 0),
    "across_round": alongside("along_round"),
    "hops_too_far": when(ByHand.overshoots, lambda s: np.allclose(s.chosen.plain.positions, s.plain), **SHAPE),
    "hops": unless("hops_too_far", lambda s: np.allclose(s.chosen.plain.positions, s.plain), **SHAPE),
    "creeps": when(
        lambda s: (
            s.is_narrow and s.rise(s.plain[s.settings.steps // 3]) < 0.05 * s.rise(s.start) and not s.fits(s.plain)
        )
    ),
    "hops_on": unless("creeps"),
    "rolls": always(lambda s: np.allclose(s.chosen.momentum.positions, s.momentum)),
    "fits_momentum": verdict(False, True),
    "fits_plain": verdict(True, False),
    "fits_both": verdict(True, True),
    "fits_neither": verdict(False, False),
    "handful": always(lambda s: len(s.chosen.handfuls.dots(1).rows) <= s.settings.batch < len(s.xs)),
    "own_flag": unless("same_flag", has_own_flags),
    "same_flag": when(lambda s: s.is_exact, lambda s: np.allclose(s.chosen.handfuls.best(2), s.best)),
    "named": NO_FACT,
    "never_rests": alongside("own_flag", lambda s: last_moves(s) > 1e-7),
    "rests": alongside("same_flag", lambda s: last_moves(s) < 1e-7),
    "no_centring": when(lambda s: not s.can_centre),
    "hinge": unless("no_centring"),
    "bowl": when(lambda s: s.can_centre and 1 / 3 < s.xs.var() < 3),
    "straightens": unless("no_centring bowl"),
    "straight_in": when(lambda s: s.can_centre and s.goes_straight_in),
    "tries_again": unless("no_centring straight_in"),
    "many_knobs": always(knobs=lambda s: 3 * 16 + 17 * 16 + 17),
    "border": NO_FACT,
    "each_its_best": always(lambda s: all(np.diff(each.losses).max() > 0.05 for each in s.chosen.networks)),
    "learnt": always(plain=lambda s: s.learnt_at[0], rolling=lambda s: s.learnt_at[1]),
    "takeaway": NO_FACT,
}
CASES = [
    {},
    table(0, 1, 0) | {"gamma": 0.9999},
    table(10, 4, 0.3, "b + w*x") | {"gamma": 0, "steps": 20},
    table(3, 1, 0.2, POWER, truth=(2, 1.2)) | {"start": [1, 0.5], "gamma": 0.99},
    {"steps": 600},
]


def random_settings(dice):
    pick, settings = dice.pick, for_any_lesson(dice)
    model = pick(LINE, LINE, "b + w*x", SQUARE, POWER)
    spread = pick(1, 1, dice.size(-1, 1.5))
    mean = spread * (pick(2, 4) if model == POWER else pick(0, -2, 1, 3, 8))
    truth = (2, 0.7) if model == POWER else pick((2, 5), (-3, 40))
    own = table(mean, spread, pick(0.1, 0.5, 1), model, pick(8, 40, 300), truth)
    return settings | pick(own, own, own, {"lr": round(dice.uniform(0.005, 0.069), 3)}) | {"batch": pick(2, 5, 7)}


TestFilms = checks_of("fit", ByHand, CLAIMS, CASES, random_settings)


def test_the_published_figures():
    runs = experiment()
    assert (len(runs.xs), runs.start.tolist(), runs.plain.rule.lr) == (272, [0, 0], 0.06)
    assert runs.basin.best == pytest.approx([10.72964, 33.47440], abs=5e-6)
    assert runs.basin.least == pytest.approx(34.7183, abs=5e-5)
    assert runs.basin.curvatures == pytest.approx([0.18062, 28.7445], rel=2e-5)
    assert round(runs.basin.narrowness) == 159
    assert runs.plain.positions[60] == pytest.approx([14.62574, 18.53665], abs=5e-6)
    assert runs.momentum.positions[60] == pytest.approx([10.82443, 33.14103], abs=5e-6)
    assert runs.centred().curvatures == pytest.approx([2, 2.596], abs=5e-4)
    distances = (np.linalg.norm(run.positions - runs.basin.best, axis=1) for run in experiment(steps=500).pair)
    assert [steps_to_settle(each, 0.02) for each in distances] == [344, 53]
    assert experiment(lr=0.0695).plain.losses[-1] < runs.plain.losses[0]
    with pytest.raises(BadInput, match=r"lr = 0.0696 makes plain descent diverge here. Keep it below 0.06958"):
        experiment(lr=0.0696)


def test_each_step_of_the_noisy_run_is_taken_on_the_handful_that_is_shown():
    runs = experiment()
    handfuls = runs.handfuls
    for step, (here, there) in enumerate(pairwise(handfuls.run.positions)):
        xs, ys = (column[handfuls.dots(3 + step).rows] for column in (runs.xs, runs.ys))
        misses = here[0] * xs + here[1] - ys
        assert there == pytest.approx(here - 0.03 * 2 * np.array([np.mean(misses * xs), np.mean(misses)]))
        assert handfuls.loss(3 + step)(here) == pytest.approx(np.mean(misses**2))
        assert handfuls.best(3 + step) == pytest.approx(np.polyfit(xs, ys, 1), rel=1e-5)


@pytest.mark.parametrize("gamma", [0, 0.8])
def test_the_network_is_trained_by_its_rule_at_a_step_size_that_no_other_beats(gamma):
    learning = spirals.quickest(gamma)
    moves, nudge = np.diff(learning.weights, axis=0), 1e-6 * np.random.default_rng(0).normal(size=337)
    for step in (1, 7, learning.steps - 1):
        slope = (
            np.mean(spiral_losses(learning.weights[step] + nudge) - spiral_losses(learning.weights[step] - nudge)) / 2
        )
        assert (moves[step] - gamma * moves[step - 1]) @ nudge == pytest.approx(-learning.lr * slope, rel=1e-4)
    assert learning.losses.max() <= 5 * learning.losses[0]
    assert min(spirals.STEP_SIZES) < learning.lr < max(spirals.STEP_SIZES)
    assert not any(spirals.learn(lr, gamma, learning.steps - 1).is_done for lr in spirals.STEP_SIZES)


def test_the_network_is_not_trained_for_a_film_that_leaves_it_out(monkeypatch):
    monkeypatch.setattr("optim.experiments.fit.quickest", None)
    assert film_of("fit", beats=["ground", "takeaway"]).timeline.cues[-1].key == "takeaway"


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"model": "w*eruptions"}, "has 1 parameter"),
        ({"model": "a*b*eruptions", "start": [1, 1]}, "no single best setting"),
        ({"start": [10.7, 33.5]}, "nearly fits already"),
        ({"data": str(GEYSER)}, "model is missing"),
        (table(3, 1, 0.2, rows=5), "has 5 rows"),
        (table(3, 1, 0.2, rows=2001), "has 2,001 rows"),
        (table(3, 1, 0.2, rows=8) | {"batch": 8}, "batch = 8 must be less"),
        (table(3, 0, 0.2), "one value all down a column"),
    ],
)
def test_what_cannot_be_shown_is_refused(settings, reason):
    with pytest.raises(BadInput, match=reason):
        experiment(**settings)


@pytest.mark.parametrize("state", ["whole", "handful", "centred"])
def test_the_height_of_the_ground_is_in_proportion_to_the_mean_square(state):
    runs = experiment()
    ground, xs, ys = Ground(runs), runs.xs, runs.ys
    if state == "handful":
        ground.dealt.set_value(2)
        xs, ys = (column[runs.handfuls.dots(2).rows] for column in (xs, ys))
    if state == "centred":
        ground.centring.set_value(1)
        xs = xs - xs.mean()
    places = np.random.default_rng(0).uniform(ground.window[:2], ground.window[2:], (20, 2))
    losses = np.mean((places[:, :1] * xs + places[:, 1:] - ys) ** 2, axis=1)
    heights = ground.landscape.lift(places)[:, 2]
    assert heights / heights.max() == pytest.approx(losses / losses.max())
    assert ground.lowest() == pytest.approx(np.polyfit(xs, ys, 1), rel=1e-5)
