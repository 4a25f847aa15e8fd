"""Every word of every film, in one language.

A user's catalogue is one file. Ours is put together from the shared file in assets/captions and a file for each lesson.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from manim_momentum.words.assets import ASSETS, is_own_catalogue, read_toml
from manim_momentum.words.lessons import lesson_files
from manim_momentum.words.migration import migrate
from manim_momentum.words.phrase import placeholders
from optim.errors import BadInput, quote, suggest

TERMS = ("push", "carried", "velocity", "ghost", "one_push")
"""The terms that read differently in the two forms of the update rule. Any sentence may use them as placeholders."""
_FREE = ("speech.", "language.")
"""Entries that differ between languages by nature."""
_NEEDED = ("language.tag", "language.name")
_HOW_TO_TRANSLATE = """\
# Translate the text in quotes, save this file as, say, fr.toml, and run: momentum render valley --language fr.toml
# Begin with [language]. Leave the keys, and each `reveal`, as they are. A line that you delete is shown in English.
"""


@lru_cache(maxsize=4096)  # a course checks its catalogues once for each lesson
def _can_stand_for(sentence: str, original: str) -> bool:
    return placeholders(original) <= placeholders(sentence) <= placeholders(original).union(TERMS)


@dataclass(frozen=True)
class Catalogue:
    """Entries by dotted key, such as `valley.captions.first_push`."""

    path: Path
    entries: dict[str, Any]
    untranslated: frozenset[str] = frozenset()
    """The keys that the file lacks, whose entries are the English ones."""
    gone: tuple[str, ...] = ()
    """The keys of the file that only an earlier release had."""

    def __getitem__(self, key: str) -> Any:
        return self.entries[key]

    def section(self, name: str) -> dict[str, Any]:
        prefix = name + "."
        return {key.removeprefix(prefix): value for key, value in self.entries.items() if key.startswith(prefix)}

    @property
    def tag(self) -> str:
        """The BCP 47 tag, such as zh-Hans."""
        return self["language.tag"]

    def differences(self, reference: "Catalogue") -> Iterator[str]:
        """What keeps this catalogue from standing in for `reference`."""
        for key, theirs in reference.entries.items():
            if key not in self.entries:
                if not key.startswith("speech."):
                    yield f"{key} is missing."
            elif any(isinstance(self[key], kind) != isinstance(theirs, kind) for kind in (str, list)):
                yield f"{key} = {quote(self[key])} must be of the same kind as {quote(theirs)}."
            elif not key.startswith(_FREE) and not _can_stand_for(self[key], theirs):
                yield f"{key} must have the placeholders {sorted(placeholders(theirs))}."
        for key in self.entries:
            if key not in reference.entries and not key.startswith("speech."):
                # Whole keys are all alike, since they begin the same.
                section, _, name = key.rpartition(".")
                siblings = reference.section(section)
                hint = suggest(name, siblings) if siblings else suggest(key, reference.entries)
                yield f"{key} is not a known entry. {hint}"


def _flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


@cache
def built_in(language: str = "en") -> Catalogue:
    path = ASSETS / "captions" / f"{language}.toml"
    entries = dict(_flatten(tomllib.loads(_as_one_file(path))))
    return Catalogue(path, entries) if language == "en" else _completed(path, entries)


def catalogue_template() -> str:
    """A whole catalogue to translate."""
    return _HOW_TO_TRANSLATE + _as_one_file(built_in().path)


def _as_one_file(shared: Path) -> str:
    """Joined as text, so that a translator gets the comments too. All labels share one table."""
    tables = _tables(shared)
    for lesson, path in lesson_files(shared.name).items():
        own = _tables(path)
        if labels := own.pop("labels", ""):
            if taken := tomllib.loads(labels).keys() & tomllib.loads(tables["labels"]).keys():
                raise BadInput(f"{path}: another file has the label {min(taken)}. Rename it, or share it in {shared}.")
            tables["labels"] += f"\n\n# {lesson}\n{labels}"
        tables[lesson] = re.sub(r"(?m)^place *=.*\n*", "", own.pop(""))
        tables |= {f"{lesson}.{name}": lines for name, lines in own.items()}
    return "\n\n".join(f"[{name}]\n{lines}" if name else lines for name, lines in tables.items()) + "\n"


def _tables(path: Path) -> dict[str, str]:
    """The lines below each heading of one of our files. Those above the first have the name ""."""
    parts = ["", *re.split(r"(?m)^\[(\w+)\]", path.read_text(encoding="utf-8"))]
    return {name: lines.strip() for name, lines in zip(parts[::2], parts[1::2], strict=True)}


@cache
def labels_of_others(lesson: str) -> frozenset[str]:
    """The labels that stand in other lessons' files, and that this lesson therefore does not use."""
    others = (path for name, path in lesson_files("en.toml").items() if name != lesson)
    return frozenset(key for path in others for key in read_toml(path).get("labels", ()))


def load_catalogue(language: str) -> Catalogue:
    """A language of ours by its tag, or the user's by its path."""
    if not is_own_catalogue(language):
        return built_in(language)
    catalogue = _completed(Path(language), dict(_flatten(read_toml(Path(language)))))
    if difference := next(catalogue.differences(built_in()), None):
        raise BadInput(f"{language}: {difference}")
    speed, tag = catalogue["language.reading_speed"], catalogue.tag
    if not isinstance(speed, int | float) or not 1 <= speed <= 100:
        raise BadInput(f"{language}: language.reading_speed = {quote(speed)} must be from 1 to 100.")
    if not (tag.isascii() and tag.replace("-", "").isalnum() and len(tag.partition("-")[0]) in (2, 3)):
        raise BadInput(f"{language}: language.tag = {quote(tag)} must be a language tag such as fr or pt-BR.")
    return catalogue


def _completed(path: Path, given: dict[str, Any]) -> Catalogue:
    """English fills the gaps, but for speech: a voice reads a symbol better than it reads the English word for it."""
    theirs, gone = migrate(given)
    english = {key: text for key, text in built_in().entries.items() if not key.startswith(("speech.", *_NEEDED))}
    entries = english | theirs
    for key, ours in english.items():
        lesson, _, name = key.partition(".")
        if name == "reveal":  # it names a beat, which may have changed since
            beat = next(iter(migrate({str(entries[key]): None}, (f"{lesson}.beats.",))[0]), None)
            entries[key] = beat if f"{lesson}.beats.{beat}" in english else ours
    return Catalogue(path, entries, frozenset(english.keys() - theirs.keys()), tuple(gone))
