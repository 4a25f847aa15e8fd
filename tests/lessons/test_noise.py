"""The captions and figures of `noise`."""

from fractions import Fraction
from functools import cached_property

import numpy as np
import pytest
from claims import AS_SET, NO_FACT, alongside, always, label, unless, when
from lesson_checks import checks_of
from pytest import approx
from scipy.signal import lfilter
from scipy.stats import chi2
from simulation import InValley, alike, below
from sweeps import in_valley
from viewing import captions, experiment, film_of

from manim_momentum.playback.renderer import FrameRequest
from optim import Ema, descend
from optim.experiments.noise import ENCORE, INSIDE, LATER, LONE_TRIES
from optim.functions import VALLEY


class Simulation(InValley):
    def __init__(self, settings):
        super().__init__(settings)
        self.noise = settings.noise or 0.05 * self.steep * abs(settings.start[1])
        self.pair = self.plain, self.momentum
        self.settle = tuple(run.outcome in ("arrived", "moving") for run in self.pair)
        self.are_stable = all(self.settle)
        self.plain_arrival, self.arrival = (run.stays_within(0.02) for run in self.pair)
        self.is_sooner = self.are_stable and below(self.arrival, self.plain_arrival)

    @cached_property
    def calm(self):
        """What the second half of the film shows."""
        return self if self.are_stable else Simulation(self.settings.model_copy(update={"lr": 1.2 / self.steep}))

    def spread(self, lr, gamma):
        """The standard deviations of a second-order autoregression, in closed form."""
        curvatures = np.array(self.settings.curvatures)
        return self.noise * np.sqrt(lr * (1 + gamma) / ((1 - gamma) * curvatures * (2 + 2 * gamma - lr * curvatures)))

    @cached_property
    def widening(self):
        return self.spread(self.lr, self.gamma) / self.spread(self.lr, 0)

    @cached_property
    def averaged_widening(self):
        return self.spread(self.lr * (1 - self.gamma), self.gamma) / self.spread(self.lr, 0)

    def cloud(self, lr, gamma, start, stream=0, steps=None):
        """Where it ends, if it meets the same random numbers as the film's."""
        random = np.random.default_rng([self.settings.seed, stream])
        places, velocities = np.broadcast_to(start, (self.settings.cloud, 2)), 0
        for noise in self.noise * random.standard_normal((steps or self.steps, *places.shape)):
            velocities = gamma * velocities - lr * (places * self.settings.curvatures + noise)
            places = places + velocities
        return places

    def inside(self, gamma):
        places = self.cloud(self.lr, gamma, self.settings.start, steps=self.steps + LATER)
        return np.mean(np.hypot(*(places / self.spread(self.lr, gamma)).T) <= 2)

    def have_forgotten_the_start(self):
        return self.are_stable and all(
            run.slowest_rate ** (2 * run.steps) < 0.05 and all(abs(run.path[-1]) < self.spread(self.lr, run.gamma) / 4)
            for run in (self.run(gamma=gamma, steps=self.steps + LATER) for gamma in (0, self.gamma))
        )

    def is_wider(self):
        return self.are_stable and self.widening[0] > 1.05 and self.widening[1] > 1.005

    def averaging_shows(self):
        return bool((self.averaged_widening < 0.95 * self.widening).all())

    def large_gets_further(self):
        small, large = (self.run(lr=lr, steps=int(min(self.arrival, self.steps))) for lr in (self.lr / 4, self.lr))
        return (large.x / large.x[0]).min() < (small.x / small.x[0]).min()

    def rival(self):
        return self.run(lr=self.lr * self.one_push_moves(), gamma=0, steps=1)

    def follows_the_root(self):
        halves = [2 * self.spread(self.lr / 4, gamma)[0] / self.spread(self.lr, gamma)[0] for gamma in (0, self.gamma)]
        misses = np.subtract([*halves, self.widening[0] / self.one_push_moves() ** 0.5], 1)
        return self.one_push_moves() > 1.2 and bool(abs(misses).max() <= 0.03)

    def one_push_moves(self, share=1):
        """How far it moves a run in all, if that share of it is taken, and then kept from step to step."""
        return share * (self.gamma ** np.arange(20 / (1 - self.gamma))).sum()

    def ellipses_shrink(self):
        return all((self.spread(self.lr / 4, gamma) < self.spread(self.lr, gamma)).all() for gamma in (0, self.gamma))


def variance_kept(s):
    """The sum of the squares of a moving average's weights."""
    return (((1 - s.gamma) * s.gamma ** np.arange(15 / (1 - s.gamma))) ** 2).sum()


