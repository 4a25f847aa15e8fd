"""The captions and figures of `local_minimum`."""

from itertools import count, pairwise
from math import ceil

import numpy as np
from claims import AS_SET, NO_FACT, alongside, always, label, unless, when
from lesson_checks import checks_of
from pytest import approx
from sweeps import for_any_lesson
from viewing import experiment

from optim.experiments.local_minimum import passing

CREST = -20 / 9
PATIENCE = 60
DEEPEST, HILL = -2.9035, 0.1567


def roll(start, steps, lr, gamma, slope=lambda x: 0.9 * x * x + 2 * x):
    """The averaging form, along x = y. Far down the cubic it is not followed."""
    path, average = [start], 0
    while len(path) <= steps and path[-1] > -1e9:
        average = gamma * average + (1 - gamma) * slope(path[-1])
        path.append(path[-1] - lr * average)
    return path


def first_below(path, x):
    return next((step for step, at in enumerate(path) if at < x), None)


def in_wells(start, gamma):
    return np.array(roll(start, 300, 0.025, gamma, slope=lambda x: 2 * x**3 - 16 * x + 2.5))


def well_reached(start, gamma):
    return label({-2.9: "global_minimum", 2.7: "local_minimum"}[round(in_wells(start, gamma)[-1], 1)])


def passes_the_best_near_full_speed():
    path = in_wells(-5, 0.9)
    speeds = np.diff(path)
    return speeds[first_below(-path, -DEEPEST) - 1] > 0.9 * speeds.max()


class Simulation:
    def __init__(self, settings):
        self.settings, self.lr, self.gamma, self.steps = settings, settings.lr, settings.gamma, settings.steps
        self.start = settings.start[0]
        self.ball = roll(self.start, self.steps, self.lr, self.gamma)
        self.ball_fate = self.fate(self.lr, self.gamma)
        self.plain_fates = [self.fate(self.lr / 2, 0), self.fate(self.lr, 0)]
        self.crossing = first_below(self.ball, 0) if self.gamma else None
        self.enough = next((share / 100 for share in range(100) if self.gets_out(self.lr, share / 100)), None)
        self.jump = next(share / 100 for share in count(1) if self.gets_out(share / 100, 0))

    def fate(self, lr, gamma):
        long = roll(self.start, self.steps + 1000, lr, gamma)
        path = long[: self.steps + 1]
        if min(long) < CREST:
            return "escapes" if min(path) < CREST else "underway"
        tail, later = path[-max(3, round(self.steps / 10)) :], long[self.steps + 298 :][:3]
        if max(map(abs, tail)) <= 0.02 * self.start and max(map(abs, later)) <= 0.04 * self.start:
            return "settles"
        turns = sum(before != after for before, after in pairwise(np.sign(np.diff(path))))
        return "held" if min(path) < 0 and turns >= (1 if gamma else 2) else "underway"

    def gets_out(self, lr, gamma):
        return roll(self.start, PATIENCE, lr, gamma)[-1] < CREST

    def threshold(self):
        low, high = self.enough - 0.01, self.enough
        while high - low > 1e-8:
            middle = (low + high) / 2
            low, high = (low, middle) if self.gets_out(self.lr, middle) else (middle, high)
        return high

    def jumps_the_dip(self, lr):
        path = roll(self.start, PATIENCE + self.steps, lr, 0)
        return path[first_below(path, CREST) - 1] > 0

    def is_faster_near_the_dip(self):
        """Than in its first step. Near is 1.3 steps before the bottom, or halfway there if that is later."""
        above, below = self.ball[self.crossing - 1 :][:2]
        bottom = self.crossing - 1 + above / (above - below)
        speeds = -np.diff(self.ball)
        return speeds[ceil(max(bottom - 1.3, bottom / 2)) - 1] > speeds[0]

    def both_nearly_stop(self):
        weak, strong = (roll(self.start, PATIENCE, self.lr, self.enough - less) for less in (0.01, 0))
        speeds = abs(np.diff(strong[: first_below(strong, CREST) + 1]))
        turns_back_near_the_top = min(weak) < 0.8 * CREST and weak[-1] > min(weak)
        return turns_back_near_the_top and speeds[-1] < 0.15 * speeds.max()

    def only_the_stronger_gets_out(self):
        return self.gets_out(self.lr, self.enough) and not self.gets_out(self.lr, self.enough - 0.01)

    def slows_uphill(self):
        speeds = -np.diff(self.ball[self.crossing - 1 :][:3])
        return len(speeds) < 2 or speeds[1] < speeds[0]


