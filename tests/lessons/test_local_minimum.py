"""The captions and figures of `local_minimum`."""

from itertools import count, pairwise
from math import ceil

import numpy as np
import pytest
from claims import AS_SET, NO_FACT, alongside, always, label, unless, when
from dips_by_hand import DOUBLE_WELL, IN_A_ROW, TWO_WELLS, OwnSimulation
from lesson_checks import checks_of
from pytest import approx
from sweeps import for_any_lesson
from viewing import experiment, film_of, layout_problems, pictures

from optim import BadInput
from optim.dips.chase import all_but_over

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


def slope_in_wells(x):
    return 2 * x**3 - 16 * x + 2.5


def in_wells(start, gamma):
    """`roll` averages, so for both methods this is the usual rule with η = 0.0025."""
    return np.array(roll(start, 300, 0.0025 / (1 - gamma), gamma, slope_in_wells))


def well_reached(start, gamma):
    return label({-2.9: "global_minimum", 2.7: "local_minimum"}[round(in_wells(start, gamma)[-1], 1)])


def passes_the_best_near_full_speed():
    path = in_wells(-5, 0.9)
    speeds = np.diff(path)
    return speeds[first_below(-path, -DEEPEST) - 1] > 0.9 * speeds.max()


class Simulation:
    """On our own ramp."""

    is_ours = is_curve = has_crest = ends_in_our_wells = True
    dip, flats, last_endings, patience = 0, (), (), PATIENCE

    def __init__(self, settings):
        self.settings, self.lr, self.gamma, self.steps = settings, settings.lr, settings.gamma, settings.steps
        self.start = settings.start[0]
        self.ball = roll(self.start, self.steps, self.lr, self.gamma)
        self.ball_fate = self.fate(self.lr, self.gamma)
        self.plain_fates = [self.fate(self.lr / 2, 0), self.fate(self.lr, 0)]
        self.crossing = first_below(self.ball, 0) if self.gamma else None
        self.enough = next((share / 100 for share in range(100) if self.gets_out(self.lr, share / 100)), None)
        self.jump = next(share / 100 for share in count(1) if self.gets_out(share / 100, 0))
        self.plain_lrs, self.exit = [self.lr / 2, self.lr], first_below(self.ball, CREST)

    def sees_lower_ground(self):
        return np.polyval([0.3, 1, 0, 0], CREST - 1.25) < 0

    def crest_is_low(self):
        return np.polyval([0.3, 1, 0, 0], CREST) < 2

    def coasts(self, kind):
        return kind in self.flats

    def heads_down(self):
        return (np.diff(self.ball[: self.crossing + 1]) < 0).all()

    def climbs(self):
        return self.gamma > 0 and min(self.ball) < CREST / 2 and self.ball[self.crossing] > CREST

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


def simulate(settings):
    start = settings.start or [0]
    is_ours = settings.function is None and len(set(start)) == 1 and 0.1 <= start[0] <= 5
    return Simulation(settings) if is_ours else OwnSimulation(settings)


def in_our_wells(*truths, **values):
    return when(lambda s: s.ends_in_our_wells, *truths, **values)


def plain_fate(fate, *truths, **values):
    return when(lambda s: s.plain_fates.count(fate), *truths, **values)


def is_stuck_twice(s):
    return s.plain_fates == ["settles"] * 2 and s.sees_lower_ground()


def told_in_full(*truths):
    """The two wells are told briefly after a function with level places."""
    return when(lambda s: s.ends_in_our_wells and not s.flats, *truths)


def is_fatal(lr):
    return abs(roll(5, 3, lr, 0, slope_in_wells)[-1]) > 1e3


def starts_from_rest(s):
    """Whether the step that is taken apart is the first: the run has no other, or is in the dip within two."""
    return s.steps == 1 or (s.crossing is not None and s.crossing <= 2)


def ball_fate(fate, **values):
    return when(lambda s: s.ball_fate == fate, **values)


def endings(s, same):
    return [pair for pair in s.last_endings if (pair[0] == pair[1]) == same]


def is_sharp(s):
    return s.settings.function == "abs(x)"


def is_level_at(kind, most):
    return lambda s: abs(s.slope(np.array([np.mean(s.flats[kind])]))[0]) < most


