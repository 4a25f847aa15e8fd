"""The captions and figures of `adam`."""

from dataclasses import replace

import numpy as np
import pytest
from claims import AS_SET, NO_FACT, alongside, always, unless, when
from lesson_checks import checks_of
from pytest import approx
from simulation import InValley
from sweeps import for_any_lesson
from viewing import experiment

import manim_momentum as mm
from optim import BadInput, descend
from optim.formula import parse_formula
from optim.objective import quadratic
from optim.rules import Adam
from optim.training import Training
from optim.training.chance import noise_at


class Adaptive:
    """The textbook rules on ½θᵀHθ. With `beta2` = 1 the squares are summed, and `unbiased` makes it Adam."""

    def __init__(self, s, beta1, beta2, unbiased=False, degrees=0, noise=0):
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        turn = np.array([[cos, -sin], [sin, cos]])
        hessian, path, bands, m, v = turn @ np.diag([s.gentle, s.steep]) @ turn.T, [turn @ s.settings.start], [], 0, 0
        for t in range(1, s.steps + 1):
            g = hessian @ path[-1] + (noise and noise * noise_at(t - 1, s.settings.seed, (2,)))
            m, v = beta1 * m + (1 - beta1) * g, beta2 * v + ((1 - beta2) or 1) * g * g
            bands.append(np.sqrt(v / (1 - unbiased * beta2**t)))
            path.append(path[-1] - s.eta * m / (1 - beta1**t) / (bands[-1] + s.settings.eps))
        self.path, self.bands, self.in_valley = np.array(path), np.array(bands), np.array(path) @ turn
        self.moves = np.diff(self.path, axis=0) / s.eta
        self.distances = np.hypot(*self.path.T) / np.hypot(*path[0])
        self.first_near = next((t for t, distance in enumerate(self.distances) if distance <= 0.02), np.inf)
        last_far = max(t for t, distance in enumerate(self.distances) if distance > 0.02)
        self.count = last_far + 1 if last_far + 1 <= 0.9 * s.steps else None


class Simulation(InValley):
    def __init__(self, settings):
        super().__init__(settings)
        given = self.settings
        self.eta = given.adaptive_lr or float(f"{0.03 * np.hypot(*given.start):.2g}")
        self.slopes = abs(np.multiply(given.curvatures, given.start))
        self.adagrad, self.rmsprop = Adaptive(self, 0, 1), Adaptive(self, 0, given.alpha)
        self.adam = Adaptive(self, given.beta1, given.beta2, True)
        self.turned = Adaptive(self, given.beta1, given.beta2, True, 45 if given.angle is None else given.angle)
        noise = given.noise or 0.05 * self.slopes[1]
        self.noisy = [Adaptive(self, beta1, given.beta2, True, noise=noise) for beta1 in (given.beta1, 0)]
        t = np.arange(1, 61)
        self.excess = max((1 - given.beta1**t) / np.sqrt(1 - given.beta2**t))

    def adam_leads(self):
        zigzags = self.plain.y[1] * self.plain.y[0] < 0 and abs(self.plain.y[1]) < abs(self.plain.y[0])
        return bool(self.adam.count and zigzags and self.plain.x[max(self.adam.first_near, 5)] / self.plain.x[0] > 0.15)

    def breaks_out(self):
        moves = abs(self.rmsprop.moves).max(axis=1)
        rests = [t for t, move in enumerate(moves) if t >= self.rmsprop.first_near and move < 0.02]
        return bool(rests and (moves[rests[0] : -10] > 1).any() and moves[-10:].mean() >= 0.25)

    def way_out(self):
        """The direction of RMSProp's first long move after it has come to rest."""
        moves = abs(self.rmsprop.moves)
        rest = next(t for t, move in enumerate(moves) if t >= self.rmsprop.first_near and move.max() < 0.02)
        return ("along", "across")[next(move for move in moves[rest:] if move.max() > 1).argmax()]

    def band_shrinks_at_the_flag(self):
        bands = self.rmsprop.bands[self.rmsprop.first_near :]
        return (bands.min(axis=0) < bands[0]).any()

    def is_smoother(self):
        ours, theirs = (np.hypot(*np.diff(run.moves[:64], axis=0).T).mean() for run in self.noisy)
        return ours < theirs / 2

    def crawls_on_the_floor(self):
        """For most of its way, it is near the floor and moves by a fraction of its step size."""
        if not (self.adam.count and self.turned.count and self.turned.count >= 2 * self.adam.count):
            return False
        way = slice(self.turned.count)
        is_low = np.median(abs(self.turned.in_valley[way, 1])) < 0.1 * np.hypot(*self.settings.start)
        return is_low and np.median(abs(self.turned.moves[way]).max(axis=1)) < 0.3

    def only_adam_survives(self):
        """Adam's own indifference to the scale of the loss has a test among the figures."""
        steeper = (3 * self.gentle, 3 * self.steep)
        return all(
            run.stays_within(0.02) <= 0.9 * self.steps and self.run(gamma=run.gamma, curvatures=steeper).diverges
            for run in (self.plain, self.momentum)
        )

    def momentum_wins(self):
        return self.momentum.stays_within(0.02) < min(self.plain.stays_within(0.02), self.adam.count or np.inf)

    def stretched_curvatures(self):
        """In the units in which dividing by the first slopes is plain descent."""
        return np.diag(np.divide([self.gentle, self.steep], self.slopes))

    def both_feel_the_wall(self):
        x, y = self.turned.bands[0]
        return self.slopes[1] >= 8 * self.slopes[0] and abs(np.log(x / y)) < np.log(1.5)


