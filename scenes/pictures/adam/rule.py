"""The update as a fraction, which grows term by term out of the gauges' labels."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from manim import Animation, linear

from manim_momentum.drawing import Figure, Lettering, Mark, Panel, line
from manim_momentum.drawing.box import FRAME, Box, Point
from manim_momentum.drawing.lettering import CENTER, LEFT, RIGHT
from manim_momentum.drawing.shapes import THIN
from manim_momentum.scenes.pictures.adam.gauges import AVERAGE, USUAL, Gauges
from manim_momentum.widgets import Dial, Overlay, World, together
from manim_momentum.widgets.dial import phase
from manim_momentum.words.notation import making_way
from manim_momentum.words.phrase import Phrase
from optim.experiments.adam import AdamSettings

Terms = dict[str, Lettering]
"""A term keeps its name from one form of the rule to the next, and so moves instead of being written again."""
_SMALL, _LARGE, _DEFINED, _NOTE = 0.5, 0.8, 0.6, 0.36
_EVERYWHERE = [FRAME.at(*corner) for corner in ((0, 0), (0, 1), (1, 1), (1, 0))]
_AVERAGE = {"m": f"[{AVERAGE}|m]", "m_sign": "←", "m_kept": "β_1", "m_old": f"[{AVERAGE}|m]", "m_plus": "+"}
_AVERAGE |= {"m_share": "(1−β_1)", "m_new": "[push|g]"}
_SQUARES = {"s": f"[{USUAL}|s]", "s_sign": "←", "s_kept": "β_2", "s_old": f"[{USUAL}|s]", "s_plus": "+"}
_SQUARES |= {"s_share": "(1−β_2)", "s_new": "[push|g^2]"}


class _Change(NamedTuple):
    terms: Terms
    origins: Terms
    """Where some of the new terms come from."""


class GrowingRule(Overlay):
    """Each method gives the animation from the form before."""

    def __init__(self, world: World, region: Box, gauges: Gauges, settings: AdamSettings) -> None:
        super().__init__(world)
        self._region, self._gauges, self._stage = region, gauges, Dial(0)
        self._changes, self._settings = [_Change({}, {})], settings
        self._symbols = making_way("η g m s β f", self.style.symbols)

    def _in_words(self, top: Phrase, start: Point, size: float) -> Terms:
        return self._fraction({"top_name": top, "s_name": self.style.say("usual_size").colored(USUAL)}, start, size)

    def in_words(self, seconds: float) -> Animation:
        label, top = self._gauges.label, self.style.say("the_push").colored("push")
        origins = {"s_name": label("usual_size"), "top_name": label("the_push"), "step": label("one_step")}
        terms = self._in_words(top, self._region.at(0.02, 0.5), _SMALL)
        return together(self.appear(0.01), self._become(terms, origins, seconds))

    def averaged(self, room: Box, seconds: float) -> Animation:
        """It grows, and takes the middle of `room`."""
        top = self.style.say("average_push").colored(AVERAGE)
        width = _holding(self._in_words(top, (0, 0), _LARGE).values()).width
        return self._become(self._in_words(top, (room.center[0] - width / 2, room.center[1]), _LARGE), {}, seconds)

    def in_symbols(self, room: Box, rows: int, seconds: float) -> Animation:
        """With the first `rows` of its two memories written out. Their names move from the fraction to them."""
        before, say = self._changes[-1].terms, self.style.say
        parts = self._written({"top": f"[{AVERAGE}|m]", "bottom": f"[{USUAL}|√(s)]"})
        terms = self._fraction(parts, room.at(0.32, 0.8), _LARGE)
        memories = (
            ("top_name", _AVERAGE, say("average_push").colored(AVERAGE), "β_1", self._settings.beta1),
            ("s_name", _SQUARES, say("size_squared").colored(USUAL), "β_2", self._settings.beta2),
        )
        for place, (name, row, words, symbol, share) in enumerate(memories):
            y = room.at(0, 0.42 - 0.26 * place)[1]
            terms[name] = self.letter(words, (room.left + 0.3, y), LEFT, 1.2 * _NOTE, room=2.5)
            if place < rows:
                terms |= self._row(self._written(row), (room.left + 3.1, y), _DEFINED)
                value = Phrase.formula(f"{symbol} = {share:g}", self._symbols)
                terms[symbol] = self.letter(value, (room.right - 0.3, y), RIGHT, _NOTE, "muted", room=2.2)
        origins = {} if "top" in before else {"top": _unseen(before["top_name"]), "bottom": _unseen(before["s_name"])}
        return self._become(terms, origins, seconds)

    def _become(self, terms: Terms, origins: Terms, seconds: float) -> Animation:
        self._changes.append(_Change(terms, origins))
        return self._stage.to(len(self._changes) - 1, seconds, rate_func=linear)

    def _row(self, terms: Mapping[str, Phrase], start: Point, size: float) -> Terms:
        row, (x, y) = {}, start
        for name, text in terms.items():
            row[name] = self.letter(text, (x, y), LEFT, size)
            x = row[name].box.right + size * (0.08 if name.endswith(("kept", "share")) else 0.26)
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
        old, new = (_holding(terms.values()).grown(0.16, 0.1) for terms in forms)
        yield Panel(old.toward(new, moved), "background", 0.93 * (1 if before else moved), 0.14)
        bar = _bar(forms[0]).toward(_bar(forms[1]), moved)
        y = bar.center[1]
        if drawn := 1 if before else phase(share, 0.5, 0.8):
            yield line((bar.left, y), (bar.left + drawn * bar.width, y), "text", 1.4 * THIN)
        if share:  # words on their way are no words to be read, so they go as one figure
            yield Figure(list(_changing(before, after, share)), within=_EVERYWHERE)
        else:
            yield from before.values()


def _unseen(words: Lettering) -> Lettering:
    """For a symbol that comes out of words which are themselves on their way elsewhere."""
    return replace(words, alpha=0.0)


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
    for name in filter(before.__contains__, after.origins):
        yield replace(before[name], alpha=1 - phase(share, 0.2, 0.4))
    for name, term in after.terms.items():
        if name in new:
            begins = 0.45 + 0.4 * new.index(name) / len(new)
            written = phase(share, begins, begins + 0.15)
            yield replace(term.moved(0, 0.2 * (1 - written)), alpha=written)
            continue
        source, leaves = (
            sources[name],
            {origin: 0.14 * rank * (not before) for rank, origin in enumerate(after.origins)}.get(name, 0),
        )
        moved = phase(share, leaves, leaves + 0.4)
        (x, y), size = source.box.toward(term.box, moved).center, source.size + moved * (term.size - source.size)
        if not before and abs(term.left - source.left) > 1.5:  # it goes over the words that lie between
            y += 0.5 * math.sin(math.pi * moved) ** 0.5
        changed = 1.0 if source.text.phrase == term.text.phrase else phase(moved, 0.35, 0.75)
        for words, alpha in ((source, source.alpha * (1 - changed)), (term, changed)):
            yield Lettering.at(words.text, (x, y), CENTER, size, words.color, alpha)
