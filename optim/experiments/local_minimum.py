"""A ball that rolls through a dip, and what that does and does not promise."""

from functools import cached_property

import numpy as np

from optim.dips.chase import Chase
from optim.dips.choosing import Numbers, choose, other_start
from optim.dips.curve import CurveWay
from optim.dips.framing import window_for
from optim.dips.settings import EDGE, MOST_LR, LocalMinimumSettings
from optim.dips.surface import SurfaceWay
from optim.dips.way import Way
from optim.downhill import size_of
from optim.errors import BadInput, quote
from optim.experiments.base import Experiment
from optim.functions import CUBIC, STYBLINSKI_TANG
from optim.geometry import holds
from optim.ground import steepness
from optim.loop import check_start, descend
from optim.notes import window_with
from optim.objective import Array, Objective
from optim.presets import objective_of
from optim.rules import Ema, GradientDescent, Rule
from optim.trajectory import Trajectory

BOWL_LR, BOWL_GAMMA, BOWL_STEPS = 0.025, 0.9, 300


def cut_of(surface: Objective) -> Objective:
    """One term of a sum over x and y. Along x = y, each coordinate moves as it would on this curve."""
    return Objective(surface.value, surface.gradient, 1)


class LocalMinimumExperiment(Experiment[LocalMinimumSettings]):
    Settings = LocalMinimumSettings

    def __init__(self, values: LocalMinimumSettings) -> None:
        self.is_ours, start = values.is_ours, values.start
        is_cut = values.function is None and start is not None and len(set(start)) == 1 and len(start) <= 2
        self.objective = objective_of(values.function) or (cut_of(CUBIC) if is_cut else CUBIC)
        """What the film shows."""
        self._elsewhere: list[Trajectory] = []
        self._given_window = self._checked(values.window)
        numbers = self._numbers(values, start and start[: 1 if is_cut else None])
        super().__init__(values.model_copy(update=numbers._asdict()))
        if self.is_ours:
            self.way: Way = CurveWay(self.objective, np.array(numbers.start[:1]))
            fitted = np.array([(-EDGE - 0.3, max(numbers.start[0], 2) + 0.7)])
        else:
            self.way, fitted = self._explore(numbers)
        self.notes = [note.model_copy(update={"at": note.at[: 1 if is_cut else None]}) for note in values.notes]
        self.window = window_with(
            self.notes, fitted if self._given_window is None else self._given_window, bool(values.window)
        )
        if self.is_ours:
            hops = np.arange(1, 100 * MOST_LR + 1) / 100
            chase = Chase(CUBIC, numbers, self.way, np.array([(-EDGE, EDGE)] * 2), hops)
        else:
            hops = np.unique([float(f"{lr:.2g}") for lr in numbers.lr * np.geomspace(0.5, 40, 150)])
            chase = Chase(self.objective, numbers, self.way, self.window, hops)
        self.chase, self.ball, self.opening = chase, chase.ball, chase.run(chase.ball.rule, 2)
        first_lr = numbers.lr / 2 if self.is_ours else numbers.lr
        self.careful, self.plain = (chase.run(GradientDescent(lr)) for lr in (first_lr, 2 * first_lr))
        # Among our two wells, these are the places where the slope of Styblinski–Tang is zero.
        self.global_minimum, self.ridge, self.local_minimum = np.sort(np.roots([2, 0, -16, 2.5]).real).tolist()

    def _checked(self, window: tuple[tuple[float, float], ...] | None) -> Array | None:
        count = self.objective.dimension
        if window and len(window) not in (1, count):
            raise BadInput(
                f"window = {quote([list(ends) for ends in window])} must give {count} range(s), one for each variable."
            )
        return np.array(window * (count // len(window))) if window else None

    def _numbers(self, values: LocalMinimumSettings, given: tuple[float, ...] | None) -> Numbers:
        if self.is_ours and values.start and values.lr and values.gamma is not None and values.steps:
            return Numbers(values.start, values.lr, values.gamma, values.steps)
        start = None if given is None else self._sloping(check_start(self.objective, given))
        numbers = choose(self.objective, start, values.lr, values.gamma, values.steps, self._given_window)
        if self._given_window is not None and not holds(self._given_window, np.array(numbers.start)):
            raise BadInput(
                f"window = {quote(self._given_window.tolist())} must hold start = {quote(list(numbers.start))}. "
                "Widen it."
            )
        rules: list[Rule] = [Ema(numbers.lr, numbers.gamma), GradientDescent(numbers.lr)]
        if any(descend(self.objective, rule, numbers.start, 2).broke_off for rule in rules):
            raise BadInput(
                f"lr = {quote(numbers.lr)} from start = {quote(list(numbers.start))} throws a ball to where the "
                "function is not finite at once. Try a smaller lr, or another start."
            )
        return numbers

    def _sloping(self, start: Array) -> Array:
        nearby = start + 0.5 * size_of(start) * np.array([1, -1, 0.2, -0.2, 3, -3])[:, None] * (1, 0.6)[: len(start)]
        slopes = steepness(self.objective, nearby)
        beside = steepness(self.objective, start + 1e-6 * (nearby - start)).max()
        if steepness(self.objective, start) > 1e-6 * beside:
            return start
        advice = f"Try start = {quote(nearby[(slopes > 0).argmax()].round(3).tolist())}, or leave it out."
        raise BadInput(
            f"start = {quote(start.tolist())} is a point where the slope is zero, so no ball would move. {advice}"
        )

    def _explore(self, numbers: Numbers) -> tuple[Way, Array]:
        rules: list[Rule] = [GradientDescent(numbers.lr), Ema(numbers.lr, numbers.gamma)]
        start = np.array(numbers.start)
        runs = [descend(self.objective, rule, numbers.start, numbers.steps) for rule in rules]
        way = CurveWay(self.objective, start) if len(start) == 1 else SurfaceWay(self.objective, start, runs[1].end)
        if self._given_window is not None:
            way.keep_to(self._given_window)
        window = window_for(way, runs)
        if way.crest is not None and runs[0].survey.lowest.value > -np.inf:
            room = window if self._given_window is None else self._given_window
            wider = room + (self._given_window is None) * 0.25 * np.ptp(room, axis=1)[:, None] * (-1, 1)
            other = other_start(self.objective, room, wider, start, (rules[0], rules[1]))
            self._elsewhere = [descend(self.objective, rule, other, max(numbers.steps, BOWL_STEPS)) for rule in rules]
            if not all(holds(window, run.positions) for run in self._elsewhere):
                window = window_for(way, runs + self._elsewhere)
        return way, window

    @property
    def tells_its_own_end(self) -> bool:
        """Whether the user's function has a crest and a bottom. If not, the film ends among our two wells."""
        return bool(self._elsewhere)

    @property
    def is_stuck_twice(self) -> bool:
        """Whether plain descent settles in the dip at both step sizes, though there is lower ground."""
        fates = {self.chase.fate(run) for run in (self.careful, self.plain)}
        return fates == {"settles"} and (self.is_ours or self.way.lower is not None)

    @property
    def ends_briefly(self) -> bool:
        """Whether level places have taken the time that the two wells would need to be told in full."""
        return bool(self.way.flats)

    @cached_property
    def lucky(self) -> list[Trajectory]:
        return [self.careful, self.ball] if self.tells_its_own_end else self._in_our_wells(EDGE)

    @cached_property
    def unlucky(self) -> list[Trajectory]:
        return self._elsewhere or self._in_our_wells(-EDGE)

    @cached_property
    def long_hop_in_wells(self) -> Trajectory | None:
        """Plain descent at the step size that jumped our dip, if that throws it straight out of our two wells."""
        if not self.is_ours or self.chase.jumper is None:
            return None
        run = descend(STYBLINSKI_TANG, self.chase.jumper.rule, (EDGE, EDGE), 2)
        return run if run.positions[1, 0] < -2 * EDGE else None

    @staticmethod
    def _in_our_wells(corner: float) -> list[Trajectory]:
        rolling = Ema(BOWL_LR, BOWL_GAMMA)
        rules: list[Rule] = [GradientDescent(rolling.usual_lr), rolling]  # so that they differ only in what they keep
        return [descend(STYBLINSKI_TANG, rule, (corner, corner), BOWL_STEPS) for rule in rules]

    @cached_property
    def weaker(self) -> Trajectory:
        """For where there is no crest, and so no threshold: the ball with half the momentum."""
        return self.chase.run(Ema(self.ball.rule.lr, self.ball.rule.gamma / 2))

    @property
    def runs(self) -> dict[str, Trajectory]:
        names = ("gd half step", "gd") if self.is_ours else ("gd", "gd double step")
        runs = {names[0]: self.careful, names[1]: self.plain, "ema": self.ball}
        if self.chase.jumper:
            runs["gd jump"] = self.chase.jumper
        for run in [self.weaker] if self.way.crest is None else self.chase.near_threshold:
            runs[f"ema gamma={run.rule.gamma:.12g}"] = run
        if self.tells_its_own_end:
            return runs | {f"{run.method} from elsewhere": run for run in self.unlucky}
        return runs | {
            f"{run.method} styblinski_tang from {run.start[0]:g}": run for run in (*self.lucky, *self.unlucky)
        }

    def resting_place(self, run: Trajectory) -> str:
        """Among our two wells: "global" or "local"."""
        return "global" if abs(run.end[0] - self.global_minimum) < abs(run.end[0] - self.local_minimum) else "local"
