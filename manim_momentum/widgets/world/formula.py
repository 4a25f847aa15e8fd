"""A formula over the world, whose terms fly in from labels and move on into the next formula."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from manim import Animation

from manim_momentum.drawing.box import SAFE, Box, Point
from manim_momentum.drawing.lettering import SMALL, Lettering
from manim_momentum.drawing.marks import Mark
from manim_momentum.drawing.shapes import THIN, line
from manim_momentum.widgets.dial import Dial, phase
from manim_momentum.widgets.direction import then, together
from manim_momentum.widgets.tracking import tracked
from manim_momentum.widgets.widget import WORDS
from manim_momentum.widgets.world.movable import Floating
from manim_momentum.widgets.world.tag import Tag, plate
from manim_momentum.widgets.world.world import World
from manim_momentum.words.phrase import Fragment, Phrase

SIZE = 0.54
Flight = tuple[Lettering, list[int]]
"""Some spans of other words, and the spans of this formula that they become."""


class Offer(NamedTuple):
    """Words that may become the terms of one colour, or only the term that reads as `text`."""

    words: Lettering
    role: str | None
    text: str | None = None


def _only(words: Lettering, spans: Iterable[int], alpha: float = 1.0) -> Lettering:
    shown = set(spans)
    return replace(words, span_alphas=tuple(alpha * (index in shown) for index in range(len(words.text.phrase.spans))))


def _moved_onto(words: Lettering, box: Box) -> Lettering:
    """Shifted and scaled so that its marks have the middle and about the height of `box`."""
    own = words.bounds()
    growth = box.height / own.height
    (x, y), (own_x, own_y) = box.center, own.center
    return replace(
        words, left=x + growth * (words.left - own_x), top=y + growth * (words.top - own_y), size=growth * words.size
    )


class Formula(Floating):
    """A formula over the world. Its terms are the coloured parts of its notation."""

    depth_in_picture = WORDS + 0.5
    precedence = 1

    def __init__(
        self,
        world: World,
        text: Phrase,
        place: Point = (0, SAFE.top - 0.1),
        anchor: Point = (0.5, 1),
        room: float = 7.4,
        size: float = SIZE,
    ) -> None:
        super().__init__(world)
        line_of_type = self.set_type(text)
        self._words = Lettering.at(line_of_type, place, anchor, min(size, room / line_of_type.width), "text", 1.0)
        self._arrived = Dial(1)
        self._offers: Callable[[], Iterable[Offer]] = tuple
        self._notes: list[tuple[int, Lettering, Dial]] = []

    def _in_place(self, words: Lettering) -> Lettering:
        left, top = self.shifted((words.left, words.top))
        return replace(words, left=left, top=top)

    @property
    def words(self) -> Lettering:
        return self._in_place(self._words)

    @property
    def is_in_flight(self) -> bool:
        return self._arrived.value < 1 or super().is_in_flight

    def _spans(self) -> list[int]:
        return list(self.words.text.page.outlines)

    def _arrive(self, offers: Callable[[], Iterable[Offer]], seconds: float) -> Animation:
        self._offers = offers
        self._arrived.set_value(0)
        return together(self.appear(0.01), self._arrived.to(1, seconds))

    def _terms(self) -> Iterator[tuple[Lettering, Fragment]]:
        return ((_only(self.words, [index]), self.words.text.phrase.spans[index]) for index in self._spans())

    def gather(self, *sources: "Tag | Formula", seconds: float = 1.5) -> Animation:
        """Appear out of other words, which go. A label becomes the terms of its colour, and another formula hands on
        the terms that both have. The rest is written around them."""

        def offers() -> Iterator[Offer]:
            for source in sources:
                if isinstance(source, Tag):
                    yield Offer(source.lettering(), str(source.tint))
                else:
                    yield from (Offer(words, span.role, span.text) for words, span in source._terms())

        leaving = [source.vanish(0.02 if isinstance(source, Tag) else 0.3) for source in sources]
        return together(*leaving, self._arrive(offers, seconds))

    def derive(self, source: "Formula", seconds: float = 1.5) -> Animation:
        """Appear out of another formula, which stays. Its coloured terms turn into the terms of the same colours."""
        return self._arrive(lambda: (Offer(words, span.role) for words, span in source._terms() if span.role), seconds)

    def explain(self, notes: Mapping[str, Phrase], seconds_each: float = 0.55) -> Animation:
        """Write a few words under some terms, from left to right."""
        spans, shown = self.words.text.phrase.spans, []
        for term, words in notes.items():
            wanted = self.style.formula(term).spans[0].text
            index = next(index for index in self._spans() if spans[index].text == wanted)
            place = self._words.span_bounds(index).center[0], self._words.box.bottom - 0.26
            note = self.letter(words, place, (0.5, 1), 1.25 * SMALL, spans[index].role or "text")
            if self._notes:
                note.left = max(note.left, self._notes[-1][1].box.right + 0.3)
            self._notes.append((index, note, dial := Dial(0)))
            shown.append(dial.to(1, seconds_each))
        return then(*shown)

    def _listed(self) -> tuple[tuple[int, Lettering, Dial], ...]:
        return tuple(self._notes)

    def _flights(self) -> Iterator[Flight]:
        spans, free = self.words.text.phrase.spans, self._spans()
        for words, role, text in self._offers():
            fitting = [index for index in free if spans[index].role == role and text in (None, spans[index].text)]
            if found := fitting[:1] if text else _adjoining(fitting, free):
                free = [index for index in free if index not in found]
                yield words, found

    def draw(self) -> Iterable[Mark]:
        share = self._arrived.value
        flights = list(self._flights()) if share < 1 else []
        written = phase(share, 0.8, 1)
        notes = [(at, self._in_place(note), shown.value) for at, note, shown in tracked(self._listed) if shown.value]
        back = self.words.box.grown(0.1, 0.05).union(self.words.bounds())
        yield plate(
            reduce(
                Box.union, (back.toward(back.union(note.box.grown(0.1, 0.03)), shown) for _, note, shown in notes), back
            ),
            phase(share, 0.6, 0.95),
        )
        yield _only(self.words, set(self._spans()).difference(*(spans for _, spans in flights)), written)
        for words, spans in flights:
            home = _only(self.words, spans)
            here, changed = words.bounds().toward(home.bounds(), phase(share, 0.3, 0.95)), phase(share, 0, 0.25)
            # Terms that change places pass over and under each other.
            swerve = (
                0.36
                * math.sin(math.pi * phase(share, 0.3, 0.95)) ** 0.6
                * math.tanh(home.bounds().left - words.bounds().left)
            )
            here = here.inset(bottom=swerve - abs(swerve) / 2, top=abs(swerve) / 2 - swerve)
            yield replace(_moved_onto(words, here), alpha=1 - phase(changed, 0, 0.6))
            yield replace(_moved_onto(home, here), alpha=phase(changed, 0.4, 1))
        for index, note, shown in notes:
            x = self.words.span_bounds(index).center[0]
            toward = min(max(x, note.box.left + 0.15), note.box.right - 0.15)
            yield line((x, self.words.box.bottom - 0.03), (toward, note.box.top + 0.03), note.color, THIN, shown)
            yield replace(note, alpha=phase(shown, 0.5, 1))


def _adjoining(found: list[int], order: list[int]) -> list[int]:
    """The first unbroken stretch of the spans found."""
    return [index for rank, index in enumerate(found) if order.index(index) == order.index(found[0]) + rank]