BOWL = {"lr": lambda s: 0.0025, "gamma": lambda s: 0.9}
AT_THE_BOTTOM = {"before": lambda s: s.crossing - 1, "after": lambda s: s.crossing}
CLAIMS = {
    "in_sight": when(lambda s: s.sees_lower_ground()),
    "no_dip": when(lambda s: s.dip is None),
    "one_well": when(lambda s: s.dip is not None and not s.has_crest and not s.sees_lower_ground()),
    "best_well": when(lambda s: s.has_crest and not s.sees_lower_ground()),
    "plateau": when(lambda s: "plateau" in s.flats, is_level_at("plateau", 0.1)),
    "saddle": when(lambda s: "saddle" in s.flats, is_level_at("saddle", 1e-6)),
    "surface": when(lambda s: s.dip is not None and not is_sharp(s)),
    "surface_sharp": when(is_sharp),
    "cut": when(lambda s: s.has_crest and s.crest_is_low()),
    "crest_high": when(lambda s: s.has_crest and not s.crest_is_low()),
    "descent": always(lr=lambda s: s.plain_lrs[0]),
    "descent_again": always(lr=lambda s: 2 * s.plain_lrs[0]),
    "plain_settles": when(lambda s: s.plain_fates.count("settles") - int(is_stuck_twice(s))),
    "plain_held": plain_fate("held"),
    "plain_escapes": plain_fate("escapes", lambda s: s.jumps_the_dip(s.lr)),
    "plain_underway": plain_fate("underway"),
    "plain_on_plateau": plain_fate("plateau"),
    "plain_on_saddle": plain_fate("saddle"),
    "plain_ends": plain_fate(
        "ends",
        ending=lambda s: [
            s.ending(lr, 0) for lr, fate in zip(s.plain_lrs, s.plain_fates, strict=True) if fate == "ends"
        ],
    ),
    "averaging_form": always(gamma=AS_SET),
    "second_step": when(lambda s: s.is_ours, same=lambda s: s.lr * (1 - s.gamma)),
    "same_rule": unless("second_step", same=lambda s: s.lr * (1 - s.gamma)),
    "let_go": NO_FACT,
    "from_rest": when(starts_from_rest, lr=lambda s: s.lr * (1 - s.gamma)),
    "has_velocity": unless("from_rest", lr=lambda s: s.lr * (1 - s.gamma)),
    "its_rule": always(gamma=AS_SET),
    "top_speed": always(lr=AS_SET),
    "coasts_plateau": when(lambda s: s.coasts("plateau")),
    "coasts_saddle": when(lambda s: s.coasts("saddle")),
    "speeds_up": when(lambda s: s.crossing is not None and s.is_faster_near_the_dip()),
    "heads_down": when(lambda s: s.crossing is not None and not s.is_faster_near_the_dip()),
    "shrinks": when(lambda s: s.crossing is not None, lambda s: s.heads_down()),
    "in_the_dip": when(lambda s: s.is_curve and s.crossing is not None, **AT_THE_BOTTOM),
    "at_its_lowest": when(lambda s: not s.is_curve and s.crossing is not None, **AT_THE_BOTTOM),
    "uphill": when(lambda s: s.climbs(), lambda s: s.slows_uphill()),
    "ball_escapes": ball_fate("escapes", step=lambda s: s.exit),
    "ball_returns": ball_fate("returns", step=lambda s: s.exit),
    "ball_held": ball_fate("held"),
    "ball_settles": ball_fate("settles"),
    "ball_underway": ball_fate("underway"),
    "ball_ends": ball_fate("ends", ending=lambda s: s.ending(s.lr, s.gamma)),
    "replay": when(
        lambda s: (s.plain_fates[s.plain_lrs.index(s.lr)], s.ball_fate) == ("settles", "escapes"), lambda s: s.gamma > 0
    ),
    "replay_neutral": unless("replay"),
    "threshold": when(lambda s: bool(s.enough), below=lambda s: s.enough - 0.01, above=lambda s: s.enough),
    "only_one": when(lambda s: bool(s.enough) and s.both_nearly_stop(), lambda s: s.only_the_stronger_gets_out()),
    "one_in_time": when(
        lambda s: bool(s.enough) and not s.both_nearly_stop(), lambda s: s.only_the_stronger_gets_out()
    ),
    "threshold_found": alongside("threshold", threshold=lambda s: s.threshold(), steps=lambda s: s.patience),
    "threshold_zero": when(lambda s: s.enough == 0, steps=lambda s: s.patience),
    "threshold_none": when(lambda s: s.has_crest and s.enough is None, steps=lambda s: s.patience),
    "less_momentum": when(
        lambda s: not s.has_crest, gamma=lambda s: s.gamma / 2, ending=lambda s: s.ending(s.lr, s.gamma / 2)
    ),
    "jump": when(lambda s: bool(s.jump), lambda s: s.jumps_the_dip(s.jump), lr=lambda s: s.jump),
    "stuck_too": when(is_stuck_twice),
    "hop_costs": when(lambda s: s.is_ours and 5 - s.jump * slope_in_wells(5) < -10, lambda s: is_fatal(s.jump)),
    "bottom": when(lambda s: s.is_ours),
    "two_wells": when(lambda s: s.ends_in_our_wells and not s.is_ours),
    "lucky": in_our_wells(
        lambda s: 5 - in_wells(5, 0)[1] == approx(0.0025 * slope_in_wells(5)),
        lambda s: in_wells(5, 0.9)[1] == approx(in_wells(5, 0)[1]),
        start=lambda s: 5,
        **BOWL,
    ),
    "spent": told_in_full(lambda s: min(in_wells(-5, 0.9)[22:]) > HILL),
    "rolls_on": in_our_wells(
        lambda s: 2.7 < in_wells(5, 0)[22] < 3 and (np.diff(in_wells(5, 0)[:23], 2) > 0).all(),
        lambda s: in_wells(5, 0.9)[3] > HILL > in_wells(5, 0.9)[22],
    ),
    "unlucky": in_our_wells(start=lambda s: -5),
    "both_drop": told_in_full(lambda s: all(-5 < in_wells(-5, gamma)[3] < HILL for gamma in (0, 0.9))),
    "at_best": told_in_full(lambda s: passes_the_best_near_full_speed()),
    "rolls_out": told_in_full(lambda s: in_wells(-5, 0.9)[22] > HILL),
    "rests": in_our_wells(
        momentum=lambda s: [well_reached(5, 0.9), well_reached(-5, 0.9)],
        plain=lambda s: [well_reached(5, 0), well_reached(-5, 0)],
    ),
    "to_the_end": unless("lucky"),
    "elsewhere": unless("lucky", lambda s: (s.other != s.origin).any()),
    "same_verdict": when(lambda s: len(endings(s, True)), ending=lambda s: [pair[0] for pair in endings(s, True)]),
    "verdicts": when(
        lambda s: len(endings(s, False)),
        plain=lambda s: [pair[0] for pair in endings(s, False)],
        momentum=lambda s: [pair[1] for pair in endings(s, False)],
    ),
    "takeaway": always(
        lambda s: well_reached(5, 0.9) == label("global_minimum") != well_reached(5, 0),
        lambda s: well_reached(-5, 0.9) == label("local_minimum"),
    ),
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
    {"function": TWO_WELLS},
    {"function": DOUBLE_WELL, "start": -1.6, "lr": 0.05, "gamma": 0.5},
    {"function": DOUBLE_WELL, "start": -2.6, "lr": 0.03, "gamma": 0.98, "steps": 900},
    {"function": IN_A_ROW, "start": 7, "lr": 0.4, "gamma": 0.95, "steps": 40},
    {"function": "x^2"},
    {"function": "x^3"},
    {"function": "abs(x)", "start": 2.3},
]


