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
_LARGE, _DEFINED, _NOTE, _ROW = 0.5, 0.39, 0.28, 0.33
_EVERYWHERE = [FRAME.at(*corner) for corner in ((0, 0), (0, 1), (1, 1), (1, 0))]
_PUSH = {"top_is": "[push|g]", "top_sign": "=", "top_new": "[push|−∇f]"}
_SQUARES = {"s": f"[{USUAL}|s]", "s_sign": "←", "s_kept": "", "s_old": f"[{USUAL}|s]", "s_plus": "+", "s_share": ""}
_SQUARES["s_new"] = "[push|g^2]"
_FADING = _SQUARES | {"s_kept": "β_2", "s_share": "(1−β_2)"}
_AVERAGE = {"top_is": f"[{AVERAGE}|m]", "top_sign": "←", "m_kept": "β_1", "m_old": f"[{AVERAGE}|m]", "m_plus": "+"}
_AVERAGE |= {"m_share": "(1−β_1)", "top_new": "[push|g]"}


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

    def in_words(self, seconds: float) -> Animation:
        say, label = self.style.say, self._gauges.label
        words = {"top_name": say("the_push").colored("push"), "s_name": say("usual_size").colored(USUAL)}
        origins = {"s_name": label("usual_size"), "top_name": label("the_push"), "step": label("one_step")}
        return together(self.appear(0.01), self._become(self._fraction(words, 1.0), origins, seconds))

    def adagrad(self, seconds: float) -> Animation:
        before, say = self._changes[-1].terms, self.style.say
        origins = {"top": _unseen(before["top_name"]), "bottom": _unseen(before["s_name"])}
        return self._become(
            self._in_symbols(_PUSH, _SQUARES, (say("the_push"), say("total_of_squares"))), origins, seconds
        )

    def rmsprop(self, seconds: float) -> Animation:
        names = self.style.say("the_push"), self._keeping("size_squared", "β_2", self._settings.alpha)
        return self._become(self._in_symbols(_PUSH, _FADING, names), {}, seconds)

    def _keeping(self, key: str, symbol: str, share: float) -> Phrase:
        return self.style.say(key) + ", " + Phrase.formula(f"{symbol} = {share:g}", self._symbols)

    def averaged(self, seconds: float) -> Animation:
        label = self._gauges.label("average_push")
        origins = {"top": _unseen(label), "top_name": label, "top_new": self._changes[-1].terms["top"]}
        top = self._keeping("average_push", "β_1", self._settings.beta1)
        names = top, self._keeping("size_squared", "β_2", self._settings.beta2)
        return self._become(self._in_symbols(_AVERAGE, _FADING, names), origins, seconds)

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

    def _fraction(self, parts: Mapping[str, Phrase], scale: float) -> Terms:
        """Its top and its bottom are the last two terms."""
        left, y = self._region.at(0, 0.5)
        lead = {"step": self.style.say("one_step"), **self._written({"is": "=", "lr": "η"})}
        terms, size = self._row(lead, (left + 0.1, y), scale * _LARGE), scale * _LARGE
        x = terms["lr"].box.right + 0.2 + size * max(self.set_type(part).width for part in parts.values()) / 2
        rows = zip(parts.items(), (_ROW, -_ROW - 0.06), strict=True)
        return terms | {name: self.letter(part, (x, y + up), CENTER, size) for (name, part), up in rows}

    def _in_symbols(
        self, top: Mapping[str, str], bottom: Mapping[str, str], names: tuple[Phrase, Phrase], scale: float = 1.0
    ) -> Terms:
        terms = self._fraction(self._written({"top": top["top_is"], "bottom": f"[{USUAL}|√(s)]"}), scale)
        x, y = terms["bottom"].box.right + 0.5, self._region.center[1]
        name = names[0].colored(AVERAGE if top is _AVERAGE else "push")
        terms |= self._row({"top_name": name}, (x, y + _ROW + 0.44), _NOTE)
        terms |= self._row({"s_name": names[1].colored(USUAL)}, (x, y - _ROW - 0.5), _NOTE)
        for row, up in ((top, _ROW), (bottom, -_ROW - 0.06)):
            terms |= self._row(self._written(row), (x, y + up), scale * _DEFINED)
        if _holding(terms.values()).right > self._region.right and 0.95 * scale * _DEFINED > SMALLEST:
            return self._in_symbols(top, bottom, names, 0.95 * scale)
        return terms

    def draw(self) -> Iterable[Mark]:
        index, share = divmod(self._stage.value, 1)
        before, after = self._changes[int(index)].terms, self._changes[int(index) + bool(share)]
        if not after.terms:
            return
        moved, forms = phase(share, 0, 0.55), (before or after.terms, after.terms)
        old, new = (_holding(terms.values()).grown(0.16, 0.1) for terms in forms)
        yield Panel(old.toward(new, moved), "background", 0.93 * (1 if before else moved), 0.14)
        bar, y = _bar(forms[0]).toward(_bar(forms[1]), moved), self._region.center[1]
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
    return _holding(terms[name] for name in parts).grown(0.08)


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
        source, leaves = sources[name], {origin: 0.14 * rank for rank, origin in enumerate(after.origins)}.get(name, 0)
        moved = phase(share, leaves, leaves + 0.4)
        (x, y), size = source.box.toward(term.box, moved).center, source.size + moved * (term.size - source.size)
        if abs(term.left - source.left) > 1.5:  # it goes over the words that lie between
            y += 0.5 * math.sin(math.pi * moved) ** 0.5
        changed = 1.0 if source.text.phrase == term.text.phrase else phase(moved, 0.35, 0.75)
        for words, alpha in ((source, source.alpha * (1 - changed)), (term, changed)):
            yield Lettering.at(words.text, (x, y), CENTER, size, words.color, alpha)