BEFORE, AFTER = (lambda s: s.adam.count), (lambda s: s.turned.count)
CLAIMS = {
    **dict.fromkeys(["what_it_knows", "turn_up", "turn_down", "divide"], NO_FACT),
    "never_shrinks": always(lambda s: (abs(Adaptive(s, 0, 0).moves[-1]) > 0.5).any()),
    **dict.fromkeys(["record", "band", "usual", "rmsprop_fades", "average", "is_adam", "from_zero"], NO_FACT),
    **dict.fromkeys(["corrected", "jolts", "count", "lined_up", "turn", "unmoved", "takeaway"], NO_FACT),
    "two_weights": NO_FACT,
    "rescale": always(lambda s: np.allclose(abs(s.adagrad.moves[0]), 1, 1e-2)),
    "to_a_bowl": when(lambda s: s.steep > 9 * s.gentle and np.linalg.cond(s.stretched_curvatures()) < 4),
    "like_a_stretch": unless("to_a_bowl"),
    "is_downhill": NO_FACT,
    "stays_narrow": always(lambda s: s.steep != s.gentle),
    "steeper": when(Simulation.only_adam_survives, times=lambda s: 3),
    "momentum_wins": when(lambda s: s.only_adam_survives() and s.momentum_wins()),
    "tuned_by_hand": when(lambda s: s.only_adam_survives() and not s.momentum_wins()),
    "scale_free": alongside("steeper"),
    "m_is": NO_FACT,
    "s_is": NO_FACT,
    "glides": when(Simulation.adam_leads),
    "set_out": unless("glides"),
    "lopsided": when(lambda s: s.slopes[1] >= 8 * s.slopes[0]),
    "two_parts": unless("lopsided"),
    "adagrad_sums": always(lambda s: (np.diff(s.adagrad.bands, axis=0) >= 0).all()),
    "adagrad_crawls": when(lambda s: s.adagrad.distances[60] > 0.25 and abs(s.adagrad.moves[59]).max() < 0.2),
    "adagrad_goes_on": unless("adagrad_crawls"),
    "rmsprop_arrives": when(lambda s: s.rmsprop.first_near < np.inf),
    "rmsprop_short": unless("rmsprop_arrives"),
    "breaks_out": when(Simulation.breaks_out),
    "look_closer": alongside("breaks_out", Simulation.band_shrinks_at_the_flag, direction=Simulation.way_out),
    "clean_no_sooner": when(lambda s: s.rmsprop.first_near <= s.adam.first_near < np.inf),
    "clean_sooner": when(lambda s: s.adam.first_near < s.rmsprop.first_near),
    "clean_never": unless("clean_sooner clean_no_sooner"),
    "too_long": when(lambda s: s.excess > 1.1, excess=lambda s: s.excess),
    "not_too_long": unless("too_long"),
    "jolts_cancel": when(Simulation.is_smoother),
    "same_jolts": unless("jolts_cancel"),
    "smoother": alongside("jolts_cancel"),
    "no_smoother": unless("jolts_cancel"),
    "turned_crawls": when(Simulation.crawls_on_the_floor, before=BEFORE, after=AFTER),
    "turned_stuck": when(lambda s: bool(s.adam.count and not s.turned.count), before=BEFORE, steps=AS_SET),
    "turned_unsettled": when(lambda s: not s.adam.count, steps=AS_SET),
    "turned_changes": unless("turned_crawls turned_stuck turned_unsettled", before=BEFORE, after=AFTER),
    "same_wall": when(Simulation.both_feel_the_wall),
    "only_axes": unless("same_wall"),
}
CASES = [
    {},
    {"steps": 100, "alpha": 0.99},
    {"steps": 150, "gamma": 0.1},
    {"steps": 100, "alpha": 0, "adaptive_lr": 7.7},
    {"steps": 60, "adaptive_lr": 0.5, "beta1": 0.2, "beta2": 0},
    {"steps": 150, "adaptive_lr": 10, "alpha": 0.5, "curvatures": [20, 100], "angle": 20},
    {"steps": 150, "alpha": 0.5, "beta1": 0.8, "adaptive_lr": 40, "noise": 20},
]


