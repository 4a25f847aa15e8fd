"""The sentences that close a race."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from manim_momentum.widgets.looks import names_of
from manim_momentum.widgets.route import Look
from manim_momentum.words.numbers import rounded
from manim_momentum.words.phrase import Value
from optim.finish import Finish
from optim.outcome import Verdict


class Sentence(NamedTuple):
    key: str
    values: dict[str, Value]
    about: Sequence[int] = ()
    """The runs that it speaks of. With none, it speaks of all."""


def summing_up(finish: Finish, looks: Sequence[Look]) -> list[Sentence]:
    """Who got where, and what none of them found. "Arrives" is kept for races in which no run is caught."""
    count = Sentence(f"arrived_{finish.arrivals}", {"arrived": finish.arrived, "runs": len(looks)})
    details = [*_who_got_where(finish, looks), *_what_lies_lower(finish)]
    is_counted = not details or (finish.arrived and not finish.who(Verdict.CAUGHT))
    moral = _what_momentum_did(finish, looks)
    return [*(moral or [count] * bool(is_counted)), *details]


def _what_momentum_did(finish: Finish, looks: Sequence[Look]) -> list[Sentence]:
    if not (pair := finish.helped_by_momentum):
        return []
    return [Sentence("same_step", {"winner": looks[pair[0]].title, "plain": looks[pair[1]].title}, pair)]


def _who_got_where(finish: Finish, looks: Sequence[Look]) -> Iterator[Sentence]:
    if len(looks) > len(first := finish.first_off_saddle) > 0:
        yield Sentence("first_off_saddle", {"names": names_of(first, looks)}, first)
    if caught := finish.who(Verdict.CAUGHT):
        if lowest := finish.who(Verdict.ARRIVED):
            yield Sentence(
                "lowest_and_caught",
                {"lowest": names_of(lowest, looks), "caught": names_of(caught, looks)},
                lowest + caught,
            )
        else:
            yield Sentence("only_caught", {"caught": names_of(caught, looks)}, caught)
    for verdict in (Verdict.SADDLE, Verdict.PLATEAU, Verdict.HOVERING):
        if places := finish.who(verdict):
            yield Sentence(f"on_{verdict}", {"names": names_of(places, looks)}, places)


def _what_lies_lower(finish: Finish) -> Iterator[Sentence]:
    if finish.has_no_bottom:
        yield Sentence("no_bottom", {})
    elif (least := finish.missed_minimum) is not None:
        yield Sentence("lower_minimum", {"least": rounded(least, trim=True)})
