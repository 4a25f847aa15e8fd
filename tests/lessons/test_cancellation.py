"""The captions and figures of `cancellation`."""

from functools import cached_property

import numpy as np
import pytest
from claims import AS_SET, NO_FACT, alongside, always, unless, when
from lesson_checks import checks_of
from pytest import approx
from simulation import InValley, alike, assert_same, below, nearer
from sweeps import in_valley
from viewing import experiment, rounding_dust

from manim_momentum.words.numbers import percent


class Simulation(InValley):
    def __init__(self, settings):
        super().__init__(settings)
        plain, momentum = self.plain, self.momentum
        self.flips = np.sign(plain.pushes[:6][1:]) * np.sign(plain.pushes[:6][:-1]) < 0
        passed = [step for step, x in enumerate(momentum.x) if np.sign(x) != np.sign(momentum.x[0])]
        last = min(plain.steps, momentum.steps, *passed)
        self.stop = min(last, 6)
        self.shares_across = [self.kept(step, 1) for step in range(min(last, 2), self.stop + 1)]
        self.hops = plain.moves[:6]
        self.pushed, self.left = abs(self.hops).sum(axis=0), abs(plain.path[len(self.hops)] - plain.path[0])
        self.plain_move, self.move = (abs(run.moves[self.stop - 1]) for run in (plain, momentum))
        self.both_move = (self.plain_move > 1e-6 * self.move).all()
        self.travels = momentum.travel_across, plain.travel_across
        self.are_stable = not plain.diverges and not momentum.diverges
        self.travels_less = self.are_stable and below(*self.travels)
        self.is_calmer = self.travels_less and not nearer(plain.y, momentum.y)
        self.is_rescued = plain.diverges and not momentum.diverges

    def kept(self, step, axis):
        faded = [self.gamma**age * push[axis] for age, push in enumerate(self.momentum.pushes[:step][::-1])]
        return abs(sum(faded)) / sum(map(abs, faded)) if any(faded) else 1

    def signs_across(self):
        return " ".join("+" if push > 0 else "−" if push else "0" for push in self.momentum.pushes[: self.stop, 1])

    def share_varies(self):
        return len({percent(share) for share in self.shares_across}) > 1

    def gets_nowhere(self):
        return self.zigzags() and self.left[0] < min(abs(self.plain.x[0]) / 3, self.pushed[1] / 5)

    def zigzags(self):
        return self.flips[:, 1].any() and not self.flips[:, 0].any()

    @cached_property
    def sweep(self):
        """Plain descent and momentum at each step size of the chart."""
        lrs, steps = np.linspace(1.2, 2.05, 171) / self.steep, min(self.steps, 120)
        return [(self.run(lr=lr, steps=steps, gamma=0), self.run(lr=lr, steps=steps)) for lr in lrs]

    def crossing(self):
        """The step size at which the chart's curves change places, if they do so once."""
        pays = [below(momentum.travel_across, plain.travel_across, 1e-9) for plain, momentum in self.sweep]
        swings_more = below(*(run.travel_across for run in self.sweep[0]))
        return self.sweep[pays.index(True)][0].lr if swings_more and pays[-1] and pays == sorted(pays) else None

    def ends_nearer(self):
        plain, momentum = self.sweep[0]
        gaps = abs(plain.x[-1]) - abs(momentum.x[-1]), np.hypot(*plain.path[-1]) - np.hypot(*momentum.path[-1])
        return min(gaps) > 0.002 * abs(plain.x[0])

    def survives_a_larger_step(self):
        plain, momentum = (max(abs(run.y[-2:] / run.y[0])) for run in self.sweep[-1])
        return plain > 2 and momentum < 0.1

    def zigzag_grows(self):
        travels = [plain.travel_across for plain, _ in self.sweep]
        return travels == sorted(travels)


def sums(axis):
    return {"pushed": lambda s: s.pushed[axis], "left": lambda s: s.left[axis]}


