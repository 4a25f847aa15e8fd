"""The captions and figures of `geometric_series`."""

from functools import partial
from itertools import pairwise

import numpy as np
import pytest
from claims import AS_SET, NO_FACT, alongside, always, unless, when
from lesson_checks import checks_of
from pytest import approx
from scipy.signal import lfilter
from simulation import InValley, Run, assert_same, runs_lower
from sweeps import in_valley
from viewing import experiment

from optim import Momentum, descend
from optim.experiments import geometric_series as series
from optim.functions import VALLEY


def added_up(ratio, terms=None):
    """1 + ratio + ratio² + …, term by term."""
    return (float(ratio) ** np.arange(terms or 30 / (1 - abs(ratio)))).sum()


def moves_after_one_push(gamma):
    return lfilter([1], [1, -gamma], np.r_[1.0, np.zeros(20)])


class Simulation(InValley):
    def __init__(self, settings):
        super().__init__(settings)
        self.total = added_up(self.gamma)
        self.coasting = moves_after_one_push(self.gamma)
        self.higher = [gamma for gamma in (0.9, 0.99) if gamma > self.gamma]
        self.tried = [self.run(gamma=gamma) for gamma in sorted({0, self.gamma, 0.9, 0.99})]
        self.converging = [run for run in self.tried if run.outcome in ("arrived", "moving")]
        self.lowest = [
            run for run in self.converging if all(runs_lower(run, other) for other in self.tried if other is not run)
        ]

    def third_overshoots(self):
        """It goes early to 30% of its starting distance on the other side."""
        return not self.tried[2].diverges and min(self.tried[2].x[:-1][:31] / self.plain.x[0]) < -0.3

    def some_helps(self):
        return [run.outcome for run in self.tried[:2]] == ["moving", "arrived"]

    def more_is_always_better(self):
        return self.tried[-1] in self.lowest and all(runs_lower(more, less) for less, more in pairwise(self.tried))


SECOND = {"gamma": lambda s: s.tried[1].gamma, "total": lambda s: added_up(s.tried[1].gamma)}
CLAIMS = {
    "one_push": NO_FACT,
    "coasts": when(lambda s: s.total > 1, gamma=AS_SET),
    "no_coasting": unless("coasts", lambda s: s.gamma == 0),
    "how_far": alongside("coasts"),
    "first_piece": always(lambda s: s.coasting[0] == 1),
    "each_piece": always(lambda s: s.coasting[1:] == approx(s.gamma * s.coasting[:-1])),
    "stand_up": NO_FACT,
    "name_push": NO_FACT,
    "unroll": NO_FACT,
    "weights": NO_FACT,
    "bars": NO_FACT,
    "shrink": NO_FACT,
    "same_bars": NO_FACT,
    "differ": always(lambda s: s.total - s.gamma * s.total == approx(1)),
    "solve": NO_FACT,
    "mark": always(lambda s: s.coasting.sum() <= s.total + 1e-9, gamma=AS_SET, total=lambda s: s.total),
    "partial": always(terms=lambda s: 5, part=lambda s: added_up(s.gamma, 5), whole=lambda s: s.total),
    "multiple": alongside("coasts", total=lambda s: s.total),
    "just_one": unless("coasts", lambda s: s.total == 1),
    "turn": when(lambda s: len(s.higher) > 0, gamma=lambda s: s.higher[0], total=lambda s: added_up(s.higher[0])),
    "turn_again": when(lambda s: len(s.higher) > 1, gamma=lambda s: s.higher[1], total=lambda s: added_up(s.higher[1])),
    "averaging_form": NO_FACT,
    "many": NO_FACT,
    "gains": alongside("coasts"),
    "no_gain": unless("coasts"),
    "rule": NO_FACT,
    "each_row": NO_FACT,
    "all_ages": NO_FACT,
    "speed_up": always(total=lambda s: s.total),
    "just_bigger": NO_FACT,
    "folds": alongside("coasts", steady=lambda s: s.total, flipping=lambda s: added_up(-s.gamma)),
    "no_fold": unless("coasts", lambda s: added_up(-s.gamma) == s.total),
    "slope": always(gamma=AS_SET, total=lambda s: s.total),
    "flipping": always(total=lambda s: added_up(-s.gamma)),
    "more_better": NO_FACT,
    "try_them": always(lr=AS_SET),
    "helps": when(Simulation.some_helps, **SECOND),
    "with_some": unless("helps", **SECOND),
    "too_far": when(Simulation.third_overshoots, gamma=lambda s: s.tried[2].gamma),
    "more_still": unless("too_far", gamma=lambda s: s.tried[2].gamma),
    "lingers": when(lambda s: len(s.tried) > 3, gamma=lambda s: s.tried[3].gamma),
    "best_not_most": when(lambda s: any(run in s.lowest for run in s.tried[:-1]), gamma=lambda s: s.lowest[0].gamma),
    "best_most": when(Simulation.more_is_always_better, gamma=lambda s: s.tried[-1].gamma),
    "best_none": when(lambda s: not s.converging),
    "best_mixed": unless("best_not_most best_most best_none"),
    "narrower": NO_FACT,
    "takeaway": NO_FACT,
}
CASES = [{}, {"gamma": 0}, {"gamma": 0.9}, {"gamma": 0.995}, {"lr": 0.005, "steps": 100}, {"lr": 1e-5}, {"lr": 0.04}]
TestFilms = checks_of("geometric_series", Simulation, CLAIMS, CASES, in_valley)


@pytest.mark.parametrize(("gamma", "total"), [(0, 1), (0.7, 3.33), (0.9, 10), (0.99, 100)])
def test_the_figures(gamma, total):
    runs = experiment("geometric_series", gamma=gamma)
    assert series.total(gamma) == approx(total, rel=2e-3)
    assert runs.kicked(gamma).positions[5, 0] == approx(series.partial_total(gamma, 5))
    assert runs.on_slope[1].velocities[-1, 0] / runs.on_slope[0].velocities[-1, 0] == approx(total, rel=0.01)
    assert abs(runs.flipped.velocities[-1, 0]) == approx(series.flipping_total(gamma), rel=0.01)


def test_more_momentum_is_not_better_and_a_last_loss_is_luck():
    assert experiment("geometric_series").best.rule.gamma == 0.7
    assert descend(VALLEY, Momentum(0.016, 0.9), (150, 75), 51).losses[49:] == approx([1458, 793, 1836], abs=1)


def test_the_runs():
    s = Simulation((runs := experiment("geometric_series")).settings)
    assert_same(runs.runs.values(), s.tried)
    assert runs.kicked(0).positions[:, 0].tolist() == [0] + [1] * 12


def test_a_narrower_valley_wants_more_momentum():
    def rate(stretch, gamma):
        return Run((1, stretch), (1, 1), 1, lr=2 * (1 + gamma) / (1 + stretch), gamma=gamma).slowest_rate

    gammas = np.arange(0, 1, 0.005)
    fastest = [min(gammas, key=partial(rate, stretch)) for stretch in (5, 50, 500)]
    assert fastest == sorted(fastest)
    assert list(map(series.best_gamma, (5, experiment("geometric_series").kappa, 500))) == approx(fastest, abs=0.005)
