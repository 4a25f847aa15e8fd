"""A user's own Python: which files it reads, and at which of its lines an error arose."""

import os
import site
import sys
import sysconfig
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.resources import files
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from optim.errors import BadInput

_MOST_CALLERS = 3


@cache
def _installed() -> list[Path]:
    libraries = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib", "scripts")]
    ours = [str(files(name)) for name in ("optim", "manim_momentum", "manim_momentum.scenes", "manim_momentum.assets")]
    folders = [Path(folder) for folder in (*libraries, *site.getsitepackages(), site.getusersitepackages(), *ours)]
    return [*folders, *(folder.resolve() for folder in folders), *map(Path, ("/dev", "/proc", "/sys"))]


def is_the_users(path: Path) -> bool:
    """Whether it belongs neither to Python, nor to a library, nor to us."""
    return not any(map(path.absolute().is_relative_to, _installed()))


def explain(error: BaseException) -> str:
    """What went wrong, after the line of the user's code that led to it, if one did."""
    frames = traceback.extract_tb(error.__traceback__)
    if isinstance(error, SyntaxError) and error.filename:
        frames.append(traceback.FrameSummary(error.filename, error.lineno, ""))
    places = list(dict.fromkeys(f"{Path(at.filename).name}, line {at.lineno}" for at in _users(frames)[::-1]))
    if not places:
        return _cause(error)
    callers = (f"    reached from {place}" for place in places[1:][-_MOST_CALLERS:])
    return "\n".join([f"{places[0]}: {_cause(error)}", *callers])


def _users(frames: traceback.StackSummary) -> list[traceback.FrameSummary]:
    return [frame for frame in frames if (source := Path(frame.filename)).is_file() and is_the_users(source)]


def _cause(error: BaseException) -> str:
    if isinstance(error, BadInput):
        return str(error)
    if isinstance(error, OSError):
        said = f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error)
        return said.rstrip(".") + "."
    return f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}".removesuffix(": ")


@contextmanager
def at_the_users_line() -> Iterator[None]:
    """An error that came through the user's code becomes bad input. One of the system's stays what it is."""
    try:
        yield
    except OSError:
        raise
    except Exception as error:
        if (message := explain(error)) == _cause(error):
            raise
        raise BadInput(message) from error


_openings: ContextVar[tuple[list[tuple[str, int]], ...]] = ContextVar("openings", default=())


def _note_opening(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and not isinstance(arguments[0], int):
        for openings in _openings.get():
            openings.append((os.fsdecode(arguments[0]), arguments[2]))


@cache
def _listen() -> None:
    """Once, since Python never lets go of a hook."""
    sys.addaudithook(_note_opening)


@contextmanager
def noting_reads(read: set[Path]) -> Iterator[None]:
    """Add to `read` each file of the user's that the block imports or opens, or tries to, and does not write."""
    _listen()
    openings: list[tuple[str, int]] = []
    token = _openings.set((*_openings.get(), openings))
    try:
        yield
    finally:
        _openings.reset(token)
        written = {_source(name) for name, flags in openings if flags & (os.O_WRONLY | os.O_RDWR)}
        read.update(filter(is_the_users, {_source(name) for name, _ in openings} - written))


def _source(name: str) -> Path:
    """An import may open only the compiled copy of a module."""
    is_compiled = name.endswith(f".{sys.implementation.cache_tag}.pyc")
    return Path(source_from_cache(name) if is_compiled else name).absolute()