def random_settings(dice):
    lr, start = dice.pick(0.2, dice.size(-1.5, 0), dice.size(-6, 1)), dice.pick(3, 5, 0.1, dice.size(-1, 0.69))
    settings = for_any_lesson(dice) | {"lr": lr, "start": start}
    if dice.pick(True, False, False):
        return settings
    function = dice.pick(DOUBLE_WELL, DOUBLE_WELL, "sin(3x) + 0.1x^2", "sin(3x) + 0.1x^2", "x^2", None)
    start = round(dice.uniform(-2.6, -0.1 if function is None else 2.6), 2)
    numbers = dice.pick(
        {}, {"gamma": dice.pick(0, 0.5, 0.9, 0.97)}, {"lr": dice.size(-2, 0)}, {"steps": settings["steps"]}
    )
    return (
        {key: settings[key] for key in ("captions", "form", "symbols")}
        | {"function": function, "start": start}
        | numbers
    )


TestFilms = checks_of("local_minimum", simulate, CLAIMS, CASES, random_settings)


def test_the_figures():
    runs = experiment("local_minimum")
    assert runs.careful.end[0] == approx(0.01166, abs=1e-5)
    assert [runs.chase.fate(run) for run in (runs.careful, runs.plain, runs.ball)] == ["settles", "settles", "escapes"]
    assert runs.ball.positions[[1, 2, 19], 0] == approx([2.718, 2.22250, -5.39656], abs=1e-5)
    assert (int(runs.chase.at_dip), runs.chase.exit) == (5, 11)
    assert (runs.ball.exit_step, runs.ball.outcome) == (19, "left")
    assert runs.chase.threshold == approx(0.80376, abs=1e-5)
    assert [(run.rule.gamma, run.exit_step) for run in runs.chase.near_threshold] == [(0.8, None), (0.81, 28)]
    assert runs.chase.jumper.rule.lr == 0.38
    assert [run.end[0] for run in (*runs.lucky, *runs.unlucky)] == approx([2.7468, -2.9035, -2.9035, 2.7468], abs=1e-4)


