"""The captions and figures of `valley`."""

import numpy as np
from claims import AS_SET, NO_FACT, alongside, always, clearly, label, unless, when
from lesson_checks import checks_of
from pytest import approx
from simulation import InValley, alike, assert_same, below
from sweeps import in_valley
from viewing import experiment


class Simulation(InValley):
    def __init__(self, settings):
        super().__init__(settings)
        self.limit = self.largest_stable_lr(gamma=0)
        self.careful, self.bold, self.edge, self.reckless = (
            self.run(lr=share * 2 / self.steep, gamma=0) for share in (0.8, 0.95, 1, 1.05)
        )
        self.rematch = self.run(lr=self.reckless.lr)
        self.worked = self.run(lr=self.careful.lr if below(self.reckless.lr, self.lr, 1e-9) else self.lr, steps=4)
        self.kept, self.push = self.gamma * self.worked.moves[0], self.worked.pushes[1]
        self.pair = self.momentum, self.plain
        self.finish = min(self.steps, *map(arrival, self.pair))
        self.in_control = tuple(run.outcome in ("arrived", "moving") for run in self.pair)
        self.stay_in = not self.momentum.diverges and not self.plain.diverges
        self.swings = [abs(run.moves[: self.finish, 1]).sum() for run in self.pair]
        self.top_speeds = [abs(run.moves[: min(self.finish, 120), 0]).max() for run in self.pair]
        self.swing_dies = abs(self.careful.y[-1]) < 0.1 * abs(self.careful.y[0])
        self.crawl = abs(self.edge.moves[0, 0] / self.edge.x[0])

    def lead(self):
        """Momentum's, at the finish, as a share of the whole way. Nobody leads a run that is out of control."""
        return (
            self.plain.distances[self.finish] - self.momentum.distances[self.finish] if all(self.in_control) else np.nan
        )

    def at_finish(self, run):
        return label("is_moving" if self.finish < arrival(run) < np.inf else f"is_{run.outcome}")

    def aim(self):
        """In degrees, between the first push and the way to the minimum."""
        return abs(np.angle(complex(*self.careful.pushes[0]) / -complex(*self.settings.start), deg=True))

    def creeps(self):
        hops = np.hypot(*self.careful.moves.T)
        return self.crawl < 0.25 and self.steps >= 14 and hops[13] < hops[0] / 10

    def gains_little(self):
        gain = (abs(self.careful.x[-1]) - abs(self.bold.x[-1])) / abs(self.bold.x[0])
        return self.swing_dies and self.careful.outcome == "moving" and 0 < gain < 0.1

    def widest(self):
        """How far across the runs go that the world must hold, as a multiple of the start."""
        held = [self.worked, *(run for run in (*self.pair, self.rematch) if not run.diverges)]
        return max(abs(run.y / run.y[0]).max() for run in held)

    def flies_out(self):
        out = abs(self.reckless.y[-1] / self.reckless.y[0])
        return clearly(out > 3 * self.widest(), no=out < 1.5)

    def needs_stretching(self):
        """By the shape of the first moves, on a map that is true to scale."""
        along, across = np.ptp(self.worked.path[:4], axis=0)
        is_true = 1 <= abs(self.worked.x[0] / self.worked.y[0]) <= 3 and self.widest() < 3
        return clearly(is_true and across > 3 * along, no=is_true and across < 0.65 * along)

    def gathers_speed(self):
        left = self.worked.x[:4] / self.worked.x[0]
        first, second, third = -np.diff(left)
        return below(first, second, 0.03) and below(second, third, 0.03)


def arrival(run):
    return run.stays_within(0.02) if run.outcome == "arrived" else np.inf


