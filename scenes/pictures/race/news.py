"""Which events of a race get a sentence, and at which step each sentence begins."""

from collections.abc import Sequence

from manim_momentum.scenes.pictures.race.pace import RaceClock
from optim.events import Kind, RaceEvent, crawl_begins, passing_by
from optim.trajectory import Trajectory

RUN_UP, RUN_UP_SECONDS = 2, 1.7
"""The steps before a climb that are played in slow motion, under its sentence."""
_APART = 0.1
"""The least share of the race between two events that are both told."""
_EARLY = 0.5
"""A lead that is lost within this share of the race is no news."""
_MOST_ALIKE = 2
_ENDINGS = [Kind.ARRIVES, Kind.DIVERGES, Kind.CAUGHT]
"""Only these may be told more than once."""
_BY_INTEREST = [
    *_ENDINGS,
    Kind.ESCAPES,
    Kind.LINGERS,
    Kind.CRAWLS,
    Kind.CLIMBS,
    Kind.LEADS,
    Kind.OVERSHOOTS,
    Kind.FALLS,
]


def stops_for(clock: RaceClock, events: Sequence[RaceEvent], runs: Sequence[Trajectory]) -> list[int]:
    """The start, and where each sentence begins. A crawl, a climb or a return is shown in motion, so begins early."""
    stops, told_up_to = [clock.first], clock.first
    for event in events:
        early = {Kind.CRAWLS: crawl_begins(event), Kind.CLIMBS: event.step - RUN_UP}.get(event.kind, event.step)
        approach = passing_by(runs[event.run]) if event.kind is Kind.ARRIVES else None
        stops.append(min(max(early if approach is None else approach, told_up_to + 1), event.step))
        told_up_to = event.step
    return stops


def worth_telling(clock: RaceClock, events: Sequence[RaceEvent], most: int) -> list[RaceEvent]:
    """The first of each kind comes before a second of any, and no two are told at once."""
    told: list[RaceEvent] = []
    waiting = [event for event in events if clock.slow_until < event.step < clock.last]
    waiting = [each for each in waiting if each.kind is not Kind.LEADS or clock.share_at(each.until) > _EARLY]

    def staleness(event: RaceEvent) -> tuple[int, int, int]:
        """First of all, how many of its kind have been told."""
        alike = sum(other.kind is event.kind for other in told)
        if event.kind is Kind.LEADS:  # the last change decides the race
            return alike, _BY_INTEREST.index(event.kind), -event.step
        return alike, _BY_INTEREST.index(event.kind), sum(other.run == event.run for other in told)

    while waiting and len(told) < most:
        told.append(news := min(waiting, key=staleness))
        waiting = [each for each in waiting if abs(clock.share_at(each.step) - clock.share_at(news.step)) >= _APART]
        waiting = [each for each in waiting if staleness(each)[0] < (_MOST_ALIKE if each.kind in _ENDINGS else 1)]
    return sorted(told)
