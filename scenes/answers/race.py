"""Which run reaches a minimum first, and do any fail?"""

from collections.abc import Iterator, Sequence

import numpy as np

from manim_momentum.export.quiz import Statement
from manim_momentum.widgets.looks import looks_of, names_of
from manim_momentum.widgets.route import Look
from manim_momentum.words.numbers import rounded
from optim.experiments.race import RaceExperiment
from optim.outcome import Outcome, Verdict
from optim.trajectory import Trajectory


def question(race: RaceExperiment) -> str | None:
    runs = race.finish.runs
    return "logs" if runs[0].objective is None else "alone" if len(runs) == 1 else None


def answer(race: RaceExperiment) -> Iterator[Statement]:
    finish, looks = race.finish, looks_of(race.field, race.labels)
    runs, lowest, caught = finish.runs, finish.who(Verdict.ARRIVED), finish.who(Verdict.CAUGHT)
    if runs[0].objective is None:
        yield from _lowest_loss(runs, looks)
        return
    first, step = _first_of(sorted(lowest + caught), runs)
    if len(runs) == 1:
        yield Statement("yes" if first else "no", step=step)
    else:
        yield Statement("first", names=names_of(first, looks), step=step) if first else Statement("none")
    if lowest and not set(first) & set(lowest):
        best, step = _first_of(lowest, runs)
        yield Statement("first_at_lowest", names=names_of(best, looks), step=step)
    if caught:
        yield Statement("caught", names=names_of(caught, looks))
    for outcome in Outcome:
        places = [place for place, run in enumerate(runs) if run.outcome is outcome]
        if places and outcome is not Outcome.ARRIVED:
            yield Statement(outcome, names=names_of(places, looks))
    if len(lowest) == len(runs) > 1:
        yield Statement("none_fails")


def _first_of(places: Sequence[int], runs: Sequence[Trajectory]) -> tuple[list[int], int]:
    """Those that arrive soonest, and their step."""
    steps = {place: runs[place].arrival or 0 for place in places}
    soonest = min(steps.values(), default=0)
    return [place for place, step in steps.items() if step == soonest], soonest


def _lowest_loss(runs: Sequence[Trajectory], looks: Sequence[Look]) -> Iterator[Statement]:
    """There is nothing to ask of a single log, or of logs without a loss."""
    last = {
        place: float(run.losses[known][-1])
        for place, run in enumerate(runs)
        if (known := np.isfinite(run.losses)).any()
    }
    if len(last) > 1:
        least = min(last.values())
        names = names_of([place for place, loss in last.items() if loss == least], looks)
        yield Statement("lowest_loss", names=names, loss=rounded(least, trim=True))