WITHIN_TWO_SIGMAS = {"share": lambda s: chi2.cdf(2**2, df=2)}
HELD = {"plain": lambda s: s.calm.inside(0), "momentum": lambda s: s.calm.inside(s.gamma)}
CLAIMS = {
    "rattles": NO_FACT,
    "why_not_stop": NO_FACT,
    "slow_down": NO_FACT,
    "noisy": NO_FACT,
    "felt": NO_FACT,
    "fresh": NO_FACT,
    "luck": always(runs=lambda s: s.settings.cloud),
    "bet": when(lambda s: s.settle[0]),
    "plain_diverges": when(lambda s: s.plain.diverges, lr=AS_SET),
    "plain_swings": when(lambda s: s.plain.outcome == "oscillating", lr=AS_SET),
    "raw": NO_FACT,
    "average": always(lambda s: s.one_push_moves(1 - s.gamma) == approx(1), gamma=AS_SET),
    "steadies": when(lambda s: s.calm.averaging_shows(), lambda s: variance_kept(s) < 0.95),
    "shrinks": alongside("steadies"),
    "variance": always(share=variance_kept),
    "clouds": always(runs=lambda s: s.settings.cloud, lr=AS_SET, gamma=AS_SET),
    "balance": NO_FACT,
    "guess": NO_FACT,
    "predict_both": when(lambda s: s.are_stable, **WITHIN_TWO_SIGMAS),
    "predict_momentum": when(lambda s: s.settle == (False, True), **WITHIN_TWO_SIGMAS),
    "predict_neither": when(lambda s: not any(s.settle)),
    "pour": NO_FACT,
    "unstable_momentum": when(lambda s: s.plain.diverges and s.settle[1]),
    "unstable_neither": when(lambda s: s.plain.diverges and s.momentum.diverges),
    "on_the_edge": when(
        lambda s: "oscillating" in (s.plain.outcome, s.momentum.outcome),
        plain=lambda s: label(f"is_{s.plain.outcome}"),
        momentum=lambda s: label(f"is_{s.momentum.outcome}"),
    ),
    "arrival_less": when(
        lambda s: s.is_sooner and s.plain_arrival < np.inf,
        momentum=lambda s: s.arrival,
        plain=lambda s: s.plain_arrival,
    ),
    "arrival_only": when(lambda s: s.is_sooner and s.plain_arrival == np.inf, momentum=lambda s: s.arrival),
    "arrival_more": when(lambda s: s.are_stable and below(s.plain_arrival, s.arrival)),
    "arrival_same": when(lambda s: s.are_stable and s.arrival < np.inf and alike(s.plain_arrival, s.arrival)),
    "arrival_none": when(lambda s: s.are_stable and s.plain_arrival == s.arrival == np.inf),
    "start_again": unless("predict_both", lambda s: s.calm.are_stable, lr=lambda s: s.calm.lr),
    "look_closer": NO_FACT,
    "ellipses": always(lambda s: s.calm.are_stable),
    "inside": when(lambda s: s.calm.have_forgotten_the_start(), **HELD),
    "unsettled": unless("inside", **HELD),
    "along_more": when(lambda s: below(1, s.calm.widening[0], 0.005), ratio=lambda s: s.calm.widening[0]),
    "along_same": when(lambda s: alike(1, s.calm.widening[0], 0.005)),
    "across_more": when(lambda s: below(1, s.calm.widening[1], 0.005), ratio=lambda s: s.calm.widening[1]),
    "across_less": when(lambda s: below(s.calm.widening[1], 1, 0.005), ratio=lambda s: s.calm.widening[1]),
    "across_same": when(lambda s: alike(1, s.calm.widening[1], 0.005)),
    "one_push": NO_FACT,
    "adds_nothing": when(lambda s: s.one_push_moves() == 1),
    "adds_up": unless("adds_nothing", gamma=AS_SET),
    "in_all": alongside("adds_up", times=Simulation.one_push_moves),
    "why_wider": when(lambda s: s.gamma > 0 and s.calm.is_wider() and s.calm.is_sooner),
    "longer_step": unless("why_wider adds_nothing"),
    "rival": alongside("adds_up"),
    "survives": alongside("adds_up"),
    "out_or_in": alongside("root"),
    "squared_distance": alongside("root"),
    "adds_its_square": alongside("root"),
    "steady_cloud": alongside("root"),
    "errors_add": alongside("root"),
    "slope_removes": alongside("root"),
    "rival_copes": when(lambda s: s.gamma > 0 and s.calm.rival().slowest_rate < 1 - 1e-9),
    "rival_fails": unless("rival_copes adds_nothing"),
    "root": when(lambda s: s.calm.follows_the_root()),
    "that_is_why": alongside("root", times=Simulation.one_push_moves, ratio=lambda s: s.calm.widening[0]),
    "averaging_form": always(along=lambda s: s.calm.averaged_widening[0], across=lambda s: s.calm.averaged_widening[1]),
    "other_knob": NO_FACT,
    "cool": always(lambda s: s.calm.ellipses_shrink(), lr=lambda s: s.calm.lr / 4),
    "its_rule": NO_FACT,
    "small_throughout": NO_FACT,
    "large_first": always(lambda s: s.calm.large_gets_further(), steps=lambda s: min(s.calm.arrival, s.steps)),
    "then_lower": NO_FACT,
    "only_quadratics": NO_FACT,
    "takeaway": when(lambda s: s.is_sooner and s.is_wider()),
    "takeaway_limits": unless("takeaway"),
}
CASES = [
    {},
    {"gamma": 0},
    {"gamma": 0.99},
    {"gamma": 0.2},
    {"steps": 10},
    {"steps": 60, "noise": 40, "cloud": 50, "seed": 3},
    {"lr": 0.018},
    {"lr": 0.02},
    {"lr": 0.025},
    {"lr": 0.034},
    {"lr": 0.04},
]
TestFilms = checks_of("noise", Simulation, CLAIMS, CASES, in_valley)


