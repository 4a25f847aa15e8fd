"""One short message and an exit code for each way that a command can fail."""

import atexit
import gc
import sys
import sysconfig
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

import optim
from manim_momentum.export.files.pending import CannotWrite, terminating_cleanly
from optim.errors import BadInput


def _exit(code: int, message: str) -> NoReturn:
    print(message, file=sys.stderr)
    raise SystemExit(code)


@contextmanager
def exiting_on_failure() -> Iterator[None]:
    atexit.register(gc.freeze)  # or Python would spend a tenth of a second collecting objects on its way out
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="surrogateescape" if stream.encoding == "utf-8" else "backslashreplace")
    try:
        with terminating_cleanly():
            yield
    except BadInput as error:
        _exit(2, str(error))
    except KeyboardInterrupt:
        _exit(130, "Stopped. No unfinished file was kept.")
    except BrokenPipeError:
        raise
    except OSError as error:
        _exit(1, str(error) if isinstance(error, CannotWrite) else _cause(error))


def _cause(error: OSError) -> str:
    """What the system said, and the line of the user's own code that led to it."""
    said = f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error)
    theirs = [frame for frame in traceback.extract_tb(error.__traceback__) if _is_the_users(Path(frame.filename))]
    return (f"{Path(theirs[-1].filename).name}, line {theirs[-1].lineno}: " if theirs else "") + said.rstrip(".") + "."


def _is_the_users(source: Path) -> bool:
    libraries = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib", "scripts")]
    installed = [*libraries, *optim.__path__, str(Path(__file__).parents[1])]
    return source.is_file() and not any(map(source.is_relative_to, installed))
