"""The rows of a lesson's table of captions, and the check of one film against them.

A row says when its caption is shown, what else must then be true, and what each placeholder must read. All three are
functions of a simulation that shares no code with the experiment. A row binds both ways: a caption that is due and
missing fails, as does one that is shown and not due. So the wrong one of two alternatives cannot pass.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from manim_momentum.words.catalogue import built_in
from manim_momentum.words.phrase import placeholders
from manim_momentum.words.style import Style

AS_SET = object()
"""For a placeholder that repeats the setting of the same name."""
_AS_CODE = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",%<>")


class CannotTell(Exception):
    """The simulation cannot decide a row at these settings. They then do not count as reaching it, or as missing it."""


class Claim(NamedTuple):
    is_due: Callable | None
    """Takes the simulation and the table. None if every film has the caption."""
    truths: tuple
    values: dict


def always(*truths, **values):
    """Every film has it. A value is a number or words, or a list of them if the caption is shown several times."""
    return Claim(None, truths, values)


def when(condition, *truths, **values):
    """It is shown if the condition holds, and only then. A condition that counts gives how often it is shown."""
    return Claim(lambda s, claims: condition(s), truths, values)


def alongside(key, *truths, **values):
    """It is shown whenever another is due."""
    return Claim(lambda s, claims: bool(claims[key].is_due(s, claims)), truths, values)


def unless(keys, *truths, **values):
    """It is shown if none of some others is due. Their keys are given with spaces between."""
    return Claim(lambda s, claims: not any(claims[key].is_due(s, claims) for key in keys.split()), truths, values)


NO_FACT = always()
"""Every film has it, and it states nothing that depends on a run."""


def clearly(yes, no):
    """For a condition whose exact edge depends on the picture. Between `yes` and `no`, either caption will do."""
    if yes == no:
        raise CannotTell
    return yes


def label(key):
    """The words of a label that fills a placeholder."""
    return built_in()[f"labels.{key}"]


def values_in(template):
    """Its placeholders, without terms such as {push}, which the style fills."""
    return placeholders(template) - Style()._terms.keys()


def check_captions(film, claims, simulation):
    """Gives, for each caption that could be checked, whether it is shown."""
    said = [(cue.key, str(cue.text)) for cue in film.timeline.cues]
    return check_sentences(said, lambda key, text: read(film.style, film.style.full_key(key), text), claims, simulation)


def check_sentences(said, values_of, claims, simulation):
    """`said` holds pairs of a key and its text, and `values_of` reads the values in one."""
    assert {key for key, _ in said} <= claims.keys(), "a caption has no row in the table"
    checked = {}
    for key, claim in claims.items():
        shown = [text for each, text in said if each == key]
        with suppress(CannotTell):
            _check_is_due(key, shown, claim.is_due(simulation, claims) if claim.is_due else True)
            if shown:
                assert all(truth(simulation) for truth in claim.truths), f"{key} is not true: {shown}"
                _check_values(values_of, key, shown, claim.values, simulation)
            checked[key] = bool(shown)
    return checked


def _check_is_due(key, shown, due):
    assert isinstance(due, int | np.bool_), f"the condition of {key} gives {due!r}, and not a truth or a count"
    is_right = len(shown) == due if type(due) is int else bool(shown) == due
    assert is_right, f"{key} is shown {len(shown)} time(s), but the simulation says {due}: {shown}"


def read(style, full_key, text):
    """The values in a sentence, as a viewer sees them."""
    marks = {name: f"9{place}0909" for place, name in enumerate(values_in(built_in()[full_key]))}
    pattern = re.escape(str(style.compose(style.catalogue[full_key], **marks)))
    for name, mark in marks.items():
        pattern = pattern.replace(mark, f"(?P<{name}>.+?)", 1).replace(mark, f"(?P={name})")
    return re.fullmatch(pattern, text).groupdict()


def _check_values(values_of, key, shown, values, simulation):
    readings = [values_of(key, text) for text in shown] if values else []
    for name, value in values.items():
        true = getattr(simulation.settings, name) if value is AS_SET else value(simulation)
        for reading, each in zip(readings, true if isinstance(true, list) else [true] * len(readings), strict=True):
            assert reads_as(reading[name], each), f"{key} gives {name} as {reading[name]}, and it is {each}"


def reads_as(text, true):
    """Words must be the same. A number must be right to its last digit, and to two digits unless it is in percent."""
    if isinstance(true, str):
        return text == true
    written = re.sub(r"×?10(?=[⁻⁰¹²³⁴⁵⁶⁷⁸⁹])", lambda found: "e" if found[0][0] == "×" else "1e", text)
    printed = Decimal(written.translate(_AS_CODE))
    last = printed.as_tuple().exponent
    if text.endswith("%"):
        return abs(float(printed) - 100 * true) <= (1 if text[0] in "<>" else 0.5001) * 10.0**last
    if not printed:
        return abs(true) < 1e-12
    return abs(float(printed) - true) <= 0.5001 * 10.0 ** min(last, printed.adjusted() - 1)