def test_the_figures():
    runs = experiment("noise", cloud=1000)
    assert runs.widening == approx([1.82, 1.44], abs=0.005)
    assert (runs.ema_widening < 1).all()
    assert (round(INSIDE, 2), runs.arrival) == (0.86, "less")
    for cloud in (*runs.clouds, runs.go_on(runs.momentum, 400, runs.averaged)):
        # Four standard errors, for a standard deviation and for a share of 1000 runs.
        assert cloud.positions[-1].std(axis=0) == approx(cloud.spread, rel=4 / 2000**0.5)
        assert cloud.inside(400) == approx(INSIDE, abs=4 * (INSIDE * (1 - INSIDE) / 1000) ** 0.5)


def test_momentum_widens_the_cloud_only_below_a_step_size():
    assert experiment("noise", lr=0.0169).widening[1] > 1 > experiment("noise", lr=0.0171).widening[1]


def test_the_average_keeps_its_share_of_the_variance():
    noise = iter(np.random.default_rng(0).standard_normal(20_000))
    state = descend(
        type(VALLEY)(lambda at: 0 * at[..., 0], lambda at: np.array([next(noise)]), 1), Ema(1, 0.7), 0, 19_000
    )
    assert state.velocities.var() == approx(experiment("noise").variance_kept, rel=0.08)


def test_the_seed_decides_the_clouds():
    first, again, other = (experiment("noise", seed=seed).momentum.positions for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_the_theory_is_said_to_be_for_quadratics():
    assert "quadratic" in captions("noise", beats="all")["only_quadratics"]


@pytest.mark.parametrize(("place", "gamma"), [(0, 0), (1, 0.7)])
def test_the_clouds_and_their_ellipses(place, gamma):
    s = Simulation((runs := experiment("noise")).settings)
    ends = s.cloud(s.lr, gamma, s.settings.start)
    cooled = s.cloud(s.lr / 4, gamma, ends, stream=1, steps=ENCORE)
    calmer = runs.go_on(runs.clouds[place], s.steps, runs.calmer[place])
    for cloud, step, lr, places in (runs.clouds[place], s.steps, s.lr, ends), (calmer, ENCORE, s.lr / 4, cooled):
        assert cloud.positions[step] == approx(places)
        assert cloud.spread == approx(s.spread(lr, gamma))
    assert [*runs.runs.values()][place].end == approx(ends[0])
    assert (runs.widest >= 0.999 * s.spread(s.lr, gamma)).all()


def test_the_plotted_average_is_that_of_the_plotted_noise():
    noise, average = experiment("noise").averaging
    assert average == approx(lfilter([0.3], [1, -0.7], noise, axis=0))


def test_the_lone_skaters_moves_are_the_true_push_plus_the_noise():
    steps = (runs := experiment("noise")).lone.steps
    places, noise = runs.lone.positions, 375 * np.random.default_rng([0, 3]).standard_normal((steps, LONE_TRIES, 2))
    pushes = np.array([runs.true_push(step) for step in range(steps)])
    assert pushes == approx(-0.012 * places[:-1] * (2, 100))
    assert any(np.allclose(np.diff(places, axis=0), pushes - 0.012 * drawn) for drawn in noise.swapaxes(0, 1))


def test_the_clouds_never_stop_simmering():
    """Every tenth of a second, from the sentence that says so until two skaters take their place."""
    film = film_of("noise", cloud=10)
    scene, cut, steps = film.new_scene(), film.cut(Fraction(10)), {}
    starts = {cue.key: cue.start for cue in film.timeline.cues}
    frames = cut.frames[cut.frame_at(starts["look_closer"]) : cut.frame_at(starts["one_push"])]
    scene.perform(FrameRequest(cut.fps, frames, lambda _, seen: steps.update(dict.fromkeys(seen, scene.clock.value))))
    clock = np.array([steps[frame] for frame in frames])
    assert (clock[2:] > clock[:-2]).all()
