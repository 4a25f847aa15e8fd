"""Before each animation, finding places for a world's words that stay clear until it is over."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise

import numpy as np
from manim import Animation, Mobject

from manim_momentum.drawing.box import Box
from manim_momentum.widgets.foresight import Foresight
from manim_momentum.widgets.widget import Widget
from manim_momentum.widgets.world.axes import Axes
from manim_momentum.widgets.world.clutter import Clutter, box_of, clutter_of, shown_parts
from manim_momentum.widgets.world.movable import Footprints, Movable
from manim_momentum.widgets.world.runner import Runner
from manim_momentum.widgets.world.tag import Tag
from manim_momentum.widgets.world.world import Thing
from optim.objective import Array

_LOOKS_APART, _GLIDE, _CROSSING = 0.3, 0.6, 1.3
"""Seconds: between two looks at what is to come, for a move to a new place, and for a line to pass under words."""
_STEADY = 0.9
_ROOMY, _TOUCHING = 0.09, -0.03
"""A new place should have this much space around it. An old one is kept until something touches it."""
_Moment = tuple[Clutter, Footprints]
Spots = dict[tuple[type, ...], list[tuple[int, list[float]]]]
"""For words of these kinds: which of them needed a place, and the place of each."""


def make_room(timings: Sequence[Sequence[Animation]], shown: Sequence[Mobject], known: Spots) -> list[Animation]:
    """Put words that are yet to come in their places, and give the moves of those that will be in the way.

    The places suit each of the `timings`, which are ways to play the same animations, the shortest first.
    Looking ahead is costly, so the places are noted in `known`, for the next playing of the same film.
    """
    foresights = [Foresight(animations, shown) for animations in timings]
    foresight = foresights[0]
    things = [widget for widget in foresight.widgets if isinstance(widget, Thing)]
    for axes in things:
        if isinstance(axes, Axes):
            axes.neighbours = tuple(thing for thing in things if not isinstance(thing, Axes))
    if not any(isinstance(thing, Movable) for thing in things):
        return []
    movables = [part for thing in things for part in thing.get_family() if isinstance(part, Movable)]
    movables.sort(key=lambda words: words.serial)
    kinds, moves, chosen = tuple(map(type, movables)), [], []
    for words, spot in _recall(foresights, movables, known[kinds]) if kinds in known else _choose(foresights, things):
        chosen.append((movables.index(words), spot))
        if not words.opacity or not foresight.seconds:
            for dial, value in zip(words.spot, spot, strict=True):
                dial.set_value(value)
        elif spot != [dial.value for dial in words.spot]:
            moves.append(words.glide(spot, min(_GLIDE, foresight.seconds)))
    known[kinds] = chosen
    return moves


def _recall(
    foresights: list[Foresight], movables: list[Movable], chosen: list[tuple[int, list[float]]]
) -> list[tuple[Movable, list[float]]]:
    """The animations are still tried, since that leaves each thing as it will be when its own begins."""
    for foresight in foresights:
        list(foresight.moments(_LOOKS_APART))
    return [(movables[index], spot) for index, spot in chosen]


def _choose(foresights: list[Foresight], things: list[Thing]) -> Iterator[tuple[Movable, list[float]]]:
    """One at a time, since each must keep off those before it."""
    clutter, stays = _survey(foresights, things)
    for words in sorted(stays, key=lambda words: (-words.precedence, not words.opacity)):
        spot = _best_spot(words, [(clutter[look], footprints) for look, footprints in stays[words].items()])
        for look, footprints in stays[words].items():
            clutter[look] = Clutter.joining([clutter[look], Clutter(boxes=footprints(spot[None]))])
        yield words, spot.tolist()


def _survey(
    foresights: list[Foresight], things: list[Thing]
) -> tuple[dict[int, Clutter], dict[Movable, dict[int, Footprints]]]:
    """At each moment of rest: what cannot move, and the words that can."""
    clutter: dict[int, Clutter] = {}
    stays: dict[Movable, dict[int, Footprints]] = defaultdict(dict)
    riders: dict[Runner, Box] = {}
    times = (time for foresight in foresights for time in foresight.moments(_LOOKS_APART))
    for look, (previous, time) in enumerate(pairwise(chain([0.0], times))):
        if time < previous:
            riders = {}
        parts = [part for part, _ in shown_parts(things, _STEADY)]
        if is_passing(parts):
            riders = {}
            continue
        before, riders = riders, {part: box for part in parts if isinstance(part, Runner) and (box := box_of(part))}
        if not (movables := [part for part in parts if isinstance(part, Movable) and not part.is_in_flight]):
            continue
        swept = [box.toward(before.get(rider, box), share) for rider, box in riders.items() for share in (0, 0.3, 0.6)]
        fixed = (clutter_of(part) for part in parts if not isinstance(part, Movable | Axes | Runner))
        clutter[look] = Clutter.joining([*fixed, Clutter(boxes=np.reshape(swept, (-1, 4)))])
        for words in movables:
            stays[words][look] = words.footprints()
    return clutter, stays


def is_passing(shown: Iterable[Widget]) -> bool:
    """Whether the camera is between two shots, or a rider is being wound back."""
    things = [widget for widget in shown if isinstance(widget, Thing)]
    is_rewinding = any(isinstance(thing, Runner) and thing.clock.pace.value < 0 for thing in things)
    return is_rewinding or any(thing.world.camera.is_moving for thing in things)


def _best_spot(words: Movable, moments: list[_Moment]) -> Array:
    if isinstance(words, Tag):
        moments = [(Clutter.joining([clutter, words.avoided()]), footprints) for clutter, footprints in moments]
    now, footprints = np.array([[dial.value for dial in words.spot]], dtype=float), moments[-1][1]
    usual = 0 * now if words.is_at_the_edge else now
    if (words.opacity or not isinstance(words, Tag)) and _may_stay(words, usual, moments):
        return usual[0]
    spots, drawbacks = words.spots(footprints)
    if words.opacity:
        drawbacks = drawbacks + 0.5 * np.hypot(*(footprints(spots) - footprints(now)).T[:2])
    order, costs = drawbacks.argsort(kind="stable"), np.zeros(0)
    for some in np.array_split(order, len(order) // 24 + 1):  # the best few are nearly always enough
        crowding = sum(_crowding(words, footprints(spots[some]), clutter) for clutter, footprints in moments)
        costs = np.r_[costs, drawbacks[some] + crowding / len(moments)]
        if not np.all(crowding):
            break
    return spots[order[costs.argmin()]]


def _crowding(words: Movable, boxes: Array, clutter: Clutter) -> Array:
    gaps = clutter.gaps(boxes, with_strays=not words.is_at_the_edge)
    nearest = gaps.min(axis=1, initial=1)
    return 0.5 * (nearest < _ROOMY) + 100 * np.sqrt((gaps < 0).sum(axis=1)) + 300 * (nearest < -0.1)


def _may_stay(words: Movable, spot: Array, moments: list[_Moment]) -> bool:
    touched = []
    for clutter, footprints in moments:
        box = footprints(spot)
        if (Clutter(boxes=clutter.boxes).gaps(box) < _TOUCHING).any():
            return False
        touched.append(clutter.gaps(box, with_strays=not words.is_at_the_edge).min(initial=1) < _TOUCHING)
    return sum(touched) * _LOOKS_APART < _CROSSING and not touched[-1]
