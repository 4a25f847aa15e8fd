"""The captions and figures of `nesterov`."""

import numpy as np
import pytest
from claims import AS_SET, NO_FACT, alongside, always, label, unless, when
from lesson_checks import checks_of
from pytest import approx
from simulation import InValley, alike, assert_same, below, nearer, runs_lower
from sweeps import in_valley
from viewing import experiment, rounding_dust

from optim import theory


class Simulation(InValley):
    def __init__(self, settings):
        super().__init__(settings)
        self.nesterov = self.run(ahead=True)
        self.y, self.y_ahead = (self.run(steps=2, ahead=ahead).y for ahead in (False, True))
        self.ghost_is_past = (self.y[1] + self.gamma * (self.y[1] - self.y[0])) * self.y[0] < 0
        self.turns_back = np.diff(self.y_ahead).prod() < 0
        self.rates = self.nesterov.rate(1), self.momentum.rate(1)
        self.damps_better = below(*self.rates, 0.01)
        self.limits = self.largest_stable_lr(ahead=True), self.largest_stable_lr()
        self.heavy = [self.run(gamma=(2 + self.gamma) / 3, ahead=ahead) for ahead in (True, False)]
        bold_lr = float(f"{max(1.6 / self.steep, 1.1 * self.limits[0]):.3g}")
        self.bold = [self.run(lr=bold_lr, ahead=ahead) for ahead in (True, False)]

    def kept(self, axis):
        return self.nesterov.matrix(axis)[1, 1].round(14)

    def is_calmer_but_behind(self):
        ours, theirs = self.nesterov, self.momentum
        is_calmer = self.damps_better and below(ours.travel_across, theirs.travel_across)
        trails = nearer(theirs.x, ours.x) and abs(theirs.x[-1]) < abs(ours.x[-1])
        return is_calmer and trails and below(theirs.losses[-1], ours.losses[-1])

    def plain_damps_but_crawls(self):
        damps_harder_still = self.damps_better and below(self.plain.rate(1), self.nesterov.rate(1), 0.01)
        return damps_harder_still and nearer(self.nesterov.x, self.plain.x)

    def climbs(self):
        return self.y[2] / self.y[0] < -0.42 and self.y[2] / self.y[0] < self.y[1] / self.y[0]

    def push_back_is_small(self):
        kept, push = self.gamma * (self.y[1] - self.y[0]), -self.lr * self.steep * self.y[1]
        return kept * push < 0 and abs(push) < 0.4 * abs(kept)

    def only_nesterov_calms(self):
        ours, theirs = (abs(run.y[run.steps // 2 :] / run.y[0]).max() for run in self.heavy)
        return ours < 0.02 and 0.1 < theirs < 1

    def passes_flag(self):
        return all(min(run.x / run.x[0]) < -0.05 for run in self.heavy)

    def is_thrown_ever_further(self):
        """The brake opposes the last move, and the wall's own push opposes the place."""
        y = self.run(lr=self.bold[0].lr, steps=4, ahead=True).y
        return (np.diff(y) * y[1:] > 0).all() and (np.diff(abs(y[1:])) > 0).all()

    def wins(self, first, second):
        return (
            not self.heavy[0].diverges and below(first.late_loss, second.late_loss, 0.5) and runs_lower(first, second)
        )


FIRST_STEPS = {"first": lambda s: s.y[0], "second": lambda s: s.y[1], "third": lambda s: s.y[2]}
RATES = {"nesterov": lambda s: s.rates[0], "momentum": lambda s: s.rates[1]}
CLAIMS = {
    "sails": when(Simulation.climbs),
    "sets_out": unless("sails"),
    "could_know": alongside("sails"),
    "could_look": unless("sails"),
    "drop_in": always(lr=AS_SET, gamma=AS_SET),
    "carried": when(lambda s: s.gamma > 0),
    "feels_little": when(Simulation.push_back_is_small, lambda s: abs(s.y[1]) < 0.4 * abs(s.y[0])),
    "feels_here": unless("feels_little"),
    "shoots_up": alongside("sails"),
    "moves_on": unless("sails"),
    "overshoots": when(lambda s: s.y[2] * s.y[0] < 0, **FIRST_STEPS),
    "no_overshoot": unless("overshoots", **FIRST_STEPS),
    "old_rule": NO_FACT,
    "coast": when(lambda s: s.gamma > 0),
    "no_coast": unless("coast", lambda s: np.array_equal(s.nesterov.path, s.plain.path)),
    "feel": NO_FACT,
    "push_reverses": when(lambda s: s.gamma > 0 and s.turns_back, lambda s: s.ghost_is_past),
    "push_brakes": when(lambda s: s.gamma > 0 and s.ghost_is_past and not s.turns_back),
    "push_eases": when(lambda s: s.gamma > 0 and not s.ghost_is_past),
    "push_none": unless("coast"),
    "rule": NO_FACT,
    "ghost": alongside("coast"),
    "both": NO_FACT,
    "outlines": NO_FACT,
    "closes_less": alongside("damping_less"),
    "closes_more": alongside("damping_more"),
    "closes_same": alongside("damping_same"),
    "closes_diverged": alongside("damping_diverged", lambda s: s.rates[0] > 1),
    "damping_less": when(lambda s: s.damps_better and not s.nesterov.diverges, lambda s: max(s.rates) < 1, **RATES),
    "damping_more": when(lambda s: below(*s.rates[::-1], 0.01) and not s.nesterov.diverges, **RATES),
    "damping_same": when(lambda s: alike(*s.rates, 0.01) and not s.nesterov.diverges, **RATES),
    "damping_diverged": when(lambda s: s.nesterov.diverges, nesterov=lambda s: s.rates[0]),
    "not_faster": when(Simulation.is_calmer_but_behind),
    "whole_run": unless("not_faster"),
    "plain_damps": when(Simulation.plain_damps_but_crawls, rate=lambda s: s.plain.rate(1)),
    "plain_crawls": alongside("plain_damps"),
    "why": when(lambda s: s.gentle <= s.steep / 10),
    "why_flatter": unless("why"),
    "flat": when(lambda s: s.kept(0) >= round(0.9 * s.gamma, 14)),
    "flat_brakes": unless("flat", lambda s: s.kept(0) < s.gamma),
    "bend": when(lambda s: s.gamma > 0, lambda s: s.kept(1) < s.kept(0)),
    "bend_in_vain": unless("bend", lambda s: s.kept(1) == s.kept(0) == 0),
    "slope_is": NO_FACT,
    "push_is": NO_FACT,
    "brake": always(lambda s: s.kept(1) == approx(s.gamma * (1 - s.lr * s.steep))),
    "no_brake": always(gamma=lambda s: s.momentum.matrix(1)[1, 1]),
    "brake_along": always(kept=lambda s: s.kept(0)),
    "brake_across": when(lambda s: s.kept(1) >= 0, kept=lambda s: s.kept(1)),
    "brake_reverses": unless("brake_across", kept=lambda s: s.kept(1)),
    "both_curves": always(lambda s: s.steep >= 2 * s.gentle),
    "spares": when(
        lambda s: s.gamma > 0 and s.kept(0) >= round(0.9 * s.gamma, 14) and s.damps_better and not s.nesterov.diverges
    ),
    "slant": NO_FACT,
    "two_brakes": unless("spares"),
    "heavy": always(lambda s: s.heavy[0].gamma > s.gamma, gamma=lambda s: s.heavy[0].gamma),
    "heavy_calm": when(lambda s: s.only_nesterov_calms() and s.passes_flag()),
    "heavy_still": when(lambda s: s.only_nesterov_calms() and not s.passes_flag()),
    "heavy_less": when(lambda s: s.wins(*s.heavy)),
    "heavy_more": when(lambda s: s.wins(*s.heavy[::-1])),
    "heavy_same": when(lambda s: not s.heavy[0].diverges and alike(*(run.late_loss for run in s.heavy), 0.5)),
    "heavy_diverged": when(lambda s: s.heavy[0].diverges),
    "heavy_mixed": unless("heavy_less heavy_more heavy_same heavy_diverged"),
    "price": when(lambda s: below(*s.limits, 1e-9), Simulation.is_thrown_ever_further),
    "no_price": unless("price", lambda s: s.gamma == 0),
    "worse": alongside("price"),
    "goes_on": unless("price"),
    "bold": always(lr=lambda s: s.bold[0].lr, gamma=AS_SET),
    "rematch": NO_FACT,
    "smaller_step": alongside("price", limit=lambda s: s.limits[0], other=lambda s: s.limits[1]),
    "bold_result": always(
        nesterov=lambda s: label(f"is_{s.bold[0].outcome}"), momentum=lambda s: label(f"is_{s.bold[1].outcome}")
    ),
    "takeaway": alongside("coast"),
    "takeaway_no_coast": unless("coast"),
}
CASES = [
    {},
    {"gamma": 0},
    {"gamma": 0.999},
    {"lr": 0.001},
    {"lr": 0.002, "steps": 5},
    {"lr": 0.007},
    {"lr": 0.01},
    {"lr": 0.014},
    {"lr": 0.015},
    {"lr": 1},
    {"curvatures": [12, 100]},
    {"curvatures": [0.1, 100]},
]
TestFilms = checks_of("nesterov", Simulation, CLAIMS, CASES, in_valley)


def test_the_figures():
    runs = experiment("nesterov")
    assert runs.momentum.positions[:3, 1] == approx([75, -15, -60])
    assert runs.nesterov.positions[:4, 1] == approx([75, -15, 15.6, -7.4], abs=0.05)
    assert [runs.rate_across(run) for run in (*runs.pair, runs.plain)] == approx([0.837, 0.581, 0.2], abs=5e-4)
    assert runs.envelope(runs.momentum, 20)[0, 1] == approx(86.1, abs=0.05)
    assert [runs.effective_gamma(curvature) for curvature in (2, 100)] == approx([0.68, -0.14], abs=0.004)
    assert [run.losses[-1] for run in (*runs.heavy_pair, *runs.pair)] == approx([1566, 22.9, 0.444, 1.492], rel=2e-3)
    assert (runs.nesterov_limit, runs.momentum_limit) == approx((0.014167, 0.034), abs=1e-6)
    assert [(run.rule.lr, run.outcome) for run in runs.bold_pair] == [(0.016, "arrived"), (0.016, "diverged")]


def test_envelopes_hold_the_swings():
    runs = experiment("nesterov")
    for run in runs.pair:
        bound = theory.envelope(run.rule, 100, 75) * runs.rate_across(run) ** np.arange(51)
        assert (np.abs(run.positions[:, 1]) <= bound * (1 + 1e-9)).all()


@pytest.mark.parametrize("settings", [{"lr": 0.01, "gamma": 0.9}])
def test_no_rounding_dust_is_printed(settings):
    assert rounding_dust("nesterov", **settings) == []


def test_the_runs():
    s = Simulation((runs := experiment("nesterov")).settings)
    assert_same(runs.runs.values(), [s.momentum, s.nesterov, s.plain, *s.heavy[::-1], *s.bold[::-1]])
    assert_same([runs.bold_opening], [s.run(lr=s.bold[0].lr, steps=4, ahead=True)])
