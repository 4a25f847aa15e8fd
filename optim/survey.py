"""The lowest ground that a search of the function finds. It can miss lower ground, but never invents any."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from optim.downhill import Low, downhill, refined, size_of
from optim.geometry import grid_of, length
from optim.ground import DUST
from optim.history import History
from optim.objective import Array, Objective

REACHES = np.geomspace(0.001, 30, 10)
"""The half-widths of the grids, as multiples of the scale. Wells may be small beside the way that a run came."""
POINTS, FOLLOWED = 1700, 5
"""How many points a grid has, and how many of its dips are followed down."""


def lowest_near(objective: Objective, centres: Sequence[Array], scale: float, origin: Array) -> Low:
    """From the centres, and from the deepest dips of grids around the lowest of them. `origin` is higher ground."""
    if objective.sample:
        return refined(objective, lowest_near(objective.sample, centres, scale, origin), scale)
    lowest = min((downhill(objective, centre, scale, origin) for centre in centres), key=_by_value)
    centre = min(centres, key=lambda at: float(objective(at)))
    for reach in REACHES:
        if lowest.value == -np.inf:
            break
        nearer = lowest
        lows = (downhill(objective, dip, scale, origin) for dip in _dips(objective, centre, reach * scale, origin))
        for low in lows:  # of minima that only rounding tells apart, as on a periodic function, the nearest is kept
            if low.value < lowest.value - DUST * abs(lowest.value) * lowest.is_minimum:
                lowest = low
        # If even the widest grid finds deeper dips, as on x cos x, then the last of them is nothing to quote.
        if reach == REACHES[-1] and lowest.value < nearer.value - 1e-6 * max(abs(nearer.value), 1):
            return lowest._replace(is_minimum=False)
    return lowest


def _by_value(low: Low) -> float:
    return low.value


def _dips(objective: Objective, centre: Array, reach: float, origin: Array) -> Iterator[Array]:
    from scipy.ndimage import minimum_filter  # slow to import

    if len(centre) > 2:  # a grid would be too large, so a point is drawn near each end of the way
        points = [centre, origin] + reach * np.random.default_rng(int(1e3 * reach)).uniform(-1, 1, (2, len(centre)))
        yield from points[np.isfinite(objective(points))]
        return
    ticks = np.linspace(-reach, reach, max(int(POINTS ** (1 / len(centre))), 3))
    grid = centre + grid_of(*[ticks] * len(centre))
    values = np.nan_to_num(objective(grid), nan=np.inf, posinf=np.inf)
    is_dip = (values == minimum_filter(values, size=3)) & (values < np.inf)
    yield from grid[is_dip][np.argsort(values[is_dip], kind="stable")[:FOLLOWED]]


class Survey:
    """One search for all the runs on a function, so that their verdicts agree. It is made when first needed."""

    def __init__(self, runs: Sequence[History]) -> None:
        self._runs = runs

    @cached_property
    def lowest(self) -> Low:
        objective, runs = self._runs[0].objective, self._runs
        assert objective is not None
        if all(run.form for run in runs):
            return runs[0].below
        if objective.is_convex:
            return min((run.below for run in runs), key=_by_value)
        descending = [run for run in runs if run.losses[-1] <= run.losses[0]]  # a blow-up's way is no measure
        ways = [float(length(run.below.point - run.start)) for run in descending if run.below.is_minimum]
        scale = max([*ways, *(size_of(run.start) for run in runs)])
        bests = [run.positions[run.losses.argmin()] for run in runs]
        return min([lowest_near(objective, bests, scale, runs[0].start), *(run.below for run in runs)], key=_by_value)

    def error_at(self, value: float) -> float:
        """By how much the searches may miss a minimum of this value."""
        fall = max(abs(float(run.losses[0]) - value) for run in self._runs)
        return 1e-9 * max(abs(value), min(fall, 1e3))

    def finds_lower_than(self, value: float) -> bool:
        return self.lowest.value < value - self.error_at(value)