def test_the_runs():
    runs = experiment("local_minimum")
    on_cubic = [roll(3, 20, *rule) for rule in [(0.1, 0), (0.2, 0), (0.2, 0.9)]]
    searched = [roll(3, PATIENCE, *rule) for rule in [(0.38, 0), (0.2, 0.8), (0.2, 0.81)]]
    in_bowl = [in_wells(start, gamma) for start in (5, -5) for gamma in (0, 0.9)]
    for run, path in zip(runs.runs.values(), [*on_cubic, *searched, *in_bowl], strict=True):
        assert run.positions[: len(path), 0] == approx(path)
    assert (runs.global_minimum, runs.local_minimum) == approx((-2.903534, 2.746803))
    assert runs.ball.at(runs.chase.climb)[0] == approx(CREST / 2)


@pytest.mark.parametrize("function", [DOUBLE_WELL, TWO_WELLS, IN_A_ROW, "sin(3x) + 0.1x^2"])
def test_a_function_alone_gets_numbers_at_which_only_momentum_gets_on(function):
    runs, again = (experiment("local_minimum", function=function) for _ in range(2))
    by_hand = OwnSimulation(runs.settings)
    assert runs.settings == again.settings
    assert [by_hand.verdict(by_hand.lr, gamma) for gamma in (0, by_hand.gamma)] == ["caught", "arrived"]
    assert [runs.runs[name].verdict for name in ("gd", "ema")] == ["caught", "arrived"]
    assert np.array([runs.way.dip, runs.way.crest]) == approx(np.array([by_hand.dip, by_hand.crest]), abs=1e-3)


@pytest.mark.parametrize("given", [{"lr": 0.2}, {"gamma": 0.9, "steps": 20}, {"start": (-0.123,)}])
def test_given_numbers_are_kept(given):
    chosen = experiment("local_minimum", function=DOUBLE_WELL, **given).settings
    assert {key: getattr(chosen, key) for key in given} == given


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"function": "x^4 - 2x^2", "start": 1}, r"start = \[1.0\] .* slope is zero.* Try start = \[1.5\]"),
        ({"function": "5"}, "no slope was found"),
        ({"start": [0, 0]}, "slope is zero"),
        ({"function": "x^2", "start": [1, 2]}, "must have 1 number"),
        ({"function": "x^2", "start": 3, "window": [-1, 1]}, "must hold start"),
        ({"function": "x log(x)", "start": 2, "lr": 9}, "lr = 9.0 .* Try a smaller lr"),
        ({"function": "x^2", "notes": [{"at": [1, 2], "text": "here"}]}, "must give 1 number"),
    ],
)
def test_what_cannot_be_shown_is_refused(settings, message):
    with pytest.raises(BadInput, match=message):
        experiment("local_minimum", **settings)


@pytest.mark.parametrize("function", ["x - sin(x)", "himmelblau", "x^2 + 50y^2"])
def test_the_arrows_and_the_blend_are_clear_of_paths_and_balls(function):
    assert layout_problems(film_of("local_minimum", function=function, beats=["through"]), samples_per_second=1) == []


@pytest.mark.parametrize(
    "settings",
    [{"function": "x^3 - 3x"}, {"function": IN_A_ROW.split(" - exp")[0] + " - softplus(-x - 3)", "start": 7}],
)
def test_a_function_with_a_dip_and_no_bottom_takes_under_three_minutes(settings):
    film = film_of("local_minimum", **settings)
    assert {"in_the_dip", "jump", "two_wells"} <= {cue.key for cue in film.timeline.cues}
    assert film.timeline.duration < 180


def test_a_ball_that_lingers_on_the_crest_is_followed_until_it_tips_over():
    chase = experiment("local_minimum", function="x^4 - 3x^2 - x", start=-2.25).chase
    crest = sorted(np.roots([4, 0, -6, -1]))[1]
    weak, strong = (run.at(chase.parting[-1])[0] for run in chase.compared)
    assert weak < crest < chase.near_threshold[1].end[0] < crest + 0.05 < strong - 0.3


def test_a_verdict_waits_until_the_ball_stays_near_its_end():
    assert all_but_over(0.5 ** np.arange(40.0)[:, None]) == 4
    assert all_but_over(np.array([[1], [0], [0], [-0.5], [0.05], [0]])) == 4
    assert all_but_over(np.zeros((3, 2))) == 0


def test_a_note_is_drawn_at_its_place():
    films = [
        film_of("local_minimum", notes=notes, beats=["descent"]) for notes in ([], [{"at": [1, 1], "text": "Mine"}])
    ]
    without, noted = (pictures(film, [150])[150] for film in films)
    columns = np.flatnonzero((abs(noted.astype(int) - without) > 60).any(axis=(0, 2)))
    assert 160 < columns.min() < columns.max() < 290  # between the dip and the start, right of the middle
