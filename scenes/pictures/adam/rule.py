"""The update as a fraction, which grows term by term out of the gauges' labels."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from manim import Animation, linear

from manim_momentum.drawing import Figure, Lettering, Mark, Panel, line
from manim_momentum.drawing.box import FRAME, Box, Point
from manim_momentum.drawing.lettering import CENTER, LEFT, SMALLEST
from manim_momentum.drawing.shapes import THIN
from manim_momentum.scenes.pictures.adam.gauges import AVERAGE, USUAL, Gauges
from manim_momentum.widgets import Dial, Overlay, World, together
from manim_momentum.widgets.dial import phase
from manim_momentum.words.notation import making_way
from manim_momentum.words.phrase import Phrase
from optim.experiments.adam import AdamSettings

Terms = dict[str, Lettering]
"""A term keeps its name from one form of the rule to the next, and so moves instead of being written again."""
_SIZE, _NOTE = 0.5, 0.32


class _Change(NamedTuple):
    terms: Terms
    origins: Terms
    """Where some of the new terms come from."""
    reach: float = 0.0
    """How far the card reaches down over the place of the gauge, as a share of it."""


class GrowingRule(Overlay):
    """Each method gives the animation from the form before."""

    def __init__(self, world: World, card: Box, below: Box, gauges: Gauges, settings: AdamSettings) -> None:
        super().__init__(world)
        self._card, self._below, self._gauges, self._stage = card, below, gauges, Dial(0)
        self._changes, self._settings = [_Change({}, {})], settings
        self._symbols = making_way("η m s β f", self.style.symbols)

    def in_words(self, seconds: float, bottom: str = "usual_size", is_averaged: bool = False) -> Animation:
        """The first time, its words come from the gauges."""
        say, label, is_new = self.style.say, self._gauges.label, len(self._changes) == 1
        top = say("average_push").colored(AVERAGE) if is_averaged else say("the_slope").colored("push")
        parts = {"top_name": top, "s_name": say(bottom).colored(USUAL)}
        origins = {"s_name": label("usual_size"), "top_name": label("the_slope"), "step": label("one_step")}
        becoming = self._become(_Change(self._centred(parts), origins if is_new else {}), seconds)
        return together(self.appear(0.01), becoming) if is_new else becoming

    def _centred(self, parts: Mapping[str, Phrase]) -> Terms:
        width, (x, y) = _holding(self._fraction(parts, (0, 0), _SIZE).values()).width, self._card.center
        return self._fraction(parts, (x - width / 2, y), _SIZE)

    def in_symbols(self, rows: int, seconds: float) -> Animation:
        """With the first `rows` of its two memories written out. In the fraction, their names turn into letters."""
        before, say, room = self._changes[-1].terms, self.style.say, self._below.inset(0.25, 0, 0.25)
        terms = self._centred(self._written({"top": f"[{AVERAGE}|m]", "bottom": f"[{USUAL}|√(s)]"}))
        push = say("the_slope").colored("push")
        memories = (
            ("m", AVERAGE, push, "average_push", "β_1", self._settings.beta1),
            ("s", USUAL, push + Phrase.words("²").colored("push"), "size_squared", "β_2", self._settings.beta2),
        )
        for place, (symbol, color, new, words, beta, kept) in enumerate(memories[:rows]):
            left, y = room.left, room.top - 0.5 - 1.42 * place
            name = self.letter(say(words).colored(color), (left, y + 0.45), LEFT, _NOTE, room=1.7)
            old = f"[{color}|{symbol}]"
            row = {"": old, "sign": "←", "kept": f"{kept:g}", "old": old, "plus": "+", "share": f"{1 - kept:.6g}"}
            written = self._written({f"{symbol}_{key}": text for key, text in row.items()}) | {f"{symbol}_new": new}
            width = _holding(self._row(written, (0, 0), _SIZE).values()).width
            terms |= {f"{symbol}_words": name} | self._row(written, (left, y), _SIZE * min(room.width / width, 1))
            under = terms[f"{symbol}_kept"].box.left + 0.1, y - 0.42
            aside = "" if place else say("like_gamma")
            terms[beta] = self.letter(Phrase.formula(beta, self._symbols) + aside, under, LEFT, _NOTE, "muted")
        origins: Terms = {}
        if rows == 0:
            origins = {"top": before["top_name"], "bottom": before["s_name"]}
        elif rows == 1:
            origins = {"m_words": self._gauges.label("average_push")}
        else:
            for key, up in ("slope_means", 0.62), ("left_out", 0.28):
                at = room.left, room.bottom + up
                terms[key] = self.letter(say(key), at, LEFT, 1.2 * SMALLEST, "muted", room=room.width)
        return self._become(_Change(terms, origins, (0, 0.42, 1)[rows]), seconds)

    def _become(self, change: _Change, seconds: float) -> Animation:
        self._changes.append(change)
        return self._stage.to(len(self._changes) - 1, seconds, rate_func=linear)

    def _row(self, terms: Mapping[str, Phrase], start: Point, size: float) -> Terms:
        row, (x, y) = {}, start
        for name, text in terms.items():
            row[name] = self.letter(text, (x, y), LEFT, size)
            x = row[name].box.right + size * (0.08 if name.endswith("kept") else 0.26)
        return row

    def _written(self, terms: Mapping[str, str]) -> dict[str, Phrase]:
        return {name: Phrase.formula(text, self._symbols) for name, text in terms.items() if text}

    def _fraction(self, parts: Mapping[str, Phrase], start: Point, size: float) -> Terms:
        terms = self._row({"step": self.style.say("one_step"), **self._written({"is": "=", "lr": "η"})}, start, size)
        x = terms["lr"].box.right + 0.4 * size + size * max(self.set_type(part).width for part in parts.values()) / 2
        rows = zip(parts.items(), (0.66, -0.78), strict=True)
        return terms | {name: self.letter(part, (x, start[1] + up * size), CENTER, size) for (name, part), up in rows}

    def draw(self) -> Iterable[Mark]:
        index, share = divmod(self._stage.value, 1)
        before, after = self._changes[int(index)].terms, self._changes[int(index) + bool(share)]
        if not after.terms:
            return
        moved, forms = phase(share, 0, 0.4), (before or after.terms, after.terms)
        reach = self._changes[int(index)].reach
        card = self._card.toward(self._card.union(self._below), reach + moved * (after.reach - reach))
        yield Panel(card, "background", 0.93 * (1 if before else moved), 0.14)
        bar = _bar(forms[0]).toward(_bar(forms[1]), moved)
        y = bar.center[1]
        if drawn := 1 if before else phase(share, 0.5, 0.8):
            yield line((bar.left, y), (bar.left + drawn * bar.width, y), "text", 1.4 * THIN)
        if share:  # words on their way are no words to be read, so they go as one figure
            yield Figure(list(_changing(before, after, share)), within=FRAME.ring)
        else:
            yield from before.values()


def _holding(terms: Iterable[Lettering]) -> Box:
    return reduce(Box.union, (term.box for term in terms))


def _bar(terms: Terms) -> Box:
    parts: Sequence[str] = ("top", "bottom") if "top" in terms else ("top_name", "s_name")
    y = terms["is"].box.center[1]
    return _holding(terms[name] for name in parts).grown(0.08)._replace(bottom=y, top=y)


def _changing(before: Terms, after: _Change, share: float) -> Iterator[Mark]:
    """First what is there moves, and then what is new is written, term by term."""
    sources = before | after.origins
    new = [name for name in after.terms if name not in sources]
    for name, term in after.terms.items():
        if name in new:
            begins = 0.45 + 0.4 * new.index(name) / len(new)
            written = phase(share, begins, begins + 0.15)
            yield replace(term.moved(0, 0.2 * (1 - written)), alpha=written)
            continue
        source = sources[name]
        leaves = 0.14 * list(after.origins).index(name) if name in after.origins and not before else 0
        moved = phase(share, leaves, leaves + 0.4)
        box = source.box.toward(term.box, moved)
        (x, y), size = box.center, source.size + moved * (term.size - source.size)
        if not before and abs(term.left - source.left) > 1.5:  # it goes over the words that lie between
            y += 0.5 * math.sin(math.pi * moved) ** 0.5
        changed = 1.0 if source.text.phrase == term.text.phrase else phase(moved, 0.15, 0.5)
        for words, alpha in ((source, source.alpha * (1 - changed)), (term, changed)):
            yield Lettering.at(words.text, (x, y), CENTER, size, words.color, alpha)
