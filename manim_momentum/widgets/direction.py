"""Putting events in order, and tying them to the words of a sentence."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from manim import Animation, AnimationGroup, Mobject, Succession
from manim.animation.animation import prepare_animation

from manim_momentum.widgets.dial import Tween
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.theme import Color

MOST_STRETCH = 1.7
"""Events are slowed at most this much to last through a long sentence."""
_SETTLING = 0.5
"""Seconds for which the result of an event stands before the next sentence."""
_FIRST_WORD = 0.25


def pause(seconds: float) -> Animation:
    """Wait, with nothing happening."""
    return Tween(Mobject(), lambda share: None, max(seconds, 1e-6))


def then(*events: Animation) -> Animation:
    """Play the events one after the other."""
    return Succession(*events, introducer=True)


def together(*events: Animation) -> Animation:
    """Play the events all at once. This lasts as long as the longest."""
    return AnimationGroup(*events, introducer=True) if events else pause(0)


def after(seconds: float, *events: Animation) -> Animation:
    """Wait, and then play the events all at once."""
    return then(pause(seconds), together(*events))


class OnWords(NamedTuple):
    color: Color
    event: Animation


def on(color: Color, *events: Animation) -> OnWords:
    """Play the events when the sentence reaches its first words in this colour, or at once if it has none."""
    return OnWords(color, together(*events))


class Throughout(NamedTuple):
    event: Animation


def throughout(event: Animation) -> Throughout:
    """Make an event last as long as the sentence and its other events, so that it runs on into the next sentence."""
    return Throughout(event)


Event = Animation | OnWords | Throughout


class Telling(NamedTuple):
    """How long a sentence takes to read or hear. Its parts share that time by their `length`."""

    seconds: float
    length: Callable[[Phrase], float]

    def time_before(self, text: Phrase, color: Color) -> float:
        first = next((index for index, span in enumerate(text.spans) if span.role == color), 0)
        whole, rest = self.length(text), self.length(Phrase(text.spans[first:]))
        return self.seconds * (whole - rest) / (whole or 1)


def earliest_and_latest(events: Sequence[Event]) -> list[list[Animation]]:
    """The events at their own pace, whatever the sentence: with the tied ones at once, and with them last."""
    free = [event for event in events if isinstance(event, Animation)]
    free += [event.event for event in events if isinstance(event, Throughout)]
    if not (tied := [event.event for event in events if isinstance(event, OnWords)]):
        return [free]
    return [[*free, *tied], [then(together(*free), *tied)]]


def paced(events: Sequence[Event], text: Phrase, telling: Telling, shown: float) -> list[Animation]:
    """The events of a sentence that is `shown` for so many seconds."""
    free = [prepare_animation(event) for event in events if not isinstance(event, OnWords | Throughout)]
    longest = max((event.run_time for event in free), default=1.0)
    for event in free:
        event.run_time *= min(max((shown - _SETTLING) / longest, 1), MOST_STRETCH)
    tied = [event for event in events if isinstance(event, OnWords)]
    timed = [*free, *(after(_FIRST_WORD + telling.time_before(text, color), event) for color, event in tied)]
    lasting = [event.event for event in events if isinstance(event, Throughout)]
    for event in lasting:
        event.run_time = max([shown, *(other.run_time for other in timed)])
    return [*timed, *lasting]