def random_settings(dice):
    pick, gentle, scale = dice.pick, dice.pick(2, 2, dice.size(-2, 3)), dice.pick(1, 1, dice.size(-2, 4))
    steep = gentle * pick(50, 50, 2, dice.size(0.4, 3))
    return for_any_lesson(dice) | {
        "steps": pick(60, 130, 400),
        "curvatures": [gentle, steep],
        "start": [scale * at for at in pick((150, 75), (-150, 75), (20, -90), (400, 1), (-100, -100))],
        "lr": float(f"{dice.uniform(0.1, 2.4) / steep:.4g}"),
        "adaptive_lr": scale * pick(1, 3, 5, 15),
        "alpha": pick(0.8, 0.9, 0.99),
        "beta1": pick(0, 0.5, 0.9, 0.95),
        "beta2": pick(0.99, 0.999),
        "angle": pick(5, 20, 45, 45, 85),
    }


TestFilms = checks_of("adam", Simulation, CLAIMS, CASES, random_settings)


def test_the_runs():
    s = Simulation((runs := experiment("adam")).settings)
    simulated = [s.adam.path, s.plain.path, s.momentum.path, s.adagrad.path, s.rmsprop.path, s.turned.in_valley]
    for run, path in zip(runs.runs.values(), [*simulated, *(run.path for run in s.noisy)], strict=True):
        assert run.positions[:80] == approx(path[:80], abs=1e-6)


def test_every_step_in_a_gauge_is_its_top_divided_by_its_band():
    runs = experiment("adam")
    for run in (runs.adagrad, runs.rmsprop, runs.adam, runs.turned, runs.jittery, runs.smooth):
        pushes = runs.pushes(run)
        assert pushes.steps == approx(
            (pushes.average if getattr(run.rule, "beta1", 0) else pushes.felt) / pushes.usual, 1e-5
        )


def test_the_first_steps_ignore_the_scale():
    runs = experiment("adam", alpha=0.99)
    assert (runs.lr, runs.slopes.tolist()) == (5, [300, 7500])
    assert runs.adam.velocities[1] == approx([-5, -5])
    assert runs.rmsprop.velocities[1] == approx([-50, -50])
    assert experiment("adam", curvatures=[2000, 100_000]).adam.positions == approx(runs.adam.positions, abs=1e-6)