CAREFUL_END = {"steps": AS_SET, "left": lambda s: s.careful.x[-1]}
BOLD_END = {"left": lambda s: s.bold.x[-1], "before": lambda s: s.careful.x[-1]}
CRAWL = {"curvature": lambda s: s.gentle, "share": lambda s: s.crawl}
CLAIMS = {
    "drop_in": NO_FACT,
    "lead_momentum": when(lambda s: s.lead() >= 0.15 and arrival(s.momentum) == s.finish),
    "lead_ahead": when(lambda s: s.lead() >= 0.15 and arrival(s.momentum) > s.finish),
    "lead_plain": when(lambda s: s.lead() <= -0.15),
    "lead_even": when(lambda s: abs(s.lead()) < 0.15),
    "lead_survivor": when(lambda s: s.in_control == (True, False)),
    "lead_neither": when(lambda s: s.in_control == (False, False)),
    "place": unless("your_place"),
    "your_place": when(
        Simulation.is_shifted_or_turned, first=lambda s: s.typed.variables[0], second=lambda s: s.typed.variables[1]
    ),
    "own_axes": alongside("your_place"),
    "height": NO_FACT,
    "goal": NO_FACT,
    "shape": always(lambda s: below(s.gentle, s.steep)),
    "map": NO_FACT,
    "blind": NO_FACT,
    "feels": NO_FACT,
    "kicks": NO_FACT,
    "rule": NO_FACT,
    "slopes": when(lambda s: abs(s.careful.pushes[0, 1] / s.careful.pushes[0, 0]) > 3),
    "slopes_mixed": unless("slopes"),
    "push_misses": when(lambda s: s.aim() > 10, lambda s: s.careful.y[1] * s.careful.y[0] < 0),
    "push_aims": unless("push_misses"),
    "settles": when(lambda s: s.swing_dies, lambda s: s.careful.y[1] * s.careful.y[0] < 0, lr=lambda s: s.careful.lr),
    "settles_unseen": unless("settles", lr=lambda s: s.careful.lr),
    "creeps": when(Simulation.creeps),
    "careful_moving": when(lambda s: s.careful.distances[-1] > 0.02, **CAREFUL_END),
    "careful_arrived": unless("careful_moving", **CAREFUL_END),
    "bold": always(
        lambda s: s.bold.travel_across > s.careful.travel_across and not s.bold.diverges, lr=lambda s: s.bold.lr
    ),
    "why_not_bolder": NO_FACT,
    "edge": always(lambda s: s.edge.y[1:] == approx(-s.edge.y[:-1]), lr=lambda s: s.edge.lr),
    "edge_crawls": when(lambda s: s.crawl < 0.25),
    "reckless": always(lambda s: (np.diff(abs(s.reckless.y)) > 0).all(), lr=lambda s: s.reckless.lr),
    "reckless_flies": when(Simulation.flies_out),
    "reckless_grows": unless("reckless_flies", lambda s: s.reckless.diverges),
    "bold_result": when(Simulation.gains_little, **BOLD_END),
    "bold_result_unseen": unless("bold_result", **BOLD_END),
    "factor_rule": NO_FACT,
    "steep_caps": always(curvature=lambda s: s.steep, limit=lambda s: s.limit),
    "gentle_crawls": when(lambda s: s.crawl < 0.25, **CRAWL),
    "gentle_keeps_up": unless("gentle_crawls", **CRAWL),
    "what_if": always(lr=lambda s: s.worked.lr),
    "stretch_map": when(Simulation.needs_stretching),
    "look_down": unless("stretch_map"),
    "keeps": when(lambda s: s.kept.any()),
    "keeps_nothing": unless("keeps", lambda s: s.gamma == 0),
    "adds": NO_FACT,
    "fight": when(lambda s: s.kept[1] * s.push[1] < 0),
    "agree": when(lambda s: s.kept[0] * s.push[0] > 0),
    "along_parts": unless("agree"),
    "again": when(Simulation.gathers_speed),
    "goes_on": unless("again"),
    "momentum_rule": always(gamma=AS_SET),
    "race": alongside("keeps", lr=AS_SET),
    "race_alike": unless("keeps", lr=AS_SET),
    "race_result": always(momentum=lambda s: s.at_finish(s.momentum), plain=lambda s: s.at_finish(s.plain)),
    "swing_more": when(lambda s: s.stay_in and below(*s.swings[::-1])),
    "swing_less": when(lambda s: s.stay_in and below(*s.swings)),
    "swing_same": when(lambda s: s.stay_in and alike(*s.swings)),
    "along_only": alongside("top_speed"),
    "only_pushes": alongside("top_speed"),
    "builds": alongside("top_speed"),
    "top_speed": when(
        lambda s: s.stay_in and below(*s.top_speeds[::-1]),
        momentum=lambda s: s.top_speeds[0],
        plain=lambda s: s.top_speeds[1],
    ),
    "rematch": always(lambda s: s.reckless.diverges, lr=lambda s: s.reckless.lr),
    "too_far": alongside("cut_short"),
    "cut_short": when(
        lambda s: s.crawl < 0.25 and s.steps >= 2 and s.gamma * s.rematch.moves[0, 1] / s.rematch.pushes[1, 1] < -0.2,
        lambda s: (s.rematch.y[1] + s.rematch.pushes[1, 1]) / s.rematch.y[1] < -1,
    ),
    "survives": when(lambda s: s.rematch.outcome == "arrived"),
    "rematch_moving": when(lambda s: s.rematch.outcome == "moving"),
    "rematch_oscillating": when(lambda s: s.rematch.outcome == "oscillating"),
    "rematch_diverged": when(lambda s: s.rematch.diverges),
    "rematch_arrived": always(limit=Simulation.largest_stable_lr),
    "takeaway": when(lambda s: s.in_control[0] and s.momentum.slowest_rate < s.plain.slowest_rate),
    "takeaway_limits": unless("takeaway"),
}
CASES = [
    {},
    {"gamma": 0},
    {"gamma": 0.05, "lr": 0.02},
    {"gamma": 0.99},
    {"steps": 1},
    {"steps": 120},
    {"lr": 0.005},
    {"lr": 0.035},
    {"curvatures": [50, 100], "start": [200, 75]},
    {"start": [1, 300]},
    {"function": "100x^2 + y^2"},
    {"function": "(a + b - 3)^2 + 20(a - b)^2 + 7"},
]
TestFilms = checks_of("valley", Simulation, CLAIMS, CASES, in_valley)


