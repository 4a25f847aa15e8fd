"""The captions and figures of `tuning`."""

from functools import cached_property

import numpy as np
import pytest
from claims import AS_SET, NO_FACT, alongside, always, label, unless, when
from lesson_checks import checks_of
from pytest import approx
from scipy.optimize import brentq
from simulation import InValley, assert_same
from sweeps import in_valley
from viewing import captions, experiment

from optim import Momentum, Nesterov, theory
from optim.experiments.tuning import TuningExperiment, steps_to_cover


def behaviour(run, axis):
    """Read off the largest root of one step."""
    root = max(np.linalg.eigvals(run.matrix(axis)).astype(complex), key=abs)
    if run.rate(axis) > 1:
        return "grows"
    if root.real < -1e-12:
        return "swings"
    if abs(root - np.trace(run.matrix(axis)) / 2) < 1e-6:
        return "critical"
    if root.imag:
        return "swings" if abs(root) ** (np.pi / abs(np.angle(root))) > 0.01 else "near_critical"
    return "creeps" if abs(root) > 1 / 3 else "near_critical"


def best_against_best(start, gentle, steep, run):
    """Plain descent and Polyak's heavy ball, at the textbook's settings, until both are within 0.1%."""
    stretch, roots = steep / gentle, np.sqrt([gentle, steep])
    shared = {"curvatures": (gentle, steep), "start": start}
    plain = run(lr=2 / (gentle + steep), gamma=0, steps=int(3.5 * stretch) + 9, **shared)
    gamma = ((roots[1] - roots[0]) / roots.sum()) ** 2
    return plain, run(lr=4 / roots.sum() ** 2, gamma=gamma, steps=int(10 * stretch**0.5) + 9, **shared)


class Simulation(InValley):
    def __init__(self, settings):
        super().__init__(settings)
        self.best_plain, self.best = best_against_best(settings.start, self.gentle, self.steep, self.run)
        self.widest = abs(self.best.y).max()
        self.spring_lr = min(max(self.lr, 1e-4 / self.gentle), 0.05 / self.gentle)

    def rate(self, **rule):
        return self.run(steps=1, **rule).slowest_rate

    def on_ridge(self, share):
        lr = share * self.best.lr
        return self.run(lr=lr, gamma=(1 - np.sqrt(lr * self.gentle)) ** 2, steps=1)

    def critical_gamma(self):
        def discriminant(gamma):
            step = self.run(lr=self.spring_lr, gamma=gamma, steps=1).matrix(0)
            return np.trace(step) ** 2 - 4 * np.linalg.det(step)

        return brentq(discriminant, 0, 1)

    def rates_around_the_best(self, **rule):
        lrs, gammas = self.best.lr * np.array([0.3, 0.5, 0.99, 1.01]), self.best.gamma ** np.array([0.5, 0.99, 1.01, 2])
        return [self.rate(lr=lr, gamma=gamma, **rule) for lr in lrs for gamma in gammas]

    def none_is_faster(self):
        return min(self.rates_around_the_best()) > self.best.slowest_rate

    def nesterov_is_narrower_and_slower(self):
        is_narrower = self.largest_stable_lr(gamma=0.5, ahead=True) < self.largest_stable_lr(gamma=0.5)
        return is_narrower and 1 - 2 / np.sqrt(3 * self.steep / self.gentle + 1) > self.best.slowest_rate

    @cached_property
    def runs(self):
        """The experiment, only to learn which settings it shows. What they do is worked out here."""
        return TuningExperiment(self.settings)

    def spring(self, lane):
        return behaviour(self.run(lr=self.spring_lr, gamma=self.runs.springs[lane].rule.gamma, steps=1), 0)

    def stop(self, name):
        """How it behaves along and across, at a stop of the tour."""
        rule = getattr(self.runs.stops, name)
        return [behaviour(self.run(lr=rule.lr, gamma=rule.gamma, steps=1), axis) for axis in (0, 1)]

    def the_tour_visits_the_best(self):
        rule = self.runs.stops.fastest
        return (rule.lr, rule.gamma) == approx((self.best.lr, self.best.gamma)) and self.none_is_faster()

    def no_plain_step_is_faster(self):
        lr = self.runs.best_plain.lr
        return self.rate(lr=lr, gamma=0) < min(self.rate(lr=lr * near, gamma=0) for near in (0.99, 1.01))

    def growth(self, gentle, steep, times=9):
        """How many times as many steps each needs when the wall is stiffer. The start keeps its height."""
        x, y = self.settings.start
        wide, narrow = (best_against_best((x, y / k**0.5), gentle, k * steep, self.run) for k in (1, times))
        return [late.stays_within(0.001) / early.stays_within(0.001) for early, late in zip(wide, narrow, strict=True)]

    @cached_property
    def own_growth(self):
        return self.growth(self.gentle, self.steep)

    def best_when(self, stiffer):
        return best_against_best(self.settings.start, self.gentle, stiffer * self.steep, self.run)[1]