def test_on_the_stretched_map_the_divided_push_is_square_to_the_contour():
    runs = experiment("adam", start=[-40, 90])
    scale = np.array([1, runs.stretch])
    step, slope = -np.sign(runs.start) * scale, runs.valley.gradient(runs.start) / scale
    assert step / np.hypot(*step) == approx(-slope / np.hypot(*slope))


def test_adagrad_crawls_but_arrives():
    runs = experiment("adam", steps=1000)
    assert runs.adagrad.positions[50] == approx([92.013, 24.072], abs=5e-4)
    assert runs.adagrad.velocities[[1, 50], 0] == approx([-5, -0.576], abs=5e-4)
    assert runs.count(runs.adagrad) == 821
    assert (bolder := experiment("adam", adaptive_lr=50)).count(bolder.adagrad) < 20


@pytest.mark.parametrize(("alpha", "step"), [(0.9, 91), (0.99, 528)])
def test_rmsprop_gets_near_first_then_breaks_out_and_hops(alpha, step):
    runs = experiment("adam", alpha=alpha, steps=2000)
    assert (runs.breakout, runs.clean_verdict) == (step, "no_sooner")
    assert abs(runs.rmsprop.positions[-2:]) == approx(np.full((2, 2), 2.5), abs=0.1)
    assert runs.rmsprop.positions[-1] == approx(-runs.rmsprop.positions[-2], abs=0.1)


def test_adam_too_breaks_out_in_the_end():
    distances = np.hypot(*descend(quadratic(2, 100), Adam(5), (150, 75), 9000).positions.T)
    assert distances[500:1000].max() < 1e-6 < 0.1 < distances[2000:].max()


def test_only_adam_notices_the_turn():
    runs = experiment("adam")
    assert [runs.count(run) for run in (runs.adam, runs.turned, runs.momentum, runs.plain)] == [71, 319, 25, 117]
    turned, turn = parse_formula("(x + y)^2/2 + 25(y - x)^2"), np.array([[1, 1], [-1, 1]]) / np.sqrt(2)
    for run, shown in ((runs.plain, runs.plain), (runs.momentum, runs.momentum), (runs.adam, runs.turned)):
        direct = descend(turned, run.rule, run.start @ turn, run.steps)
        assert direct.positions == approx(shown.positions @ turn, abs=1e-6)


def test_the_correction():
    excess = experiment("adam").excess
    assert (excess[0], excess.max(), excess.argmax() + 1) == approx((3.16, 6.57, 12), abs=0.005)


def test_under_noise_the_average_quarters_the_steps_and_ends_no_nearer():
    runs = experiment("adam")
    assert runs.smooth.training.noise == 375

    def late(rule):
        trainings = (Training(noise=375, seed=seed) for seed in range(40))
        paths = np.array([descend(runs.valley, rule, runs.start, 300, training=each).positions for each in trainings])
        return [np.linalg.norm(rows, axis=-1).mean() for rows in (np.diff(paths[:, 200:], axis=1), paths[:, 200:])]

    steps, distances = np.divide(late(runs.adam.rule), late(replace(runs.adam.rule, beta1=0)))
    assert (steps, distances) == (approx(0.25, abs=0.03), approx(1, abs=0.1))


def test_a_turned_function_is_where_the_turn_ends():
    function = "(0.6(x - 40) + 0.8(y + 10))^2 + 50(0.6(y + 10) - 0.8(x - 40))^2 + 7"
    run = mm.trace("adam", function=function)["adam turned"]
    assert run.positions == approx(descend(parse_formula(function), run.rule, run.start, 400).positions, abs=1e-6)


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"adaptive_lr": 0.001}, "adaptive_lr = 0.001 .* 168 away.*Try 5"),
        ({"adaptive_lr": 100}, "adaptive_lr = 100 .* a third"),
        ({"angle": 120}, "angle = 120 must be from 1 to 89"),
        ({"beta2": 1}, "beta2 = 1 must be at least 0 and below 1"),
        ({"steps": 10}, "steps = 10 must be from 60"),
    ],
)
def test_refusals(settings, reason):
    with pytest.raises(BadInput, match=reason):
        experiment("adam", **settings)