KEPT = {"along": lambda s: s.kept(s.stop, 0), "across": lambda s: s.kept(s.stop, 1)}
TRAVELS = {"momentum": lambda s: s.travels[0], "plain": lambda s: s.travels[1]}
LOSSES = {"momentum": lambda s: s.momentum.losses[-1], "plain": lambda s: s.plain.losses[-1]}
CLAIMS = {
    "works": when(Simulation.zigzags),
    "sets_out": unless("works"),
    "nowhere": when(Simulation.gets_nowhere),
    "where_to": unless("nowhere"),
    "stays": always(lambda s: s.hops == approx(s.plain.pushes[:6])),
    "split": always(lr=AS_SET),
    "signs_across": when(Simulation.zigzags, lambda s: s.flips[:, 1].all()),
    "signs_neither": when(lambda s: not s.flips.any()),
    "signs_both": when(lambda s: s.flips.any(axis=0).all()),
    "gather": NO_FACT,
    "erase": when(lambda s: s.flips.any(), lambda s: s.left[1] < s.pushed[1]),
    "no_erase": unless("erase", lambda s: s.left == approx(s.pushed)),
    "left_across": when(lambda s: s.left[1] < s.pushed[1] / 2, **sums(1)),
    "most_across": unless("left_across", **sums(1)),
    "left_along": when(lambda s: s.flips[:, 0].any(), **sums(0)),
    "all_along": unless("left_along", lambda s: s.left[0] == approx(s.pushed[0]), **sums(0)),
    "travels_all": NO_FACT,
    "sum_first": when(lambda s: np.hypot(*s.left) < np.hypot(*s.hops.T).sum() / 2),
    "sum_instead": unless("sum_first"),
    "stretch_map": when(lambda s: 6 * abs(s.hops[0, 0]) < abs(s.hops[0, 1])),
    "start_again": unless("stretch_map"),
    "moves_by_sum": when(lambda s: s.gamma > 0),
    "remembers_nothing": unless("moves_by_sum"),
    "shrink": when(lambda s: s.stop > 1, gamma=AS_SET),
    "add": alongside("shrink"),
    "move": when(lambda s: s.stop > 1 and s.gamma * s.momentum.pushes[:2, 1].prod() < 0),
    "move_sum": when(lambda s: (s.stop > 1 and s.gamma * s.momentum.pushes[:2, 1].prod() >= 0) or not s.both_move),
    "rule": alongside("shrink"),
    "sort_again": NO_FACT,
    "erases_again": when(lambda s: s.kept(s.stop, 1) < 0.75, lambda s: s.kept(s.stop, 0) == approx(1)),
    "erases_little": unless("erases_again", lambda s: s.kept(s.stop, 0) == approx(1)),
    "all_pushes": when(lambda s: s.gamma > 0, signs=Simulation.signs_across),
    "no_past_pushes": unless("all_pushes"),
    "fade": NO_FACT,
    "link": when(lambda s: s.stop > 2 and s.gamma > 0),
    "link_alone": when(lambda s: s.stop > 2 and s.gamma == 0),
    "stack": when(lambda s: s.kept(s.stop, 1) < 0.75 and s.stop > 3),
    "stack_no_fold": unless("stack"),
    "kept_cancels": alongside("erases_again", **KEPT),
    "kept_most": unless("erases_again", **KEPT),
    "against_plain": when(
        lambda s: s.both_move,
        step=lambda s: s.stop,
        along=lambda s: s.move[0] / s.plain_move[0],
        across=lambda s: s.move[1] / s.plain_move[1],
    ),
    "varies": when(Simulation.share_varies, least=lambda s: min(s.shares_across), most=lambda s: max(s.shares_across)),
    "constant": unless("varies", least=lambda s: s.shares_across[0]),
    "both": always(lr=AS_SET),
    "travel_less": when(lambda s: s.is_calmer, **TRAVELS),
    "travel_less_but_wider": when(lambda s: s.travels_less and not s.is_calmer, **TRAVELS),
    "further_out": alongside(
        "travel_less_but_wider", further=lambda s: sum(abs(s.momentum.y) > abs(s.plain.y)), steps=AS_SET
    ),
    "travel_more": when(lambda s: s.are_stable and below(*s.travels[::-1]), **TRAVELS),
    "travel_same": when(lambda s: s.are_stable and alike(*s.travels), **TRAVELS),
    "travel_rescued": when(lambda s: s.is_rescued),
    "travel_diverged": when(lambda s: s.momentum.diverges, lambda s: s.plain.diverges),
    "losses": when(lambda s: s.are_stable and not s.is_raised(), **LOSSES),
    "losses_above": when(lambda s: s.are_stable and s.is_raised(), **LOSSES),
    "loss_curves": unless("losses losses_above"),
    "always": when(lambda s: s.lr > (s.sweep[0][0].lr + s.sweep[1][0].lr) / 2),
    "larger_steps": unless("always"),
    "calm_below": when(lambda s: bool(s.crossing()), lambda s: s.sweep[0][0].rate(1) < 0.25),
    "still_further": when(lambda s: bool(s.crossing()) and s.ends_nearer()),
    "turn_up": when(lambda s: bool(s.crossing()) and not s.ends_nearer()),
    "calm_above": alongside("calm_below", Simulation.zigzag_grows, crossing=Simulation.crossing),
    "beyond": when(lambda s: bool(s.crossing()) and s.survives_a_larger_step()),
    "no_crossing": unless("calm_below"),
    "takeaway": when(lambda s: s.is_calmer or s.is_rescued),
    "takeaway_limits": unless("takeaway"),
}
CASES = [
    {},
    {"gamma": 0},
    {"gamma": 0.9},
    {"lr": 0.001},
    {"lr": 0.01},
    {"lr": 0.016},
    {"lr": 0.025},
    {"lr": 1},
    {"steps": 1},
    {"function": "(x + y - 3)^2 + 20(x - y)^2 + 7"},
    {"lr": 0.018, "steps": 200, "curvatures": [10, 100]},
]
TestFilms = checks_of("cancellation", Simulation, CLAIMS, CASES, in_valley)


def test_the_figures():
    runs = experiment("cancellation")
    assert runs.kept(6) == approx([1, 0.167], abs=5e-4)
    assert (*runs.moves(0), *runs.moves(1)) == approx((4.7, 12.9, 84, 39), rel=0.01)
    assert (runs.momentum.travel[1], runs.plain.travel[1]) == approx((595, 1418), abs=0.5)
    assert runs.momentum.losses[-1] == approx(0.00775, abs=1e-5)
    assert np.sign(runs.momentum.positions[:7, 1]).tolist() == [1, -1, -1, 1, 1, -1, -1]
    shares = [runs.kept(step)[1] for step in range(2, 22)]
    assert (min(shares), max(shares), runs.one_way_steps) == approx((0.003, 0.40, 22), abs=0.003)


@pytest.mark.parametrize("settings", [{"gamma": 0.9}, {"lr": 0.01}])
def test_no_rounding_dust_is_printed(settings):
    assert rounding_dust("cancellation", **settings) == []


def test_the_runs():
    s = Simulation((runs := experiment("cancellation")).settings)
    assert_same(runs.runs.values(), [s.plain, s.momentum])
    assert runs.plain_stop == len(s.hops)