def steps_adding_up(pushes):
    return int(np.searchsorted(np.arange(pushes + 1).cumsum(), pushes))


BEST = {"lr": lambda s: s.best.lr, "gamma": lambda s: s.best.gamma}
CLAIMS = {
    "three": always(lambda s: (np.diff([run.rule.gamma for run in s.runs.springs]) > 0).all()),
    "how_much": NO_FACT,
    "like_a_spring": NO_FACT,
    "creeps": always(lambda s: s.spring(0) == "creeps"),
    "rings": always(lambda s: s.spring(2) == "swings"),
    "in_between": always(lambda s: s.spring(1) == "critical"),
    "two_springs": NO_FACT,
    "even_slope": always(pushes=lambda s: 10),
    "builds_up": always(lambda s: steps_adding_up(10) == 4),
    "stand_up": NO_FACT,
    "longer_row": always(narrower=lambda s: 9, pushes=lambda s: 90),
    "triangle": always(wider=lambda s: str(round(steps_adding_up(90) / steps_adding_up(10)))),
    "ridge": always(lambda s: behaviour(s.on_ridge(0.12), 0) in ("critical", "near_critical")),
    "along_ridge": always(
        lambda s: all(
            s.on_ridge(share).rate(0) == approx(s.on_ridge(share).rate(1), abs=1e-6) for share in (0.12, 0.7)
        ),
        lambda s: s.on_ridge(0.7).rate(0) < s.on_ridge(0.12).rate(0),
    ),
    "times": always(narrower=lambda s: 9, plain=lambda s: s.own_growth[0], momentum=lambda s: s.own_growth[1]),
    "spring": always(curvature=lambda s: s.gentle),
    "damping": NO_FACT,
    "critical": always(lr=lambda s: s.spring_lr, gamma=Simulation.critical_gamma),
    "plane": NO_FACT,
    "your_setting": always(
        lr=AS_SET,
        gamma=AS_SET,
        along=lambda s: label(f"it_{behaviour(s.momentum, 0)}"),
        across=lambda s: label(f"it_{behaviour(s.momentum, 1)}"),
    ),
    "rate": NO_FACT,
    "capped": always(lambda s: s.best_when(9).lr < s.best.lr and s.best_when(9).gamma > s.best.gamma),
    "try_all": NO_FACT,
    "crawl": always(lambda s: s.stop("crawling")[0] == "creeps"),
    "just_right_wide": alongside("sweet_spot_wide", Simulation.the_tour_visits_the_best),
    "just_right": unless("sweet_spot_wide", Simulation.the_tour_visits_the_best),
    "ringing": always(lambda s: behaviour(s.run(**vars(s.runs.above_the_ridge), steps=1), 0) == "swings"),
    "flies_out": always(lambda s: s.stop("bursting")[1] == "grows"),
    "glide": NO_FACT,
    "edge": always(lambda s: s.largest_stable_lr() == approx(2 * (1 + s.gamma) / s.steep), curvature=lambda s: s.steep),
    "sweet_spot_wide": when(
        lambda s: s.widest > 1.05 * abs(s.best.y[0]), Simulation.none_is_faster, widest=lambda s: s.widest, **BEST
    ),
    "sweet_spot": unless("sweet_spot_wide", Simulation.none_is_faster, **BEST),
    "ringing_rate": always(lambda s: s.rate(lr=s.best.lr, gamma=s.best.gamma**0.2) == approx(s.best.gamma**0.1)),
    "nesterov_plane": always(Simulation.nesterov_is_narrower_and_slower),
    "best_plain": always(Simulation.no_plain_step_is_faster),
    "best": always(close=lambda s: 0.001),
    "best_result": always(
        plain=lambda s: s.best_plain.stays_within(0.001), momentum=lambda s: s.best.stays_within(0.001)
    ),
    "stretch_it": NO_FACT,
    "kappa": always(ratio=lambda s: s.steep / s.gentle),
    "scaling": always(lambda s: s.growth(1, 10, 16) == approx([16, 4], rel=0.35)),
    "only_quadratics": always(Simulation.none_is_faster),
    "takeaway": always(lambda s: s.own_growth[0] > s.own_growth[1]),
}
CASES = [
    {},
    {"lr": 0.04},
    {"lr": 0.001, "gamma": 0.2},
    {"lr": 0.009, "gamma": 0},
    {"lr": 0.0025, "gamma": 0.25},
    {"lr": 0.003, "gamma": 0.25},
    {"curvatures": [50, 100]},
]
TestFilms = checks_of("tuning", Simulation, CLAIMS, CASES, in_valley)