BOWL = {"lr": lambda s: 0.025, "gamma": lambda s: 0.9}
CLAIMS = {
    "in_sight": always(lambda s: np.polyval([0.3, 1, 0, 0], CREST - 1.25) < 0),
    "surface": NO_FACT,
    "cut": NO_FACT,
    "descent": always(lr=lambda s: s.lr / 2),
    "descent_again": always(lr=AS_SET),
    "plain_settles": when(lambda s: s.plain_fates.count("settles")),
    "plain_held": when(lambda s: s.plain_fates.count("held")),
    "plain_escapes": when(lambda s: s.plain_fates.count("escapes"), lambda s: s.jumps_the_dip(s.lr)),
    "plain_underway": when(lambda s: s.plain_fates.count("underway")),
    "averaging_form": always(gamma=AS_SET),
    "second_step": always(same=lambda s: s.lr * (1 - s.gamma)),
    "let_go": NO_FACT,
    "its_rule": when(lambda s: s.start - s.ball[1] < s.start / 4, gamma=AS_SET),
    "its_rule_neutral": unless("its_rule", gamma=AS_SET),
    "speeds_up": when(lambda s: s.crossing is not None and s.is_faster_near_the_dip()),
    "heads_down": when(lambda s: s.crossing is not None and not s.is_faster_near_the_dip()),
    "shrinks": alongside("in_the_dip", lambda s: (np.diff(s.ball[: s.crossing + 1]) < 0).all()),
    "in_the_dip": when(lambda s: s.crossing is not None, before=lambda s: s.crossing - 1, after=lambda s: s.crossing),
    "uphill": when(
        lambda s: s.gamma > 0 and min(s.ball) < CREST / 2 and s.ball[s.crossing] > CREST, Simulation.slows_uphill
    ),
    "ball_escapes": when(lambda s: s.ball_fate == "escapes", step=lambda s: first_below(s.ball, CREST)),
    "ball_held": when(lambda s: s.ball_fate == "held"),
    "ball_settles": when(lambda s: s.ball_fate == "settles"),
    "ball_underway": when(lambda s: s.ball_fate == "underway"),
    "replay": when(lambda s: (s.plain_fates[0], s.ball_fate) == ("settles", "escapes")),
    "replay_neutral": unless("replay"),
    "threshold": when(lambda s: bool(s.enough), below=lambda s: s.enough - 0.01, above=lambda s: s.enough),
    "only_one": when(lambda s: bool(s.enough) and s.both_nearly_stop(), Simulation.only_the_stronger_gets_out),
    "one_in_time": when(lambda s: bool(s.enough) and not s.both_nearly_stop(), Simulation.only_the_stronger_gets_out),
    "threshold_found": alongside("threshold", threshold=Simulation.threshold, steps=lambda s: PATIENCE),
    "threshold_zero": when(lambda s: s.enough == 0, steps=lambda s: PATIENCE),
    "threshold_none": when(lambda s: s.enough is None, steps=lambda s: PATIENCE),
    "jump": always(lambda s: s.jumps_the_dip(s.jump), lr=lambda s: s.jump),
    "bottom": NO_FACT,
    "lucky": always(start=lambda s: 5, **BOWL),
    "gentler": always(lambda s: 5 - in_wells(5, 0.9)[1] == approx(0.1 * (5 - in_wells(5, 0)[1]))),
    "rolls_on": always(lambda s: in_wells(5, 0.9)[3] > HILL > in_wells(5, 0.9)[22]),
    "unlucky": always(start=lambda s: -5),
    "at_best": always(lambda s: passes_the_best_near_full_speed()),
    "rolls_out": always(lambda s: in_wells(-5, 0.9)[22] > HILL),
    "rests": always(
        momentum=lambda s: [well_reached(5, 0.9), well_reached(-5, 0.9)],
        plain=lambda s: [well_reached(5, 0), well_reached(-5, 0)],
    ),
    "takeaway": always(lambda s: well_reached(-5, 0.9) == label("local_minimum")),
}
CASES = [
    {},
    {"gamma": 0},
    {"gamma": 0.6},
    {"lr": 0.4},
    {"lr": 0.05},
    {"lr": 0.25, "steps": 2},
    {"lr": 1.1, "start": 0.5},
    {"lr": 1, "gamma": 0.3},
]


def random_settings(dice):
    lr, start = dice.pick(0.2, dice.size(-1.5, 0), dice.size(-6, 1)), dice.pick(3, 5, 0.1, dice.size(-1, 0.69))
    return for_any_lesson(dice) | {"lr": lr, "start": start}


TestFilms = checks_of("local_minimum", Simulation, CLAIMS, CASES, random_settings)


def test_the_figures():
    runs = experiment("local_minimum")
    assert runs.careful.end[0] == approx(0.01166, abs=1e-5)
    assert [runs.fate(run) for run in (runs.careful, runs.plain, runs.ball)] == ["settles", "settles", "escapes"]
    assert runs.ball.positions[[1, 2, 19], 0] == approx([2.718, 2.22250, -5.39656], abs=1e-5)
    assert (int(passing(runs.ball, 0)), int(passing(runs.ball, CREST)) + 1) == (5, 11)
    assert (runs.ball.exit_step, runs.ball.outcome) == (19, "left")
    assert runs.threshold == approx(0.80376, abs=1e-5)
    assert [(run.rule.gamma, run.exit_step) for run in runs.near_threshold] == [(0.8, None), (0.81, 28)]
    assert runs.jumper.rule.lr == 0.38
    assert [run.end[0] for run in (*runs.lucky, *runs.unlucky)] == approx([2.7468, -2.9035, -2.9035, 2.7468], abs=1e-4)


def test_the_runs():
    runs = experiment("local_minimum")
    on_cubic = [roll(3, 20, *rule) for rule in [(0.1, 0), (0.2, 0), (0.2, 0.9)]]
    searched = [roll(3, PATIENCE, *rule) for rule in [(0.38, 0), (0.2, 0.8), (0.2, 0.81)]]
    in_bowl = [in_wells(start, gamma) for start in (5, -5) for gamma in (0, 0.9)]
    for run, path in zip(runs.runs.values(), [*on_cubic, *searched, *in_bowl], strict=True):
        assert run.positions[: len(path), 0] == approx(path)
    assert (runs.global_minimum, runs.local_minimum) == approx((-2.903534, 2.746803))
    assert runs.ball.at(runs.climb)[0] == approx(CREST / 2)
