"""One short message and an exit code for each way that a command can fail."""

import atexit
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from manim_momentum.export.files.pending import CannotWrite, terminating_cleanly
from manim_momentum.settings.users_code import explain
from optim.errors import BadInput
from optim.notices import telling_once

_STOPPED = "Stopped. No unfinished file was kept."


def _follows_an_interrupt(error: BaseException | None) -> bool:
    while error and not isinstance(error, KeyboardInterrupt):
        error = error.__cause__ or error.__context__
    return error is not None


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
        with terminating_cleanly(), telling_once():
            yield
    except BadInput as error:
        _exit(2, explain(error))
    except KeyboardInterrupt:
        _exit(130, _STOPPED)
    except BrokenPipeError:
        raise
    except OSError as error:
        _exit(1, str(error) if isinstance(error, CannotWrite) else explain(error))
    except Exception as error:  # a library that is interrupted at a bad moment raises an error of its own
        if not _follows_an_interrupt(error):
            raise
        _exit(130, _STOPPED)