def test_the_figures():
    runs = experiment("tuning")
    rules = runs.best_plain, runs.best_momentum, runs.best_nesterov
    table = [(rule.lr, rule.gamma, float(theory.worst_rate(rule, (2, 100)))) for rule in rules]
    expected = [(0.019608, 0, 0.960784), (0.030702, 0.565807, 0.752201), (0.013245, 0.720049, 0.837242)]
    assert np.array(table) == approx(np.array(expected), abs=2e-6)
    assert (runs.arrivals, runs.widest_swing) == ([173, 37], approx(199.7, abs=0.05))
    overshoots = [bool((run.positions < 0).any()) for run in runs.springs]
    assert overshoots == [False, False, True]


def test_the_theory_is_said_to_be_for_quadratics():
    assert "quadratic" in captions("tuning")["only_quadratics"]


def test_the_runs():
    s = Simulation((runs := experiment("tuning")).settings)
    chosen, best_plain, best, *springs = runs.runs.values()
    bests = [s.run(lr=run.lr, gamma=run.gamma, steps=best.steps) for run in (s.best_plain, s.best)]
    assert_same([chosen, best_plain, best], [s.momentum, *bests])
    for spring, expected in zip(springs, ["creeps", "critical", "swings"], strict=True):
        run = s.run(gamma=spring.rule.gamma, steps=spring.steps)
        assert (spring.positions[:, 0], behaviour(run, 0)) == (approx(run.x), expected)


@pytest.mark.parametrize("curvatures", [(2, 100), (1, 2), (1, 1000)])
def test_the_valley_answers_the_cursor_with_the_true_path(curvatures):
    s = Simulation((runs := experiment("tuning", curvatures=curvatures)).settings)
    for rule in runs.stops:
        assert runs.path(rule.lr, rule.gamma) == approx(s.run(lr=rule.lr, gamma=rule.gamma, steps=runs.tour_steps).path)


@pytest.mark.parametrize("kind", [Momentum, Nesterov])
def test_the_plane_has_the_true_rate_and_edge(kind):
    s, rule = Simulation((runs := experiment("tuning")).settings), {"gamma": 0.4, "ahead": kind is Nesterov}
    assert runs.rate(kind, 0.01, 0.4) == approx(s.rate(lr=0.01, **rule))
    assert runs.edge(kind, 0.4) == approx(s.largest_stable_lr(**rule))


@pytest.mark.parametrize("times", [1, 2.5, 16])
@pytest.mark.parametrize("curvatures", [(2, 100), (1, 2)])
def test_the_bars_count_the_steps_in_narrower_valleys(curvatures, times):
    s = Simulation((runs := experiment("tuning", curvatures=curvatures)).settings)
    plain, best = best_against_best((150, 75 / times**0.5), s.gentle, times * s.steep, s.run)
    counts = plain.stays_within(0.001), best.stays_within(0.001)
    assert runs.steps_when_narrowed(times) == counts
    assert [(rule.lr, rule.gamma) for rule in runs.bests(times).values()] == [
        approx((r.lr, r.gamma)) for r in (plain, best)
    ]
    assert runs.edge(Momentum, 0.4, times) == approx(s.largest_stable_lr(gamma=0.4) / times)


def test_the_blocks_count_their_steps():
    pushes = range(1, 100)
    assert [steps_to_cover(each, adding_up=True) for each in pushes] == list(map(steps_adding_up, pushes))
    assert [steps_to_cover(each, adding_up=False) for each in (9.5, 10, 10.5)] == [10, 10, 11]
