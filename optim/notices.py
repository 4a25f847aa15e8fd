"""Tells the instructor, on stderr, what was decided for them or left out."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple


class _Occasion(NamedTuple):
    told: list[str]
    is_aloud: bool


_occasion: ContextVar[_Occasion | None] = ContextVar("occasion", default=None)


def tell(*notices: str) -> None:
    told, is_aloud = _occasion.get() or _Occasion([], True)
    for notice in notices:
        if notice not in told:
            told.append(notice)
            if is_aloud:
                print(notice, file=sys.stderr)


@contextmanager
def _during(occasion: _Occasion) -> Iterator[None]:
    token = _occasion.set(occasion)
    try:
        yield
    finally:
        _occasion.reset(token)


@contextmanager
def telling_once() -> Iterator[None]:
    """For one command, which may read a file or play a scene several times."""
    with _during(_occasion.get() or _Occasion([], True)):
        yield


@contextmanager
def held_back() -> Iterator[list[str]]:
    """The notices are gathered, and not printed."""
    with _during(occasion := _Occasion([], False)):
        yield occasion.told
