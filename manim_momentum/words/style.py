"""The language, symbols and colours that widgets draw with."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from functools import cache, cached_property

from manim_momentum.words.assets import ASSETS, read_toml
from manim_momentum.words.catalogue import TERMS, load_catalogue
from manim_momentum.words.lessons import lesson_files
from manim_momentum.words.migration import migrate
from manim_momentum.words.notation import making_way, rename
from manim_momentum.words.phrase import Phrase, Value, fill, placeholders, substitute
from manim_momentum.words.presentation import Presentation
from manim_momentum.words.theme import Theme
from manim_momentum.words.widths import is_wide
from optim.bowl import Bowl
from optim.errors import BadInput, quote, suggest
from optim.objective import Objective
from optim.rules import RULES, SOLVERS

LATIN_READING_SPEED, CHINESE_READING_SPEED = 13, 5
"""Characters a second."""
METHODS = (*RULES, *SOLVERS)
_ROLE = re.compile(r"\[\w+\|")


@cache
def _formulas(form: str) -> dict[str, str]:
    files = map(read_toml, [ASSETS / "formulas" / "formulas.toml", *lesson_files("formulas.toml").values()])
    return {name: text for forms in files for name, text in (forms["inside"] | forms.get(form, {})).items()}


def _migrated(presentation: Presentation, lesson: str) -> tuple[Presentation, list[str]]:
    """With today's names for its captions and beats, and those that are gone. If all its beats are, all are played."""
    wording, gone_wording = migrate(presentation.wording, (f"{lesson}.captions.", "labels."))
    beats, gone_beats = migrate(dict.fromkeys(presentation.beats or ()), (f"{lesson}.beats.",))
    gone = [*(f"wording.{key}" for key in gone_wording), *(f"The beat {name}" for name in gone_beats)]
    return presentation.model_copy(update={"wording": wording, "beats": tuple(beats) or None}), gone


class Style:
    def __init__(self, presentation: Presentation | None = None, lesson: str = "") -> None:
        self.presentation, self.gone = _migrated(presentation or Presentation(), lesson)
        self.lesson = lesson
        self.theme = Theme(self.presentation.theme, self.presentation.colors)
        self.catalogue = load_catalogue(self.presentation.language)
        self.symbols = self._given_symbols = self.presentation.symbols.renamed()
        self.missing_glyphs: set[str] = set()
        """Filled in as text is set, so that a film with empty boxes in it can be refused."""
        self.said: set[str] = set()
        """The captions and labels that have been asked for."""
        self.labelled: set[str] = set()
        """Those of them that were asked for by a picture, which may stay in it beyond its sentence."""
        self.remarks: list[str] = []
        """What the film left out for want of room, for the instructor to be told."""
        self._defaults = self.catalogue.section("labels") | self.catalogue.section(f"{lesson}.captions")
        self._entries = self._defaults | self.presentation.wording

    def check_wording(self) -> None:
        for key, template in self.presentation.wording.items():
            if key not in self._defaults:
                raise BadInput(f"wording.{key[:60]} is not a caption of {self.lesson}. {suggest(key, self._defaults)}")
            allowed = placeholders(self._defaults[key]) | set(self._terms)
            if unknown := sorted(placeholders(template) - allowed):
                raise BadInput(
                    f"wording.{key} = {quote(template)} has the unknown placeholder {{{unknown[0]}}}. "
                    f"{suggest(unknown[0], sorted(allowed))} For a real brace, write {{{{ or }}}}."
                )

    @cached_property
    def _terms(self) -> dict[str, Value]:
        return {name: self.formula(name) for name in TERMS}

    @property
    def title(self) -> Phrase:
        if self.presentation.title or not self.lesson:
            return Phrase.words(self.presentation.title or "")
        return self.compose(self.catalogue[f"{self.lesson}.title"])

    def say(self, key: str, **values: Value) -> Phrase:
        """A caption of the lesson, or a shared label."""
        self.labelled.add(key)
        return self.sentence(key, **values)

    def sentence(self, key: str, **values: Value) -> Phrase:
        """The same, for the caption strip alone."""
        self.said.add(key)
        return self.compose(self._entries[key], **values)

    def template(self, key: str) -> str | None:
        return self._entries.get(key)

    def full_key(self, key: str) -> str:
        """Where a caption or label stands in the catalogue."""
        caption = f"{self.lesson}.captions.{key}"
        return caption if caption in self.catalogue.entries else f"labels.{key}"

    def compose(self, template: str, **values: Value) -> Phrase:
        return fill(template, self._terms | values, self.symbols, self.theme)

    def reading_time(self, text: Phrase) -> float:
        """In seconds. Digits and Latin letters in a Chinese caption are read at the English pace."""
        speed = self.catalogue["language.reading_speed"]
        is_ideographic = any(map(is_wide, self.catalogue["language.name"]))
        narrow_speed = max(speed, LATIN_READING_SPEED) if is_ideographic else speed
        wide_speed = min(speed, CHINESE_READING_SPEED)
        return sum(1 / (wide_speed if is_wide(char) else narrow_speed) for char in str(text))

    def function(self, objective: Objective) -> Phrase:
        variables = ", ".join(objective.variables[: objective.dimension])
        return self.typed(f"f({variables}) = {objective.notation}")

    def typed(self, notation: str) -> Phrase:
        """Notation in the user's variables, where x and y are theirs and not the axes of the picture."""
        return Phrase.formula(notation, self._given_symbols)

    def in_bowl(self, bowl: Bowl) -> "Style":
        """This style, in which x is along the valley and y across it. If no variable is, each gets a spare letter."""
        named, given = copy(self), self._given_symbols
        taken = {*given.values(), *(rename(name, given) for name in bowl.objective.variables)}
        spare = next(pair for pair in ("pq", "ab", "rs", "cd", "uw", "hj", "ξζ") if not taken & set(pair))
        names = [rename(name, given) for name in bowl.own_variables] if bowl.own_variables else spare
        named.symbols = given | dict(zip("xy", names, strict=True))
        return named

    def with_axes_of(self, objective: Objective) -> "Style":
        """This style, in which x and y are written as the objective's own variables."""
        named = copy(self)
        own = {axis: rename(name, self.symbols) for axis, name in zip("xy", objective.variables, strict=False)}
        named.symbols = self.symbols | own
        return named

    def formula(self, notation: str, **values: Value) -> Phrase:
        """A formula from a formulas.toml by its name, or one written out."""
        if notation in METHODS:
            return self.rule(notation)
        named = _formulas(self.presentation.form).get(notation, notation)
        return Phrase.formula(substitute(named, values), self.symbols)

    def rule(self, method: str, is_scheduled: bool = False) -> Phrase:
        """A method's update. Where the step size changes, only the form that has it outside the velocity is true."""
        forms = _formulas("outside" if is_scheduled else self.presentation.form)
        written = forms.get(f"{method}_scheduled", forms[method]) if is_scheduled else forms[method]
        return Phrase.formula(written, making_way(_ROLE.sub("", written), self.symbols))


_current: ContextVar[Style | None] = ContextVar("style", default=None)


def lesson_style() -> Style | None:
    """The style of the lesson that is being played, if one is."""
    return _current.get()


def current_style() -> Style:
    return lesson_style() or Style()


@contextmanager
def styled(style: Style) -> Iterator[None]:
    token = _current.set(style)
    try:
        yield
    finally:
        _current.reset(token)
