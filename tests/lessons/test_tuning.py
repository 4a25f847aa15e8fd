"""The captions and figures of `tuning`."""

import numpy as np
import pytest
from claims import AS_SET, NO_FACT, always, label, unless, when
from lesson_checks import checks_of
from pytest import approx
from scipy.optimize import brentq
from simulation import InValley, assert_same
from sweeps import in_valley
from viewing import captions, experiment

from optim import Momentum, Nesterov, theory
from optim.experiments.tuning import BURSTING, CHOSEN, CRAWLING, FASTEST, RINGING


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
        self.spring_lr = min(max(self.lr, 1e-4 / self.gentle), 0.16 / self.gentle)

    def rate(self, **rule):
        return self.run(steps=1, **rule).slowest_rate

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

    def growth(self):
        """How many times as many steps each needs, in a valley that is 16 times as narrow."""
        wide, narrow = (best_against_best(self.settings.start, 1, steep, self.run) for steep in (10, 160))
        return [
            after.stays_within(0.001) / before.stays_within(0.001) for before, after in zip(wide, narrow, strict=True)
        ]


BEST = {"lr": lambda s: s.best.lr, "gamma": lambda s: s.best.gamma}
CLAIMS = {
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
    "crawl": NO_FACT,
    "glide": NO_FACT,
    "edge": always(lambda s: s.largest_stable_lr() == approx(2 * (1 + s.gamma) / s.steep), curvature=lambda s: s.steep),
    "sweet_spot_wide": when(
        lambda s: s.widest > 1.05 * abs(s.best.y[0]), Simulation.none_is_faster, widest=lambda s: s.widest, **BEST
    ),
    "sweet_spot": unless("sweet_spot_wide", Simulation.none_is_faster, **BEST),
    "ringing_rate": always(lambda s: s.rate(lr=s.best.lr, gamma=s.best.gamma**0.2) == approx(s.best.gamma**0.1)),
    "nesterov_plane": always(Simulation.nesterov_is_narrower_and_slower),
    "best": always(close=lambda s: 0.001),
    "best_result": always(
        plain=lambda s: s.best_plain.stays_within(0.001), momentum=lambda s: s.best.stays_within(0.001)
    ),
    "stretch_it": NO_FACT,
    "scaling": always(lambda s: s.growth() == approx([16, 4], rel=0.35)),
    "only_quadratics": NO_FACT,
    "takeaway": always(lambda s: s.growth()[0] > s.growth()[1]),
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
    stretches, counts = runs.stretched
    assert np.polyfit(np.log(stretches), np.log(counts).T, 1)[0] == approx([1, 0.5], abs=0.06)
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
def test_the_tour_crawls_is_fastest_rings_and_bursts(curvatures):
    s = Simulation((runs := experiment("tuning", curvatures=curvatures)).settings)
    stops = [CHOSEN, CRAWLING, FASTEST, RINGING, BURSTING]
    chosen, crawling, fastest, ringing, bursting = toured = [
        s.run(lr=lr, gamma=gamma) for lr, gamma in runs.tour[stops]
    ]
    assert runs.tour_paths[stops] == approx(np.array([run.path for run in toured]))
    assert (chosen.lr, chosen.gamma, fastest.lr, fastest.gamma) == approx((s.lr, s.gamma, s.best.lr, s.best.gamma))
    assert [behaviour(crawling, 0), behaviour(ringing, 0), behaviour(bursting, 1)] == ["creeps", "swings", "grows"]
    assert (ringing.rate(0), ringing.rate(1)) == approx((ringing.gamma**0.5,) * 2)


@pytest.mark.parametrize("kind", [Momentum, Nesterov])
def test_the_plane_has_the_true_rate_and_edge(kind):
    s, rule = Simulation((runs := experiment("tuning")).settings), {"gamma": 0.4, "ahead": kind is Nesterov}
    assert runs.rate(kind, 0.01, 0.4) == approx(s.rate(lr=0.01, **rule))
    assert runs.edge(kind, 0.4) == approx(s.largest_stable_lr(**rule))


def test_the_chart_counts_the_steps_in_narrower_valleys():
    s = Simulation((runs := experiment("tuning")).settings)
    stretches, counts = runs.stretched
    pairs = [best_against_best(s.settings.start, 1, stretch, s.run) for stretch in stretches]
    assert counts.T.tolist() == [[run.stays_within(0.001) for run in pair] for pair in pairs]
