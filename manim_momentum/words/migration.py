"""Users' files outlive releases: the keys that they name are brought up to date as they are read."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple, TypeVar

from manim_momentum.words.assets import ASSETS, read_toml

T = TypeVar("T")


class Changes(NamedTuple):
    renamed: dict[str, str]
    gone: list[str]


@cache
def changes() -> Changes:
    return Changes(**read_toml(ASSETS / "migrations" / "captions.toml"))


def migrate(entries: Mapping[str, T], sections: tuple[str, ...] = ("",)) -> tuple[dict[str, T], list[str]]:
    """The entries under today's keys, and the keys that have no place any more.

    The keys are those within `sections`, such as `("valley.beats.",)`. One that never existed is left as it is.
    """
    moves = {key: _today(key, sections) for key in entries}
    # Words that the user gave under today's key win over those under its old name.
    current = {new: entries[old] for old, new in moves.items() if new is not None and (new == old or new not in moves)}
    return current, [old for old, new in moves.items() if new is None]


def _today(key: str, sections: tuple[str, ...]) -> str | None:
    for section in sections:
        if section + key in changes().gone:
            return None
        if new := changes().renamed.get(section + key):
            return next((new.removeprefix(home) for home in sections if new.startswith(home)), None)
    return key