def test_the_figures():
    runs = experiment("valley")
    assert [run.rule.lr for run in (runs.careful, runs.bold, runs.edge, runs.reckless)] == [0.016, 0.019, 0.02, 0.021]
    assert runs.reckless.end[1] == approx(8804, abs=1)
    assert runs.reckless_momentum.losses[-1] == approx(0.0108, abs=1e-4)
    assert (runs.swing, runs.crawl, runs.momentum_limit) == ("more", 0.04, 0.034)


def test_the_default_step_size_suits_any_valley():
    assert experiment("valley", curvatures=[1, 4000]).plain.rule.lr == 0.0004


def test_the_runs():
    s = Simulation((runs := experiment("valley", lr=0.01)).settings)
    assert_same(runs.runs.values(), [s.careful, s.bold, s.edge, s.reckless, s.plain, s.momentum, s.rematch])
    assert_same([runs.stable_momentum], [s.run(lr=0.021)])
    assert runs.coasting == approx(np.vstack([s.worked.path[1:4] - s.worked.pushes[:3], s.worked.path[:4]]))


def test_the_chart_of_factors_agrees_with_the_paths():
    s = Simulation((runs := experiment("valley")).settings)
    for lr, path in zip(*(each[::100] for each in runs.sweep), strict=True):
        assert path == approx(s.run(lr=lr, gamma=0).path)
        assert runs.factors(lr) == approx(tuple(path[1] / path[0]))
